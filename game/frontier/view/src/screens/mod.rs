//! Which screen is drawn, and what all of them share.

mod bar;
mod board;
mod duel;
mod houses;
mod level;
mod map;
mod workshop;

use gemlock_core::{Choice, Seat, Setup};
use gemlock_frontier::ruleset::Rules;
use gemlock_frontier::state::{Lord, Phase};
use gemlock_frontier::{
    Cell, Command, Event, Frontier, Happening, Item, Piece, Place, TICK_RATE, lord,
};
use gemlock_renderer::{Align, Color, Rect, Shape, TextStyle, Vec2, vec2};
use gemlock_viewer::canvas::{self, PAGE, Palette, Sketch};
use gemlock_viewer::{Focus, Showing};

use crate::art;

pub(crate) const PALETTE: Palette = Palette {
    backdrop: Color::hex(0x1d1712),
    panel: Color::hex(0x3a2c20),
    edge: Color::hex(0x6b5238),
    text: Color::hex(0xfbf3e2),
    muted: Color::hex(0xc4b092),
    accent: Color::hex(0xffc94a),
};
const GOOD: Color = Color::hex(0x6fd66a);
const BAD: Color = Color::hex(0xf0504c);

/// Below the bar: the panels at the sides, and the board between them.
const LEFT: Rect = Rect::new(16.0, 64.0, 288.0, 640.0);
const MIDDLE: Rect = Rect::new(320.0, 64.0, 640.0, 640.0);
const RIGHT: Rect = Rect::new(976.0, 64.0, 288.0, 640.0);

type Canvas<'a> = canvas::Canvas<'a, Act>;

/// What pointing at something means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Act {
    Give(Command),
    /// Opens a node's card.
    Node(u8),
    /// Sets how many of an item go into the level.
    Carry(Item, u16),
    /// Asks whether the player means to retreat.
    Retreat,
    Close,
    Tile(Cell),
    Slot(Cell),
    Bin,
    Watch(Focus),
}

/// What is in the picture and not in the state.
#[derive(Default)]
pub(crate) struct Mind {
    names: Vec<String>,
    pub(crate) own: Option<Seat>,
    pub(crate) focus: Focus,
    pub(crate) heard: canvas::Heard<Event>,
    pub(crate) node: Option<u8>,
    pub(crate) carry: [u16; Item::COUNT],
    pub(crate) is_retreating: bool,
    pub(crate) picked: Option<Cell>,
    /// A swap that made no row, and when it was tried.
    pub(crate) nudged: Option<([Cell; 2], f64)>,
}

impl Mind {
    pub(crate) fn new(setup: &Setup, own: Option<Seat>) -> Self {
        let names = setup.players.iter().map(|player| gemlock_text::escape(&player.name)).collect();
        Self { names, own, focus: own.map_or(Focus::All, Focus::Seat), ..Self::default() }
    }

    /// Whose screen is shown, unless it is several players'.
    pub(crate) fn subject(&self) -> Option<Seat> {
        match self.focus {
            _ if self.names.len() == 1 => Some(Seat(0)),
            Focus::Seat(seat) if seat.index() < self.names.len() => Some(seat),
            _ => None,
        }
    }
}

/// One player's side of the match, in one picture.
#[derive(Clone, Copy)]
struct Table<'a> {
    showing: &'a Showing<'a, Frontier>,
    mind: &'a Mind,
    game: &'a Frontier,
    rules: &'a Rules,
    seat: Seat,
    lord: &'a Lord,
    /// The frame, with its fraction.
    now: f32,
    time: f32,
}

impl<'a> Table<'a> {
    fn new(showing: &'a Showing<'a, Frontier>, mind: &'a Mind, seat: Seat) -> Self {
        let (world, time) = (showing.world, showing.time as f32);
        let (game, now) = (world.game(), world.frame().0 as f32 - showing.lag);
        Self { showing, mind, game, rules: game.rules(), seat, lord: lord(world, seat), now, time }
    }

    fn is_own(&self) -> bool {
        self.mind.own == Some(self.seat)
    }

    /// What has happened to this player within so many seconds, each with the share of them that has passed.
    fn recent(&self, seconds: f32) -> impl Iterator<Item = (Happening, f32)> {
        let aged = self.mind.heard.aged(self.now, seconds * TICK_RATE as f32);
        aged.filter(|(event, _)| event.seat == self.seat && !self.showing.world.is_over())
            .map(|(event, age)| (event.what, age))
    }
}

pub(crate) fn draw(canvas: &mut Canvas<'_>, mind: &Mind, showing: &Showing<'_, Frontier>) {
    let Some(seat) = mind.subject() else { return duel::draw_all(canvas, mind, showing) };
    let table = Table::new(showing, mind, seat);
    match (table.lord.level.phase.get(), table.lord.realm.place.get()) {
        (Phase::None, Place::Map) => map::draw(canvas, &table),
        (Phase::None, Place::Workshop) => workshop::draw(canvas, &table),
        (Phase::None, Place::Houses) => houses::draw(canvas, &table),
        _ => level::draw(canvas, &table),
    }
    let refusal =
        |(what, _)| if let Happening::Refused(refusal) = what { Some(refusal) } else { None };
    table.recent(2.5).filter_map(refusal).last().inspect(|refusal| canvas.toast(refusal, BAD));
}

pub(crate) fn poster(canvas: &mut Canvas<'_>, time: f32) {
    houses::draw_meadow(canvas, PAGE);
    canvas.sketch(art::CASTLE, vec2(930.0, 370.0), 150.0);
    let shade = Rect::new(-200.0, -200.0, 780.0, 1120.0);
    canvas.draw(Shape::rect(shade).fill(PALETTE.backdrop.alpha(0.94)).blurred(160.0));
    canvas.settle();
    for (index, &piece) in Piece::ALL[1..].iter().enumerate() {
        let turn = (index as f32 - 5.0) * 0.29;
        let at = vec2(930.0, 400.0)
            + vec2(turn.sin(), -turn.cos()) * (290.0 + 7.0 * (1.5 * time + 2.0 * turn).sin());
        canvas.sketch(art::piece(piece), at, 34.0);
    }
}

/// A sketch with a number after it.
fn amount(
    canvas: &mut Canvas<'_>,
    sketch: Sketch,
    at: Vec2,
    text: impl std::fmt::Display,
    color: Color,
) -> f32 {
    canvas.sketch(sketch, at + vec2(13.0, 0.0), 13.0);
    42.0 + canvas.text(text, at + vec2(30.0, 0.0), TextStyle::new(17.0).bold().color(color))
}

fn centred(
    canvas: &mut Canvas<'_>,
    text: impl std::fmt::Display,
    panel: Rect,
    down: f32,
    style: TextStyle,
) {
    canvas.text(
        text,
        vec2(panel.center().x, panel.min.y + down),
        style.align(Align::Center).max_width(panel.size().x - 20.0),
    );
}

/// A strip across a panel.
fn strip(panel: Rect, down: f32, height: f32) -> Rect {
    Rect::new(panel.min.x + 20.0, panel.min.y + down, panel.size().x - 40.0, height)
}

/// In a board's units, which are cells.
fn middle(cell: Cell) -> Vec2 {
    vec2(f32::from(cell.x) + 0.5, f32::from(cell.y) + 0.5)
}

fn square(cell: Cell) -> Rect {
    Rect::around(middle(cell), Vec2::ONE)
}
