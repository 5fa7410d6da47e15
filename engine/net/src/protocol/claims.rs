//! Counts who is away, and lets a player claim the win once all rivals have used up their absence
//! time. Throughout, `trusted` are the members that the failure detector does not suspect.

use std::time::Duration;

use gemlock_core::{Game, Peer, Peers};

use super::Context;
use crate::Reason;
use crate::absence::Absences;
use crate::epoch::{Claim, ViewChange};
use crate::message::Role;
use crate::timers::{ABSENCE_TIME, SLEEP_THRESHOLD};

/// Why the win cannot be claimed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "you can claim the win once all your rivals are away, and each has been for {} seconds of \
     this match", ABSENCE_TIME.as_secs()
)]
#[non_exhaustive]
pub struct ClaimError;

pub(crate) struct Claims {
    absences: Absences,
    /// Whether the local player decides when to claim.
    is_manual: bool,
    /// Whether they have asked to. The request lapses when the claim is no longer available.
    is_requested: bool,
}

impl Claims {
    pub(crate) fn new(now: Duration) -> Self {
        let absences = Absences::new(Default::default(), now);
        Self { absences, is_manual: false, is_requested: false }
    }

    pub(crate) fn absences(&self) -> &Absences {
        &self.absences
    }

    /// Continues the count of an earlier incarnation.
    pub(crate) fn restore(&mut self, absences: Absences) {
        self.absences = absences;
    }

    pub(crate) fn set_manual(&mut self) {
        self.is_manual = true;
    }

    pub(crate) fn request<G: Game>(
        &mut self,
        cx: &Context<G>,
        trusted: Peers,
    ) -> Result<(), ClaimError> {
        self.is_requested = self.available(cx, trusted).is_some();
        self.is_requested.then_some(()).ok_or(ClaimError)
    }

    /// Takes the driver's time at the start of a tick, which also passes while this peer sleeps.
    pub(crate) fn detect_sleep(&mut self, driver_time: Duration) {
        self.absences.detect_sleep(driver_time);
    }

    /// Counts one tick, which waited in vain for the turns of `stalling`. Returns whether the
    /// absence totals should be stored.
    pub(crate) fn tick<G: Game>(
        &mut self,
        cx: &Context<G>,
        trusted: Peers,
        stalling: Peers,
        has_moved: bool,
    ) -> bool {
        // Fewer than half of the members cannot tell that it is the others who are away.
        let counts = cx.is_in_match()
            && cx.is_at_least_half(trusted)
            && !cx.result.is_known()
            && !cx.pauses.is_within_budget();
        let away = if counts { absentees(cx, trusted, stalling, has_moved) } else { Peers::NONE };
        let should_store = self.absences.count(cx.clock.period(), away, has_moved);
        self.is_requested = self.is_requested && self.available(cx, trusted).is_some();
        should_store
    }

    /// Whether this peer has just slept through its own absence time, and so has no win to claim.
    pub(crate) fn has_overslept(&self) -> bool {
        self.absences.latest_sleep() >= ABSENCE_TIME
    }

    /// The claim that this peer proposes now.
    pub(crate) fn own<G: Game>(&self, cx: &Context<G>, trusted: Peers) -> Option<Claim> {
        self.available(cx, trusted).filter(|_| self.is_requested || !self.is_manual)
    }

    /// Whether a view change has a claim that is due by this peer's own count.
    pub(crate) fn supports<G: Game>(
        &self,
        cx: &Context<G>,
        trusted: Peers,
        change: &ViewChange,
    ) -> bool {
        possible_claim(cx, trusted)
            .is_some_and(|claim| change.claim == Some(claim) && self.is_due(claim))
    }

    /// Whether a player among `trusted` can claim the win, now or after more waiting.
    pub(crate) fn is_pending<G: Game>(&self, cx: &Context<G>, trusted: Peers) -> bool {
        possible_claim(cx, trusted).is_some() && !self.has_overslept()
    }

    /// The claim that the local player could make now.
    fn available<G: Game>(&self, cx: &Context<G>, trusted: Peers) -> Option<Claim> {
        possible_claim(cx, trusted)
            .filter(|&claim| claim.by == cx.me && self.is_due(claim) && !self.has_overslept())
    }

    fn is_due(&self, claim: Claim) -> bool {
        claim.against.iter().all(|rival| self.absences.is_overdue(rival))
    }
}

/// The claim that would win the match for the only active player among `trusted`, however much
/// absence time the rivals have left.
pub(super) fn possible_claim<G: Game>(cx: &Context<G>, trusted: Peers) -> Option<Claim> {
    let players = cx.active_players();
    let (present, against) = (players & trusted, players - trusted);
    // This is the common case, so it comes before the checks that ask the game.
    if against.is_empty() || present.len() != 1 {
        return None;
    }
    let by = present.iter().next().filter(|&peer| peer == cx.me || cx.is_playing(peer))?;
    let has_bots = cx
        .epoch()
        .seat_owners()
        .any(|(seat, owner)| owner.is_bot && !cx.sync.schedule().is_out(seat));
    let would_win = G::surrender().is_some() && !cx.world().game().is_cooperative() && !has_bots;
    (would_win && cx.is_running() && cx.is_at_least_half(trusted)).then_some(Claim { by, against })
}

/// The peers whose absence time this tick uses up.
fn absentees<G: Game>(cx: &Context<G>, trusted: Peers, stalling: Peers, has_moved: bool) -> Peers {
    // A peer that lost its link and asks to come back is waiting for us, so it is not away.
    let awaits_readmission = |peer: Peer| {
        let reason = cx.epoch().history[peer.index()].last_reason;
        !cx.links.is_silent(peer)
            && cx.links.status(peer).role == Role::Joining
            && !matches!(reason, Some(Reason::Slow | Reason::Diverged | Reason::Equivocated))
    };
    let dropped = (cx.active_players() - cx.members()).filter(|peer| !awaits_readmission(peer));
    let others = cx.other_members();
    let holding_up = match has_moved {
        true => Peers::NONE,
        // In a duel, only the rival can keep frames from becoming final, by whatever means.
        false if others.len() == 1 && cx.time_without_progress() >= SLEEP_THRESHOLD => others,
        false => (others & stalling) | (others - trusted),
    };
    dropped | holding_up
}
