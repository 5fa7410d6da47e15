//! The trait through which a game shows its panels, takes input and draws its world in the window.

use std::path::Path;
use std::sync::Arc;

use gemlock_core::review::Advice;
use gemlock_core::{Choice, Frame, Game, Seat, Setup, World};
use gemlock_renderer::{Scene, Shape, Vec2, vec2};
use gemlock_runtime::{MemoryStorage, Motion, Presence, Storage};

use crate::{Action, Commentator, Focus, Highlight, Keys, Pointer, Sounds, theme};

/// Lets the local player play or watch one match. The window supplies everything around it: menus, the
/// lobby, chat, pausing, settings and the result.
///
/// In each rendered frame the window calls [`hear`](Self::hear), then [`control`](Self::control), and then
/// [`draw`](Self::draw) with a world in which the first new command has already been applied.
///
/// The window keeps Escape and its own hotkeys for itself, and a strip in the top right corner that
/// is [`theme::MENU_BAR`](crate::theme::MENU_BAR) in size.
pub trait Interface: 'static {
    /// The game that it shows.
    type Game: Game;
    /// The source of its highlights, graphs and statistics, or
    /// [`ScoreCommentator`](crate::ScoreCommentator) to write none.
    type Commentator: Commentator<Game = Self::Game>;

    /// The game's name as players see it.
    const TITLE: &'static str;

    /// The game's actions that have hotkeys.
    const ACTIONS: &'static [Action];

    /// The modes that have a table of best scores.
    const SCORED_MODES: &'static [&'static str] = &[];
    /// Whether [`Showing::smooth`] eases out the corrections of rollbacks. A command is then shown
    /// when the match plays it, and not at once. Set it for an action game.
    const SMOOTHS_MOTION: bool = false;
    /// The mode whose progress carries over from one match to the next, if the game has one.
    const CAMPAIGN: Option<Campaign> = None;
    /// The match that teaches the game, if it has one.
    const TUTORIAL: Option<Tutorial> = None;

    /// If quitting a campaign now would avoid a penalty: the warning to show the player, and the
    /// command that applies the penalty before the match is closed.
    fn parting(
        _world: &World<Self::Game>,
    ) -> Option<(&'static str, <Self::Game as Game>::Command)> {
        None
    }

    /// Draws the background of the menus, which cover its left side.
    fn poster(scene: &mut Scene, time: f64) {
        plain_poster(scene, time);
    }

    /// One sentence for the menu about a mode, a built-in ruleset or a pick.
    fn blurb(_name: &str) -> &'static str {
        ""
    }

    /// The interface of the player in `seat`, or with `None` of a spectator, who may see everything.
    /// `folder` is the game's own folder in [`Controls::storage`], and may not exist yet.
    fn new(setup: &Setup, game: &Self::Game, seat: Option<Seat>, folder: &Path) -> Self;

    /// Whether to [`hear`](Self::hear) of an event only once it is certain, as befits a kill or a
    /// goal. Online that takes about two round trips. Other events are heard as soon as they are
    /// predicted, and a rollback may [`retract`](Self::retract) them.
    fn waits_for_confirmation(&self, _event: &<Self::Game as Game>::Event) -> bool {
        false
    }

    /// Receives an event that the step from `frame`, a recent one, emitted. No event comes twice, even
    /// if a rollback moves it to another frame.
    fn hear(&mut self, frame: Frame, event: &<Self::Game as Game>::Event, sounds: &mut Sounds);

    /// Takes back an event that was heard as a prediction, and has not happened after all.
    fn retract(&mut self, _event: &<Self::Game as Game>::Event) {}

    /// Lays out the panels in `ui`, which is the whole window, and turns clicks and keys into commands.
    fn control(
        &mut self,
        ui: &mut egui::Ui,
        showing: &Showing<'_, Self::Game>,
        controls: &mut Controls<'_, Self::Game>,
    );

    /// Adds the world to `scene`, which is the whole window in pixels and lies under the panels.
    fn draw(&mut self, showing: &Showing<'_, Self::Game>, scene: &mut Scene);

    /// Points the camera at a seat, a pair of seats, or the whole match.
    fn look_at(&mut self, _focus: Focus) {}

    /// What the camera shows, or is moving to.
    fn focus(&self) -> Focus {
        Focus::All
    }

    /// Drops the effects of the events received so far. It is called after a spectator has seeked.
    fn forget(&mut self) {}

    /// Handles Escape. Returns whether that closed or cancelled something; if not, the window opens
    /// its menu.
    fn cancel(&mut self) -> bool {
        false
    }

    /// Explains the game, for the help panel. The window adds the hotkeys.
    fn help(&self, ui: &mut egui::Ui, game: &Self::Game);
}

