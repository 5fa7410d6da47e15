//! The choices before hosting, joining or watching.

use egui::{TextEdit, Ui};
use gemlock_cli::{Error, ReplayFile, Source};
use gemlock_transport::{Invite, Relay};

use super::preferences::name_field;
use crate::app::Opened;
use crate::desk::Desk;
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
        for (choice, name, blurb) in [
            (Self::Lan, "LAN", "For players on your network or VPN. It contacts nobody else."),
            (
                Self::Internet,
                "Internet",
                "Players meet through iroh's public relays. Nobody forwards a port.",
            ),
            (
                Self::OwnRelay,
                "Internet, with your own relay",
                "The command gemlock relay runs one on a server.",
            ),
        ] {
            ui.radio_value(self, choice, name);
            ui.indent(name, |ui| ui.weak(blurb));
        }
        if *self == Self::OwnRelay {
            let url = TextEdit::singleline(&mut desk.settings.value.relay).char_limit(200);
            ui.add(url.hint_text("http://203.0.113.7:3340").desired_width(f32::INFINITY));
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
}

impl Spectating {
    /// Returns the name of the button that starts it.
    pub(super) fn show(&mut self, ui: &mut Ui) -> &'static str {
        paste_field(ui, "Paste an invite, or the URL of a broadcast or a replay", &mut self.source);
        "Watch"
    }

    pub(super) fn start(&self, desk: &mut Desk) -> Opened {
        watching::open(desk, Source::parse(&[self.source.trim().into()], None)?, None)
    }
}

fn paste_field(ui: &mut Ui, label: &str, text: &mut String) {
    let label = ui.label(label);
    let field = TextEdit::singleline(text).char_limit(Invite::MAX_BYTES);
    let field = ui.add(field.desired_width(f32::INFINITY)).labelled_by(label.id);
    if ui.memory(|memory| memory.focused().is_none()) && !ui.input(|input| input.pointer.any_down())
    {
        field.request_focus();
    }
}

pub(super) fn join(desk: &mut Desk, invite: Invite) -> Opened {
    desk.choose(desk.titles.named(Some(invite.game()))?);
    (desk.title.join)(desk.participant()?, invite)
}
