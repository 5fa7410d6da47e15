//! The arrangement of the boards in the world, and the camera that pans and zooms over them.

use gemlock_core::{Seat, World};
use gemlock_gemtd::GemTd;
use gemlock_gemtd::map::Cell;
use gemlock_renderer::{Camera, Rect, Vec2, vec2};
use gemlock_viewer::Focus;

use crate::playfield;

/// The cells between boards. Names are written in the space above each.
const GAP: Vec2 = vec2(3.0, 4.0);
/// The cells that a fitted view shows around the boards.
const MARGIN: f32 = 0.3;
/// The extra cells that it shows above several boards, for their names.
const HEADROOM: f32 = 3.5;
/// The closest view shows this many cells along the viewport's shorter side.
const MIN_VISIBLE_CELLS: f32 = 8.0;
/// The time constant of the camera's exponential easing.
const GLIDE_S: f32 = 0.07;

/// The boards in rows. World units are cells, with the origin at the first board's cell (0, 0).
struct BoardGrid {
    /// A board with its border, in its own cells.
    board: Rect,
    /// The seats whose boards are in the grid, in order.
    seats: Vec<Seat>,
    /// Every seat, team by team.
    all: Vec<Seat>,
    /// The players of one team, if there are teams. Each team then has a row.
    team_size: Option<usize>,
    players: usize,
    columns: usize,
}

impl BoardGrid {
    fn new(game: &GemTd, players: usize) -> Self {
        let (board, lineup) = (playfield::extent(game.layout().terrain()), game.lineup());
        let mut all: Vec<_> = Seat::all(players).collect();
        all.sort_by_key(|&seat| lineup.team_of(seat).map(|team| team.index()));
        let team_size = lineup.manned_teams().next().map(|team| lineup.members(team).count());
        Self { board, seats: all.clone(), all, team_size, players, columns: 1 }
    }

    fn seats(&self) -> impl Iterator<Item = Seat> {
        self.seats.iter().copied()
    }

    /// The world position of a seat's cell (0, 0).
    fn origin(&self, seat: Seat) -> Vec2 {
        let index = self.seats().position(|other| other == seat).unwrap_or(0);
        let (column, row) = (index % self.columns, index / self.columns);
        let missing = self.columns.saturating_sub(self.seats.len() - row * self.columns);
        vec2(column as f32 + missing as f32 / 2.0, row as f32) * (self.board.size() + GAP)
    }

    fn extent(&self, focus: Focus) -> Rect {
        match focus {
            Focus::Seat(seat) if seat.index() < self.players => {
                Rect::around(self.origin(seat) + self.board.center(), self.board.size())
            }
            _ => Rect { max: self.board.min + self.size(self.columns), ..self.board },
        }
    }

    fn size(&self, columns: usize) -> Vec2 {
        vec2(columns as f32, self.seats.len().div_ceil(columns) as f32) * (self.board.size() + GAP)
            - GAP
    }

    /// Places the boards of `only` in one row. If it is empty, places all boards in the rows that
    /// best fill the viewport.
    fn arrange(&mut self, only: &[Seat], viewport_size: Vec2) {
        self.seats = if only.is_empty() { self.all.clone() } else { only.to_vec() };
        let scale = |&columns: &usize| (viewport_size / self.size(columns)).min_element();
        let best = (1..=self.players).rev().max_by(|a, b| scale(a).total_cmp(&scale(b)));
        self.columns = self.team_size.or(best).filter(|_| only.is_empty()).unwrap_or(only.len());
    }
}

/// The world point at the viewport's centre, and the size of a pixel in cells.
#[derive(Clone, Copy)]
struct CameraPose {
    center: Vec2,
    pixel: f32,
}

#[derive(Clone, Copy)]
enum Target {
    /// Fits the focus into the viewport, even after a resize.
    Fitted(Focus),
    /// Where the player has panned or zoomed to.
    Free(CameraPose),
}

/// The one camera over all boards. Its pixels are those of the scene.
pub(crate) struct CameraRig {
    grid: BoardGrid,
    viewport: Rect,
    target: Target,
    /// The only boards that are shown: a pair, or the one of a still. Empty if all are.
    isolated: Vec<Seat>,
    /// The current pose, while the camera is easing towards its target.
    in_flight: Option<CameraPose>,
    /// The time of the last `glide`. Before the first, the camera jumps to its target.
    time: Option<f64>,
}

impl CameraRig {
    pub(crate) fn new(game: &GemTd, players: usize, focus: Focus) -> Self {
        Self {
            grid: BoardGrid::new(game, players),
            viewport: Rect::default(),
            target: Target::Fitted(focus),
            isolated: Vec::new(),
            in_flight: None,
            time: None,
        }
    }

    /// A camera at rest, for a still. It shows no board that is not part of `focus`.
    pub(crate) fn fixed(world: &World<GemTd>, focus: Focus, viewport: Rect) -> Self {
        let mut rig = Self::new(world.game(), world.players(), focus);
        rig.isolated = match focus {
            Focus::All => Vec::new(),
            Focus::Seat(seat) => vec![seat],
            Focus::Pair(left, right) => vec![left, right],
        };
        rig.set_viewport(viewport);
        rig
    }

    pub(crate) fn set_viewport(&mut self, viewport: Rect) {
        if viewport.size().is_finite() && viewport.size().min_element() >= 1.0 {
            self.viewport = viewport;
            self.grid.arrange(&self.isolated, self.viewport_size());
        }
    }

    pub(crate) fn viewport(&self) -> Rect {
        self.viewport
    }

