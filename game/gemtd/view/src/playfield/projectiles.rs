//! Projectiles in flight.

use gemlock_renderer::{Layer, Shape};

use super::PlayerBoard;
use super::{cell_center, gem, is_detailed, point};

const TRAIL_CELLS: f32 = 0.9;

pub(super) fn draw(layer: &mut Layer<'_>, player: &PlayerBoard<'_>) {
    let PlayerBoard { board, cache, rules, .. } = player;
    for shot in board.projectiles.iter() {
        let Some(tower) = board.towers.get(usize::from(shot.tower)) else { continue };
        let target = match board.creeps.binary_search_by_key(&shot.target, |creep| creep.id) {
            Ok(creep) => cache.route(shot.airborne.get()).position(player.progress(creep)),
            Err(_) => cache.route(shot.airborne.get()).position(shot.aim),
        };
        let (from, to) = (cell_center(tower.cell), point(target));
        // The projectile hits in the step from frame `lands_at`, so that is the last frame to show it.
        let left = (shot.lands_at - player.now) as f32 + 0.5 + player.lag;
        let head = to.lerp(from, (left / f32::from(shot.flight.max(1))).min(1.0));
        let tail = head.move_towards(from, TRAIL_CELLS);

        let color = gem::tower_color(rules, tower);
        let radius = (0.8 * layer.pixel()).max(0.1) * if shot.critical.get() { 1.7 } else { 1.0 };
        layer.draw(Shape::line(tail, head, radius).fill(color.alpha(0.55)).additive());
        if is_detailed(layer, 2.0) {
            layer.draw(Shape::glow(head, radius * 5.0).fill(color));
        }
        layer.draw(Shape::circle(head, radius).fill(color.lighten(0.7)));
    }
}
