//! The workshop's board, with the merchant on one side and the bin on the other.

use gemlock_core::Choice;
use gemlock_frontier::state::Slot;
use gemlock_frontier::{Cell, Command, Happening, Offer, Refusal};
use gemlock_renderer::{Align, Color, Rect, Shape, Vec2, vec2};

use super::{
    Act, BAD, Canvas, GOOD, LEFT, MIDDLE, PALETTE, RIGHT, Table, amount, bar, board, centred,
    middle, square, strip,
};
use crate::{art, words};

/// The plate under a piece of each level.
const PLATES: [u32; 10] = [
    0xe8dcc0, 0xbfe0a0, 0x9cd0f0, 0xc8a8f0, 0xffc060, 0xff9080, 0x50d8c0, 0x6888ff, 0xf070d0,
    0xfff060,
];

pub(super) fn draw(canvas: &mut Canvas<'_>, table: &Table<'_>) {
    let lord = table.lord;
    let held = canvas
        .carried()
        .and_then(|(act, at)| if let Act::Slot(cell) = act { Some((cell, at)) } else { None });
    let held = held.filter(|&(cell, _)| table.is_own() && !lord.slot(cell).is_empty());
    canvas.panel(LEFT);
    canvas.panel(RIGHT);
    draw_bench(
        &mut canvas.window(board::extent(lord.slots().map(|(cell, _)| cell)), MIDDLE),
        table,
        held.map(|(cell, _)| cell),
    );
    draw_merchant(canvas, table);
    draw_tools(canvas, table, held.is_some());
    bar::draw(canvas, table);
    held.inspect(|&(cell, at)| draw_slot(canvas, lord.slot(cell), at, 84.0, 0.0));
}

fn draw_bench(canvas: &mut Canvas<'_>, table: &Table<'_>, held: Option<Cell>) {
    let Table { lord, rules, .. } = *table;
    canvas.draw(
        Shape::rect(board::extent(lord.slots().map(|(cell, _)| cell)))
            .rounded(0.2)
            .fill(PALETTE.edge),
    );
    lord.slots().for_each(|(cell, _)| {
        canvas.draw(Shape::rect(square(cell).inset(0.03)).rounded(0.1).fill(Color::hex(0x4a3828)))
    });
    canvas.settle();
    for (cell, slot) in lord.slots() {
        let is_pointed = canvas.spot(square(cell), Some(Act::Slot(cell)));
        let is_mate = held.is_some_and(|held| held != cell && lord.slot(held).merges_with(slot));
        if is_mate || is_pointed && held.is_some() {
            canvas.draw(Shape::rect(square(cell)).rounded(0.14).fill(if is_mate {
                GOOD
            } else {
                PALETTE.muted.alpha(0.4)
            }));
        }
        if slot.is_empty() || held == Some(cell) {
            continue;
        }
        let (mut at, mut size) = (middle(cell), if is_pointed { 1.0 } else { 0.92 });
        for (what, age) in table.recent(0.3) {
            match what {
                Happening::Generated { from, to } if to == cell => {
                    (at, size) = (
                        middle(from).lerp(at, age) - vec2(0.0, 2.0 * age * (1.0 - age)),
                        size * (0.4 + 0.6 * age),
                    );
                }
                Happening::Merged { at, .. } if at == cell => size *= 1.0 + 1.6 * age * (1.0 - age),
                _ => {}
            }
        }
        let refusal = slot.as_generator().and_then(|_| lord.check_generator(rules, cell).err());
        draw_slot(canvas, slot, at, size, refusal.map_or(0.0, |_| 0.55));
        if Offer::ALL.iter().any(|&offer| lord.wanted(rules, offer).any(|wanted| wanted == slot)) {
            canvas.sketch(art::COIN, at + vec2(-0.32, 0.32), 0.15);
        }
        canvas.tip(square(cell), || {
            words::slot(rules, slot)
                + &refusal.map_or(String::new(), |refusal| format!("\n{refusal}"))
        });
    }
    for (what, age) in table.recent(0.6) {
        if let Happening::Merged { at, .. } = what {
            canvas.burst(middle(at), 1.1, PALETTE.accent, age);
        }
    }
}

