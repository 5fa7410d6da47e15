//! The viewer's buttons.

use egui::{
    Align, Align2, Area, Button, Frame as Box, Id, Label, Layout, Panel, RichText, Sense, Ui, vec2,
};
use gemlock_core::{Game, Seat};

use super::badge::Badge;
use super::hotkeys::*;
use super::{BUFFER_S, Drawer, House, Supply, Theatre, Wish};
use crate::{Action, Focus, Interface, theme};

const HEIGHT: f32 = 104.0;

impl<I: Interface> Theatre<I> {
    /// The clean view shows the bar only to a pointer that comes for it.
    pub(super) fn show_bar(&mut self, ui: &mut Ui, house: &House<'_>) -> Option<Wish> {
        let (window, frame) =
            (ui.ctx().content_rect(), Box::new().fill(theme::PANEL).inner_margin(vec2(10.0, 4.0)));
        if !self.is_clean {
            let panel = Panel::bottom("viewer").exact_size(HEIGHT).resizable(false).frame(frame);
            let wish = panel.show(ui, |ui| self.show_rows(ui, house)).inner;
            return self.show_corner(ui, house).or(wish);
        }
        let is_near = ui
            .input(|input| input.pointer.hover_pos())
            .is_some_and(|at| at.y > window.bottom() - HEIGHT);
        let area = Area::new(Id::unique("floating bar")).anchor(Align2::LEFT_BOTTOM, [0.0, 0.0]);
        let rows = |ui: &mut Ui| {
            ui.set_width(window.width() - 20.0);
            self.show_rows(ui, house)
        };
        let is_wanted = is_near || ui.ctx().any_popup_open() || ui.ctx().dragged_id().is_some();
        is_wanted.then(|| area.show(ui.ctx(), |ui| frame.show(ui, rows).inner).inner)?
    }

