//! Gathers the players of a match, and has them agree on its terms and on a fair seed.
//!
//! The host keeps the [`Table`] and sends it to its guests. Chat and addresses go straight from one
//! member to another. `docs/online.md` describes the protocol and lists its bounds.

mod allowance;
mod chat;
mod contact;
mod draw;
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

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use gemlock_core::replay::Past;
use gemlock_core::{Game, Hash, Key, Setup};

use self::allowance::Allowance;
pub use self::contact::Contact;
use self::draw::Draw;
pub use self::error::{Failure, OrderError, Refusal};
pub use self::event::{Event, Order, Stage};
use self::guest::Knock;
use self::message::{Flaw, Message};
pub use self::message::{MAX_CHAT_BYTES, MAX_MESSAGE_BYTES, MAX_STRANGER_BYTES, PROTOCOL_VERSION};
pub use self::pass::{Pass, Proof};
pub use self::plan::Terms;
use self::plan::{Plan, PlanError};
pub use self::roster::{Roster, RosterError};
pub use self::table::{Link, Member, Obstacle, Place, Table};
use crate::Options;

/// How often a driver should call [`Lobby::tick`].
pub const TICK: Duration = Duration::from_millis(100);

/// The lobby's clock moves on by this much at most in one tick. So a program that wakes from sleep
/// calls again before any of its deadlines pass.
const MAX_TICK: Duration = Duration::from_secs(1);

type WritePlan = fn(Setup, Options, Option<Past>, u32) -> Result<Plan, PlanError>;

/// Who enters a lobby, and with what.
#[derive(Clone, Debug)]
pub struct Entrant {
    /// Our public key.
    pub key: Key,
    /// What we want to be called.
    pub name: String,
    /// The host's key, which may be our own.
    pub host: Key,
    /// The secret of the invite.
    pub pass: Pass,
    /// If we host: the only keys that get in, and their names.
    pub roster: Option<Roster>,
    /// Fresh random bytes, from which our shares of the seeds are made.
    pub entropy: [u8; 32],
}

/// One member's side of a lobby, from the first knock to the last rematch.
///
/// Messages need a reliable, ordered channel to each connected key. The calling order:
///
/// 1. Report each [`connected`](Self::connected) and [`disconnected`](Self::disconnected) key,
///    [`receive`](Self::receive) each message, pass on each [`order`](Self::order), and
///    [`tick`](Self::tick) every [`TICK`].
/// 2. After each of those, keep connections to the [`company`](Self::company), send what
///    [`poll_transmit`](Self::poll_transmit) gives, and take every
///    [`poll_event`](Self::poll_event).
/// 3. On [`Event::Start`], run a [`Session`](crate::Session). Call [`finish`](Self::finish) at its
///    end.
pub struct Lobby {
    me: Entrant,
    revision: u16,
    write_plan: WritePlan,
    self_test: fn(&Plan) -> Result<Hash, PlanError>,
    /// The length of our ticks so far, and the driver's time at the last.
    now: Duration,
    last_tick: Duration,
    stage: Stage,
    neighbours: BTreeMap<Key, Neighbour>,
    /// Where we and the members can be reached.
    contacts: BTreeMap<Key, Contact>,
    /// What is to be played, and the hash that its self-test gave here.
    plan: Option<(Plan, Hash)>,
    table: Table,
    /// The table as events have told of it and, if we host, as the guests have it.
    published: Table,
    /// Whether the guests lack something that `published` does not show, such as an address.
    has_news: bool,
    /// The match that runs, or ran last.
    terms: Option<Terms>,
    knock: Knock,
    draw: Option<Draw>,
    draws: u32,
    /// Our own ready mark. A host cannot set it for us.
    is_ready: bool,
    kicked: VecDeque<Key>,
    /// The runs of guests' programs that have knocked, the newest first.
    runs: VecDeque<(Key, u64)>,
    /// Whether the match has ended here, and its session can still hand out the result.
    has_result_ready: bool,
    /// Who has asked for a rematch, perhaps ourselves.
    waiting_for_rematch: BTreeSet<Key>,
    reported: (Duration, Vec<Key>),
    chat: Allowance,
    plans: Allowance,
    outbox: VecDeque<(Key, Vec<u8>)>,
    events: VecDeque<Event>,
}

