//! Who may decide for the match when some members are missing.
//!
//! A majority always can. Fewer can secede, by a vote among themselves, where waiting would serve
//! nobody. That breaks the chain of majorities, so it never gives a second certified result.

use std::time::Duration;

use gemlock_core::{Game, Peer, Peers};

use super::Session;
use super::forecast::Forecast;
use super::signing::Consent;
use crate::epoch::ViewChange;
use crate::finality::MAX_BACKLOG;
use crate::message::{Decision, Role};
use crate::timers::{ABSENCE_TIME, CLAIM_TOLERANCE, DEADLOCK_TIME, OUTAGE_GRACE, SILENCE_TIMEOUT};

/// What the members that we do not accuse can do about the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Prospect {
    /// Whatever a majority decides.
    #[default]
    Majority,
    /// They are a majority, but all who are still in the game are among the rest, and may be playing
    /// on. They wait this much longer before they drop those.
    Defer(Duration),
    /// They secede after this much longer.
    Secede(Duration),
    /// They are half, and secede when their one player claims the win.
    Claim,
    /// Nothing, since a majority may be playing elsewhere.
    Stranded,
}

impl<G: Game> Session<G> {
    /// The people who are still in the game and have not said that they give up.
    pub(super) fn active_players(&self) -> Peers {
        self.epoch.active_players(&self.play.schedule).filter(|peer| !self.has_resigned(peer))
    }

    /// The members that we do not accuse, ourselves included.
    pub(super) fn side(&self) -> Peers {
        self.epoch.members - self.watch.accused
    }

    pub(super) fn is_at_least_half(&self, peers: Peers) -> bool {
        2 * (peers & self.epoch.members).len() >= self.epoch.members.len()
    }

    pub(super) fn is_quorum(&self, peers: Peers) -> bool {
        let may_secede = match self.watch.prospect {
            Prospect::Secede(left) => left.is_zero(),
            Prospect::Claim => self.own_claim().is_some(),
            _ => false,
        };
        peers.are_majority_of(self.epoch.members) || may_secede && (self.side() - peers).is_empty()
    }

    pub(super) fn assess_prospect(&mut self) -> Prospect {
        let (members, side) = (self.epoch.members, self.side());
        let (missing, active_players) = (members - side, self.active_players() & members);
        if missing.is_empty() || !self.is_in_match() || self.closing.has_result() {
            return Prospect::Majority;
        }
        let is_deserted = !active_players.is_empty() && (active_players & side).is_empty();
        let awaited =
            if (missing & active_players).is_empty() { missing } else { missing & active_players };
        let absence_left = self.absences.left(awaited);
        if side.are_majority_of(members) {
            let may_play_on = |peer: Peer| {
                let status = self.links[peer].status;
                status.role == Role::Playing && self.epoch.has_member(peer, status.incarnation)
            };
            let defers = is_deserted
                && active_players.iter().all(may_play_on)
                && !absence_left.is_zero()
                && self.watch.desync.is_none()
                && !self.has_convict()
                && self.forecast(missing).winners.is_none();
            return if defers { Prospect::Defer(absence_left) } else { Prospect::Majority };
        }
        let (is_half, idle) = (self.is_at_least_half(side), self.time_without_progress());
        let after = |wait: Duration| Prospect::Secede(wait.saturating_sub(idle).min(absence_left));
        let needs_nobody_else = self.play.playback.is_at_end()
            || !active_players.is_empty() && (active_players - side).is_empty()
            || is_half && self.forecast(missing).winners.is_some();
        if self.is_result_due() {
            Prospect::Secede(Duration::ZERO)
        } else if needs_nobody_else {
            // Those who play on without finality must secede before their backlog is full.
            after(OUTAGE_GRACE.min(self.clock.period() * (MAX_BACKLOG * 3 / 4)))
        } else if !is_half {
            Prospect::Stranded
        } else if self.possible_claim().is_some() {
            Prospect::Claim
        } else if is_deserted {
            Prospect::Secede(absence_left)
        } else {
            after(DEADLOCK_TIME)
        }
    }

    /// Whether we have no state and are one of exactly half. We then take the word of the others on
    /// our side for how long the rest have been away.
    pub(super) fn trusts_its_half(&self) -> bool {
        !self.is_in_match() && 2 * self.side().len() == self.epoch.members.len()
    }

    /// Whether a decree without a majority is that of our own side, and we stand by it.
    pub(super) fn is_own_secession(&self, change: &ViewChange, voters: Peers) -> bool {
        let is_claim = self.is_at_least_half(voters) && self.backs_claim(change);
        voters.contains(self.me) && (self.is_quorum(voters) || is_claim || self.trusts_its_half())
    }

    /// Follows peers that have seceded, if we can see for ourselves that they had to.
    pub(super) fn weigh_secessions(&mut self) {
        for peer in self.links.others.iter() {
            if let Some(decision) = self.links[peer].current.fork.clone()
                && let Some(consent) = self.consent_to(&decision)
            {
                self.signer.limit(consent);
                return self.enact(*decision);
            }
        }
    }

    /// Which results we would sign after following a secession. `None` if we do not follow it.
    ///
    /// Those who secede can invent the inputs that we did not see become final. So a player who may
    /// yet win follows only if they were away by their own clock, and signs a loss only if that
    /// alone has spent their absence.
    fn consent_to(&mut self, decision: &Decision) -> Option<Consent> {
        let voters: Peers = decision.signatures.iter().map(|&(voter, _)| voter).collect();
        let (members, is_half) = (self.epoch.members, self.is_at_least_half(voters));
        if self.end().is_some() || self.closing.has_result() {
            return None;
        }
        if !self.is_in_match() {
            let could_go_on = (members - self.links.unreachable()).are_majority_of(members);
            let has_listened = self.links.now >= SILENCE_TIMEOUT;
            return (has_listened && (!could_go_on || !self.hears_a_player()))
                .then_some(Consent::Any);
        }
        // One who is awake plays out the last seconds by themselves, rather than on others' word.
        let has_slept = !self.absences.latest_sleep().is_zero();
        let forecast =
            if has_slept { self.forecast(voters.without(self.me)) } else { Forecast::default() };
        let would_win = forecast.winners.is_some_and(|winners| winners.contains(self.me));
        let active_players = (self.active_players() & members) - forecast.out;
        let has_all_contenders = !active_players.is_empty() && (active_players - voters).is_empty();
        let allowed = ABSENCE_TIME - CLAIM_TOLERANCE;
        let apart = self.absences.apart_from(voters);
        let is_overdue = match decision.change.claim.or(self.possible_claim()) {
            Some(_) => has_slept && apart >= allowed,
            None => apart >= DEADLOCK_TIME / 2,
        };
        if is_half && has_slept && self.absences.slept() >= allowed {
            Some(Consent::Any)
        } else if has_all_contenders || is_half && forecast.winners.is_some() {
            Some(if would_win { Consent::OnlyWin } else { Consent::Any })
        } else if is_half && is_overdue {
            Some(if active_players.contains(self.me) { Consent::OnlyWin } else { Consent::Any })
        } else {
            None
        }
    }

    /// Whether a member that has the state is heard, and is still in our epoch.
    pub(super) fn hears_a_player(&self) -> bool {
        let is_playing = |peer: Peer| self.links[peer].status.role == Role::Playing;
        !(self.other_members() - self.links.unreachable()).filter(is_playing).is_empty()
    }
}
