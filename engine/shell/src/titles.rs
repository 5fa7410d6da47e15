//! The table of games that a program's window can play, and the commands that open the window.

use std::rc::Rc;

use gemlock_cli::{Disk, Error, ReplayFile, Status, Watch, logging};
#[cfg(feature = "online")]
use gemlock_cli::{Host, Join};
use gemlock_core::Frame;
use gemlock_runtime::GameTable;
use gemlock_runtime::watch::Source;
use gemlock_ui::{App, GameScreens, Route};

use gemlock_viewer::GamepadDriver;

use crate::platform::{DesktopConnector, desktop};
use crate::{Export, Interface, Play, export, window};

/// The games of a program's window. The first is the default.
///
/// Each method that opens the window returns when it is closed. Call one, once, on the main thread.
/// Wrong options are refused before a window opens.
#[derive(Clone)]
pub struct Titles {
    pub(crate) table: GameTable<Title>,
    gamepads: Option<OpenGamepads>,
}

/// Starts to read gamepads, or says why it cannot.
pub type OpenGamepads = fn() -> Result<Box<dyn GamepadDriver>, String>;

/// The screens and the generic commands, instantiated for one game.
#[derive(Clone, Copy)]
pub(crate) struct Title {
    screens: GameScreens,
    #[cfg(feature = "online")]
    host_request: fn(&Host) -> Result<gemlock_runtime::online::OnlineRequest, Error>,
    pub(crate) export: fn(&Export, ReplayFile) -> Result<Status, Error>,
}

impl Title {
    fn of<I: Interface>() -> Self {
        Self {
            screens: GameScreens::of::<I, DesktopConnector>(),
            #[cfg(feature = "online")]
            host_request: Host::request::<I::Game>,
            export: export::run::<I>,
        }
    }
}

impl Titles {
    /// A list of one game.
    pub fn of<I: Interface>() -> Self {
        Self { table: GameTable::of::<I::Game>(Title::of::<I>()), gamepads: None }
    }

    /// The list with one more game.
    #[must_use]
    pub fn and<I: Interface>(self) -> Self {
        Self { table: self.table.and::<I::Game>(Title::of::<I>()), ..self }
    }

    /// Lets the window read gamepads. The driver comes from outside, so that only a program which
    /// wants one needs its system library.
    #[must_use]
    pub fn with_gamepads(self, open: OpenGamepads) -> Self {
        Self { gamepads: Some(open), ..self }
    }

    /// Opens the window at the main menu.
    pub fn menu(self) -> Result<Status, Error> {
        self.open(None, Route::Menu)
    }

    /// Opens the window in a local match.
    pub fn play(self, command: Play) -> Result<Status, Error> {
        let (game, choices) = command.into_choices();
        (self.table.find(game.as_deref())?.setup)(&choices.options, &Disk, 0)?;
        self.open(game, Route::Play(choices))
    }

    /// Opens the window in a lobby of our own.
    #[cfg(feature = "online")]
    pub fn host(self, command: Host) -> Result<Status, Error> {
        let request = (self.table.find(command.game()?.as_deref())?.front.host_request)(&command)?;
        self.open(None, Route::Connect(request))
    }

    /// Opens the window in somebody's lobby or match.
    #[cfg(feature = "online")]
    pub fn join(self, command: Join) -> Result<Status, Error> {
        let request = command.request()?;
        self.table.find(Some(request.game()))?;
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
            self.table.find_for(&file)?;
            file.frame(at)?;
        }
        self.open(None, Route::Watch(source, at.map(str::to_owned)))
    }

    fn open(self, game: Option<String>, first: Route) -> Result<Status, Error> {
        let folder = gemlock_store::data_folder()?;
        logging::start(&folder);
        let gamepads = self.gamepads;
        let start = move || {
            let (log_file, games) = (logging::path(&folder), self.table.map(|title| title.screens));
            let mut app = App::new(Rc::new(desktop(folder)), games, game.as_deref(), first)?;
            app.context.log_file = Some(log_file).filter(|path| path.is_file());
            Ok(app)
        };
        window::run(Box::new(start), gamepads).map(|()| Status::Fine)
    }
}
