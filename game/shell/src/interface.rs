//! Where a game meets the window: its panels, its clicks and its moving picture.

use std::path::Path;

use gemlock_core::{Frame, Game, Seat, Setup, World};
use gemlock_net::Trouble;
use gemlock_renderer::Scene;
use serde::{Deserialize, Serialize};

use crate::{Action, Keys, Sounds};

/// Lets a person play or watch one match. The window supplies everything around it: menus, the
/// lobby, chat, pausing, settings and the result.
///
/// For each picture the window calls [`hear`](Self::hear), then [`control`](Self::control), and then
/// [`draw`](Self::draw) with a world that already holds the first new command.
///
/// The window keeps for itself the keys Escape, Enter, F1, F9, F11, `-`, `=` and Pause, and a strip
/// along the right half of the top edge that is [`theme::MENU_BAR`](crate::theme::MENU_BAR) in size.
pub trait Interface: 'static {
    /// The game that it shows.
    type Game: Game;

    /// What people call the game.
    const TITLE: &'static str;

    /// All that has a hotkey.
    const ACTIONS: &'static [Action];

    /// One sentence for the menu about a mode or a built-in ruleset.
    fn blurb(name: &str) -> &'static str;

    /// The interface of the player in `seat`, or of one who only watches and may see everything.
    /// `folder` is the game's own among the user's files, and may not exist yet.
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

    /// Escape was pressed. Returns whether that closed or cancelled something; if not, it opens the
    /// window's menu.
    fn cancel(&mut self) -> bool;

    /// Explains the game, for the help panel. The window adds the hotkeys.
    fn help(&self, ui: &mut egui::Ui, game: &Self::Game);
}

/// What there is to show in one picture.
pub struct Showing<'a, G: Game> {
    /// The newest state, which may be a prediction. It can jump back a little, or far ahead.
    pub world: &'a World<G>,
    /// How much of a frame has passed since that state, from 0 to 1. It is 1 while the match stands
    /// still. To move smoothly, draw what is this far from the frame before to that one.
    pub between: f32,
    /// Seconds on a clock that never stops, for animations.
    pub time: f64,
    /// The scene's pixels for each of egui's points.
    pub pixels_per_point: f32,
    /// How much the player wants drawn.
    pub effects: Effects,
    /// Whether the player wants a newcomer's hints.
    pub wants_hints: bool,
    /// One a seat.
    pub presences: &'a [Presence],
}

/// What the player does in one picture.
pub struct Controls<'a, G: Game> {
    /// The hotkeys.
    pub keys: &'a Keys,
    /// Whether commands count now.
    pub is_seated: bool,
    /// New commands, of which each frame takes one.
    pub commands: Vec<G::Command>,
    /// Whether earlier commands still wait to show in the world.
    pub is_busy: bool,
    /// The controls that are held.
    pub held: G::Held,
    /// What should be heard.
    pub sounds: &'a mut Sounds,
    /// Set this once the player has seen the hints, or wants no more.
    pub has_seen_hints: bool,
}

/// How a seat's player is connected.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Presence {
    /// The round trip to them, if they play on another machine.
    pub ping_ms: Option<u16>,
    /// Whether they have left or were dropped.
    pub is_away: bool,
    /// How they hold up the match.
    pub trouble: Option<Trouble>,
}

/// How much is drawn besides what the rules need.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Effects {
    /// No bloom and few particles, for slow machines.
    Low,
    /// Everything.
    High,
}
