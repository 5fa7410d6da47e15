//! Picks the screen that the state calls for. Each screen has a `show` for its egui panels, and a
//! `draw` for the world under them.

mod board;
mod duel;
mod houses;
mod level;
mod map;
mod top_bar;
mod workshop;

use std::cell::RefCell;
use std::fmt::Display;

use egui::{Response, RichText, Ui};
use gemlock_core::{Choice, Seat, Setup};
use gemlock_frontier::ruleset::Rules;
use gemlock_frontier::state::{Lord, Phase};
use gemlock_frontier::{
    Cell, Command, Event, Frontier, Happening, Item, Piece, Place, TICK_RATE, lord,
};
use gemlock_renderer::{Color, Rect, Scene, Shape, Vec2, vec2};
use gemlock_viewer::art::{DrawArt, Drawing, RecentEvents};
use gemlock_viewer::page::{self, PAGE, Palette, bold};
use gemlock_viewer::{Focus, Showing};

use crate::art;

const PALETTE: Palette = Palette {
    backdrop: Color::hex(0x1d1712),
    panel: Color::hex(0x3a2c20),
    edge: Color::hex(0x6b5238),
    text: Color::hex(0xfbf3e2),
    muted: Color::hex(0xc4b092),
    accent: Color::hex(0xffc94a),
};
const GOOD: Color = Color::hex(0x6fd66a);
const BAD: Color = Color::hex(0xf0504c);

const LEFT_PANEL: Rect = Rect::new(16.0, 64.0, 288.0, 640.0);
const BOARD_AREA: Rect = Rect::new(320.0, 64.0, 640.0, 640.0);
const RIGHT_PANEL: Rect = Rect::new(976.0, 64.0, 288.0, 640.0);

/// What the pointer did on a screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum UiAction {
    Command(Command),
    /// Opens the dialog of a map node.
    OpenNode(u8),
    /// Sets how many of an item are taken into the level.
    Carry(Item, u16),
    /// Opens the dialog that confirms a retreat.
    AskToRetreat,
    CloseDialog,
    ClickTile(Cell),
    /// A piece was dragged from the first cell onto the second.
    DragTile(Cell, Cell),
    Watch(Focus),
    Hover(Target),
    /// A workshop piece is being dragged from this cell.
    Lift(Cell),
}

/// A part of the world that is highlighted under the pointer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Target {
    Node(u8),
    Cell(Cell),
}

/// What the screens show that is not in the game's state.
#[derive(Default)]
pub(crate) struct UiState {
    /// Escaped for display.
    names: Vec<String>,
    pub(crate) local_seat: Option<Seat>,
    pub(crate) focus: Focus,
    pub(crate) events: RecentEvents<Event>,
    pub(crate) hovered: Option<Target>,
    /// The workshop cell whose piece is being dragged.
    pub(crate) lifted: Option<Cell>,
    /// The map node whose dialog is open.
    pub(crate) open_node: Option<u8>,
    pub(crate) carry: [u16; Item::COUNT],
    pub(crate) is_retreating: bool,
    /// The first of the two clicked tiles of a swap.
    pub(crate) selected: Option<Cell>,
    /// A swap that made no row, and the time in seconds at which it was tried.
    pub(crate) failed_swap: Option<([Cell; 2], f64)>,
}

impl UiState {
    pub(crate) fn new(setup: &Setup, local_seat: Option<Seat>) -> Self {
        let names = setup.players.iter().map(|player| gemlock_text::escape(&player.name)).collect();
        let focus = local_seat.map_or(Focus::All, Focus::Seat);
        Self { names, local_seat, focus, ..Self::default() }
    }

    /// Returns whether a dialog was open.
    pub(crate) fn close_dialog(&mut self) -> bool {
        self.open_node.take().is_some() | std::mem::take(&mut self.is_retreating)
    }

    /// The seat whose screen is shown, or `None` if several boards are.
    pub(crate) fn shown_seat(&self) -> Option<Seat> {
        match self.focus {
            _ if self.names.len() == 1 => Some(Seat(0)),
            Focus::Seat(seat) if seat.index() < self.names.len() => Some(seat),
            _ => None,
        }
    }
}

/// One player's side of the match in one rendered frame, and the actions of its widgets.
#[derive(Clone, Copy)]
struct ScreenContext<'a> {
    showing: &'a Showing<'a, Frontier>,
    state: &'a UiState,
    actions: &'a RefCell<Vec<UiAction>>,
    game: &'a Frontier,
    rules: &'a Rules,
    seat: Seat,
    lord: &'a Lord,
    /// The match time in frames, with a fraction.
    now: f32,
    /// Wall-clock seconds, for idle animations.
    time: f32,
}

impl<'a> ScreenContext<'a> {
    fn new(
        showing: &'a Showing<'a, Frontier>,
        state: &'a UiState,
        actions: &'a RefCell<Vec<UiAction>>,
    ) -> Self {
        let (world, seat) = (showing.world, state.shown_seat().unwrap_or(Seat(0)));
        let (game, lord) = (world.game(), lord(world, seat));
        let (now, time) = (world.frame().0 as f32 - showing.lag, showing.time as f32);
        Self { showing, state, actions, game, rules: game.rules(), seat, lord, now, time }
    }

    fn for_seat(&self, seat: Seat) -> Self {
        Self { seat, lord: lord(self.showing.world, seat), ..*self }
    }

    fn is_local(&self) -> bool {
        self.state.local_seat == Some(self.seat)
    }

