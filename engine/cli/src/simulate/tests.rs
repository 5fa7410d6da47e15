//! What no sound game can show: a desync that lasts, a panic, and a replay that rebuilds another match.

use clap::{Args, FromArgMatches};
use gemlock_core::test_games::Faulty;
use serde_json::json;

use super::*;

fn simulate(options: &str) -> Result<(Vec<String>, serde_json::Value), Error> {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("a.replay");
    let fixed = ["simulate", "--players", "2", "--frames", "200", "--out", out.to_str().unwrap()];
    let parser = Simulate::augment_args(clap::Command::new("simulate"));
    let matches = parser.get_matches_from(fixed.into_iter().chain(options.split(' ')));
    let command = Simulate::from_arg_matches(&matches).unwrap();
    command.summarize::<Faulty>().map(|summary| (summary.problems(), summary.to_json()))
}

#[test]
fn a_desync_that_no_repair_mends_fails_the_match_and_leaves_the_frames_before_it() {
    let (problems, result) = simulate("--mode other-build").unwrap();
    assert_eq!(problems, ["desync at frame 51: seat 0, seat 1 had different state"]);
    assert_eq!(result["desyncs"], json!([{ "frame": 51, "seats": [0, 1], "cause": "state" }]));
    assert_eq!([&result["ok"], &result["peers"][1]["finished"]], [false, false]);
    assert_eq!(result["frames"], 50);
}

#[test]
fn a_panic_leaves_a_replay_that_reproduces_it() {
    for net in ["none", "internet"] {
        let (problems, result) = simulate(&format!("--mode panic --net {net}")).unwrap();
        assert_eq!(
            problems,
            ["the replay does not verify: the game panics in the step to frame 51"]
        );
        assert_eq!([&result["frames"], &result["ending"]], [&json!(51), &json!("crashed")]);
    }
}

#[test]
fn a_replay_that_gives_another_match_fails_it() {
    let (problems, result) = simulate("--mode other-build --net none").unwrap();
    let problem = "the replay does not verify: the same inputs give another state: \
                   the state chain holds at frame 0, not 60. `desync synctest` looks for the cause";
    assert_eq!(problems, [problem]);
    assert_eq!(result["frames"], 200);
}

#[test]
fn a_level_that_the_game_lacks_is_refused() {
    assert_eq!(simulate("--bots normal,hard").unwrap_err().to_string(), "faulty has no hard bot");
}

#[test]
fn a_game_without_surrender_refuses_that_fault() {
    let error = simulate("--fault surrender:1@10").unwrap_err().to_string();
    assert_eq!(error, "faulty has no command to surrender, so it cannot have that --fault");
}
