//! The map in its fog, and the dialog from which a level is started.

use egui::{Align, Grid, Ui};
use gemlock_core::{Choice, Rng};
use gemlock_frontier::ruleset::Node;
use gemlock_frontier::{Command, Item};
use gemlock_renderer::{Camera, Color, Layer, Rect, Scene, Shape, Vec2, vec2};
use gemlock_viewer::art::DrawArt;
use gemlock_viewer::page::{self, bold, text, tooltip};
use gemlock_viewer::theme::color32;

use super::{
    GOOD, PALETTE, ScreenContext, Target, UiAction, amount, board, cell_center, heading, muted,
    top_bar,
};
use crate::art;
use crate::descriptions::{self, name};

const LAND: Rect = Rect::new(0.0, 52.0, 1280.0, 668.0);
const HOME: Vec2 = vec2(84.0, 430.0);
const FOG: Color = Color::hex(0x9aa6b8);

fn position(node: &Node) -> Vec2 {
    vec2(30.0, 62.0) + vec2(12.3 * node.at[0].get() as f32, 6.4 * node.at[1].get() as f32)
}

/// Each node with its index, and whether the fog has lifted from it.
fn nodes<'a>(screen: &ScreenContext<'a>) -> Vec<(u8, &'a Node, bool)> {
    let nodes = (0..).zip(screen.rules.nodes.iter());
    nodes
        .map(|(index, node)| (index, node, screen.game.is_open(&screen.lord.realm, index)))
        .collect()
}

pub(super) fn draw(scene: &mut Scene, camera: Camera, screen: &ScreenContext<'_>) {
    let nodes = nodes(screen);
    draw_land(&mut scene.layer(page::viewport(camera, LAND, LAND)), screen, &nodes);
    scene.settle();
    for &(index, node, _) in nodes.iter().filter(|(.., is_open)| *is_open) {
        draw_node(&mut scene.layer(camera), screen, index, node);
    }
}

