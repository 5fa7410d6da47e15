//! Each rule with literal numbers, under the standard ruleset.

mod fights;
mod floors;
mod gear;
mod profiles;
mod tree;

use gemlock_core::{Choice, Fx, Setup};

use crate::sandbox::Sandbox;
use crate::state::*;
use crate::*;

/// Format 2, with every field in use. Every later version must open it.
const FULL: &str = include_str!("format-2.txt");

const STILL: Steer = Steer { x: 0, y: 0 };
const RIGHT: Steer = Steer { x: 1, y: 0 };

fn open(profile: &str, seed: u64) -> Result<Sandbox, String> {
    let setup =
        Setup { start_data: profile.into(), ..Setup::new::<Descent>("raid", 1, seed).unwrap() };
    Sandbox::new(&setup).map_err(|error| error.to_string())
}

/// A raid in an empty hall on a floor.
fn hall(profile: &str, depth: u32) -> Sandbox {
    let mut sandbox = open(profile, 1).unwrap();
    sandbox.enter_floor(depth);
    sandbox.make_empty_hall();
    sandbox
}

fn item(word: &str) -> Item {
    profile::item(word).unwrap()
}

impl Sandbox {
    fn count(&self, is_wanted: impl Fn(&Event) -> bool) -> usize {
        self.events.iter().filter(|event| is_wanted(event)).count()
    }

    fn extract(&mut self) {
        self.camp_mut().raid.lead = self.camp().raid.up;
        self.try_command(Command::Extract).unwrap();
    }

    fn bagged(&self) -> Vec<Kind> {
        self.camp().outfit().bag.iter().filter_map(|item| item.kind()).collect()
    }
}
