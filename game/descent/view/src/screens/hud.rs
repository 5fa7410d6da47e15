//! What lies over the floor: the squad's state, light and load, the map, and what has just happened.

use gemlock_descent::state::SQUAD;
use gemlock_descent::{Event, Sheet, Stat};
use gemlock_renderer::{Align, Color, Rect, Shape, Vec2, vec2};
use gemlock_viewer::canvas::PAGE;

use super::floor::point;
use super::{BLOOD, Canvas, DOWN, HOME, Key, PALETTE, Table};
use crate::art;
use crate::words::{CALL_SIGNS, grouped, item_name, name};

pub(super) fn draw(canvas: &mut Canvas<'_>, table: &Table<'_>) {
    let Table { camp, mind, .. } = *table;
    canvas.text(format_args!("D{}", camp.raid.depth), vec2(20.0, 32.0), canvas.heading(30.0));
    canvas.text(
        format_args!("{} experience", grouped(camp.raid.xp)),
        vec2(20.0, 64.0),
        canvas.muted(15.0),
    );
    for (row, index) in
        (0..SQUAD).filter(|&index| camp.away.kits[index].present.get()).rev().enumerate()
    {
        draw_card(canvas, table, index, Rect::new(20.0, 660.0 - 48.0 * row as f32, 190.0, 42.0));
    }
    canvas.draw(
        Shape::rect(Rect::new(1028.0, 602.0, 244.0, 108.0))
            .rounded(8.0)
            .fill(Color::BLACK.alpha(0.85)),
    );
    draw_light(canvas, table, Rect::new(1040.0, 610.0, 220.0, 40.0));
    draw_load(canvas, table, Rect::new(1040.0, 662.0, 220.0, 40.0));
    draw_map(canvas, table, Rect::new(1100.0, 56.0, 160.0, 160.0));
    draw_news(canvas, table);
    let exits = [
        (camp.raid.down, Key::Descend, "Go deeper", DOWN),
        (camp.raid.up, Key::Extract, "Go home with the bag", HOME),
    ];
    for (row, (_, key, words, color)) in
        exits.into_iter().filter(|(exit, ..)| camp.is_at(*exit)).enumerate()
    {
        canvas.text(
            mind.keyed(key, words),
            vec2(640.0, 520.0 + 32.0 * row as f32),
            canvas.heading(22.0).color(color).halo(Color::BLACK).align(Align::Center),
        );
    }
    if mind.keys.is_some()
        && camp.record.runs == 0
        && camp.raid.now.0 < 12 * gemlock_descent::TICK_RATE
    {
        let advice = "The exits are the two dots on the map: green leads down, and blue home.";
        canvas.text(
            advice,
            vec2(640.0, 664.0),
            canvas.plain(17.0).halo(Color::BLACK).align(Align::Center),
        );
    }
    if mind.keys.is_some() {
        let hint = format!(
            "{}      {}",
            mind.keyed(Key::Steer, "Steer"),
            mind.keyed(Key::Squad, "Squad and bag")
        );
        canvas.text(hint, vec2(640.0, 704.0), canvas.muted(14.0).align(Align::Center));
    }
    for (_, age) in table.recent(1.0).filter(|(event, _)| matches!(event, Event::Arrived { .. })) {
        canvas.draw(Shape::rect(PAGE).fill(Color::BLACK.alpha(1.0 - age * age)));
    }
}

fn draw_card(canvas: &mut Canvas<'_>, table: &Table<'_>, index: usize, card: Rect) {
    let (operative, kit) = (&table.camp.operatives[index], &table.camp.away.kits[index]);
    let width =
        canvas.text(CALL_SIGNS[index], card.min + vec2(0.0, 10.0), canvas.plain(15.0).bold());
    if operative.body.health == 0 {
        return canvas.draw(
            Shape::line(card.min + vec2(-4.0, 14.0), card.min + vec2(width + 4.0, 6.0), 3.0)
                .fill(BLOOD),
        );
    }
    if kit.has_gun(table.rules) {
        let style = canvas.plain(15.0).color(if operative.loaded + operative.ammo == 0 {
            BLOOD
        } else {
            PALETTE.muted
        });
        canvas.text(
            format_args!("{} + {}", operative.loaded, operative.ammo),
            vec2(card.max.x, card.min.y + 10.0),
            style.align(Align::Right),
        );
    }
    draw_health(canvas, table, index, Rect { min: card.min + vec2(0.0, 24.0), ..card });
}

pub(super) fn draw_health(canvas: &mut Canvas<'_>, table: &Table<'_>, index: usize, rect: Rect) {
    let (health, full) = (
        table.camp.operatives[index].body.health,
        Sheet::of(table.rules, table.camp, &table.camp.away.kits[index]).full_health(),
    );
    canvas.draw(Shape::rect(rect.inset(-1.0)).rounded(9.0).fill(PALETTE.edge));
    canvas.meter(rect, health as f32 / full as f32, BLOOD.darken(0.3));
    canvas.text(
        format_args!("{} / {}", health.div_ceil(10), full / 10),
        rect.center(),
        canvas.plain(12.0).bold().align(Align::Center),
    );
}

