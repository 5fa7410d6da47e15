use std::time::Duration;

use serde_json::{Value as Json, json};

use crate::program::{Program, RunOutput, column};

#[test]
fn eight_peers_end_on_the_hash_of_replay_verify_on_every_network() {
    let gemlock = Program::new();
    for net in ["lan", "internet", "awful"] {
        for sync in ["rollback", "lockstep"] {
            let name = format!("{net}-{sync}");
            let options =
                format!("--net {net} --sync {sync} --out {name}.replay --peer-dir {name}");
            let result = gemlock.json(&format!("simulate --frames 0:30 {options}"));
            let (peers, hash) = (&result["peers"], &result["final_hash"]);
            assert_eq!([&result["players"], &result["tick_rate"], &result["frames"]], [8, 30, 900]);
            assert_eq!(result["desyncs"], json!([]));
            assert!(result["longest_freeze_ms"].is_u64());
            assert_eq!(column(peers, "seat"), json!([0, 1, 2, 3, 4, 5, 6, 7]));
            assert_eq!(column(peers, "finished"), json!(vec![true; 8]));
            assert_eq!(column(peers, "frames"), json!(vec![900; 8]));
            assert_eq!(column(peers, "final_hash"), json!(vec![hash; 8]));
            for peer in peers.as_array().unwrap() {
                assert!(peer["bytes_sent"].as_u64() > Some(300 * 7 * 20), "{name}: {peer}");
                match (net, sync) {
                    (_, "lockstep") => assert_eq!(peer["rollbacks"], 0),
                    ("lan", _) => {}
                    _ => assert!(peer["rollbacks"].as_u64() > Some(0), "{name}: {peer}"),
                }
            }
            let verified = gemlock.json(&format!("replay verify {name}.replay {name}"));
            assert_eq!(column(&verified, "final_hash"), json!(vec![hash; 9]));
            assert_eq!(column(&verified, "certified"), json!(vec![true; 9]));
            assert_eq!(verified[0]["signed_by"], json!([0, 1, 2, 3, 4, 5, 6, 7]));
            assert_eq!(result["events"], json!([]));
        }
    }
}

#[test]
fn the_same_arguments_give_the_same_match_and_others_give_another() {
    let gemlock = Program::new();
    let play = |options: &str| {
        let mut result = gemlock.json(&format!("simulate --players 3 --frames 600 {options}"));
        let path = result["replay"].take();
        let path = path.as_str().unwrap();
        let info = gemlock.command("replay info --json").arg(path).output().unwrap();
        (result, gemlock.read(path), RunOutput::from(info).json()["match_id"].take())
    };
    let first = play("");
    assert_eq!(play(""), first);
    assert_ne!(play("--seed 2").0["final_hash"], first.0["final_hash"]);
    for other in [
        "--seed 2",
        "--net awful",
        "--sync lockstep",
        "--bots hard",
        "--rules blitz",
        "--input-delay 2",
        "--hosted-bots 1",
        "--net rtt=81",
    ] {
        assert_ne!(play(other).2, first.2, "{other}");
    }
}

#[test]
fn it_takes_a_network_an_input_delay_and_hosted_bots_and_reports_what_they_do() {
    let gemlock = Program::new();
    let play =
        |options: &str| gemlock.json(&format!("simulate --players 4 --frames 0:10 {options}"));
    let depth = |result: &Json| result["peers"][0]["rollback_depth"]["median"].as_u64().unwrap();
    let (near, far) = (
        play("--net rtt=80 --input-delay 0"),
        play("--net RTT=300,jitter=10,loss=2 --input-delay 0"),
    );
    let delayed = play("--net rtt=300,jitter=10,loss=2 --input-delay 3");
    assert!(
        depth(&near) < depth(&far) && depth(&delayed) + 2 <= depth(&far),
        "{near}{far}{delayed}"
    );
    assert_eq!(column(&delayed["peers"], "input_delay"), json!([3, 3, 3, 3]));
    assert_eq!(column(&near["peers"], "stalls"), json!([0, 0, 0, 0]));

    let hosted = play("--hosted-bots 2");
    assert_eq!(column(&hosted["peers"], "seat"), json!([0, 1]));
    assert_eq!([&hosted["players"], &hosted["certified"]], [&json!(4), &json!(true)]);

    for (options, cause) in [
        ("--net rtt=fast", "rtt"),
        ("--net speed=3", "speed"),
        ("--input-delay 99", "--input-delay"),
        ("--players 2 --hosted-bots 2", "--hosted-bots"),
    ] {
        gemlock.run(&format!("simulate --frames 10 {options}")).exits(2).prints_error(cause);
    }
}

#[test]
fn a_whole_match_is_played_to_its_end() {
    let gemlock = Program::new();
    let result = gemlock.json("simulate --players 2 --rules BLITZ --bots easy,Hard");
    assert_eq!([&result["ending"], &result["rules"]], ["finished", "blitz"]);
    assert_eq!(column(&result["peers"], "frames"), json!([result["frames"], result["frames"]]));
    let winner = &result["standings"][0];
    assert_eq!([&winner["rank"], &winner["won"]], [&json!(1), &json!(true)]);
    assert_eq!(
        winner["name"],
        ["easy bot 0", "hard bot 1"][winner["seat"].as_u64().unwrap() as usize]
    );
    assert!(winner["figures"]["wave"].as_u64() > Some(1));
}

