//! The dialogs that can cover a match: its menu, help, the settings, questions and the result.

use egui::{Button, Grid, Id, Key, Modal, RichText, ScrollArea, Ui};
use gemlock_core::{Frame, Game, Seat};
use gemlock_net::{ABSENCE_TIME, FORFEIT_TIME};
use gemlock_runtime::{Match, MatchControl, MatchStatus, Preview};
use gemlock_text::escape;
use gemlock_viewer::{Interface, theme};

use super::result::{ResultChoice, ResultDialog};
use super::{MatchExit, MatchKind};
use crate::context::AppContext;
use crate::hotkeys;
use crate::widgets::{Chat, SettingsPage, takes_escape, takes_key};

const WIDTH: f32 = 300.0;

/// A player who is knocked out gets a dialog this much later, unless the match has ended by then.
const OUT_DELAY_S: u32 = 2;

/// A dialog that opens by itself ignores keys for this long, since they were meant for the game.
const KEY_GRACE_S: f64 = 0.8;

pub(super) enum Dialog {
    Menu,
    Help,
    Settings(SettingsPage),
    Surrender,
    /// The player is about to leave an online match.
    Leave,
    /// The player has closed the window in the middle of a match.
    Quit,
    /// The player has just been knocked out.
    Out,
    Result,
}

/// What the player has done in a dialog. Each closes it.
enum Answer {
    Close,
    Open(Dialog),
    Exit(MatchExit),
}

/// The dialog that is open, and when to open one unasked.
#[derive(Default)]
pub(super) struct Dialogs {
    open: Option<Dialog>,
    /// Whether `open` has opened by itself, and has not been shown yet.
    is_interruption: bool,
    /// The screen's time until which keys are ignored.
    ignores_keys_until: f64,
    was_out: bool,
    /// The frame at which the player is told that they are out.
    out_notice_at: Option<Frame>,
}

/// What the dialogs read and change, borrowed for one rendered frame.
pub(super) struct DialogContext<'a, I: Interface> {
    pub(super) game: &'a dyn Match<I::Game>,
    pub(super) preview: &'a mut Preview<I::Game>,
    pub(super) status: &'a MatchStatus,
    pub(super) kind: MatchKind,
    pub(super) interface: &'a I,
    pub(super) chat: &'a mut Chat,
    pub(super) result: Option<&'a mut ResultDialog<I::Commentator>>,
}

impl Dialogs {
    pub(super) fn is_open(&self) -> bool {
        self.open.is_some()
    }

    pub(super) fn shows_result(&self) -> bool {
        matches!(self.open, Some(Dialog::Result))
    }

    /// Opens a dialog that the player has asked for.
    pub(super) fn open(&mut self, dialog: Dialog) {
        self.open = Some(dialog);
    }

    /// Opens a dialog that the player does not expect.
    pub(super) fn interrupt(&mut self, dialog: Dialog) {
        self.open = Some(dialog);
        self.is_interruption = true;
    }

    pub(super) fn show<I: Interface>(
        &mut self,
        ui: &Ui,
        context: &mut AppContext,
        shown: &mut DialogContext<'_, I>,
    ) -> Option<MatchExit> {
        self.open_unasked(context, shown);
        let (mut dialog, is_typing) = (self.open.take()?, shown.chat.is_typing());
        // A line of chat is finished first. Only the question on closing the window shows meanwhile.
        if is_typing && !matches!(dialog, Dialog::Quit) {
            self.interrupt(dialog);
            return None;
        }
        let now = ui.input(|input| input.time);
        if std::mem::take(&mut self.is_interruption) {
            self.ignores_keys_until = now + KEY_GRACE_S;
        }
        let for_chat = is_typing.then(|| ui.input(|input| input.events.clone()));
        if is_typing || now < self.ignores_keys_until {
            ui.input_mut(|input| input.events.retain(|it| !matches!(it, egui::Event::Key { .. })));
        }
        let modal = Modal::new(Id::unique("dialog").with(std::mem::discriminant(&dialog)));
        let answer = modal
            .frame(theme::card().inner_margin(20))
            .show(ui.ctx(), |ui| shown.show(ui, context, &mut dialog));
        let answer = answer.inner.or_else(|| takes_escape(ui).then_some(Answer::Close));
        if let Some(events) = for_chat {
            ui.input_mut(|input| input.events = events);
        }
        context.keys.release();
        match answer {
            None => self.open = Some(dialog),
            Some(Answer::Close) => {}
            Some(Answer::Open(next)) => self.open = Some(next),
            Some(Answer::Exit(exit)) => {
                context.wants_to_quit |= matches!(dialog, Dialog::Quit);
                // An online result stays open until the others are ready for the rematch.
                if matches!(exit, MatchExit::Rematch) && shown.status.is_online {
                    self.open = Some(dialog);
                }
                return Some(exit);
            }
        }
        None
    }

