//! The wave, the timer and the purse.

use egui::{Align, Layout, RichText, Role, Ui, WidgetInfo, vec2};
use gemlock_core::{Frame, Game};
use gemlock_gemtd::state::Phase;
use gemlock_gemtd::{GemTd, TICK_RATE};
use gemlock_shell::theme;

use crate::hud::icon::Icon;
use crate::hud::status;
use crate::play::widgets::{ink, resource_icon, topic};
use crate::play::{GemTdInterface, Table, lore};
use crate::words::countdown;

/// The timer turns red with so many frames left.
const URGENT_FRAMES: u32 = 10 * TICK_RATE;

impl GemTdInterface {
    pub(super) fn show_top_bar(&self, ui: &mut Ui, table: &Table<'_>) {
        let (board, rules) = (table.board, table.rules);
        let slot = |ui: &mut Ui, width: f32, show: &dyn Fn(&mut Ui)| {
            let size = vec2(width, theme::MENU_BAR.y);
            let layout = Layout::left_to_right(Align::Center);
            let filled = |ui: &mut Ui| {
                ui.set_min_size(size);
                show(ui);
            };
            ui.allocate_ui_with_layout(size, layout, filled).response
        };
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 6.0;
            slot(ui, 240.0, &|ui| {
                ui.label(
                    RichText::new(format!("Wave {}", board.player.round))
                        .size(20.0)
                        .color(theme::ACCENT),
                );
                ui.weak(format!(
                    "of {}   {}",
                    rules.last_wave(),
                    table.now.clock(GemTd::TICK_RATE)
                ));
            })
            .on_hover_text("The round that you are in, and the match's clock.");
            slot(ui, 300.0, &|ui| show_timer(ui, table)).on_hover_text(explain_timer(table));
            let purse = [
                (Icon::Lives, "Lives", board.player.lives),
                (Icon::Gold, "Gold", board.player.gold.0),
                (Icon::Lumber, "Lumber", board.player.lumber.into()),
                (Icon::Essence, "Essence", board.player.essence.0),
            ];
            for (icon, name, amount) in
                purse.into_iter().take(if table.is_versus() { 4 } else { 3 })
            {
                let shown = slot(ui, 108.0, &|ui| {
                    ui.add(resource_icon(ui, icon, 20.0));
                    let figure = RichText::new(crate::words::short(amount).to_string()).size(20.0);
                    let spoken =
                        || WidgetInfo::labeled(Role::Label, true, format!("{name} {amount}"));
                    ui.label(figure).widget_info(spoken);
                    ui.label(RichText::new(name.to_lowercase()).small().weak());
                });
                shown.on_hover_ui(|ui| {
                    topic(ui, name);
                    ui.label(explain(table, icon));
                });
            }
        });
    }
}

fn show_timer(ui: &mut Ui, table: &Table<'_>) {
    let (text, color) = status(table.world, table.board);
    let is_urgent = table.time_left().is_some_and(|left| left < URGENT_FRAMES);
    ui.label(RichText::new(text).size(18.0).color(if is_urgent {
        theme::DANGER
    } else {
        ink(color)
    }));
    let (wave, bank) = (table.board.wave, table.board.draft.bank);
    ui.weak(match table.board.phase() {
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
    });
}

fn explain_timer(table: &Table<'_>) -> String {
    match table.time_left() {
        Some(_) => format!(
            "The time left to build. After it, your bank of {} runs down, and is not refilled. Then your \
             remaining gems are placed for you.", lore::seconds(table.board.draft.bank)),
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