    pub(crate) fn look_at(&mut self, focus: Focus) {
        self.move_to(Target::Fitted(focus));
        let pair =
            if let Focus::Pair(left, right) = focus { vec![left, right] } else { Vec::new() };
        if self.isolated != pair {
            self.isolated = pair;
            self.grid.arrange(&self.isolated, self.viewport_size());
            self.in_flight = None;
        }
    }

    /// Pans at once, without easing, so that a drag sticks to the pointer.
    pub(crate) fn pan(&mut self, pixels: Vec2) {
        if pixels.is_finite() && pixels != Vec2::ZERO {
            let dragged = |pose: CameraPose| {
                self.clamped(CameraPose { center: pose.center - pixels * pose.pixel, ..pose })
            };
            let (target, in_flight) = (dragged(self.destination()), self.in_flight.map(dragged));
            self.target = Target::Free(target);
            self.in_flight = in_flight;
        }
    }

    pub(crate) fn zoom(&mut self, factor: f32, about: Vec2) {
        if factor.is_normal() && factor > 0.0 && factor != 1.0 && about.is_finite() {
            let (now, offset) = (self.pose(), about - self.viewport().center());
            let pixel =
                self.clamped(CameraPose { pixel: self.destination().pixel / factor, ..now }).pixel;
            let center = now.center + offset * (now.pixel - pixel);
            self.move_to(Target::Free(self.clamped(CameraPose { center, pixel })));
        }
    }

    /// Eases towards the target. Centre and scale ease at one rate, so a zoom keeps its pivot fixed.
    pub(crate) fn glide(&mut self, time: f64) {
        let passed = self.time.replace(time).map_or(0.0, |last| (time - last).max(0.0) as f32);
        let (Some(from), to) = (self.in_flight, self.destination()) else { return };
        let left = (-passed / GLIDE_S).exp();
        let center = to.center.lerp(from.center, left);
        let pixel = to.pixel + (from.pixel - to.pixel) * left;
        let at_edge = (pixel - to.pixel).abs() * self.viewport().size().max_element() / 2.0;
        let is_there = center.distance(to.center) + at_edge < 0.5 * to.pixel;
        self.in_flight = (!is_there).then_some(CameraPose { center, pixel });
    }

    pub(crate) fn focus(&self) -> Focus {
        if let [left, right] = self.isolated[..] {
            return Focus::Pair(left, right);
        }
        let pose = self.destination();
        let [one, all] = [Focus::Seat(Seat(0)), Focus::All].map(|focus| self.fitted(focus).pixel);
        match self.target {
            Target::Fitted(focus) => focus,
            Target::Free(_) if self.grid.players > 1 && pose.pixel > (one * all).sqrt() => {
                Focus::All
            }
            Target::Free(_) => {
                let distance =
                    |&focus: &Focus| self.grid.extent(focus).center().distance(pose.center);
                let boards = self.grid.seats().map(Focus::Seat);
                boards.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or_default()
            }
        }
    }

    /// The seats whose boards are in the grid.
    pub(crate) fn seats(&self) -> impl Iterator<Item = Seat> {
        self.grid.seats()
    }

    pub(crate) fn shows(&self, seat: Seat) -> bool {
        self.seats().any(|other| other == seat)
    }

    /// Maps a board's cells to pixels. All boards share the viewport as their clip.
    pub(crate) fn board_camera(&self, seat: Seat) -> Camera {
        let CameraPose { center, pixel } = self.pose();
        Camera::new(center - self.grid.origin(seat), pixel.recip(), self.viewport)
    }

    /// The pixels of a board, border included.
    pub(crate) fn board_rect(&self, seat: Seat) -> Rect {
        let (camera, Rect { min, max }) = (self.board_camera(seat), self.grid.board);
        Rect { min: camera.to_pixel(min), max: camera.to_pixel(max) }
    }

    /// The cell under a pixel.
    pub(crate) fn pick(&self, pixel: Vec2) -> Option<(Seat, Cell)> {
        let cells = self.grid.board.inset(playfield::BORDER);
        self.seats().find_map(|seat| {
            let point = self.board_camera(seat).to_world(pixel);
            let cell = Cell::new((point.x + 0.5) as u8, (point.y + 0.5) as u8);
            cells.contains(point).then_some((seat, cell))
        })
    }

    fn move_to(&mut self, target: Target) {
        self.in_flight = self.time.map(|_| self.pose());
        self.target = target;
    }

    fn pose(&self) -> CameraPose {
        self.in_flight.unwrap_or_else(|| self.destination())
    }

    fn destination(&self) -> CameraPose {
        match self.target {
            Target::Fitted(focus) => self.fitted(focus),
            Target::Free(pose) => self.clamped(pose),
        }
    }

    fn viewport_size(&self) -> Vec2 {
        self.viewport().size().max(Vec2::ONE)
    }

    fn fitted(&self, focus: Focus) -> CameraPose {
        let mut shown = self.grid.extent(focus).inset(-MARGIN);
        shown.min.y -= if matches!(focus, Focus::Seat(_)) { 0.0 } else { HEADROOM };
        CameraPose {
            center: shown.center(),
            pixel: (shown.size() / self.viewport_size()).max_element(),
        }
    }

    /// Limits zoom and pan. Zoomed in, any cell can be centred. Zoomed out, the grid is centred.
    fn clamped(&self, pose: CameraPose) -> CameraPose {
        let widest = self.fitted(Focus::All);
        let closest =
            (MIN_VISIBLE_CELLS / self.viewport_size().min_element()).min(widest.pixel / 2.0);
        let pixel = pose.pixel.clamp(closest, widest.pixel);
        let freedom = (2.0 - 2.0 * pixel / widest.pixel).min(1.0);
        let reach = self.grid.extent(Focus::All).size() / 2.0 * freedom;
        CameraPose {
            center: pose.center.clamp(widest.center - reach, widest.center + reach),
            pixel,
        }
    }
}
