//! A match against bots on this machine.

use std::path::{Path, PathBuf};
use std::time::Duration;

use egui::Ui;
use gemlock_core::replay::Replay;
use gemlock_core::review::Advice;
use gemlock_core::{Choice, Frame, Game, Seat, Setup};
use gemlock_renderer::Scene;
use gemlock_runtime::local::{LocalRunner, LocalStart, MatchSave, SaveFile};
use gemlock_runtime::{Error, ReplayFile, RulesText};
use gemlock_viewer::{Campaign, Interface, theme};

use crate::context::{AppContext, CampaignFile};
use crate::gamepad::GamepadUse;
use crate::match_screen::{MatchExit, MatchKind, MatchScreen};
use crate::scorekeeper::{Observed, Scorekeeper};
use crate::screen::{NewMatch, Route, Screen};

/// What the local player is called until they choose a name.
const UNNAMED: &str = "You";

pub(crate) struct LocalScreen<I: Interface> {
    runner: LocalRunner<I::Game>,
    screen: MatchScreen<I>,
    replay: Option<PathBuf>,
    save: MatchSave,
    kind: MatchKind,
    /// It is there until a match that counts has been closed.
    scorekeeper: Option<Scorekeeper>,
}

impl<I: Interface> LocalScreen<I> {
    pub(crate) fn play(context: &mut AppContext, choices: NewMatch) -> Result<Self, Error> {
        let NewMatch { options, seed, bots, campaign_file } = choices;
        let seed = seed.map_or_else(|| context.random_seed(), Ok)?;
        let mut setup = options.setup::<I::Game>(&*context.storage, seed)?;
        for (number, player) in setup.players.iter_mut().enumerate() {
            player.name = format!("{} bot {number}", theme::title(bots.name()));
        }
        setup.players[0].name = context.player_name().unwrap_or(UNNAMED).to_owned();
        let save = MatchSave::new(bots, Seat(0));
        let Some(campaign) = I::CAMPAIGN.filter(|campaign| campaign.mode == setup.mode) else {
            let CampaignFile::Usual = campaign_file else {
                return Err(Error::new("this mode has no profile"));
            };
            return Self::start(
                context,
                LocalStart::new_match(&*context.platform, setup, save)?,
                MatchKind::Scored,
            );
        };

        // A file that the command line has named also holds for campaigns started later from the menu.
        if !matches!(campaign_file, CampaignFile::Usual) {
            context.campaign_file = Some((I::Game::NAME, campaign_file));
        }
        let path = match context.campaign_file.as_ref().filter(|(game, _)| *game == I::Game::NAME) {
            Some((_, CampaignFile::At(path))) => Some(path.clone()),
            Some((_, CampaignFile::None)) => None,
            _ => Some(usual_campaign_file::<I::Game>(
                context,
                campaign,
                &setup,
                options.rules.as_deref(),
            )?),
        };
        let open =
            |path: PathBuf| SaveFile::open::<I::Game>(context.storage.clone(), &path, &mut setup);
        let save_file = path.map(open).transpose()?;
        Self::start(
            context,
            LocalStart::campaign(&*context.platform, setup, save, save_file),
            MatchKind::Campaign,
        )
    }

    pub(crate) fn rematch(
        context: &mut AppContext,
        old: Setup,
        save: MatchSave,
    ) -> Result<Self, Error> {
        // Scores under retuned numbers must not meet those under the old ones. So a built-in ruleset
        // gets today's values, and a mod, which keeps its old ones, another name.
        let (name, era_of) = (&old.ruleset_name, context.game.front.era_of);
        let (name, text) = match context.game.built_in.find(name) {
            Some((_, today)) => (name.clone(), today),
            None if era_of(old.revision) == era_of(I::Game::REVISION) => {
                (name.clone(), &*old.ruleset)
            }
            None => (format!("{name}-{}", old.revision), &*old.ruleset),
        };
        // A save from an older version may have rules that no new match may have.
        let setup = old.clone().with_ruleset::<I::Game>(&name, text).map_err(Error::new)?;
        let is_tutorial = context.game.front.is_tutorial(&setup.ruleset_name);
        let seed = if is_tutorial { old.seed } else { context.random_seed()? };
        let setup = Setup { seed, revision: I::Game::REVISION, ..setup };
        let setup = setup.with_lineup::<I::Game>(&old.lineup.wishes())?;
        Self::start(
            context,
            LocalStart::new_match(&*context.platform, setup, save)?,
            MatchKind::Scored,
        )
    }

