//! Peers come back, and their logs end up whole.

use super::*;
use crate::SessionError;
use crate::message::TransferKind;

#[test]
fn a_killed_player_is_back_within_five_seconds_an_hour_into_the_match() {
    let mut game = online(tally(3, 109_000), "kill:1@59:50 rejoin:1@1:00:00");
    game.agree();
    let back_after = game.when(1, Notice::Seated) - Duration::from_secs(3600);
    assert!(back_after < ms(4000), "{back_after:?}");
    let inputs = game.inputs(1, Seat(1));
    assert!(inputs[108_200..].iter().any(|input| !input.command.is_empty()));
}

#[test]
fn an_admission_freezes_nobody() {
    for seed in 0..20 {
        let mut game = online(Setup { seed, ..tally(8, 500) }, "quit:3@50 rejoin:3@200");
        game.agree();
        assert_eq!(game.longest_freeze(game.setup.peers()), Duration::ZERO, "seed {seed}");
        assert_eq!(
            game.notices_of(0),
            [
                Notice::Dropped(Peer(3), Reason::Left),
                Notice::SeatKept(Peer(3), seconds(180)),
                Notice::Admitted(Peer(3))
            ]
        );
    }
}

#[test]
fn a_restart_may_come_at_any_point_of_the_vote_that_drops_the_peer() {
    for delay in (0..80).step_by(4) {
        let setup = Setup { seed: delay, ..tally(3, 400) };
        online(setup, &format!("kill:1@100 rejoin:1@{}", 100 + delay)).agree();
    }
}

#[test]
fn a_restarted_duellist_votes_for_its_own_return_so_the_result_is_certified() {
    let mut game = online(tally(2, 400), "kill:0@100 rejoin:0@0:40");
    game.agree();
    assert_eq!(game.dropped(1), [(0, Reason::Restarted)]);
    assert_eq!(game.waits(1)[0].peers, peers(&[0]));
}

#[test]
fn a_restarted_majority_is_brought_back_by_the_one_that_is_left() {
    online(
        tally(4, 400),
        "kill:0@100 kill:1@100 kill:2@101 rejoin:0@300 rejoin:1@320 rejoin:2@330",
    )
    .agree();
}

#[test]
fn a_deaf_member_does_not_keep_a_restarted_one_out() {
    online(tally(3, 400), "kill:0@100 deaf:1@110 rejoin:0@200").agree_among(peers(&[0, 2]), true);
}

#[test]
fn peers_that_all_lost_the_state_give_up() {
    let mut game = online(tally(2, 400), "kill:0@100 kill:1@100 rejoin:0@200 rejoin:1@200");
    game.finish();
    assert_eq!(game.session(0).end(), Some(&End::Abandoned { awaited: peers(&[1]) }));
}

#[test]
fn a_peer_that_returns_as_the_match_ends_still_gets_the_whole_log() {
    for tick in (300..380).step_by(8) {
        let setup = Setup { seed: tick, ..tally(3, 300) };
        online(setup.clone(), &format!("hang:2@100+{}", tick - 100)).agree();
        online(setup, &format!("kill:2@100 rejoin:2@{tick}")).agree();
    }
}

#[test]
fn a_peer_that_signed_and_was_restarted_fetches_the_match_again() {
    let mut game = online(tally(5, 300), "");
    while game.session(0).end().is_none() {
        game.step();
    }
    game.simulator.reinstall(Peer(1));
    game.finals[1].clear();
    game.agree();
}

#[test]
fn a_player_who_is_admitted_just_before_the_forfeit_keeps_the_seat() {
    let mut game = online(tally(3, 6000), "kill:1@100 rejoin:1@3:03");
    game.agree();
    let [(dropped, _), (admitted, _)] = game.records(0)[..] else {
        panic!("{:?}", game.records(0))
    };
    assert!((5340..5400).contains(&(admitted - dropped)), "{}", admitted - dropped);
    assert!(!game.session(0).world().is_out(Seat(1)));
}

#[test]
fn a_false_image_or_log_is_thrown_away() {
    let mut game = online(tally(3, 600), "kill:1@100 rejoin:1@200");
    game.run_for(ms(6500));
    let other_image = game.session(0).world().image();
    let mut other_log = gemlock_core::InputLog::new(3);
    other_log.push(&[Input::command(&1_u32); 3], &[]);
    let other_page = [&[0; 4], other_log.bytes()].concat();
    for round in 0..300 {
        // Whichever peer is asked, a false reply from it arrives first.
        let transfers: [(_, &[u8]); 5] = [
            (TransferKind::Image, &other_image),
            (TransferKind::OfferedImage, &other_image),
            (TransferKind::Log, &other_page),
            (TransferKind::Image, &[0xff; 50]),
            (TransferKind::Log, &[0, 0, 0, 0, 0xff, 0xff]),
        ];
        for (source, (kind, bytes)) in
            [0, 2].into_iter().flat_map(|d| transfers.iter().skip(round % 5).map(move |p| (d, p)))
        {
            game.session(1)
                .receive_parcel(Peer(source), &[&[*kind as u8], *bytes].concat())
                .unwrap();
        }
        game.step();
    }
    assert!(
        game.notices_of(1).iter().all(|notice| *notice != Notice::Seated),
        "the lies took effect"
    );
    game.agree();
}

#[test]
fn stored_votes_that_are_damaged_or_of_another_match_are_refused() {
    let setup = tally(3, 300);
    let mut game = online(setup.clone(), "kill:1@50");
    game.run_to(150);
    let memory = game.simulator.disk(Peer(0)).unwrap();
    let resume = |setup: &Setup, memory: &[u8]| {
        let identity = simulated_identity(Peer(0));
        Session::<SplitTally>::new(setup, identity, Options::default(), ms(0))
            .and_then(|new| new.restarted(Some(memory), 1))
            .map(|session| session.members())
    };
    assert_eq!(resume(&setup, memory), Ok(peers(&[0, 2])));
    assert_eq!(resume(&Setup { seed: 8, ..setup.clone() }, memory), Err(SessionError::Memory));
    for length in 0..memory.len() {
        assert_eq!(resume(&setup, &memory[..length]), Err(SessionError::Memory));
    }
}
