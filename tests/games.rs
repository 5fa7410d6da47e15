//! Kingdom Frontier and Descent through the engine's commands, which have no code for either.

use serde_json::json;

use crate::program::{Program, column};

#[test]
fn bots_finish_the_campaign_and_come_home_from_raids() {
    let gemlock = Program::new();
    let figures = |game| {
        gemlock.json(&format!("simulate --game {game} --net none"))["standings"][0]["figures"]
            .clone()
    };
    let (realm, record) = (figures("frontier"), figures("descent"));
    assert_eq!([&realm["nodes"], &realm["orders"]], [24, 20]);
    assert!(record["depth"].as_u64() > Some(2) && record["extractions"].as_u64() > Some(0));
}

#[test]
fn a_duel_of_eight_is_certified_on_an_awful_network() {
    let result = Program::new().json("simulate --game frontier --mode duel --net awful");
    assert_eq!(column(&result["peers"], "final_hash"), json!(vec![&result["final_hash"]; 8]));
    assert_eq!([&result["certified"], &result["standings"][0]["won"]], [true; 2]);
}

#[test]
fn the_desync_tools_name_a_field_and_its_rule() {
    let gemlock = Program::new();
    let line = "simulate --game frontier --mode duel --players 3 --frames 600 --peer-dir peers --fault corrupt:1@500:/lords/2/level/score";
    gemlock.run(line).exits(1);
    let found = gemlock.run("desync explain peers --html a.html --json").exits(1).json();
    assert_eq!(
        json!([found["fields"][0]["path"], found["fields"][0]["rule"], found["culprits"]]),
        json!(["/lords/2/level/score", "move_pieces", [1]])
    );
    for game in ["frontier", "descent"] {
        gemlock
            .run(&format!("desync synctest --game {game} --frames 1:40"))
            .exits(0)
            .prints("3,000 frames");
    }
}

#[test]
fn a_replay_of_each_is_drawn_exported_and_built_again_from_its_text() {
    let gemlock = Program::new();
    for game in ["frontier", "descent"] {
        gemlock
            .run(&format!("simulate --game {game} --net none --frames 1:00 --out {game}.replay"))
            .exits(0);
        let pictures = ["0", "0:20"].map(|frame| {
            gemlock
                .run(&format!("replay render {game}.replay --frame {frame} --out a.png"))
                .exits(0);
            gemlock.read("a.png")
        });
        assert!(pictures[0] != pictures[1] && pictures.iter().all(|png| png.len() > 15_000));
        gemlock.run(&format!("replay export {game}.replay --out {game}.csv")).exits(0);
        gemlock.write("a.txt", gemlock.run(&format!("replay dump {game}.replay")).out);
        gemlock.run("replay build a.txt --out built.replay").exits(0);
        assert!(gemlock.read("built.replay") == gemlock.read(&format!("{game}.replay")));
    }
}

#[test]
fn descent_checks_itself_at_any_depth_and_fails_on_rules_that_kill_the_lone_operative() {
    let gemlock = Program::new();
    let deep = gemlock.json("descent check --from 10000 --floors 3");
    assert_eq!(
        (column(&deep["floors"], "depth"), &deep["ok"]),
        (json!([10_000, 10_001, 10_002]), &json!(true))
    );
    gemlock.write("hard.toml", "extends = 'standard'\ncreatures.crawler.damage = 60");
    gemlock.run("descent check --floors 1 --rules hard.toml").exits(1).prints("FAIL");
    assert_eq!(gemlock.json("descent economy")["tree_xp"].as_u64().unwrap() / 1_000_000, 34);
}
