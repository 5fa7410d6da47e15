//! `descent check`: a walk down some floors, and then each rule measured against the ruleset.

use gemlock_cli::terminal::{self, Progress, TextTable};
use gemlock_cli::{Error, Status};
use gemlock_core::{Fx, Setup};
use gemlock_descent::ruleset::Rules;
use gemlock_descent::sandbox::Sandbox;
use gemlock_descent::state::DEEPEST;
use gemlock_descent::{Chain, Command, Kind, Stat, Steer, TICK_RATE};
use serde_json::json;

use crate::SharedOptions;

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
    shared: SharedOptions,
}

/// A check's name, whether it holds, and what was measured.
type Finding = (&'static str, bool, String);

impl Check {
    pub(crate) fn run(self) -> Result<Status, Error> {
        let setup = self.shared.setup(self.seed)?;
        let mut floors = Vec::new();
        let mut findings = self.walk(&setup, &mut floors)?;
        for check in [light, weight, supplies, tree, wipes, lone_operative] {
            findings.push(check(&setup)?);
        }
        let is_sound = findings.iter().all(|(_, holds, _)| *holds);
        if self.shared.json {
            let floor = |[depth, creatures, finds, way, light]: &[u32; 5]| {
                json!({
                    "depth": depth,
                    "creatures": creatures,
                    "finds": finds,
                    "way": way,
                    "light": light,
                })
            };
            let floors: Vec<_> = floors.iter().map(floor).collect();
            let checks: Vec<_> = findings
                .iter()
                .map(|(name, ok, text)| json!({ "name": name, "ok": ok, "measured": text }))
                .collect();
            terminal::print_json(&json!({ "ok": is_sound, "floors": floors, "checks": checks }))?;
        } else {
            let mut table =
                TextTable::new(["Floor", "Creatures", "Finds", "Tiles walked", "Light left"]);
            floors.into_iter().for_each(|row| table.row(row));
            let lines = findings.into_iter().map(|(name, holds, text)| {
                (name, format!("{}  {text}", if holds { "ok  " } else { "FAIL" }))
            });
            terminal::print(&format!("{table}\n{}", TextTable::of_facts(lines)))?;
        }
        Ok(if is_sound { Status::Fine } else { Status::Failed })
    }

    fn walk(&self, setup: &Setup, floors: &mut Vec<[u32; 5]>) -> Result<Vec<Finding>, Error> {
        let rules = gemlock_core::ruleset::parse::<Rules>(&setup.ruleset).map_err(Error::new)?;
        let squad = format!("{SQUAD}\nnode {} 1", rules.tree[Chain::Blades][0].name);
        let mut sandbox = open_sandbox(setup, &squad)?;
        let progress = Progress::items("Walking", self.floors.into());
        let mut is_carried = true;
        let mut cost = 0.0;
        let last = self.from + self.floors - 1;
        sandbox.enter_floor(self.from);
        for depth in self.from..=last {
            let [creatures, finds] = [sandbox.camp().creatures.len(), sandbox.camp().finds.len()]
                .map(|count| count as u32);
            sandbox.camp_mut().creatures.clear();
            let Some(way) = sandbox.walk_to(sandbox.camp().raid.down) else { break };
            let (outfit, light) = (sandbox.camp().away, sandbox.camp().raid.light);
            floors.push([depth, creatures, finds, way.round() as u32, light.round() as u32]);
            cost += (way * sandbox.rules().drain(depth)).to_f32();
            is_carried &= depth == last
                || sandbox.try_command(Command::Descend).is_ok()
                    && (sandbox.camp().away, sandbox.camp().raid.light) == (outfit, light);
            progress.step();
        }
        let paths = sandbox.stat(Stat::Light) as f32 * floors.len() as f32 / cost.max(1.0);
        sandbox.walk_to(sandbox.camp().raid.up);
        let bagged = sandbox.camp().away.bag.iter().filter(|item| item.exists.get()).count();
        let is_home = sandbox.try_command(Command::Extract).is_ok();
        let camp = sandbox.camp();
        let again = open_sandbox(setup, &sandbox.profile())?;
        let checkpoint = sandbox.rules().checkpoint(camp.record.max_depth);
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
                format!("{} lines written and read back", sandbox.profile().lines().count()),
            ),
        ])
    }
}

fn open_sandbox(setup: &Setup, profile: &str) -> Result<Sandbox, Error> {
    Ok(Sandbox::new(&Setup { start_data: profile.into(), ..setup.clone() })?)
}

fn hall(setup: &Setup, profile: &str, depth: u32) -> Result<Sandbox, Error> {
    let mut sandbox = open_sandbox(setup, profile)?;
    sandbox.enter_floor(depth);
    sandbox.make_empty_hall();
    Ok(sandbox)
}

/// The tiles that the squad covers in two seconds of steering.
fn distance_in_two_seconds(sandbox: &mut Sandbox) -> f32 {
    let from = sandbox.camp().raid.lead;
    sandbox.hold(RIGHT, 2 * TICK_RATE);
    (sandbox.camp().raid.lead - from).length().to_f32()
}

