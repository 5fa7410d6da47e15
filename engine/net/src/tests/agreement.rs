//! Correct peers end on one frame and one hash, at full speed, whatever the network does.

use gemlock_core::test_games::Tally;
use gemlock_core::{Choice, Ending};

use super::*;

fn agrees_everywhere<const SPLIT: bool>() {
    for (&profile, sync) in Profile::ALL.iter().flat_map(|p| SYNC_MODES.map(|sync| (p, sync))) {
        for players in [1, 2, 8] {
            let setup = keyed(Tally::<SPLIT>::setup(players, 400));
            let mut game = Match::<Tally<SPLIT>>::of_bots(setup, options(sync), profile);
            assert_eq!(game.agree(), Frame(400));
            let rollbacks =
                game.peers().map(|peer| game.simulator.session(peer).stats().rollbacks());
            let rollbacks: Vec<_> = rollbacks.collect();
            if sync == SyncMode::Lockstep || players == 1 {
                assert_eq!(rollbacks, vec![0; players]);
            } else if profile != Profile::Lan {
                assert!(rollbacks.iter().all(|&count| count > 20), "{profile:?}: {rollbacks:?}");
            }
        }
    }
}

#[test]
fn peers_of_independent_parts_agree_on_every_network() {
    agrees_everywhere::<true>();
}

#[test]
fn peers_of_one_shared_world_agree_on_every_network() {
    agrees_everywhere::<false>();
}

#[test]
fn right_predictions_are_no_rollbacks() {
    let mut game =
        Match::<SplitTally>::without_bots(tally(3, 200), Options::default(), Profile::Awful);
    game.run_to(50);
    game.session(1).submit(&5).unwrap();
    game.agree();
    assert_eq!([0, 1, 2].map(|peer| game.session(peer).stats().rollbacks()), [1, 0, 1]);
}

#[test]
fn a_frame_limit_stops_all_on_that_frame() {
    for (sync, limit) in SYNC_MODES.into_iter().flat_map(|s| [0, 1, 23, 100].map(|l| (s, l))) {
        let options = Options { frame_limit: Frame(limit), ..options(sync) };
        let mut game = Match::<SplitTally>::of_bots(tally(3, 400), options, Profile::Awful);
        assert_eq!(game.agree(), Frame(limit));
        assert_eq!(game.session(2).world().outcome().ending, Ending::Stopped);
    }
}

/// ggrs's timers fire every 200 ms of real time.
#[test]
fn real_time_has_no_effect() {
    let run = |sleep: Duration| {
        let mut game = online(tally(4, 300), "kill:3@50 rejoin:3@150");
        for frame in [0, 1, 40, 41, 299] {
            game.run_to(frame);
            std::thread::sleep(sleep);
        }
        game.agree();
        let peer =
            |p| (game.simulator.measurements(p), game.simulator.session(p).stats().rollbacks());
        (game.peers().map(peer).collect::<Vec<_>>(), game.simulator.now(), game.finals.clone())
    };
    assert_eq!(run(Duration::ZERO), run(ms(220)));
}

#[test]
fn all_finish_together_though_the_last_packets_are_lost() {
    for (seed, cut_at) in (0..).zip((88..=100).flat_map(|frame| [frame; 2])) {
        let (setup, sync) = (Setup { seed, ..tally(3, 100) }, SYNC_MODES[seed as usize % 2]);
        let mut game = Match::<SplitTally>::of_bots(setup, options(sync), Profile::Awful);
        game.run_to(cut_at);
        // For a while, a tenth of a second gets through in every second.
        for _ in 0..6 {
            game.simulator.cut(game.setup.peers(), game.setup.peers(), ms(900));
            game.run_for(ms(1000));
        }
        assert_eq!(game.agree(), Frame(100));
    }
}

#[test]
fn a_hang_is_measured_as_a_freeze_beyond_the_window() {
    let mut game = Match::<SplitTally>::of_bots(tally(2, 400), Options::default(), Profile::Lan);
    game.run_to(100);
    assert_eq!(game.longest_freeze(peers(&[0, 1])), Duration::ZERO);
    game.plan("hang:1@0+60");
    game.agree();
    let freeze = |peer| game.longest_freeze(peers(&[peer])).as_millis();
    assert!((1950..=2000).contains(&freeze(1)), "{}", freeze(1));
    assert!((1150..1350).contains(&freeze(0)), "{}", freeze(0));
}

#[test]
fn pacing_brings_a_late_peer_level_again() {
    let mut game = online(tally(3, 2000), "");
    let gap = |game: &mut Match<_>| {
        let [a, b] = [0, 2].map(|peer| game.session(peer).world().frame().0);
        a.abs_diff(b)
    };
    game.run_to(100);
    game.plan("hang:2@0+17");
    game.run_for(ms(700));
    assert!(gap(&mut game) >= 10);
    game.run_for(ms(10_000));
    assert!(gap(&mut game) <= 1);
}

#[test]
fn eight_peers_keep_their_speed_on_few_bytes_and_blame_nobody() {
    for (profile, per_mille, bytes) in
        [(Profile::Internet, 995, 10_000), (Profile::Awful, 990, 13_000)]
    {
        for sync in SYNC_MODES {
            let mut game = Match::<SplitTally>::of_bots(tally(8, 3600), options(sync), profile);
            game.agree();
            for peer in game.peers().map(|peer| game.simulator.measurements(peer)) {
                assert!(peer.played * 1000 >= peer.elapsed * per_mille, "{sync:?}: {peer:?}");
                assert!(peer.played * 1000 <= peer.elapsed * 1005, "{sync:?}: {peer:?}");
                assert!(peer.bytes_sent < bytes * peer.elapsed.as_secs(), "{sync:?}: {peer:?}");
            }
            // Once in some minutes, an awful link really is silent for most of a second.
            let is_brief_silence = |notice| {
                matches!(notice, Notice::Trouble(_, crate::Trouble::Silence) | Notice::Returned(_))
            };
            let notices = game.notices.concat();
            let allowed = if profile == Profile::Awful { 4 } else { 0 };
            assert!(
                notices.len() <= allowed && notices.iter().all(|it| is_brief_silence(it.1)),
                "{notices:?}"
            );
        }
    }
}

#[test]
fn a_key_outside_the_match_is_refused() {
    let stranger = simulated_identity(Peer(2));
    let refusal = format!("the key {} is not in this match", stranger.key());
    let session = Session::<SplitTally>::new(&tally(2, 10), stranger, Options::default(), ms(0));
    assert_eq!(session.err().unwrap().to_string(), refusal);
}

#[test]
#[allow(
    clippy::disallowed_methods,
    reason = "the thread drives the session, and simulates nothing beside it"
)]
fn a_session_can_move_to_a_thread_of_its_own() {
    let identity = simulated_identity(Peer(0));
    let mut session =
        Session::<SplitTally>::new(&tally(1, 10), identity, Options::default(), ms(0)).unwrap();
    let play = move || {
        while let Some(due) = session.next_tick() {
            session.tick(due);
        }
        session.confirmed().frame
    };
    assert_eq!(std::thread::spawn(play).join().unwrap(), Frame(10));
}
