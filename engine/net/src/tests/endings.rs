//! A decided game ends at once, whoever vanishes, and those who were away get the result.

use super::*;
use crate::message::{FrameOffset, Message};
use crate::{Corruption, WaitKind};

#[test]
fn the_winner_has_every_frame_and_the_result_whenever_the_loser_goes() {
    for (fault, delay) in ["quit", "kill"].into_iter().flat_map(|f| (2..46).map(move |d| (f, d))) {
        let faults = format!("surrender:1@100 {fault}:1@{}", 100 + delay);
        let mut game = online(Setup { seed: delay, ..knockout(2) }, &faults);
        assert!(game.run_to_end_of(0) < ms(4400 + 10_000), "{faults}");
        let (winners, signers) = game.result(0);
        game.agree_among(peers(&[0]), fault == "quit" || signers.len() == 2);
        assert_eq!(winners, peers(&[0]), "{faults}");
    }
}

#[test]
fn two_losers_who_vanish_keep_the_winner_waiting_less_than_ten_seconds() {
    for tick in (203..235).step_by(4) {
        let faults = format!("surrender:0@100 surrender:2@200 kill:0@{tick} kill:2@{tick}");
        let mut game = online(knockout(3), &faults);
        assert!(game.run_to_end_of(1) < ms(7700 + 10_000), "{faults}");
        game.agree_among(peers(&[1]), false);
        assert_eq!(game.result(1), (peers(&[1]), peers(&[1])));
    }
}

#[test]
fn a_rival_who_vanishes_in_the_last_two_seconds_is_not_waited_for() {
    for (players, tick) in
        [2, 4].into_iter().flat_map(|p| (248..312).step_by(3).map(move |t| (p, t)))
    {
        let kills: String =
            (players / 2..players).map(|peer| format!("kill:{peer}@{tick} ")).collect();
        let mut game = online(tally(players, 300), &kills);
        assert!(game.run_to_end_of(0) < ms(10_300 + 10_000), "{kills}");
        assert!(game.result(0).1.contains(Peer(0)));
    }
}

#[test]
fn those_still_in_the_game_play_on_without_a_freeze_when_a_majority_vanishes() {
    let gone: String = [0, 2, 4].map(|p| format!("surrender:{p}@50 kill:{p}@200 ")).concat();
    let mut game = online(tally(5, 1500), &gone);
    game.agree_among(peers(&[1, 3]), false);
    assert_eq!(game.longest_freeze(peers(&[1, 3])), Duration::ZERO);
    assert_eq!(game.waits(1), []);
}

#[test]
fn those_who_are_out_never_play_on_without_the_rest_and_sign_their_result() {
    let out: String = [0, 2, 4].map(|p| format!("surrender:{p}@50 ")).concat();
    for (outage, forks) in [(120, false), (900, true)] {
        let mut game = online(tally(5, 1500), &format!("{out} split:1,3@200+{outage}"));
        game.agree();
        assert_eq!(game.notices_of(1).contains(&Notice::Seceded), forks);
        assert!(game.inputs(0, Seat(1)).iter().all(|input| input.present));
        assert_eq!(
            (game.waits(0)[0].kind, game.waits(0)[0].peers),
            (WaitKind::PlayOn, peers(&[1, 3]))
        );
    }
}

#[test]
fn those_who_are_out_finish_the_match_if_the_last_player_has_really_gone() {
    let mut game = online(tally(3, 900), "surrender:0@50 surrender:1@50 kill:2@200");
    game.agree_among(peers(&[0, 1]), true);
    assert!((96..100).contains(&game.when(0, Notice::Dropped(Peer(2), Reason::Silent)).as_secs()));
}

#[test]
fn one_who_was_away_across_the_end_gets_the_result_minutes_later() {
    for away in [
        "hang:2@250+4:00",
        "kill:2@250 rejoin:2@4:00",
        "quit:2@250 rejoin:2@4:00",
        "split:2@200+2:00",
    ] {
        let mut game = online(tally(3, 300), away);
        game.run_to_end_of(0);
        let is_expected = !away.starts_with("quit");
        assert_eq!(game.session(0).untold().contains(Peer(2)), is_expected, "{away}");
        game.agree();
        assert_eq!(game.result(0).1, peers(&[0, 1, 2]), "{away}");
    }
}

#[test]
fn a_loser_who_slept_across_the_end_certifies_the_winners_result() {
    let mut game = online(knockout(2), "surrender:1@100 hang:1@110+600");
    game.run_to_end_of(0);
    assert_eq!(game.result(0), (peers(&[0]), peers(&[0])));
    game.agree();
}