/// A key that we have a connection to.
struct Neighbour {
    link: Link,
    messages: Allowance,
    chat: Allowance,
    has_been_answered: bool,
}

impl Neighbour {
    /// A connection gets one refusal, or one copy of the terms, however often it asks.
    fn may_be_answered(&mut self) -> bool {
        !std::mem::replace(&mut self.has_been_answered, true)
    }
}

impl Lobby {
    fn new<G: Game>(mut me: Entrant, now: Duration) -> Result<Self, OrderError> {
        me.name = table::check_name(&me.name).ok_or(OrderError::Name)?;
        Ok(Self {
            me,
            revision: G::REVISION,
            write_plan: Plan::write::<G>,
            self_test: Plan::self_test::<G>,
            now,
            last_tick: now,
            stage: Stage::Knocking,
            neighbours: BTreeMap::new(),
            contacts: BTreeMap::new(),
            plan: None,
            table: Table::default(),
            published: Table::default(),
            has_news: false,
            terms: None,
            knock: Knock::new(now),
            draw: None,
            draws: 0,
            is_ready: false,
            kicked: VecDeque::new(),
            runs: VecDeque::new(),
            has_result_ready: false,
            waiting_for_rematch: BTreeSet::new(),
            reported: (now, Vec::new()),
            chat: Allowance::CHAT,
            plans: Allowance::PLANS,
            outbox: VecDeque::new(),
            events: VecDeque::new(),
        })
    }

    /// A new connection to a key, which the transport vouches for. It replaces any earlier one.
    pub fn connected(&mut self, key: Key) {
        self.disconnected(key);
        let neighbour = Neighbour {
            link: Link { key, round_trip_ms: 0, is_direct: true },
            messages: Allowance::MESSAGES,
            chat: Allowance::CHAT.doubled(),
            has_been_answered: false,
        };
        self.neighbours.insert(key, neighbour);
        match self.stage {
            Stage::Knocking if self.company().any(|(known, _)| known == key) => self.greet(key),
            _ if self.takes_players_back() && self.name_of(key).is_some() => {
                let proof = self.me.pass.prove(self.me.key, key);
                self.send(key, &Message::Summons { proof });
                self.send(key, &Message::Contact(self.own_contact()));
            }
            _ => {}
        }
        self.repeat_rematch_request(key);
    }

    /// The connection to a key is gone.
    pub fn disconnected(&mut self, key: Key) {
        if self.neighbours.remove(&key).is_none() {
            return;
        }
        self.outbox.retain(|(to, _)| *to != key);
        match self.stage {
            Stage::Open | Stage::Drawing if self.is_host() => self.unseat(key),
            Stage::Open | Stage::Drawing if key == self.me.host => self.knock_again(),
            _ => {}
        }
    }

    /// What the transport has measured of a connection.
    pub fn measured(&mut self, link: Link) {
        if let Some(neighbour) = self.neighbours.get_mut(&link.key) {
            neighbour.link = link;
        }
    }

    /// Where we can be reached now.
    pub fn moved(&mut self, contact: Contact) {
        if self.contacts.insert(self.me.key, contact.clone()).as_ref() != Some(&contact) {
            self.broadcast(&Message::Contact(contact));
        }
    }

