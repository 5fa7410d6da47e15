//! The examples in `docs/` work as they are printed.

use std::path::Path;
use std::process::Command;

use crate::program::{Program, RunOutput, example};

const PAGE: &str = include_str!("../docs/modding.md");
const BOT: &str = include_str!("../docs/examples/drive_bot.py");

fn block(language: &str) -> &'static str {
    let start = PAGE.split_once(&format!("```{language}\n")).unwrap().1;
    start.split_once("```").unwrap().0
}

#[test]
fn the_mod_is_a_valid_ruleset_and_a_mistake_in_it_reads_as_shown() {
    let program = Program::new();
    program.write("mine.toml", block("toml"));
    program.run("rules check mine.toml").exits(0);
    program.write("mine.toml", block("toml").replace("lives = 20", "lives = 0"));
    assert_eq!(program.run("rules check mine.toml").exits(1).err, block("text"));
}

#[test]
fn the_bot_plays_a_whole_match_whose_replay_verifies() {
    assert!(BOT.ends_with(block("python")));
    let program = Program::new();
    let folders = std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect::<Vec<_>>();
    let ours = Path::new(env!("CARGO_BIN_EXE_gemlock")).parent().unwrap().to_owned();
    let path = std::env::join_paths([vec![ours], folders].concat()).unwrap();
    let mut python = Command::new("python3");
    python.args(["-c", BOT]).env("PATH", path).current_dir(program.path(""));
    RunOutput::from(python.output().unwrap()).exits(0);

    program.run("replay verify mine.replay").exits(0);
    let info = program.json("replay info mine.replay");
    assert_eq!(info["ending"], "finished");
    assert!(info["standings"][0]["figures"]["wave"].as_u64() > Some(5));
}

#[test]
fn every_listed_command_is_understood() {
    let rows = PAGE.lines().filter_map(|line| line.split(" | `").nth(1)?.strip_suffix("` |"));
    let requests: String =
        rows.map(|json| format!("{{\"seat\":0,\"command\":{json}}}\n")).collect();
    let ran = Program::new().run_with_input("drive", &requests).exits(0);
    assert_eq!(ran.out.lines().count(), 21);
    assert!(!ran.out.contains("error"), "{}", ran.out);
}

const TUTORIAL: &str = include_str!("../docs/your-own-game.md");

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```").filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

#[test]
fn the_pages_quote_code_that_is_compiled() {
    let unindented = |code: &str| code.lines().map(str::trim).collect::<Vec<_>>().join("\n");
    let sources = [
        include_str!("../docs/examples/sumo/Cargo.toml"),
        include_str!("../docs/examples/sumo/src/main.rs"),
        include_str!("../docs/examples/sumo/src/rules.rs"),
        include_str!("../docs/examples/shooter/src/view.rs"),
        include_str!("../docs/examples/shooter/src/shooter/mod.rs"),
        include_str!("../docs/examples/shooter/src/shooter/rules.rs"),
        &include_str!("../engine/core/src/collision/mod.rs").replace("///", ""),
    ];
    let source = unindented(&sources.concat());
    let quotes = blocks(TUTORIAL, "rust").chain(blocks(TUTORIAL, "toml"));
    let quotes: Vec<_> =
        quotes.chain(blocks(include_str!("../docs/collision.md"), "rust")).collect();
    assert!(quotes.len() > 15);
    for quote in quotes {
        assert!(source.contains(&unindented(quote)), "no example has\n{quote}");
    }
}

/// Runs each line, whose first word names an example. Only `desync explain` and a fault may fail.
fn run_examples(lines: impl Iterator<Item = String>) -> String {
    let program = Program::new();
    let run = |line: String| {
        let (name, arguments) = line.split_once(' ').unwrap();
        let ran = RunOutput::from(program.command_of(&example(name), arguments).output().unwrap());
        ran.exits((line.contains("--fault") || line.contains("explain")).into()).out
    };
    let out: String = lines.map(run).collect();
    for text in ["played to the end", "Wrong: seat 1", ", in this step"] {
        assert!(out.contains(text), "{text} is missing from {out}");
    }
    out
}

#[test]
fn each_command_of_the_tutorial_works() {
    let out = run_examples(blocks(TUTORIAL, "sh").flat_map(str::lines).map(str::to_owned));
    assert!(out.contains("rifle"), "{out}");
}

#[test]
fn the_commands_of_the_last_releases_tutorial_work_with_its_game() {
    let lines = [
        "simulate --net awful --out bout.replay",
        "replay verify bout.replay",
        "replay state bout.replay --frame 60",
        "desync synctest",
        "simulate --fault corrupt:1@60:/wrestlers/0/speed/x --peer-dir peers",
        "desync explain peers",
    ];
    run_examples(lines.into_iter().map(|line| format!("released-sumo {line}")));
}

#[test]
fn the_example_with_a_window_plays_a_match_and_draws_its_knot() {
    let program = Program::new();
    let run = |line| RunOutput::from(program.command_of(&example("tug"), line).output().unwrap());
    run("simulate --out a.replay").exits(0).prints("played to the end");
    run("render a.replay --size 480x200 --out a.png").exits(0);
    let file = std::io::Cursor::new(program.read("a.png"));
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let samples = reader.next_frame(&mut bytes).unwrap().color_type.samples();
    assert!(bytes.chunks(samples).filter(|pixel| pixel[..3] == [0xff, 0xcb, 0x4d]).count() > 500);
}
