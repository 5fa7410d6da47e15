//! The workshop's board, with the merchant on one side and the bin on the other.

use egui::{Align, Image, Ui};
use gemlock_core::Choice;
use gemlock_frontier::state::Slot;
use gemlock_frontier::{Cell, Command, Happening, Offer, Refusal};
use gemlock_renderer::{Camera, Color, Layer, Rect, Scene, Shape, TextStyle, Vec2, vec2};
use gemlock_viewer::art::DrawArt;
use gemlock_viewer::page::{self, Gesture, bold, text, tooltip};
use gemlock_viewer::theme::color32;

use super::{
    BAD, BOARD_AREA, GOOD, LEFT_PANEL, PALETTE, RIGHT_PANEL, ScreenContext, Target, UiAction,
    amount, board, cell_center, cell_rect, heading, muted, price_color, top_bar,
};
use crate::art;
use crate::descriptions::{self, name};

const BIN: Rect = Rect::new(996.0, 504.0, 248.0, 180.0);

/// The colour of the plate under a piece of each level.
const PLATES: [u32; 10] = [
    0xe8dcc0, 0xbfe0a0, 0x9cd0f0, 0xc8a8f0, 0xffc060, 0xff9080, 0x50d8c0, 0x6888ff, 0xf070d0,
    0xfff060,
];

fn extent(screen: &ScreenContext<'_>) -> Rect {
    board::extent(screen.lord.slots().map(|(cell, _)| cell))
}

/// Why the generator in `cell`, if there is one, cannot run now.
fn generator_refusal(screen: &ScreenContext<'_>, cell: Cell) -> Option<Refusal> {
    screen.lord.slot(cell).as_generator()?;
    screen.lord.check_generator(screen.rules, cell).err()
}

pub(super) fn draw(scene: &mut Scene, camera: Camera, screen: &ScreenContext<'_>) {
    let ScreenContext { lord, rules, .. } = *screen;
    let camera = page::viewport(camera, extent(screen), BOARD_AREA);
    let mut layer = scene.layer(camera);
    layer.draw(Shape::rect(extent(screen)).rounded(0.2).fill(PALETTE.edge));
    for (cell, _) in lord.slots() {
        layer
            .draw(Shape::rect(cell_rect(cell).inset(0.03)).rounded(0.1).fill(Color::hex(0x4a3828)));
    }
    scene.settle();
    let (mut layer, lifted) = (scene.layer(camera), screen.state.lifted);
    for (cell, slot) in lord.slots() {
        let is_hovered = screen.state.hovered == Some(Target::Cell(cell));
        let can_merge =
            lifted.is_some_and(|from| from != cell && lord.slot(from).merges_with(slot));
        if can_merge || is_hovered && lifted.is_some() {
            let color = if can_merge { GOOD } else { PALETTE.muted.alpha(0.4) };
            layer.draw(Shape::rect(cell_rect(cell)).rounded(0.14).fill(color));
        }
        if slot.is_empty() || lifted == Some(cell) {
            continue;
        }
        let (mut at, mut size) = (cell_center(cell), if is_hovered { 1.0 } else { 0.92 });
        for (what, age) in screen.recent(0.3) {
            match what {
                Happening::Generated { from, to } if to == cell => {
                    at = cell_center(from).lerp(at, age) - vec2(0.0, 2.0 * age * (1.0 - age));
                    size *= 0.4 + 0.6 * age;
                }
                Happening::Merged { at, .. } if at == cell => size *= 1.0 + 1.6 * age * (1.0 - age),
                _ => {}
            }
        }
        draw_slot(
            &mut layer,
            slot,
            at,
            size,
            generator_refusal(screen, cell).map_or(0.0, |_| 0.55),
        );
        if Offer::ALL.iter().any(|&offer| lord.wanted(rules, offer).any(|wanted| wanted == slot)) {
            layer.drawing(art::COIN, at + vec2(-0.32, 0.32), 0.15);
        }
    }
    for (what, age) in screen.recent(0.6) {
        if let Happening::Merged { at, .. } = what {
            layer.sparks(cell_center(at), 1.1, PALETTE.accent, age);
        }
    }
}

