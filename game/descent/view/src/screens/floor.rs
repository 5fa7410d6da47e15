//! The floor by lantern light: stone, loot, creatures, the squad, combat effects and the minimap.

use gemlock_core::{Choice, Frame};
use gemlock_descent::state::{Body, Creature};
use gemlock_descent::{Element, Event, Slot, Tile};
use gemlock_renderer::{Camera, Color, Layer, Rect, Scene, Shape, Vec2, vec2};
use gemlock_viewer::art::DrawArt;
use gemlock_viewer::page::{self, PAGE};

use super::lantern::Lantern;
use super::{BLOOD, DESCEND_COLOR, EXTRACT_COLOR, PALETTE, ScreenContext};
use crate::art;

const MINIMAP: Rect = Rect::new(1100.0, 56.0, 160.0, 160.0);
/// How many tiles the screen shows.
const VIEW: Vec2 = vec2(30.0, 16.875);
/// A lit tile is shaded as this many squares along each side.
const SUBDIVISIONS: u8 = 4;
/// The stone's colour, which changes every ten floors.
const STONES: [u32; 4] = [0x8f7a5c, 0x9a6448, 0x64826e, 0x6f6f92];

fn point(at: gemlock_core::Vec2) -> Vec2 {
    vec2(at.x.to_f32(), at.y.to_f32())
}

impl ScreenContext<'_> {
    /// Where a body is drawn, between its last two positions.
    fn position(&self, body: &Body) -> Vec2 {
        point(body.at) - point(body.moved) * self.lag
    }
}

pub(super) fn draw(scene: &mut Scene, camera: Camera, screen: &ScreenContext<'_>) {
    let ScreenContext { rules, camp, time, .. } = *screen;
    let lead = point(camp.raid.lead) - point(camp.raid.moved) * screen.lag.min(1.0);
    let flicker = if camp.raid.light.to_f32() < 60.0 { 0.06 } else { 0.012 };
    let lantern = Lantern::new(
        &camp.floor,
        lead,
        camp.sight(rules).to_f32() * (1.0 + flicker * (11.0 * time).sin() * (4.3 * time).sin()),
    );
    let wounds = screen
        .recent(0.25)
        .filter(|(event, _)| matches!(event, Event::Hurt { is_operative: true, .. }));
    let shake = wounds
        .map(|(_, age)| Vec2::from_angle(40.0 * age) * 0.1 * (1.0 - age))
        .next_back()
        .unwrap_or_default();
    let mut layer = scene.layer(page::viewport(camera, Rect::around(lead + shake, VIEW), PAGE));
    draw_stone(&mut layer, screen, &lantern);
    for (exit, color) in [(camp.raid.down, DESCEND_COLOR), (camp.raid.up, EXTRACT_COLOR)] {
        layer.draw(Shape::glow(point(exit), 1.5).fill(color.alpha(0.22)));
        layer.draw(Shape::ring(point(exit), 0.62, 0.1).fill(color));
        layer.draw(
            Shape::ring(
                point(exit),
                0.62 * (if color == DESCEND_COLOR { -time } else { time } * 0.6).rem_euclid(1.0),
                0.04,
            )
            .fill(color.alpha(0.6)),
        );
    }
    for find in camp.finds.iter().filter(|find| camp.seen.has(Tile::holding(find.at))) {
        let (at, light) = (point(find.at), lantern.light(point(find.at), 0.3));
        layer.draw(
            Shape::glow(at, 0.6).fill(art::rarity(find.item.rarity.get()).alpha(0.1 + 0.3 * light)),
        );
        layer.tinted_drawing(
            art::item(find.item.kind.get()),
            at,
            0.32,
            Color::BLACK,
            0.7 * (1.0 - light.sqrt()),
        );
    }
    if camp.raid.has_capsule.get() {
        layer.draw(
            Shape::glow(point(camp.raid.capsule), 2.0)
                .fill(EXTRACT_COLOR.alpha(0.15 + 0.1 * (2.0 * time).sin())),
        );
        layer.drawing(art::CAPSULE, point(camp.raid.capsule), 0.7);
    }
    draw_squad(&mut layer, screen);
    for creature in camp.creatures.iter() {
        draw_creature(&mut layer, screen, &lantern, creature);
    }
    draw_effects(&mut layer, screen, &lantern);
    draw_minimap(scene, camera, screen);
}

