//! Short animations that events start: sparks, bursts, rings and floating numbers.

use std::collections::VecDeque;
use std::f32::consts::TAU;

use gemlock_core::Seat;
use gemlock_gemtd::map::Cell;
use gemlock_gemtd::{Event, GemTd, Happening};
use gemlock_renderer::{Align, Color, Layer, Shape, TextStyle, Vec2, vec2};
use gemlock_viewer::{Effects as Quality, Showing};

use crate::format::abbreviated;
use crate::palette;
use crate::playfield::PlayerBoard;
use crate::playfield::{self, cell_center, creep, gem, is_detailed, point};

/// Beyond this many effects, the oldest are dropped.
const MAX_EFFECTS: usize = 1024;

/// The most hit effects at once over all boards, at low and at high quality.
const MAX_HITS: [usize; 2] = [24, 300];

#[derive(Default)]
pub(super) struct EventEffects {
    /// Events that have not been drawn yet.
    pending: VecDeque<Event>,
    /// Running effects with their start times, oldest first.
    active: VecDeque<(f64, Event)>,
}

/// How long an event's effect lasts, in seconds. It is 0 if the event has no effect.
fn lifetime(what: Happening) -> f32 {
    match what {
        Happening::Hit { critical: false, .. } => 0.16,
        Happening::Hit { .. } | Happening::Built { .. } | Happening::Disabled { .. } => 0.55,
        Happening::Upgraded { .. } | Happening::Combined { .. } | Happening::Meteor { .. } => 0.7,
        Happening::Killed { .. } | Happening::Leaked { .. } | Happening::WaveStarted { .. } => 0.9,
        Happening::Crafted { .. } | Happening::LevelledUp { .. } | Happening::Robbed { .. } => 1.2,
        Happening::Recut { .. } | Happening::StoneLaid { .. } => 0.6,
        Happening::Dispelled | Happening::Deflected { .. } => 0.9,
        _ => 0.0,
    }
}

impl EventEffects {
    pub(super) fn push(&mut self, event: &Event) {
        if lifetime(event.what) > 0.0 {
            self.pending.drain(..self.pending.len().saturating_sub(MAX_EFFECTS));
            self.pending.push_back(*event);
        }
    }

    /// Ends expired effects, and starts the pending ones on boards that are in view.
    pub(super) fn advance(
        &mut self,
        showing: &Showing<'_, GemTd>,
        is_in_view: impl Fn(Seat) -> bool,
    ) {
        self.active
            .retain(|(started, event)| ((showing.time - started) as f32) < lifetime(event.what));
        let is_hit = |event: &Event| matches!(event.what, Happening::Hit { .. });
        let mut hits = self.active.iter().filter(|(_, event)| is_hit(event)).count();
        let max_hits = MAX_HITS[usize::from(showing.effects == Quality::High)];
        for event in self.pending.drain(..).filter(|event| is_in_view(event.seat)) {
            hits += usize::from(is_hit(&event));
            if !is_hit(&event) || hits <= max_hits {
                self.active.push_back((showing.time, event));
            }
        }
        self.active.drain(..self.active.len().saturating_sub(MAX_EFFECTS));
    }

    pub(super) fn draw(
        &self,
        layer: &mut Layer<'_>,
        player: &PlayerBoard<'_>,
        showing: &Showing<'_, GemTd>,
    ) {
        let has_particles = showing.effects == Quality::High && is_detailed(layer, 1.5);
        if has_particles && !player.has_fallen() {
            twinkle(layer, player, showing.time);
        }
        for (started, event) in self.active.iter().filter(|(_, event)| event.seat == player.seat) {
            let age = (showing.time - started) as f32 / lifetime(event.what);
            Effect { layer, age, has_particles }.draw(player, event.what);
        }
    }
}

/// Draws a glint on each tower every few seconds.
fn twinkle(layer: &mut Layer<'_>, player: &PlayerBoard<'_>, time: f64) {
    for tower in player.board.towers.iter().filter(|tower| !tower.disabled.get()) {
        let Cell { x, y } = tower.cell;
        let phase =
            (time / 7.0 + f64::from(x) * 0.377 + f64::from(y) * 0.613).fract() as f32 * 14.0;
        if phase < 1.0 {
            let (at, size) = (cell_center(tower.cell) - 0.14, 0.45 * (phase * TAU / 2.0).sin());
            layer.draw(Shape::star(at, size, 4, 0.16).rotated(phase).additive());
        }
    }
}

/// Draws one effect at one point of its animation.
struct Effect<'a, 'scene> {
    layer: &'a mut Layer<'scene>,
    /// The elapsed share of its lifetime, from 0 to 1.
    age: f32,
    has_particles: bool,
}

