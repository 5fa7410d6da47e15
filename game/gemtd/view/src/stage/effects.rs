//! What events leave on a board for a moment: sparks, bursts, rings and floating figures.

use std::collections::VecDeque;
use std::f32::consts::TAU;

use gemlock_core::Seat;
use gemlock_gemtd::map::Cell;
use gemlock_gemtd::{Event, GemTd, Happening};
use gemlock_renderer::{Align, Color, Layer, Shape, TextStyle, Vec2, vec2};
use gemlock_viewer::{Effects as Amount, Showing};

use crate::field::{self, creep, gem, is_detailed, middle, point};
use crate::moment::Player;
use crate::theme;
use crate::words::short;

/// The oldest make way.
const MAX_EFFECTS: usize = 1024;

/// So many hits show at once, over all boards.
const MAX_HITS: [usize; 2] = [24, 300];

#[derive(Default)]
pub(super) struct Effects {
    unborn: VecDeque<Event>,
    /// Each with the time at which it was first drawn, oldest first.
    living: VecDeque<(f64, Event)>,
}

/// In seconds. An event with no effect has none.
fn lifetime(what: Happening) -> f32 {
    match what {
        Happening::Hit { critical: false, .. } => 0.16,
        Happening::Hit { .. } | Happening::Built { .. } | Happening::Disabled { .. } => 0.55,
        Happening::Upgraded { .. } | Happening::Combined { .. } | Happening::Meteor { .. } => 0.7,
        Happening::Killed { .. } | Happening::Leaked { .. } | Happening::WaveStarted { .. } => 0.9,
        Happening::Crafted { .. } | Happening::LevelledUp { .. } | Happening::Robbed { .. } => 1.2,
        _ => 0.0,
    }
}

impl Effects {
    pub(super) fn hear(&mut self, event: &Event) {
        if lifetime(event.what) > 0.0 {
            self.unborn.drain(..self.unborn.len().saturating_sub(MAX_EFFECTS));
            self.unborn.push_back(*event);
        }
    }

    pub(super) fn advance(
        &mut self,
        showing: &Showing<'_, GemTd>,
        is_in_view: impl Fn(Seat) -> bool,
    ) {
        self.living.retain(|(born, event)| ((showing.time - born) as f32) < lifetime(event.what));
        let is_hit = |event: &Event| matches!(event.what, Happening::Hit { .. });
        let mut hits = self.living.iter().filter(|(_, event)| is_hit(event)).count();
        let most_hits = MAX_HITS[usize::from(showing.effects == Amount::High)];
        for event in self.unborn.drain(..).filter(|event| is_in_view(event.seat)) {
            hits += usize::from(is_hit(&event));
            if !is_hit(&event) || hits <= most_hits {
                self.living.push_back((showing.time, event));
            }
        }
        self.living.drain(..self.living.len().saturating_sub(MAX_EFFECTS));
    }

    pub(super) fn draw(
        &self,
        layer: &mut Layer<'_>,
        player: &Player<'_>,
        showing: &Showing<'_, GemTd>,
    ) {
        let is_rich = showing.effects == Amount::High && is_detailed(layer, 1.5);
        if is_rich && !player.has_fallen() {
            twinkle(layer, player, showing.time);
        }
        for (born, event) in self.living.iter().filter(|(_, event)| event.seat == player.seat) {
            let age = (showing.time - born) as f32 / lifetime(event.what);
            Burst { layer, age, is_rich }.draw(player, event.what);
        }
    }
}

/// Now and then the light catches a tower.
fn twinkle(layer: &mut Layer<'_>, player: &Player<'_>, time: f64) {
    for tower in player.board.towers.iter().filter(|tower| !tower.disabled.get()) {
        let Cell { x, y } = tower.cell;
        let phase =
            (time / 7.0 + f64::from(x) * 0.377 + f64::from(y) * 0.613).fract() as f32 * 14.0;
        if phase < 1.0 {
            let (at, size) = (middle(tower.cell) - 0.14, 0.45 * (phase * TAU / 2.0).sin());
            layer.draw(Shape::star(at, size, 4, 0.16).rotated(phase).additive());
        }
    }
}

/// One effect at one moment.
struct Burst<'a, 'scene> {
    layer: &'a mut Layer<'scene>,
    /// From 0 to 1.
    age: f32,
    is_rich: bool,
}

