//! The host's side: it answers knocks and keeps the table.

use std::time::Duration;

use gemlock_core::replay::Past;
use gemlock_core::{BotLevel, Game, Key, Player, Seat, Setup};

use super::message::Hello;
use super::{
    Contact, Entrant, Event, Lobby, Member, Message, OrderError, Place, PlanError, Refusal, Stage,
    Table, Terms,
};
use crate::Options;

/// So many kicked keys are remembered. A new one pushes out the oldest.
const MAX_KICKED: usize = 256;

/// So many runs of guests' programs are remembered. A new one pushes out the oldest.
const MAX_RUNS: usize = 256;

impl Lobby {
    /// Opens a lobby for a setup, whose seed and players are replaced at the start. We take seat 0,
    /// or none as a referee.
    pub fn host<G: Game>(
        me: Entrant,
        setup: Setup,
        options: Options,
        is_referee: bool,
        now: Duration,
    ) -> Result<Self, OrderError> {
        let mut lobby = Self::without_plan::<G>(me, is_referee, now)?;
        lobby.configure(setup, options, None)?;
        Ok(lobby)
    }

    /// Opens a lobby that plays on from a past of this setup. Keys get their old seats, and seats
    /// that had none get bots.
    pub fn host_resumed<G: Game>(
        me: Entrant,
        setup: Setup,
        past: Past,
        options: Options,
        is_referee: bool,
        now: Duration,
    ) -> Result<Self, OrderError> {
        let mut lobby = Self::without_plan::<G>(me, is_referee, now)?;
        let (own_key, keys) = (lobby.me.key, past.keys().to_vec());
        lobby.configure(setup, options, Some(past))?;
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
        me: Entrant,
        is_referee: bool,
        now: Duration,
    ) -> Result<Self, OrderError> {
        let mut lobby = Self::new::<G>(Entrant { host: me.key, ..me }, now)?;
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
        let past = self.past().cloned();
        let is_alike = |(old, _): (&Setup, _)| {
            setup.players.len() == old.players.len()
                && *old == Setup { players: old.players.clone(), ..setup.clone() }
        };
        if past.is_some() && !self.plan().is_some_and(is_alike) {
            return Err(OrderError::Unplayable(
                "a resumed match keeps its mode, seats and rules".into(),
            ));
        }
        self.configure(setup, options, past)
    }

    /// Where a key sat in the match that is resumed, or else in the last one here.
    fn former_seat(&self, key: Key) -> Option<Seat> {
        match self.past().map(Past::keys) {
            Some(keys) => Seat::all(keys.len()).find(|seat| keys[seat.index()] == Some(key)),
            None => self.terms.as_ref()?.setup.peer_of(key)?.seat(),
        }
    }

    fn configure(
        &mut self,
        setup: Setup,
        options: Options,
        past: Option<Past>,
    ) -> Result<(), OrderError> {
        let table = self.table.resized(setup.players.len())?;
        if !self.plans.take(self.now) {
            return Err(OrderError::TooFast);
        }
        let plan = (self.write_plan)(setup, options, past, self.edition() + 1);
        let unplayable = |error: PlanError| OrderError::Unplayable(error.to_string());
        let plan = plan.map_err(unplayable)?;
        let hash = (self.self_test)(&plan).map_err(unplayable)?;
        self.call_off();
        (self.table, self.is_ready) = (table, false);
        for member in self.table.members_mut() {
            (member.is_ready, member.is_tested) = (false, member.key == self.me.key);
        }
        self.broadcast(&Message::Plan(Box::new(plan.clone())));
        self.plan = Some((plan, hash));
        self.events.push_back(Event::Planned);
        Ok(())
    }

    pub(super) fn seat_bot(&mut self, seat: Seat, bot: Option<BotLevel>) -> Result<(), OrderError> {
        if self.table.place(seat)?.member().is_some() {
            return Err(OrderError::SeatTaken(seat));
        }
        self.call_off();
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
        self.table = Table { places, referee: setup.referee.as_ref().and_then(own) };
        (self.stage, self.published) = (Stage::Open, Table::default());
        self.contacts.retain(|key, _| *key == self.me.key);
        self.neighbours.values_mut().for_each(|neighbour| neighbour.has_been_answered = false);
        // A match that was resumed kept the rules revision of its past.
        let setup = Setup { revision: self.revision, ..setup };
        self.configure(setup, options, None).inspect_err(|_| self.stage = Stage::Over)
    }

