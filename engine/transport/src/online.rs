//! The handle through which a window or a command plays online.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use gemlock_core::replay::Past;
use gemlock_core::ruleset::Comparison;
use gemlock_core::{BotLevel, Frame, Game, Key, Setup};
use gemlock_net::lobby::{
    self, Entrant, Failure, Link, Order, OrderError, Pass, Refusal, Roster, Stage, Table,
};
use gemlock_net::{Notice, Options, Session};
use tokio::sync::mpsc::{self, error::TrySendError};

use crate::driver::{self, Entry};
use crate::{Error, Home, Invite, Played, Recorder, Relay, Ticket};

const MAX_QUEUED_ORDERS: usize = 64;

/// If nobody takes the reports, the oldest lines of chat and the like make way for new ones.
const MAX_QUEUED_REPORTS: usize = 1024;

/// Who we are in a match, and how we connect.
#[non_exhaustive]
pub struct Participant {
    /// Our identity and ticket.
    pub home: Home,
    /// What we want to be called.
    pub name: String,
    /// The UDP address to listen on, instead of any port on every interface.
    pub bind: Option<SocketAddr>,
    /// Opens no UDP socket, so that only the relay learns our address.
    pub is_relay_only: bool,
    /// With `is_relay_only`, an invite is refused if its relay [may be the
    /// host's](Relay::may_be_the_hosts) and is not this one.
    pub trusted_relay: Relay,
    /// Lets a bot play our seat.
    pub bot: Option<BotLevel>,
    /// Leaves it to the player to claim the win over a rival who is away, or to wait on.
    pub claims_manually: bool,
    /// Where the matches go.
    pub recorder: Box<dyn Recorder>,
}

impl Participant {
    /// A person who listens on any port.
    pub fn new(home: Home, name: String, recorder: Box<dyn Recorder>) -> Self {
        Self {
            home,
            name,
            bind: None,
            is_relay_only: false,
            trusted_relay: Relay::LAN,
            bot: None,
            claims_manually: false,
            recorder,
        }
    }

    /// Whether we have a ticket to the invite's match.
    pub fn is_returning_to(&self, invite: &Invite) -> bool {
        self.ticket_to(invite).is_some()
    }

    /// With a damaged ticket we are no worse off than with none.
    fn ticket_to(&self, invite: &Invite) -> Option<Ticket> {
        let ticket = self.home.ticket().ok().flatten()?;
        (ticket.invite.pass == invite.pass && ticket.invite.relay == invite.relay).then_some(ticket)
    }
}

/// What a host offers.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hosting {
    /// What is played. Its seed and its players are replaced at the start.
    pub setup: Setup,
    /// How it is played.
    pub options: Options,
    /// Takes no seat.
    pub is_referee: bool,
    /// The only keys that get in.
    pub roster: Option<Roster>,
    /// LAN or internet.
    pub relay: Relay,
    /// What the match plays on from. The setup must then be the old match's, whose seed it keeps.
    pub past: Option<Past>,
}

impl Hosting {
    /// A new match that anyone with the invite may join, with the usual options.
    pub fn new(setup: Setup, relay: Relay) -> Self {
        let options = Options::default().with_spectator_delay(Options::USUAL_SPECTATOR_DELAY_S);
        Self { setup, options, is_referee: false, roster: None, relay, past: None }
    }
}

/// What has happened.
#[derive(Debug)]
#[non_exhaustive]
pub enum Report {
    /// Our lobby is open, and can be reached with this invite.
    Hosting(Invite),
    /// News of the lobby, chat, and the start of a match.
    Lobby(lobby::Event),
    /// An order could not be carried out.
    Declined(OrderError),
    /// News of the match.
    Notice(Notice),
    /// Where the report of a desync was written, or why it was not.
    Evidence(Result<std::path::PathBuf, String>),
    /// The recorder has failed. The match goes on without it.
    Unrecorded(String),
    /// Something else could not be stored. The match goes on.
    Warning(String),
    /// The match has ended here.
    Ended(Box<Played>),
    /// A peer that was away at the end has signed the result. This replaces the ended match.
    Countersigned(Box<Played>),
    /// The last report: we are offline, by choice or not.
    Closed(Result<(), Error>),
}

