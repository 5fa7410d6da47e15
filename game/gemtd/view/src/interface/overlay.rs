//! What is drawn over the subject's board: the template, the selection, ranges and previews.

use gemlock_gemtd::map::{Cell, Route};
use gemlock_gemtd::state::Tower;
use gemlock_gemtd::{Offer, Stats};
use gemlock_renderer::{Align, Color, Cut, Layer, Rect, Scene, Shape, TextStyle, Vec2, vec2};

use super::pointer::Pointer;
use crate::context::SeatContext;
use crate::palette;
use crate::playfield::{cell_center, gem, hero, point, terrain};
use crate::state::{Tab, Tool, UiState};

/// Ranges are shown only if at most this many towers are selected.
const MAX_RANGES: usize = 3;

/// A circle is drawn as this many lines, because a large ring would shade every pixel inside it.
const CIRCLE_SIDES: u8 = 64;

pub(super) fn draw(
    scene: &mut Scene,
    cx: &SeatContext<'_>,
    state: &UiState,
    pointer: &Pointer,
    hovered_offer: Option<Offer>,
    tutorial_sites: &[Cell],
) {
    let layer = &mut scene.layer(state.camera().board_camera(cx.seat));
    let hovered = pointer.hovered_cell(cx.seat);
    let is_editing = state.tool() == Tool::Template || state.tab() == Tab::Maze;
    if state.is_board_editable(cx)
        && state.template().is_enabled()
        && (is_editing || cx.can_build())
    {
        draw_template(layer, cx, state);
    }
    let pulse = (cx.showing.time * 4.0).sin() as f32;
    for (turn, &cell) in tutorial_sites.iter().enumerate() {
        let tint = if turn == 0 { 0.55 + 0.2 * pulse } else { 0.12 };
        let square = square(cell_center(cell), 0.84).fill(palette::SKY.alpha(tint));
        layer.draw(square.outline(1.5 * layer.pixel(), palette::SKY));
    }
    if cx.can_build() && state.tool() == Tool::Default {
        for &cell in state.combinations().plan().guide() {
            let mark = Shape::polygon(cell_center(cell), 0.26, 4).fill(palette::GOLD);
            layer.draw(mark.outline(layer.pixel(), palette::OUTLINE));
        }
    }
    draw_markers(layer, cx, state, hovered);
    draw_advice(layer, cx);
    if let Some(offer) = hovered_offer.filter(|it| state.combinations().offers().contains(it)) {
        draw_offer(layer, cx, &offer);
    }
    if let Some((cell, route)) = state.path().site() {
        draw_detour(layer, cell, route.ok(), cx.cache.route(false));
        if route.is_ok() {
            draw_ghost(layer, cx, state.tool(), cell);
        }
    }
    if let Some(cell) = hovered {
        draw_tool(layer, cx, state.tool(), cell_center(cell));
    }
    if let Some(pixels) = pointer.selection_box() {
        let [min, max] = [pixels.min, pixels.max].map(|corner| layer.camera().to_world(corner));
        let shape = Shape::rect(Rect { min, max }).fill(palette::GOOD.alpha(0.08));
        layer.draw(shape.outline(layer.pixel(), palette::GOOD));
    }
}

/// Draws the template's unbuilt cells, with this round's brighter.
fn draw_template(layer: &mut Layer<'_>, cx: &SeatContext<'_>, state: &UiState) {
    let (template, walls) = (state.template(), state.path().walls());
    let next = template.next_sites(cx.game.layout(), state.path(), cx.board.player.lumber.into());
    for &cell in template.cells().iter().filter(|&&cell| walls.is_free(cell)) {
        let (tint, edge) = if next.contains(&cell) { (0.3, 0.95) } else { (0.1, 0.4) };
        let square = square(cell_center(cell), 0.78).fill(palette::SKY.alpha(tint));
        layer.draw(square.outline(layer.pixel(), palette::SKY.alpha(edge)));
    }
}

