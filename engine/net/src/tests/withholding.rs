//! A modified client that withholds turns or checks from some of the other peers.

use gemlock_core::ChainCheck;

use super::*;
use crate::message::{FrameOffset, Message, Progress};
use crate::simulator::liars::{Starvation, forgery};
use crate::turn::TurnBatch;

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

pub(super) fn withhold_turns(progress: &mut Progress) {
    progress.contribution.batch = TurnBatch::empty_at(progress.contribution.batch.start);
}

#[test]
fn the_victims_of_one_that_withholds_its_turns_are_supplied_by_the_rest() {
    for (players, victims) in [(3, &[0][..]), (8, &[0, 2, 4, 6])] {
        let victims = peers(victims);
        let mut game = modified(players, 400, move |to, _, progress| {
            if victims.contains(to) {
                withhold_turns(progress);
            }
            true
        });
        game.run_to(390);
        assert!(game.longest_freeze(honest(&game)) < ms(300), "{players} players");
        assert_eq!(game.dropped(2), []);
        game.agree_among(honest(&game), true);
    }
}

#[test]
fn no_way_of_starving_and_accusing_a_player_gets_it_dropped() {
    let matches =
        [(3, Profile::Internet), (3, Profile::Awful), (4, Profile::Lan), (8, Profile::Internet)];
    for (way, signs) in Starvation::ALL.into_iter().flat_map(|way| [(way, true), (way, false)]) {
        // The liar is the first to propose, and it begins early or just before the end.
        for ((players, profile), start) in matches.into_iter().flat_map(|it| [(it, 100), (it, 885)])
        {
            let mut game =
                Match::<SplitTally>::of_bots(tally(players, 900), Options::default(), profile);
            game.run_to(start);
            game.simulator.modify(Peer(0), Some(way.filter(Peer(2), signs, u32::MAX)));
            game.finish();
            let dropped = game.dropped(1);
            let case = format!("{way:?}, signs: {signs}, {players} on {profile:?} from {start}");
            assert!(dropped.iter().all(|&(peer, _)| peer == 0), "{case}: {dropped:?}");
            assert!(matches!(game.session(2).end(), Some(End::Agreed { .. })), "{case}");
            game.agree_among(game.setup.peers().without(Peer(0)), true);
        }
    }
}

#[test]
fn one_that_refuses_to_sign_for_its_victim_is_dropped_itself() {
    let mut game = online(tally(3, 400), "");
    game.run_to(100);
    game.simulator.modify(Peer(0), Some(Starvation::NoTurns.filter(Peer(2), false, u32::MAX)));
    game.agree_among(peers(&[1, 2]), true);
    assert_eq!(game.dropped(1)[0], (0, Reason::Slow));
}

#[test]
fn one_that_ignores_a_dropped_player_cannot_keep_it_out() {
    let mut game = online(tally(3, 600), "split:2@100+90");
    game.run_to(90);
    game.simulator.modify(Peer(0), Some(Starvation::Silence.filter(Peer(2), true, u32::MAX)));
    game.agree_among(peers(&[1, 2]), true);
    assert_eq!(game.dropped(1), [(2, Reason::Silent)]);
    assert!(game.when(2, Notice::Seated) < seconds(9));
}

#[test]
fn a_supplier_cannot_forge_the_turns_that_it_supplies() {
    let mut game = online(tally(4, 400), "");
    game.run_to(100);
    game.simulator.modify(Peer(0), Some(Starvation::NoTurns.filter(Peer(2), true, u32::MAX)));
    game.simulator.modify(Peer(1), Some(forgery::<SplitTally>(peers(&[0, 2, 3]))));
    while game.step().is_some() {}
    assert!(game.simulator.measurements(Peer(2)).refused_datagrams > 100);
    assert_eq!(game.result(2).1, game.setup.peers());
    assert_eq!(game.finals[2], game.finals[0]);
    let inputs = game.finals[2].iter().flat_map(|step| &step.inputs);
    assert!(inputs.into_iter().all(|input| input.command.unpack() != SplitTally::surrender()));
    assert!(!game.notices.concat().iter().any(|(_, it)| matches!(it, Notice::Mismatch(_))));
}

#[test]
fn nobody_signs_its_turns_while_all_is_well() {
    let mut game = online(tally(8, 900), "");
    game.run_to(30);
    let is_unsigned = |_, message: &mut Message| {
        assert!(!matches!(message, Message::Tick(_, Some(Progress { signature: Some(_), .. }))));
        true
    };
    game.simulator.modify(Peer(3), Some(Box::new(is_unsigned)));
    game.agree();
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
            progress.contribution.checks.clear();
        }
        true
    });
    game.run_to(150);
    assert!(game.finals[0].len() <= 100, "{}", game.finals[0].len());
    game.agree_among(honest(&game), true);
}

#[test]
fn a_loser_who_lets_only_one_peer_reach_the_result_voids_nothing() {
    let mut game = modified(3, 200, |to, _, progress| {
        if to == Peer(2) {
            progress.contribution.unproven = FrameOffset::new(
                progress.contribution.unproven.frame(&progress.contribution.batch).min(Frame(200)),
                &progress.contribution.batch,
            );
        }
        true
    });
    game.agree_among(honest(&game), true);
}

#[test]
fn a_liar_that_sides_with_nobody_is_proved_before_the_match_is_given_up() {
    let mut game = modified(3, 600, |to, _, progress| {
        let batch = &mut progress.contribution.batch;
        *batch = batch.altered(|frame, turn| {
            if frame.0 % 60 == 20 {
                turn.set_input(Seat(1), &Input::command(&u32::from(to.0)));
            }
        });
        true
    });
    game.agree_among(honest(&game), true);
    assert_eq!(game.dropped(0), [(1, Reason::Equivocated)]);
}

#[test]
fn one_that_reports_false_chains_is_dropped() {
    let mut game = modified(3, 400, |_, _, progress| {
        progress
            .contribution
            .checks
            .iter_mut()
            .for_each(|check| *check = ChainCheck { state: [0; 4], ..*check });
        true
    });
    game.agree_among(honest(&game), true);
    assert_eq!(game.dropped(0)[0], (1, Reason::Diverged));
}
