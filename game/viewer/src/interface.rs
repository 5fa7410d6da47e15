//! Where a game meets the window: its panels, its clicks and its moving picture.

use std::path::Path;
use std::sync::Arc;

use gemlock_core::{Choice, Frame, Game, Seat, Setup, World};
use gemlock_renderer::Scene;
use gemlock_runtime::{MemoryStorage, Presence, Storage};

use crate::{Action, Commentator, Focus, Highlight, Keys, Sounds};

/// Lets a person play or watch one match. The window supplies everything around it: menus, the
/// lobby, chat, pausing, settings and the result.
///
/// For each picture the window calls [`hear`](Self::hear), then [`control`](Self::control), and then
/// [`draw`](Self::draw) with a world that already holds the first new command.
///
/// The window keeps Escape and its own hotkeys for itself, and a strip in the top right corner that
/// is [`theme::MENU_BAR`](crate::theme::MENU_BAR) in size.
pub trait Interface: 'static {
    /// The game that it shows.
    type Game: Game;
    /// Who says what is worth marking, graphing and looking at.
    type Commentator: Commentator<Game = Self::Game>;

    /// What people call the game.
    const TITLE: &'static str;

    /// All that has a hotkey.
    const ACTIONS: &'static [Action];

    /// The modes that have a table of best scores.
    const SCORED_MODES: &'static [&'static str];
    /// The mode that goes on from one sitting to the next, if the game has one.
    const CAMPAIGN: Option<Campaign> = None;

    /// If quitting a campaign now would escape something: what the player is told it means, and the
    /// command that settles it first.
    fn parting(
        _world: &World<Self::Game>,
    ) -> Option<(&'static str, <Self::Game as Game>::Command)> {
        None
    }

    /// Draws what lies behind the menus, which cover the left of it.
    fn poster(scene: &mut Scene, time: f64);

    /// One sentence for the menu about a mode or a built-in ruleset.
    fn blurb(name: &str) -> &'static str;

    /// The interface of the player in `seat`, or of one who only watches and may see everything.
    /// `folder` is the game's own among the user's files, and may not exist yet. It is a path in
    /// [`Controls::storage`].
    fn new(setup: &Setup, game: &Self::Game, seat: Option<Seat>, folder: &Path) -> Self;

    /// Takes in an event of the step from a recent frame. None comes twice.
    fn hear(&mut self, frame: Frame, event: &<Self::Game as Game>::Event, sounds: &mut Sounds);

    /// Lays out the panels in `ui`, which is the whole window, and turns clicks and keys into commands.
    fn control(
        &mut self,
        ui: &mut egui::Ui,
        showing: &Showing<'_, Self::Game>,
        controls: &mut Controls<'_, Self::Game>,
    );

    /// Adds the world to `scene`, which is the whole window in pixels and lies under the panels.
    fn draw(&mut self, showing: &Showing<'_, Self::Game>, scene: &mut Scene);

    /// Turns the camera.
    fn look_at(&mut self, _focus: Focus) {}

    /// Whose play the camera is on, or heads for.
    fn focus(&self) -> Focus {
        Focus::All
    }

    /// A spectator has jumped to another time. Drops what is left of the events that were heard.
    fn forget(&mut self) {}

    /// Escape was pressed. Returns whether that closed or cancelled something; if not, it opens the
    /// window's menu.
    fn cancel(&mut self) -> bool;

    /// Explains the game, for the help panel. The window adds the hotkeys.
    fn help(&self, ui: &mut egui::Ui, game: &Self::Game);
}

/// A mode that starts from a file, and keeps the game's [`keepsake`](Game::keepsake) in it. It runs in
/// real time only. Watching or taking over its replay never touches the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Campaign {
    /// The mode's name.
    pub mode: &'static str,
    /// The file's name, in the game's own folder.
    pub file: &'static str,
}

/// What there is to show in one picture.
#[non_exhaustive]
pub struct Showing<'a, G: Game> {
    /// The newest state, which may be a prediction. It can jump back a little, or far ahead.
    pub world: &'a World<G>,
    /// How many frames before that state the picture should be, so that motion is even at any
    /// display rate. It is seldom over 2, and 0 while the match stands still.
    pub lag: f32,
    /// Seconds on a clock that never stops, for animations.
    pub time: f64,

    /// How much the player wants drawn.
    pub effects: Effects,
    /// Whether the player wants a newcomer's hints.
    pub wants_hints: bool,
    /// One a seat.
    pub presences: &'a [Presence],
    /// Whether the picture is for an audience: no panels, only the world and the score.
    pub is_clean: bool,
    /// For a spectator, the highlights of the last few seconds, oldest first.
    pub recent: &'a [Highlight],
}

impl<'a, G: Game> Showing<'a, G> {
    /// A world that stands still, with all effects and nothing else.
    pub fn new(world: &'a World<G>, time: f64) -> Self {
        let (effects, presences) = (Effects::High, &[]);
        Self {
            world,
            lag: 0.0,
            time,
            effects,
            wants_hints: false,
            presences,
            is_clean: false,
            recent: &[],
        }
    }
}

/// What the player does in one picture.
#[non_exhaustive]
pub struct Controls<'a, G: Game> {
    /// The hotkeys.
    pub keys: &'a Keys,
    /// The user's files. Read and write the game's folder through this, so that the game also runs
    /// where there is no disk.
    pub storage: Arc<dyn Storage>,
    /// Whether commands count now.
    pub is_seated: bool,
    /// New commands, of which each frame takes one.
    pub commands: Vec<G::Command>,
    /// Whether earlier commands still wait for a frame. What is not urgent should wait too.
    pub is_busy: bool,
    /// Set this while the player only waits for the others. A match against bots then hurries.
    pub is_waiting: bool,
    /// The controls that are held.
    pub held: G::Held,
    /// What should be heard.
    pub sounds: &'a mut Sounds,
    /// Set this once the player has seen the hints, or wants no more.
    pub has_seen_hints: bool,
    /// Set this to what the panels leave free. Chat and notices go there.
    pub free_area: egui::Rect,
}

impl<'a, G: Game> Controls<'a, G> {
    /// Those of a seated player who has done nothing yet, with an empty storage in memory.
    pub fn new(keys: &'a Keys, sounds: &'a mut Sounds) -> Self {
        Self {
            keys,
            storage: Arc::new(MemoryStorage::default()),
            is_seated: true,
            commands: Vec::new(),
            is_busy: false,
            is_waiting: false,
            held: G::Held::default(),
            sounds,
            has_seen_hints: false,
            free_area: egui::Rect::EVERYTHING,
        }
    }
}

/// How much is drawn besides what the rules need.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Choice)]
pub enum Effects {
    /// No bloom and few particles, for slow machines.
    Low,
    /// Everything.
    High,
}
