//! `gemlock replay render`, on a real match of Gem TD.

use crate::program::Program;

#[test]
fn it_draws_any_frame_of_all_boards_or_of_one_at_any_size() {
    let program = Program::new();
    program.json("simulate --net none --frames 1:00 --out a.replay");
    let draw = |options: &str| {
        program.run(&format!("replay render a.replay --out a.png {options}")).exits(0);
        program.read("a.png")
    };
    let size =
        |png: &[u8]| [16, 20].map(|at| u32::from_be_bytes(png[at..at + 4].try_into().unwrap()));
    let all = draw("--frame 0:45");
    assert_eq!(size(&all), [1280, 720]);
    assert_eq!(all, draw("--frame 1350"));
    assert_ne!(all, draw("--frame 0"));
    assert_ne!(all, draw("--frame 0:45 --board 7"));
    assert_eq!(size(&draw("--size 333x501")), [333, 501]);
}
