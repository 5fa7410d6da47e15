//! The link to each other peer: when we last received from it, its latest status, and how much it
//! has stalled us.

use std::time::Duration;

use gemlock_core::{Frame, MAX_PEERS, Peer, Peers};

use crate::RateLimit;
use crate::message::{Decision, MAX_SHORTAGES, Shortage, Status};
use crate::pacing::Advantage;
use crate::packet::cost;
use crate::silence::SilenceEstimator;
use crate::timers::{
    DETOUR_TIMEOUT, FIRST_CONTACT_TIME_PER_FRAME, FIRST_CONTACT_TIMEOUT, MAX_STALLS,
    OTHER_EPOCH_TIMEOUT, SILENCE_TIMEOUT,
};

/// The total [`cost`] of the datagrams that we read from one peer in a tick. A burst may be twice
/// that.
const RECEIVED_PER_TICK: u32 = 96;

pub(crate) struct Links {
    me: Peer,
    others: Peers,
    links: [Link; MAX_PEERS],
    limits: [RateLimit; MAX_PEERS],
    /// The number and the total length of our ticks so far.
    ticks: u32,
    now: Duration,
    /// Until this time, a peer that has sent us nothing yet does not count as silent.
    startup_grace: Duration,
}

#[derive(Default)]
struct Link {
    /// The peer's newest status, whether it came directly or by a detour.
    status: Status,
    received_at: Option<Duration>,
    received_directly_at: Option<Duration>,
    /// When we last received from the peer after a gap that is too long for a working link.
    returned_at: Option<Duration>,
    /// When the peer last reported that it receives from any other.
    hearing_at: Option<Duration>,
    /// When another member last supplied what the peer had signed.
    supplied_at: Option<Duration>,
    silence: SilenceEstimator,
    advantage: Advantage,
    /// How long the peer has stalled us. It decays while the peer keeps up.
    stalls: Duration,
    // The remaining fields are reset in each epoch.
    acks: Acks,
    /// How long the peer has said that it is playing without sending turns for our epoch.
    time_in_other_epoch: Duration,
    /// The decision without a majority by which the peer has left our epoch.
    fork: Option<Box<Decision>>,
}

/// What a peer's newest message says that it has, and so what we still have to send it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Acks {
    /// The first frame for which the peer has made no turn.
    pub(crate) made: Frame,
    /// The first of our turns that the peer lacks.
    pub(crate) acknowledged: Frame,
    /// The peer's last confirmed frame.
    pub(crate) confirmed: Frame,
    /// After a mismatch: the frame from which the peer wants our check of every frame.
    pub(crate) wanted: Option<Frame>,
    /// The first of our turns that the peer wants signed, to supply it to another.
    pub(crate) sign_from: Option<Frame>,
    pub(crate) shortages: [Option<Shortage>; MAX_SHORTAGES],
}

impl Links {
    /// `start` is the match's first frame, and `period` the length of a tick.
    pub(crate) fn new(me: Peer, peers: Peers, start: Frame, period: Duration) -> Self {
        let mut links = Self {
            me,
            others: peers.without(me),
            links: Default::default(),
            limits: [RateLimit::new(RECEIVED_PER_TICK, period, 2 * RECEIVED_PER_TICK); _],
            ticks: 0,
            now: Duration::ZERO,
            startup_grace: FIRST_CONTACT_TIMEOUT + FIRST_CONTACT_TIME_PER_FRAME * start.0,
        };
        links.start_epoch(start, Peers::NONE);
        links
    }

    /// After a restart the other peers are already running, so they are silent until they send.
    pub(crate) fn end_startup_grace(&mut self) {
        self.startup_grace = Duration::ZERO;
    }

    /// Starts an epoch at `cut`. The links to `new_links` also lose their measurements.
    pub(crate) fn start_epoch(&mut self, cut: Frame, new_links: Peers) {
        for peer in self.others.iter() {
            let link = &mut self.links[peer.index()];
            link.acks = Acks { made: cut, acknowledged: cut, confirmed: cut, ..Acks::default() };
            link.time_in_other_epoch = Duration::ZERO;
            link.fork = None;
            if new_links.contains(peer) {
                link.advantage = Advantage::default();
                link.stalls = Duration::ZERO;
            }
        }
    }

