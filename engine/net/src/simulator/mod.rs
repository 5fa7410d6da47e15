//! Runs every peer of a match in one thread, on a simulated network and simulated clocks.

mod conditions;
mod fault;
pub(crate) mod liars;
mod network;
mod node;

use std::time::Duration;

use gemlock_core::{
    Bot, FieldError, Frame, Game, Identity, MAX_PEERS, Peer, Peers, Rng, Seat, Setup,
};

pub use self::conditions::{Conditions, ConditionsError, Profile};
pub use self::fault::{Corruption, Fault, FaultError, FaultKind};
use self::liars::{MessageFilter, Starvation, equivocation, forgery};
use self::network::Network;
pub use self::node::Measurements;
use self::node::{MILLION, Node};
use crate::schedule::schedule_delay;
use crate::{Driver, End, InputDelay, Options, Output, PacketError, Session, SessionError};

/// Peers start within this long of each other.
const START_SPREAD_US: u32 = 250_000;

/// A peer's clock is up to this many millionths fast or slow, as a poor crystal is.
const DRIFT_PPM: u32 = 200;

/// The duration of a permanent fault. It is longer than any match, and keeps the clocks' arithmetic
/// in 64 bits.
const FOREVER_US: u64 = 100 * 24 * 60 * 60 * MILLION;

/// Keeps the network's randomness apart from the streams that games take from the same seed.
const RNG_STREAM: u64 = u64::from_be_bytes(*b"\0network");

/// The identity of a simulated peer. Anyone can sign with it, so its signatures prove nothing.
pub fn simulated_identity(peer: Peer) -> Identity {
    Identity::from_secret(blake3::derive_key("gemlock 1 simulated peer", &[peer.0]))
}

type BotMaker<G> = Box<dyn FnMut(&G, Seat) -> Option<Box<dyn Bot<G>>>>;

/// One [`Session`] a peer, each with its own state, bot and clock. Equal arguments give equal runs.
///
/// [`Plan`](Self::plan) any faults, and call [`step`](Self::step) until it returns `None`. After
/// each, [`hand_out`](Self::hand_out) what the peer that it names has given. A peer that was
/// restarted hands its frames out from frame 0 again.
///
/// Each peer is run by the [`Driver`] of real matches. It claims a win as soon as it can, and keeps
/// its result ready for as long as another peer may come for it.
pub struct Simulator<G: Game> {
    setup: Setup,
    options: Options,
    input_delay: InputDelay,
    bot: BotMaker<G>,
    nodes: [Option<Node<G>>; MAX_PEERS],
    /// The faults to come, the next one last.
    faults: Vec<Fault>,
    corruptions: Vec<Corruption>,
    network: Network,
    now_us: u64,
    /// When the last temporary fault so far is over.
    faults_end_us: u64,
    datagram: Vec<u8>,
}

impl<G: Game> Simulator<G> {
    /// Creates the peers, before their first tick. The setup's keys must be those of
    /// [`simulated_identity`]. `bot` is called whenever a player's program starts; a seat that gets
    /// no bot is played through its session. The network's randomness comes from the setup's seed.
    pub fn new(
        setup: &Setup,
        options: Options,
        network: impl Into<Conditions>,
        mut bot: impl FnMut(&G, Seat) -> Option<Box<dyn Bot<G>>> + 'static,
    ) -> Result<Self, SessionError> {
        let (mut rng, mut nodes) = (Rng::new(setup.seed, RNG_STREAM), <[_; MAX_PEERS]>::default());
        for peer in setup.peers().iter() {
            let session = Session::new(setup, simulated_identity(peer), options, Duration::ZERO)?;
            let start_us = rng.below(START_SPREAD_US).into();
            nodes[peer.index()] = Some(Node {
                driver: Driver::new(peer.seat().and_then(|seat| bot(session.world().game(), seat))),
                session,
                disk: None,
                start_us,
                rate: MILLION - u64::from(DRIFT_PPM) + u64::from(rng.below(2 * DRIFT_PPM + 1)),
                wake_us: Some(start_us),
                slow_until_us: 0,
                pause_us: None,
                resume_us: None,
                filter: None,
                shown: None,
                measurements: Measurements::default(),
            });
        }
        Ok(Self {
            setup: setup.clone(),
            options,
            input_delay: InputDelay::Auto,
            bot: Box::new(bot),
            nodes,
            faults: Vec::new(),
            corruptions: Vec::new(),
            network: Network::new(network.into(), rng),
            now_us: 0,
            faults_end_us: 0,
            datagram: Vec::new(),
        })
    }

    /// Sets every player's input delay, also after a restart.
    pub fn set_input_delay(&mut self, delay: InputDelay) {
        self.input_delay = delay;
        self.nodes.iter_mut().flatten().for_each(|node| node.session.set_input_delay(delay));
    }