    fn show_rows(&mut self, ui: &mut Ui, house: &House<'_>) -> Option<Wish> {
        let spacing = ui.spacing_mut();
        (spacing.item_spacing, spacing.button_padding, spacing.interact_size.y) =
            (vec2(4.0, 4.0), vec2(8.0, 4.0), 16.0);
        let backwards = Layout::right_to_left(Align::Center);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 12.0;
            self.show_legend(ui);
            ui.with_layout(backwards, |ui| self.show_hash(ui));
        });
        self.show_timeline(ui);
        ui.spacing_mut().interact_size.y = 26.0;
        let row = ui.horizontal(|ui| {
            self.show_transport(ui);
            ui.with_layout(backwards, |ui| {
                let wish = self.show_switches(ui, house);
                ui.add_space(10.0);
                self.show_cameras(ui);
                wish
            })
        });
        row.inner.inner
    }

    fn button(&mut self, ui: &mut Ui, text: &str, action: &Action, is_on: bool) {
        let button = ui.add(Button::new(text).selected(is_on).min_size(vec2(32.0, 26.0)));
        if button
            .accessible_name(action.label)
            .on_hover_text(self.keys.titled(action.label, action))
            .clicked()
        {
            self.perform(action);
        }
    }

    fn show_transport(&mut self, ui: &mut Ui) {
        let (is_paused, is_reversed, rate) =
            (self.playhead.is_paused, self.playhead.is_reversed, I::Game::TICK_RATE);
        self.button(ui, "⏮", &EVENT_BACK, false);
        self.button(ui, "−1", &FRAME_BACK, false);
        self.button(ui, "◀", &REVERSE, is_reversed && !is_paused);
        self.button(ui, if is_paused { "▶" } else { "⏸" }, &PLAY, false);
        self.button(ui, "+1", &FRAME_ON, false);
        self.button(ui, "⏭", &EVENT_ON, false);
        ui.add_space(10.0);
        self.button(ui, "−", &SLOWER, false);
        let speed = self.playhead.speed;
        let color = if speed == 1.0 { theme::MUTED } else { theme::ACCENT };
        ui.add_sized([40.0, 26.0], Label::new(RichText::new(format!("{speed}×")).color(color)));
        self.button(ui, "+", &FASTER, false);
        ui.add_space(10.0);
        let (now, last) = (self.aim(), self.replay().frames());
        if let Supply::Open(status) = &self.supply {
            let is_on = status.is_live() && !is_paused && last - now <= (2 * BUFFER_S + 1) * rate;
            self.button(ui, if status.is_live() { "Live" } else { "End" }, &END, is_on);
        }
        ui.label(match self.hides_result {
            true => now.clock(rate),
            false => format!("{} / {}", now.clock(rate), last.clock(rate)),
        });
    }

    /// From right to left.
    fn show_switches(&mut self, ui: &mut Ui, house: &House<'_>) -> Option<Wish> {
        let mut wish = None;
        if house.has_menu {
            let world = self.reel.world();
            let menu = ui.add_enabled_ui(!world.is_over(), |ui| {
                ui.menu_button("Take over", |ui| {
                    ui.weak(format!("Play on from {}, as", self.frame().clock(I::Game::TICK_RATE)));
                    for seat in Seat::all(world.players()).filter(|&seat| !world.is_out(seat)) {
                        if ui
                            .button(self.name(seat))
                            .accessible_name(format!("Take seat {seat}"))
                            .clicked()
                        {
                            wish = Some(Wish::TakeOver(seat));
                        }
                    }
                })
            });
            if menu.inner.inner.is_some() {
                self.pause();
            }
        }
        if house.has_link && ui.button("Copy link").on_hover_text("A link to this moment").clicked()
        {
            wish = Some(Wish::Share);
        }
        let veil = ui.add(Button::new("No spoilers").selected(self.hides_result));
        self.hides_result ^= veil
            .on_hover_text("Hides the result, the length and all that is yet to come")
            .clicked();
        self.button(ui, "Clean", &CLEAN, self.is_clean);
        self.button(ui, "Builds", &BUILDS, self.drawer == Some(Drawer::Builds));
        self.button(ui, "Graphs", &GRAPHS, self.drawer == Some(Drawer::Graphs));
        wish
    }

    /// From right to left.
    fn show_cameras(&mut self, ui: &mut Ui) {
        let (focus, players) = (self.interface.focus(), self.names.len());
        if players == 1 {
            return;
        }
        self.button(ui, "Auto", &AUTO, self.director.is_some());
        for (name, is_pair) in [("Two", true), ("One", false)] {
            let is_on = focus != Focus::All
                && matches!(focus, Focus::Pair(..)) == is_pair
                && self.director.is_none();
            egui::Popup::menu(&ui.add(Button::new(name).selected(is_on))).show(|ui| {
                is_pair.then(|| ui.weak("On the right:"));
                for seat in Seat::all(players) {
                    match ui
                        .button(self.name(seat))
                        .accessible_name(format!("Look at seat {seat}"))
                        .clicked()
                    {
                        true if is_pair => self.look_beside(seat),
                        true => self.look_at(Focus::Seat(seat)),
                        false => {}
                    }
                }
            });
        }
        self.button(ui, "All", &ALL, focus == Focus::All && self.director.is_none());
    }

    /// From right to left.
    fn show_hash(&self, ui: &mut Ui) {
        let hash = self.hash().to_string();
        let label = Label::new(RichText::new(&hash[..16]).monospace().size(11.5).weak())
            .sense(Sense::click());
        if ui
            .add(label)
            .on_hover_text(format!("The hash of this frame's state. Click to copy it.\n{hash}"))
            .clicked()
        {
            ui.ctx().copy_text(hash);
        }
        ui.label(RichText::new(format!("Frame {}", self.frame())).small().weak());
        let Badge { words, color, meaning } = self.badge();
        ui.label(RichText::new(words).small().color(color)).on_hover_text(meaning);
    }

    fn show_corner(&mut self, ui: &Ui, house: &House<'_>) -> Option<Wish> {
        let area = Area::new(Id::unique("corner")).anchor(Align2::RIGHT_TOP, vec2(-8.0, 0.0));
        let buttons = |ui: &mut Ui| {
            let leaves = house.has_menu && ui.button("Leave").on_hover_text("Escape").clicked();
            self.button(ui, "?", &HELP, self.drawer == Some(Drawer::Keys));
            leaves.then_some(Wish::Leave)
        };
        let (size, layout) =
            (theme::MENU_BAR - vec2(8.0, 0.0), Layout::right_to_left(Align::Center));
        area.show(ui.ctx(), |ui| ui.allocate_ui_with_layout(size, layout, buttons).inner).inner
    }
}
