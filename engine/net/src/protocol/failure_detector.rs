//! Decides which peers this one suspects: those that it would drop, or refuse to readmit.
//!
//! Every status carries its sender's suspects, so each peer also knows who suspects whom.

use gemlock_core::{Frame, Game, Peer, Peers};

use super::Context;
use super::repair::Findings;
use crate::Reason;
use crate::finality::max_backlog;
use crate::timers::{EVIDENCE_TIMEOUT, OUTAGE_GRACE, STALLS_TO_SUSPECT};

#[derive(Default)]
pub(crate) struct FailureDetector {
    suspected: Peers,
}

impl FailureDetector {
    pub(crate) fn suspected(&self) -> Peers {
        self.suspected
    }

    /// The members that we do not suspect, this peer included.
    pub(crate) fn trusted<G: Game>(&self, cx: &Context<G>) -> Peers {
        cx.members() - self.suspected
    }

    /// `overdue` are the peers that are away and have used up their absence time, or that refuse to
    /// sign.
    pub(crate) fn tick<G: Game>(&mut self, cx: &Context<G>, findings: Findings, overdue: Peers) {
        let suspicions = Suspicions::new(cx, findings, overdue);
        self.suspected = cx.links.others().filter(|peer| suspicions.of(peer).is_some());
    }

    /// Of all suspicions, only silence carries over into a new epoch.
    pub(crate) fn start_epoch(&mut self, silent: Peers) {
        self.suspected = silent;
    }

    /// The members that suspect a peer, this one included.
    pub(crate) fn suspecting<G: Game>(&self, cx: &Context<G>, suspect: Peer) -> Peers {
        let suspects_of = |peer| match cx.links.status_in(peer, cx.epoch().number) {
            _ if peer == cx.me => self.suspected,
            status => status.map_or(Peers::NONE, |status| status.suspects),
        };
        cx.members().filter(|peer| suspects_of(peer).contains(suspect))
    }
}

/// This peer's present reasons to drop others, or to refuse to readmit them.
pub(super) struct Suspicions<'a, G: Game> {
    cx: &'a Context<G>,
    findings: Findings,
    overdue: Peers,
    silent: Peers,
    trailing: Peers,
}

impl<'a, G: Game> Suspicions<'a, G> {
    pub(super) fn new(cx: &'a Context<G>, findings: Findings, overdue: Peers) -> Self {
        let silent = cx.links.unreachable() | lapsed_members(cx);
        Self { cx, findings, overdue, silent, trailing: trailing_members(cx) }
    }

    pub(super) fn of(&self, peer: Peer) -> Option<Reason> {
        let Self { cx, findings, .. } = *self;
        let is_member = cx.members().contains(peer);
        let is_outvoted = findings.desync.is_some_and(|(desync, since)| {
            let has_shown_no_evidence = cx.epoch().signs_inputs
                && cx.now() >= since + EVIDENCE_TIMEOUT
                && !findings.has_equivocator(cx);
            desync.outvoted.contains(peer)
                && !desync.outvoted.contains(cx.me)
                && (!desync.is_dispute() || has_shown_no_evidence)
        });
        // A member that sends but receives nothing seems to count towards a majority, but cannot vote.
        let is_deaf = cx.links.status(peer).receives_from.is_empty()
            && cx.time_without_progress() >= OUTAGE_GRACE;
        let withholds_result = cx.is_result_overdue() && !cx.result.is_known();
        let reasons = [
            (findings.equivocators.contains(peer), Reason::Equivocated),
            (self.silent.contains(peer) || is_member && is_deaf, Reason::Silent),
            (is_outvoted, Reason::Diverged),
            (
                self.trailing.contains(peer) || cx.links.stalls(peer) >= STALLS_TO_SUSPECT,
                Reason::Slow,
            ),
            (is_member && (withholds_result || self.overdue.contains(peer)), Reason::Slow),
        ];
        reasons.into_iter().find_map(|(holds, reason)| holds.then_some(reason))
    }
}

/// The members that have been silent for longer than is like their links. They count only where
/// haste gains something: play waits for one of them, and the rest are a majority that can play on.
fn lapsed_members<G: Game>(cx: &Context<G>) -> Peers {
    let lapsed = cx.links.lapsed(cx.members());
    if lapsed.is_empty() || !cx.is_running() || cx.pauses.paused_by().is_some() {
        return Peers::NONE;
    }
    let rest = cx.reachable_members() - lapsed;
    let is_worthwhile = !(lapsed & cx.pacing_peers()).is_empty()
        && rest.are_majority_of(cx.members())
        && !(rest & cx.active_players()).is_empty();
    if is_worthwhile { lapsed } else { Peers::NONE }
}

/// The members that keep frames from becoming final. They are suspected well before the backlog fills
/// up and stalls the match.
fn trailing_members<G: Game>(cx: &Context<G>) -> Peers {
    let long_ago = cx.confirmed().frame.0.checked_sub(max_backlog(G::TICK_RATE) * 45 / 64);
    // While a member is unreachable no peer can prove a frame, so trailing is nobody's fault.
    let counts = cx.is_in_match()
        && !cx.finality.is_frozen()
        && (cx.other_members() & cx.links.unreachable()).iter().all(|it| cx.links.is_supplied(it));
    long_ago.filter(|_| counts).map_or(Peers::NONE, |frame| cx.finality.awaited_on(Frame(frame)))
}