    /// Counts one tick, which waited in vain for `stalling`.
    pub(crate) fn advance(&mut self, period: Duration, stalling: Peers) {
        self.ticks += 1;
        self.now += period;
        for peer in self.others.iter() {
            let link = &mut self.links[peer.index()];
            link.silence.advance(period);
            link.stalls = match stalling.contains(peer) {
                true => (link.stalls + period).min(MAX_STALLS),
                false => link.stalls.saturating_sub(period / 10),
            };
        }
    }

    pub(crate) fn forgive_stalls(&mut self) {
        for link in &mut self.links {
            link.stalls = Duration::ZERO;
        }
    }

    /// Counts one tick against the members that say they are `playing`. Their turns for our epoch
    /// reset the count, so it grows only for a member that plays in another epoch.
    pub(crate) fn count_time_in_other_epoch(&mut self, playing: Peers, period: Duration) {
        for peer in self.others.iter() {
            let time = &mut self.links[peer.index()].time_in_other_epoch;
            *time = if playing.contains(peer) { *time + period } else { Duration::ZERO };
        }
    }

    pub(crate) fn on_turns_in_our_epoch(&mut self, peer: Peer) {
        self.links[peer.index()].time_in_other_epoch = Duration::ZERO;
    }

    /// Counts a datagram against its sender's rate limit. Returns whether to read it.
    pub(crate) fn charge(&mut self, peer: Peer, bytes: usize) -> bool {
        self.limits[peer.index()].take_many(self.now, cost(bytes))
    }

    /// Takes in a status, and returns whether it is the peer's newest.
    pub(crate) fn on_status(&mut self, peer: Peer, status: Status, is_direct: bool) -> bool {
        let link = &mut self.links[peer.index()];
        if is_direct {
            link.received_directly_at = Some(self.now);
        }
        let is_newest =
            (status.incarnation, status.tick) > (link.status.incarnation, link.status.tick);
        if is_newest {
            let gap = link.received_at.map(|at| self.now - at);
            link.silence.on_packet(status.sequence, gap);
            if gap.is_some_and(|gap| gap >= DETOUR_TIMEOUT) {
                link.returned_at = Some(self.now);
            }
            if !status.receives_from.is_empty() {
                link.hearing_at = Some(self.now);
            }
            link.status = status;
            link.received_at = Some(self.now);
        }
        is_newest
    }

    pub(crate) fn on_supplied(&mut self, peer: Peer) {
        self.links[peer.index()].supplied_at = Some(self.now);
    }

    /// See [`Advantage::observe`].
    pub(crate) fn observe_advantage(
        &mut self,
        peer: Peer,
        made: (Frame, Frame),
        new_frames: u32,
        theirs: i16,
    ) {
        self.links[peer.index()].advantage.observe(made, new_frames, theirs);
    }

    pub(crate) fn set_acks(&mut self, peer: Peer, acks: Acks) {
        self.links[peer.index()].acks = acks;
    }

    pub(crate) fn set_fork(&mut self, peer: Peer, fork: Decision) {
        self.links[peer.index()].fork = Some(Box::new(fork));
    }

    pub(crate) fn ticks(&self) -> u32 {
        self.ticks
    }

    pub(crate) fn now(&self) -> Duration {
        self.now
    }

    /// Every other peer in the setup, member or not.
    pub(crate) fn others(&self) -> Peers {
        self.others
    }

    /// A peer's newest status, however old.
    pub(crate) fn status(&self, peer: Peer) -> Status {
        self.link(peer).status
    }

    /// A peer's status, if it is recent and of this epoch.
    pub(crate) fn status_in(&self, peer: Peer, epoch: u32) -> Option<Status> {
        let link = self.link(peer);
        (self.is_within(link.received_at, SILENCE_TIMEOUT) && link.status.epoch == epoch)
            .then_some(link.status)
    }

    pub(crate) fn acks(&self, peer: Peer) -> Acks {
        self.link(peer).acks
    }