#[test]
fn a_peer_that_is_cut_off_on_the_last_frame_has_the_majoritys_signatures_later() {
    let mut game = online(tally(4, 300), "kill:3@100");
    while game.session(2).confirmed().frame < Frame(300) {
        game.step();
    }
    game.run_for(ms(100));
    game.plan("split:2@0+600");
    let cut_off = game.simulator.now();
    assert!(game.run_to_end_of(2) - cut_off < seconds(10));
    assert!(game.notices_of(2).contains(&Notice::Seceded));
    game.agree_among(peers(&[0, 1, 2]), true);
}

#[test]
fn a_peer_that_finishes_alone_repairs_its_state_before_it_records_or_signs() {
    // The state goes wrong after the rival has left, and between its last datagram and the fork.
    let cases = [
        ("quit:1@100", 250, true),
        ("surrender:1@20 kill:1@100", 150, false),
        ("quit:1@100", 300, true),
    ];
    for (faults, frame, is_certified) in cases {
        let mut game = online(tally(2, 300), faults);
        let fault = Corruption { peer: Peer(0), frame: Frame(frame), field: "/sums/0".into() };
        game.simulator.corrupt(fault).unwrap();
        assert_eq!(game.agree_among(peers(&[0]), is_certified), Frame(300));
        assert!(game.notices_of(0).contains(&Notice::Repaired(Peer(0), Frame(frame))), "{faults}");
    }
}

#[test]
fn the_standings_follow_the_last_frame_within_ten_seconds_though_the_rival_trickles_progress() {
    // The rival never votes or signs, and lets one frame a second become final. That keeps every
    // timeout that counts from the last progress from running out.
    let mut game = online(tally(2, 300), "");
    game.run_to(270);
    let mut first_tick = None;
    let trickle = move |_, message: &mut Message| {
        let Message::Tick(status, Some(progress)) = message else { return false };
        let limit = Frame(270 + (status.tick - *first_tick.get_or_insert(status.tick)) / 30);
        let unproven =
            progress.contribution.unproven.frame(&progress.contribution.batch).min(limit);
        progress.contribution.unproven = FrameOffset::new(unproven, &progress.contribution.batch);
        true
    };
    game.simulator.modify(Peer(1), Some(Box::new(trickle)));
    while game.session(0).confirmed().frame < Frame(300) {
        game.step();
    }
    let last_frame = game.simulator.now();
    let waited = game.run_to_end_of(0) - last_frame;
    assert!((ms(7900)..seconds(10)).contains(&waited), "{waited:?}");
    assert_eq!(game.agree_among(peers(&[0]), false), Frame(300));
}

#[test]
fn a_slow_rival_who_is_out_delays_the_standings_less_than_ten_seconds() {
    // The rival is out, and its machine is far behind but keeps proving frames.
    let mut game = online(tally(2, 900), "surrender:1@20 slow:1@400");
    while game.session(0).confirmed().frame < Frame(900) {
        game.step();
    }
    let last_frame = game.simulator.now();
    assert!(game.run_to_end_of(0) - last_frame < seconds(10));
    game.finish();
    assert_eq!(game.result(0).0, game.result(1).0);
}

#[test]
fn a_player_who_is_awake_signs_no_ending_that_the_rival_played_out_alone() {
    // Seat 1 learns of seat 0's fork before it would fork itself, since its ticks run slowly.
    let mut game = online(tally(2, 300), "mute:1@270+300 slow:1@270+300");
    game.finish();
    assert!(game.when(0, Notice::Seceded) < game.when(1, Notice::Seceded));
    assert_eq!([0, 1].map(|peer| game.result(peer).1), [peers(&[0]), peers(&[1])]);
    assert!(game.inputs(1, Seat(1)).iter().all(|input| input.present));
}

#[test]
fn a_peer_that_forks_from_one_that_is_still_in_contact_repairs_its_state_first() {
    let mut game = online(tally(2, 300), "");
    let fault = Corruption { peer: Peer(0), frame: Frame(295), field: "/sums/0".into() };
    game.simulator.corrupt(fault).unwrap();
    game.run_to(270);
    let withhold_checks = |_, message: &mut Message| {
        let Message::Tick(_, Some(progress)) = message else { return false };
        progress.contribution.checks.clear();
        true
    };
    game.simulator.modify(Peer(1), Some(Box::new(withhold_checks)));
    assert!(game.run_to_end_of(0) < ms(10_300 + 10_000));
    assert_eq!(game.agree_among(peers(&[0]), false), Frame(300));
    assert!(game.notices_of(0).contains(&Notice::Repaired(Peer(0), Frame(295))));
}
