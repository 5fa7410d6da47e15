//! The ends of matches, where they depend on real processes: exits, sleep, connections and files.

use super::*;

fn duel<'a>(gemlock: &'a Program, options: &str) -> (Process<'a>, Process<'a>, String) {
    let (mut host, invite) =
        Process::host(gemlock, "a", &format!("--players 2 {options} {LOOPBACK}"));
    let guest = Process::peer(gemlock, "b", &format!("join {invite} {LOOPBACK}"));
    host.wait_for_frames();
    (host, guest, invite)
}

#[test]
fn a_surrender_in_a_pause_outlasts_the_losers_crash() {
    let gemlock = Program::new();
    let (mut winner, mut loser, _) = duel(&gemlock, "");
    winner.send_line("pause");
    loser.wait_for_stderr("a paused the match");
    loser.send_line("surrender");
    winner.wait_for_stderr("b has given up");
    drop(loser);
    winner.send_line("resume");
    let result = winner.wait().exits(0).json();
    assert_eq!([&result["standings"][0]["name"], &result["ending"]], ["a", "finished"]);
    assert_eq!(gemlock.json("replay verify a.replay")["final_hash"], result["final_hash"]);
}

#[test]
fn one_who_sleeps_or_crashes_across_the_end_gets_the_result_and_signs_the_others_replays() {
    let gemlock = Program::new();
    let (mut a, invite) =
        Process::host(&gemlock, "a", &format!("--players 5 --frames 300 {LOOPBACK}"));
    let join = |name| Process::peer(&gemlock, name, &format!("join {invite} {LOOPBACK}"));
    let [b, c, mut sleeper, crasher] = ["b", "c", "d", "e"].map(join);
    sleeper.wait_for_frames();
    sleeper.signal("STOP");
    drop(crasher);
    a.wait_for_stderr("Keeping the result for e");
    sleeper.signal("CONT");
    let results = assert_agreement(vec![a, b, c, sleeper, join("e")], 300);
    assert_eq!(results[0]["signed_by"], serde_json::json!([0, 1, 2, 3, 4]));
    assert_eq!(gemlock.json("replay verify a.replay")["signed_by"], results[0]["signed_by"]);
}

#[test]
fn the_older_of_two_programs_with_one_identity_ends_and_says_why() {
    let gemlock = Program::new();
    let (mut host, older, invite) = duel(&gemlock, "");
    for file in ["identity", "ticket"] {
        gemlock.write(&format!("laptop/{file}"), gemlock.read(&format!("b/{file}")));
    }
    let mut newer = Process::peer(&gemlock, "laptop", &format!("join {invite} {LOOPBACK}"));
    older.wait().exits(1).prints_error("your identity has joined this match in another program");
    newer.wait_for_stderr("You are back in your seat");
    host.send_line("surrender");
    let result = newer.wait().exits(0).json();
    assert_eq!(
        (&result["standings"][0]["name"], &result["certified"]),
        (&"b".into(), &true.into())
    );
}

#[test]
fn a_referees_result_always_lies_beside_its_own_replay() {
    let gemlock = Program::new();
    let options = format!("--players 2 --bots easy,easy --referee --frames 30 {LOOPBACK}");
    let line = format!("host {options} --headless --out final.replay");
    for _ in 0..2 {
        gemlock.run(&line).exits(0);
    }
    // An old result is renamed even if its replay was deleted, and no later replay takes that name.
    fs::remove_file(gemlock.path("final.replay")).unwrap();
    for _ in 0..2 {
        gemlock.run(&line).exits(0);
    }
    assert!(gemlock.path("final.2.json").exists() && !gemlock.path("final.2.replay").exists());
    for name in ["final", "final.1", "final.3"] {
        let result: Json = serde_json::from_slice(&gemlock.read(&format!("{name}.json"))).unwrap();
        let replay = gemlock.json(&format!("replay info {name}.replay"));
        assert_eq!(result["match_id"], replay["match_id"], "{name}");
        assert_eq!(result["replay"], format!("{name}.replay"));
    }

    gemlock.write("notes.json", "[1]");
    gemlock.run(&line.replace("final", "notes")).exits(2).prints_error("is no result");
    assert_eq!(gemlock.read("notes.json"), b"[1]");
}
