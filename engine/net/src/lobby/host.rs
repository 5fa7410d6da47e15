//! The host's side: it handles join requests and owns the table.

use std::time::Duration;

use gemlock_core::replay::InputPrefix;
use gemlock_core::{BotLevel, Game, Key, Player, Seat, Setup, StateHash};

use super::message::Hello;
use super::{
    Contact, Event, Lobby, LocalMember, Member, Message, OrderError, Place, PlanError, Refusal,
    Stage, Table, Terms,
};
use crate::Options;

/// The most kicked keys that are remembered. A new one evicts the oldest.
const MAX_KICKED: usize = 256;

/// The most incarnations of guests that are remembered. A new one evicts the oldest.
const MAX_INCARNATIONS: usize = 256;

impl Lobby {
    /// Opens a lobby for a setup, whose seed and players are replaced at the start. We take seat 0,
    /// or none as a referee.
    pub fn host<G: Game>(
        me: LocalMember,
        setup: Setup,
        options: Options,
        is_referee: bool,
        now: Duration,
    ) -> Result<Self, OrderError> {
        let mut lobby = Self::without_plan::<G>(me, is_referee, now)?;
        lobby.configure(setup, options, None)?;
        Ok(lobby)
    }

    /// Opens a lobby that resumes a match of this setup from an input prefix. Each key gets its old
    /// seat, and seats that had no key get bots.
    pub fn host_resumed<G: Game>(
        me: LocalMember,
        setup: Setup,
        prefix: InputPrefix,
        options: Options,
        is_referee: bool,
        now: Duration,
    ) -> Result<Self, OrderError> {
        let mut lobby = Self::without_plan::<G>(me, is_referee, now)?;
        let own_key = lobby.me.key;
        let keys = prefix.keys().to_vec();
        // It is a new match, even if its inputs come from an old replay.
        let setup = Setup { state_hash: StateHash::Tree, ..setup };
        lobby.configure(setup, options, Some(prefix))?;
        if let Some((from, to)) = lobby.table.seat_of(own_key).zip(lobby.former_seat(own_key)) {
            lobby.table.places.swap(from.index(), to.index());
        }
        for (place, key) in lobby.table.places.iter_mut().zip(keys) {
            if *place == Place::Open && key.is_none() {
                *place = Place::Bot(BotLevel::Normal);
            }
        }
        Ok(lobby)
    }

    /// An open lobby with only its host in it.
    fn without_plan<G: Game>(
        me: LocalMember,
        is_referee: bool,
        now: Duration,
    ) -> Result<Self, OrderError> {
        let mut lobby = Self::new::<G>(LocalMember { host: me.key, ..me }, now)?;
        let name =
            lobby.listed_name(lobby.me.key, &lobby.me.name).ok_or(OrderError::NotOnRoster)?;
        let own = Member::new(lobby.me.key, name);
        match is_referee {
            true => lobby.table.referee = Some(own),
            false => lobby.table.places.push(Place::Taken(own)),
        }
        lobby.stage = Stage::Open;
        Ok(lobby)
    }

    pub(super) fn reconfigure(&mut self, setup: Setup, options: Options) -> Result<(), OrderError> {
        let prefix = self.input_prefix().cloned();
        let is_alike = |(old, _): (&Setup, _)| {
            setup.players.len() == old.players.len()
                && *old == Setup { players: old.players.clone(), ..setup.clone() }
        };
        if prefix.is_some() && !self.plan().is_some_and(is_alike) {
            return Err(OrderError::Unplayable(
                "a resumed match keeps its mode, seats and rules".into(),
            ));
        }
        self.configure(setup, options, prefix)
    }

    /// Where a key sat in the match that is resumed, or else in the last one here.
    fn former_seat(&self, key: Key) -> Option<Seat> {
        match self.input_prefix().map(InputPrefix::keys) {
            Some(keys) => Seat::all(keys.len()).find(|seat| keys[seat.index()] == Some(key)),
            None => self.terms.as_ref()?.setup.peer_of(key)?.seat(),
        }
    }

    fn configure(
        &mut self,
        setup: Setup,
        options: Options,
        prefix: Option<InputPrefix>,
    ) -> Result<(), OrderError> {
        let table = self.table.resized(setup.players.len())?;
        if !self.plans.take(self.now) {
            return Err(OrderError::TooFast);
        }
        let plan = (self.build_plan)(setup, options, prefix, self.plan_version() + 1);
        let unplayable = |error: PlanError| OrderError::Unplayable(error.to_string());
        let plan = plan.map_err(unplayable)?;
        let hash = (self.self_test)(&plan).map_err(unplayable)?;
        self.cancel_round();
        self.table = table;
        self.is_ready = false;
        for member in self.table.members_mut() {
            member.is_ready = false;
            member.is_tested = member.key == self.me.key;
        }
        self.broadcast(&Message::Plan(Box::new(plan.clone())));
        self.plan = Some((plan, hash));
        self.events.push_back(Event::Planned);
        self.renew_wish();
        self.arrange_lineup();
        Ok(())
    }

