//! The rules of a view change: who should leave, who may join, what makes a quorum, and which
//! proposals this peer can check for itself.

use gemlock_core::{Game, MAX_PEERS, Peer, Peers};

use super::Context;
use super::claims::Claims;
use super::failure_detector::{FailureDetector, Suspicions};
use super::quorum::{Quorum, QuorumStatus};
use super::repair::Findings;
use crate::message::{Decision, Role, Status};
use crate::paxos::Proposal;
use crate::timers::MIN_LAPSE_TIMEOUT;
use crate::{Claim, Reason};

/// A read-only view of the components that have a say in a view change. It has no state.
pub(crate) struct Rules<'a, G: Game> {
    pub(super) cx: &'a Context<G>,
    detector: &'a FailureDetector,
    claims: &'a Claims,
    pub(super) quorum: QuorumStatus,
    pub(super) findings: Findings,
}

impl<'a, G: Game> Rules<'a, G> {
    pub(crate) fn new(
        cx: &'a Context<G>,
        detector: &'a FailureDetector,
        claims: &'a Claims,
        quorum: &Quorum,
        findings: Findings,
    ) -> Self {
        Self { cx, detector, claims, quorum: quorum.status(), findings }
    }

    pub(crate) fn trusted(&self) -> Peers {
        self.detector.trusted(self.cx)
    }

    pub(super) fn own_claim(&self) -> Option<Claim> {
        self.claims.own(self.cx, self.trusted())
    }

    /// Whether these peers can decide: a majority, or all trusted members once they may fork.
    pub(super) fn is_quorum(&self, peers: Peers) -> bool {
        let may_fork = match self.quorum {
            QuorumStatus::Fork(left) => left.is_zero(),
            QuorumStatus::Claim => self.own_claim().is_some(),
            _ => false,
        };
        peers.are_majority_of(self.cx.members()) || may_fork && (self.trusted() - peers).is_empty()
    }

    /// Whether to apply a decision with these valid votes at once: it is a majority's, or a fork
    /// that this peer voted for and still supports.
    pub(crate) fn is_binding(&self, decision: &Decision, voters: Peers) -> bool {
        let cx = self.cx;
        let is_supported_claim = || {
            cx.is_at_least_half(voters)
                && self.claims.supports(cx, self.trusted(), &decision.change)
        };
        voters.are_majority_of(cx.members())
            || voters.contains(cx.me)
                && (self.is_quorum(voters) || is_supported_claim() || self.relies_on_its_half())
    }

    /// Whether anything calls for a view change. A ballot that has begun does so too, since frames
    /// become final again only in the next epoch.
    pub(super) fn needs_view_change(&self) -> bool {
        let cx = self.cx;
        let has_reason = || {
            let has_dispute = self.findings.desync.is_some_and(|(desync, _)| desync.is_dispute());
            cx.finality.is_frozen()
                || has_dispute && !cx.epoch().signs_inputs
                || cx.result.needs_view_change(cx)
                || self.own_claim().is_some()
                || self.is_pause_requested() && cx.sync.schedule().pause.is_none()
                || !cx.resignations.requested(cx).is_empty()
                || self.departures().iter().any(Option::is_some)
                || !self.joiners().is_empty()
                || cx.epoch().has_misplaced_bots(&cx.finality.oldest().cut.schedule)
        };
        !cx.result.signers().are_majority_of(cx.members())
            && self.is_quorum(cx.reachable_members())
            && has_reason()
    }

    /// The members that should be dropped, each with the reason.
    pub(super) fn departures(&self) -> [Option<Reason>; MAX_PEERS] {
        let cx = self.cx;
        by_peer(cx.other_members(), |peer| {
            let suspecting = self.detector.suspecting(cx, peer);
            // Our own link to the peer may have a longer timeout, which the rest need not wait out.
            let is_quiet = || !cx.links.received_within(MIN_LAPSE_TIMEOUT).contains(peer);
            let is_agreed =
                self.may_drop(peer, suspecting) && (suspecting.contains(cx.me) || is_quiet());
            let reason = || {
                let overdue = self.claims.absences().overdue();
                let otherwise = if is_quiet() { Reason::Silent } else { Reason::Slow };
                Suspicions::new(cx, self.findings, overdue).of(peer).unwrap_or(otherwise)
            };
            self.requested_departure(peer).or_else(|| is_agreed.then(reason))
        })
    }

    /// Whether the referee asks for a pause.
    pub(super) fn is_pause_requested(&self) -> bool {
        let cx = self.cx;
        let status = cx.links.status_in(Peer::REFEREE, cx.epoch().number);
        let is_asking = match cx.me {
            Peer::REFEREE => cx.sync.local.requests_pause(),
            _ => status.is_some_and(|status| status.requests_pause),
        };
        is_asking && cx.members().contains(Peer::REFEREE)
    }

    /// The peers that may join now, without any member leaving.
    pub(crate) fn joiners(&self) -> Peers {
        let arrivals = self.arrivals(self.cx.members());
        self.cx.links.others().filter(|peer| arrivals[peer.index()].is_some())
    }

