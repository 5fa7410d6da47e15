//! One peer of a match.

use std::time::Duration;

use gemlock_core::{
    Bot, Checkpoint, Frame, Game, Held, Input, MatchRecord, Outcome, Seat, Setup, SetupError,
    Timeline, World,
};

use crate::adaptor::Adaptor;
use crate::controls::{Controls, QueueFull};
use crate::finality::{Desync, Finality};
use crate::link::Link;
use crate::log::{ConfirmedLog, Cursor};
use crate::pacing::Clock;
use crate::packet::PacketError;
use crate::stage::{Stage, SyncMode};

/// A peer gives up after so long without a new final frame. After the end, it serves the peers that
/// have not ended for as long.
const PATIENCE_SECONDS: u32 = 30;

/// Once all have ended, a peer goes on saying so for this long, since packets get lost.
const FAREWELL_SECONDS: u32 = 1;

/// How a peer plays a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// Rollback or lockstep.
    pub sync: SyncMode,
    /// The match stops here if the game has not ended before. Every peer must be given the same.
    pub frame_limit: Frame,
}

impl Default for Options {
    fn default() -> Self {
        Self { sync: SyncMode::Rollback, frame_limit: Frame::LIMIT }
    }
}

/// How a session ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum End {
    /// The match reached the game's end or the frame limit, and its last frame is final.
    Agreed {
        /// The last frame, its hash and the chains.
        last: Checkpoint,
        /// The result.
        outcome: Outcome,
    },
    /// The peers' chains differ.
    Desync(Desync),
    /// No frame became final for 30 seconds.
    Abandoned {
        /// The seats whose word was missing.
        awaited: Vec<Seat>,
    },
}

/// A step that every member has vouched for, ready for a replay or a spectator.
#[derive(Clone, Copy, Debug)]
pub struct FinalFrame<'a> {
    /// What was fed to the step, one a seat.
    pub inputs: &'a [Input],
    /// What else happened.
    pub records: &'a [MatchRecord],
    /// Where the step led.
    pub reached: Checkpoint,
}

/// One peer of a match, playing one seat. Times count from any moment that the driver likes.
///
/// The calling order, until [`next_tick`](Self::next_tick) is `None`:
///
/// 1. [`receive`](Self::receive) each datagram that has arrived.
/// 2. [`submit`](Self::submit) and [`hold`](Self::hold) what a person does, or
///    [`consult`](Self::consult) a bot.
/// 3. [`tick`](Self::tick) at [`next_tick`](Self::next_tick).
/// 4. Send all that [`poll_transmit`](Self::poll_transmit) gives, and record all that
///    [`poll_final`](Self::poll_final) gives.
/// 5. Show the [`world`](Self::world), and the [`end`](Self::end) once there is one.
pub struct Session<G: Game> {
    controls: Controls,
    adaptor: Adaptor,
    stage: Stage<G>,
    log: ConfirmedLog,
    handed_out: Cursor,
    finality: Finality,
    links: Vec<Link>,
    clock: Clock,
    /// How many links have yet to send this tick's packet.
    unsent: usize,
    consulted: Option<Frame>,
    /// The ticks left before it gives up or, after the end, closes.
    patience_ticks: u32,
    end: Option<End>,
}

impl<G: Game> Session<G> {
    /// The peer of a seat, at frame 0. It starts to play once it has heard from every other.
    pub fn new(
        setup: &Setup,
        seat: Seat,
        options: Options,
        now: Duration,
    ) -> Result<Self, SetupError> {
        let timeline = Timeline::<G>::new(setup)?;
        let players = setup.players.len();
        if seat.index() >= players {
            let found = seat.index();
            return Err(SetupError::Limit { what: "the seat", found, min: 0, max: players - 1 });
        }
        let others = Seat::all(players).filter(|&other| other != seat);
        let log = ConfirmedLog::new(players);
        let part_of = |seat| timeline.world().game().part_of(seat);
        Ok(Self {
            controls: Controls::default(),
            adaptor: Adaptor::new(seat, players, |other| part_of(other) == part_of(seat)),
            finality: Finality::new(seat, players, timeline.confirmed()),
            stage: Stage::new(timeline, options.sync, options.frame_limit),
            handed_out: log.cursor(),
            log,
            links: others.map(|other| Link::new(&setup.match_id, seat, other)).collect(),
            clock: Clock::new(G::TICK_RATE, now),
            unsent: 0,
            consulted: None,
            patience_ticks: PATIENCE_SECONDS * G::TICK_RATE,
            end: None,
        })
    }

    /// Takes in a datagram. The transport vouches for its sender; the bytes may be anything.
    pub fn receive(&mut self, from: Seat, datagram: &[u8]) -> Result<(), PacketError> {
        let link = self.links.iter_mut().find(|link| link.seat == from);
        let link = link.ok_or(PacketError::Stranger(from))?;
        let packet = link.read(datagram, &self.controls, &self.finality)?;
        link.accept(&packet, self.controls.length(), |input| self.adaptor.push_remote(from, input));
        if self.end.is_none() {
            self.note_progress(|s| s.finality.hear(from, packet.first_checked, &packet.checks));
        }
        Ok(())
    }

