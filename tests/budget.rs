//! The limit on the work that an untrusted replay can cause in the `replay` commands.

use gemlock_core::Work;
use serde_json::{Value as Json, json};

use crate::export::golden;
use crate::program::{Program, column};

#[test]
fn every_command_that_rebuilds_stops_at_the_budget_and_names_the_option() {
    let gemlock = golden();
    for command in [
        "verify",
        "state",
        "hashes",
        "review",
        "render --out a.png",
        "export --out a.csv",
        "export --out a.mp4",
        "export --out a.mp4 --to 9",
    ] {
        let ran = gemlock.run(&format!("replay {command} a.replay --max-work 2")).exits(2);
        ran.prints_error("more than the budget of 2 million operations")
            .prints_error("--max-work unlimited");
    }
    assert!(["a.png", "a.csv", "a.mp4"].iter().all(|name| !gemlock.path(name).exists()));
    let refused = gemlock.run("replay verify a.replay --max-work 2 --json").exits(2).json();
    assert_eq!((&refused["ok"], &refused["certified"]), (&json!(false), &json!(false)));
    gemlock.run("replay verify a.replay --max-work 2 --bisect").exits(125);

    let work = &gemlock.json("replay verify a.replay --max-work unlimited")["work"];
    assert_eq!(&gemlock.json(&format!("replay verify a.replay --max-work {work}"))["work"], work);
}

#[test]
fn the_budget_is_far_above_every_golden_match() {
    let mut command = Program::new().command("replay verify --json");
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../replays");
    let all: Json =
        serde_json::from_slice(&command.current_dir(folder).arg(".").output().unwrap().stdout)
            .unwrap();
    let most =
        column(&all, "work").as_array().unwrap().iter().map(|work| work.as_u64().unwrap()).max();
    assert!((1..Work::BUDGET.millions() / 50).contains(&most.unwrap()), "{most:?}");
}

#[test]
fn rules_and_roster_are_judged_from_the_header_before_any_frame_is_played() {
    let gemlock = golden();
    gemlock.write("roster.txt", gemlock.run("key --name Onyx").out);
    for (option, problem) in
        [("--rules classic", "other rules"), ("--roster roster.txt", "on the roster")]
    {
        let line = format!("replay verify a.replay {option} --max-work 0 --json");
        let report = gemlock.run(&line).exits(1).prints(problem).json();
        assert_eq!((&report["frames"], &report["complete"]), (&Json::Null, &json!(true)));
    }
}