fn draw_minimap(scene: &mut Scene, camera: Camera, screen: &ScreenContext<'_>) {
    let (camp, whole) = (
        screen.camp,
        Rect::new(0.0, 0.0, gemlock_descent::SIDE as f32, gemlock_descent::SIDE as f32),
    );
    let mut layer = scene.layer(page::viewport(camera, whole, MINIMAP));
    layer.draw(Shape::rect(whole).fill(Color::BLACK.alpha(0.7)).outline(0.4, PALETTE.edge));
    for tile in camp.seen.iter() {
        layer.draw(
            Shape::rect(Rect::around(point(tile.middle()), Vec2::splat(1.3))).fill(PALETTE.edge),
        );
    }
    for (at, color) in [
        (camp.raid.down, DESCEND_COLOR),
        (camp.raid.up, EXTRACT_COLOR),
        (camp.raid.lead, PALETTE.accent),
    ] {
        layer.draw(Shape::circle(point(at), 1.2).fill(color).outline(0.3, Color::BLACK));
    }
}

fn draw_stone(layer: &mut Layer<'_>, screen: &ScreenContext<'_>, lantern: &Lantern) {
    let camp = screen.camp;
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
        if let Some(color) = remembered {
            layer.draw(Shape::rect(Rect::around(middle, Vec2::splat(1.04))).fill(color));
        }
        if middle.distance(lantern.at) > lantern.reach + 0.8 {
            continue;
        }
        for (column, row) in
            (0..SUBDIVISIONS).flat_map(|row| (0..SUBDIVISIONS).map(move |column| (column, row)))
        {
            let at =
                middle + (vec2(column.into(), row.into()) + 0.5) / f32::from(SUBDIVISIONS) - 0.5;
            let light = lantern.light(at, if is_open { 0.3 } else { 0.75 });
            if light > 0.02 {
                let tone = 0.12 * noise(tile.x, tile.y)
                    + 0.07 * noise(tile.x * SUBDIVISIONS + column, tile.y * SUBDIVISIONS + row);
                let own = if is_open {
                    stone.darken(0.34 + tone)
                } else {
                    stone.lighten(0.25).darken(2.0 * tone)
                };
                let color = remembered.unwrap_or(PALETTE.backdrop).mix(own, light);
                layer.draw(
                    Shape::rect(Rect::around(at, Vec2::splat(1.16 / f32::from(SUBDIVISIONS))))
                        .fill(color),
                );
            }
        }
    }
}

/// A pseudo-random number from 0 to 1 that depends only on the coordinates.
fn noise(x: u8, y: u8) -> f32 {
    (u32::from(x) * 374_761 + u32::from(y) * 668_265).wrapping_pow(2).rotate_right(13) as u8 as f32
        / 255.0
}

fn draw_squad(layer: &mut Layer<'_>, screen: &ScreenContext<'_>) {
    let camp = screen.camp;
    for operative in camp.operatives.iter().filter(|operative| operative.fell_on == camp.raid.depth)
    {
        layer.tinted_drawing(art::FALLEN, point(operative.body.at), 0.6, Color::BLACK, 0.3);
    }
    for index in camp.living() {
        let body = &camp.operatives[index].body;
        let (foot, gait) = (
            screen.position(body),
            (0.5 * screen.now + index as f32).sin().abs() * point(body.moved).length(),
        );
        let (at, side) = (
            foot - vec2(0.0, 0.2 + 0.6 * gait),
            if camp.raid.heading.x.to_f32() < 0.0 { -0.3 } else { 0.3 },
        );
        layer.draw(
            Shape::ellipse(foot + vec2(0.0, 0.27), vec2(0.34, 0.13)).fill(Color::BLACK.alpha(0.6)),
        );
        layer.tinted_drawing(
            art::OPERATIVE,
            at,
            0.52,
            Color::BLACK,
            if camp.is_dark() { 0.55 } else { 0.0 },
        );
        layer.drawing(
            art::item(camp.away.kits[index].worn[Slot::Hands.index()].kind.get()),
            at + vec2(side, 0.05),
            0.27,
        );
        draw_statuses(layer, screen, body, at);
    }
}

