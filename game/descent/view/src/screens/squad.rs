//! The squad screen: what each operative wears, the bag, and the stash.

use egui::{Align, StrokeKind, Ui};
use gemlock_core::Choice;
use gemlock_descent::ruleset::Rules;
use gemlock_descent::state::{BAG, Camp, SQUAD};
use gemlock_descent::{Command, Kind, Screen, Slot, Spot};
use gemlock_renderer::{Rect, Vec2, vec2};
use gemlock_viewer::page::{self, Gesture, bold, text};
use gemlock_viewer::theme::color32;

use super::{
    BLOOD, PALETTE, ScreenContext, UiAction, base, heading, hud, muted, plain, show_item,
    show_pager, stats,
};
use crate::descriptions::{CALL_SIGNS, item_name};
use crate::{art, hotkeys};

const STASH_ROW: usize = 16;
const STASH_PAGE: usize = 2 * STASH_ROW;

pub(super) fn pages(rules: &Rules, camp: &Camp) -> usize {
    camp.stash.len().max(rules.carrying.stash.get() as usize).div_ceil(STASH_PAGE).max(1)
}

pub(super) fn show(ui: &mut Ui, screen: &ScreenContext<'_>) {
    let camp = screen.camp;
    (0..SQUAD).for_each(|index| show_operative(ui, screen, index));
    stats::show(&mut page::panel(ui, Rect::new(472.0, 60.0, 400.0, 434.0)), screen);
    show_bag(ui, screen, Rect::new(884.0, 60.0, 380.0, 434.0));
    if camp.raid.is_below.get() {
        let label = screen.with_keys(&[hotkeys::SQUAD], "Back to the floor");
        screen.button(
            ui,
            Rect::new(16.0, 10.0, 200.0, 36.0),
            label,
            UiAction::Command(Command::Go(Screen::Floor)),
        );
        let advice = "The raid waits while you are here. Drag an item to move it, click gear to put it on, and right-click to drop it at your feet.";
        page::region(ui, Rect::new(20.0, 520.0, 1240.0, 40.0), Align::Min)
            .label(muted(advice, 16.0));
    } else {
        base::show_tabs(ui, screen);
        show_stash(ui, screen, Rect::new(16.0, 504.0, 1248.0, 204.0));
    }
    if let Some((kind, pointer)) = dragged_kind(ui, camp).zip(page::pointer(ui)) {
        page::paint_drawing(ui, art::item(kind), pointer, 32.0);
    }
    if let Some(spot) = screen.state.destroying
        && let Some(item) = camp.item_at(spot)
    {
        let (mut ui, is_dismissed) = page::dialog(ui, vec2(440.0, 170.0));
        screen.emit_if(is_dismissed, UiAction::CloseDialog);
        ui.add_space(18.0);
        ui.label(plain(format!("Destroy {} for good?", item_name(item)), 19.0));
        screen.button(&mut ui, Rect::new(444.0, 375.0, 186.0, 44.0), "Keep", UiAction::CloseDialog);
        let destroy = UiAction::Command(Command::Drop(spot));
        screen.button(&mut ui, Rect::new(650.0, 375.0, 186.0, 44.0), "Destroy", destroy);
    }
}

fn dragged_kind(ui: &Ui, camp: &Camp) -> Option<Kind> {
    camp.item_at(page::dragged(ui.ctx())?)?.kind()
}

/// Adds an inventory cell whose item can be clicked, dragged and dropped.
fn show_cell(ui: &Ui, screen: &ScreenContext<'_>, spot: Spot, place: Rect) {
    let (camp, cell) = (screen.camp, page::hotspot(ui, place));
    let holds_item = |spot| camp.item_at(spot).is_some_and(|item| item.kind().is_some());
    let gesture = page::drag_and_drop(&cell, spot);
    screen.emit_if(gesture == Some(Gesture::Click), UiAction::ClickItem(spot));
    screen.emit_if(cell.secondary_clicked() && holds_item(spot), UiAction::RightClickItem(spot));
    if let Some(Gesture::Drop(from)) = gesture {
        let is_within_stash = matches!((from, spot), (Spot::Stash(_), Spot::Stash(_)));
        screen.emit_if(
            holds_item(from) && !is_within_stash,
            UiAction::Command(Command::Move { from, to: spot }),
        );
    }
    let dragged_slot = dragged_kind(ui, camp).and_then(Kind::slot);
    let is_highlighted = cell.contains_pointer()
        || matches!(spot, Spot::Worn(_, slot) if Some(slot) == dragged_slot);
    let item = camp.item_at(spot).filter(|_| page::dragged(ui.ctx()) != Some(spot));
    show_item(ui, screen.rules, item.unwrap_or_default(), cell);
    if is_highlighted {
        ui.painter().rect_stroke(
            page::rect(place),
            5,
            (2.5, color32(PALETTE.accent)),
            StrokeKind::Inside,
        );
    }
}

