//! Short matches under random mixes of every fault. `SOAK_SEEDS=0..5000` runs other seeds.

mod observer;
mod scenario;

use std::ops::Range;
use std::time::Duration;

use gemlock_core::replay::{Replay, verify};
use gemlock_core::test_games::{SharedTally, SplitTally};
use gemlock_core::{Checkpoint, Game, MAX_PEERS, Peer, Peers};
use gemlock_gemtd::GemTd;
use gemlock_net::{End, Notice, Reason, Simulator};

use self::observer::{Observer, Waits};
use self::scenario::Scenario;
use crate::shooter::Shooter;

/// Which situations a scenario has exercised.
#[derive(Clone, Copy, Default)]
struct Coverage {
    had_to_finish: bool,
    had_to_be_certified: bool,
    has_secession: bool,
    has_claim: bool,
    /// Whether a modified client was the only fault, so that no honest peer could be dropped.
    has_lone_liar: bool,
    has_refused_forgery: bool,
    waits: Waits,
}

#[test]
fn peers_agree_and_nobody_waits_longer_than_promised() {
    let seeds = std::env::var("SOAK_SEEDS").unwrap_or("0..200".into());
    let (first, end) = seeds.split_once("..").expect("SOAK_SEEDS is a range such as 0..5000");
    let seeds: Range<u64> = first.parse().unwrap()..end.parse().unwrap();
    let all: Vec<_> = seeds.map(run_seed).collect();
    let count =
        |holds: fn(&Coverage) -> bool| all.iter().filter(|scenario| holds(scenario)).count();
    let (finished, certified) = (count(|c| c.had_to_finish), count(|c| c.had_to_be_certified));
    let (secessions, claims) = (count(|c| c.has_secession), count(|c| c.has_claim));
    let (liars, forgers) = (count(|c| c.has_lone_liar), count(|c| c.has_refused_forgery));
    let longest =
        all.iter().fold(Waits::default(), |longest, scenario| longest.max(scenario.waits));
    println!(
        "{} matches: {finished} had to finish, {certified} of them certified; {secessions} had a \
         secession, {claims} of them a claim; {liars} had a starving or forging liar as their only fault, and \
         {forgers} refused forged turns. The longest waits: {longest:?}",
        all.len()
    );
    if all.len() >= 200 {
        assert!(2 * certified > all.len(), "the faults are too harsh to prove much");
        assert!(claims > 0 && secessions > claims, "the faults are too mild to prove much");
        assert!(liars > 10 && forgers > 3, "too few liars to prove much");
    }
}

/// In these a peer returns late in a minority's wait, after a result that only half have signed, and
/// to a member who is left with a rival that has crashed.
#[test]
fn a_peer_that_returns_while_half_are_away_leaves_nobody_stuck() {
    assert!([724, 763, 1668].map(run_seed).iter().all(|coverage| coverage.had_to_finish));
}

fn run_seed(seed: u64) -> Coverage {
    match seed % 25 {
        0 => run::<GemTd>(seed),
        7 | 14 | 21 => run::<Shooter>(seed),
        number if number % 2 == 0 => run::<SplitTally>(seed),
        _ => run::<SharedTally>(seed),
    }
}

fn run<G: Game>(seed: u64) -> Coverage {
    let scenario = Scenario::generate::<G>(seed);
    let mut simulator = scenario.start::<G>();
    let mut observers: Vec<_> = (0..MAX_PEERS).map(|_| Observer::new(&scenario.setup)).collect();
    while let Some(peer) = simulator.step() {
        assert!(simulator.now() < Duration::from_secs(1800), "{peer} never closes");
        observers[peer.index()].record(&mut simulator, peer, &scenario);
    }
    let has_notice = |matches: fn(&Notice) -> bool| {
        observers.iter().flat_map(|observer| &observer.notices).any(matches)
    };
    let has_secession = has_notice(|notice| *notice == Notice::Seceded);
    check_blame(&scenario, &simulator, &observers);
    let certified = check_results::<G>(&scenario, &simulator, &observers, has_secession);

    let finishers = must_finish(&scenario, &simulator, &observers);
    for peer in finishers.iter() {
        let end = simulator.session(peer).end();
        assert!(matches!(end, Some(End::Agreed { .. })), "{peer}: {end:?}");
    }
    let is_majority = |peer| finishers.are_majority_of(simulator.session(peer).members());
    let had_to_be_certified = !has_secession && finishers.iter().any(is_majority);
    assert!(!had_to_be_certified || (finishers - certified).is_empty(), "no certificate");
    Coverage {
        had_to_finish: !finishers.is_empty(),
        had_to_be_certified,
        has_secession,
        has_claim: has_notice(|notice| matches!(notice, Notice::Claimed(_))),
        has_lone_liar: scenario.has_lone_liar,
        has_refused_forgery: scenario
            .setup
            .peers()
            .iter()
            .any(|peer| simulator.measurements(peer).refused_datagrams > 0),
        waits: observers
            .iter()
            .fold(Waits::default(), |longest, observer| longest.max(observer.longest)),
    }
}

