//! Spectators and broadcasts of real matches.

use std::fs;
use std::time::{Duration, Instant};

use gemlock_core::replay::Replay;

use super::{LOOPBACK, MACHINE, Process, agree, share_machine};
use crate::nginx::{Nginx, free_port};
use crate::program::Program;

fn frames(gemlock: &Program, name: &str) -> Option<u32> {
    Some(Replay::from_bytes(fs::read(gemlock.path(name)).ok()?).ok()?.frames().0)
}

impl Process<'_> {
    fn spectators_invite(&mut self) -> String {
        let [_, watching] = self.invites();
        watching
    }
}

#[test]
fn a_spectator_stays_behind_outlives_its_feeder_and_when_frozen_holds_nobody_up() {
    let (_machine, gemlock) = (share_machine(), Program::new());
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
    guests[0].plays();
    let mut frozen = watch("frozen", &guests[0].spectators_invite());
    frozen.hears("Following");
    frozen.signal("STOP");

    early.wait_until("frames", |_| {
        let (seen, played) = (
            frames(&gemlock, "early.replay").unwrap_or(0),
            frames(&gemlock, "a.replay").unwrap_or(0),
        );
        // The players' own file may be a chunk behind what they have handed out.
        assert!(seen == 0 || seen + 120 <= played + 30, "{seen} of {played}");
        seen >= 90
    });
    drop(host);
    let result = &agree(guests.into(), 900)[0];
    let watched = early.ends().exits(0).json();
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
        .complains("cannot be reached");
}

#[test]
fn spectators_hear_of_a_pause_and_a_silent_broadcast_and_those_who_slept_call_again() {
    let (_machine, gemlock) = (share_machine(), Program::new());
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
    guest.plays();

    guest.types("pause");
    spectator.hears("Paused by b");
    follower.hears("Paused by b");

    let sleepers = [spectator, broadcaster];
    sleepers.iter().for_each(|sleeper| sleeper.signal("STOP"));
    let wakes_at = Instant::now() + Duration::from_secs(31);
    follower.hears("not live: the broadcast has gone silent");
    std::thread::sleep(wakes_at.saturating_duration_since(Instant::now()));
    sleepers.iter().for_each(|sleeper| sleeper.signal("CONT"));
    guest.types("resume");
    follower.hears("Live again");

    let hash = &agree(vec![host, guest], 450)[0]["final_hash"];
    let [spectator, broadcaster] = sleepers;
    assert_eq!(broadcaster.ends().exits(0).json()["complete"], true);
    for watcher in [spectator, follower] {
        assert_eq!(&watcher.ends().exits(0).json()["final_hash"], hash);
    }
}

#[test]
fn nginx_serves_a_live_broadcast_to_200_followers_through_errors_and_restarts() {
    let (_machine, gemlock) = (MACHINE.write(), Program::new());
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
    followers.iter_mut().for_each(|follower| follower.hears("Following"));
    followers.extend((190..200).map(follow));
    followers.iter_mut().for_each(|follower| follower.hears("Following"));

    gemlock.write("www/broken", "");
    followers[0].hears("503");
    let port = nginx.port;
    drop((nginx, broadcaster));
    fs::remove_file(gemlock.path("www/broken")).unwrap();
    // This time it follows a player's replay, and keeps the delay itself.
    let broadcaster =
        Process::start(&gemlock, "broadcaster", "broadcast b.replay --out www/live --json");
    let _nginx = Nginx::start(&gemlock, port);

    let hash = &agree(vec![host, guest], 900)[0]["final_hash"];
    assert_eq!(broadcaster.ends().exits(0).json()["delay_s"], 2);
    for follower in followers {
        let watched = follower.ends().exits(0).json();
        assert_eq!([&watched["final_hash"], &watched["certified"]], [hash, &true.into()]);
    }
}

