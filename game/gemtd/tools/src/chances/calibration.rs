//! How well a model's chances agree with what happened.

use gemlock_gemtd::coach::{Contest, Model};

use super::matches::{FORMATS, PlayedMatch, probability};

const BINS: usize = 10;

pub(super) struct Calibration {
    /// For each set of matches, the Brier scores of the model and of lives alone. The last set is all.
    pub(super) scores: Vec<(String, [f64; 2])>,
    pub(super) bins: Vec<Bin>,
}

/// The forecasts in one tenth of the range.
#[derive(Default)]
pub(super) struct Bin {
    index: usize,
    pub(super) forecasts: u32,
    chances: f64,
    wins: f64,
}

impl Bin {
    pub(super) fn name(&self) -> String {
        format!("{} to {}%", 100 * self.index / BINS, 100 * (self.index + 1) / BINS)
    }

    pub(super) fn mean(&self) -> f64 {
        self.chances / f64::from(self.forecasts.max(1))
    }

    pub(super) fn won(&self) -> f64 {
        self.wins / f64::from(self.forecasts.max(1))
    }
}

impl Calibration {
    pub(super) fn of(model: &Model, lives_alone: &Model, matches: &[PlayedMatch]) -> Self {
        let score = |name: &str, is_in: &dyn Fn(&&PlayedMatch) -> bool| {
            let set = || matches.iter().filter(is_in);
            (name.to_owned(), [model, lives_alone].map(|model| brier_score(model, set())))
        };
        let formats = FORMATS.iter().map(|&it| score(&it.name(), &|played| played.format == it));
        let wholes =
            [score("bots of one level", &|played| played.is_even), score("all", &|_| true)];

        let mut bins: Vec<_> = (0..BINS).map(|index| Bin { index, ..Bin::default() }).collect();
        for (chance, won) in matches.iter().flat_map(|played| forecasts(model, played)) {
            let bin = &mut bins[((chance * BINS as f64) as usize).min(BINS - 1)];
            bin.forecasts += 1;
            bin.chances += chance;
            bin.wins += won;
        }
        Self { scores: formats.chain(wholes).collect(), bins }
    }

    pub(super) fn beats_lives_alone(&self) -> bool {
        self.scores.last().is_some_and(|(_, [model, lives_alone])| model < lives_alone)
    }
}

/// The mean squared error of the forecasts.
fn brier_score<'a>(model: &Model, matches: impl Iterator<Item = &'a PlayedMatch>) -> f64 {
    let forecasts: Vec<_> = matches.flat_map(|played| forecasts(model, played)).collect();
    let errors = forecasts.iter().map(|(chance, won)| (chance - won).powi(2));
    errors.sum::<f64>() / forecasts.len().max(1) as f64
}

/// For each round and each side that stands then, its chance and its share of the win.
fn forecasts(model: &Model, played: &PlayedMatch) -> Vec<(f64, f64)> {
    let mut forecasts = Vec::new();
    for position in &played.positions {
        let chances = model.chances(position);
        let standing = (0..position.sides.len()).filter(|&side| position.sides[side].is_some());
        let seats = standing.filter_map(|side| position.side_of.iter().position(|&of| of == side));
        let sides = if position.contest == Contest::Survival { 1 } else { usize::MAX };
        forecasts
            .extend(seats.take(sides).map(|seat| (probability(&chances[seat]), played.wins[seat])));
    }
    forecasts
}
