//! A surrender counts, and in its order, even where no command can carry it.

use super::*;

/// The frame on which a seat gave up, in seat 0's log.
fn gave_up_at(game: &Match<SplitTally>, seat: u8) -> Option<usize> {
    let inputs = game.inputs(0, Seat(seat));
    inputs.iter().position(|input| input.command.unpack() == SplitTally::surrender())
}

#[test]
fn a_surrender_in_the_rivals_pause_counts_whatever_its_player_does_next() {
    for (then, is_certified) in
        [("", true), ("quit:1@290", true), ("quit:1@200", true), ("kill:1@203", false)]
    {
        let mut game = online(knockout(2), &format!("pause:0@100+300 surrender:1@200 {then}"));
        let resumed = seconds(15);
        assert!(game.run_to_end_of(0) < resumed + seconds(10), "{then}");
        game.agree_among(peers(&[0]), is_certified);
        assert_eq!(game.result(0).0, peers(&[0]), "{then}");
        assert!(game.notices_of(0).contains(&Notice::Resigned(Peer(1))), "{then}");
    }
}

#[test]
fn surrenders_in_one_pause_keep_their_order_and_the_pausers_ends_it() {
    let faults = "pause:1@100 surrender:3@200 surrender:2@260 quit:2@260 surrender:1@320";
    let mut game = online(knockout(4), faults);
    assert!(game.run_to_end_of(0) < seconds(16));
    let first = gave_up_at(&game, 3).unwrap();
    assert_eq!([2, 1].map(|seat| gave_up_at(&game, seat)), [Some(first + 1), Some(first + 2)]);
}

#[test]
fn a_surrender_that_the_cut_loses_is_made_by_the_view_change() {
    // Behind a queue of other commands, it has not left the machine when that dies.
    let mut game = online(tally(3, 400), "kill:1@110");
    game.run_to(90);
    (0..100).for_each(|amount| game.session(1).submit(&amount).unwrap());
    game.plan("surrender:1@0");
    game.agree_among(peers(&[0, 2]), true);
    assert_eq!(gave_up_at(&game, 1), Some(game.records(0)[0].0 as usize));
}

#[test]
fn a_restart_takes_no_surrender_back() {
    let mut game = online(knockout(2), "mute:1@100+60 surrender:1@110 kill:1@120 rejoin:1@300");
    game.agree();
    assert_eq!(game.result(1), (peers(&[0]), peers(&[0, 1])));
}

#[test]
fn a_surrender_that_only_one_peer_knows_of_holds_up_no_vote() {
    let mut game = online(tally(3, 400), "split:0,1@100+30 surrender:0@105 kill:0@115");
    game.agree_among(peers(&[1, 2]), true);
    assert!(game.longest_freeze(peers(&[1, 2])) < ms(2500));
}
