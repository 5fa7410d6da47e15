//! The score of the matches that the same players have played in a row.

use gemlock_core::{Key, Outcome, Setup};

#[derive(Default)]
pub(super) struct Series {
    /// Each player's key, or a bot's name, with their wins.
    wins: Vec<(Result<Key, String>, u32)>,
}

impl Series {
    /// Counts a match, and returns each seat's wins. Other players begin another series.
    pub(super) fn count(&mut self, setup: &Setup, outcome: &Outcome) -> Vec<u32> {
        let players: Vec<_> =
            setup.players.iter().map(|player| player.key.ok_or(player.name.clone())).collect();
        let is_known = |player| self.wins.iter().any(|(known, _)| known == player);
        if players.len() != self.wins.len() || !players.iter().all(is_known) {
            self.wins.clear();
        }
        let wins_of = |(seat, player): (usize, Result<Key, String>)| {
            let before = self.wins.iter().find(|(known, _)| *known == player);
            let has_won = outcome.standings.iter().any(|s| s.seat.index() == seat && s.won);
            let wins = before.map_or(0, |(_, wins)| *wins) + u32::from(has_won);
            (player, wins)
        };
        self.wins = players.into_iter().enumerate().map(wins_of).collect();
        self.wins.iter().map(|(_, wins)| *wins).collect()
    }
}

#[cfg(test)]
mod tests {
    use gemlock_core::test_games::SharedTally;
    use gemlock_core::{Ending, Seat, Standing};

    use super::*;

    #[test]
    fn wins_follow_the_players_to_other_seats_and_a_new_rival_starts_at_nothing() {
        let mut series = Series::default();
        let mut play = |keys: [u8; 2], winner| {
            let mut setup = SharedTally::setup(2, 10);
            for (player, key) in setup.players.iter_mut().zip(keys) {
                player.key = Some(Key([key; 32]));
            }
            let figures = Default::default();
            let standing = Standing { seat: Seat(winner), rank: 1, won: true, score: 0, figures };
            series.count(&setup, &Outcome { ending: Ending::Finished, standings: vec![standing] })
        };
        assert_eq!(play([1, 2], 0), [1, 0]);
        assert_eq!(play([2, 1], 1), [0, 2]);
        assert_eq!(play([2, 1], 0), [1, 2]);
        assert_eq!(play([3, 1], 0), [1, 0]);
    }
}
