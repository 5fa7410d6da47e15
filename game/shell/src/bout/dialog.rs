//! What can cover a match: its menu, help, the settings and the result.

use egui::{Button, Grid, Id, Key, Modal, RichText, ScrollArea, Ui};
use gemlock_core::{Frame, Game};
use gemlock_net::FORFEIT_TIME;

use super::{Bout, Feed, Wish};
use crate::app::{takes_escape, takes_key};
use crate::desk::Desk;
use crate::menu::Preferences;
use crate::{Interface, hotkeys, theme};

pub(super) enum Dialog {
    Menu,
    Help,
    Settings(Preferences),
    Surrender,
    /// The player has just been knocked out.
    Out,
    Result,
}

const WIDTH: f32 = 300.0;

impl<I: Interface> Bout<I> {
    pub(super) fn show_dialog(
        &mut self,
        ui: &Ui,
        desk: &mut Desk,
        feed: &Feed<'_, I::Game>,
    ) -> Option<Wish> {
        let world = &self.mirror.world;
        let is_out = self.seat.is_some_and(|seat| world.is_out(seat));
        // With one rival left, or none, the result is about to come.
        let others = gemlock_core::Seat::all(world.players()).filter(|&seat| !world.is_out(seat));
        let goes_on = others.count() > 1 && self.results.is_none();
        if is_out && !std::mem::replace(&mut self.was_out, true) && goes_on {
            self.dialog = Some(Dialog::Out);
        }

        let mut dialog = self.dialog.take()?;
        let id = Id::unique("dialog").with(std::mem::discriminant(&dialog));
        let shown = Modal::new(id).frame(theme::card().inner_margin(20)).show(ui.ctx(), |ui| {
            match &mut dialog {
                Dialog::Menu => self.show_menu(ui, feed),
                Dialog::Help => self.show_help(ui, desk),
                Dialog::Settings(preferences) => {
                    ui.set_width(720.0);
                    ui.heading("Settings");
                    preferences.show(ui, desk);
                    ui.button("Close").clicked().then_some(None)
                }
                Dialog::Surrender => self.show_surrender(ui, feed),
                Dialog::Out => show_out(ui, feed),
                Dialog::Result => self.show_result(ui, desk),
            }
        });
        // `Some` closes the dialog, unless it has put another in its place.
        let closed = shown.inner.or_else(|| takes_escape(ui).then_some(None));
        if closed.is_none() {
            self.dialog = Some(dialog);
        }
        desk.keys.release();
        closed.flatten()
    }

    fn show_menu(&mut self, ui: &mut Ui, feed: &Feed<'_, I::Game>) -> Option<Option<Wish>> {
        ui.set_width(WIDTH);
        ui.heading(I::TITLE);
        let clock = self.mirror.frame.clock(I::Game::TICK_RATE);
        let rules = gemlock_cli::terminal::escape(&self.setup.ruleset_name);
        ui.weak(format!("{} · {rules} rules · {clock} · seed {}", self.name(), self.setup.seed));
        ui.add_space(4.0);
        let is_playing = self.seat.is_some() && !self.was_out;
        let mut chosen = choice(ui, "Back to the match", Key::Escape).then_some(None);
        for (name, key, dialog, is_offered) in [
            ("Help", Key::H, Dialog::Help, true),
            ("Settings", Key::S, Dialog::Settings(Preferences::default()), true),
            ("Give up", Key::G, Dialog::Surrender, is_playing && I::Game::surrender().is_some()),
        ] {
            if is_offered && choice(ui, name, key) {
                (self.dialog, chosen) = (Some(dialog), Some(None));
            }
        }
        let name = if is_playing && feed.local().is_some() { "Save and quit" } else { "Leave" };
        let leaves = choice(ui, name, Key::Q);
        if is_playing && feed.local().is_none() {
            let minutes = FORFEIT_TIME.as_secs() / 60;
            ui.weak(format!("The match goes on. You can come back within {minutes} minutes."));
        }
        leaves.then_some(Some(Wish::Leave)).or(chosen)
    }

    fn show_surrender(&mut self, ui: &mut Ui, feed: &Feed<'_, I::Game>) -> Option<Option<Wish>> {
        ui.set_width(WIDTH);
        ui.heading("Give up?");
        ui.weak("This cannot be taken back.");
        let gives_up = choice(ui, "Yes, give up", Key::Y);
        if let Some(command) = I::Game::surrender().filter(|_| gives_up) {
            feed.local().inspect(|runner| runner.tray().is_paused = false);
            feed.submit(&command, &mut self.mirror).ok()?;
        }
        (choice(ui, "Play on", Key::Escape) || gives_up).then_some(None)
    }

    fn show_help(&self, ui: &mut Ui, desk: &Desk) -> Option<Option<Wish>> {
        ui.set_width(980.0);
        ui.heading(format!("How to play {}", I::TITLE));
        let column = |ui: &mut Ui, id, size: [f32; 2], show: &dyn Fn(&mut Ui)| {
            ui.allocate_ui_with_layout(
                size.into(),
                egui::Layout::top_down(egui::Align::Min),
                |ui| {
                    ScrollArea::vertical().id_salt(id).auto_shrink(false).show(ui, show);
                },
            );
        };
        ui.horizontal_top(|ui| {
            column(ui, "rules", [640.0, 540.0], &|ui| {
                self.interface.help(ui, self.mirror.world.game())
            });
            column(ui, "keys", [330.0, 540.0], &|ui| {
                ui.label(theme::caption("Hotkeys"));
                Grid::new("hotkeys").striped(true).show(ui, |ui| {
                    for action in desk.actions() {
                        ui.label(action.label);
                        ui.colored_label(theme::ACCENT, desk.keys.label(action));
                        ui.end_row();
                    }
                });
            });
        });
        (ui.button("Close").clicked() || desk.keys.pressed(&hotkeys::HELP)).then_some(None)
    }
}

fn show_out<G: Game>(ui: &mut Ui, feed: &Feed<'_, G>) -> Option<Option<Wish>> {
    ui.set_width(WIDTH);
    ui.label(RichText::new("You are out").heading().color(theme::DANGER));
    let watches = choice(ui, "Watch the others", Key::Escape);
    let skips = feed.local().filter(|_| choice(ui, "Skip to the result", Key::Enter));
    skips.inspect(|runner| runner.tray().goal = Some(Frame::LIMIT));
    let leaves = choice(ui, "Leave", Key::Q);
    (watches || skips.is_some() || leaves).then_some(leaves.then_some(Wish::Leave))
}

/// A wide button with a key of its own.
fn choice(ui: &mut Ui, name: &str, key: Key) -> bool {
    let button = Button::new(name).shortcut_text(key.name()).min_size([WIDTH, 34.0].into());
    ui.add(button).accessible_name(name).clicked() || key != Key::Escape && takes_key(ui, key)
}
