//! The map in its fog, and the card from which a level is started.

use gemlock_core::{Choice, Rng};
use gemlock_frontier::ruleset::Node;
use gemlock_frontier::{Command, Item};
use gemlock_renderer::{Align, Color, Rect, Shape, Vec2, vec2};

use super::{Act, Canvas, GOOD, PALETTE, Table, amount, bar, board, centred, square, strip};
use crate::art;
use crate::words::{self, name};

const LAND: Rect = Rect::new(0.0, 52.0, 1280.0, 668.0);
const HOME: Vec2 = vec2(84.0, 430.0);
const FOG: Color = Color::hex(0x9aa6b8);

fn place(node: &Node) -> Vec2 {
    vec2(30.0, 62.0) + vec2(12.3 * node.at[0].get() as f32, 6.4 * node.at[1].get() as f32)
}

pub(super) fn draw(canvas: &mut Canvas<'_>, table: &Table<'_>) {
    let Table { game, rules, lord, .. } = *table;
    let nodes: Vec<_> = (0..)
        .zip(rules.nodes.iter())
        .map(|(index, node)| (index, node, game.is_open(&lord.realm, index)))
        .collect();
    draw_land(&mut canvas.window(LAND, LAND), table, &nodes);
    canvas.settle();
    for &(index, node, _) in nodes.iter().filter(|(.., is_open)| *is_open) {
        draw_node(canvas, table, index, node);
    }
    let (won, all) = (lord.realm.cleared.count_ones(), rules.nodes.len());
    let advice = match won {
        0 => "Pick a place at the edge of the fog.".into(),
        _ if game.is_complete(&lord.realm) => {
            "The frontier is yours, and the merchant has special orders.".into()
        }
        _ => format!("{won} of {all} places are yours."),
    };
    label(canvas, &advice, vec2(640.0, 704.0), 16.0);
    bar::draw(canvas, table);
    if let Some(&(index, node, _)) = table.mind.node.and_then(|node| nodes.get(usize::from(node))) {
        draw_card(canvas, table, index, node);
    }
}

fn draw_land(canvas: &mut Canvas<'_>, table: &Table<'_>, nodes: &[(u8, &Node, bool)]) {
    let sites: Vec<_> = nodes
        .iter()
        .map(|(_, node, is_open)| (place(node), *is_open))
        .chain([(HOME, true)])
        .collect();
    let nearest = |at: Vec2| {
        sites
            .iter()
            .map(|&(site, is_open)| (site.distance(at), is_open))
            .min_by(|a, b| a.0.total_cmp(&b.0))
    };
    let mut rng = Rng::new(7, 0);
    let mut anywhere = || LAND.min + vec2(rng.below(1280) as f32, rng.below(668) as f32);
    canvas.draw(Shape::rect(LAND).fill(Color::hex(0x86b85a)).gradient(Color::hex(0x5f9e52)));
    for color in [0xa8c462, 0x4f8f4a, 0xc2b56a].repeat(8) {
        canvas.draw(
            Shape::ellipse(anywhere(), vec2(130.0, 60.0))
                .fill(Color::hex(color).alpha(0.45))
                .blurred(50.0),
        );
    }
    for at in std::iter::repeat_with(anywhere)
        .take(150)
        .filter(|&at| nearest(at).is_some_and(|(away, _)| away > 66.0))
    {
        canvas.sketch(art::TREE, at, 15.0);
    }
    for (_, node, is_open) in nodes {
        for from in node.paths.iter().map(|path| {
            table.rules.node_named(path).map_or((HOME, true), |index| sites[usize::from(index)])
        }) {
            if *is_open || from.1 {
                canvas.draw(Shape::line(from.0, place(node), 11.0).fill(Color::hex(0x8a6a44)));
                canvas.draw(Shape::line(from.0, place(node), 7.0).fill(Color::hex(0xe6cf9a)));
            }
        }
    }
    for (column, row) in (0..15_u8).flat_map(|row| (0..26_u8).map(move |column| (column, row))) {
        let at = LAND.min
            + vec2(52.0 * f32::from(column) - 26.0 * f32::from(row % 2), 48.0 * f32::from(row));
        let (size, shade) = (
            44.0 + f32::from((column * 7 + row * 3) % 5) * 3.0,
            f32::from((column * 3 + row * 5) % 7) / 30.0,
        );
        if nearest(at).is_some_and(|(_, is_open)| !is_open) {
            canvas.draw(
                Shape::circle(at, size)
                    .fill(FOG.lighten(shade))
                    .gradient(FOG.darken(0.12))
                    .blurred(14.0),
            );
        }
    }
    canvas.sketch(art::CASTLE, HOME - vec2(0.0, 12.0), 52.0);
}

