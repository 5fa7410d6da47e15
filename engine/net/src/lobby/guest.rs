//! The guest's side: it asks to join, and then mirrors the host's plan and table.

use std::time::Duration;

use gemlock_core::{Game, Key, MAX_PEERS};

use super::message::Hello;
use super::plan::MAX_PREFIX_BYTES;
use super::{
    Contact, Event, Failure, Lobby, LocalMember, Message, OrderError, Plan, Refusal, Stage, Table,
    Terms, allowance,
};

/// A join attempt fails after this long without a response.
const JOIN_TIMEOUT: Duration = Duration::from_secs(8);

/// The inputs of a resumed match may take this long for each byte on top of that. It allows for a
/// host that sends them to seven guests at once over 2 Mbit/s.
const TIME_PER_BYTE: Duration = Duration::from_micros(28);

/// After one member reports that the match is over, the others have this long to let us rejoin.
const MATCH_OVER_GRACE: Duration = Duration::from_secs(2);

/// How long to wait before asking again, while the host has not reopened the lobby for a rematch.
const REMATCH_RETRY_INTERVAL: Duration = Duration::from_millis(500);

pub(super) struct JoinAttempt {
    deadline: Duration,
    retry_at: Option<Duration>,
    was_reported_over: bool,
    is_extended: bool,
}

impl JoinAttempt {
    pub(super) fn new(now: Duration) -> Self {
        Self {
            deadline: now + JOIN_TIMEOUT,
            retry_at: None,
            was_reported_over: false,
            is_extended: false,
        }
    }
}

impl Lobby {
    /// Asks for a seat in the host's lobby, or to rejoin its match. `contacts` has the host, and
    /// the other members of the match if we know them.
    pub fn join<G: Game>(
        me: LocalMember,
        contacts: impl IntoIterator<Item = (Key, Contact)>,
        now: Duration,
    ) -> Result<Self, OrderError> {
        let mut lobby = Self::new::<G>(me, now)?;
        lobby.contacts.extend(contacts);
        lobby.plans = allowance::PLANS.doubled();
        Ok(lobby)
    }

    /// Spares the members of a resumed match from sending its inputs to a player who has them.
    pub fn remember(&mut self, terms: &Terms) {
        self.remembered = terms.prefix.clone().map(|prefix| (terms.setup.match_id, prefix));
    }

    pub(super) fn restart_join(&mut self) {
        self.cancel_round();
        self.stage = Stage::Knocking;
        self.join_attempt = JoinAttempt::new(self.now);
        self.is_ready = false;
        self.table = Table::default();
        self.published = Table::default();
    }

    pub(super) fn send_hello(&mut self, key: Key) {
        let hello = Hello {
            proof: self.me.pass.prove(self.me.key, key),
            name: self.me.name.clone(),
            revision: self.revision,
            contact: self.own_contact(),
            incarnation: self.incarnation(),
            finished: self.terms.as_ref().map(|terms| terms.setup.match_id),
            remembered: self.remembered.as_ref().map(|(match_id, _)| *match_id),
        };
        self.send(key, &Message::Hello(hello));
    }

    /// Distinguishes this process from others with the same key. It reveals nothing about the
    /// entropy.
    fn incarnation(&self) -> u64 {
        let digest = blake3::derive_key("gemlock 1 lobby run", &self.me.entropy);
        u64::from_le_bytes(*digest.first_chunk().expect("a digest has 32 bytes"))
    }

    pub(super) fn check_join_timers(&mut self) {
        if self.join_attempt.retry_at.take_if(|at| self.now >= *at).is_some() {
            self.send_hello(self.me.host);
        }
        if self.now >= self.join_attempt.deadline {
            let is_first_attempt = self.plan.is_none() && self.terms.is_none();
            let has_ticket =
                is_first_attempt && self.peers_to_connect().any(|(key, _)| key != self.me.host);
            self.fail(match self.join_attempt.was_reported_over {
                true => Failure::Refused(Refusal::Over),
                false if has_ticket || self.is_host() => Failure::Deserted,
                false => Failure::Unreachable,
            });
        }
    }

