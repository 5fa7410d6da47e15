use gemlock_core::Game;
use gemlock_gemtd::GemTd;
use serde_json::json;

use crate::program::{Program, column};

#[test]
fn every_listed_ruleset_is_shown_as_written_and_passes_the_check() {
    let gemlock = Program::new();
    let names: Vec<_> = GemTd::RULESETS.iter().map(|(name, _)| name).collect();
    let listed = json!({ "game": "gemtd", "modes": ["versus", "solo", "party", "teams"], "rulesets": names });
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
    let ran = gemlock.run("rules check bad.toml --json").exits(1).prints_error(message);
    let verdict = ran.prints_error("shuffled").json();
    assert_eq!(
        [&verdict["ok"], &verdict["line"], &verdict["key"]],
        [&json!(false), &json!(3), &json!("board.layout")]
    );
    gemlock.run("simulate --rules bad.toml").exits(2).prints_error(message);
    gemlock
        .run("rules check missing.toml bad.toml blitz")
        .exits(2)
        .prints_error(message)
        .prints("blitz: a valid");
}

#[test]
fn a_huge_file_is_refused_by_its_size() {
    let gemlock = Program::new();
    gemlock.write("huge.toml", "#".repeat(300_000));
    gemlock.run("rules check huge.toml").exits(2).prints_error("over the limit of 262144 bytes");
}

#[test]
fn a_file_that_is_not_unicode_is_refused_with_its_line_and_the_remedy() {
    let gemlock = Program::new();
    gemlock.write("a.txt", b"# Made by\r\n# Jos\xe9\r\n");
    for line in [
        "rules check a.txt",
        "maze a.txt",
        "replay build a.txt --out a.replay",
        "replay verify a.replay --roster a.txt",
        "desync diff a.txt a.txt",
    ] {
        let message = "a.txt: line 2: this is not UTF-8 text. Save the file as UTF-8";
        gemlock.run(line).exits(2).prints_error(message);
    }
}

#[test]
fn a_changed_ruleset_never_goes_by_the_name_of_a_built_in_one() {
    let gemlock = Program::new();
    for (file, changes, name) in [
        ("standard.toml", "round.lives = 3", "modified standard"),
        ("Stаndard.toml", "round.lives = 3", "modified standard"),
        ("blitz.toml", "", "modified blitz"),
        ("standard.toml", "round.lives = 50", "standard"),
    ] {
        gemlock.write(file, format!("extends = 'standard'\n{changes}"));
        let line = format!("simulate --rules {file} --frames 1 --net none");
        assert_eq!(gemlock.json(&line)["rules"], name);
    }

    // A replay keeps whatever name it was given, but is shown under the name that its rules' values justify.
    let text = "game gemtd\nmode solo\nseed 1\nrules standard\nplayer \"A\"\nframes 1\nruleset\n\
                extends = 'standard'\nround.lives = 3";
    gemlock.write("a.txt", text);
    gemlock.run("replay build a.txt --out a.replay").exits(0);
    gemlock.run("replay dump a.replay").prints("\nrules standard\n");
    let heading = "· modified standard rules ·";
    gemlock.run("replay info a.replay").prints(heading);
    gemlock.run("desync synctest a.replay --html a.html").prints(heading);
    assert!(String::from_utf8(gemlock.read("a.html")).unwrap().contains(heading));

    let whole = gemlock.read("a.replay");
    gemlock.write("growing.replay", &whole[..whole.len() - 1]);
    gemlock.run("broadcast growing.replay --out www --patience 1").prints_error(heading);
}

#[test]
fn a_comparison_names_the_nearest_built_in_ruleset_and_every_change() {
    let text = "extends = 'blitz'\nround.lives = 3\nround.build_s = 9.5\nspecials.jade = false\n\
                gems.opal.effects.stun = { percent = 5, seconds = 1 }\n\
                quality.upgrade_gold = [20, 65]\nboard.route = [[4, 4], [4, 19]]";
    let found =
        gemlock_core::ruleset::compare::<GemTd>(text, <GemTd as gemlock_core::Game>::REVISION)
            .unwrap();
    let expected = [
        "board.route[1][1]: 19 instead of 18",
        "board.route: 2 items instead of 7 items",
        "round.lives: 3 instead of 35",
        "round.build_s: 9.5 instead of 14",
        "quality.upgrade_gold: [20, 65] instead of [10, 28, 90, 270]",
        "gems.opal.effects.stun: added, as { percent = 5, seconds = 1 }",
        "specials.jade: removed",
    ];
    assert_eq!(found.base, "blitz");
    assert_eq!(Vec::from_iter(found.differences.iter().map(ToString::to_string)), expected);
}

#[test]
fn an_endless_ruleset_is_refused_for_new_matches_and_its_old_replay_still_plays() {
    let gemlock = Program::new();
    let rules = "extends = 'standard-1'\ncombat.max_creeps = 1\ncreeps.ordinary.count = 400\n";
    gemlock.write("slow.toml", rules);
    let reason = "waves.list[10]: wave 11 can last 100 minutes";
    gemlock.run("rules check slow.toml").exits(1).prints_error(reason);
    for command in ["simulate", "drive", "host --headless --bind 127.0.0.1:0"] {
        gemlock.run(&format!("{command} --rules slow.toml")).exits(2).prints_error(reason);
    }
    gemlock.write(
        "a.txt",
        format!("game gemtd\nmode solo\nseed 1\nplayer \"A\"\nframes 60\nruleset\n{rules}"),
    );
    gemlock.run("replay build a.txt --out a.replay").exits(0);
    gemlock.run("replay verify a.replay --rules slow.toml").exits(0);
}
