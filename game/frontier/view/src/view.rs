//! One frame as a still picture.

use gemlock_core::{Seat, Setup, World};
use gemlock_frontier::Frontier;
use gemlock_renderer::Scene;
use gemlock_viewer::canvas::{Canvas, Hand};
use gemlock_viewer::{Focus, Framing, Showing, View};

use crate::screens::{self, Mind, PALETTE};

/// Shows the screen that a player is on, or all boards of a duel.
pub struct FrontierView(Mind);

impl View for FrontierView {
    type Game = Frontier;

    fn new(setup: &Setup, _: &Frontier) -> Self {
        Self(Mind::new(setup, None))
    }

    fn draw(&mut self, world: &World<Frontier>, framing: Framing, scene: &mut Scene) {
        self.0.focus = framing.focus;
        screens::draw(
            &mut Canvas::new(scene, framing.area, PALETTE, &mut Hand::default()),
            &self.0,
            &Showing::new(world, 0.0),
        );
    }

    fn focus_on(path: &str) -> Focus {
        let seat =
            path.strip_prefix("/lords/").and_then(|rest| rest.split('/').next()?.parse().ok());
        seat.map_or(Focus::All, |seat| Focus::Seat(Seat(seat)))
    }

    fn mark(&self, _: &World<Frontier>, fields: &[(&str, String)], scene: &mut Scene) {
        gemlock_viewer::canvas::list_fields(scene, fields);
    }
}
