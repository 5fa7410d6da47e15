//! What the window lays over a match: the buttons in the top right corner, and a banner.

use egui::{Align, Align2, Area, Button, Id, Layout, Rect, RichText, Ui, vec2};
use gemlock_core::{Frame, Setup};
use gemlock_net::Wait;
use gemlock_runtime::{MatchControl, MatchPhase, MatchStatus};
use gemlock_text::escape;
use gemlock_viewer::{Action, Keys, theme};

use crate::hotkeys;

const SPEEDS: [f32; 5] = [0.5, 1.0, 2.0, 4.0, 8.0];

/// How long a problem with saving is shown over the match. After that, only its menu shows it.
const PROBLEM_SHOWN_S: f64 = 12.0;

/// A button of the bar that was clicked, or whose hotkey was pressed.
pub(super) enum Click {
    Menu,
    Help,
    Control(MatchControl),
}

pub(super) fn show(
    ui: &Ui,
    keys: &Keys,
    status: &MatchStatus,
    has_ended: bool,
    has_speed: bool,
) -> Option<Click> {
    let area = Area::new(Id::unique("bar")).anchor(Align2::RIGHT_TOP, vec2(-8.0, 0.0));
    let (size, layout) = (theme::MENU_BAR - vec2(8.0, 0.0), Layout::right_to_left(Align::Center));
    let buttons = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let menu = ui.button("Menu").on_hover_text("Escape").clicked().then_some(Click::Menu);
        let help = ui.button("?").on_hover_text(keys.titled("Help", &hotkeys::HELP));
        let dialog = menu.or(help.clicked().then_some(Click::Help));
        if has_ended {
            return dialog;
        }
        let is_paused = matches!(status.phase, MatchPhase::Paused | MatchPhase::PausedBy(..));
        let (sign, name) = if is_paused { ("▶", "Resume") } else { ("⏸", "Pause") };
        let pause = ui.add(Button::new(sign).selected(is_paused).min_size(vec2(36.0, 0.0)));
        let pause = pause.accessible_name(name).on_hover_text(keys.titled(name, &hotkeys::PAUSE));
        let pause =
            (pause.clicked() || keys.pressed(&hotkeys::PAUSE)).then_some(MatchControl::TogglePause);
        let speed =
            status.chosen_speed.filter(|_| has_speed).and_then(|it| show_speed(ui, keys, it));
        pause.or(speed.map(MatchControl::SetSpeed)).map(Click::Control).or(dialog)
    };
    area.show(ui.ctx(), |ui| ui.allocate_ui_with_layout(size, layout, buttons).inner).inner
}

/// Lays out the speed and its two buttons from right to left. Returns a newly chosen speed.
fn show_speed(ui: &mut Ui, keys: &Keys, speed: f32) -> Option<f32> {
    let step = |ui: &mut Ui, sign, action: &Action, next: Option<f32>| {
        let button = ui.add_enabled(next.is_some(), Button::new(sign));
        let is_clicked = button.on_hover_text(keys.titled(action.label, action)).clicked();
        next.filter(|_| is_clicked || keys.pressed(action))
    };
    let faster = step(ui, "+", &hotkeys::FASTER, SPEEDS.into_iter().find(|&other| other > speed));
    let color = if speed == 1.0 { theme::MUTED } else { theme::ACCENT };
    let text = egui::Label::new(RichText::new(format!("{speed}×")).color(color));
    ui.add_sized([30.0, 20.0], text).on_hover_text("The speed of the match");
    step(ui, "−", &hotkeys::SLOWER, SPEEDS.into_iter().rfind(|&other| other < speed)).or(faster)
}

/// Says why the match stands still, whom it waits for, or why it is not saved.
#[derive(Default)]
pub(super) struct Banner {
    problem: Option<String>,
    /// The screen's time when `problem` last changed.
    problem_since: f64,
}

impl Banner {
    pub(super) fn update(&mut self, ui: &Ui, status: &MatchStatus) {
        if self.problem != status.save_problem {
            self.problem = status.save_problem.clone();
            self.problem_since = ui.input(|input| input.time);
        }
    }

    /// Returns the claim of the win, if the player clicks that.
    pub(super) fn show(
        &self,
        ui: &Ui,
        status: &MatchStatus,
        setup: &Setup,
        free_area: Rect,
    ) -> Option<MatchControl> {
        let is_new = ui.input(|input| input.time) < self.problem_since + PROBLEM_SHOWN_S;
        let text = match status.phase {
            MatchPhase::Loading => Some("Loading the match".into()),
            MatchPhase::Starting => Some("Waiting for everyone".into()),
            MatchPhase::Rejoining => Some("Getting back into the match".into()),
            MatchPhase::Paused => Some("Paused".into()),
            MatchPhase::PausedBy(peer, left) => {
                let (name, left) = (setup.name_of(peer), Frame(left.as_secs() as u32).clock(1));
                Some(format!("Paused by {name} for up to {left}"))
            }
            MatchPhase::Running => self.problem.clone().filter(|_| is_new),
        };
        if let Some(text) = text {
            show_text(ui, &text, free_area);
        }
        show_wait(ui, status.wait.as_ref()?, setup, free_area).then_some(MatchControl::ClaimWin)
    }
}

fn show_text(ui: &Ui, text: &str, free_area: Rect) {
    let area = Area::new(Id::unique("banner")).pivot(Align2::CENTER_CENTER).interactable(false);
    let place = free_area.center_top() + vec2(0.0, free_area.height() * 0.25);
    area.fixed_pos(place).show(ui.ctx(), |ui| {
        ui.set_max_width(free_area.width() - 60.0);
        let text = RichText::new(escape(text)).size(20.0);
        theme::card().show(ui, |ui| ui.label(text.color(theme::ACCENT)));
    });
}

/// Says why the player waits, at the top edge since the match may be going on. Returns whether they
/// claim the win.
fn show_wait(ui: &Ui, wait: &Wait, setup: &Setup, free_area: Rect) -> bool {
    let area = Area::new(Id::unique("wait")).pivot(Align2::CENTER_TOP);
    let area = area.fixed_pos(free_area.center_top() + vec2(0.0, 8.0));
    let text = RichText::new(escape(wait.describe(setup))).size(18.0);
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
