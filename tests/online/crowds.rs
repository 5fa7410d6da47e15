//! Matches of many processes. `.config/nextest.toml` gives them more of the machine than other tests.

use super::*;

/// Eight play, and the host is killed. It then runs `join` with the argument `rejoin(invite)`, and
/// an empty one makes it use its ticket. `relay` are options for the host, and `each` for all.
fn the_host_is_killed(gemlock: &Program, relay: &str, each: &str, rejoin: fn(&str) -> &str) {
    let each = format!("{each} --bot easy");
    let (mut host, invite) = Process::host(gemlock, "p0", &format!("--frames 600 {relay} {each}"));
    let join = |seat, invite| {
        Process::peer(gemlock, &format!("p{seat}"), &format!("join {invite} {each}"))
    };
    let mut peers: Vec<_> = (1..8).map(|seat| join(seat, &*invite)).collect();
    host.wait_for_frames();
    drop(host);
    peers[0].wait_for_stderr("p0 lost the connection");

    let mut host = join(0, rejoin(&invite));
    host.wait_for_stderr("You are back in your seat");
    peers.insert(0, host);
    let results = assert_agreement(peers, 600);
    assert_eq!(results[0]["seat"], 0);
    assert!(!gemlock.path("p0/ticket").exists());
}

#[test]
fn eight_finish_although_the_host_is_killed() {
    the_host_is_killed(&Program::new(), "", LOOPBACK, |invite| invite);
}

#[test]
fn eight_that_reach_only_the_relay_finish_although_the_host_is_killed() {
    let gemlock = Program::new();
    let (_relay, url) = Process::relay(&gemlock, "relay", LOOPBACK);
    the_host_is_killed(&gemlock, &format!("--relay {url}"), "--relay-only", |_| "");
}

#[cfg(unix)]
#[test]
fn nginx_serves_a_live_broadcast_to_200_followers_through_errors_and_restarts() {
    use crate::nginx::{Nginx, free_port};

    let gemlock = Program::new();
    let options = format!("--bot normal {LOOPBACK}");
    let (mut host, invite) = Process::host(
        &gemlock,
        "a",
        &format!("--players 2 --frames 900 --spectator-delay 2 {options}"),
    );
    let line = format!("broadcast {} --out www/live --json {LOOPBACK}", host.spectators_invite());
    let mut broadcaster = Process::start(&gemlock, "broadcaster", &line);
    broadcaster.wait_until("manifest", |_| gemlock.path("www/live/manifest.json").exists());
    let nginx = Nginx::start(&gemlock, free_port());
    let follow = |number| {
        Process::start(
            &gemlock,
            &format!("follower{number}"),
            &format!("watch {} --headless --json", nginx.url("live")),
        )
    };
    let mut followers: Vec<_> = (0..190).map(follow).collect();
    let guest = Process::peer(&gemlock, "b", &format!("join {invite} {options}"));
    followers.iter_mut().for_each(|follower| follower.wait_for_stderr("Following"));
    followers.extend((190..200).map(follow));
    followers.iter_mut().for_each(|follower| follower.wait_for_stderr("Following"));

    gemlock.write("www/broken", "");
    followers[0].wait_for_stderr("503");
    let port = nginx.port;
    drop((nginx, broadcaster));
    fs::remove_file(gemlock.path("www/broken")).unwrap();
    // The new broadcaster follows a player's replay, and keeps the delay itself.
    let broadcaster =
        Process::start(&gemlock, "broadcaster", "broadcast b.replay --out www/live --json");
    let _nginx = Nginx::start(&gemlock, port);

    let hash = &assert_agreement(vec![host, guest], 900)[0]["final_hash"];
    assert_eq!(broadcaster.wait().exits(0).json()["delay_s"], 2);
    for follower in followers {
        let watched = follower.wait().exits(0).json();
        assert_eq!([&watched["final_hash"], &watched["certified"]], [hash, &true.into()]);
    }
}
