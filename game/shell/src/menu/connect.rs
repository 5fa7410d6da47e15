//! The choices before hosting or joining.

use egui::{TextEdit, Ui};
use gemlock_cli::Error;
use gemlock_transport::{Invite, Relay};

use super::preferences::name_field;
use crate::app::Opened;
use crate::desk::Desk;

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

    pub(super) fn start(self, desk: &mut Desk) -> Opened {
        let relay = match self {
            Self::Lan => Relay::LAN,
            Self::Internet => Relay::PUBLIC,
            Self::OwnRelay => desk.settings.value.relay.trim().parse().map_err(Error::new)?,
        };
        (desk.title.host)(desk, relay)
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
        let label = ui.label("Paste the host's invite");
        let field = TextEdit::singleline(&mut self.invite).char_limit(Invite::MAX_BYTES);
        let field = ui.add(field.desired_width(f32::INFINITY)).labelled_by(label.id);
        if ui.memory(|memory| memory.focused().is_none())
            && !ui.input(|input| input.pointer.any_down())
        {
            field.request_focus();
        }
        "Join"
    }

    pub(super) fn start(&self, desk: &mut Desk) -> Opened {
        join(desk, self.invite.parse().map_err(Error::new)?)
    }
}

pub(super) fn join(desk: &mut Desk, invite: Invite) -> Opened {
    desk.choose(desk.titles.named(Some(invite.game()))?);
    (desk.title.join)(desk.participant()?, invite)
}