fn draw_land(layer: &mut Layer<'_>, screen: &ScreenContext<'_>, nodes: &[(u8, &Node, bool)]) {
    let sites: Vec<_> = nodes
        .iter()
        .map(|(_, node, is_open)| (position(node), *is_open))
        .chain([(HOME, true)])
        .collect();
    let nearest = |at: Vec2| {
        sites
            .iter()
            .map(|&(site, is_open)| (site.distance(at), is_open))
            .min_by(|a, b| a.0.total_cmp(&b.0))
    };
    let mut rng = Rng::new(7, 0);
    let mut random_point = || LAND.min + vec2(rng.below(1280) as f32, rng.below(668) as f32);
    layer.draw(Shape::rect(LAND).fill(Color::hex(0x86b85a)).gradient(Color::hex(0x5f9e52)));
    for color in [0xa8c462, 0x4f8f4a, 0xc2b56a].repeat(8) {
        layer.draw(
            Shape::ellipse(random_point(), vec2(130.0, 60.0))
                .fill(Color::hex(color).alpha(0.45))
                .blurred(50.0),
        );
    }
    for at in std::iter::repeat_with(random_point)
        .take(150)
        .filter(|&at| nearest(at).is_some_and(|(away, _)| away > 66.0))
    {
        layer.drawing(art::TREE, at, 15.0);
    }
    for (_, node, is_open) in nodes {
        for from in node.paths.iter().map(|path| {
            screen.rules.node_named(path).map_or((HOME, true), |index| sites[usize::from(index)])
        }) {
            if *is_open || from.1 {
                layer.draw(Shape::line(from.0, position(node), 11.0).fill(Color::hex(0x8a6a44)));
                layer.draw(Shape::line(from.0, position(node), 7.0).fill(Color::hex(0xe6cf9a)));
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
            layer.draw(
                Shape::circle(at, size)
                    .fill(FOG.lighten(shade))
                    .gradient(FOG.darken(0.12))
                    .blurred(14.0),
            );
        }
    }
    layer.drawing(art::CASTLE, HOME - vec2(0.0, 12.0), 52.0);
}

fn draw_node(layer: &mut Layer<'_>, screen: &ScreenContext<'_>, index: u8, node: &Node) {
    let (at, is_won) = (position(node), screen.lord.realm.has_cleared(index));
    let radius = if screen.state.hovered == Some(Target::Node(index)) { 34.0 } else { 29.0 };
    if !is_won {
        let pulse = screen.time.fract();
        layer.draw(
            Shape::ring(at, radius + 14.0 * pulse, 4.0).fill(PALETTE.accent.alpha(1.0 - pulse)),
        );
    }
    layer.draw(
        Shape::circle(at, radius)
            .fill(Color::hex(0xf6e8c6))
            .outline(4.0, if is_won { GOOD.darken(0.4) } else { PALETTE.accent.darken(0.2) }),
    );
    layer.drawing(art::level(&node.level), at, 0.72 * radius);
    if is_won {
        layer.drawing(art::FLAG, at + vec2(28.0, -24.0), 15.0);
    }
}

pub(super) fn show(ui: &mut Ui, screen: &ScreenContext<'_>) {
    let (realm, nodes) = (&screen.lord.realm, nodes(screen));
    for &(index, node, _) in nodes.iter().filter(|(.., is_open)| *is_open) {
        let (at, title) = (position(node), name(&node.name));
        let caption = bold(&title, 14.0, PALETTE.text);
        page::badge(ui, page::point(at + vec2(0.0, 44.0)), caption, PALETTE.panel);
        let marker = page::hotspot(ui, Rect::around(at, Vec2::splat(64.0)));
        screen.emit_if(marker.hovered(), UiAction::Hover(Target::Node(index)));
        screen.emit_if(marker.clicked(), UiAction::OpenNode(index));
        tooltip(marker, || format!("{title}\n{}", descriptions::task(&node.level)));
    }
    let advice = match realm.cleared.count_ones() {
        0 => "Pick a place at the edge of the fog.".into(),
        _ if screen.game.is_complete(realm) => {
            "The frontier is yours, and the merchant has special orders.".into()
        }
        won => format!("{won} of {} places are yours.", nodes.len()),
    };
    page::badge(ui, egui::pos2(640.0, 704.0), bold(advice, 16.0, PALETTE.text), PALETTE.panel);
    top_bar::show(ui, screen);
    if let Some(&(index, node, _)) =
        screen.state.open_node.and_then(|node| nodes.get(usize::from(node)))
    {
        show_dialog(ui, screen, index, node);
    }
}

fn show_dialog(ui: &mut Ui, screen: &ScreenContext<'_>, index: u8, node: &Node) {
    let (mut ui, is_dismissed) = page::dialog(ui, vec2(560.0, 480.0));
    screen.emit_if(is_dismissed, UiAction::CloseDialog);
    ui.label(heading(name(&node.name), 26.0));
    ui.label(text(descriptions::task(&node.level), 17.0, PALETTE.text));
    let previews = ui.allocate_space(egui::vec2(200.0, 140.0)).1;
    page::paint_drawing(&ui, art::level(&node.level), previews.left_center(), 58.0);
    let cells = screen.rules.shape(&node.level);
    let plan = Rect::around(vec2(previews.right(), previews.center().y), Vec2::splat(120.0));
    let plan = Camera::fit(board::extent(cells.clone()), plan);
    for cell in cells {
        let square =
            Rect::around(plan.to_pixel(cell_center(cell)), Vec2::splat(0.88 * plan.scale()));
        ui.painter().rect_filled(page::rect(square), 0, color32(PALETTE.muted));
    }

    let rows = |ui: &mut Ui| {
        ui.label(muted("Yields"));
        ui.horizontal(|ui| {
            for &resource in node.level.resources.iter() {
                page::drawing(ui, art::piece(resource), 14.0);
            }
        });
        ui.end_row();
        ui.label(muted("Reward"));
        ui.horizontal(|ui| {
            if screen.lord.realm.has_cleared(index) {
                ui.label(muted("Taken. Play again for more resources."));
                return;
            }
            for (&resource, count) in node.reward.iter() {
                amount(ui, art::piece(resource), count.get(), PALETTE.text);
            }
        });
        ui.end_row();
    };
    ui.vertical(|ui| {
        Grid::new("node").min_col_width(104.0).min_row_height(34.0).show(ui, rows);
        ui.add_space(4.0);
        ui.label(muted("Carry"));
    });
    for &item in Item::ALL {
        let place = Rect::new(490.0 + 136.0 * item.index() as f32, 446.0, 98.0, 62.0);
        show_carry(&mut page::region(&mut ui, place, Align::Min), screen, item);
    }
    let enter = Command::Enter { node: index, carry: screen.state.carry };
    screen.button(&mut page::footer(&mut ui), "Start", UiAction::Command(enter));
}

/// Lets the player choose how many of `item` to take into the level.
fn show_carry(ui: &mut Ui, screen: &ScreenContext<'_>, item: Item) {
    let (owned, taken) = (screen.lord.realm.stock[item.index()], screen.state.carry[item.index()]);
    let count = amount(ui, art::piece(item), format!("{taken} of {owned}"), PALETTE.text);
    tooltip(count, || descriptions::item(item));
    let more = taken.checked_add(1).filter(|&more| u32::from(more) <= owned);
    let steps = [
        ("−", taken.checked_sub(1), "You carry none."),
        ("+", more, "Houses make items, and those left on a won board are kept."),
    ];
    let corner = vec2(ui.cursor().left(), ui.cursor().top());
    for ((label, count, refusal), right) in steps.into_iter().zip([0.0, 52.0]) {
        let mut ui =
            page::region(ui, Rect::new(corner.x + right, corner.y, 46.0, 28.0), Align::Min);
        let is_clicked = page::button(&mut ui, label, 28.0, count.is_none().then_some(&refusal));
        screen.emit_if(is_clicked, UiAction::Carry(item, count.unwrap_or(taken)));
    }
}
