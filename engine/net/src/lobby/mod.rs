//! Gathers the players of a match, and has them agree on its terms and on a fair seed.
//!
//! The host keeps the [`Table`] and sends it to its guests. Chat and addresses go straight from one
//! member to another. `docs/online.md` describes the protocol and lists its bounds.

mod allowance;
mod chat;
mod commit_reveal;
mod contact;
mod error;
mod event;
mod guest;
mod host;
mod message;
mod pass;
mod plan;
mod rematch;
mod roster;
mod script;
mod table;
#[cfg(test)]
mod tests;
mod variety;
mod wishes;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use gemlock_core::replay::InputPrefix;
use gemlock_core::{Game, Hash, Key, Setup};

use self::commit_reveal::CommitReveal;
pub use self::contact::Contact;
pub use self::error::{Failure, OrderError, Refusal};
pub use self::event::{Event, Order, Stage};
use self::guest::JoinAttempt;
use self::message::{DecodeError, Message};
pub use self::message::{MAX_CHAT_BYTES, MAX_MESSAGE_BYTES, MAX_STRANGER_BYTES, PROTOCOL_VERSION};
pub use self::pass::{Pass, Proof};
pub use self::plan::Terms;
use self::plan::{Plan, PlanError};
pub use self::roster::{Roster, RosterError};
pub use self::table::{Link, Member, Obstacle, Place, Table};
pub use self::variety::vary_picks;
use self::wishes::Wishes;
use crate::{Options, RateLimit};

/// How often a driver should call [`Lobby::tick`].
pub const TICK: Duration = Duration::from_millis(100);

/// The most that the lobby's clock advances in one tick. A program that wakes from sleep therefore
/// gets to reconnect before any of its deadlines pass.
const MAX_TICK: Duration = Duration::from_secs(1);

type BuildPlan = fn(Setup, Options, Option<InputPrefix>, u32) -> Result<Plan, PlanError>;

/// The local member's identity, and what it needs to host or join a lobby.
#[derive(Clone, Debug)]
pub struct LocalMember {
    /// Our public key.
    pub key: Key,
    /// The name that we ask for.
    pub name: String,
    /// The host's key, which may be our own.
    pub host: Key,
    /// The secret of the invite.
    pub pass: Pass,
    /// Used only if we host: the keys that may join, and their names.
    pub roster: Option<Roster>,
    /// Fresh random bytes, from which our share of each seed is derived.
    pub entropy: [u8; 32],
}

/// One member's side of a lobby, from the first join request to the last rematch.
///
/// Messages need a reliable, ordered channel to each connected key. The calling order:
///
/// 1. Report each [`connected`](Self::connected) and [`disconnected`](Self::disconnected) key,
///    [`receive`](Self::receive) each message, pass on each [`order`](Self::order), and
///    [`tick`](Self::tick) every [`TICK`].
/// 2. After each of those, keep connections to the [`peers_to_connect`](Self::peers_to_connect), send what
///    [`poll_transmit`](Self::poll_transmit) gives, and take every
///    [`poll_event`](Self::poll_event).
/// 3. On [`Event::Start`], run a [`Session`](crate::Session). Call [`finish`](Self::finish) at its
///    end.
pub struct Lobby {
    me: LocalMember,
    revision: u16,
    build_plan: BuildPlan,
    self_test: fn(&Plan) -> Result<Hash, PlanError>,
    /// The lobby's own clock: the sum of the ticks so far, each capped at [`MAX_TICK`].
    now: Duration,
    /// The driver's time at the last tick.
    last_tick: Duration,
    stage: Stage,
    neighbours: BTreeMap<Key, Neighbour>,
    /// Where we and the members can be reached.
    contacts: BTreeMap<Key, Contact>,
    /// The host's plan, and the hash that its self-test gave on this machine.
    plan: Option<(Plan, Hash)>,
    table: Table,
    wishes: Wishes,
    /// The table as last reported in events and, if we host, as last sent to the guests.
    published: Table,
    /// Whether the table must be sent again although it equals `published`, such as for a new
    /// address.
    is_table_stale: bool,
    /// The terms of the current match, or of the last one.
    terms: Option<Terms>,
    /// The id and the input prefix of a resumed match that we come back to.
    remembered: Option<([u8; 16], InputPrefix)>,
    join_attempt: JoinAttempt,
    commit_reveal: Option<CommitReveal>,
    rounds: u32,
    /// Our own ready mark. A host cannot set it for us.
    is_ready: bool,
    kicked: VecDeque<Key>,
    /// The incarnations of the guests that have asked to join, newest first.
    incarnations: VecDeque<(Key, u64)>,
    /// Whether the match has ended here, and its session can still serve the result.
    has_result_ready: bool,
    /// The players who have asked for a rematch, which may include us.
    waiting_for_rematch: BTreeSet<Key>,
    /// When the host is next due a report of our links.
    link_report_due: Duration,
    /// The keys that the last report listed.
    reported_links: Vec<Key>,
    chat: RateLimit,
    plans: RateLimit,
    outbox: VecDeque<(Key, Vec<u8>)>,
    events: VecDeque<Event>,
}