/// Checks that no honest peer is blamed, and that no desync is reported without a peer that lies about
/// inputs or checks, or a corruption.
fn check_blame<G: Game>(scenario: &Scenario, simulator: &Simulator<G>, observers: &[Observer]) {
    for peer in scenario.setup.peers().iter() {
        let has_refused = simulator.measurements(peer).refused_datagrams > 0;
        assert!(!has_refused || scenario.has_forger(), "{peer} refused a datagram");
        assert_ne!(simulator.session(peer).end(), Some(&End::Superseded), "{peer}");
        for notice in &observers[peer.index()].notices {
            match notice {
                Notice::Dropped(blamed, Reason::Equivocated) => {
                    assert!(scenario.equivocators().contains(*blamed));
                }
                Notice::Dropped(dropped, reason) if scenario.has_lone_liar => {
                    // The last player in the game may fork, and leave behind those who are out.
                    let is_left_behind = scenario.surrendering().contains(*dropped)
                        && observers[peer.index()].notices.contains(&Notice::Seceded);
                    assert!(
                        scenario.liars().contains(*dropped) || is_left_behind,
                        "{dropped} was dropped: {reason:?}"
                    );
                }
                Notice::Desync(desync) => {
                    assert!(
                        scenario.has_false_reports() || scenario.corruption.is_some(),
                        "{desync}"
                    );
                }
                _ => {}
            }
        }
    }
}

/// Checks that every replay verifies, nobody signs two results, and no two certified results differ.
/// Returns the peers whose result is certified.
fn check_results<G: Game>(
    scenario: &Scenario,
    simulator: &Simulator<G>,
    observers: &[Observer],
    has_secession: bool,
) -> Peers {
    let longest = observers
        .iter()
        .map(|observer| &observer.frames)
        .max_by_key(|frames| frames.len())
        .unwrap();
    let (mut signed, mut certified) = ([None::<Checkpoint>; MAX_PEERS], Vec::<(Peer, _)>::new());
    for peer in scenario.setup.peers().iter() {
        let Observer { frames, replay, .. } = &observers[peer.index()];
        assert!(has_secession || longest.starts_with(frames), "{peer} has a frame of its own");
        let has_result = matches!(simulator.session(peer).end(), Some(End::Agreed { .. }));
        assert_eq!(replay.is_some(), has_result, "{peer}");
        let Some(bytes) = replay else { continue };
        let verdict = verify::<G>(&Replay::from_bytes(bytes.clone()).unwrap(), |_| ()).unwrap();
        assert_eq!(verdict.mismatch, None, "{peer}");
        assert!(has_secession || frames.len() == longest.len(), "{peer} finished early");
        for signer in verdict.attestation.signers.iter() {
            let first = *signed[signer.index()].get_or_insert(verdict.last);
            assert_eq!(first, verdict.last, "{signer} signed two results");
        }
        certified.extend(verdict.attestation.is_certified.then_some((peer, verdict.last)));
    }
    assert!(certified.iter().all(|(_, last)| *last == certified[0].1), "two certified results");
    certified.iter().map(|&(peer, _)| peer).collect()
}

/// The peers that must reach a result: the healthy ones in a group of at least half of the members,
/// of whom one has the state. Each peer's own view of the membership counts, so this also holds on
/// either side of a secession.
fn must_finish<G: Game>(
    scenario: &Scenario,
    simulator: &Simulator<G>,
    observers: &[Observer],
) -> Peers {
    // A player who has the result does not start the game again.
    let is_gone = |peer: Peer| {
        observers[peer.index()].ended_at.is_some_and(|time| scenario.stops_after::<G>(peer, time))
    };
    let healthy = scenario.healthy().filter(|peer| !is_gone(peer));
    if !scenario.liars().is_empty() && !healthy.are_majority_of(scenario.setup.peers()) {
        return Peers::NONE;
    }
    healthy.filter(|peer| {
        let members = simulator.session(peer).members();
        let same_side = (healthy & members).filter(|other| {
            let theirs = simulator.session(other);
            theirs.members() == members || !members.contains(peer)
        });
        let has_state = same_side.iter().any(|other| simulator.session(other).is_in_match());
        // One honest member cannot outvote one that lies.
        let can_outvote_liars =
            [members, observers[peer.index()].last_members].into_iter().all(|members| {
                (scenario.liars() & members).is_empty() || same_side.are_majority_of(members)
            });
        has_state && can_outvote_liars && 2 * same_side.len() >= members.len()
    })
}
