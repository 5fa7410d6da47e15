//! The panels around the boards: a bar on top, the match on the left, and the workshop on the right.

mod commands;
mod damage;
mod hero;
mod maze;
mod offers;
mod outlook;
mod players;
mod recipes;
mod top_bar;
mod towers;

use egui::{Align2, Frame, Panel, Rect, ScrollArea, Ui, vec2};
use gemlock_viewer::{Focus, Keys, theme};

use self::damage::Meter;
use super::widgets::Plate;
use super::{GemTdInterface, Table, actions};

const LEFT_WIDTH: f32 = 250.0;
const RIGHT_WIDTH: f32 = 330.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Towers,
    Recipes,
    Hero,
    Damage,
    Maze,
}

/// What the panels remember.
#[derive(Default)]
pub(super) struct Panels {
    tab: Tab,
    search: String,
    pub(super) maze_name: String,
    meter: Meter,
}

impl Panels {
    pub(super) fn show_towers(&mut self) {
        self.tab = Tab::Towers;
    }

    pub(super) fn is_on_maze(&self) -> bool {
        self.tab == Tab::Maze
    }

    pub(super) fn show_maze(&mut self) {
        self.tab = Tab::Maze;
    }
}

impl GemTdInterface {
    /// Returns what they leave free.
    pub(super) fn show_panels(&mut self, ui: &mut Ui, table: &Table<'_>, keys: &Keys) -> Rect {
        self.preview = None;
        ui.spacing_mut().interact_size.y = 20.0;
        self.panels.meter.observe(table);
        // The stage paints their background, once, where egui would blend it in every picture.
        let frame = Frame::new().inner_margin(10);
        let fixed = |panel: Panel, size| panel.exact_size(size).resizable(false).frame(frame);
        let top =
            fixed(Panel::top("top"), theme::MENU_BAR.y).frame(frame.inner_margin(vec2(12.0, 0.0)));
        top.show(ui, |ui| self.show_top_bar(ui, table));
        fixed(Panel::left("left"), LEFT_WIDTH).show(ui, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 3.0;
                self.show_players(ui, table, keys);
                self.show_outlook(ui, table);
            });
        });
        fixed(Panel::right("right"), RIGHT_WIDTH).show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
            if table.is_own {
                let card = Panel::bottom("commands").resizable(false).show_separator_line(false);
                let height = if table.is_versus() { 184.0 } else { 44.0 };
                card.exact_size(height)
                    .frame(Frame::NONE)
                    .show(ui, |ui| self.show_commands(ui, table, keys));
            }
            if !table.is_own || self.stage.crane.focus() != Focus::Seat(table.seat) {
                let name = egui::RichText::new(&self.names[table.seat.index()]).size(17.0);
                ui.add(egui::Label::new(name.color(theme::seat(table.seat))).truncate());
            }
            self.show_tabs(ui, table, keys);
            let tab = self.panels.tab;
            ScrollArea::vertical().id_salt(tab as u8).auto_shrink(false).show(ui, |ui| match tab {
                Tab::Towers => self.show_towers(ui, table, keys),
                Tab::Recipes => self.show_recipes(ui, table),
                Tab::Hero => self.show_hero(ui, table, keys),
                Tab::Damage => self.show_meter(ui, table),
                Tab::Maze => self.show_maze(ui, table, keys),
            });
        });
        ui.available_rect_before_wrap()
    }

    fn show_tabs(&mut self, ui: &mut Ui, table: &Table<'_>, keys: &Keys) {
        let tabs = [
            (Tab::Towers, "Towers", !self.prospects.offers.is_empty()),
            (Tab::Recipes, "Recipes", false),
            (Tab::Hero, "Hero", table.board.hero.points > 0),
            (Tab::Damage, "Damage", false),
            (Tab::Maze, "Maze", false),
        ];
        let size = vec2(share(ui, tabs.len()), 28.0);
        ui.horizontal(|ui| {
            for ((tab, name, has_news), action) in tabs.into_iter().zip(&actions::TABS) {
                let plate = Plate::new(ui, name, size, true, self.panels.tab == tab);
                let color = if self.panels.tab == tab { theme::ACCENT } else { theme::TEXT };
                plate.text(Align2::CENTER_CENTER, [0.0, 0.0], name, 13.0, color);
                if has_news && table.is_own {
                    ui.painter().circle_filled(
                        plate.response.rect.right_top() + vec2(-4.0, 4.0),
                        4.0,
                        theme::GOOD,
                    );
                }
                if plate.response.on_hover_text(keys.titled(action.label, action)).clicked()
                    || keys.pressed(action)
                {
                    self.panels.tab = tab;
                }
            }
        });
    }
}

/// The width of each of so many things in a row.
fn share(ui: &Ui, count: usize) -> f32 {
    let gap = ui.spacing().item_spacing.x;
    ((ui.available_width() + gap) / count as f32 - gap).floor().max(0.0)
}

fn section(ui: &mut Ui, title: &str) -> egui::Response {
    ui.add_space(5.0);
    ui.add(egui::Label::new(theme::caption(title)).truncate())
}
