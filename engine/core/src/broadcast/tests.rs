use std::collections::BTreeMap;
use std::convert::Infallible;
use std::time::Duration;

use super::*;
use crate::replay::Replay;
use crate::test_games::{SplitTally, recorded};
use crate::{Frame, Peer, Rng, Setup};

/// For tests in which no time passes.
const NOW: Duration = Duration::ZERO;
const FOLDER_MANIFEST: &str = "http://host/live/manifest.json?token=1";

#[derive(Clone, Default)]
struct Server(BTreeMap<String, Vec<u8>>);

impl Server {
    fn write(&mut self, File { name, bytes, is_manifest }: File) -> Result<(), Infallible> {
        let old = self.0.insert(format!("http://host/live/{name}?token=1"), bytes.clone());
        assert!(is_manifest || old.is_none_or(|old| old == bytes), "{name} has changed");
        Ok(())
    }

    fn publish(&mut self, publisher: &mut Publisher, bytes: &[u8]) -> Frame {
        let replay = Replay::from_bytes(bytes.into()).unwrap();
        publisher.publish(&replay, 30, |file| self.write(file)).unwrap()
    }

    fn serve(&self, follower: &Follower) -> Result<Vec<u8>, String> {
        self.0.get(&follower.request().unwrap().url).cloned().ok_or("404".into())
    }
}

fn file(frames: u32, id: u8) -> Vec<u8> {
    let setup = Setup { match_id: [id; 16], ..SplitTally::setup(2, 100_000) };
    recorded::<SplitTally>(&setup, frames, &[])
}

#[test]
fn a_follower_gets_the_very_replay_through_errors_and_restarts_and_never_a_frame_too_new() {
    for frames in [2999, 3000] {
        let (file, mut rng, mut server) = (file(frames, 1), Rng::new(1, 1), Server::default());
        let (mut publisher, mut follower) =
            (Publisher::default(), Follower::new("http://host/live?token=1#x", None).unwrap());
        let (mut written, mut got) = (400, Vec::new());
        while follower.request().is_some() {
            written = file.len().min(written + rng.below(40) as usize);
            if rng.below(50) == 0 {
                publisher = Publisher::default();
            }
            server.publish(&mut publisher, &file[..written]);
            let response = server.serve(&follower).and_then(|body| match rng.below(12) {
                0 => Err("503".into()),
                1 => Ok(b"<html>Log in to the hotel's network".into()),
                2 => Ok(body[..body.len() / 2].into()),
                _ => Ok(body),
            });
            got.extend(follower.on_response(response, NOW).unwrap());
            if let Ok(seen) = Replay::from_bytes(got.clone())
                && written < file.len()
            {
                let newest = Replay::from_bytes(file[..written].into()).unwrap().frames();
                assert!(seen.frames().0 <= newest.0.saturating_sub(900));
            }
        }
        assert!(got == file);
    }
}

#[test]
fn a_latecomer_needs_few_requests_and_keeps_to_its_match() {
    let (first, mut server, mut publisher) =
        (file(54_000, 1), Server::default(), Publisher::default());
    assert_eq!(server.publish(&mut publisher, &first[..first.len() - 1]), Frame(53_100));
    let (mut follower, mut got, mut requests) =
        (Follower::new("http://host/live/manifest.json?token=1", None).unwrap(), Vec::new(), 0);
    while got.is_empty() {
        got = follower.on_response(server.serve(&follower), NOW).unwrap();
        requests += 1;
    }
    assert_eq!(requests, 1 + 6 + 14 + 11);

    server.publish(&mut publisher, &first);
    server.publish(&mut Publisher::default(), &file(60, 2));
    while follower.request().is_some() {
        got.extend(follower.on_response(server.serve(&follower), NOW).unwrap());
    }
    assert!(got == first);
}

