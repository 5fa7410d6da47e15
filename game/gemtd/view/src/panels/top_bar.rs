//! The top bar: the wave, the timer and the subject's resources.

use egui::{Align2, Color32, Ui, vec2};
use gemlock_core::Frame;
use gemlock_gemtd::TICK_RATE;
use gemlock_gemtd::state::Phase;
use gemlock_viewer::theme;

use super::{Card, tooltip_title};
use crate::context::SeatContext;
use crate::format::{abbreviated, countdown};
use crate::icons::{self, Resource};
use crate::{descriptions, palette};

/// The build timer turns red when fewer frames than this are left.
const URGENT_FRAMES: u32 = 10 * TICK_RATE;

pub(super) fn show(ui: &mut Ui, cx: &SeatContext<'_>) {
    show_wave(ui, cx);

    let (status, color) = descriptions::board_status(cx.world, cx.board);
    let is_urgent = cx.time_left().is_some_and(|left| left < URGENT_FRAMES);
    let color = if is_urgent { theme::DANGER } else { palette::to_egui(color) };
    let card = slot(ui, &status, 298.0);
    paint_value(&card, 0.0, &status, color, &remark(cx));
    card.tooltip(|ui| {
        ui.label(explain_timer(cx));
    });

    let player = &cx.board.player;
    let resources = [
        (Resource::Lives, "Lives", player.lives),
        (Resource::Gold, "Gold", player.gold.0),
        (Resource::Lumber, "Lumber", player.lumber.into()),
        (Resource::Essence, "Essence", player.essence.0),
    ];
    for (resource, name, amount) in resources.into_iter().take(if cx.is_versus() { 4 } else { 3 }) {
        let card = slot(ui, &format!("{name} {amount}"), 108.0);
        card.image(Align2::LEFT_CENTER, [0.0, 0.0], &icons::resource(ui, resource, 20.0));
        let amount = abbreviated(amount).to_string();
        paint_value(&card, 25.0, &amount, theme::TEXT, &name.to_lowercase());
        card.tooltip(|ui| {
            tooltip_title(ui, name);
            ui.label(explain(cx, resource));
        });
    }
}

/// The subject's wave and the match's clock.
pub(super) fn show_wave(ui: &mut Ui, cx: &SeatContext<'_>) {
    let wave = format!("Wave {}", cx.board.player.round);
    let remark = format!("of {}   {}", cx.rules.last_wave(), cx.now.clock(TICK_RATE));
    let card = slot(ui, &wave, 238.0);
    paint_value(&card, 0.0, &wave, theme::ACCENT, &remark);
    card.tooltip(|ui| {
        ui.label("The round that you are in, and the match's clock.");
    });
}

fn slot(ui: &mut Ui, name: &str, width: f32) -> Card {
    Card::plain(ui, name, vec2(width, theme::MENU_BAR.y))
}

/// Paints a large value at `x`, and a small remark after it.
fn paint_value(card: &Card, x: f32, value: &str, color: Color32, remark: &str) {
    let width = card.text(Align2::LEFT_CENTER, [x, 0.0], value, 19.0, color).width();
    card.text(Align2::LEFT_CENTER, [x + width + 7.0, 1.0], remark, 13.0, theme::MUTED);
}

fn remark(cx: &SeatContext<'_>) -> String {
    let (wave, bank) = (cx.board.wave, cx.board.draft.bank);
    match cx.board.phase() {
        _ if cx.world.is_over() => String::new(),
        Phase::Build if cx.time_left() > Some(0) && bank > 0 => {
            format!("+ {} in the bank", countdown(bank))
        }
        Phase::Wave if cx.now < wave.enrages_at => {
            format!("enrage in {}", countdown(wave.enrages_at - cx.now))
        }
        Phase::Ready | Phase::Cleared
            if cx.world.players() > 1 && (wave.starts_at == Frame(0) || wave.creeps > 0) =>
        {
            "waiting for the others".into()
        }
        _ => String::new(),
    }
}

fn explain_timer(cx: &SeatContext<'_>) -> String {
    match cx.time_left() {
        Some(_) => format!(
            "The time left to build. After it, your bank of {} runs down, and is not refilled. Then your \
             remaining gems are placed for you.", descriptions::seconds(cx.board.draft.bank)),
        None if cx.is_before_wave() => "The wave starts when everyone is ready.".into(),
        None => "The creeps that are alive or yet to come. Those that outlast the clock enrage: they run faster \
            and cost more lives. A fast clear earns score and, in Versus, essence.".into(),
    }
}

fn explain(cx: &SeatContext<'_>, resource: Resource) -> String {
    let board = cx.board;
    match resource {
        Resource::Lives if cx.game.side_of(cx.seat).count() > 1 => {
            "Your team shares them. Creeps that reach any of its exits take lives.".into()
        }
        Resource::Lives => "Creeps that reach the exit take lives. At none, you are out.".into(),
        Resource::Gold if cx.is_versus() => {
            format!(
                "Buys upgrades. Kills pay it, and your sends bring {} at the start of each round.",
                board.versus.income
            )
        }
        Resource::Gold => {
            "Buys upgrades. Kills pay it, with a bonus for a wave without a leak.".into()
        }
        Resource::Lumber => "The gems that are still to be placed in this round.".into(),
        Resource::Maze => "How far creeps that walk have to go on this board.".into(),
        Resource::Essence => format!(
            "Buys sends and hexes. You get {} each round, and up to {} more for a fast clear.{}",
            board.essence_income(cx.rules),
            cx.rules.versus.fast_clear_essence.get(),
            (cx.rules.versus.kept_essence).map_or(String::new(), |kept| format!(
                " At most {kept} is carried into the next round."
            ))
        ),
    }
}
