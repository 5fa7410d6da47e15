//! Spectators and broadcasts of real matches.

use std::fs;
use std::time::{Duration, Instant};

use gemlock_core::replay::Replay;

use super::{LOOPBACK, Process, assert_agreement};
use crate::nginx::{Nginx, free_port};
use crate::program::Program;

fn frames(gemlock: &Program, name: &str) -> Option<u32> {
    Some(Replay::from_bytes(fs::read(gemlock.path(name)).ok()?).ok()?.frames().0)
}

#[test]
fn a_spectator_stays_behind_outlives_its_server_and_when_frozen_holds_nobody_up() {
    let gemlock = Program::new();
    let options = format!("--bot easy {LOOPBACK}");
    let (mut host, invite) = Process::host(
        &gemlock,
        "a",
        &format!("--players 3 --frames 900 --spectator-delay 4 {options}"),
    );
    let watch = |name: &str, invite: &str| {
        Process::start(
            &gemlock,
            name,
            &format!("watch {invite} --headless --json --out {name}.replay {LOOPBACK}"),
        )
    };
    let mut early = watch("early", &host.spectators_invite());
    let mut guests =
        ["b", "c"].map(|name| Process::peer(&gemlock, name, &format!("join {invite} {options}")));
    guests[0].wait_for_frames();
    let mut frozen = watch("frozen", &guests[0].spectators_invite());
    frozen.wait_for_stderr("Following");
    frozen.signal("STOP");

    early.wait_until("frames", |_| {
        let (seen, played) = (
            frames(&gemlock, "early.replay").unwrap_or(0),
            frames(&gemlock, "a.replay").unwrap_or(0),
        );
        // The host's replay file may be one chunk behind the frames that it has sent.
        assert!(seen == 0 || seen + 120 <= played + 30, "{seen} of {played}");
        seen >= 90
    });
    drop(host);
    let result = &assert_agreement(guests.into(), 900)[0];
    let watched = early.wait().exits(0).json();
    assert_eq!(
        [&watched["final_hash"], &watched["certified"]],
        [&result["final_hash"], &true.into()]
    );
    assert_eq!(gemlock.json("replay info early.replay")["spectator_delay_s"], 4);
    assert_eq!(
        gemlock.read("b.err").windows(12).filter(|words| words == b"to come back").count(),
        1
    );
    gemlock
        .run(&format!("watch {invite} --headless {LOOPBACK}"))
        .exits(2)
        .prints_error("cannot be reached");
}

#[test]
fn spectators_learn_of_a_pause_and_a_silent_broadcast_and_reconnect_after_a_sleep() {
    let gemlock = Program::new();
    let options = format!("--bot easy {LOOPBACK}");
    let (mut host, invite) = Process::host(
        &gemlock,
        "a",
        &format!("--players 2 --frames 450 --spectator-delay 1 {options}"),
    );
    let source = format!("{} {LOOPBACK}", host.spectators_invite());
    let start = |name, line: String| Process::start(&gemlock, name, &(line + " --json"));
    let mut spectator = start("spectator", format!("watch {source} --headless"));
    let mut broadcaster = start("caster", format!("broadcast {source} --out www/a --patience 15"));
    broadcaster.wait_until("manifest", |_| gemlock.path("www/a/manifest.json").exists());
    let nginx = Nginx::start(&gemlock, free_port());
    let mut follower = start("follower", format!("watch {} --headless", nginx.url("a")));
    let mut guest = Process::peer(&gemlock, "b", &format!("join {invite} {options}"));
    guest.wait_for_frames();

    guest.send_line("pause");
    spectator.wait_for_stderr("Paused by b");
    follower.wait_for_stderr("Paused by b");

    let sleepers = [spectator, broadcaster];
    sleepers.iter().for_each(|sleeper| sleeper.signal("STOP"));
    let wakes_at = Instant::now() + Duration::from_secs(31);
    follower.wait_for_stderr("not live: the broadcast has gone silent");
    std::thread::sleep(wakes_at.saturating_duration_since(Instant::now()));
    sleepers.iter().for_each(|sleeper| sleeper.signal("CONT"));
    guest.send_line("resume");
    follower.wait_for_stderr("Live again");

    let hash = &assert_agreement(vec![host, guest], 450)[0]["final_hash"];
    let [spectator, broadcaster] = sleepers;
    assert_eq!(broadcaster.wait().exits(0).json()["complete"], true);
    for watcher in [spectator, follower] {
        assert_eq!(&watcher.wait().exits(0).json()["final_hash"], hash);
    }
}
