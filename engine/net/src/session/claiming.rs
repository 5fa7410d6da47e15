//! Counts who is away, and claims the win when the last rivals have spent their time.

use gemlock_core::{Game, Peer, Peers};

use super::Session;
use crate::Reason;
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

#[derive(Default)]
pub(super) struct Claiming {
    /// Whether the player decides when to claim.
    is_manual: bool,
    /// Whether they have, for as long as the claim is open.
    is_wanted: bool,
}

impl<G: Game> Session<G> {
    /// Leaves it to the player to [`claim`](Self::claim) the win or to wait on. Otherwise the session
    /// claims as soon as it can.
    pub fn claim_manually(&mut self) {
        self.claiming.is_manual = true;
    }

    /// Claims the win over rivals who are away and have spent their absence, as
    /// [`waiting`](Self::waiting) tells. They then give up by a vote of those who are left.
    pub fn claim(&mut self) -> Result<(), ClaimError> {
        self.claiming.is_wanted = self.open_claim().is_some();
        self.claiming.is_wanted.then_some(()).ok_or(ClaimError)
    }

    /// The claim that decided the match, if one did.
    pub fn claimed(&self) -> Option<Claim> {
        self.decrees.iter().find_map(|(change, _)| change.claim)
    }

    /// Counts one tick. `stalling` are the members whose turns it waited for in vain.
    pub(super) fn count_absences(&mut self, stalling: Peers, has_moved: bool) {
        // Fewer than half cannot tell that it is the others who are away.
        let is_witness = self.is_in_match() && self.is_at_least_half(self.side());
        let counts = is_witness && !self.closing.has_result() && !self.pausing.is_within_budget();
        let away = if counts { self.absentees(stalling, has_moved) } else { Peers::NONE };
        self.vote.is_unsaved |= self.absences.count(self.clock.period(), away, has_moved);
        self.claiming.is_wanted &= self.open_claim().is_some();
    }

    fn absentees(&self, stalling: Peers, has_moved: bool) -> Peers {
        // One who asks to come back after losing the link is kept out by us, not by their absence.
        let is_kept_out = |peer: Peer| {
            let reason = self.epoch.history[peer.index()].last_reason;
            !self.links.is_silent(peer)
                && self.links[peer].status.role == Role::Joining
                && !matches!(reason, Some(Reason::Slow | Reason::Diverged | Reason::Equivocated))
        };
        let dropped =
            (self.active_players() - self.epoch.members).filter(|peer| !is_kept_out(peer));
        let others = self.other_members();
        let holding_up = match has_moved {
            true => Peers::NONE,
            // However it does it, only the rival can keep a duel's frames from becoming final.
            false if others.len() == 1 && self.time_without_progress() >= SLEEP_THRESHOLD => others,
            false => others & (stalling | self.watch.accused),
        };
        dropped | holding_up
    }

    /// The claim that would win the match for the one player on our side, if all their rivals are away.
    pub(super) fn possible_claim(&self) -> Option<Claim> {
        let (active_players, side) = (self.active_players(), self.side());
        let has_state =
            |&peer: &Peer| peer == self.me || self.links[peer].status.role == Role::Playing;
        let by = (active_players & side).iter().next().filter(has_state)?;
        let against = active_players.without(by);
        let has_bots = self
            .epoch
            .seat_owners()
            .any(|(seat, owner)| owner.is_bot && !self.play.schedule.is_out(seat));
        let would_win =
            G::surrender().is_some() && !self.world().game().is_cooperative() && !has_bots;
        let is_running =
            self.is_in_match() && !self.play.playback.is_at_end() && self.end().is_none();
        let is_alone = !against.is_empty() && (against & side).is_empty();
        (would_win && is_running && is_alone && self.is_at_least_half(side))
            .then_some(Claim { by, against })
    }

    /// Whether we have overslept our own absence just now, and so have no win to claim.
    pub(super) fn has_overslept(&self) -> bool {
        self.absences.latest_sleep() >= ABSENCE_TIME
    }

    /// The claim that we could make now.
    pub(super) fn open_claim(&self) -> Option<Claim> {
        self.possible_claim()
            .filter(|claim| claim.by == self.me && self.is_due(claim) && !self.has_overslept())
    }

    /// The claim that we do make.
    pub(super) fn own_claim(&self) -> Option<Claim> {
        self.open_claim().filter(|_| self.claiming.is_wanted || !self.claiming.is_manual)
    }

    /// Whether a motion has a claim that is due by our own count.
    pub(super) fn backs_claim(&self, change: &ViewChange) -> bool {
        self.possible_claim()
            .is_some_and(|claim| change.claim == Some(claim) && self.is_due(&claim))
    }

    fn is_due(&self, claim: &Claim) -> bool {
        claim.against.iter().all(|rival| self.absences.is_overdue(rival))
    }
}
