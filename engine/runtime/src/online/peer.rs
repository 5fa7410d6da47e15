//! The state machine of one online player: a lobby, and the matches that are played from it.

use std::sync::Arc;
use std::time::Duration;

use gemlock_core::replay::InputPrefix;
use gemlock_core::{BotLevel, Game, Identity, Key, Setup, ruleset};
use gemlock_net::lobby::{
    self, Contact, Event, Failure, Lobby, LocalMember, Order, Refusal, Roster, Stage, Terms,
};
use gemlock_net::{End, InputDelay, Options, Session};

use super::running_match::RunningMatch;
use super::{
    Hosting, Invite, Network, NetworkEvent, OnlineError, PeerState, Played, Recorder, Relay,
    Report, Ticket, TicketStore, rule_notes,
};
use crate::lock;

/// Who a peer is, and what it persists to.
pub struct PeerConfig {
    /// The player's secret key.
    pub identity: Identity,
    /// The player's name.
    pub name: String,
    /// The lobby's invite. A host's gets its addresses once the peer [starts](OnlinePeer::start).
    pub invite: Invite,
    /// Lets a bot play our seat.
    pub bot: Option<BotLevel>,
    /// Leaves it to the player to claim the win over a rival who is away.
    pub claims_manually: bool,
    /// The input delay that each match starts with.
    pub input_delay: InputDelay,
    /// Fresh secret randomness, for the draw of the seed and for the nonce of a rejoin.
    pub entropy: [u8; 32],
    /// Where the ticket goes.
    pub tickets: Box<dyn TicketStore>,
    /// Where the matches go.
    pub recorder: Box<dyn Recorder>,
}

/// How a peer comes into a lobby.
pub enum Role {
    /// It opens the lobby.
    Host(Box<Hosting>),
    /// It joins, or with a ticket rejoins a match.
    Guest(Option<Box<Ticket>>),
}

/// Drives a lobby and its matches. It has no sockets and no clock: `now` is the time since
/// [`new`](Self::new). The calling order is:
///
/// 1. [`start`](Self::start), once the network can be reached.
/// 2. [`poll`](Self::poll), which says when to poll again. Until then, pass on network events, orders
///    and the wish to quit, and poll after each.
/// 3. [`close`](Self::close), once `poll` gives `None` or any call fails.
pub struct OnlinePeer<G: Game> {
    config: PeerConfig,
    state: Arc<PeerState<G>>,
    lobby: Lobby,
    roster: Option<Roster>,
    is_hosting: bool,
    /// Our addresses as of the lobby's last tick.
    contact: Contact,
    /// The plan that the published view was made from. Comparing its ruleset is too slow for every tick.
    published_plan: Option<(Setup, Options)>,
    is_view_stale: bool,
    /// The match, for as long as its session ticks.
    running: Option<RunningMatch<G>>,
    /// The stored ticket, if that is for this invite.
    ticket: Option<Ticket>,
    next_lobby_tick: Duration,
    has_reported_throttling: bool,
    wants_rematch: bool,
    is_quitting: bool,
}

impl<G: Game> OnlinePeer<G> {
    /// A peer that publishes to `state`.
    pub fn new(
        config: PeerConfig,
        role: Role,
        state: Arc<PeerState<G>>,
    ) -> Result<Self, OnlineError> {
        let (invite, now) = (&config.invite, Duration::ZERO);
        let (is_hosting, roster) = match &role {
            Role::Host(hosting) => (true, hosting.roster.clone()),
            Role::Guest(ticket) => (false, ticket.as_ref().and_then(|it| it.roster.clone())),
        };
        let member = LocalMember {
            key: config.identity.key(),
            name: config.name.clone(),
            host: invite.host,
            pass: invite.pass,
            roster: roster.clone(),
            entropy: config.entropy,
        };
        let (lobby, ticket) = match role {
            Role::Host(hosting) => {
                let Hosting { setup, options, is_referee, prefix, .. } = *hosting;
                let lobby = match prefix {
                    Some(prefix) => {
                        Lobby::host_resumed::<G>(member, setup, prefix, options, is_referee, now)
                    }
                    None => Lobby::host::<G>(member, setup, options, is_referee, now),
                };
                (lobby?, None)
            }
            Role::Guest(ticket) => {
                let known = ticket.iter().flat_map(|ticket| ticket.contacts.clone());
                let contacts = [(invite.host, invite.contact.clone())].into_iter().chain(known);
                let mut lobby = Lobby::join::<G>(member, contacts, now)?;
                if let Some(ticket) = &ticket {
                    lobby.remember(&ticket.terms);
                }
                (lobby, ticket.map(|ticket| *ticket))
            }
        };
        Ok(Self {
            config,
            state,
            lobby,
            roster,
            is_hosting,
            contact: Contact::default(),
            published_plan: None,
            is_view_stale: false,
            running: None,
            ticket,
            next_lobby_tick: now,
            has_reported_throttling: false,
            wants_rematch: false,
            is_quitting: false,
        })
    }

