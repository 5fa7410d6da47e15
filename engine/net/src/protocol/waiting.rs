//! Tells the local player why the match is held up, and for how much longer.

use std::time::Duration;

use gemlock_core::{Game, Peers};

use super::Context;
use super::claims::{Claims, possible_claim};
use super::quorum::QuorumStatus;
use crate::timers::{ABANDON_TIMEOUT, COUNTDOWN_INTERVAL, OUTAGE_GRACE, SILENCE_TIMEOUT};
use crate::{Wait, WaitKind};

/// What the player waits for, if the match is held up by more than a short stall or a pause.
pub(crate) fn current_wait<G: Game>(
    cx: &Context<G>,
    trusted: Peers,
    quorum: QuorumStatus,
    claims: &Claims,
) -> Option<Wait> {
    if cx.shutdown.has_ended() || cx.result.is_known() || cx.shutdown.is_leaving() {
        return None;
    }
    let wait = |kind, peers, left| Some(Wait { kind, peers, left });
    let (missing, idle) = (cx.members() - trusted, cx.time_without_progress());
    let until_abandoned = ABANDON_TIMEOUT.saturating_sub(idle);
    if !cx.is_member() {
        if idle >= SILENCE_TIMEOUT {
            return wait(WaitKind::GiveUp, cx.other_members(), until_abandoned);
        }
        let backoff = cx.membership.readmission_backoff(cx.me, cx.now());
        return wait(WaitKind::Readmission, Peers::NONE, backoff).filter(|_| !backoff.is_zero());
    }
    let is_stalled = cx.liveness.is_stalled(cx.now()) && !cx.pauses.is_within_budget();
    let absences = claims.absences();
    match quorum {
        QuorumStatus::Minority => wait(WaitKind::GiveUp, missing, until_abandoned),
        QuorumStatus::Claim if claims.has_overslept() => {
            wait(WaitKind::GiveUp, missing, until_abandoned)
        }
        QuorumStatus::Defer(left) | QuorumStatus::Fork(left) => {
            wait(WaitKind::PlayOn, missing, left).filter(|_| is_stalled)
        }
        // A majority drops the missing members within seconds, unless its vote is held up.
        QuorumStatus::Majority if !missing.is_empty() && is_stalled => {
            wait(WaitKind::PlayOn, missing, absences.left(missing)).filter(|_| idle >= OUTAGE_GRACE)
        }
        _ => {
            let claim = possible_claim(cx, trusted)
                .filter(|claim| claim.against.iter().all(|rival| absences.is_away(rival)))?;
            let has_claimed =
                |rival| cx.links.fork(rival).is_some_and(|fork| fork.change.claim.is_some());
            let kind = match claim.by == cx.me {
                true if claim.against.iter().any(has_claimed) => WaitKind::CounterClaim,
                true => WaitKind::Claim,
                false => WaitKind::OthersClaim,
            };
            wait(kind, claim.against, absences.left(claim.against))
        }
    }
}

/// Decides when a wait is worth a notice.
#[derive(Default)]
pub(crate) struct WaitAnnouncer {
    /// The wait of the tick before.
    previous: Option<Wait>,
}

impl WaitAnnouncer {
    /// Returns the wait when it begins or changes, and at each [`COUNTDOWN_INTERVAL`] of its
    /// countdown. `is_claiming` says whether this peer is already proposing a claim.
    pub(crate) fn tick(
        &mut self,
        wait: Option<Wait>,
        is_claiming: impl FnOnce() -> bool,
    ) -> Option<Wait> {
        let steps = |left: Duration| left.as_nanos().div_ceil(COUNTDOWN_INTERVAL.as_nanos());
        let key = |wait: Wait| (wait.kind, wait.peers, steps(wait.left));
        let previous = std::mem::replace(&mut self.previous, wait);
        // What happens when a countdown ends has its own notice, unless the player has to choose.
        wait.filter(|&wait| {
            previous.map(key) != Some(key(wait))
                && (!wait.left.is_zero() || wait.can_claim() && !is_claiming())
        })
    }
}
