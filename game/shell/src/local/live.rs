//! A person and bots play, and it is recorded.

use std::fs;
use std::path::Path;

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
    path: &Path,
    save: Save,
    past: Option<&Replay>,
    keeper: Option<Keeper>,
) -> Result<(), Error> {
    let mut simulation = Simulation::<G>::new(setup)?;
    let recording = match past {
        Some(past) => catch_up(&mut simulation, past, path)?,
        None => Recording::start([path.to_owned()], setup)?,
    };
    simulation.listen();
    let game = simulation.world().game();
    let bot = |seat| (seat != save.seat).then(|| game.bot(seat, save.bots.0, setup.seed))?;
    let bots = Seat::all(setup.players.len()).map(bot).collect();
    let mut live =
        Live { seat: save.seat, simulation, bots, recording: Ok(recording), keeper, unsaved: None };
    track.run(&mut live);

    live.unsaved.inspect(|news| gemlock_cli::terminal::warn(news));
    let world = live.simulation.world();
    live.recording?.finish(live.simulation.checkpoint(), &world.outcome(), None)?;
    if Save::path(path).exists() && (world.is_over() || world.is_out(save.seat)) {
        let save = Save::path(path);
        fs::remove_file(&save).map_err(|error| Error::writing(&save, &error))?;
    }
    Ok(())
}

/// Plays a replay into a new recording, which takes its place only once it holds every frame.
fn catch_up<G: Game>(
    simulation: &mut Simulation<G>,
    past: &Replay,
    path: &Path,
) -> Result<Recording, Error> {
    let unfit = |why| Error::in_file(path, format_args!("cannot be continued: {why}"));
    if matches!(past.tail(), Tail::Damaged { .. }) {
        return Err(unfit("it is damaged"));
    }
    let draft = path.with_extension("continuing");
    // One that a crash left behind holds nothing that the replay lacks.
    let _ = fs::remove_file(&draft);
    let mut recording = Recording::start([draft.clone()], past.setup())?;
    let mut log = past.log();
    while let Some(entry) = log.next_entry() {
        let reached = simulation.step(entry.inputs, entry.records);
        if entry.check.is_some_and(|check| check != reached.chains.check()) {
            let _ = fs::remove_file(&draft);
            return Err(unfit("it does not verify"));
        }
        recording.push(entry.inputs, entry.records, reached)?;
    }
    recording.flush()?;
    fs::rename(&draft, path).map_err(|error| Error::writing(path, &error))?;
    Ok(recording)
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
            Some(format!("The match is no longer recorded: {}", self.recording.as_ref().err()?))
        })
    }
}
