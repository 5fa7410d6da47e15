//! Calls, drafts and answers the vote that ends an epoch.

use std::time::Duration;

use gemlock_core::{Frame, Game, Peer, Peers};

use super::Session;
use super::quorum::Prospect;
use crate::epoch::ViewChange;
use crate::message::{Message, PaxosMessage, Role, Watermarks};
use crate::paxos::{Round, VoteSigner};
use crate::timers::{BALLOT_TIMEOUT, JOIN_DELAY, PROMISE_TIMEOUT, PROPOSER_STAGGER, frames_in};
use crate::{Cause, End};

impl<G: Game> Session<G> {
    pub(super) fn signer(&self) -> VoteSigner<'_> {
        VoteSigner { setup: &self.setup, identity: &self.identity, me: self.me, epoch: &self.epoch }
    }

    pub(super) fn hear_vote(&mut self, from: Peer, paxos: PaxosMessage) {
        if let PaxosMessage::Decided(decision) = paxos {
            return self.hear_decree(from, decision);
        }
        if !self.epoch.members.contains(from) || !self.epoch.members.contains(self.me) {
            return;
        }
        let (mut vote, now) = (std::mem::take(&mut self.vote), self.links.now);
        let answer = match paxos {
            PaxosMessage::Prepare(ballot) => match vote.join_ballot(from, ballot, now) {
                Ok(()) => Some(vote.promise(self.freeze())),
                Err(higher) => higher.map(PaxosMessage::Nack),
            },
            // What is proven here may be final elsewhere, so it stays whoever backs the motion.
            PaxosMessage::Accept(_, signed)
                if signed.change.cut.checkpoint.frame + 1 < self.finality.unproven() =>
            {
                None
            }
            PaxosMessage::Accept(ballot, signed) => {
                vote.join_ballot(from, ballot, now).map_or_else(
                    |higher| higher.map(PaxosMessage::Nack),
                    |()| {
                        self.freeze();
                        let is_checked = self.has_checked(&signed);
                        vote.accept(&self.signer(), signed, is_checked, now)
                    },
                )
            }
            answer => {
                vote.on_reply(&self.signer(), from, answer, now);
                None
            }
        };
        self.vote = vote;
        if let Some(answer) = answer {
            self.send(from, Message::Paxos(self.epoch.number, Box::new(answer)));
        }
    }

    /// Starts a ballot when it is our turn, and takes it as far as the answers allow.
    pub(super) fn round(&mut self) {
        let now = self.links.now;
        if self.vote.round.take_if(|round| now >= round.started + BALLOT_TIMEOUT).is_some() {
            self.vote.last_activity = Some((now, self.me));
        }
        // Even a vote that drops nobody would start an epoch that those who play on cannot join.
        if matches!(self.watch.prospect, Prospect::Defer(_)) {
            (self.vote.round, self.watch.grounds_since) = (None, None);
            return;
        }
        let has_failed = matches!(self.end(), Some(End::Desync(_)));
        let has_grounds = self.is_in_match() && !has_failed && self.has_grounds();
        self.watch.grounds_since = has_grounds.then(|| self.watch.grounds_since.unwrap_or(now));
        if self.vote.round.is_none() && self.turn_to_call().is_some_and(|turn| now >= turn) {
            // A cut that no other peer can check would make a wrong frame final.
            let is_unchecked = self.side() == Peers::only(self.me) || !self.hears_a_player();
            if is_unchecked && !self.audit_unproven_frames() {
                return;
            }
            self.vote.start_round(self.me, self.finality.freeze(), now);
        }
        let Some(mut round) = self.vote.round.take() else { return };
        if round.proposal.is_none() && self.is_quorum(round.promised_by) {
            let highest_accepted = round.highest_accepted.take().map(|(_, signed)| signed);
            round.proposal =
                highest_accepted.or_else(|| self.signer().propose(self.draft(&round)?));
            if round.proposal.is_some() {
                round.started = now;
            }
        }
        let (request, answered) = round.request();
        self.vote.round = Some(round);
        if let Some(decision) = self.vote.conclude(&self.signer(), |voters| self.is_quorum(voters))
        {
            return self.enact(decision);
        }
        for peer in (self.other_members() - answered).iter() {
            self.send(peer, Message::Paxos(self.epoch.number, Box::new(request.clone())));
        }
    }

    /// How far we have come, if we have a state at all.
    fn freeze(&mut self) -> Option<Watermarks> {
        let resigned = self.epoch.members.filter(|peer| self.has_resigned(peer));
        self.is_in_match().then(|| Watermarks { resigned, ..self.finality.freeze() })
    }

    /// A vote that has begun is grounds too: frames become final again only in the next epoch.
    fn has_grounds(&self) -> bool {
        let reachable = self.epoch.members - self.links.unreachable();
        let has_business = || {
            self.finality.is_frozen()
                || self.has_dispute()
                || self.lacks_signatures()
                || self.own_claim().is_some()
                || !self.requested_resignations().is_empty()
                || self.departures().iter().any(Option::is_some)
                || self.arrivals(self.epoch.members).iter().any(Option::is_some)
                || self.epoch.has_misplaced_bots(&self.finality.oldest().cut.schedule)
        };
        !self.closing.is_settled(self.epoch.members) && self.is_quorum(reachable) && has_business()
    }

    /// When we call a vote if nobody else has. Candidates take turns in the order of their numbers.
    fn turn_to_call(&self) -> Option<Duration> {
        let since = self.watch.grounds_since.filter(|_| !self.closing.is_leaving())?;
        // The majority's log stands, so it is for the majority to say where it ends.
        let outvoted = self.watch.desync.map(|(desync, _)| desync.outvoted);
        let outvoted =
            outvoted.filter(|&outvoted| outvoted != self.epoch.members).unwrap_or_default();
        let is_able = |peer: Peer| {
            self.links[peer].status.role == Role::Playing && !self.watch.accused.contains(peer)
        };
        let ahead = (self.other_members() - outvoted)
            .filter(|peer| is_able(peer) && (peer < self.me || outvoted.contains(self.me)));
        let undisturbed = match self.vote.last_activity {
            Some((at, peer))
                if !self.is_result_due()
                    && (peer == self.me
                        || self.links.others.contains(peer) && !self.links.is_silent(peer)) =>
            {
                at + self.vote.backoff()
            }
            _ => Duration::ZERO,
        };
        Some(since.max(undisturbed) + PROPOSER_STAGGER * ahead.len() as u32)
    }

    /// The motion that we would put, once enough is known.
    fn draft(&self, round: &Round) -> Option<ViewChange> {
        let mut change = ViewChange {
            cut: self.epoch.cut,
            leaving: self.departures(),
            joining: Default::default(),
            active_from: self.play.head() + frames_in(JOIN_DELAY, G::TICK_RATE),
            is_dispute: false,
            resigned: Peers::NONE,
            claim: self.own_claim(),
        };
        let stayers = self.epoch.members - change.leavers();
        // Peers secede only to be rid of all who are missing.
        let is_secession = !round.promised_by.are_majority_of(self.epoch.members);
        if is_secession && !(stayers - self.side()).is_empty() {
            return None;
        }
        let (frame, is_dispute, is_informed) = self.choose_cut(&round.watermarks, stayers);
        let is_informed = is_informed && (stayers - round.promised_by).is_empty();
        if !is_informed && self.links.now < round.started + PROMISE_TIMEOUT {
            return None;
        }
        change.cut = self.finality.get(frame)?.cut;
        (change.joining, change.is_dispute) = (self.arrivals(stayers), is_dispute);
        change.resigned = self.resignations_in(&change, round);
        Some(change)
    }

    /// The cut, whether inputs differ, and whether every stayer's chains are known up to there.
    ///
    /// A frame is proven somewhere only if every member has vouched for it, and a promise stops
    /// that. So any promiser's confirmed frame is a safe cut. The earliest is one that all have.
    fn choose_cut(&self, watermarks: &[(Peer, Watermarks)], stayers: Peers) -> (Frame, bool, bool) {
        let staying = || watermarks.iter().filter(|(peer, _)| stayers.contains(*peer));
        let proven = watermarks.iter().map(|(_, watermarks)| watermarks.proven).max();
        let floor = proven.unwrap_or_default().min(self.finality.last_reported());
        let earliest =
            staying().map(|(_, watermarks)| watermarks.confirmed).min().unwrap_or_default();
        let mut cut = earliest.max(floor);
        let is_informed =
            staying().all(|(peer, _)| !self.finality.unreported_on(cut).contains(*peer));
        let dissents = || stayers.iter().filter_map(|peer| self.finality.mismatch_with(peer));
        if let Some(first) = dissents().map(|(frame, _)| frame).min().filter(|&first| first <= cut)
        {
            let agreeing = self.finality.agreeing_on(first) & stayers;
            let step_back = !agreeing.are_majority_of(self.epoch.members);
            cut = Frame(first.0.saturating_sub(step_back.into())).max(floor);
        }
        (cut, dissents().any(|(_, cause)| cause == Cause::Inputs), is_informed)
    }
}
