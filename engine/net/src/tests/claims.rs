//! Each player has 90 seconds of absence, and then their last rival can claim the win.

use super::*;
use crate::message::Message;
use crate::{Claim, WaitKind};

fn claim() -> Notice {
    Notice::Claimed(Claim { by: Peer(0), against: peers(&[1]) })
}

fn claimed_at(game: &Match<SplitTally>) -> u64 {
    game.when(0, claim()).as_secs()
}

#[test]
fn the_one_who_waits_sees_a_countdown_and_claims_when_it_is_over() {
    let mut game = online(knockout(2), "kill:1@300");
    game.agree_among(peers(&[0]), false);
    assert_eq!((claimed_at(&game), game.result(0).0), (100, peers(&[0])));
    let told: Vec<_> = game.waits(0).iter().map(|wait| (wait.kind, wait.left.as_secs())).collect();
    assert_eq!(told, [89, 74, 59, 44, 29, 14].map(|left| (WaitKind::Claim, left)));
    let text = "Waiting for Seat 1. You can claim the win in 1:15";
    assert_eq!(game.waits(0)[1].describe(&game.setup), text);
}

#[test]
fn absences_add_up_over_the_match_however_short_each_is() {
    for (frozen, period, at_the_latest) in [(1740, 1800, 110), (120, 150, 170), (45, 60, 400)] {
        let hangs: String =
            (0..200).map(|n| format!("hang:1@{}+{frozen} ", 300 + n * period)).collect();
        let mut game = online(knockout(2), &hangs);
        game.run_to_end_of(0);
        assert!((100..at_the_latest).contains(&claimed_at(&game)), "{}", claimed_at(&game));
    }
}

#[test]
fn a_rival_who_is_in_contact_and_withholds_turns_or_checks_is_away_all_the_same() {
    for withholds_turns in [true, false] {
        let mut game = online(knockout(2), "");
        game.run_to(300);
        game.session(1).claim_manually();
        let filter = move |_, message: &mut Message| {
            let Message::Tick(_, Some(progress)) = message else { return false };
            match withholds_turns {
                true => super::withholding::withhold_turns(progress),
                false => progress.contribution.checks.clear(),
            }
            true
        };
        game.simulator.modify(Peer(1), Some(Box::new(filter)));
        assert!(game.run_to_end_of(0) < seconds(115));
        assert_eq!(game.result(0).0, peers(&[0]));
    }
}

#[test]
fn a_player_may_wait_on_for_as_long_as_they_like_and_the_result_stays_certified() {
    let mut game = online(knockout(2), "hang:1@300+10:00 surrender:1@10:30");
    game.session(0).claim_manually();
    game.run_for(seconds(60));
    assert!(game.session(0).claim().is_err());
    game.run_for(seconds(500));
    assert!(game.session(0).waiting().unwrap().can_claim());
    game.run_for(seconds(55));
    assert!(game.session(0).waiting().is_none() && game.session(0).claim().is_err());
    game.agree();
    assert_eq!(game.dropped(0), []);
}

#[test]
fn one_whose_time_is_spent_still_has_the_grace_of_a_short_outage() {
    let mut game = online(knockout(2), "hang:1@300+1:29 split:1@3:00+150 surrender:1@3:30");
    game.agree();
    assert_eq!(game.session(0).claimed(), None);
}

#[test]
fn a_sleeper_is_back_in_its_seat_within_a_second_of_waking() {
    for sleep in [5, 35, 70, 85] {
        let mut game = online(tally(2, 900), &format!("hang:1@300+{}", sleep * 30));
        game.agree();
        assert!(game.when(0, Notice::Returned(Peer(1))) < seconds(10 + sleep + 1));
        assert_eq!(game.dropped(0), []);
    }
}

