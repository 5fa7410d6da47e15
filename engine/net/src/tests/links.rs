//! Broken links, splits and slow peers.

use super::*;
use crate::{Trouble, WaitKind};

#[test]
fn a_broken_link_is_routed_round_without_a_freeze() {
    for (seed, players) in (0..20).zip([3, 8].into_iter().cycle()) {
        let mut game = online(Setup { seed, ..tally(players, 400) }, "cut:1-2@100");
        game.agree();
        assert_eq!(game.notices.concat(), [], "seed {seed}");
        assert!(game.longest_freeze(game.setup.peers()) < ms(100), "seed {seed}");
    }
}

#[test]
fn one_peer_in_the_middle_is_enough() {
    let mut game = online(tally(8, 400), "");
    let rim = game.setup.peers().without(Peer(5));
    game.simulator.cut(rim, rim, Duration::MAX);
    game.agree();
    assert_eq!(game.dropped(5), []);
}

#[test]
fn links_that_work_one_way_each_are_enough() {
    let mut game = online(tally(3, 400), "");
    for (from, to) in [(0, 1), (1, 2)] {
        game.simulator.cut(peers(&[from]), peers(&[to]), Duration::MAX);
    }
    game.agree();
    assert_eq!(game.dropped(0), []);
}

#[test]
fn a_peer_that_receives_but_cannot_send_records_no_frame_of_its_own() {
    let mut game = online(tally(3, 400), "mute:2@100");
    game.agree_among(peers(&[0, 1]), true);
    assert_eq!(game.dropped(2), [(2, Reason::Silent)], "it is told");
    assert!(game.finals[0].starts_with(&game.finals[2]) && game.finals[2].len() > 80);
    assert!(matches!(game.session(2).end(), Some(End::Abandoned { .. })));
}

#[test]
fn the_majority_of_a_split_plays_on_and_the_rest_come_back() {
    let mut game = online(tally(8, 900), "split:0,1,2@100+300");
    game.agree();
    assert!(game.longest_freeze(peers(&[3, 4, 5, 6, 7])) <= ms(2000));
    assert_eq!(game.dropped(7), [0, 1, 2].map(|peer| (peer, Reason::Silent)));
    assert!(game.when(0, Notice::Outnumbered) < game.when(0, Notice::Seated));
}

#[test]
fn a_minority_never_plays_on() {
    let mut game = online(tally(5, 400), "split:0,1@100");
    game.agree_among(peers(&[2, 3, 4]), true);
    assert_eq!(game.session(0).end(), Some(&End::Abandoned { awaited: peers(&[2, 3, 4]) }));
    assert!(game.finals[2].starts_with(&game.finals[0]));
}

#[test]
fn an_even_split_that_heals_within_a_minute_drops_nobody() {
    for (players, side) in [(2, "0"), (4, "1,2")] {
        let mut game = online(tally(players, 400), &format!("split:{side}@100+0:55"));
        game.agree();
        assert_eq!(game.dropped(0), []);
    }
}

#[test]
fn after_a_minute_both_halves_of_four_play_on_and_neither_is_certified() {
    // The partition heals long before the end.
    let mut game = online(tally(4, 900), "split:0,3@100+1:10");
    game.agree_among(peers(&[0, 3]), false);
    game.agree_among(peers(&[1, 2]), false);
    assert!((63..66).contains(&game.when(0, Notice::Seceded).as_secs()));
}

#[test]
fn a_half_that_is_back_after_the_minute_has_its_seats_within_five_seconds() {
    for faults in
        ["kill:2@100 kill:3@100 rejoin:2@1:13 rejoin:3@1:13", "hang:2@100+1:10 hang:3@100+1:10"]
    {
        let mut game = online(tally(4, 900), faults);
        game.finish();
        assert!(game.when(2, Notice::Seated) < ms(73_400 + 5000), "{faults}");
        assert_eq!(game.finals[2], game.finals[0]);
    }
}

#[test]
fn a_half_plays_on_although_one_of_it_was_restarted_or_one_of_the_rest_is_in_contact() {
    for faults in ["kill:0@100 kill:1@100 kill:2@200 rejoin:2@300", "deaf:0@100 kill:1@104"] {
        online(tally(4, 400), faults).agree_among(peers(&[2, 3]), false);
    }
}

#[test]
fn a_vote_that_needs_a_lagging_peer_comes_to_an_end() {
    let mut game = Match::<SplitTally>::of_bots(tally(4, 400), Options::default(), Profile::Awful);
    game.plan("lag:1@0 kill:3@160");
    game.run_for(seconds(40));
    assert_eq!(game.dropped(0)[0], (3, Reason::Silent));
}

#[test]
fn a_peer_whose_own_link_is_slow_is_told_so_and_blames_nobody() {
    for (seed, players) in (0..10).zip([3, 8].into_iter().cycle()) {
        let mut game = online(Setup { seed, ..tally(players, 1500) }, "lag:2@100+600");
        game.agree();
        assert_eq!(game.notices_of(0)[0], Notice::Trouble(Peer(2), Trouble::Link), "seed {seed}");
        assert_eq!(game.notices_of(2)[0], Notice::PoorLink, "seed {seed}");
        assert!(!game.notices_of(2).iter().any(|notice| matches!(notice, Notice::Trouble(..))));
        assert!(!game.notices_of(0).contains(&Notice::PoorLink), "seed {seed}");
    }
}

