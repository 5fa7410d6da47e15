//! What a screen is, and how it asks for the next one.

use std::path::PathBuf;

use egui::Ui;
use gemlock_core::replay::Replay;
use gemlock_core::review::Advice;
use gemlock_core::{BotLevel, Frame, Seat, Setup};
use gemlock_renderer::Scene;
use gemlock_runtime::local::MatchSave;
use gemlock_runtime::online::{OnlineRequest, Relay};
use gemlock_runtime::watch::{ReplayStream, Source};
use gemlock_runtime::{Error, MatchOptions, ReplayFile};
use gemlock_viewer::ReviewChoice;

use crate::context::{AppContext, CampaignFile};
use crate::gamepad::GamepadUse;

/// The menus, a lobby, a match or the viewer.
pub(crate) trait Screen {
    /// Lays out the panels and handles input. Returns where to go next, if anywhere.
    fn show(&mut self, ui: &mut Ui, context: &mut AppContext) -> Option<Route>;

    /// Draws the world under the panels. Returns `false` to have the game's poster instead.
    fn draw(&mut self, _context: &AppContext, _time: f64, _scene: &mut Scene) -> bool {
        false
    }

    /// Whether nothing is lost if a replay that is dropped on the window takes its place.
    fn is_idle(&self) -> bool {
        false
    }

    fn gamepad_use(&self) -> GamepadUse {
        GamepadUse::Menus
    }

    /// Finishes writing its files. It is not shown again afterwards.
    fn close(&mut self) -> Result<(), Error> {
        Ok(())
    }

    /// A word or two for the title bar.
    fn name(&self) -> String;
}

/// A screen, or why it could not be opened.
pub(crate) type Opened = Result<Box<dyn Screen>, Error>;

/// Where the app goes next. If that cannot be opened, the error is shown over the present screen.
#[allow(clippy::large_enum_variant, reason = "one is made for each change of screen")]
pub enum Route {
    /// The main menu.
    Menu,
    /// The end of the program.
    Quit,
    /// A new local match of the current game.
    Play(NewMatch),
    /// A local match like this one, with a new seed.
    Rematch(Setup, MatchSave),
    /// The saved local match of a replay.
    Continue(ReplayFile),
    /// A copy of a replay up to a frame, in which the player takes over a seat.
    TakeOver(Replay, Frame, Seat),
    /// Play on where a piece of advice begins, with that advice in sight.
    TakeOverAsAdvised(Replay, Advice),
    /// A lobby of our own with the menu's defaults, or one that resumes a replay.
    Host(Relay, Option<ReplayFile>),
    /// A lobby. A guest is first told who will see their address, where they have a choice.
    GoOnline(OnlineRequest),
    /// A lobby, with no further question.
    Connect(OnlineRequest),
    /// The viewer, once the replay's header has arrived. It starts at this frame or time, if given.
    Watch(Source, Option<String>),
    /// The viewer, with the replay so far and the stream that brings the rest.
    View(Replay, ReplayStream, Option<String>),
    /// What the player has clicked in the coach's review of the current game's replay in this file.
    Review(PathBuf, ReviewChoice),
}

/// A replay file, and what the player has clicked in its review, if anything.
pub(crate) struct ReplayLink {
    pub(crate) path: PathBuf,
    pub(crate) choice: Option<ReviewChoice>,
}

impl<P: Into<PathBuf>> From<P> for ReplayLink {
    fn from(path: P) -> Self {
        Self { path: path.into(), choice: None }
    }
}

impl Route {
    /// Opens a replay file where the link says, or else watches it from its start.
    pub(crate) fn watch_file(link: impl Into<ReplayLink>) -> Self {
        match link.into() {
            ReplayLink { path, choice: Some(choice) } => Self::Review(path, choice),
            ReplayLink { path, choice: None } => Self::Watch(Source::File(path), None),
        }
    }
}

/// The choices for a new local match.
#[derive(Clone, Debug)]
pub struct NewMatch {
    /// The mode, the seats and the rules.
    pub options: MatchOptions,
    /// The default is a random one.
    pub seed: Option<u64>,
    /// The level of the bots.
    pub bots: BotLevel,
    /// Where a campaign is saved.
    pub campaign_file: CampaignFile,
}
