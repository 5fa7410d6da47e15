//! Sumo in Gemlock's window. `docs/your-own-game.md` walks through it.

mod rules;

use gemlock_kit::prelude::*;

use crate::rules::{Command, Event, Sumo};

const DASH: Action = Action::new("dash", "Dash", "Space").or(Button::South);

cues! {
    BUMP: [Note::slide(0, 90, (180.0, 90.0), Timbre::Sine, 0.6)];
    GONG: [Note::tone(0, 900, 196.0, Timbre::Bell, 0.5)];
}

struct SumoView {
    lineup: Lineup,
    own: Option<Seat>,
}

impl SimpleView for SumoView {
    type Game = Sumo;

    const TITLE: &'static str = "Sumo";
    const HELP: &'static str = "Shove your rival out of the ring. You are the disc with the dot.";
    const ACTIONS: &'static [Action] =
        &[Action::UP, Action::LEFT, Action::DOWN, Action::RIGHT, DASH];

    fn new(setup: &Setup, own: Option<Seat>) -> Self {
        Self { lineup: setup.lineup.clone(), own }
    }

    fn visible(&self, showing: &Showing<'_, Sumo>) -> Rect {
        let radius = showing.world.game().rules.ring.fx().to_f32();
        Rect::around(Point::ZERO, Point::splat(2.0 * radius + 2.0))
    }

    fn draw(&mut self, showing: &Showing<'_, Sumo>, layer: &mut Layer<'_>) {
        let radius = showing.world.game().rules.ring.fx().to_f32();
        let ring = Shape::circle(Point::ZERO, radius).fill(Color::hex(0x3b3226));
        layer.draw(ring.outline(0.12, Color::hex(0xe8dcc0)));
        for seat in Seat::all(2) {
            let wrestler = |world: &World<Sumo>| world.state().wrestlers[seat.index()];
            let Some(at) = showing.smooth(1.5, |world| Some(wrestler(world).at)) else { continue };
            layer.draw(Shape::circle(at, 0.5).fill(player_color(&self.lineup, seat)));
            if showing.world.frame() >= wrestler(showing.world).rested_at {
                layer.draw(Shape::ring(at, 0.47, 0.06));
            }
            if self.own == Some(seat) {
                layer.draw(Shape::circle(at, 0.12));
            }
        }
    }

    fn control(&mut self, _: &Showing<'_, Sumo>, controls: &mut Controls<'_, Sumo>) {
        controls.held = controls.keys.direction();
        if controls.keys.pressed(&DASH) {
            controls.commands.push(Command::Dash);
        }
    }

    fn hear(&mut self, _: Frame, event: &Event, sounds: &mut Sounds) {
        sounds.play(if *event == Event::Bump { &BUMP } else { &GONG });
    }

    fn waits_for_confirmation(&self, event: &Event) -> bool {
        *event == Event::RingOut
    }
}

fn main() -> std::process::ExitCode {
    gemlock_kit::run::<SumoView>()
}
