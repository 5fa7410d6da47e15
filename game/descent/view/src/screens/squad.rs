//! The squad's screen: what each wears, the bag, and the stash.

use gemlock_core::Choice;
use gemlock_descent::ruleset::Rules;
use gemlock_descent::state::{BAG, Camp, Item, SQUAD};
use gemlock_descent::{Command, Kind, Screen, Slot, Spot};
use gemlock_renderer::{Align, Color, Rect, Shape, Vec2, vec2};

use super::{Act, BLOOD, Canvas, Key, PALETTE, Table, base, draw_item, draw_pager, hud, stats};
use crate::art;
use crate::words::{CALL_SIGNS, item_name};

const STASH_ROW: usize = 16;
const STASH_PAGE: usize = 2 * STASH_ROW;

pub(super) fn pages(rules: &Rules, camp: &Camp) -> usize {
    camp.stash.len().max(rules.carrying.stash.get() as usize).div_ceil(STASH_PAGE).max(1)
}

pub(super) fn draw(canvas: &mut Canvas<'_>, table: &Table<'_>) {
    let camp = table.camp;
    (0..SQUAD).for_each(|index| draw_operative(canvas, table, index));
    stats::draw(canvas, table, Rect::new(472.0, 60.0, 400.0, 434.0));
    draw_bag(canvas, table, Rect::new(884.0, 60.0, 380.0, 434.0));
    if camp.raid.is_below.get() {
        canvas.button(
            Rect::new(16.0, 10.0, 200.0, 36.0),
            table.mind.keyed(Key::Squad, "Back to the floor"),
            Act::Give(Command::Go(Screen::Floor)),
            None,
        );
        let advice = "The raid waits while you are here. Drag an item to move it, click gear to put it on, and right-click to drop it at your feet.";
        canvas.text(advice, vec2(20.0, 530.0), canvas.muted(16.0));
    } else {
        base::draw_tabs(canvas, table);
        draw_stash(canvas, table, Rect::new(16.0, 504.0, 1248.0, 204.0));
    }
    if let Some((item, at)) = held(canvas, camp) {
        canvas.sketch(art::item(item.kind.get()), at, 32.0);
    }
    if let Some((spot, item)) = table.mind.doomed.and_then(|spot| Some((spot, camp.item_at(spot)?)))
    {
        let card = canvas.dialog(vec2(440.0, 170.0), Some(Act::Close));
        canvas.text(
            format_args!("Destroy {} for good?", item_name(item)),
            card.min + vec2(220.0, 50.0),
            canvas.plain(19.0).align(Align::Center),
        );
        canvas.button(
            Rect::new(card.min.x + 24.0, card.min.y + 100.0, 186.0, 44.0),
            "Keep",
            Act::Close,
            None,
        );
        canvas.button(
            Rect::new(card.min.x + 230.0, card.min.y + 100.0, 186.0, 44.0),
            "Destroy",
            Act::Give(Command::Drop(spot)),
            None,
        );
    }
}

fn held(canvas: &Canvas<'_>, camp: &Camp) -> Option<(Item, Vec2)> {
    let (Act::Item(spot), at) = canvas.carried()? else { return None };
    Some((camp.item_at(spot).filter(|item| item.exists.get())?, at))
}

fn draw_cell(canvas: &mut Canvas<'_>, table: &Table<'_>, spot: Spot, rect: Rect) {
    let is_pointed = canvas.spot(rect, Some(Act::Item(spot)));
    let is_lifted = canvas.carried().is_some_and(|(act, _)| act == Act::Item(spot));
    draw_item(
        canvas,
        table.rules,
        table.camp.item_at(spot).filter(|_| !is_lifted).unwrap_or_default(),
        rect,
    );
    let wanted = held(canvas, table.camp).and_then(|(item, _)| item.kind().and_then(Kind::slot));
    if is_pointed || matches!(spot, Spot::Worn(_, slot) if Some(slot) == wanted) {
        canvas.draw(
            Shape::rect(rect).rounded(5.0).fill(Color::TRANSPARENT).outline(2.5, PALETTE.accent),
        );
    }
}

