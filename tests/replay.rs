use gemlock_core::replay::{Replay, ReplayWriter};
use gemlock_core::{Input, Setup, Simulation};
use gemlock_gemtd::GemTd;
use serde_json::{Value as Json, json};

use crate::program::{Program, column};

/// A program with a match of 300 frames in `a.replay`, and `simulate`'s JSON result.
fn with_replay() -> (Program, Json) {
    let gemlock = Program::new();
    let result =
        gemlock.json("simulate --players 2 --net none --seed 5 --frames 300 --out a.replay");
    (gemlock, result)
}

fn header_length(replay: &[u8]) -> usize {
    let mut header = Vec::new();
    ReplayWriter::create(&mut header, Replay::read(replay).unwrap().setup()).unwrap();
    header.len()
}

/// Offsets in every part of a replay, and on both sides of the header's end.
fn sample_offsets(replay: &[u8]) -> impl Iterator<Item = usize> {
    let (header, end) = (header_length(replay), replay.len());
    [1, 8, 12, 20, header / 2, header - 1, end - 1].into_iter().chain((header..end).step_by(23))
}

/// Records 90 idle frames whose checksums are all right. `alter` may change a frame's inputs
/// between the simulation and the file.
fn record(setup: &Setup, alter: impl Fn(u32, &mut [Input; 2])) -> Vec<u8> {
    let mut simulation = Simulation::<GemTd>::new(setup).unwrap();
    let mut writer = ReplayWriter::create(Vec::new(), setup).unwrap();
    for frame in 0..90 {
        let mut inputs = [Input::IDLE; 2];
        let reached = simulation.step(&inputs, &[]);
        alter(frame, &mut inputs);
        writer.push(&inputs, &[], reached).unwrap();
    }
    writer.finish(simulation.checkpoint(), &simulation.world().outcome()).unwrap()
}

#[test]
fn verify_and_info_tell_what_simulate_did() {
    let gemlock = Program::new();
    let result =
        gemlock.json("simulate --players 2 --net lan --seed 5 --frames 300 --out a.replay");
    let info = gemlock.json("replay info a.replay");
    let signer = |seat: &serde_json::Value| json!({ "seat": seat["seat"], "name": seat["name"], "key": seat["key"] });
    let signers: Vec<_> = info["seats"].as_array().unwrap().iter().map(signer).collect();
    let verified = json!({
        "file": "a.replay", "ok": true, "complete": true, "frames": 300,
        "final_hash": result["final_hash"], "signed_by": [0, 1], "signers": signers,
        "certified": true, "resumed_at": null, "error": null, "work": 1,
    });
    assert_eq!(gemlock.json("replay verify a.replay"), verified);
    gemlock
        .run("replay verify a.replay")
        .exits(0)
        .prints("a.replay: verified, 0:10 (300 frames)")
        .prints("certified, signed by")
        .prints(info["seats"][1]["key"].as_str().unwrap());

    for key in ["game", "mode", "rules", "seed", "players", "frames", "final_hash", "standings"] {
        assert!(!info[key].is_null() && info[key] == result[key], "{key}");
    }
    assert_eq!(info["size_bytes"], gemlock.read("a.replay").len());
    gemlock
        .run("replay info a.replay")
        .exits(0)
        .prints("gemtd versus · 2 players · standard rules · seed 5");
}

#[test]
fn hashes_has_a_line_a_frame_and_ends_on_the_final_hash() {
    let (gemlock, result) = with_replay();
    let hashes = gemlock.json("replay hashes a.replay");
    let hashes = hashes.as_array().unwrap();
    assert_eq!((hashes.len(), &hashes[300]), (301, &result["final_hash"]));
    let line = |(frame, hash): (usize, &Json)| format!("{frame} {}\n", hash.as_str().unwrap());
    let lines: String = hashes.iter().enumerate().map(line).collect();
    assert_eq!(gemlock.run("replay hashes a.replay").exits(0).out, lines);
}

#[test]
fn state_gives_any_frame_by_number_or_time() {
    let (gemlock, _) = with_replay();
    let state =
        |option: &str| gemlock.run(&format!("replay state a.replay {option}")).exits(0).json();
    let (first, last) = (state("--frame 0"), state(""));
    assert_eq!(column(&first["boards"], "towers"), json!([[], []]));
    assert_ne!(last["boards"][1]["towers"], json!([]));
    for field in ["/round", "/phase", "/boards/1/gold", "/boards/1/lumber", "/boards/1/lives"] {
        assert!(last.pointer(field).is_some(), "{field}");
    }
    assert_eq!(state("--frame 0:10"), last);
    gemlock.run("replay state a.replay --frame 301").exits(2).prints_error("the last is 300");
    gemlock.run("replay state a.replay --frame soon").exits(2).prints_error("is not a frame");
}