fn show_operative(ui: &mut Ui, screen: &ScreenContext<'_>, index: usize) {
    let (card, camp) = (Rect::new(16.0, 60.0 + 88.0 * index as f32, 444.0, 82.0), screen.camp);
    let kit = &camp.outfit().kits[index];
    if !kit.present.get() {
        let remark = "Nobody yet. Operatives are found in capsules, far apart.";
        page::label_at(
            ui,
            page::point(card.center()),
            text(remark, 14.0, PALETTE.muted.darken(0.3)),
        );
        return;
    }
    page::panel(ui, card);
    let is_alive = camp.living().any(|living| living == index);
    let (portrait, width) = if is_alive { (art::OPERATIVE, 120.0) } else { (art::FALLEN, 340.0) };
    page::paint_drawing(ui, portrait, page::point(card.min + vec2(38.0, 41.0)), 31.0);
    let mut details = page::region(ui, Rect::new(92.0, card.min.y + 15.0, width, 56.0), Align::Min);
    let is_shown = screen.state.shown_operative(camp) == index;
    details.label(if is_shown { heading } else { plain }(CALL_SIGNS[index], 19.0));
    if !is_alive {
        details.label(text("Fell, with all that they wore", 15.0, BLOOD));
        return;
    }
    if camp.raid.is_below.get() {
        hud::show_health(&mut details, screen, index);
    }
    screen.emit_if(page::hotspot(ui, card).clicked(), UiAction::SelectOperative(index as u8));
    for &slot in Slot::ALL {
        let at = card.min + vec2(252.0 + 74.0 * slot.index() as f32, 41.0);
        show_cell(ui, screen, Spot::Worn(index as u8, slot), Rect::around(at, Vec2::splat(66.0)));
        if !kit.worn[slot.index()].exists.get() {
            page::label_at(ui, page::point(at), muted(slot, 13.0));
        }
    }
}

fn show_bag(ui: &mut Ui, screen: &ScreenContext<'_>, card: Rect) {
    page::panel(ui, card).horizontal(|ui| ui.label(heading("Bag", 19.0)));
    for cell in 0..BAG as u8 {
        let at = card.min + vec2(73.0, 88.0) + 78.0 * vec2((cell % 4).into(), (cell / 4).into());
        show_cell(ui, screen, Spot::Bag(cell), Rect::around(at, Vec2::splat(70.0)));
    }
    let load = Rect::new(card.min.x + 20.0, card.max.y - 56.0, 340.0, 40.0);
    hud::show_load(&mut page::region(ui, load, Align::Min), screen);
}

fn show_stash(ui: &mut Ui, screen: &ScreenContext<'_>, card: Rect) {
    let (count, capacity) = (screen.camp.stash.len(), screen.rules.carrying.stash.get() as usize);
    page::panel(ui, card);
    page::region(ui, card.inset(13.0), Align::Min).horizontal(|ui| {
        ui.add_space(7.0);
        let color = if count >= capacity { BLOOD } else { PALETTE.accent };
        ui.label(bold(format!("Stash, {count} of {capacity}"), 19.0, color));
        ui.add_space(40.0);
        ui.label(muted(
            "Drag an item to move it, click gear to put it on, and right-click to destroy.",
            15.0,
        ));
    });
    show_pager(ui, screen, card.min + vec2(1028.0, 11.0));
    let indices = (screen.state.page * STASH_PAGE..count.max(capacity)).take(STASH_PAGE);
    for (place, index) in indices.enumerate() {
        let cell = vec2((place % STASH_ROW) as f32, (place / STASH_ROW) as f32);
        let at = card.min + vec2(54.0, 82.0) + 76.0 * cell;
        show_cell(ui, screen, Spot::Stash(index as u8), Rect::around(at, Vec2::splat(70.0)));
    }
}
