//! Tells the player why they wait, and for how much longer.

use std::time::Duration;

use gemlock_core::{Game, Peers};

use super::Session;
use super::quorum::Prospect;
use crate::timers::{COUNTDOWN_INTERVAL, OUTAGE_GRACE, PATIENCE, SILENCE_TIMEOUT};
use crate::{Notice, Wait, WaitKind};

/// The wait that the player was last told of.
#[derive(Default)]
pub(super) struct Announced(Option<Wait>);

impl<G: Game> Session<G> {
    /// What the player waits for, if the match is held up by more than a moment's stall or a pause.
    pub fn waiting(&self) -> Option<Wait> {
        if self.end().is_some() || self.closing.has_result() || self.closing.is_leaving() {
            return None;
        }
        let wait = |kind, peers, left| Some(Wait { kind, peers, left });
        let missing = self.epoch.members - self.side();
        let patience = PATIENCE.saturating_sub(self.time_without_progress());
        if !self.is_member() {
            let penalty = self.penalty_left(self.me);
            return match self.time_without_progress() >= SILENCE_TIMEOUT {
                true => wait(WaitKind::GiveUp, self.other_members(), patience),
                false => {
                    wait(WaitKind::Readmission, Peers::NONE, penalty).filter(|_| !penalty.is_zero())
                }
            };
        }
        match (self.watch.prospect, self.possible_claim()) {
            (Prospect::Stranded, _) => wait(WaitKind::GiveUp, missing, patience),
            (Prospect::Claim, _) if self.has_overslept() => {
                wait(WaitKind::GiveUp, missing, patience)
            }
            (Prospect::Defer(left) | Prospect::Secede(left), _) => {
                wait(WaitKind::PlayOn, missing, left).filter(|_| self.is_standing_still())
            }
            // A majority drops them within seconds, unless its vote is held up.
            (Prospect::Majority, _) if !missing.is_empty() && self.is_standing_still() => {
                wait(WaitKind::PlayOn, missing, self.absences.left(missing))
                    .filter(|_| self.time_without_progress() >= OUTAGE_GRACE)
            }
            (_, Some(claim)) if claim.against.iter().all(|rival| self.absences.is_away(rival)) => {
                let has_claimed = |rival| {
                    let fork = self.links[rival].current.fork.as_ref();
                    fork.is_some_and(|decision| decision.change.claim.is_some())
                };
                let kind = match claim.by == self.me {
                    true if claim.against.iter().any(has_claimed) => WaitKind::CounterClaim,
                    true => WaitKind::Claim,
                    false => WaitKind::OthersClaim,
                };
                wait(kind, claim.against, self.absences.left(claim.against))
            }
            _ => None,
        }
    }

    /// Gives notice of a wait when it begins or changes, and at each round step of its countdown.
    pub(super) fn announce_wait(&mut self) {
        let steps = |left: Duration| left.as_nanos().div_ceil(COUNTDOWN_INTERVAL.as_nanos());
        let gist = |wait: Wait| (wait.kind, wait.peers, steps(wait.left));
        let wait = self.waiting();
        let told = std::mem::replace(&mut self.announced.0, wait);
        // Where something happens at once when the time is over, that has a notice of its own.
        let is_news = |wait: &Wait| {
            told.map(gist) != Some(gist(*wait))
                && (!wait.left.is_zero() || wait.can_claim() && self.own_claim().is_none())
        };
        if let Some(wait) = wait.filter(is_news) {
            self.notify(Notice::Waiting(wait));
        }
    }
}
