//! Files as the first release stores them. Every later version must open them, so never regenerate one.
//!
//! The golden replays are in `replays/`. The window's own files lie beside its tests, and the campaign
//! and the profile beside those of their games.

use gemlock_core::ruleset::read;
use gemlock_descent::Descent;
use gemlock_frontier::Frontier;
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
        ("gemtd", include_str!("stored/gemtd-1.toml")),
        ("frontier", include_str!("stored/frontier-1.toml")),
        ("descent", include_str!("stored/descent-1.toml")),
    ] {
        gemlock.write("a.toml", text);
        gemlock.run(&format!("rules check a.toml --game {game}")).exits(0);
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
