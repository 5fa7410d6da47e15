//! Files as the first release stores them. Every later version must open them, so never regenerate one.
//!
//! The golden replays are in `replays/`. The window's own files lie beside its tests, and the campaign
//! and the profile beside those of their games.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use gemlock_core::replay::{Playback, Replay};
use gemlock_core::ruleset::read;
use gemlock_core::{BotLevel, Frame, Seat, StateHash};
use gemlock_descent::Descent;
use gemlock_frontier::Frontier;
use gemlock_gemtd::GemTd;
use gemlock_runtime::local::{LocalRunner, LocalStart, MatchSave};
use gemlock_runtime::{
    Access, Match, MatchControl, MemoryPlatform, MemoryStorage, ReplayFile, Storage,
};
use serde_json::json;

use crate::program::Program;

#[test]
fn a_report_still_names_its_frame_field_and_peer() {
    let gemlock = Program::new();
    gemlock.write("a.desync", include_bytes!("stored/format-1.desync"));
    let found = gemlock.run("desync explain a.desync --json").exits(1).json();
    assert_eq!(
        json!([
            found["frame"],
            found["fields"][0]["path"],
            found["differs_from"],
            found["remarks"]
        ]),
        json!([300, "/boards/0/gold", [1], []])
    );
    // The report is of a duel, so without the replay nothing proves which peer is right.
    assert_eq!(json!([found["warning"], found["culprits"]]), json!([null, []]));
}

#[test]
fn a_whole_ruleset_of_each_game_is_still_valid() {
    let gemlock = Program::new();
    for (game, text) in [
        ("gemtd", include_str!("../game/gemtd/rules/rulesets/past/standard-1.toml")),
        ("frontier", include_str!("stored/frontier-1.toml")),
        ("descent", include_str!("stored/descent-1.toml")),
    ] {
        gemlock.write("a.toml", text);
        gemlock.run(&format!("rules check a.toml --game {game}")).exits(0);
    }
}

#[test]
fn a_released_replay_is_of_the_standard_rules_of_its_time_and_a_new_match_under_those_is_not() {
    let gemlock = Program::new();
    gemlock.write("old.replay", include_bytes!("../replays/solo-standard.replay"));
    gemlock.write("mod.toml", "extends = 'standard'");
    for rules in ["standard", "standard-1", "mod.toml"] {
        gemlock.run(&format!("replay verify old.replay --rules {rules}")).exits(0);
    }
    gemlock.run("replay verify old.replay --rules blitz").exits(1);
    assert_eq!(gemlock.json("replay info old.replay")["rules"], "standard");

    gemlock.json("simulate --mode solo --rules standard-1 --net none --frames 9 --out new.replay");
    gemlock.run("replay verify new.replay --rules standard-1").exits(0);
    gemlock.run("replay verify new.replay --rules standard").exits(1).prints("other rules");
}

#[test]
fn a_replay_text_of_revision_1_gets_the_standard_rules_of_its_time() {
    let gemlock = Program::new();
    let heading = "game gemtd\nrevision 1\nmode solo\nseed 1\nplayer \"A\"\nframes 9\n";
    for rules in ["", "rules standard\n", "ruleset\nextends = 'standard'\n"] {
        gemlock.write("a.txt", format!("{heading}{rules}"));
        let out = format!("{}.replay", rules.len());
        gemlock.run(&format!("replay build a.txt --out {out}")).exits(0);
        gemlock.run(&format!("replay verify {out} --rules standard-1")).exits(0);
    }
}

/// A save names its nodes, and is refused if its generators do not make every resource.
#[test]
fn the_default_rules_keep_what_saves_and_profiles_rely_on() {
    let [first, now] = [include_str!("stored/frontier-1.toml"), "extends = 'standard'"]
        .map(|text| read::<Frontier>(text).unwrap());
    assert!(first.nodes.iter().all(|old| now.nodes.iter().any(|node| node.name == old.name)));
    assert_eq!(first.workshop.generators, now.workshop.generators);
    let [first, now] =
        [include_str!("stored/descent-1.toml"), "extends = 'standard'"].map(|text| {
            let tree = read::<Descent>(text).unwrap().tree;
            tree.iter()
                .flat_map(|(_, nodes)| nodes.iter())
                .map(|node| node.name.clone())
                .collect::<Vec<_>>()
        });
    assert!(first.len() == 40 && first.iter().all(|name| now.contains(name)));
}

const CUT: Frame = Frame(3000);

fn released_match() -> Replay {
    Replay::from_bytes(include_bytes!("../replays/solo-recipes.replay").to_vec()).unwrap()
}

fn played_to_the_cut(replay: &Replay) -> Playback<'_, GemTd> {
    let mut playback = Playback::new(replay).unwrap();
    playback.advance_to(CUT);
    playback
}

/// Plays on for some seconds, and returns the replay, which must verify.
fn play_on(storage: &Arc<MemoryStorage>, start: LocalStart) -> Replay {
    let path = start.replay.clone().unwrap();
    let mut runner =
        LocalRunner::<GemTd>::spawn(&MemoryPlatform::new(storage.clone(), 1), start).unwrap();
    for tick in 0..100 {
        // It pauses once it has loaded.
        runner.control(MatchControl::Unpause).unwrap();
        assert!(runner.poll_end(Duration::from_millis(50 * tick)).is_none());
    }

    runner.close().unwrap();
    let replay = ReplayFile::open(&**storage, &path).unwrap().replay().clone();
    let verdict = gemlock_core::replay::verify::<GemTd>(&replay, |_| ()).unwrap();
    assert!(verdict.mismatch.is_none() && verdict.last.frame > CUT + 60, "{verdict:?}");
    replay
}

#[test]
fn a_saved_match_is_continued_and_keeps_its_hashes() {
    let (old, storage) = (released_match(), Arc::new(MemoryStorage::default()));
    let write = |name: &str, bytes| storage.write(Path::new(name), bytes, Access::Private).unwrap();
    write("a.replay", &old.bytes()[..old.size_through(CUT)]);
    write("a.save", b"format = 1\nbots = 'normal'\nseat = 0\n");
    let file = ReplayFile::open(&*storage, Path::new("a.replay")).unwrap();
    let continued = play_on(&storage, LocalStart::resume(&*storage, file).unwrap());
    assert_eq!((old.format(), continued.setup()), (1, old.setup()));
    assert_eq!(played_to_the_cut(&continued).checkpoint(), played_to_the_cut(&old).checkpoint());
}

#[test]
fn a_replay_is_taken_over_as_a_new_match_with_the_new_hash() {
    let (old, storage) = (released_match(), Arc::new(MemoryStorage::default()));
    let (platform, save) =
        (MemoryPlatform::new(storage.clone(), 1), MatchSave::new(BotLevel::Easy, Seat(0)));
    let new =
        play_on(&storage, LocalStart::take_over::<GemTd>(&platform, &old, CUT, save, "A").unwrap());
    assert_eq!([&old, &new].map(|it| it.setup().state_hash), [StateHash::Flat, StateHash::Tree]);
    assert!(played_to_the_cut(&new).world().image() == played_to_the_cut(&old).world().image());
}
