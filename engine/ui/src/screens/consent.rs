//! Tells a guest who will see their address, before anything is dialled.

use egui::{Button, Key, Ui};
use gemlock_runtime::online::{OnlineRequest, OnlineTarget, Relay};
use gemlock_viewer::theme;

use crate::context::AppContext;
use crate::screen::{Route, Screen};
use crate::widgets::{NARROW, page, relay_only_switch, takes_escape, takes_key};

pub(crate) struct ConsentScreen {
    request: OnlineRequest,
    /// Keeps the Enter that opened this page from agreeing to it by key repeat.
    was_enter_released: bool,
}

impl ConsentScreen {
    /// Whether the request is a guest's who has a choice. A bot may run unattended, and a player who
    /// rejoins has been asked before.
    pub(crate) fn is_needed(context: &AppContext, request: &OnlineRequest) -> bool {
        let OnlineTarget::Join(invite) = &request.target else { return false };
        let has_choice = *invite.relay() != Relay::LAN || request.options.is_relay_only;
        let is_rejoin =
            context.platform.unfinished_match().is_some_and(|own| own.is_same_lobby(invite));
        has_choice && request.options.bot.is_none() && !is_rejoin
    }

    pub(crate) fn new(request: OnlineRequest) -> Self {
        Self { request, was_enter_released: false }
    }
}

impl Screen for ConsentScreen {
    fn show(&mut self, ui: &mut Ui, context: &mut AppContext) -> Option<Route> {
        let OnlineTarget::Join(invite) = &self.request.target else { return Some(Route::Menu) };
        let (relay, me) = (invite.relay(), &mut self.request.options);
        self.was_enter_released |= !ui.input(|input| input.key_down(Key::Enter));
        let (agrees, cancels) = page(ui, "Before you connect", NARROW, |ui| {
            if let Some(notice) = relay.notice_for_guest() {
                ui.label(notice);
                ui.add_space(6.0);
                if relay_only_switch(ui, &mut me.is_relay_only, relay.may_be_the_hosts()) {
                    context.settings.value.relay_only = me.is_relay_only;
                }
            } else {
                let warning = "This match has no relay, so the players will see your address.";
                ui.colored_label(theme::WARNING, warning);
            }
            ui.add_space(6.0);
            let buttons = ui.horizontal(|ui| {
                let agrees = ui.add_sized([150.0, 34.0], theme::primary("Connect")).clicked();
                let cancels = ui.add_sized([100.0, 34.0], Button::new("Cancel")).clicked();
                let is_entered = self.was_enter_released && !cancels && takes_key(ui, Key::Enter);
                (agrees || is_entered, cancels || takes_escape(ui))
            });
            buttons.inner
        });
        if !agrees {
            return cancels.then_some(Route::Menu);
        }
        me.is_relay_only &= *relay != Relay::LAN;
        me.trusted_relay = relay.clone();
        Some(Route::Connect(self.request.clone()))
    }

    fn is_idle(&self) -> bool {
        true
    }

    fn name(&self) -> String {
        "Before you connect".into()
    }
}
