//! Makes a surrender count even if its command never reaches a final frame.
//!
//! A peer says in its status that it gives up. If it is dropped before the command is final, or the
//! match is paused so that no command travels, a motion gives up for it. It stores that too, so
//! a restart takes no surrender back.

use gemlock_core::{Command, Game, Peer, Peers};

use super::Session;
use crate::epoch::{Motion, surrender};
use crate::message::Resignation;
use crate::vote::Campaign;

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
        let is_contender = self.epoch.contenders(&self.play.agenda).contains(self.me);
        let controls = &mut self.play.controls[seat.index()];
        match self.resignation {
            Some(Resignation::Submitted) if is_paused && controls.cancel(command) => {
                self.resignation = Some(Resignation::Requested);
            }
            Some(Resignation::Submitted)
                if controls.is_settled_at(self.finality.oldest().frame()) =>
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
        let playing = self.epoch.contenders(&self.play.agenda) & self.epoch.members;
        playing.filter(|peer| self.has_resigned(peer) && asks(peer))
    }

    /// The players that a motion must give up for. A leaver's word that reached nobody but us would
    /// find no second vote, and hold up the motion.
    pub(super) fn resignations_in(&self, motion: &Motion, campaign: &Campaign) -> Peers {
        let is_attested = |peer| {
            campaign.promisers == Peers::only(self.me)
                || campaign.extents.iter().any(|(_, extent)| extent.resigned.contains(peer))
        };
        let leavers = motion.leavers().filter(|peer| self.has_resigned(peer) && is_attested(peer));
        (leavers | self.requested_resignations()) & self.epoch.contenders(&motion.cut.agenda)
    }
}
