//! Files as the first release stores them. Every later version must open them, so none is made anew.
//!
//! The golden replays are in `replays/`. The window's tests open the settings, and the campaign and
//! the profile lie beside the tests of their games.

use serde_json::json;

use crate::program::Program;

#[test]
fn a_report_still_names_its_frame_field_and_peer() {
    let gemlock = Program::new();
    gemlock.write("a.desync", include_bytes!("stored/format-1.desync"));
    let found = gemlock.run("desync explain a.desync --json").exits(1).json();
    assert_eq!(
        json!([found["frame"], found["fields"][0]["path"], found["culprits"], found["remarks"]]),
        json!([300, "/boards/0/gold", [1], []])
    );
}

#[test]
fn a_whole_ruleset_of_each_game_is_still_valid() {
    let gemlock = Program::new();
    for (game, text) in [
        ("gemtd", include_str!("stored/gemtd-1.toml")),
        ("frontier", include_str!("stored/frontier-1.toml")),
        ("descent", include_str!("stored/descent-1.toml")),
    ] {
        gemlock.write("a.toml", text);
        gemlock.run(&format!("rules check a.toml --game {game}")).exits(0);
    }
}
