//! The floor by lantern light: stone, finds, creatures, the squad, and the marks of a fight.

use gemlock_core::{Choice, Frame};
use gemlock_descent::state::{Body, Creature};
use gemlock_descent::{Element, Event, Slot, Tile};
use gemlock_renderer::{Color, Rect, Shape, Vec2, vec2};
use gemlock_viewer::canvas::PAGE;

use super::lantern::Lantern;
use super::{BLOOD, Canvas, DOWN, HOME, PALETTE, Table};
use crate::art;

/// The tiles in the picture.
const VIEW: Vec2 = vec2(30.0, 16.875);
/// A lit tile is shaded in so many squares a side.
const GRAIN: u8 = 4;
/// The stone changes every ten floors.
const STONES: [u32; 4] = [0x8f7a5c, 0x9a6448, 0x64826e, 0x6f6f92];

pub(super) fn point(at: gemlock_core::Vec2) -> Vec2 {
    vec2(at.x.to_f32(), at.y.to_f32())
}

impl Table<'_> {
    fn place(&self, body: &Body) -> Vec2 {
        point(body.at) - point(body.moved) * self.lag
    }
}

pub(super) fn draw(canvas: &mut Canvas<'_>, table: &Table<'_>) {
    let Table { rules, camp, time, .. } = *table;
    let lead = point(camp.raid.lead) - point(camp.raid.moved) * table.lag.min(1.0);
    let gutter = if camp.raid.light.to_f32() < 60.0 { 0.06 } else { 0.012 };
    let lantern = Lantern::new(
        &camp.floor,
        lead,
        camp.sight(rules).to_f32() * (1.0 + gutter * (11.0 * time).sin() * (4.3 * time).sin()),
    );
    let wounds = table
        .recent(0.25)
        .filter(|(event, _)| matches!(event, Event::Hurt { is_operative: true, .. }));
    let shake = wounds
        .map(|(_, age)| Vec2::from_angle(40.0 * age) * 0.1 * (1.0 - age))
        .next_back()
        .unwrap_or_default();
    let mut canvas = canvas.window(Rect::around(lead + shake, VIEW), PAGE);
    draw_stone(&mut canvas, table, &lantern);
    for (exit, color) in [(camp.raid.down, DOWN), (camp.raid.up, HOME)] {
        canvas.draw(Shape::glow(point(exit), 1.5).fill(color.alpha(0.22)));
        canvas.draw(Shape::ring(point(exit), 0.62, 0.1).fill(color));
        canvas.draw(
            Shape::ring(
                point(exit),
                0.62 * (if color == DOWN { -time } else { time } * 0.6).rem_euclid(1.0),
                0.04,
            )
            .fill(color.alpha(0.6)),
        );
    }
    for find in camp.finds.iter().filter(|find| camp.seen.has(Tile::holding(find.at))) {
        let (at, light) = (point(find.at), lantern.light(point(find.at), 0.3));
        canvas.draw(
            Shape::glow(at, 0.6).fill(art::rarity(find.item.rarity.get()).alpha(0.1 + 0.3 * light)),
        );
        canvas.tinted(
            art::item(find.item.kind.get()),
            at,
            0.32,
            Color::BLACK,
            0.7 * (1.0 - light.sqrt()),
        );
    }
    if camp.raid.has_capsule.get() {
        canvas.draw(
            Shape::glow(point(camp.raid.capsule), 2.0)
                .fill(HOME.alpha(0.15 + 0.1 * (2.0 * time).sin())),
        );
        canvas.sketch(art::CAPSULE, point(camp.raid.capsule), 0.7);
    }
    draw_squad(&mut canvas, table);
    camp.creatures
        .iter()
        .for_each(|creature| draw_creature(&mut canvas, table, &lantern, creature));
    draw_effects(&mut canvas, table, &lantern);
}

