//! The moving world of the window: all boards, a camera over them, and what events add.

mod camera;

use gemlock_core::{Frame, Seat, Setup};
use gemlock_gemtd::map::Cell;
use gemlock_gemtd::{Cache, Event, GemTd, boards};
use gemlock_renderer::{Camera, Rect, Scene, Shape, Vec2};
use gemlock_shell::{Focus, Showing, Sounds};

use self::camera::{Crane, Lots};
use crate::moment::Moment;
use crate::{field, theme};

/// All boards of a match in one world, in motion. Pixels are the scene's.
///
/// For each picture: [`hear`](Self::hear) the new events, move the camera, then
/// [`draw`](Self::draw).
pub struct Stage {
    crane: Crane,
    caches: Vec<Cache>,
}

impl Stage {
    /// What `viewer` sees, starting at their board. One who only watches sees all, and everything.
    pub fn new(setup: &Setup, game: &GemTd, viewer: Option<Seat>) -> Self {
        let lots = Lots::new(field::extent(game.layout().terrain()), setup.players.len());
        Self {
            crane: Crane::new(lots, viewer.map_or(Focus::All, Focus::Seat)),
            caches: setup.players.iter().map(|_| Cache::new(game)).collect(),
        }
    }

    /// Starts the effects and the sound of an event.
    pub fn hear(&mut self, _frame: Frame, _event: &Event, _sounds: &mut Sounds) {}

    /// Sets the part of the window that panels leave free. It starts as the whole scene.
    pub fn set_viewport(&mut self, viewport: Rect) {
        self.crane.set_viewport(viewport);
    }

    /// Glides to one board or to all, and keeps that fitted to the viewport.
    pub fn look_at(&mut self, focus: Focus) {
        self.crane.look_at(focus);
    }

    /// Drags the world by so many pixels.
    pub fn pan(&mut self, pixels: Vec2) {
        self.crane.pan(pixels);
    }

    /// Glides in by `factor`, keeping what is under a pixel in place.
    pub fn zoom(&mut self, factor: f32, about_pixel: Vec2) {
        self.crane.zoom(factor, about_pixel);
    }

    /// Moves the camera on to [`Showing::time`]. Drawing does this too; call it earlier if panels
    /// are placed by [`camera`](Self::camera), or they trail a glide by one picture.
    pub fn glide(&mut self, time: f64) {
        self.crane.glide(time);
    }

    /// What is mostly in view, or will be when the glide ends.
    pub fn focus(&self) -> Focus {
        self.crane.focus()
    }

    /// The cell under a pixel.
    pub fn pick(&self, pixel: Vec2) -> Option<(Seat, Cell)> {
        let cells = self.crane.lots.board.inset(field::BORDER);
        self.crane.lots.seats().find_map(|seat| {
            let point = self.camera(seat).to_world(pixel);
            let cell = Cell::new((point.x + 0.5) as u8, (point.y + 0.5) as u8);
            cells.contains(point).then_some((seat, cell))
        })
    }

    /// Maps a board's cells to pixels. The middle of cell (x, y) is the point (x, y).
    pub fn camera(&self, seat: Seat) -> Camera {
        self.crane.camera(self.crane.lots.origin(seat))
    }

    /// The routes and tower figures of a seat of the match, as of the last draw.
    pub fn cache(&self, seat: Seat) -> &Cache {
        &self.caches[seat.index()]
    }

    /// Adds the backdrop and the boards in view to an empty scene of the window's size.
    pub fn draw(&mut self, showing: &Showing<'_, GemTd>, scene: &mut Scene) {
        let (world, window) = (showing.world, scene.bounds());
        self.crane.set_window(window);
        self.crane.glide(showing.time);
        for ((_, board), cache) in boards(world).zip(&mut self.caches) {
            cache.refresh(world.game(), board);
        }
        let moment = Moment::new(world, &[], &self.caches);
        scene.overlay().draw(Shape::rect(window).fill(theme::BACKDROP));
        for seat in self.crane.lots.seats() {
            field::draw(&mut scene.layer(self.camera(seat)), &moment.player(seat));
        }
    }
}
