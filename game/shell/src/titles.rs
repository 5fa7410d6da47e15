//! The games that a program can play in its window, with their types erased.

use gemlock_cli::{Error, Host, Incoming, Join, ReplayFile, Source, Status, Watch, data_folder};
use gemlock_core::replay::Replay;
use gemlock_core::{Game, Mode, Setup};
use gemlock_renderer::Scene;
use gemlock_transport::{Invite, Participant, Relay};

use crate::app::{App, Opened};
use crate::desk::Desk;
use crate::menu::Menu;
use crate::plan::Plan;
use crate::{Action, Export, Interface, Play, export, local, online, watching, window};

/// The games of a program's window. The first is the default.
///
/// Each method that opens the window returns when it is closed. Call one, once, on the main thread.
#[derive(Clone)]
pub struct Titles(Vec<Title>);

#[derive(Clone, Copy)]
pub(crate) struct Title {
    pub(crate) name: &'static str,
    pub(crate) title: &'static str,
    pub(crate) modes: &'static [Mode],
    pub(crate) scored_modes: &'static [&'static str],
    pub(crate) campaign: Option<gemlock_viewer::Campaign>,
    pub(crate) rulesets: &'static [(&'static str, &'static str)],
    pub(crate) actions: &'static [Action],
    pub(crate) blurb: fn(&str) -> &'static str,
    pub(crate) poster: fn(&mut Scene, f64),
    pub(crate) setup: fn(&Plan) -> Result<Setup, Error>,
    pub(crate) relabelled: fn(&Setup) -> Setup,
    pub(crate) play: fn(&mut Desk, Plan) -> Opened,
    pub(crate) resume: fn(&mut Desk, ReplayFile) -> Opened,
    pub(crate) watch: fn(&mut Desk, Replay, Incoming, Option<&str>) -> Opened,
    pub(crate) export: fn(&Export, ReplayFile) -> Result<Status, Error>,
    pub(crate) host: fn(&mut Desk, Relay, Option<&ReplayFile>) -> Opened,
    host_as_told: fn(&Host) -> Opened,
    pub(crate) join: fn(Participant, Invite) -> Opened,
}

impl Title {
    fn of<I: Interface>() -> Self {
        Self {
            name: I::Game::NAME,
            title: I::TITLE,
            modes: I::Game::MODES,
            scored_modes: I::SCORED_MODES,
            campaign: I::CAMPAIGN,
            rulesets: I::Game::RULESETS,
            actions: I::ACTIONS,
            blurb: I::blurb,
            poster: I::poster,
            setup: Plan::setup::<I::Game>,
            relabelled: Setup::relabelled::<I::Game>,
            play: local::play::<I>,
            resume: local::resume::<I>,
            watch: watching::watch::<I>,
            export: export::run::<I>,
            host: online::host::<I>,
            host_as_told: online::host_as_told::<I>,
            join: online::join::<I>,
        }
    }
}

impl Titles {
    /// A list of one game.
    pub fn of<I: Interface>() -> Self {
        Self(vec![Title::of::<I>()])
    }

    /// The list with one more game.
    #[must_use]
    pub fn and<I: Interface>(mut self) -> Self {
        self.0.push(Title::of::<I>());
        self
    }

    /// Opens the window at the main menu.
    pub fn menu(self) -> Result<Status, Error> {
        self.open(None, |desk| Ok(Box::new(Menu::new(desk))))
    }

    /// Opens the window in a local match.
    pub fn play(self, command: Play) -> Result<Status, Error> {
        let (game, plan) = command.into_plan();
        (self.named(game.as_deref())?.setup)(&plan)?;
        self.open(game.as_deref(), |desk| (desk.title.play)(desk, plan))
    }

    /// Opens the window in a lobby of our own.
    pub fn host(self, mut command: Host) -> Result<Status, Error> {
        self.open(command.game()?.as_deref(), move |desk| {
            desk.name().inspect(|name| command.suggest_name(name));
            (desk.title.host_as_told)(&command)
        })
    }

    /// Opens the window in somebody's lobby or match.
    pub fn join(self, mut command: Join) -> Result<Status, Error> {
        let invite = command.invite()?;
        let game = self.named(Some(invite.game()))?.name;
        self.open(Some(game), move |desk| {
            desk.name().inspect(|name| command.suggest_name(name));
            (desk.title.join)(command.participant()?, invite)
        })
    }

    /// Opens the window in the viewer.
    pub fn watch(self, command: &Watch) -> Result<Status, Error> {
        let (source, at) = (command.source()?, command.at().map(str::to_owned));
        at.as_deref().map(|text| gemlock_core::Frame::parse(text, 1)).transpose()?;
        if let Source::File(path) = &source
            && (path.is_file() || path.is_dir())
        {
            let file = ReplayFile::open(path)?;
            self.named(Some(&file.replay().setup().game))?;
            file.frame(at.as_deref())?;
        }
        self.open(None, |desk| watching::open(desk, source, at))
    }

    fn open(
        self,
        game: Option<&str>,
        first: impl FnOnce(&mut Desk) -> Opened + 'static,
    ) -> Result<Status, Error> {
        let title = self.named(game)?;
        let desk = Desk::new(data_folder()?, self, title);
        window::run(Box::new(move || App::new(desk, first))).map(|()| Status::Fine)
    }

    pub(crate) fn all(&self) -> &[Title] {
        &self.0
    }

    pub(crate) fn named(&self, name: Option<&str>) -> Result<Title, Error> {
        let Some(name) = name else { return Ok(self.0[0]) };
        self.0.iter().copied().find(|title| title.name.eq_ignore_ascii_case(name)).ok_or_else(
            || {
                let known: Vec<_> = self.0.iter().map(|title| title.name).collect();
                Error::new(format_args!(
                    "the window has no game {name:?}, only {}",
                    known.join(", ")
                ))
            },
        )
    }
}