    /// Takes in a message. The transport vouches for its sender; the bytes may be anything.
    pub fn receive(&mut self, from: Key, bytes: &[u8]) {
        let Some(neighbour) = self.neighbours.get_mut(&from) else { return };
        let is_host = from == self.me.host;
        if !is_host && !neighbour.messages.take(self.now) {
            return self.expel(from, Refusal::Misbehaved);
        }
        match Message::read(bytes, is_host || self.stage == Stage::Knocking) {
            _ if self.stage == Stage::Closed => {}
            Ok(Message::Chat(text)) => self.hear_chat(from, text),
            Ok(Message::Rematch { match_id }) => self.hear_rematch_request(from, match_id),
            Ok(Message::Contact(contact)) if self.name_of(from).is_some() => {
                self.has_news |= self.contacts.insert(from, contact.clone()) != Some(contact);
            }
            Ok(Message::Hello(hello)) => self.answer(from, hello),
            Ok(message) if self.stage == Stage::Knocking => self.hear_answer(from, message),
            Ok(_) if !self.is_gathering() => {}
            Ok(message) if is_host => self.hear_host(message),
            Ok(message) if self.is_host() => self.hear_guest(from, message),
            Ok(_) => {}
            Err(Flaw::Version(theirs)) if is_host && self.stage == Stage::Knocking => {
                self.fail(Failure::OtherVersion { theirs });
            }
            Err(Flaw::Version(_)) => self.expel(from, Refusal::OtherVersion),
            Err(Flaw::Malformed) if is_host && !self.has_started() => self.fail(Failure::BadHost),
            Err(Flaw::Malformed) => self.expel(from, Refusal::Misbehaved),
        }
    }

    /// Does what a person asks, or says why not.
    pub fn order(&mut self, order: Order) -> Result<(), OrderError> {
        match order {
            Order::Chat(text) => self.say(text.trim()),
            Order::Rematch => self.rematch(),
            _ if !self.is_gathering() => Err(OrderError::NotOpen),
            Order::Ready(is_ready) => {
                self.is_ready = is_ready;
                let edition = self.edition();
                self.tell_host(Message::Ready { edition, is_ready });
                Ok(())
            }
            Order::Sit(seat) => {
                self.table.check_move(self.me.key, seat)?;
                self.tell_host(Message::Sit(seat));
                Ok(())
            }
            _ if !self.is_host() => Err(OrderError::NotHost),
            Order::Bot(seat, level) => self.seat_bot(seat, level),
            Order::Kick(seat) => self.kick(seat),
            Order::Configure(setup, options) => self.reconfigure(*setup, options),
            Order::Start => self.open_draw(),
        }
    }

    /// Moves the clock on, and does what is due.
    pub fn tick(&mut self, now: Duration) {
        self.now += now.saturating_sub(std::mem::replace(&mut self.last_tick, now)).min(MAX_TICK);
        match self.stage {
            Stage::Knocking => self.keep_knocking(),
            Stage::Open => {
                self.report_links();
                if self.is_host() {
                    self.publish();
                }
            }
            Stage::Drawing => self.mind_draw(),
            Stage::Playing | Stage::Over | Stage::Closed => {}
        }
    }

    /// The match has ended here.
    pub fn finish(&mut self) {
        if self.stage == Stage::Playing {
            self.stage = Stage::Over;
        }
    }

    /// Says whether the session of a match that has ended still ticks with its result. For so long,
    /// a player who was away at the end is taken back to fetch that.
    pub fn set_result_ready(&mut self, is_ready: bool) {
        self.has_result_ready = is_ready;
    }

    /// Leaves for good. A host tells its guests.
    pub fn close(&mut self) {
        if self.is_host() && self.stage != Stage::Playing {
            self.broadcast(&Message::Refused(Refusal::Closed));
        }
        self.stage = Stage::Closed;
    }

    /// The keys to keep connections to, each with where to dial it if that is for us to do. Anyone
    /// else is a stranger, who may send [`MAX_STRANGER_BYTES`] at a time and is soon dropped.
    pub fn company(&self) -> impl Iterator<Item = (Key, Option<&Contact>)> {
        let dials = !(self.is_host() && self.is_gathering());
        let others = self.contacts.iter().filter(|(key, _)| **key != self.me.key);
        others.map(move |(key, contact)| (*key, dials.then_some(contact)))
    }

    /// The next message to send, and whom it is for.
    pub fn poll_transmit(&mut self) -> Option<(Key, Vec<u8>)> {
        self.outbox.pop_front()
    }

