//! How many seats a lobby or a new match can have.

use gemlock_core::{Game, Mode, Setup};

/// The numbers of seats with which a mode can be played, in rising order. A game may refuse teams of
/// unequal size, and with them some of the numbers within the mode's limits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SeatCounts(Vec<usize>);

impl SeatCounts {
    /// Those of a mode of `G`. This reads the default ruleset several times, so keep the result.
    pub fn of<G: Game>(mode: Mode) -> Self {
        let has_teams = !G::teams(mode.name).is_empty();
        let is_playable =
            |&seats: &usize| !has_teams || Setup::new::<G>(mode.name, seats, 0).is_ok();
        Self((mode.min_players..=mode.max_players).filter(is_playable).collect())
    }

    /// Each of the numbers.
    pub fn all(&self) -> &[usize] {
        &self.0
    }

    /// The fewest seats that hold `wanted` players, or else the most that there are.
    pub fn fit(&self, wanted: usize) -> usize {
        let enough = self.0.iter().find(|&&seats| seats >= wanted);
        enough.or(self.0.last()).copied().unwrap_or(wanted)
    }
}