fn draw_gauge(
    canvas: &mut Canvas<'_>,
    rect: Rect,
    [label, value]: [String; 2],
    share: f32,
    color: Color,
) {
    let bar = Rect { min: rect.min + vec2(0.0, 26.0), max: rect.max - vec2(0.0, 4.0) };
    canvas.text(label, rect.min + vec2(0.0, 10.0), canvas.plain(15.0).bold().color(color));
    canvas.text(value, vec2(rect.max.x, rect.min.y + 10.0), canvas.muted(15.0).align(Align::Right));
    canvas.draw(Shape::rect(bar.inset(-1.0)).rounded(6.0).fill(PALETTE.edge));
    canvas.meter(bar, share, color);
}

fn draw_light(canvas: &mut Canvas<'_>, table: &Table<'_>, rect: Rect) {
    let Table { rules, camp, .. } = *table;
    let (light, full) = (camp.raid.light.to_f32(), Sheet::best(rules, camp)[Stat::Light]);
    let words = if camp.is_dark() {
        ["Dark".into(), "they see you first".into()]
    } else {
        ["Light".into(), format!("{light:.0}")]
    };
    draw_gauge(
        canvas,
        rect,
        words,
        light / full as f32,
        if light < 60.0 { BLOOD } else { PALETTE.accent },
    );
    canvas.tip(rect, || format!("Light\nA tile that you steer costs {:.2} on this floor. Standing and fighting cost nothing.", rules.drain(camp.raid.depth).to_f32()));
}

pub(super) fn draw_load(canvas: &mut Canvas<'_>, table: &Table<'_>, rect: Rect) {
    let Table { rules, camp, .. } = *table;
    let ([free, most], load, percent) = (
        camp.load_limits(rules).map(|limit| limit as f32 / 1000.0),
        camp.load(rules) as f32 / 1000.0,
        camp.load_percent(rules),
    );
    let words = [format!("Load {load:.1}"), format!("{percent}% speed")];
    draw_gauge(canvas, rect, words, load / most, if percent < 100 { BLOOD } else { PALETTE.muted });
    let mark = vec2(rect.min.x + rect.size().x * free / most, rect.min.y + 24.0);
    canvas.draw(Shape::line(mark, mark + vec2(0.0, 14.0), 1.5).fill(PALETTE.text));
    canvas.tip(rect, || {
        let (living, slowest) = (camp.living().count(), rules.carrying.slowest_percent);
        format!("Load\nThe bag's weight, shared by the {living} living. Up to {free} it costs nothing. At {most} it leaves {slowest}% speed, and no more is lifted.")
    });
}

fn draw_map(canvas: &mut Canvas<'_>, table: &Table<'_>, place: Rect) {
    let (camp, whole) = (
        table.camp,
        Rect::new(0.0, 0.0, gemlock_descent::SIDE as f32, gemlock_descent::SIDE as f32),
    );
    let mut canvas = canvas.window(whole, place);
    canvas.draw(Shape::rect(whole).fill(Color::BLACK.alpha(0.7)).outline(0.4, PALETTE.edge));
    camp.seen.iter().for_each(|tile| {
        canvas.draw(
            Shape::rect(Rect::around(point(tile.middle()), Vec2::splat(1.3))).fill(PALETTE.edge),
        )
    });
    for (at, color) in
        [(camp.raid.down, DOWN), (camp.raid.up, HOME), (camp.raid.lead, PALETTE.accent)]
    {
        canvas.draw(Shape::circle(point(at), 1.2).fill(color).outline(0.3, Color::BLACK));
    }
}

fn draw_news(canvas: &mut Canvas<'_>, table: &Table<'_>) {
    let call_sign = |index: u8| CALL_SIGNS[usize::from(index) % SQUAD];
    let news = table.recent(4.5).rev().filter_map(|(event, age)| {
        let (text, color) = match event {
            Event::Took(item) => (item_name(item), art::rarity(item.rarity.get()).lighten(0.2)),
            Event::LeftLying(item, refusal) => {
                (format!("{} stays. {refusal}", item_name(item)), BLOOD)
            }
            Event::Used(kind) => (format!("{} used", name(kind)), PALETTE.muted),
            Event::Fell(index) => (format!("{} has fallen", call_sign(index)), BLOOD),
            Event::Rescued(index) => {
                (format!("{} steps out of the capsule", call_sign(index)), HOME)
            }
            Event::WentDark => ("The light has gone out".into(), BLOOD),
            _ => return None,
        };
        Some((text, color.alpha((4.0 * (1.0 - age)).min(1.0))))
    });
    for (row, (text, color)) in news.take(5).enumerate() {
        canvas.text(text, vec2(20.0, 110.0 + 24.0 * row as f32), canvas.plain(16.0).color(color));
    }
}
