//! `gemlock balance`, on a ruleset so short that its figures can be worked out by hand.

use serde_json::json;

use crate::program::{Program, column};

/// Every board falls to the first creep of wave 2.
const DOOMED: &str = "extends = 'standard'
    round = { lives = 1, first_build_s = 10, build_s = 10 }
    waves.list = [
        { creep = 'ordinary', health = 1, armour = 0, speed = 1, bounty = 1 },
        { creep = 'ordinary', health = 99_000_000, armour = 0, speed = 30, bounty = 1 },
    ]";

#[test]
fn it_reports_each_figure_against_its_target() {
    let program = Program::new();
    program.write("doomed.toml", DOOMED);
    let report =
        program.run("balance --rules doomed.toml --only solo --matches 3 --json").exits(1).json();
    assert_eq!(column(&report["figures"], "value"), json!([2.0, 2.0, 2.0, 0.0]));
    assert_eq!(column(&report["figures"], "met"), json!([false, true, true, false]));
    let first = &report["figures"][0];
    assert_eq!(
        (&first["figure"], &first["min"]),
        (&json!("easy_earliest_last_wave"), &json!(12.0))
    );
}

#[test]
fn every_study_runs_and_repeats_itself() {
    let program = Program::new();
    program.write("doomed.toml", DOOMED);
    let run = || program.run("balance --rules doomed.toml --matches 2").exits(1);
    let report = run().prints("MISSED");
    for study in [
        "pace",
        "plans",
        "solo",
        "skill",
        "mechanics",
        "hexes",
        "recipes",
        "depth",
        "heroes",
        "exploits",
    ] {
        assert!(report.out.lines().any(|line| line.starts_with(study)), "{study}");
    }
    assert_eq!(report.out, run().out);
}

#[test]
fn a_mistake_in_the_rules_or_the_options_stops_it_at_once() {
    let program = Program::new();
    program.write("bad.toml", "extends = 'standard'\nround.lives = 0");
    program.run("balance --rules bad.toml").exits(2).prints_error("bad.toml: line 2: round.lives");
    program.run("balance --only luck").exits(2).prints_error("expected one of pace, plans");
    program.run("balance --matches 0").exits(2);
}
