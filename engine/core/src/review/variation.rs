//! Plays the match as it would have gone with one seat's other commands.

use std::io;

use super::survey::Setback;
use super::{Advice, Coach, Suggestion};
use crate::replay::{LogPosition, Replay, ReplayWriter};
use crate::{
    Command, Frame, Game, Input, Seat, Setup, SetupError, Simulation, StateHash, Work, World,
};

/// A proof that takes more work than this fails.
const PROOF_ALLOWANCE: Work = Work(200_000_000);
/// The work that a proof counts for each seat and frame.
const STEP_WORK: Work = Work(50);

/// The recorded inputs, with one seat's commands replaced from a frame on. Past the end of the
/// recording, nobody else gives a command.
struct VariationLog {
    position: LogPosition,
    inputs: Vec<Input>,
    seat: Seat,
    from: Frame,
    commands: Vec<Command>,
}

impl VariationLog {
    fn new(replay: &Replay, position: LogPosition, advice: &Advice) -> Self {
        let inputs = vec![Input::IDLE; replay.setup().players.len()];
        let Advice { seat, frame: from, commands, .. } = advice.clone();
        Self { position, inputs, seat, from, commands }
    }

    /// The inputs of `frame`, which must be the frame after the one that was read last.
    fn read(&mut self, replay: &Replay, frame: Frame) -> &[Input] {
        match self.position.read(replay) {
            Some(entry) => self.inputs.copy_from_slice(entry.inputs),
            None => Input::predict_all(&mut self.inputs),
        }
        if let Some(own) = self.inputs.get_mut(self.seat.index()).filter(|_| frame >= self.from) {
            own.command =
                self.commands.get((frame - self.from) as usize).copied().unwrap_or_default();
        }
        &self.inputs
    }
}

/// Plays a suggestion in the whole match, to the end of its chapter.
pub(super) struct Proof<G: Game> {
    world: World<G>,
    log: VariationLog,
    advice: Advice,
    /// The seat's lives at the chapter's end in the recorded match.
    recorded_lives: u32,
    action: Option<Frame>,
}

impl<G: Game> Proof<G> {
    /// `world` must be new, and at the chapter's first frame. `None` if a command does not fit in an
    /// input.
    pub(super) fn new(
        replay: &Replay,
        world: World<G>,
        setback: &Setback<G>,
        Suggestion { commands, text, places }: Suggestion<G>,
    ) -> Option<Self> {
        let frame = world.frame();
        let advice = Advice {
            seat: setback.seat,
            chapter: setback.chapter.number,
            frame,
            commands: commands.iter().map(Command::pack).collect::<Result<_, _>>().ok()?,
            text,
            places,
            lives_lost: setback.lives_lost,
            lives_saved: 0,
            lives: 0,
            action: frame,
            end: frame,
            recorded_action: setback.chapter.actions[setback.seat.index()].unwrap_or(frame),
            recorded_end: setback.end,
        };
        let log = VariationLog::new(replay, setback.chapter.start.clone(), &advice);
        Some(Self { world, log, advice, recorded_lives: setback.lives, action: None })
    }

    pub(super) fn work(&self) -> Work {
        let frames = (self.world.frame() - self.advice.frame) as usize;
        self.world.work() + STEP_WORK * (frames * self.world.players())
    }

    /// Plays one frame. Returns `false` once the chapter has ended, or the allowance is spent.
    pub(super) fn advance(&mut self, replay: &Replay, coach: &dyn Coach<G>) -> bool {
        self.world.step_or_crash(self.log.read(replay, self.world.frame()));
        if self.world.crash().is_some() {
            return false;
        }
        if self.action.is_none() && coach.is_in_action(&self.world, self.advice.seat) {
            self.action = Some(self.world.frame());
        }
        !self.has_ended(coach) && self.work() < PROOF_ALLOWANCE
    }

    /// The advice, if the commands have saved lives.
    pub(super) fn finish(self, coach: &dyn Coach<G>) -> Option<Advice> {
        if self.world.crash().is_some() || !self.has_ended(coach) {
            return None;
        }
        let lives = coach.lives(&self.world, self.advice.seat);
        let lives_saved = lives.saturating_sub(self.recorded_lives);
        let (action, end) = (self.action.unwrap_or(self.advice.frame), self.world.frame());
        (lives_saved > 0).then_some(Advice { lives_saved, lives, action, end, ..self.advice })
    }

    fn has_ended(&self, coach: &dyn Coach<G>) -> bool {
        self.world.is_over() || coach.chapter(&self.world) != self.advice.chapter
    }
}

/// Records the match as it goes with a piece of advice, up to the end of its chapter.
pub struct VariationRecorder<G: Game> {
    simulation: Simulation<G>,
    log: VariationLog,
    writer: io::Result<ReplayWriter<Vec<u8>>>,
    end: Frame,
}

impl<G: Game> VariationRecorder<G> {
    /// Starts at frame 0 of the replay that the advice is about.
    pub fn new(replay: &Replay, advice: &Advice) -> Result<Self, SetupError> {
        let setup = Setup { state_hash: StateHash::Tree, ..replay.setup().clone() };
        Ok(Self {
            simulation: Simulation::new(&setup)?,
            log: VariationLog::new(replay, LogPosition::start(replay), advice),
            writer: ReplayWriter::create(Vec::new(), &setup),
            end: advice.end,
        })
    }

    /// Records one more frame of the same replay. Returns `false` if there was none left.
    pub fn advance(&mut self, replay: &Replay) -> bool {
        let (world, Ok(writer)) = (self.simulation.world(), &mut self.writer) else { return false };
        if world.frame() >= self.end || world.is_over() {
            return false;
        }
        let inputs = self.log.read(replay, world.frame());
        if let Err(error) = writer.push(inputs, &[], self.simulation.step(inputs, &[])) {
            self.writer = Err(error);
        }
        true
    }

    /// The replay of the frames so far. Nobody has signed it.
    pub fn finish(self) -> io::Result<Replay> {
        let outcome = self.simulation.world().outcome();
        let bytes = self.writer?.finish(self.simulation.checkpoint(), &outcome)?;
        Replay::from_bytes(bytes).map_err(io::Error::other)
    }
}