#[test]
fn a_peer_that_waits_for_readmission_is_told_for_how_long() {
    let mut game = online(tally(3, 3000), "lag:2@100+1500");
    game.agree();
    let penalties = game.waits(2).into_iter().filter(|wait| wait.kind == WaitKind::Readmission);
    let told: Vec<_> = penalties.map(|wait| wait.left.as_millis().div_ceil(1000)).collect();
    assert_eq!(told[..3], [5, 10, 20]);
}

#[test]
fn the_referee_breaks_the_tie_of_a_duel() {
    let mut game = online(refereed(tally(2, 400)), "split:0@100");
    game.agree_among(peers(&[1, 8]), true);
    assert!(game.longest_freeze(peers(&[1])) <= ms(2000));
    online(refereed(tally(2, 400)), "kill:8@100").agree_among(peers(&[0, 1]), true);
}

#[test]
fn a_slow_machine_is_named_to_all_and_dropped_and_returns_when_it_is_well() {
    let mut game = online(tally(4, 1500), "slow:2@100+600");
    game.agree();
    for peer in 0..4 {
        assert_eq!(game.notices_of(peer)[0], Notice::Trouble(Peer(2), Trouble::Machine));
        assert_eq!(game.dropped(peer), [(2, Reason::Slow)]);
    }
    assert!(game.when(0, Notice::Admitted(Peer(2))) > ms(23_333));
}

#[test]
fn a_link_that_keeps_failing_is_dropped_and_then_kept_out_for_a_while() {
    let outage = |number| format!("split:2@{}+45", 100 + 90 * number);
    let mut game = online(tally(4, 1500), &(0..8).map(outage).collect::<Vec<_>>().join(" "));
    game.agree();
    assert_eq!(game.dropped(0)[..5], [(2, Reason::Silent); 5]);
    let backoffs = game.waits(2).into_iter().filter(|wait| wait.kind == WaitKind::Readmission);
    assert!(backoffs.map(|wait| wait.left.as_millis().div_ceil(1000)).eq([5, 10]));
}

#[test]
fn a_link_that_fails_twice_a_minute_is_never_kept_out() {
    let outage = |number| format!("split:2@{}+60", 100 + 1000 * number);
    let mut game = online(tally(4, 7000), &(0..7).map(outage).collect::<Vec<_>>().join(" "));
    game.agree();
    assert_eq!(game.dropped(0), [(2, Reason::Silent); 7]);
    assert!(game.waits(2).iter().all(|wait| wait.kind != WaitKind::Readmission));
}

#[test]
fn a_hiccup_drops_nobody_and_stalls_nobody() {
    for (seed, players) in (0..24).zip([3, 5, 8].into_iter().cycle()) {
        let hiccup = format!("split:2@300+{}", 6 + seed / 3);
        let mut game = online(Setup { seed, ..tally(players, 600) }, &hiccup);
        game.agree();
        assert_eq!(game.dropped(0), [], "seed {seed}");
        assert!(game.longest_freeze(game.setup.peers()) < ms(100), "seed {seed}");
    }
}

#[test]
fn the_others_barely_wait_for_a_silent_peer_and_it_is_back_within_a_second_of_its_link() {
    let outages = ["split:3", "split:0", "mute:3", "deaf:3", "hang:3"];
    for (seed, outage) in (0..30).zip(outages.into_iter().cycle()) {
        let (ticks, peer) = ([45, 120, 400][seed as usize % 3], u8::from(outage != "split:0") * 3);
        let mut game = online(Setup { seed, ..tally(8, 900) }, &format!("{outage}@300+{ticks}"));
        game.agree();
        assert!(
            game.longest_freeze(game.setup.peers().without(Peer(peer))) <= ms(400),
            "seed {seed}"
        );
        let link_is_back = ms(10_000) + seconds(ticks) / 30;
        assert!(game.when(peer, Notice::Seated) <= link_is_back + seconds(1), "seed {seed}");
    }
}

#[test]
fn play_never_stalls_for_a_referee() {
    for fault in
        ["kill:8@100", "hang:8@100+200", "slow:8@100", "lag:8@100", "deaf:8@100", "mute:8@100"]
    {
        // The third seat is a bot's, which the referee must not run.
        let mut setup = refereed(tally(3, 900));
        setup.players[2].key = None;
        let mut game = online(setup, fault);
        game.agree_among(peers(&[0, 1]), true);
        assert_eq!(game.longest_freeze(peers(&[0, 1])), Duration::ZERO, "{fault}");
    }
}

#[test]
fn a_referee_signs_only_what_it_has_simulated() {
    let mut game = online(refereed(tally(2, 300)), "hang:8@280+35");
    while game.session(8).confirmed().frame < Frame(300) {
        assert_eq!(game.session(0).end(), None);
        game.step();
    }
    assert_eq!(game.session(0).confirmed().frame, Frame(300));
    game.agree();
    assert_eq!(game.result(0).1, peers(&[0, 1, 8]));
}
