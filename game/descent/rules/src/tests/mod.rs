//! Each rule with literal numbers, under the standard ruleset.

mod fights;
mod floors;
mod gear;
mod profiles;
mod tree;

use gemlock_core::{Choice, Fx, Setup};

use crate::state::*;
use crate::trial::Trial;
use crate::*;

/// Format 2, with every field in use. Every later version must open it.
const FULL: &str = include_str!("format-2.txt");

const STILL: Steer = Steer { x: 0, y: 0 };
const RIGHT: Steer = Steer { x: 1, y: 0 };

fn open(profile: &str, seed: u64) -> Result<Trial, String> {
    let setup =
        Setup { start_data: profile.into(), ..Setup::new::<Descent>("raid", 1, seed).unwrap() };
    Trial::new(&setup).map_err(|error| error.to_string())
}

/// In an empty hall on a floor.
fn hall(profile: &str, depth: u32) -> Trial {
    let mut trial = open(profile, 1).unwrap();
    trial.raids(depth);
    trial.clears_a_hall();
    trial
}

fn item(word: &str) -> Item {
    profile::item(word).unwrap()
}

impl Trial {
    fn count(&self, is_wanted: impl Fn(&Event) -> bool) -> usize {
        self.heard.iter().filter(|event| is_wanted(event)).count()
    }

    fn extracts(&mut self) {
        self.stage().raid.lead = self.camp().raid.up;
        self.tries(Command::Extract).unwrap();
    }

    fn bagged(&self) -> Vec<Kind> {
        self.camp().outfit().bag.iter().filter_map(|item| item.kind()).collect()
    }
}
