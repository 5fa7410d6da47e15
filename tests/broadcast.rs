//! Broadcasts of replay files, served by nginx. `online/spectators.rs` has those of live matches.

use crate::nginx::{Nginx, free_port};
use crate::process::Process;
use crate::program::Program;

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
        ran.exits(3).prints_error("not live: the broadcast has stopped").json()["frames"].clone()
    };
    assert_eq!(stopped("45"), 1650);
    let mut interrupted = Process::start(&gemlock, "caster", "broadcast cut.replay --out www/30");
    interrupted.wait_for_stderr("Following");
    interrupted.signal("INT");
    interrupted.wait().exits(3).prints("Published");
    assert_eq!(stopped("30"), 2100);

    for (path, out) in [("10/manifest.json", "b.replay"), ("a.replay", "c.replay")] {
        gemlock
            .run(&format!("watch {} --headless --out {out}", nginx.url(path)))
            .exits(0)
            .prints("verified");
        assert!(gemlock.read(out) == whole);
    }
    gemlock.run(&format!("watch {} --headless", nginx.url("nothing"))).exits(2).prints_error("404");
    gemlock.run("watch cut.replay --headless").exits(3);
    gemlock.run("watch gemlockabc").exits(2).prints_error("cut short or mistyped");
    gemlock.run("watch b.txt").exits(2).prints_error("no such file");
    gemlock.run("watch a.txt").exits(2).prints_error("not a Gemlock replay");
    gemlock.run("watch a.replay --at 9:00").exits(2).prints_error("the last is 3000");
    gemlock.write("app/manifest.json", "{\"name\": \"Mine\"}");
    gemlock.run("broadcast a.replay --out app").exits(2).prints_error("no broadcast's");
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
    // The first request for a segment accepts a cached answer.
    assert!(
        String::from_utf8(gemlock.read("access.log")).unwrap().contains(".segment HTTP/1.1\" 404")
    );
}
