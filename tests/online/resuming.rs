//! An interrupted match goes on from its replay.

use super::{LOOPBACK, Process, assert_agreement};
use crate::program::Program;

fn reached(gemlock: &Program) -> Option<u32> {
    Some(gemlock_core::replay::Replay::from_bytes(gemlock.read("b.replay")).ok()?.frames().0)
}

#[test]
fn the_guest_of_a_match_that_died_resumes_it_and_all_get_their_old_seats() {
    let gemlock = Program::new();
    let options = format!("--bot normal {LOOPBACK}");
    let (host, invite) =
        Process::host(&gemlock, "a", &format!("--players 3 --bots easy {options}"));
    let mut guest = Process::peer(&gemlock, "b", &format!("join {invite} {options}"));
    guest.wait_for_frames();
    guest.wait_until("four seconds", |_| reached(&gemlock) >= Some(120));
    drop((host, guest));
    std::fs::rename(gemlock.path("b.replay"), gemlock.path("old.replay")).unwrap();

    let (mut host, invite) = Process::host(
        &gemlock,
        "b",
        &format!("--resume old.replay --at 100 --frames 600 {options}"),
    );
    host.send_line("players 2");
    host.wait_for_stderr("a resumed match keeps its mode, seats and rules");
    let join = || Process::peer(&gemlock, "a", &format!("join {invite} {options}"));
    let mut guest = join();
    guest.wait_for_stderr("resumed at 0:03");
    host.wait_until("replay", |_| gemlock.path("b.replay").exists());
    host.wait_until("new frames", |_| reached(&gemlock) >= Some(180));
    // A player can also rejoin a resumed match after a crash.
    guest.wait_for_stderr("The match starts");
    drop(guest);
    let results = assert_agreement(vec![join(), host], 600);
    assert_eq!([&results[0]["seat"], &results[1]["seat"]], [0, 1]);

    let state = |name: &str| gemlock.run(&format!("replay state {name}.replay --frame 100")).json();
    assert!(state("a") == state("old"));
    let [old, new] =
        ["old", "a"].map(|name| gemlock.run(&format!("replay info {name}.replay --json")).json());
    assert!(old["match_id"] != new["match_id"] && old["seed"] == new["seed"]);
    assert_eq!(gemlock.json("replay verify a.replay")["resumed_at"], 100);
    gemlock
        .run(&format!("host --headless --resume a.replay --frames 500 {LOOPBACK}"))
        .exits(2)
        .prints_error("would end before");
}

#[test]
fn a_match_is_resumed_with_rules_that_no_new_match_may_have() {
    let gemlock = Program::new();
    let rules = "extends = 'standard'\ncombat.max_creeps = 1\ncreeps.ordinary.count = 400";
    gemlock.write("long.toml", rules);
    gemlock.run("rules check long.toml").exits(1).prints_error("a new match allows 30");
    let header = "game gemtd\nmode versus\nseed 1\nplayer \"A\"\nplayer \"B\"\nframes 30";
    gemlock.write("old.txt", format!("{header}\nruleset\n{rules}"));
    gemlock.run("replay build old.txt --out old.replay").exits(0);

    let options = format!("--resume old.replay --frames 60 --wait {LOOPBACK}");
    let (mut host, invite) = Process::host(&gemlock, "a", &options);
    host.send_line("open 1\nready\nrematch\nstatus");
    host.wait_for_stderr("(open)");
    let guest = Process::peer(&gemlock, "b", &format!("join {invite} {LOOPBACK}"));
    host.send_until("start", "The match starts");
    host.wait_for_stderr("there can be no rematch: in the ruleset");
    assert_agreement(vec![host, guest], 60);
    assert_eq!(gemlock.json("replay verify b.replay")["resumed_at"], 30);
}

#[test]
fn a_replay_of_the_first_release_is_resumed_as_a_new_match_with_the_new_hash() {
    let gemlock = Program::new();
    gemlock.write("old.replay", include_bytes!("../../replays/versus-blitz.replay"));
    let options = format!("--resume old.replay --at 3000 --frames 3060 --wait {LOOPBACK}");
    let (mut host, invite) = Process::host(&gemlock, "a", &options);
    host.send_line("open 1\nready\nstatus");
    host.wait_for_stderr("(open)");
    let guest = Process::peer(&gemlock, "b", &format!("join {invite} {LOOPBACK}"));
    host.send_until("start", "The match starts");
    assert_agreement(vec![host, guest], 3060);

    let state =
        |name: &str| gemlock.run(&format!("replay state {name}.replay --frame 3000")).json();
    assert!(state("b") == state("old"));
    assert_eq!(gemlock.json("replay verify b.replay")["resumed_at"], 3000);
    assert!(gemlock.run("replay dump b.replay").out.contains("\nformat 2\n"));
}
