//! `descent check`: a walk down some floors, and then each rule measured against the ruleset.

use gemlock_cli::terminal::{self, Progress, Table};
use gemlock_cli::{Error, Status};
use gemlock_core::{Fx, Setup};
use gemlock_descent::ruleset::Rules;
use gemlock_descent::state::DEEPEST;
use gemlock_descent::trial::Trial;
use gemlock_descent::{Chain, Command, Kind, Stat, Steer, TICK_RATE};
use serde_json::json;

use crate::Common;

const SQUAD: &str = "agent 0 carbine jacket lantern\nagent 2 saber:rare:keen:hale vest charm\ntraits 2 5 4 3\n\
                     bag vest saber:fine:swift\nstash bow:relic:quiet:keen:burning\nxp 7";
const RIGHT: Steer = Steer { x: 1, y: 0 };

/// The options of `descent check`.
#[derive(Debug, clap::Args)]
#[command(
    after_help = "It exits with 1 if a check fails.\n\nExamples:\n  gemlock descent check --floors 7\n  gemlock descent check --from 10000 --floors 3"
)]
pub struct Check {
    /// How many floors to walk, with their creatures taken away
    #[arg(long, value_name = "N", default_value_t = 7, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    floors: u32,
    /// The first of them
    #[arg(long, value_name = "DEPTH", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=i64::from(DEEPEST) - 10_000))]
    from: u32,
    /// The match's seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    common: Common,
}