/// The whole lobby as it was at one recent moment. It is never older than a report that was polled
/// before it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LobbyView {
    /// Where it stands.
    pub stage: Stage,
    /// Who sits where.
    pub table: Table,
    /// What is to be played. The ruleset has its [true name](Setup::relabelled).
    pub plan: Option<Arc<(Setup, Options)>>,
    /// How the plan's ruleset differs from the nearest built-in one, as worked out on this machine.
    pub rules: Option<Arc<Comparison>>,
    /// Whether we are its host.
    pub is_host: bool,
    /// Our own ready mark.
    pub is_ready: bool,
    /// Our own connections, which are also measured during a match.
    pub links: Vec<Link>,
    /// The frame that the match plays on from, if it is resumed.
    pub resumed_at: Option<Frame>,
    /// The invite that gives a seat. The host's follows its addresses.
    pub players_invite: Option<Invite>,
    /// An invite that gives no seat, and leads to us. It works for as long as we are in the match.
    pub spectators_invite: Option<Invite>,
    /// How many spectators we feed.
    pub spectators: usize,
    /// How many players of the last match have asked for a rematch, ourselves included.
    pub rematch_requests: usize,
}

/// A place in a lobby and in its matches.
///
/// The network and the simulation run on threads of their own, so a caller that is slow or stops
/// calling holds nobody up. No method waits for the network. A frame loop takes each
/// [`poll_report`](Self::poll_report), draws the [`lobby`](Self::lobby) or the
/// [`session`](Self::session), and passes on what the person does.
///
/// Dropping it leaves in good order, which may take some seconds. To avoid that wait, call
/// [`quit`](Self::quit) and drop it after [`Report::Closed`].
pub struct Online<G: Game> {
    key: Key,
    shared: Arc<Shared<G>>,
    orders: Option<mpsc::Sender<Order>>,
    thread: Option<JoinHandle<()>>,
}

pub(crate) struct Shared<G: Game> {
    pub(crate) session: Mutex<Option<Session<G>>>,
    pub(crate) view: Mutex<LobbyView>,
    pub(crate) open_orders: AtomicUsize,
    reports: Mutex<VecDeque<Report>>,
}

impl<G: Game> Online<G> {
    /// Opens a lobby. [`Report::Hosting`] brings its invite.
    pub fn host(me: Participant, hosting: Hosting) -> Result<Self, Error> {
        let invite = Invite {
            game: G::NAME.to_owned(),
            host: me.home.key(),
            pass: Pass(crate::random()?),
            is_for_spectators: false,
            relay: hosting.relay.clone(),
            contact: lobby::Contact::default(),
        };
        Self::spawn(me, invite, Entry::Host(Box::new(hosting)))
    }

    /// Takes a seat in the invite's lobby, or takes ours back in its match. For a match that we
    /// have a [`Ticket`] to, pass the ticket's invite.
    pub fn join(me: Participant, invite: Invite) -> Result<Self, Error> {
        if invite.is_for_spectators {
            return Err(Failure::Refused(Refusal::Spectator).into());
        }
        let ticket = me.ticket_to(&invite);
        // The relay of a match that we return to has seen our address already.
        let is_trusted = ticket.is_some() || invite.relay.is_among(&me.trusted_relay);
        if me.is_relay_only && invite.relay.may_be_the_hosts() && !is_trusted {
            return Err(Error::UntrustedRelay(invite.relay.origins()));
        }
        Self::spawn(me, invite, Entry::Join(ticket.map(Box::new)))
    }

