//! Sound peers end on one frame and one hash, at full speed, whatever the network does.

use gemlock_core::test_games::{SplitTally, Tally};
use gemlock_core::{Choice, Ending, Rng};

use super::*;
use crate::Session;

fn agrees_everywhere<const SPLIT: bool>() {
    for (&profile, sync) in Profile::ALL.iter().flat_map(|p| SYNC_MODES.map(|sync| (p, sync))) {
        for players in [1, 2, 8] {
            let setup = Tally::<SPLIT>::setup(players, 400);
            let mut game = Match::<Tally<SPLIT>>::of_bots(setup, options(sync), profile);
            assert_eq!(game.agree(), Frame(400));
            let rollbacks = game.seats().map(|seat| game.simulator.session(seat).rollbacks());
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
    let setup = SplitTally::setup(3, 200);
    let simulator = Simulator::new(&setup, Options::default(), Profile::Awful, |_, _| None);
    let mut game = Match::<SplitTally>::new(setup, simulator.unwrap());
    game.run_to(50);
    game.simulator.session_mut(Seat(1)).submit(&5).unwrap();
    game.agree();
    let rollbacks = game.seats().map(|seat| game.simulator.session(seat).rollbacks());
    assert_eq!(rollbacks.collect::<Vec<_>>(), [1, 0, 1]);
}

#[test]
fn a_frame_limit_stops_all_on_that_frame() {
    for (sync, limit) in SYNC_MODES.into_iter().flat_map(|s| [0, 1, 23, 100].map(|l| (s, l))) {
        let options = Options { sync, frame_limit: Frame(limit) };
        let mut game =
            Match::<SplitTally>::of_bots(SplitTally::setup(3, 400), options, Profile::Awful);
        assert_eq!(game.agree(), Frame(limit));
        assert_eq!(game.simulator.session(Seat(2)).world().outcome().ending, Ending::Stopped);
    }
}

/// ggrs's timers fire every 200 ms of real time.
#[test]
fn real_time_has_no_effect() {
    let run = |sleep: Duration| {
        let setup = SplitTally::setup(4, 300);
        let mut game = Match::<SplitTally>::of_bots(setup, Options::default(), Profile::Awful);
        for frame in [0, 1, 40, 41, 299] {
            game.run_to(frame);
            std::thread::sleep(sleep);
        }
        game.agree();
        let peer =
            |seat| (game.simulator.measurements(seat), game.simulator.session(seat).rollbacks());
        (game.seats().map(peer).collect::<Vec<_>>(), game.simulator.now(), game.finals)
    };
    assert_eq!(run(Duration::ZERO), run(ms(220)));
}

#[test]
fn random_hangs_and_outages_only_delay_the_match() {
    survives_random_faults::<true>();
    survives_random_faults::<false>();
}

fn survives_random_faults<const SPLIT: bool>() {
    for seed in 0..30 {
        let mut rng = Rng::new(seed, 0);
        let players = 2 + rng.below(4);
        let setup = Setup { seed, ..Tally::<SPLIT>::setup(players as usize, 300) };
        let (sync, profile) = (SYNC_MODES[seed as usize % 2], Profile::ALL[seed as usize % 3]);
        let mut game = Match::<Tally<SPLIT>>::of_bots(setup, options(sync), profile);
        for _ in 0..12 {
            let [a, b] = [(); 2].map(|()| Seat(rng.below(players) as u8));
            let duration = ms(rng.below(3000).into());
            match rng.below(3) {
                0 => game.simulator.hang(a, duration),
                1 => game.simulator.cut(a, b, duration),
                _ => game.mute(a, duration),
            }
            game.run_for(ms(rng.below(3000).into()));
        }
        assert_eq!(game.agree(), Frame(300));
    }
}

#[test]
fn all_finish_together_though_the_last_packets_are_lost() {
    for (seed, muted_at) in (0..).zip((88..=100).flat_map(|frame| [frame; 2])) {
        let setup = Setup { seed, ..SplitTally::setup(3, 100) };
        let sync = SYNC_MODES[seed as usize % 2];
        let mut game = Match::<SplitTally>::of_bots(setup, options(sync), Profile::Awful);
        game.run_to(muted_at);
        // From here on, a tenth of a second gets through every two seconds.
        for _ in 0..8 {
            game.seats().for_each(|seat| game.mute(seat, ms(1900)));
            game.run_for(ms(2000));
        }
        assert_eq!(game.agree(), Frame(100));
    }
}

#[test]
fn a_peer_that_hears_but_cannot_send_confirms_frames_that_are_not_final() {
    let mut game =
        Match::<SplitTally>::of_bots(SplitTally::setup(3, 400), Options::default(), Profile::Lan);
    game.run_to(100);
    game.mute(Seat(2), Duration::MAX);
    let ends = game.finish();
    let abandoned = End::Abandoned { awaited: vec![Seat(2)] };
    assert_eq!(ends[..2], [abandoned.clone(), abandoned]);
    let confirmed = |seat| game.simulator.session(Seat(seat)).confirmed().frame;
    assert!(confirmed(2) > confirmed(0) + 20);
    assert!((90..=confirmed(0).0 as usize).contains(&game.finals[2].len()));
}

#[test]
fn a_hang_is_measured_as_a_freeze_beyond_the_window() {
    let mut game =
        Match::<SplitTally>::of_bots(SplitTally::setup(2, 400), Options::default(), Profile::Lan);
    game.run_to(100);
    assert_eq!(game.simulator.measurements(Seat(0)).longest_freeze, Duration::ZERO);
    game.simulator.hang(Seat(1), ms(2000));
    game.agree();
    let freeze = |seat| game.simulator.measurements(Seat(seat)).longest_freeze.as_millis();
    assert!((1950..=2000).contains(&freeze(1)), "{}", freeze(1));
    assert!((1150..1350).contains(&freeze(0)), "{}", freeze(0));
}

#[test]
fn pacing_brings_a_late_peer_level_again() {
    let setup = SplitTally::setup(3, 2000);
    let mut game = Match::<SplitTally>::of_bots(setup, Options::default(), Profile::Internet);
    let gap = |game: &Match<_>| {
        let frame = |seat| game.simulator.session(Seat(seat)).world().frame().0;
        frame(0).abs_diff(frame(2))
    };
    game.run_to(100);
    game.simulator.hang(Seat(2), ms(550));
    game.run_for(ms(700));
    assert!(gap(&game) >= 10, "{}", gap(&game));
    game.run_for(ms(10_000));
    assert!(gap(&game) <= 1, "{}", gap(&game));
}

#[test]
fn eight_peers_keep_their_speed_on_few_bytes() {
    for (profile, per_mille) in [(Profile::Internet, 995), (Profile::Awful, 950)] {
        for sync in SYNC_MODES {
            let mut game =
                Match::<SplitTally>::of_bots(SplitTally::setup(8, 3600), options(sync), profile);
            game.agree();
            for peer in game.seats().map(|seat| game.simulator.measurements(seat)) {
                assert!(peer.played * 1000 >= peer.elapsed * per_mille, "{sync:?}: {peer:?}");
                assert!(peer.played * 1000 <= peer.elapsed * 1005, "{sync:?}: {peer:?}");
                assert!(peer.bytes_sent < 8000 * peer.elapsed.as_secs(), "{sync:?}: {peer:?}");
            }
        }
    }
}

#[test]
fn final_frames_that_nobody_takes_stop_the_match_until_they_are_taken() {
    let mut game =
        Match::<SplitTally>::of_bots(SplitTally::setup(2, 600), Options::default(), Profile::Lan);
    while game.simulator.now() < ms(20_000) {
        game.simulator.step();
    }
    assert!((250..260).contains(&game.simulator.session(Seat(0)).confirmed().frame.0));
    assert_eq!(game.agree(), Frame(600));
}

#[test]
fn a_seat_outside_the_match_is_refused() {
    let setup = SplitTally::setup(2, 10);
    let session = Session::<SplitTally>::new(&setup, Seat(2), Options::default(), ms(0));
    assert_eq!(session.err().unwrap().to_string(), "the seat must be from 0 to 1, not 2");
}

#[test]
fn a_session_can_move_to_a_thread_of_its_own() {
    let setup = SplitTally::setup(1, 10);
    let mut session =
        Session::<SplitTally>::new(&setup, Seat(0), Options::default(), ms(0)).unwrap();
    let play = move || {
        while let Some(due) = session.next_tick() {
            session.tick(due);
        }
        session.confirmed().frame
    };
    assert_eq!(std::thread::spawn(play).join().unwrap(), Frame(10));
}