fn draw_slot(layer: &mut Layer<'_>, slot: Slot, at: Vec2, size: f32, dimming: f32) {
    let (plate, drawing) = match slot.as_generator() {
        Some(generator) => {
            let (plate, teal) = (
                Rect::around(at, Vec2::splat(0.94 * size)),
                Color::hex(0x2f8f9c).mix(PALETTE.panel, dimming),
            );
            (
                Shape::rect(plate)
                    .rounded(0.16 * size)
                    .fill(teal)
                    .outline(0.04 * size, teal.lighten(0.4)),
                art::generator(generator),
            )
        }
        None => {
            let color = Color::hex(PLATES[usize::from(slot.level.clamp(1, 10)) - 1]);
            (
                Shape::circle(at, 0.46 * size).fill(color).gradient(color.darken(0.2)),
                art::piece(slot.resource.get()),
            )
        }
    };
    layer.draw(plate);
    layer.tinted_drawing(
        drawing,
        at,
        (0.33 + 0.012 * f32::from(slot.level.min(10))) * size,
        PALETTE.panel,
        dimming,
    );
    let badge = at + vec2(0.33, -0.33) * size;
    layer.draw(
        Shape::circle(badge, 0.17 * size)
            .fill(PALETTE.backdrop)
            .outline(0.025 * size, PALETTE.accent),
    );
    layer.text(
        slot.level,
        badge,
        TextStyle::new(0.21 * size)
            .color(PALETTE.text)
            .bold()
            .align(gemlock_renderer::Align::Center),
    );
}

/// A piece as an icon, for the panels. It is `size` across, and its level's badge reaches past that.
fn slot_image(ui: &Ui, slot: Slot, size: f32) -> Image<'static> {
    let key = (slot.as_generator().map(Choice::index), slot.resource.get().index(), slot.level);
    page::image(ui, key, 1.1 * size, |layer| draw_slot(layer, slot, Vec2::ZERO, 2.0 / 1.1, 0.0))
}

pub(super) fn show(ui: &mut Ui, screen: &ScreenContext<'_>) {
    let (lord, extent) = (screen.lord, extent(screen));
    let is_movable = |from: &Cell| screen.is_local() && !lord.slot(*from).is_empty();
    let lifted = page::dragged(ui.ctx()).filter(is_movable);
    for (cell, slot) in lord.slots() {
        let response = page::hotspot(ui, board::on_page(extent, cell));
        screen.emit_if(response.contains_pointer(), UiAction::Hover(Target::Cell(cell)));
        match page::drag_and_drop(&response, cell) {
            Some(Gesture::Click) if slot.as_generator().is_some() => {
                screen.emit(UiAction::Command(Command::Generate(cell)));
            }
            Some(Gesture::Drop(from)) if is_movable(&from) => {
                screen.emit(UiAction::Command(Command::Move { from, to: cell }));
            }
            _ => {}
        }
        if !slot.is_empty() {
            tooltip(response, || {
                let refusal = generator_refusal(screen, cell).map(|refusal| format!("\n{refusal}"));
                descriptions::slot(screen.rules, slot) + &refusal.unwrap_or_default()
            });
        }
    }
    show_merchant(&mut page::panel(ui, LEFT_PANEL), screen);
    show_expansion(&mut page::panel(ui, RIGHT_PANEL), screen);

    let bin = page::hotspot(ui, BIN);
    if let Some(from) = page::dropped(&bin).filter(is_movable) {
        screen.emit(UiAction::Command(Command::Bin(from)));
    }
    let fill =
        if bin.contains_pointer() && lifted.is_some() { BAD.darken(0.4) } else { PALETTE.backdrop };
    ui.painter().rect_filled(bin.rect, 10, color32(fill));
    let mut contents = page::region(ui, BIN.inset(24.0), Align::Center);
    page::drawing(&mut contents, art::BIN, 54.0);
    contents.label(muted("Drag here to destroy"));

    top_bar::show(ui, screen);
    if let Some((cell, pointer)) = lifted.zip(page::pointer(ui)) {
        screen.emit(UiAction::Lift(cell));
        page::paint_image(ui, slot_image(ui, lord.slot(cell), 84.0), pointer, 1.0);
    }
}

