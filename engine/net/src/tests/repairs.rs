//! A peer whose state goes wrong repairs it by itself, and everyone writes a report.

use gemlock_core::Ending;
use gemlock_core::desync::explain;
use gemlock_core::test_games::Faulty;

use super::*;
use crate::{Cause, Corruption, Desync};

fn corrupted(setup: Setup, profile: Profile, faults: &str) -> Match<SplitTally> {
    let sync = SYNC_MODES[setup.seed as usize % 2];
    let mut game = Match::of_bots(setup, options(sync), profile);
    for fault in faults.split_whitespace() {
        match Corruption::parse(fault, 30) {
            Some(corruption) => game.simulator.corrupt(corruption.unwrap()).unwrap(),
            None => game.plan(fault),
        }
    }
    game
}

fn first_report<G: Game>(game: &mut Match<G>, peer: Peer) -> Report {
    game.reports[peer.index()].clone().expect("every peer writes one")
}

#[test]
fn the_wrong_peers_repair_themselves_in_a_duel_and_as_a_majority() {
    // The last two make the peer think that the match has ended, or that a rival is out.
    let fields = ["/sums/1", "/parts/0/commands/0", "/over", "/parts/0/out/1"];
    for (seed, (players, wrong)) in
        (0..24).zip([(2, &[1][..]), (3, &[0, 2]), (8, &[5])].into_iter().cycle())
    {
        let field = fields[seed as usize / 6];
        let faults: String =
            wrong.iter().map(|peer| format!("corrupt:{peer}@100:{field} ")).collect();
        let mut game = corrupted(Setup { seed, ..tally(players, 300) }, Profile::Awful, &faults);
        assert_eq!(game.agree(), Frame(300));
        for peer in game.peers() {
            assert_eq!(game.dropped(peer.0), [], "seed {seed}");
            wrong
                .iter()
                .for_each(|&odd| _ = game.when(peer.0, Notice::Repaired(Peer(odd), Frame(100))));
            let report = first_report(&mut game, peer);
            assert_eq!(report.dumps().count(), players, "seed {seed}");
            let found = explain::<SplitTally>(&[report], None).unwrap();
            let finding = found.divergence.unwrap();
            // Without the replay, only a majority proves anyone wrong.
            let proved = if players == 8 { peers(wrong) } else { Peers::NONE };
            assert_eq!(
                (finding.frame, found.differs_from, finding.culprits),
                (Frame(100), peers(wrong), proved),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_mismatch_is_noticed_within_a_second() {
    for seed in (0..40).step_by(2) {
        let mut game =
            corrupted(Setup { seed, ..tally(8, 200) }, Profile::Internet, "corrupt:3@100:/sums/1");
        while game.session(3).world().frame() < Frame(100) {
            game.step();
        }
        let struck = game.simulator.now();
        game.agree();
        for peer in 0..8 {
            let delay = game.when(peer, Notice::Mismatch(Frame(100))) - struck;
            assert!(delay < ms(1000), "seed {seed}: {delay:?}");
        }
    }
}

#[test]
fn three_repairs_are_tolerated_and_the_fourth_costs_the_seat() {
    for players in [2, 5] {
        let faults = "corrupt:1@50:/sums/0 corrupt:1@53:/sums/1 corrupt:1@200:/sums/0";
        let mut game = corrupted(tally(players, 500), Profile::Internet, faults);
        assert_eq!((game.agree(), game.dropped(0)), (Frame(500), vec![]));

        let faults = format!("{faults} corrupt:1@300:/sums/0");
        let mut game = corrupted(tally(players, 500), Profile::Internet, &faults);
        assert_eq!(game.agree_among(game.setup.peers().without(Peer(1)), true), Frame(500));
        assert_eq!(game.dropped(0), [(1, Reason::Diverged)]);
        let desync = Desync { frame: Frame(300), outvoted: peers(&[1]), cause: Cause::State };
        assert_eq!(game.session(1).end(), Some(&End::Desync(desync)));
    }
}

#[test]
fn a_repair_may_meet_a_vote_a_pause_or_the_end() {
    for seed in 0..60 {
        let frame = 90 + seed as u32 * 3 % 110;
        let other =
            ["kill:4@100 rejoin:4@190", "pause:1@100+20", "hang:2@100+80"][seed as usize % 3];
        let faults = format!("corrupt:2@{frame}:/sums/1 corrupt:0@400:/sums/1 {other}");
        assert_eq!(
            corrupted(Setup { seed, ..tally(5, 400) }, Profile::Internet, &faults).agree(),
            Frame(400)
        );
    }
}

#[test]
fn a_stall_just_after_a_desync_does_not_cost_the_honest_duellist_the_match() {
    for (seed, at) in (0..).zip(100..120) {
        let stall = ["hang:1", "mute:1", "cut:0-1"][seed as usize % 3];
        let faults = format!("corrupt:1@100:/sums/1 {stall}@{at}+150");
        let mut game = corrupted(Setup { seed, ..tally(2, 400) }, Profile::Internet, &faults);
        assert_eq!((game.agree(), game.dropped(0)), (Frame(400), vec![]), "{faults}");
    }
}

fn faulty(bug: &str, players: usize) -> Match<Faulty> {
    let options = Options { frame_limit: Frame(200), ..Options::default() };
    Match::of_bots(
        keyed(Setup::new::<Faulty>(bug, players, 1).unwrap()),
        options,
        Profile::Internet,
    )
}

#[test]
fn a_panic_on_every_peer_ends_the_match_with_the_step_that_caused_it() {
    let mut game = faulty("panic", 3);
    assert_eq!(game.agree(), Frame(51));
    let Some(End::Agreed { outcome, .. }) = game.session(0).end() else { unreachable!() };
    assert_eq!(outcome.ending, Ending::Crashed);
}

#[test]
fn reports_of_a_game_that_is_not_deterministic_locate_the_bug_and_blame_no_peer() {
    for (bug, path, rule) in [("hash-map", "/winner", "award"), ("static", "/ticket", "issue")] {
        let mut game = faulty(bug, 2);
        game.finish();
        let finding = explain::<Faulty>(&[first_report(&mut game, Peer(0))], None)
            .unwrap()
            .divergence
            .unwrap();
        assert_eq!((finding.frame, finding.culprits), (Frame(51), Peers::NONE));
        assert_eq!(
            (&*finding.fields[0].path, finding.fields[0].last_write.unwrap().rule),
            (path, rule)
        );
    }
}
