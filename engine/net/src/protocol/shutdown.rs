//! Ends a session, and then lingers to serve the peers that have not ended yet.

use std::time::Duration;

use gemlock_core::{Game, Peer, Peers};

use super::Context;
use super::quorum::QuorumStatus;
use super::repair::Findings;
use crate::message::Role;
use crate::timers::{
    ABANDON_TIMEOUT, CLOSE_LINGER, EVIDENCE_TIMEOUT, FORFEIT_TIME, LAST_COMMANDS_TIMEOUT,
    LEAVE_LINGER, LEAVE_TIMEOUT, LINGER_SILENCE_TIMEOUT, OUTAGE_GRACE, RESULT_LINGER,
};
use crate::{Desync, End, Reason};

#[derive(Default)]
pub(crate) struct Shutdown {
    leaving_since: Option<Duration>,
    /// The repair that exceeded the limit. We leave the match because of it.
    fatal_desync: Option<Desync>,
    end: Option<End>,
    /// When the lingering after the end stops.
    deadline: Duration,
    is_closed: bool,
    /// The peers that were still in the game when their last status arrived.
    last_seen_active: Peers,
    /// The match is not abandoned before this, since it is about to go on.
    patient_until: Duration,
}

impl Shutdown {
    pub(crate) fn end(&self) -> Option<&End> {
        self.end.as_ref()
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.end.is_some()
    }

    /// Whether the session has ended and has stopped lingering.
    pub(crate) fn is_closed(&self) -> bool {
        self.is_closed
    }

    pub(crate) fn is_leaving(&self) -> bool {
        self.leaving_since.is_some()
    }

    pub(crate) fn has_fatal_desync(&self) -> bool {
        self.fatal_desync.is_some()
    }

    /// Whether this peer is leaving or has ended because its own state is wrong.
    pub(crate) fn is_faulty(&self, me: Peer) -> bool {
        self.has_fatal_desync()
            || matches!(self.end, Some(End::Desync(desync)) if desync.outvoted == Peers::only(me))
    }

    /// How the session ends once this peer has left.
    pub(crate) fn end_after_leaving(&self) -> End {
        self.fatal_desync.map_or(End::Left, End::Desync)
    }

    pub(crate) fn leave(&mut self, now: Duration) {
        self.leaving_since.get_or_insert(now);
    }

    /// Leaves because this peer's state keeps going wrong.
    pub(crate) fn leave_for(&mut self, desync: Desync, now: Duration) {
        self.fatal_desync.get_or_insert(desync);
        self.leave(now);
    }

    pub(crate) fn on_status(&mut self, peer: Peer, is_active_player: bool) {
        let rest = self.last_seen_active.without(peer);
        self.last_seen_active = if is_active_player { rest.with(peer) } else { rest };
    }

    /// Keeps the match from being abandoned before a countdown to playing on is over.
    pub(crate) fn on_quorum(&mut self, status: QuorumStatus, now: Duration) {
        if let QuorumStatus::Defer(left) | QuorumStatus::Fork(left) = status
            && !left.is_zero()
        {
            self.patient_until = now + OUTAGE_GRACE;
        }
    }

    /// Ends the session, unless it has ended. It lingers only if the match has other peers.
    pub(crate) fn finish(&mut self, end: End, now: Duration, has_other_peers: bool) {
        if self.has_ended() {
            return;
        }
        let linger = match end {
            End::Agreed { .. } if has_other_peers => RESULT_LINGER,
            End::Desync(_) if has_other_peers => LEAVE_LINGER,
            _ => Duration::ZERO,
        };
        self.deadline = now + linger;
        self.is_closed = linger.is_zero();
        self.end = Some(end);
    }

    /// Closes at once, because a newer incarnation has this peer's identity.
    pub(crate) fn supersede(&mut self) {
        self.end.get_or_insert(End::Superseded);
        self.is_closed = true;
    }

    /// Replaces an agreed end with one that has more signatures.
    pub(crate) fn update_agreed_end(&mut self, end: End) {
        if matches!(self.end, Some(End::Agreed { .. })) {
            self.end = Some(end);
        }
    }