    fn spawn(me: Participant, invite: Invite, entry: Entry) -> Result<Self, Error> {
        if me.is_relay_only && invite.relay == Relay::LAN {
            return Err(Error::NoRelay);
        }
        let (key, identity_lock) = (me.home.key(), me.home.lock()?);
        let entrant = Entrant {
            key,
            name: me.name.clone(),
            host: invite.host,
            pass: invite.pass,
            roster: entry.roster(),
            entropy: crate::random()?,
        };
        let view = LobbyView {
            stage: Stage::Knocking,
            table: Table::default(),
            plan: None,
            rules: None,
            is_host: entrant.key == entrant.host,
            is_ready: false,
            links: Vec::new(),
            resumed_at: None,
            players_invite: None,
            spectators_invite: None,
            spectators: 0,
            rematch_requests: 0,
        };
        let (session, open_orders, reports) = Default::default();
        let shared = Arc::new(Shared { session, view: Mutex::new(view), open_orders, reports });
        me.home.warning.iter().for_each(|text| shared.report(Report::Warning(text.clone())));
        let (orders, queued) = mpsc::channel(MAX_QUEUED_ORDERS);
        let (runtime, theirs) = (crate::runtime()?, shared.clone());
        let run = move || {
            let driven = driver::run(me, entrant, invite, entry, theirs.clone(), queued);
            // The caller must hear of the end even if a game's code panics.
            let driven = std::panic::AssertUnwindSafe(|| runtime.block_on(driven));
            let result = std::panic::catch_unwind(driven);
            runtime.shutdown_background();
            drop(identity_lock);
            lock(&theirs.view).stage = Stage::Closed;
            let crashed = |_| Err(Error::system("the match has crashed"));
            theirs.report(Report::Closed(result.unwrap_or_else(crashed)));
        };
        let thread = std::thread::Builder::new().name("match".into()).spawn(run);
        Ok(Self { key, shared, orders: Some(orders), thread: Some(thread.map_err(Error::system)?) })
    }

    /// Our own key.
    pub fn key(&self) -> Key {
        self.key
    }

    /// The next thing that has happened.
    pub fn poll_report(&self) -> Option<Report> {
        lock(&self.shared.reports).pop_front()
    }

    /// The lobby.
    pub fn lobby(&self) -> LobbyView {
        lock(&self.shared.view).clone()
    }

    /// Passes an order to the lobby. If it cannot be carried out, [`Report::Declined`] follows.
    pub fn order(&self, order: Order) {
        match self.orders.as_ref().map(mpsc::Sender::try_reserve) {
            Some(Ok(room)) => {
                self.shared.open_orders.fetch_add(1, Ordering::SeqCst);
                room.send(order);
            }
            Some(Err(TrySendError::Full(()))) => {
                self.shared.report(Report::Declined(OrderError::TooFast));
            }
            Some(Err(TrySendError::Closed(()))) | None => {}
        }
    }

    /// Whether the [`lobby`](Self::lobby) shows all that our orders so far have done on this side.
    pub fn is_settled(&self) -> bool {
        self.shared.open_orders.load(Ordering::SeqCst) == 0
    }

    /// Lends out the match that runs or ran last, to read its world or to submit, hold, pause and
    /// unpause. It does not tick meanwhile, so copy what is needed and draw afterwards.
    pub fn session<T>(&self, visit: impl FnOnce(&mut Session<G>) -> T) -> Option<T> {
        lock(&self.shared.session).as_mut().map(visit)
    }

    /// Leaves the match and the lobby in good order. [`Report::Closed`] follows.
    pub fn quit(&mut self) {
        self.orders = None;
    }
}

impl<G: Game> Drop for Online<G> {
    fn drop(&mut self) {
        self.quit();
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

impl<G: Game> Shared<G> {
    pub(crate) fn report(&self, report: Report) {
        let mut reports = lock(&self.reports);
        if reports.len() >= MAX_QUEUED_REPORTS {
            let is_vital = |report: &Report| {
                use Report::{Countersigned, Ended, Hosting, Lobby};
                matches!(
                    report,
                    Hosting(_) | Lobby(lobby::Event::Start { .. }) | Ended(_) | Countersigned(_)
                )
            };
            let oldest = reports.iter().position(|report| !is_vital(report));
            reports.remove(oldest.unwrap_or(0));
        }
        reports.push_back(report);
    }
}

/// A panic in a window's closure must not take the match's thread down with it.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
