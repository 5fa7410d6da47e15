//! The best scores and the record of wins and losses on this machine, as `scores.toml` holds them.

mod record;

use std::cmp::Reverse;

use gemlock_runtime::{Document, FormatVersion};
use serde::{Deserialize, Serialize};

pub(crate) use self::record::{Company, Record, Verdict};

const FORMAT: u32 = 2;

/// How many scores are kept for each era, game, mode and ruleset.
const KEPT: usize = 10;

/// The era of a game that has never been retuned, and of every score in format 1.
pub(crate) const FIRST_ERA: u16 = 1;

pub(crate) type ScoresFile = Document<Scores, FORMAT>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredScores")]
pub(crate) struct Scores {
    format: FormatVersion<FORMAT>,
    #[serde(skip_serializing_if = "Record::is_empty")]
    pub(crate) record: Record,
    /// Newest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) eras: Vec<Era>,
    /// The first revision of the era that [`add`](Self::add) adds to.
    #[serde(skip)]
    pub(crate) adding_to: u16,
}

/// The scores from one retuning of a game's built-in rulesets to the next. They are never compared
/// with another era's. That holds for mods too, since they extend the built-in rulesets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Era {
    /// The rules revision that brought its numbers.
    pub(crate) first_revision: u16,
    /// Best first.
    #[serde(default)]
    pub(crate) scores: Vec<Score>,
}

/// The keys of every format.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct StoredScores {
    format: FormatVersion<FORMAT>,
    record: Record,
    eras: Vec<Era>,
    /// Format 1 has only these.
    scores: Vec<Score>,
}

impl From<StoredScores> for Scores {
    fn from(StoredScores { format, record, eras, scores }: StoredScores) -> Self {
        let mut all = Self { format, record, eras: Vec::new(), adding_to: FIRST_ERA };
        let first = Era { first_revision: FIRST_ERA, scores };
        for era in eras.into_iter().chain([first]).filter(|era| !era.scores.is_empty()) {
            all.era(era.first_revision).insert(era.scores);
        }
        all
    }
}

impl Default for Scores {
    fn default() -> Self {
        StoredScores::default().into()
    }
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
    /// Returns the score's place, from 1, if it is among the best of its era, game, mode and ruleset.
    pub(crate) fn add(&mut self, new: Score) -> Option<usize> {
        self.era(self.adding_to).add(new)
    }

    /// Whether it has a score or a counted match of a game.
    pub(crate) fn mentions(&self, game: &str) -> bool {
        let mut scores = self.eras.iter().flat_map(|era| &era.scores);
        self.record.of_game(game).next().is_some() || scores.any(|score| score.game == game)
    }

    fn era(&mut self, first_revision: u16) -> &mut Era {
        let index = self.eras.partition_point(|era| era.first_revision > first_revision);
        if self.eras.get(index).is_none_or(|era| era.first_revision != first_revision) {
            self.eras.insert(index, Era { first_revision, scores: Vec::new() });
        }
        &mut self.eras[index]
    }
}

impl Era {
    fn insert(&mut self, scores: impl IntoIterator<Item = Score>) {
        self.scores.extend(scores);
        self.scores.sort_by_key(|score| Reverse(score.score));
    }

    fn add(&mut self, new: Score) -> Option<usize> {
        let kind = |score: &Score| [&score.game, &score.mode, &score.rules].map(String::clone);
        let (own, points) = (kind(&new), new.score);
        let ahead = self.scores.iter().filter(|old| kind(old) == own && old.score >= points);
        let place = ahead.count() + 1;
        self.insert([new]);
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
        let kept: Vec<_> = scores.eras[0].scores.iter().map(|score| score.score).collect();
        assert_eq!(kept, [100, 90, 90, 80, 70, 60, 50, 40, 30, 20, 1]);
    }
}