/// A key that we have a connection to.
struct Neighbour {
    link: Link,
    messages: RateLimit,
    chat: RateLimit,
    has_been_answered: bool,
}

impl Neighbour {
    /// Whether this connection may get a response, which is true only once. It gets one refusal or
    /// one copy of the terms, however often it asks.
    fn may_be_answered(&mut self) -> bool {
        !std::mem::replace(&mut self.has_been_answered, true)
    }
}

impl Lobby {
    fn new<G: Game>(mut me: LocalMember, now: Duration) -> Result<Self, OrderError> {
        me.name = table::check_name(&me.name).ok_or(OrderError::Name)?;
        Ok(Self {
            me,
            revision: G::REVISION,
            build_plan: Plan::build::<G>,
            self_test: Plan::self_test::<G>,
            now,
            last_tick: now,
            stage: Stage::Knocking,
            neighbours: BTreeMap::new(),
            contacts: BTreeMap::new(),
            plan: None,
            table: Table::default(),
            wishes: Wishes::new::<G>(),
            published: Table::default(),
            is_table_stale: false,
            terms: None,
            remembered: None,
            join_attempt: JoinAttempt::new(now),
            commit_reveal: None,
            rounds: 0,
            is_ready: false,
            kicked: VecDeque::new(),
            incarnations: VecDeque::new(),
            has_result_ready: false,
            waiting_for_rematch: BTreeSet::new(),
            link_report_due: now,
            reported_links: Vec::new(),
            chat: allowance::CHAT,
            plans: allowance::PLANS,
            outbox: VecDeque::new(),
            events: VecDeque::new(),
        })
    }

    /// Reports a new connection to a key that the transport has authenticated. It replaces any
    /// earlier one.
    pub fn connected(&mut self, key: Key) {
        self.disconnected(key);
        let neighbour = Neighbour {
            link: Link { key, round_trip_ms: 0, is_direct: true },
            messages: allowance::MESSAGES,
            chat: allowance::CHAT.doubled(),
            has_been_answered: false,
        };
        self.neighbours.insert(key, neighbour);
        match self.stage {
            Stage::Knocking if self.peers_to_connect().any(|(known, _)| known == key) => {
                self.send_hello(key)
            }
            _ if self.accepts_rejoins() && self.name_of(key).is_some() => {
                let proof = self.me.pass.prove(self.me.key, key);
                self.send(key, &Message::RejoinOffer { proof });
                self.send(key, &Message::Contact(self.own_contact()));
            }
            _ => {}
        }
        self.repeat_rematch_request(key);
    }

    /// Reports that the connection to a key is gone.
    pub fn disconnected(&mut self, key: Key) {
        if self.neighbours.remove(&key).is_none() {
            return;
        }
        self.outbox.retain(|(to, _)| *to != key);
        match self.stage {
            Stage::Open | Stage::Drawing if self.is_host() => self.unseat(key),
            Stage::Open | Stage::Drawing if key == self.me.host => self.restart_join(),
            _ => {}
        }
    }

    /// Updates a connection's round-trip time and path, as the transport measured them.
    pub fn set_link(&mut self, link: Link) {
        if let Some(neighbour) = self.neighbours.get_mut(&link.key) {
            neighbour.link = link;
        }
    }

    /// Sets our own addresses, and sends them to the other members if they changed.
    pub fn set_contact(&mut self, contact: Contact) {
        if self.contacts.insert(self.me.key, contact.clone()).as_ref() != Some(&contact) {
            self.broadcast(&Message::Contact(contact));
        }
    }