#[test]
fn one_who_wakes_or_restarts_after_a_claim_is_told_and_certifies_it() {
    for away in ["hang:1@300+2:00", "kill:1@300 rejoin:1@2:10"] {
        let mut game = online(knockout(2), away);
        game.agree();
        assert!(game.when(1, claim()) < seconds(133), "{away}");
        assert_eq!(game.result(1), (peers(&[0]), peers(&[0, 1])), "{away}");
    }
}

#[test]
fn both_sides_of_a_split_can_claim_and_neither_signs_the_others_result() {
    let mut game = online(knockout(2), "cut:0-1@300+2:00");
    for peer in [0, 1] {
        game.agree_among(peers(&[peer]), false);
        assert_eq!(game.result(peer), (peers(&[peer]), peers(&[peer])));
    }
}

#[test]
fn one_who_was_awake_chooses_between_accepting_a_claim_and_making_their_own() {
    for accepts in [true, false] {
        let mut game = online(knockout(2), "cut:0-1@300+2:00");
        game.session(1).claim_manually();
        game.run_for(seconds(140));
        assert_eq!(game.session(1).waiting().unwrap().kind, WaitKind::CounterClaim);
        match accepts {
            true => game.plan("surrender:1@0"),
            false => game.session(1).claim().unwrap(),
        }
        game.agree_among(peers(&[0]), accepts);
        assert_eq!(game.result(1).0, peers(&[u8::from(!accepts)]));
    }
}

#[test]
fn a_nap_in_a_long_split_does_not_make_a_player_sign_their_loss() {
    let mut game = online(knockout(2), "cut:0-1@300+2:00 hang:1@1:30+0:45");
    game.agree_among(peers(&[0, 1]), false);
    assert_eq!(game.result(1), (peers(&[0]), peers(&[0])));
}

#[test]
fn one_who_overslept_and_finds_nobody_has_no_win_to_claim() {
    let mut game = online(knockout(2), "hang:1@300+2:00 kill:0@2:00");
    game.finish();
    assert_eq!(game.session(1).end(), Some(&End::Abandoned { awaited: peers(&[0]) }));
}

#[test]
fn nobody_plays_three_minutes_against_an_empty_seat() {
    let cases = [
        (refereed(knockout(2)), "kill:1@300", &[0, 8][..]),
        (knockout(2), "quit:1@300", &[0]),
        (knockout(3), "surrender:2@50 kill:1@300", &[0, 2]),
    ];
    for (setup, faults, finishers) in cases {
        let mut game = online(setup, faults);
        game.agree_among(peers(finishers), true);
        assert!((100..103).contains(&claimed_at(&game)), "{faults}: {}", claimed_at(&game));
        assert_eq!(game.result(0), (peers(&[0]), peers(finishers)));
    }
}

#[test]
fn a_player_who_is_out_backs_the_claim_of_their_half() {
    let mut game = online(knockout(4), "surrender:0@50 surrender:2@50 split:1,2@300");
    game.agree_among(peers(&[0, 3]), false);
    assert_eq!(game.result(0), (peers(&[3]), peers(&[0, 3])));
    assert_eq!(game.waits(0)[0].kind, WaitKind::OthersClaim);
}

#[test]
fn a_referee_signs_no_claim_before_its_own_count_is_over() {
    // The referee sleeps through a minute of the absence that seat 0 counts.
    let mut game = online(refereed(knockout(2)), "kill:1@300 hang:8@600+0:50");
    game.agree_among(peers(&[0, 8]), true);
    assert!((145..160).contains(&claimed_at(&game)), "{}", claimed_at(&game));
}

#[test]
fn a_duel_with_bots_in_it_goes_on_by_itself_and_keeps_the_seat() {
    let mut setup = tally(3, 900);
    setup.players[2].key = None;
    let mut game = online(setup, "kill:1@300");
    game.agree_among(peers(&[0]), false);
    assert_eq!(game.when(0, Notice::Seceded).as_secs(), 70);
    assert!(game.session(0).claimed().is_none() && !game.session(0).world().is_out(Seat(1)));
}
