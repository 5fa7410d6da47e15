//! Tells apart the runs of the program under one identity, without a wall clock.
//!
//! Each run has an incarnation number: a count of restarts in the upper 16 bits, and a nonce in the
//! lower 16, so that two copies of one user folder differ. A restarted peer signs its number. Other
//! peers send that proof to any lower incarnation that contacts them. The receiver takes a higher
//! number if it has only just started, and otherwise ends.

use std::time::Duration;

use gemlock_core::{Hash, Identity, MAX_PEERS, Peer, Peers, Setup};

use crate::message::{Message, Restart};
use crate::timers::NEW_INCARNATION_TIME;

const PURPOSE: &str = "gemlock 1 restart";
const NONCE_BITS: u32 = 16;

pub(crate) struct Incarnations {
    me: Peer,
    /// The signed number of each peer's newest known incarnation, ours included. `None` for the
    /// first.
    newest: [Option<Restart>; MAX_PEERS],
    /// The peers of which an older incarnation has sent us a status since we last sent it the
    /// proof.
    outdated: Peers,
    /// When this incarnation first received a status.
    first_contact: Option<Duration>,
    has_been_member: bool,
}

impl Incarnations {
    pub(crate) fn new(me: Peer) -> Self {
        let (newest, outdated) = ([None; _], Peers::NONE);
        Self { me, newest, outdated, first_contact: None, has_been_member: false }
    }

    /// This incarnation's number.
    pub(crate) fn own(&self) -> u32 {
        self.number_of(self.me)
    }

    /// Takes and signs a number above `previous`.
    pub(crate) fn follow(&mut self, previous: u32, nonce: u32, setup: &Setup, identity: &Identity) {
        let count = ((previous >> NONCE_BITS) + 1).min(u16::MAX.into());
        let incarnation = count << NONCE_BITS | nonce & u32::from(u16::MAX);
        let signature = identity.sign(PURPOSE, &digest(setup, incarnation).0);
        self.newest[self.me.index()] = Some(Restart { incarnation, signature });
    }

    pub(crate) fn tick(&mut self, now: Duration, has_contact: bool, is_member: bool) {
        if has_contact {
            self.first_contact.get_or_insert(now);
        }
        self.has_been_member |= is_member;
    }

    pub(crate) fn on_status(&mut self, peer: Peer, incarnation: u32) {
        if incarnation < self.number_of(peer) {
            self.outdated = self.outdated.with(peer);
        }
    }

    /// Checks a proof of a restart. Returns `true` if it shows a higher incarnation of this peer.
    pub(crate) fn on_restart(&mut self, setup: &Setup, peer: Peer, restart: Restart) -> bool {
        let is_newer = setup.key_of(peer).is_some_and(|key| {
            restart.incarnation > self.number_of(peer)
                && key.verifies(PURPOSE, &digest(setup, restart.incarnation).0, &restart.signature)
        });
        if is_newer && peer != self.me {
            self.newest[peer.index()] = Some(restart);
        }
        is_newer && peer == self.me
    }

    /// Whether this is the newest incarnation even if it meets a higher number. One that has just
    /// been restarted may have lost its count, or have read it from an old copy of the folder.
    pub(crate) fn is_just_restarted(&self, now: Duration) -> bool {
        self.newest[self.me.index()].is_some()
            && self.first_contact.is_none_or(|since| now < since + NEW_INCARNATION_TIME)
            && !self.has_been_member
    }

    /// The proofs to send to a peer: ours until we are a member, and its own if it is outdated.
    pub(crate) fn proofs_for(&mut self, peer: Peer, is_member: bool) -> [Option<Message>; 2] {
        let proofs = [(self.me, !is_member), (peer, self.outdated.contains(peer))];
        self.outdated = self.outdated.without(peer);
        proofs.map(|(of, is_due)| {
            self.newest[of.index()].filter(|_| is_due).map(|proof| Message::Restart(of, proof))
        })
    }

    fn number_of(&self, peer: Peer) -> u32 {
        self.newest[peer.index()].map_or(0, |restart| restart.incarnation)
    }
}

fn digest(setup: &Setup, incarnation: u32) -> Hash {
    Hash::of(&(setup.match_id, incarnation))
}
