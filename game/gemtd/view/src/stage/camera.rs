//! Where the boards lie in the world, and the camera that glides over them.

use gemlock_core::Seat;
use gemlock_renderer::{Camera, Rect, Vec2, vec2};
use gemlock_viewer::Focus;

/// The cells between boards. Names are written in the space above each.
const GAP: Vec2 = vec2(3.0, 4.0);
/// What a fitted view shows around the boards, and what more it shows above them.
const MARGIN: f32 = 0.3;
const HEADROOM: f32 = 3.5;
/// The closest view shows so many cells along the viewport's shorter side.
const LEAST_CELLS: f32 = 8.0;
/// A glide covers all but 1/e of what is left in this time.
const GLIDE_S: f32 = 0.07;

/// The boards in rows. The world's units are cells, and seat 0's are its own.
pub(super) struct Lots {
    /// A board with its border, in its own cells.
    pub(super) board: Rect,
    /// The seats that have a place, in order.
    placed: Vec<Seat>,
    players: usize,
    columns: usize,
}

impl Lots {
    pub(super) fn new(board: Rect, players: usize) -> Self {
        Self { board, placed: Seat::all(players).collect(), players, columns: 1 }
    }

    pub(super) fn seats(&self) -> impl Iterator<Item = Seat> {
        self.placed.iter().copied()
    }

    /// The middle of a seat's cell (0, 0).
    pub(super) fn origin(&self, seat: Seat) -> Vec2 {
        let index = self.seats().position(|placed| placed == seat).unwrap_or(0);
        let (column, row) = (index % self.columns, index / self.columns);
        let missing = self.columns.saturating_sub(self.placed.len() - row * self.columns);
        vec2(column as f32 + missing as f32 / 2.0, row as f32) * (self.board.size() + GAP)
    }

    pub(super) fn extent(&self, focus: Focus) -> Rect {
        match focus {
            Focus::Seat(seat) if seat.index() < self.players => {
                Rect::around(self.origin(seat) + self.board.center(), self.board.size())
            }
            _ => Rect { max: self.board.min + self.size(self.columns), ..self.board },
        }
    }

    fn size(&self, columns: usize) -> Vec2 {
        vec2(columns as f32, self.placed.len().div_ceil(columns) as f32) * (self.board.size() + GAP)
            - GAP
    }

    /// Puts a pair next to each other, and else all boards in the rows that fill a room best.
    fn arrange(&mut self, pair: Option<[Seat; 2]>, room: Vec2) {
        self.placed = pair.map_or_else(|| Seat::all(self.players).collect(), Vec::from);
        let scale = |&columns: &usize| (room / self.size(columns)).min_element();
        let best = (1..=self.players).rev().max_by(|a, b| scale(a).total_cmp(&scale(b)));
        self.columns = best.filter(|_| pair.is_none()).unwrap_or(2);
    }
}

/// The world point in the middle of the viewport, and the cells that a pixel spans.
#[derive(Clone, Copy)]
struct Sight {
    center: Vec2,
    pixel: f32,
}

#[derive(Clone, Copy)]
enum Goal {
    /// It keeps fitting when the viewport changes.
    Fitted(Focus),
    Free(Sight),
}

pub(crate) struct Crane {
    pub(super) lots: Lots,
    viewport: Rect,
    goal: Goal,
    /// The two boards that lie side by side while the others are put away.
    pair: Option<[Seat; 2]>,
    /// Where it is on the way to its goal, unless it is there.
    under_way: Option<Sight>,
    /// When it last glided. Until it has, it jumps.
    time: Option<f64>,
}

impl Crane {
    pub(super) fn new(lots: Lots, focus: Focus) -> Self {
        Self {
            lots,
            viewport: Rect::default(),
            goal: Goal::Fitted(focus),
            pair: None,
            under_way: None,
            time: None,
        }
    }

    pub(crate) fn set_viewport(&mut self, viewport: Rect) {
        if viewport.size().is_finite() && viewport.size().min_element() >= 1.0 {
            self.viewport = viewport;
            self.lots.arrange(self.pair, self.room());
        }
    }

    pub(crate) fn viewport(&self) -> Rect {
        self.viewport
    }

    pub(crate) fn look_at(&mut self, focus: Focus) {
        self.head_for(Goal::Fitted(focus));
        let pair = if let Focus::Pair(left, right) = focus { Some([left, right]) } else { None };
        if std::mem::replace(&mut self.pair, pair) != pair {
            self.lots.arrange(pair, self.room());
            self.under_way = None;
        }
    }

