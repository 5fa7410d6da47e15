//! The three houses on their meadow.

use gemlock_core::{Choice, Frame};
use gemlock_frontier::{Command, Happening, House, Refusal, TICK_RATE};
use gemlock_renderer::{Color, Rect, Shape, Vec2, vec2};

use super::{Act, BAD, Canvas, PALETTE, Table, amount, bar, centred, strip};
use crate::art;
use crate::words::{self, name};

pub(super) fn draw_meadow(canvas: &mut Canvas<'_>, rect: Rect) {
    let horizon = rect.min.y + 0.62 * rect.size().y;
    let mut canvas = canvas.window(rect, rect);
    canvas.draw(Shape::rect(rect).fill(Color::hex(0x3f7fc4)).gradient(Color::hex(0xf8e6c0)));
    for (x, rise, color) in
        [(200.0, 50.0, 0x6fa868), (1050.0, 70.0, 0x7fb062), (640.0, 0.0, 0x5f9e4a)]
    {
        let radii = vec2(if rise > 0.0 { 520.0 } else { 1500.0 }, 400.0);
        canvas.draw(
            Shape::ellipse(vec2(x, horizon - rise + 400.0), radii)
                .fill(Color::hex(color))
                .gradient(Color::hex(0x2f6a34)),
        );
    }
    for x in [30.0, 80.0, 420.0, 465.0, 1190.0, 1245.0] {
        canvas.sketch(art::TREE, vec2(x, horizon + x % 17.0), 34.0);
    }
}

pub(super) fn draw(canvas: &mut Canvas<'_>, table: &Table<'_>) {
    draw_meadow(canvas, Rect::new(0.0, 52.0, 1280.0, 380.0));
    let card = |house: House| Rect::new(16.0 + 421.0 * house.index() as f32, 400.0, 406.0, 304.0);
    House::ALL.iter().for_each(|&house| canvas.panel(card(house)));
    canvas.settle();
    for &house in House::ALL {
        let (card, level) = (card(house), table.lord.realm.houses[house.index()].level);
        let (size, foot) = (
            if level == 0 { 70.0 } else { 90.0 + 9.0 * f32::from(level) },
            vec2(card.center().x, 372.0),
        );
        canvas.sketch(
            if level == 0 { art::PLOT } else { art::house(house) },
            foot - vec2(0.0, 0.8 * size),
            size,
        );
        canvas.sketch(
            art::piece(house.item()),
            foot - vec2(0.0, if level == 0 { 0.86 } else { 1.1 } * size),
            0.2 * size,
        );
        let standing = if level == 0 { "not built".into() } else { format!("level {level}") };
        centred(
            canvas,
            format_args!("{} house, {standing}", name(house)),
            card,
            30.0,
            canvas.heading(21.0),
        );
        draw_work(canvas, table, house, card);
        draw_price(canvas, table, house, card);
        for (_, age) in table.recent(1.0).filter(|(what, _)| matches!(what, Happening::Built { house: own, .. } | Happening::Collected { house: own, .. } if *own == house)) {
            canvas.burst(foot - vec2(0.0, 90.0), 170.0, PALETTE.accent, age);
        }
    }
    bar::draw(canvas, table);
}

fn draw_work(canvas: &mut Canvas<'_>, table: &Table<'_>, house: House, card: Rect) {
    let (building, item) = (table.lord.realm.houses[house.index()], house.item());
    let Some(works) = table.lord.realm.current_level(table.rules, house) else {
        let text = words::item(item).replace('\n', ": ");
        canvas.paragraph(
            &format!("It makes items while you play. {text}"),
            card.min + vec2(20.0, 72.0),
            16.0,
            366.0,
        );
        return;
    };
    let (frames, cap) = (works.seconds.get() * TICK_RATE, works.cap.get());
    let next = if u32::from(building.stored) >= cap {
        "full".into()
    } else {
        format!("next in {}", Frame(frames.saturating_sub(building.frames)).clock(TICK_RATE))
    };
    amount(
        canvas,
        art::piece(item),
        card.min + vec2(20.0, 70.0),
        format_args!("{} of {cap}, {next}", building.stored),
        PALETTE.text,
    );
    canvas.tip(Rect::around(card.min + vec2(33.0, 70.0), Vec2::splat(30.0)), || words::item(item));
    canvas.meter(strip(card, 92.0, 10.0), building.frames as f32 / frames as f32, PALETTE.accent);
    canvas.button(
        strip(card, 114.0, 38.0),
        "Collect",
        Act::Give(Command::Collect(house)),
        (building.stored == 0).then_some(&Refusal::NothingMade),
    );
}

fn draw_price(canvas: &mut Canvas<'_>, table: &Table<'_>, house: House, card: Rect) {
    let realm = &table.lord.realm;
    let Some(next) = realm.next_level(table.rules, house) else {
        return centred(canvas, "There is no higher level.", card, 230.0, canvas.muted(16.0));
    };
    let promise = format!(
        "Next: one every {}, and room for {}",
        Frame(next.seconds.get()).clock(1),
        next.cap.get()
    );
    canvas.text(promise, card.min + vec2(20.0, 182.0), canvas.muted(16.0));
    let materials = table.rules.houses[house]
        .materials
        .iter()
        .map(|&raw| (art::piece(raw), realm.raw[raw.index()], next.raw.get()));
    let mut at = card.min + vec2(20.0, 216.0);
    for (sketch, has, price) in
        [(art::COIN, realm.gold, next.gold.get())].into_iter().chain(materials)
    {
        at.x += 10.0
            + amount(
                canvas,
                sketch,
                at,
                price,
                if has < price { BAD.lighten(0.3) } else { PALETTE.text },
            );
    }
    let (label, refusal) = (
        if realm.houses[house.index()].level == 0 { "Build" } else { "Upgrade" },
        realm.check_build(table.rules, house).err(),
    );
    canvas.button(
        strip(card, 244.0, 42.0),
        label,
        Act::Give(Command::Build(house)),
        refusal.as_ref().map(|why| why as _),
    );
}
