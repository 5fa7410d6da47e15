//! The handle through which a window or a command plays online.

mod driver;
mod request;
mod sleep;

#[cfg(test)]
pub(crate) mod tests;

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::JoinHandle;

use gemlock_core::{BotLevel, Game, Key};
use gemlock_net::Session;
use gemlock_net::lobby::{Failure, Order, OrderError, Pass, Refusal};
use gemlock_runtime::online::{OnlineClient, PeerConfig, PeerState, Role};
use tokio::sync::mpsc::{self, error::TrySendError};

use self::driver::{Orders, SocketOptions};
use crate::{Error, Home, Hosting, Invite, LobbyView, Recorder, Relay, Report, Ticket};

const MAX_QUEUED_ORDERS: usize = 64;

/// The local player's identity and connection options.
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
    /// Lets the player choose when to claim the win over an absent rival. Otherwise it is claimed
    /// as soon as possible.
    pub claims_manually: bool,
    /// How long our inputs wait before they take effect in rollback.
    pub input_delay: gemlock_net::InputDelay,
    /// Records each match.
    pub recorder: Box<dyn Recorder>,
}

impl Participant {
    /// A human player who listens on any port.
    pub fn new(home: Home, name: String, recorder: Box<dyn Recorder>) -> Self {
        Self {
            home,
            name,
            bind: None,
            is_relay_only: false,
            trusted_relay: Relay::LAN,
            bot: None,
            claims_manually: false,
            input_delay: gemlock_net::InputDelay::Auto,
            recorder,
        }
    }

    /// Whether we have a ticket to the invite's match.
    pub fn is_returning_to(&self, invite: &Invite) -> bool {
        self.ticket_to(invite).is_some()
    }

    /// A damaged ticket counts as none.
    fn ticket_to(&self, invite: &Invite) -> Option<Ticket> {
        let ticket = self.home.ticket().ok().flatten()?;
        ticket.invite().is_same_lobby(invite).then_some(ticket)
    }
}

/// One player in a lobby and in its matches.
///
/// The network and the simulation run on threads of their own, so a caller that is slow or stops
/// calling holds nobody up. No method waits for the network. A frame loop takes each
/// [`poll_report`](Self::poll_report), draws the [`lobby`](Self::lobby) or the
/// [`session`](Self::session), and passes on what the player does.
///
/// Dropping it leaves in good order, which may take some seconds. To avoid that wait, call
/// [`quit`](Self::quit) and drop it after [`Report::Closed`].
pub struct Online<G: Game> {
    state: Arc<PeerState<G>>,
    orders: Option<mpsc::Sender<Order>>,
    pending_orders: Arc<AtomicUsize>,
    thread: Option<JoinHandle<()>>,
}

impl<G: Game> Online<G> {
    /// Opens a lobby. [`Report::Hosting`] brings its invite.
    pub fn host(me: Participant, hosting: Hosting) -> Result<Self, Error> {
        let invite =
            Invite::new(G::NAME, me.home.key(), Pass(crate::random()?), hosting.relay.clone());
        Self::spawn(me, invite, Role::Host(Box::new(hosting)))
    }

    /// Takes a seat in the invite's lobby, or takes ours back in its match. For a match that we
    /// have a [`Ticket`] to, pass the ticket's invite.
    pub fn join(me: Participant, invite: Invite) -> Result<Self, Error> {
        if invite.is_for_spectators {
            return Err(Failure::Refused(Refusal::Spectator).into());
        }
        let ticket = me.ticket_to(&invite);
        // The relay of a match that we return to has seen our address already.
        if me.is_relay_only && ticket.is_none() {
            invite.relay.check_trusted(&me.trusted_relay)?;
        }
        Self::spawn(me, invite, Role::Guest(ticket.map(Box::new)))
    }

    fn spawn(me: Participant, invite: Invite, role: Role) -> Result<Self, Error> {
        let Participant {
            home,
            name,
            bind,
            is_relay_only,
            bot,
            claims_manually,
            input_delay,
            recorder,
            ..
        } = me;
        if is_relay_only && invite.relay == Relay::LAN {
            return Err(Error::NoRelay);
        }
        let identity_lock = home.lock()?;
        let state = Arc::new(PeerState::new(home.key(), &invite));
        if let Some(warning) = home.warning() {
            state.report(Report::Warning(warning.to_owned()));
        }
        let (identity, entropy) = (home.identity().clone(), crate::random()?);
        let tickets = Box::new(home);
        let config = PeerConfig {
            identity,
            name,
            invite,
            bot,
            claims_manually,
            input_delay,
            entropy,
            tickets,
            recorder,
        };
        let (sender, queue) = mpsc::channel(MAX_QUEUED_ORDERS);
        let pending_orders = Arc::<AtomicUsize>::default();
        let orders = Orders { queue, pending: pending_orders.clone() };
        let (runtime, published) = (crate::runtime()?, state.clone());
        let run = move || {
            let sockets = SocketOptions { bind, is_relay_only };
            let driven = driver::run(config, role, sockets, published.clone(), orders);
            // The caller must get `Report::Closed` even if a game's code panics.
            let driven = std::panic::AssertUnwindSafe(|| runtime.block_on(driven));
            let result = std::panic::catch_unwind(driven);
            runtime.shutdown_background();
            drop(identity_lock);
            published.close(result.unwrap_or_else(|_| Err(Error::system("the match has crashed"))));
        };
        let thread = std::thread::Builder::new().name("match".into()).spawn(run);
        let thread = Some(thread.map_err(Error::system)?);
        Ok(Self { state, orders: Some(sender), pending_orders, thread })
    }

    /// Our own key.
    pub fn key(&self) -> Key {
        self.state.key()
    }

    /// The next report, if there is one.
    pub fn poll_report(&self) -> Option<Report> {
        self.state.poll_report()
    }

    /// A snapshot of the lobby.
    pub fn lobby(&self) -> LobbyView {
        self.state.lobby()
    }

    /// Passes an order to the lobby. If it cannot be carried out, [`Report::Declined`] follows.
    pub fn order(&self, order: Order) {
        match self.orders.as_ref().map(mpsc::Sender::try_reserve) {
            Some(Ok(room)) => {
                self.pending_orders.fetch_add(1, Ordering::SeqCst);
                room.send(order);
            }
            Some(Err(TrySendError::Full(()))) => {
                self.state.report(Report::Declined(OrderError::TooFast));
            }
            Some(Err(TrySendError::Closed(()))) | None => {}
        }
    }

    /// Whether the [`lobby`](Self::lobby) shows the local effect of every order so far.
    pub fn is_settled(&self) -> bool {
        self.pending_orders.load(Ordering::SeqCst) == 0
    }

    /// Locks the running or latest match, to read its world or to submit, hold, pause and unpause.
    /// It does not tick meanwhile, so copy what is needed and draw afterwards.
    pub fn session<T>(&self, visit: impl FnOnce(&mut Session<G>) -> T) -> Option<T> {
        self.state.session(visit)
    }

    /// Leaves the match and the lobby in good order. [`Report::Closed`] follows.
    pub fn quit(&mut self) {
        self.orders = None;
    }
}

impl<G: Game> OnlineClient<G> for Online<G> {
    fn state(&self) -> &PeerState<G> {
        &self.state
    }

    fn order(&self, order: Order) {
        Online::order(self, order);
    }

    fn quit(&mut self) {
        Online::quit(self);
    }
}

impl<G: Game> Drop for Online<G> {
    fn drop(&mut self) {
        self.quit();
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}
