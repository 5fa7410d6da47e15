//! The table of games that a program's window can play, and the commands that open the window.

use std::rc::Rc;

use gemlock_cli::{Disk, Error, Host, Join, ReplayFile, Status, Watch, logging};
use gemlock_core::{Frame, Setup};
use gemlock_runtime::online::OnlineRequest;
use gemlock_runtime::watch::Source;
use gemlock_runtime::{GameTable, MatchOptions, Storage};
use gemlock_ui::{App, GameScreens, Route};

use crate::platform::Desktop;
use crate::{Export, Interface, Play, export, window};

/// The games of a program's window. The first is the default.
///
/// Each method that opens the window returns when it is closed. Call one, once, on the main thread.
/// Wrong options are refused before a window opens.
#[derive(Clone)]
pub struct Titles(pub(crate) GameTable<Title>);

/// The screens and the generic commands, instantiated for one game.
#[derive(Clone, Copy)]
pub(crate) struct Title {
    screens: GameScreens,
    setup: fn(&MatchOptions, &dyn Storage, u64) -> Result<Setup, Error>,
    host_request: fn(&Host) -> Result<OnlineRequest, Error>,
    pub(crate) export: fn(&Export, ReplayFile) -> Result<Status, Error>,
}

impl Title {
    fn of<I: Interface>() -> Self {
        Self {
            screens: GameScreens::of::<I, Desktop>(),
            setup: MatchOptions::setup::<I::Game>,
            host_request: Host::request::<I::Game>,
            export: export::run::<I>,
        }
    }
}

impl Titles {
    /// A list of one game.
    pub fn of<I: Interface>() -> Self {
        Self(GameTable::of::<I::Game>(Title::of::<I>()))
    }

    /// The list with one more game.
    #[must_use]
    pub fn and<I: Interface>(self) -> Self {
        Self(self.0.and::<I::Game>(Title::of::<I>()))
    }

    /// Opens the window at the main menu.
    pub fn menu(self) -> Result<Status, Error> {
        self.open(None, Route::Menu)
    }

    /// Opens the window in a local match.
    pub fn play(self, command: Play) -> Result<Status, Error> {
        let (game, choices) = command.into_choices();
        (self.0.find(game.as_deref())?.front.setup)(&choices.options, &Disk, 0)?;
        self.open(game, Route::Play(choices))
    }

    /// Opens the window in a lobby of our own.
    pub fn host(self, command: Host) -> Result<Status, Error> {
        let request = (self.0.find(command.game()?.as_deref())?.front.host_request)(&command)?;
        self.open(None, Route::Connect(request))
    }

    /// Opens the window in somebody's lobby or match.
    pub fn join(self, command: Join) -> Result<Status, Error> {
        let request = command.request()?;
        self.0.find(Some(request.game()))?;
        self.open(None, Route::GoOnline(request))
    }

    /// Opens the window in the viewer.
    pub fn watch(self, command: &Watch) -> Result<Status, Error> {
        let (source, at) = (command.source()?, command.at());
        at.map(|text| Frame::parse(text, 1)).transpose()?;
        // A pipe can be read only once, so it is left to the viewer.
        if let Source::File(path) = &source
            && (path.is_file() || path.is_dir())
        {
            let file = ReplayFile::open(&Disk, path)?;
            self.0.find_for(&file)?;
            file.frame(at)?;
        }
        self.open(None, Route::Watch(source, at.map(str::to_owned)))
    }

    fn open(self, game: Option<String>, first: Route) -> Result<Status, Error> {
        let folder = gemlock_store::data_folder()?;
        logging::start(&folder);
        let start = move || {
            let (log_file, games) = (logging::path(&folder), self.0.map(|title| title.screens));
            let mut app = App::new(Rc::new(Desktop { folder }), games, game.as_deref(), first)?;
            app.context.log_file = Some(log_file).filter(|path| path.is_file());
            Ok(app)
        };
        window::run(Box::new(start)).map(|()| Status::Fine)
    }
}
