//! What is laid over the boards for the player: marks, ghosts, ranges, names and a tower's tooltip.

use egui::{Align2, Color32, FontId, Id, PopupAnchor, Pos2, Tooltip, Ui, pos2};
use gemlock_core::Seat;
use gemlock_gemtd::map::{Cell, Route};
use gemlock_gemtd::{Offer, Refusal, Stats};
use gemlock_renderer::{Align, Color, Cut, Layer, Rect, Scene, Shape, TextStyle, Vec2, vec2};
use gemlock_viewer::{Focus, theme as look};

use super::pointer::Tool;
use super::{GemTdInterface, Table, descriptions, widgets};
use crate::palette;
use crate::playfield::{cell_center, gem, hero, point, terrain};

/// Ranges are shown for up to so many selected towers.
const MAX_RANGES: usize = 3;

/// A circle is drawn as so many lines, since a large ring costs all the pixels within it.
const CIRCLE_SIDES: u8 = 64;

impl GemTdInterface {
    /// The free cell on which a click would build.
    fn site(&self, table: &Table<'_>) -> Option<Cell> {
        let (seat, cell) =
            self.pointer.over.filter(|_| self.tool == Tool::Hand && table.can_build())?;
        (seat == table.seat && self.is_at_home(table) && self.survey.walls().is_free(cell))
            .then_some(cell)
    }

    pub(super) fn draw_overlay(&mut self, scene: &mut Scene, table: &Table<'_>) {
        let mut layer = scene.layer(self.stage.camera(table.seat));
        let layer = &mut layer;
        self.survey.refresh(table.game.layout(), table.board);
        self.prospects.refresh(table, self.survey.walls());
        let is_editing = self.tool == Tool::Template || self.panels.is_on_maze();
        if self.is_at_home(table) && self.template.is_shown && (is_editing || table.can_build()) {
            self.draw_template(layer, table);
        }
        self.draw_marks(layer, table);
        if let Some(offer) = self.preview.filter(|offer| self.prospects.offers.contains(offer)) {
            draw_preview(layer, table, &offer);
        }
        if let Some(cell) = self.site(table) {
            let verdict = self.survey.with_gem(table.game.layout(), cell);
            draw_ghost(layer, cell, verdict.ok(), self.stage.cache(table.seat).route(false));
        }
        if let Some((_, cell)) = self.pointer.over.filter(|&(seat, _)| seat == table.seat) {
            self.draw_tool(layer, table, cell_center(cell));
        }
        if let Some(lasso) = self.pointer.lasso() {
            let [min, max] = [lasso.min, lasso.max].map(|corner| layer.camera().to_world(corner));
            let shape = Shape::rect(Rect { min, max }).fill(palette::GOOD.alpha(0.08));
            layer.draw(shape.outline(layer.pixel(), palette::GOOD));
        }
    }

    fn draw_template(&self, layer: &mut Layer<'_>, table: &Table<'_>) {
        let lumber = table.board.player.lumber.into();
        let next = self.template.next_sites(table.game.layout(), self.survey.walls(), lumber);
        let open = self.template.cells().iter().filter(|&&cell| self.survey.walls().is_free(cell));
        for &cell in open {
            let (tint, edge) = if next.contains(&cell) { (0.3, 0.95) } else { (0.1, 0.4) };
            let square = square(cell_center(cell), 0.78).fill(palette::SKY.alpha(tint));
            layer.draw(square.outline(layer.pixel(), palette::SKY.alpha(edge)));
        }
    }

