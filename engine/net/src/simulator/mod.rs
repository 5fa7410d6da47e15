//! Runs every peer of a match in one thread, on a simulated network and simulated clocks.

mod network;

use std::time::Duration;

use gemlock_core::{Bot, Frame, Game, Rng, Seat, Setup, SetupError};

use self::network::Network;
pub use self::network::Profile;
use crate::{Options, Session};

/// Peers start within this long of each other.
const START_SPREAD_US: u32 = 250_000;

/// A peer's clock is up to so many millionths fast or slow, which is a poor crystal.
const DRIFT_PPM: u32 = 200;

const MILLION: u64 = 1_000_000;

/// Keeps the network's chance apart from the streams that games take from the same seed.
const RNG_STREAM: u64 = u64::from_be_bytes(*b"\0network");

/// One [`Session`] a seat, each with its own state, bot and clock. Equal arguments give equal runs.
///
/// Call [`step`](Self::step) until it returns `None`. After each, take the final frames from the
/// [`session_mut`](Self::session_mut) that it names.
pub struct Simulator<G: Game> {
    peers: Vec<Peer<G>>,
    network: Network,
    now_us: u64,
    datagram: Vec<u8>,
}

struct Peer<G: Game> {
    session: Session<G>,
    bot: Option<Box<dyn Bot<G>>>,
    start_us: u64,
    /// The microseconds that its clock counts in a true second.
    rate: u64,
    /// When it next runs, unless it has closed.
    wake_us: Option<u64>,
    /// The furthest frame that it has shown, and when it first did.
    shown: (Frame, u64),
    measurements: Measurements,
}

/// What one peer went through, in simulated time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Measurements {
    /// The payload of all its datagrams.
    pub bytes_sent: u64,
    /// How many datagrams it refused. Sound peers send none such, however late they arrive.
    pub refused_datagrams: u64,
    /// The time from its first tick to its last.
    pub running: Duration,
    /// The longest that a frame was overdue, counting only waits of half a tick or more.
    pub longest_freeze: Duration,
    /// The match time that it showed, from its first step on.
    pub played: Duration,
    /// How long that took. At full speed it equals `played`.
    pub elapsed: Duration,
}

impl<G: Game> Simulator<G> {
    /// The peers before their first tick. `bot` is asked once for each seat; a seat without one is
    /// played through its session. The network's chance comes from the setup's seed.
    pub fn new(
        setup: &Setup,
        options: Options,
        profile: Profile,
        mut bot: impl FnMut(&G, Seat) -> Option<Box<dyn Bot<G>>>,
    ) -> Result<Self, SetupError> {
        let mut rng = Rng::new(setup.seed, RNG_STREAM);
        let peer = |seat| {
            let session = Session::new(setup, seat, options, Duration::ZERO)?;
            let start_us = rng.below(START_SPREAD_US).into();
            Ok(Peer {
                bot: bot(session.world().game(), seat),
                session,
                start_us,
                rate: MILLION - u64::from(DRIFT_PPM) + u64::from(rng.below(2 * DRIFT_PPM + 1)),
                wake_us: Some(start_us),
                shown: (Frame(0), 0),
                measurements: Measurements::default(),
            })
        };
        // A setup without players still builds one session, which refuses it.
        let peers = Seat::all(setup.players.len().max(1)).map(peer);
        let peers = peers.collect::<Result<_, SetupError>>()?;
        Ok(Self { peers, network: Network::new(profile, rng), now_us: 0, datagram: Vec::new() })
    }

    /// Runs the next tick of any peer and says whose it was. `None` once all have closed.
    pub fn step(&mut self) -> Option<Seat> {
        let wakes = self.peers.iter().zip(Seat::all(self.peers.len()));
        let (now_us, seat) = wakes.filter_map(|(peer, seat)| Some((peer.wake_us?, seat))).min()?;
        self.now_us = now_us;
        let peer = &mut self.peers[seat.index()];
        while let Some(datagram) = self.network.receive(now_us, seat) {
            let verdict = peer.session.receive(datagram.from, &datagram.bytes);
            peer.measurements.refused_datagrams += u64::from(verdict.is_err());
        }
        peer.tick(now_us);
        while let Some(to) = peer.session.poll_transmit(&mut self.datagram) {
            peer.measurements.bytes_sent += self.datagram.len() as u64;
            self.network.send(now_us, seat, to, &self.datagram);
        }
        Some(seat)
    }

    /// The simulated time.
    pub fn now(&self) -> Duration {
        Duration::from_micros(self.now_us)
    }

    /// A seat's peer.
    pub fn session(&self, seat: Seat) -> &Session<G> {
        &self.peers[seat.index()].session
    }

    /// A seat's peer, to take its final frames or to give it commands.
    pub fn session_mut(&mut self, seat: Seat) -> &mut Session<G> {
        &mut self.peers[seat.index()].session
    }

    /// What a seat's peer has gone through so far.
    pub fn measurements(&self, seat: Seat) -> Measurements {
        self.peers[seat.index()].measurements
    }

    /// Stops a peer's process for a while from now. Its datagrams wait for it.
    pub fn hang(&mut self, seat: Seat, duration: Duration) {
        let until_us = self.after(duration);
        let wake_us = &mut self.peers[seat.index()].wake_us;
        *wake_us = wake_us.map(|wake_us| wake_us.max(until_us));
    }

    /// Loses all that one peer sends to another for a while from now.
    pub fn cut(&mut self, from: Seat, to: Seat, duration: Duration) {
        self.network.cut(from, to, self.after(duration));
    }

    /// A day is longer than any peer waits, and keeps the clocks' arithmetic within 64 bits.
    fn after(&self, duration: Duration) -> u64 {
        self.now_us + duration.min(Duration::from_secs(24 * 60 * 60)).as_micros() as u64
    }
}

impl<G: Game> Peer<G> {
    fn tick(&mut self, now_us: u64) {
        if let Some(bot) = &mut self.bot {
            self.session.consult(bot.as_mut());
        }
        self.session.tick(Duration::from_micros((now_us - self.start_us) * self.rate / MILLION));
        self.wake_us = self.session.next_tick().map(|due| {
            let due_us = due.as_nanos().div_ceil(1000) as u64;
            now_us.max(self.start_us + (due_us * MILLION).div_ceil(self.rate))
        });
        self.measure(now_us);
    }

    fn measure(&mut self, now_us: u64) {
        self.measurements.running = Duration::from_micros(now_us - self.start_us);
        let (frame, (shown, since_us)) = (self.session.world().frame(), self.shown);
        if frame <= shown {
            return;
        }
        self.shown = (frame, now_us);
        if shown == Frame(0) {
            return;
        }
        let period = Duration::from_secs(1) / G::TICK_RATE;
        let waited = Duration::from_micros(now_us - since_us);
        let Measurements { longest_freeze, played, elapsed, .. } = &mut self.measurements;
        *played += period * (frame - shown);
        *elapsed += waited;
        if waited >= period * 3 / 2 {
            *longest_freeze = (waited - period).max(*longest_freeze);
        }
    }
}
