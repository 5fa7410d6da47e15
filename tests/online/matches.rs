//! Matches that are played to their end, whoever crashes or leaves.

use super::*;

#[test]
fn a_host_without_its_ticket_is_found_by_the_others() {
    let gemlock = Program::new();
    let (mut host, invite) =
        Process::host(&gemlock, "a", &format!("--players 3 --frames 900 {LOOPBACK}"));
    let join = |name| Process::peer(&gemlock, name, &format!("join {invite} {LOOPBACK}"));
    let (b, c) = (join("b"), join("c"));
    host.wait_for_frames();
    drop(host);
    fs::remove_file(gemlock.path("a/ticket")).unwrap();
    assert_agreement(vec![join("a"), b, c], 900);
}

#[test]
fn a_player_comes_back_after_the_host_has_quit_and_its_bot_plays_on() {
    let gemlock = Program::new();
    let options = format!("--players 5 --bots easy --frames 750 {LOOPBACK}");
    let (mut host, invite) = Process::host(&gemlock, "a", &options);
    let join = |name| Process::peer(&gemlock, name, &format!("join {invite} {LOOPBACK}"));
    let (mut b, c, d) = (join("b"), join("c"), join("d"));
    host.wait_for_frames();
    #[cfg(unix)]
    host.signal("INT");
    #[cfg(not(unix))]
    host.send_line("quit");
    host.wait().exits(0).prints_error("You have left the match");
    gemlock.run("replay verify a.replay").exits(3);
    b.wait_for_stderr("a left");
    drop(d);
    assert_agreement(vec![b, c, join("d")], 750);
}

#[test]
fn a_referee_pauses_and_writes_the_result_of_those_on_its_roster() {
    let gemlock = Program::new();
    let line = |home: &str, name| {
        Process::start(&gemlock, home, &format!("key --name {name}")).wait().exits(0).out
    };
    gemlock
        .write("roster", line("judge", "Judge\u{301}") + &line("a", "Onyx") + &line("b", "Lapis"));
    let options = format!("--players 2 --referee --roster roster --frames 240 {LOOPBACK}");
    let (mut referee, invite) = Process::host(&gemlock, "judge", &options);
    let join =
        |name| Process::peer(&gemlock, name, &format!("join {invite} {LOOPBACK} --bot easy"));
    join("stranger").wait().exits(2).prints_error("not on the host's roster");
    let mut a = join("a");
    referee.wait_for_stderr("Onyx is in the lobby");
    let b = join("b");
    referee.wait_for_stderr("The match starts");
    referee.send_line("pause");
    a.wait_for_stderr("Judgé paused the match");
    referee.send_line("resume");

    let results = assert_agreement(vec![referee, a, b], 240);
    let written: Json = serde_json::from_slice(&gemlock.read("judge.json")).unwrap();
    assert_eq!((&written["seat"], &written["referee"]["name"]), (&Json::Null, &"Judgé".into()));
    assert_eq!(
        crate::program::column(&written["seats"], "name"),
        serde_json::json!(["Onyx", "Lapis"])
    );
    assert_eq!(written["standings"], results[1]["standings"]);

    gemlock.run("replay verify a.replay --roster roster").exits(0);
    gemlock
        .write("roster", line("judge", "Judgé") + &line("a", "Onyx") + &line("stranger", "Lapis"));
    gemlock.run("replay verify a.replay --roster roster").exits(1).prints("Lapis's key");
}

#[test]
fn a_rematch_has_a_new_seed_and_its_own_replay() {
    let gemlock = Program::new();
    let options = format!("--players 2 --frames 60 --sync lockstep {LOOPBACK}");
    let (mut host, invite) = Process::host(&gemlock, "a", &options);
    host.send_line("rematch");
    let mut guest = Process::peer(&gemlock, "b", &format!("join {invite} {LOOPBACK}"));
    guest.send_line("rematch");
    guest.close_stdin();

    let second = assert_agreement(vec![host, guest], 60).remove(1);
    let first = &second["earlier"][0];
    assert_eq!((&first["replay"], &second["replay"]), (&"b.replay".into(), &"b.1.replay".into()));
    assert_ne!(first["seed"], second["seed"]);
    assert_eq!(gemlock.json("replay verify b.replay")["final_hash"], first["final_hash"]);
}
