//! Fits a conditional logit model by Newton's method, with a ridge penalty.

use gemlock_core::Choice;
use gemlock_gemtd::coach::{Contest, Feature, Features, Model};

use super::matches::PlayedMatch;

const TERMS: usize = 2 * Feature::COUNT;
/// The penalty on a squared weight. The rounds of one match all have the same result, so they are worth
/// far fewer independent samples than they number.
const RIDGE: f64 = 3.0;
const MAX_ITERATIONS: usize = 50;
/// No weight moves by more than this in one iteration, which keeps Newton's method from overshooting.
const MAX_STEP: f64 = 1.0;

type Vector = [f64; TERMS];

/// The alternatives of which one came about: each one's terms, and its share of the outcome.
type Sample = Vec<(Vector, f64)>;

/// The model that explains the matches best with the features that `may_use` allows.
pub(super) fn fit(matches: &[PlayedMatch], may_use: fn(Feature) -> bool) -> Model {
    let mut model = Model::default();
    for &contest in Contest::ALL {
        let weights = solve(&samples(matches, contest, may_use));
        let thousandths = |weight: f64| (weight / std::f64::consts::LN_2 * 1000.0).round() as i32;
        for (&feature, pair) in Feature::ALL.iter().zip(weights.as_chunks::<2>().0) {
            model.set(contest, feature, pair.map(thousandths));
        }
    }
    model
}

fn samples(matches: &[PlayedMatch], contest: Contest, may_use: fn(Feature) -> bool) -> Vec<Sample> {
    let vector = |features: &Features| {
        let terms = features.terms();
        std::array::from_fn(|index| match may_use(Feature::ALL[index / 2]) {
            true => f64::from(terms[index / 2][index % 2]) / 1000.0,
            false => 0.0,
        })
    };
    let mut samples = Vec::new();
    for played in matches {
        for position in played.positions.iter().filter(|position| position.contest == contest) {
            let standing = position.sides.iter().enumerate().filter_map(|(side, features)| {
                Some((
                    vector(features.as_ref()?),
                    position.side_of.iter().position(|&of| of == side)?,
                ))
            });
            if contest != Contest::Survival {
                samples.push(standing.map(|(terms, seat)| (terms, played.wins[seat])).collect());
                continue;
            }
            samples.extend(standing.map(|(terms, seat)| {
                let survived = f64::from(u8::from(played.survivors[seat]));
                vec![(terms, survived), ([0.0; TERMS], 1.0 - survived)]
            }));
        }
    }
    samples
}

fn solve(samples: &[Sample]) -> Vector {
    let mut weights = [0.0; TERMS];
    for _ in 0..MAX_ITERATIONS {
        let step = newton_step(samples, &weights);
        let size = step.iter().fold(0.0, |size: f64, it| size.max(it.abs()));
        add(&mut weights, &step, (MAX_STEP / size).min(1.0));
        if size < 1e-6 {
            break;
        }
    }
    weights
}

fn newton_step(samples: &[Sample], weights: &Vector) -> Vector {
    let mut gradient = weights.map(|weight| -RIDGE * weight);
    let mut curvature = [[0.0; TERMS]; TERMS];
    (0..TERMS).for_each(|term| curvature[term][term] = RIDGE);
    for sample in samples {
        let score = |terms: &Vector| terms.iter().zip(weights).map(|(a, b)| a * b).sum::<f64>();
        let scores: Vec<_> = sample.iter().map(|(terms, _)| score(terms)).collect();
        let best = scores.iter().copied().fold(f64::MIN, f64::max);
        let total: f64 = scores.iter().map(|score| (score - best).exp()).sum();
        let chances: Vec<_> = scores.iter().map(|score| (score - best).exp() / total).collect();
        let mut mean = [0.0; TERMS];
        sample.iter().zip(&chances).for_each(|((terms, _), &chance)| add(&mut mean, terms, chance));
        for (&(mut deviation, outcome), chance) in sample.iter().zip(chances) {
            add(&mut deviation, &mean, -1.0);
            add(&mut gradient, &deviation, outcome);
            for (row, factor) in curvature.iter_mut().zip(deviation) {
                add(row, &deviation, chance * factor);
            }
        }
    }
    // The ridge makes the matrix positive definite, so the elimination needs no pivoting.
    for pivot in 0..TERMS {
        let (pivot_row, pivot_value) = (curvature[pivot], gradient[pivot]);
        for row in (0..TERMS).filter(|&row| row != pivot) {
            let factor = curvature[row][pivot] / pivot_row[pivot];
            add(&mut curvature[row], &pivot_row, -factor);
            gradient[row] -= factor * pivot_value;
        }
    }
    std::array::from_fn(|term| gradient[term] / curvature[term][term])
}

fn add(sum: &mut Vector, other: &Vector, factor: f64) {
    for term in 0..TERMS {
        sum[term] += factor * other[term];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_the_weights_that_made_the_outcomes() {
        let sample = |(first, second): (f64, f64)| {
            let mut terms = [0.0; TERMS];
            terms[..2].copy_from_slice(&[first, second]);
            let chance = 1.0 / (1.0 + (-2.0 * first + 0.5 * second).exp());
            vec![(terms, chance), ([0.0; TERMS], 1.0 - chance)]
        };
        let points = [(1.0, 0.0), (1.0, 3.0), (-1.0, 1.0), (0.0, -2.0)];
        let weights =
            solve(&points.into_iter().cycle().take(20_000).map(sample).collect::<Vec<_>>());
        assert_eq!([0, 1, 2].map(|term| (weights[term] * 10.0).round()), [20.0, -5.0, 0.0]);
    }
}
