//! Feeds the lobby and the session from the mesh and the clock.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use gemlock_core::replay::Past;
use gemlock_core::{Game, Setup, ruleset};
use gemlock_net::lobby::{
    self, Contact, Entrant, Event, Failure, Lobby, Order, Refusal, Roster, Stage, Terms,
};
use gemlock_net::{End, Options, Session};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep, timeout};

use crate::gallery::{self, Gallery};
use crate::mesh::{Arrival, Mesh};
use crate::online::{Shared, lock};
use crate::play::Play;
use crate::{Error, Hosting, Invite, Participant, Played, Relay, Report, Ticket, endpoint};

/// How long a host waits for its relay.
const RELAY_TIMEOUT: Duration = Duration::from_secs(8);

/// After so long with neither a peer nor the relay, a match starts its endpoint afresh.
const ISOLATION: Duration = Duration::from_secs(5);

/// How we come into a lobby.
pub(crate) enum Entry {
    Host(Box<Hosting>),
    Join(Option<Box<Ticket>>),
}

impl Entry {
    pub(crate) fn roster(&self) -> Option<Roster> {
        match self {
            Self::Host(hosting) => hosting.roster.clone(),
            Self::Join(ticket) => ticket.as_ref()?.roster.clone(),
        }
    }
}

struct Driver<G: Game> {
    me: Participant,
    invite: Invite,
    roster: Option<Roster>,
    shared: Arc<Shared<G>>,
    mesh: Mesh,
    gallery: Arc<Gallery>,
    lobby: Lobby,
    /// Where we could be reached at the lobby's last tick.
    contact: Contact,
    /// The plan that the view was made from. Comparing its ruleset is too slow for every tick.
    shown_plan: Option<(Setup, Options)>,
    /// Whether the view is to be renewed once the lobby's events have been acted on.
    is_view_stale: bool,
    /// The match, for as long as its session ticks.
    play: Option<Play<G>>,
    /// What is in the ticket's file, if that is for this invite.
    ticket: Option<Ticket>,
    /// Unlike the standard clock on Linux, it keeps running while the machine sleeps.
    started: boot_time::Instant,
    /// When the loop last ran.
    awake_at: Duration,
    next_lobby_tick: Duration,
    /// When we last had a peer or the relay, or started the endpoint.
    in_touch: Instant,
    has_reported_throttling: bool,
    wants_rematch: bool,
    is_quitting: bool,
}

pub(crate) async fn run<G: Game>(
    me: Participant,
    entrant: Entrant,
    mut invite: Invite,
    entry: Entry,
    shared: Arc<Shared<G>>,
    mut orders: mpsc::Receiver<Order>,
) -> Result<(), Error> {
    let (started, roster) = (boot_time::Instant::now(), entrant.roster.clone());
    let is_hosting = matches!(entry, Entry::Host(_));
    let (lobby, ticket) = match entry {
        Entry::Host(hosting) => {
            let Hosting { setup, options, is_referee, past, .. } = *hosting;
            let now = Duration::ZERO;
            let lobby = match past {
                Some(past) => {
                    Lobby::host_resumed::<G>(entrant, setup, past, options, is_referee, now)?
                }
                None => Lobby::host::<G>(entrant, setup, options, is_referee, now)?,
            };
            (lobby, None)
        }
        Entry::Join(ticket) => {
            let known = ticket.iter().flat_map(|ticket| ticket.contacts.clone());
            let contacts = [(invite.host, invite.contact.clone())].into_iter().chain(known);
            (Lobby::join::<G>(entrant, contacts, Duration::ZERO)?, ticket.map(|ticket| *ticket))
        }
    };
    let gallery = Gallery::new(invite.pass);
    let mut mesh = listen(&me, &invite, ticket.as_ref(), &gallery).await?;
    if is_hosting {
        timeout(RELAY_TIMEOUT, mesh.online()).await.map_err(|_| Error::RelayUnreachable)?;
        invite.contact = mesh.contact();
    }
    let mut driver = Driver {
        contact: mesh.contact(),
        mesh,
        gallery,
        me,
        invite,
        roster,
        shared,
        lobby,
        shown_plan: None,
        is_view_stale: false,
        play: None,
        ticket,
        started,
        awake_at: started.elapsed(),
        next_lobby_tick: Duration::ZERO,
        in_touch: Instant::now(),
        has_reported_throttling: false,
        wants_rematch: false,
        is_quitting: false,
    };
    if is_hosting {
        // Whoever has the invite may look at the lobby at once.
        driver.show_lobby();
        driver.shared.report(Report::Hosting(driver.invite.clone()));
    }
    let result = driver.drive(&mut orders).await;
    driver.lobby.close();
    driver.send_messages();
    driver.gallery.close().await;
    driver.mesh.close().await;
    result
}

