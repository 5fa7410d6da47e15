//! The bar at the bottom of the viewer, and its buttons in the top right corner.

use egui::{
    Align, Align2, Area, Button, Frame, Id, Label, Layout, Panel, RichText, Sense, Ui, vec2,
};
use gemlock_core::{Game, Seat};

use super::badge::Badge;
use super::hotkeys::*;
use super::playhead::BUFFER_S;
use super::{Control, Drawer, PanelContext, StreamState, ViewerAction, ViewerContext, timeline};
use crate::{Commentator, Focus, Role, theme};

const HEIGHT: f32 = 104.0;

/// Lays out the bar, and returns the controls that were used. In the clean view the bar appears only
/// while the pointer is near the bottom edge.
pub(super) fn show<C: Commentator>(
    ui: &mut Ui,
    panels: &PanelContext<'_, C>,
    host: &ViewerContext<'_>,
) -> Vec<Control> {
    let mut bar = Bar { panels, host, controls: Vec::new() };
    let window = ui.ctx().content_rect();
    let frame = Frame::new().fill(theme::PANEL).inner_margin(vec2(10.0, 4.0));
    let pointer = ui.input(|input| input.pointer.hover_pos());
    if !panels.display.is_clean {
        let panel = Panel::bottom("viewer").exact_size(HEIGHT).resizable(false).frame(frame);
        panel.show(ui, |ui| bar.show_rows(ui));
        bar.show_corner(ui);
    } else if pointer.is_some_and(|at| at.y > window.bottom() - HEIGHT)
        || ui.ctx().any_popup_open()
        || ui.ctx().dragged_id().is_some()
    {
        let area = Area::new(Id::unique("floating bar")).anchor(Align2::LEFT_BOTTOM, [0.0, 0.0]);
        let rows = |ui: &mut Ui| {
            ui.set_width(window.width() - 20.0);
            bar.show_rows(ui);
        };
        area.show(ui.ctx(), |ui| frame.show(ui, rows));
    }
    bar.controls
}

struct Bar<'a, C: Commentator> {
    panels: &'a PanelContext<'a, C>,
    host: &'a ViewerContext<'a>,
    controls: Vec<Control>,
}

