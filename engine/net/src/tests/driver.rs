//! How a driver hands out a backlog of frames.

use super::*;
use crate::Driver;

#[test]
fn a_backlog_comes_in_batches_and_the_end_after_its_last_frame() {
    let mut game = online(tally(2, 100), "");
    while game.simulator.step().is_some() {}
    let mut driver = Driver::new(None);
    let mut batch = || {
        let (mut frames, mut has_ended) = (Vec::new(), false);
        let has_more = driver.hand_out(game.session(0), 40, |output| match output {
            Output::Frame(frame) => frames.push(frame.reached.frame.0),
            Output::Ended(_) => has_ended = true,
            _ => {}
        });
        (frames, has_more, has_ended)
    };
    assert_eq!(batch(), ((1..=40).collect(), true, false));
    assert_eq!(batch(), ((41..=80).collect(), true, false));
    assert_eq!(batch(), ((81..=100).collect(), false, true));
    assert_eq!(batch(), (vec![], false, false));
}
