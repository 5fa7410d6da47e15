//! Replays, reports and broadcasts.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::sync::LazyLock;
use std::time::Duration;

use gemlock_core::broadcast::{FeedStatus, Follower, Publisher};
use gemlock_core::desync::{Report, StateDump, explain};
use gemlock_core::replay::{Playback, Replay};
use gemlock_core::test_games::{SplitTally, recorded};
use gemlock_core::{BotLevel, Frame, Game, MatchRecord, Peer, Seat, World};
use gemlock_net::{Corruption, Options, Profile, Simulator, simulated_identity};
use miniz_oxide::deflate::compress_to_vec;

use crate::wire::keyed_setup;
use crate::{edited, split_selector};

static REPLAY: LazyLock<Vec<u8>> = LazyLock::new(|| {
    recorded::<SplitTally>(
        &keyed_setup(),
        100,
        &[MatchRecord::Chat { seat: Seat(1), text: "hi".into() }],
    )
});

static REPORT: LazyLock<Report> = LazyLock::new(|| {
    let bot = |game: &SplitTally, seat| game.bot(seat, BotLevel::Normal, 1);
    let mut peers = Simulator::new(&keyed_setup(), Options::default(), Profile::Internet, bot)
        .expect("the setup is valid");
    peers
        .corrupt(Corruption { peer: Peer(1), frame: Frame(40), field: "/sums/1".into() })
        .expect("it is a field");
    while peers.step().is_some() {}
    peers.session_mut(Peer(0)).poll_report().expect("there was a desync").1.clone()
});

fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// Edits a replay's raw bytes, its setup, or the body of one block.
pub(crate) fn replay(input: &[u8]) -> bool {
    let ((part, edits), valid) = (split_selector(input), &REPLAY[..]);
    let setup = postcard::to_stdvec(&keyed_setup()).expect("postcard can write it");
    let packed = compress_to_vec(&edited(&setup, if part % 8 == 1 { edits } else { &[] }), 1);
    let prefix = with_checksum([&valid[..10], &(packed.len() as u32).to_le_bytes()].concat());
    let mut file = with_checksum([prefix, packed].concat());
    let mut blocks = &valid[22 + usize::from(u16::from_le_bytes([valid[10], valid[11]]))..];
    for number in 2.. {
        let Some((&[low, high, _], rest)) = blocks.split_first_chunk() else { break };
        let (body, rest) = rest.split_at(u16::from_le_bytes([low, high]).into());
        let body = edited(body, if part % 8 == number { edits } else { &[] });
        let [low, high] = (body.len() as u16).to_le_bytes();
        file.extend([vec![low, high, !(low ^ high)], with_checksum(body)].concat());
        blocks = &rest[4..];
    }
    let Ok(replay) = Replay::from_bytes(edited(&file, if part % 8 == 0 { edits } else { &[] }))
    else {
        return false;
    };
    let Ok(mut playback) = Playback::<SplitTally>::new(&replay) else { return false };
    while playback.advance() {}
    replay.is_complete() && playback.mismatch().is_none()
}

/// Edits a desync report, its log, or one state dump in it, which is then signed again. Some inputs
/// are the log of a report in format 1.
pub(crate) fn report(input: &[u8]) -> bool {
    let ((part, edits), mut report) = (split_selector(input), REPORT.clone());
    if let Some(dump) = REPORT.dumps().nth(part % 4) {
        let bytes = edited(&postcard::to_stdvec(&dump).expect("postcard can write it"), edits);
        let Ok(mut forged) = postcard::from_bytes::<StateDump>(&bytes) else { return false };
        let start = World::<SplitTally>::new(&report.setup).expect("the setup is sound");
        if let Ok(world) = start.with_any_image(forged.reached.frame, &forged.image) {
            forged.reached.hash = world.hash();
        }
        report.dumps[part % 4] = forged.sign(&report.setup, &simulated_identity(dump.peer));
    }
    let edits_of = |number| if part % 16 == number { edits } else { &[] };
    let log = edited(&std::mem::replace(&mut report.log, edits_of(11).to_vec()), edits_of(7));
    let rest = edited(&postcard::to_stdvec(&report).expect("postcard can write it"), edits_of(3));
    let version_and_log = match part % 16 {
        11 => vec![1, 0],
        _ => [&[2, 0][..], &(log.len() as u32).to_le_bytes(), &log].concat(),
    };
    let file = [&b"\x89GEMDSY\n"[..], &version_and_log, &compress_to_vec(&rest, 1)].concat();
    let file = with_checksum(file);
    Report::from_bytes(&file).is_ok_and(|report| explain::<SplitTally>(&[report], None).is_ok())
}

/// Edits one of a broadcast server's first two answers.
pub(crate) fn manifest(input: &[u8]) -> bool {
    let ((part, edits), mut server) = (split_selector(input), BTreeMap::new());
    let keep = |file: gemlock_core::broadcast::File| {
        server.insert(format!("http://host/live/{}", file.name), file.bytes);
        Ok::<_, Infallible>(())
    };
    let _ = Publisher::default().publish(
        &Replay::from_bytes(REPLAY.clone()).expect("it is valid"),
        0,
        keep,
    );
    let mut follower = Follower::new("http://host/live", None).expect("that is a URL");
    let (mut got, mut has_retried) = (Vec::new(), false);
    for number in 0..40 {
        let Some(request) = follower.request() else { break };
        let answer = server
            .get(&request.url)
            .map(|body| edited(body, if number == part % 2 { edits } else { &[] }));
        let now = Duration::from_secs(number as u64);
        let Ok(more) = follower.on_response(answer.ok_or("404".into()), now) else { return false };
        got.extend(more);
        has_retried |= matches!(follower.status(), FeedStatus::Retrying(_));
    }
    got == *REPLAY && !has_retried
}
