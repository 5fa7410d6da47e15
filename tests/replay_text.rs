//! `replay dump` and `replay build`.

use gemlock_core::replay::{Replay, ReplayWriter};
use gemlock_core::{Command, Held, Input, MatchRecord, Player, Seat, Setup, Simulation};
use gemlock_gemtd::GemTd;

use crate::program::{Program, column};

const TYPED: &str = r#"# One gem, and then the player leaves.
game gemtd
mode solo
seed 4
player "A"
frames 0:02

30 0 absent
5 0 command {"build":{"x":10,"y":12}}
"#;

#[test]
fn a_replay_with_every_kind_of_line_comes_back_byte_for_byte() {
    let mut setup = Setup::new::<GemTd>("versus", 2, u64::MAX).unwrap();
    let key = Some(gemlock_core::Key([7; 32]));
    setup.players[0] = Player { name: "\"宝\" # \n\u{1b}[2J".into(), key };
    (setup.referee, setup.start_data) =
        (Some(Player { name: String::new(), key: None }), vec![0, 255]);
    setup.ruleset_name = "my rules".into();
    let odd = Input {
        present: false,
        held: Held::from_bytes(&[9]).unwrap(),
        command: Command::from_bytes(&[0x81, 0]).unwrap(),
    };
    let chat = [MatchRecord::Chat { seat: Seat(1), text: "Ruleset\n\u{202e}".into() }];
    let (mut simulation, mut writer) = (
        Simulation::<GemTd>::new(&setup).unwrap(),
        ReplayWriter::create(Vec::new(), &setup).unwrap(),
    );
    for (inputs, records) in [
        ([odd, Input::command(&gemlock_gemtd::Command::Ready)], &chat[..]),
        ([Input::IDLE; 2], &[]),
    ] {
        writer.push(&inputs, records, simulation.step(&inputs, records)).unwrap();
    }
    let file = writer.finish(simulation.checkpoint(), &simulation.world().outcome()).unwrap();

    let gemlock = Program::new();
    let released = include_bytes!("../replays/solo-recipes.replay");
    for (file, is_newest_format) in [(&file[..], true), (released, false)] {
        gemlock.write("a.replay", file);
        let text = gemlock.run("replay dump a.replay").exits(0).out;
        assert!(!text.contains(['\u{1b}', '\u{202e}']));
        gemlock.write("a.txt", format!("\u{feff}{}", text.replace('\n', " \r\n\r\n")));
        gemlock.run("replay build a.txt --out b.replay").exits(0);
        assert_eq!(gemlock.read("b.replay") == file, is_newest_format);
        assert!(gemlock.run("replay dump b.replay").exits(0).out == text);
        let hashes = column(&gemlock.json("replay verify a.replay b.replay"), "final_hash");
        assert!(hashes[0].is_string() && hashes[0] == hashes[1]);
    }
}

#[test]
fn the_format_of_a_text_selects_its_hash_and_an_old_text_keeps_its_own() {
    let gemlock = Program::new();
    gemlock.write("a.replay", include_bytes!("../replays/solo-recipes.replay"));
    let text = gemlock.run("replay dump a.replay").exits(0).out;
    assert!(text.contains("\nformat 1\n"));
    let built = |format: &str| {
        gemlock.write("a.txt", text.replace("\nformat 1\n", &format!("\n{format}\n")));
        gemlock.run("replay build a.txt --out b.replay").exits(0);
        let hash = gemlock.json("replay verify b.replay")["final_hash"].to_string();
        (hash.starts_with("\"3fe7095486d6c65d"), gemlock.run("replay state b.replay").json())
    };
    let state = gemlock.run("replay state a.replay").json();
    for (format, has_old_hash) in [("format 1", true), ("", true), ("format 2", false)] {
        assert!(built(format) == (has_old_hash, state.clone()), "{format}");
    }
    assert!(gemlock.run("replay dump b.replay").exits(0).out.contains("\nformat 2\n"));
}

#[test]
fn a_typed_text_plays_in_any_letter_case_and_can_be_cut_short() {
    let gemlock = Program::new();
    for (name, text) in
        [("lower", TYPED.to_owned()), ("upper", TYPED.to_uppercase().replace('\n', "\r"))]
    {
        gemlock.write("a.txt", text);
        gemlock
            .run(&format!("replay build a.txt --out {name}.replay"))
            .exits(0)
            .prints("60 frames");
    }
    assert!(gemlock.read("lower.replay") == gemlock.read("upper.replay"));
    let towers = &gemlock.json("replay state lower.replay --frame 6")["boards"][0]["towers"];
    assert_eq!(towers[0]["cell"], serde_json::json!({ "x": 10, "y": 12 }));

    gemlock.write("a.txt", TYPED.replace("0:02", "20"));
    gemlock.run("replay build a.txt --out short.replay").exits(0).prints_error("1 line unplayed");
    assert_eq!(Replay::from_bytes(gemlock.read("short.replay")).unwrap().frames().0, 20);
}

#[test]
fn a_mistake_names_its_line_and_writes_nothing() {
    let gemlock = Program::new();
    for (right, wrong, message) in [
        ("game gemtd", "game chess", "line 2: this build has no game"),
        ("game gemtd", "format 3", "line 2: this build reads formats up to 2"),
        (
            "30 0 absent",
            &format!("1 record {{\"chat\":{{\"seat\":0,\"text\":\"{}\"}}}}", "a".repeat(40_000)),
            "line 8: frame 1 has over 30 KiB",
        ),
        ("mode solo", "mode versus", "line 3: versus takes 2 to 8 players"),
        ("seed 4", "sede 4", "line 4: a line starts with"),
        ("seed 4", "seed 4\nseed 5", "line 5: line 4 already gives the seed"),
        ("\"A\"", "A", "line 5: write a name in double quotes"),
        ("0:02", "999999999", "line 6: a match has at most"),
        ("frames 0:02", "", "`frames` is missing"),
        ("30 0 absent", "30 1 absent", "line 8: after the frame comes a seat from 0 to 0"),
        ("30 0 absent", "5 0 command \"ready\"", "line 9: line 8 already gives the command"),
        ("\"y\":12", "\"z\":12", "line 9: in the command: unknown field `z`"),
        ("12}}", "12}}\nruleset\nextends = 'blitz'\nround.lives = 0", "line 12: round.lives"),
    ] {
        gemlock.write("a.txt", TYPED.replace(right, wrong));
        gemlock.run("replay build a.txt --out a.replay").exits(2).prints_error(message);
        assert!(!gemlock.path("a.replay").exists());
    }
}

#[test]
fn a_change_may_follow_the_ruleset_and_a_false_label_is_warned_of() {
    let gemlock = Program::new();
    gemlock.write(
        "a.txt",
        format!("rules blitz\n{TYPED}ruleset\nextends = 'standard'\n9 0 command surrender\n"),
    );
    gemlock
        .run("replay build a.txt --out a.replay")
        .exits(0)
        .prints_error("not this build's blitz");
    gemlock.run("replay dump a.replay").prints("9 0 command \"surrender\"");
    gemlock
        .run("replay build a.replay --out b.replay")
        .exits(2)
        .prints_error("`replay dump` makes");
}
