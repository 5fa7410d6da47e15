//! A match in the window: the game's interface, with everything that all games share around it.

mod bar;
mod dialog;
mod feed;
mod mirror;
mod result;

use std::path::{Path, PathBuf};
use std::time::Instant;

use egui::Ui;
use gemlock_cli::Error;
use gemlock_core::{Frame, Game, Seat, Setup};
use gemlock_net::lobby::Order;
use gemlock_renderer::Scene;

use self::dialog::Dialog;
pub(crate) use self::feed::Feed;
use self::mirror::Mirror;
pub(crate) use self::result::OnlineResult;
use self::result::Results;
use crate::app::{sentence, takes_escape};
use crate::desk::Desk;
use crate::online::Chat;
use crate::{Controls, Interface, Presence, Showing, hotkeys, theme};

/// Events from longer ago, which a hidden window missed, are neither shown nor heard.
const STALE_S: u32 = 2;

/// What the player wants next.
pub(crate) enum Wish {
    Leave,
    Rematch,
    Watch(PathBuf),
}

pub(crate) struct Bout<I: Interface> {
    setup: Setup,
    seat: Option<Seat>,
    interface: I,
    mirror: Mirror<I::Game>,
    presences: Vec<Presence>,
    pub(crate) chat: Chat,
    dialog: Option<Dialog>,
    /// When a dialog last opened by itself.
    interrupted: Option<Instant>,
    was_out: bool,
    /// When the player is to be told so.
    out_at: Option<Frame>,
    results: Option<Results<I::Commentator>>,
    /// Whether its result may go into the best scores.
    pub(crate) is_scored: bool,
    /// Whether it is a sitting of a campaign, which runs in real time and is not given up.
    pub(crate) is_campaign: bool,
}

impl<I: Interface> Bout<I> {
    pub(crate) fn new(desk: &Desk, setup: &Setup, seat: Option<Seat>) -> Result<Self, Error> {
        let mirror = Mirror::new(setup, seat)?;
        Ok(Self {
            interface: I::new(setup, mirror.world.game(), seat, &desk.game_folder()),
            setup: setup.clone(),
            seat,
            mirror,
            presences: Vec::new(),
            chat: Chat::default(),
            dialog: None,
            interrupted: None,
            was_out: false,
            out_at: None,
            results: None,
            is_scored: true,
            is_campaign: false,
        })
    }

    pub(crate) fn setup(&self) -> &Setup {
        &self.setup
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.results.is_some()
    }

    pub(crate) fn name(&self) -> String {
        if self.results.is_some() { "Result".into() } else { theme::title(&self.setup.mode) }
    }

    /// The match has ended. `remark` says what is unusual about its result.
    pub(crate) fn conclude(
        &mut self,
        replay: Option<&Path>,
        remark: Option<String>,
        online: Option<OnlineResult>,
    ) {
        self.results = Some(Results::new(replay, remark, online));
        self.interrupt(Dialog::Result);
    }

    pub(crate) fn online_result(&mut self) -> Option<&mut OnlineResult> {
        self.results.as_mut()?.online.as_mut()
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        desk: &mut Desk,
        feed: Feed<'_, I::Game>,
    ) -> Option<Wish> {
        let news = feed.fetch(&self.setup, &mut self.mirror);
        self.mirror.pass(ui.input(|input| input.unstable_dt), news.speed);
        self.presences = news.presences;
        for (frame, event) in &news.events {
            if self.mirror.frame - *frame <= STALE_S * I::Game::TICK_RATE {
                self.interface.hear(*frame, event, &mut desk.sounds);
            }
        }

        let wish = self.show_dialog(ui, desk, &feed);
        if self.dialog.is_some() || self.chat.is_typing() {
            desk.keys.release();
        } else {
            self.obey_keys(ui, desk);
        }
        let free_area = self.control(ui, desk, &feed, news.is_seated);
        self.show_bar(ui, desk, &feed, news.is_paused);
        if let Some(text) = news.banner.filter(|_| self.dialog.is_none()) {
            bar::show_banner(ui, &text, free_area);
        }
        if let Some(wait) = news.wait.filter(|_| self.dialog.is_none())
            && bar::show_wait(ui, &wait, &self.setup, free_area)
        {
            feed.claim();
        }
        let wants_chat = matches!(feed, Feed::Online(_)) && desk.keys.pressed(&hotkeys::CHAT);
        // The result has the chat in it.
        if !matches!(self.dialog, Some(Dialog::Result) if !self.chat.is_typing())
            && let (Some(line), Feed::Online(online)) =
                (self.chat.show_over(ui, free_area, wants_chat), &feed)
        {
            online.order(Order::Chat(line));
        }
        if let Some(runner) = feed.local() {
            runner.tray().is_held = self.dialog.is_some() || desk.alert.is_some();
        }
        wish
    }

    pub(crate) fn draw(&mut self, desk: &Desk, time: f64, scene: &mut Scene) {
        self.interface.draw(&showing(&self.mirror, &self.presences, desk, time), scene);
    }

    fn obey_keys(&mut self, ui: &Ui, desk: &Desk) {
        // A button with the focus would answer to Space and the arrows as well as their actions.
        if !ui.ctx().text_edit_focused() && desk.alert.is_none() {
            ui.memory_mut(egui::Memory::stop_text_input);
        }
        if takes_escape(ui) && !self.interface.cancel() {
            self.dialog = Some(self.menu());
        }
        if desk.keys.pressed(&hotkeys::HELP) {
            self.dialog = Some(Dialog::Help);
        }
    }

    fn menu(&self) -> Dialog {
        if self.results.is_some() { Dialog::Result } else { Dialog::Menu }
    }

    /// Returns what the game's panels leave free.
    fn control(
        &mut self,
        ui: &mut Ui,
        desk: &mut Desk,
        feed: &Feed<'_, I::Game>,
        is_seated: bool,
    ) -> egui::Rect {
        let showing = showing(&self.mirror, &self.presences, desk, ui.input(|input| input.time));
        let mut controls = Controls::new(&desk.keys, &mut desk.sounds);
        controls.is_seated = is_seated && self.results.is_none();
        controls.is_busy = self.mirror.is_busy();
        self.interface.control(ui, &showing, &mut controls);

        let Controls { commands, held, has_seen_hints, free_area, is_seated, is_waiting, .. } =
            controls;
        feed.local().inspect(|runner| runner.tray().is_hurried = is_waiting);
        desk.settings.value.hints &= !has_seen_hints;
        feed.hold(held);
        let mut counting = commands.iter().filter(|_| is_seated);
        if let Err(full) = counting.try_for_each(|command| feed.submit(command, &mut self.mirror)) {
            self.chat.notify(sentence(&full.to_string()));
        }
        free_area.intersect(ui.ctx().content_rect())
    }
}

fn showing<'a, G: Game>(
    mirror: &'a Mirror<G>,
    presences: &'a [Presence],
    desk: &Desk,
    time: f64,
) -> Showing<'a, G> {
    let (effects, wants_hints) = (desk.effects(), desk.settings.value.hints);
    let mut showing = Showing::new(&mirror.world, time);
    (showing.lag, showing.effects) = (mirror.lag(), effects);
    (showing.wants_hints, showing.presences) = (wants_hints, presences);
    showing
}