    /// The next thing that happened.
    pub fn poll_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    /// Where the lobby stands.
    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// Who sits where.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// What is to be played. The setup has no players' names and no seed yet.
    pub fn plan(&self) -> Option<(&Setup, Options)> {
        self.plan.as_ref().map(|(plan, _)| (&plan.setup, plan.options))
    }

    /// What the match plays on from, if it is resumed.
    pub fn past(&self) -> Option<&Past> {
        self.plan.as_ref()?.0.past.as_ref()
    }

    /// Whether we have marked ourselves ready for the present plan.
    pub fn is_ready(&self) -> bool {
        self.is_ready
    }

    /// Whether we are the host.
    pub(crate) fn is_host(&self) -> bool {
        self.me.key == self.me.host
    }

    fn is_gathering(&self) -> bool {
        matches!(self.stage, Stage::Open | Stage::Drawing)
    }

    fn has_started(&self) -> bool {
        matches!(self.stage, Stage::Playing | Stage::Over)
    }

    fn takes_players_back(&self) -> bool {
        self.stage == Stage::Playing || self.stage == Stage::Over && self.has_result_ready
    }

    fn edition(&self) -> u32 {
        self.plan.as_ref().map_or(0, |(plan, _)| plan.edition)
    }

    fn own_contact(&self) -> Contact {
        self.contacts.get(&self.me.key).cloned().unwrap_or_default()
    }

    /// The name of a member of the lobby or of the match.
    fn name_of(&self, key: Key) -> Option<&str> {
        match self.has_started() {
            true => self.former_name_of(key),
            false => self.table.member(key).map(|member| member.name.as_str()),
        }
    }

    /// Tells the host of our links: at once when one comes or goes, and else every second.
    fn report_links(&mut self) {
        let links = self.neighbours.values().map(|neighbour| neighbour.link);
        let links: Vec<_> = links.filter(|link| self.table.member(link.key).is_some()).collect();
        let keys: Vec<_> = links.iter().map(|link| link.key).collect();
        if keys != self.reported.1 || self.now >= self.reported.0 {
            self.reported = (self.now + Duration::from_secs(1), keys);
            self.tell_host(Message::Links(links));
        }
    }

    /// Reports who has come and gone since the last call.
    fn note_table(&mut self) {
        let (old, new) = (&self.published, &self.table);
        let left = old.members().filter(|member| new.member(member.key).is_none());
        self.events.extend(left.map(|member| Event::Left { name: member.name.clone() }));
        let joined = new.members().filter(|member| old.member(member.key).is_none());
        self.events.extend(joined.map(|member| Event::Joined { name: member.name.clone() }));
        self.published = self.table.clone();
    }

    /// A host is also a member, and takes its own word as it takes its guests'.
    fn tell_host(&mut self, message: Message) {
        match self.is_host() {
            true => self.hear_guest(self.me.key, message),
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

    /// Sends a message to each neighbour that has a name.
    fn broadcast_to(&mut self, message: &Message, name_of: fn(&Self, Key) -> Option<&str>) {
        let members = self.neighbours.keys().filter(|key| name_of(self, **key).is_some());
        let bytes = message.write();
        let copies: Vec<_> = members.map(|key| (*key, bytes.clone())).collect();
        self.outbox.extend(copies);
    }

    fn begin(&mut self, terms: Terms, is_running: bool) {
        self.contacts.retain(|key, _| terms.setup.peer_of(*key).is_some());
        self.events.push_back(Event::Start { terms: Box::new(terms.clone()), is_running });
        (self.stage, self.terms, self.draw) = (Stage::Playing, Some(terms), None);
        self.waiting_for_rematch.clear();
        self.neighbours.values_mut().for_each(|neighbour| neighbour.has_been_answered = false);
        self.broadcast(&Message::Contact(self.own_contact()));
    }

    fn fail(&mut self, failure: Failure) {
        self.call_off();
        self.stage = Stage::Closed;
        self.events.push_back(Event::Closed(failure));
    }
}
