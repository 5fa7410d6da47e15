//! The match stands still on one frame for all.

use super::*;
use crate::PauseError;

fn pauses(game: &Match<SplitTally>, peer: u8) -> Vec<(u8, u32)> {
    let pause = |(_, record)| match record {
        MatchRecord::Pause { peer, duration_ms } => Some((peer.0, (duration_ms + 500) / 1000)),
        _ => None,
    };
    game.records(peer).into_iter().filter_map(pause).collect()
}

#[test]
fn all_stop_on_the_same_confirmed_frame_until_the_pauser_goes_on() {
    for sync in SYNC_MODES {
        let mut game = Match::<SplitTally>::of_bots(tally(4, 300), options(sync), Profile::Awful);
        game.plan("pause:2@100+150");
        game.run_for(ms(7000));
        let (frame, call) = game.records(0)[0].clone();
        assert_eq!(call, MatchRecord::PauseCall { peer: Peer(2) });
        for peer in 0..4 {
            let session = game.session(peer);
            assert_eq!(
                [session.world().frame(), session.confirmed().frame],
                [Frame(frame + 30); 2]
            );
            assert_eq!(session.paused_by().unwrap().0, Peer(2));
            // Only the peer that paused can end the pause.
            if peer != 2 {
                session.unpause();
            }
        }
        game.agree();
        assert_eq!((pauses(&game, 0), game.records(0)[1].0), (vec![(2, 5)], frame + 30));
        assert_eq!(game.notices_of(1), [Notice::Paused(Peer(2)), Notice::Resumed]);
    }
}

#[test]
fn two_calls_at_once_make_one_pause_and_cost_one_player() {
    for offset in 0..4 {
        let mut game =
            online(tally(3, 300), &format!("pause:1@100+60 pause:2@{}+60", 100 + offset));
        game.agree();
        assert_eq!(pauses(&game, 0).len(), 1);
        assert_eq!(game.session(1).pauses_left() + game.session(2).pauses_left(), 5);
    }
}

#[test]
fn a_player_has_three_pauses_of_a_minute_and_the_referee_has_more() {
    let mut game = online(refereed(tally(2, 900)), "");
    game.run_to(10);
    for round in 0..4 {
        let verdict = game.session(1).pause();
        assert_eq!(verdict, if round < 3 { Ok(()) } else { Err(PauseError::NoneLeft) });
        game.run_for(ms(if round < 3 { 63_000 } else { 0 }));
        game.session(8).pause().unwrap();
        assert_eq!(game.session(8).pause(), Err(PauseError::AlreadyCalled));
        game.run_for(ms(if round == 0 { 301_000 } else { 2000 }));
        game.session(8).unpause();
        game.run_for(ms(1000));
    }
    game.agree();
    assert_eq!(pauses(&game, 0), [(1, 60), (8, 300), (1, 60), (8, 1), (1, 60), (8, 1), (8, 1)]);
    assert_eq!(game.dropped(0), []);
}

#[test]
fn the_match_goes_on_when_the_pauser_leaves_before_or_during_the_pause() {
    for (fault, tick) in
        ["kill", "quit"].into_iter().flat_map(|f| [101, 110, 128, 131, 200].map(|t| (f, t)))
    {
        let mut game = online(tally(3, 300), &format!("pause:1@100 {fault}:1@{tick}"));
        game.agree_among(peers(&[0, 2]), true);
        assert!(game.simulator.now() < ms(30_000), "{fault} at {tick}");
    }
}

#[test]
fn a_pause_outlasts_a_crash_and_a_return() {
    let mut game = online(tally(3, 300), "pause:0@100+600 kill:1@200 rejoin:1@400");
    game.run_for(ms(20_000));
    assert!((0..3).all(|peer| game.session(peer).paused_by().is_some()));
    game.agree();
    assert_eq!(pauses(&game, 1), [(0, 20)]);
    assert_eq!(game.notices_of(2).iter().filter(|&&notice| notice == Notice::Resumed).count(), 1);
}

#[test]
fn a_player_who_is_out_cannot_pause() {
    let mut game = online(tally(3, 300), "");
    game.session(1).submit(&SplitTally::surrender().unwrap()).unwrap();
    game.run_to(100);
    assert_eq!(game.session(1).pause(), Err(PauseError::NotPlaying));
}
