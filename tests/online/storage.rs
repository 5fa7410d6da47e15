//! A match goes on when the disk is full, or the home folder cannot be written.

use std::process::Command;

use super::{LOOPBACK, Process};
use crate::program::{Program, RunOutput};

#[test]
fn a_full_disk_is_warned_of_and_the_match_goes_on() {
    let gemlock = Program::new();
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
    let guest = RunOutput::from(guest.output().unwrap())
        .exits(0)
        .prints_error("need an invite to rejoin")
        .prints_error("cannot be written");
    let host = host.wait().exits(0).json();
    assert_eq!([&host["frames"], &guest.json()["frames"]], [150; 2]);
    assert_eq!(host["final_hash"], guest.json()["final_hash"]);
}

#[test]
fn a_home_that_cannot_be_written_is_warned_of_and_the_match_is_played() {
    let gemlock = Program::new();
    let options = format!("{LOOPBACK} --players 2 --frames 60 --bot normal");
    let (host, invite) = Process::host(&gemlock, "host", &options);
    // Not even an administrator can write below a file.
    gemlock.write("home", "");
    let guest = gemlock.run(&format!("join {invite} {LOOPBACK} --headless --bot normal --json"));
    let guest =
        guest.exits(0).prints_error("cannot take your seat back").prints_error("cannot be written");
    assert_eq!(host.wait().exits(0).json()["final_hash"], guest.json()["final_hash"]);
    assert_eq!(guest.json()["certified"], true);
    gemlock.run("key").exits(2);
}
