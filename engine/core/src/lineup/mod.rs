//! Teams, and what each player has picked. A game declares them, the players [wish](Wish) for them,
//! and the setup carries the result.

mod arrange;
mod check;
mod pick;
#[cfg(test)]
mod tests;
mod wish;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

pub use self::check::LineupError;
pub use self::pick::{Entrant, PickSlot};
pub use self::wish::Wish;
use crate::game::short_list;
use crate::{Seat, Value};

/// A team's position among those of the mode, counted from 0.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Pod,
    Zeroable,
    Value,
    Serialize,
    Deserialize,
)]
#[repr(transparent)]
pub struct Team(pub u8);

impl Team {
    /// The team's position in a list that has one item a team.
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// The teams of a match, and each seat's team and pick. It is empty if the mode has neither.
///
/// It holds names and not positions, so a reader needs no game to show it. The names come from files
/// and peers: escape them before showing them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lineup {
    #[serde(deserialize_with = "short_list")]
    teams: Vec<String>,
    #[serde(deserialize_with = "short_list")]
    entrants: Vec<Entrant>,
}

impl Lineup {
    /// The most picks that a player makes.
    pub const MAX_SLOTS: usize = 8;

    /// Whether there are neither teams nor picks.
    pub fn is_empty(&self) -> bool {
        self.teams.is_empty() && self.entrants.is_empty()
    }

    /// The names of the teams. It is empty if everyone plays alone.
    pub fn teams(&self) -> &[String] {
        &self.teams
    }

    /// The teams that have a player.
    pub fn manned_teams(&self) -> impl Iterator<Item = Team> {
        (0..self.teams.len() as u8).map(Team).filter(|&team| self.members(team).next().is_some())
    }

    /// The seats of a team.
    pub fn members(&self, team: Team) -> impl Iterator<Item = Seat> {
        Seat::all(self.entrants.len()).filter(move |&seat| self.team_of(seat) == Some(team))
    }

    /// Each seat's team and pick.
    pub fn entrants(&self) -> &[Entrant] {
        &self.entrants
    }

    /// A seat's team and pick. In an empty lineup it has neither.
    pub fn entrant(&self, seat: Seat) -> &Entrant {
        self.entrants.get(seat.index()).unwrap_or(const { &Entrant::NONE })
    }

    /// A seat's team, if the mode has teams.
    pub fn team_of(&self, seat: Seat) -> Option<Team> {
        self.entrant(seat).team
    }

    /// The name of a seat's team, if the mode has teams.
    pub fn team_name(&self, seat: Seat) -> Option<&str> {
        self.teams.get(self.team_of(seat)?.index()).map(String::as_str)
    }

    /// Whether two seats are the same, or in the same team.
    pub fn are_allies(&self, a: Seat, b: Seat) -> bool {
        a == b || self.team_of(a).is_some_and(|team| self.team_of(b) == Some(team))
    }

    /// For each seat, the wish for exactly what it has.
    pub fn wishes(&self) -> Vec<Wish> {
        let wish = |(seat, entrant): (Seat, &Entrant)| Wish {
            team: self.team_name(seat).map(str::to_owned),
            picks: entrant.picks.clone(),
        };
        Seat::all(self.entrants.len()).zip(&self.entrants).map(wish).collect()
    }
}
