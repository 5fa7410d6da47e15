//! Peers whose states differ report the frame and who is outvoted. A majority goes on.

use std::cell::Cell;

use gemlock_core::ruleset::NoRules;
use gemlock_core::{Flag, Mode, Standing, State, Step};

use super::*;
use crate::{Cause, Desync};

thread_local! {
    /// How many copies of the game this test has built. The simulator builds one a seat, in order,
/// and a peer builds one more to fill in its log.
    static COPIES: Cell<u8> = const { Cell::new(0) };
}

/// An impure game: on some peers, one frame has another state, and the next frame heals it.
struct Leaky {
    bad_frame: Option<Frame>,
    ends_there: bool,
}

#[derive(State)]
struct Puddle {
    leak: u32,
    over: Flag,
}

impl Game for Leaky {
    const NAME: &'static str = "leaky";
    const REVISION: u16 = 1;
    const TICK_RATE: u32 = 30;
    const MODES: &'static [Mode] = &[Mode { name: "leak", min_players: 1, max_players: 8 }];

    type Rules = NoRules;
    type Part = Puddle;
    type Cache = ();
    type Message = u8;
    type Held = ();
    type Command = u8;
    type Event = ();

    fn new(setup: &Setup, _: NoRules) -> Result<Self, String> {
        let copy = COPIES.replace(COPIES.get() + 1);
        let (ends_there, faults) = setup.start_data.split_first().ok_or("no plan")?;
        let bad_frame = faults.chunks(2).find(|f| f[0] == copy).map(|f| Frame(f[1].into()));
        Ok(Self { bad_frame, ends_there: *ends_there == 1 })
    }

    fn start(&self) -> Vec<Puddle> {
        vec![Puddle { leak: (self.bad_frame == Some(Frame(0))).into(), over: false.into() }]
    }

    fn cache(&self, _: &Puddle) {}

    fn step(&self, puddle: &mut Puddle, (): &mut (), step: &mut Step<'_, Self>) {
        let leaks = self.bad_frame == Some(step.frame() + 1);
        puddle.leak = leaks.into();
        puddle.over = (step.frame() + 1 >= Frame(200) || leaks && self.ends_there).into();
    }

    fn is_over(&self, puddle: &Puddle) -> bool {
        puddle.over.get()
    }

    fn standings(&self, _: &[Puddle]) -> Vec<Standing> {
        Vec::new()
    }
}

/// Plants `[seat, frame]` faults, and checks that on many networks the first finding is `frame` and
/// `outvoted`.
fn check(players: usize, faults: &[[u8; 2]], ends_there: bool, frame: u32, outvoted: &[u8]) {
    for seed in 0..6 {
        COPIES.set(0);
        let start_data = [&[ends_there.into()], faults.as_flattened()].concat();
        let setup =
            keyed(Setup { start_data, ..Setup::new::<Leaky>("leak", players, seed).unwrap() });
        let (all, sync) = (setup.peers(), SYNC_MODES[seed as usize % 2]);
        let mut game = Match::<Leaky>::of_bots(setup, options(sync), Profile::Awful);
        if seed >= 4 {
            game.run_to(frame.saturating_sub(5));
            game.plan("mute:1@0+10");
        }
        let desync = Desync { frame: Frame(frame), outvoted: peers(outvoted), cause: Cause::State };
        let correct = all - faults.iter().map(|fault| Peer(fault[0])).collect();
        if desync.outvoted == all {
            game.finish();
            for peer in all.iter() {
                assert_eq!(game.session(peer.0).end(), Some(&End::Desync(desync)), "seed {seed}");
                assert_eq!(game.finals[peer.index()].len() as u32, frame - 1, "seed {seed}");
            }
        } else {
            // At frame 0 the wrong peer has no correct frame to fill in its log from.
            assert_eq!(game.agree_among(if frame == 0 { correct } else { all }, true), Frame(200));
        }
        let checked = correct.iter().next().unwrap().0;
        let found =
            game.notices_of(checked).into_iter().find(|notice| matches!(notice, Notice::Desync(_)));
        assert_eq!(found, Some(Notice::Desync(desync)), "seed {seed}");
    }
}

#[test]
fn one_bad_frame_on_one_peer_is_named_though_it_heals() {
    check(8, &[[5, 123]], false, 123, &[5]);
}

#[test]
fn the_first_and_the_last_frame_are_checked_too() {
    check(3, &[[0, 0]], false, 0, &[0]);
    check(3, &[[0, 1]], false, 1, &[0]);
    check(3, &[[2, 200]], false, 200, &[2]);
}

#[test]
fn without_a_majority_all_are_named_and_the_match_ends() {
    check(2, &[[1, 60]], false, 60, &[0, 1]);
    check(4, &[[1, 60], [2, 60]], false, 60, &[0, 1, 2, 3]);
}

#[test]
fn the_earliest_fault_comes_first() {
    check(7, &[[1, 61], [3, 60], [4, 60]], false, 60, &[3, 4]);
}

#[test]
fn a_peer_whose_game_ends_early_hangs_nobody() {
    check(3, &[[2, 77]], true, 77, &[2]);
}

#[test]
fn a_peer_that_leaves_because_its_build_is_wrong_is_not_called_slow() {
    // Copy 3 is the one with which seat 2 fills in its log after it has come back.
    COPIES.set(0);
    let setup =
        Setup { start_data: vec![0, 2, 20, 3, 20], ..Setup::new::<Leaky>("leak", 3, 1).unwrap() };
    let mut game = Match::<Leaky>::of_bots(keyed(setup), Options::default(), Profile::Internet);
    // The pause keeps the match running until the readmission backoff is over.
    game.plan("pause:0@60+150");
    game.agree_among(peers(&[0, 1]), true);
    assert!(matches!(game.session(2).end(), Some(End::Desync(_))));
    assert_eq!(game.dropped(0), [(2, Reason::Diverged); 2]);
    assert!(!game.notices_of(0).iter().any(|notice| matches!(notice, Notice::Trouble(..))));
}
