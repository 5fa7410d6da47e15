//! A match against bots on this machine.

mod keeper;
mod live;
mod runner;
mod save;

use std::path::{Path, PathBuf};

use egui::Ui;
use gemlock_cli::{Error, Recording, ReplayFile, RulesText, Source};
use gemlock_core::replay::{Past, Replay};
use gemlock_core::{Choice, Frame, Game, Player, Seat, Setup};
use gemlock_renderer::Scene;

use self::keeper::Keeper;
pub(crate) use self::runner::Runner;
pub(crate) use self::save::{Save, latest_unfinished};
use crate::app::{Next, Opened, Screen};
use crate::bout::{Bout, Feed, Wish};
use crate::desk::Desk;
use crate::plan::{Plan, Profile, random_seed};
use crate::{Interface, theme, watching};

struct Local<I: Interface> {
    runner: Runner<I::Game>,
    bout: Bout<I>,
    replay: Option<PathBuf>,
    save: Save,
}

pub(crate) fn play<I: Interface>(desk: &mut Desk, plan: Plan) -> Opened {
    let mut setup = plan.setup::<I::Game>()?;
    for (number, player) in setup.players.iter_mut().enumerate() {
        player.name = format!("{} bot {number}", theme::title(plan.bots.name()));
    }
    setup.players[0].name = desk.name().unwrap_or("You").to_owned();
    let save = Save::new(plan.bots, Seat(0));
    let (campaign, mut profile) =
        (I::CAMPAIGN.filter(|campaign| campaign.mode == setup.mode), plan.profile);
    match (&profile, &desk.profile) {
        (Profile::Usual, Some((game, chosen))) if *game == setup.game && campaign.is_some() => {
            profile = chosen.clone()
        }
        (Profile::Usual, _) => {}
        _ => desk.profile = Some((desk.title.name, profile.clone())),
    }
    let keeper = match (campaign, profile) {
        (None, Profile::Usual) => return begin::<I>(desk, setup, save),
        (None, _) => return Err(Error::new("this mode has no profile")),
        (Some(_), Profile::None) => None,
        (Some(_), Profile::At(path)) => Some(Keeper::open::<I::Game>(path, &mut setup)?),
        (Some(campaign), Profile::Usual) => {
            let path = desk.game_folder().join(usual_file::<I::Game>(
                campaign.file,
                &setup,
                plan.rules.as_deref(),
            )?);
            Some(Keeper::open::<I::Game>(path, &mut setup)?)
        }
    };
    let (path, mut bout) =
        (claim(desk, &mut setup), Bout::<I>::new(desk, &setup, Some(save.seat))?);
    bout.is_campaign = true;
    let replay = path.clone().ok();
    let runner = Runner::start(&setup.clone(), move |track| {
        live::run(track, &setup, path, save, None, keeper)
    })?;
    Ok(Box::new(Local { runner, bout, replay, save }))
}

/// A mod has a campaign of its own, which the default rules might refuse. It is named after the mod's file.
fn usual_file<G: Game>(file: &str, setup: &Setup, rules: Option<&Path>) -> Result<String, Error> {
    let is_default = setup.ruleset == Setup::new::<G>(&setup.mode, setup.players.len(), 0)?.ruleset;
    let Some(rules) = rules.filter(|_| !is_default) else { return Ok(file.to_owned()) };
    let name = RulesText::load::<G>(rules)?.name;
    Ok(format!("{}-{file}", &name[..name.floor_char_boundary(Setup::MAX_NAME_BYTES)]))
}

/// The match is played even if it cannot be recorded.
fn begin<I: Interface>(desk: &Desk, mut setup: Setup, save: Save) -> Opened {
    let path = claim(desk, &mut setup).and_then(|path| {
        save.write(&path).inspect_err(|_| _ = std::fs::remove_file(&path)).map(|()| path)
    });
    open::<I>(desk, setup, path, save, None)
}

/// Makes a setup that of a new match, and returns the path of its replay.
fn claim(desk: &Desk, setup: &mut Setup) -> Result<PathBuf, Error> {
    getrandom::fill(&mut setup.match_id).map_err(Error::new)?;
    Recording::path_in(&desk.folder, setup)
}