    fn draw_marks(&self, layer: &mut Layer<'_>, table: &Table<'_>) {
        let (towers, width) = (&table.board.towers, (1.5 * layer.pixel()).max(0.08));
        let pulse = (table.showing.time * 5.0).sin() as f32;
        for tower in towers.iter() {
            let at = cell_center(tower.cell);
            if self.prospects.offers.iter().any(|offer| offer.result.cell == tower.cell) {
                layer.draw(Shape::ring(at, 0.74 + 0.06 * pulse, 1.4 * width).fill(palette::GOLD));
            }
            if self.chores.autocast.contains(&tower.cell) {
                layer.draw(Shape::star(at + vec2(0.42, -0.42), 0.26, 4, 0.4).fill(palette::GOLD));
            }
        }
        for &cell in &self.selection {
            layer.draw(
                square(cell_center(cell), 1.16)
                    .fill(Color::TRANSPARENT)
                    .outline(width, palette::GOOD),
            );
        }
        let selected = Some(self.selected_towers(table)).filter(|all| all.len() <= MAX_RANGES);
        let hovered =
            self.pointer.over.filter(|&(seat, _)| seat == table.seat && !table.can_build());
        let hovered = hovered.and_then(|(_, cell)| table.board.tower_at(cell));
        for at in selected.into_iter().flatten().chain(hovered) {
            draw_range(layer, cell_center(towers[at].cell), &self.cache().stats()[at]);
        }
    }

    fn draw_tool(&self, layer: &mut Layer<'_>, table: &Table<'_>, at: Vec2) {
        let (rules, color) = (&table.rules.hero, palette::seat(table.seat));
        match self.tool {
            Tool::Hand => {}
            Tool::Template => layer.draw(square(at, 1.0).fill(palette::SKY.alpha(0.4))),
            Tool::Meteor => {
                draw_circle(layer, at, rules.meteor_radius_cells.fx().to_f32(), palette::WARNING)
            }
            Tool::Hero => {
                draw_circle(layer, at, rules.aura_radius_cells.fx().to_f32(), color);
                hero::draw_figure(layer, at, 1.2, color);
            }
        }
    }

    /// Text goes through egui, which has the system's fonts for names.
    pub(super) fn show_labels(&mut self, ui: &Ui, table: &Table<'_>, free_area: egui::Rect) {
        let painter = ui.painter().with_clip_rect(free_area);
        let point = |pixel: Vec2| pos2(pixel.x, pixel.y) / ui.pixels_per_point();
        let plate = |at: Pos2, anchor: Align2, text: String, color: Color32| {
            let galley = painter.layout_no_wrap(text, FontId::proportional(14.0), color);
            let rect = anchor.anchor_size(at, galley.size()).expand2(egui::vec2(6.0, 2.0));
            let rect = rect.translate(free_area.clamp(rect.max) - rect.max);
            let rect = rect.translate(free_area.clamp(rect.min) - rect.min);
            painter.rect_filled(rect, 4, look::BACKDROP.gamma_multiply(0.9));
            painter.galley(rect.center() - galley.size() / 2.0, galley, color);
        };
        for seat in Seat::all(table.world.players()) {
            let (place, focus) = (self.stage.place(seat), self.stage.crane.focus());
            let is_named = match focus {
                Focus::Seat(shown) => {
                    shown == seat && Some(seat) != self.own && self.names.len() > 1
                }
                Focus::All | Focus::Pair(..) => self.stage.shows(seat),
            };
            if is_named {
                let (name, lives) = (
                    &self.names[seat.index()],
                    gemlock_gemtd::board(table.world, seat).player.lives,
                );
                let name: String = name.chars().take(18).collect();
                let text = if lives == 0 {
                    format!("{name} · out")
                } else {
                    format!("{name} · {lives} lives")
                };
                let top = point(vec2(place.center().x, place.min.y - 2.0));
                if free_area.expand(30.0).contains(top) {
                    plate(top, Align2::CENTER_BOTTOM, text, look::seat(seat));
                }
            }
        }
        if let Some(cell) = self.site(table) {
            let (text, color) = match self
                .survey
                .with_gem(table.game.layout(), cell)
                .map(|(_, gain)| gain)
            {
                Ok(gain) if gain < 0.05 => ("Same length".to_owned(), look::MUTED),
                Ok(gain) => {
                    (format!("Path +{gain:.1} = {:.0}", self.survey.length() + gain), look::GOOD)
                }
                Err(Refusal::BlocksPath) => ("This would block the route".to_owned(), look::DANGER),
                Err(_) => ("Creeps must pass here".to_owned(), look::DANGER),
            };
            let above = self.stage.camera(table.seat).to_pixel(cell_center(cell) - vec2(0.0, 1.3));
            plate(point(above), Align2::CENTER_BOTTOM, text, color);
        } else if self.pointer.lasso().is_none() && self.tool == Tool::Hand && !table.can_build() {
            let pointed = self.pointer.over.and_then(|_| self.creep_at(table, self.pointer.at));
            let show_creep = |creep| self.show_creep(ui, table, creep);
            self.show_tower_tooltip(ui, table)
                .or_else(|| pointed.or(self.followed).and_then(show_creep));
        }
    }

