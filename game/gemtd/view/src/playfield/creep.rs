//! Draws creeps. Their look is derived from their traits, so a modded creep needs no artwork.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use gemlock_gemtd::ArmourType;
use gemlock_gemtd::ruleset::CreepKind;
use gemlock_gemtd::state::Creep;
use gemlock_renderer::{Color, Layer, Rect, Shape, Vec2, vec2};

use super::PlayerBoard;
use super::{point, route};
use crate::palette;

const BONE: Color = Color::hex(0xf6ecd2);
const POISON: Color = Color::hex(0x9cf030);
/// When zoomed out, creeps are enlarged towards this radius, so that they stay visible.
const MIN_RADIUS_PX: f32 = 7.0;
/// Below this radius, a creep's features would be a blur.
const DOT_RADIUS_PX: f32 = 4.0;
/// A creep with at least this speed is drawn with streaks.
const FAST_PERCENT: u32 = 130;

/// Where a creep is drawn and how it stands.
#[derive(Clone, Copy)]
pub(crate) struct Pose {
    pub(crate) at: Vec2,
    /// A unit vector.
    pub(crate) heading: Vec2,
    pub(crate) radius: f32,
    /// The phase of the walk animation, in radians.
    pub(crate) stride: f32,
}

impl Pose {
    /// The point `ahead` radii in front of the creep and `right` radii to its right.
    fn spot(self, ahead: f32, right: f32) -> Vec2 {
        self.at + (self.heading * ahead + self.heading.perp() * right) * self.radius
    }

    /// Rotates an upright shape to face along the heading, plus `more` radians.
    fn turned(self, shape: Shape, more: f32) -> Shape {
        shape.rotated(self.heading.to_angle() + FRAC_PI_2 + more)
    }

    fn outlined(self, shape: Shape) -> Shape {
        shape.outline(self.radius * 0.13, palette::OUTLINE)
    }
}

/// Draws walkers, then flyers, then all health bars.
pub(super) fn draw_all(layer: &mut Layer<'_>, player: &PlayerBoard<'_>) {
    let radius = (MIN_RADIUS_PX * layer.pixel()).clamp(0.48, 0.66);
    let posed = player.board.creeps.iter().enumerate().rev().map(|(index, creep)| {
        let kind = &player.rules.creeps[creep.kind];
        let (route, progress) = (player.cache.route(kind.flying), player.progress(index));
        let size_factor = (kind.health_percent.get() as f32 / 100.0).powf(0.2).clamp(0.7, 1.3);
        let pose = Pose {
            at: point(route.position(progress)),
            heading: route::heading(route, progress),
            radius: radius * if kind.boss { 1.9 } else { size_factor },
            stride: progress.to_f32() * 2.5,
        };
        (creep, kind, pose)
    });
    if radius < DOT_RADIUS_PX * layer.pixel() {
        return posed.for_each(|(creep, kind, pose)| draw_dot(layer, creep, kind, pose));
    }
    for flying in [false, true] {
        for (creep, kind, pose) in posed.clone().filter(|(_, kind, _)| kind.flying == flying) {
            draw_underlay(layer, player, creep, kind, pose);
            draw_body(layer, kind, pose);
            draw_status_effects(layer, player, creep, pose);
        }
    }
    posed.for_each(|(creep, _, pose)| draw_health(layer, creep, pose));
}

/// Draws a creep from far away: a bright dot whose rim colour shows its health.
fn draw_dot(layer: &mut Layer<'_>, creep: &Creep, kind: &CreepKind, Pose { at, radius, .. }: Pose) {
    let rim = palette::health(creep.health as f32 / creep.max_health.max(1) as f32);
    layer.draw(Shape::circle(at, radius * 1.3).fill(palette::OUTLINE));
    layer.draw(
        Shape::circle(at, radius).fill(body_color(kind).lighten(0.4)).outline(radius * 0.35, rim),
    );
}