/// Outside the light, only the eyes of a hunting creature are drawn.
fn draw_creature(
    layer: &mut Layer<'_>,
    screen: &ScreenContext<'_>,
    lantern: &Lantern,
    creature: &Creature,
) {
    let (at, (drawing, radius)) =
        (screen.position(&creature.body), art::creature(creature.breed.get()));
    let (light, is_hunting, is_winding) = (
        lantern.light(at, 0.3),
        screen.camp.raid.now < creature.hunts_until,
        creature.strikes_at != Frame(0),
    );
    if light > 0.05 {
        let (tint, amount, size) =
            if is_winding { (BLOOD, 0.6, 1.2) } else { (Color::BLACK, 1.0 - light.sqrt(), 1.0) };
        layer.tinted_drawing(
            drawing,
            at,
            radius * size * (1.0 + 0.04 * (0.4 * screen.now + f32::from(creature.number)).sin()),
            tint,
            amount,
        );
        draw_statuses(layer, screen, &creature.body, at);
        let share = creature.body.health as f32
            / screen.rules.health(creature.breed.get(), screen.camp.raid.depth) as f32;
        if share < 1.0 {
            let left = at - vec2(0.41, radius + 0.1);
            for (share, color) in [(1.0, Color::BLACK), (share, BLOOD)] {
                layer.draw(Shape::line(left, left + vec2(0.82 * share, 0.0), 0.08).fill(color));
            }
        }
    }
    let glare = lantern.exposure(at, 0.3) * if is_hunting { 1.0 } else { (4.0 * light).min(0.6) };
    for side in [-0.24, 0.24] {
        let eye =
            at + vec2(side + if creature.faces_left.get() { -0.08 } else { 0.08 }, -0.18) * radius;
        layer.draw(Shape::glow(eye, 0.22).fill(BLOOD.alpha(0.6 * glare)));
        layer.draw(Shape::ellipse(eye, vec2(0.06, 0.04)).fill(Color::hex(0xff6a4a).alpha(glare)));
    }
}

fn draw_statuses(layer: &mut Layer<'_>, screen: &ScreenContext<'_>, body: &Body, at: Vec2) {
    for &element in Element::ALL.iter().filter(|&&element| body.has(element, screen.camp.raid.now))
    {
        layer.draw(
            Shape::glow(at, 0.9)
                .fill(art::element(element).alpha(0.45 + 0.15 * (0.7 * screen.now).sin())),
        );
    }
}

fn draw_effects(layer: &mut Layer<'_>, screen: &ScreenContext<'_>, lantern: &Lantern) {
    for (event, age) in screen.recent(0.16) {
        if let Event::Attacked { from, to, is_ranged, element } = event {
            let (from, to, color) = (
                point(from),
                point(to),
                element.map_or(Color::hex(0xffe6b0), art::element).alpha(1.0 - age),
            );
            if is_ranged {
                layer.draw(Shape::glow(from, 1.6).fill(color.alpha(0.35)));
                layer.draw(Shape::line(from.lerp(to, 0.15 + 0.7 * age), to, 0.05).fill(color));
            } else {
                layer.draw(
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
    for (event, age) in screen.recent(0.7) {
        match event {
            Event::Hurt { at, damage, is_operative }
                if is_operative || lantern.light(point(at), 0.3) > 0.05 =>
            {
                let (size, color) = if is_operative { (0.45, BLOOD) } else { (0.34, PALETTE.text) };
                let aside = 1.6 * noise(damage as u8, (at.x.to_bits() >> 8) as u8) - 0.8;
                layer.floating_text(
                    damage.div_ceil(10),
                    point(at) + vec2(aside * age, -0.7),
                    size,
                    color,
                    age,
                );
            }
            Event::Averted { at, is_parry } => layer.floating_text(
                if is_parry { "parry" } else { "dodge" },
                point(at) - vec2(0.0, 0.7),
                0.34,
                EXTRACT_COLOR,
                age,
            ),
            Event::Reacted { at, reaction } => {
                let color = art::element(Element::ALL[(reaction.index() + 1) % Element::COUNT]);
                layer.draw(
                    Shape::ring(
                        point(at),
                        (0.8 + screen.rules.elements.reactions[reaction].radius.fx().to_f32())
                            * age.sqrt(),
                        0.2 * (1.0 - age),
                    )
                    .fill(color),
                );
                layer.floating_text(reaction, point(at), 0.45, color, age);
            }
            Event::Killed { at, .. } => layer.sparks(point(at), 0.9, BLOOD.darken(0.4), age),
            _ => {}
        }
    }
}
