use crate::test_games::SplitTally;
use crate::{Setup, World};

#[test]
fn a_setup_that_cannot_be_played_says_why() {
    let setup = SplitTally::setup(3, 10);
    let refusal = |setup: Setup| World::<SplitTally>::new(&setup).err().unwrap().to_string();
    let cases = [
        (Setup { game: "chess".into(), ..setup.clone() }, "the game \"chess\", not split-tally"),
        (Setup { revision: 2, ..setup.clone() }, "made by a newer version"),
        (Setup { tick_rate: 60, ..setup.clone() }, "60 frames a second, but the game at 30"),
        (Setup { mode: "duel".into(), ..setup.clone() }, "no mode \"duel\"; the modes are count"),
        (Setup { players: Vec::new(), ..setup.clone() }, "players must be from 1 to 8, not 0"),
        (Setup { ruleset: "frames = 0".into(), ..setup.clone() }, "line 1: frames: expected"),
        (Setup { ruleset: "extends = 'standard'".into(), ..setup }, "unknown key `extends`"),
    ];
    for (setup, expected) in cases {
        let message = refusal(setup);
        assert!(message.contains(expected), "{message}");
    }
}
