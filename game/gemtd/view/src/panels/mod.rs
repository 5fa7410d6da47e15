//! The egui panels around the boards: a bar on top, the match on the left, and tabs on the right.
//!
//! A panel reads the match and the [`UiState`], and queues an [`Intent`] for what the player does.

mod board_labels;
mod card;
mod commands;
mod damage;
mod draft;
mod forecast;
mod gauge;
mod hero;
mod maze;
mod offers;
mod player_card;
mod players;
mod recipes;
pub(crate) mod scoreboard;
mod skills;
pub(crate) mod still;
mod top_bar;
mod towers;
mod upgrades;

use egui::{Align2, Frame, Panel, Pos2, RichText, ScrollArea, Ui, vec2};
use gemlock_gemtd::ruleset::Rules;
use gemlock_gemtd::state::Tower;
use gemlock_gemtd::{Offer, Stats};
use gemlock_viewer::{Focus, Keys, theme};

pub(crate) use self::board_labels::BoardLabels;
use self::card::Card;
use self::damage::DamageMeter;
use self::recipes::RecipeBook;
use crate::context::SeatContext;
use crate::format::abbreviated;
use crate::playfield::gem;
use crate::state::{Intent, Tab, UiState};
use crate::{actions, descriptions, icons, palette, wave_summary};

const LEFT_WIDTH: f32 = 250.0;
const RIGHT_WIDTH: f32 = 330.0;

/// The window's panels.
#[derive(Default)]
pub(crate) struct Panels {
    recipes: RecipeBook,
    meter: DamageMeter,
    hovered_offer: Option<Offer>,
}

/// What the interactive panels read, and what the player did in them.
struct PanelIo<'a> {
    cx: &'a SeatContext<'a>,
    state: &'a UiState,
    keys: &'a Keys,
    intents: Vec<Intent>,
    hovered_offer: Option<Offer>,
}

impl PanelIo<'_> {
    fn emit(&mut self, intent: impl Into<Intent>) {
        self.intents.push(intent.into());
    }

    fn on_click(&mut self, response: egui::Response, intent: impl Into<Intent>) {
        if response.clicked() {
            self.emit(intent);
        }
    }
}

impl Panels {
    /// The combination under the pointer, which the board previews.
    pub(crate) fn hovered_offer(&self) -> Option<Offer> {
        self.hovered_offer
    }

    /// Lays out the panels, and returns what the player did in them.
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        cx: &SeatContext<'_>,
        state: &UiState,
        keys: &Keys,
    ) -> Vec<Intent> {
        let mut io = PanelIo { cx, state, keys, intents: Vec::new(), hovered_offer: None };
        self.meter.observe(cx);
        top_panel(ui, |ui| top_bar::show(ui, cx));
        side_panel(Panel::left("left"), LEFT_WIDTH).show(ui, |ui| {
            let height = ui.available_height();
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                let bottom = ui.cursor().top() + height;
                ui.spacing_mut().item_spacing.y = 2.0;
                players::show(ui, &mut io);
                show_last_wave(ui, &mut io);
                forecast::show(ui, cx, state.outlook(), bottom);
            });
        });
        side_panel(Panel::right("right"), RIGHT_WIDTH).show(ui, |ui| self.show_right(ui, &mut io));
        self.hovered_offer = io.hovered_offer;
        io.intents
    }

    fn show_right(&mut self, ui: &mut Ui, io: &mut PanelIo<'_>) {
        let PanelIo { cx, state, .. } = *io;
        ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
        if cx.is_own {
            let panel = Panel::bottom("commands").resizable(false).show_separator_line(false);
            let height = if cx.is_versus() { 184.0 } else { 44.0 };
            panel.exact_size(height).frame(Frame::NONE).show(ui, |ui| commands::show(ui, io));
        }
        if !cx.is_own || state.camera().focus() != Focus::Seat(cx.seat) {
            subject_name(ui, cx);
        }
        show_tabs(ui, io);
        draft::show_queue(ui, cx);
        let tab = state.tab();
        ScrollArea::vertical().id_salt(tab as u8).auto_shrink(false).show(ui, |ui| match tab {
            Tab::Towers => towers::show(ui, io, &self.meter),
            Tab::Recipes => self.recipes.show(ui, io),
            Tab::Hero => hero::show(ui, io),
            Tab::Damage => self.meter.show(ui, io),
            Tab::Maze => maze::show(ui, io),
        });
    }
}