impl Effect<'_, '_> {
    fn draw(mut self, player: &PlayerBoard<'_>, what: Happening) {
        let PlayerBoard { rules, board, .. } = *player;
        let points = player.game.layout().points();
        let color_of = |tower: usize| Some(gem::tower_color(rules, board.towers.get(tower)?));
        let color_at = |cell| board.tower_at(cell).and_then(color_of).unwrap_or(Color::WHITE);
        match what {
            Happening::Hit { at, damage, critical, tower } => {
                let (at, tower) = (point(at), tower.map(usize::from));
                let color = tower.and_then(color_of).unwrap_or(palette::WARNING).lighten(0.4);
                let is_instant = |&at: &usize| {
                    player.cache.stats().get(at).is_some_and(|s| s.projectile_speed.to_bits() == 0)
                };
                if let Some(tower) = tower.filter(is_instant) {
                    let beam = Shape::line(
                        cell_center(board.towers[tower].cell),
                        at,
                        0.12 * self.remaining(),
                    );
                    self.layer.draw(beam.fill(color).alpha(self.remaining()).additive());
                }
                let flash = Shape::star(at, 0.25 + 0.35 * self.age, 4, 0.3).rotated(damage as f32);
                self.layer.draw(flash.fill(color).alpha(self.remaining().powi(2)).additive());
                if critical {
                    self.floating_text(
                        at,
                        format_args!("{}!", abbreviated(damage)),
                        palette::DANGER.lighten(0.3),
                    );
                }
            }
            Happening::Killed { at, gold, kind } => {
                let (at, kind) = (point(at), &rules.creeps[kind]);
                self.shards(at, creep::body_color(kind), if kind.boss { 3.5 } else { 1.1 });
                if gold.0 > 0 {
                    self.floating_text(at, format_args!("+{gold}"), palette::GOLD);
                }
            }
            Happening::StoneLaid { at } => self.shards(cell_center(at), palette::MUTED, 1.1),
            Happening::Dispelled => self.ring(cell_center(board.hero.cell), palette::TEXT, 14.0),
            Happening::Deflected { .. } => {
                self.floating_text(cell_center(board.hero.cell), "Warded off", palette::TEXT)
            }
            Happening::Built { at, gem, .. } | Happening::Recut { at, gem } => {
                self.shards(cell_center(at), gem::color(gem), 1.3)
            }
            Happening::Combined { at, .. } => self.shards(cell_center(at), color_at(at), 2.2),
            Happening::Crafted { at, .. } => {
                self.ring(cell_center(at), palette::GOLD, 5.0);
                self.shards(cell_center(at), color_at(at), 3.2);
            }
            Happening::Upgraded { at, .. } => {
                let arrow =
                    Shape::polygon(cell_center(at) - vec2(0.0, 1.2 * self.spread()), 0.35, 3);
                self.layer.draw(arrow.fill(palette::GOOD).alpha(self.remaining()));
                self.ring(cell_center(at), palette::GOOD, 1.0);
            }
            Happening::Disabled { at } => self.shards(cell_center(at), palette::DANGER, 1.4),
            Happening::Meteor { at } => {
                self.meteor(cell_center(at), rules.hero.meteor_radius_cells.fx().to_f32())
            }
            Happening::WaveStarted { .. } => self.ring(cell_center(points[0]), palette::GOOD, 4.0),
            Happening::Leaked { lives } => {
                let (exit, whole) = (
                    cell_center(points[points.len() - 1]),
                    playfield::extent(player.game.layout().terrain()),
                );
                playfield::draw_border(self.layer, whole, palette::DANGER.alpha(self.remaining()));
                self.ring(exit, palette::DANGER, 3.0);
                self.floating_text(exit, format_args!("-{lives}"), palette::DANGER);
            }
            Happening::Robbed { gold } => {
                self.floating_text(
                    cell_center(board.hero.cell),
                    format_args!("-{gold} gold"),
                    palette::WARNING,
                );
            }
            Happening::LevelledUp { level } => {
                self.shards(cell_center(board.hero.cell), palette::GOLD, 2.5);
                self.floating_text(
                    cell_center(board.hero.cell),
                    format_args!("Level {level}"),
                    palette::SKY,
                );
            }
            _ => {}
        }
    }

    fn remaining(&self) -> f32 {
        1.0 - self.age
    }

    /// `age` with an ease-out curve.
    fn spread(&self) -> f32 {
        1.0 - self.remaining().powi(3)
    }

    fn ring(&mut self, at: Vec2, color: Color, radius: f32) {
        let ring =
            Shape::ring(at, radius * self.spread(), 0.05 + 0.2 * self.remaining()).fill(color);
        self.layer.draw(ring.alpha(self.remaining().powi(2)).additive());
    }

    fn shards(&mut self, at: Vec2, color: Color, reach: f32) {
        self.ring(at, color, reach * 0.8);
        if !self.has_particles {
            return;
        }
        self.layer.draw(Shape::glow(at, reach * 1.3).fill(color).alpha(self.remaining().powi(3)));
        for shard in (0..6 + 3 * reach as u8).map(f32::from) {
            let angle = shard * 2.4 + at.x * 7.0 + at.y * 3.0;
            let offset = Vec2::from_angle(angle) * reach * (0.55 + 0.45 * (shard * 0.618).fract());
            let piece = Shape::polygon(at + offset * self.spread(), 0.2 * self.remaining(), 3);
            self.layer.draw(piece.rotated(angle + 6.0 * self.age).fill(color.lighten(0.3)));
        }
    }

    fn meteor(&mut self, at: Vec2, radius: f32) {
        let streak =
            Shape::line(at, at + vec2(4.0, -9.0) * self.remaining().powi(4), self.remaining());
        self.layer
            .draw(streak.fill(palette::WARNING).alpha(self.remaining()).blurred(0.6).additive());
        self.layer.draw(
            Shape::circle(at, radius)
                .fill(palette::WARNING)
                .alpha(0.5 * self.remaining().powi(2))
                .additive(),
        );
        self.shards(at, palette::WARNING, radius * 1.25);
    }

    fn floating_text(&mut self, at: Vec2, text: impl std::fmt::Display, color: Color) {
        if is_detailed(self.layer, 1.3) {
            let opacity = (3.0 * self.remaining()).min(1.0);
            // The size is in whole pixels, or zooming would fill the glyph atlas.
            let size = (0.8 / self.layer.pixel()).clamp(12.0, 28.0).round() * self.layer.pixel();
            let style =
                TextStyle::new(size).bold().align(Align::Center).color(color.alpha(opacity));
            let place = at - vec2(0.0, 0.7 + 1.1 * self.spread());
            self.layer.text(text, place, style.halo(palette::OUTLINE.alpha(opacity)));
        }
    }
}
