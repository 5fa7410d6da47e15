//! The changes that involve several components at once: a new epoch, a fetched state, final frames,
//! a repair, and a newer incarnation.

use gemlock_core::{Frame, Game, Peers};

use super::Session;
use crate::epoch::{Cut, ViewChange};
use crate::message::Decision;
use crate::protocol::repair::is_alone;
use crate::protocol::result::SigningPolicy;
use crate::protocol::supply::Supplier;
use crate::{Cause, Desync, End, Notice, Reason};

impl<G: Game> Session<G> {
    /// Starts the epoch that a decision leads to. The caller has checked its votes.
    pub(super) fn apply_decision(&mut self, decision: Decision) {
        let (cx, change) = (&mut self.cx, decision.change);
        let Some(next) = cx.epoch().next(&change) else { return };
        let is_fork = !decision.voters().are_majority_of(cx.members());
        if is_fork && self.view_changer.acceptor().has_accepted_other_than(&change) {
            cx.result.restrict(SigningPolicy::Nothing);
        }
        self.reports.open_new(cx, &self.log, &mut self.notices);
        self.view_changer.start_epoch(&decision, cx.now());
        cx.sync.start_epoch(cx.membership.epoch(), &next, &change);
        cx.membership.start_epoch::<G>(next, decision, cx.now(), &mut self.notices);
        self.reset_for_epoch(&change);

        let (liveness, cut) = (self.cx.liveness, self.cx.epoch().cut);
        // A peer that was away may learn the result before the epochs that led to it.
        if self.cx.result.last_frame().is_none_or(|last| last <= cut.checkpoint.frame) {
            self.move_to_cut(cut);
        }
        // A fork that keeps a silent member does not restart the wait for that member.
        let cx = &mut self.cx;
        if is_fork && cx.is_member() && !(cx.members() & cx.links.silent()).is_empty() {
            cx.liveness = liveness;
        }
        if change.leaving[cx.me.index()] == Some(Reason::Equivocated) {
            self.finish(End::Expelled);
        } else if cx.shutdown.is_leaving() && !cx.is_member() {
            self.finish(self.cx.shutdown.end_after_leaving());
        }
    }

    /// Has each component forget what held only in the epoch that `change` has ended.
    fn reset_for_epoch(&mut self, change: &ViewChange) {
        let cx = &mut self.cx;
        let (changed, others) = (change.leavers() | change.joiners(), cx.links.others());
        let new_links = if changed.contains(cx.me) { others } else { changed };
        cx.links.start_epoch(change.cut.checkpoint.frame, new_links);
        cx.resignations.forget(change.leavers());
        self.troubles.forget(new_links | (change.leavers() & Peers::only(cx.me)));
        self.evidence.forget(others.filter(|peer| change.restarts_stream_of(peer)));
        self.supplier = Supplier::default();
        self.detector.start_epoch(cx.links.silent());
        self.quorum.start_epoch();
        self.repair.start_epoch();
        self.recovery.start_epoch();
    }

    /// Makes an agreed cut our last final frame. If we do not have that frame, we have no state
    /// until we have fetched its image.
    pub(super) fn move_to_cut(&mut self, cut: Cut) {
        let frame = cut.checkpoint.frame;
        self.log_final_frames();
        let ours = self.cx.finality.get(frame).map(|ours| ours.cut.checkpoint);
        let is_ours = ours == Some(cut.checkpoint);
        if is_ours {
            self.cx.finality.force_final(frame);
            self.log_final_frames();
        } else if self.cx.membership.has_state() && ours.is_some() {
            self.reports.open(&self.cx, &self.log, frame, &mut self.notices);
        } else if self.cx.last_final() > frame {
            // A majority takes back a final frame only if a peer lied to it.
            self.finish(End::Desync(Desync::of_one(self.cx.me, frame, Cause::Inputs)));
        }
        let cx = &mut self.cx;
        cx.finality.restart(cx.members(), is_ours.then_some(cut), None);
        cx.membership.set_has_state(is_ours);
        cx.liveness.record_progress(cx.now());
        self.recovery.set_target(cut, is_ours.then(|| cx.finality.oldest().image.clone()));
        self.repair.clear_desync();
        if is_ours {
            self.resume_play();
        }
    }

    /// Continues from a fetched state image, if it is that of the cut that we lack.
    pub(super) fn load_image(&mut self, image: &[u8]) {
        let cx = &mut self.cx;
        let Some(cut) = self.recovery.missing_image() else { return };
        if !cx.sync.restore(&cut.checkpoint, image) {
            return;
        }
        self.recovery.store_image(image);
        self.log.skip(cx.finality.oldest(), cut.checkpoint);
        cx.finality.restart(cx.members(), Some(cut), Some(image.to_vec()));
        cx.membership.set_has_state(true);
        self.resume_play();
    }

    /// Tries the image that was offered during the vote, once this peer is admitted.
    pub(super) fn load_offered_image(&mut self) {
        if self.cx.is_member()
            && let Some(image) = self.recovery.take_offered_image()
        {
            self.load_image(&image);
        }
    }

    /// Plays on from the last final frame.
    fn resume_play(&mut self) {
        self.log_final_frames();
        let (is_member, cx) = (self.cx.is_member(), &mut self.cx);
        if self.view_changer.acceptor().has_promised() {
            cx.finality.freeze();
        }
        cx.sync.restart(cx.membership.epoch(), &mut cx.finality, is_member);
    }

    /// Moves the final frames to the log, and frees the turns and signatures that only they needed.
    pub(super) fn log_final_frames(&mut self) {
        self.reports.open_new(&self.cx, &self.log, &mut self.notices);
        if let Some(wrong) = self.repair.audit_if_alone(&self.cx) {
            return self.repair_from(wrong);
        }
        let cx = &mut self.cx;
        // Nobody checks a lone peer's frames, so one that keeps going wrong logs no more.
        if is_alone(cx) && cx.shutdown.has_fatal_desync() {
            return;
        }
        while let Some(frame) = cx.finality.pop_final() {
            self.log.push(frame);
        }
        cx.sync.on_final(cx.last_final());
        self.evidence.forget_before(cx.last_final());
    }

    /// Simulates the unproven frames again, and repairs a wrong one. Returns whether all were
    /// right.
    pub(super) fn audit(&mut self) -> bool {
        let wrong = self.repair.audit(&self.cx);
        if let Some(frame) = wrong {
            self.repair_from(frame);
        }
        wrong.is_none()
    }

    fn repair_from(&mut self, wrong: Frame) {
        let cx = &mut self.cx;
        // The report needs the wrong state, so it comes first.
        self.reports.open(cx, &self.log, wrong, &mut self.notices);
        cx.sync.repair(wrong, cx.membership.epoch(), &mut cx.finality);
        self.notices.push(Notice::Repaired(cx.me, wrong));
        if self.repair.count_repair(cx.now()) {
            cx.shutdown.leave_for(Desync::of_one(cx.me, wrong, Cause::State), cx.now());
        }
    }

    /// Takes a number above `higher` if this is the newer incarnation, and otherwise ends.
    pub(super) fn on_higher_incarnation(&mut self, higher: u32) {
        let cx = &mut self.cx;
        if cx.incarnations.is_just_restarted(cx.now()) {
            cx.incarnations.follow(higher, cx.incarnations.own(), &cx.setup, &cx.identity);
            self.is_unsaved = true;
        } else {
            cx.shutdown.supersede();
        }
    }
}
