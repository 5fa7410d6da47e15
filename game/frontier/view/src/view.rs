//! One frame as a still image.

use gemlock_core::{Seat, Setup, World};
use gemlock_frontier::Frontier;
use gemlock_renderer::Scene;
use gemlock_viewer::{Focus, Framing, Showing, View};

use crate::screens::{self, UiState};

/// Shows the screen that a player is on, or all boards of a duel.
pub struct FrontierView(UiState);

impl View for FrontierView {
    type Game = Frontier;

    fn new(setup: &Setup, _: &Frontier) -> Self {
        Self(UiState::new(setup, None))
    }

    fn panels(&mut self, ui: &mut egui::Ui, world: &World<Frontier>, framing: Framing) {
        self.0.focus = framing.focus;
        screens::show(ui, &self.0, &Showing::new(world, 0.0));
    }

    fn draw(&mut self, world: &World<Frontier>, framing: Framing, scene: &mut Scene) {
        self.0.focus = framing.focus;
        screens::draw(scene, framing.area, &self.0, &Showing::new(world, 0.0));
    }

    fn focus_on(path: &str) -> Focus {
        let seat =
            path.strip_prefix("/lords/").and_then(|rest| rest.split('/').next()?.parse().ok());
        seat.map_or(Focus::All, |seat| Focus::Seat(Seat(seat)))
    }

    fn mark(&self, _: &World<Frontier>, fields: &[(&str, String)], scene: &mut Scene) {
        gemlock_viewer::page::list_fields(scene, fields);
    }
}
