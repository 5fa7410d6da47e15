//! `simulate --fault`, on eight players of Gem TD.

use serde_json::{Value as Json, json};

use crate::program::{Program, column};

/// Plays 40 seconds, and checks that the files of the finishers are the match's, whole and certified.
fn play(faults: &str, code: i32, finished: [u8; 8]) -> Json {
    let gemlock = Program::new();
    let faults: String = faults.split(' ').map(|fault| format!(" --fault {fault}")).collect();
    let line = format!("simulate --frames 1200 --out a.replay --peer-dir peers --json{faults}");
    let result = gemlock.run(&line).exits(code).json();
    assert_eq!(column(&result["peers"], "finished"), json!(finished.map(|flag| flag == 1)));
    let files = gemlock.run("replay verify peers a.replay --json").json();
    for (file, has_finished) in
        files.as_array().unwrap().iter().zip(finished.into_iter().chain([1]))
    {
        assert_eq!(file["ok"], true, "{file}");
        assert_eq!([&file["complete"], &file["certified"]], [has_finished == 1; 2], "{file}");
        assert!(has_finished == 0 || file["final_hash"] == result["final_hash"], "{file}");
    }
    result
}

fn events(result: &Json) -> String {
    column(&result["events"], "text").to_string()
}

#[test]
fn the_survivors_of_a_crash_finish_and_one_of_them_gives_the_replay() {
    let result = play("kill:0@300 quit:5@600", 0, [0, 1, 1, 1, 1, 0, 1, 1]);
    assert!((50..=400).contains(&result["longest_freeze_ms"].as_u64().unwrap()), "{result}");
    assert_eq!([&result["peers"][0]["end"], &result["peers"][5]["end"]], ["dead", "left"]);
    assert!(events(&result).contains("normal bot 0 lost the connection"), "{result}");
}

#[test]
fn peers_that_were_killed_hung_or_split_off_come_back() {
    let result = play("kill:3@100 rejoin:3@250 hang:4@400+100 split:5,6,7@700+150", 0, [1; 8]);
    for seat in 3..8 {
        assert!(events(&result).contains(&format!("normal bot {seat} is back")), "{result}");
    }
    let mut returned = column(&result["returns"], "seat").as_array().unwrap().clone();
    returned.sort_by_key(Json::as_u64);
    assert_eq!(returned, [3, 4, 5, 6, 7]);
}

#[test]
fn a_cut_link_and_a_pause_drop_nobody() {
    let result = play("cut:1-2@200 pause:3@600+90", 0, [1; 8]);
    assert_eq!(events(&result), r#"["normal bot 3 paused the match","The match goes on"]"#);
}

#[test]
fn a_mute_peer_and_a_slow_one_are_dropped() {
    let result = play("mute:3@100 slow:6@300", 0, [1, 1, 1, 0, 1, 1, 1, 1]);
    for text in ["bot 6 has a slow computer", "bot 6 was dropped for stalling"] {
        assert!(events(&result).contains(text), "{result}");
    }
}

#[test]
fn an_equivocator_is_a_desync_that_names_it_alone() {
    let result = play("equivocate:3@300", 1, [1, 1, 1, 0, 1, 1, 1, 1]);
    assert_eq!(
        [&result["desyncs"][0]["seats"], &result["desyncs"][0]["cause"]],
        [&json!([3]), &json!("inputs")]
    );
    assert_eq!(result["peers"][3]["end"], "expelled");
}

#[test]
fn the_rest_of_a_duel_verifies_and_is_not_certified() {
    let gemlock = Program::new();
    let line = "simulate --players 2 --frames 600 --fault kill:1@0:05 --out a.replay";
    gemlock.run(line).exits(0).prints("1:35  normal bot 0 has claimed the win");
    gemlock.run("replay verify a.replay").exits(0).prints("not certified").prints("normal bot 0");
}

#[test]
fn a_match_that_nobody_finishes_fails() {
    let line = "simulate --players 3 --frames 600 --fault kill:1@90 --fault kill:2@90";
    Program::new().run(line).exits(1).prints("abandoned").prints_error("no peer finished");
}