/// Rings the cells that the coach's advice names, and labels them as it does.
fn draw_advice(layer: &mut Layer<'_>, cx: &SeatContext<'_>) {
    let Some(advice) = cx.showing.advice.filter(|advice| advice.seat == cx.seat) else { return };
    let pixel = layer.pixel();
    let style = TextStyle::new(12.0 * pixel).bold().align(Align::Center).color(palette::GOOD);
    let mut labels = Vec::<Rect>::new();
    for &place in &advice.places {
        layer.draw(Shape::ring(point(place), 0.75, 5.0 * pixel).fill(palette::OUTLINE));
        layer.draw(Shape::ring(point(place), 0.75, 2.5 * pixel).fill(palette::GOOD));
    }
    for &place in &advice.places {
        let text = Cell::holding(place).to_string();
        let size = vec2(style.measure(&text) + 6.0 * pixel, 15.0 * pixel);
        let beside = [vec2(0.0, -1.0), vec2(0.0, 1.0), vec2(1.0, 0.0), vec2(-1.0, 0.0)]
            .map(|side| point(place) + side * (size / 2.0 + 0.9));
        let is_clear = |centre: &Vec2| {
            let covers = |other: Vec2, reach: Vec2| {
                (other - *centre).abs().cmplt((size + reach) / 2.0).all()
            };
            !labels.iter().any(|label| covers(label.center(), label.size()))
                && !advice.places.iter().any(|&other| covers(point(other), Vec2::ONE))
        };
        let label = Rect::around(beside.into_iter().find(is_clear).unwrap_or(beside[0]), size);
        layer.draw(Shape::rect(label).fill(palette::OUTLINE.alpha(0.85)));
        layer.text(text, label.center(), style);
        labels.push(label);
    }
}

/// Marks the towers that can combine, autocast or are selected, and draws ranges.
fn draw_markers(
    layer: &mut Layer<'_>,
    cx: &SeatContext<'_>,
    state: &UiState,
    hovered: Option<Cell>,
) {
    let (towers, width) = (&cx.board.towers, (1.5 * layer.pixel()).max(0.08));
    let pulse = (cx.showing.time * 5.0).sin() as f32;
    for tower in towers.iter() {
        let at = cell_center(tower.cell);
        if state.combinations().offers().iter().any(|offer| offer.result.cell == tower.cell) {
            layer.draw(Shape::ring(at, 0.74 + 0.06 * pulse, 1.4 * width).fill(palette::GOLD));
        }
        if state.automation().autocasts(tower.cell) {
            layer.draw(Shape::star(at + vec2(0.42, -0.42), 0.26, 4, 0.4).fill(palette::GOLD));
        }
    }
    for cell in state.selection().cells() {
        let frame = square(cell_center(cell), 1.16).fill(Color::TRANSPARENT);
        layer.draw(frame.outline(width, palette::GOOD));
    }
    let selected = Some(state.selection().towers(cx.board)).filter(|all| all.len() <= MAX_RANGES);
    let hovered = hovered.filter(|_| !cx.can_build()).and_then(|cell| cx.board.tower_at(cell));
    for at in selected.into_iter().flatten().chain(hovered) {
        draw_range(layer, cell_center(towers[at].cell), &cx.cache.stats()[at]);
        draw_resonance(layer, cx, &towers[at]);
    }
}

/// Links a tower to the neighbours that it gains from.
fn draw_resonance(layer: &mut Layer<'_>, cx: &SeatContext<'_>, tower: &Tower) {
    let (at, width) = (cell_center(tower.cell), (2.0 * layer.pixel()).max(0.1));
    for other in cx.board.towers.iter().filter(|&&it| tower.resonance_percent(cx.rules, &[it]) > 0)
    {
        let to = cell_center(other.cell);
        layer.draw(Shape::line(at.lerp(to, 0.3), at.lerp(to, 0.7), width).fill(palette::RESONANCE));
    }
}

fn draw_tool(layer: &mut Layer<'_>, cx: &SeatContext<'_>, tool: Tool, at: Vec2) {
    let (rules, color) = (&cx.rules.hero, gemlock_viewer::theme::paint(cx.color(cx.seat)));
    match tool {
        Tool::Default | Tool::Stone | Tool::Recut => {}
        Tool::Template => layer.draw(square(at, 1.0).fill(palette::SKY.alpha(0.4))),
        Tool::Meteor => {
            draw_circle(layer, at, rules.meteor_radius_cells.fx().to_f32(), palette::WARNING);
        }
        Tool::MoveHero => {
            draw_circle(layer, at, cx.board.hero.aura_radius(cx.rules).to_f32(), color);
            hero::draw_figure(layer, at, 1.2, color, cx.hero_class(cx.seat));
        }
    }
}

