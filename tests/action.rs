//! The netcode under a twin-stick shooter: eight seats in one part at 60 Hz, in simulated time.

use std::collections::BTreeMap;
use std::time::Duration;

use gemlock_core::replay::{Replay, ReplayWriter, verify};
use gemlock_core::{
    BotLevel, EventStatus, Frame, Game, Input, MAX_PEERS, Peer, Seat, Setup, World,
};
use gemlock_gemtd::GemTd;
use gemlock_net::{
    Conditions, End, Fault, InputDelay, Notice, Options, Output, Profile, Simulator, SyncMode,
    simulated_identity,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::shooter::{Event, Shooter, Thumbs};

/// A match of bots, and what its peers have handed out.
struct Match<G: Game> {
    setup: Setup,
    simulator: Simulator<G>,
    /// The final frames of seat 0.
    inputs: Vec<Vec<Input>>,
    writer: ReplayWriter<Vec<u8>>,
    notices: Vec<(Duration, Peer, Notice)>,
}

impl<G: Game> Match<G> {
    /// The first `peers` of the seats have a peer, and seat 0 hosts the bots of the others.
    fn new(
        (players, peers): (usize, usize),
        seed: u64,
        options: Options,
        network: impl Into<Conditions>,
    ) -> Self {
        let mode = gemlock_core::Mode::for_company::<G>().name;
        let mut setup = Setup::new::<G>(mode, players, seed).unwrap();
        for (seat, player) in Seat::all(peers).zip(&mut setup.players) {
            player.key = Some(simulated_identity(seat.into()).key());
        }
        let bot = move |game: &G, seat| game.bot(seat, BotLevel::Normal, seed);
        let simulator = Simulator::new(&setup, options, network, bot).unwrap();
        let writer = ReplayWriter::create(Vec::new(), &setup).unwrap();
        Self { setup, simulator, inputs: Vec::new(), writer, notices: Vec::new() }
    }

    fn plan(&mut self, fault: &str) {
        self.simulator.plan(Fault::parse(fault, G::TICK_RATE).unwrap());
    }

    /// Plays to the end, and calls `after_tick` for each tick of each peer.
    fn play_with(&mut self, mut after_tick: impl FnMut(&mut Simulator<G>, Peer)) {
        while let Some(peer) = self.simulator.step() {
            let now = self.simulator.now();
            self.simulator.hand_out(peer, |output| match output {
                Output::Frame(frame) if peer == Peer(0) => {
                    self.inputs.push(frame.inputs.to_vec());
                    self.writer.push(frame.inputs, frame.records, &frame.reached).unwrap();
                }
                Output::Notice(notice) => self.notices.push((now, peer, notice)),
                _ => {}
            });
            after_tick(&mut self.simulator, peer);
        }
        assert!(matches!(self.simulator.session(Peer(0)).end(), Some(End::Agreed { .. })));
    }

    fn play(mut self) -> Self {
        self.play_with(|_, _| ());
        self
    }

    fn peers(&self) -> impl Iterator<Item = Peer> + use<G> {
        self.setup.peers().iter()
    }

    /// The slowest peer's, in hundredths of a percent.
    fn speed(&self) -> u128 {
        let all = self.peers().map(|peer| self.simulator.measurements(peer));
        all.map(|peer| peer.played.as_micros() * 10_000 / peer.elapsed.as_micros()).min().unwrap()
    }

    fn drops(&self) -> Vec<Notice> {
        let notices = self.notices.iter().map(|&(.., notice)| notice);
        notices.filter(|notice| matches!(notice, Notice::Dropped(..))).collect()
    }
}

fn for_seconds<G: Game>(seconds: u32) -> Options {
    Options::default().with_frame_limit(Frame(seconds * G::TICK_RATE))
}

fn shooter(
    peers: usize,
    seed: u64,
    seconds: u32,
    network: impl Into<Conditions>,
) -> Match<Shooter> {
    Match::new((8, peers), seed, for_seconds::<Shooter>(seconds), network)
}

#[test]
fn both_sticks_of_every_seat_move_in_every_frame_and_a_minute_of_that_takes_under_100_kb() {
    let mut game = shooter(2, 1, 60, Profile::Internet).play();
    for (before, now) in game.inputs.iter().zip(&game.inputs[1..]).skip(60) {
        for (before, now) in before.iter().zip(now) {
            let [before, now] =
                [before, now].map(|it| it.held.unpack::<Thumbs>().unwrap_or_default());
            assert!(before.walk != now.walk && before.aim != now.aim);
        }
    }
    assert!(game.speed() >= 9950, "the host's six bots slow it to {}", game.speed());
    assert_eq!(game.notices, []);

    let replay = Replay::from_bytes(game.writer.get_mut().clone()).unwrap();
    assert!(replay.size_bytes() < 100_000, "{}", replay.size_bytes());
    let verdict = verify::<Shooter>(&replay, |_| ()).unwrap();
    assert_eq!((verdict.mismatch, verdict.last.frame), (None, Frame(3600)));
    assert!(verdict.outcome.standings.iter().map(|standing| standing.score).sum::<u64>() > 20);
}

#[test]
fn on_the_internet_rollbacks_are_short_with_little_input_delay_and_few_packets() {
    let game = shooter(8, 1, 30, Profile::Internet).play();
    for peer in game.peers() {
        let (stats, sent) =
            (game.simulator.session(peer).stats(), game.simulator.measurements(peer));
        assert!(stats.rollback_depth(50) <= 4 && stats.max_input_delay <= 3, "{stats:?}");
        assert!(stats.rollbacks() > 1500);
        // Each packet has about 70 bytes of headers, and QUIC's acknowledgements add 5 kB/s.
        let on_the_wire = (sent.bytes_sent + 70 * sent.packets_sent) / sent.running.as_secs();
        assert!(on_the_wire + 5000 <= 45_000, "{sent:?}");
    }
}

#[test]
fn on_an_awful_network_it_keeps_its_speed_and_seldom_stalls() {
    let game = shooter(8, 1, 60, Profile::Awful).play();
    assert!(game.speed() >= 9900, "{}", game.speed());
    assert!(game.peers().all(|peer| game.simulator.session(peer).stats().stalls <= 5));
    assert_eq!(game.drops(), []);
}

#[test]
fn the_others_barely_freeze_when_one_crashes() {
    fn freeze_ms<G: Game>(seed: u64) -> u128 {
        let mut game = Match::<G>::new((8, 8), seed, for_seconds::<G>(8), Profile::Internet);
        game.plan("kill:3@0:05");
        let game = game.play();
        assert_eq!(game.drops().len(), 7);
        game.peers()
            .map(|peer| game.simulator.measurements(peer).longest_freeze)
            .max()
            .unwrap()
            .as_millis()
    }
    for seed in 1..=3 {
        let freezes = (freeze_ms::<Shooter>(seed), freeze_ms::<GemTd>(seed));
        assert!(freezes.0 <= 700 && freezes.1 <= 400, "seed {seed}: {freezes:?}");
    }
}

/// `AWFUL_RUNS=200` gives the figure of `docs/membership.md`.
#[test]
fn no_healthy_peer_is_dropped_on_an_awful_network() {
    let runs = std::env::var("AWFUL_RUNS").map_or(6, |runs| runs.parse().unwrap());
    for (seed, players) in (0..runs).zip([3, 4, 8].into_iter().cycle()) {
        let size = (players, players);
        let drops = match seed % 2 {
            0 => Match::<Shooter>::new(size, seed, for_seconds::<Shooter>(60), Profile::Awful)
                .play()
                .drops(),
            _ => Match::<GemTd>::new(size, seed, for_seconds::<GemTd>(60), Profile::Awful)
                .play()
                .drops(),
        };
        assert_eq!(drops, [], "seed {seed}");
    }
}

/// How often each event of each frame has happened.
type Tally = BTreeMap<(Frame, Event), u32>;

/// The events of a straight playback.
fn played_straight(game: &Match<Shooter>) -> Tally {
    let (mut world, mut events) = (World::<Shooter>::new(&game.setup).unwrap(), Tally::new());
    world.listen();
    for (frame, inputs) in (0..).map(Frame).zip(&game.inputs) {
        world.step(inputs);
        world.events().iter().for_each(|&event| *events.entry((frame, event)).or_default() += 1);
    }
    events
}

/// Plays a match, and checks each peer's events. Returns how many were cancelled.
fn check_events(game: &mut Match<Shooter>, away: Option<Peer>) -> u32 {
    let mut tallies: [(Tally, Tally); MAX_PEERS] = Default::default();
    let mut cancelled = 0;
    for peer in game.peers() {
        assert_eq!(game.simulator.session_mut(peer).take_events().count(), 0);
    }
    game.play_with(|simulator, peer| {
        let (open, confirmed) = &mut tallies[peer.index()];
        for update in simulator.session_mut(peer).take_events() {
            let key = (update.frame, update.event);
            let count = open.entry(key).or_default();
            match update.status {
                EventStatus::Predicted => *count += 1,
                _ => *count = count.checked_sub(1).expect("it was predicted first"),
            }
            match update.status {
                EventStatus::Confirmed => *confirmed.entry(key).or_default() += 1,
                EventStatus::Cancelled => cancelled += 1,
                EventStatus::Predicted => {}
            }
        }
    });
    let straight = played_straight(game);
    for (peer, (open, confirmed)) in game.peers().zip(&tallies) {
        if Some(peer) == away {
            // It has no events for the frames that it missed, and yet none that did not happen.
            assert!(
                confirmed.iter().all(|(key, count)| straight.get(key) == Some(count)),
                "{peer}"
            );
        } else {
            assert!(open.values().all(|&count| count == 0), "{peer} has an unsettled event");
            assert!(*confirmed == straight, "{peer}");
        }
    }
    cancelled
}

#[test]
fn equal_hits_in_a_frame_all_count_and_wrong_predictions_are_cancelled() {
    let mut game = shooter(4, 1, 20, Profile::Awful);
    let cancelled = check_events(&mut game, None);
    assert!(cancelled > 20, "{cancelled}");
    let events = played_straight(&game);
    assert!(events.values().filter(|&&count| count > 1).count() > 10);
    assert!(events.keys().any(|(_, event)| matches!(event, Event::Killed { .. })));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(48)
    })]

    /// A crash or an outage makes the others take back frames that they had confirmed.
    #[test]
    fn under_any_delays_the_confirmed_events_are_those_of_a_straight_playback(
        (seed, peers) in (any::<u64>(), 3..=5_usize),
        (rtt, jitter, loss) in (0..500_u32, 0..200_u32, 0..20_u32),
        delay in prop::option::of(0..=InputDelay::MAX_FRAMES),
        is_lockstep in prop::bool::weighted(0.15),
        fault in prop::sample::select(&["kill:2@T", "mute:2@T+90", "hang:2@T+150", "pause:1@T+20", "quit:2@T"][..]),
        at in 100..400_u32,
    ) {
        let network: Conditions = format!("rtt={rtt},jitter={jitter},loss={loss}").parse().unwrap();
        let sync = if is_lockstep { SyncMode::Lockstep } else { SyncMode::Rollback };
        let mut game = Match::new((8, peers), seed, for_seconds::<Shooter>(8).with_sync(sync), network);
        game.simulator.set_input_delay(delay.map_or(InputDelay::Auto, InputDelay::Frames));
        game.plan(&fault.replace('T', &at.to_string()));
        check_events(&mut game, fault.contains(":2").then_some(Peer(2)));
    }
}
