//! Finds out whether this peer's own state is wrong, and when a desync is beyond repair.
//!
//! After a mismatch each peer *audits* itself: it simulates the frames again from the last proven
//! one, with empty caches. A peer that gets a different state was wrong, and adopts the new state.
//! That needs no vote, so it works in a duel and against a wrong majority.
//!
//! A peer that is the only member has nobody to compare with, so it simulates every frame twice.

use std::collections::VecDeque;
use std::time::Duration;

use gemlock_core::{Frame, Game, MAX_PEERS, Peer, Peers, World};

use super::Context;
use crate::finality::Confirmed;
use crate::message::Audit;
use crate::notice::NoticeQueue;
use crate::timers::{AUDIT_TIMEOUT, REPAIR_WINDOW};
use crate::{Cause, Desync, Notice};

/// A peer that needs more repairs than this within [`REPAIR_WINDOW`] leaves the match.
const MAX_REPAIRS: usize = 3;

/// What the integrity checks have established, for the components that act on it.
#[derive(Clone, Copy)]
pub(crate) struct Findings {
    /// The desync that no repair has fixed, and since when that is clear.
    pub(crate) desync: Option<(Desync, Duration)>,
    /// The peers that are proved to have signed two different inputs for one frame.
    pub(crate) equivocators: Peers,
}

impl Findings {
    pub(crate) fn outvoted(&self) -> Peers {
        self.desync.map_or(Peers::NONE, |(desync, _)| desync.outvoted)
    }

    /// Whether a current member is an equivocator, which explains a dispute about inputs.
    pub(crate) fn has_equivocator<G: Game>(&self, cx: &Context<G>) -> bool {
        !(cx.other_members() & self.equivocators).is_empty()
    }
}

/// How the audit in a peer's message compares with the last one that we had from it.
pub(crate) enum AuditUpdate {
    /// The message is from before a repair, so its checks are void.
    Stale,
    Current,
    /// The peer has repaired itself from this frame on, so its earlier checks are void.
    Repaired(Frame),
}

pub(crate) struct Repair<G: Game> {
    /// Each peer's latest audit in this epoch, ours included.
    audits: [Option<Audit>; MAX_PEERS],
    /// The times of our latest repairs.
    recent: VecDeque<Duration>,
    /// The desync that an audit may still fix, and since when we have waited for that.
    pending: Option<(Desync, Duration)>,
    /// See [`Findings::desync`].
    lasting: Option<(Desync, Duration)>,
    /// While this peer is the only member: the second world, at the last final frame.
    second_world: Option<World<G>>,
}

impl<G: Game> Repair<G> {
    pub(crate) fn new() -> Self {
        Self {
            audits: [None; _],
            recent: VecDeque::new(),
            pending: None,
            lasting: None,
            second_world: None,
        }
    }

    pub(crate) fn audit_of(&self, peer: Peer) -> Option<Audit> {
        self.audits[peer.index()]
    }

    pub(crate) fn lasting_desync(&self) -> Option<(Desync, Duration)> {
        self.lasting
    }

    pub(crate) fn start_epoch(&mut self) {
        self.audits = [None; _];
    }

    /// Forgets the desync, once the match goes on from an agreed cut.
    pub(crate) fn clear_desync(&mut self) {
        self.lasting = None;
    }

    /// Whether a member's state differs from ours at a frame that we have not audited.
    pub(crate) fn is_audit_due(&self, cx: &Context<G>) -> bool {
        let through = self.audit_of(cx.me).map(|audit| audit.through);
        let is_new = |(frame, cause)| cause == Cause::State && Some(frame) > through;
        cx.finality.mismatches(cx.other_members()).any(is_new)
            && cx.is_in_match()
            && !cx.shutdown.has_ended()
    }

    /// Simulates the unproven frames again, and returns the first wrong one for the caller to
    /// repair.
    pub(crate) fn audit(&mut self, cx: &Context<G>) -> Option<Frame> {
        let wrong = first_wrong_frame(cx, Frame(cx.finality.unproven().0.saturating_sub(1)));
        let audit = self.audits[cx.me.index()].get_or_insert_default();
        audit.through = wrong.unwrap_or(cx.confirmed().frame);
        if let Some(frame) = wrong {
            audit.repairs += 1;
            audit.repaired = frame;
        }
        wrong
    }