    /// Handles a message. The transport has authenticated its sender, but the bytes are untrusted.
    pub fn receive(&mut self, from: Key, bytes: &[u8]) {
        let Some(neighbour) = self.neighbours.get_mut(&from) else { return };
        let is_host = from == self.me.host;
        if !is_host && !neighbour.messages.take(self.now) {
            return self.expel(from, Refusal::Misbehaved);
        }
        match Message::read(bytes, is_host || self.stage == Stage::Knocking) {
            _ if self.stage == Stage::Closed => {}
            Ok(Message::Chat(text)) => self.on_chat(from, text),
            Ok(Message::Rematch { match_id }) => self.on_rematch_request(from, match_id),
            Ok(Message::Contact(contact)) if self.name_of(from).is_some() => {
                self.is_table_stale |= self.contacts.insert(from, contact.clone()) != Some(contact);
            }
            Ok(Message::Hello(hello)) => self.on_hello(from, hello),
            Ok(message) if self.stage == Stage::Knocking => self.on_join_response(from, message),
            Ok(_) if !self.is_before_start() => {}
            Ok(message) if is_host => self.on_host_message(message),
            Ok(message) if self.is_host() => self.on_guest_message(from, message),
            Ok(_) => {}
            Err(DecodeError::Version(theirs)) if is_host && self.stage == Stage::Knocking => {
                self.fail(Failure::OtherVersion { theirs });
            }
            Err(DecodeError::Version(_)) => self.expel(from, Refusal::OtherVersion),
            Err(DecodeError::Malformed) if is_host && !self.has_started() => {
                self.fail(Failure::BadHost)
            }
            Err(DecodeError::Malformed) => self.expel(from, Refusal::Misbehaved),
        }
    }

    /// Carries out an order of the local player.
    pub fn order(&mut self, order: Order) -> Result<(), OrderError> {
        match order {
            Order::Chat(text) => self.send_chat(text.trim()),
            Order::Rematch => self.rematch(),
            Order::Pick(change) => self.pick(&change),
            _ if !self.is_before_start() => Err(OrderError::NotOpen),
            Order::Ready(is_ready) => {
                self.is_ready = is_ready;
                let plan_version = self.plan_version();
                self.send_to_host(Message::Ready { plan_version, is_ready });
                Ok(())
            }
            Order::Sit(seat) => {
                self.table.check_move(self.me.key, seat)?;
                self.send_to_host(Message::Sit(seat));
                Ok(())
            }
            _ if !self.is_host() => Err(OrderError::NotHost),
            Order::Bot(seat, level) => self.seat_bot(seat, level),
            Order::PickForBot(seat, change) => self.pick_for_bot(seat, &change),
            Order::Kick(seat) => self.kick(seat),
            Order::Configure(setup, options) => self.reconfigure(*setup, options),
            Order::Start => self.start_commit_reveal(),
        }
    }

    /// Advances the clock, and handles the timers that are due.
    pub fn tick(&mut self, now: Duration) {
        self.now += now.saturating_sub(std::mem::replace(&mut self.last_tick, now)).min(MAX_TICK);
        match self.stage {
            Stage::Knocking => self.check_join_timers(),
            Stage::Open => {
                self.report_links();
                if self.is_host() {
                    self.publish();
                }
            }
            Stage::Drawing => self.check_round_timeout(),
            Stage::Playing | Stage::Over | Stage::Closed => {}
        }
    }

    /// Reports that the local session's match has ended.
    pub fn finish(&mut self) {
        if self.stage == Stage::Playing {
            self.stage = Stage::Over;
        }
    }

    /// Sets whether the session of an ended match is still running and holds its result. While it
    /// is, a player who was absent at the end may rejoin to fetch the result.
    pub fn set_result_ready(&mut self, is_ready: bool) {
        self.has_result_ready = is_ready;
    }

    /// Leaves the lobby permanently. A host notifies its guests.
    pub fn close(&mut self) {
        if self.is_host() && self.stage != Stage::Playing {
            self.broadcast(&Message::Refused(Refusal::Closed));
        }
        self.stage = Stage::Closed;
    }

    /// The keys to stay connected to, each with its addresses if we are the side that dials. Any
    /// other key is a stranger, which may send [`MAX_STRANGER_BYTES`] at a time and is soon
    /// dropped.
    pub fn peers_to_connect(&self) -> impl Iterator<Item = (Key, Option<&Contact>)> {
        let dials = !(self.is_host() && self.is_before_start());
        let others = self.contacts.iter().filter(|(key, _)| **key != self.me.key);
        others.map(move |(key, contact)| (*key, dials.then_some(contact)))
    }

    /// The next message to send, and whom it is for.
    pub fn poll_transmit(&mut self) -> Option<(Key, Vec<u8>)> {
        self.outbox.pop_front()
    }