impl Burst<'_, '_> {
    fn draw(mut self, player: &Player<'_>, what: Happening) {
        let Player { rules, board, .. } = *player;
        let points = player.game.layout().points();
        let color_of = |tower: usize| Some(gem::tower_color(rules, board.towers.get(tower)?));
        let color_at = |cell| board.tower_at(cell).and_then(color_of).unwrap_or(Color::WHITE);
        match what {
            Happening::Hit { at, damage, critical, tower } => {
                let (at, tower) = (point(at), tower.map(usize::from));
                let color = tower.and_then(color_of).unwrap_or(theme::WARNING).lighten(0.4);
                let is_instant = |&at: &usize| {
                    player.cache.stats().get(at).is_some_and(|s| s.projectile_speed.to_bits() == 0)
                };
                if let Some(tower) = tower.filter(is_instant) {
                    let beam =
                        Shape::line(middle(board.towers[tower].cell), at, 0.12 * self.left());
                    self.layer.draw(beam.fill(color).alpha(self.left()).additive());
                }
                let flash = Shape::star(at, 0.25 + 0.35 * self.age, 4, 0.3).rotated(damage as f32);
                self.layer.draw(flash.fill(color).alpha(self.left().powi(2)).additive());
                if critical {
                    self.float(at, format_args!("{}!", short(damage)), theme::DANGER.lighten(0.3));
                }
            }
            Happening::Killed { at, gold, kind } => {
                let (at, kind) = (point(at), &rules.creeps[kind]);
                self.shards(at, creep::hide(kind), if kind.boss { 3.5 } else { 1.1 });
                if gold.0 > 0 {
                    self.float(at, format_args!("+{gold}"), theme::GOLD);
                }
            }
            Happening::Built { at, gem, .. } => self.shards(middle(at), gem::color(gem), 1.3),
            Happening::Combined { at, .. } => self.shards(middle(at), color_at(at), 2.2),
            Happening::Crafted { at, .. } => {
                self.ring(middle(at), theme::GOLD, 5.0);
                self.shards(middle(at), color_at(at), 3.2);
            }
            Happening::Upgraded { at, .. } => {
                let arrow = Shape::polygon(middle(at) - vec2(0.0, 1.2 * self.spread()), 0.35, 3);
                self.layer.draw(arrow.fill(theme::GOOD).alpha(self.left()));
                self.ring(middle(at), theme::GOOD, 1.0);
            }
            Happening::Disabled { at } => self.shards(middle(at), theme::DANGER, 1.4),
            Happening::Meteor { at } => {
                self.meteor(middle(at), rules.hero.meteor_radius_cells.fx().to_f32())
            }
            Happening::WaveStarted { .. } => self.ring(middle(points[0]), theme::GOOD, 4.0),
            Happening::Leaked { lives } => {
                let (exit, whole) = (
                    middle(points[points.len() - 1]),
                    field::extent(player.game.layout().terrain()),
                );
                field::draw_border(self.layer, whole, theme::DANGER.alpha(self.left()));
                self.ring(exit, theme::DANGER, 3.0);
                self.float(exit, format_args!("-{lives}"), theme::DANGER);
            }
            Happening::Robbed { gold } => {
                self.float(middle(board.hero.cell), format_args!("-{gold} gold"), theme::WARNING);
            }
            Happening::LevelledUp { level } => {
                self.shards(middle(board.hero.cell), theme::GOLD, 2.5);
                self.float(middle(board.hero.cell), format_args!("Level {level}"), theme::SKY);
            }
            _ => {}
        }
    }

    fn left(&self) -> f32 {
        1.0 - self.age
    }

    /// From 0 to 1, fast at first.
    fn spread(&self) -> f32 {
        1.0 - self.left().powi(3)
    }

    fn ring(&mut self, at: Vec2, color: Color, radius: f32) {
        let ring = Shape::ring(at, radius * self.spread(), 0.05 + 0.2 * self.left()).fill(color);
        self.layer.draw(ring.alpha(self.left().powi(2)).additive());
    }

    fn shards(&mut self, at: Vec2, color: Color, reach: f32) {
        self.ring(at, color, reach * 0.8);
        if !self.is_rich {
            return;
        }
        self.layer.draw(Shape::glow(at, reach * 1.3).fill(color).alpha(self.left().powi(3)));
        for shard in (0..6 + 3 * reach as u8).map(f32::from) {
            let angle = shard * 2.4 + at.x * 7.0 + at.y * 3.0;
            let way = Vec2::from_angle(angle) * reach * (0.55 + 0.45 * (shard * 0.618).fract());
            let piece = Shape::polygon(at + way * self.spread(), 0.2 * self.left(), 3);
            self.layer.draw(piece.rotated(angle + 6.0 * self.age).fill(color.lighten(0.3)));
        }
    }

    fn meteor(&mut self, at: Vec2, radius: f32) {
        let streak = Shape::line(at, at + vec2(4.0, -9.0) * self.left().powi(4), self.left());
        self.layer.draw(streak.fill(theme::WARNING).alpha(self.left()).blurred(0.6).additive());
        self.layer.draw(
            Shape::circle(at, radius)
                .fill(theme::WARNING)
                .alpha(0.5 * self.left().powi(2))
                .additive(),
        );
        self.shards(at, theme::WARNING, radius * 1.25);
    }

    fn float(&mut self, at: Vec2, text: impl std::fmt::Display, color: Color) {
        if is_detailed(self.layer, 1.3) {
            let opacity = (3.0 * self.left()).min(1.0);
            // Whole pixels, or a zoom would fill the atlas with sizes.
            let size = (0.8 / self.layer.pixel()).clamp(12.0, 28.0).round() * self.layer.pixel();
            let style =
                TextStyle::new(size).bold().align(Align::Center).color(color.alpha(opacity));
            let place = at - vec2(0.0, 0.7 + 1.1 * self.spread());
            self.layer.text(text, place, style.halo(theme::INK.alpha(opacity)));
        }
    }
}