/// Starts a match that is a replay's up to a frame. From there bots play all seats but one.
pub(crate) fn take_over<I: Interface>(
    desk: &mut Desk,
    replay: &Replay,
    frame: Frame,
    seat: Seat,
) -> Opened {
    // The record that marks a match as a copy needs a frame to stand in.
    let past = Past::of::<I::Game>(replay, frame.max(Frame(1))).map_err(Error::new)?;
    let bot = |Player { name, key }: &Player| {
        let stem = &name[..name.floor_char_boundary(Setup::MAX_NAME_BYTES - " (bot)".len())];
        Player {
            name: if key.is_some() { format!("{stem} (bot)") } else { name.clone() },
            key: None,
        }
    };
    let mut setup = Setup {
        players: replay.setup().players.iter().map(bot).collect(),
        referee: None,
        ..replay.setup().clone()
    };
    setup.players[seat.index()].name = desk.name().unwrap_or("You").to_owned();
    let path = claim(desk, &mut setup)?;
    Save::new(desk.settings.value.bots.0, seat).write(&path)?;
    let (mut recording, mut written) = (Recording::start([path.clone()], &setup)?, Ok(()));
    let keep = |inputs: &_, records: &_, reached: &_| {
        written = written.clone().and_then(|()| recording.push(inputs, records, reached))
    };
    past.play::<I::Game>(&setup, &[], keep).map_err(Error::new)?;
    written.and_then(|()| recording.flush())?;
    drop(recording);
    resume::<I>(desk, ReplayFile::open(&path)?)
}

pub(crate) fn resume<I: Interface>(desk: &mut Desk, past: ReplayFile) -> Opened {
    // On Windows, a file that another window has locked cannot be read.
    drop(Save::lock(past.path())?);
    let (save, path) = (Save::read(past.path())?, past.path().to_owned());
    if save.seat.index() >= past.replay().setup().players.len() {
        let problem = format_args!("the match has no seat {}", save.seat);
        return Err(Error::in_file(&Save::path(&path), problem));
    }
    open::<I>(desk, past.replay().setup().clone(), Ok(path), save, Some(past))
}

fn open<I: Interface>(
    desk: &Desk,
    setup: Setup,
    path: Result<PathBuf, Error>,
    save: Save,
    past: Option<ReplayFile>,
) -> Opened {
    let shown = setup.relabelled::<I::Game>();
    let (mut bout, replay) = (Bout::<I>::new(desk, &shown, Some(save.seat))?, path.clone().ok());
    let lock = replay.as_deref().map(Save::lock).transpose()?;
    bout.is_scored = past.as_ref().is_none_or(|past| past.replay().resumed_at().is_none());
    if I::CAMPAIGN.is_some_and(|campaign| campaign.mode == setup.mode) {
        bout.chat
            .notify("This is a copy. Nothing that happens here reaches your own save.".to_owned());
    }
    let runner = Runner::start(&setup.clone(), move |track| {
        let _lock = lock;
        live::run(track, &setup, path, save, past.as_ref().map(ReplayFile::replay), None)
    })?;
    Ok(Box::new(Local { runner, bout, replay, save }))
}

impl<I: Interface> Screen for Local<I> {
    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) -> Option<Next> {
        match self.runner.take_end() {
            Some(Ok(())) => self.bout.conclude(self.replay.as_deref(), None, None),
            Some(Err(error)) if self.runner.tray().world.is_over() => {
                self.bout.conclude(
                    None,
                    Some(format!("The match is not recorded whole: {error}")),
                    None,
                );
            }
            Some(Err(error)) => {
                desk.complain(error);
                return Some(Next::Menu);
            }
            None => {}
        }
        Some(match self.bout.show(ui, desk, Feed::Local(&self.runner))? {
            Wish::Leave => Next::Menu,
            Wish::Watch(path) => Next::Open(watching::open(desk, Source::File(path), None)),
            Wish::Rematch if self.bout.is_campaign => Next::Menu,
            Wish::Rematch => {
                let Setup { ruleset_name, ruleset, .. } = self.bout.setup();
                // A save from an older version may have rules that no new match may.
                let setup =
                    self.bout.setup().clone().with_ruleset::<I::Game>(ruleset_name, ruleset);
                Next::Open(setup.map_err(Error::new).and_then(|setup| {
                    let (seed, revision) = (random_seed()?, I::Game::REVISION);
                    begin::<I>(desk, Setup { seed, revision, ..setup }, self.save)
                }))
            }
        })
    }

    fn draw(&mut self, desk: &Desk, time: f64, scene: &mut Scene) -> bool {
        self.bout.draw(desk, time, scene);
        true
    }

    fn name(&self) -> String {
        self.bout.name()
    }
}
