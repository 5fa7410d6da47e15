//! A machine that is out of room, a folder that cannot be written, odd paths, and Ctrl-C.

use std::process::Command;

use super::{LOOPBACK, Process, share_machine, with_default_signals};
use crate::program::{Program, Ran};

#[test]
fn a_full_disk_is_warned_of_and_the_match_goes_on() {
    let (_machine, gemlock) = (share_machine(), Program::new());
    let (host, invite) = Process::host(
        &gemlock,
        "host",
        &format!("{LOOPBACK} --players 2 --frames 150 --bot normal"),
    );
    // No file of the guest's can grow beyond 2 kB, and its messages go through pipes.
    let line = format!(
        "trap '' XFSZ; ulimit -f 4; exec \"$0\" join {} {LOOPBACK} --headless --bot normal --json",
        invite.trim()
    );
    let mut guest = Command::new("sh");
    guest
        .args(["-c", &line, env!("CARGO_BIN_EXE_gemlock")])
        .env("GEMLOCK_HOME", gemlock.path("guest"));
    let guest = Ran::from(guest.output().unwrap())
        .exits(0)
        .complains("need an invite to rejoin")
        .complains("cannot be written");
    let host = host.ends().exits(0).json();
    assert_eq!([&host["frames"], &guest.json()["frames"]], [150; 2]);
    assert_eq!(host["final_hash"], guest.json()["final_hash"]);
}

#[test]
fn a_home_that_cannot_be_written_is_warned_of_and_the_match_is_played() {
    let (_machine, gemlock) = (share_machine(), Program::new());
    let options = format!("{LOOPBACK} --players 2 --frames 60 --bot normal");
    let (host, invite) = Process::host(&gemlock, "host", &options);
    // Not even an administrator can write below a file.
    gemlock.write("home", "");
    let guest = gemlock.run(&format!("join {invite} {LOOPBACK} --headless --bot normal --json"));
    let guest =
        guest.exits(0).complains("cannot take your seat back").complains("cannot be written");
    assert_eq!(host.ends().exits(0).json()["final_hash"], guest.json()["final_hash"]);
    assert_eq!(guest.json()["certified"], true);
    gemlock.run("key").exits(2);
}

#[test]
fn a_driven_match_outlasts_a_full_disk() {
    let gemlock = Program::new();
    let line = r#"trap '' XFSZ; ulimit -f 32; echo '{"step":30000}' | "$0" drive --game frontier --out "$1""#;
    let mut shell = Command::new("sh");
    shell.args(["-c", line, env!("CARGO_BIN_EXE_gemlock")]).arg(gemlock.path("a.replay"));
    let ran = Ran::from(shell.output().unwrap()).exits(2).complains("no longer recorded");
    assert_eq!(ran.json()["frame"], 30_000);
    gemlock.run("replay verify a.replay").exits(3);
}

#[test]
fn ctrl_c_leaves_a_replay_that_plays() {
    let gemlock = Program::new();
    let mut command = with_default_signals(&gemlock, env!("CARGO_BIN_EXE_gemlock"));
    command.args(["simulate", "--out", "a.replay"]);
    let mut simulation = Process::of(&gemlock, "home", command);
    simulation.wait_until("frames", |_| {
        std::fs::metadata(gemlock.path("a.replay")).is_ok_and(|file| file.len() > 9000)
    });
    simulation.signal("INT");
    simulation.ends();
    let verdict = gemlock.run("replay verify a.replay --json").exits(3).json();
    assert!(verdict["ok"] == true && verdict["frames"].as_u64() > Some(300));
}

#[test]
fn paths_may_have_spaces_and_any_script() {
    let (gemlock, folder) = (Program::new(), "мои игры 宝石");
    let (replay, rules) = (format!("{folder}/a b.replay"), format!("{folder}/правила 1.toml"));
    gemlock.write(&rules, "extends = 'blitz'");
    let run = |line: &str, paths: &[&str]| {
        Ran::from(
            gemlock
                .command(line)
                .args(paths)
                .env("GEMLOCK_HOME", gemlock.path(folder))
                .output()
                .unwrap(),
        )
        .exits(0)
    };
    run("simulate --players 2 --frames 90 --out", &[&replay, "--rules", &rules]);
    run("simulate --players 2 --frames 90", &[]);
    run("replay render", &[&replay, "--out", &format!("{folder}/画 1.png")]);
    assert_eq!(run("replay verify --json", &[folder]).json().as_array().unwrap().len(), 2);
}
