//! A match on this machine alone: against bots, or from a replay.

mod live;
mod runner;
mod save;

use std::path::PathBuf;

use egui::Ui;
use gemlock_cli::{Recording, ReplayFile};
use gemlock_core::replay::{Playback, Replay};
use gemlock_core::{Choice, Game, Input, Seat, Setup, World};
use gemlock_renderer::Scene;

pub(crate) use self::runner::Runner;
use self::runner::Script;
pub(crate) use self::save::{Save, latest_unfinished};
use crate::app::{Next, Opened, Screen};
use crate::bout::{Bout, Feed, Wish};
use crate::desk::Desk;
use crate::plan::{Plan, random_seed};
use crate::{Interface, theme};

/// The person sits here, and bots in the other seats.
const OWN_SEAT: Seat = Seat(0);

struct Local<I: Interface> {
    runner: Runner<I::Game>,
    bout: Bout<I>,
    replay: PathBuf,
    /// `None` while a replay is watched.
    save: Option<Save>,
}

pub(crate) fn play<I: Interface>(desk: &mut Desk, plan: Plan) -> Opened {
    let mut setup = plan.setup::<I::Game>()?;
    for (number, player) in setup.players.iter_mut().enumerate() {
        player.name = format!("{} bot {number}", theme::title(plan.bots.name()));
    }
    setup.players[OWN_SEAT.index()].name = desk.name().unwrap_or("You").to_owned();
    begin::<I>(desk, setup, Save::new(plan.bots))
}

fn begin<I: Interface>(desk: &Desk, mut setup: Setup, save: Save) -> Opened {
    getrandom::fill(&mut setup.match_id).map_err(gemlock_cli::Error::new)?;
    let path = Recording::path_in(&desk.folder, &setup)?;
    save.write(&path)?;
    open::<I>(desk, setup, path, save, None)
}

pub(crate) fn resume<I: Interface>(desk: &mut Desk, past: ReplayFile) -> Opened {
    let (save, path) = (Save::read(past.path())?, past.path().to_owned());
    open::<I>(desk, past.replay().setup().clone(), path, save, Some(past))
}

fn open<I: Interface>(
    desk: &Desk,
    setup: Setup,
    replay: PathBuf,
    save: Save,
    past: Option<ReplayFile>,
) -> Opened {
    let (bout, lock) = (Bout::<I>::new(desk, &setup, Some(OWN_SEAT))?, Save::lock(&replay)?);
    let path = replay.clone();
    let runner = Runner::start(&setup.clone(), None, move |track| {
        let _lock = lock;
        live::run(track, &setup, &path, save, past.as_ref().map(ReplayFile::replay))
    })?;
    Ok(Box::new(Local { runner, bout, replay, save: Some(save) }))
}

pub(crate) fn watch<I: Interface>(desk: &mut Desk, file: ReplayFile) -> Opened {
    let (setup, replay) = (file.replay().setup().clone(), file.path().to_owned());
    let bout = Bout::<I>::new(desk, &setup, None)?;
    let runner = Runner::start(&setup, Some(file.replay().frames()), move |track| {
        let replay = file.replay();
        track.run(&mut Tape { replay, playback: Playback::new(replay)? });
        Ok(())
    })?;
    Ok(Box::new(Local { runner, bout, replay, save: None }))
}

struct Tape<'a, G: Game> {
    replay: &'a Replay,
    playback: Playback<'a, G>,
}

impl<G: Game> Script<G> for Tape<'_, G> {
    fn world(&self) -> &World<G> {
        self.playback.world()
    }

    fn step(&mut self, _: Input) -> bool {
        self.playback.listen();
        self.playback.advance()
    }

    fn rewind(&mut self) {
        self.playback = Playback::new(self.replay).expect("it has started before");
    }

    fn problem(&self) -> Option<String> {
        Some(format!("This replay does not verify: {}", self.playback.mismatch()?))
    }
}

impl<I: Interface> Screen for Local<I> {
    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) -> Option<Next> {
        match self.runner.take_end() {
            Some(Ok(())) => self.bout.conclude(Some(&self.replay), None),
            Some(Err(error)) if self.runner.tray().world.is_over() => {
                self.bout.conclude(None, Some(format!("The match is not recorded whole: {error}")));
            }
            Some(Err(error)) => {
                desk.complain(error);
                return Some(Next::Menu);
            }
            None => {}
        }
        Some(match self.bout.show(ui, desk, Feed::Local(&self.runner))? {
            Wish::Leave => Next::Menu,
            Wish::Watch(path) => {
                Next::Open(ReplayFile::open(&path).and_then(|f| watch::<I>(desk, f)))
            }
            Wish::Rematch => {
                let (save, setup) = (self.save?, self.bout.setup().clone());
                Next::Open(
                    random_seed().and_then(|seed| begin::<I>(desk, Setup { seed, ..setup }, save)),
                )
            }
        })
    }

    fn draw(&mut self, desk: &Desk, time: f64, scene: &mut Scene) -> bool {
        self.bout.draw(desk, time, scene);
        true
    }

    fn name(&self) -> String {
        if self.save.is_some() { self.bout.name() } else { "Replay".to_owned() }
    }
}