    /// Takes our addresses from the network. A host then reports its invite.
    pub fn start(&mut self, network: &mut dyn Network) {
        self.contact = network.contact();
        if self.is_hosting {
            self.config.invite.contact = self.contact.clone();
            // Whoever gets the report may look at the lobby at once.
            self.publish_view(network);
            self.state.report(Report::Hosting(self.config.invite.clone()));
        }
    }

    /// Does all that is due. Returns when to poll next, or `None` once the peer has quit.
    pub fn poll(
        &mut self,
        now: Duration,
        network: &mut dyn Network,
    ) -> Result<Option<Duration>, OnlineError> {
        self.tick_match(now, network);
        self.tick_lobby(now, network);
        self.send_messages(network);
        self.handle_lobby_events(now, network)?;
        Ok(match self.running.as_ref().and_then(RunningMatch::next_tick) {
            Some(next_tick) => Some(next_tick.min(self.next_lobby_tick)),
            None => (!self.is_quitting).then_some(self.next_lobby_tick),
        })
    }

    /// Takes in what the network has reported.
    pub fn on_network_event(&mut self, event: NetworkEvent) -> Result<(), OnlineError> {
        match event {
            NetworkEvent::Connected(key) => self.lobby.connected(key),
            // With a ticket, the match may go on among the others while its host is in another lobby.
            NetworkEvent::Rejected(key) => {
                let is_first_contact =
                    self.lobby.stage() == Stage::Knocking && self.ticket.is_none();
                if key == self.config.invite.host && is_first_contact {
                    return Err(Failure::Refused(Refusal::WrongInvite).into());
                }
            }
            NetworkEvent::Disconnected(key) => self.lobby.disconnected(key),
            NetworkEvent::Message(key, message) => self.lobby.receive(key, &message),
            NetworkEvent::Transfer(key, transfer) => {
                if let Some(running) = &self.running {
                    running.on_transfer(key, &transfer);
                }
            }
        }
        Ok(())
    }

    /// Carries out an order of the local player. Its effect is published by the next poll.
    pub fn on_order(&mut self, order: Order) {
        match (order, &self.running) {
            // The last match may still have to serve a peer that has not seen its end.
            (Order::Rematch, Some(running)) if self.lobby.stage() == Stage::Over => {
                self.wants_rematch = true;
                running.leave();
            }
            (order, _) => {
                if let Err(error) = self.lobby.order(order) {
                    self.state.report(Report::Declined(error));
                }
                self.is_view_stale = true;
            }
        }
    }

    /// Begins to leave the match and the lobby in good order.
    pub fn quit(&mut self) {
        self.is_quitting = true;
        if let Some(running) = &self.running {
            running.leave();
        }
    }

    /// Whether a match's session is ticking.
    pub fn is_in_match(&self) -> bool {
        self.running.is_some()
    }

    /// Tells the lobby's other members that we are gone.
    pub fn close(mut self, network: &mut dyn Network) {
        self.lobby.close();
        self.send_messages(network);
    }

    fn tick_match(&mut self, now: Duration, network: &mut dyn Network) {
        let is_due = |it: &&mut RunningMatch<G>| it.next_tick().is_some_and(|due| now >= due);
        let Some(running) = self.running.as_mut().filter(is_due) else { return };
        if let Some(durable_state) = running.tick(now, network)
            && let Some(ticket) = &mut self.ticket
        {
            // A vote must be on the disk before any peer can count it.
            ticket.durable_state = Some(durable_state);
            save_ticket(ticket, &*self.config.tickets, &self.state);
        }
        let played = running.flush(network, &mut *self.config.recorder);
        let is_closed = running.next_tick().is_none();
        self.lobby.set_result_ready(running.has_result() && !is_closed);
        match played {
            Some(played) if self.lobby.stage() == Stage::Playing => self.end_match(played, network),
            Some(played) => self.state.report(Report::Countersigned(Box::new(played))),
            None => {}
        }
        if is_closed {
            self.running = None;
            if std::mem::take(&mut self.wants_rematch) {
                self.on_order(Order::Rematch);
            }
        }
    }

