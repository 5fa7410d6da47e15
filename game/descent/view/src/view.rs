//! One frame as a still picture.

use gemlock_core::{Setup, World};
use gemlock_descent::Descent;
use gemlock_renderer::Scene;
use gemlock_viewer::canvas::{Canvas, Hand};
use gemlock_viewer::{Framing, Showing, View};

use crate::screens::{self, Mind, PALETTE};

/// Shows the screen that the player is on.
pub struct DescentView;

impl View for DescentView {
    type Game = Descent;

    fn new(_: &Setup, _: &Descent) -> Self {
        Self
    }

    fn draw(&mut self, world: &World<Descent>, framing: Framing, scene: &mut Scene) {
        screens::draw(
            &mut Canvas::new(scene, framing.area, PALETTE, &mut Hand::default()),
            &Mind::default(),
            &Showing::new(world, 0.0),
        );
    }

    fn mark(&self, _: &World<Descent>, fields: &[(&str, String)], scene: &mut Scene) {
        gemlock_viewer::canvas::list_fields(scene, fields);
    }
}
