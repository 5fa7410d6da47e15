//! Turns a position into chances: a logit model whose weights `gemlock fit-chances` has fitted.

use std::collections::BTreeMap;

use gemlock_core::review::Chance;
use gemlock_core::{Choice, serde_json};
use serde::{Deserialize, Serialize};

use super::logarithm::{ONE, power};
use super::{Contest, Feature, Features, Position};

const CERTAIN: u64 = Chance::CERTAIN.0 as u64;

/// For each contest and feature, by their names, the weights of the feature's two
/// [terms](Features::terms). A weight is in thousandths of a doubling of the odds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Model(BTreeMap<String, BTreeMap<String, [i32; 2]>>);

impl Model {
    /// The model that the coach uses.
    pub fn fitted() -> Self {
        serde_json::from_str(include_str!("weights.json")).expect("the weights are well formed")
    }

    /// Sets a feature's weights.
    pub fn set(&mut self, contest: Contest, feature: Feature, weights: [i32; 2]) {
        self.0.entry(contest.name().into()).or_default().insert(feature.name().into(), weights);
    }

    /// Each seat's chance. A side that stands is never without one, and never sure to win unless it
    /// stands alone against rivals.
    pub fn chances(&self, position: &Position) -> Vec<Chance> {
        let score = |side: &Option<Features>| Some(self.score(position.contest, side.as_ref()?));
        let scores: Vec<_> = position.sides.iter().map(score).collect();
        let sides = match position.contest {
            Contest::Versus | Contest::Teams => outlasting(&scores),
            Contest::Survival => vec![surviving(&scores); scores.len()],
        };
        position.side_of.iter().map(|&side| Chance(sides[side] as u16)).collect()
    }

    /// The logarithm of a side's odds, in thousandths.
    fn score(&self, contest: Contest, features: &Features) -> i64 {
        let table = self.0.get(contest.name());
        let weights = |feature: &Feature| table.and_then(|table| table.get(feature.name()));
        let weights = Feature::ALL.iter().flat_map(|it| weights(it).copied().unwrap_or_default());
        let terms = features.terms().into_iter().flatten();
        weights.zip(terms).map(|(weight, term)| i64::from(weight) * i64::from(term)).sum::<i64>()
            / 1000
    }
}

/// Shares the win among the sides that stand, by their odds. The favourite gets what rounding leaves.
fn outlasting(scores: &[Option<i64>]) -> Vec<u64> {
    let Some(best) = scores.iter().copied().flatten().max() else { return vec![0; scores.len()] };
    let odds = |score: i64| power(best.abs_diff(score));
    let total: u64 = scores.iter().copied().flatten().map(odds).sum();
    let share = |score: i64| (odds(score) * CERTAIN / total).max(1);
    let mut chances: Vec<_> = scores.iter().map(|score| score.map_or(0, share)).collect();
    let favourite = scores.iter().position(|&score| score == Some(best)).unwrap_or(0);
    chances[favourite] = CERTAIN + chances[favourite] - chances.iter().sum::<u64>();
    chances
}

/// The chance that any board survives, if each does so independently of the others.
fn surviving(scores: &[Option<i64>]) -> u64 {
    if scores.iter().all(Option::is_none) {
        return 0;
    }
    let all_fall = scores.iter().flatten().fold(CERTAIN, |chance, &score| {
        let odds = power(score.unsigned_abs());
        chance * if score > 0 { odds } else { ONE } / (ONE + odds)
    });
    (CERTAIN - all_fall).clamp(1, CERTAIN - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rivals_share_one_win_by_their_odds() {
        assert_eq!(outlasting(&[Some(1000), None, Some(0), Some(0)]), [5000, 0, 2500, 2500]);
        assert_eq!(outlasting(&[Some(-90_000), Some(7), Some(7)]), [1, 4999, 5000]);
        assert_eq!(outlasting(&[None, None]), [0, 0]);
    }

    #[test]
    fn a_party_wins_if_any_board_survives() {
        assert_eq!(surviving(&[Some(-2000)]), 2000);
        assert_eq!(surviving(&[Some(0), None, Some(2000)]), 9000);
        assert_eq!([None, Some(-90_000), Some(90_000)].map(|it| surviving(&[it])), [0, 1, 9999]);
    }

    #[test]
    fn the_fitted_model_weighs_every_feature_in_every_contest() {
        let (fitted, mut whole) = (Model::fitted(), Model::fitted());
        for &contest in Contest::ALL {
            Feature::ALL.iter().for_each(|&feature| whole.set(contest, feature, [0; 2]));
            let (fitted, whole) = (&fitted.0[contest.name()], &whole.0[contest.name()]);
            assert_eq!((fitted.len(), whole.len()), (Feature::COUNT, Feature::COUNT));
        }
    }
}
