//! The race.

use gemlock_core::BotLevel;

use super::*;
use crate::state::Loss;

fn duel(players: usize, seed: u64) -> Sandbox {
    Sandbox::of(&Setup::new::<Frontier>("duel", players, seed).unwrap())
}

#[test]
fn rivals_get_the_same_board_and_refills_whenever_they_move() {
    let mut sandbox = duel(2, 1);
    assert_eq!(sandbox.try_command(Command::Go(Place::Workshop)), Err(Refusal::InLevel));
    sandbox.run(90);
    for _ in 0..8 {
        let [from, to] = sandbox.lord().board.moves().next().unwrap();
        let swap = Input::command(&Command::Swap { from, to });
        for inputs in [[swap, Input::IDLE], [Input::IDLE, swap]] {
            sandbox.world.step(&inputs);
            assert!(
                inputs[0] == Input::IDLE
                    || lord(&sandbox.world, Seat(0)).board != lord(&sandbox.world, Seat(1)).board
            );
            sandbox.run(200);
        }
        assert_eq!(lord(&sandbox.world, Seat(0)).board, lord(&sandbox.world, Seat(1)).board);
    }
}

#[test]
fn the_first_to_the_goal_wins_and_a_better_bot_mostly_is() {
    let wins = (0..20).filter(|&seed| {
        let mut sandbox = duel(3, seed);
        sandbox.play_with_bots(&[BotLevel::Easy, BotLevel::Hard, BotLevel::Easy], seed);
        let standings = sandbox.world.outcome().standings;
        let winner = lord(&sandbox.world, standings[0].seat).level;
        assert!(standings[0].won && !standings[1].won);
        assert!(
            winner.phase != Phase::Won
                || winner.progress >= 100 && sandbox.world.frame() == winner.until + 30
        );
        standings[0].seat == Seat(1)
    });
    assert!(wins.count() >= 16);
}

/// A duel in which each seat has dug the given amount.
fn dug(revision: u16, progress: &[u32]) -> Sandbox {
    let setup = Setup::new::<Frontier>("duel", progress.len(), 1).unwrap();
    let mut sandbox = Sandbox::of(&Setup { revision, ..setup });
    for (part, &progress) in sandbox.world.parts_mut()[1..].iter_mut().zip(progress) {
        let Part::Lord(lord) = part else { panic!() };
        lord.level.progress = progress;
    }
    sandbox
}

fn give_up(sandbox: &mut Sandbox, seat: usize) {
    let mut inputs = vec![Input::IDLE; sandbox.world.players()];
    inputs[seat] = Input::command(&Command::Retire);
    sandbox.world.step(&inputs);
}

/// The last frame, and the seats from the best to the worst.
fn result(mut sandbox: Sandbox) -> (u32, Vec<u8>) {
    while !sandbox.world.is_over() {
        sandbox.run(1);
    }
    (sandbox.world.frame().0, sandbox.world.outcome().standings.iter().map(|s| s.seat.0).collect())
}

#[test]
fn when_the_time_is_up_the_deepest_wins_unless_they_gave_up() {
    let mut sandbox = dug(2, &[50, 10, 20]);
    give_up(&mut sandbox, 0);
    assert!(sandbox.world.is_out(Seat(0)));
    assert_eq!(result(sandbox), (90 + 180 * 30 + 30, vec![2, 1, 0]));
}

#[test]
fn a_later_surrender_ranks_above_an_earlier_one() {
    let results = [1, 2].map(|revision| {
        let mut sandbox = dug(revision, &[50, 30, 10]);
        (0..3).for_each(|seat| give_up(&mut sandbox, seat));
        result(sandbox).1
    });
    assert_eq!(results, [[0, 1, 2], [2, 1, 0]]);
}

#[test]
fn a_duel_ends_when_all_rivals_have_given_up() {
    let results = [1, 2].map(|revision| {
        let mut sandbox = dug(revision, &[50, 0]);
        give_up(&mut sandbox, 0);
        result(sandbox)
    });
    assert_eq!(results, [(90 + 180 * 30 + 30, vec![1, 0]), (31, vec![1, 0])]);
}

#[test]
fn the_last_one_digging_may_stop_and_ranks_by_depth_against_one_who_is_stuck() {
    let winner = |revision, progress| {
        let mut sandbox = dug(revision, &[50, progress]);
        sandbox.run(90);
        // A board of one short row has no move left after this one.
        sandbox.lord().board = board("aama");
        sandbox.issue(Command::Swap { from: cell(2, 0), to: cell(3, 0) });
        sandbox.run_until(|lord| !lord.level.is_running());
        assert_eq!(sandbox.lord().level.loss, Loss::Stuck);
        sandbox.run(60);
        assert!(!sandbox.world.is_over());
        give_up(&mut sandbox, 1);
        result(sandbox).1[0]
    };
    assert_eq!([winner(2, 90), winner(2, 40), winner(1, 90)], [1, 0, 0]);
}

#[test]
fn an_absent_seat_loses_nothing_but_time() {
    let [mut absent, mut idle] = [(); 2].map(|()| dug(2, &[50, 10]));
    (0..900).for_each(|_| absent.step(Input::ABSENT));
    idle.run(900);
    assert_eq!(absent.lord(), idle.lord());
}
