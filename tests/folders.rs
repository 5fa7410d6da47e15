//! Folders and paths as users, operating systems and zip programs make them.

use crate::program::{Program, RunOutput};

const REPLAY: &[u8] = include_bytes!("../replays/frontier-duel.replay");

#[test]
fn what_the_system_leaves_in_a_folder_is_passed_over() {
    let gemlock = Program::new();
    for name in ["cup/Final.REPLAY", "cup/round 1/.first.replay"] {
        gemlock.write(name, REPLAY);
    }
    for junk in [
        "._Final.REPLAY",
        "__MACOSX/cup/._Final.replay",
        ".AppleDouble/Final.replay",
        ".DS_Store",
        "Thumbs.db",
        "Final.replay:Zone.Identifier",
        "$RECYCLE.BIN/S-1-5-21/$IX2A9F1.replay",
        ".Trash-1000/files/broken.replay",
        ".Trashes/501/broken.replay",
    ] {
        gemlock.write(&format!("cup/{junk}"), b"\0\x05\x16\x07");
    }
    gemlock.run("replay verify cup").exits(0).prints("2 of 2 files verified");
    // A file that is named explicitly is still verified.
    gemlock
        .run("replay verify cup/.Trash-1000")
        .exits(2)
        .prints_error("broken.replay: not a Gemlock");
}

#[test]
fn an_archive_gets_the_hint_to_unpack_it() {
    let gemlock = Program::new();
    gemlock.write("in/cup.zip", [b"PK\x03\x04", REPLAY].concat());
    for command in ["replay verify", "replay info", "watch --headless"] {
        let ran = gemlock.run(&format!("{command} in/cup.zip")).exits(2);
        ran.prints_error("cup.zip: this is a zip archive: unpack it first");
    }
    gemlock.run("replay verify in").exits(2).prints_error("unpack any archives first");
}

#[test]
fn paths_may_have_spaces_and_any_script() {
    let (gemlock, folder) = (Program::new(), "мои игры 宝石");
    let (replay, rules) = (format!("{folder}/a b.replay"), format!("{folder}/правила 1.toml"));
    gemlock.write(&rules, "extends = 'blitz'");
    let run = |line: &str, paths: &[&str]| {
        RunOutput::from(
            gemlock
                .command(line)
                .args(paths)
                .env("GEMLOCK_HOME", gemlock.path(folder))
                .output()
                .unwrap(),
        )
        .exits(0)
    };
    run("simulate --players 2 --frames 90 --out", &[&replay, "--rules", &rules]);
    run("simulate --players 2 --frames 90", &[]);
    run("replay render", &[&replay, "--out", &format!("{folder}/画 1.png")]);
    assert_eq!(run("replay verify --json", &[folder]).json().as_array().unwrap().len(), 2);
}
