//! A modified client that withholds turns or checks from some of the other peers.

use gemlock_core::ChainCheck;

use super::*;
use crate::message::{FrameOffset, Message, Progress};
use crate::turn::TurnDelta;

/// From frame 100 on, seat 1 suspects nobody, never votes, and alters its progress like this.
fn modified(
    players: usize,
    frames: u32,
    mut alter: impl FnMut(Peer, u32, &mut Progress) -> bool + 'static,
) -> Match<SplitTally> {
    let mut game =
        Match::without_bots(tally(players, frames), Options::default(), Profile::Internet);
    game.run_to(100);
    let filter = move |to, message: &mut Message| {
        let Message::Tick(status, Some(progress)) = message else { return false };
        status.suspects = Peers::NONE;
        alter(to, status.tick, progress)
    };
    game.simulator.modify(Peer(1), Some(Box::new(filter)));
    game
}

fn honest(game: &Match<SplitTally>) -> Peers {
    game.setup.peers().without(Peer(1))
}

fn withhold_turns(progress: &mut Progress) {
    progress.batch.frames = 0;
    progress.batch.deltas.clear();
}

#[test]
fn one_that_withholds_turns_from_too_few_to_be_suspected_by_a_majority_is_dropped_all_the_same() {
    for (players, victims) in [(3, &[0][..]), (8, &[0, 2, 4, 6])] {
        let victims = peers(victims);
        let mut game = modified(players, 400, move |to, _, progress| {
            if victims.contains(to) {
                withhold_turns(progress);
            }
            true
        });
        game.agree_among(honest(&game), true);
        assert_eq!(game.dropped(2)[0], (1, Reason::Slow));
        assert!(game.dropped(2).iter().all(|&(peer, _)| peer == 1));
    }
}

#[test]
fn brief_silences_do_not_wipe_out_its_stalls() {
    let mut game = modified(4, 300, |to, tick, progress| {
        withhold_turns(progress);
        (tick + 15 * u32::from(to.0)) % 47 == 0
    });
    game.agree_among(honest(&game), true);
    assert!(game.longest_freeze(honest(&game)) < ms(4000));
}

#[test]
fn a_frame_is_final_nowhere_while_a_member_could_vote_it_away() {
    let mut game = modified(3, 900, |to, _, progress| {
        if to == Peer(2) {
            progress.checks.clear();
        }
        true
    });
    game.run_to(200);
    assert!(game.finals[0].len() <= 100, "{}", game.finals[0].len());
    game.agree_among(honest(&game), true);
}

#[test]
fn a_loser_who_lets_only_one_peer_reach_the_result_voids_nothing() {
    let mut game = modified(3, 200, |to, _, progress| {
        if to == Peer(2) {
            progress.unproven = FrameOffset::new(
                progress.unproven.frame(&progress.batch).min(Frame(200)),
                &progress.batch,
            );
        }
        true
    });
    game.agree_among(honest(&game), true);
}

#[test]
fn a_liar_that_sides_with_nobody_is_proved_before_the_match_is_given_up() {
    let mut game = modified(3, 600, |to, _, progress| {
        let batch = &mut progress.batch;
        for offset in
            (0..batch.frames).filter(|&offset| (batch.start.0 + u32::from(offset)) % 60 == 20)
        {
            let Input { held, command, .. } = Input::command(&u32::from(to.0));
            batch.deltas.retain(|&(at, _)| at != offset);
            let place = batch.deltas.partition_point(|&(at, _)| at < offset);
            batch.deltas.insert(place, (offset, TurnDelta::Input(Seat(1), held, command)));
        }
        true
    });
    game.agree_among(honest(&game), true);
    assert_eq!(game.dropped(0), [(1, Reason::Equivocated)]);
}

#[test]
fn one_that_reports_false_chains_is_dropped() {
    let mut game = modified(3, 400, |_, _, progress| {
        progress
            .checks
            .iter_mut()
            .for_each(|check| *check = ChainCheck { state: [0; 4], ..*check });
        true
    });
    game.agree_among(honest(&game), true);
    assert_eq!(game.dropped(0)[0], (1, Reason::Diverged));
}