    fn show_tower_tooltip(&self, ui: &Ui, table: &Table<'_>) -> Option<()> {
        let (seat, cell) = self.pointer.over.filter(|_| self.stage.crane.focus() != Focus::All)?;
        let board = self.stage.board(table.world, seat);
        let at = board.tower_at(cell).filter(|_| {
            seat != table.seat || !self.selection.contains(&cell) || table.showing.is_clean
        })?;
        let (tower, stats) = (&board.towers[at], &self.stage.cache(seat).stats()[at]);
        let id = Id::unique("tower under the pointer");
        Tooltip::always_open(ui.ctx().clone(), ui.layer_id(), id, PopupAnchor::Pointer)
            .gap(18.0)
            .show(|ui| {
                widgets::tower_heading(ui, table.rules, tower, stats);
                ui.weak(descriptions::summary(stats));
            });
        Some(())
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

/// The result where it would stand, and stones for the other parts.
fn draw_preview(layer: &mut Layer<'_>, table: &Table<'_>, offer: &Offer) {
    let at = cell_center(offer.result.cell);
    for cell in offer.parts.iter().map(|&part| table.board.towers[part].cell) {
        layer.draw(Shape::line(cell_center(cell), at, 0.12).fill(palette::GOLD));
        layer.draw(square(cell_center(cell), 1.0).fill(palette::OUTLINE));
        terrain::draw_stone(layer, cell);
    }
    gem::draw_glow(layer, table.rules, &offer.result, at, 1.3);
    gem::draw_plinth(layer, offer.result.quality.get(), at, 1.3);
    gem::draw(layer, table.rules, &offer.result, at, 1.3);
    draw_range(layer, at, &Stats::of(table.rules, &offer.result, &table.board.hero));
}

fn draw_ghost(layer: &mut Layer<'_>, cell: Cell, route: Option<(&Route, f32)>, now: &Route) {
    let (at, width) = (cell_center(cell), (2.0 * layer.pixel()).max(0.14));
    let Some((route, _)) = route else {
        layer.draw(
            square(at, 1.2).fill(palette::DANGER.alpha(0.45)).outline(width, palette::DANGER),
        );
        for arm in [vec2(0.28, 0.28), vec2(0.28, -0.28)] {
            layer.draw(Shape::line(at - arm, at + arm, width));
        }
        return;
    };
    let stretches =
        |route: &Route| route.corners().zip(route.corners().skip(1)).collect::<Vec<_>>();
    let old = stretches(now);
    for (from, to) in stretches(route).into_iter().filter(|stretch| !old.contains(stretch)) {
        layer.draw(Shape::line(point(from), point(to), width).fill(palette::GOOD));
    }
    layer.draw(
        square(at, 1.0).fill(palette::OUTLINE.alpha(0.5)).outline(width / 2.0, palette::TEXT),
    );
    layer.draw(Shape::gem(at, 0.44, 6, Cut::Brilliant).fill(Color::hex(0xcfe0ff)).alpha(0.7));
    layer.text('?', at, TextStyle::new(0.7).bold().align(Align::Center).color(palette::OUTLINE));
}
