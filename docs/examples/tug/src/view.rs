//! How Tug is drawn, played and commentated.

use std::path::Path;

use gemlock_core::{Frame, Seat, Setup, World};
use gemlock_renderer::{Camera, Color, Rect, Scene, Shape, TextStyle, Vec2, vec2};
use gemlock_viewer::{
    Action, Commentator, Controls, Cue, Framing, Highlight, Interface, Kind, Measure, Note, Role,
    Showing, Sounds, Timbre, View, icon, theme,
};

use crate::rules::{Command, Tug};

const KNOT: Color = Color::hex(0xffcb4d);
const PULL: Action = Action::new("tug_pull", "Pull the rope", "W");
const PULLS: Kind = Kind { name: "Pulls", color: theme::GOOD, role: Role::Feat };
const CREAK: Cue = Cue {
    name: "creak",
    notes: &[Note { at_ms: 0, length_ms: 80, hz: (220.0, 180.0), timbre: Timbre::Reed, gain: 0.3 }],
};

fn pulls(world: &World<Tug>) -> [u32; 2] {
    world.parts()[0].pulls
}

/// Draws the rope, with the knot at `lead` between -1 and 1.
fn draw_rope(scene: &mut Scene, area: Rect, lead: f32) {
    let mut layer = scene.layer(Camera::fit(Rect::new(-1.2, -0.5, 2.4, 1.0), area));
    layer.draw(Shape::line(vec2(-1.0, 0.0), vec2(1.0, 0.0), 0.02).fill(Color::WHITE));
    layer.draw(Shape::circle(vec2(lead, 0.0), 0.08).fill(KNOT));
}

/// Draws a frame as a still.
pub(crate) struct TugView {
    title: String,
}

impl View for TugView {
    type Game = Tug;

    fn new(setup: &Setup, _: &Tug) -> Self {
        Self { title: format!("{} against {}", setup.players[0].name, setup.players[1].name) }
    }

    fn draw(&mut self, world: &World<Tug>, framing: Framing, scene: &mut Scene) {
        let [left, right] = pulls(world).map(|pulls| pulls as f32);
        draw_rope(scene, framing.area, (right - left) / world.game().pulls_to_win as f32);
        let mut layer = scene.layer(Camera::fit(Rect::new(0.0, 0.0, 480.0, 200.0), framing.area));
        layer.text(&self.title, vec2(40.0, 30.0), TextStyle::new(14.0));
    }
}

/// Plays or watches a match in the window.
pub(crate) struct TugInterface(TugView);

impl Interface for TugInterface {
    type Game = Tug;
    type Commentator = TugCommentator;

    const TITLE: &'static str = "Tug";
    const ACTIONS: &'static [Action] = &[PULL];
    const SCORED_MODES: &'static [&'static str] = &[];

    fn poster(scene: &mut Scene, time: f64) {
        draw_rope(scene, scene.bounds(), time.sin() as f32);
    }

    fn blurb(_: &str) -> &'static str {
        "Pull faster than your rival."
    }

    fn new(setup: &Setup, game: &Tug, _: Option<Seat>, _: &Path) -> Self {
        Self(TugView::new(setup, game))
    }

    fn hear(&mut self, _: Frame, _: &Seat, sounds: &mut Sounds) {
        sounds.play(&CREAK);
    }

    fn control(
        &mut self,
        ui: &mut egui::Ui,
        showing: &Showing<'_, Tug>,
        controls: &mut Controls<'_, Tug>,
    ) {
        let [left, right] = pulls(showing.world);
        let knot = icon(ui.ctx(), "knot", 24.0, |layer| {
            layer.draw(Shape::circle(Vec2::ZERO, 0.8).fill(KNOT));
        });
        ui.add(knot);
        ui.label(format!("{left} : {right}"));
        let wants_pull = ui.button("Pull").clicked() || controls.keys.pressed(&PULL);
        if wants_pull && controls.is_seated {
            controls.commands.push(Command::Pull);
        }
    }

    fn draw(&mut self, showing: &Showing<'_, Tug>, scene: &mut Scene) {
        self.0.draw(showing.world, Framing::new(self.focus(), scene.bounds()), scene);
    }

    fn cancel(&mut self) -> bool {
        false
    }

    fn help(&self, ui: &mut egui::Ui, game: &Tug) {
        ui.label(format!("The first to pull {} times wins.", game.pulls_to_win));
    }
}

/// Marks and graphs the pulls for spectators.
pub(crate) struct TugCommentator;

impl Commentator for TugCommentator {
    type Game = Tug;

    const CHAPTER: &'static str = "pull";
    const MEASURES: &'static [Measure] = &[Measure { name: "lead", is_total: false }];
    const KINDS: &'static [Kind] = &[PULLS];

    fn new(_: &World<Tug>) -> Self {
        Self
    }

    fn chapters_done(world: &World<Tug>, seat: Seat) -> u32 {
        pulls(world)[seat.index()]
    }

    fn measure(&mut self, world: &World<Tug>, seat: Seat) -> Vec<f64> {
        let pulls = pulls(world).map(f64::from);
        vec![pulls[seat.index()] - pulls[1 - seat.index()]]
    }

    fn highlight(world: &World<Tug>, &seat: &Seat) -> Option<Highlight> {
        Some(Highlight::new(world, &PULLS, Some(seat), "Pulls"))
    }
}
