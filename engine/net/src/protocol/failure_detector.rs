//! Decides which peers this one suspects: those that it would drop, or refuse to readmit.
//!
//! Every status carries its sender's suspects, so each peer also knows who suspects whom.

use std::time::Duration;

use gemlock_core::{Frame, Game, Peer, Peers};

use super::Context;
use super::repair::Findings;
use crate::Reason;
use crate::timers::{EVIDENCE_TIMEOUT, OUTAGE_GRACE, STALLS_TO_SUSPECT, SUSPICION_TIMEOUT};

/// A peer whose checks trail ours by this many frames is suspected, well before the backlog of
/// frames that are not final fills up and stalls the match.
const MAX_TRAIL_FRAMES: u32 = 180;

#[derive(Default)]
pub(crate) struct FailureDetector {
    suspected: Peers,
    /// Since when we have suspected a member that is not silent.
    suspecting_since: Option<Duration>,
}

impl FailureDetector {
    pub(crate) fn suspected(&self) -> Peers {
        self.suspected
    }

    /// The members that we do not suspect, this peer included.
    pub(crate) fn trusted<G: Game>(&self, cx: &Context<G>) -> Peers {
        cx.members() - self.suspected
    }

    /// `overdue` are the peers that are away and have used up their absence time.
    pub(crate) fn tick<G: Game>(&mut self, cx: &Context<G>, findings: Findings, overdue: Peers) {
        self.suspected =
            cx.links.others().filter(|peer| suspicion(cx, findings, overdue, peer).is_some());
        let is_suspecting = !(self.suspected & (cx.members() - cx.links.silent())).is_empty();
        self.suspecting_since = is_suspecting.then(|| self.suspecting_since.unwrap_or(cx.now()));
    }

    /// Of all suspicions, only silence carries over into a new epoch.
    pub(crate) fn start_epoch(&mut self, silent: Peers) {
        self.suspected = silent;
    }

    /// The members that suspect a peer, this one included.
    ///
    /// A peer that withholds its turns from only some members is suspected by those, and they in
    /// turn by the rest, so no majority suspects anyone. After [`SUSPICION_TIMEOUT`] of that, a
    /// member that suspects one of the peer's victims counts as suspecting the peer too.
    pub(crate) fn suspecting<G: Game>(&self, cx: &Context<G>, suspect: Peer) -> Peers {
        let members = cx.members();
        let suspects_of = |peer| match cx.links.status_in(peer, cx.epoch().number) {
            _ if peer == cx.me => self.suspected,
            status => status.map_or(Peers::NONE, |status| status.suspects),
        };
        let direct = members.filter(|peer| suspects_of(peer).contains(suspect));
        if self.suspecting_since.is_none_or(|since| cx.now() < since + SUSPICION_TIMEOUT) {
            return direct;
        }
        let victims = direct.filter(|peer| (suspects_of(peer) & members).len() == 1);
        direct | members.without(suspect).filter(|peer| !(suspects_of(peer) & victims).is_empty())
    }
}

/// Why this peer would drop another, or refuse to readmit it.
pub(super) fn suspicion<G: Game>(
    cx: &Context<G>,
    findings: Findings,
    overdue: Peers,
    peer: Peer,
) -> Option<Reason> {
    let (is_member, unreachable) = (cx.members().contains(peer), cx.links.unreachable());
    let is_outvoted = findings.desync.is_some_and(|(desync, since)| {
        let has_shown_no_evidence = cx.epoch().signs_inputs
            && cx.now() >= since + EVIDENCE_TIMEOUT
            && !findings.has_equivocator(cx);
        desync.outvoted.contains(peer)
            && !desync.outvoted.contains(cx.me)
            && (!desync.is_dispute() || has_shown_no_evidence)
    });
    let long_ago = cx.confirmed().frame.0.checked_sub(MAX_TRAIL_FRAMES).map(Frame);
    let is_trailing = cx.is_in_match()
        && !cx.finality.is_frozen()
        // While a member is unreachable no peer can prove a frame, so trailing is nobody's fault.
        && (cx.other_members() & unreachable).is_empty()
        && long_ago.is_some_and(|frame| cx.finality.awaited_on(frame).contains(peer));
    // A member that sends but receives nothing seems to count towards a majority, but cannot vote.
    let is_deaf = cx.links.status(peer).receives_from.is_empty()
        && cx.time_without_progress() >= OUTAGE_GRACE;
    let withholds_result = cx.is_result_overdue() && !cx.result.is_known();
    let reasons = [
        (findings.equivocators.contains(peer), Reason::Equivocated),
        (unreachable.contains(peer) || is_member && is_deaf, Reason::Silent),
        (is_outvoted, Reason::Diverged),
        (is_trailing || cx.links.stalls(peer) >= STALLS_TO_SUSPECT, Reason::Slow),
        (is_member && (withholds_result || overdue.contains(peer)), Reason::Slow),
    ];
    reasons.into_iter().find_map(|(holds, reason)| holds.then_some(reason))
}
