//! The button that buys one level of an upgrade track for the selected towers.

use egui::{Align2, Ui, vec2};
use gemlock_core::Choice;
use gemlock_gemtd::{Refusal, Stats, Track};
use gemlock_viewer::theme;

use super::{Card, PanelIo, tooltip_title};
use crate::format::{abbreviated, title};
use crate::icons::{self, Resource};
use crate::state::PlayerAction;
use crate::{actions, descriptions};

/// `selected` holds indices into the board's towers. A track that would not affect them is hidden.
pub(super) fn show(ui: &mut Ui, io: &mut PanelIo<'_>, track: Track, selected: &[usize]) {
    let PanelIo { cx, state, keys, .. } = *io;
    let (rules, board, action) = (cx.rules, cx.board, &actions::UPGRADES[track.index()]);
    let purchase = state.selection().plan_purchase(cx, track);
    let purchase_refusal = match &purchase {
        Err(Refusal::NoEffect) => return,
        Err(refusal) => Some(*refusal),
        Ok(purchase) => purchase.cells.is_empty().then_some(Refusal::NotEnoughGold),
    };
    let refusal = board.check_can_improve_towers().err().or(purchase_refusal);
    let (mut name, mut changes) = (title(track.name()), Vec::new());
    let mut lost_resonance = 0;
    if let [at] = *selected {
        let (tower, before) = (&board.towers[at], &cx.cache.stats()[at]);
        let upgraded = tower.upgraded(rules, track);
        let resonance = upgraded.resonance_percent(rules, &board.towers);
        let after =
            Stats::of(rules, &upgraded, &board.hero).resonating(resonance).under(before.auras);
        if purchase.is_ok() {
            changes = descriptions::changes(before, &after);
        }
        if let Some(levels) = rules.upgrades.levels(track) {
            name = format!("{name} {}/{}", tower.levels[track.index()], levels.gold.len());
        } else if let Some(steps) = rules.quality.bought_steps.filter(|_| track == Track::Quality) {
            name = format!("{name} {}/{}", tower.bought_qualities, steps.get());
        }
        lost_resonance = before.resonance_percent.saturating_sub(resonance);
    }
    let summary = match (&purchase, changes.first()) {
        (Err(Refusal::QualityBought), _) => "gold can add no more".into(),
        (Err(_), _) => "at its best".into(),
        (Ok(purchase), _) if selected.len() > 1 => {
            format!("for {} of {}", purchase.cells.len(), selected.len())
        }
        (_, Some((Some(old), new))) if old.len() < 7 => format!("{old} » {}", new.value),
        (_, Some((Some(_), new))) => format!("» {}", new.value),
        (_, Some((None, new))) => format!("{} {}", new.name, new.value),
        (_, None) => String::new(),
    };

    let size = vec2(ui.available_width(), 24.0);
    let card = Card::new(ui, action.label, size, refusal.is_none() || !cx.is_own, false);
    card.clipped_text([6.0, 0.0], &keys.label(action), 11.0, theme::MUTED, 18.0);
    card.clipped_text([24.0, 0.0], &name, 13.0, theme::TEXT, 90.0);
    let color = if purchase.is_ok() { theme::GOOD } else { theme::MUTED };
    card.clipped_text([116.0, 0.0], &summary, 12.5, color, 138.0);
    if let Ok(purchase) = &purchase {
        let price = abbreviated(purchase.price.0);
        card.image(Align2::RIGHT_CENTER, [-5.0, 0.0], &icons::resource(ui, Resource::Gold, 12.0));
        card.text(Align2::RIGHT_CENTER, [-20.0, 0.0], price, 13.0, theme::ACCENT);
    }
    let response = card.tooltip_with_refusal(refusal, |ui| {
        tooltip_title(ui, keys.titled(action.label, action));
        ui.label(descriptions::track(track));
        if let Some(limit) = descriptions::quality_limit(rules).filter(|_| track == Track::Quality)
        {
            ui.weak(limit);
        }
        if lost_resonance > 0 && purchase.is_ok() {
            let text =
                format!("It outgrows its neighbours, and loses {lost_resonance}% of resonance.");
            ui.colored_label(theme::WARNING, text);
        }
        for (old, new) in changes {
            let old = old.unwrap_or("none".into());
            ui.colored_label(theme::GOOD, format!("{}: {old} » {}", new.name, new.value));
        }
        if selected.len() > 1 {
            ui.weak(
                "One level each, for as many as your gold allows. Those that have dealt most come \
                 first.",
            );
        }
    });
    io.on_click(response, PlayerAction::Upgrade(track));
}
