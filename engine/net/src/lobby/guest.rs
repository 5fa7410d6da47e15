//! The side of one who knocks, and then follows the host's table.

use std::time::Duration;

use gemlock_core::{Game, Key, MAX_PEERS};

use super::message::Hello;
use super::{
    Allowance, Contact, Entrant, Event, Failure, Lobby, Message, OrderError, Plan, Refusal, Stage,
    Table, Terms,
};

/// We give up after so long without an answer.
const PATIENCE: Duration = Duration::from_secs(8);

/// After one member's word that the match is over, the others have this long to say otherwise.
const SECOND_OPINION: Duration = Duration::from_secs(2);

/// A host who has not opened the lobby for a rematch is asked again after this long.
const REPEAT: Duration = Duration::from_millis(500);

pub(super) struct Knock {
    deadline: Duration,
    repeat_at: Option<Duration>,
    is_said_to_be_over: bool,
}

impl Knock {
    pub(super) fn new(now: Duration) -> Self {
        Self { deadline: now + PATIENCE, repeat_at: None, is_said_to_be_over: false }
    }
}

impl Lobby {
    /// Asks for a seat in the host's lobby, or for ours back in its match. `contacts` has the host,
    /// and the other members of the match if we know them.
    pub fn join<G: Game>(
        me: Entrant,
        contacts: impl IntoIterator<Item = (Key, Contact)>,
        now: Duration,
    ) -> Result<Self, OrderError> {
        let mut lobby = Self::new::<G>(me, now)?;
        lobby.contacts.extend(contacts);
        lobby.plans = Allowance::PLANS.doubled();
        Ok(lobby)
    }

    pub(super) fn knock_again(&mut self) {
        self.call_off();
        (self.stage, self.knock, self.is_ready) = (Stage::Knocking, Knock::new(self.now), false);
        (self.table, self.published) = (Table::default(), Table::default());
    }

    pub(super) fn greet(&mut self, key: Key) {
        let hello = Hello {
            proof: self.me.pass.prove(self.me.key, key),
            name: self.me.name.clone(),
            revision: self.revision,
            contact: self.own_contact(),
            run: self.run(),
            finished: self.terms.as_ref().map(|terms| terms.setup.match_id),
        };
        self.send(key, &Message::Hello(hello));
    }

    /// Tells this run of the program from others with the same key. It gives away nothing of the entropy.
    fn run(&self) -> u64 {
        let digest = blake3::derive_key("gemlock 1 lobby run", &self.me.entropy);
        u64::from_le_bytes(*digest.first_chunk().expect("a digest has 32 bytes"))
    }

    pub(super) fn keep_knocking(&mut self) {
        if self.knock.repeat_at.take_if(|at| self.now >= *at).is_some() {
            self.greet(self.me.host);
        }
        if self.now >= self.knock.deadline {
            let is_first_knock = self.plan.is_none() && self.terms.is_none();
            let has_ticket = is_first_knock && self.company().any(|(key, _)| key != self.me.host);
            self.fail(match self.knock.is_said_to_be_over {
                true => Failure::Refused(Refusal::Over),
                false if has_ticket || self.is_host() => Failure::Deserted,
                false => Failure::Unreachable,
            });
        }
    }

    pub(super) fn hear_answer(&mut self, from: Key, message: Message) {
        let is_known = self.contacts.contains_key(&from);
        let is_host = from == self.me.host;
        match message {
            Message::Summons { proof }
                if !is_known
                    && self.company().count() < MAX_PEERS - 1
                    && self.me.pass.is_proven(proof, from, self.me.key) =>
            {
                self.contacts.insert(from, Contact::default());
                self.greet(from);
            }
            Message::Resume { terms, contacts } if is_known => self.resume(from, *terms, contacts),
            Message::Refused(Refusal::Over) if is_known => {
                self.knock.is_said_to_be_over = true;
                self.knock.deadline = self.knock.deadline.min(self.now + SECOND_OPINION);
            }
            Message::Refused(refusal) if is_host => self.fail(Failure::Refused(refusal)),
            Message::Wait if is_host && self.terms.is_some() => {
                self.knock = Knock { repeat_at: Some(self.now + REPEAT), ..Knock::new(self.now) };
            }
            Message::Plan(plan) if is_host => {
                self.stage = Stage::Open;
                self.reported.0 = self.now;
                self.send(from, &Message::Contact(self.own_contact()));
                self.adopt(*plan);
            }
            _ => {}
        }
    }

    fn resume(&mut self, from: Key, terms: Terms, contacts: Vec<(Key, Contact)>) {
        let has = |key| terms.setup.peer_of(key).is_some();
        let is_new = self.terms.as_ref() != Some(&terms);
        if is_new && [from, self.me.key, self.me.host].into_iter().all(has) && terms.is_sealed() {
            self.contacts.extend(contacts.into_iter().filter(|(key, _)| *key != self.me.key));
            self.begin(terms, true);
        }
    }

    pub(super) fn hear_host(&mut self, message: Message) {
        match message {
            Message::Plan(plan) => self.adopt(*plan),
            Message::Table { table, contacts } => self.follow(table, contacts),
            Message::Refused(refusal) => self.fail(Failure::Refused(refusal)),
            Message::Draw { round } => self.enter_draw(round),
            Message::Commitments(commitments) => self.reveal(&commitments),
            Message::Shares(shares) => self.settle(&shares),
            Message::CallOff => self.call_off(),
            _ => {}
        }
    }

    fn adopt(&mut self, plan: Plan) {
        self.call_off();
        if !self.plans.take(self.now) {
            return self.fail(Failure::BadHost);
        }
        match (self.self_test)(&plan) {
            Ok(hash) => {
                self.tell_host(Message::Tested { edition: plan.edition, hash });
                (self.plan, self.is_ready) = (Some((plan, hash)), false);
                self.events.push_back(Event::Planned);
            }
            Err(problem) => self.fail(Failure::Unplayable(problem.to_string())),
        }
    }

    fn follow(&mut self, table: Table, contacts: Vec<(Key, Contact)>) {
        if table.seat_of(self.me.key).is_none() || table.member(self.me.host).is_none() {
            return self.fail(Failure::BadHost);
        }
        self.call_off();
        self.contacts.extend(contacts.into_iter().filter(|(key, _)| *key != self.me.key));
        self.contacts.retain(|key, _| table.member(*key).is_some());
        self.table = table;
        self.note_table();
    }
}
