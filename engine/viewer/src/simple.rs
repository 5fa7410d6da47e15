//! The short form of [`View`] and [`Interface`], for a game that one camera shows.

use std::path::Path;

use egui::Ui;
use gemlock_core::{Frame, Game, Seat, Setup, World};
use gemlock_renderer::{Camera, Color, Layer, Rect, Scene, Vec2, vec2};

use crate::scores::{SCOREBOARD_WIDTH, show_scoreboard};
use crate::{Action, Controls, Framing, Interface, ScoreCommentator, Showing, Sounds, View, theme};

/// Draws a game and reads its player's controls. A value of this type serves one match: in the window,
/// in the replay viewer, in a video or in a still.
///
/// A view may use floats and clocks, since it only reads the state. It may be shown the match's frames
/// in any order, as a seek or a rollback does.
pub trait SimpleView: 'static {
    /// The game that it shows.
    type Game: Game;

    /// The game's name as players see it.
    const TITLE: &'static str;
    /// How to play, for the help panel. The window adds the controls.
    const HELP: &'static str = "";
    /// The actions that the help panel lists, and that players can give other keys.
    const ACTIONS: &'static [Action];
    /// The colour behind everything.
    const BACKGROUND: Color = theme::paint(theme::BACKDROP);
    /// Whether the engine shows the players' names and scores in the top left corner.
    const HAS_SCOREBOARD: bool = true;

    /// The view of the player in `seat`, or with `None` of a spectator.
    fn new(setup: &Setup, seat: Option<Seat>) -> Self;

    /// The part of the world to show. It is as large as fits beside the scoreboard, and as near to the
    /// centre as that allows.
    fn visible(&self, showing: &Showing<'_, Self::Game>) -> Rect;

    /// Draws the world, back to front and in the world's own units.
    fn draw(&mut self, showing: &Showing<'_, Self::Game>, layer: &mut Layer<'_>);

    /// Sets the controls that the local player holds, and adds their new commands. It is called only
    /// while they hold a seat.
    fn control(
        &mut self,
        showing: &Showing<'_, Self::Game>,
        controls: &mut Controls<'_, Self::Game>,
    );

    /// See [`Interface::hear`].
    fn hear(&mut self, _frame: Frame, _event: &<Self::Game as Game>::Event, _sounds: &mut Sounds) {}

    /// See [`Interface::waits_for_confirmation`].
    fn waits_for_confirmation(&self, _event: &<Self::Game as Game>::Event) -> bool {
        false
    }

    /// See [`Interface::retract`].
    fn retract(&mut self, _event: &<Self::Game as Game>::Event) {}

    /// See [`Interface::forget`].
    fn forget(&mut self) {}

    /// Lays out egui panels of the game's own. The world is shown in the room that they leave.
    fn panels(&mut self, _ui: &mut Ui, _showing: &Showing<'_, Self::Game>) {}

    /// One sentence for the menus about a mode, a built-in ruleset or a pick.
    fn blurb(_name: &str) -> &'static str {
        ""
    }

    /// See [`Interface::poster`].
    fn poster(scene: &mut Scene, time: f64) {
        crate::interface::plain_poster(scene, time);
    }
}

/// The mouse in one rendered frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Pointer {
    /// The place in the world that it points at. `None` over a panel, or outside the window.
    pub at: Option<Vec2>,
    /// Whether the left and the right button are down.
    pub held: [bool; 2],
    /// Whether the left and the right button went down.
    pub pressed: [bool; 2],
}

/// The [`View`] and the [`Interface`] of a [`SimpleView`].
pub struct Presented<V> {
    view: V,
    setup: Setup,
    seat: Option<Seat>,
    /// The pixels that the panels have left free.
    area: Option<Rect>,
    /// The pixels at the left of that area which the scoreboard takes.
    scoreboard_width: f32,
}

impl<V: SimpleView> Presented<V> {
    fn of(setup: &Setup, seat: Option<Seat>) -> Self {
        Self {
            view: V::new(setup, seat),
            setup: setup.clone(),
            seat,
            area: None,
            scoreboard_width: 0.0,
        }
    }

    fn lay_out(&mut self, ui: &mut Ui, showing: &Showing<'_, V::Game>) -> Rect {
        self.view.panels(ui, showing);
        if V::HAS_SCOREBOARD {
            show_scoreboard(ui, &self.setup, showing.world, self.seat);
            self.scoreboard_width = SCOREBOARD_WIDTH * ui.pixels_per_point();
        }
        let free = ui.available_rect_before_wrap() * ui.pixels_per_point();
        *self.area.insert(Rect::new(free.min.x, free.min.y, free.width(), free.height()))
    }

