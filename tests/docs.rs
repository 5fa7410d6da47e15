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
    assert_eq!(ran.out.lines().count(), 18);
    assert!(!ran.out.contains("error"), "{}", ran.out);
}

#[test]
fn the_tutorial_quotes_its_game_and_each_of_its_commands_works() {
    let (page, source) = (
        include_str!("../docs/your-own-game.md"),
        include_str!("../docs/examples/sumo/src/main.rs"),
    );
    let blocks = |language| page.split("```").filter_map(move |block| block.strip_prefix(language));
    assert!(blocks("rust\n").count() == 4 && blocks("rust\n").all(|code| source.contains(code)));

    let program = Program::new();
    let run = |(line, code): (&str, i32)| {
        let mut command = program.command_of(&example("sumo"), line.strip_prefix("sumo ").unwrap());
        RunOutput::from(command.output().unwrap()).exits(code)
    };
    let outputs: Vec<_> =
        blocks("sh\n").flat_map(str::lines).zip([0, 0, 0, 0, 1, 1]).map(run).collect();
    assert!(
        outputs[0].out.contains("played to the end")
            && outputs[5].out.contains("Wrong: seat 1")
            && outputs[5].out.contains("collide, in this step")
    );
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
