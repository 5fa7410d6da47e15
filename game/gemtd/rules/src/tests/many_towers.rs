//! The rules that make many towers matter: the limit on bought quality, resonance and strain.

use gemlock_core::Seat;

use super::*;

fn buy_quality(x: u8) -> Command {
    Command::Upgrade { at: at(x, 1), track: Track::Quality }
}

#[test]
fn gold_raises_a_quality_once_and_combining_does_not_renew_that() {
    let drawing = LANE.replace("....r.", "....rr");
    let sandbox = Sandbox::solo(&drawing, "quality.bought_steps = 1").drafted();
    let mut sandbox = sandbox.with_quality(at(5, 1), Quality::Flawed);
    sandbox.issue(buy_quality(4)).unwrap();
    assert_eq!(sandbox.issue(buy_quality(4)), Err(Refusal::QualityBought));
    sandbox.issue(Command::Combine { at: at(5, 1), count: 2 }).unwrap();
    assert_eq!(sandbox.issue(buy_quality(5)), Err(Refusal::QualityBought));
    assert_eq!(sandbox.played().damages()[0], 90);
}

/// The first hit of the ruby at (4, 1), among other gems in its row.
fn rubys_hit(row: &str, flawed: &[u8]) -> u32 {
    let changes = "resonance = { damage_percent = 50, radius_cells = 2 }";
    let mut sandbox = Sandbox::solo(&LANE.replace("....r.....", row), changes);
    for &x in flawed {
        sandbox = sandbox.with_quality(at(x, 1), Quality::Flawed);
    }
    sandbox.start_wave();
    sandbox.board(0).turrets[sandbox.board(0).tower_at(at(4, 1)).unwrap()].damage
}

#[test]
fn each_other_type_in_reach_resonates_once() {
    assert_eq!(rubys_hit("....r.....", &[]), 10);
    assert_eq!(rubys_hit("....ro....", &[]), 15);
    assert_eq!(rubys_hit("..t.ro....", &[]), 20);
    assert_eq!(rubys_hit("...oro....", &[]), 15);
    assert_eq!(rubys_hit("...rr#.o..", &[]), 10);
}

#[test]
fn a_lesser_gem_gives_a_better_one_nothing() {
    assert_eq!(rubys_hit("....ro....", &[4]), 30);
    assert_eq!(rubys_hit("....ro....", &[4, 5]), 45);
    assert_eq!(rubys_hit("....ro....", &[5]), 15);
}

const STRAIN: &str = "strain = { share_percent = [3, 1], speed_percent = 50 }";

#[test]
fn a_tower_that_has_dealt_its_share_of_a_wave_slows_until_the_wave_ends() {
    let mut sandbox = Sandbox::solo(LONG_LANE, STRAIN).played();
    assert_eq!(sandbox.hit_frames(), [0, 30, 60, 120, 180]);
    assert!(!sandbox.board(0).turrets[0].is_strained());
    sandbox.next_round();
    assert_eq!(sandbox.played().hit_frames(), [0, 30, 90, 150]);
}

#[test]
fn sends_raise_the_share_and_each_tower_has_its_own() {
    let mut sandbox = Sandbox::new("versus", 2, &LONG_LANE.replace("r.", "ro"), STRAIN);
    sandbox.issue_as(1, Command::Send(SendKind::Tank)).unwrap();
    sandbox.next_round();
    let mut sandbox = sandbox.played();
    assert_eq!(sandbox.hit_frames(), [0, 30, 60, 90, 150].map(|frame| [frame; 2]).concat());
    sandbox.next_round();
    assert_eq!(board(&sandbox.world, Seat(0)).turrets[0].strained_at, 0);
}
