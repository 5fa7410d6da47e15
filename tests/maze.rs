//! `gemlock maze`.

use serde_json::json;

use crate::program::{Program, column};

const MAZE: &str = "S.#..\n..#.E\n.1...\n";

#[test]
fn it_measures_each_leg() {
    let program = Program::new();
    program.write("a.txt", MAZE);
    program.run("maze a.txt").exits(0).prints("a.txt: 5.828 cells").prints("1 to E      3.414");
    let expected = json!({ "file": "a.txt", "ok": true, "length": 5.828, "legs": [2.414, 3.414] });
    assert_eq!(program.json("maze a.txt"), expected);
}

#[test]
fn a_grid_from_a_windows_editor_reads_the_same() {
    let program = Program::new();
    let saved = format!("\u{feff}\r\n{}\r\n", MAZE.to_lowercase().replace('\n', "  \r\n"));
    program.write("utf-8.txt", &saved);
    program
        .write("utf-16.txt", saved.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(column(&program.json("maze utf-8.txt utf-16.txt"), "length"), json!([5.828, 5.828]));
}

#[test]
fn a_blocked_route_names_its_leg_and_a_ragged_grid_its_line() {
    let program = Program::new();
    program.write("good.txt", MAZE);
    program.write("blocked.txt", MAZE.replace(".1.", ".1#"));
    program.write("ragged.txt", MAZE.replace(".E", "E"));
    let blocked =
        program.run("maze blocked.txt --json").exits(1).prints_error("no path from 1 to E (leg 2)");
    assert_eq!(blocked.json()["blocked_leg"], json!({ "index": 1, "from": "1", "to": "E" }));
    let all = program.run("maze ragged.txt blocked.txt good.txt --json").exits(2);
    let all = all.prints_error("ragged.txt: line 2: this row has 4 cells, but the first has 5");
    assert_eq!(column(&all.json(), "ok"), json!([false, false, true]));
}

#[test]
fn it_draws_one_maze() {
    let program = Program::new();
    program.write("a.txt", MAZE);
    program.run("maze a.txt --out a.png").exits(0);
    assert!(program.read("a.png").starts_with(b"\x89PNG"));
    program.run("maze a.txt a.txt --out a.png").exits(2).prints_error("give one file");
}