    fn end_match(&mut self, played: Played, network: &dyn Network) {
        // The ticket is our only record of having signed, so mark the match before discarding that.
        if matches!(played.end, End::Agreed { .. }) {
            self.config.tickets.mark_finished(&played.setup);
        }
        if !played.end.allows_return() {
            self.discard_ticket();
        }
        self.lobby.finish();
        self.publish_view(network);
        self.state.report(Report::Ended(Box::new(played)));
    }

    fn tick_lobby(&mut self, now: Duration, network: &mut dyn Network) {
        if now < self.next_lobby_tick {
            return;
        }
        self.next_lobby_tick = now + lobby::TICK;
        for link in network.links() {
            self.lobby.set_link(link);
        }
        if self.running.is_none() {
            network.take_datagrams();
        }
        self.contact = network.contact();
        self.lobby.set_contact(self.contact.clone());
        if self.running.as_ref().is_none_or(RunningMatch::can_serve_spectators) {
            let server = |(key, contact)| self.config.invite.spectator_contact(key, &contact);
            network.keep_spectators(contacts(&self.lobby).into_iter().map(server).collect());
        }
        let pause = self.state.session(|session| session.paused_by()).flatten();
        network.announce_pause(pause.map(|(peer, _)| peer));
        self.lobby.tick(now);
        self.is_view_stale = true;
        self.update_ticket_contacts();
        if !self.has_reported_throttling && network.is_throttled() {
            self.has_reported_throttling = true;
            let warning = "the relay is throttling what you send. If the others are told that \
                           your connection is slow, the relay is the likely cause";
            self.state.report(Report::Warning(warning.into()));
        }
    }

    fn send_messages(&mut self, network: &mut dyn Network) {
        network.set_members(&mut self.lobby.peers_to_connect());
        while let Some((to, message)) = self.lobby.poll_transmit() {
            network.send_message(to, message);
        }
    }

    /// Acts on the lobby's events, publishes the view, and only then reports them. So a caller who
    /// sees that a match has started finds its session.
    fn handle_lobby_events(
        &mut self,
        now: Duration,
        network: &mut dyn Network,
    ) -> Result<(), OnlineError> {
        let (mut events, mut result) = (Vec::new(), Ok(()));
        while result.is_ok()
            && let Some(event) = self.lobby.poll_event()
        {
            result = match &event {
                Event::Closed(failure) => Err(self.on_failure(failure.clone(), network)),
                Event::Start { terms, is_running } => {
                    self.start_match(terms, *is_running, now, network)
                }
                _ => Ok(()),
            };
            events.extend(result.is_ok().then_some(event));
        }
        if std::mem::take(&mut self.is_view_stale) || !events.is_empty() {
            self.publish_view(network);
        }
        for event in events {
            self.state.report(Report::Lobby(event));
        }
        result
    }

    /// Turns the lobby's failure into the error that best tells the player what to do.
    fn on_failure(&mut self, failure: Failure, network: &dyn Network) -> OnlineError {
        match failure {
            Failure::Unreachable | Failure::Deserted if network.lacks_relay() => {
                OnlineError::RelayUnreachable
            }
            Failure::Unreachable if self.config.invite.relay == Relay::LAN => {
                OnlineError::LanUnreachable
            }
            Failure::Refused(Refusal::Over) => {
                self.discard_ticket();
                failure.into()
            }
            _ => failure.into(),
        }
    }