fn draw_slot(canvas: &mut Canvas<'_>, slot: Slot, at: Vec2, size: f32, dullness: f32) {
    let (plate, sketch) = match slot.as_generator() {
        Some(generator) => {
            let (plate, teal) = (
                Rect::around(at, Vec2::splat(0.94 * size)),
                Color::hex(0x2f8f9c).mix(PALETTE.panel, dullness),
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
    canvas.draw(plate);
    canvas.tinted(
        sketch,
        at,
        (0.33 + 0.012 * f32::from(slot.level.min(10))) * size,
        PALETTE.panel,
        dullness,
    );
    let badge = at + vec2(0.33, -0.33) * size;
    canvas.draw(
        Shape::circle(badge, 0.17 * size)
            .fill(PALETTE.backdrop)
            .outline(0.025 * size, PALETTE.accent),
    );
    canvas.text(slot.level, badge, canvas.plain(0.21 * size).bold().align(Align::Center));
}

fn draw_merchant(canvas: &mut Canvas<'_>, table: &Table<'_>) {
    let Table { lord, rules, .. } = *table;
    centred(canvas, "The merchant", LEFT, 30.0, canvas.heading(22.0));
    canvas.sketch(art::MERCHANT, vec2(LEFT.center().x, LEFT.min.y + 110.0), 54.0);
    let (done, fixed) = (lord.realm.orders, rules.orders.fixed.len());
    let title = if (done as usize) < fixed {
        format!("Order {} of {fixed}", done + 1)
    } else {
        "Standing order".into()
    };
    let gold = format!("Deliver for {} gold", rules.orders.after(done).gold.get());
    draw_offer(canvas, table, Offer::Gold, 200.0, [title, gold]);
    if let Some(special) = lord.special(rules) {
        let prize = format!(
            "For a {}, level {}",
            words::name(special.generator).to_lowercase(),
            special.level.get()
        );
        draw_offer(canvas, table, Offer::Special, 420.0, ["Special order".into(), prize]);
    }
    for (_, age) in table.recent(1.0).filter(|(what, _)| matches!(what, Happening::Delivered(_))) {
        canvas.burst(LEFT.min + vec2(144.0, 120.0), 130.0, PALETTE.accent, age);
        canvas.float("Thank you!", LEFT.min + vec2(144.0, 150.0), 26.0, PALETTE.accent, age);
    }
}

fn draw_offer(
    canvas: &mut Canvas<'_>,
    table: &Table<'_>,
    offer: Offer,
    top: f32,
    [title, label]: [String; 2],
) {
    let (wanted, refusal) =
        (table.lord.wanted(table.rules, offer), table.lord.check_offer(table.rules, offer).err());
    centred(canvas, title, LEFT, top, canvas.plain(18.0).bold());
    let first = LEFT.center().x - 44.0 * (wanted.clone().count() as f32 - 1.0);
    for (index, slot) in wanted.enumerate() {
        let (at, has) = (
            vec2(first + 88.0 * index as f32, LEFT.min.y + top + 64.0),
            table.lord.find(slot).is_some(),
        );
        draw_slot(canvas, slot, at, 74.0, 0.0);
        let style =
            canvas.plain(15.0).color(if has { GOOD } else { PALETTE.muted }).align(Align::Center);
        canvas.text(if has { "ready" } else { "missing" }, at + vec2(0.0, 50.0), style);
        let (resource, level) = (words::name(slot.resource.get()), slot.level);
        canvas.tip(Rect::around(at, Vec2::splat(74.0)), || {
            format!("{resource}, level {level}\nIt takes {} raw.", 1_u32 << level)
        });
    }
    canvas.button(
        strip(LEFT, top + 138.0, 42.0),
        label,
        Act::Give(Command::Deliver(offer)),
        refusal.as_ref().map(|why| why as _),
    );
}

fn draw_tools(canvas: &mut Canvas<'_>, table: &Table<'_>, is_holding: bool) {
    let advice = "Click a generator to turn two raw resources into a piece. Drag a piece onto its like to merge them into the next level.";
    centred(canvas, "Workshop", RIGHT, 30.0, canvas.heading(22.0));
    canvas.paragraph(advice, RIGHT.min + vec2(20.0, 70.0), 16.0, 248.0);
    if let Some(gold) = table.lord.expansion_gold(table.rules) {
        let is_poor = table.lord.realm.gold < gold;
        amount(
            canvas,
            art::COIN,
            RIGHT.min + vec2(20.0, 236.0),
            gold,
            if is_poor { BAD.lighten(0.3) } else { PALETTE.text },
        );
        let label = if table.lord.realm.expansions.is_multiple_of(2) {
            "Add a column"
        } else {
            "Add a row"
        };
        canvas.button(
            strip(RIGHT, 260.0, 42.0),
            label,
            Act::Give(Command::Expand),
            is_poor.then_some(&Refusal::NotEnoughGold),
        );
    }
    let bin = strip(RIGHT, 440.0, 180.0);
    let is_open = canvas.spot(bin, Some(Act::Bin)) && is_holding;
    canvas.draw(Shape::rect(bin).rounded(10.0).fill(if is_open {
        BAD.darken(0.4)
    } else {
        PALETTE.backdrop
    }));
    canvas.sketch(art::BIN, bin.center() - vec2(0.0, 14.0), 50.0);
    centred(canvas, "Drag here to destroy", bin, 156.0, canvas.muted(15.0));
}
