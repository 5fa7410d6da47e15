//! The Towers tab: the selected towers and stones, or an overview if nothing is selected.

use std::collections::BTreeMap;

use egui::{Align2, Ui, vec2};
use gemlock_core::Choice;
use gemlock_gemtd::state::Tower;
use gemlock_gemtd::{Priority, Quality, Refusal, Track};
use gemlock_viewer::theme;

use super::{
    Card, DamageMeter, PanelIo, column_width, draft, offers, section, skills, tooltip_title,
    tower_heading, upgrades,
};
use crate::context::SeatContext;
use crate::format::{abbreviated, title};
use crate::state::{Intent, PlayerAction, Selection, Tool, TowerType};
use crate::{actions, descriptions, icons, palette};

const OVERVIEW_DAMAGE_ROWS: usize = 7;

pub(super) fn show(ui: &mut Ui, io: &mut PanelIo<'_>, meter: &DamageMeter) {
    let PanelIo { cx, state, keys, .. } = *io;
    if state.tool() == Tool::Recut && skills::show_recut_choice(ui, io) {
        return;
    }
    offers::show(ui, io);
    let (board, selected) = (cx.board, state.selection().towers(cx.board));
    match selected[..] {
        [] if state.selection().is_empty() => return show_overview(ui, io, meter),
        [] => {}
        [at] => show_stats(ui, cx, at),
        _ => {
            section(ui, &format!("{} towers", selected.len()));
            show_types(ui, io, selected.iter().map(|&at| &board.towers[at]));
        }
    }
    if cx.must_keep() && cx.is_own && state.selection().fresh_gem(board).is_some() {
        let button = theme::primary(keys.titled("Keep this gem", &actions::KEEP));
        io.on_click(ui.add_sized([ui.available_width(), 28.0], button), PlayerAction::Keep);
    }
    if !selected.is_empty() {
        show_priorities(ui, io);
        for &track in Track::ALL {
            upgrades::show(ui, io, track, &selected);
        }
        show_active_ability(ui, io);
    }
    show_stones(ui, io);
}

fn show_overview(ui: &mut Ui, io: &mut PanelIo<'_>, meter: &DamageMeter) {
    let PanelIo { cx, keys, .. } = *io;
    let SeatContext { rules, board, .. } = *cx;
    // While an open draft is being placed, its queue shows the round's gems.
    let listed = board.fresh_gems().filter(|_| !cx.is_drafting_openly());
    if listed.clone().next().is_some() {
        section(ui, "This round's gems");
    }
    for (at, gem) in listed {
        let (name, stats) = (descriptions::tower_name(rules, gem), &cx.cache.stats()[at]);
        let size = vec2(ui.available_width(), 34.0);
        let card = Card::new(ui, &format!("Gem {at}: {name}"), size, true, false);
        card.image(Align2::LEFT_CENTER, [4.0, 0.0], &icons::tower(ui, rules, gem, 26.0));
        card.clipped_text([38.0, -7.0], &name, 13.0, theme::TEXT, 260.0);
        card.clipped_text([38.0, 8.0], &descriptions::summary(stats), 11.0, theme::MUTED, 264.0);
        let response = card.tooltip(|ui| tower_heading(ui, rules, gem, stats));
        io.on_click(response, Intent::Select(Selection::of([gem.cell])));
    }
    draft::show_possible(ui, io);
    if board.towers.is_empty() {
        ui.add_space(6.0);
        ui.weak(match cx.can_build() {
            true => "Click a free cell to place a gem.",
            false => "There are no towers yet.",
        });
        return;
    }
    if cx.is_drafting_openly() {
        return;
    }
    section(ui, "Select by type").on_hover_text(keys.titled("All towers", &actions::SELECT_ALL));
    show_types(ui, io, board.towers.iter());
    if !cx.is_before_wave() {
        section(ui, "Most damage");
        meter.show_selectable(ui, io, OVERVIEW_DAMAGE_ROWS);
    }
}

/// A button for each type among `towers`, which selects those of that type.
fn show_types<'a>(ui: &mut Ui, io: &mut PanelIo<'_>, towers: impl Iterator<Item = &'a Tower>) {
    let (rules, mut types) = (io.cx.rules, BTreeMap::<_, Vec<_>>::new());
    for tower in towers {
        types.entry(TowerType::of(tower)).or_default().push(tower);
    }
    let size = vec2(column_width(ui, 5), 32.0);
    ui.horizontal_wrapped(|ui| {
        for towers in types.into_values() {
            let sample = Tower { quality: Quality::Normal.into(), ..*towers[0] };
            let (name, count) = (descriptions::type_name(rules, &sample), towers.len());
            let card = Card::new(ui, &format!("All {name}"), size, true, false);
            card.image(Align2::LEFT_CENTER, [3.0, 0.0], &icons::tower(ui, rules, &sample, 26.0));
            card.text(Align2::RIGHT_CENTER, [-6.0, 0.0], count, 14.0, theme::TEXT);
            let tooltip = format!("Select these {count} × {name}");
            if card.into_response().on_hover_text(tooltip).clicked() {
                io.emit(Intent::Select(Selection::of(towers.iter().map(|tower| tower.cell))));
            }
        }
    });
}

