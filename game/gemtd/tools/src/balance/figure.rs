//! One measured figure with its target, and the statistics behind them.

pub(super) struct Figure {
    pub(super) name: String,
    /// `None` if no match gave a sample.
    pub(super) value: Option<f64>,
    pub(super) min: Option<f64>,
    pub(super) max: Option<f64>,
}

impl Figure {
    /// A figure without a target.
    pub(super) fn new(name: impl Into<String>, value: impl Into<Option<f64>>) -> Self {
        let value = value.into().map(|value| (value * 10.0).round() / 10.0);
        Self { name: name.into(), value, min: None, max: None }
    }

    pub(super) fn at_least(self, min: f64) -> Self {
        Self { min: Some(min), ..self }
    }

    pub(super) fn at_most(self, max: f64) -> Self {
        Self { max: Some(max), ..self }
    }

    /// A target that nothing was measured for is missed.
    pub(super) fn is_met(&self) -> bool {
        self.min.is_none_or(|min| self.value.is_some_and(|value| value >= min))
            && self.max.is_none_or(|max| self.value.is_some_and(|value| value <= max))
    }

    pub(super) fn value_text(&self) -> String {
        self.value.map_or("-".to_owned(), |value| format!("{value:.1}"))
    }

    pub(super) fn target_text(&self) -> String {
        match (self.min, self.max) {
            (Some(min), Some(max)) => format!("{min} to {max}"),
            (Some(min), None) => format!("at least {min}"),
            (None, Some(max)) => format!("at most {max}"),
            (None, None) => String::new(),
        }
    }
}

pub(super) fn median(samples: impl Iterator<Item = f64>) -> Option<f64> {
    let mut samples: Vec<f64> = samples.collect();
    samples.sort_by(f64::total_cmp);
    Some((samples.get(samples.len() / 2)? + samples[(samples.len() - 1) / 2]) / 2.0)
}

pub(super) fn mean(samples: impl Iterator<Item = f64>) -> Option<f64> {
    let (count, sum) = samples.fold((0.0, 0.0), |(count, sum), sample| (count + 1.0, sum + sample));
    (count > 0.0).then(|| sum / count)
}

pub(super) fn percent(shares: impl Iterator<Item = f64>) -> Option<f64> {
    mean(shares).map(|share| share * 100.0)
}

/// Pearson's statistic for counts that are expected to be equal.
pub(super) fn chi_square(counts: &[f64]) -> Option<f64> {
    let expected = mean(counts.iter().copied()).filter(|&mean| mean > 0.0)?;
    Some(counts.iter().map(|count| (count - expected).powi(2) / expected).sum())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn statistics_have_their_textbook_values() {
        assert_eq!(median([9.0, 1.0, 2.0].into_iter()), Some(2.0));
        assert_eq!(median([9.0, 1.0, 2.0, 4.0].into_iter()), Some(3.0));
        assert_eq!(mean([9.0, 1.0, 2.0].into_iter()), Some(4.0));
        assert_eq!(chi_square(&[5.0, 8.0, 9.0, 8.0, 10.0, 20.0]), Some(13.4));
        assert_eq!((median([].into_iter()), mean([].into_iter())), (None, None));
    }

    #[test]
    fn a_target_is_met_within_its_bounds_and_never_without_a_value() {
        let is_met = |value| Figure::new("minutes", value).at_least(20.0).at_most(35.0).is_met();
        let values = [Some(19.9), Some(20.0), Some(35.0), Some(35.1), None];
        assert_eq!(values.map(is_met), [false, true, true, false, false]);
    }
}
