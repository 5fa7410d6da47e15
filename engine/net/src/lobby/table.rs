//! Who sits where, and what still keeps the match from starting.

use std::collections::BTreeSet;

use gemlock_core::{BotLevel, Key, Lineup, MAX_PEERS, MAX_SEATS, Seat, Setup};
use gemlock_text::name;
use serde::{Deserialize, Serialize};

use super::OrderError;

/// The longest objection to a lineup. A longer one is cut.
pub(super) const MAX_OBJECTION_BYTES: usize = 300;

/// Everyone in a lobby.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Table {
    /// The occupants, indexed by seat.
    pub places: Vec<Place>,
    /// The host, if it takes no seat.
    pub referee: Option<Member>,
    /// The teams and picks, as they would be if the match started now.
    pub lineup: Lineup,
    /// Why the lineup cannot be played, if so.
    pub(super) objection: Option<String>,
}

/// What is in a seat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Place {
    /// The seat is free.
    Open,
    /// A bot, which the match itself runs.
    Bot(BotLevel),
    /// A human player.
    Taken(Member),
}

/// A player or referee in a lobby.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Member {
    /// The member's public key.
    pub key: Key,
    /// The member's name. It comes from users: escape it before showing it.
    pub name: String,
    /// Whether the member agrees to start under the current plan.
    pub is_ready: bool,
    /// Whether the member's self-test of the current plan gave the host's hash.
    pub is_tested: bool,
    /// The member's connections to the others, as it reports them.
    pub links: Vec<Link>,
}

/// A connection, seen from one end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    /// The other end.
    pub key: Key,
    /// The round-trip time.
    pub round_trip_ms: u16,
    /// Whether the connection is direct, and not through a relay.
    pub is_direct: bool,
}

/// What keeps a match from starting.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant and its fields are")]
pub enum Obstacle {
    #[error("seat {0} is open")]
    OpenSeat(Seat),
    #[error("{0}")]
    Lineup(String),
    #[error("{0} has not finished the self-test")]
    Untested(String),
    #[error("{0} has no link to {1}")]
    NoLink(String, String),
    #[error("{0} is not ready")]
    NotReady(String),
}

impl Member {
    pub(super) fn new(key: Key, name: String) -> Self {
        Self { key, name, is_ready: false, is_tested: false, links: Vec::new() }
    }
}

impl Place {
    /// Who sits here.
    pub(crate) fn member(&self) -> Option<&Member> {
        if let Self::Taken(member) = self { Some(member) } else { None }
    }
}

impl Table {
    /// The players in the order of their seats, then the referee.
    pub(crate) fn members(&self) -> impl Iterator<Item = &Member> {
        self.places.iter().filter_map(Place::member).chain(&self.referee)
    }

    /// The member with that key.
    pub(crate) fn member(&self, key: Key) -> Option<&Member> {
        self.members().find(|member| member.key == key)
    }

    /// Where a key sits.
    pub fn seat_of(&self, key: Key) -> Option<Seat> {
        self.find(|place| place.member().is_some_and(|member| member.key == key))
    }

    /// The first seat that is open.
    pub(crate) fn open_seat(&self) -> Option<Seat> {
        self.find(|place| *place == Place::Open)
    }

    /// The first thing that keeps the match from starting.
    pub fn obstacle(&self) -> Option<Obstacle> {
        let first = |predicate: fn(&Member) -> bool| {
            self.members().find(|member| predicate(member)).map(|member| member.name.clone())
        };
        let unlinked = |from: &Member| {
            let is_linked = |to: &Member| from.links.iter().any(|link| link.key == to.key);
            let to = self.members().find(|to| to.key != from.key && !is_linked(to))?;
            Some(Obstacle::NoLink(from.name.clone(), to.name.clone()))
        };
        (self.open_seat().map(Obstacle::OpenSeat))
            .or_else(|| self.objection.clone().map(Obstacle::Lineup))
            .or_else(|| first(|member| !member.is_tested).map(Obstacle::Untested))
            .or_else(|| self.members().find_map(unlinked))
            .or_else(|| first(|member| !member.is_ready).map(Obstacle::NotReady))
    }

