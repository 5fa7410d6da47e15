//! What only spectators see: the scoreboard of the clean view, and who attacks whom.

use egui::{Align2, Frame, Panel, Rect, Ui, vec2};
use gemlock_core::Seat;
use gemlock_gemtd::{TICK_RATE, boards};
use gemlock_renderer::{Camera, Color, Scene, Shape, Vec2};
use gemlock_viewer::{Focus, theme};

use super::commentary::{HEXES, SENDS};
use super::widgets::{Plate, ink, resource_icon};
use super::{GemTdInterface, Table};
use crate::hud::icon::Icon;

/// How long an attack's arrow stays, and how long it takes to reach its target.
const ARROW_S: f32 = 3.0;
const FLIGHT_S: f32 = 0.5;

impl GemTdInterface {
    /// Returns what it leaves free.
    pub(super) fn show_scoreboard(&self, ui: &mut Ui, table: &Table<'_>) -> Rect {
        let panel =
            Panel::top("scoreboard").exact_size(44.0).resizable(false).show_separator_line(false);
        panel.frame(Frame::new().inner_margin(vec2(10.0, 6.0))).show(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.horizontal(|ui| {
                let wave = format!(
                    "Wave {}",
                    boards(table.world).map(|(_, board)| board.player.round).max().unwrap_or(1)
                );
                let plate = Plate::bare(ui, &wave, vec2(140.0, 32.0));
                plate.text(Align2::LEFT_CENTER, [0.0, 0.0], &wave, 19.0, theme::ACCENT);
                plate.text(
                    Align2::RIGHT_CENTER,
                    [-8.0, 1.0],
                    table.now.clock(TICK_RATE),
                    14.0,
                    theme::MUTED,
                );
                let width =
                    (ui.available_width() / table.world.players() as f32 - 4.0).clamp(0.0, 260.0);
                for (seat, board) in boards(table.world) {
                    let (name, lives) = (&self.names[seat.index()], board.player.lives);
                    let is_shown = self.stage.crane.focus() == Focus::Seat(seat);
                    let plate = Plate::new(
                        ui,
                        name,
                        vec2(width, 32.0),
                        !table.world.is_out(seat),
                        is_shown,
                    );
                    plate.clipped_text([7.0, -1.0], name, 13.0, theme::seat(seat), width - 48.0);
                    plate.image(
                        Align2::RIGHT_CENTER,
                        [-5.0, -1.0],
                        &resource_icon(ui, Icon::Lives, 11.0),
                    );
                    plate.text(Align2::RIGHT_CENTER, [-18.0, -1.0], lives, 14.0, theme::TEXT);
                    let share = lives as f32 / table.rules.round.lives.get() as f32;
                    plate.gauge(share, ink(crate::palette::health(share)));
                }
            });
        });
        ui.available_rect_before_wrap()
    }

    /// An arrow from board to board for each recent send and hex.
    pub(super) fn draw_attacks(&self, scene: &mut Scene, table: &Table<'_>) {
        if matches!(self.stage.crane.focus(), Focus::Seat(_)) || table.showing.recent.is_empty() {
            return;
        }
        let mut layer = scene.layer(Camera::pixels(self.stage.crane.viewport()));
        let place = |seat: Option<Seat>| {
            seat.filter(|&seat| self.stage.shows(seat)).map(|seat| self.stage.place(seat))
        };
        for attack in table.showing.recent.iter().filter(|it| [SENDS, HEXES].contains(it.kind)) {
            let age =
                ((table.now - attack.frame) as f32 + 1.0 - table.showing.lag) / TICK_RATE as f32;
            let Some((from, to)) =
                place(attack.seat).zip(place(attack.target)).filter(|_| age < ARROW_S)
            else {
                continue;
            };
            let Some(way) = (to.center() - from.center()).try_normalize() else { continue };
            // Arrows keep to their right, so that two rivals' do not lie on each other.
            let unit = from.size().x / 40.0;
            let aside = way.perp() * unit * if *attack.kind == SENDS { 1.5 } else { 4.0 };
            let [start, end] = [from.center() + way * 8.0 * unit, to.center() - way * 8.0 * unit]
                .map(|end| end + aside);
            let tip = start.lerp(end, (age / FLIGHT_S).min(1.0));
            let ([r, g, b, _], fade) = (attack.kind.color.to_array(), (ARROW_S - age).min(1.0));
            let barbs =
                [2.6, -2.6].map(|turn| tip + Vec2::from_angle(turn).rotate(way) * 2.4 * unit);
            for (width, color) in
                [(0.9 * unit, crate::palette::OUTLINE), (0.45 * unit, Color::rgb(r, g, b))]
            {
                for tail in [start, barbs[0], barbs[1]] {
                    layer.draw(Shape::line(tail, tip, width).fill(color).alpha(fade));
                }
            }
        }
    }
}