    pub(crate) fn resume(context: &mut AppContext, file: ReplayFile) -> Result<Self, Error> {
        let is_copy = file.replay().resumed_at().is_some();
        let kind = if is_copy { MatchKind::Copy } else { MatchKind::Scored };
        Self::start(context, LocalStart::resume(&*context.storage, file)?, kind)
    }

    pub(crate) fn take_over(
        context: &mut AppContext,
        replay: &Replay,
        frame: Frame,
        seat: Seat,
    ) -> Result<Self, Error> {
        let save = MatchSave::new(context.settings.value.bots.0, seat);
        let name = context.player_name().unwrap_or(UNNAMED);
        let start =
            LocalStart::take_over::<I::Game>(&*context.platform, replay, frame, save, name)?;
        Self::start(context, start, MatchKind::Copy)
    }

    pub(crate) fn with_advice(mut self, advice: Advice) -> Self {
        self.screen.advice = Some(advice);
        self
    }

    fn start(context: &mut AppContext, start: LocalStart, kind: MatchKind) -> Result<Self, Error> {
        let (setup, save) = (start.setup.relabelled::<I::Game>(), start.save);
        let is_tutorial = context.game.front.is_tutorial(&setup.ruleset_name);
        let kind = if is_tutorial { MatchKind::Copy } else { kind };
        let scorekeeper = match kind {
            MatchKind::Copy => None,
            _ => Some(Scorekeeper::new::<I::Game>(context, &setup, save.seat)?),
        };
        context.on_match_start(&setup);
        let mut screen = MatchScreen::<I>::new(context, &setup, Some(save.seat), kind)?;
        if kind != MatchKind::Campaign && I::CAMPAIGN.is_some_and(|it| it.mode == setup.mode) {
            screen
                .chat
                .notify("This is a copy. Nothing that happens here reaches your own save.".into());
        }
        let replay = start.replay.clone().ok();
        Ok(Self {
            runner: LocalRunner::spawn(&*context.platform, start)?,
            screen,
            replay,
            save,
            kind,
            scorekeeper,
        })
    }

    /// Enters the match in the record. Call it only once the runner has stopped.
    fn count(&mut self) -> Result<(), Error> {
        self.scorekeeper.take().map_or(Ok(()), |keeper| keeper.count_local(&self.runner))
    }
}

/// A mod gets a file of its own, named after its ruleset, since the default rules might refuse its saves.
fn usual_campaign_file<G: Game>(
    context: &AppContext,
    campaign: Campaign,
    setup: &Setup,
    rules: Option<&Path>,
) -> Result<PathBuf, Error> {
    let is_default = setup.ruleset == Setup::new::<G>(&setup.mode, setup.players.len(), 0)?.ruleset;
    let Some(rules) = rules.filter(|_| !is_default) else {
        return Ok(context.game_folder().join(campaign.file));
    };
    let name = RulesText::load(&*context.storage, context.game.built_in, rules)?.name;
    let name = &name[..name.floor_char_boundary(Setup::MAX_NAME_BYTES)];
    Ok(context.game_folder().join(format!("{name}-{}", campaign.file)))
}

impl<I: Interface> Screen for LocalScreen<I> {
    fn show(&mut self, ui: &mut Ui, context: &mut AppContext) -> Option<Route> {
        let end = self.runner.poll_end(Duration::from_secs_f64(ui.input(|input| input.time)));
        if end.is_some() {
            context.check(self.count());
        }
        match end {
            Some(Ok(())) => self.screen.show_result(context, self.replay.as_deref(), None, None),
            Some(Err(error)) if self.runner.is_over() => {
                let remark = format!("The match is not recorded whole: {error}");
                self.screen.show_result(context, None, Some(remark), None);
            }
            Some(Err(error)) => {
                context.alert(error);
                return Some(Route::Menu);
            }
            None => {}
        }
        let game = Observed(&self.runner, self.scorekeeper.as_ref());
        Some(match self.screen.show(ui, context, &game)? {
            MatchExit::Leave => Route::Menu,
            MatchExit::Watch(path) => Route::watch_file(path),
            MatchExit::Rematch if self.kind == MatchKind::Campaign => Route::Menu,
            MatchExit::Rematch => Route::Rematch(self.screen.setup().clone(), self.save),
        })
    }

    fn draw(&mut self, context: &AppContext, time: f64, scene: &mut Scene) -> bool {
        self.screen.draw(context, time, scene);
        true
    }

    fn gamepad_use(&self) -> GamepadUse {
        self.screen.gamepad_use()
    }

    fn close(&mut self) -> Result<(), Error> {
        let closed = self.runner.close();
        closed.and(self.count())
    }

    fn name(&self) -> String {
        self.screen.name()
    }
}
