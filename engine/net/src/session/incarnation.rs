//! Tells the runs of one identity's program apart, without a wall clock.
//!
//! A run is named by its life: a count of restarts in the upper 16 bits, and a nonce in the lower, so
//! that two copies of one folder differ. A restarted run signs its life. Peers show that proof to any
//! lower life that they hear, which then either takes a higher one or, if it is the older run, ends.

use std::time::Duration;

use gemlock_core::{Game, Hash, Peer};

use super::Session;
use crate::message::{Message, Restart};
use crate::notice::End;
use crate::timers::NEW_INCARNATION_TIME;

const PURPOSE: &str = "gemlock 1 restart";
const NONCE_BITS: u32 = 16;

#[derive(Default)]
pub(super) struct Incarnation {
    /// Ours, unless this is the first run.
    restart: Option<Restart>,
    /// When this run first heard a peer.
    first_contact: Option<Duration>,
    has_been_member: bool,
}

impl<G: Game> Session<G> {
    /// Takes the life that follows another.
    pub(super) fn succeed(&mut self, incarnation: u32, nonce: u32) {
        let count = ((incarnation >> NONCE_BITS) + 1).min(u16::MAX.into());
        self.incarnation = count << NONCE_BITS | nonce & u32::from(u16::MAX);
        let signature = self.identity.sign(PURPOSE, &self.restart_digest(self.incarnation).0);
        self.restarts.restart = Some(Restart { incarnation: self.incarnation, signature });
        self.vote.is_unsaved = true;
    }

    pub(super) fn hear_restart(&mut self, peer: Peer, restart: Restart) {
        let Some(key) = self.setup.key_of(peer) else { return };
        let known = match peer == self.me {
            true => self.incarnation,
            false => self.links[peer].restart.map_or(0, |known| known.incarnation),
        };
        let digest = self.restart_digest(restart.incarnation);
        if restart.incarnation <= known || !key.verifies(PURPOSE, &digest.0, &restart.signature) {
            return;
        }
        match peer == self.me {
            true => self.meet_higher_life(restart.incarnation),
            false => self.links[peer].restart = Some(restart),
        }
    }

    /// Notes that this run has had a part in the match, and checks that no other is the member now.
    pub(super) fn watch_incarnation(&mut self) {
        if !self.links.received_within(Duration::MAX).is_empty() {
            self.restarts.first_contact.get_or_insert(self.links.now);
        }
        self.restarts.has_been_member |= self.is_member();
        let admitted = self.epoch.history[self.me.index()].incarnation;
        if admitted > self.incarnation {
            self.meet_higher_life(admitted);
        }
    }

    /// Sends a peer the proof of our own restart and, if an older run of it has spoken, of its own.
    pub(super) fn send_restarts(&mut self, peer: Peer) {
        if let Some(own) = self.restarts.restart.filter(|_| !self.is_member()) {
            self.send(peer, Message::Restart(self.me, own));
        }
        let link = &mut self.links[peer];
        if let Some(theirs) = link.restart.filter(|_| std::mem::take(&mut link.has_older_run)) {
            self.send(peer, Message::Restart(peer, theirs));
        }
    }

    /// A run that has only just come has lost its count, or has it from an old copy of the folder.
    fn meet_higher_life(&mut self, incarnation: u32) {
        let Incarnation { restart, first_contact, has_been_member } = self.restarts;
        let is_recent =
            first_contact.is_none_or(|since| self.links.now < since + NEW_INCARNATION_TIME);
        if restart.is_some() && is_recent && !has_been_member {
            self.succeed(incarnation, self.incarnation);
        } else {
            self.close(End::Superseded);
            self.closing.is_closed = true;
        }
    }

    fn restart_digest(&self, incarnation: u32) -> Hash {
        Hash::of(&(self.setup.match_id, incarnation))
    }
}
