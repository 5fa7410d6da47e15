//! What can cover a match: its menu, help, the settings and the result.

use std::time::{Duration, Instant};

use egui::{Button, Grid, Id, Key, Modal, RichText, ScrollArea, Ui};
use gemlock_core::Game;
use gemlock_net::{ABSENCE_TIME, FORFEIT_TIME};

use super::{Bout, Feed, Wish};
use crate::app::{takes_escape, takes_key};
use crate::desk::Desk;
use crate::local::Runner;
use crate::menu::Preferences;
use crate::{Interface, hotkeys, theme};

pub(super) enum Dialog {
    Menu,
    Help,
    Settings(Preferences),
    Surrender,
    /// The player is about to leave an online match.
    Leave,
    /// The player has closed the window in the middle of a match.
    Quit,
    /// The player has just been knocked out.
    Out,
    Result,
}

const WIDTH: f32 = 300.0;

/// A player who is out is told so this much later, unless the match has ended by then.
const OUT_DELAY_S: u32 = 2;

/// A dialog that opens by itself ignores keys for so long, since they were meant for the game.
const GRACE: Duration = Duration::from_millis(800);

impl<I: Interface> Bout<I> {
    pub(super) fn interrupt(&mut self, dialog: Dialog) {
        (self.dialog, self.interrupted) = (Some(dialog), Some(Instant::now()));
    }

