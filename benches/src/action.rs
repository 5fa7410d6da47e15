//! The netcode under the shooter of `docs/examples`: eight seats in one part at 60 Hz, whose sticks move
//! in every frame. All figures but the times are from the simulator, and so the same on every machine.

use std::time::Duration;

use gemlock_core::replay::{Replay, ReplayWriter, SeekableReplay};
use gemlock_core::{BotLevel, Frame, Game, Mode, Peer, Seat, Setup};
use gemlock_gemtd::GemTd;
use gemlock_net::{
    Fault, Measurements, NetStats, Options, Output, Profile, Simulator, simulated_identity,
};

use crate::scorecard::Scorecard;
use crate::shooter::Shooter;
use crate::timed;

const MINUTES: u32 = 5;

/// A match of eight bots that has been played to its end.
struct Played {
    peers: Vec<(Measurements, NetStats)>,
    replay: Vec<u8>,
    /// The processor time of all peers together.
    time: Duration,
}

impl Played {
    /// The first `peers` seats have a peer, and the first of those hosts the other seats' bots.
    fn new<G: Game>(peers: usize, profile: Profile, seconds: u32, fault: Option<&str>) -> Self {
        let mut setup =
            Setup::new::<G>(Mode::for_company::<G>().name, 8, 1).expect("it takes eight");
        for (seat, player) in Seat::all(peers).zip(&mut setup.players) {
            player.key = Some(simulated_identity(seat.into()).key());
        }
        let options = Options::default().with_frame_limit(Frame(seconds * G::TICK_RATE));
        let bot = |game: &G, seat| game.bot(seat, BotLevel::Normal, 1);
        let mut simulator =
            Simulator::new(&setup, options, profile, bot).expect("the setup is sound");
        if let Some(fault) = fault {
            simulator.plan(Fault::parse(fault, G::TICK_RATE).expect("it is a fault"));
        }
        let mut writer = ReplayWriter::create(Vec::new(), &setup).expect("memory can be written");
        let time = timed(|| {
            while let Some(peer) = simulator.step() {
                simulator.hand_out(peer, |output| {
                    if let (Output::Frame(frame), Peer(0)) = (output, peer) {
                        writer.push(frame.inputs, frame.records, &frame.reached).expect("it fits");
                    }
                });
            }
        });
        let measured =
            |peer| (simulator.measurements(peer), simulator.session(peer).stats().clone());
        let peers = setup.peers().iter().map(measured).collect();
        Self { peers, replay: std::mem::take(writer.get_mut()), time }
    }

    /// The largest figure of any peer.
    fn worst(&self, figure: impl Fn(&Measurements, &NetStats) -> f64) -> f64 {
        self.peers.iter().map(|(measured, stats)| figure(measured, stats)).fold(0.0, f64::max)
    }

    fn speed_percent(&self) -> f64 {
        100.0 / self.worst(|measured, _| measured.elapsed.div_duration_f64(measured.played))
    }
}

fn crash_freeze_ms<G: Game>() -> f64 {
    let played = Played::new::<G>(8, Profile::Internet, 30, Some("kill:3@0:20"));
    played.worst(|measured, _| measured.longest_freeze.as_secs_f64() * 1000.0)
}

pub(crate) fn report(card: &mut Scorecard) {
    card.print_line(format_args!(
        "\nThe shooter: eight seats in one part at 60 Hz, for {MINUTES} minutes"
    ));
    let play = |peers, profile| Played::new::<Shooter>(peers, profile, 60 * MINUTES, None);
    let (hosted, awful, usual) =
        (play(2, Profile::Internet), play(8, Profile::Awful), play(8, Profile::Internet));
    let minutes = f64::from(MINUTES);
    let stalls = awful.worst(|_, stats| stats.stalls as f64 / minutes);
    let depth = usual.worst(|_, stats| stats.rollback_depth(50).into());
    let delay = usual.worst(|_, stats| stats.max_input_delay.into());
    let replay_kb = usual.replay.len() as f64 / 1000.0 / minutes;
    let tick_us = usual.time.as_secs_f64() * 1e6 / (8.0 * minutes * 60.0 * 60.0);
    let mut seekable = Replay::from_bytes(usual.replay)
        .ok()
        .and_then(|it| SeekableReplay::<Shooter>::new(it).ok());
    let seekable = seekable.as_mut().expect("a peer has recorded it");
    let indexing_s = timed(|| while seekable.index(|_, _| ()) {}).as_secs_f64() * 30.0 / minutes;

    card.figure(
        "action_hosted_speed",
        "Speed when the host runs six bots, %",
        hosted.speed_percent(),
        99.5..,
    );
    card.figure("action_awful_speed", "Speed under awful, %", awful.speed_percent(), 99.0..);
    card.figure("action_awful_stalls", "Stalls a minute under awful", stalls, ..=5.0);
    card.figure("action_median_rollback", "Median rollback under internet, frames", depth, ..=4.0);
    card.figure("action_input_delay", "Input delay under internet, frames", delay, ..=3.0);
    card.figure("action_replay_kb", "Replay, kB a minute", replay_kb, ..=100.0);
    card.figure(
        "action_crash_ms",
        "The others' freeze when one crashes, ms",
        crash_freeze_ms::<Shooter>(),
        ..=700.0,
    );
    card.figure("gemtd_crash_ms", "The same in Gem TD, ms", crash_freeze_ms::<GemTd>(), ..=400.0);
    card.figure(
        "action_tick_us",
        "A peer's tick with its bot and its simulated links, µs",
        tick_us,
        ..,
    );
    card.figure(
        "action_indexing_s",
        "Indexing 30 minutes, as a late spectator must, s",
        indexing_s,
        ..=2.0,
    );
}
