//! The five chains of the tree.

use gemlock_core::Choice;
use gemlock_descent::state::{LEVELS, NODES};
use gemlock_descent::{Chain, Command, Refusal};
use gemlock_renderer::{Align, Color, Rect, Shape, Vec2, vec2};

use super::{Act, Canvas, PALETTE, Table, base};
use crate::words::{effect, grouped, name};

const COLORS: [u32; Chain::COUNT] = [0xe0a838, 0xdc5a5a, 0xa884f0, 0x5fc46a, 0x5aa8e8];
const PITCH: Vec2 = vec2(142.0, 124.0);

pub(super) fn draw(canvas: &mut Canvas<'_>, table: &Table<'_>) {
    base::draw_tabs(canvas, table);
    for &chain in Chain::ALL {
        let (color, first) = (
            Color::hex(COLORS[chain.index()]),
            vec2(200.0, 124.0 + PITCH.y * chain.index() as f32),
        );
        let learnt = table.camp.tree[chain.index()]
            .iter()
            .take_while(|&&level| level > 0)
            .count()
            .min(NODES - 1);
        canvas.text(name(chain), first.with_x(20.0), canvas.heading(20.0).color(color));
        canvas.draw(
            Shape::line(first, first + vec2(PITCH.x * (NODES - 1) as f32, 0.0), 3.0)
                .fill(PALETTE.edge),
        );
        canvas
            .draw(Shape::line(first, first + vec2(PITCH.x * learnt as f32, 0.0), 4.0).fill(color));
        (0..NODES).for_each(|index| {
            draw_node(
                canvas,
                table,
                chain,
                index,
                Rect::around(first + vec2(PITCH.x * index as f32, 0.0), vec2(126.0, 96.0)),
                color,
            )
        });
    }
    let (points, more) = (table.camp.points(), table.rules.learning.point_percent);
    canvas.text(
        format_args!("Levels learnt: {points}. Each adds {more}% of the base to every price."),
        vec2(20.0, 698.0),
        canvas.muted(15.0),
    );
}

fn draw_node(
    canvas: &mut Canvas<'_>,
    table: &Table<'_>,
    chain: Chain,
    index: usize,
    rect: Rect,
    color: Color,
) {
    let (node, level, price) = (
        &table.rules.tree[chain][index],
        table.camp.tree[chain.index()][index],
        table.camp.price(table.rules, chain, index),
    );
    let is_pointed =
        canvas.spot(rect, Some(Act::Give(Command::Learn { chain, node: index as u8 })));
    let (is_locked, is_affordable) =
        (price == Err(Refusal::Locked), price.is_ok_and(|price| price <= table.camp.record.xp));
    let fill =
        PALETTE.panel.mix(color, 0.04 * f32::from(level) + if is_pointed { 0.1 } else { 0.0 });
    canvas.draw(
        Shape::rect(rect)
            .rounded(8.0)
            .fill(fill)
            .outline(2.0, if is_affordable { color } else { PALETTE.edge }),
    );
    let ink = if is_locked { PALETTE.muted.darken(0.3) } else { PALETTE.text };
    canvas.text(
        name(&node.name),
        rect.center() - vec2(0.0, 26.0),
        canvas.plain(15.0).bold().color(ink).align(Align::Center).max_width(118.0),
    );
    for pip in 0..LEVELS {
        canvas.draw(
            Shape::circle(rect.center() + vec2(16.0 * f32::from(pip) - 32.0, 0.0), 5.0)
                .fill(if pip < level { color } else { PALETTE.edge }),
        );
    }
    let style = canvas.muted(14.0).align(Align::Center);
    price.ok().map(|price| {
        canvas.text(
            grouped(price),
            rect.center() + vec2(0.0, 26.0),
            if is_affordable { style.color(color) } else { style },
        )
    });
    canvas.tip(rect, || {
        let learning = &table.rules.learning;
        let sum = |price| {
            format!(
                "{} experience: {} × {}% for each of its levels × {}% for the whole tree",
                grouped(price),
                node.base,
                learning.level_percent,
                100 + learning.point_percent.get() * table.camp.points()
            )
        };
        let (each, now) = (
            effect(node.stat, node.gives.get()),
            effect(node.stat, node.gives.get() * u32::from(level)),
        );
        format!(
            "{}, level {level} of {LEVELS}\nEach level: {each}\nNow: {now}\n{}",
            name(&node.name),
            price.map_or_else(|refusal| refusal.to_string(), sum)
        )
    });
}