    /// Queues a command. Each is played exactly once and in order, unless the match ends first.
    pub fn submit(&mut self, command: &G::Command) -> Result<(), QueueFull> {
        self.controls.submit(Input::command(command).command)
    }

    /// Sets the controls that are held from the next frame on.
    pub fn hold(&mut self, held: G::Held) {
        self.controls.held = Held::of::<G>(held);
    }

    /// Lets a bot play. It is asked at most once a frame, and for a command only when the world
    /// shows the effect of all commands so far.
    pub fn consult(&mut self, bot: &mut dyn Bot<G>) {
        let world = self.stage.timeline.world();
        if self.end.is_some() || world.is_over() || self.consulted >= Some(world.frame()) {
            return;
        }
        self.consulted = Some(world.frame());
        if self.controls.is_settled_at(world.frame())
            && let Some(command) = bot.command(world)
        {
            self.controls.submit(Input::command(&command).command).expect("the queue is empty");
        }
        self.controls.held = Held::of::<G>(bot.held(world));
    }

    /// When the next tick is due, or `None` once the session has ended and no peer needs it.
    pub fn next_tick(&self) -> Option<Duration> {
        (self.end.is_none() || self.patience_ticks > 0).then(|| self.clock.next_tick())
    }

    /// Runs one tick, if it is due.
    pub fn tick(&mut self, now: Duration) {
        if self.next_tick().is_none_or(|due| now < due) {
            return;
        }
        self.patience_ticks -= 1;
        if self.end.is_none() {
            self.note_progress(Self::play);
            self.end = self.find_end();
            if self.end.is_some() {
                let seconds = if self.links.is_empty() { 0 } else { PATIENCE_SECONDS };
                self.patience_ticks = seconds * G::TICK_RATE;
            }
        } else if self.links.iter().all(|link| link.has_ended) {
            self.patience_ticks = self.patience_ticks.min(FAREWELL_SECONDS * G::TICK_RATE);
        }
        self.clock.schedule(now, self.links.iter().map(|link| link.advantage.lead()));
        self.unsent = self.links.len();
    }

    /// Replaces the contents of `datagram` with the next one to send, and says whom it is for.
    pub fn poll_transmit(&mut self, datagram: &mut Vec<u8>) -> Option<Seat> {
        self.unsent = self.unsent.checked_sub(1)?;
        let link = &self.links[self.unsent];
        link.write(&self.controls, &self.finality, self.end.is_some(), datagram);
        Some(link.seat)
    }

    /// The next final frame. The match stands still while 256 frames are not taken.
    pub fn poll_final(&mut self) -> Option<FinalFrame<'_>> {
        let reached = self.finality.pop_final()?;
        let inputs = self.log.read(&mut self.handed_out).expect("a final frame is in the log");
        Some(FinalFrame { inputs, records: &[], reached })
    }

    /// The state to show: a prediction in rollback, the last confirmed frame in lockstep.
    pub fn world(&self) -> &World<G> {
        self.stage.timeline.world()
    }

    /// The last frame whose inputs are all known here. It may not be final yet.
    pub fn confirmed(&self) -> &Checkpoint {
        self.stage.timeline.confirmed()
    }

    /// How many times a simulated frame turned out to have had wrong inputs.
    pub fn rollbacks(&self) -> u64 {
        self.stage.rollbacks
    }

    /// How the session ended. It goes on ticking a little longer, for the sake of the other peers.
    pub fn end(&self) -> Option<&End> {
        self.end.as_ref()
    }

    fn play(&mut self) {
        let has_started = self.links.iter().all(|link| link.is_heard);
        if !has_started || self.stage.is_at_end() || self.finality.is_backlog_full() {
            return;
        }
        let local = self.controls.input_for(self.adaptor.head());
        self.stage.play(&mut self.adaptor, local, |inputs, reached| {
            self.log.push(inputs);
            self.finality.confirm(reached);
        });
    }

    /// Does some work, and renews the patience if that makes a frame final.
    fn note_progress(&mut self, work: impl FnOnce(&mut Self)) {
        let before = self.finality.unproven();
        work(self);
        if self.finality.unproven() > before {
            self.patience_ticks = PATIENCE_SECONDS * G::TICK_RATE;
        }
    }

    fn find_end(&self) -> Option<End> {
        let last = *self.confirmed();
        if self.stage.is_at_end() && last.frame < self.finality.unproven() {
            return Some(End::Agreed { last, outcome: self.world().outcome() });
        }
        let abandoned = || End::Abandoned { awaited: self.finality.awaited() };
        self.finality
            .desync()
            .map(End::Desync)
            .or_else(|| (self.patience_ticks == 0).then(abandoned))
    }
}