fn show_stats(ui: &mut Ui, cx: &SeatContext<'_>, at: usize) {
    let (tower, turret, stats) =
        (&cx.board.towers[at], cx.board.turrets[at], &cx.cache.stats()[at]);
    ui.add_space(2.0);
    tower_heading(ui, cx.rules, tower, stats);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(12.0, 0.0);
        ui.spacing_mut().interact_size.y = 17.0;
        let mut show_stat = |name: &str, value: &str, tooltip: &str| {
            let mut job = egui::text::LayoutJob::default();
            for (text, gap, color) in [(name, 0.0, theme::MUTED), (value, 4.0, theme::TEXT)] {
                let format = egui::TextFormat::simple(egui::FontId::proportional(13.0), color);
                job.append(text, gap, format);
            }
            ui.add(egui::Label::new(job).extend()).on_hover_text(tooltip);
        };
        for stat in descriptions::stat_list(stats) {
            show_stat(stat.name, &stat.value, stat.tooltip);
        }
        let (damage, kills) = (abbreviated(turret.damage).to_string(), turret.kills.to_string());
        show_stat("Dealt", &damage, "The health that it has taken in the whole match.");
        show_stat("Kills", &kills, "The creeps that it has killed in the whole match.");
    });
    show_resonance(ui, cx, tower);
    if tower.disabled.get() {
        ui.colored_label(theme::DANGER, Refusal::Disabled.to_string());
    } else if let Some(strain) = cx.rules.strain.as_ref().filter(|_| turret.is_strained()) {
        ui.colored_label(theme::WARNING, "Strained until the wave ends")
            .on_hover_text(descriptions::strain(strain));
    }
}

/// What a tower gains from the gems around it, and which types those are.
fn show_resonance(ui: &mut Ui, cx: &SeatContext<'_>, tower: &Tower) {
    let (rules, towers) = (cx.rules, &cx.board.towers);
    let Some(resonance) = &rules.resonance else { return };
    let (text, color) = match tower.resonance_percent(rules, towers) {
        0 => ("No resonance".into(), theme::MUTED),
        percent => (format!("Resonance +{percent}%"), palette::to_egui(palette::RESONANCE)),
    };
    let card = Card::plain(ui, &text, vec2(ui.available_width(), 16.0));
    let mut x = card.text(Align2::LEFT_CENTER, [0.0, 0.0], &text, 13.0, color).width() + 6.0;
    for gem in tower.resonant_gems(rules, towers) {
        card.image(Align2::LEFT_CENTER, [x, 0.0], &icons::gem(ui, gem, 16.0));
        x += 18.0;
    }
    card.tooltip(|ui| {
        ui.label(descriptions::resonance(resonance));
    });
}

fn show_priorities(ui: &mut Ui, io: &mut PanelIo<'_>) {
    let PanelIo { cx, state, keys, .. } = *io;
    let shared = state.selection().shared_priority(cx.board);
    let size = vec2(column_width(ui, Priority::COUNT), 24.0);
    ui.horizontal(|ui| {
        for &priority in Priority::ALL {
            let (name, is_selected) = (title(priority.name()), shared == Some(priority));
            let card = Card::new(ui, &name, size, true, is_selected);
            let color = if is_selected { theme::ACCENT } else { theme::MUTED };
            card.text(Align2::CENTER_CENTER, [0.0, 0.0], &name, 12.5, color);
            let response = card.tooltip(|ui| {
                tooltip_title(ui, keys.titled("Target priority", &actions::PRIORITY));
                ui.label(descriptions::priority(priority));
            });
            io.on_click(response, PlayerAction::SetPriority(priority));
        }
    });
}

fn show_active_ability(ui: &mut Ui, io: &mut PanelIo<'_>) {
    let PanelIo { cx, state, keys, .. } = *io;
    let specials = state.selection().specials(cx.board);
    let first = specials.first().and_then(|&at| cx.board.towers[at].special(cx.rules));
    let Some(active) = first.map(|special| &special.active) else { return };
    let refusal = state.selection().ready_specials(cx).err();
    let name = match specials.len() {
        1 => format!("{} for {} gold", title(active.kind.name()), active.gold.get()),
        count => format!("Activate {count}"),
    };
    ui.horizontal(|ui| {
        let card = Card::new(ui, "Activate", vec2(200.0, 26.0), refusal.is_none(), false);
        let text = keys.titled(&name, &actions::ACTIVATE);
        card.text(Align2::CENTER_CENTER, [0.0, 0.0], text, 13.0, theme::WARNING);
        let response = card.tooltip_with_refusal(refusal, |ui| {
            ui.label(descriptions::active(active));
        });
        io.on_click(response, PlayerAction::Activate);

        let mut is_on = state.automation().autocasts_all(cx.board, state.selection());
        let checkbox = ui.add_enabled(cx.is_own, egui::Checkbox::new(&mut is_on, "Autocast"));
        let tooltip = "Pays for it whenever it is ready and a creep is in range";
        let checkbox = checkbox.on_hover_text(keys.titled(tooltip, &actions::AUTOCAST));
        io.on_click(checkbox, PlayerAction::ToggleAutocast);
    });
}

fn show_stones(ui: &mut Ui, io: &mut PanelIo<'_>) {
    let PanelIo { cx, state, keys, .. } = *io;
    let stones = state.selection().stones(cx.board).len() as u64;
    if stones == 0 {
        return;
    }
    section(ui, &gemlock_text::count(stones, "stone"));
    ui.weak("A wall that does not fight.");
    let price = stones * u64::from(cx.rules.combine.stone_removal_gold.get());
    let text = keys.titled(&format!("Remove for {price} gold"), &actions::REMOVE);
    io.on_click(ui.add_enabled(cx.is_own, egui::Button::new(text)), PlayerAction::RemoveStones);
}
