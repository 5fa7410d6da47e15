//! The best scores on this machine, as `scores.toml` holds them.

use std::cmp::Reverse;

use gemlock_runtime::FormatVersion;
use serde::{Deserialize, Serialize};

/// How many scores are kept for each game, mode and ruleset.
const KEPT: usize = 10;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Scores {
    format: FormatVersion,
    /// Best first.
    pub(crate) scores: Vec<Score>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Score {
    pub(crate) game: String,
    pub(crate) mode: String,
    pub(crate) rules: String,
    pub(crate) players: usize,
    pub(crate) name: String,
    /// Signed, since TOML's integers are.
    pub(crate) score: i64,
    pub(crate) won: bool,
    /// When the score was made, since the Unix epoch.
    pub(crate) played_at_s: u64,
}

impl Scores {
    /// Returns the score's place, from 1, if it is among the best of its game, mode and ruleset.
    pub(crate) fn add(&mut self, new: Score) -> Option<usize> {
        let kind = |score: &Score| [&score.game, &score.mode, &score.rules].map(String::clone);
        let (own, points) = (kind(&new), new.score);
        let ahead = self.scores.iter().filter(|old| kind(old) == own && old.score >= points);
        let place = ahead.count() + 1;
        self.scores.push(new);
        self.scores.sort_by_key(|score| Reverse(score.score));
        let mut count = 0;
        self.scores.retain(|score| {
            count += usize::from(kind(score) == own);
            kind(score) != own || count <= KEPT
        });
        (place <= KEPT).then_some(place)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_keeps_its_ten_best() {
        let mut scores = Scores::default();
        let mut add = |rules: &str, score| {
            let [game, mode, rules, name] = ["g", "solo", rules, "Onyx"].map(String::from);
            scores.add(Score {
                game,
                mode,
                rules,
                players: 1,
                name,
                score,
                won: false,
                played_at_s: 0,
            })
        };
        assert_eq!(add("blitz", 1), Some(1));
        (1..=10).for_each(|tens| assert_eq!(add("standard", 10 * tens), Some(1)));
        assert_eq!([add("standard", 10), add("standard", 90)], [None, Some(3)]);
        let kept: Vec<_> = scores.scores.iter().map(|score| score.score).collect();
        assert_eq!(kept, [100, 90, 90, 80, 70, 60, 50, 40, 30, 20, 1]);
    }
}