/// Listens as we were asked to or, after a restart, as we did before.
async fn listen(
    me: &Participant,
    invite: &Invite,
    ticket: Option<&Ticket>,
    gallery: &Arc<Gallery>,
) -> Result<Mesh, Error> {
    let former = match ticket {
        Some(ticket) => &ticket.sockets[..],
        None if invite.host == me.home.key() => &invite.contact.sockets[..],
        None => &[],
    };
    let open = async |sockets: &[_]| {
        Mesh::open(&me.home.identity, &invite.relay, invite.pass, gallery, sockets, former).await
    };
    if me.is_relay_only {
        return open(&[]).await;
    }
    // This also keeps one who used only the relay from giving their address away in a hurry.
    if ticket.is_some()
        && me.bind.is_none()
        && let Ok(mesh) = open(&endpoint::on_any_port(former)).await
    {
        return Ok(mesh);
    }
    open(&endpoint::sockets(me.bind)).await
}

impl<G: Game> Driver<G> {
    async fn drive(&mut self, orders: &mut mpsc::Receiver<Order>) -> Result<(), Error> {
        loop {
            self.mind_sleep();
            self.tick_match()?;
            self.tick_lobby();
            self.mind_isolation().await;
            self.send_messages();
            self.take_events()?;
            if self.is_quitting && self.play.is_none() {
                return Ok(());
            }
            let next_tick = self.play.as_ref().map_or(Duration::MAX, |play| play.next_tick);
            let pause = next_tick.min(self.next_lobby_tick).saturating_sub(self.started.elapsed());
            tokio::select! {
                arrival = self.mesh.next() => self.take_in(arrival)?,
                order = orders.recv(), if !self.is_quitting => {
                    let count = usize::from(order.is_some());
                    self.obey(order);
                    self.send_messages();
                    self.take_events()?;
                    self.shared.open_orders.fetch_sub(count, Ordering::SeqCst);
                }
                () = sleep(pause) => {}
            }
        }
    }

    fn take_in(&mut self, arrival: Arrival) -> Result<(), Error> {
        match arrival {
            Arrival::Connected(key) => self.lobby.connected(key),
            // With a ticket, the match may go on among the others while its host is in another.
            Arrival::Rejected(key)
                if key == self.invite.host
                    && self.lobby.stage() == Stage::Knocking
                    && self.ticket.is_none() =>
            {
                return Err(Failure::Refused(Refusal::WrongInvite).into());
            }
            Arrival::Rejected(_) => {}
            Arrival::Disconnected(key) => self.lobby.disconnected(key),
            Arrival::Message(key, message) => self.lobby.receive(key, &message),
            Arrival::Parcel(key, parcel) => {
                self.play.iter().for_each(|play| play.receive_parcel(key, &parcel));
            }
        }
        Ok(())
    }

    /// No order means that the handle has quit.
    fn obey(&mut self, order: Option<Order>) {
        match order {
            None => {
                self.is_quitting = true;
                self.play.iter().for_each(Play::leave);
            }
            // The last match may still have to serve a peer that has not seen its end.
            Some(Order::Rematch) if self.lobby.stage() == Stage::Over && self.play.is_some() => {
                self.wants_rematch = true;
                self.play.iter().for_each(Play::leave);
            }
            Some(order) => {
                if let Err(error) = self.lobby.order(order) {
                    self.shared.report(Report::Declined(error));
                }
                self.is_view_stale = true;
            }
        }
    }

    fn tick_match(&mut self) -> Result<(), Error> {
        let now = self.started.elapsed();
        let Some(play) = self.play.as_mut().filter(|play| now >= play.next_tick) else {
            return Ok(());
        };
        if let Some(memory) = play.tick(now, self.mesh.datagrams())
            && let Some(ticket) = &mut self.ticket
        {
            // A vote must be on the disk before any peer can count it.
            ticket.memory = Some(memory);
            keep(ticket, &self.me.home, &self.shared);
        }
        let played = play.hand_out(&self.mesh, &mut *self.me.recorder);
        let is_closed = play.next_tick == Duration::MAX;
        self.lobby.set_result_ready(play.has_result && !is_closed);
        match played {
            Some(played) if self.lobby.stage() == Stage::Playing => self.end_match(played),
            Some(played) => self.shared.report(Report::Countersigned(Box::new(played))),
            None => {}
        }
        if is_closed {
            self.play = None;
            if std::mem::take(&mut self.wants_rematch) {
                self.obey(Some(Order::Rematch));
            }
        }
        Ok(())
    }