#[test]
fn a_wrong_url_a_newer_format_and_a_manifest_that_leads_elsewhere_are_named() {
    let failure = |response: Result<&str, &str>| {
        let mut follower = Follower::new("http://host/live", None).unwrap();
        let response =
            || follower.on_response(response.map(Vec::from).map_err(String::from), NOW).err();
        std::iter::repeat_with(response).take(10).flatten().next().unwrap().to_string()
    };
    assert_eq!(failure(Err("404")), "http://host/live/manifest.json: 404");
    assert!(failure(Ok(r#"{"format":2}"#)).contains("newer version"));
    assert!(
        failure(Ok(r#"{"format":1,"match":"../x","slices":1,"complete":false}"#))
            .contains("no manifest")
    );
}

#[test]
fn a_restart_from_a_shorter_source_does_not_take_a_broadcast_back() {
    let (whole, mut server, name) = (file(3000, 1), Server::default(), FOLDER_MANIFEST);
    server.publish(&mut Publisher::default(), &whole);
    let finished = server.0.clone();
    server.publish(
        &mut Publisher::after(&finished[name]).unwrap().unwrap(),
        &whole[..whole.len() - 1],
    );
    assert!(server.0 == finished);
    server.publish(&mut Publisher::after(&finished[name]).unwrap().unwrap(), &file(60, 2));
    assert!(server.0[name] != finished[name]);
}

#[test]
fn a_publisher_does_not_carry_on_the_broadcast_of_a_newer_version() {
    let newer = br#"{"format":2,"match":null,"slices":0,"complete":false}"#;
    assert_eq!(Publisher::after(newer).err(), Some(FollowError::NewerFormat(2)));
}

/// A broadcast of a match that stands at 100 s, and one follower, in simulated time.
struct Harness {
    server: Server,
    publisher: Publisher,
    follower: Follower,
    now: Duration,
}

impl Harness {
    fn new() -> Self {
        let (mut server, mut publisher) = (Server::default(), Publisher::default());
        server.publish(&mut publisher, &Self::unfinished());
        Self {
            server,
            publisher,
            follower: Follower::new(FOLDER_MANIFEST, None).unwrap(),
            now: Duration::ZERO,
        }
    }

    fn unfinished() -> Vec<u8> {
        let mut file = file(3000, 1);
        file.pop();
        file
    }

    /// The follower fetches until it has to wait, and waits.
    fn poll(&mut self) -> Result<FeedStatus, FollowError> {
        loop {
            self.follower.on_response(self.server.serve(&self.follower), self.now)?;
            let wait = self.follower.request().unwrap().wait;
            self.now += wait;
            if !wait.is_zero() {
                return Ok(self.follower.status());
            }
        }
    }

    /// The sequence of statuses that the follower shows over `seconds`, while the broadcaster's
    /// source has this status. `None` is a dead broadcaster.
    fn shows(&mut self, seconds: u32, source: Option<FeedStatus>) -> Vec<FeedStatus> {
        let mut shown = Vec::new();
        for _ in 0..seconds {
            if let Some(source) = &source {
                self.publisher.heartbeat(source, |file| self.server.write(file)).unwrap();
            }
            shown.extend([self.poll().unwrap(), self.poll().unwrap()]);
        }
        shown.dedup();
        shown
    }

    fn restart(&mut self) {
        self.publisher = Publisher::after(&self.server.0[FOLDER_MANIFEST]).unwrap().unwrap();
    }

    fn gives_up_after_s(&mut self) -> u64 {
        let started = self.now;
        let failure = (0..10_000).find_map(|_| self.poll().err());
        assert_eq!(failure, Some(FollowError::Dead));
        (self.now - started).as_secs()
    }
}

#[test]
fn a_pause_and_a_stall_are_passed_on_and_neither_is_taken_for_death() {
    use FeedStatus::*;
    let mut harness = Harness::new();
    assert_eq!(harness.shows(2, Some(Live)), [Unconfirmed, Live]);
    assert_eq!(harness.shows(1800, Some(Paused(Peer::REFEREE))), [Paused(Peer::REFEREE)]);
    assert_eq!(harness.shows(60, Some(Retrying("calling the players".into()))), [Stalled]);
    assert_eq!(harness.shows(1, Some(Live)), [Live]);
}

#[test]
fn a_killed_broadcast_goes_silent_in_10_s_comes_back_on_a_restart_and_is_given_up_in_10_minutes() {
    use FeedStatus::*;
    let mut harness = Harness::new();
    harness.shows(2, Some(Live));
    assert_eq!(harness.shows(9, None), [Live]);
    assert_eq!(harness.shows(1, None), [Silent]);
    harness.restart();
    assert_eq!(harness.shows(5, Some(Live)), [Silent], "it may have come for another match");
    // Its new source is far behind the old one.
    let shorter = Harness::unfinished();
    harness.server.publish(&mut harness.publisher, &shorter[..shorter.len() / 2]);
    assert_eq!(harness.shows(1, Some(Live)), [Live]);
    assert_eq!(harness.gives_up_after_s(), 599);
}

#[test]
fn a_stopped_broadcast_says_so_at_once_until_it_is_started_again() {
    use FeedStatus::*;
    let mut harness = Harness::new();
    harness.shows(2, Some(Paused(Peer(0))));
    std::mem::take(&mut harness.publisher).stop(|file| harness.server.write(file)).unwrap();
    assert_eq!(harness.shows(1, None), [Stopped]);
    harness.follower = Follower::new(FOLDER_MANIFEST, None).unwrap();
    assert_eq!(harness.shows(60, None), [Stopped]);
    harness.restart();
    harness.server.publish(&mut harness.publisher, &Harness::unfinished());
    assert_eq!(harness.shows(1, Some(Live)), [Live]);
}

#[test]
fn a_dead_broadcast_is_never_shown_as_live() {
    use FeedStatus::*;
    let mut harness = Harness::new();
    let older = harness.server.0[FOLDER_MANIFEST].clone();
    harness.publisher.heartbeat(&Paused(Peer(1)), |file| harness.server.write(file)).unwrap();
    // It was killed between its two manifests.
    harness.server.0.insert(FOLDER_MANIFEST.into(), older);
    assert_eq!(harness.shows(60, None), [Unconfirmed, Silent]);
}

#[test]
fn caches_that_take_turns_with_old_manifests_are_no_heartbeat() {
    let mut harness = Harness::new();
    let mut other_cache = harness.server.clone();
    harness.shows(2, Some(FeedStatus::Live));
    for _ in 0..20 {
        std::mem::swap(&mut harness.server, &mut other_cache);
        harness.poll().unwrap();
    }
    assert_eq!(harness.follower.status(), FeedStatus::Silent);
}

#[test]
fn a_follower_that_wakes_neither_gives_up_nor_trusts_an_old_heartbeat() {
    use FeedStatus::*;
    let (mut harness, night) = (Harness::new(), Duration::from_secs(8 * 3600));
    harness.shows(2, Some(Live));
    // The broadcaster has slept too.
    harness.now += night;
    assert_eq!(harness.shows(3, None), [Unconfirmed]);
    assert_eq!(harness.shows(1, Some(Live)), [Live]);
    // The broadcaster has died in the night.
    harness.publisher.heartbeat(&Live, |file| harness.server.write(file)).unwrap();
    harness.now += night;
    assert_eq!(harness.shows(20, None), [Unconfirmed, Silent]);
}

#[test]
fn a_last_request_that_fails_across_a_sleep_is_made_again_once() {
    let requests = |each: Duration| {
        let mut follower = Follower::new(FOLDER_MANIFEST, None).unwrap();
        (1..20).find(|&number| follower.on_response(Err("timeout".into()), each * number).is_err())
    };
    assert_eq!([1, 3600].map(|seconds| requests(Duration::from_secs(seconds))), [Some(6), Some(7)]);
}

#[test]
fn a_manifest_of_the_first_release_is_followed_through_a_pause_and_not_shown_as_live() {
    let (mut harness, id) = (Harness::new(), "01".repeat(16));
    let manifest = format!(r#"{{"format":1,"match":"{id}","slices":71,"complete":false}}"#);
    for name in [MANIFEST.to_owned(), format!("{id}/{MANIFEST}")] {
        let file = File { name, bytes: manifest.clone().into(), is_manifest: true };
        harness.server.write(file).unwrap();
    }
    assert_eq!(harness.shows(1800, None), [FeedStatus::Unconfirmed, FeedStatus::Stalled]);
    assert_eq!(harness.gives_up_after_s(), 600);

    harness.server.publish(&mut harness.publisher, &file(3000, 1));
    harness.publisher.stop(|file| harness.server.write(file)).unwrap();
    let complete = format!(r#"{{"format":1,"match":"{id}","slices":102,"complete":true}}"#);
    assert_eq!(harness.server.0[FOLDER_MANIFEST], complete.as_bytes());
}

#[test]
fn a_url_names_a_replay_a_folder_or_its_manifest_and_may_be_relative_to_a_page() {
    let page = Some("https://host/watch/index.html?watch=x");
    for (url, first_request) in [
        (" http://other/Final.REPLAY?token=a/b#t=3 ", "http://other/Final.REPLAY?token=a/b"),
        ("http://other/live?name=x.replay", "http://other/live/manifest.json?name=x.replay"),
        ("http://other", "http://other/manifest.json"),
        ("http://other/a%20b//", "http://other/a%20b/manifest.json"),
        ("../live/manifest.json", "https://host/live/manifest.json"),
        ("final.replay", "https://host/watch/final.replay"),
    ] {
        assert_eq!(Follower::new(url, page).unwrap().request().unwrap().url, first_request);
    }
    assert!(matches!(Follower::new("final.replay", None), Err(FollowError::InvalidUrl(_))));
}
