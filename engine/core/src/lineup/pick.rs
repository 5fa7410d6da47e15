//! What a game lets its players pick, and what one of them has picked.

use serde::{Deserialize, Serialize};

use super::Team;
use crate::game::short_list;
use crate::state::count_in;
use crate::{Choice, Game};

/// One thing that each player picks before a match, among the variants of an enum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PickSlot {
    name: &'static str,
    options: &'static [&'static str],
    since: &'static [u16],
    first_revision: u16,
}

impl PickSlot {
    /// The slot with a name in snake case, such as `hero`, whose options are the variants of `E`.
    pub const fn of<E: Choice>(name: &'static str) -> Self {
        Self { name, options: E::NAMES, since: E::SINCE, first_revision: 0 }
    }

    /// The slot of a game that gained it in a later rules revision. Older matches have no such pick.
    #[must_use]
    pub const fn since(self, revision: u16) -> Self {
        Self { first_revision: revision, ..self }
    }

    /// The slot's name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The slots of a game that have an option in a rules revision.
    pub(super) fn all_in<G: Game>(revision: u16) -> Vec<Self> {
        G::PICKS.iter().copied().filter(|slot| !slot.options(revision).is_empty()).collect()
    }

    /// The names of the options that a rules revision has.
    pub fn options(&self, revision: u16) -> &'static [&'static str] {
        let count = if revision < self.first_revision { 0 } else { count_in(self.since, revision) };
        &self.options[..count]
    }
}

/// One player's team and pick.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entrant {
    /// The team, if the mode has teams.
    pub team: Option<Team>,
    /// Each slot's name, with the name of the option that was picked.
    #[serde(deserialize_with = "short_list")]
    pub(super) picks: Vec<(String, String)>,
}

impl Entrant {
    pub(super) const NONE: Self = Self { team: None, picks: Vec::new() };

    /// What was picked in a slot. It is an error if the match has no such slot, as in a replay from
    /// before the game had it.
    pub fn pick<E: Choice>(&self, slot: &str) -> Result<E, String> {
        let option = self.option(slot).ok_or_else(|| format!("nothing is picked as {slot}"))?;
        E::from_name(option).ok_or_else(|| format!("{option:?} is none of {}", E::NAMES.join(", ")))
    }

    /// The name of what was picked in a slot.
    pub fn option(&self, slot: &str) -> Option<&str> {
        self.picks().find(|(name, _)| *name == slot).map(|(_, option)| option)
    }

    /// Each slot's name, with the name of what was picked in it.
    pub fn picks(&self) -> impl Iterator<Item = (&str, &str)> {
        self.picks.iter().map(|(slot, option)| (&**slot, &**option))
    }
}
