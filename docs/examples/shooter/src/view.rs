//! How the shooter looks and sounds, and how it is controlled.

use gemlock_kit::prelude::*;

use crate::shooter::{Command, Event, Shooter, Thumbs, Weapon};

const FIRE: Action = Action::new("fire", "Fire", "F").or(Button::RightTrigger);
const DASH: Action = Action::new("dash", "Dash", "Space").or(Button::LeftTrigger);

const SHOT: Sample = sample!("../assets/shot.wav");
cues! {
    HURT: [Note::slide(0, 70, (300.0, 140.0), Timbre::Reed, 0.25)];
    KILL: [Note::tone(0, 200, 660.0, Timbre::Bell, 0.4), Note::tone(90, 400, 990.0, Timbre::Bell, 0.4)];
}

/// No dash or rollback moves a body further than this. A longer move is shown at once.
const MAX_JUMP: f32 = 4.0;
const RAY_FRAMES: u32 = 10;
const FLOOR: Rect = Rect::new(-16.0, -16.0, 32.0, 32.0);

pub(crate) struct ShooterView {
    own: Option<Seat>,
    /// A white fighter for each weapon, side by side.
    sheet: Sprite,
    /// Where each fighter was drawn last.
    places: [Point; MAX_SEATS],
    /// Where the mouse was last. It aims from when it moves until the right stick does.
    mouse: Option<Point>,
    aims_by_mouse: bool,
}

impl SimpleView for ShooterView {
    type Game = Shooter;

    const TITLE: &'static str = "Shooter";
    const HELP: &'static str = "Aim with the mouse or the right stick, and fire with the left \
        button or the right trigger. The most kills win. You are the fighter in the white ring.";
    const ACTIONS: &'static [Action] =
        &[Action::UP, Action::LEFT, Action::DOWN, Action::RIGHT, FIRE, DASH];

    fn new(_: &Setup, own: Option<Seat>) -> Self {
        let sheet =
            Sprite::from_png(include_bytes!("../assets/fighters.png")).expect("it is a PNG");
        Self { own, sheet, places: Default::default(), mouse: None, aims_by_mouse: false }
    }

    fn blurb(name: &str) -> &'static str {
        match name {
            "deathmatch" => "Everyone against everyone.",
            "teams" => "Red against blue. Your shots pass through your own team.",
            "shotgun" => "Five pellets at once, for close up.",
            "repeater" => "A steady stream of pellets.",
            "rifle" => "Hits hard and at once, but reloads slowly. A team has only one.",
            _ => "",
        }
    }

    fn visible(&self, _: &Showing<'_, Shooter>) -> Rect {
        Rect::around(Point::ZERO, FLOOR.size() + 1.5)
    }

    fn draw(&mut self, showing: &Showing<'_, Shooter>, layer: &mut Layer<'_>) {
        let (game, arena) = (showing.world.game(), showing.world.state());
        layer.draw(Shape::chequer(FLOOR, 2.0, Color::hex(0x182032)).fill(Color::hex(0x151c2c)));
        for (_, wall) in arena.space.iter().filter(|(_, body)| body.is_wall()) {
            layer.draw(
                collider_shape(&wall.collider, wall.at.to_point()).fill(Color::hex(0x56658c)),
            );
        }
        for pellet in arena.pellets.iter() {
            let place = |world: &World<Shooter>| Some(world.state().space.get(pellet.body)?.at);
            if let Some(at) = showing.smooth(1.0, place) {
                let owner = Seat(arena.space[pellet.body].tag as u8);
                layer.draw(Shape::circle(at, 0.12).fill(player_color(&game.lineup, owner)));
            }
        }
        for seat in game.seats() {
            if let Some(at) = showing.smooth(MAX_JUMP, |world| world.state().place_of(seat)) {
                self.places[seat.index()] = at;
                self.draw_fighter(showing.world, seat, at, layer);
            }
        }
    }

    fn control(&mut self, _: &Showing<'_, Shooter>, controls: &mut Controls<'_, Shooter>) {
        let (keys, pointer) = (controls.keys, controls.pointer);
        let mut aim = keys.gamepad().right_stick;
        self.aims_by_mouse |= std::mem::replace(&mut self.mouse, pointer.at) != pointer.at;
        self.aims_by_mouse &= aim.is_centred();
        if let Some((at, own)) = pointer.at.zip(self.own).filter(|_| self.aims_by_mouse) {
            aim = Stick::from_f32((at - self.places[own.index()]).normalize_or_zero());
        }
        let fire = pointer.held[0] || pointer.pressed[0] || keys.held(&FIRE);
        controls.held = Thumbs { walk: keys.direction(), aim, fire };
        if keys.pressed(&DASH) {
            controls.commands.push(Command::Dash);
        }
    }

    fn hear(&mut self, _: Frame, event: &Event, sounds: &mut Sounds) {
        match *event {
            Event::Fired { by } => {
                let gain = if self.own == Some(by) { 0.8 } else { 0.25 };
                sounds.play_at(&SHOT, gain, self.places[by.index()].x / FLOOR.max.x);
            }
            Event::Hit { victim, .. } if self.own == Some(victim) => sounds.play(&HURT),
            Event::Killed { by, .. } if self.own == Some(by) => sounds.play(&KILL),
            Event::Hit { .. } | Event::Killed { .. } => {}
        }
    }

    fn waits_for_confirmation(&self, event: &Event) -> bool {
        matches!(event, Event::Killed { .. })
    }
}

impl ShooterView {
    fn draw_fighter(&self, world: &World<Shooter>, seat: Seat, at: Point, layer: &mut Layer<'_>) {
        let (game, fighter) = (world.game(), &world.state().fighters[seat.index()]);
        let (color, weapon) = (player_color(&game.lineup, seat), game.weapon_of(seat));
        let since_shot =
            weapon.reload_frames.get().saturating_sub(fighter.loaded_at - world.frame());
        if weapon.pellets.get() == 0 && world.frame() < fighter.loaded_at && since_shot < RAY_FRAMES
        {
            let fade = 1.0 - since_shot as f32 / RAY_FRAMES as f32;
            layer.draw(Shape::line(at, fighter.ray_end.to_point(), 0.12).fill(color).alpha(fade));
        }
        if self.own == Some(seat) {
            layer.draw(Shape::ring(at, 0.8, 0.08));
        }
        let sprite = self.sheet.cell([Weapon::COUNT as u32, 1], game.weapons[seat.index()] as u32);
        let frame =
            Shape::rect(Rect::around(at, Point::splat(2.4))).rotated(fighter.aim.to_radians());
        layer.sprite(&sprite, frame.fill(color));
        let health = fighter.health as f32 / game.rules.health.get() as f32;
        layer.draw(Shape::rect(Rect::new(at.x - 0.6, at.y - 1.15, 1.2 * health, 0.14)).fill(color));
    }
}