fn draw_stone(canvas: &mut Canvas<'_>, table: &Table<'_>, lantern: &Lantern) {
    let camp = table.camp;
    let stone = if camp.is_dark() {
        Color::hex(0x39445a)
    } else {
        Color::hex(STONES[camp.raid.depth as usize / 10 % STONES.len()])
    };
    for tile in Tile::holding(camp.raid.lead).around(17) {
        let (middle, is_open) = (point(tile.middle()), camp.floor.has(tile));
        if (middle.y - lantern.at.y).abs() > VIEW.y / 2.0 + 1.0
            || !is_open && !tile.around(1).any(|other| camp.floor.has(other))
        {
            continue;
        }
        let remembered = match is_open {
            true => camp.seen.has(tile).then_some(Color::hex(0x0f131a)),
            false => {
                tile.around(1).any(|other| camp.seen.has(other)).then_some(Color::hex(0x07090d))
            }
        };
        remembered.inspect(|&color| {
            canvas.draw(Shape::rect(Rect::around(middle, Vec2::splat(1.04))).fill(color))
        });
        if middle.distance(lantern.at) > lantern.reach + 0.8 {
            continue;
        }
        for (column, row) in (0..GRAIN).flat_map(|row| (0..GRAIN).map(move |column| (column, row)))
        {
            let at = middle + (vec2(column.into(), row.into()) + 0.5) / f32::from(GRAIN) - 0.5;
            let light = lantern.light(at, if is_open { 0.3 } else { 0.75 });
            if light > 0.02 {
                let tone = 0.12 * grit(tile.x, tile.y)
                    + 0.07 * grit(tile.x * GRAIN + column, tile.y * GRAIN + row);
                let own = if is_open {
                    stone.darken(0.34 + tone)
                } else {
                    stone.lighten(0.25).darken(2.0 * tone)
                };
                let color = remembered.unwrap_or(PALETTE.backdrop).mix(own, light);
                canvas.draw(
                    Shape::rect(Rect::around(at, Vec2::splat(1.16 / f32::from(GRAIN)))).fill(color),
                );
            }
        }
    }
}

/// A fixed number from 0 to 1 for each place.
fn grit(x: u8, y: u8) -> f32 {
    (u32::from(x) * 374_761 + u32::from(y) * 668_265).wrapping_pow(2).rotate_right(13) as u8 as f32
        / 255.0
}

fn draw_squad(canvas: &mut Canvas<'_>, table: &Table<'_>) {
    let camp = table.camp;
    for operative in camp.operatives.iter().filter(|operative| operative.fell_on == camp.raid.depth)
    {
        canvas.tinted(art::FALLEN, point(operative.body.at), 0.6, Color::BLACK, 0.3);
    }
    for index in camp.living() {
        let body = &camp.operatives[index].body;
        let (foot, gait) = (
            table.place(body),
            (0.5 * table.now + index as f32).sin().abs() * point(body.moved).length(),
        );
        let (at, side) = (
            foot - vec2(0.0, 0.2 + 0.6 * gait),
            if camp.raid.heading.x.to_f32() < 0.0 { -0.3 } else { 0.3 },
        );
        canvas.draw(
            Shape::ellipse(foot + vec2(0.0, 0.27), vec2(0.34, 0.13)).fill(Color::BLACK.alpha(0.6)),
        );
        canvas.tinted(
            art::OPERATIVE,
            at,
            0.52,
            Color::BLACK,
            if camp.is_dark() { 0.55 } else { 0.0 },
        );
        canvas.sketch(
            art::item(camp.away.kits[index].worn[Slot::Hands.index()].kind.get()),
            at + vec2(side, 0.05),
            0.27,
        );
        draw_statuses(canvas, table, body, at);
    }
}

