//! The skill tree: five chains of nodes.

use egui::{Align, Label, StrokeKind, Ui};
use gemlock_core::Choice;
use gemlock_descent::state::{LEVELS, NODES};
use gemlock_descent::{Chain, Command, Refusal};
use gemlock_renderer::{Color, Rect, Vec2, vec2};
use gemlock_viewer::page::{self, bold, text};
use gemlock_viewer::theme::{color32, grouped};

use super::{PALETTE, ScreenContext, UiAction, base, muted};
use crate::descriptions::{effect, name};

const COLORS: [u32; Chain::COUNT] = [0xe0a838, 0xdc5a5a, 0xa884f0, 0x5fc46a, 0x5aa8e8];
/// The distance from a node to the next, and from a chain to the next.
const PITCH: Vec2 = vec2(142.0, 124.0);

pub(super) fn show(ui: &mut Ui, screen: &ScreenContext<'_>) {
    base::show_tabs(ui, screen);
    for &chain in Chain::ALL {
        let color = Color::hex(COLORS[chain.index()]);
        let center =
            |node: usize| vec2(200.0, 124.0) + PITCH * vec2(node as f32, chain.index() as f32);
        let title = Rect::new(20.0, center(0).y - 12.0, 116.0, 24.0);
        page::region(ui, title, Align::Min)
            .add(Label::new(bold(name(chain), 20.0, color)).extend());
        let learnt = screen.camp.tree[chain.index()].iter().take_while(|&&level| level > 0).count();
        for (last, width, color) in [(NODES, 3.0, PALETTE.edge), (learnt, 4.0, color)] {
            let ends = [0, last.min(NODES - 1)].map(|node| page::point(center(node)));
            ui.painter().line_segment(ends, (width, color32(color)));
        }
        for index in 0..NODES {
            show_node(ui, screen, chain, index, Rect::around(center(index), vec2(126.0, 96.0)));
        }
    }
    let (points, more) = (screen.camp.points(), screen.rules.learning.point_percent);
    let remark = format!("Levels learnt: {points}. Each adds {more}% of the base to every price.");
    page::region(ui, Rect::new(20.0, 689.0, 1240.0, 20.0), Align::Min).label(muted(remark, 15.0));
}

fn show_node(ui: &mut Ui, screen: &ScreenContext<'_>, chain: Chain, index: usize, place: Rect) {
    let ScreenContext { rules, camp, .. } = *screen;
    let (node, level) = (&rules.tree[chain][index], camp.tree[chain.index()][index]);
    let (color, price) = (Color::hex(COLORS[chain.index()]), camp.price(rules, chain, index));
    let card = page::hotspot(ui, place);
    screen.emit_if(card.clicked(), UiAction::Command(Command::Learn { chain, node: index as u8 }));

    let is_affordable = price.is_ok_and(|price| price <= camp.record.xp);
    let fill = PALETTE.panel.mix(color, 0.04 * f32::from(level) + 0.1 * f32::from(card.hovered()));
    let edge = if is_affordable { color } else { PALETTE.edge };
    ui.painter().rect(card.rect, 8, color32(fill), (2.0, color32(edge)), StrokeKind::Inside);
    let title_color =
        if price == Err(Refusal::Locked) { PALETTE.muted.darken(0.3) } else { PALETTE.text };
    let title = card.rect.shrink(4.0).with_max_y(card.rect.top() + 40.0);
    ui.place(title, Label::new(bold(name(&node.name), 15.0, title_color)).truncate());
    for pip in 0..LEVELS {
        let at = card.rect.center() + egui::vec2(16.0 * f32::from(pip) - 32.0, 0.0);
        ui.painter().circle_filled(
            at,
            5.0,
            color32(if pip < level { color } else { PALETTE.edge }),
        );
    }
    if let Ok(price) = price {
        let price = text(grouped(price), 14.0, if is_affordable { color } else { PALETTE.muted });
        page::label_at(ui, card.rect.center() + egui::vec2(0.0, 26.0), price);
    }
    page::tooltip(card, || {
        let learning = &rules.learning;
        let sum = |price| {
            format!(
                "{} experience: {} × {}% for each of its levels × {}% for the whole tree",
                grouped(price),
                node.base,
                learning.level_percent,
                100 + learning.point_percent.get() * camp.points()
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
