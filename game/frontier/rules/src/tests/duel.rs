//! The race.

use gemlock_core::BotLevel;

use super::*;

fn duel(players: usize, seed: u64) -> Table {
    Table::of(&Setup::new::<Frontier>("duel", players, seed).unwrap())
}

#[test]
fn rivals_get_the_same_board_and_refills_whenever_they_move() {
    let mut table = duel(2, 1);
    assert_eq!(table.tries(Command::Go(Place::Workshop)), Err(Refusal::InLevel));
    table.runs(90);
    for _ in 0..8 {
        let [from, to] = table.lord().board.moves().next().unwrap();
        let swap = Input::command(&Command::Swap { from, to });
        for inputs in [[swap, Input::IDLE], [Input::IDLE, swap]] {
            table.world.step(&inputs);
            assert!(
                inputs[0] == Input::IDLE
                    || lord(&table.world, Seat(0)).board != lord(&table.world, Seat(1)).board
            );
            table.runs(200);
        }
        assert_eq!(lord(&table.world, Seat(0)).board, lord(&table.world, Seat(1)).board);
    }
}

#[test]
fn the_first_to_the_goal_wins_and_a_better_bot_mostly_is() {
    let wins = (0..20).filter(|&seed| {
        let mut table = duel(3, seed);
        table.is_played_by(&[BotLevel::Easy, BotLevel::Hard, BotLevel::Easy], seed);
        let standings = table.world.outcome().standings;
        let winner = lord(&table.world, standings[0].seat).level;
        assert!(standings[0].won && !standings[1].won);
        assert!(
            winner.phase != Phase::Won
                || winner.progress >= 100 && table.world.frame() == winner.until + 30
        );
        standings[0].seat == Seat(1)
    });
    assert!(wins.count() >= 16);
}

#[test]
fn when_the_time_is_up_the_deepest_wins_unless_they_gave_up() {
    let mut table = duel(2, 1);
    table.lord().level.progress = 50;
    table.does(Command::Retire);
    assert!(table.world.is_out(Seat(0)));
    while !table.world.is_over() {
        table.runs(1);
    }
    assert_eq!(
        (table.world.frame().0, table.world.outcome().standings[0].seat),
        (90 + 180 * 30 + 30, Seat(1))
    );
}