    /// A drag must stick to the pointer, so it does not glide.
    pub(crate) fn pan(&mut self, pixels: Vec2) {
        if pixels.is_finite() && pixels != Vec2::ZERO {
            let dragged = |sight: Sight| {
                self.bounded(Sight { center: sight.center - pixels * sight.pixel, ..sight })
            };
            (self.goal, self.under_way) =
                (Goal::Free(dragged(self.destination())), self.under_way.map(dragged));
        }
    }

    pub(crate) fn zoom(&mut self, factor: f32, about: Vec2) {
        if factor.is_normal() && factor > 0.0 && factor != 1.0 && about.is_finite() {
            let (now, offset) = (self.sight(), about - self.viewport().center());
            let pixel =
                self.bounded(Sight { pixel: self.destination().pixel / factor, ..now }).pixel;
            let center = now.center + offset * (now.pixel - pixel);
            self.head_for(Goal::Free(self.bounded(Sight { center, pixel })));
        }
    }

    /// Centre and pixel move in step, which keeps the point of a zoom in its place.
    pub(crate) fn glide(&mut self, time: f64) {
        let passed = self.time.replace(time).map_or(0.0, |last| (time - last).max(0.0) as f32);
        let (Some(from), to) = (self.under_way, self.destination()) else { return };
        let left = (-passed / GLIDE_S).exp();
        let center = to.center.lerp(from.center, left);
        let pixel = to.pixel + (from.pixel - to.pixel) * left;
        let at_edge = (pixel - to.pixel).abs() * self.viewport().size().max_element() / 2.0;
        let is_there = center.distance(to.center) + at_edge < 0.5 * to.pixel;
        self.under_way = (!is_there).then_some(Sight { center, pixel });
    }

    pub(crate) fn focus(&self) -> Focus {
        if let Some([left, right]) = self.pair {
            return Focus::Pair(left, right);
        }
        let sight = self.destination();
        let [one, all] = [Focus::Seat(Seat(0)), Focus::All].map(|focus| self.fitted(focus).pixel);
        match self.goal {
            Goal::Fitted(focus) => focus,
            Goal::Free(_) if self.lots.players > 1 && sight.pixel > (one * all).sqrt() => {
                Focus::All
            }
            Goal::Free(_) => {
                let away = |&focus: &Focus| self.lots.extent(focus).center().distance(sight.center);
                let boards = self.lots.seats().map(Focus::Seat);
                boards.min_by(|a, b| away(a).total_cmp(&away(b))).unwrap_or_default()
            }
        }
    }

    /// Shows the world from `origin` on. All boards share the viewport as their clip.
    pub(super) fn camera(&self, origin: Vec2) -> Camera {
        let Sight { center, pixel } = self.sight();
        Camera::new(center - origin, pixel.recip(), self.viewport)
    }

    fn head_for(&mut self, goal: Goal) {
        self.under_way = self.time.map(|_| self.sight());
        self.goal = goal;
    }

    fn sight(&self) -> Sight {
        self.under_way.unwrap_or_else(|| self.destination())
    }

    fn destination(&self) -> Sight {
        match self.goal {
            Goal::Fitted(focus) => self.fitted(focus),
            Goal::Free(sight) => self.bounded(sight),
        }
    }

    fn room(&self) -> Vec2 {
        self.viewport().size().max(Vec2::ONE)
    }

    fn fitted(&self, focus: Focus) -> Sight {
        let mut shown = self.lots.extent(focus).inset(-MARGIN);
        shown.min.y -= if matches!(focus, Focus::Seat(_)) { 0.0 } else { HEADROOM };
        Sight { center: shown.center(), pixel: (shown.size() / self.room()).max_element() }
    }

    /// Close up, any cell can be brought to the middle. Far out, the boards are centred.
    fn bounded(&self, sight: Sight) -> Sight {
        let widest = self.fitted(Focus::All);
        let closest = (LEAST_CELLS / self.room().min_element()).min(widest.pixel / 2.0);
        let pixel = sight.pixel.clamp(closest, widest.pixel);
        let freedom = (2.0 - 2.0 * pixel / widest.pixel).min(1.0);
        let reach = self.lots.extent(Focus::All).size() / 2.0 * freedom;
        Sight { center: sight.center.clamp(widest.center - reach, widest.center + reach), pixel }
    }
}
