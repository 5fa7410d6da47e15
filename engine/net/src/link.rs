//! What one peer knows of the others: whether it hears them, what they say of themselves, and what
//! they have cost it.

use std::ops::{Index, IndexMut};
use std::time::Duration;

use gemlock_core::{Frame, MAX_PEERS, Peer, Peers};

use crate::RateLimit;
use crate::message::{Audit, Decision, Restart, Status};
use crate::notice::Trouble;
use crate::pacing::Advantage;
use crate::packet::cost;
use crate::timers::{DETOUR_TIMEOUT, MAX_STALLS, OTHER_EPOCH_TIMEOUT, SILENCE_TIMEOUT};

/// The [`cost`] of what we look at from a peer in a tick. Twice as much can be saved up.
const RECEIVED_PER_TICK: u32 = 96;

pub(crate) struct Links {
    me: Peer,
    pub(crate) others: Peers,
    links: [Link; MAX_PEERS],
    limits: [RateLimit; MAX_PEERS],
    /// The length of our ticks so far.
    pub(crate) now: Duration,
    /// How long a peer that was never heard does not count as silent.
    grace: Duration,
    /// Goes round, so that a peer that swallows what it should pass on delays only its share.
    detours: usize,
}

#[derive(Default)]
pub(crate) struct Link {
    /// Its newest word, by any way.
    pub(crate) status: Status,
    received_at: Option<Duration>,
    received_directly_at: Option<Duration>,

    pub(crate) advantage: Advantage,
    /// Whether we hold its signature under two different inputs for one frame.
    pub(crate) has_equivocated: bool,
    pub(crate) trouble: Option<Trouble>,
    /// How long it has stalled us, less what is forgiven.
    pub(crate) stalls: Duration,
    pub(crate) dropped_at: Duration,
    /// Whether the run of its program that is the member last said that it gives up.
    pub(crate) has_resigned: bool,
    /// Whether it was still in the game when it was last heard.
    pub(crate) was_contender: bool,
    /// The newest run of its program that we have proof of.
    pub(crate) restart: Option<Restart>,
    /// Whether an older run has spoken since our last tick, and is to be shown that proof.
    pub(crate) has_older_run: bool,
    /// The rest starts afresh in each epoch.
    pub(crate) current: Current,
}

#[derive(Default)]
pub(crate) struct Current {
    // These three are the word of its newest message.
    pub(crate) acknowledged: Frame,
    pub(crate) confirmed: Frame,
    pub(crate) wanted: Option<Frame>,

    pub(crate) audit: Option<Audit>,
    /// For each kind of parcel, how many it has had and when it may have the next.
    pub(crate) parcels: [crate::rate_limit::Backoff; 2],
    /// For how long it has been heard playing, but not in our epoch.
    pub(crate) estranged_for: Duration,
    /// The decree without a majority by which it has left this epoch.
    pub(crate) fork: Option<Box<Decision>>,
}

impl Current {
    pub(crate) fn at(start: Frame) -> Self {
        Self { acknowledged: start, confirmed: start, ..Self::default() }
    }
}

impl Links {
    pub(crate) fn new(
        me: Peer,
        peers: Peers,
        grace: Duration,
        start: Frame,
        period: Duration,
    ) -> Self {
        let link = |_| Link { current: Current::at(start), ..Link::default() };
        let (others, links) = (peers.without(me), std::array::from_fn(link));
        let limits = [RateLimit::new(RECEIVED_PER_TICK, period, 2 * RECEIVED_PER_TICK); _];
        Self { me, others, links, limits, now: Duration::ZERO, grace, detours: 0 }
    }

    /// Starts a tick. `stalling` are the peers that the last one waited for in vain.
    pub(crate) fn advance(&mut self, period: Duration, stalling: Peers) {
        self.now += period;
        self.detours += 1;
        for peer in self.others.iter() {
            let link = &mut self[peer];

            link.stalls = match stalling.contains(peer) {
                true => (link.stalls + period).min(MAX_STALLS),
                false => link.stalls.saturating_sub(period / 10),
            };
        }
    }

    /// Says whether a peer may have us look at a datagram.
    pub(crate) fn charge(&mut self, peer: Peer, bytes: usize) -> bool {
        self.limits[peer.index()].take_many(self.now, cost(bytes))
    }

    /// Takes in a status, and says whether it is the newest.
    pub(crate) fn on_status(&mut self, peer: Peer, status: Status, is_direct: bool) -> bool {
        let now = Some(self.now);
        let link = &mut self[peer];
        if is_direct {
            link.received_directly_at = now;
        }
        let is_newest =
            (status.incarnation, status.tick) > (link.status.incarnation, link.status.tick);
        if is_newest {
            (link.status, link.received_at) = (status, now);
        }
        is_newest
    }

    pub(crate) fn received_within(&self, time: Duration) -> Peers {
        self.others.filter(|peer| self.is_within(self[peer].received_at, time))
    }

    pub(crate) fn received_directly(&self) -> Peers {
        self.others.filter(|peer| self.is_within(self[peer].received_directly_at, DETOUR_TIMEOUT))
    }

    pub(crate) fn is_silent(&self, peer: Peer) -> bool {
        self[peer].received_at.map_or(self.now >= self.grace, |at| self.now - at >= SILENCE_TIMEOUT)
    }

    pub(crate) fn silent(&self) -> Peers {
        self.others.filter(|peer| self.is_silent(peer))
    }

    /// The peers that cannot take part in this epoch: the silent, and those who have gone their own way.
    pub(crate) fn unreachable(&self) -> Peers {
        let has_left = |Current { fork, estranged_for, .. }: &Current| {
            fork.is_some() || *estranged_for >= OTHER_EPOCH_TIMEOUT
        };
        self.others.filter(|peer| self.is_silent(peer) || has_left(&self[peer].current))
    }

    /// A peer's status, if it is recent and of this epoch.
    pub(crate) fn status_in(&self, peer: Peer, epoch: u32) -> Option<&Status> {
        let link = &self[peer];
        (self.is_within(link.received_at, SILENCE_TIMEOUT) && link.status.epoch == epoch)
            .then_some(&link.status)
    }

    /// Whether a peer says that our datagrams reach it.
    pub(crate) fn receives_from_us(&self, peer: Peer) -> bool {
        self.is_within(self[peer].received_at, DETOUR_TIMEOUT)
            && self[peer].status.receives_from.contains(self.me)
    }

    /// The peer that a message should also go through, if it may not arrive by itself.
    pub(crate) fn detour_to(&self, to: Peer) -> Option<Peer> {
        if self.receives_from_us(to) {
            return None;
        }
        let is_current = self.is_within(self[to].received_at, DETOUR_TIMEOUT);
        let helpers = self.others.without(to).filter(|helper| {
            let Status { suspects, .. } = self[helper].status;
            self.receives_from_us(helper)
                && if is_current {
                    self[to].status.receives_from.contains(helper)
                } else {
                    !suspects.contains(to)
                }
        });
        helpers.iter().nth(self.detours.checked_rem(helpers.len())?)
    }

    fn is_within(&self, moment: Option<Duration>, time: Duration) -> bool {
        moment.is_some_and(|moment| self.now - moment < time)
    }
}

impl Index<Peer> for Links {
    type Output = Link;

    fn index(&self, peer: Peer) -> &Link {
        &self.links[peer.index()]
    }
}

impl IndexMut<Peer> for Links {
    fn index_mut(&mut self, peer: Peer) -> &mut Link {
        &mut self.links[peer.index()]
    }
}
