//! Draws towers, and the markers for new, worn, strained, disabled and activated ones.

use std::f32::consts::TAU;

use gemlock_core::Frame;
use gemlock_gemtd::ActiveKind;
use gemlock_gemtd::ruleset::frames;
use gemlock_renderer::{Color, Layer, Shape, Vec2, vec2};

use super::PlayerBoard;
use super::{cell_center, gem, is_detailed};
use crate::palette;

/// How long the ring of a blast or a freeze takes to spread.
const SHOCKWAVE_FRAMES: u32 = 12;

pub(super) fn draw(layer: &mut Layer<'_>, player: &PlayerBoard<'_>) {
    let towers = &player.board.towers;
    for tower in towers.iter() {
        gem::draw_glow(layer, player.rules, tower, cell_center(tower.cell), 1.0);
        if tower.fresh.get() {
            layer.draw(Shape::glow(cell_center(tower.cell), 1.8).fill(Color::WHITE.alpha(0.25)));
        }
    }
    for tower in towers.iter() {
        gem::draw_plinth(layer, tower.quality.get(), cell_center(tower.cell), 1.0);
    }
    // Special towers overhang their cells, so they go on top.
    for special in [false, true] {
        for tower in towers.iter().filter(|tower| tower.recipe().is_some() == special) {
            gem::draw(layer, player.rules, tower, cell_center(tower.cell), 1.0);
        }
    }
}

pub(super) fn draw_status(layer: &mut Layer<'_>, player: &PlayerBoard<'_>) {
    for (index, tower) in player.board.towers.iter().enumerate() {
        let at = cell_center(tower.cell);
        if tower.disabled.get() {
            for arm in [vec2(0.3, 0.3), vec2(0.3, -0.3)] {
                layer.draw(Shape::line(at - arm, at + arm, 0.15).fill(palette::DANGER));
            }
        } else if tower.fresh.get() {
            draw_fresh(layer, at);
        } else if let Some(turret) = player.board.turrets.get(index) {
            if turret.is_strained() {
                draw_strain(layer, at);
            }
            draw_wear(layer, player, turret.wear, at);
            draw_active(layer, player, index, turret.activated_at);
        }
    }
}

/// Draws white brackets around one of this round's gems.
fn draw_fresh(layer: &mut Layer<'_>, at: Vec2) {
    let width = layer.pixel().max(0.09);
    for side in [vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0)] {
        let corner = at + side * 0.52;
        for arm in [Vec2::X, Vec2::Y] {
            layer.draw(Shape::line(corner, corner - side * arm * 0.28, width));
        }
    }
}

/// Draws two chevrons that point down, over a shaded gem.
fn draw_strain(layer: &mut Layer<'_>, at: Vec2) {
    layer.draw(Shape::circle(at, 0.55).fill(Color::BLACK.alpha(0.55)));
    for tip in [at + vec2(0.0, 0.05), at + vec2(0.0, 0.33)] {
        for side in [-0.3, 0.3] {
            layer.draw(Shape::line(tip, tip + vec2(side, -0.28), 0.13).fill(palette::WARNING));
        }
    }
}

fn draw_wear(layer: &mut Layer<'_>, player: &PlayerBoard<'_>, wear: u8, at: Vec2) {
    if wear > 0 && is_detailed(layer, 1.0) {
        let share = f32::from(wear) / player.rules.combat.tower_durability.get() as f32;
        layer.draw(Shape::arc(at, 0.5, 0.1, 0.0, TAU * share).fill(palette::DANGER));
    }
}

fn draw_active(layer: &mut Layer<'_>, player: &PlayerBoard<'_>, index: usize, since: Frame) {
    let tower = &player.board.towers[index];
    let Some(special) = (since != Frame(0)).then(|| tower.special(player.rules)).flatten() else {
        return;
    };
    let (age, at) = (player.now - since, cell_center(tower.cell));
    let color = match special.active.kind {
        ActiveKind::Frenzy if age < frames(special.active.seconds) => {
            let spin = (age as f32 - player.lag) * 0.3;
            for start in [spin, spin + TAU / 2.0] {
                layer.draw(Shape::arc(at, 0.95, 0.12, start, 2.0).fill(palette::WARNING));
            }
            return;
        }
        ActiveKind::Blast if age < SHOCKWAVE_FRAMES => palette::WARNING,
        ActiveKind::Freeze if age < SHOCKWAVE_FRAMES => palette::SKY,
        _ => return,
    };
    let spread = ((age + 1) as f32 - player.lag).max(0.0) / SHOCKWAVE_FRAMES as f32;
    let radius = player.cache.stats()[index].range.to_f32() * spread;
    layer.draw(
        Shape::ring(at, radius, 0.25).blurred(0.3).fill(color).alpha(1.1 - spread).additive(),
    );
}
