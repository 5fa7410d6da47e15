use gemlock_core::Game;
use gemlock_gemtd::GemTd;
use serde_json::json;

use crate::program::{Program, column};

#[test]
fn every_listed_ruleset_is_shown_as_written_and_passes_the_check() {
    let gemlock = Program::new();
    let names: Vec<_> = GemTd::RULESETS.iter().map(|(name, _)| name).collect();
    let listed =
        json!({ "game": "gemtd", "modes": ["versus", "solo", "party"], "rulesets": names });
    assert_eq!(gemlock.json("rules list")[0], listed);
    gemlock.run("rules list --game GemTD").exits(0).prints("standard, classic");
    for (name, text) in GemTd::RULESETS {
        assert_eq!(gemlock.run(&format!("rules show {name}")).exits(0).out, *text);
        let resolved = gemlock.run(&format!("rules show {name} --resolved")).exits(0).out;
        assert!(!resolved.contains("extends"));
        gemlock.write("resolved.toml", &resolved);
        assert_eq!(gemlock.run("rules show resolved.toml --resolved").exits(0).out, resolved);
        assert_eq!(
            column(&gemlock.json(&format!("rules check {name} resolved.toml")), "ok"),
            json!([true, true])
        );
    }
}

#[test]
fn a_mod_saved_by_any_editor_changes_the_match_and_travels_in_its_replay() {
    let gemlock = Program::new();
    let text = "\u{feff}extends = \"Standard\"\r\n\r\n[Round]\r\nlives = 7\r\n";
    let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (out, bytes) in [("a.replay", text.as_bytes()), ("b.replay", &utf16)] {
        gemlock.write("mine.toml", bytes);
        let result = gemlock.json(&format!("simulate --rules mine.toml --frames 1 --out {out}"));
        assert_eq!(result["rules"], "mine");
        gemlock.write("mine.toml", "");
        assert_eq!(gemlock.json(&format!("replay state {out}"))["boards"][0]["lives"], 7);
    }
}

#[test]
fn a_mistake_is_named_by_line_and_key() {
    let gemlock = Program::new();
    gemlock.write("bad.toml", "extends = 'standard'\n[board]\nlayout = 'round'\n");
    let message = "bad.toml: line 3: board.layout: ";
    let ran = gemlock.run("rules check bad.toml --json").exits(1).complains(message);
    let verdict = ran.complains("shuffled").json();
    assert_eq!(
        [&verdict["ok"], &verdict["line"], &verdict["key"]],
        [&json!(false), &json!(3), &json!("board.layout")]
    );
    gemlock.run("simulate --rules bad.toml").exits(2).complains(message);
    gemlock
        .run("rules check missing.toml bad.toml blitz")
        .exits(2)
        .complains(message)
        .prints("blitz: a valid");
}

#[test]
fn a_huge_file_is_refused_by_its_size() {
    let gemlock = Program::new();
    gemlock.write("huge.toml", "#".repeat(300_000));
    gemlock.run("rules check huge.toml").exits(2).complains("over the limit of 262144 bytes");
}