/// Out of the light, a hunter is only its eyes.
fn draw_creature(
    canvas: &mut Canvas<'_>,
    table: &Table<'_>,
    lantern: &Lantern,
    creature: &Creature,
) {
    let (at, (sketch, radius)) = (table.place(&creature.body), art::creature(creature.breed.get()));
    let (light, is_hunting, is_winding) = (
        lantern.light(at, 0.3),
        table.camp.raid.now < creature.hunts_until,
        creature.strikes_at != Frame(0),
    );
    if light > 0.05 {
        let (tint, amount, size) =
            if is_winding { (BLOOD, 0.6, 1.2) } else { (Color::BLACK, 1.0 - light.sqrt(), 1.0) };
        canvas.tinted(
            sketch,
            at,
            radius * size * (1.0 + 0.04 * (0.4 * table.now + f32::from(creature.number)).sin()),
            tint,
            amount,
        );
        draw_statuses(canvas, table, &creature.body, at);
        let share = creature.body.health as f32
            / table.rules.health(creature.breed.get(), table.camp.raid.depth) as f32;
        if share < 1.0 {
            canvas.meter(Rect::around(at - vec2(0.0, radius + 0.1), vec2(0.9, 0.08)), share, BLOOD);
        }
    }
    let glare = lantern.exposure(at, 0.3) * if is_hunting { 1.0 } else { (4.0 * light).min(0.6) };
    for side in [-0.24, 0.24] {
        let eye =
            at + vec2(side + if creature.faces_left.get() { -0.08 } else { 0.08 }, -0.18) * radius;
        canvas.draw(Shape::glow(eye, 0.22).fill(BLOOD.alpha(0.6 * glare)));
        canvas.draw(Shape::ellipse(eye, vec2(0.06, 0.04)).fill(Color::hex(0xff6a4a).alpha(glare)));
    }
}

fn draw_statuses(canvas: &mut Canvas<'_>, table: &Table<'_>, body: &Body, at: Vec2) {
    for &element in Element::ALL.iter().filter(|&&element| body.has(element, table.camp.raid.now)) {
        canvas.draw(
            Shape::glow(at, 0.9)
                .fill(art::element(element).alpha(0.45 + 0.15 * (0.7 * table.now).sin())),
        );
    }
}

fn draw_effects(canvas: &mut Canvas<'_>, table: &Table<'_>, lantern: &Lantern) {
    for (event, age) in table.recent(0.16) {
        if let Event::Attacked { from, to, is_ranged, element } = event {
            let (from, to, color) = (
                point(from),
                point(to),
                element.map_or(Color::hex(0xffe6b0), art::element).alpha(1.0 - age),
            );
            if is_ranged {
                canvas.draw(Shape::glow(from, 1.6).fill(color.alpha(0.35)));
                canvas.draw(Shape::line(from.lerp(to, 0.15 + 0.7 * age), to, 0.05).fill(color));
            } else {
                canvas.draw(
                    Shape::arc(
                        from,
                        from.distance(to),
                        0.09,
                        (to - from).to_angle() + 0.6 + age,
                        1.1,
                    )
                    .fill(color),
                );
            }
        }
    }
    for (event, age) in table.recent(0.7) {
        match event {
            Event::Hurt { at, damage, is_operative }
                if is_operative || lantern.light(point(at), 0.3) > 0.05 =>
            {
                let (size, color) = if is_operative { (0.45, BLOOD) } else { (0.34, PALETTE.text) };
                let aside = 1.6 * grit(damage as u8, (at.x.to_bits() >> 8) as u8) - 0.8;
                canvas.float(
                    damage.div_ceil(10),
                    point(at) + vec2(aside * age, -0.7),
                    size,
                    color,
                    age,
                );
            }
            Event::Averted { at, is_parry } => canvas.float(
                if is_parry { "parry" } else { "dodge" },
                point(at) - vec2(0.0, 0.7),
                0.34,
                HOME,
                age,
            ),
            Event::Reacted { at, reaction } => {
                let color = art::element(Element::ALL[(reaction.index() + 1) % Element::COUNT]);
                canvas.draw(
                    Shape::ring(
                        point(at),
                        (0.8 + table.rules.elements.reactions[reaction].radius.fx().to_f32())
                            * age.sqrt(),
                        0.2 * (1.0 - age),
                    )
                    .fill(color),
                );
                canvas.float(reaction, point(at), 0.45, color, age);
            }
            Event::Killed { at, .. } => canvas.burst(point(at), 0.9, BLOOD.darken(0.4), age),
            _ => {}
        }
    }
}
