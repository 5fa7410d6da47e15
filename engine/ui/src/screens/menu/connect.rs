//! The choices before hosting, joining or watching.

use std::path::Path;

use egui::{TextEdit, Ui};
use gemlock_runtime::online::{Invite, OnlineRequest, OnlineTarget, PeerOptions, Relay};
use gemlock_runtime::watch::Source;

use crate::context::AppContext;
use crate::screen::Route;
use crate::widgets::{name_field, relay_only_switch};

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum HostPage {
    #[default]
    Lan,
    Internet,
    OwnRelay,
}

impl HostPage {
    /// Returns the name of the button that starts it.
    pub(super) fn show(&mut self, ui: &mut Ui, context: &mut AppContext) -> &'static str {
        ui.horizontal(|ui| name_field(ui, context));
        ui.add_space(6.0);
        let public = format!(
            "Nobody forwards a port. {}",
            Relay::PUBLIC.notice_for_host().unwrap_or_default()
        );
        for (choice, name, blurb) in [
            (Self::Lan, "LAN", "For players on your network or VPN. It contacts nobody else."),
            (Self::Internet, "Internet", public.as_str()),
            (
                Self::OwnRelay,
                "Internet, with your own relay",
                "The command gemlock relay runs one on a server. It sees every player's address.",
            ),
        ] {
            ui.radio_value(self, choice, name);
            ui.indent(name, |ui| ui.weak(blurb));
        }
        if *self == Self::OwnRelay {
            let url = TextEdit::singleline(&mut context.settings.value.relay).char_limit(200);
            ui.add(url.hint_text("http://203.0.113.7:3340").desired_width(f32::INFINITY));
        }
        if *self != Self::Lan {
            ui.add_space(6.0);
            relay_only_switch(ui, &mut context.settings.value.relay_only, false);
        }
        "Open the lobby"
    }

    pub(super) fn start(self, context: &mut AppContext, resumed: Option<&Path>) -> Option<Route> {
        let relay = match self {
            Self::Lan => Relay::LAN,
            Self::Internet => Relay::PUBLIC,
            Self::OwnRelay => context.check(context.settings.value.relay.trim().parse())?,
        };
        let resumed = match resumed {
            Some(path) => Some(super::open_replay(context, path)?),
            None => None,
        };
        Some(Route::Host(relay, resumed))
    }
}

#[derive(Default)]
pub(super) struct JoinPage {
    invite: String,
}

impl JoinPage {
    /// Returns the name of the button that starts it.
    pub(super) fn show(&mut self, ui: &mut Ui, context: &mut AppContext) -> &'static str {
        ui.horizontal(|ui| name_field(ui, context));
        ui.add_space(6.0);
        paste_field(ui, "Paste the host's invite", &mut self.invite);
        "Join"
    }

    pub(super) fn start(&self, context: &mut AppContext) -> Option<Route> {
        context.check(self.invite.parse()).map(|invite| join(context, invite))
    }
}

#[derive(Default)]
pub(super) struct WatchPage {
    source: String,
    /// Which relay will see our address, if the source is an invite that names one.
    notice: Option<String>,
}

impl WatchPage {
    /// Returns the name of the button that starts it.
    pub(super) fn show(&mut self, ui: &mut Ui) -> &'static str {
        let label = "Paste an invite, or the URL of a broadcast or a replay";
        if paste_field(ui, label, &mut self.source) {
            let invite = Invite::find_for_watching(&self.source).ok();
            self.notice = invite.and_then(|invite| invite.relay().notice_for_guest());
        }
        if let Some(notice) = &self.notice {
            ui.weak(notice);
        }
        "Watch"
    }

    pub(super) fn start(&self, context: &mut AppContext) -> Option<Route> {
        let source = Source::parse(&*context.storage, &[self.source.trim().into()], None);
        Some(Route::Watch(context.check(source)?, None))
    }
}

/// Returns whether the text has changed.
fn paste_field(ui: &mut Ui, label: &str, text: &mut String) -> bool {
    let label = ui.label(label);
    // One character over the limit, so that a longer paste is refused and not searched in part.
    let field = TextEdit::singleline(text).char_limit(Invite::MAX_BYTES + 1);
    let field = ui.add(field.desired_width(f32::INFINITY)).labelled_by(label.id);
    if ui.memory(|memory| memory.focused().is_none()) && !ui.input(|input| input.pointer.any_down())
    {
        field.request_focus();
    }
    field.changed()
}

pub(super) fn join(context: &AppContext, invite: Invite) -> Route {
    // A player who rejoins connects as their ticket says.
    let is_rejoin =
        context.platform.unfinished_match().is_some_and(|own| own.is_same_lobby(&invite));
    let is_relay_only = context.settings.value.relay_only && !is_rejoin;
    let options = PeerOptions { is_relay_only, claims_manually: true, ..PeerOptions::default() };
    Route::GoOnline(OnlineRequest { target: OnlineTarget::Join(invite), options })
}
