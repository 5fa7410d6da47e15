//! The ways out of a match: signing its result, leaving, and giving up.

use std::time::Duration;

use gemlock_core::replay::{Certificate, Statement};
use gemlock_core::{Frame, Game, Hash, Peers};

use super::Session;
use super::grounds::is_dispute;
use crate::epoch::Cut;
use crate::message::{Message, Role, Verdict};
use crate::notice::End;
use crate::timers::{
    ALL_SIGNATURES, ANY_SIGNATURES, EVIDENCE, FAREWELL, LAST_COMMANDS, LEAVING, PATIENCE, SERVICE,
    SERVICE_SILENCE,
};

#[derive(Default)]
pub(super) struct Closing {
    /// The result with the signatures so far, and when we learnt it.
    verdict: Option<(Verdict, Duration)>,
    leaving_since: Option<Duration>,
    pub(super) end: Option<End>,
    /// When we stop serving the others.
    deadline: Duration,
    pub(super) is_closed: bool,
}

impl Closing {
    pub(super) fn is_leaving(&self) -> bool {
        self.leaving_since.is_some()
    }

    pub(super) fn has_result(&self) -> bool {
        self.verdict.is_some()
    }

    /// The match's last frame, if it is known.
    pub(super) fn last_frame(&self) -> Option<Frame> {
        self.verdict.as_ref().map(|(verdict, _)| verdict.last.frame)
    }

    /// Whether a majority has signed the result, so that no vote is needed any more.
    pub(super) fn is_settled(&self, members: Peers) -> bool {
        self.signers().are_majority_of(members)
    }

    fn signers(&self) -> Peers {
        let signatures = self.verdict.iter().flat_map(|(verdict, _)| &verdict.signatures);
        signatures.map(|&(signer, _)| signer).collect()
    }
}

impl<G: Game> Session<G> {
    /// Leaves the match. The session plays on until the others have agreed on the frame, so that
    /// they see no pause, and closes within five seconds.
    pub fn leave(&mut self) {
        self.closing.leaving_since.get_or_insert(self.links.now);
    }

    pub(super) fn departure(&self) -> End {
        self.repairing.last_straw.map_or(End::Left, End::Desync)
    }

    /// A surrender just before leaving must not be cut off, so our commands become final first.
    pub(super) fn asks_to_leave(&self) -> bool {
        let last_final = self.finality.oldest().frame();
        let is_settled = self
            .seat()
            .is_none_or(|seat| self.play.controls[seat.index()].is_settled_at(last_final));
        let since = self.closing.leaving_since.filter(|_| !self.closing.has_result());
        since.is_some_and(|since| is_settled || self.links.now >= since + LAST_COMMANDS)
    }

    /// The members that keep the last frame from being final.
    pub(super) fn awaited_at_the_end(&self) -> Peers {
        let is_waiting =
            self.is_in_match() && self.play.stage.is_at_end() && !self.finality.is_frozen();
        if is_waiting && !self.closing.has_result() {
            self.finality.awaited_on(self.confirmed().frame)
        } else {
            Peers::NONE
        }
    }

    /// Whether others may be kept from signing. A cut at the last frame makes it final for all.
    pub(super) fn lacks_signatures(&self) -> bool {
        self.closing.verdict.as_ref().is_some_and(|(verdict, since)| {
            self.epoch.frame() < verdict.last.frame && self.links.now >= *since + ALL_SIGNATURES
        })
    }

    pub(super) fn hear_verdict(&mut self, mut theirs: Verdict) {
        let known = self.closing.signers();
        theirs.signatures.retain(|&(signer, _)| !known.contains(signer));
        let statement = Statement::result(&theirs.last, theirs.outcome);
        let Some(signers) = statement.signers(&self.setup, &theirs.signatures) else { return };
        if let Some((ours, _)) = &mut self.closing.verdict {
            if (ours.last, ours.outcome) == (theirs.last, theirs.outcome) {
                ours.signatures.extend(theirs.signatures);
            }
        } else if signers.are_majority_of(self.epoch.members) && self.end().is_none() {
            let cut = Cut { checkpoint: theirs.last, agenda: Default::default() };
            self.closing.verdict = Some((theirs, self.links.now));
            self.go_to(cut);
        }
    }

