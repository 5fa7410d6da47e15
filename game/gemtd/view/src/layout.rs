//! Shares a picture of any size among the top bar, the boards and the panels.

use gemlock_core::Seat;
use gemlock_renderer::{Rect, Vec2, vec2};

// Lengths are in units: pixels of a 1280x720 picture.
const TOP_BAR: f32 = 40.0;
const GAP: f32 = 8.0;
pub(crate) const HEADER: f32 = 46.0;
/// The least that a header's figures fit in.
const CARD_WIDTH: f32 = 248.0;
/// The least that a panel's content fits in.
const PANEL: Vec2 = vec2(250.0, 328.0);
/// Beyond this many pixels a unit, the letters of a picture would not fit in the glyph atlas.
const MAX_UNIT: f32 = 6.0;

/// Where everything goes, in pixels.
pub(crate) struct Layout {
    pub(crate) area: Rect,
    /// The size of a unit in the picture as a whole.
    pub(crate) unit: f32,
    pub(crate) top_bar: Rect,
    pub(crate) cards: Vec<Card>,
    /// The four panels of a single board, and the size of their unit.
    pub(crate) panels: Option<([Rect; 4], f32)>,
}

/// A board under its header.
pub(crate) struct Card {
    pub(crate) seat: Seat,
    pub(crate) whole: Rect,
    pub(crate) field: Rect,
    /// The size of a unit in its header.
    pub(crate) unit: f32,
}

impl Layout {
    /// Every board, in the grid that shows them best.
    pub(crate) fn overview(area: Rect, cells: Vec2, players: usize) -> Self {
        let (mut layout, stage) = Self::bare(area);
        let gap = GAP * layout.unit;
        let fit = |columns: usize| {
            let counts = vec2(columns as f32, players.div_ceil(columns) as f32);
            (columns, Fit::new((stage.size() + gap) / counts - gap, cells, layout.unit))
        };
        let fits = (1..=players).map(fit);
        let (columns, fit) =
            fits.max_by(|a, b| a.1.merit().total_cmp(&b.1.merit())).unwrap_or(fit(1));

        let rows = players.div_ceil(columns);
        let counts = vec2(columns as f32, rows as f32);
        let spare = (stage.size() - fit.size * counts) / (counts + 1.0);
        let pitch = fit.size + spare.min(Vec2::splat(3.0 * gap)).max(Vec2::splat(gap));
        for seat in Seat::all(players) {
            let (column, row) = (seat.index() % columns, seat.index() / columns);
            let in_row = columns.min(players - row * columns);
            let place = vec2(column as f32, row as f32) + 0.5 - vec2(in_row as f32, counts.y) / 2.0;
            layout.cards.push(fit.card(seat, stage.center() + place * pitch));
        }
        layout
    }

    /// One board, with its panels on both sides of it in a wide picture, and otherwise below.
    pub(crate) fn single(area: Rect, cells: Vec2, seat: Seat) -> Self {
        let (mut layout, stage) = Self::bare(area);
        let (size, gap) = (stage.size(), GAP * layout.unit);
        let (fit, center, panels);
        if size.x > 1.45 * size.y {
            let least = PANEL.x * (size.y - gap) / 2.0 / PANEL.y;
            let room = vec2(size.x - 2.0 * (least.min(size.x * 0.22) + gap), size.y);
            (fit, center) = (Fit::new(room, cells, layout.unit), stage.center());
            let width = ((size.x - fit.size.x) / 2.0 - gap).min(least * 1.5);
            let panel = vec2(width, (size.y - gap) / 2.0);
            let reach = vec2(fit.size.x / 2.0 + gap, gap / 2.0) + panel / 2.0;
            panels = [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)]
                .map(|(x, y)| Rect::around(center + vec2(x, y) * reach, panel));
        } else {
            let (columns, rows) = if size.y > 1.45 * size.x { (2, 2) } else { (4, 1) };
            let counts = vec2(columns as f32, rows as f32);
            let width = (size.x + gap) / counts.x - gap;
            let most = (width * PANEL.y / PANEL.x + gap) * counts.y;
            let least = most.min(size.y * if rows == 1 { 0.3 } else { 0.42 });
            fit = Fit::new(vec2(size.x, size.y - least), cells, layout.unit);
            let below = (size.y - fit.size.y).min(most);
            center = stage.center() - vec2(0.0, below / 2.0);
            let corner = vec2(stage.min.x, center.y + fit.size.y / 2.0 + gap);
            let panel = vec2(width, below / counts.y - gap);
            panels = std::array::from_fn(|index| {
                let min =
                    corner + vec2((index / rows) as f32, (index % rows) as f32) * (panel + gap);
                Rect { min, max: min + panel }
            });
        }
        layout.cards.push(fit.card(seat, center));
        layout.panels = Some((panels, (panels[0].size() / PANEL).min_element().min(MAX_UNIT)));
        layout
    }

    /// The top bar alone, and what it leaves.
    fn bare(area: Rect) -> (Self, Rect) {
        let size = area.size();
        let by_area = (size / vec2(1280.0, 720.0)).element_product().sqrt();
        let unit = by_area.min((size / vec2(700.0, 500.0)).min_element()).min(MAX_UNIT);
        let top_bar = Rect::new(area.min.x, area.min.y, size.x, TOP_BAR * unit);
        let stage = Rect { min: vec2(area.min.x, top_bar.max.y), max: area.max }.inset(GAP * unit);
        (Self { area, unit, top_bar, cards: Vec::new(), panels: None }, stage)
    }
}

/// The largest card that a slot holds.
struct Fit {
    size: Vec2,
    field: Vec2,
    unit: f32,
}

impl Fit {
    fn new(slot: Vec2, cells: Vec2, most_unit: f32) -> Self {
        let unit = (slot / vec2(CARD_WIDTH, 4.0 * HEADER)).min_element().min(most_unit);
        let header = vec2(0.0, HEADER * unit);
        let field = cells * ((slot - header) / cells).min_element();
        Self { size: (field + header).max(vec2(CARD_WIDTH * unit, 0.0)), field, unit }
    }

    /// Large boards are little use under headers that nobody can read.
    fn merit(&self) -> f32 {
        self.field.x * self.unit.sqrt()
    }

    fn card(&self, seat: Seat, center: Vec2) -> Card {
        let field = Rect::around(center + vec2(0.0, HEADER * self.unit / 2.0), self.field);
        Card { seat, whole: Rect::around(center, self.size), field, unit: self.unit }
    }
}
