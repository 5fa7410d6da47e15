//! The player's wins and losses.

use gemlock_core::{Seat, Setup};
use serde::{Deserialize, Serialize};

/// How many online matches of one tally can still get their result. An older one is lost for good.
const MAX_UNFINISHED: usize = 16;

/// One tally for each game, mode and company that has been played.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Record(Vec<Tally>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tally {
    game: String,
    pub(crate) mode: String,
    pub(crate) company: Company,
    #[serde(default)]
    pub(crate) wins: u32,
    #[serde(default)]
    losses: u32,
    #[serde(default)]
    pub(crate) draws: u32,
    /// The online matches that were begun and have no result, oldest first. Each is shown as a loss.
    /// They go by their seeds, since a resumed match keeps its seed and gets a new id.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    unfinished: Vec<String>,
}

/// Who else played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Company {
    Alone,
    WithBots,
    WithPeople,
    AgainstBots,
    /// At least one rival was a person.
    AgainstPeople,
}

/// What a match was for the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Win,
    Loss,
    Draw,
    /// It crashed, fell out of sync or hit its frame limit, and is not counted.
    Void,
}

impl Company {
    pub(crate) fn of(setup: &Setup, own: Seat, is_cooperative: bool) -> Self {
        let others = || Seat::all(setup.players.len()).filter(|&seat| seat != own);
        let is_person = |seat: Seat| setup.players[seat.index()].key.is_some();
        let is_rival = |seat: &Seat| !setup.lineup.are_allies(own, *seat);
        match is_cooperative {
            _ if others().next().is_none() => Self::Alone,
            true if others().any(is_person) => Self::WithPeople,
            true => Self::WithBots,
            false if others().filter(is_rival).any(is_person) => Self::AgainstPeople,
            false => Self::AgainstBots,
        }
    }
}

impl Tally {
    pub(crate) fn losses(&self) -> u64 {
        u64::from(self.losses) + self.unfinished.len() as u64
    }

    fn count(&mut self, verdict: Verdict) {
        let count = match verdict {
            Verdict::Win => &mut self.wins,
            Verdict::Loss => &mut self.losses,
            Verdict::Draw => &mut self.draws,
            Verdict::Void => return,
        };
        *count = count.saturating_add(1);
    }

    fn is_of(&self, setup: &Setup) -> bool {
        self.game == setup.game && self.mode == setup.mode
    }
}

impl Record {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The tallies of a game that have a match in them.
    pub(crate) fn of_game(&self, game: &str) -> impl Iterator<Item = &Tally> {
        let has_match = |tally: &Tally| tally.wins > 0 || tally.draws > 0 || tally.losses() > 0;
        self.0.iter().filter(move |tally| tally.game == game && has_match(tally))
    }

    /// Counts a local match.
    pub(crate) fn count(&mut self, setup: &Setup, company: Company, verdict: Verdict) {
        self.tally(setup, company).count(verdict);
    }

    /// Counts an online match as lost until it is [settled](Self::settle), so that neither leaving nor
    /// killing the program avoids a loss.
    pub(crate) fn begin(&mut self, setup: &Setup, company: Company) {
        let tally = self.tally(setup, company);
        tally.unfinished.push(setup.seed.to_string());
        if tally.unfinished.len() > MAX_UNFINISHED {
            tally.unfinished.remove(0);
            tally.count(Verdict::Loss);
        }
    }

    /// Gives an online match its result, unless it has one or was not [begun](Self::begin) here.
    pub(crate) fn settle(&mut self, setup: &Setup, verdict: Verdict) {
        let seed = setup.seed.to_string();
        for tally in self.0.iter_mut().filter(|tally| tally.is_of(setup)) {
            if let Some(index) = tally.unfinished.iter().position(|known| *known == seed) {
                tally.unfinished.remove(index);
                return tally.count(verdict);
            }
        }
    }

    fn tally(&mut self, setup: &Setup, company: Company) -> &mut Tally {
        let known = self.0.iter().position(|tally| tally.is_of(setup) && tally.company == company);
        let index = known.unwrap_or_else(|| {
            let (game, mode, unfinished) = (setup.game.clone(), setup.mode.clone(), Vec::new());
            self.0.push(Tally { game, mode, company, wins: 0, losses: 0, draws: 0, unfinished });
            self.0.len() - 1
        });
        &mut self.0[index]
    }
}

#[cfg(test)]
mod tests {
    use gemlock_core::Key;
    use gemlock_core::test_games::Squads;

    use super::*;

    fn seeded(seed: u64) -> Setup {
        Setup::new::<Squads>("teams", 4, seed).unwrap()
    }

    fn wins_and_losses(record: &Record) -> Vec<(u32, u64)> {
        record.of_game("squads").map(|tally| (tally.wins, tally.losses())).collect()
    }

    #[test]
    fn an_online_match_is_a_loss_until_its_first_result() {
        let (mut record, setup) = (Record::default(), seeded(u64::MAX));
        record.settle(&setup, Verdict::Win);
        assert_eq!(wins_and_losses(&record), []);
        record.begin(&setup, Company::AgainstPeople);
        assert_eq!(wins_and_losses(&record), [(0, 1)]);

        let resumed = Setup { match_id: [9; 16], ..setup };
        for verdict in [Verdict::Win, Verdict::Win, Verdict::Loss] {
            record.settle(&resumed, verdict);
            assert_eq!(wins_and_losses(&record), [(1, 0)]);
        }
        record.begin(&seeded(2), Company::AgainstPeople);
        record.settle(&seeded(2), Verdict::Void);
        assert_eq!(wins_and_losses(&record), [(1, 0)]);
    }

    #[test]
    fn only_the_latest_matches_that_were_left_can_still_be_won() {
        let mut record = Record::default();
        for seed in 0..17 {
            record.begin(&seeded(seed), Company::AgainstPeople);
        }
        record.settle(&seeded(0), Verdict::Win);
        assert_eq!(wins_and_losses(&record), [(0, 17)]);
        record.settle(&seeded(1), Verdict::Win);
        assert_eq!(wins_and_losses(&record), [(1, 16)]);
    }

    #[test]
    fn a_match_is_against_people_only_if_one_is_a_rival() {
        let with_person = |seat: usize, is_cooperative| {
            let mut setup = seeded(0);
            setup.players[seat].key = Some(Key([1; 32]));
            Company::of(&setup, Seat(0), is_cooperative)
        };
        // Seats 0 and 2 are a team.
        assert_eq!(with_person(1, false), Company::AgainstPeople);
        assert_eq!(with_person(2, false), Company::AgainstBots);
        assert_eq!(with_person(2, true), Company::WithPeople);
        assert_eq!(with_person(0, true), Company::WithBots);
    }
}
