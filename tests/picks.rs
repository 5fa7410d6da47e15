//! Teams and picks on the command line, with the shooter.

use serde_json::json;

use crate::program::{Program, RunOutput, column, example};

fn shooter(program: &Program, line: &str) -> RunOutput {
    program.command_of(&example("shooter"), line).output().unwrap().into()
}

const TEAMS: &str = "simulate --mode teams --players 4 --frames 0:20 --net none";

#[test]
fn a_replay_carries_the_picks_through_its_text_and_ranks_by_team() {
    let program = Program::new();
    let line =
        format!("{TEAMS} --pick Rifle,BLUE --pick weapon=shotgun,blue --out a.replay --json");
    let standings = shooter(&program, &line).exits(0).json()["standings"].clone();
    let info = shooter(&program, "replay info a.replay --json").exits(0).json();
    assert_eq!(column(&info["seats"], "team"), json!(["blue", "blue", "red", "red"]));
    assert_eq!(info["seats"][0]["pick"], json!({ "weapon": "rifle" }));
    for pair in standings.as_array().unwrap().chunks(2) {
        assert_eq!([&pair[0]["team"], &pair[0]["rank"]], [&pair[1]["team"], &pair[1]["rank"]]);
    }

    let text = shooter(&program, "replay dump a.replay").exits(0).out;
    let rebuilt = |text: &str| {
        program.write("b.txt", text);
        shooter(&program, "replay build b.txt --out b.replay").exits(0);
        shooter(&program, "replay info b.replay --json").json()["final_hash"].clone()
    };
    assert_eq!(rebuilt(&text), info["final_hash"]);
    assert_ne!(rebuilt(&text.replacen("weapon=rifle", "repeater", 1)), info["final_hash"]);

    // A build without the game reads them too.
    assert_eq!(program.json("replay info a.replay")["seats"], info["seats"]);
}

#[test]
fn a_pick_that_cannot_be_played_is_refused_with_its_cause() {
    let program = Program::new();
    for (picks, cause) in [
        ("--pick red,rifle --pick red,rifle", "a team has only one rifle"),
        ("--pick bow", "shotgun"),
        ("--pick red --pick red --pick red --pick red", "team"),
    ] {
        shooter(&program, &format!("{TEAMS} {picks}")).exits(2).prints_error(cause);
    }
    shooter(&program, "simulate --pick red").exits(2).prints_error("deathmatch");
}