    /// Whether to ask the others to drop this peer. Its commands become final first, so that a
    /// surrender just before leaving is not cut off.
    pub(crate) fn asks_to_leave<G: Game>(&self, cx: &Context<G>) -> bool {
        let Some(since) = self.leaving_since.filter(|_| !cx.result.is_known()) else {
            return false;
        };
        let queue = cx.seat().and(cx.sync.local.own_queue());
        let is_settled = queue.is_none_or(|queue| queue.is_settled_at(cx.last_final()))
            && cx.resignations.own().is_none();
        is_settled || cx.now() >= since + LAST_COMMANDS_TIMEOUT
    }

    /// The end of a session that gets no result, once it is due. `awaits_claim` says whether the
    /// local player could claim the win, and so may wait for their rival without limit.
    pub(crate) fn end_without_result<G: Game>(
        &self,
        cx: &Context<G>,
        findings: Findings,
        suspected: Peers,
        awaits_claim: impl FnOnce() -> bool,
    ) -> Option<End> {
        let (now, others) = (cx.now(), cx.other_members());
        if let Some(since) = self.leaving_since {
            let stayers = (others - cx.links.silent())
                .filter(|peer| !matches!(cx.links.status(peer).role, Role::Leaving | Role::Faulty));
            let is_needed = cx.result.is_known() || cx.is_in_match() && !stayers.is_empty();
            return (!is_needed || now >= since + LEAVE_TIMEOUT).then(|| self.end_after_leaving());
        }
        if let Some((desync, since)) = findings.desync {
            let has_waited = now >= since + EVIDENCE_TIMEOUT;
            let is_beyond_repair = desync.outvoted == cx.members()
                && (!desync.is_dispute() || cx.epoch().signs_inputs && has_waited)
                && !findings.has_equivocator(cx);
            // The replay takes no frame after the end, so the agreed frames must be final first.
            if is_beyond_repair && (cx.last_final() + 1 >= desync.frame || has_waited) {
                return Some(End::Desync(desync));
            }
        }
        let has_timed_out = match cx.result.known_since() {
            Some(since) => now >= since + ABANDON_TIMEOUT,
            None => {
                cx.time_without_progress() >= ABANDON_TIMEOUT
                    && now >= self.patient_until
                    && !awaits_claim()
            }
        };
        let awaited = if (others & suspected).is_empty() { others } else { others & suspected };
        has_timed_out.then_some(End::Abandoned { awaited })
    }

    /// After the end: the longest that the session still has to linger, if that is now limited.
    pub(crate) fn linger_limit<G: Game>(&self, cx: &Context<G>) -> Option<Duration> {
        if !self.is_leaving() && cx.result.is_known() {
            return cx.result.peers_lacking_signatures(cx).is_empty().then_some(CLOSE_LINGER);
        }
        let is_needed = !unfinished_peers(cx, LINGER_SILENCE_TIMEOUT).is_empty();
        Some(if is_needed { LEAVE_LINGER } else { CLOSE_LINGER })
    }

    /// Counts one tick after the end, and closes the session when its time is up.
    pub(crate) fn linger(&mut self, now: Duration, limit: Option<Duration>) {
        if let Some(limit) = limit {
            self.deadline = self.deadline.min(now + limit);
        }
        self.is_closed |= now >= self.deadline;
    }

    /// The players who lack the result, and are likely to come back for it.
    pub(crate) fn awaiting_result<G: Game>(&self, cx: &Context<G>) -> Peers {
        let is_serving = matches!(self.end, Some(End::Agreed { .. })) && !self.is_closed;
        if is_serving {
            unfinished_peers(cx, FORFEIT_TIME) & self.last_seen_active
        } else {
            Peers::NONE
        }
    }
}

/// The peers whose last status came within `time`, and that have neither ended nor left for good.
fn unfinished_peers<G: Game>(cx: &Context<G>, time: Duration) -> Peers {
    cx.links.received_within(time).filter(|peer| {
        let (history, status) = (cx.epoch().history[peer.index()], cx.links.status(peer));
        let has_left = !cx.members().contains(peer)
            && history.last_reason == Some(Reason::Left)
            && history.incarnation == status.incarnation;
        status.ended().is_none() && !has_left
    })
}