    /// The next event.
    pub fn poll_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    /// The lobby's current stage.
    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// Who sits where.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// The host's chosen setup and options. The setup has no player names and no seed yet.
    pub fn plan(&self) -> Option<(&Setup, Options)> {
        self.plan.as_ref().map(|(plan, _)| (&plan.setup, plan.options))
    }

    /// The inputs that the match continues from, if it is resumed.
    pub fn input_prefix(&self) -> Option<&InputPrefix> {
        self.plan.as_ref()?.0.prefix.as_ref()
    }

    /// Whether we have marked ourselves ready for the present plan.
    pub fn is_ready(&self) -> bool {
        self.is_ready
    }

    /// Whether we are the host.
    pub(crate) fn is_host(&self) -> bool {
        self.me.key == self.me.host
    }

    fn is_before_start(&self) -> bool {
        matches!(self.stage, Stage::Open | Stage::Drawing)
    }

    fn has_started(&self) -> bool {
        matches!(self.stage, Stage::Playing | Stage::Over)
    }

    fn accepts_rejoins(&self) -> bool {
        self.stage == Stage::Playing || self.stage == Stage::Over && self.has_result_ready
    }

    fn plan_version(&self) -> u32 {
        self.plan.as_ref().map_or(0, |(plan, _)| plan.plan_version)
    }

    fn own_contact(&self) -> Contact {
        self.contacts.get(&self.me.key).cloned().unwrap_or_default()
    }

    /// The name of a member of the lobby or of the match.
    fn name_of(&self, key: Key) -> Option<&str> {
        match self.has_started() {
            true => self.last_match_name_of(key),
            false => self.table.member(key).map(|member| member.name.as_str()),
        }
    }

    /// Reports our links to the host: at once when one is added or lost, and otherwise every
    /// second.
    fn report_links(&mut self) {
        let links = self.neighbours.values().map(|neighbour| neighbour.link);
        let links: Vec<_> = links.filter(|link| self.table.member(link.key).is_some()).collect();
        let keys: Vec<_> = links.iter().map(|link| link.key).collect();
        if keys != self.reported_links || self.now >= self.link_report_due {
            self.link_report_due = self.now + Duration::from_secs(1);
            self.reported_links = keys;
            self.send_to_host(Message::Links(links));
        }
    }

    /// Emits an event for each member who has joined or left since the last call.
    fn emit_table_events(&mut self) {
        let (old, new) = (&self.published, &self.table);
        let left = old.members().filter(|member| new.member(member.key).is_none());
        self.events.extend(left.map(|member| Event::Left { name: member.name.clone() }));
        let joined = new.members().filter(|member| old.member(member.key).is_none());
        self.events.extend(joined.map(|member| Event::Joined { name: member.name.clone() }));
        self.published = self.table.clone();
    }

    /// Sends a message to the host. A host handles its own messages in the same way as its guests'.
    fn send_to_host(&mut self, message: Message) {
        match self.is_host() {
            true => self.on_guest_message(self.me.key, message),
            false => self.send(self.me.host, &message),
        }
    }

    fn send(&mut self, to: Key, message: &Message) {
        if self.neighbours.contains_key(&to) {
            self.outbox.push_back((to, message.write()));
        }
    }

    fn broadcast(&mut self, message: &Message) {
        self.broadcast_to(message, Self::name_of);
    }

    /// Sends a message to each connected key for which `name_of` gives a name.
    fn broadcast_to(&mut self, message: &Message, name_of: fn(&Self, Key) -> Option<&str>) {
        let members = self.neighbours.keys().filter(|key| name_of(self, **key).is_some());
        let bytes = message.write();
        let copies: Vec<_> = members.map(|key| (*key, bytes.clone())).collect();
        self.outbox.extend(copies);
    }

    fn begin(&mut self, terms: Terms, is_running: bool) {
        self.contacts.retain(|key, _| terms.setup.peer_of(*key).is_some());
        self.events.push_back(Event::Start { terms: Box::new(terms.clone()), is_running });
        self.stage = Stage::Playing;
        self.terms = Some(terms);
        self.commit_reveal = None;
        self.waiting_for_rematch.clear();
        self.neighbours.values_mut().for_each(|neighbour| neighbour.has_been_answered = false);
        self.broadcast(&Message::Contact(self.own_contact()));
    }

    fn fail(&mut self, failure: Failure) {
        self.cancel_round();
        self.stage = Stage::Closed;
        self.events.push_back(Event::Closed(failure));
    }
}
