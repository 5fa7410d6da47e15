use gemlock_core::{Frame, Input};

use super::*;

fn party(revision: u16, build_s: u32) -> Sandbox {
    let timer =
        format!("round = {{ first_build_s = {build_s}, build_s = {build_s}, time_bank_s = 0 }}");
    Sandbox::at_revision(revision, "party", 2, LANE, &timer)
}

/// Seat 1 is absent for `frames` frames. Returns its phase and its lumber after them.
fn stay_away(sandbox: &mut Sandbox, frames: u32) -> (Phase, u8) {
    (0..frames).for_each(|_| sandbox.step(&[Input::IDLE, Input::ABSENT]));
    (sandbox.board(1).phase(), sandbox.board(1).player.lumber)
}

#[test]
fn an_absent_seat_keeps_its_timer_for_25_seconds_and_is_then_built_for() {
    let mut sandbox = party(2, 80);
    assert_eq!(stay_away(&mut sandbox, 750), (Phase::Build, 5));
    assert_eq!(stay_away(&mut sandbox, 1), (Phase::Ready, 0));
    assert_eq!([0, 1].map(|seat| sandbox.board(seat).towers.len()), [1, 6]);
}

#[test]
fn coming_back_renews_the_grace() {
    let mut sandbox = party(2, 80);
    stay_away(&mut sandbox, 750);
    sandbox.run(1);
    assert_eq!(stay_away(&mut sandbox, 750), (Phase::Build, 5));
    assert_eq!(stay_away(&mut sandbox, 1), (Phase::Ready, 0));
}

#[test]
fn the_grace_runs_on_through_a_wave_and_is_not_given_again_in_the_next_round() {
    let mut sandbox = party(2, 80);
    sandbox.start_wave();
    assert_eq!(stay_away(&mut sandbox, 750), (Phase::Build, 5));
    assert_eq!((stay_away(&mut sandbox, 1), sandbox.board(1).player.round), ((Phase::Ready, 0), 2));

    sandbox.edit(0).draft.deadline = Frame(1);
    while sandbox.board(1).player.round == 2 {
        stay_away(&mut sandbox, 1);
    }
    assert_eq!([0, 1].map(|seat| sandbox.board(seat).phase()), [Phase::Build, Phase::Ready]);
}

#[test]
fn the_deadline_applies_within_the_grace() {
    let mut sandbox = party(2, 10);
    assert_eq!(stay_away(&mut sandbox, 300), (Phase::Build, 5));
    assert_eq!(stay_away(&mut sandbox, 1), (Phase::Ready, 0));
}

#[test]
fn under_revision_1_an_absent_seat_is_built_for_at_once() {
    let mut sandbox = party(1, 80);
    assert_eq!(stay_away(&mut sandbox, 1), (Phase::Ready, 0));
    assert_eq!([0, 1].map(|seat| sandbox.board(seat).towers.len()), [1, 6]);
}