    fn end_match(&mut self, played: Played) {
        // The ticket's memory of the signature goes with it, so the match is noted as finished first.
        if matches!(played.end, End::Agreed { .. }) {
            self.me.home.note_finished(&played.setup);
        }
        if !played.end.allows_return() {
            self.discard_ticket();
        }
        self.lobby.finish();
        self.show_lobby();
        self.shared.report(Report::Ended(Box::new(played)));
    }

    /// After a long sleep the other ends have given up every connection, which QUIC would take
    /// seconds more to notice.
    fn mind_sleep(&mut self) {
        let now = self.started.elapsed();
        if now - std::mem::replace(&mut self.awake_at, now) >= endpoint::IDLE_TIMEOUT {
            self.mesh.redial();
        }
    }

    fn tick_lobby(&mut self) {
        let now = self.started.elapsed();
        if now < self.next_lobby_tick {
            return;
        }
        self.next_lobby_tick = now + lobby::TICK;
        for link in self.mesh.links() {
            self.lobby.measured(link);
            self.play.iter_mut().for_each(|play| play.measured(link));
        }
        if self.play.is_none() {
            self.mesh.datagrams().for_each(drop);
        }
        self.contact = self.mesh.contact();
        self.lobby.moved(self.contact.clone());
        if self.play.as_ref().is_none_or(|play| play.is_in_step) {
            let feeder = |(key, contact)| gallery::feeder(key, &contact, &self.invite.relay);
            self.gallery.keep_open(contacts(&self.lobby).into_iter().map(feeder).collect());
        }
        let pause = lock(&self.shared.session).as_ref().and_then(Session::paused_by);
        self.gallery.set_pause(pause.map(|(peer, _)| peer));
        self.lobby.tick(now);
        self.is_view_stale = true;
        self.renew_contacts();
        self.report_throttling();
    }

    fn report_throttling(&mut self) {
        if !self.has_reported_throttling && self.mesh.is_throttled() {
            self.has_reported_throttling = true;
            let warning = "the relay is throttling what you send. If the others are told that \
                           your connection is slow, the relay is the likely cause";
            self.shared.report(Report::Warning(warning.into()));
        }
    }

    /// In a long outage iroh calls its relay ever more rarely, and only a new endpoint resets that.
    /// The new one opens before the old closes, so a port that was asked for by number is left be.
    async fn mind_isolation(&mut self) {
        let has_fixed_port = self.me.bind.is_some_and(|bind| bind.port() != 0);
        if self.play.is_none() || has_fixed_port || !self.mesh.is_isolated() {
            self.in_touch = Instant::now();
        } else if self.in_touch.elapsed() >= ISOLATION {
            let sockets = endpoint::on_any_port(&self.mesh.endpoint.bound_sockets());
            let (identity, Invite { relay, pass, .. }) = (&self.me.home.identity, &self.invite);
            if let Ok(fresh) =
                Mesh::open(identity, relay, *pass, &self.gallery, &sockets, &[]).await
            {
                tokio::spawn(std::mem::replace(&mut self.mesh, fresh).close());
            }
            self.in_touch = Instant::now();
        }
    }

    fn send_messages(&mut self) {
        self.mesh.keep(self.lobby.company());
        while let Some((to, message)) = self.lobby.poll_transmit() {
            if let Some(wire) = self.mesh.wire(to) {
                wire.send_message(message);
            }
        }
    }

    /// Acts on the lobby's events, renews the view, and only then reports them. So a caller who sees
    /// that a match has started finds its session.
    fn take_events(&mut self) -> Result<(), Error> {
        let mut events = Vec::new();
        let result = loop {
            let Some(event) = self.lobby.poll_event() else { break Ok(()) };
            match self.act_on(&event) {
                Ok(()) => events.push(event),
                Err(error) => break Err(error),
            }
        };
        if std::mem::take(&mut self.is_view_stale) || !events.is_empty() {
            self.show_lobby();
        }
        for event in events {
            self.shared.report(Report::Lobby(event));
        }
        result
    }

