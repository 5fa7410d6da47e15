//! At the base: its tabs, the choice of depth, and the summary of a raid.

use gemlock_descent::ruleset::Rules;
use gemlock_descent::state::Camp;
use gemlock_descent::{Command, Kind, Screen};
use gemlock_renderer::{Align, Color, Rect, Shape, Vec2, vec2};
use gemlock_viewer::canvas::PAGE;

use super::{Act, BLOOD, Canvas, DOWN, HOME, Key, PALETTE, Table, draw_item, draw_pager};
use crate::art;
use crate::words::grouped;

const CHECKPOINTS_A_PAGE: usize = 5;

/// A figure with a lantern at the top of a stair.
pub(crate) fn poster(canvas: &mut Canvas<'_>, time: f32) {
    let (mut canvas, mouth) = (canvas.window(PAGE, PAGE), vec2(930.0, 330.0));
    for step in 0..12_u8 {
        let (size, stone) = (
            0.8_f32.powi(step.into()),
            Color::hex(0x4a4036).darken(1.0 - 0.72_f32.powi(step.into())),
        );
        let arch = Rect::around(mouth + vec2(0.0, 30.0 * size), vec2(520.0, 620.0) * size);
        canvas.draw(
            Shape::rect(arch)
                .rounded(70.0 * size)
                .fill(stone.darken(0.8))
                .gradient(stone)
                .outline(5.0 * size, stone.darken(0.5)),
        );
    }
    canvas.sketch(art::OPERATIVE, vec2(860.0, 570.0), 84.0);
    canvas.sketch(art::item(Kind::Lantern), vec2(920.0, 592.0), 26.0);
    canvas.settle();
    canvas.draw(
        Shape::glow(vec2(920.0, 592.0), 150.0)
            .fill(PALETTE.accent.alpha(0.3 + 0.03 * (9.0 * time).sin())),
    );
    for side in [-9.0, 9.0] {
        canvas.draw(
            Shape::ellipse(mouth + vec2(side, 0.0), vec2(4.0, 2.2))
                .fill(BLOOD.alpha((3.0 * (0.6 * time).cos()).clamp(0.0, 1.0))),
        );
    }
}

pub(super) fn draw_tabs(canvas: &mut Canvas<'_>, table: &Table<'_>) {
    let tabs = [
        (Screen::Depths, "Raid".into()),
        (Screen::Squad, table.mind.keyed(Key::Squad, "Squad")),
        (Screen::Tree, "Tree".into()),
    ];
    for (index, (screen, label)) in tabs.into_iter().enumerate() {
        canvas.tab(
            Rect::new(16.0 + 126.0 * index as f32, 10.0, 120.0, 36.0),
            label,
            Act::Give(Command::Go(screen)),
            table.camp.raid.screen == screen,
        );
    }
    canvas.text(
        format_args!("{} experience", grouped(table.camp.record.xp)),
        vec2(420.0, 28.0),
        canvas.heading(18.0),
    );
}

fn checkpoints(rules: &Rules, camp: &Camp) -> impl Iterator<Item = u32> {
    (1..=rules.checkpoint(camp.record.max_depth))
        .rev()
        .step_by(rules.depth.checkpoint_step.get() as usize)
}

pub(super) fn pages(rules: &Rules, camp: &Camp) -> usize {
    checkpoints(rules, camp).size_hint().0.div_ceil(CHECKPOINTS_A_PAGE).max(1)
}

