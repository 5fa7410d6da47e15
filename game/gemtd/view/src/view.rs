//! A still of one frame, made of the window's boards and panels.

use gemlock_core::{Seat, Setup, World};
use gemlock_gemtd::{GemTd, boards};
use gemlock_renderer::{Camera, Rect, Scene, Shape};
use gemlock_viewer::{Effects, Focus, Framing, Showing, View, theme};

use crate::context::SeatContext;
use crate::panels::{self, to_pixels};
use crate::scene::{CameraRig, MatchScene};
use crate::{desync_marks, playfield};

/// Shows a match of Gem TD: all its boards, two of them, or one with panels of detail.
///
/// It shows everything, as a spectator sees it, new gems included.
pub struct GemTdView {
    scene: MatchScene,
    /// The pixels that the panels left for the boards. `panels` sets it for the next `draw`.
    free_area: Option<Rect>,
    cameras: Vec<(Seat, Camera)>,
}

impl GemTdView {
    /// The camera through which a seat's board was last drawn, if it was. Its viewport is the board,
    /// its units are cells, and the centre of cell (x, y) is the point (x, y).
    pub fn camera(&self, seat: Seat) -> Option<Camera> {
        self.cameras.iter().find(|(shown, _)| *shown == seat).map(|&(_, camera)| camera)
    }
}

impl View for GemTdView {
    type Game = GemTd;

    fn new(setup: &Setup, game: &GemTd) -> Self {
        Self { scene: MatchScene::new(setup, game, None), free_area: None, cameras: Vec::new() }
    }

    fn panels(&mut self, ui: &mut egui::Ui, world: &World<GemTd>, framing: Framing) {
        // The panels do not shrink any further, so a thumbnail shows only the boards.
        if (ui.max_rect().size() - theme::LEAST_SIZE).min_elem() < -0.5 {
            return;
        }
        self.scene.observe(world);
        let (focus, showing) = (valid_focus(world, framing.focus), Showing::new(world, 0.0));
        let furthest = boards(world).max_by_key(|(_, board)| board.player.round);
        let seat = match focus {
            Focus::Seat(seat) => seat,
            Focus::All | Focus::Pair(..) => furthest.map_or(Seat(0), |(seat, _)| seat),
        };
        let cx = SeatContext::new(&showing, seat, None, &self.scene);
        panels::still::show(ui, &cx, focus);
        let free_area = to_pixels(ui, ui.available_rect_before_wrap());
        panels::still::show_labels(ui, &cx, &CameraRig::fixed(world, focus, free_area));
        self.free_area = Some(free_area);
    }

    fn draw(&mut self, world: &World<GemTd>, framing: Framing, scene: &mut Scene) {
        let Framing { focus, area, .. } = framing;
        let free_area = self.free_area.take().unwrap_or(area);
        self.cameras.clear();
        if area.size().min_element() < 1.0 {
            return;
        }
        scene.layer(Camera::pixels(area)).draw(Shape::rect(area).fill(theme::paint(theme::PANEL)));
        let rig = CameraRig::fixed(world, valid_focus(world, focus), free_area);
        let mut showing = Showing::new(world, 0.0);
        showing.effects = Effects::Low;
        self.scene.draw(&showing, &rig, scene);

        let cells = playfield::extent(world.game().layout().terrain());
        self.cameras
            .extend(rig.seats().map(|seat| (seat, Camera::fit(cells, rig.board_rect(seat)))));
    }

    fn focus_on(path: &str) -> Focus {
        desync_marks::on_board(path).map_or(Focus::All, |(seat, _)| Focus::Seat(seat))
    }

    fn mark(&self, world: &World<GemTd>, fields: &[(&str, String)], scene: &mut Scene) {
        for &(seat, camera) in &self.cameras {
            let player = self.scene.player_board(world, seat, 0.0);
            desync_marks::draw(&mut scene.layer(camera), &player, fields);
        }
    }
}

/// `focus` if the match has its seats, and otherwise all boards. A lone board is shown in detail.
fn valid_focus(world: &World<GemTd>, focus: Focus) -> Focus {
    let exists = |seat: Seat| seat.index() < world.players();
    match focus {
        _ if world.players() == 1 => Focus::Seat(Seat(0)),
        Focus::Seat(seat) if exists(seat) => focus,
        Focus::Pair(left, right) if exists(left) && exists(right) && left != right => focus,
        _ => Focus::All,
    }
}
