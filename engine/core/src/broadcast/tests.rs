use std::collections::BTreeMap;
use std::convert::Infallible;

use super::*;
use crate::replay::Replay;
use crate::test_games::{SplitTally, recorded};
use crate::{Frame, Rng, Setup};

#[derive(Default)]
struct Server(BTreeMap<String, Vec<u8>>);

impl Server {
    fn publish(&mut self, publisher: &mut Publisher, bytes: &[u8]) -> Frame {
        let write = |File { name, bytes, is_manifest }| {
            let old = self.0.insert(format!("http://host/live/{name}?token=1"), bytes.clone());
            assert!(is_manifest || old.is_none_or(|old| old == bytes), "{name} has changed");
            Ok::<_, Infallible>(())
        };
        publisher.publish(&Replay::from_bytes(bytes.into()).unwrap(), 30, write).unwrap()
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
            (Publisher::default(), Follower::new("http://host/live?token=1#x"));
        let (mut written, mut got) = (400, Vec::new());
        while follower.request().is_some() {
            written = file.len().min(written + rng.below(40) as usize);
            if rng.below(50) == 0 {
                publisher = Publisher::default();
            }
            server.publish(&mut publisher, &file[..written]);
            let answer = server.serve(&follower).and_then(|body| match rng.below(12) {
                0 => Err("503".into()),
                1 => Ok(b"<html>Log in to the hotel's network".into()),
                2 => Ok(body[..body.len() / 2].into()),
                _ => Ok(body),
            });
            got.extend(follower.answer(answer).unwrap());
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
        (Follower::new("http://host/live/manifest.json?token=1"), Vec::new(), 0);
    while got.is_empty() {
        (got, requests) = (follower.answer(server.serve(&follower)).unwrap(), requests + 1);
    }
    assert_eq!(requests, 1 + 6 + 14 + 11);

    server.publish(&mut publisher, &first);
    server.publish(&mut Publisher::default(), &file(60, 2));
    while follower.request().is_some() {
        got.extend(follower.answer(server.serve(&follower)).unwrap());
    }
    assert!(got == first);
}

#[test]
fn a_wrong_url_a_newer_format_and_a_manifest_that_leads_elsewhere_are_named() {
    let failure = |answer: Result<&str, &str>| {
        let mut follower = Follower::new("http://host/live");
        let answer = || follower.answer(answer.map(Vec::from).map_err(String::from)).err();
        std::iter::repeat_with(answer).take(10).flatten().next().unwrap().to_string()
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
    let (whole, mut server, name) =
        (file(3000, 1), Server::default(), "http://host/live/manifest.json?token=1");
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