/// Lights in the seats' colours, which drift.
pub(crate) fn plain_poster(scene: &mut Scene, time: f64) {
    scene.set_background(theme::paint(theme::BACKDROP));
    let (size, mut layer) = (scene.bounds().size(), scene.overlay());
    for seat in Seat::all(gemlock_core::MAX_SEATS) {
        let turn = (time * 0.05).fract() as f32 + f32::from(seat.0) / 8.0;
        let at =
            size * vec2(0.7, 0.5) + Vec2::from_angle(turn * std::f32::consts::TAU) * size.y * 0.25;
        let color = theme::paint(theme::seat(seat));
        layer.draw(Shape::glow(at, size.y * 0.2).fill(color).alpha(0.25));
        layer.draw(Shape::circle(at, size.y * 0.02).fill(color));
    }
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

/// A local match against easy bots that the menu offers to newcomers. Its ruleset is offered for no
/// other match, and it counts for no record or best score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tutorial {
    /// The mode's name.
    pub mode: &'static str,
    /// The name of a built-in ruleset that serves only the tutorial.
    pub ruleset: &'static str,
    /// The number of players. The newcomer has the first seat, and bots have the others.
    pub players: u8,
    /// The seed, so that the lessons can count on what the match deals.
    pub seed: u64,
}

/// What there is to show in one rendered frame.
#[non_exhaustive]
pub struct Showing<'a, G: Game> {
    /// The newest state, which may be a prediction. It can jump back a little, or far ahead.
    pub world: &'a World<G>,
    /// The state one frame before. It equals `world` if there is none, as at the start or in a still.
    pub previous: &'a World<G>,
    /// How many frames behind that state to draw, so that motion is even at any
    /// display rate. It is seldom over 2, and 0 while the match is paused.
    pub lag: f32,
    /// Seconds on a clock that never stops, for animations.
    pub time: f64,

    /// The level of visual effects in the player's settings.
    pub effects: Effects,
    /// Whether the player wants a newcomer's hints.
    pub wants_hints: bool,
    /// Each seat's connection status. It is empty in the replay viewer.
    pub presences: &'a [Presence],
    /// Whether to show the clean view for casting: no panels, only the world and the score.
    pub is_clean: bool,
    /// For a spectator, the highlights of the last few seconds, oldest first.
    pub recent: &'a [Highlight],
    /// The coach's advice that is being shown. Mark its places.
    pub advice: Option<&'a Advice>,
    motion: Motion<'a, G>,
}

impl<'a, G: Game> Showing<'a, G> {
    /// Shows `world` with no lag, at full effects, and without hints, presences or highlights.
    pub fn new(world: &'a World<G>, time: f64) -> Self {
        Self::moving(Motion::new(world, world, 0.0), time)
    }

    /// Like [`new`](Self::new), for a state that is drawn between its frames.
    pub fn moving(motion: Motion<'a, G>, time: f64) -> Self {
        let (effects, presences) = (Effects::High, &[]);
        Self {
            world: motion.world,
            previous: motion.previous,
            lag: motion.lag,
            motion,
            time,
            effects,
            wants_hints: false,
            presences,
            is_clean: false,
            recent: &[],
            advice: None,
        }
    }

    /// Where to draw something, as [`Motion::smooth`] explains: between frames, and gliding after a
    /// rollback. `position` finds it in a state. A move longer than `max_jump` is shown at once.
    pub fn smooth(
        &self,
        max_jump: f32,
        position: impl Fn(&World<G>) -> Option<gemlock_core::Vec2>,
    ) -> Option<Vec2> {
        self.motion.smooth(max_jump, position).map(Vec2::from)
    }
}

/// What the player does in one rendered frame.
#[non_exhaustive]
pub struct Controls<'a, G: Game> {
    /// The hotkeys and the gamepad.
    pub keys: &'a Keys,
    /// The mouse, for a [`SimpleView`](crate::SimpleView). An [`Interface`] asks egui.
    pub pointer: Pointer,
    /// The user's files. Read and write the game's folder through this, so that the game also runs
    /// where there is no disk.
    pub storage: Arc<dyn Storage>,
    /// Whether the local player holds a seat and may issue commands now.
    pub is_seated: bool,
    /// Push new commands here. Each frame of the match takes one.
    pub commands: Vec<G::Command>,
    /// Whether earlier commands still wait for a frame. Hold back any that are not urgent.
    pub is_busy: bool,
    /// Set this while the player only waits for the others. A match against bots then runs faster.
    pub is_waiting: bool,
    /// The controls that are held.
    pub held: G::Held,
    /// The queue for sounds to play.
    pub sounds: &'a mut Sounds,
    /// Set this once the player has seen the hints, or wants no more.
    pub has_seen_hints: bool,
    /// Set this to the area that the panels leave free. Chat and notices go there.
    pub free_area: egui::Rect,
}

impl<'a, G: Game> Controls<'a, G> {
    /// The controls of a seated player, with no input yet and an empty storage in memory.
    pub fn new(keys: &'a Keys, sounds: &'a mut Sounds) -> Self {
        Self {
            keys,
            pointer: Pointer::default(),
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

/// The level of visual effects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Choice)]
pub enum Effects {
    /// No bloom and few particles, for slow machines.
    Low,
    /// All effects.
    High,
}
