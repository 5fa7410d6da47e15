//! Who may decide for the match while some members are missing.
//!
//! A majority always may. Where waiting would serve nobody, fewer may *fork*: they change the view
//! by a vote among themselves. A fork breaks the chain of majorities, so it can never produce a
//! second certified result.

use std::time::Duration;

use gemlock_core::{Game, Peers};

use super::Context;
use super::claims::possible_claim;
use super::forecast::{Forecast, Forecaster};
use super::repair::Findings;
use super::result::SigningPolicy;
use crate::absence::Absences;
use crate::finality::max_backlog;
use crate::message::Decision;
use crate::notice::{Notice, NoticeQueue};
use crate::timers::{ABSENCE_TIME, CLAIM_TOLERANCE, DEADLOCK_TIME, OUTAGE_GRACE, SILENCE_TIMEOUT};

/// What the trusted members can do about the suspected ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum QuorumStatus {
    /// The usual case: a majority decides.
    #[default]
    Majority,
    /// The trusted members are a majority, but every active player is suspected and may be playing
    /// on in a fork. The majority waits this much longer before it drops those players.
    Defer(Duration),
    /// The trusted members fork after this much longer.
    Fork(Duration),
    /// The trusted members are half, and fork when their only active player claims the win.
    Claim,
    /// The trusted members can only wait, since a majority may be playing elsewhere.
    Minority,
}

#[derive(Default)]
pub(crate) struct Quorum {
    status: QuorumStatus,
    is_cut_off: bool,
    forecaster: Forecaster,
}

impl Quorum {
    pub(crate) fn status(&self) -> QuorumStatus {
        self.status
    }

    /// Whether the match cannot go on without peers that are unreachable.
    pub(crate) fn is_cut_off(&self) -> bool {
        self.is_cut_off
    }

    pub(crate) fn start_epoch(&mut self) {
        self.status = QuorumStatus::Majority;
    }

    pub(crate) fn tick<G: Game>(
        &mut self,
        cx: &Context<G>,
        trusted: Peers,
        absences: &Absences,
        findings: Findings,
        notices: &mut NoticeQueue,
    ) {
        let status = self.assess(cx, trusted, absences, findings);
        if status == QuorumStatus::Minority && self.status != QuorumStatus::Minority {
            notices.push(Notice::Outnumbered);
        }
        self.status = status;
        let lacks_players = matches!(status, QuorumStatus::Defer(_))
            && (cx.active_players() & cx.reachable_members()).is_empty();
        self.is_cut_off =
            cx.is_in_match() && !cx.result.is_known() && (lacks_players || !cx.reaches_majority());
    }

    /// The first fork by other peers that this one should follow, and the results that it may sign
    /// after that.
    pub(crate) fn fork_to_follow<G: Game>(
        &mut self,
        cx: &Context<G>,
        trusted: Peers,
        absences: &Absences,
    ) -> Option<(Decision, SigningPolicy)> {
        cx.links.forks().find_map(|fork| {
            self.policy_after(cx, trusted, absences, fork).map(|policy| (fork.clone(), policy))
        })
    }

    fn assess<G: Game>(
        &mut self,
        cx: &Context<G>,
        trusted: Peers,
        absences: &Absences,
        findings: Findings,
    ) -> QuorumStatus {
        let (members, missing) = (cx.members(), cx.members() - trusted);
        if missing.is_empty() || !cx.is_in_match() || cx.result.is_known() {
            return QuorumStatus::Majority;
        }
        let players = cx.active_players() & members;
        let are_all_players_missing = !players.is_empty() && (players & trusted).is_empty();
        let awaited = if (missing & players).is_empty() { missing } else { missing & players };
        let absence_left = absences.left(awaited);
        if trusted.are_majority_of(members) {
            let defers = are_all_players_missing
                && players.iter().all(|peer| cx.is_playing_member(peer))
                && !absence_left.is_zero()
                && findings.desync.is_none()
                && !findings.has_equivocator(cx)
                && self.forecaster.without(cx, missing).winners.is_none();
            return if defers { QuorumStatus::Defer(absence_left) } else { QuorumStatus::Majority };
        }
        let (is_half, idle) = (cx.is_at_least_half(trusted), cx.time_without_progress());
        let fork_after =
            |wait: Duration| QuorumStatus::Fork(wait.saturating_sub(idle).min(absence_left));
        let needs_nobody_else = cx.sync.is_at_end()
            || !players.is_empty() && (players - trusted).is_empty()
            || is_half && self.forecaster.without(cx, missing).winners.is_some();
        // A dropped rival who waits to be readmitted uses up no time, so no claim would come due.
        let will_be_due = |rival| {
            members.contains(rival) || absences.is_away(rival) || absences.is_overdue(rival)
        };
        if cx.is_result_overdue() {
            QuorumStatus::Fork(Duration::ZERO)
        } else if needs_nobody_else {
            // These peers play on while no frame becomes final, and must fork before the backlog
            // fills.
            fork_after(OUTAGE_GRACE.min(cx.clock.period() * (max_backlog(G::TICK_RATE) * 3 / 4)))
        } else if !is_half {
            QuorumStatus::Minority
        } else if possible_claim(cx, trusted).is_some_and(|it| it.against.iter().all(will_be_due)) {
            QuorumStatus::Claim
        } else if are_all_players_missing {
            QuorumStatus::Fork(absence_left)
        } else {
            fork_after(DEADLOCK_TIME)
        }
    }

    /// The results that this peer would sign after following a fork. `None` if it does not follow.
    ///
    /// The peers of a fork can invent any input that we did not see become final. So a player who
    /// could still win follows only after being away by their own clock, and signs a loss only if
    /// their sleep alone has used up their absence time.
    fn policy_after<G: Game>(
        &mut self,
        cx: &Context<G>,
        trusted: Peers,
        absences: &Absences,
        fork: &Decision,
    ) -> Option<SigningPolicy> {
        let voters = fork.voters();
        if cx.shutdown.has_ended() || cx.result.is_known() {
            return None;
        }
        if !cx.is_in_match() {
            let has_alternative = cx.reaches_majority() && cx.reaches_member_with_state();
            return (cx.now() >= SILENCE_TIMEOUT && !has_alternative).then_some(SigningPolicy::Any);
        }
        // A peer that stayed awake plays the last seconds itself, and does not trust the fork's.
        let has_slept = !absences.latest_sleep().is_zero();
        let forecast = if has_slept {
            self.forecaster.without(cx, voters.without(cx.me))
        } else {
            Forecast::default()
        };
        let would_win = forecast.winners.is_some_and(|winners| winners.contains(cx.me));
        let players = (cx.active_players() & cx.members()) - forecast.out;
        let has_all_players = !players.is_empty() && (players - voters).is_empty();
        let (is_half, allowed) = (cx.is_at_least_half(voters), ABSENCE_TIME - CLAIM_TOLERANCE);
        let apart = absences.apart_from(voters);
        let is_overdue = match fork.change.claim.or(possible_claim(cx, trusted)) {
            Some(_) => has_slept && apart >= allowed,
            None => apart >= DEADLOCK_TIME / 2,
        };
        if is_half && has_slept && absences.slept() >= allowed {
            Some(SigningPolicy::Any)
        } else if has_all_players || is_half && forecast.winners.is_some() {
            Some(if would_win { SigningPolicy::OnlyWin } else { SigningPolicy::Any })
        } else if is_half && is_overdue {
            Some(if players.contains(cx.me) { SigningPolicy::OnlyWin } else { SigningPolicy::Any })
        } else {
            None
        }
    }
}