    fn act_on(&mut self, event: &Event) -> Result<(), Error> {
        match event {
            Event::Closed(failure) => Err(self.explain(failure.clone())),
            Event::Start { terms, is_running } => self.start(terms, *is_running),
            _ => Ok(()),
        }
    }

    fn explain(&mut self, failure: Failure) -> Error {
        match failure {
            Failure::Unreachable | Failure::Deserted if self.mesh.lacks_relay() => {
                Error::RelayUnreachable
            }
            Failure::Unreachable if self.invite.relay == Relay::LAN => Error::LanUnreachable,
            Failure::Refused(Refusal::Over) => {
                self.discard_ticket();
                failure.into()
            }
            _ => failure.into(),
        }
    }

    fn start(&mut self, terms: &Terms, is_running: bool) -> Result<(), Error> {
        // Another side of a split may have another result, and we sign only one.
        if is_running && self.me.home.has_finished(&terms.setup) {
            return Err(self.explain(Failure::Refused(Refusal::Over)));
        }
        let old = self.ticket.take().filter(|ticket| ticket.terms == *terms);
        let ticket = self.ticket.insert(Ticket {
            invite: self.invite.clone(),
            terms: terms.clone(),
            roster: self.roster.clone(),
            contacts: contacts(&self.lobby),
            sockets: self.mesh.endpoint.bound_sockets(),
            memory: old.and_then(|ticket| ticket.memory),
        });
        keep(ticket, &self.me.home, &self.shared);
        let (shared, now) = (self.shared.clone(), self.started.elapsed());
        let feed = self.gallery.open(&terms.setup);
        self.play = Some(Play::start(&mut self.me, ticket, is_running, shared, feed, now)?);
        if self.is_quitting {
            self.obey(None);
        }
        Ok(())
    }

    /// Old addresses cost only time, so the match goes on if the new ones cannot be kept.
    fn renew_contacts(&mut self) {
        if let Some(ticket) = self.ticket.as_mut().filter(|_| self.lobby.stage() == Stage::Playing)
        {
            let contacts = contacts(&self.lobby);
            if ticket.contacts != contacts {
                ticket.contacts = contacts;
                let _ = self.me.home.keep_ticket(ticket);
            }
        }
    }

    fn discard_ticket(&mut self) {
        if self.ticket.take().is_some() {
            self.me.home.discard_ticket();
        }
    }

    /// Renews the whole view under one lock, so that no reader sees a table without its plan.
    fn show_lobby(&mut self) {
        let shown = self.shown_plan.as_ref().map(|(setup, options)| (setup, *options));
        let mut new_plan = None;
        if let Some((setup, options)) = self.lobby.plan().filter(|plan| Some(*plan) != shown) {
            let rules = ruleset::compare::<G>(&setup.ruleset);
            new_plan = Some(((setup.relabelled::<G>(), options), rules));
            self.shown_plan = Some((setup.clone(), options));
        }
        let (host, contact) = (self.me.home.key(), self.contact.clone());
        let own = Invite { host, contact, ..self.invite.clone() };

        let mut view = lock(&self.shared.view);
        if let Some((plan, rules)) = new_plan {
            view.plan = Some(Arc::new(plan));
            view.rules = rules.map(Arc::new);
        }
        view.spectators_invite = Some(own.for_spectators());
        view.players_invite = Some(if view.is_host { own } else { self.invite.clone() });
        (view.stage, view.is_ready) = (self.lobby.stage(), self.lobby.is_ready());
        view.table.clone_from(self.lobby.table());
        view.links = self.mesh.links().collect();
        view.resumed_at = self.lobby.past().map(Past::frames);
        view.rematch_requests = self.lobby.rematch_requests();
        view.spectators = self.gallery.spectators();
    }
}

fn contacts(lobby: &Lobby) -> Vec<(gemlock_core::Key, Contact)> {
    lobby.company().filter_map(|(key, contact)| Some((key, contact?.clone()))).collect()
}

/// A full disk does not end the match. The ticket on it would lack a vote, so it goes, which may also make
/// room for the new one. If not, a player who comes back before the next vote is one who remembers nothing.
fn keep<G: Game>(ticket: &Ticket, home: &crate::Home, shared: &Shared<G>) {
    let kept = home.keep_ticket(ticket).or_else(|_| {
        home.discard_ticket();
        home.keep_ticket(ticket)
    });
    if let Err(error) = kept {
        let warning = format!("after a crash you will need an invite to rejoin: {error}");
        shared.report(Report::Warning(warning));
    }
}
