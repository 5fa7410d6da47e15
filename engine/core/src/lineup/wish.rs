//! What a player asks for in a lineup.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Lineup, LineupError};
use crate::game::short_list;
use crate::{Game, Seat, Setup};

/// The team and the picks that a player asks for, by name. The engine chooses what is left open.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wish {
    pub(super) team: Option<String>,
    /// Slots with their options. No slot is there twice.
    #[serde(deserialize_with = "short_list")]
    pub(super) picks: Vec<(String, String)>,
}

impl Wish {
    /// What names the team where a word could also name a slot.
    const TEAM: &str = "team";

    /// The wish, but for this team.
    #[must_use]
    pub fn with_team(self, team: &str) -> Self {
        Self { team: Some(team.to_owned()), ..self }
    }

    /// The wish, but for this option in one slot.
    #[must_use]
    pub fn with_pick(mut self, slot: &str, option: &str) -> Self {
        self.picks.retain(|(name, _)| name != slot);
        self.picks.push((slot.to_owned(), option.to_owned()));
        self
    }

    /// The wish, with whatever `change` asks for in its place.
    #[must_use]
    pub fn updated(self, change: &Self) -> Self {
        let wish = Self { team: change.team.clone().or(self.team), ..self };
        change.picks.iter().fold(wish, |wish, (slot, option)| wish.with_pick(slot, option))
    }

    /// Whether it asks for nothing.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Reads names of a team and of options in any letter case, such as `red, medic`. A name that
    /// could mean two things is written with its slot, as `sidearm=pistol` or `team=red`.
    pub fn parse<G: Game>(text: &str) -> Result<Self, LineupError> {
        let known = Self::all_names::<G>();
        let (mut wish, mut given) = (Self::default(), Vec::new());
        let joined = text.split('=').map(str::trim).collect::<Vec<_>>().join("=");
        let is_separator = |c: char| c.is_whitespace() || ",;".contains(c);
        for word in joined.split(is_separator).filter(|word| !word.is_empty()) {
            let (slot, name) = word.split_once('=').map_or((None, word), |(a, b)| (Some(a), b));
            let is_meant = |(its_slot, its_name): &&(&str, &str)| {
                its_name.eq_ignore_ascii_case(name)
                    && slot.is_none_or(|slot| its_slot.eq_ignore_ascii_case(slot))
            };
            let meanings: Vec<_> = known.iter().filter(is_meant).collect();
            let &(slot, name) = match meanings[..] {
                [meaning] => meaning,
                [] => return Err(LineupError::unknown(word, &known)),
                [(slot, name), ..] => return Err(LineupError::Ambiguous { slot, name }),
            };
            if given.contains(&slot) {
                return Err(LineupError::Repeated(slot));
            }
            given.push(slot);
            wish =
                if slot == Self::TEAM { wish.with_team(name) } else { wish.with_pick(slot, name) };
        }
        Ok(wish)
    }

    /// The teams of all modes and the options of all slots, each after its slot.
    fn all_names<G: Game>() -> Vec<(&'static str, &'static str)> {
        let mut names = Vec::new();
        for &team in G::MODES.iter().flat_map(|mode| G::teams(mode.name)) {
            if !names.contains(&(Self::TEAM, team)) {
                names.push((Self::TEAM, team));
            }
        }
        for slot in G::PICKS {
            names.extend(slot.options(G::REVISION).iter().map(|&option| (slot.name(), option)));
        }
        names
    }

    /// Checks that a player could have this in a match, if nobody else wished for anything.
    pub fn check<G: Game>(&self, setup: &Setup) -> Result<(), LineupError> {
        let alone =
            Setup { players: setup.players.iter().take(1).cloned().collect(), ..setup.clone() };
        let lineup = Lineup::arrange::<G>(&alone, std::slice::from_ref(self))?;
        let Some(own) = lineup.entrants.first() else { return Ok(()) };
        G::check_pick(&setup.rules::<G>()?, own, &[]).map_err(LineupError::Invalid)
    }

    /// What remains of the wish in a match of another mode or other rules.
    #[must_use]
    pub fn fitted_to<G: Game>(&self, setup: &Setup) -> Self {
        let without_team = Self { team: None, ..self.clone() };
        let without_picks = Self { team: self.team.clone(), picks: Vec::new() };
        let mut remains = [self.clone(), without_team, without_picks].into_iter();
        remains.find(|wish| wish.check::<G>(setup).is_ok()).unwrap_or_default()
    }

    /// Whether a seat of a lineup has all that the wish asks for.
    pub fn is_granted(&self, lineup: &Lineup, seat: Seat) -> bool {
        let entrant = lineup.entrant(seat);
        self.team.as_deref().is_none_or(|team| lineup.team_name(seat) == Some(team))
            && self.picks.iter().all(|(slot, option)| entrant.option(slot) == Some(option))
    }
}

/// Writes what [`parse`](Wish::parse) reads, such as `team=red hero=medic`.
impl fmt::Display for Wish {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let team = self.team.iter().map(|team| format!("{}={team}", Self::TEAM));
        let picks = self.picks.iter().map(|(slot, option)| format!("{slot}={option}"));
        formatter.write_str(&team.chain(picks).collect::<Vec<_>>().join(" "))
    }
}