fn square(at: Vec2, side: f32) -> Shape {
    Shape::rect(Rect::around(at, Vec2::splat(side))).rounded(0.16)
}

fn draw_circle(layer: &mut Layer<'_>, at: Vec2, radius: f32, color: Color) {
    let angle = |corner| f32::from(corner) * std::f32::consts::TAU / f32::from(CIRCLE_SIDES);
    for side in 0..CIRCLE_SIDES {
        let [from, to] =
            [side, side + 1].map(|corner| at + Vec2::from_angle(angle(corner)) * radius);
        layer.draw(Shape::line(from, to, 1.5 * layer.pixel()).fill(color));
    }
}

fn draw_range(layer: &mut Layer<'_>, at: Vec2, stats: &Stats) {
    draw_circle(layer, at, stats.range.to_f32(), Color::hex(0xdfe8f5));
    if stats.aura.1 > 0 {
        draw_circle(layer, at, stats.aura.2.to_f32(), palette::ESSENCE);
    }
}

/// Previews a combination: the result on its cell, and stones for the other parts.
fn draw_offer(layer: &mut Layer<'_>, cx: &SeatContext<'_>, offer: &Offer) {
    let at = cell_center(offer.result.cell);
    for cell in offer.parts.iter().map(|&part| cx.board.towers[part].cell) {
        layer.draw(Shape::line(cell_center(cell), at, 0.12).fill(palette::GOLD));
        layer.draw(square(cell_center(cell), 1.0).fill(palette::OUTLINE));
        terrain::draw_stone(layer, cell);
    }
    gem::draw_glow(layer, cx.rules, &offer.result, at, 1.3);
    gem::draw_plinth(layer, offer.result.quality.get(), at, 1.3);
    gem::draw(layer, cx.rules, &offer.result, at, 1.3);
    draw_range(layer, at, &Stats::of(cx.rules, &offer.result, &cx.board.hero));
}

/// Previews the detour that a wall on a cell causes, or a red cross if `route` is `None`.
fn draw_detour(layer: &mut Layer<'_>, cell: Cell, route: Option<&Route>, current: &Route) {
    let (at, width) = (cell_center(cell), (2.0 * layer.pixel()).max(0.14));
    let Some(route) = route else {
        layer.draw(
            square(at, 1.2).fill(palette::DANGER.alpha(0.45)).outline(width, palette::DANGER),
        );
        for arm in [vec2(0.28, 0.28), vec2(0.28, -0.28)] {
            layer.draw(Shape::line(at - arm, at + arm, width));
        }
        return;
    };
    let segments = |route: &Route| route.corners().zip(route.corners().skip(1)).collect::<Vec<_>>();
    let old = segments(current);
    for (from, to) in segments(route).into_iter().filter(|segment| !old.contains(segment)) {
        layer.draw(Shape::line(point(from), point(to), width).fill(palette::GOOD));
    }
    layer.draw(
        square(at, 1.0).fill(palette::OUTLINE.alpha(0.5)).outline(width / 2.0, palette::TEXT),
    );
}

/// Previews what a click would place: a stone, the next gem of an open draft, or an unknown gem.
fn draw_ghost(layer: &mut Layer<'_>, cx: &SeatContext<'_>, tool: Tool, cell: Cell) {
    let at = cell_center(cell);
    if tool == Tool::Stone {
        return terrain::draw_stone(layer, cell);
    }
    if let Some(next) = cx.next_gem(cell) {
        gem::draw(layer, cx.rules, &next, at, 1.3);
        draw_range(layer, at, &Stats::of(cx.rules, &next, &cx.board.hero));
        return draw_resonance(layer, cx, &next);
    }
    layer.draw(Shape::gem(at, 0.44, 6, Cut::Brilliant).fill(Color::hex(0xcfe0ff)).alpha(0.7));
    layer.text('?', at, TextStyle::new(0.7).bold().align(Align::Center).color(palette::OUTLINE));
}
