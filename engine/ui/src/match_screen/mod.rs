//! A match in the window, local or online: the game's interface, and around it what all games share.

mod advice_note;
mod analysis;
mod bar;
mod dialog;
mod net_overlay;
mod result;

use std::path::Path;

use egui::Ui;
use gemlock_core::review::Advice;
use gemlock_core::{EventStatus, Game, Seat, Setup};
use gemlock_renderer::Scene;
use gemlock_runtime::{Error, Match, MatchControl, MatchStatus, Preview, select_events};
use gemlock_text::sentence;
use gemlock_viewer::{Controls, Interface, Showing, theme};

use self::bar::Banner;
use self::dialog::{Dialog, DialogContext, Dialogs};
use self::net_overlay::NetOverlay;
pub(crate) use self::result::OnlineResult;
use self::result::ResultDialog;
use crate::context::AppContext;
use crate::gamepad::GamepadUse;
use crate::hotkeys;
use crate::screen::ReplayLink;
use crate::widgets::{Chat, takes_escape};

/// How the player leaves a match's screen.
pub(crate) enum MatchExit {
    Leave,
    Rematch,
    Watch(ReplayLink),
}

/// What a match means for the player's scores and saves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum MatchKind {
    /// Its result may enter the best scores.
    Scored,
    /// It was resumed or taken over from another match, and is not scored.
    Copy,
    /// A campaign. It runs in real time only, and cannot be given up.
    Campaign,
}

pub(crate) struct MatchScreen<I: Interface> {
    pub(crate) chat: Chat,
    /// The advice at which this match was taken over, until the player dismisses it.
    pub(crate) advice: Option<Advice>,
    kind: MatchKind,
    interface: I,
    preview: Preview<I::Game>,
    status: MatchStatus,
    dialogs: Dialogs,
    banner: Banner,
    net_overlay: NetOverlay,
    /// Whether the held controls of the last rendered frame did not fit in an input.
    is_held_refused: bool,
    result: Option<ResultDialog<I::Commentator>>,
}

impl<I: Interface> MatchScreen<I> {
    pub(crate) fn new(
        context: &AppContext,
        setup: &Setup,
        seat: Option<Seat>,
        kind: MatchKind,
    ) -> Result<Self, Error> {
        let preview = Preview::new(setup, seat)?;
        let preview = if I::SMOOTHS_MOTION { preview.smoothed() } else { preview };
        Ok(Self {
            chat: Chat::default(),
            advice: None,
            kind,
            interface: I::new(setup, preview.world().game(), seat, &context.game_folder()),
            preview,
            status: MatchStatus::default(),
            dialogs: Dialogs::default(),
            banner: Banner::default(),
            net_overlay: NetOverlay::default(),
            is_held_refused: false,
            result: None,
        })
    }

    pub(crate) fn setup(&self) -> &Setup {
        self.preview.setup()
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.result.is_some()
    }

    pub(crate) fn gamepad_use(&self) -> GamepadUse {
        if self.dialogs.is_open() { GamepadUse::Menus } else { GamepadUse::Game }
    }

    pub(crate) fn name(&self) -> String {
        if self.has_ended() { "Result".into() } else { theme::title(&self.setup().mode) }
    }

    /// Opens the result of the match, which has ended. `remark` says what is unusual about it.
    pub(crate) fn show_result(
        &mut self,
        context: &AppContext,
        replay: Option<&Path>,
        remark: Option<String>,
        online: Option<OnlineResult>,
    ) {
        let is_scored =
            self.kind != MatchKind::Copy && I::SCORED_MODES.contains(&&*self.setup().mode);
        self.result =
            Some(ResultDialog::new(context, &self.preview, replay, remark, online, is_scored));
        self.dialogs.interrupt(Dialog::Result);
    }