    pub(super) fn members_mut(&mut self) -> impl Iterator<Item = &mut Member> {
        let players = self.places.iter_mut().filter_map(|place| match place {
            Place::Taken(member) => Some(member),
            Place::Open | Place::Bot(_) => None,
        });
        players.chain(&mut self.referee)
    }

    pub(super) fn place(&self, seat: Seat) -> Result<&Place, OrderError> {
        self.places.get(seat.index()).ok_or(OrderError::NoSuchSeat(seat))
    }

    /// Checks that a key may move to seat `to`, and returns the seat that it would leave.
    pub(super) fn check_move(&self, key: Key, to: Seat) -> Result<Seat, OrderError> {
        let from = self.seat_of(key).ok_or(OrderError::Referee)?;
        match self.place(to)? {
            Place::Open => Ok(from),
            Place::Bot(_) | Place::Taken(_) => Err(OrderError::SeatTaken(to)),
        }
    }

    /// The table with `seats` seats. A player whose seat is gone moves to an open one, or else to a
    /// bot's.
    pub(super) fn resized(&self, seats: usize) -> Result<Self, OrderError> {
        let mut table = self.clone();
        table.places.resize(seats, Place::Open);
        for member in self.places.iter().skip(seats).filter_map(Place::member) {
            let players = self.places.iter().filter_map(Place::member).count();
            let seat = table.open_seat().or_else(|| table.find(|place| place.member().is_none()));
            let seat = seat.ok_or(OrderError::TooFewSeats { players })?;
            table.places[seat.index()] = Place::Taken(member.clone());
        }
        Ok(table)
    }

    /// The name, with a number after it if someone here has one that looks like it.
    pub(super) fn distinct_name(&self, wanted: &str) -> String {
        let stem = name::visible(wanted);
        let stem = stem[..stem.floor_char_boundary(Setup::MAX_NAME_BYTES - " (10)".len())].trim();
        let numbered = (2..).map(|number| name::normalize(&format!("{stem} ({number})")));
        let is_free = |name: &String| !self.members().any(|it| name::look_alike(&it.name, name));
        [wanted.to_owned()].into_iter().chain(numbered).find(is_free).expect("numbers do not end")
    }

    /// Whether a received table is within the limits, and has no repeated key and no names that
    /// look alike.
    pub(super) fn is_valid(&self) -> bool {
        let mut keys = BTreeSet::new();
        let mut skeletons = BTreeSet::new();
        self.places.len() <= MAX_SEATS
            && self.lineup.check_limits(self.places.len()).is_ok()
            && self.objection.as_ref().is_none_or(|text| text.len() <= MAX_OBJECTION_BYTES)
            && self.members().all(|Member { key, name, links, .. }| {
                keys.insert(*key)
                    && links.len() < MAX_PEERS
                    && is_checked_name(name)
                    && name::skeletons(name).into_iter().enumerate().all(|it| skeletons.insert(it))
            })
    }

    fn find(&self, predicate: impl Fn(&Place) -> bool) -> Option<Seat> {
        Seat::all(self.places.len()).find(|seat| predicate(&self.places[seat.index()]))
    }
}

/// The name in its normal form, if it is one that a player may have.
pub(super) fn check_name(typed: &str) -> Option<String> {
    let name = name::normalize(typed);
    let is_fit = name.len() <= Setup::MAX_NAME_BYTES && !name.contains(char::is_control);
    (is_fit && !name::is_blank(&name)).then_some(name)
}

/// Whether a name from a peer is valid and already in the form that [`check_name`] gives.
pub(super) fn is_checked_name(name: &str) -> bool {
    name.len() <= Setup::MAX_NAME_BYTES && check_name(name).as_deref() == Some(name)
}