    /// Adds a fault. It happens at once if its time has passed, and never if it names a peer that
    /// the match lacks.
    pub fn plan(&mut self, fault: Fault) {
        if (fault.kind.peers() - self.setup.peers()).is_empty() {
            let place = self.faults.partition_point(|later| later.at > fault.at);
            self.faults.insert(place, fault);
        }
    }

    /// Plants a fault in a peer's state. It is ignored if the match has no such peer.
    pub fn corrupt(&mut self, corruption: Corruption) -> Result<(), FieldError> {
        if let Some(Some(node)) = self.nodes.get_mut(corruption.peer.index()) {
            node.session.corrupt(corruption.frame, &corruption.field)?;
            self.corruptions.push(corruption);
        }
        Ok(())
    }

    /// Runs the next tick of any peer, and returns that peer. `None` once all have closed or died.
    pub fn step(&mut self) -> Option<Peer> {
        let (now_us, peer) = loop {
            let wakes = self.nodes.iter().flatten();
            let next = wakes.filter_map(|node| Some((node.wake_us?, node.session.peer()))).min();
            let is_due =
                |fault: &mut Fault| next.is_none_or(|(at_us, _)| to_us::<G>(fault.at) <= at_us);
            match self.faults.pop_if(is_due) {
                Some(fault) => self.inject(fault),
                None => break next.filter(|&(at_us, _)| at_us < FOREVER_US)?,
            }
        };
        self.now_us = now_us;
        let node = self.nodes[peer.index()].as_mut()?;
        while let Some(arrival) = self.network.receive(now_us, peer) {
            let result = match arrival.is_transfer {
                true => node.session.receive_parcel(arrival.from, &arrival.bytes),
                false => node.session.receive(arrival.from, &arrival.bytes),
            };
            // The datagrams that pile up during a hang exceed the rate limit, which is nobody's
            // fault.
            let is_invalid = result.is_err_and(|error| error != PacketError::Flood);
            node.measurements.refused_datagrams += u64::from(is_invalid);
        }
        node.tick(now_us);
        while let Some(to) = node.session.poll_transmit(&mut self.datagram) {
            node.count_sent(&self.datagram);
            self.network.send(now_us, peer, to, &self.datagram);
        }
        while let Some((to, parcel)) = node.session.poll_parcel() {
            node.count_sent(&parcel);
            self.network.send_transfer(now_us, peer, to, parcel);
        }
        self.close_finished();
        Some(peer)
    }