#[test]
fn a_growing_replay_is_published_behind_its_delay_and_wrong_sources_are_named() {
    let gemlock = Program::new();
    let text = "game gemtd\nmode solo\nseed 1\nplayer \"Onyx\"\nframes 3000\n0 record {\"spectator_delay\":{\"seconds\":30}}";
    gemlock.write("a.txt", text);
    gemlock.run("replay build a.txt --out a.replay").exits(0);
    let whole = gemlock.read("a.replay");
    gemlock.write("cut.replay", &whole[..whole.len() - 1]);
    for (delay, frames) in [(10, 2100), (45, 1650)] {
        let line =
            format!("broadcast cut.replay --out www/{delay} --delay {delay} --patience 0 --json");
        assert_eq!(gemlock.run(&line).exits(3).json()["frames"], frames);
    }
    gemlock.run("broadcast a.replay --out www/10").exits(0);
    gemlock.write("www/a.replay", &whole);

    let nginx = Nginx::start(&gemlock, free_port());
    let stopped = |folder| {
        let ran = gemlock.run(&format!("watch {} --headless --json", nginx.url(folder)));
        ran.exits(3).complains("not live: the broadcast has stopped").json()["frames"].clone()
    };
    assert_eq!(stopped("45"), 1650);
    let mut interrupted = Process::start(&gemlock, "caster", "broadcast cut.replay --out www/30");
    interrupted.hears("Following");
    interrupted.signal("INT");
    interrupted.ends().exits(3).prints("Published");
    assert_eq!(stopped("30"), 2100);

    for (path, out) in [("10/manifest.json", "b.replay"), ("a.replay", "c.replay")] {
        gemlock
            .run(&format!("watch {} --headless --out {out}", nginx.url(path)))
            .exits(0)
            .prints("verified");
        assert!(gemlock.read(out) == whole);
    }
    gemlock.run(&format!("watch {} --headless", nginx.url("nothing"))).exits(2).complains("404");
    gemlock.run("watch cut.replay --headless").exits(3);
    gemlock.run("watch gemlockabc").exits(2).complains("cut short or mistyped");
    gemlock.run("watch b.txt").exits(2).complains("no such file");
    gemlock.run("watch a.txt").exits(2).complains("not a Gemlock replay");
    gemlock.run("watch a.replay --at 9:00").exits(2).complains("the last is 3000");
    gemlock.write("app/manifest.json", "{\"name\": \"Mine\"}");
    gemlock.run("broadcast a.replay --out app").exits(2).complains("no broadcast's");
}

#[test]
fn the_documented_server_lets_a_page_read_an_error_and_no_cache_keep_it() {
    let gemlock = Program::new();
    gemlock.write("www/final/manifest.json", "{}");
    gemlock.write("www/final/a/0-0.segment", "");
    let nginx = Nginx::start(&gemlock, free_port());
    let config = ureq::Agent::config_builder().http_status_as_error(false).proxy(None);
    let agent = ureq::Agent::from(config.build());
    for (file, status, caching) in [
        ("manifest.json", 200, Some("public, max-age=1")),
        ("a/0-0.segment", 200, Some("public, max-age=31536000, immutable")),
        ("a/manifest.json", 404, None),
        ("a/1-1.segment", 404, None),
    ] {
        let answer = agent.get(nginx.url(&format!("final/{file}"))).call().unwrap();
        let header = |name| answer.headers().get(name).map(|value| value.to_str().unwrap());
        assert_eq!(
            (
                answer.status().as_u16(),
                header("access-control-allow-origin"),
                header("cache-control")
            ),
            (status, Some("*"), caching)
        );
    }
}

#[test]
fn a_follower_gets_past_a_failure_that_a_cache_has_kept() {
    let gemlock = Program::new();
    gemlock.write("a.txt", "game gemtd\nmode solo\nseed 1\nplayer \"Onyx\"\nframes 20");
    gemlock.run("replay build a.txt --out a.replay").exits(0);
    gemlock.run("broadcast a.replay --out www/final").exits(0);
    gemlock.write("www/cached", "");
    let nginx = Nginx::start(&gemlock, free_port());
    gemlock.run(&format!("watch {} --headless", nginx.url("final"))).exits(0).prints("verified");
    // A segment is first asked for as any cache may have it.
    assert!(
        String::from_utf8(gemlock.read("access.log")).unwrap().contains(".segment HTTP/1.1\" 404")
    );
}
