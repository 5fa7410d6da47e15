//! Lobbies on a simulated network with no latency, under a virtual clock.

mod bad_peers;
mod commit_reveal;
mod gathering;
mod names;
mod picks;
mod refusals;
mod returning;
mod roster;
mod wire;

use gemlock_core::test_games::SharedTally;
use gemlock_core::{BotLevel, Seat};

use super::*;

const PASS: Pass = Pass([1; 16]);

type Tamper = Box<dyn FnMut(usize, usize, Message) -> Option<Message>>;

/// The test harness. Lobby number N has the key `key(N)`, and number 0 is the host.
struct Network {
    lobbies: BTreeMap<usize, Lobby>,
    events: BTreeMap<usize, Vec<Event>>,
    /// Pairs that cannot reach each other, the lower number first.
    cuts: BTreeSet<(usize, usize)>,
    /// Sees each message with its sender and receiver, and may change or drop it.
    tamper: Tamper,
    now: Duration,
}

fn key(number: usize) -> Key {
    Key([number as u8; 32])
}

fn local_member(number: usize) -> LocalMember {
    let (name, entropy) = (format!("P{number}"), [number as u8; 32]);
    LocalMember { key: key(number), name, host: key(0), pass: PASS, roster: None, entropy }
}

impl Network {
    fn hosted_by(host: LocalMember, seats: usize, is_referee: bool) -> Self {
        let (setup, now) = (SharedTally::setup(seats, 90), Duration::ZERO);
        let host = Lobby::host::<SharedTally>(host, setup, Options::default(), is_referee, now);
        let (lobbies, tamper) = ([(0, host.unwrap())].into(), Box::new(|_, _, it| Some(it)));
        Self { lobbies, events: BTreeMap::new(), cuts: BTreeSet::new(), tamper, now }
    }

    /// A host and its guests, `members` in all, in a lobby with `seats` seats.
    fn of(members: usize, seats: usize) -> Self {
        let mut network = Self::hosted_by(local_member(0), seats, false);
        (1..members).for_each(|number| network.join(local_member(number)));
        network
    }

    fn playing(members: usize) -> Self {
        let mut network = Self::of(members, members);
        network.start();
        network
    }

    fn join(&mut self, local_member: LocalMember) {
        self.join_knowing(local_member, &[0]);
    }

    fn join_knowing(&mut self, local_member: LocalMember, known: &[usize]) {
        let number = usize::from(local_member.key.0[0]);
        self.kill(number);
        let contacts = known.iter().map(|number| (key(*number), Contact::default()));
        let lobby = Lobby::join::<SharedTally>(local_member, contacts, self.now).unwrap();
        self.lobbies.insert(number, lobby);
        self.run_ms(300);
    }

    fn kill(&mut self, number: usize) {
        self.lobbies.remove(&number);
        self.events.remove(&number);
        self.lobbies.values_mut().for_each(|lobby| lobby.disconnected(key(number)));
    }

    fn cut(&mut self, low: usize, high: usize) {
        self.cuts.insert((low, high));
        self.at(low).disconnected(key(high));
        self.at(high).disconnected(key(low));
    }

    fn at(&mut self, number: usize) -> &mut Lobby {
        self.lobbies.get_mut(&number).unwrap()
    }

    fn order(&mut self, number: usize, order: Order) -> Result<(), OrderError> {
        let result = self.at(number).order(order);
        self.run_ms(200);
        result
    }

    fn ready_all(&mut self) {
        self.lobbies.values_mut().for_each(|lobby| drop(lobby.order(Order::Ready(true))));
        self.run_ms(200);
    }

    fn start(&mut self) {
        self.ready_all();
        self.order(0, Order::Start).unwrap();
    }

    fn run_ms(&mut self, duration_ms: u64) {
        let end = self.now + Duration::from_millis(duration_ms);
        while self.now < end {
            self.dial();
            while self.deliver() {}
            self.now += TICK;
            self.lobbies.values_mut().for_each(|lobby| lobby.tick(self.now));
            while self.deliver() {}
        }
    }

    fn dial(&mut self) {
        let mut calls = Vec::new();
        for (&from, lobby) in &self.lobbies {
            let dialled = lobby.peers_to_connect().filter(|(_, contact)| contact.is_some());
            calls.extend(dialled.map(|(to, _)| (from, usize::from(to.0[0]))));
        }
        for (from, to) in calls {
            if self.lobbies.contains_key(&to)
                && !self.cuts.contains(&(from.min(to), from.max(to)))
                && !self.at(from).neighbours.contains_key(&key(to))
            {
                self.at(from).connected(key(to));
                self.at(to).connected(key(from));
            }
        }
    }

    fn deliver(&mut self) -> bool {
        let mut in_flight = Vec::new();
        for (&from, lobby) in &mut self.lobbies {
            self.events.entry(from).or_default().extend(std::iter::from_fn(|| lobby.poll_event()));
            in_flight.extend(std::iter::from_fn(|| lobby.poll_transmit()).map(|sent| (from, sent)));
        }
        for (from, (to, bytes)) in &in_flight {
            let to = usize::from(to.0[0]);
            if let Some(message) = (self.tamper)(*from, to, Message::read(bytes, true).unwrap()) {
                self.at(to).receive(key(*from), &message.write());
            }
        }
        !in_flight.is_empty()
    }

    /// The names in the seats, as one member sees them.
    fn seats(&self, number: usize) -> Vec<&str> {
        fn name(place: &Place) -> &str {
            place.member().map_or(if *place == Place::Open { "-" } else { "bot" }, |it| &it.name)
        }
        self.lobbies[&number].table().places.iter().map(name).collect()
    }

    fn failure(&self, number: usize) -> Option<Failure> {
        self.events[&number].iter().find_map(|event| match event {
            Event::Closed(failure) => Some(failure.clone()),
            _ => None,
        })
    }

    /// The last match that a member was told to start, and whether it was already running.
    fn started(&self, number: usize) -> Option<(Terms, bool)> {
        self.events[&number].iter().rev().find_map(|event| match event {
            Event::Start { terms, is_running } => Some((*terms.clone(), *is_running)),
            _ => None,
        })
    }

    fn count(&self, number: usize, event: &Event) -> usize {
        self.events[&number].iter().filter(|seen| *seen == event).count()
    }
}