    pub(super) fn seat_bot(&mut self, seat: Seat, bot: Option<BotLevel>) -> Result<(), OrderError> {
        if self.table.place(seat)?.member().is_some() {
            return Err(OrderError::SeatTaken(seat));
        }
        self.cancel_round();
        self.table.places[seat.index()] = bot.map_or(Place::Open, Place::Bot);
        Ok(())
    }

    pub(super) fn kick(&mut self, seat: Seat) -> Result<(), OrderError> {
        let guest = self.table.place(seat)?.member().filter(|member| member.key != self.me.key);
        let key = guest.ok_or(OrderError::NoGuest(seat))?.key;
        self.kicked.truncate(MAX_KICKED - 1);
        self.kicked.push_front(key);
        self.expel(key, Refusal::Kicked);
        Ok(())
    }

    /// Opens the lobby again with the plan, the bots and our own place of the last match.
    pub(super) fn reopen(&mut self, Terms { setup, options, .. }: Terms) -> Result<(), OrderError> {
        let own = |player: &Player| {
            let is_ours = player.key == Some(self.me.key);
            is_ours.then(|| Member::new(self.me.key, player.name.clone()))
        };
        let place = |(player, level): (&Player, _)| match player.key {
            Some(_) => own(player).map_or(Place::Open, Place::Taken),
            None => Place::Bot(level),
        };
        let places = setup.players.iter().zip(options.bots).map(place).collect();
        let referee = setup.referee.as_ref().and_then(own);
        self.table = Table { places, referee, ..Table::default() };
        self.stage = Stage::Open;
        self.published = Table::default();
        self.contacts.retain(|key, _| *key == self.me.key);
        self.neighbours.values_mut().for_each(|neighbour| neighbour.has_been_answered = false);
        // A resumed match kept its original rules revision. The rematch uses this build's.
        let setup = Setup { revision: self.revision, ..setup };
        let result = self.configure(setup, options, None);
        if result.is_err() {
            self.stage = Stage::Over;
        }
        result
    }

    /// Handles a join request. Once the match runs, every member handles those of rejoining
    /// players.
    pub(super) fn on_hello(&mut self, from: Key, hello: Hello) {
        let is_proven = |pass: super::Pass| pass.is_proven(hello.proof, from, self.me.key);
        let verdict = if is_proven(self.me.pass.for_spectators()) {
            Err(Refusal::Spectator)
        } else if !is_proven(self.me.pass) {
            Err(Refusal::WrongInvite)
        } else if self.has_started() {
            self.readmit(from, hello)
        } else if self.is_host() && self.is_before_start() {
            self.admit(from, hello)
        } else {
            Ok(())
        };
        if let Err(refusal) = verdict {
            self.expel(from, refusal);
        }
    }

    fn admit(&mut self, key: Key, hello: Hello) -> Result<(), Refusal> {
        self.check_incarnation(key, hello.incarnation)?;
        let Some((plan, _)) = &self.plan else { return Ok(()) };
        if self.table.member(key).is_some() {
            return Ok(());
        }
        if self.neighbours.get(&key).is_some_and(|neighbour| neighbour.has_been_answered) {
            return Ok(());
        }
        if self.kicked.contains(&key) {
            return Err(Refusal::Kicked);
        }
        let name = self.listed_name(key, &hello.name).ok_or(Refusal::NotOnRoster)?;
        if hello.revision < plan.setup.revision {
            return Err(Refusal::OlderRules { needed: plan.setup.revision, found: hello.revision });
        }
        let former =
            self.former_seat(key).filter(|seat| self.table.place(*seat) == Ok(&Place::Open));
        let seat = former.or(self.table.open_seat()).ok_or(Refusal::Full)?;
        let (coming, welcome) =
            (announce(plan.prefix.as_ref()), Message::Plan(Box::new(plan.clone())));
        let member = Member::new(key, self.table.distinct_name(&name));
        self.table.places[seat.index()] = Place::Taken(member);
        self.contacts.insert(key, hello.contact);
        for message in coming.iter().chain([&welcome]) {
            self.send(key, message);
        }
        // The guest may have gone and come back since the table was last sent.
        self.is_table_stale = true;
        self.publish();
        Ok(())
    }

