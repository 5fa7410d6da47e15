//! An online lobby, and the matches that are played from it.

mod chat;
mod consent;
mod lobby;
mod series;

use std::path::PathBuf;

use egui::Ui;
use gemlock_cli::{Error, Host, ReplayFile, Source};
use gemlock_core::{Mode, Peer, Setup};
use gemlock_net::lobby::{Event, Order, Stage};
use gemlock_net::{End, Notice};
use gemlock_renderer::Scene;
use gemlock_transport::{
    Hosting, Invite, Online, Participant, Played, Relay, Report, write_private,
};

pub(crate) use self::chat::Chat;
use self::consent::Consent;
pub(crate) use self::consent::relay_only_switch;
use self::series::Series;
use crate::app::{Next, Opened, Screen, sentence};
use crate::bout::{Bout, Feed, OnlineResult, Wish};
use crate::desk::Desk;
use crate::plan::usual_seats;
use crate::{Interface, watching};

struct Room<I: Interface> {
    online: Online<I::Game>,
    invite_file: Option<PathBuf>,
    /// The lobby's. A match borrows it.
    chat: Chat,
    bout: Option<Bout<I>>,
    series: Series,
    /// Whether the host has pressed Start, and its ready mark is on its way.
    is_starting: bool,
    /// Set once we are leaving, with the replay to watch afterwards.
    parting: Option<Option<PathBuf>>,
    is_closed: bool,
}

pub(crate) fn host<I: Interface>(
    desk: &mut Desk,
    relay: Relay,
    resumed: Option<&ReplayFile>,
) -> Opened {
    let mode = Mode::for_company::<I::Game>();
    let fresh = || Setup::new::<I::Game>(mode.name, usual_seats(mode), 0);
    let setup = resumed.map_or_else(fresh, |file| Ok(file.replay().setup().clone()))?;
    let mut me = desk.participant()?;
    me.is_relay_only = desk.settings.value.relay_only && relay != Relay::LAN;
    let mut hosting = Hosting::new(setup, relay);
    if let Some(file) = resumed {
        hosting.options.spectator_delay_s = file.replay().spectator_delay_s();
        hosting.past = Some(file.past::<I::Game>(file.replay().frames())?);
    }
    Ok(Box::new(Room::<I>::new(Online::host(me, hosting)?)))
}

pub(crate) fn host_as_told<I: Interface>(command: &Host) -> Opened {
    let invite_file = command.invite_file().map(PathBuf::from);
    Ok(Box::new(Room::<I> { invite_file, ..Room::new(command.open()?) }))
}

pub(crate) fn join<I: Interface>(me: Participant, invite: Invite) -> Opened {
    let connect: fn(Participant, Invite) -> Opened =
        |me, invite| Ok(Box::new(Room::<I>::new(Online::join(me, invite)?)));
    let has_choice = *invite.relay() != Relay::LAN || me.is_relay_only;
    // Nobody may be there to ask for a bot, and one who returns has been asked.
    match has_choice && me.bot.is_none() && !me.is_returning_to(&invite) {
        true => Ok(Box::new(Consent::new(me, invite, connect))),
        false => connect(me, invite),
    }
}

impl<I: Interface> Room<I> {
    fn new(online: Online<I::Game>) -> Self {
        Self {
            online,
            invite_file: None,
            chat: Chat::default(),
            bout: None,
            series: Series::default(),
            is_starting: false,
            parting: None,
            is_closed: false,
        }
    }

    fn chat(&mut self) -> &mut Chat {
        self.bout.as_mut().map_or(&mut self.chat, |bout| &mut bout.chat)
    }

    fn leave(&mut self, then_watch: Option<PathBuf>) {
        self.online.quit();
        (self.bout, self.parting) = (None, Some(then_watch));
    }