    /// If this peer is the only member, simulates the frames that are about to be logged in a
    /// second world. Returns the first wrong one for the caller to repair.
    pub(crate) fn audit_if_alone(&mut self, cx: &Context<G>) -> Option<Frame> {
        let kept = self.second_world.take();
        if !is_alone(cx) || cx.shutdown.has_fatal_desync() {
            return None;
        }
        let start = cx.finality.oldest();
        let fresh = || cx.world().with_any_image(start.frame(), &start.image).ok();
        let mut world = kept.filter(|kept| kept.frame() == start.frame()).or_else(fresh)?;
        if first_difference(&mut world, cx.finality.frames().skip(1)).is_none() {
            self.second_world = Some(world);
            return None;
        }
        // The second world may be the wrong one, so a third decides.
        first_wrong_frame(cx, start.frame())
    }

    /// Counts a repair of our own, and returns `true` if it is one too many.
    pub(crate) fn count_repair(&mut self, now: Duration) -> bool {
        self.recent.retain(|&at| now < at + REPAIR_WINDOW);
        self.recent.push_back(now);
        self.recent.len() > MAX_REPAIRS
    }

    pub(crate) fn on_audit(&mut self, peer: Peer, audit: Option<Audit>) -> AuditUpdate {
        let order = |audit: Option<Audit>| audit.map(|audit| (audit.repairs, audit.through));
        let repairs = |audit: Option<Audit>| audit.map_or(0, |audit| audit.repairs);
        let known = self.audit_of(peer);
        if order(audit) > order(known) {
            self.audits[peer.index()] = audit;
        }
        match audit {
            Some(audit) if audit.repairs > repairs(known) => AuditUpdate::Repaired(audit.repaired),
            _ if repairs(audit) < repairs(known) => AuditUpdate::Stale,
            _ => AuditUpdate::Current,
        }
    }

    /// Updates the [lasting desync](Findings::desync), and notifies the player of a new one.
    pub(crate) fn tick(&mut self, cx: &Context<G>, notices: &mut NoticeQueue) {
        let found = self.desync_after_audits(cx).filter(|_| cx.is_in_match());
        // A repair that comes after the timeout still clears the desync.
        self.lasting.take_if(|(known, _)| known.cause == Cause::State && Some(*known) != found);
        if let Some(desync) = found.filter(|_| self.lasting.is_none()) {
            self.lasting = Some((desync, cx.now()));
            notices.push(Notice::Desync(desync));
        }
    }

    /// The current desync, once every member has audited itself or the time for that is over.
    fn desync_after_audits(&mut self, cx: &Context<G>) -> Option<Desync> {
        let (found, now) = (cx.finality.desync(), cx.now());
        self.pending.take_if(|(pending, _)| Some(*pending) != found);
        let (desync, since) = self.pending.get_or_insert((found?, now));
        let has_audited = |peer: Peer| {
            self.audits[peer.index()].is_some_and(|audit| audit.through >= desync.frame)
        };
        let late = cx.members().with(cx.me).filter(|peer| !has_audited(peer));
        // A silent peer may have repaired itself, so it gets the timeouts of any other silent peer.
        if !(late & cx.links.silent()).is_empty() {
            *since = now;
        }
        (desync.cause == Cause::Inputs || late.is_empty() || now >= *since + AUDIT_TIMEOUT)
            .then_some(*desync)
    }
}

/// Whether this peer has the state and is the only member, so that nobody checks its frames.
pub(crate) fn is_alone<G: Game>(cx: &Context<G>) -> bool {
    cx.finality.is_alone() && cx.membership.has_state()
}

/// Simulates our confirmed frames after `proven` in a new world.
fn first_wrong_frame<G: Game>(cx: &Context<G>, proven: Frame) -> Option<Frame> {
    let mut frames = cx.finality.frames().skip_while(|ours| ours.frame() < proven);
    let start = frames.next()?;
    let mut world = cx.world().with_any_image(start.frame(), &start.image).ok()?;
    first_difference(&mut world, frames)
}

/// Steps a world through our frames, up to the first at which its state image differs from ours.
fn first_difference<'a, G: Game>(
    world: &mut World<G>,
    mut frames: impl Iterator<Item = &'a Confirmed>,
) -> Option<Frame> {
    let wrong = frames.find(|ours| {
        world.step_or_crash(&ours.inputs[..world.players()]);
        world.image() != ours.image
    });
    wrong.map(Confirmed::frame)
}
