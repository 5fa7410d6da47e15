//! What is coming: the odds of the next gems, the waves, and the rivals' attacks.

use egui::{Align2, Ui, vec2};
use gemlock_core::Choice;
use gemlock_gemtd::state::Phase;
use gemlock_gemtd::{Outlook, Quality, SendKind};
use gemlock_viewer::theme;

use super::{Card, column_width, gauge, section, tooltip_title};
use crate::context::SeatContext;
use crate::format::{abbreviated, title};
use crate::{descriptions, icons, palette};

/// The heights that the layout reckons with, spacing included.
const TITLE_HEIGHT: f32 = 21.0;
const WAVE_HEIGHT: f32 = 46.0;
const ODDS_HEIGHT: f32 = TITLE_HEIGHT + 40.0;

const MAX_WAVES: usize = 6;

/// Shows the attacks, the gauge and the next wave, and as much more as fits above `bottom`.
pub(super) fn show(ui: &mut Ui, cx: &SeatContext<'_>, outlook: Option<Outlook>, bottom: f32) {
    if cx.is_versus() {
        show_incoming(ui, cx);
    } else {
        let whose = if cx.is_own { "Your path" } else { "Path" };
        section(ui, &format!("{whose}: {:.0} cells", cx.maze_length(cx.seat)))
            .on_hover_text("How far creeps that walk have to go on this board.");
    }
    if let Some(outlook) = outlook {
        gauge::show(ui, cx, outlook);
    }
    let room = bottom - ui.cursor().top() - TITLE_HEIGHT;
    let has_odds = room >= WAVE_HEIGHT + ODDS_HEIGHT;
    let room = if has_odds { room - ODDS_HEIGHT } else { room };
    show_waves(ui, cx, ((room / WAVE_HEIGHT) as usize).clamp(1, MAX_WAVES));
    if has_odds {
        show_odds(ui, cx);
    }
}

fn show_odds(ui: &mut Ui, cx: &SeatContext<'_>) {
    let rules = cx.rules;
    let odds = rules.odds(cx.board.player.round, cx.board.hero.level);
    section(ui, "Quality odds");
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let size = vec2(column_width(ui, odds.len()), 38.0);
        for (&quality, percent) in Quality::ALL.iter().zip(odds) {
            let name = title(quality.name());
            let card = Card::new(ui, &format!("{name} {percent}%"), size, percent > 0, false);
            card.text(Align2::CENTER_TOP, [0.0, 2.0], format!("{percent}%"), 14.0, theme::TEXT);
            card.text(Align2::CENTER_BOTTOM, [0.0, -6.0], &name, 10.0, theme::MUTED);
            card.progress_bar(1.0, palette::to_egui(palette::quality(quality)));
            card.tooltip(|ui| {
                let power = rules.quality.damage_percent[quality.index()].get() as f32 / 100.0;
                let waves = rules.draft.waves_per_row.get();
                let levels = rules.draft.hero_levels_per_row.get();
                tooltip_title(ui, format!("{name}: {percent}% of new gems"));
                ui.label(format!(
                    "It does {power}× a gem's base damage. The odds improve every {waves} waves and \
                     every {levels} hero levels."
                ));
            });
        }
    });
}

/// The next `count` waves that the subject has not cleared.
pub(super) fn show_waves(ui: &mut Ui, cx: &SeatContext<'_>, count: usize) {
    let SeatContext { rules, board, .. } = *cx;
    let first = board.player.round + u8::from(board.phase() == Phase::Cleared);
    section(ui, "Coming");
    for number in (first..=rules.last_wave()).take(count) {
        let wave = rules.wave(number);
        let kind = &rules.creeps[rules.creep_named(&wave.creep)];
        let name = format!("Wave {number}: {} × {}", kind.count.get(), title(&wave.creep));
        let card = Card::plain(ui, &name, vec2(ui.available_width(), WAVE_HEIGHT - 2.0));
        let width = ui.available_width() - 46.0;
        let color = if number == board.player.round { theme::ACCENT } else { theme::TEXT };
        let health = abbreviated(cx.game.creep_health(kind, number));
        let stats = format!("{health} health · {} armour", kind.armour(wave));
        card.image(Align2::LEFT_TOP, [0.0, 2.0], &icons::creep(ui, kind, 40.0));
        card.clipped_text([46.0, -14.0], &name, 14.0, color, width);
        card.clipped_text([46.0, 1.0], &stats, 11.5, theme::MUTED, width);
        let traits = descriptions::creep_traits(kind);
        card.clipped_text([46.0, 14.0], &traits, 11.5, theme::WARNING, width);
        card.tooltip(|ui| {
            tooltip_title(ui, format!("Wave {number}: {}", title(&wave.creep)));
            ui.label(descriptions::creep(rules, kind, number));
        });
    }
}

/// The sends and hexes that affect the subject's current wave.
fn show_incoming(ui: &mut Ui, cx: &SeatContext<'_>) {
    let SeatContext { board, rules, .. } = *cx;
    let has_wave = !matches!(board.phase(), Phase::Cleared | Phase::Fallen);
    let sends = SendKind::ALL.iter().zip(board.versus.incoming);
    let sends: Vec<_> = sends.filter(|&(_, count)| count > 0 && has_wave).collect();
    let hexes = cx.active_hexes();
    match sends.is_empty() {
        true => section(ui, "Incoming"),
        false => section(ui, &format!("Incoming from {}", cx.name(board.versus.attacker))),
    };
    if sends.is_empty() && hexes.is_empty() {
        let card = Card::plain(ui, "No sends or hexes", vec2(ui.available_width(), 26.0));
        card.text(Align2::LEFT_CENTER, [0.0, 0.0], "No sends or hexes", 13.0, theme::MUTED);
        return;
    }
    ui.spacing_mut().item_spacing.x = 2.0;
    // Chips shrink until every kind of send fits on one row.
    let width = column_width(ui, (sends.len() + hexes.len()).clamp(4, SendKind::COUNT));
    ui.horizontal_wrapped(|ui| {
        let chip = |ui: &mut Ui, name: &str, image, amount: String| {
            let card = Card::new(ui, &format!("Incoming {name}"), vec2(width, 26.0), true, false);
            card.image(Align2::LEFT_CENTER, [0.0, 0.0], &image);
            card.text(
                Align2::RIGHT_CENTER,
                [-2.0, 0.0],
                amount,
                (width / 4.0).clamp(11.0, 13.0),
                theme::WARNING,
            );
            card
        };
        for (&send, count) in sends {
            let kind = cx.sent_creep(send);
            let (name, creeps) = (title(send.name()), u32::from(count) * kind.count.get());
            chip(ui, send.name(), icons::creep(ui, kind, 20.0), format!("×{creeps}")).tooltip(
                |ui| {
                    tooltip_title(ui, format!("{name}: {creeps} more creeps in this wave"));
                    ui.label(descriptions::creep(rules, kind, board.player.round));
                },
            );
        }
        for (hex, left) in hexes {
            chip(ui, hex.name(), icons::hex(ui, hex, 16.0), format!("{left} s")).tooltip(|ui| {
                tooltip_title(ui, title(hex.name()));
                ui.label(format!("{}.", descriptions::hex(rules, hex)));
            });
        }
    });
}
