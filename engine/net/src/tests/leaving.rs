//! Peers crash, quit and are dropped, and the others go on.

use super::*;
use crate::Trouble;

fn membership(epoch: u32, members: &[u8]) -> MatchRecord {
    MatchRecord::Membership { epoch, peers: peers(members).iter().collect() }
}

#[test]
fn the_survivors_of_a_crash_are_frozen_for_two_seconds_at_most() {
    for seed in 0..40 {
        let victim = Peer(seed as u8 % 8);
        let mut game = online(Setup { seed, ..tally(8, 300) }, &format!("kill:{}@100", victim.0));
        let survivors = game.setup.peers().without(victim);
        game.agree_among(survivors, true);
        assert!(game.longest_freeze(survivors) <= ms(2000), "seed {seed}");
    }
}

#[test]
fn a_seat_is_absent_from_the_frame_that_the_log_records() {
    let mut game = online(tally(3, 300), "kill:1@100");
    game.agree_among(peers(&[0, 2]), true);
    let [(cut, ref record)] = game.records(2)[..] else { panic!("{:?}", game.records(2)) };
    assert_eq!((record, (85..100).contains(&cut)), (&membership(1, &[0, 2]), true));
    let presence = game.inputs(2, Seat(1)).into_iter().map(|input| input.present);
    assert!(presence.eq((0..300).map(|frame| frame < cut)));
    let notices = [
        Notice::Trouble(Peer(1), Trouble::Silence),
        Notice::Dropped(Peer(1), Reason::Silent),
        Notice::SeatKept(Peer(1), seconds(180)),
    ];
    assert_eq!(game.notices_of(0), notices);
}

#[test]
fn a_peer_that_never_starts_is_dropped_at_frame_0() {
    let mut game = online(tally(3, 100), "kill:0@0");
    game.agree_among(peers(&[1, 2]), true);
    assert_eq!(game.records(1), [(0, membership(1, &[1, 2]))]);
}

#[test]
fn a_clean_quit_freezes_nobody_even_if_it_moves_bots() {
    for seed in 0..20 {
        let mut setup = Setup { seed, ..tally(8, 300) };
        setup.players[7].key = None;
        let mut game = online(setup, "quit:0@100");
        game.run_for(ms(5000));
        assert_eq!(game.session(0).next_tick(), None, "seed {seed}");
        let stayers = peers(&[1, 2, 3, 4, 5, 6]);
        game.agree_among(stayers, true);
        assert_eq!(game.session(0).end(), Some(&End::Left));
        let news =
            [Notice::Dropped(Peer(0), Reason::Left), Notice::SeatKept(Peer(0), seconds(180))];
        assert_eq!(game.notices_of(1), news, "seed {seed}");
        assert_eq!(game.longest_freeze(stayers), Duration::ZERO, "seed {seed}");
        assert!(game.finals[1].starts_with(&game.finals[0]) && game.finals[0].len() > 80);
    }
}

#[test]
fn a_surrender_just_before_quitting_counts_and_leaves_a_duel_certified() {
    let mut game =
        Match::<SplitTally>::without_bots(tally(2, 300), Options::default(), Profile::Awful);
    game.run_to(100);
    game.session(1).submit(&SplitTally::surrender().unwrap()).unwrap();
    game.session(1).leave();
    game.agree_among(peers(&[0]), true);
    assert!(game.session(0).world().is_out(Seat(1)));
}

#[test]
fn all_may_quit_at_once() {
    let mut game = online(tally(3, 3000), "quit:0@100 quit:1@100 quit:2@100");
    game.finish();
    assert!(game.simulator.now() < ms(9000));
    assert!(game.peers().all(|peer| game.simulator.session(peer).end() == Some(&End::Left)));
}

#[test]
fn bots_move_from_peer_to_peer_and_are_never_absent() {
    let mut setup = tally(6, 900);
    setup.players[4].key = None;
    setup.players[5].key = None;
    let mut game = online(setup, "kill:0@200 kill:1@500");
    game.agree_among(peers(&[2, 3]), true);
    for inputs in [4, 5].map(|seat| game.inputs(3, Seat(seat))) {
        assert!(inputs.iter().all(|input| input.present));
        let has_played = |frames: &[Input]| frames.iter().any(|input| !input.command.is_empty());
        assert!(inputs.chunks(150).all(has_played));
    }
}

#[test]
fn an_empty_seat_forfeits_after_three_minutes() {
    let mut game = online(tally(3, 5700), "kill:1@100");
    game.agree_among(peers(&[0, 2]), true);
    let cut = game.records(0)[0].0 as usize;
    let inputs = game.inputs(0, Seat(1));
    let commands = inputs
        .iter()
        .enumerate()
        .skip(cut)
        .filter_map(|(frame, input)| Some((frame, input.command.unpack()?)));
    assert_eq!(commands.collect::<Vec<_>>(), [(cut + 5400, u32::MAX)]);
}

#[test]
fn a_player_who_is_out_stalls_nobody_and_hands_over_the_bots() {
    for fault in ["kill:0@300", "hang:0@300+40", "hang:0@300+200", "slow:0@300", "deaf:0@300+400"] {
        let mut setup = tally(4, 900);
        setup.players[3].key = None;
        let mut game = online(setup, fault);
        game.run_to(50);
        game.session(0).submit(&SplitTally::surrender().unwrap()).unwrap();
        game.agree_among(peers(&[1, 2]), true);
        assert_eq!(game.longest_freeze(peers(&[1, 2])), Duration::ZERO, "{fault}");
        assert_eq!(game.records(1)[0].1, membership(1, &[0, 1, 2]));
    }
}

#[test]
fn the_proposer_may_die_at_any_point_of_the_vote() {
    for delay in (44..70).step_by(2) {
        let setup = Setup { seed: delay, ..tally(5, 300) };
        let mut game = online(setup, &format!("kill:4@100 kill:0@{}", 100 + delay));
        game.agree_among(peers(&[1, 2, 3]), true);
        assert!(game.finals[1].starts_with(&game.finals[0]));
    }
}