#[test]
fn each_mode_fills_its_seats_and_no_network_has_no_peers() {
    let gemlock = Program::new();
    for (mode, players) in [("versus", 8), ("Solo", 1), ("party", 4)] {
        let result =
            gemlock.json(&format!("simulate --game gemtd --mode {mode} --net none --frames 90"));
        assert_eq!(result["players"], players);
        assert_eq!(result["standings"].as_array().unwrap().len(), players);
        assert_eq!([&result["peers"], &result["ending"]], [&json!([]), &json!("stopped")]);
    }
    assert_eq!(gemlock.json("simulate --frames 0")["frames"], 0);
}

#[test]
fn the_summary_has_the_standings_the_hash_and_the_path() {
    let gemlock = Program::new();
    let ran = gemlock.run("simulate --players 2 --frames 300 --out a.replay").exits(0);
    let verified = gemlock.json("replay verify a.replay");
    let ran = ran.prints("Place  Seat  Player").prints("Rollbacks").prints("a.replay");
    let ran = ran.prints("0:10 (300 frames)").prints(verified["final_hash"].as_str().unwrap());
    assert!(!ran.out.contains('\x1b') && ran.err.is_empty(), "no colour and no bar in a pipe");
}

#[test]
fn no_file_is_ever_overwritten() {
    let gemlock = Program::new();
    let short = "simulate --mode solo --net none --frames";
    gemlock.json(&format!("{short} 10"));
    gemlock.json(&format!("{short} 20"));
    let frames = |paths: &str| column(&gemlock.json(&format!("replay verify {paths}")), "frames");
    let stem = "home/replays/gemtd-solo-seed-1";
    assert_eq!(frames(&format!("{stem}.replay {stem}.1.replay")), json!([10, 20]));

    gemlock.write("a.replay", "");
    gemlock.json(&format!("{short} 30 --out a.replay"));
    gemlock.run(&format!("{short} 40 --out a.replay")).exits(0).prints_error("is now a.1.replay");
    assert_eq!(frames("a.replay a.1.replay"), json!([40, 30]));

    gemlock.write("notes.txt", "mine");
    gemlock.run(&format!("{short} 50 --out notes.txt")).exits(2).prints_error("the file exists");
    assert_eq!(gemlock.read("notes.txt"), b"mine");
}

#[test]
fn a_killed_process_leaves_a_replay_that_plays() {
    let gemlock = Program::new();
    let mut child = gemlock.command("simulate --out a.replay").spawn().unwrap();
    let has_frames = || {
        let ran = gemlock.run("replay info a.replay --json");
        ran.code == Some(3) && ran.json()["frames"].as_u64() >= Some(60)
    };
    while !has_frames() {
        assert_eq!(child.try_wait().unwrap(), None, "it ended with no frame on the disk");
        std::thread::sleep(Duration::from_millis(10));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let verified = gemlock.run("replay verify a.replay --json").exits(3).json();
    assert!(verified["ok"] == true && verified["frames"].as_u64() >= Some(60), "{verified}");
}

#[test]
fn wrong_options_are_named_before_anything_is_played() {
    let gemlock = Program::new();
    gemlock.write("file", "x");
    for (options, message) in [
        ("--game chess", "gemtd, frontier, descent"),
        ("--mode coop", "versus, solo, party"),
        ("--players 9", "2 to 8 players, not 9"),
        ("--players 0", "2 to 8 players, not 0"),
        ("--bots easy,hard", "2 levels for 8 seats"),
        ("--bots expert", "easy, normal, hard"),
        ("--net wifi", "lan, internet, awful, none"),
        ("--sync delay", "rollback, lockstep"),
        ("--frames 1:75", "is not a frame"),
        ("--frames 99999999", "at most 8388608 frames"),
        ("--rules nope", "standard, classic"),
        ("--net none --peer-dir peers", "has no peers"),
        ("--fault kill:3", "write it like kill:3@600"),
        ("--players 2 --fault cut:1-2@5", "names seat 2, but the seats are 0 to 1"),
        ("--net none --fault kill:0@5", "has no peers"),
        ("--out missing/a.replay", "cannot be written"),
        ("--out .", "no regular file"),
        ("--peer-dir file/peers", "cannot be written"),
    ] {
        let ran = gemlock.run(&format!("simulate --json {options}")).exits(2).prints_error(message);
        assert_eq!(ran.out, "");
    }
    assert!(!gemlock.path("home").exists(), "no replay was started");
}

#[cfg(unix)]
#[test]
fn ctrl_c_leaves_a_replay_that_plays() {
    use crate::process::{Process, with_default_signals};

    let gemlock = Program::new();
    let mut command = with_default_signals(&gemlock, env!("CARGO_BIN_EXE_gemlock"));
    command.args(["simulate", "--out", "a.replay"]);
    let mut simulation = Process::spawn(&gemlock, "home", command);
    simulation.wait_until("frames", |_| {
        std::fs::metadata(gemlock.path("a.replay")).is_ok_and(|file| file.len() > 9000)
    });
    simulation.signal("INT");
    simulation.wait();
    let verdict = gemlock.run("replay verify a.replay --json").exits(3).json();
    assert!(verdict["ok"] == true && verdict["frames"].as_u64() > Some(300));
}