fn show_merchant(ui: &mut Ui, screen: &ScreenContext<'_>) {
    let ScreenContext { lord, rules, .. } = *screen;
    ui.label(heading("The merchant", 22.0));
    let portrait = page::drawing(ui, art::MERCHANT, 54.0).rect;
    let (done, fixed) = (lord.realm.orders, rules.orders.fixed.len());
    let title = if (done as usize) < fixed {
        format!("Order {} of {fixed}", done + 1)
    } else {
        "Standing order".into()
    };
    let gold = format!("Deliver for {} gold", rules.orders.after(done).gold.get());
    show_offer(ui, screen, Offer::Gold, &title, &gold);
    if let Some(special) = lord.special(rules) {
        let prize = format!(
            "For a {}, level {}",
            name(special.generator).to_lowercase(),
            special.level.get()
        );
        show_offer(ui, screen, Offer::Special, "Special order", &prize);
    }
    for (_, age) in screen.recent(1.0).filter(|(what, _)| matches!(what, Happening::Delivered(_))) {
        page::paint_sparks(ui, portrait.center(), 130.0, PALETTE.accent, age);
        page::floating_text(ui, portrait.center_bottom(), "Thank you!", 26.0, PALETTE.accent, age);
    }
}

fn show_offer(ui: &mut Ui, screen: &ScreenContext<'_>, offer: Offer, title: &str, button: &str) {
    ui.add_space(18.0);
    ui.label(bold(title, 18.0, PALETTE.text));
    let wanted = screen.lord.wanted(screen.rules, offer);
    let row = ui.allocate_space(egui::vec2(88.0 * wanted.clone().count() as f32, 112.0)).1;
    for (index, slot) in wanted.enumerate() {
        let at = row.min + egui::vec2(44.0 + 88.0 * index as f32, 42.0);
        let image = ui
            .place(egui::Rect::from_center_size(at, [82.0; 2].into()), slot_image(ui, slot, 74.0));
        tooltip(image, || {
            let (resource, level) = (name(slot.resource.get()), slot.level);
            format!("{resource}, level {level}\nIt takes {} raw.", 1_u32 << level)
        });
        let status = match screen.lord.find(slot) {
            Some(_) => text("ready", 15.0, GOOD),
            None => text("missing", 15.0, PALETTE.muted),
        };
        page::label_at(ui, at + egui::vec2(0.0, 52.0), status);
    }
    let refusal = screen.lord.check_offer(screen.rules, offer).err();
    screen.command_button(ui, button, Command::Deliver(offer), refusal);
}

fn show_expansion(ui: &mut Ui, screen: &ScreenContext<'_>) {
    let advice = "Click a generator to turn two raw resources into a piece. Drag a piece onto its like to merge them into the next level.";
    ui.label(heading("Workshop", 22.0));
    ui.vertical(|ui| ui.label(muted(advice)));
    let (realm, Some(gold)) = (&screen.lord.realm, screen.lord.expansion_gold(screen.rules)) else {
        return;
    };
    ui.add_space(80.0);
    amount(ui, art::COIN, gold, price_color(gold, realm.gold));
    let label = if realm.expansions.is_multiple_of(2) { "Add a column" } else { "Add a row" };
    let refusal = (realm.gold < gold).then_some(Refusal::NotEnoughGold);
    screen.command_button(ui, label, Command::Expand, refusal);
}