    fn start_match(
        &mut self,
        terms: &Terms,
        is_rejoin: bool,
        now: Duration,
        network: &mut dyn Network,
    ) -> Result<(), OnlineError> {
        let Terms { setup, options, prefix, .. } = terms;
        // The other side of a partition may have another result, and we sign only one.
        if is_rejoin && self.config.tickets.has_finished(setup) {
            return Err(self.on_failure(Failure::Refused(Refusal::Over), network));
        }
        let old = self.ticket.take().filter(|ticket| ticket.terms == *terms);
        let ticket = self.ticket.insert(Ticket {
            invite: self.config.invite.clone(),
            terms: terms.clone(),
            roster: self.roster.clone(),
            contacts: contacts(&self.lobby),
            sockets: network.sockets(),
            durable_state: old.and_then(|ticket| ticket.durable_state),
        });
        let config = &mut self.config;
        save_ticket(ticket, &*config.tickets, &self.state);

        let mut session =
            Session::<G>::after(prefix.as_ref(), setup, config.identity.clone(), *options, now);
        if is_rejoin {
            config.entropy = blake3::derive_key("gemlock rejoin nonce", &config.entropy);
            let nonce = u32::from_le_bytes(*config.entropy.first_chunk().expect("it has 32 bytes"));
            session = session.and_then(|new| new.restarted(ticket.durable_state.as_deref(), nonce));
        }
        let mut session = session.map_err(|error| OnlineError::Session(error.to_string()))?;
        session.set_input_delay(config.input_delay);
        if config.claims_manually {
            session.claim_manually();
        }
        let bot = session.peer().seat().zip(config.bot);
        let bot = bot.and_then(|(seat, level)| session.world().game().bot(seat, level, setup.seed));
        let (state, feed) = (self.state.clone(), network.serve_match(setup));
        let recorder = &mut *config.recorder;
        self.running =
            Some(RunningMatch::start(setup.clone(), (session, bot), state, recorder, feed, now));
        if self.is_quitting {
            self.quit();
        }
        Ok(())
    }

    /// Stale addresses only slow a rejoin, so a failure to store the new ones is ignored.
    fn update_ticket_contacts(&mut self) {
        if let Some(ticket) = self.ticket.as_mut().filter(|_| self.lobby.stage() == Stage::Playing)
        {
            let contacts = contacts(&self.lobby);
            if ticket.contacts != contacts {
                ticket.contacts = contacts;
                let _ = self.config.tickets.save_ticket(ticket);
            }
        }
    }

    fn discard_ticket(&mut self) {
        if self.ticket.take().is_some() {
            self.config.tickets.discard_ticket();
        }
    }

    /// Updates the whole view under one lock, so that no reader sees a table without its plan.
    fn publish_view(&mut self, network: &dyn Network) {
        let published = self.published_plan.as_ref().map(|(setup, options)| (setup, *options));
        let mut new_plan = None;
        if let Some((setup, options)) = self.lobby.plan().filter(|plan| Some(*plan) != published) {
            let rules = ruleset::compare::<G>(&setup.ruleset, setup.revision);
            new_plan = Some(((setup.relabelled::<G>(), options), rules, rule_notes::<G>(setup)));
            self.published_plan = Some((setup.clone(), options));
        }
        let invite = &self.config.invite;
        let own =
            Invite { host: self.state.key(), contact: self.contact.clone(), ..invite.clone() };

        let mut view = lock(&self.state.view);
        if let Some((plan, rules, notes)) = new_plan {
            view.plan = Some(Arc::new(plan));
            view.rules = rules.map(Arc::new);
            view.notes = notes;
        }
        view.spectators_invite = Some(own.for_spectators());
        view.players_invite = Some(if view.is_host { own } else { invite.clone() });
        view.stage = self.lobby.stage();
        view.is_ready = self.lobby.is_ready();
        view.table.clone_from(self.lobby.table());
        view.links = network.links();
        view.resumed_at = self.lobby.input_prefix().map(InputPrefix::frames);
        view.rematch_requests = self.lobby.rematch_requests();
        view.spectators = network.spectators();
    }
}

fn contacts(lobby: &Lobby) -> Vec<(Key, Contact)> {
    lobby.peers_to_connect().filter_map(|(key, contact)| Some((key, contact?.clone()))).collect()
}

/// A full disk does not end the match. The old ticket lacks a vote and must not be used, so it is
/// deleted, which may also make room for the new one. Without a ticket, a player who restarts rejoins
/// as one who has lost their votes.
fn save_ticket<G: Game>(ticket: &Ticket, store: &dyn TicketStore, state: &PeerState<G>) {
    let saved = store.save_ticket(ticket).or_else(|_| {
        store.discard_ticket();
        store.save_ticket(ticket)
    });
    if let Err(error) = saved {
        let warning = format!("after a crash you will need an invite to rejoin: {error}");
        state.report(Report::Warning(warning));
    }
}