    /// Tells a player that they are out, and asks one who closes the window whether they mean it.
    fn open_unasked<I: Interface>(
        &mut self,
        context: &mut AppContext,
        shown: &DialogContext<'_, I>,
    ) {
        let (world, has_ended) = (shown.preview.world(), shown.result.is_some());
        // If everyone is out, the result is about to come, and says enough.
        let goes_on = Seat::all(world.players()).any(|seat| !world.is_out(seat));
        if shown.is_out() && !std::mem::replace(&mut self.was_out, true) && goes_on {
            self.out_notice_at = Some(world.frame() + OUT_DELAY_S * I::Game::TICK_RATE);
        }
        if self.out_notice_at.take_if(|due| world.frame() >= *due).is_some() && !has_ended {
            self.interrupt(Dialog::Out);
        }
        // Closing the window a second time counts as a yes.
        let is_asking = matches!(self.open, Some(Dialog::Quit));
        if context.wants_to_quit && shown.is_playing() && !has_ended && !is_asking {
            context.wants_to_quit = false;
            self.open = Some(Dialog::Quit);
        }
    }
}

impl<I: Interface> DialogContext<'_, I> {
    fn is_out(&self) -> bool {
        self.preview.seat().is_some_and(|seat| self.preview.world().is_out(seat))
    }

    fn is_playing(&self) -> bool {
        self.preview.seat().is_some() && !self.is_out()
    }

    /// Carries out a control that cannot fail.
    fn control(&self, control: MatchControl) -> Option<Answer> {
        self.game.control(control).ok().map(|()| Answer::Close)
    }

    fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut AppContext,
        dialog: &mut Dialog,
    ) -> Option<Answer> {
        match dialog {
            Dialog::Menu => self.show_menu(ui),
            Dialog::Help => self.show_help(ui, context),
            Dialog::Settings(page) => {
                ui.set_width(720.0);
                ui.heading("Settings");
                page.show(ui, context);
                ui.button("Close").clicked().then_some(Answer::Close)
            }
            Dialog::Surrender => self.show_surrender(ui),
            Dialog::Quit if !self.status.is_online => self.show_quit(ui),
            Dialog::Leave | Dialog::Quit => self.show_leave(ui),
            Dialog::Out => self.show_out(ui),
            Dialog::Result => {
                let result = self.result.as_mut()?;
                match result.show(ui, context, self.preview, self.status, self.chat)? {
                    ResultChoice::Chat(line) => self.control(MatchControl::Chat(line)).and(None),
                    ResultChoice::LookAround => Some(Answer::Close),
                    ResultChoice::Exit(exit) => Some(Answer::Exit(exit)),
                }
            }
        }
    }

    fn show_menu(&mut self, ui: &mut Ui) -> Option<Answer> {
        let (setup, is_campaign) = (self.preview.setup(), self.kind == MatchKind::Campaign);
        ui.set_width(WIDTH);
        ui.heading(I::TITLE);
        let (mode, rules) = (theme::title(&setup.mode), escape(&setup.ruleset_name));
        let clock = self.preview.match_frame().clock(I::Game::TICK_RATE);
        ui.weak(format!("{mode} · {rules} rules · {clock} · seed {}", setup.seed));
        ui.add_space(4.0);
        let mut answer = choice(ui, "Back to the match", Key::Escape).then_some(Answer::Close);
        if self.status.wait.is_some_and(|wait| wait.can_claim())
            && choice(ui, "Claim the win", Key::C)
        {
            answer = self.control(MatchControl::ClaimWin);
        }
        let can_give_up = self.is_playing() && !is_campaign && I::Game::surrender().is_some();
        for (name, key, dialog, is_offered) in [
            ("Help", Key::H, Dialog::Help, true),
            ("Settings", Key::S, Dialog::Settings(SettingsPage::default()), true),
            ("Give up", Key::G, Dialog::Surrender, can_give_up),
        ] {
            if is_offered && choice(ui, name, key) {
                answer = Some(Answer::Open(dialog));
            }
        }
        if let Some(invite) = &self.status.spectators_invite
            && choice(ui, "Copy the spectators' invite", Key::I)
        {
            ui.ctx().copy_text(invite.to_string());
            answer = Some(Answer::Close);
        }
        if self.is_out() {
            answer = self.offer_skip(ui).or(answer);
        }

        let problem = &self.status.save_problem;
        let label = match self.is_playing() && !self.status.is_online {
            _ if is_campaign => "Quit",
            true if problem.is_some() => "Quit without saving",
            true => "Save and quit",
            false => "Leave",
        };
        let leaves = choice(ui, label, Key::Q);
        if let Some(problem) = problem {
            ui.colored_label(theme::WARNING, escape(problem));
        }
        if let Some((meaning, command)) = I::parting(self.preview.world()).filter(|_| is_campaign) {
            ui.colored_label(theme::WARNING, meaning);
            if leaves {
                let _ = self.preview.submit(self.game, &command);
            }
        }
        match leaves {
            // Escape and Q are also keys of the games, and are easily pressed in that order.
            true if self.status.is_online => Some(Answer::Open(Dialog::Leave)),
            true => Some(Answer::Exit(MatchExit::Leave)),
            false => answer,
        }
    }

    fn show_leave(&mut self, ui: &mut Ui) -> Option<Answer> {
        ui.set_width(WIDTH);
        ui.heading("Leave the match?");
        let surrender = I::Game::surrender().filter(|_| self.is_playing());
        let leaves = match surrender {
            Some(command) => {
                let (minutes, seconds) = (FORFEIT_TIME.as_secs() / 60, ABSENCE_TIME.as_secs());
                ui.weak(format!(
                    "It goes on without you. Your seat is kept for {minutes} minutes, but a last \
                     rival can claim the win once you have been away for {seconds} seconds in all."
                ));
                let gives_up = choice(ui, "Give up and leave", Key::Y)
                    && self.preview.submit(self.game, &command).is_ok();
                choice(ui, "Leave, to come back", Key::L) || gives_up
            }
            None => {
                ui.weak("It goes on without you, and your replay ends here.");
                choice(ui, "Yes, leave", Key::Y)
            }
        };
        leave_or_stay(ui, leaves)
    }

    /// Unlike quitting from the menu, closing the window does not give a campaign's parting command.
    fn show_quit(&self, ui: &mut Ui) -> Option<Answer> {
        ui.set_width(WIDTH);
        ui.heading("Close the game?");
        match &self.status.save_problem {
            Some(problem) => ui.colored_label(theme::WARNING, escape(problem)),
            None if self.kind == MatchKind::Campaign => {
                ui.weak("What you have done since the last save is lost.")
            }
            None => ui.weak("The match is saved, and the menu will offer to continue it."),
        };
        let quits = choice(ui, "Yes, close it", Key::Y);
        leave_or_stay(ui, quits)
    }

    fn show_surrender(&mut self, ui: &mut Ui) -> Option<Answer> {
        ui.set_width(WIDTH);
        ui.heading("Give up?");
        ui.weak("It counts as being knocked out now, also for your score.");
        let gives_up = choice(ui, "Yes, give up", Key::Y);
        if let Some(command) = I::Game::surrender().filter(|_| gives_up) {
            self.control(MatchControl::Unpause);
            self.preview.submit(self.game, &command).ok()?;
        }
        (choice(ui, "Play on", Key::Escape) || gives_up).then_some(Answer::Close)
    }

    fn show_help(&self, ui: &mut Ui, context: &AppContext) -> Option<Answer> {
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
                self.interface.help(ui, self.preview.world().game())
            });
            column(ui, "keys", [330.0, 540.0], &|ui| {
                ui.label(theme::caption("Hotkeys"));
                Grid::new("hotkeys").striped(true).show(ui, |ui| {
                    for action in context.actions() {
                        ui.label(action.label);
                        ui.colored_label(theme::ACCENT, context.keys.label(action));
                        ui.weak(context.keys.button_label(action).unwrap_or_default());
                        ui.end_row();
                    }
                });
            });
        });
        (ui.button("Close").clicked() || context.keys.pressed(&hotkeys::HELP))
            .then_some(Answer::Close)
    }

    fn show_out(&self, ui: &mut Ui) -> Option<Answer> {
        ui.set_width(WIDTH);
        ui.label(RichText::new("You are out").heading().color(theme::DANGER));
        let watch = choice(ui, "Watch the others", Key::Escape).then_some(Answer::Close);
        let skip = self.offer_skip(ui);
        choice(ui, "Leave", Key::Q).then_some(Answer::Exit(MatchExit::Leave)).or(skip).or(watch)
    }

    fn offer_skip(&self, ui: &mut Ui) -> Option<Answer> {
        let skips = !self.status.is_online && choice(ui, "Skip to the result", Key::Enter);
        skips.then(|| self.control(MatchControl::SkipToEnd))?
    }
}

/// Adds the button "Stay" under a question whose other buttons have answered `leaves`.
fn leave_or_stay(ui: &mut Ui, leaves: bool) -> Option<Answer> {
    let stay = choice(ui, "Stay", Key::Escape).then_some(Answer::Close);
    leaves.then_some(Answer::Exit(MatchExit::Leave)).or(stay)
}

/// A wide button with a key of its own.
fn choice(ui: &mut Ui, name: &str, key: Key) -> bool {
    let button = Button::new(name).shortcut_text(key.name()).min_size([WIDTH, 34.0].into());
    ui.add(button).accessible_name(name).clicked() || key != Key::Escape && takes_key(ui, key)
}
