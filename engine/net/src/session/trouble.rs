//! Names who holds up the match, and whether it is their link or their machine.

use std::time::Duration;

use gemlock_core::{Game, PREDICTION_WINDOW, Peer, Peers};

use super::Session;
use crate::message::Role;
use crate::notice::{Notice, Trouble};
use crate::timers::{LINK_RECOVERY_TIME, QUIET_TIMEOUT, STALLS_TO_REPORT};

/// A peer that the match slows down for by so many frames is named.
const FRAMES_BEHIND_TO_NAME: i32 = 5;

/// A link is slow if so many of our turns are on their way there or not yet acknowledged.
const SLOW_LINK_FRAMES: u32 = PREDICTION_WINDOW / 2;

impl<G: Game> Session<G> {
    pub(super) fn name_troubles(&mut self) {
        let (now, was_ours) = (self.links.now, self.links[self.me].trouble == Some(Trouble::Link));
        if self.are_all_links_slow() {
            self.watch.poor_link_at = Some(now);
        }
        let lasting = if was_ours { LINK_RECOVERY_TIME } else { Duration::ZERO };
        let is_ours = self.watch.poor_link_at.is_some_and(|at| now <= at + lasting);
        if was_ours && !is_ours {
            self.forgive_stalls();
        }
        let mut is_blamed = is_ours && was_ours;
        for peer in self.other_members().iter() {
            let trouble = self.trouble_of(peer);
            if is_ours && trouble.is_some_and(|trouble| trouble != Trouble::Machine) {
                is_blamed = true;
            } else {
                self.name_trouble(peer, trouble);
            }
        }
        let machine = self.clock.is_overloaded().then_some(Trouble::Machine);
        self.name_trouble(self.me, machine.or(is_blamed.then_some(Trouble::Link)));
    }

    /// Forgets the stalls that we counted against the others while the fault was ours.
    fn forgive_stalls(&mut self) {
        for peer in self.links.others.iter() {
            self.links[peer].stalls = Duration::ZERO;
        }
    }

    /// It takes two other peers to tell whose end of a link is at fault.
    fn are_all_links_slow(&self) -> bool {
        let (others, sent) = (self.other_members(), self.play.streams[self.me.index()].end());
        let is_slow = |peer: Peer| sent - self.links[peer].current.acknowledged >= SLOW_LINK_FRAMES;
        let are_needed = !(others & self.active_players()).is_empty();
        others.len() >= 2 && are_needed && others.iter().all(is_slow)
    }

    fn trouble_of(&self, peer: Peer) -> Option<Trouble> {
        let (link, pacemakers) = (&self.links[peer], self.pacemakers());
        // It takes more to be named than to stay so, or the name would flicker.
        let (stalls, frames) = match link.trouble {
            Some(Trouble::Link | Trouble::Machine) => (Duration::from_nanos(1), 2),
            _ => (STALLS_TO_REPORT, FRAMES_BEHIND_TO_NAME),
        };
        let is_behind = pacemakers.contains(peer) && link.advantage.lead_frames() >= frames;
        let outvoted = self.watch.desync.map_or(Peers::NONE, |(desync, _)| desync.outvoted);
        let has_other_cause = link.status.role == Role::Faulty
            || link.status.ended().is_some()
            || link.current.fork.is_some()
            || outvoted.contains(peer);
        if !self.links.received_within(QUIET_TIMEOUT).contains(peer) {
            (self.links.now >= QUIET_TIMEOUT && pacemakers.contains(peer))
                .then_some(Trouble::Silence)
        } else if has_other_cause {
            link.trouble
        } else {
            let cause = if link.status.is_late { Trouble::Machine } else { Trouble::Link };
            // A machine that stumbled once is still the cause while it catches up.
            let cause = link.trouble.filter(|&named| named == Trouble::Machine).unwrap_or(cause);
            (is_behind || link.stalls >= stalls).then_some(cause)
        }
    }

    fn name_trouble(&mut self, peer: Peer, trouble: Option<Trouble>) {
        let before = std::mem::replace(&mut self.links[peer].trouble, trouble);
        if before == trouble {
            return;
        }
        if before == Some(Trouble::Silence) && !self.links.is_silent(peer) {
            self.notify(Notice::Returned(peer));
        }
        match trouble {
            Some(Trouble::Link) if peer == self.me => self.notify(Notice::PoorLink),
            Some(trouble) => self.notify(Notice::Trouble(peer, trouble)),
            None if before == Some(Trouble::Silence) => {}
            None => self.notify(Notice::Recovered(peer)),
        }
    }
}