fn draw_operative(canvas: &mut Canvas<'_>, table: &Table<'_>, index: usize) {
    let (card, camp) = (Rect::new(16.0, 60.0 + 88.0 * index as f32, 444.0, 82.0), table.camp);
    if !camp.outfit().kits[index].present.get() {
        canvas.text(
            "Nobody yet. Operatives are found in capsules, far apart.",
            card.center(),
            canvas.muted(14.0).color(PALETTE.muted.darken(0.4)).align(Align::Center),
        );
        return;
    }
    canvas.panel(card);
    let is_picked = table.mind.picked(camp) == index;
    canvas.text(
        CALL_SIGNS[index],
        card.min + vec2(76.0, 26.0),
        if is_picked { canvas.heading(19.0) } else { canvas.plain(19.0) },
    );
    if !camp.living().any(|living| living == index) {
        canvas.sketch(art::FALLEN, card.min + vec2(38.0, 36.0), 28.0);
        canvas.text(
            "Fell, with all that they wore",
            card.min + vec2(76.0, 56.0),
            canvas.plain(15.0).color(BLOOD),
        );
        return;
    }
    canvas.spot(card, Some(Act::Pick(index as u8)));
    canvas.sketch(art::OPERATIVE, card.min + vec2(38.0, 41.0), 32.0);
    if camp.raid.is_below.get() {
        hud::draw_health(
            canvas,
            table,
            index,
            Rect::new(card.min.x + 76.0, card.min.y + 48.0, 120.0, 16.0),
        );
    }
    for &slot in Slot::ALL {
        let rect = Rect::around(
            card.min + vec2(252.0 + 74.0 * slot.index() as f32, 41.0),
            Vec2::splat(66.0),
        );
        draw_cell(canvas, table, Spot::Worn(index as u8, slot), rect);
        if !camp.outfit().kits[index].worn[slot.index()].exists.get() {
            canvas.text(slot, rect.center(), canvas.muted(13.0).align(Align::Center));
        }
    }
}

fn draw_bag(canvas: &mut Canvas<'_>, table: &Table<'_>, card: Rect) {
    canvas.panel(card);
    canvas.text("Bag", card.min + vec2(20.0, 26.0), canvas.heading(19.0));
    for cell in 0..BAG as u8 {
        draw_cell(
            canvas,
            table,
            Spot::Bag(cell),
            Rect::around(
                card.min + vec2(73.0, 88.0) + 78.0 * vec2((cell % 4).into(), (cell / 4).into()),
                Vec2::splat(70.0),
            ),
        );
    }
    hud::draw_load(canvas, table, Rect::new(card.min.x + 20.0, card.max.y - 56.0, 340.0, 40.0));
}

fn draw_stash(canvas: &mut Canvas<'_>, table: &Table<'_>, card: Rect) {
    let (count, cap) = (table.camp.stash.len(), table.rules.carrying.stash.get() as usize);
    canvas.panel(card);
    canvas.text(
        format_args!("Stash, {count} of {cap}"),
        card.min + vec2(20.0, 24.0),
        canvas.heading(19.0).color(if count >= cap { BLOOD } else { PALETTE.accent }),
    );
    canvas.text(
        "Drag an item to move it, click gear to put it on, and right-click to destroy.",
        card.min + vec2(220.0, 24.0),
        canvas.muted(15.0),
    );
    draw_pager(canvas, table, card.min + vec2(1028.0, 11.0));
    for (place, index) in
        (table.mind.page * STASH_PAGE..count.max(cap)).take(STASH_PAGE).enumerate()
    {
        let at = card.min
            + vec2(54.0, 82.0)
            + 76.0 * vec2((place % STASH_ROW) as f32, (place / STASH_ROW) as f32);
        draw_cell(canvas, table, Spot::Stash(index as u8), Rect::around(at, Vec2::splat(70.0)));
    }
}
