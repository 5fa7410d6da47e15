//! A level: the foe or the mine, the board, and what has been gathered.

use gemlock_core::{Choice, Frame};
use gemlock_frontier::state::Phase;
use gemlock_frontier::{Command, Happening, Item, Piece, Resource, TICK_RATE};
use gemlock_renderer::{Align, Color, Rect, Shape, Vec2, vec2};

use super::{
    Act, BAD, Canvas, GOOD, LEFT, MIDDLE, PALETTE, RIGHT, Table, amount, bar, board, centred, duel,
    strip,
};
use crate::art;
use crate::words::{self, name};

pub(super) fn draw(canvas: &mut Canvas<'_>, table: &Table<'_>) {
    let level = &table.lord.level;
    canvas.panel(LEFT);
    canvas.panel(RIGHT);
    board::draw(canvas, table, MIDDLE, table.is_own() && level.is_running());
    draw_goal(canvas, table);
    draw_points(canvas, table);
    if table.game.is_duel() {
        return duel::draw_race(canvas, table);
    }
    draw_pack(canvas, table);
    bar::draw(canvas, table);
    if table.mind.is_retreating {
        let card = canvas.dialog(vec2(400.0, 210.0), Some(Act::Close));
        centred(canvas, "You would keep half of what you matched.", card, 40.0, canvas.plain(17.0));
        canvas.button(strip(card, 80.0, 46.0), "Play on", Act::Close, None);
        canvas.button(strip(card, 142.0, 46.0), "Retreat", Act::Give(Command::Leave), None);
    } else if !level.is_running() {
        draw_spoils(canvas, table);
    }
}

fn draw_goal(canvas: &mut Canvas<'_>, table: &Table<'_>) {
    let (level, rules) = (&table.lord.level, table.game.level_of(table.lord));
    let (goal, portrait) = (rules.goal.get(), vec2(LEFT.center().x, LEFT.min.y + 160.0));
    let (mut at, mut size, mut flash) = (portrait, 88.0, 0.0);
    for (what, age) in table.recent(0.4) {
        match what {
            Happening::Matched { piece: Piece::Sword | Piece::Pickaxe, .. } => {
                (at.x, flash) = (at.x + 12.0 * (1.0 - age) * (30.0 * age).sin(), 0.7 * (1.0 - age));
            }
            Happening::Attacked { .. } => size *= 1.0 + 0.4 * (std::f32::consts::PI * age).sin(),
            _ => {}
        }
    }
    at.y += rules.foe.map_or(0.0, |_| 4.0 * (2.5 * table.time).sin());
    centred(canvas, rules.foe.map_or("Mine".into(), name), LEFT, 32.0, canvas.heading(24.0));
    canvas.tinted(art::level(rules), at, size, Color::WHITE, flash);
    let (shown, color) = if rules.foe.is_some() {
        (goal.saturating_sub(level.progress), BAD)
    } else {
        (level.progress.min(goal), GOOD)
    };
    canvas.meter(strip(LEFT, 276.0, 28.0), shown as f32 / goal as f32, color.darken(0.1));
    centred(
        canvas,
        format_args!("{shown} / {goal}"),
        LEFT,
        290.0,
        canvas.plain(17.0).bold().halo(Color::BLACK),
    );
    let (tool, advice) = if rules.foe.is_some() {
        (Piece::Sword, "Match swords to wound it")
    } else {
        (Piece::Pickaxe, "Match pickaxes to dig")
    };
    amount(canvas, art::piece(tool), LEFT.min + vec2(20.0, 332.0), advice, PALETTE.muted);
    match rules.seconds {
        Some(seconds) => draw_clock(canvas, table, seconds.get()),
        None => draw_defence(canvas, table),
    }
}

fn draw_clock(canvas: &mut Canvas<'_>, table: &Table<'_>, seconds: u32) {
    let level = &table.lord.level;
    let now = if level.is_running() { table.showing.world.frame() } else { level.until };
    let (left, at) =
        ((level.ends_at - now).min(seconds * TICK_RATE), vec2(LEFT.center().x, LEFT.min.y + 480.0));
    let color = if left < 15 * TICK_RATE { BAD } else { PALETTE.accent };
    canvas.draw(Shape::ring(at, 80.0, 14.0).fill(PALETTE.backdrop));
    canvas.draw(
        Shape::arc(
            at,
            80.0,
            14.0,
            0.0,
            std::f32::consts::TAU * left as f32 / (seconds * TICK_RATE) as f32,
        )
        .fill(color),
    );
    canvas.text(
        Frame(left.div_ceil(TICK_RATE)).clock(1),
        at,
        canvas.plain(40.0).bold().align(Align::Center),
    );
    centred(canvas, "until the mine collapses", LEFT, 594.0, canvas.muted(16.0));
}

