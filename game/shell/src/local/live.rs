//! A person and bots play, and it is recorded.

use std::fs;
use std::path::{Path, PathBuf};

use gemlock_cli::{Error, Recording};
use gemlock_core::replay::{Replay, Tail};
use gemlock_core::{Bot, Game, Input, Seat, Setup, Simulation, World};

use super::Save;
use super::keeper::Keeper;
use super::runner::Track;

pub(super) struct Live<G: Game> {
    seat: Seat,
    simulation: Simulation<G>,
    bots: Vec<Option<Box<dyn Bot<G>>>>,
    /// The match goes on if its replay cannot be written.
    recording: Result<Recording, Error>,
    keeper: Option<Keeper>,
    /// What the keeper had to say last.
    unsaved: Option<String>,
}

/// Plays on from `past`, or from the start, until the match ends or the window leaves it.
pub(super) fn run<G: Game>(
    track: &Track<G>,
    setup: &Setup,
    path: Result<PathBuf, Error>,
    save: Save,
    past: Option<&Replay>,
    keeper: Option<Keeper>,
) -> Result<(), Error> {
    let mut simulation = Simulation::<G>::new(setup)?;
    let recording = match (&path, past) {
        (Ok(path), Some(past)) => catch_up(&mut simulation, past, path)?,
        (Ok(path), None) => Recording::start([path.clone()], setup),
        (Err(error), _) => Err(error.clone()),
    };
    simulation.listen();
    let game = simulation.world().game();
    let bot = |seat| (seat != save.seat).then(|| game.bot(seat, save.bots.0, setup.seed))?;
    let bots = Seat::all(setup.players.len()).map(bot).collect();
    let mut live = Live { seat: save.seat, simulation, bots, recording, keeper, unsaved: None };
    track.run(&mut live);

    live.keeper.as_mut().map_or(Ok(()), Keeper::retry).unwrap_or_else(gemlock_cli::terminal::warn);
    let world = live.simulation.world();
    let finish = |recording: Recording| {
        recording.finish(live.simulation.checkpoint(), &world.outcome(), None)
    };
    let (finished, saved) = (live.recording.and_then(finish), Save::path(&path?));
    if saved.exists() && (world.is_over() || world.is_out(save.seat)) {
        fs::remove_file(&saved).map_err(|error| Error::writing(&saved, &error))?;
    }
    finished
}

/// Plays a replay into a new recording, which takes its place only once it holds every frame. The
/// outer error says that the match cannot go on, and the inner that it cannot be recorded.
fn catch_up<G: Game>(
    simulation: &mut Simulation<G>,
    past: &Replay,
    path: &Path,
) -> Result<Result<Recording, Error>, Error> {
    let unfit = |why| Error::in_file(path, format_args!("cannot be continued: {why}"));
    if matches!(past.tail(), Tail::Damaged { .. }) {
        return Err(unfit("it is damaged"));
    }
    let draft = path.with_extension("continuing");
    // One that a crash left behind holds nothing that the replay lacks.
    let _ = fs::remove_file(&draft);
    let mut recording = Recording::start([draft.clone()], past.setup());
    let mut log = past.log();
    while let Some(entry) = log.next_entry() {
        let reached = simulation.step(entry.inputs, entry.records);
        if entry.check.is_some_and(|check| check != reached.chains.check()) {
            let _ = fs::remove_file(&draft);
            return Err(unfit("it does not verify"));
        }
        recording = recording.and_then(|mut recording| {
            recording.push(entry.inputs, entry.records, reached).map(|()| recording)
        });
    }
    let placed = recording.and_then(|mut recording| {
        recording.flush()?;
        gemlock_text::rename(&draft, path)
            .map_err(|error| Error::writing(path, &error))
            .map(|()| recording)
    });
    Ok(placed.inspect_err(|_| _ = fs::remove_file(&draft)))
}

impl<G: Game> Live<G> {
    pub(super) fn world(&self) -> &World<G> {
        self.simulation.world()
    }

    /// Plays one frame, unless there is none.
    pub(super) fn step(&mut self, own: Input) -> bool {
        let world = self.simulation.world();
        if self.is_done() {
            return false;
        }
        let input = |(seat, bot): (Seat, &mut Option<Box<dyn Bot<G>>>)| match bot {
            Some(bot) => bot.input(world),
            None if seat == self.seat => own,
            None => Input::ABSENT,
        };
        let inputs: Vec<_> = Seat::all(world.players()).zip(&mut self.bots).map(input).collect();
        let reached = self.simulation.step(&inputs, &[]);
        if let Ok(recording) = &mut self.recording
            && let Err(error) = recording.push(&inputs, &[], reached)
        {
            self.recording = Err(error);
        }
        if let Some(saved) =
            self.keeper.as_mut().and_then(|keeper| keeper.keep(self.simulation.world()))
        {
            self.unsaved = saved;
        }
        true
    }

    pub(super) fn is_done(&self) -> bool {
        self.world().is_over() || self.world().frame() >= gemlock_core::Frame::LIMIT
    }

    pub(super) fn problem(&self) -> Option<String> {
        self.unsaved.clone().or_else(|| {
            Some(format!("The match is not recorded: {}", self.recording.as_ref().err()?))
        })
    }
}
