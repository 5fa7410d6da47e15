//! Rulesets that are too slow or too long for a new match, and the work that a match counts.

use gemlock_core::ruleset::{admit, resolve};
use gemlock_core::{Choice, Game, Input, Setup, Simulation, Work};

use super::*;

/// Fifty waves of 400 creeps that come at once and cannot die.
fn crowded(changes: &str) -> String {
    let waves = "{ creep = 'ordinary', health = 100_000_000, armour = 0, speed = 6, bounty = 0 },";
    format!(
        "extends = 'standard'\nwaves.list = [{}]\ncombat.max_creeps = 400\nround.lives = 10_000\n\
         creeps.ordinary.count = 400\ncreeps.ordinary.gap_s = 0\ncreeps.ordinary.leak_damage = 0\n{changes}",
        waves.repeat(50)
    )
}

fn refusal(text: &str) -> String {
    resolve::<GemTd>(text).expect("an old replay with these rules still plays");
    admit::<GemTd>(text).unwrap_err().to_string()
}

#[test]
fn the_built_in_rulesets_and_ordinary_mods_are_playable() {
    for (_, text) in GemTd::RULESETS {
        admit::<GemTd>(text).unwrap();
    }
    for changes in [
        "creeps.ordinary.count = 200",
        "round.lumber = 10\nboard = { width = 48, height = 48, layout = 'shuffled' }",
        "gems.ruby = { cooldown_s = 0.05, range_cells = 50 }",
        "waves.list = [{ creep = 'golem', health = 1, armour = 0, speed = 1, bounty = 0 }]",
    ] {
        admit::<GemTd>(&format!("extends = 'standard'\n{changes}")).unwrap();
    }
}

#[test]
fn a_wave_that_can_last_over_half_an_hour_is_refused() {
    // The open route has 112 cells, which take 1,120 frames at 3 cells a second. The clock is 130% of that
    // and 3 s, the creeps take 15 frames each to come, and an enraged one takes 700 frames.
    let text = |count: u32| {
        format!(
            "extends = 'standard-1'\ncombat.max_creeps = 1\ncreeps.ordinary.count = {count}\n\
             waves.list = [{{ creep = 'ordinary', health = 1, armour = 0, speed = 3, bounty = 0 }}]"
        )
    };
    admit::<GemTd>(&text(73)).unwrap();
    let expected = "line 4: waves.list[0]: wave 1 can last 31 minutes even without a maze, and a new \
                    match allows 30. It has 74 creeps, 1 at a time";
    assert!(refusal(&text(74)).starts_with(expected), "{}", refusal(&text(74)));

    let trickle = "extends = 'standard-1'\ncreeps.ordinary = { count = 400, gap_s = 10 }";
    assert!(refusal(trickle).contains("wave 11 can last 68 minutes"), "{}", refusal(trickle));
    let sent = "extends = 'standard-1'\ncreeps.sent_tank = { count = 200, gap_s = 10 }";
    assert!(refusal(sent).contains("wave 20 can last 69 minutes"), "{}", refusal(sent));
}

#[test]
fn frames_that_could_fall_behind_the_clock_are_refused_with_their_cause() {
    admit::<GemTd>(&crowded("")).unwrap();
    for (changes, cause) in [
        ("gems.ruby = { cooldown_s = 0.05, ability.targets = 4 }", "like gems.ruby and 400 creeps"),
        ("specials.bloodstone.active.percent = 10_000", "like specials.bloodstone"),
        ("upgrades.speed.gain_percent = 1000", "a frame of wave"),
        ("hero.talents.drums.per_rank = 1000", "a frame of wave"),
        ("creeps.ordinary.siege = { wear = 100, every_s = 0.1, radius_cells = 50 }", "or siege"),
    ] {
        let message = refusal(&crowded(changes));
        assert!(message.contains(cause), "{message}");
    }
}

/// The most work and the most events of one frame, in the first wave of a board that the timer builds.
fn heaviest_frame(text: &str) -> (Work, usize) {
    let setup = Setup::new::<GemTd>("party", 1, 1).unwrap();
    let setup = Setup { ruleset: resolve::<GemTd>(text).unwrap(), ..setup };
    let (mut simulation, mut most) = (Simulation::<GemTd>::new(&setup).unwrap(), (Work(0), 0));
    simulation.listen();
    for _ in 0..300 {
        let before = simulation.work();
        simulation.step(&[Input::IDLE], &[]);
        let events = simulation.world().events().len();
        most = (most.0.max(Work(simulation.work().0 - before.0)), most.1.max(events));
    }
    most
}

#[test]
fn a_frame_of_many_hits_counts_them_all_and_reports_a_bounded_number() {
    let rules = |splash_percent: u32| {
        let gem = |gem| {
            format!(
                "gems.{gem} = {{ damage = 1, range_cells = 50, projectile_speed = 0, effects = {{ \
                 targets = 4, splash = {{ percent = {splash_percent}, radius_cells = 50 }} }}, ability.targets = 4 }}\n"
            )
        };
        let gems: String = Gem::ALL.iter().map(gem).collect();
        crowded(&format!("round.first_build_s = 1\nround.time_bank_s = 0\n{gems}"))
    };
    let (plain, splashing) = (heaviest_frame(&rules(0)), heaviest_frame(&rules(100)));
    // Five towers hit 4 × 400 creeps each.
    assert!(splashing.0 > Work(8000 * 30) + Work(plain.0.0 / 2), "{splashing:?} {plain:?}");
    assert!((1024..1030).contains(&splashing.1), "{splashing:?}");
}