    fn camera(&self, showing: &Showing<'_, V::Game>, area: Rect) -> Camera {
        fit_beside(self.view.visible(showing), area, self.scoreboard_width)
    }

    fn paint(&mut self, showing: &Showing<'_, V::Game>, whole: Rect, scene: &mut Scene) {
        scene.set_background(V::BACKGROUND);
        let camera = self.camera(showing, self.area.unwrap_or(whole));
        self.view.draw(showing, &mut scene.layer(camera));
    }
}

/// A camera on all of `area` that keeps `visible` out of the `margin` at its left. In a narrow picture
/// the margin is at most a third.
fn fit_beside(visible: Rect, area: Rect, margin: f32) -> Camera {
    let margin = margin.min(area.size().x / 3.0);
    let scale = ((area.size() - vec2(margin, 0.0)) / visible.size()).min_element();
    let room = (area.size().x - visible.size().x * scale) / 2.0;
    Camera::new(visible.center(), scale, area).panned(vec2((margin - room).max(0.0), 0.0))
}

fn pointer(ui: &Ui, camera: Camera) -> Pointer {
    let buttons = [egui::PointerButton::Primary, egui::PointerButton::Secondary];
    let is_free = ui.rect_contains_pointer(ui.available_rect_before_wrap());
    ui.input(|input| {
        let Some(place) = input.pointer.hover_pos().filter(|_| is_free) else {
            return Pointer::default();
        };
        Pointer {
            at: Some(camera.to_world(vec2(place.x, place.y) * input.pixels_per_point)),
            held: buttons.map(|button| input.pointer.button_down(button)),
            pressed: buttons.map(|button| input.pointer.button_pressed(button)),
        }
    })
}

impl<V: SimpleView> View for Presented<V> {
    type Game = V::Game;

    fn new(setup: &Setup, _: &V::Game) -> Self {
        Self::of(setup, None)
    }

    fn panels(&mut self, ui: &mut Ui, world: &World<V::Game>, _: Framing) {
        self.lay_out(ui, &Showing::new(world, 0.0));
    }

    fn draw(&mut self, world: &World<V::Game>, framing: Framing, scene: &mut Scene) {
        self.paint(&Showing::new(world, 0.0), framing.area, scene);
    }
}

impl<V: SimpleView> Interface for Presented<V> {
    type Game = V::Game;
    type Commentator = ScoreCommentator<V::Game>;

    const TITLE: &'static str = V::TITLE;
    const ACTIONS: &'static [Action] = V::ACTIONS;
    const SMOOTHS_MOTION: bool = true;

    fn poster(scene: &mut Scene, time: f64) {
        V::poster(scene, time);
    }

    fn blurb(name: &str) -> &'static str {
        V::blurb(name)
    }

    fn new(setup: &Setup, _: &V::Game, seat: Option<Seat>, _: &Path) -> Self {
        Self::of(setup, seat)
    }

    fn waits_for_confirmation(&self, event: &<V::Game as Game>::Event) -> bool {
        self.view.waits_for_confirmation(event)
    }

    fn hear(&mut self, frame: Frame, event: &<V::Game as Game>::Event, sounds: &mut Sounds) {
        self.view.hear(frame, event, sounds);
    }

    fn retract(&mut self, event: &<V::Game as Game>::Event) {
        self.view.retract(event);
    }

    fn forget(&mut self) {
        self.view.forget();
    }

    fn control(
        &mut self,
        ui: &mut Ui,
        showing: &Showing<'_, V::Game>,
        controls: &mut Controls<'_, V::Game>,
    ) {
        let area = self.lay_out(ui, showing);
        controls.free_area = ui.available_rect_before_wrap();
        if controls.is_seated {
            controls.pointer = pointer(ui, self.camera(showing, area));
            self.view.control(showing, controls);
        }
    }

    fn draw(&mut self, showing: &Showing<'_, V::Game>, scene: &mut Scene) {
        self.paint(showing, scene.bounds(), scene);
    }

    fn help(&self, ui: &mut Ui, _: &V::Game) {
        ui.label(V::HELP);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_world_moves_and_shrinks_only_as_far_as_the_scoreboard_needs() {
        let edges = |width: f32| {
            let visible = Rect::new(0.0, 0.0, width, 10.0);
            let camera = fit_beside(visible, Rect::new(0.0, 0.0, 1200.0, 600.0), 200.0);
            [visible.min, visible.max].map(|corner| camera.to_pixel(corner).x.round())
        };
        assert_eq!(
            [10.0, 15.0, 20.0].map(edges),
            [[300.0, 900.0], [200.0, 1100.0], [200.0, 1200.0]]
        );
    }
}
