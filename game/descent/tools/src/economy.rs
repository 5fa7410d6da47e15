//! `descent economy`: what a cleared floor pays, beside what the tree costs.

use gemlock_cli::terminal::{self, TextTable};
use gemlock_cli::{Error, Status};
use gemlock_core::Choice;
use gemlock_descent::Breed;
use gemlock_descent::ruleset::Rules;
use gemlock_descent::sandbox::Sandbox;
use serde_json::json;

use crate::SharedOptions;

const DEPTHS: [u32; 9] = [1, 5, 10, 25, 50, 75, 100, 1000, 10_000];

/// The options of `descent economy`.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  gemlock descent economy --rules my-rules.toml")]
pub struct Economy {
    #[command(flatten)]
    shared: SharedOptions,
}

impl Economy {
    pub(crate) fn run(self) -> Result<Status, Error> {
        let mut sandbox = Sandbox::new(&self.shared.setup(0)?)?;
        let (tree, rules) = (sandbox.buy_whole_tree(), sandbox.rules());
        let through =
            |depth| (1..=depth).map(|depth| floor_xp(rules, depth)).fold(0, u64::saturating_add);
        let passes = (10.0 * tree as f64 / through(100).max(1) as f64).round() / 10.0;
        let rows = DEPTHS.map(|depth| {
            [
                depth.into(),
                rules.depth.creatures.at(depth).into(),
                floor_xp(rules, depth),
                through(depth),
            ]
        });
        if self.shared.json {
            let floors = rows.map(|[depth, creatures, xp, total]| json!({ "depth": depth, "creatures": creatures, "xp": xp, "total_xp": total }));
            terminal::print_json(&json!({ "floors": floors, "tree_xp": tree, "passes": passes }))?;
        } else {
            let mut table = TextTable::new(["Floor", "Creatures", "Experience", "From floor 1"]);
            rows.into_iter().for_each(|row| table.row(row));
            terminal::print(&format!(
                "{table}\nThe whole tree, cheapest level first, costs {tree}: {passes} passes of floors 1 to 100.\n"
            ))?;
        }
        Ok(Status::Fine)
    }
}

/// The mean experience for all creatures of a floor.
fn floor_xp(rules: &Rules, depth: u32) -> u64 {
    let odds = |&breed: &Breed| u128::from(rules.breed_odds(breed, depth));
    let weighted: u128 =
        Breed::ALL.iter().map(|breed| odds(breed) * u128::from(rules.xp(*breed, depth))).sum();
    (weighted * u128::from(rules.depth.creatures.at(depth))
        / Breed::ALL.iter().map(odds).sum::<u128>().max(1)) as u64
}