#[test]
fn a_cut_replay_gives_its_whole_chunks_back() {
    let (gemlock, _) = with_replay();
    let (whole, hashes) = (gemlock.read("a.replay"), gemlock.json("replay hashes a.replay"));
    let header = header_length(&whole);
    for length in sample_offsets(&whole) {
        gemlock.write("cut.replay", &whole[..length]);
        let ran = gemlock.run("replay verify cut.replay --json");
        if length < header {
            assert_eq!(ran.exits(2).prints_error("cut off inside its header").json()["ok"], false);
            continue;
        }
        let verified = ran.exits(3).json();
        let frames = verified["frames"].as_u64().unwrap() as usize;
        assert_eq!([&verified["ok"], &verified["complete"]], [true, false]);
        assert_eq!((frames % 30, &verified["final_hash"]), (0, &hashes[frames]));
        assert!(length < whole.len() - 1 || frames == 300);
    }
    gemlock.write("cut.replay", &whole[..whole.len() - 1]);
    for command in ["info", "state", "hashes"] {
        gemlock
            .run(&format!("replay {command} cut.replay"))
            .exits(3)
            .prints_error("cut short after frame 300");
    }
}

#[test]
fn a_changed_byte_never_verifies() {
    let (gemlock, _) = with_replay();
    let whole = gemlock.read("a.replay");
    let header = header_length(&whole);
    for offset in sample_offsets(&whole) {
        let mut changed = whole.clone();
        changed[offset] ^= 0x10;
        gemlock.write("changed.replay", changed);
        let ran = gemlock.run("replay verify changed.replay --json");
        assert_eq!(ran.exits(if offset < header { 2 } else { 1 }).json()["ok"], false);
    }
}

#[test]
fn altered_inputs_fail_verify_and_are_a_warning_elsewhere() {
    let gemlock = Program::new();
    let setup = Setup::new::<GemTd>("versus", 2, 1).unwrap();
    gemlock.write("a.replay", record(&setup, |frame, inputs| inputs[1].present = frame != 40));
    let problem = "the log chain holds at frame 30, not 60";
    gemlock.run("replay verify a.replay").exits(1).prints(problem);
    assert_eq!(
        gemlock.run("replay hashes a.replay").exits(1).prints_error(problem).out.lines().count(),
        91
    );
    assert!(gemlock.run("replay state a.replay").exits(1).prints_error(problem).json().is_object());
}

#[test]
fn a_missing_empty_or_foreign_file_is_called_that() {
    let gemlock = Program::new();
    gemlock.write("empty", "");
    gemlock.write("foreign", "%PDF-1.7");
    let mut chess = Vec::new();
    let setup = Setup { game: "chess".into(), ..Setup::new::<GemTd>("solo", 1, 1).unwrap() };
    ReplayWriter::create(&mut chess, &setup).unwrap();
    gemlock.write("chess", chess);
    for command in ["verify", "state", "hashes", "info"] {
        let run = |file: &str| gemlock.run(&format!("replay {command} {file}"));
        run("missing").exits(2).prints_error("missing: no such file");
        run("empty").exits(2).prints_error("empty: the file is empty");
        run("foreign").exits(2).prints_error("foreign: not a Gemlock replay");
        match command {
            "info" => run("chess").exits(3).prints("chess solo"),
            _ => run("chess").exits(2).prints_error("no game \"chess\""),
        };
    }
}

#[test]
fn one_bad_file_does_not_stop_the_rest_and_the_worst_code_wins() {
    let (gemlock, _) = with_replay();
    let whole = gemlock.read("a.replay");
    gemlock.write("league/notes.txt", "not a replay");
    gemlock.run("replay verify league").exits(2).prints_error("no *.replay files");
    for (name, bytes, code) in [
        ("league/round 2/d.REPLAY", &whole[..], 0),
        ("league/c.replay", &whole[..whole.len() - 1], 3),
        ("league/b.replay", &[&whole[..], b"more"].concat(), 1),
        ("league/a.replay", b"", 2),
    ] {
        gemlock.write(name, bytes);
        gemlock.run("replay verify league").exits(code).prints("1 of ");
    }
    let list = gemlock.run("replay verify league --json").exits(2).json();
    assert_eq!(column(&list, "ok"), json!([false, false, true, true]));
    assert_eq!(column(&list, "frames"), json!([null, 300, 300, 300]));
}

#[test]
fn verify_holds_a_match_to_the_values_of_a_ruleset() {
    let (gemlock, _) = with_replay();
    gemlock.write("same.toml", "extends = 'standard'");
    gemlock.json("replay verify a.replay --rules standard");
    gemlock.json("replay verify a.replay --rules same.toml");
    gemlock.run("replay verify a.replay --rules blitz").exits(1).prints("other rules than blitz");
    gemlock.run("replay verify a.replay --rules nope").exits(2).prints_error("nope: no such file");
}

#[test]
fn names_in_a_replay_cannot_steer_the_terminal() {
    let gemlock = Program::new();
    let mut setup = Setup::new::<GemTd>("versus", 2, 1).unwrap();
    let name = "Ève\x1b[2J\r\u{9b}";
    (setup.players[0].name, setup.ruleset_name) = (name.into(), name.into());
    gemlock.write("a.replay", record(&setup, |_, _| {}));
    let text = gemlock.run("replay info a.replay").exits(0).prints(r"Ève\u{1b}[2J\r\u{9b}");
    let json = gemlock.run("replay info a.replay --json").exits(0);
    assert_eq!(json.json()["seats"][0]["name"], name);
    assert!(!(text.out + &json.out).contains(['\x1b', '\r', '\u{9b}']));
}
