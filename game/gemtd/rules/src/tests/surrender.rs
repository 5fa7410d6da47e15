use gemlock_core::{Input, Seat};

use super::*;

/// Each board has one life, so it falls in frame 239 of the wave. Lower seats have more points.
fn versus(revision: u16, players: u8) -> Sandbox {
    let mut sandbox =
        Sandbox::at_revision(revision, "versus", players.into(), LONG_LANE, "round.lives = 1");
    for seat in 0..players {
        sandbox.edit(seat).totals.score = 10_000 * u64::from(players - seat);
    }
    sandbox
}

fn give_up(sandbox: &mut Sandbox, seat: u8) -> Result<(), Refusal> {
    sandbox.issue_as(seat, Command::Surrender)
}

fn frames_to_the_end(sandbox: &mut Sandbox) -> u32 {
    let from = sandbox.world.frame();
    sandbox.run_until(|sandbox| sandbox.world.is_over());
    sandbox.world.frame() - from
}

/// A duel in which seat 0 has just run out of lives, and seat 1 has 100 frames of its wave to go.
fn after_a_leak_out(revision: u16) -> Sandbox {
    let mut sandbox = versus(revision, 2);
    sandbox.start_wave();
    sandbox.run(138);
    sandbox.edit(0).player.lives = 0;
    sandbox.run(1);
    sandbox
}

#[test]
fn a_later_surrender_ranks_above_an_earlier_one_in_any_phase() {
    type Prepare = fn(&mut Sandbox);
    let prepare: [(Phase, Prepare); 4] = [
        (Phase::Build, |_| {}),
        (Phase::Ready, |sandbox| {
            (0..3).for_each(|seat| sandbox.edit(seat).draft.deadline.0 = 1);
            sandbox.run(2);
        }),
        (Phase::Wave, Sandbox::start_wave),
        (Phase::Cleared, |sandbox| {
            (0..3).for_each(|seat| sandbox.edit(seat).player.lives = 2);
            sandbox.start_wave();
            sandbox.finish_wave();
        }),
    ];
    for (phase, prepare) in prepare {
        let [old, new] = [1, 2].map(|revision| {
            let mut sandbox = versus(revision, 3);
            prepare(&mut sandbox);
            assert_eq!(sandbox.board(0).phase(), phase);
            (0..3).for_each(|seat| give_up(&mut sandbox, seat).unwrap());
            sandbox.results()
        });
        assert_eq!(new, [(2, 1, true), (1, 2, false), (0, 3, false)], "{phase:?}");
        assert_eq!(old, [(0, 1, true), (1, 2, false), (2, 3, false)], "{phase:?}");
    }
}

#[test]
fn surrenders_of_one_frame_rank_by_score() {
    let mut sandbox = versus(2, 2);
    sandbox.step(&[Input::command(&Command::Surrender); 2]);
    assert_eq!(sandbox.results(), [(0, 1, true), (1, 2, false)]);
}

#[test]
fn a_surrender_ranks_below_a_fall_in_its_wave_while_a_rival_stands() {
    let mut sandbox = versus(2, 3);
    sandbox.start_wave();
    sandbox.edit(1).player.lives = 0;
    sandbox.run(40);
    give_up(&mut sandbox, 0).unwrap();
    assert_eq!(sandbox.results(), [(1, 1, true), (2, 2, false), (0, 3, false)]);
}

#[test]
fn the_last_one_standing_cannot_give_up_once_the_fall_is_received() {
    let mut sandbox = after_a_leak_out(2);
    sandbox.run(29);
    assert_eq!(give_up(&mut sandbox, 1), Err(Refusal::LastStanding));
    assert_eq!(frames_to_the_end(&mut sandbox), 100);
    assert_eq!(sandbox.results(), [(0, 1, true), (1, 2, false)]);

    let mut sandbox = after_a_leak_out(1);
    sandbox.run(29);
    assert_eq!(give_up(&mut sandbox, 1), Ok(()));
}

#[test]
fn the_last_one_standing_who_gives_up_before_the_fall_is_received_has_merely_fallen() {
    let winner = |revision, score| {
        let mut sandbox = after_a_leak_out(revision);
        sandbox.edit(1).totals.score = score;
        sandbox.run(28);
        give_up(&mut sandbox, 1).unwrap();
        sandbox.results()[0].0
    };
    assert_eq!([winner(2, 20_001), winner(2, 19_999), winner(1, 20_001)], [1, 0, 0]);
}

#[test]
fn the_last_one_standing_who_has_cleared_the_wave_wins_even_by_giving_up() {
    let mut sandbox = versus(2, 2);
    sandbox.edit(1).player.lives = 2;
    let mut sandbox = sandbox.played();
    give_up(&mut sandbox, 1).unwrap();
    assert_eq!(sandbox.results(), [(1, 1, true), (0, 2, false)]);
}

#[test]
fn the_last_board_of_a_party_may_give_up() {
    let mut sandbox = Sandbox::new("party", 2, LANE, "");
    give_up(&mut sandbox, 0).unwrap();
    sandbox.run(60);
    assert_eq!(give_up(&mut sandbox, 1), Ok(()));
}

#[test]
fn a_match_that_a_surrender_decides_does_not_wait_for_the_wave() {
    let frames = [1, 2].map(|revision| {
        let mut sandbox = versus(revision, 2);
        sandbox.start_wave();
        give_up(&mut sandbox, 0).unwrap();
        let frames = frames_to_the_end(&mut sandbox);
        assert_eq!(sandbox.results(), [(1, 1, true), (0, 2, false)]);
        frames
    });
    assert_eq!(frames, [268, 30]);
}

#[test]
fn a_leak_out_of_an_earlier_round_does_not_hold_up_the_end() {
    let mut sandbox = versus(2, 3);
    (0..2).for_each(|seat| sandbox.edit(seat).player.lives = 9);
    sandbox.next_round();
    sandbox.start_wave();
    give_up(&mut sandbox, 0).unwrap();
    assert_eq!(frames_to_the_end(&mut sandbox), 30);
    assert_eq!(sandbox.results(), [(1, 1, true), (0, 2, false), (2, 3, false)]);
}

#[test]
fn a_board_remembers_a_fall_that_the_arena_had_not_received_when_it_began_the_round() {
    let mut sandbox = Sandbox::new("versus", 3, LANE, "").played();
    give_up(&mut sandbox, 2).unwrap();
    sandbox.next_round();
    sandbox.start_wave();
    let hex = Command::Hex { hex: Hex::Jam, victim: Seat(2) };
    assert_eq!(sandbox.issue(hex), Err(Refusal::NotARival));
}
