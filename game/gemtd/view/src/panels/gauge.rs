//! The gauge: a board's strength against what is coming, on the ground and in the air.

use egui::{Align2, Color32, Rect, Ui, vec2};
use gemlock_gemtd::{Gauge, Outlook};
use gemlock_viewer::theme;

use super::{Card, section, tooltip_title};
use crate::context::SeatContext;
use crate::descriptions;
use crate::format::abbreviated;

/// The bar is full at this percent, so that an even fight is at its middle.
const FULL_PERCENT: u32 = 200;

/// Within this many points of 100%, the estimate is too rough to tell.
const MARGIN_PERCENT: u32 = 20;

pub(super) fn show(ui: &mut Ui, cx: &SeatContext<'_>, outlook: Outlook) {
    section(ui, "Strength against the wave");
    for (layer, gauge) in [("Ground", outlook.ground), ("Air", outlook.air)] {
        if let Some(gauge) = gauge {
            show_row(ui, cx, layer, gauge);
        }
    }
}

fn show_row(ui: &mut Ui, cx: &SeatContext<'_>, layer: &str, gauge: Gauge) {
    let (percent, is_now) = (gauge.percent(), gauge.wave == cx.board.player.round);
    let (word, color) = verdict(percent);
    let name = if is_now { layer.to_owned() } else { format!("{layer} in {}", gauge.wave) };
    let figure = if percent < 1000 {
        format!("{percent}%")
    } else {
        format!("{}×", abbreviated(percent / 100))
    };
    let card =
        Card::plain(ui, &format!("{name}: {figure}, {word}"), vec2(ui.available_width(), 16.0));
    let color = if is_now { color } else { color.gamma_multiply(0.6) };
    card.text(
        Align2::LEFT_CENTER,
        [0.0, 0.0],
        &name,
        12.0,
        if is_now { theme::TEXT } else { theme::MUTED },
    );
    card.text(Align2::RIGHT_CENTER, [0.0, 0.0], format!("{word} {figure}"), 12.0, color);

    let row = card.rect();
    let bar =
        Rect::from_x_y_ranges(row.left() + 74.0..=row.right() - 68.0, row.shrink(4.0).y_range());
    let share = percent.min(FULL_PERCENT) as f32 / FULL_PERCENT as f32;
    ui.painter().rect_filled(bar, 2, theme::BACKDROP);
    ui.painter().rect_filled(bar.with_max_x(bar.left() + bar.width() * share), 2, color);
    ui.painter().vline(bar.center().x, bar.expand(2.0).y_range(), (1.0, theme::TEXT));
    card.tooltip(|ui| {
        tooltip_title(ui, format!("{layer}, wave {}: {figure}", gauge.wave));
        let [damage, health] = [gauge.damage, gauge.health].map(abbreviated);
        ui.label(format!(
            "These towers can deal about {damage} damage to creeps of {health} health, known sends \
             included. If all got through, they would take {}.",
            descriptions::lives(gauge.lives)
        ));
        ui.weak("A rough estimate. It leaves out hexes, active abilities, the meteor and siege.");
    });
}

fn verdict(percent: u32) -> (&'static str, Color32) {
    match percent {
        _ if percent.abs_diff(100) < MARGIN_PERCENT => ("close", theme::WARNING),
        ..100 => ("leaks", theme::DANGER),
        _ => ("holds", theme::GOOD),
    }
}