    pub(crate) fn advantage(&self, peer: Peer) -> &Advantage {
        &self.link(peer).advantage
    }

    pub(crate) fn stalls(&self, peer: Peer) -> Duration {
        self.link(peer).stalls
    }

    /// The decision without a majority by which a peer has left this epoch, if it has.
    pub(crate) fn fork(&self, peer: Peer) -> Option<&Decision> {
        self.link(peer).fork.as_deref()
    }

    pub(crate) fn forks(&self) -> impl Iterator<Item = &Decision> {
        self.others.iter().filter_map(|peer| self.fork(peer))
    }

    pub(crate) fn received_within(&self, time: Duration) -> Peers {
        self.others.filter(|peer| self.is_within(self.link(peer).received_at, time))
    }

    pub(crate) fn ever_received(&self) -> Peers {
        self.received_within(Duration::MAX)
    }

    /// The peers whose datagrams currently reach us without a detour.
    pub(crate) fn received_directly(&self) -> Peers {
        self.others
            .filter(|peer| self.is_within(self.link(peer).received_directly_at, DETOUR_TIMEOUT))
    }

    pub(crate) fn is_silent(&self, peer: Peer) -> bool {
        match self.link(peer).received_at {
            Some(at) => self.now - at >= SILENCE_TIMEOUT,
            None => self.now >= self.startup_grace,
        }
    }

    pub(crate) fn silent(&self) -> Peers {
        self.others.filter(|peer| self.is_silent(peer))
    }

    /// The members that have been silent, or have received from nobody, for longer than is like their
    /// link.
    pub(crate) fn lapsed(&self, members: Peers) -> Peers {
        // One of the majority that drops a peer may be a modified client.
        let witnesses = members.len() as u32 / 2;
        (self.others & members).filter(|peer| {
            let link = self.link(peer);
            link.hearing_at.is_some_and(|at| self.now - at >= link.silence.timeout(witnesses))
        })
    }

    pub(crate) fn is_lossy(&self, peer: Peer) -> bool {
        self.link(peer).silence.is_lossy()
    }

    /// Whether a peer has just been heard again after an outage.
    pub(crate) fn has_returned(&self, peer: Peer) -> bool {
        self.is_within(self.link(peer).returned_at, DETOUR_TIMEOUT)
    }

    /// Whether other members are supplying a peer's contributions.
    pub(crate) fn is_supplied(&self, peer: Peer) -> bool {
        self.is_within(self.link(peer).supplied_at, DETOUR_TIMEOUT)
    }

    /// The peers that cannot take part in this epoch, because they are silent or play in another.
    pub(crate) fn unreachable(&self) -> Peers {
        self.others.filter(|peer| {
            let link = self.link(peer);
            self.is_silent(peer)
                || link.fork.is_some()
                || link.time_in_other_epoch >= OTHER_EPOCH_TIMEOUT
        })
    }

    /// Whether a peer has just reported that our datagrams reach it directly.
    pub(crate) fn receives_from_us(&self, peer: Peer) -> bool {
        let link = self.link(peer);
        self.is_within(link.received_at, DETOUR_TIMEOUT)
            && link.status.receives_from.contains(self.me)
    }

    /// The peer that should forward a copy of a message, if the direct link may be down. The
    /// candidates take a tick each, so one that drops what it should forward delays only its share.
    pub(crate) fn detour_to(&self, to: Peer) -> Option<Peer> {
        if self.receives_from_us(to) {
            return None;
        }
        let has_recent_status = self.is_within(self.link(to).received_at, DETOUR_TIMEOUT);
        let reaches_target = |via| match has_recent_status {
            true => self.status(to).receives_from.contains(via),
            false => !self.status(via).suspects.contains(to),
        };
        let candidates =
            self.others.without(to).filter(|via| self.receives_from_us(via) && reaches_target(via));
        candidates.iter().nth((self.ticks as usize).checked_rem(candidates.len())?)
    }

    fn link(&self, peer: Peer) -> &Link {
        &self.links[peer.index()]
    }

    fn is_within(&self, moment: Option<Duration>, time: Duration) -> bool {
        moment.is_some_and(|moment| self.now - moment < time)
    }
}