    /// Updates an online result after a late signature.
    pub(crate) fn set_certified(&mut self, is_certified: bool) {
        if let Some(result) = &mut self.result {
            result.set_certified(is_certified);
        }
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut AppContext,
        game: &dyn Match<I::Game>,
    ) -> Option<MatchExit> {
        self.refresh(ui, context, game);
        let Self { chat, kind, interface, preview, status, result, .. } = self;
        let mut shown = DialogContext {
            game,
            preview,
            status,
            kind: *kind,
            interface,
            chat,
            result: result.as_mut(),
        };
        let exit = self.dialogs.show(ui, context, &mut shown);
        if self.dialogs.is_open() || self.chat.is_typing() {
            context.keys.release();
        } else {
            self.handle_keys(ui, context);
        }
        let free_area = self.run_interface(ui, context, game);
        self.advice.take_if(|advice| advice_note::show(ui, free_area, advice));

        let (has_ended, has_speed) = (self.has_ended(), self.kind != MatchKind::Campaign);
        let mut controls = Vec::new();
        match bar::show(ui, &context.keys, &self.status, has_ended, has_speed) {
            Some(bar::Click::Menu) => self.open_menu(),
            Some(bar::Click::Help) => self.dialogs.open(Dialog::Help),
            Some(bar::Click::Control(control)) => controls.push(control),
            None => {}
        }
        self.net_overlay.show(ui, &self.status, I::Game::TICK_RATE, free_area);
        self.banner.update(ui, &self.status);
        if !self.dialogs.is_open() {
            controls.extend(self.banner.show(ui, &self.status, self.preview.setup(), free_area));
        }
        // The result dialog has the chat inside it.
        if !self.dialogs.shows_result() || self.chat.is_typing() {
            let opens = self.status.is_online && context.keys.pressed(&hotkeys::CHAT);
            controls.extend(self.chat.show_over(ui, free_area, opens).map(MatchControl::Chat));
        }
        controls.push(MatchControl::Suspend(self.dialogs.is_open() || context.alert.is_some()));
        for control in controls {
            if let Err(problem) = game.control(control) {
                self.chat.notify(sentence(&problem.to_string()));
            }
        }
        exit
    }

    pub(crate) fn draw(&mut self, context: &AppContext, time: f64, scene: &mut Scene) {
        self.interface.draw(
            &showing(&self.preview, &self.status, self.advice.as_ref(), context, time),
            scene,
        );
    }

    /// Copies the match's state, and passes its new events to the game's interface.
    fn refresh(&mut self, ui: &Ui, context: &mut AppContext, game: &dyn Match<I::Game>) {
        let (status, events) = game.refresh(&mut self.preview);
        self.preview.advance_time(ui.input(|input| input.unstable_dt), status.speed);
        self.status = status;
        let now = (self.preview.match_frame(), I::Game::TICK_RATE);
        for update in select_events(events, now, |it| self.interface.waits_for_confirmation(it)) {
            match update.status {
                EventStatus::Cancelled => self.interface.retract(&update.event),
                _ => self.interface.hear(update.frame, &update.event, &mut context.sounds),
            }
        }
    }

    fn handle_keys(&mut self, ui: &Ui, context: &AppContext) {
        // A focused button would react to Space and the arrows, on top of their actions in the game.
        if !ui.ctx().text_edit_focused() && context.alert.is_none() {
            ui.memory_mut(egui::Memory::stop_text_input);
        }
        if takes_escape(ui) && !self.interface.cancel() {
            self.open_menu();
        }
        if context.keys.pressed(&hotkeys::NETWORK) {
            self.net_overlay.toggle();
        }
        if context.keys.pressed(&hotkeys::HELP) {
            self.dialogs.open(Dialog::Help);
        }
    }

    fn open_menu(&mut self) {
        self.dialogs.open(if self.has_ended() { Dialog::Result } else { Dialog::Menu });
    }

    /// Lays out the game's panels and submits its commands. Returns the area that the panels leave free.
    fn run_interface(
        &mut self,
        ui: &mut Ui,
        context: &mut AppContext,
        game: &dyn Match<I::Game>,
    ) -> egui::Rect {
        let showing = showing(
            &self.preview,
            &self.status,
            self.advice.as_ref(),
            context,
            ui.input(|input| input.time),
        );
        let mut controls = Controls::new(&context.keys, &mut context.sounds);
        controls.is_seated = self.status.is_seated && self.result.is_none();
        controls.storage = context.storage.clone();
        controls.is_busy = self.preview.is_busy();
        self.interface.control(ui, &showing, &mut controls);

        let Controls { commands, held, has_seen_hints, free_area, is_seated, is_waiting, .. } =
            controls;
        context.settings.value.hints &= !has_seen_hints;
        let _ = game.control(MatchControl::Hurry(is_waiting));
        let held = game.hold(held);
        if let Some(error) = held.err().filter(|_| !self.is_held_refused) {
            self.chat.notify(format!("Your controls were not changed: {error}."));
        }
        self.is_held_refused = held.is_err();
        let submit = |command| self.preview.submit(game, command).err();
        if is_seated && let Some(error) = commands.iter().filter_map(submit).last() {
            self.chat.notify(sentence(&error.to_string()));
        }
        free_area.intersect(ui.ctx().content_rect())
    }
}

fn showing<'a, G: Game>(
    preview: &'a Preview<G>,
    status: &'a MatchStatus,
    advice: Option<&'a Advice>,
    context: &AppContext,
    time: f64,
) -> Showing<'a, G> {
    let mut showing = Showing::moving(preview.motion(), time);
    showing.effects = context.effects();
    showing.wants_hints = context.settings.value.hints;
    showing.presences = &status.presences;
    showing.advice = advice;
    showing
}
