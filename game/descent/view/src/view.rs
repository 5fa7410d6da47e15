//! One frame as a still image.

use gemlock_core::{Setup, World};
use gemlock_descent::Descent;
use gemlock_renderer::Scene;
use gemlock_viewer::{Framing, Showing, View};

use crate::screens::{self, UiState};

/// Shows the screen that the player is on.
pub struct DescentView;

impl View for DescentView {
    type Game = Descent;

    fn new(_: &Setup, _: &Descent) -> Self {
        Self
    }

    fn panels(&mut self, ui: &mut egui::Ui, world: &World<Descent>, _: Framing) {
        screens::show(ui, &UiState::default(), &Showing::new(world, 0.0), None);
    }

    fn draw(&mut self, world: &World<Descent>, framing: Framing, scene: &mut Scene) {
        screens::draw(scene, framing.area, &UiState::default(), &Showing::new(world, 0.0));
    }

    fn mark(&self, _: &World<Descent>, fields: &[(&str, String)], scene: &mut Scene) {
        gemlock_viewer::page::list_fields(scene, fields);
    }
}