    pub(super) fn on_join_response(&mut self, from: Key, message: Message) {
        let is_known = self.contacts.contains_key(&from);
        let is_host = from == self.me.host;
        match message {
            Message::RejoinOffer { proof }
                if !is_known
                    && self.peers_to_connect().count() < MAX_PEERS - 1
                    && self.me.pass.is_proven(proof, from, self.me.key) =>
            {
                self.contacts.insert(from, Contact::default());
                self.send_hello(from);
            }
            Message::Resume { terms, contacts } if is_known => {
                self.on_resume(from, *terms, contacts)
            }
            Message::Coming { bytes } if is_known && !self.join_attempt.is_extended => {
                self.join_attempt.is_extended = true;
                self.join_attempt.deadline += TIME_PER_BYTE * bytes.min(MAX_PREFIX_BYTES as u32);
            }
            Message::Refused(Refusal::Over) if is_known => {
                self.join_attempt.was_reported_over = true;
                self.join_attempt.deadline =
                    self.join_attempt.deadline.min(self.now + MATCH_OVER_GRACE);
            }
            Message::Refused(refusal) if is_host => self.fail(Failure::Refused(refusal)),
            Message::Wait if is_host && self.terms.is_some() => {
                self.join_attempt = JoinAttempt {
                    retry_at: Some(self.now + REMATCH_RETRY_INTERVAL),
                    ..JoinAttempt::new(self.now)
                };
            }
            Message::Plan(plan) if is_host => {
                self.stage = Stage::Open;
                self.link_report_due = self.now;
                self.send(from, &Message::Contact(self.own_contact()));
                self.on_plan(*plan);
            }
            _ => {}
        }
    }

    fn on_resume(&mut self, from: Key, mut terms: Terms, contacts: Vec<(Key, Contact)>) {
        if let Some((_, prefix)) =
            self.remembered.as_ref().filter(|it| it.0 == terms.setup.match_id)
        {
            terms.prefix = Some(prefix.clone());
        }
        let has = |key| terms.setup.peer_of(key).is_some();
        let is_new = self.terms.as_ref() != Some(&terms);
        if is_new && [from, self.me.key, self.me.host].into_iter().all(has) && terms.has_valid_id()
        {
            self.contacts.extend(contacts.into_iter().filter(|(key, _)| *key != self.me.key));
            self.begin(terms, true);
        }
    }

    pub(super) fn on_host_message(&mut self, message: Message) {
        match message {
            Message::Plan(plan) => self.on_plan(*plan),
            Message::Table { table, contacts } => self.on_table(table, contacts),
            Message::Refused(refusal) => self.fail(Failure::Refused(refusal)),
            Message::StartRound { round } => self.commit_share(round),
            Message::Commitments(commitments) => self.reveal(&commitments),
            Message::Shares(shares) => self.finish_round(&shares),
            Message::CancelRound => self.cancel_round(),
            _ => {}
        }
    }

    fn on_plan(&mut self, plan: Plan) {
        self.cancel_round();
        if !self.plans.take(self.now) {
            return self.fail(Failure::BadHost);
        }
        match (self.self_test)(&plan) {
            Ok(hash) => {
                let plan_version = plan.plan_version;
                self.plan = Some((plan, hash));
                self.is_ready = false;
                self.events.push_back(Event::Planned);
                self.renew_wish();
                self.send_to_host(Message::Tested { plan_version, hash });
            }
            Err(problem) => self.fail(Failure::Unplayable(problem.to_string())),
        }
    }

    fn on_table(&mut self, table: Table, contacts: Vec<(Key, Contact)>) {
        if table.seat_of(self.me.key).is_none() || table.member(self.me.host).is_none() {
            return self.fail(Failure::BadHost);
        }
        self.cancel_round();
        self.contacts.extend(contacts.into_iter().filter(|(key, _)| *key != self.me.key));
        self.contacts.retain(|key, _| table.member(*key).is_some());
        self.table = table;
        self.emit_table_events();
    }
}
