//! After a mismatch each peer is its own judge: it plays the frames again from the last proven one,
//! with empty caches. Whoever gets another state was wrong, and takes the new one. That needs no
//! vote, so it works in a duel and against a wrong majority.
//!
//! A peer that is alone has nobody to differ from, so it plays every frame twice.

use std::collections::VecDeque;
use std::time::Duration;

use gemlock_core::{FieldError, Frame, Game, Peer, Peers, World};

use super::Session;
use crate::finality::Confirmed;
use crate::message::Audit;
use crate::timers::{AUDIT_TIMEOUT, REPAIR_WINDOW};
use crate::{Cause, Desync, Notice};

/// So many repairs within [`REPAIR_WINDOW`] are borne.
const MAX_REPAIRS: usize = 3;

pub(super) struct Repairing<G: Game> {
    /// Ours, in this epoch.
    pub(super) audit: Option<Audit>,
    /// When the latest repairs were.
    recent: VecDeque<Duration>,
    /// The desync that the audits may yet mend, and since when.
    pending: Option<(Desync, Duration)>,
    /// The one too many, for which we leave.
    pub(super) last_straw: Option<Desync>,
    /// While we are alone: the state that the final frames' inputs give when they are played again.
    rebuilt: Option<World<G>>,
}

impl<G: Game> Default for Repairing<G> {
    fn default() -> Self {
        Self {
            audit: None,
            recent: VecDeque::new(),
            pending: None,
            last_straw: None,
            rebuilt: None,
        }
    }
}

impl<G: Game> Session<G> {
    /// Plants a fault: a field gains one raw unit whenever that frame is simulated, until this peer
    /// repairs itself.
    pub(crate) fn corrupt(&mut self, frame: Frame, field: &str) -> Result<(), FieldError> {
        self.play.playback.timeline.corrupt(frame, field)
    }

    /// The frames at which members' chains part from ours.
    fn dissents(&self) -> impl Iterator<Item = (Frame, Cause)> {
        self.other_members().iter().filter_map(|peer| self.finality.mismatch_with(peer))
    }

    pub(super) fn audit(&mut self) {
        let through = self.repairing.audit.map(|audit| audit.through);
        let is_due =
            self.dissents().any(|(frame, cause)| cause == Cause::State && Some(frame) > through);
        if !is_due || !self.is_in_match() || self.end().is_some() {
            return;
        }
        self.audit_unproven_frames();
    }

    /// Plays the frames that are not proven again. Says whether they were right.
    pub(super) fn audit_unproven_frames(&mut self) -> bool {
        let proven = Frame(self.finality.unproven().0.saturating_sub(1));
        let (wrong, confirmed) = (self.first_wrong_frame(proven), self.confirmed().frame);
        let audit = self.repairing.audit.get_or_insert_default();
        audit.through = wrong.unwrap_or(confirmed);
        if let Some(frame) = wrong {
            (audit.repairs, audit.repaired) = (audit.repairs + 1, frame);
            self.repair(frame);
        }
        wrong.is_none()
    }

    /// If we are alone, rebuilds the frames that are about to be handed out from their inputs, and
    /// repairs a wrong one. Says whether they may go.
    pub(super) fn has_rebuilt_frames(&mut self) -> bool {
        let kept = self.repairing.rebuilt.take();
        if !self.finality.is_alone() || !self.is_in_step {
            return true;
        }
        if self.repairing.last_straw.is_some() {
            return false;
        }
        let start = self.finality.oldest();
        let fresh = || self.world().with_any_image(start.frame(), &start.image).ok();
        let Some(mut world) = kept.filter(|kept| kept.frame() == start.frame()).or_else(fresh)
        else {
            return true;
        };
        if self.first_difference(&mut world, self.finality.frames().skip(1)).is_none() {
            self.repairing.rebuilt = Some(world);
            return true;
        }
        // The fault may as well be in the second copy, so a third decides.
        let Some(wrong) = self.first_wrong_frame(start.frame()) else { return true };
        self.repair(wrong);
        false
    }

    fn first_wrong_frame(&self, proven: Frame) -> Option<Frame> {
        let mut frames = self.finality.frames().skip_while(|ours| ours.frame() < proven);
        let start = frames.next()?;
        let mut world = self.world().with_any_image(start.frame(), &start.image).ok()?;
        self.first_difference(&mut world, frames)
    }

    /// Steps a world through our frames, up to the first at which it has another state.
    fn first_difference<'a>(
        &self,
        world: &mut World<G>,
        mut frames: impl Iterator<Item = &'a Confirmed>,
    ) -> Option<Frame> {
        let wrong = frames.find(|ours| {
            world.step_or_crash(&ours.inputs[..self.setup.players.len()]);
            world.image() != ours.image
        });
        wrong.map(|ours| ours.frame())
    }

    fn repair(&mut self, frame: Frame) {
        // The report needs the wrong state.
        self.open_case(frame);
        self.play.repair(frame, &self.epoch, &mut self.finality);
        self.notify(Notice::Repaired(self.me, frame));

        let (now, Repairing { recent, last_straw, .. }) = (self.links.now, &mut self.repairing);
        recent.retain(|&at| now < at + REPAIR_WINDOW);
        recent.push_back(now);
        if recent.len() > MAX_REPAIRS {
            let outvoted = Peers::only(self.me);
            last_straw.get_or_insert(Desync { frame, outvoted, cause: Cause::State });
            self.leave();
        }
    }

    /// Returns whether the checks that came with it still hold.
    pub(super) fn hear_audit(&mut self, peer: Peer, audit: Option<Audit>) -> bool {
        let order = |audit: Option<Audit>| audit.map(|audit| (audit.repairs, audit.through));
        let repairs = |audit: Option<Audit>| audit.map_or(0, |audit| audit.repairs);
        let known = self.links[peer].current.audit;
        if order(audit) > order(known) {
            self.links[peer].current.audit = audit;
        }
        if let Some(Audit { repaired, .. }) = audit.filter(|_| repairs(audit) > repairs(known)) {
            self.finality.forget_checks(peer);
            self.reporting.hear_of_repair(peer, repaired);
        }
        repairs(audit) >= repairs(known)
    }

    /// The desync, once no repair can be hoped for.
    pub(super) fn lasting_desync(&mut self) -> Option<Desync> {
        let (found, now) = (self.finality.desync(), self.links.now);
        self.repairing.pending.take_if(|(pending, _)| Some(*pending) != found);
        let (desync, since) = self.repairing.pending.get_or_insert((found?, now));
        let (desync, links) = (*desync, &self.links);
        let has_audited =
            |audit: Option<Audit>| audit.is_some_and(|audit| audit.through >= desync.frame);
        let late = self
            .epoch
            .members
            .without(self.me)
            .filter(|peer| !has_audited(links[peer].current.audit));
        // A silent peer may have repaired itself. It has the timeouts of any other silent peer.
        if !(late & links.silent()).is_empty() {
            *since = now;
        }
        let (have_all, since) = (has_audited(self.repairing.audit) && late.is_empty(), *since);
        (desync.cause == Cause::Inputs || have_all || now >= since + AUDIT_TIMEOUT)
            .then_some(desync)
    }
}