pub(super) fn draw_depths(canvas: &mut Canvas<'_>, table: &Table<'_>) {
    let Table { rules, camp, mind, .. } = *table;
    poster(canvas, table.time);
    draw_tabs(canvas, table);
    canvas.text("How deep?", vec2(60.0, 120.0), canvas.heading(38.0));
    let facts = format!(
        "Record: floor {}. Raids: {}. Came home: {}.",
        camp.record.max_depth, camp.record.runs, camp.record.extractions
    );
    canvas.text(facts, vec2(60.0, 166.0), canvas.muted(17.0));
    let mut top = 206.0;
    for depth in
        checkpoints(rules, camp).skip(mind.page * CHECKPOINTS_A_PAGE).take(CHECKPOINTS_A_PAGE)
    {
        canvas.button(
            Rect::new(60.0, top, 190.0, 56.0),
            format_args!("Go down to D{depth}"),
            Act::Give(Command::Raid { depth }),
            None,
        );
        let (count, health) =
            (rules.depth.creatures.at(depth), rules.depth.health_percent.at(depth));
        canvas.text(
            format_args!("{count} creatures, at {health}% health"),
            vec2(268.0, top + 17.0),
            canvas.plain(16.0),
        );
        canvas.text(
            format_args!("A tile costs {:.2} light", rules.drain(depth).to_f32()),
            vec2(268.0, top + 40.0),
            canvas.muted(15.0),
        );
        top += 70.0;
    }
    let next = rules.checkpoint(camp.record.max_depth) + rules.depth.checkpoint_step.get();
    canvas.text(
        format_args!("Reach floor {next} to start there, even if nobody comes back."),
        vec2(60.0, top + 16.0),
        canvas.muted(16.0),
    );
    if pages(rules, camp) > 1 {
        draw_pager(canvas, table, vec2(60.0, 620.0));
    }
}

pub(super) fn draw_summary(canvas: &mut Canvas<'_>, table: &Table<'_>) {
    let Table { rules, camp, .. } = *table;
    let (raid, survivors) =
        (&camp.raid, camp.operatives.iter().filter(|operative| operative.body.health > 0).count());
    let (title, color) = if survivors == 0 { ("Nobody came back", BLOOD) } else { ("Home", HOME) };
    canvas.text(title, vec2(640.0, 80.0), canvas.heading(42.0).color(color).align(Align::Center));
    let facts = format!(
        "Floor {}   ·   {survivors} alive   ·   {} killed   ·   {} experience",
        raid.depth,
        raid.kills,
        grouped(raid.xp)
    );
    canvas.text(facts, vec2(640.0, 134.0), canvas.plain(19.0).align(Align::Center));
    let checkpoint = rules.checkpoint(camp.record.max_depth);
    let (news, color) =
        match (checkpoint > rules.checkpoint(raid.old_record), raid.depth > raid.old_record) {
            (true, _) => (format!("Checkpoint D{checkpoint} is now open"), DOWN),
            (_, true) => (format!("A new depth record. Your checkpoint is D{checkpoint}"), DOWN),
            _ => (format!("Your checkpoint is D{checkpoint}"), PALETTE.muted),
        };
    canvas.text(news, vec2(640.0, 166.0), canvas.plain(17.0).color(color).align(Align::Center));
    for (left, items, label, color) in
        [(120.0, &camp.kept, "carried out", HOME), (656.0, &camp.lost, "stayed below", BLOOD)]
    {
        let card = Rect::new(left, 204.0, 504.0, 364.0);
        canvas.panel(card);
        let width = canvas.text(
            items.len(),
            card.min + vec2(24.0, 50.0),
            canvas.heading(56.0).color(color),
        );
        canvas.text(label, card.min + vec2(40.0 + width, 58.0), canvas.plain(22.0));
        for (index, &item) in items.iter().take(32).enumerate() {
            draw_item(
                canvas,
                rules,
                item,
                Rect::around(
                    card.min
                        + vec2(49.0, 134.0)
                        + 58.0 * vec2((index % 8) as f32, (index / 8) as f32),
                    Vec2::splat(52.0),
                ),
            );
        }
    }
    let unstored = camp.home.bag.iter().filter_map(|item| item.kind()?.slot()).count();
    let (label, next) = if unstored > 0 {
        ("Choose what to keep", Screen::Squad)
    } else {
        ("Continue", Screen::Depths)
    };
    if unstored > 0 {
        let warning = format!(
            "The stash is full, and {unstored} of these are still in the bag. Make room, or risk them below again."
        );
        canvas.text(warning, vec2(640.0, 596.0), canvas.heading(17.0).align(Align::Center));
    }
    canvas.button(Rect::new(500.0, 624.0, 280.0, 48.0), label, Act::Give(Command::Go(next)), None);
}
