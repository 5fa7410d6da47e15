//! Folders of replays as operating systems and zip programs leave them.

use crate::program::Program;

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
    // One that is asked for by name is still looked at.
    gemlock.run("replay verify cup/.Trash-1000").exits(2).complains("broken.replay: not a Gemlock");
}

#[test]
fn an_archive_gets_the_hint_to_unpack_it() {
    let gemlock = Program::new();
    gemlock.write("in/cup.zip", [b"PK\x03\x04", REPLAY].concat());
    for command in ["replay verify", "replay info", "watch --headless"] {
        let ran = gemlock.run(&format!("{command} in/cup.zip")).exits(2);
        ran.complains("cup.zip: this is a zip archive: unpack it first");
    }
    gemlock.run("replay verify in").exits(2).complains("unpack any archives first");
}
