//! Broken links, splits and slow peers.

use super::*;
use crate::Trouble;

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
fn a_peer_that_hears_but_cannot_send_records_no_frame_of_its_own() {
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
fn after_a_minute_both_halves_play_on_and_neither_is_certified() {
    for (players, side, rest) in [(2, &[0][..], &[1][..]), (4, &[0, 3], &[1, 2])] {
        let names: Vec<_> = side.iter().map(u8::to_string).collect();
        // They hear each other again long before the end.
        let mut game = online(tally(players, 900), &format!("split:{}@100+1:10", names.join(",")));
        game.agree_among(peers(side), false);
        game.agree_among(peers(rest), false);
        assert!((63..66).contains(&game.when(0, Notice::Seceded).as_secs()));
    }
}

#[test]
fn a_duellist_who_is_back_after_the_minute_plays_on_uncertified() {
    for faults in ["kill:1@100 rejoin:1@1:10", "hang:1@100+1:10"] {
        online(tally(2, 900), faults).agree_among(peers(&[0, 1]), false);
    }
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
        assert_eq!(game.heard(peer)[0], Notice::Trouble(Peer(2), Trouble::Machine));
        assert_eq!(game.dropped(peer), [(2, Reason::Slow)]);
    }
    assert!(game.when(0, Notice::Admitted(Peer(2))) > ms(23_333));
}

#[test]
fn a_link_that_keeps_failing_is_named_as_such_and_dropped() {
    let faults: Vec<_> =
        (0..12).map(|outage| format!("split:2@{}+40", 100 + 45 * outage)).collect();
    let mut game = online(tally(4, 1200), &faults.join(" "));
    game.agree();
    for peer in [0, 1, 3] {
        assert!(game.when(peer, Notice::Trouble(Peer(2), Trouble::Link)) < ms(6000));
        assert_eq!(game.dropped(peer)[0], (2, Reason::Slow));
    }
}
