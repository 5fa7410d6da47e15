use gemlock_core::Seat;

use super::*;
use crate::state::{Leaks, WaveReport};

/// Seat 0's report of a duel's first wave, in which seat 1 casts a hex that arrives in frame 31.
fn after_hex(hex: Hex, changes: &str) -> WaveReport {
    let mut sandbox = Sandbox::new("versus", 2, LONG_LANE, changes);
    sandbox.start_wave();
    sandbox.issue_as(1, Command::Hex { hex, victim: Seat(0) }).unwrap();
    sandbox.finish_wave();
    sandbox.board(0).report
}

#[test]
fn it_says_what_leaked_with_how_much_health_and_who_sent_it_until_the_next_wave() {
    let changes = "creeps.extra = { count = 2, leak_damage = 3, health_percent = 50 }";
    let mut sandbox = Sandbox::new("versus", 2, LANE, changes);
    sandbox.issue_as(1, Command::Send(SendKind::Tank)).unwrap();
    (0..2).for_each(|_| sandbox.next_round());
    let report = sandbox.board(0).report;
    assert_eq!((report.wave, report.attacker, report.lives()), (2, Seat(1), 7));
    let own = Leaks { health: 1970, max_health: 2000, plunder: Gold(0), lives: 1, creeps: 1 };
    let tanks = Leaks { health: 2000, max_health: 2000, plunder: Gold(8), lives: 6, creeps: 2 };
    let leaked: Vec<_> = report.leaks().filter(|(_, leaks)| leaks.creeps > 0).collect();
    assert_eq!(leaked, [(None, &own), (Some(SendKind::Tank), &tanks)]);
    assert_eq!((own.health_percent(), report.sends), (99, [0, 0, 1, 0, 0, 0]));
    sandbox.start_wave();
    assert_eq!((sandbox.board(0).report.wave, sandbox.board(0).report.lives()), (3, 0));
}

#[test]
fn it_counts_the_health_that_each_hex_spared_and_who_cast_it() {
    let spared = |hex: Hex| after_hex(hex, "").hexes[hex as usize].spared_health;
    // Two hits of 10 fall within the two seconds. Harden halves them, and Jam leaves one.
    assert_eq!([Hex::Haste, Hex::Harden, Hex::Jam, Hex::Slow].map(spared), [20, 10, 10, 0]);
    assert_eq!(spared(Hex::Mend), 30);
    assert_eq!(after_hex(Hex::Jam, "").hexes[Hex::Jam as usize].frames_by[..2], [0, 60]);
}

#[test]
fn a_leak_is_blamed_on_hexes_only_if_they_spared_all_that_it_had_left() {
    // Without the hex, the ruby's seven hits would take 1,050 of the creep's 1,000 health, or 910.
    let blamed = |damage| after_hex(Hex::Harden, &format!("gems.ruby.damage = {damage}"));
    assert_eq!([150, 130].map(|damage| blamed(damage).lives()), [1, 1]);
    assert_eq!([150, 130].map(|damage| blamed(damage).lives_to_hexes), [1, 0]);
}

#[test]
fn it_counts_the_gold_that_famine_withheld() {
    let report = after_hex(Hex::Famine, "gems.ruby.damage = 400");
    assert_eq!(report.hexes[Hex::Famine as usize].withheld_gold(), Gold(2));
}

#[test]
fn revision_1_keeps_none() {
    let sandbox = Sandbox::at_revision(1, "solo", 1, LANE, "").played();
    assert_eq!((sandbox.leaks().len(), sandbox.board(0).report), (1, WaveReport::default()));
}