    pub(super) fn show_dialog(
        &mut self,
        ui: &Ui,
        desk: &mut Desk,
        feed: &Feed<'_, I::Game>,
    ) -> Option<Wish> {
        let world = &self.mirror.world;
        let is_out = self.seat.is_some_and(|seat| world.is_out(seat));
        // A result that is about to come takes its place.
        let goes_on = gemlock_core::Seat::all(world.players()).any(|seat| !world.is_out(seat));
        if is_out
            && !std::mem::replace(&mut self.was_out, true)
            && goes_on
            && self.results.is_none()
        {
            self.out_at = Some(world.frame() + OUT_DELAY_S * I::Game::TICK_RATE);
        }
        if self.out_at.take_if(|due| world.frame() >= *due).is_some() && self.results.is_none() {
            self.interrupt(Dialog::Out);
        }

        // Whoever closes the window a second time has answered.
        let is_playing = self.seat.is_some() && !is_out && self.results.is_none();
        if desk.wants_to_quit && is_playing && !matches!(self.dialog, Some(Dialog::Quit)) {
            desk.wants_to_quit = false;
            self.dialog = Some(Dialog::Quit);
        }

        let mut dialog = self.dialog.take()?;
        // A line of chat is finished first. Only the question on closing shows meanwhile, deaf to keys.
        if self.chat.is_typing() && !matches!(dialog, Dialog::Quit) {
            self.interrupt(dialog);
            return None;
        }
        let for_chat = self.chat.is_typing().then(|| ui.input(|input| input.events.clone()));
        if for_chat.is_some() || self.interrupted.is_some_and(|since| since.elapsed() < GRACE) {
            ui.input_mut(|input| {
                input.events.retain(|event| !matches!(event, egui::Event::Key { .. }))
            });
        }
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
                Dialog::Leave => self.show_leave(ui, feed),
                Dialog::Quit => {
                    let answer = match feed.local() {
                        Some(runner) => self.show_quit(ui, runner),
                        None => self.show_leave(ui, feed),
                    };
                    desk.wants_to_quit |= matches!(answer, Some(Some(Wish::Leave)));
                    answer
                }
                Dialog::Out => show_out(ui, feed),
                Dialog::Result => self.show_result(ui, desk, feed),
            }
        });
        // `Some` closes the dialog, unless it has put another in its place.
        let closed = shown.inner.or_else(|| takes_escape(ui).then_some(None));
        if closed.is_none() {
            self.dialog = Some(dialog);
        }
        if let Some(events) = for_chat {
            ui.input_mut(|input| input.events = events);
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
        if feed.can_claim() && choice(ui, "Claim the win", Key::C) {
            feed.claim();
            chosen = Some(None);
        }
        for (name, key, dialog, is_offered) in [
            ("Help", Key::H, Dialog::Help, true),
            ("Settings", Key::S, Dialog::Settings(Preferences::default()), true),
            (
                "Give up",
                Key::G,
                Dialog::Surrender,
                is_playing && !self.is_campaign && I::Game::surrender().is_some(),
            ),
        ] {
            if is_offered && choice(ui, name, key) {
                (self.dialog, chosen) = (Some(dialog), Some(None));
            }
        }
        if let Feed::Online(online) = feed
            && choice(ui, "Copy the spectators' invite", Key::I)
        {
            online
                .lobby()
                .spectators_invite
                .inspect(|invite| ui.ctx().copy_text(invite.to_string()));
            chosen = Some(None);
        }
        if self.was_out && offer_skip(ui, feed) {
            chosen = Some(None);
        }
        let problem = feed.local().and_then(|runner| runner.tray().problem.clone());
        let is_saved = is_playing && feed.local().is_some() && !self.is_campaign;
        let parting = I::parting(&self.mirror.world).filter(|_| self.is_campaign);
        let leaves = choice(
            ui,
            if problem.is_some() && is_saved {
                "Quit without saving"
            } else if is_saved {
                "Save and quit"
            } else if self.is_campaign {
                "Quit"
            } else {
                "Leave"
            },
            Key::Q,
        );
        if let Some(problem) = problem {
            ui.colored_label(theme::WARNING, gemlock_text::escape(problem));
        }
        if let Some((meaning, command)) = parting {
            ui.colored_label(theme::WARNING, meaning);
            leaves.then(|| feed.submit(&command, &mut self.mirror));
        }
        // Escape and Q are also keys of the games, and are easily pressed in that order.
        if leaves && feed.local().is_none() {
            self.dialog = Some(Dialog::Leave);
            return Some(None);
        }
        leaves.then_some(Some(Wish::Leave)).or(chosen)
    }

    fn show_leave(&mut self, ui: &mut Ui, feed: &Feed<'_, I::Game>) -> Option<Option<Wish>> {
        ui.set_width(WIDTH);
        ui.heading("Leave the match?");
        let surrender = I::Game::surrender().filter(|_| self.seat.is_some() && !self.was_out);
        let leaves = match surrender {
            Some(command) => {
                let (minutes, seconds) = (FORFEIT_TIME.as_secs() / 60, ABSENCE_TIME.as_secs());
                ui.weak(format!(
                    "It goes on without you. Your seat is kept for {minutes} minutes, but a last \
                     rival can claim the win once you have been away for {seconds} seconds in all."
                ));
                let gives_up = choice(ui, "Give up and leave", Key::Y)
                    && feed.submit(&command, &mut self.mirror).is_ok();
                choice(ui, "Leave, to come back", Key::L) || gives_up
            }
            None => {
                ui.weak("It goes on without you, and your replay ends here.");
                choice(ui, "Yes, leave", Key::Y)
            }
        };
        (choice(ui, "Stay", Key::Escape) || leaves).then_some(leaves.then_some(Wish::Leave))
    }

    /// Closing the window is not quitting from the menu: a campaign's parting command is not given.
    fn show_quit(&self, ui: &mut Ui, runner: &Runner<I::Game>) -> Option<Option<Wish>> {
        ui.set_width(WIDTH);
        ui.heading("Close the game?");
        let problem = runner.tray().problem.clone();
        match problem {
            Some(problem) => ui.colored_label(theme::WARNING, gemlock_text::escape(problem)),
            None if self.is_campaign => ui.weak("What you have done since the last save is lost."),
            None => ui.weak("The match is saved, and the menu will offer to continue it."),
        };
        let quits = choice(ui, "Yes, close it", Key::Y);
        (choice(ui, "Stay", Key::Escape) || quits).then_some(quits.then_some(Wish::Leave))
    }

    fn show_surrender(&mut self, ui: &mut Ui, feed: &Feed<'_, I::Game>) -> Option<Option<Wish>> {
        ui.set_width(WIDTH);
        ui.heading("Give up?");
        ui.weak("It counts as being knocked out now, also for your score.");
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
    let skips = offer_skip(ui, feed);
    let leaves = choice(ui, "Leave", Key::Q);
    (watches || skips || leaves).then_some(leaves.then_some(Wish::Leave))
}

/// Returns whether it was taken.
fn offer_skip<G: Game>(ui: &mut Ui, feed: &Feed<'_, G>) -> bool {
    let skips = feed.local().filter(|_| choice(ui, "Skip to the result", Key::Enter));
    skips.inspect(|runner| runner.tray().is_skipping = true).is_some()
}

/// A wide button with a key of its own.
fn choice(ui: &mut Ui, name: &str, key: Key) -> bool {
    let button = Button::new(name).shortcut_text(key.name()).min_size([WIDTH, 34.0].into());
    ui.add(button).accessible_name(name).clicked() || key != Key::Escape && takes_key(ui, key)
}
