//! The order in which a picture is put together.

use gemlock_core::{Seat, Setup, World};
use gemlock_gemtd::{Cache, GemTd, boards};
use gemlock_renderer::{Camera, Scene, Shape};
use gemlock_viewer::{Focus, Framing, View};

use crate::layout::Layout;
use crate::moment::Moment;
use crate::{desync_marks, hud, palette, playfield};

/// Shows a match of Gem TD: all its boards, or one with panels of detail.
///
/// It shows everything, as a spectator sees it, new gems included.
pub struct GemTdView {
    names: Vec<String>,
    caches: Vec<Cache>,
    cameras: Vec<(Seat, Camera)>,
}

impl GemTdView {
    /// The camera through which a seat's board was last drawn, if it was in the picture. Its units
    /// are cells, and the middle of cell (x, y) is the point (x, y).
    pub fn camera(&self, seat: Seat) -> Option<Camera> {
        self.cameras.iter().find(|(shown, _)| *shown == seat).map(|&(_, camera)| camera)
    }
}

impl View for GemTdView {
    type Game = GemTd;

    fn new(setup: &Setup, game: &GemTd) -> Self {
        Self {
            names: setup.players.iter().map(|player| player.name.clone()).collect(),
            caches: setup.players.iter().map(|_| Cache::new(game)).collect(),
            cameras: Vec::new(),
        }
    }

    fn draw(&mut self, world: &World<GemTd>, framing: Framing, scene: &mut Scene) {
        let Framing { focus, area, .. } = framing;
        self.cameras.clear();
        if area.size().min_element() < 1.0 {
            return;
        }
        for ((_, board), cache) in boards(world).zip(&mut self.caches) {
            cache.refresh(world.game(), board);
        }
        let moment = Moment::new(world, &self.names, &self.caches);
        let cells = playfield::extent(world.game().layout().terrain());
        let layout = match focus {
            Focus::Seat(seat) if seat.index() < world.players() => {
                Layout::single(area, cells.size(), seat)
            }
            _ => Layout::overview(area, cells.size(), world.players()),
        };

        // Bars and panels share one clip, and so one draw call. Each board takes one more.
        let backdrop = Shape::rect(area).fill(palette::BACKDROP).gradient(palette::BACKDROP_LOW);
        scene.layer(Camera::pixels(area)).draw(backdrop);
        hud::draw(scene, &layout, &moment);
        for card in &layout.cards {
            let (player, camera) = (moment.player(card.seat), Camera::fit(cells, card.field));
            let mut layer = scene.layer(camera);
            playfield::draw(&mut layer, &player);
            hud::draw_verdict(&mut layer, &player, layout.unit);
            self.cameras.push((card.seat, camera));
        }
    }

    fn focus_on(path: &str) -> Focus {
        desync_marks::on_board(path).map_or(Focus::All, |(seat, _)| Focus::Seat(seat))
    }

    fn mark(&self, world: &World<GemTd>, fields: &[(&str, String)], scene: &mut Scene) {
        let moment = Moment::new(world, &self.names, &self.caches);
        for &(seat, camera) in &self.cameras {
            desync_marks::draw(&mut scene.layer(camera), &moment.player(seat), fields);
        }
    }
}