    /// Refuses an incarnation that asks to join after a newer one of the same key has. Otherwise
    /// the two would take the connection from each other forever.
    fn check_incarnation(&mut self, key: Key, incarnation: u64) -> Result<(), Refusal> {
        let mut incarnations = self.incarnations.iter().filter(|(known, _)| *known == key);
        match incarnations.position(|(_, known)| *known == incarnation) {
            Some(0) => {}
            Some(_) => return Err(Refusal::Superseded),
            None => {
                self.incarnations.truncate(MAX_INCARNATIONS - 1);
                self.incarnations.push_front((key, incarnation));
            }
        }
        Ok(())
    }

    fn readmit(&mut self, key: Key, hello: Hello) -> Result<(), Refusal> {
        let Some(terms) = &self.terms else { return Ok(()) };
        let match_id = terms.setup.match_id;
        if self.name_of(key).is_none() {
            return Err(if self.stage == Stage::Over { Refusal::Over } else { Refusal::Started });
        }
        if hello.finished == Some(match_id) {
            self.on_rematch_request(key, match_id);
            self.send(key, &Message::Wait);
        } else if !self.accepts_rejoins() {
            return Err(Refusal::Over);
        } else if self.neighbours.get_mut(&key).is_some_and(|key| key.may_be_answered()) {
            let mut terms = Box::new(terms.clone());
            terms.prefix.take_if(|_| hello.remembered == Some(match_id));
            self.contacts.insert(key, hello.contact);
            if let Some(coming) = announce(terms.prefix.as_ref()) {
                self.send(key, &coming);
            }
            self.send(key, &Message::Resume { terms, contacts: self.listed_contacts() });
        }
        Ok(())
    }

    pub(super) fn on_guest_message(&mut self, from: Key, message: Message) {
        let expected = self.plan.as_ref().map(|(plan, hash)| (plan.plan_version, *hash));
        let current = self.plan_version();
        let Some(member) = self.table.members_mut().find(|member| member.key == from) else {
            return;
        };
        match message {
            Message::Tested { plan_version, hash } if plan_version == current => {
                member.is_tested = expected == Some((plan_version, hash));
                if !member.is_tested {
                    self.expel(from, Refusal::SelfTest);
                }
            }
            Message::Ready { plan_version, is_ready } if plan_version == current => {
                member.is_ready = is_ready;
                if !is_ready {
                    self.cancel_round();
                }
            }
            Message::Links(links) => member.links = links,
            Message::Wish(wish) => self.on_wish(from, &wish),
            Message::Sit(to) => {
                if let Ok(seat) = self.table.check_move(from, to) {
                    self.table.places.swap(seat.index(), to.index());
                }
            }
            Message::Commit { round, commitment } => {
                self.on_commit(from, round, commitment);
            }
            Message::Reveal { round, share } => self.on_reveal(from, round, share),
            _ => {}
        }
    }

    /// Sends a key a refusal, at most once a connection, and frees any seat that it has in our
    /// lobby. This never removes anyone from a running match.
    pub(super) fn expel(&mut self, key: Key, refusal: Refusal) {
        let is_in_play = self.stage == Stage::Playing && self.name_of(key).is_some();
        let may_refuse = self.is_host() || refusal == Refusal::Over;
        if may_refuse
            && !is_in_play
            && self.neighbours.get_mut(&key).is_some_and(|key| key.may_be_answered())
        {
            self.send(key, &Message::Refused(refusal));
            self.events.push_back(Event::Refused { key, refusal });
        }
        if self.is_host() && self.is_before_start() {
            self.unseat(key);
        }
    }

    pub(super) fn unseat(&mut self, key: Key) {
        if let Some(seat) = self.table.seat_of(key) {
            self.table.places[seat.index()] = Place::Open;
            self.contacts.remove(&key);
            self.cancel_round();
        }
    }

    /// Sends the table to the guests, if it has changed.
    pub(super) fn publish(&mut self) {
        self.arrange_lineup();
        if std::mem::take(&mut self.is_table_stale) || self.table != self.published {
            self.emit_table_events();
            let table = self.table.clone();
            let contacts = self.listed_contacts();
            self.broadcast(&Message::Table { table, contacts });
        }
    }

    fn listed_contacts(&self) -> Vec<(Key, Contact)> {
        let members = self.contacts.iter().filter(|(key, _)| self.name_of(**key).is_some());
        members.map(|(key, contact)| (*key, contact.clone())).collect()
    }

    /// The name that a key gets here: the roster's if there is one, else `wanted`. `None` if the
    /// roster lacks the key.
    fn listed_name(&self, key: Key, wanted: &str) -> Option<String> {
        let name = self.me.roster.as_ref().map_or(Some(wanted), |roster| roster.name_of(key));
        name.map(str::to_owned)
    }
}

/// What goes ahead of a message with an input prefix, so that its receiver waits long enough.
fn announce(prefix: Option<&InputPrefix>) -> Option<Message> {
    prefix.map(|prefix| Message::Coming { bytes: prefix.size_bytes() as u32 })
}
