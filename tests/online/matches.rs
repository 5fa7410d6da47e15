//! Matches that are played to their end, whoever crashes or leaves.

use super::*;

/// Eight play, and the host is killed. It comes back with `join` and what `rejoin` makes of its
/// invite.
fn the_host_is_killed(gemlock: &Program, relay: &str, each: &str, rejoin: fn(&str) -> &str) {
    let each = format!("{each} --bot easy");
    let (mut host, invite) = Process::host(gemlock, "p0", &format!("--frames 900 {relay} {each}"));
    let join = |seat, invite| {
        Process::peer(gemlock, &format!("p{seat}"), &format!("join {invite} {each}"))
    };
    let mut peers: Vec<_> = (1..8).map(|seat| join(seat, &*invite)).collect();
    host.plays();
    drop(host);
    peers[0].hears("p0 lost the connection");

    let mut host = join(0, rejoin(&invite));
    host.hears("You are back in your seat");
    peers.insert(0, host);
    let results = agree(peers, 900);
    assert_eq!(results[0]["seat"], 0);
    assert!(!gemlock.path("p0/ticket").exists());
}

#[test]
fn eight_finish_although_the_host_is_killed() {
    let _machine = MACHINE.write();
    the_host_is_killed(&Program::new(), "", LOOPBACK, |invite| invite);
}

#[test]
fn so_do_eight_that_reach_only_the_relay() {
    let (_machine, gemlock) = (MACHINE.write(), Program::new());
    let mut relay = Process::start(&gemlock, "relay", &format!("relay {LOOPBACK}"));
    relay.hears("The relay runs");
    the_host_is_killed(
        &gemlock,
        &format!("--relay {}", relay.output("out")),
        "--relay-only",
        |_| "",
    );
}

#[test]
fn a_host_without_its_ticket_is_found_by_the_others() {
    let (_machine, gemlock) = (share_machine(), Program::new());
    let (mut host, invite) =
        Process::host(&gemlock, "a", &format!("--players 3 --frames 900 {LOOPBACK}"));
    let join = |name| Process::peer(&gemlock, name, &format!("join {invite} {LOOPBACK}"));
    let (b, c) = (join("b"), join("c"));
    host.plays();
    drop(host);
    fs::remove_file(gemlock.path("a/ticket")).unwrap();
    agree(vec![join("a"), b, c], 900);
}

#[test]
fn a_player_comes_back_after_the_host_has_quit_and_its_bot_plays_on() {
    let (_machine, gemlock) = (share_machine(), Program::new());
    let options = format!("--players 5 --bots easy --frames 750 {LOOPBACK}");
    let (mut host, invite) = Process::host(&gemlock, "a", &options);
    let join = |name| Process::peer(&gemlock, name, &format!("join {invite} {LOOPBACK}"));
    let (mut b, c, d) = (join("b"), join("c"), join("d"));
    host.plays();
    match cfg!(unix) {
        true => {
            let interrupt = format!("kill -INT {}", host.child.id());
            std::process::Command::new("sh").args(["-c", &interrupt]).status().unwrap();
        }
        false => host.types("quit"),
    }
    host.ends().exits(0).complains("You have left the match");
    gemlock.run("replay verify a.replay").exits(3);
    b.hears("a left");
    drop(d);
    agree(vec![b, c, join("d")], 750);
}

#[test]
fn a_referee_pauses_and_writes_the_result_of_those_on_its_roster() {
    let (_machine, gemlock) = (share_machine(), Program::new());
    let line = |home: &str, name| {
        Process::start(&gemlock, home, &format!("key --name {name}")).ends().exits(0).out
    };
    gemlock
        .write("roster", line("judge", "Judge\u{301}") + &line("a", "Onyx") + &line("b", "Lapis"));
    let options = format!("--players 2 --referee --roster roster --frames 240 {LOOPBACK}");
    let (mut referee, invite) = Process::host(&gemlock, "judge", &options);
    let join =
        |name| Process::peer(&gemlock, name, &format!("join {invite} {LOOPBACK} --bot easy"));
    join("stranger").ends().exits(2).complains("not on the host's roster");
    let mut a = join("a");
    referee.hears("Onyx is in the lobby");
    let b = join("b");
    referee.hears("The match starts");
    referee.types("pause");
    a.hears("Judgé paused the match");
    referee.types("resume");

    let results = agree(vec![referee, a, b], 240);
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
    let (_machine, gemlock) = (share_machine(), Program::new());
    let options = format!("--players 2 --frames 60 --sync lockstep {LOOPBACK}");
    let (mut host, invite) = Process::host(&gemlock, "a", &options);
    host.types("rematch");
    let mut guest = Process::peer(&gemlock, "b", &format!("join {invite} {LOOPBACK}"));
    guest.types("rematch");
    drop(guest.child.stdin.take());

    let second = agree(vec![host, guest], 60).remove(1);
    let first = &second["earlier"][0];
    assert_eq!((&first["replay"], &second["replay"]), (&"b.replay".into(), &"b.1.replay".into()));
    assert_ne!(first["seed"], second["seed"]);
    assert_eq!(gemlock.json("replay verify b.replay")["final_hash"], first["final_hash"]);
}
