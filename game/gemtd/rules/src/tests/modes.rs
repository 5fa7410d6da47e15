use gemlock_core::{Ending, Frame, Seat};

use super::*;

fn play_all_three_waves(sandbox: &mut Sandbox) {
    (0..2).for_each(|_| sandbox.next_round());
    sandbox.start_wave();
}

#[test]
fn solo_is_won_after_the_last_wave() {
    let mut sandbox = Sandbox::solo(LANE, "");
    play_all_three_waves(&mut sandbox);
    let outcome = sandbox.world.outcome();
    assert_eq!((outcome.ending, outcome.standings[0].won), (Ending::Stopped, false));
    assert_eq!(sandbox.results(), [(0, 1, true)]);
    let figures = &sandbox.world.outcome().standings[0].figures;
    assert_eq!((figures["wave"], figures["lives"]), (3, 47));
}

#[test]
fn a_board_falls_at_no_lives_and_freezes() {
    let changes = "round.lives = 3\ncreeps.grunt = { count = 4, gap_s = 0.5, leak_damage = 2 }";
    let mut sandbox = Sandbox::solo(LANE, changes).played();
    assert_eq!(
        (sandbox.leaks(), sandbox.board(0).phase()),
        (vec![(71, 2), (86, 1)], Phase::Fallen)
    );
    let creeps = sandbox.board(0).creeps.clone();
    assert_eq!(sandbox.issue(Command::Ready), Err(Refusal::Fallen));
    assert_eq!(sandbox.results(), [(0, 1, false)]);
    assert_eq!((creeps.len(), &sandbox.board(0).creeps), (2, &creeps));
}

#[test]
fn the_score_counts_waves_kills_gold_and_lives_with_three_multipliers() {
    let score = |damage, count| {
        let changes = format!("gems.ruby.damage = {damage}\ncreeps.grunt.count = {count}");
        Sandbox::solo(LANE, &changes).played().world.outcome().standings[0].score
    };
    let (wave, kill) = (100, 10 + 2 * 4);
    // Perfect, at par, and so with few leaks.
    assert_eq!(score(1000, 1), (wave + kill) * (100 + 25 + 50 + 10) / 100 + 50_000);
    // Perfect at frame 60, a third of the way from par to the clock.
    assert_eq!(score(1000, 3), (wave + 3 * kill) * (100 + 25 + 33 + 10) / 100 + 50_000);
    // One leak and two, at frame 71.
    assert_eq!(score(1000, 4), (wave + 3 * kill) * (100 + 25 + 10) / 100 + 49_000);
    assert_eq!(score(1000, 5), (wave + 3 * kill) * (100 + 25) / 100 + 48_000);
}

#[test]
fn waves_start_together_three_seconds_after_the_last_player_is_ready() {
    let mut sandbox = Sandbox::new("party", 2, LANE, "").drafted();
    sandbox.issue_as(0, Command::Ready).unwrap();
    sandbox.run(499);
    sandbox.issue_as(1, Command::Ready).unwrap();
    sandbox.start_wave();
    assert_eq!([0, 1].map(|seat| sandbox.board(seat).wave.starts_at), [Frame(590); 2]);
}

#[test]
fn the_next_round_waits_for_every_board_to_clear() {
    let mut sandbox = Sandbox::new("party", 2, LONG_LANE, "gems.ruby.damage = 1000");
    sandbox.edit(1).towers[0].gem = Gem::Opal.into();
    sandbox.start_wave();
    sandbox.run(239 + 59);
    assert_eq!([0, 1].map(|seat| sandbox.board(seat).phase()), [Phase::Cleared; 2]);
    sandbox.run(1);
    assert_eq!([0, 1].map(|seat| sandbox.board(seat).player.round), [2; 2]);
}

#[test]
fn a_party_shares_one_score_and_wins_if_one_board_stands() {
    let mut sandbox = Sandbox::new("party", 2, LANE, "");
    sandbox.edit(0).player.lives = 2;
    play_all_three_waves(&mut sandbox);
    assert_eq!(sandbox.results(), [(1, 1, true), (0, 1, true)]);
    let standings = sandbox.world.outcome().standings;
    let (fallen, survivor) = (135, 135 + 270 + 405 + 47_000);
    assert_eq!([0, 1].map(|place| standings[place].figures["own_score"]), [survivor, fallen]);
    assert_eq!([0, 1].map(|place| standings[place].score), [(survivor + fallen) as u64; 2]);
}

#[test]
fn a_party_loses_when_all_have_fallen() {
    let mut sandbox = Sandbox::new("party", 2, LANE, "round.lives = 1").played();
    assert_eq!(sandbox.results(), [(0, 1, false), (1, 1, false)]);
}

#[test]
fn in_versus_the_last_one_standing_wins_and_the_rest_rank_by_wave() {
    let mut sandbox = Sandbox::new("versus", 3, LANE, "");
    sandbox.edit(0).player.lives = 1;
    sandbox.edit(2).player.lives = 2;
    sandbox.next_round();
    sandbox.start_wave();
    assert_eq!(sandbox.results(), [(1, 1, true), (2, 2, false), (0, 3, false)]);
    assert_eq!(arena(&sandbox.world).round.round, 2);
}

#[test]
fn the_last_two_who_fall_in_one_wave_rank_by_score_whoever_leaks_later() {
    let ranks = |gives_up: bool| {
        let mut sandbox = Sandbox::new("versus", 2, LONG_LANE, "round.lives = 1");
        sandbox.edit(0).totals.score = 5;
        sandbox.start_wave();
        sandbox.issue(Command::Hex { hex: Hex::Slow, victim: Seat(1) }).unwrap();
        sandbox.issue_as(1, Command::Hex { hex: Hex::Haste, victim: Seat(0) }).unwrap();
        if gives_up {
            sandbox.issue(Command::Surrender).unwrap();
        }
        sandbox.results()
    };
    assert_eq!(ranks(false), [(0, 1, true), (1, 2, false)]);
    assert_eq!(ranks(true), [(1, 1, true), (0, 2, false)]);
}

#[test]
fn survivors_of_the_last_wave_rank_by_lives_and_then_score() {
    let mut sandbox = Sandbox::new("versus", 4, LANE, "");
    sandbox.edit(0).totals.score = 1_000_000;
    sandbox.edit(3).player.lives += 1;
    play_all_three_waves(&mut sandbox);
    assert_eq!(sandbox.results(), [(3, 1, true), (0, 2, false), (1, 3, false), (2, 3, false)]);
}

#[test]
fn a_surrender_reaches_the_others_thirty_frames_later_and_holds_nobody_up() {
    let mut sandbox = Sandbox::new("versus", 3, LANE, "");
    sandbox.issue_as(1, Command::Surrender).unwrap();
    sandbox.run(29);
    assert!(arena(&sandbox.world).round.is_living(Seat(1)));
    sandbox.run(1);
    assert!(!arena(&sandbox.world).round.is_living(Seat(1)));
    sandbox.next_round();
    assert_eq!([0, 1, 2].map(|seat| sandbox.board(seat).player.round), [2, 1, 2]);
}

#[test]
fn pressure_adds_health_in_versus_alone() {
    let health = |mode| {
        let sandbox = Sandbox::new(
            mode,
            2,
            LANE,
            "versus = { pressure_from_wave = 2, pressure_percent = 10 }",
        );
        [1, 2, 3].map(|wave| sandbox.world.game().wave_health(wave))
    };
    assert_eq!([health("versus"), health("party")], [[1000, 2200, 3600], [1000, 2000, 3000]]);
}