fn draw_defence(canvas: &mut Canvas<'_>, table: &Table<'_>) {
    let (level, combat) = (&table.lord.level, &table.rules.combat);
    let moves = combat.moves_per_attack.get() - level.moves % combat.moves_per_attack.get();
    let (warning, color) = if moves == 1 {
        ("Strikes after this move".into(), BAD.lighten(0.3))
    } else {
        (format!("Strikes in {moves} moves"), PALETTE.text)
    };
    centred(canvas, warning, LEFT, 396.0, canvas.plain(20.0).bold().color(color));
    for heart in 0..combat.health.get() as u8 {
        let (columns, size) = if combat.health.get() > 10 { (10, 24.0) } else { (5, 48.0) };
        let at = LEFT.min
            + vec2(
                24.0 + size * (f32::from(heart % columns) + 0.5),
                462.0 + 44.0 * f32::from(heart / columns),
            );
        canvas.tinted(
            art::HEART,
            at,
            0.4 * size,
            PALETTE.backdrop,
            if heart < level.health { 0.0 } else { 0.9 },
        );
    }
    let (shield, full) = (level.shield, combat.full_shield());
    let (text, color) = if shield >= full {
        ("Its next blow is blocked".into(), GOOD)
    } else {
        (format!("{shield} of {full} to block it"), PALETTE.muted)
    };
    amount(canvas, art::piece(Piece::Shield), LEFT.min + vec2(20.0, 572.0), text, color);
    canvas.meter(strip(LEFT, 596.0, 14.0), shield as f32 / full as f32, Color::hex(0x4f8ff0));
    canvas.tip(strip(LEFT, 554.0, 60.0), || format!("Shield\nMatch shields to fill it. {full} block a blow. After each blow it is empty again."));
    for (what, age) in table.recent(1.0) {
        if let Happening::Attacked { damage } = what {
            let (text, color) =
                if damage == 0 { ("Blocked".into(), GOOD) } else { (format!("−{damage}"), BAD) };
            canvas.draw(Shape::rect(LEFT).rounded(10.0).fill(color.alpha(0.2 * (1.0 - age))));
            canvas.float(text, vec2(LEFT.center().x, LEFT.min.y + 490.0), 40.0, color, age);
        }
    }
}

fn draw_points(canvas: &mut Canvas<'_>, table: &Table<'_>) {
    let (level, matching, meter) =
        (&table.lord.level, &table.rules.matching, strip(RIGHT, 62.0, 16.0));
    let [bomb, rainbow] = [matching.bomb_points.get(), matching.rainbow_points.get()];
    centred(canvas, format_args!("{} points", level.points), RIGHT, 32.0, canvas.heading(20.0));
    canvas.meter(meter, level.points as f32 / rainbow as f32, PALETTE.accent);
    for (item, points) in [(Item::Bomb, bomb), (Item::Rainbow, rainbow)] {
        canvas.sketch(
            art::piece(item),
            meter.min + vec2((meter.size().x - 8.0) * points as f32 / rainbow as f32, 8.0),
            17.0,
        );
    }
    canvas.tip(meter.inset(-16.0), || format!("Points\nA move that ends with {bomb} makes a bomb, and one with {rainbow} a rainbow. They then start again."));
}

fn draw_pack(canvas: &mut Canvas<'_>, table: &Table<'_>) {
    let level = &table.lord.level;
    canvas.text("Matched", RIGHT.min + vec2(20.0, 132.0), canvas.muted(16.0));
    for (index, &resource) in table.game.level_of(table.lord).resources.iter().enumerate() {
        let at =
            RIGHT.min + vec2(20.0 + 84.0 * (index % 3) as f32, 168.0 + 38.0 * (index / 3) as f32);
        amount(canvas, art::piece(resource), at, level.matched[resource.index()], PALETTE.text);
    }
    canvas.text("Carried", RIGHT.min + vec2(20.0, 270.0), canvas.muted(16.0));
    for (&item, count) in Item::ALL.iter().zip(level.carried) {
        let row = strip(RIGHT, 294.0 + 56.0 * item.index() as f32, 44.0);
        canvas.tinted(
            art::piece(item),
            row.min + Vec2::splat(22.0),
            21.0,
            PALETTE.panel,
            if count == 0 { 0.7 } else { 0.0 },
        );
        let (button, refusal) = (
            Rect { min: row.min + vec2(56.0, 0.0), ..row },
            (count == 0).then_some(&"You carry none. Choose items before a level starts." as _),
        );
        canvas.tip(row, || words::item(item));
        canvas.button(
            button,
            format_args!("Place ({count})"),
            Act::Give(Command::Place(item)),
            refusal,
        );
    }
    canvas.button(strip(RIGHT, 584.0, 36.0), "Retreat", Act::Retreat, None);
}

fn draw_spoils(canvas: &mut Canvas<'_>, table: &Table<'_>) {
    let (level, card) = (&table.lord.level, canvas.dialog(vec2(480.0, 290.0), None));
    let (title, remark) = match (level.phase == Phase::Won, level.is_first.get()) {
        (true, true) => ("Victory", "The fog lifts. You keep all this, with the reward:"),
        (true, false) => ("Victory", "You keep all that you matched:"),
        (false, _) => (words::loss(level.loss.get()), "You keep half of what you matched:"),
    };
    centred(canvas, title, card, 50.0, canvas.heading(32.0));
    centred(canvas, remark, card, 100.0, canvas.plain(17.0));
    for (&resource, count) in Resource::ALL.iter().zip(level.matched) {
        let at = card.min + vec2(72.0 + 84.0 * resource.index() as f32, 150.0);
        canvas.sketch(art::piece(resource), at, 22.0);
        canvas.text(count, at + vec2(0.0, 40.0), canvas.plain(19.0).bold().align(Align::Center));
    }
    canvas.button(strip(card, 224.0, 46.0), "Continue", Act::Give(Command::Leave), None);
    for (_, age) in table.recent(1.4).filter(|(what, _)| matches!(what, Happening::Won { .. })) {
        [card.min, card.min.with_x(card.max.x)]
            .into_iter()
            .for_each(|at| canvas.burst(at, 170.0, PALETTE.accent, age));
    }
}
