//! The choices before hosting, joining or watching.

use egui::{TextEdit, Ui};
use gemlock_cli::{Error, ReplayFile, Source};
use gemlock_transport::{Invite, Relay};

use super::preferences::name_field;
use crate::app::Opened;
use crate::desk::Desk;
use crate::online::relay_only_switch;
use crate::watching;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Hosting {
    #[default]
    Lan,
    Internet,
    OwnRelay,
}

impl Hosting {
    /// Returns the name of the button that starts it.
    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk) -> &'static str {
        ui.horizontal(|ui| name_field(ui, desk));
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
            let url = TextEdit::singleline(&mut desk.settings.value.relay).char_limit(200);
            ui.add(url.hint_text("http://203.0.113.7:3340").desired_width(f32::INFINITY));
        }
        if *self != Self::Lan {
            ui.add_space(6.0);
            relay_only_switch(ui, &mut desk.settings.value.relay_only, false);
        }
        "Open the lobby"
    }

    pub(super) fn start(self, desk: &mut Desk, resumed: Option<&ReplayFile>) -> Opened {
        let relay = match self {
            Self::Lan => Relay::LAN,
            Self::Internet => Relay::PUBLIC,
            Self::OwnRelay => desk.settings.value.relay.trim().parse().map_err(Error::new)?,
        };
        if let Some(file) = resumed {
            desk.choose(desk.titles.named(Some(&file.replay().setup().game))?);
        }
        (desk.title.host)(desk, relay, resumed)
    }
}

#[derive(Default)]
pub(super) struct Joining {
    invite: String,
}

impl Joining {
    /// Returns the name of the button that starts it.
    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk) -> &'static str {
        ui.horizontal(|ui| name_field(ui, desk));
        ui.add_space(6.0);
        paste_field(ui, "Paste the host's invite", &mut self.invite);
        "Join"
    }

    pub(super) fn start(&self, desk: &mut Desk) -> Opened {
        join(desk, self.invite.parse().map_err(Error::new)?)
    }
}

#[derive(Default)]
pub(super) struct Spectating {
    source: String,
    /// Which relay will see our address, if the source is an invite that names one.
    notice: Option<String>,
}

impl Spectating {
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

    pub(super) fn start(&self, desk: &mut Desk) -> Opened {
        watching::open(desk, Source::parse(&[self.source.trim().into()], None)?, None)
    }
}

/// Returns whether the text has changed.
fn paste_field(ui: &mut Ui, label: &str, text: &mut String) -> bool {
    let label = ui.label(label);
    // One letter over the limit, so that a longer paste is refused and not searched in part.
    let field = TextEdit::singleline(text).char_limit(Invite::MAX_BYTES + 1);
    let field = ui.add(field.desired_width(f32::INFINITY)).labelled_by(label.id);
    if ui.memory(|memory| memory.focused().is_none()) && !ui.input(|input| input.pointer.any_down())
    {
        field.request_focus();
    }
    field.changed()
}

pub(super) fn join(desk: &mut Desk, invite: Invite) -> Opened {
    desk.choose(desk.titles.named(Some(invite.game()))?);
    let mut me = desk.participant()?;
    // A ticket knows how its match was joined.
    me.is_relay_only = desk.settings.value.relay_only && !me.is_returning_to(&invite);
    (desk.title.join)(me, invite)
}