    /// Passes on what a peer has given since the last call, as a real match's driver does.
    ///
    /// # Panics
    ///
    /// If the match has no such peer.
    pub fn hand_out(&mut self, peer: Peer, mut take: impl FnMut(Output<'_>)) {
        let Node { driver, session, .. } = self.node_mut(peer);
        while driver.hand_out(session, usize::MAX, &mut take) {}
    }

    /// The simulated time.
    pub fn now(&self) -> Duration {
        Duration::from_micros(self.now_us)
    }

    /// A peer's session, or its last if it was killed.
    ///
    /// # Panics
    ///
    /// If the match has no such peer. So do the next two.
    pub fn session(&self, peer: Peer) -> &Session<G> {
        &self.node(peer).session
    }

    /// A peer's session, to give it commands.
    pub fn session_mut(&mut self, peer: Peer) -> &mut Session<G> {
        &mut self.node_mut(peer).session
    }

    /// A peer's measurements so far.
    pub fn measurements(&self, peer: Peer) -> Measurements {
        self.node(peer).measurements
    }

    /// Drops everything that the peers in `from` send to those in `to`, for a while from now.
    pub(crate) fn cut(&mut self, from: Peers, to: Peers, duration: Duration) {
        let until_us = self.now_us + duration.as_micros().min(FOREVER_US.into()) as u64;
        for from in from.iter() {
            for to in to.iter() {
                self.network.cut(from, to, until_us);
            }
        }
    }

    /// Makes a peer a modified client or, with `None`, a correct one again.
    pub(crate) fn modify(&mut self, peer: Peer, filter: Option<MessageFilter>) {
        self.node_mut(peer).filter = filter;
    }

    #[cfg(test)]
    pub(crate) fn disk(&self, peer: Peer) -> Option<&[u8]> {
        self.node(peer).disk.as_deref()
    }

    /// Closes every session once no peer can come back for the result any more.
    fn close_finished(&mut self) {
        let may_come = |node: &Node<G>| {
            node.session.end().is_none() && node.wake_us.is_some_and(|us| us < FOREVER_US)
        };
        let are_faults_over = self.faults.is_empty() && self.now_us >= self.faults_end_us;
        if are_faults_over && !self.nodes.iter().flatten().any(may_come) {
            self.nodes.iter_mut().flatten().for_each(|node| node.session.leave());
        }
    }

    fn inject(&mut self, Fault { kind, at, duration }: Fault) {
        self.now_us = self.now_us.max(to_us::<G>(at).min(FOREVER_US));
        let duration_us = duration.map_or(FOREVER_US, to_us::<G>).min(FOREVER_US);
        let (lasting, until_us) = (Duration::from_micros(duration_us), self.now_us + duration_us);
        if duration.is_some() {
            self.faults_end_us = self.faults_end_us.max(until_us);
        }
        let (named, rest) = (kind.peers(), self.setup.peers() - kind.peers());
        match kind {
            FaultKind::Kill(peer) => self.node_mut(peer).wake_us = None,
            // A peer whose session has ended cannot rejoin, unless it left or lost contact.
            FaultKind::Rejoin(peer) if self.session(peer).end().is_none_or(End::allows_return) => {
                self.restart(peer);
            }
            FaultKind::Rejoin(_) => {}
            FaultKind::Quit(peer) => self.session_mut(peer).leave(),
            FaultKind::Surrender(peer) => {
                if let Some(command) = G::surrender() {
                    // Bots wait for each command's effect, so the queue has room.
                    let _ = self.session_mut(peer).submit(&command);
                }
            }
            FaultKind::Lag(peer) => self.network.lag(peer, self.now_us..until_us),
            FaultKind::Hang(peer) => {
                let wake_us = &mut self.node_mut(peer).wake_us;
                *wake_us = wake_us.map(|wake_us| wake_us.max(until_us));
            }
            FaultKind::Mute(_) => self.cut(named, rest, lasting),
            FaultKind::Deaf(_) => self.cut(rest, named, lasting),
            FaultKind::Cut(..) => self.cut(named, named, lasting),
            FaultKind::Split(_) => {
                self.cut(named, rest, lasting);
                self.cut(rest, named, lasting);
            }
            FaultKind::Slow(peer) => self.node_mut(peer).slow_until_us = until_us,
            FaultKind::Pause(peer) => {
                let node = self.node_mut(peer);
                node.pause_us = node.session.pause().ok().map(|()| duration_us).or(node.pause_us);
            }
            FaultKind::Starve(liar, victim) => {
                let (way, signs) = Starvation::draw(&mut Rng::new(self.setup.seed, at.into()));
                self.modify(liar, Some(way.filter(victim, signs, duration.unwrap_or(u32::MAX))));
            }
            FaultKind::Forge(peer) => self.modify(peer, Some(forgery::<G>(rest))),
            FaultKind::Equivocate(peer) => {
                let victims = rest.iter().take((rest.len() / 3).max(1)).collect();
                // The turns before this frame may already have been sent unaltered.
                let first = self.session(peer).confirmed().frame + schedule_delay::<G>();
                let frames = first..duration.map_or(Frame::LIMIT, |frames| first + frames);
                self.modify(peer, peer.seat().map(|seat| equivocation::<G>(seat, frames, victims)));
            }
        }
    }

    /// Restarts a peer with an empty folder, whether its match has ended or not.
    #[cfg(test)]
    pub(crate) fn reinstall(&mut self, peer: Peer) {
        self.node_mut(peer).disk = None;
        self.restart(peer);
    }

    fn restart(&mut self, peer: Peer) {
        let Self { setup, options, bot, nodes, corruptions, network, now_us, .. } = self;
        let node = nodes[peer.index()].as_mut().expect("the fault was checked");
        let (identity, now) = (simulated_identity(peer), node.time(*now_us));
        let (nonce, reached) = (now.as_millis() as u32, node.session.confirmed().frame);
        node.session = Session::new(setup, identity, *options, now)
            .and_then(|new| new.restarted(node.disk.as_deref(), nonce))
            .expect("it started before");
        for fault in corruptions.iter().filter(|fault| fault.peer == peer && fault.frame > reached)
        {
            node.session.corrupt(fault.frame, &fault.field).expect("it was planted before");
        }
        node.session.set_input_delay(self.input_delay);
        let game = node.session.world().game();
        node.driver = Driver::new(peer.seat().and_then(|seat| bot(game, seat)));
        node.wake_us = Some(node.start_us.max(*now_us));
        node.shown = None;
        network.clear_inbox(peer);
    }

    fn node(&self, peer: Peer) -> &Node<G> {
        self.nodes[peer.index()].as_ref().expect("the match has that peer")
    }

    fn node_mut(&mut self, peer: Peer) -> &mut Node<G> {
        self.nodes[peer.index()].as_mut().expect("the match has that peer")
    }
}

fn to_us<G: Game>(ticks: u32) -> u64 {
    u64::from(ticks) * MILLION / u64::from(G::TICK_RATE)
}