/// Draws a creep's shadow, a glow if it is enraged or a boss, and a ring in its sender's colour.
fn draw_underlay(
    layer: &mut Layer<'_>,
    player: &PlayerBoard<'_>,
    creep: &Creep,
    kind: &CreepKind,
    Pose { at, radius, .. }: Pose,
) {
    let shadow_offset = if kind.flying { vec2(0.7, 1.5) } else { vec2(0.1, 0.25) };
    let shadow = Shape::circle(at + shadow_offset * radius, radius * 1.1).blurred(radius * 0.7);
    layer.draw(shadow.fill(Color::BLACK.alpha(0.7)));
    if player.is_enraged() || kind.boss {
        let color = if player.is_enraged() { palette::DANGER } else { palette::WARNING.alpha(0.5) };
        layer.draw(Shape::glow(at, radius * 3.2).fill(color));
    }
    if creep.sent != 0 {
        let sender = player.color(player.board.versus.attacker);
        layer.draw(Shape::ring(at, radius * 1.42, radius * 0.26).fill(sender));
    }
}

pub(crate) fn body_color(kind: &CreepKind) -> Color {
    Color::hex(match kind.armour_type {
        ArmourType::Light => 0xff8f8a,
        ArmourType::Plated => 0xb4c4d8,
        ArmourType::Warded => 0xd08cff,
        ArmourType::Fortified => 0xdca75c,
    })
}

/// Draws a kind of creep, without health or status effects.
pub(crate) fn draw_body(layer: &mut Layer<'_>, kind: &CreepKind, pose: Pose) {
    let Pose { at, radius, stride, .. } = pose;
    let (color, is_fast) = (body_color(kind), kind.speed_percent.get() >= FAST_PERCENT);
    for side in [-1.0, 1.0] {
        if kind.flying {
            let wing = Shape::polygon(pose.spot(-0.2, side * 1.15), radius * 1.15, 3);
            let wing = pose.turned(wing.stretched(0.75, 1.0), side * (1.85 + 0.25 * stride.sin()));
            layer.draw(pose.outlined(wing.fill(Color::hex(0xdff2ff)).gradient(palette::SKY)));
        } else {
            let foot =
                Shape::circle(pose.spot(side * 0.4 * stride.sin(), side * 0.85), radius * 0.36);
            layer.draw(pose.outlined(foot.fill(color.darken(0.3))));
        }
        if is_fast {
            let streak =
                Shape::line(pose.spot(-1.0, side * 0.4), pose.spot(-1.9, side * 0.4), radius * 0.2);
            layer.draw(streak.fill(color.alpha(0.55)));
        }
        if kind.boss {
            let horn = Shape::polygon(pose.spot(0.95, side * 0.75), radius * 0.75, 3);
            layer
                .draw(pose.outlined(pose.turned(horn.stretched(0.75, 1.0), side * 0.6).fill(BONE)));
        }
    }
    if kind.siege.is_some() {
        let ram = Shape::line(at, pose.spot(1.35, 0.0), radius * 0.45).fill(Color::hex(0x8a5a30));
        let head = Shape::rect(Rect::around(pose.spot(1.4, 0.0), vec2(1.3, 0.6) * radius));
        layer.draw(ram);
        layer.draw(pose.outlined(pose.turned(head.rounded(radius * 0.12), 0.0).fill(BONE)));
    }

    let body = match kind.armour_type {
        ArmourType::Light | ArmourType::Warded => Shape::circle(at, radius),
        ArmourType::Plated => Shape::polygon(at, radius * 1.14, 6),
        ArmourType::Fortified => {
            Shape::rect(Rect::around(at, Vec2::splat(radius * 1.85))).rounded(radius * 0.4)
        }
    };
    let body = pose.turned(body.stretched(if is_fast { 0.8 } else { 1.0 }, 1.0), 0.0);
    layer.draw(pose.outlined(body.fill(color.lighten(0.2)).gradient(color.darken(0.3))));
    draw_accessories(layer, kind, pose);
    for side in [-0.36, 0.36] {
        layer.draw(Shape::circle(pose.spot(0.36, side), radius * 0.29));
        layer.draw(Shape::circle(pose.spot(0.44, side), radius * 0.17).fill(palette::OUTLINE));
    }
}

