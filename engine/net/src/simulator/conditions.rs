//! The quality of a simulated network: a profile, or a developer's own figures.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use gemlock_core::Choice;

/// A typical quality of every link in a simulated network.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Choice)]
#[non_exhaustive]
pub enum Profile {
    /// A round trip of at most 2 ms, and no loss.
    Lan,
    /// A round trip of 100 to 200 ms with jitter, and 5% loss.
    Internet,
    /// A round trip of 200 to 300 ms, 20% loss in bursts of 100 ms, duplicates and reordering.
    Awful,
}

/// The quality of every link in a simulated network. It comes from a [`Profile`], or from text such
/// as `rtt=80,jitter=10,loss=2`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conditions {
    /// The range of the one-way delay. Each pair of peers draws its own from it.
    pub(super) delay_us: Range<u32>,
    /// Each datagram is delayed by up to this much more.
    pub(super) jitter_us: u32,
    /// The share of datagrams that are lost, in millionths.
    pub(super) loss_ppm: u32,
    /// A link is up or down for this long at a time.
    pub(super) burst_us: u32,
    pub(super) duplicate_ppm: u32,
    /// The share of datagrams that are held back, and overtaken.
    pub(super) reorder_ppm: u32,
}

impl Conditions {
    const PERFECT: Self = Self {
        delay_us: 0..0,
        jitter_us: 0,
        loss_ppm: 0,
        burst_us: 1,
        duplicate_ppm: 0,
        reorder_ppm: 0,
    };
}

impl From<Profile> for Conditions {
    fn from(profile: Profile) -> Self {
        match profile {
            Profile::Lan => Self { delay_us: 200..800, jitter_us: 200, ..Self::PERFECT },
            Profile::Internet => Self {
                delay_us: 50_000..85_000,
                jitter_us: 15_000,
                loss_ppm: 50_000,
                ..Self::PERFECT
            },
            Profile::Awful => Self {
                delay_us: 100_000..125_000,
                jitter_us: 25_000,
                loss_ppm: 200_000,
                burst_us: 100_000,
                duplicate_ppm: 20_000,
                reorder_ppm: 50_000,
            },
        }
    }
}

/// Text that does not describe a network.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ConditionsError(String);

/// What a figure counts.
#[derive(Clone, Copy)]
struct Unit {
    suffix: &'static str,
    /// How many of the stored units make one.
    scale: u32,
    most: u32,
}

const MILLISECONDS: Unit = Unit { suffix: "ms", scale: 1000, most: 5000 };
const PERCENT: Unit = Unit { suffix: "%", scale: 10_000, most: 100 };
const KEYS: [(&str, Unit); 6] = [
    ("rtt", MILLISECONDS),
    ("jitter", MILLISECONDS),
    ("loss", PERCENT),
    ("burst", MILLISECONDS),
    ("duplicate", PERCENT),
    ("reorder", PERCENT),
];

impl Unit {
    /// Reads a number with up to three decimals, and perhaps the unit.
    fn parse(self, text: &str) -> Option<u32> {
        let number = text.strip_suffix(self.suffix).unwrap_or(text).trim();
        let (whole, decimals) = number.split_once('.').unwrap_or((number, ""));
        let is_number = !number.trim_matches('.').is_empty() && decimals.len() <= 3;
        let thousandths: u32 = format!("{whole}{decimals:0<3}").parse().ok()?;
        (is_number && thousandths <= 1000 * self.most).then(|| thousandths * (self.scale / 1000))
    }

    fn format(self, value: u32) -> String {
        let thousandths = value / (self.scale / 1000);
        let text = format!("{}.{:03}", thousandths / 1000, thousandths % 1000);
        text.trim_end_matches('0').trim_end_matches('.').to_owned()
    }
}

impl FromStr for Conditions {
    type Err = ConditionsError;

    fn from_str(text: &str) -> Result<Self, ConditionsError> {
        let text = text.to_lowercase();
        let mut values = [None; KEYS.len()];
        for item in text.split([',', ';']).map(str::trim).filter(|item| !item.is_empty()) {
            let found = item.split_once('=').and_then(|(key, value)| {
                Some((KEYS.iter().position(|(known, _)| *known == key.trim())?, value))
            });
            let (index, value) = found.ok_or_else(|| {
                let keys = KEYS.map(|(key, _)| key).join(", ");
                ConditionsError(format!("{item:?} is not like rtt=80: the keys are {keys}"))
            })?;
            let (key, unit @ Unit { suffix, most, .. }) = KEYS[index];
            let value = unit.parse(value).ok_or_else(|| {
                ConditionsError(format!("{key} must be from 0 to {most} {suffix}, not {value:?}"))
            })?;
            if values[index].replace(value).is_some() {
                return Err(ConditionsError(format!("{key} is given twice")));
            }
        }
        let [rtt_us, jitter_us, loss_ppm, burst_us, duplicate_ppm, reorder_ppm] =
            values.map(Option::unwrap_or_default);
        let (delay_us, burst_us) = (rtt_us / 2..rtt_us / 2, burst_us.max(1));
        Ok(Self { delay_us, jitter_us, loss_ppm, burst_us, duplicate_ppm, reorder_ppm })
    }
}

/// A profile's name, or the figures as they are parsed.
impl fmt::Display for Conditions {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(profile) = Profile::ALL.iter().find(|&&profile| *self == profile.into()) {
            return formatter.write_str(profile.name());
        }
        let burst_us = if self.burst_us > 1 { self.burst_us } else { 0 };
        let Self { jitter_us, loss_ppm, duplicate_ppm, reorder_ppm, .. } = *self;
        let values =
            [2 * self.delay_us.start, jitter_us, loss_ppm, burst_us, duplicate_ppm, reorder_ppm];
        let given = KEYS.iter().zip(values).filter(|((key, _), value)| *value > 0 || *key == "rtt");
        let items: Vec<_> =
            given.map(|((key, unit), value)| format!("{key}={}", unit.format(value))).collect();
        formatter.write_str(&items.join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_read_as_people_type_them_and_print_back() {
        let conditions: Conditions = " RTT = 80 ms; loss=.5% ,jitter=10,".parse().unwrap();
        assert_eq!((conditions.delay_us.start, conditions.loss_ppm), (40_000, 5000));
        assert_eq!(conditions.to_string(), "rtt=80,jitter=10,loss=0.5");
        let all = "rtt=0.5,jitter=1,loss=100,burst=50,duplicate=2,reorder=3.125";
        assert_eq!(all.parse::<Conditions>().unwrap().to_string(), all);
        assert_eq!(Conditions::from(Profile::Awful).to_string(), "awful");
    }

    #[test]
    fn a_mistake_is_named() {
        for (text, problem) in [
            ("ping=80", "the keys are rtt, jitter,"),
            ("loss=2,5", "\"5\" is not like rtt=80"),
            ("loss=101", "loss must be from 0 to 100 %"),
            ("rtt=-1", "rtt must be from 0 to 5000 ms"),
            ("rtt=2%", "rtt must be"),
            ("rtt=", "rtt must be"),
            ("rtt=1,rtt=2", "rtt is given twice"),
        ] {
            let message = text.parse::<Conditions>().unwrap_err().to_string();
            assert!(message.contains(problem), "{message}");
        }
    }
}