/// A check's name, whether it holds, and what was measured.
type Finding = (&'static str, bool, String);

impl Check {
    pub(crate) fn run(self) -> Result<Status, Error> {
        let (setup, mut floors) = (self.common.setup(self.seed)?, Vec::new());
        let mut findings = self.walk(&setup, &mut floors)?;
        for check in [light, weight, supplies, tree, wipes, lone_operative] {
            findings.push(check(&setup)?);
        }
        let is_sound = findings.iter().all(|(_, holds, _)| *holds);
        if self.common.json {
            let floors: Vec<_> = floors.iter().map(|[depth, creatures, finds, way, light]| json!({ "depth": depth, "creatures": creatures, "finds": finds, "way": way, "light": light })).collect();
            let checks: Vec<_> = findings
                .iter()
                .map(|(name, ok, text)| json!({ "name": name, "ok": ok, "measured": text }))
                .collect();
            terminal::print_json(&json!({ "ok": is_sound, "floors": floors, "checks": checks }))?;
        } else {
            let mut table =
                Table::new(["Floor", "Creatures", "Finds", "Tiles walked", "Light left"]);
            floors.into_iter().for_each(|row| table.row(row));
            let lines = findings.into_iter().map(|(name, holds, text)| {
                (name, format!("{}  {text}", if holds { "ok  " } else { "FAIL" }))
            });
            terminal::print(&format!("{table}\n{}", Table::of_facts(lines)))?;
        }
        Ok(if is_sound { Status::Fine } else { Status::Failed })
    }

    fn walk(&self, setup: &Setup, floors: &mut Vec<[u32; 5]>) -> Result<Vec<Finding>, Error> {
        let rules = gemlock_core::ruleset::parse::<Rules>(&setup.ruleset).map_err(Error::new)?;
        let squad = format!("{SQUAD}\nnode {} 1", rules.tree[Chain::Blades][0].name);
        let (mut trial, progress) =
            (with(setup, &squad)?, Progress::items("Walking", self.floors.into()));
        let (mut is_carried, mut cost, last) = (true, 0.0, self.from + self.floors - 1);
        trial.raids(self.from);
        for depth in self.from..=last {
            let [creatures, finds] =
                [trial.camp().creatures.len(), trial.camp().finds.len()].map(|count| count as u32);
            trial.stage().creatures.clear();
            let Some(way) = trial.walks_to(trial.camp().raid.down) else { break };
            let (outfit, light) = (trial.camp().away, trial.camp().raid.light);
            floors.push([depth, creatures, finds, way.round() as u32, light.round() as u32]);
            cost += (way * trial.rules().drain(depth)).to_f32();
            is_carried &= depth == last
                || trial.tries(Command::Descend).is_ok()
                    && (trial.camp().away, trial.camp().raid.light) == (outfit, light);
            progress.step();
        }
        let paths = trial.stat(Stat::Light) as f32 * floors.len() as f32 / cost.max(1.0);
        trial.walks_to(trial.camp().raid.up);
        let bagged = trial.camp().away.bag.iter().filter(|item| item.exists.get()).count();
        let (is_home, camp) = (trial.tries(Command::Extract).is_ok(), trial.camp());
        let (again, checkpoint) =
            (with(setup, &trial.profile())?, trial.rules().checkpoint(camp.record.max_depth));
        let read = again.camp();
        let is_same = (read.record, read.tree, read.home, &read.stash[..])
            == (camp.record, camp.tree, camp.home, &camp.stash[..]);
        Ok(vec![
            (
                "descent",
                is_carried && floors.len() == self.floors as usize,
                format!(
                    "{} floors with bag and light carried over; a charge lasts {paths:.1} direct paths",
                    floors.len()
                ),
            ),
            (
                "extraction",
                is_home && camp.kept.len() == bagged && camp.record.max_depth == last,
                format!(
                    "{} carried out, {} lost, {} alive, checkpoint D{checkpoint}",
                    camp.kept.len(),
                    camp.lost.len(),
                    camp.living().count()
                ),
            ),
            (
                "profile",
                is_same,
                format!("{} lines written and read back", trial.profile().lines().count()),
            ),
        ])
    }
}

fn with(setup: &Setup, profile: &str) -> Result<Trial, Error> {
    Ok(Trial::new(&Setup { start_data: profile.into(), ..setup.clone() })?)
}

fn hall(setup: &Setup, profile: &str, depth: u32) -> Result<Trial, Error> {
    let mut trial = with(setup, profile)?;
    trial.raids(depth);
    trial.clears_a_hall();
    Ok(trial)
}

/// How far two seconds of steering lead.
fn dash(trial: &mut Trial) -> f32 {
    let from = trial.camp().raid.lead;
    trial.steers(RIGHT, 2 * TICK_RATE);
    (trial.camp().raid.lead - from).length().to_f32()
}

fn light(setup: &Setup) -> Result<Finding, Error> {
    let mut trial = hall(setup, "agent 0 knife - -", 8)?;
    let (full, sight) = (trial.camp().raid.light, trial.camp().sight(trial.rules()));
    trial.steers(Steer::default(), 60 * TICK_RATE);
    let (standing, way) = (full - trial.camp().raid.light, dash(&mut trial));
    let (per_tile, listed) =
        ((full - trial.camp().raid.light).to_f32() / way, trial.rules().drain(8).to_f32());
    trial.stage().raid.light = Fx::ZERO;
    let dark = (trial.camp().sight(trial.rules()) / sight).to_f32();
    trial.packs(&[Kind::Battery]);
    trial.steers(Steer::default(), 1);
    let holds =
        standing == Fx::ZERO && (per_tile - listed).abs() < 0.01 && trial.camp().raid.light == full;
    Ok((
        "light",
        holds,
        format!(
            "{standing} for a minute of standing, {per_tile:.2} a tile of {listed:.2} on floor 8; {dark:.2} sight in the dark, until a battery"
        ),
    ))
}

fn weight(setup: &Setup) -> Result<Finding, Error> {
    let mut trial = hall(setup, "", 1)?;
    let free = dash(&mut trial);
    trial.packs(&[Kind::Plate, Kind::Plate, Kind::Bandage, Kind::Bandage, Kind::Battery]);
    let (percent, camp) = ((100.0 * dash(&mut trial) / free).round() as u32, trial.camp());
    Ok((
        "weight",
        percent == camp.load_percent(trial.rules()),
        format!(
            "a load of {} gives {percent}% speed",
            f64::from(camp.load(trial.rules())) / 1000.0
        ),
    ))
}

fn supplies(setup: &Setup) -> Result<Finding, Error> {
    let mut trial = hall(setup, "agent 0 carbine - -\nbag bandage ammo", 1)?;
    let operative = &mut trial.stage().operatives[0];
    (operative.body.health, operative.ammo, operative.loaded) = (330, 0, 0);
    trial.steers(Steer::default(), 5 * TICK_RATE);
    let (operative, is_used) =
        (trial.camp().operatives[0], trial.camp().away.bag.iter().all(|item| !item.exists.get()));
    let (health, pouch, loaded) = (operative.body.health / 10, operative.ammo, operative.loaded);
    Ok((
        "supplies",
        is_used && health > 33 && loaded > 0,
        format!(
            "a bandage heals 33 to {health}; a pack leaves {loaded} in the gun and {pouch} in the pouch"
        ),
    ))
}

fn tree(setup: &Setup) -> Result<Finding, Error> {
    let figures = |has_tree: bool| -> Result<[u32; 3], Error> {
        let mut trial = with(setup, "")?;
        has_tree.then(|| trial.buys_the_tree());
        trial.raids(1);
        trial.clears_a_hall();
        Ok([
            trial.camp().operatives[0].body.health / 10,
            trial.camp().raid.light.round() as u32,
            (50.0 * dash(&mut trial)).round() as u32,
        ])
    };
    let (before, after) = (figures(false)?, figures(true)?);
    let changes = ["health", "light", "tiles in 100 s"]
        .iter()
        .zip(before.iter().zip(after))
        .map(|(name, (old, new))| format!("{name} {old} to {new}"));
    Ok((
        "tree",
        before.iter().zip(after).all(|(&old, new)| new > old),
        changes.collect::<Vec<_>>().join(", "),
    ))
}

fn wipes(setup: &Setup) -> Result<Finding, Error> {
    let (mut trial, mut kept, mut all) = (with(setup, "")?, 0, 0);
    for _ in 0..100 {
        trial.wipes_with_a_full_bag(1);
        (kept, all) =
            (kept + trial.camp().kept.len() as u32, all + trial.camp().away.bag.len() as u32);
    }
    let rarities = || {
        trial
            .rules()
            .rarities
            .iter()
            .map(|(_, rarity)| (rarity.odds.get(), rarity.wipe_percent.get()))
    };
    let expected = rarities().map(|(odds, percent)| odds * percent).sum::<u32>()
        / rarities().map(|(odds, _)| odds).sum::<u32>();
    let percent = (100 * kept + all / 2) / all;
    Ok((
        "wipes",
        percent.abs_diff(expected) <= 5,
        format!("100 wipes keep {percent}% of the bag, where the odds give {expected}%"),
    ))
}

fn lone_operative(setup: &Setup) -> Result<Finding, Error> {
    let trials = (0..20)
        .map(|more| Trial::new(&Setup { seed: setup.seed.wrapping_add(more), ..setup.clone() }));
    let costs: Vec<_> = trials
        .collect::<Result<Vec<_>, _>>()?
        .into_iter()
        .filter_map(Trial::cost_of_two_creatures)
        .collect();
    let mean = costs.iter().sum::<u32>() / (10 * costs.len().max(1) as u32);
    Ok((
        "alone",
        costs.len() == 20,
        format!(
            "{} of 20 survive two creatures on floor 1, at a mean cost of {mean} health",
            costs.len()
        ),
    ))
}