impl<C: Commentator> Bar<'_, C> {
    fn show_rows(&mut self, ui: &mut Ui) {
        let spacing = ui.spacing_mut();
        spacing.item_spacing = vec2(4.0, 4.0);
        spacing.button_padding = vec2(8.0, 4.0);
        spacing.interact_size.y = 16.0;
        let right_to_left = Layout::right_to_left(Align::Center);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 12.0;
            timeline::show_legend(ui, self.panels, &mut self.controls);
            ui.with_layout(right_to_left, |ui| self.show_hash(ui));
        });
        timeline::show(ui, self.panels, &mut self.controls);
        ui.spacing_mut().interact_size.y = 26.0;
        ui.horizontal(|ui| {
            self.show_transport(ui);
            ui.with_layout(right_to_left, |ui| {
                self.show_switches(ui);
                ui.add_space(10.0);
                self.show_cameras(ui);
            });
        });
    }

    fn on_click(&mut self, response: egui::Response, control: Control) {
        if response.clicked() {
            self.controls.push(control);
        }
    }

    fn button(
        &mut self,
        ui: &mut Ui,
        text: &str,
        Hotkey { action, control }: &Hotkey,
        is_on: bool,
    ) {
        let button = ui.add(Button::new(text).selected(is_on).min_size(vec2(32.0, 26.0)));
        let tooltip = self.panels.keys.titled(action.label, action);
        self.on_click(button.accessible_name(action.label).on_hover_text(tooltip), *control);
    }

    fn show_transport(&mut self, ui: &mut Ui) {
        let (player, rate) = (self.panels.player, C::Game::TICK_RATE);
        let (is_paused, is_reversed) =
            (player.playhead().is_paused(), player.playhead().is_reversed());
        self.button(ui, "⏮", &EVENT_BACK, false);
        self.button(ui, "−1", &FRAME_BACK, false);
        self.button(ui, "◀", &REVERSE, is_reversed && !is_paused);
        self.button(ui, if is_paused { "▶" } else { "⏸" }, &PLAY, false);
        self.button(ui, "+1", &FRAME_ON, false);
        self.button(ui, "⏭", &EVENT_ON, false);
        ui.add_space(10.0);
        self.button(ui, "−", &SLOWER, false);
        let speed = player.playhead().speed();
        let color = if speed == 1.0 { theme::MUTED } else { theme::ACCENT };
        ui.add_sized([40.0, 26.0], Label::new(RichText::new(format!("{speed}×")).color(color)));
        self.button(ui, "+", &FASTER, false);
        ui.add_space(10.0);
        let (now, last) = (player.target(), player.replay().frames());
        if let StreamState::Open(status) = player.stream() {
            let is_on = status.is_live() && !is_paused && last - now <= (2 * BUFFER_S + 1) * rate;
            self.button(ui, if status.is_live() { "Live" } else { "End" }, &END, is_on);
        }
        ui.label(match self.panels.display.hides_result {
            true => now.clock(rate),
            false => format!("{} / {}", now.clock(rate), last.clock(rate)),
        });
    }

    /// `ui` runs from right to left.
    fn show_switches(&mut self, ui: &mut Ui) {
        let display = self.panels.display;
        if self.host.has_menu {
            let is_running = !self.panels.player.seekable().world().is_over();
            ui.add_enabled_ui(is_running, |ui| {
                ui.menu_button("Take over", |ui| self.show_seats_to_take(ui))
            });
        }
        if self.host.has_link {
            let link = ui.button("Copy link").on_hover_text("A link to this moment");
            self.on_click(link, Control::Host(ViewerAction::Share));
        }
        let spoilers = ui.add(Button::new("No spoilers").selected(display.hides_result));
        let tooltip = "Hides the result, the length and all that is yet to come";
        self.on_click(spoilers.on_hover_text(tooltip), Control::ToggleSpoilers);
        self.button(ui, "Clean", &CLEAN, display.is_clean);
        if self.panels.has_coach {
            self.button(ui, "Coach", &COACH, display.drawer == Some(Drawer::Coach));
        }
        if C::KINDS.iter().any(|kind| matches!(kind.role, Role::Feat | Role::Routine)) {
            self.button(ui, "Builds", &BUILDS, display.drawer == Some(Drawer::Builds));
        }
        self.button(ui, "Graphs", &GRAPHS, display.drawer == Some(Drawer::Graphs));
    }

    /// Playback is paused while this menu is open.
    fn show_seats_to_take(&mut self, ui: &mut Ui) {
        let world = self.panels.player.seekable().world();
        self.controls.push(Control::Pause);
        ui.weak(format!("Play on from {}, as", world.frame().clock(C::Game::TICK_RATE)));
        for seat in Seat::all(world.players()).filter(|&seat| !world.is_out(seat)) {
            let button =
                ui.button(self.panels.name(seat)).accessible_name(format!("Take seat {seat}"));
            self.on_click(button, Control::Host(ViewerAction::TakeOver(seat)));
        }
    }

    /// `ui` runs from right to left.
    fn show_cameras(&mut self, ui: &mut Ui) {
        let PanelContext { focus, is_camera_automatic, names, .. } = *self.panels;
        let players = names.len();
        if players == 1 {
            return;
        }
        self.button(ui, "Auto", &AUTO, is_camera_automatic);
        for (name, is_pair) in [("Two", true), ("One", false)] {
            let is_on = focus != Focus::All
                && matches!(focus, Focus::Pair(..)) == is_pair
                && !is_camera_automatic;
            egui::Popup::menu(&ui.add(Button::new(name).selected(is_on))).show(|ui| {
                if is_pair {
                    ui.weak("On the right:");
                }
                for seat in Seat::all(players) {
                    let button = ui
                        .button(self.panels.name(seat))
                        .accessible_name(format!("Look at seat {seat}"));
                    let control = if is_pair {
                        Control::LookBeside(seat)
                    } else {
                        Control::LookAt(Focus::Seat(seat))
                    };
                    self.on_click(button, control);
                }
            });
        }
        self.button(ui, "All", &ALL, focus == Focus::All && !is_camera_automatic);
    }

    /// `ui` runs from right to left.
    fn show_hash(&self, ui: &mut Ui) {
        let player = self.panels.player;
        let hash = player.seekable().hash().to_string();
        let label = Label::new(RichText::new(&hash[..16]).monospace().size(11.5).weak())
            .sense(Sense::click());
        if ui
            .add(label)
            .on_hover_text(format!("The hash of this frame's state. Click to copy it.\n{hash}"))
            .clicked()
        {
            ui.ctx().copy_text(hash);
        }
        ui.label(RichText::new(format!("Frame {}", player.frame())).small().weak());
        let Badge { label, color, tooltip } = match self.panels.variation {
            Some(_) => Badge::variation(),
            None => Badge::of(player, self.panels.display.hides_result),
        };
        ui.label(RichText::new(label).small().color(color)).on_hover_text(tooltip);
    }

    fn show_corner(&mut self, ui: &Ui) {
        let area = Area::new(Id::unique("corner")).anchor(Align2::RIGHT_TOP, vec2(-8.0, 0.0));
        let buttons = |ui: &mut Ui| {
            if self.host.has_menu {
                self.on_click(
                    ui.button("Leave").on_hover_text("Escape"),
                    Control::Host(ViewerAction::Leave),
                );
            }
            self.button(ui, "?", &HELP, self.panels.display.drawer == Some(Drawer::Keys));
        };
        let (size, layout) =
            (theme::MENU_BAR - vec2(8.0, 0.0), Layout::right_to_left(Align::Center));
        area.show(ui.ctx(), |ui| ui.allocate_ui_with_layout(size, layout, buttons));
    }
}