fn light(setup: &Setup) -> Result<Finding, Error> {
    let mut sandbox = hall(setup, "agent 0 knife - -", 8)?;
    let (full, sight) = (sandbox.camp().raid.light, sandbox.camp().sight(sandbox.rules()));
    sandbox.hold(Steer::default(), 60 * TICK_RATE);
    let standing = full - sandbox.camp().raid.light;
    let way = distance_in_two_seconds(&mut sandbox);
    let per_tile = (full - sandbox.camp().raid.light).to_f32() / way;
    let listed = sandbox.rules().drain(8).to_f32();
    sandbox.camp_mut().raid.light = Fx::ZERO;
    let dark = (sandbox.camp().sight(sandbox.rules()) / sight).to_f32();
    sandbox.set_bag(&[Kind::Battery]);
    sandbox.hold(Steer::default(), 1);
    let holds = standing == Fx::ZERO
        && (per_tile - listed).abs() < 0.01
        && sandbox.camp().raid.light == full;
    let measured = format!(
        "{standing} for a minute of standing, {per_tile:.2} a tile of {listed:.2} on floor 8; {dark:.2} sight in the dark, until a battery"
    );
    Ok(("light", holds, measured))
}

fn weight(setup: &Setup) -> Result<Finding, Error> {
    let mut sandbox = hall(setup, "", 1)?;
    let free = distance_in_two_seconds(&mut sandbox);
    sandbox.set_bag(&[Kind::Plate, Kind::Plate, Kind::Bandage, Kind::Bandage, Kind::Battery]);
    let percent = (100.0 * distance_in_two_seconds(&mut sandbox) / free).round() as u32;
    let camp = sandbox.camp();
    let measured = format!(
        "a load of {} gives {percent}% speed",
        f64::from(camp.load(sandbox.rules())) / 1000.0
    );
    Ok(("weight", percent == camp.load_percent(sandbox.rules()), measured))
}

fn supplies(setup: &Setup) -> Result<Finding, Error> {
    let mut sandbox = hall(setup, "agent 0 carbine - -\nbag bandage ammo", 1)?;
    let operative = &mut sandbox.camp_mut().operatives[0];
    operative.body.health = 330;
    operative.ammo = 0;
    operative.loaded = 0;
    sandbox.hold(Steer::default(), 5 * TICK_RATE);
    let operative = sandbox.camp().operatives[0];
    let is_used = sandbox.camp().away.bag.iter().all(|item| !item.exists.get());
    let health = operative.body.health / 10;
    let pouch = operative.ammo;
    let loaded = operative.loaded;
    let measured = format!(
        "a bandage heals 33 to {health}; a pack leaves {loaded} in the gun and {pouch} in the pouch"
    );
    Ok(("supplies", is_used && health > 33 && loaded > 0, measured))
}

fn tree(setup: &Setup) -> Result<Finding, Error> {
    let figures = |has_tree: bool| -> Result<[u32; 3], Error> {
        let mut sandbox = open_sandbox(setup, "")?;
        if has_tree {
            sandbox.buy_whole_tree();
        }
        sandbox.enter_floor(1);
        sandbox.make_empty_hall();
        Ok([
            sandbox.camp().operatives[0].body.health / 10,
            sandbox.camp().raid.light.round() as u32,
            (50.0 * distance_in_two_seconds(&mut sandbox)).round() as u32,
        ])
    };
    let (before, after) = (figures(false)?, figures(true)?);
    let changes = ["health", "light", "tiles in 100 s"]
        .iter()
        .zip(before.iter().zip(after))
        .map(|(name, (old, new))| format!("{name} {old} to {new}"));
    let measured = changes.collect::<Vec<_>>().join(", ");
    Ok(("tree", before.iter().zip(after).all(|(&old, new)| new > old), measured))
}

fn wipes(setup: &Setup) -> Result<Finding, Error> {
    let mut sandbox = open_sandbox(setup, "")?;
    let mut kept = 0;
    let mut all = 0;
    for _ in 0..100 {
        sandbox.wipe_with_full_bag(1);
        kept += sandbox.camp().kept.len() as u32;
        all += sandbox.camp().away.bag.len() as u32;
    }
    let rarities = || sandbox.rules().rarities.iter().map(|(_, rarity)| rarity);
    let expected = rarities().map(|it| it.odds.get() * it.wipe_percent.get()).sum::<u32>()
        / rarities().map(|it| it.odds.get()).sum::<u32>();
    let percent = (100 * kept + all / 2) / all;
    let measured = format!("100 wipes keep {percent}% of the bag, where the odds give {expected}%");
    Ok(("wipes", percent.abs_diff(expected) <= 5, measured))
}

fn lone_operative(setup: &Setup) -> Result<Finding, Error> {
    let mut costs = Vec::new();
    for offset in 0..20 {
        let setup = Setup { seed: setup.seed.wrapping_add(offset), ..setup.clone() };
        costs.extend(Sandbox::new(&setup)?.cost_of_two_creatures());
    }
    let mean = costs.iter().sum::<u32>() / (10 * costs.len().max(1) as u32);
    let measured = format!(
        "{} of 20 survive two creatures on floor 1, at a mean cost of {mean} health",
        costs.len()
    );
    Ok(("alone", costs.len() == 20, measured))
}