/// The latest wave in one line, which opens its card.
fn show_last_wave(ui: &mut Ui, io: &mut PanelIo<'_>) {
    let PanelIo { cx, state, keys, .. } = *io;
    let Some(report) = cx.report() else { return };
    let (action, size) = (&actions::WAVE_CARD, vec2(ui.available_width(), 20.0));
    let card = Card::new(ui, action.label, size, true, state.wave_card().is_open());
    let (headline, color) = wave_summary::headline(report);
    card.clipped_text([6.0, 0.0], &headline, 12.0, color, size.x - 30.0);
    card.text(
        Align2::RIGHT_CENTER,
        [-2.0, 0.0],
        keys.titled("", action).trim(),
        11.5,
        theme::MUTED,
    );
    let response = card.into_response().on_hover_text(keys.titled(action.label, action));
    io.on_click(response, Intent::ToggleWaveCard);
}

fn show_tabs(ui: &mut Ui, io: &mut PanelIo<'_>) {
    let PanelIo { cx, state, keys, .. } = *io;
    let tabs = [
        (Tab::Towers, "Towers", !state.combinations().offers().is_empty()),
        (Tab::Recipes, "Recipes", false),
        (Tab::Hero, "Hero", cx.board.hero.points > 0),
        (Tab::Damage, "Damage", false),
        (Tab::Maze, "Maze", false),
    ];
    let size = vec2(column_width(ui, tabs.len()), 28.0);
    ui.horizontal(|ui| {
        for ((tab, name, has_badge), action) in tabs.into_iter().zip(&actions::TABS) {
            let card = Card::new(ui, name, size, true, state.tab() == tab);
            let color = if state.tab() == tab { theme::ACCENT } else { theme::TEXT };
            card.text(Align2::CENTER_CENTER, [0.0, 0.0], name, 13.0, color);
            if has_badge && cx.is_own {
                card.badge();
            }
            let response = card.into_response().on_hover_text(keys.titled(action.label, action));
            if response.clicked() || keys.pressed(action) {
                io.emit(Intent::ShowTab(tab));
            }
        }
    });
}

/// A panel of fixed size. It has no background: the scene's is drawn once and cached, whereas egui
/// would blend one in every rendered frame.
fn side_panel(panel: Panel, size: f32) -> Panel {
    panel.exact_size(size).resizable(false).frame(Frame::new().inner_margin(10))
}

/// Adds the top panel, and sets the row height for the panels after it.
fn top_panel(ui: &mut Ui, add_row: impl FnOnce(&mut Ui)) {
    ui.spacing_mut().interact_size.y = 20.0;
    let frame = Frame::new().inner_margin(vec2(12.0, 0.0));
    let panel = side_panel(Panel::top("top"), theme::MENU_BAR.y).frame(frame);
    panel.show(ui, |ui| ui.horizontal(add_row));
}

fn subject_name(ui: &mut Ui, cx: &SeatContext<'_>) {
    let name = RichText::new(cx.name(cx.seat)).size(17.0).color(cx.color(cx.seat));
    ui.add(egui::Label::new(name).truncate());
}

/// The width of each of `count` equal widgets that fill a row.
fn column_width(ui: &Ui, count: usize) -> f32 {
    let gap = ui.spacing().item_spacing.x;
    ((ui.available_width() + gap) / count as f32 - gap).floor().max(0.0)
}

fn section(ui: &mut Ui, title: &str) -> egui::Response {
    ui.add_space(5.0);
    ui.add(egui::Label::new(theme::caption(title)).truncate())
}

pub(crate) fn tooltip_title(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).size(15.0).color(theme::ACCENT));
}

/// A tower's icon, name and damage per second.
pub(crate) fn tower_heading(ui: &mut Ui, rules: &Rules, tower: &Tower, stats: &Stats) {
    ui.horizontal(|ui| {
        ui.add(icons::tower(ui, rules, tower, 38.0));
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            let color = palette::to_egui(gem::tower_color(rules, tower).lighten(0.45));
            ui.label(RichText::new(descriptions::tower_name(rules, tower)).size(16.0).color(color));
            let damage = abbreviated(descriptions::damage_per_second(stats));
            ui.weak(format!("{damage} {} damage a second", stats.damage_type))
                .on_hover_text("Against one creep with no armour, with auras and criticals.");
        });
    });
}

/// Converts a position from egui's points to the scene's pixels.
pub(crate) fn to_pixel(ui: &Ui, point: Pos2) -> gemlock_renderer::Vec2 {
    gemlock_renderer::vec2(point.x, point.y) * ui.pixels_per_point()
}

pub(crate) fn to_pixels(ui: &Ui, points: egui::Rect) -> gemlock_renderer::Rect {
    gemlock_renderer::Rect { min: to_pixel(ui, points.min), max: to_pixel(ui, points.max) }
}