    pub(super) fn approach_the_end(&mut self) {
        self.sign_result();
        self.spread_verdict();
        if self.end().is_some() {
            return self.serve_the_rest();
        }
        if let Some(end) = self.agreed_end().or_else(|| self.other_end()) {
            self.close(end);
        }
    }

    pub(super) fn close(&mut self, end: End) {
        if self.end().is_none() {
            let is_of_use =
                matches!(end, End::Agreed { .. } | End::Desync(_)) && !self.links.others.is_empty();
            self.closing.deadline =
                self.links.now + if is_of_use { SERVICE } else { Duration::ZERO };
            self.closing.is_closed = !is_of_use;
            self.closing.end = Some(end);
        }
    }

    fn sign_result(&mut self) {
        let last = *self.confirmed();
        let is_over =
            self.is_in_step && self.play.stage.is_at_end() && self.finality.is_final(last.frame);
        if !is_over || self.end().is_some() || self.closing.signers().contains(self.me) {
            return;
        }
        let outcome = Hash::of(&self.world().outcome());
        let unsigned = (Verdict { last, outcome, signatures: Vec::new() }, self.links.now);
        let (verdict, _) = self.closing.verdict.get_or_insert(unsigned);
        if (verdict.last, verdict.outcome) == (last, outcome) {
            verdict
                .signatures
                .push((self.me, Statement::result(&last, outcome).sign(&self.identity)));
        }
    }

    fn spread_verdict(&mut self) {
        let Some((verdict, _)) = self.closing.verdict.clone().filter(|_| self.is_reminder_due())
        else {
            return;
        };
        for peer in self.unfinished().iter() {
            self.send(peer, Message::Verdict(Box::new(verdict.clone())));
        }
    }

    /// The peers that are still around and need us.
    fn unfinished(&self) -> Peers {
        self.links.heard_within(SERVICE_SILENCE).filter(|peer| !self.links[peer].status.has_ended)
    }

    fn agreed_end(&self) -> Option<End> {
        let ((verdict, since), members) = (self.closing.verdict.as_ref()?, self.epoch.members);
        let wait = match self.closing.signers() {
            signers if (members - signers).is_empty() => Duration::ZERO,
            signers if signers.are_majority_of(members) => ALL_SIGNATURES,
            _ => ANY_SIGNATURES,
        };
        // Our signature may be that of an earlier run of the program, which had what this one lacks.
        let is_ready =
            self.is_in_step && *self.confirmed() == verdict.last && self.archive.is_whole();
        (is_ready && self.links.now >= *since + wait).then(|| {
            let mut signatures = verdict.signatures.clone();
            signatures.sort_by_key(|&(signer, _)| signer);
            let charters = self.decrees.iter().map(|(_, charter)| charter.clone()).collect();
            let certificate = Certificate { charters, signatures };
            End::Agreed { last: verdict.last, outcome: self.world().outcome(), certificate }
        })
    }

    fn other_end(&self) -> Option<End> {
        let now = self.links.now;
        if let Some(since) = self.closing.leaving_since {
            let stayers = (self.other_members() - self.links.silent()).filter(|peer| {
                !matches!(self.links[peer].status.role, Role::Leaving | Role::Unfit)
            });
            let is_needed = self.closing.has_result() || self.is_in_match() && !stayers.is_empty();
            return (!is_needed || now >= since + LEAVING).then(|| self.departure());
        }
        if let Some((desync, since)) = self.watch.desync
            && desync.outvoted == self.epoch.members
            && (!is_dispute(&desync) || self.epoch.signs_inputs && now >= since + EVIDENCE)
            && !self.has_convict()
        {
            return Some(End::Desync(desync));
        }
        let is_hopeless = match &self.closing.verdict {
            Some((_, since)) => now >= *since + PATIENCE,
            None => self.time_without_progress() >= PATIENCE,
        };
        let accused = self.other_members() & self.watch.accused;
        is_hopeless.then(|| End::Abandoned {
            awaited: if accused.is_empty() { self.other_members() } else { accused },
        })
    }

    fn serve_the_rest(&mut self) {
        let now = self.links.now;
        if self.unfinished().is_empty() || self.closing.is_leaving() {
            self.closing.deadline = self.closing.deadline.min(now + FAREWELL);
        }
        self.closing.is_closed = now >= self.closing.deadline;
    }
}
