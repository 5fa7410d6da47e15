//! Checks a lineup that came from a player, a host or a file.

use super::{Entrant, Lineup, PickSlot, Team};
use crate::ruleset::RulesetError;
use crate::{Game, MAX_SEATS, Seat, Setup, SetupError};

/// Why a wish or a lineup is refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant and its fields are")]
pub enum LineupError {
    #[error("this game has neither teams nor picks")]
    Nothing,
    #[error("{word:?} is no team and no pick; the choices are {known}")]
    Unknown { word: String, known: String },
    #[error("{name} could mean several things: write {slot}={name} or the like")]
    Ambiguous { slot: &'static str, name: &'static str },
    #[error("the {0} is given twice")]
    Repeated(&'static str),
    #[error("the mode {mode:?} has no team {team:?}")]
    NoSuchTeam { mode: String, team: String },
    #[error("this match has no {option:?} to pick as {slot:?}")]
    NoSuchOption { slot: String, option: String },
    #[error("there are teams or picks for {found} seats, but the match has {seats}")]
    Seats { found: usize, seats: usize },
    #[error("everyone is in the same team")]
    OneTeam,
    #[error("{0}")]
    Invalid(String),
    #[error("seat {seat}: {problem}")]
    Refused { seat: Seat, problem: String },
    #[error("the teams or picks are not those of this game and mode")]
    Malformed,
    #[error("in the ruleset, {0}")]
    Ruleset(#[from] RulesetError),
}

impl LineupError {
    /// `known` has each name after its slot, and is grouped by slot.
    pub(super) fn unknown(word: &str, known: &[(&str, &str)]) -> Self {
        let list = |names: &[(&str, &str)]| {
            let options: Vec<_> = names.iter().map(|(_, name)| *name).collect();
            format!("{} ({})", names[0].0, options.join(", "))
        };
        let lists: Vec<_> = known.chunk_by(|a, b| a.0 == b.0).map(list).collect();
        match lists.is_empty() {
            true => Self::Nothing,
            false => {
                Self::Unknown { word: word.chars().take(40).collect(), known: lists.join(", ") }
            }
        }
    }
}

impl Lineup {
    /// Checks the limits that hold for every game.
    pub fn check_limits(&self, players: usize) -> Result<(), LineupError> {
        let fits = |name: &String| name.len() <= Setup::MAX_NAME_BYTES;
        let is_sound = |Entrant { team, picks }: &Entrant| {
            team.map_or(self.teams.is_empty(), |team| team.index() < self.teams.len())
                && picks.len() <= Self::MAX_SLOTS
                && picks.iter().all(|(slot, option)| fits(slot) && fits(option))
        };
        if !self.is_empty() && self.entrants.len() != players {
            return Err(LineupError::Seats { found: self.entrants.len(), seats: players });
        }
        let is_sound = self.teams.len() <= MAX_SEATS
            && self.teams.iter().all(fits)
            && self.entrants.iter().all(is_sound);
        is_sound.then_some(()).ok_or(LineupError::Malformed)
    }

    /// Checks the lineup of any match. An old one may lack teams and slots that the game has gained.
    pub(crate) fn check<G: Game>(
        &self,
        setup: &Setup,
        rules: &G::Rules,
    ) -> Result<(), LineupError> {
        if self.teams.len() > G::teams(&setup.mode).len() {
            return Err(LineupError::Malformed);
        }
        for entrant in &self.entrants {
            check_options::<G>(&entrant.picks, setup.revision)?;
        }
        for (seat, own) in Seat::all(self.entrants.len()).zip(&self.entrants) {
            let mut others = self.entrants.clone();
            others.remove(seat.index());
            G::check_pick(rules, own, &others)
                .map_err(|problem| LineupError::Refused { seat, problem })?;
        }
        Ok(())
    }

    pub(crate) fn check_new<G: Game>(&self, setup: &Setup) -> Result<(), SetupError> {
        let (teams, slots) = (G::teams(&setup.mode), PickSlot::all_in::<G>(setup.revision));
        let has_every_slot = |entrant: &Entrant| {
            entrant.picks().map(|(slot, _)| slot).eq(slots.iter().map(|slot| slot.name()))
        };
        self.check_limits(setup.players.len())?;
        let is_complete = self.teams == teams
            && self.is_empty() == (teams.is_empty() && slots.is_empty())
            && self.entrants.iter().all(has_every_slot);
        if !is_complete {
            return Err(LineupError::Malformed.into());
        }
        if self.is_empty() {
            return Ok(());
        }
        if teams.len() > 1 && self.entrants.len() > 1 && self.manned_teams().count() == 1 {
            return Err(LineupError::OneTeam.into());
        }
        let size = |team| self.members(Team(team)).count();
        let sizes: Vec<_> = (0..teams.len() as u8).map(size).collect();
        G::check_teams(&sizes).map_err(LineupError::Invalid)?;
        Ok(self.check::<G>(setup, &setup.rules::<G>()?)?)
    }
}

/// Checks that a rules revision has each slot and its option.
pub(super) fn check_options<G: Game>(
    picks: &[(String, String)],
    revision: u16,
) -> Result<(), LineupError> {
    for (slot, option) in picks {
        let declared = G::PICKS.iter().find(|declared| declared.name() == slot);
        if !declared.is_some_and(|declared| declared.options(revision).contains(&&**option)) {
            return Err(LineupError::NoSuchOption { slot: slot.clone(), option: option.clone() });
        }
    }
    Ok(())
}
