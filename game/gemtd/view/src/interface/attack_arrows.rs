//! Arrows from board to board, which show a spectator the recent sends and hexes.

use gemlock_core::Seat;
use gemlock_gemtd::TICK_RATE;
use gemlock_renderer::{Camera, Color, Scene, Shape, Vec2};
use gemlock_viewer::Focus;

use crate::commentary::{HEXES, SENDS};
use crate::context::SeatContext;
use crate::scene::CameraRig;

/// How long an arrow stays.
const ARROW_S: f32 = 3.0;
/// How long an arrow takes to reach its target.
const FLIGHT_S: f32 = 0.5;

pub(super) fn draw(scene: &mut Scene, cx: &SeatContext<'_>, camera: &CameraRig) {
    if matches!(camera.focus(), Focus::Seat(_)) || cx.showing.recent.is_empty() {
        return;
    }
    let mut layer = scene.layer(Camera::pixels(camera.viewport()));
    let board_rect = |seat: Option<Seat>| {
        seat.filter(|&seat| camera.shows(seat)).map(|seat| camera.board_rect(seat))
    };
    for attack in cx.showing.recent.iter().filter(|it| [SENDS, HEXES].contains(it.kind)) {
        let age = ((cx.now - attack.frame) as f32 + 1.0 - cx.showing.lag) / TICK_RATE as f32;
        let Some((from, to)) =
            board_rect(attack.seat).zip(board_rect(attack.target)).filter(|_| age < ARROW_S)
        else {
            continue;
        };
        let Some(direction) = (to.center() - from.center()).try_normalize() else { continue };
        // Arrows keep to their right, so that opposite ones do not overlap.
        let unit = from.size().x / 40.0;
        let aside = direction.perp() * unit * if *attack.kind == SENDS { 1.5 } else { 4.0 };
        let [start, end] =
            [from.center() + direction * 8.0 * unit, to.center() - direction * 8.0 * unit]
                .map(|end| end + aside);
        let tip = start.lerp(end, (age / FLIGHT_S).min(1.0));
        let ([r, g, b, _], fade) = (attack.kind.color.to_array(), (ARROW_S - age).min(1.0));
        let barbs =
            [2.6, -2.6].map(|turn| tip + Vec2::from_angle(turn).rotate(direction) * 2.4 * unit);
        for (width, color) in
            [(0.9 * unit, crate::palette::OUTLINE), (0.45 * unit, Color::rgb(r, g, b))]
        {
            for tail in [start, barbs[0], barbs[1]] {
                layer.draw(Shape::line(tail, tip, width).fill(color).alpha(fade));
            }
        }
    }
}