    fn take(&mut self, report: Report, desk: &mut Desk) -> Result<(), Error> {
        match report {
            Report::Hosting(invite) => {
                let text = format!("{invite}\n");
                self.invite_file
                    .as_ref()
                    .map(|path| write_private(path, text.as_bytes()))
                    .transpose()?;
            }
            Report::Lobby(Event::Start { terms, .. }) if self.parting.is_none() => {
                let seat = terms.setup.peer_of(self.online.key()).and_then(Peer::seat);
                let mut bout = Bout::new(desk, &terms.setup.relabelled::<I::Game>(), seat)?;
                bout.is_scored = terms.past.is_none();
                bout.chat = std::mem::take(self.chat());
                self.bout = Some(bout);
            }
            // A player who has asked for a rematch stays with the result until the lobby is open.
            Report::Lobby(Event::Planned) => {
                if let Some(bout) = self.bout.take() {
                    self.chat = bout.chat;
                }
            }
            Report::Lobby(Event::Chat { name, text }) => self.chat().hear(&name, &text),
            Report::Lobby(event) => {
                event.describe().into_iter().for_each(|news| self.chat().notify(news))
            }
            Report::Declined(error) => self.chat().notify(sentence(&error.to_string())),
            Report::Warning(problem) => self.chat().notify(sentence(&problem)),
            // The match shows a wait itself, with its countdown.
            Report::Notice(Notice::Waiting(_)) => {}
            Report::Notice(notice) => {
                self.bout
                    .iter_mut()
                    .for_each(|bout| bout.chat.notify(notice.describe(bout.setup())));
            }
            Report::Evidence(written) => self.chat().notify(match written {
                Ok(path) => format!("Please send the developers this report: {}", path.display()),
                Err(problem) => format!("No report of it could be written: {problem}"),
            }),
            Report::Unrecorded(problem) => {
                self.chat().notify(format!("The match is no longer recorded: {problem}"));
            }
            Report::Ended(played) => self.end_match(&played)?,
            Report::Countersigned(played) => {
                if let Some(result) = self.bout.as_mut().and_then(Bout::online_result) {
                    result.is_certified = played.is_certified();
                }
                self.keep_result(&played);
            }
            Report::Closed(closed) => {
                self.is_closed = true;
                match closed {
                    // The result stays in sight when the host goes home.
                    Err(_) if self.bout.as_ref().is_some_and(Bout::has_ended) => {
                        self.chat().notify("The lobby has closed".into());
                    }
                    closed => closed?,
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// A referee writes the result beside its replay.
    fn keep_result(&mut self, played: &Played) {
        if played.peer == Peer::REFEREE
            && let Err(error) = gemlock_cli::write_result(played)
        {
            self.chat().notify(format!("The result is not stored: {error}"));
        }
    }

    fn end_match(&mut self, played: &Played) -> Result<(), Error> {
        self.keep_result(played);
        match (&played.end, &mut self.bout) {
            (End::Agreed { outcome, .. }, Some(bout)) => {
                let remark = played.claim.map(|claim| claim.describe(&played.setup));
                let wins = self.series.count(&played.setup, outcome);
                let online = OnlineResult {
                    is_certified: played.is_certified(),
                    wins,
                    wants_rematch: false,
                };
                bout.conclude(played.replay.as_deref(), remark, Some(online));
                Ok(())
            }
            (End::Left, _) | (_, None) => Ok(()),
            (end, _) => {
                self.leave(None);
                Err(Error::new(format_args!("the match has ended for you: {end}")))
            }
        }
    }
}

impl<I: Interface> Screen for Room<I> {
    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) -> Option<Next> {
        while let Some(report) = self.online.poll_report() {
            let taken = self.take(report, desk);
            desk.check(taken);
        }
        if self.is_closed && !self.bout.as_ref().is_some_and(Bout::has_ended) {
            let Some(Some(replay)) = self.parting.take() else { return Some(Next::Menu) };
            return Some(Next::Open(watching::open(desk, Source::File(replay), None)));
        }
        let Some(bout) = &mut self.bout else {
            self.show_lobby(ui, desk);
            return None;
        };
        match bout.show(ui, desk, Feed::Online(&self.online))? {
            Wish::Leave => self.leave(None),
            Wish::Watch(replay) => self.leave(Some(replay)),
            Wish::Rematch if self.is_closed => desk.complain("the lobby has closed"),
            Wish::Rematch => self.online.order(Order::Rematch),
        }
        None
    }

    fn draw(&mut self, desk: &Desk, time: f64, scene: &mut Scene) -> bool {
        self.bout.as_mut().map(|bout| bout.draw(desk, time, scene)).is_some()
    }

    fn name(&self) -> String {
        match &self.bout {
            Some(bout) => bout.name(),
            None if self.online.lobby().stage == Stage::Knocking => "Connecting".into(),
            None => "Lobby".into(),
        }
    }
}
