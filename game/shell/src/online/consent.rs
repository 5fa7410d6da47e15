//! Tells a guest who will see their address, before anything is dialled.

use egui::{Button, Checkbox, Key, Ui};
use gemlock_transport::{Invite, Participant, Relay};

use crate::app::{Next, Opened, Screen, takes_escape, takes_key};
use crate::desk::Desk;
use crate::menu::{NARROW, page};
use crate::theme;

pub(super) struct Consent {
    /// Taken when the guest agrees.
    guest: Option<(Participant, Invite)>,
    connect: fn(Participant, Invite) -> Opened,
    /// The Enter that opened this page must not agree to it by repeating.
    was_enter_released: bool,
}

impl Consent {
    pub(super) fn new(
        me: Participant,
        invite: Invite,
        connect: fn(Participant, Invite) -> Opened,
    ) -> Self {
        Self { guest: Some((me, invite)), connect, was_enter_released: false }
    }
}

impl Screen for Consent {
    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) -> Option<Next> {
        let Some((me, invite)) = &mut self.guest else { return Some(Next::Menu) };
        let relay = invite.relay();
        self.was_enter_released |= !ui.input(|input| input.key_down(Key::Enter));
        let (agrees, cancels) = page(ui, "Before you connect", NARROW, |ui| {
            if let Some(notice) = relay.notice_for_guest() {
                ui.label(notice);
                ui.add_space(6.0);
                if relay_only_switch(ui, &mut me.is_relay_only, relay.may_be_the_hosts()) {
                    desk.settings.value.relay_only = me.is_relay_only;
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
            return cancels.then_some(Next::Menu);
        }
        let (mut me, invite) = self.guest.take()?;
        me.is_relay_only &= *invite.relay() != Relay::LAN;
        me.trusted_relay = invite.relay().clone();
        Some(Next::Open((self.connect)(me, invite)))
    }

    fn is_idle(&self) -> bool {
        true
    }

    fn name(&self) -> String {
        "Before you connect".into()
    }
}

/// The switch, and what it means as it stands. Returns whether it was moved.
pub(crate) fn relay_only_switch(ui: &mut Ui, is_on: &mut bool, is_relay_suspect: bool) -> bool {
    let is_moved = ui.add(Checkbox::new(is_on, "Use only the relay")).changed();
    ui.indent("relay only", |ui| match (*is_on, is_relay_suspect) {
        (false, _) => ui.weak("Off: the other players see your address too."),
        (true, false) => ui.weak("The other players do not see your address. Your ping is longer."),
        (true, true) => ui.colored_label(
            theme::WARNING,
            "This hides your address from the host only if someone else runs that relay.",
        ),
    });
    is_moved
}