    /// This player's events of the last `seconds`, each with its age from 0 to 1.
    fn recent(&self, seconds: f32) -> impl Iterator<Item = (Happening, f32)> {
        let events = self.state.events.within(self.now, seconds * TICK_RATE as f32);
        events
            .filter(|(event, _)| event.seat == self.seat && !self.showing.world.is_over())
            .map(|(event, age)| (event.what, age))
    }

    fn emit(&self, action: UiAction) {
        self.actions.borrow_mut().push(action);
    }

    fn emit_if(&self, condition: bool, action: UiAction) {
        if condition {
            self.emit(action);
        }
    }

    /// Adds a button that issues `command`. `refusal` is why the rules would refuse that.
    fn command_button(
        &self,
        ui: &mut Ui,
        label: &str,
        command: Command,
        refusal: Option<impl Display>,
    ) {
        let refusal = refusal.as_ref().map(|reason| reason as _);
        self.emit_if(page::button(ui, label, 44.0, refusal), UiAction::Command(command));
    }

    /// Adds a button that is always available.
    fn button(&self, ui: &mut Ui, label: &str, action: UiAction) {
        self.emit_if(page::button(ui, label, 44.0, None), action);
    }
}

/// Lays out the panels. Returns the pixels that [`draw`] should fill, and what the pointer did.
pub(crate) fn show(
    ui: &mut Ui,
    state: &UiState,
    showing: &Showing<'_, Frontier>,
) -> (Rect, Vec<UiAction>) {
    let actions = RefCell::default();
    let screen = &ScreenContext::new(showing, state, &actions);
    let area = page::show(ui, &PALETTE, |ui| {
        // Rows are as high as the drawing of an `amount`.
        ui.spacing_mut().interact_size.y = 26.0;
        match (screen.lord.level.phase.get(), screen.lord.realm.place.get()) {
            _ if state.shown_seat().is_none() => return duel::show_all(ui, screen),
            (Phase::None, Place::Map) => map::show(ui, screen),
            (Phase::None, Place::Workshop) => workshop::show(ui, screen),
            (Phase::None, Place::Houses) => houses::show(ui, screen),
            _ => level::show(ui, screen),
        }
        let refusals = screen.recent(2.5).filter(|(what, _)| matches!(what, Happening::Refused(_)));
        if let Some((Happening::Refused(refusal), _)) = refusals.last() {
            page::toast(ui, refusal, BAD);
        }
    });
    (area, actions.take())
}

/// Draws the world into `area`, in pixels.
pub(crate) fn draw(
    scene: &mut Scene,
    area: Rect,
    state: &UiState,
    showing: &Showing<'_, Frontier>,
) {
    let (camera, actions) = (page::camera(scene, area, &PALETTE), RefCell::default());
    let screen = &ScreenContext::new(showing, state, &actions);
    match (screen.lord.level.phase.get(), screen.lord.realm.place.get()) {
        _ if state.shown_seat().is_none() => duel::draw_all(scene, camera, screen),
        (Phase::None, Place::Map) => map::draw(scene, camera, screen),
        (Phase::None, Place::Workshop) => workshop::draw(scene, camera, screen),
        (Phase::None, Place::Houses) => houses::draw(scene, camera, screen),
        _ => board::draw(scene, camera, screen, BOARD_AREA),
    }
}

/// Draws the background of the menus: the castle under an arc of pieces.
pub(crate) fn poster(scene: &mut Scene, time: f32) {
    let camera = page::camera(scene, scene.bounds(), &PALETTE);
    let mut layer = scene.layer(camera);
    houses::draw_meadow(&mut layer, PAGE);
    layer.drawing(art::CASTLE, vec2(930.0, 370.0), 150.0);
    let shade = Rect::new(-200.0, -200.0, 780.0, 1120.0);
    layer.draw(Shape::rect(shade).fill(PALETTE.backdrop.alpha(0.94)).blurred(160.0));
    scene.settle();
    for (index, &piece) in Piece::ALL[1..].iter().enumerate() {
        let turn = (index as f32 - 5.0) * 0.29;
        let at = vec2(930.0, 400.0)
            + vec2(turn.sin(), -turn.cos()) * (290.0 + 7.0 * (1.5 * time + 2.0 * turn).sin());
        scene.layer(camera).drawing(art::piece(piece), at, 34.0);
    }
}

fn heading(text: impl ToString, size: f32) -> RichText {
    bold(text, size, PALETTE.accent)
}

fn muted(text: impl ToString) -> RichText {
    page::text(text, 16.0, PALETTE.muted)
}

/// Adds a small drawing with a count or a few words after it.
fn amount(ui: &mut Ui, drawing: Drawing, text: impl ToString, color: Color) -> Response {
    let contents = |ui: &mut Ui| {
        ui.set_min_width(62.0);
        ui.spacing_mut().item_spacing.x = 4.0;
        page::drawing(ui, drawing, 13.0);
        ui.label(bold(text, 17.0, color));
        ui.add_space(2.0);
    };
    ui.horizontal(contents).response
}

/// The colour of a price: red if the player cannot pay it.
fn price_color(price: u32, owned: u32) -> Color {
    if owned < price { BAD.lighten(0.3) } else { PALETTE.text }
}

/// A cell's centre, in a board's units, which are cells.
fn cell_center(cell: Cell) -> Vec2 {
    vec2(f32::from(cell.x) + 0.5, f32::from(cell.y) + 0.5)
}

fn cell_rect(cell: Cell) -> Rect {
    Rect::around(cell_center(cell), Vec2::ONE)
}
