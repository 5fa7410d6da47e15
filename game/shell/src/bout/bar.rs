//! The window's own controls over a match: pause, speed, help and the menu.

use egui::{Align, Align2, Area, Button, Id, Layout, Rect, RichText, Ui, vec2};
use gemlock_core::{Game, Setup};
use gemlock_net::Wait;

use super::dialog::Dialog;
use super::{Bout, Feed};
use crate::app::sentence;
use crate::desk::Desk;
use crate::local::Runner;
use crate::{Interface, hotkeys, theme};

const SPEEDS: [f32; 5] = [0.5, 1.0, 2.0, 4.0, 8.0];

impl<I: Interface> Bout<I> {
    pub(super) fn show_bar(
        &mut self,
        ui: &Ui,
        desk: &Desk,
        feed: &Feed<'_, I::Game>,
        is_paused: bool,
    ) {
        let keys = &desk.keys;
        let area = Area::new(Id::unique("bar")).anchor(Align2::RIGHT_TOP, vec2(-8.0, 0.0));
        area.show(ui.ctx(), |ui| {
            let (size, layout) =
                (theme::MENU_BAR - vec2(8.0, 0.0), Layout::right_to_left(Align::Center));
            ui.allocate_ui_with_layout(size, layout, |ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                if ui.button("Menu").on_hover_text("Escape").clicked() {
                    self.dialog = Some(self.menu());
                }
                if ui.button("?").on_hover_text(keys.titled("Help", &hotkeys::HELP)).clicked() {
                    self.dialog = Some(Dialog::Help);
                }
                if self.results.is_some() {
                    return;
                }
                let (sign, name) = if is_paused { ("▶", "Resume") } else { ("⏸", "Pause") };
                let pause = ui.add(Button::new(sign).selected(is_paused).min_size(vec2(36.0, 0.0)));
                let pause =
                    pause.accessible_name(name).on_hover_text(keys.titled(name, &hotkeys::PAUSE));
                if (pause.clicked() || keys.pressed(&hotkeys::PAUSE))
                    && let Err(problem) = feed.toggle_pause()
                {
                    self.chat.notify(sentence(&problem));
                }
                feed.local()
                    .filter(|_| !self.is_campaign)
                    .inspect(|runner| show_speed(ui, desk, runner));
            });
        });
    }
}

/// From right to left.
fn show_speed<G: Game>(ui: &mut Ui, desk: &Desk, runner: &Runner<G>) {
    let speed = runner.tray().speed;
    let step = |ui: &mut Ui, sign, action: &crate::Action, next: Option<f32>| {
        let button = ui.add_enabled(next.is_some(), Button::new(sign));
        let is_wanted = button.on_hover_text(desk.keys.titled(action.label, action)).clicked();
        if let Some(next) = next.filter(|_| is_wanted || desk.keys.pressed(action)) {
            runner.tray().speed = next;
        }
    };
    step(ui, "+", &hotkeys::FASTER, SPEEDS.into_iter().find(|&other| other > speed));
    let color = if speed == 1.0 { theme::MUTED } else { theme::ACCENT };
    let text = egui::Label::new(RichText::new(format!("{speed}×")).color(color));
    ui.add_sized([30.0, 20.0], text).on_hover_text("The speed of the match");
    step(ui, "−", &hotkeys::SLOWER, SPEEDS.into_iter().rfind(|&other| other < speed));
}

pub(super) fn show_banner(ui: &Ui, text: &str, free_area: Rect) {
    let area = Area::new(Id::unique("banner")).pivot(Align2::CENTER_CENTER).interactable(false);
    let place = free_area.center_top() + vec2(0.0, free_area.height() * 0.25);
    area.fixed_pos(place).show(ui.ctx(), |ui| {
        ui.set_max_width(free_area.width() - 60.0);
        let text = RichText::new(gemlock_cli::terminal::escape(text)).size(20.0);
        theme::card().show(ui, |ui| ui.label(text.color(theme::ACCENT)));
    });
}

/// Says why the player waits, at the top edge since the match may be going on. Returns whether they
/// claim the win.
pub(super) fn show_wait(ui: &Ui, wait: &Wait, setup: &Setup, free_area: Rect) -> bool {
    let area = Area::new(Id::unique("wait")).pivot(Align2::CENTER_TOP);
    let area = area.fixed_pos(free_area.center_top() + vec2(0.0, 8.0));
    let text = RichText::new(gemlock_cli::terminal::escape(wait.describe(setup))).size(18.0);
    let show = |ui: &mut Ui| {
        ui.label(text.color(theme::ACCENT));
        wait.can_claim() && ui.add_sized([150.0, 34.0], theme::primary("Claim the win")).clicked()
    };
    let shown = area.interactable(wait.can_claim()).show(ui.ctx(), |ui| {
        ui.set_max_width(free_area.width() - 60.0);
        theme::card().show(ui, show).inner
    });
    shown.inner
}
