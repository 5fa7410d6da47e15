//! The wave, the timer and the purse.

use egui::{Align2, Ui, vec2};
use gemlock_core::Frame;
use gemlock_gemtd::TICK_RATE;
use gemlock_gemtd::state::Phase;
use gemlock_viewer::theme;

use crate::format::{abbreviated, countdown};
use crate::hud::icon::Icon;
use crate::hud::status;
use crate::play::widgets::{Plate, ink, resource_icon, topic};
use crate::play::{GemTdInterface, Table, descriptions};

/// The timer turns red with so many frames left.
const URGENT_FRAMES: u32 = 10 * TICK_RATE;

impl GemTdInterface {
    pub(super) fn show_top_bar(&self, ui: &mut Ui, table: &Table<'_>) {
        let (board, rules) = (table.board, table.rules);
        let slot =
            |ui: &mut Ui, name: &str, width| Plate::bare(ui, name, vec2(width, theme::MENU_BAR.y));
        // A large text, and a small one after it.
        let write = |plate: &Plate, x: f32, (text, color): (&str, _), remark: &str| {
            let width = plate.text(Align2::LEFT_CENTER, [x, 0.0], text, 19.0, color).width();
            plate.text(Align2::LEFT_CENTER, [x + width + 7.0, 1.0], remark, 13.0, theme::MUTED);
        };
        ui.horizontal(|ui| {
            let wave = format!("Wave {}", board.player.round);
            let plate = slot(ui, &wave, 238.0);
            write(
                &plate,
                0.0,
                (&wave, theme::ACCENT),
                &format!("of {}   {}", rules.last_wave(), table.now.clock(TICK_RATE)),
            );
            plate.explained(None::<&str>, |ui| {
                drop(ui.label("The round that you are in, and the match's clock."))
            });

            let (text, color) = status(table.world, board);
            let is_urgent = table.time_left().is_some_and(|left| left < URGENT_FRAMES);
            let plate = slot(ui, &text, 298.0);
            write(
                &plate,
                0.0,
                (&text, if is_urgent { theme::DANGER } else { ink(color) }),
                &remark(table),
            );
            plate.explained(None::<&str>, |ui| drop(ui.label(explain_timer(table))));

            let purse = [
                (Icon::Lives, "Lives", board.player.lives),
                (Icon::Gold, "Gold", board.player.gold.0),
                (Icon::Lumber, "Lumber", board.player.lumber.into()),
                (Icon::Essence, "Essence", board.player.essence.0),
            ];
            for (icon, name, amount) in
                purse.into_iter().take(if table.is_versus() { 4 } else { 3 })
            {
                let plate = slot(ui, &format!("{name} {amount}"), 108.0);
                plate.image(Align2::LEFT_CENTER, [0.0, 0.0], &resource_icon(ui, icon, 20.0));
                write(
                    &plate,
                    25.0,
                    (&abbreviated(amount).to_string(), theme::TEXT),
                    &name.to_lowercase(),
                );
                plate.explained(None::<&str>, |ui| {
                    topic(ui, name);
                    ui.label(explain(table, icon));
                });
            }
        });
    }
}

fn remark(table: &Table<'_>) -> String {
    let (wave, bank) = (table.board.wave, table.board.draft.bank);
    match table.board.phase() {
        _ if table.world.is_over() => String::new(),
        Phase::Build if table.time_left() > Some(0) && bank > 0 => {
            format!("+ {} in the bank", countdown(bank))
        }
        Phase::Wave if table.now < wave.enrages_at => {
            format!("enrage in {}", countdown(wave.enrages_at - table.now))
        }
        Phase::Ready | Phase::Cleared
            if table.world.players() > 1 && (wave.starts_at == Frame(0) || wave.creeps > 0) =>
        {
            "waiting for the others".into()
        }
        _ => String::new(),
    }
}

fn explain_timer(table: &Table<'_>) -> String {
    match table.time_left() {
        Some(_) => format!(
            "The time left to build. After it, your bank of {} runs down, and is not refilled. Then your \
             remaining gems are placed for you.", descriptions::seconds(table.board.draft.bank)),
        None if table.is_before_wave() => "The wave starts when everyone is ready.".into(),
        None => "The creeps that are alive or yet to come. Those that outlast the clock enrage: they run faster \
            and cost more lives. A fast clear earns score and, in Versus, essence.".into(),
    }
}

fn explain(table: &Table<'_>, icon: Icon) -> String {
    let board = table.board;
    match icon {
        Icon::Lives => "Creeps that reach the exit take lives. At none, you are out.".into(),
        Icon::Gold if table.is_versus() => {
            format!(
                "Buys upgrades. Kills pay it, and your sends bring {} at the start of each round.",
                board.versus.income
            )
        }
        Icon::Gold => "Buys upgrades. Kills pay it, with a bonus for a wave without a leak.".into(),
        Icon::Lumber => "The gems that are still to be placed in this round.".into(),
        Icon::Essence => format!(
            "Buys sends and hexes. You get {} each round, and up to {} more for a fast clear.",
            board.essence_income(table.rules),
            table.rules.versus.fast_clear_essence.get()
        ),
    }
}