    /// Answers a knock. Once the match runs, every member does that for the others.
    pub(super) fn answer(&mut self, from: Key, hello: Hello) {
        let is_proven = |pass: super::Pass| pass.is_proven(hello.proof, from, self.me.key);
        let verdict = if is_proven(self.me.pass.for_spectators()) {
            Err(Refusal::Spectator)
        } else if !is_proven(self.me.pass) {
            Err(Refusal::WrongInvite)
        } else if self.has_started() {
            self.readmit(from, hello)
        } else if self.is_host() && self.is_gathering() {
            self.admit(from, hello)
        } else {
            Ok(())
        };
        if let Err(refusal) = verdict {
            self.expel(from, refusal);
        }
    }

    fn admit(&mut self, key: Key, hello: Hello) -> Result<(), Refusal> {
        self.note_run(key, hello.run)?;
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
        let welcome = Message::Plan(Box::new(plan.clone()));
        let member = Member::new(key, self.table.distinct_name(&name));
        self.table.places[seat.index()] = Place::Taken(member);
        self.contacts.insert(key, hello.contact);
        self.send(key, &welcome);
        // The guest may have gone and come back since the table was last sent.
        self.has_news = true;
        self.publish();
        Ok(())
    }

    /// Refuses a run that knocks again after a newer one of its key has. The two would push each
    /// other off the link for good.
    fn note_run(&mut self, key: Key, run: u64) -> Result<(), Refusal> {
        let mut runs = self.runs.iter().filter(|(known, _)| *known == key);
        match runs.position(|(_, known)| *known == run) {
            Some(0) => {}
            Some(_) => return Err(Refusal::Superseded),
            None => {
                self.runs.truncate(MAX_RUNS - 1);
                self.runs.push_front((key, run));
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
            self.hear_rematch_request(key, match_id);
            self.send(key, &Message::Wait);
        } else if !self.takes_players_back() {
            return Err(Refusal::Over);
        } else if self.neighbours.get_mut(&key).is_some_and(|key| key.may_be_answered()) {
            let terms = Box::new(terms.clone());
            self.contacts.insert(key, hello.contact);
            self.send(key, &Message::Resume { terms, contacts: self.listed_contacts() });
        }
        Ok(())
    }

    pub(super) fn hear_guest(&mut self, from: Key, message: Message) {
        let expected = self.plan.as_ref().map(|(plan, hash)| (plan.edition, *hash));
        let current = self.edition();
        let Some(member) = self.table.members_mut().find(|member| member.key == from) else {
            return;
        };
        match message {
            Message::Tested { edition, hash } if edition == current => {
                member.is_tested = expected == Some((edition, hash));
                if !member.is_tested {
                    self.expel(from, Refusal::SelfTest);
                }
            }
            Message::Ready { edition, is_ready } if edition == current => {
                member.is_ready = is_ready;
                if !is_ready {
                    self.call_off();
                }
            }
            Message::Links(links) => member.links = links,
            Message::Sit(to) => {
                if let Ok(seat) = self.table.check_move(from, to) {
                    self.table.places.swap(seat.index(), to.index());
                }
            }
            Message::Commit { round, commitment } => {
                self.collect_commitment(from, round, commitment);
            }
            Message::Reveal { round, share } => self.collect_share(from, round, share),
            _ => {}
        }
    }

    /// Tells a key why it is not welcome, once for each connection, and frees any seat that it has
    /// in our lobby. Nobody is removed from a running match this way.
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
        if self.is_host() && self.is_gathering() {
            self.unseat(key);
        }
    }

    pub(super) fn unseat(&mut self, key: Key) {
        if let Some(seat) = self.table.seat_of(key) {
            self.table.places[seat.index()] = Place::Open;
            self.contacts.remove(&key);
            self.call_off();
        }
    }

    /// Sends the table to the guests, if it has changed.
    pub(super) fn publish(&mut self) {
        if std::mem::take(&mut self.has_news) || self.table != self.published {
            self.note_table();
            let (table, contacts) = (self.table.clone(), self.listed_contacts());
            self.broadcast(&Message::Table { table, contacts });
        }
    }

    fn listed_contacts(&self) -> Vec<(Key, Contact)> {
        let members = self.contacts.iter().filter(|(key, _)| self.name_of(**key).is_some());
        members.map(|(key, contact)| (*key, contact.clone())).collect()
    }

    /// The name that a key goes by here, unless there is a roster which lacks it.
    fn listed_name(&self, key: Key, wanted: &str) -> Option<String> {
        let name = self.me.roster.as_ref().map_or(Some(wanted), |roster| roster.name_of(key));
        name.map(str::to_owned)
    }
}
