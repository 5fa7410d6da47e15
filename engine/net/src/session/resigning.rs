//! Makes a surrender count even if its command never reaches a final frame.
//!
//! A peer says in its status that it gives up. If it is dropped before the command is final, or the
//! match is paused so that no command travels, a motion gives up for it. It stores that too, so
//! a restart takes no surrender back.

use gemlock_core::{Command, Game, Peer, Peers};

use super::Session;
use crate::epoch::{ViewChange, surrender};
use crate::message::Resignation;
use crate::paxos::Round;

impl<G: Game> Session<G> {
    pub(super) fn note_submitted(&mut self, command: Command) {
        if self.resignation.is_none() && Some(command) == surrender::<G>() {
            self.resignation = Some(Resignation::Submitted);
            self.vote.is_unsaved = true;
        }
    }

    pub(super) fn tend_resignation(&mut self) {
        let Some((seat, command)) = self.me.seat().zip(surrender::<G>()) else { return };
        let is_paused = self.paused_by().is_some();
        let is_contender = self.epoch.active_players(&self.play.schedule).contains(self.me);
        let input_queues = &mut self.play.input_queues[seat.index()];
        match self.resignation {
            Some(Resignation::Submitted) if is_paused && input_queues.cancel(command) => {
                self.resignation = Some(Resignation::Requested);
            }
            Some(Resignation::Submitted)
                if input_queues.is_settled_at(self.finality.oldest().frame()) =>
            {
                self.resignation = None;
                self.vote.is_unsaved = true;
            }
            Some(Resignation::Requested) if !is_contender => {
                self.resignation = None;
                self.vote.is_unsaved = true;
                // One who has given up does not keep the others waiting in their own pause.
                self.unpause();
            }
            _ => {}
        }
    }

    pub(super) fn has_resigned(&self, peer: Peer) -> bool {
        match peer == self.me {
            true => self.resignation.is_some(),
            false => self.links[peer].has_resigned,
        }
    }

    /// The members that ask for a motion to give up for them.
    pub(super) fn requested_resignations(&self) -> Peers {
        let asks = |peer: Peer| match peer == self.me {
            true => self.resignation == Some(Resignation::Requested),
            false => self.links[peer].status.resignation() == Some(Resignation::Requested),
        };
        let playing = self.epoch.active_players(&self.play.schedule) & self.epoch.members;
        playing.filter(|peer| self.has_resigned(peer) && asks(peer))
    }

    /// The players that a motion must give up for. A leaver's word that reached nobody but us would
    /// find no second vote, and hold up the motion.
    pub(super) fn resignations_in(&self, change: &ViewChange, round: &Round) -> Peers {
        let is_attested = |peer| {
            round.promised_by == Peers::only(self.me)
                || round.watermarks.iter().any(|(_, watermarks)| watermarks.resigned.contains(peer))
        };
        let leavers = change.leavers().filter(|peer| self.has_resigned(peer) && is_attested(peer));
        (leavers | self.requested_resignations()) & self.epoch.active_players(&change.cut.schedule)
    }
}