    /// The peers that may join if `stayers` stay, each with its incarnation.
    pub(super) fn arrivals(&self, stayers: Peers) -> [Option<u32>; MAX_PEERS] {
        let cx = self.cx;
        by_peer(cx.links.others() - stayers, |peer| {
            let status = cx.links.status_in(peer, cx.epoch().number)?;
            // A member that receives nothing suspects everyone, us included, so it is not counted.
            let objectors = (self.detector.suspecting(cx, peer) & stayers)
                - self.detector.suspecting(cx, cx.me);
            let may_join = status.role == Role::Joining
                && cx.epoch().is_eligible(peer)
                && can_play_with(status, stayers)
                && objectors.len() < 2
                && cx.membership.readmission_backoff(peer, cx.now()).is_zero();
            may_join.then_some(status.incarnation)
        })
    }

    /// Whether everything in a proposal agrees with what this peer knows.
    pub(super) fn can_verify(
        &self,
        Proposal { change, author: (author, _), .. }: &Proposal,
    ) -> bool {
        let cx = self.cx;
        let may_leave = |peer: Peer| match change.leaving[peer.index()] {
            Some(Reason::Left) if peer == cx.me => cx.shutdown.is_leaving(),
            Some(Reason::Restarted) if peer == cx.me => !cx.is_member(),
            reason @ Some(Reason::Left | Reason::Restarted) => {
                self.requested_departure(peer) == reason
            }
            Some(Reason::Diverged) if peer == cx.me && cx.shutdown.is_faulty(cx.me) => true,
            reason @ Some(Reason::Diverged) if self.requested_departure(peer) == reason => true,
            Some(Reason::Equivocated) => self.findings.equivocators.contains(peer),
            _ if change.claim.is_some() && self.detector.suspected().contains(peer) => true,
            _ => self.may_drop(peer, self.detector.suspecting(cx, peer)),
        };
        let may_join = |peer: Peer| {
            let may_ask =
                !cx.is_in_match() || cx.membership.readmission_backoff(peer, cx.now()).is_zero();
            let asking = cx
                .links
                .status_in(peer, cx.epoch().number)
                .filter(|status| may_ask && status.role == Role::Joining)
                .map(|status| status.incarnation);
            change.joining[peer.index()]
                == if peer == cx.me { Some(cx.incarnations.own()) } else { asking }
        };
        let is_cut_valid = if cx.is_in_match() {
            cx.finality.get(change.cut.checkpoint.frame).is_some_and(|ours| ours.cut == change.cut)
        } else {
            // Without a state we trust the author's cut, but only if no other member could check
            // it.
            let others =
                (cx.other_members() - change.leavers() - cx.links.silent()).without(*author);
            !others.iter().any(|peer| {
                let Status { role, receives_from, suspects, .. } = cx.links.status(peer);
                role == Role::Playing
                    && (receives_from.contains(*author) || !suspects.contains(*author))
            })
        };
        let is_claim_valid = change.claim.is_none_or(|claim| {
            claim.by == *author
                && (self.claims.supports(cx, self.trusted(), change) || self.relies_on_its_half())
        });
        is_cut_valid
            && is_claim_valid
            && (!change.is_pause || self.is_pause_requested())
            && change.resigned.iter().all(|peer| cx.resignations.all().contains(peer))
            && change.leavers().iter().all(may_leave)
            && change.joiners().iter().all(may_join)
    }

    fn may_drop(&self, peer: Peer, suspecting: Peers) -> bool {
        let is_deferred =
            matches!(self.quorum, QuorumStatus::Defer(_)) && self.cx.is_active_player(peer);
        self.is_quorum(suspecting) && !is_deferred
            || self.relies_on_its_half() && (self.trusted() - suspecting).is_empty()
    }

    /// Whether this peer has no state and trusts exactly half of the members. It then relies on
    /// those for how long the other half has been away.
    fn relies_on_its_half(&self) -> bool {
        !self.cx.is_in_match() && 2 * self.trusted().len() == self.cx.members().len()
    }

    /// Why a member itself asks to be dropped. Nobody has to suspect it then.
    fn requested_departure(&self, peer: Peer) -> Option<Reason> {
        let (epoch, status) = (self.cx.epoch(), self.cx.links.status(peer));
        match (epoch.has_member(peer, status.incarnation), status.role) {
            (true, Role::Leaving) => Some(Reason::Left),
            (true, Role::Faulty) => Some(Reason::Diverged),
            (false, Role::Joining)
                if status.incarnation > epoch.history[peer.index()].incarnation =>
            {
                // A restarted peer asks at once. Wait until it knows the epoch and reaches the
                // others.
                let is_ready = status.epoch == epoch.number
                    && can_play_with(status, self.trusted().without(peer));
                is_ready.then_some(Reason::Restarted)
            }
            _ => None,
        }
    }
}

/// Whether a joining peer receives from the members. One may be missing if another can supply its
/// turns, so that no member can keep a peer out by ignoring it.
fn can_play_with(joiner: Status, members: Peers) -> bool {
    (joiner.suspects & members).len() <= usize::from(members.len() > 1)
}

/// A table by peer, with `None` outside `peers`.
fn by_peer<T>(peers: Peers, value: impl Fn(Peer) -> Option<T>) -> [Option<T>; MAX_PEERS] {
    std::array::from_fn(|index| {
        Some(Peer(index as u8)).filter(|&peer| peers.contains(peer)).and_then(&value)
    })
}
