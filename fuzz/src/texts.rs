//! What people type: the text of a replay, mazes, rosters, saves and profiles.

use std::path::Path;

use clap::Parser;
use gemlock_cli::{Games, ReplayCommand, Run};
use gemlock_core::test_games::SharedTally;
use gemlock_core::{BotLevel, Game, Seat, Setup, World};
use gemlock_descent::Descent;
use gemlock_frontier::Frontier;
use gemlock_gemtd::map::Maze;
use gemlock_net::lobby::Roster;

use crate::{edited, split_selector};

const SCRIPT: &str = "format 1\ngame shared-tally\nrevision 1\nmode count\nrules \"mine\"\nseed 4\nplayer \"A\"\nplayer \"B\"\n\
    referee \"R\"\nstart 00ff\nframes 0:01\n\n3 0 command 7\n4 1 held 2\n5 1 absent\n6 0 command bytes 8100\n\
    7 record {\"chat\":{\"seat\":0,\"text\":\"hi\"}}\nruleset\nframes = 20\n";
const MAZE: &str = "S...#...\n..#.#.1.\n..#...#.\n2.###..E\n";

#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    command: ReplayCommand,
}

pub(crate) fn replay_text(input: &[u8]) -> bool {
    let folder = tempfile::tempdir().expect("a folder can be made");
    let [text, out] = ["a.txt", "a.replay"].map(|name| folder.path().join(name));
    std::fs::write(&text, edited(SCRIPT.as_bytes(), split_selector(input).1))
        .expect("a file can be written");
    let line = [Path::new("replay"), Path::new("build"), &text, Path::new("--out"), &out];
    Arguments::parse_from(line).command.run(&Games::of::<SharedTally>()).is_ok()
}

pub(crate) fn maze(input: &[u8]) -> bool {
    String::from_utf8_lossy(&edited(MAZE.as_bytes(), split_selector(input).1))
        .parse::<Maze>()
        .is_ok_and(|maze| maze.solve().is_ok())
}

pub(crate) fn roster(input: &[u8]) -> bool {
    let [a, b, c] = ["a", "b", "c"].map(|digit| digit.repeat(64));
    let valid =
        format!("Cup\n\nName,Key,Notes\n#1 Fan,{a},\"x\ny\"\n# {b}\n\"Zoë, Jr\",{b},\n{c} Onyx\n");
    Roster::parse(&String::from_utf8_lossy(&edited(valid.as_bytes(), split_selector(input).1)))
        .is_ok()
}

pub(crate) fn profile(input: &[u8]) -> bool {
    match split_selector(input) {
        (part, edits) if part % 4 == 0 => play_campaign::<Frontier>(
            include_bytes!("../../game/frontier/rules/src/tests/format-1.toml"),
            edits,
        ),
        (_, edits) => play_campaign::<Descent>(
            include_bytes!("../../game/descent/rules/src/tests/format-2.txt"),
            edits,
        ),
    }
}

/// Edits a save. If it still opens, a bot plays on from it, and the new save must open too.
fn play_campaign<G: Game>(valid: &[u8], edits: &[u8]) -> bool {
    let setup = Setup::new::<G>(G::MODES[0].name, 1, 1).expect("the setup is valid");
    let open = |start_data| World::<G>::new(&Setup { start_data, ..setup.clone() });
    let Ok(mut world) = open(edited(valid, edits)) else { return false };
    let mut bot = world.game().bot(Seat(0), BotLevel::Normal, 1).expect("it has a bot");
    for _ in 0..100 {
        world.step(&[bot.input(&world)]);
    }
    open(world.game().keepsake(world.parts()).expect("it is a campaign").into())
        .map(|_| true)
        .expect("it was just written")
}