fn draw_accessories(layer: &mut Layer<'_>, kind: &CreepKind, pose: Pose) {
    let Pose { at, radius, stride, .. } = pose;
    let across = |ahead, half: f32, width: f32| {
        Shape::line(pose.spot(ahead, -half), pose.spot(ahead, half), radius * width)
    };
    match kind.armour_type {
        ArmourType::Light => {}
        ArmourType::Warded => {
            layer
                .draw(pose.turned(Shape::star(pose.spot(-0.38, 0.0), radius * 0.48, 4, 0.35), 0.0));
        }
        ArmourType::Plated | ArmourType::Fortified => {
            for ahead in [-0.15, -0.5] {
                layer.draw(across(ahead, 0.65, 0.12).fill(body_color(kind).darken(0.6)));
            }
        }
    }
    if kind.boss {
        let crown = Shape::star(pose.spot(-0.55, 0.0), radius * 0.72, 5, 0.55).fill(palette::GOLD);
        layer.draw(pose.turned(crown.outline(radius * 0.07, palette::OUTLINE), PI));
    }
    if kind.theft.is_some() {
        layer.draw(across(0.36, 0.62, 0.72).fill(palette::OUTLINE));
        layer.draw(
            pose.outlined(Shape::circle(pose.spot(-0.85, 0.0), radius * 0.6).fill(palette::GOLD)),
        );
    }
    if kind.summon.is_some() {
        for third in [0.0, 1.0, 2.0] {
            let orb = at + Vec2::from_angle(stride * 0.4 + third * TAU / 3.0) * radius * 1.35;
            layer.draw(Shape::glow(orb, radius).fill(palette::ESSENCE));
            layer.draw(Shape::circle(orb, radius * 0.26).fill(palette::ESSENCE.lighten(0.5)));
        }
    }
}

/// Draws ice for a slow, bubbles for poison, and stars for a stun.
fn draw_status_effects(layer: &mut Layer<'_>, player: &PlayerBoard<'_>, creep: &Creep, pose: Pose) {
    let (Pose { at, radius, .. }, now) = (pose, player.now);
    if creep.slow(now) > 0 {
        let ice = Shape::polygon(at, radius * 1.35, 6).fill(palette::SKY.alpha(0.1));
        layer.draw(ice.outline(radius * 0.13, palette::SKY));
    }
    if creep.poison(now) > 0 {
        for (x, y, size) in [(0.85, 0.55, 0.36), (1.15, -0.05, 0.26), (0.95, -0.6, 0.19)] {
            layer.draw(Shape::circle(at + vec2(x, y) * radius, size * radius).fill(POISON));
        }
    }
    if now < creep.stunned_until {
        for (x, y) in [(-0.8, -0.7), (0.0, -1.0), (0.8, -0.7)] {
            layer.draw(
                Shape::star(at + vec2(x, y) * radius, radius * 0.5, 4, 0.4).fill(palette::GOLD),
            );
        }
    }
}

fn draw_health(layer: &mut Layer<'_>, creep: &Creep, Pose { at, radius, .. }: Pose) {
    let share = (creep.health as f32 / creep.max_health.max(1) as f32).min(1.0);
    let size = vec2(radius * 2.2, (2.2 * layer.pixel()).clamp(0.15, 0.3));
    // Over a creep in the top row, the bar would leave the board.
    let y = (at.y - radius * 1.5 - size.y).max(layer.camera().visible().min.y + size.y);
    let bar = Rect::around(vec2(at.x, y), size);
    layer.draw(Shape::rect(bar.inset(-size.y * 0.4)).rounded(size.y * 0.4).fill(palette::OUTLINE));
    let left = Rect::new(bar.min.x, bar.min.y, size.x * share, size.y);
    layer.draw(Shape::rect(left).fill(palette::health(share)));
}