fn draw_node(canvas: &mut Canvas<'_>, table: &Table<'_>, index: u8, node: &Node) {
    let (at, is_won) = (place(node), table.lord.realm.has_cleared(index));
    let rect = Rect::around(at, Vec2::splat(64.0));
    let radius = if canvas.spot(rect, Some(Act::Node(index))) { 34.0 } else { 29.0 };
    if !is_won {
        let pulse = table.time.fract();
        canvas.draw(
            Shape::ring(at, radius + 14.0 * pulse, 4.0).fill(PALETTE.accent.alpha(1.0 - pulse)),
        );
    }
    canvas.draw(
        Shape::circle(at, radius)
            .fill(Color::hex(0xf6e8c6))
            .outline(4.0, if is_won { GOOD.darken(0.4) } else { PALETTE.accent.darken(0.2) }),
    );
    canvas.sketch(art::level(&node.level), at, 0.72 * radius);
    if is_won {
        canvas.sketch(art::FLAG, at + vec2(28.0, -24.0), 15.0);
    }
    label(canvas, &name(&node.name), at + vec2(0.0, 44.0), 14.0);
    canvas.tip(rect, || format!("{}\n{}", name(&node.name), words::task(&node.level)));
}

fn label(canvas: &mut Canvas<'_>, text: &str, at: Vec2, size: f32) {
    let style = canvas.plain(size).bold().align(Align::Center);
    let plate = Rect::around(at, vec2(style.measure(text) + size, 1.5 * size));
    canvas.draw(Shape::rect(plate).rounded(size).fill(PALETTE.panel));
    canvas.text(text, at, style);
}

fn draw_card(canvas: &mut Canvas<'_>, table: &Table<'_>, index: u8, node: &Node) {
    let (card, realm, carry) =
        (canvas.dialog(vec2(560.0, 480.0), Some(Act::Close)), &table.lord.realm, table.mind.carry);
    centred(canvas, name(&node.name), card, 36.0, canvas.heading(26.0));
    centred(canvas, words::task(&node.level), card, 68.0, canvas.plain(17.0));
    canvas.sketch(art::level(&node.level), card.min + vec2(180.0, 156.0), 58.0);
    let cells = table.rules.shape(&node.level);
    let mut plan = canvas.window(
        board::extent(cells.clone()),
        Rect::around(card.min + vec2(380.0, 156.0), Vec2::splat(120.0)),
    );
    cells.for_each(|cell| plan.draw(Shape::rect(square(cell).inset(0.06)).fill(PALETTE.muted)));

    let row = |canvas: &mut Canvas<'_>, label: &str, down: f32| {
        canvas.text(label, card.min + vec2(30.0, down), canvas.muted(16.0));
        card.min + vec2(130.0, down)
    };
    let at = row(canvas, "Yields", 254.0);
    for (column, &resource) in node.level.resources.iter().enumerate() {
        canvas.sketch(art::piece(resource), at + vec2(13.0 + 36.0 * column as f32, 0.0), 14.0);
    }
    let mut at = row(canvas, "Reward", 296.0);
    if realm.has_cleared(index) {
        canvas.text("Taken. Play again for more resources.", at, canvas.muted(16.0));
    } else {
        node.reward.iter().for_each(|(&resource, count)| {
            at.x += amount(canvas, art::piece(resource), at, count.get(), PALETTE.text)
        });
    }
    let at = row(canvas, "Carry", 352.0);
    for &item in Item::ALL {
        let (at, has, takes) = (
            at + vec2(136.0 * item.index() as f32, 0.0),
            realm.stock[item.index()],
            carry[item.index()],
        );
        amount(
            canvas,
            art::piece(item),
            at - vec2(0.0, 14.0),
            format_args!("{takes} of {has}"),
            PALETTE.text,
        );
        canvas.tip(Rect::new(at.x, at.y - 30.0, 110.0, 32.0), || words::item(item));
        for (right, label, count) in [
            (0.0, "−", takes.checked_sub(1)),
            (52.0, "+", takes.checked_add(1).filter(|&more| u32::from(more) <= has)),
        ] {
            let refusal = count.is_none().then_some(if right > 0.0 {
                &"Houses make items, and those left on a won board are kept." as _
            } else {
                &"You carry none." as _
            });
            canvas.button(
                Rect::new(at.x + right, at.y + 6.0, 46.0, 28.0),
                label,
                Act::Carry(item, count.unwrap_or(takes)),
                refusal,
            );
        }
    }
    canvas.button(
        strip(card, 414.0, 46.0),
        "Start",
        Act::Give(Command::Enter { node: index, carry }),
        None,
    );
}
