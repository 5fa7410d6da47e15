//! Single-decree Paxos, which chooses the view change that ends an epoch.
//!
//! Plain Paxos trusts its proposers. Here a member accepts only a proposal that it has verified
//! itself, or that two members have signed. So one lying member gets nothing accepted, while a
//! proposal that may have been chosen stays acceptable after its reasons are gone, as Paxos
//! requires.

use std::time::Duration;

use gemlock_core::replay::Statement;
use gemlock_core::{Identity, MAX_PEERS, Peer, Peers, Setup, Signature};
use serde::{Deserialize, Serialize};

use crate::RateLimit;
use crate::epoch::{Epoch, ViewChange};
use crate::message::{Decision, PaxosMessage, Watermarks};
use crate::timers::{BALLOT_BACKOFF, BALLOT_INTERVAL, BALLOT_TIMEOUT};

/// A ballot number: a round, and the proposer in the low four bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Ballot(pub(crate) u64);

impl Ballot {
    /// Lower than any real ballot. A signature in it marks a proposal's author, and is no vote.
    const NONE: Self = Self(0);

    pub(crate) fn after(self, peer: Peer) -> Self {
        Self(((self.0 >> 4) + 1) << 4 | u64::from(peer.0))
    }

    pub(crate) fn owner(self) -> Peer {
        Peer(self.0 as u8 & 0xf)
    }

    /// The highest ballot that is accepted this long into an epoch. Correct peers never come near
    /// it. Since it keeps rising, no peer can pick a ballot that cannot be exceeded.
    fn ceiling(elapsed: Duration) -> Self {
        Self((1000 + elapsed.as_millis() as u64) << 4)
    }
}

/// A view change with the signature of its author, and then that of the first member who verified
/// it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Proposal {
    pub(crate) change: ViewChange,
    pub(crate) author: (Peer, Signature),
    pub(crate) endorser: Option<(Ballot, Peer, Signature)>,
}

/// What a Paxos acceptor must not forget when it is restarted.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct AcceptorState {
    promised: Ballot,
    accepted: Option<(Ballot, Proposal)>,
    /// Whether we have voted for more than one view change.
    has_accepted_several: bool,
}

impl AcceptorState {
    /// Whether we have promised any ballot in this epoch.
    pub(crate) fn has_promised(&self) -> bool {
        self.promised > Ballot::NONE
    }

    /// Whether we have voted for any view change but this one.
    pub(crate) fn has_accepted_other_than(&self, change: &ViewChange) -> bool {
        self.has_accepted_several
            || self.accepted.as_ref().is_some_and(|(_, ours)| ours.change != *change)
    }
}

/// Makes and checks the signatures of one epoch's ballots.
pub(crate) struct VoteSigner<'a> {
    pub(crate) setup: &'a Setup,
    pub(crate) identity: &'a Identity,
    pub(crate) me: Peer,
    pub(crate) epoch: &'a Epoch,
}

impl VoteSigner<'_> {
    pub(crate) fn propose(&self, change: ViewChange) -> Option<Proposal> {
        let author = (self.me, self.sign(&change, Ballot::NONE)?);
        Some(Proposal { change, author, endorser: None })
    }

    pub(crate) fn sign(&self, change: &ViewChange, ballot: Ballot) -> Option<Signature> {
        Some(self.statement(change, ballot)?.sign(self.identity))
    }

    /// The voters. `None` unless all signatures are valid and by members, and the view change is
    /// valid.
    pub(crate) fn voters_of(&self, decision: &Decision) -> Option<Peers> {
        self.voters(&decision.change, decision.ballot, &decision.signatures)
    }

    fn voters(
        &self,
        change: &ViewChange,
        ballot: Ballot,
        signatures: &[(Peer, Signature)],
    ) -> Option<Peers> {
        let voters = self.statement(change, ballot)?.signers(self.setup, signatures)?;
        (voters - self.epoch.members).is_empty().then_some(voters)
    }

    fn count_signers(&self, Proposal { change, author, endorser }: &Proposal) -> Option<usize> {
        let second = |(ballot, peer, signature)| self.voters(change, ballot, &[(peer, signature)]);
        let second = endorser.map_or(Some(Peers::NONE), second)?;
        Some((self.voters(change, Ballot::NONE, &[*author])? | second).len())
    }

    fn statement(&self, change: &ViewChange, ballot: Ballot) -> Option<Statement> {
        Some(Statement::vote(self.epoch.next(change)?.lineage, ballot.0))
    }
}

/// This peer's acceptor and proposer for one epoch.
pub(crate) struct Paxos {
    acceptor: AcceptorState,
    /// Whether `acceptor` has changed since it was stored.
    is_unsaved: bool,
    round: Option<Round>,
    /// When a ballot last made progress here, and its proposer.
    last_activity: Option<(Duration, Peer)>,
    /// When the epoch began here.
    opened: Duration,
    /// How many ballots we have joined or started.
    ballots: u32,
    /// The highest ballot that we know of.
    highest: Ballot,
    /// How often each peer may raise the ballot. It outlasts the epoch.
    ballot_limits: [RateLimit; MAX_PEERS],
}

impl Default for Paxos {
    fn default() -> Self {
        Self {
            acceptor: AcceptorState::default(),
            is_unsaved: false,
            round: None,
            last_activity: None,
            opened: Duration::ZERO,
            ballots: 0,
            highest: Ballot::NONE,
            ballot_limits: [RateLimit::new(1, BALLOT_INTERVAL, 3); _],
        }
    }
}

/// The proposer's state for a ballot of our own.
pub(crate) struct Round {
    ballot: Ballot,
    /// When the current phase, prepare or accept, began.
    started: Duration,
    /// The members that have promised, this peer included.
    promised_by: Peers,
    /// The watermarks of those that have the state.
    watermarks: Vec<(Peer, Watermarks)>,
    /// The highest accepted proposal among the promises. It may have been chosen, so we must
    /// propose it.
    highest_accepted: Option<(Ballot, Proposal)>,
    proposal: Option<Proposal>,
    votes: Vec<(Peer, Signature)>,
}

impl Paxos {
    /// The instance for the next epoch. A proposer whose ballot dropped or admitted another peer,
    /// or paused for the referee, gets its rate limit refilled.
    pub(crate) fn next(&self, change: &ViewChange, decided_in: Ballot, now: Duration) -> Self {
        let mut ballot_limits = self.ballot_limits;
        if let Some(limit) = ballot_limits.get_mut(decided_in.owner().index())
            && (change.is_pause
                || !(change.leavers() | change.joiners()).without(decided_in.owner()).is_empty())
        {
            limit.refill();
        }
        Self { is_unsaved: true, ballot_limits, opened: now, ..Self::default() }
    }

    /// Loads a stored acceptor. `None` if no real ballot could have led to it.
    pub(crate) fn restore(&mut self, acceptor: AcceptorState) -> Option<()> {
        self.acceptor = acceptor;
        (self.acceptor.promised.0 < u64::MAX / 2).then_some(())
    }

    pub(crate) fn acceptor(&self) -> &AcceptorState {
        &self.acceptor
    }

    /// Returns whether the acceptor's state has changed since the last call.
    pub(crate) fn take_unsaved(&mut self) -> bool {
        std::mem::take(&mut self.is_unsaved)
    }

    pub(crate) fn round(&self) -> Option<&Round> {
        self.round.as_ref()
    }

    pub(crate) fn abandon_round(&mut self) {
        self.round = None;
    }

    /// Gives up our round if nobody has voted for its proposal, and that has lost its grounds, as when
    /// a peer that it drops is back.
    pub(crate) fn abandon_groundless_round(&mut self, has_grounds: impl FnOnce(&Proposal) -> bool) {
        self.round.take_if(|round| {
            round.proposal.as_ref().is_some_and(|it| it.endorser.is_none() && !has_grounds(it))
        });
    }

    /// Gives up our round if its current phase has timed out.
    pub(crate) fn expire_round(&mut self, me: Peer, now: Duration) {
        if self.round.take_if(|round| now >= round.started + BALLOT_TIMEOUT).is_some() {
            self.last_activity = Some((now, me));
        }
    }

    /// Starts the accept phase of our round, once a quorum has promised. The proposal is the
    /// highest that any of them has accepted, and otherwise the one from `draft`, if that is ready.
    pub(crate) fn choose_proposal(
        &mut self,
        now: Duration,
        draft: impl FnOnce(&Round) -> Option<Proposal>,
    ) {
        let Some(round) = self.round.as_mut().filter(|round| round.proposal.is_none()) else {
            return;
        };
        let accepted = round.highest_accepted.take().map(|(_, proposal)| proposal);
        round.proposal = accepted.or_else(|| draft(round));
        if round.proposal.is_some() {
            round.started = now;
        }
    }

    /// Until when the latest ballot should be left alone, and its proposer. The backoff grows up to
    /// twofold as ballots fail, so that proposers on a slow link stop preempting each other.
    pub(crate) fn backoff_end(&self) -> Option<(Duration, Peer)> {
        let backoff = BALLOT_BACKOFF + BALLOT_BACKOFF * self.ballots.saturating_sub(2).min(3) / 3;
        self.last_activity.map(|(at, proposer)| (at + backoff, proposer))
    }

    pub(crate) fn start_round(&mut self, me: Peer, watermarks: Watermarks, now: Duration) {
        let ballot = self.highest.max(self.acceptor.promised).after(me);
        self.raise(ballot, now);
        self.round = Some(Round {
            ballot,
            started: now,
            promised_by: Peers::only(me),
            watermarks: vec![(me, watermarks)],
            highest_accepted: self.acceptor.accepted.clone(),
            proposal: None,
            votes: Vec::new(),
        });
    }

    /// Joins a peer's ballot if we may. The error holds the higher ballot that we have promised, if
    /// that is the reason.
    pub(crate) fn join_ballot(
        &mut self,
        from: Peer,
        ballot: Ballot,
        now: Duration,
    ) -> Result<(), Option<Ballot>> {
        let promised = self.acceptor.promised;
        let allowed = Ballot::NONE.after(Peer(0))..=Ballot::ceiling(now - self.opened);
        if ballot.owner() != from || !allowed.contains(&ballot) {
            return Err(None);
        }
        if ballot < promised {
            return Err(Some(promised));
        }
        if ballot > promised && self.ballot_limits[from.index()].take(now) {
            self.raise(ballot, now);
        }
        if ballot == self.acceptor.promised { Ok(()) } else { Err(None) }
    }

    /// The reply to a `Prepare` whose ballot we have joined.
    pub(crate) fn promise(&self, watermarks: Option<Watermarks>) -> PaxosMessage {
        PaxosMessage::Promise(self.acceptor.promised, watermarks, self.acceptor.accepted.clone())
    }

    /// The reply to an `Accept` whose ballot we have joined.
    pub(crate) fn accept(
        &mut self,
        signer: &VoteSigner<'_>,
        mut proposal: Proposal,
        is_verified: bool,
        now: Duration,
    ) -> Option<PaxosMessage> {
        let ballot = self.acceptor.promised;
        if let Some((_, accepted)) = self.acceptor.accepted.as_ref().filter(|(b, _)| *b == ballot) {
            return Some(PaxosMessage::Accepted(ballot, signer.sign(&accepted.change, ballot)?));
        }
        let is_endorsed = signer.count_signers(&proposal)? == 2;
        if !is_endorsed && (!is_verified || proposal.author.0 == signer.me) {
            return None;
        }
        let signature = signer.sign(&proposal.change, ballot)?;
        if !is_endorsed {
            proposal.endorser = Some((ballot, signer.me, signature));
        }
        self.acceptor.has_accepted_several =
            self.acceptor.has_accepted_other_than(&proposal.change);
        self.acceptor.accepted = Some((ballot, proposal));
        self.is_unsaved = true;
        self.last_activity = Some((now, ballot.owner()));
        Some(PaxosMessage::Accepted(ballot, signature))
    }

    /// Takes in a reply to our own ballot.
    pub(crate) fn on_reply(
        &mut self,
        signer: &VoteSigner<'_>,
        from: Peer,
        reply: PaxosMessage,
        now: Duration,
    ) {
        let Some(round) = &mut self.round else { return };
        match (reply, &mut round.proposal) {
            (PaxosMessage::Promise(ballot, watermarks, accepted), None)
                if ballot == round.ballot
                    && !round.promised_by.contains(from)
                    && accepted
                        .as_ref()
                        .is_none_or(|(_, b)| signer.count_signers(b) == Some(2)) =>
            {
                round.promised_by = round.promised_by.with(from);
                round.watermarks.extend(watermarks.map(|watermarks| (from, watermarks)));
                let rank = |vote: &Option<(Ballot, Proposal)>| vote.as_ref().map(|vote| vote.0);
                if rank(&accepted) > rank(&round.highest_accepted) {
                    round.highest_accepted = accepted;
                }
            }
            (PaxosMessage::Accepted(ballot, signature), Some(proposal))
                if ballot == round.ballot
                    && round.votes.iter().all(|&(voter, _)| voter != from)
                    && signer.voters(&proposal.change, ballot, &[(from, signature)]).is_some() =>
            {
                round.votes.push((from, signature));
                proposal.endorser.get_or_insert((ballot, from, signature));
            }
            // One peer's nack must not end the round, so it only makes our next ballot higher.
            (PaxosMessage::Nack(ballot), _) => {
                self.highest = self.highest.max(ballot.min(Ballot::ceiling(now - self.opened)));
            }
            _ => {}
        }
    }

    /// The decision, if our own vote completes a quorum. We cast that vote only then.
    pub(crate) fn conclude(
        &self,
        signer: &VoteSigner<'_>,
        is_quorum: impl Fn(Peers) -> bool,
    ) -> Option<Decision> {
        let round @ Round { ballot, votes, .. } = self.round.as_ref()?;
        let change = round.proposal.as_ref()?.change;
        if !is_quorum(round.voters().with(signer.me)) {
            return None;
        }
        let own = (signer.me, signer.sign(&change, *ballot)?);
        Some(Decision { change, ballot: *ballot, signatures: [&votes[..], &[own]].concat() })
    }

    fn raise(&mut self, ballot: Ballot, now: Duration) {
        self.acceptor.promised = ballot;
        self.ballots = self.ballots.saturating_add(1);
        self.is_unsaved = true;
        self.round = None;
        self.last_activity = Some((now, ballot.owner()));
    }
}

impl Round {
    pub(crate) fn started(&self) -> Duration {
        self.started
    }

    pub(crate) fn promised_by(&self) -> Peers {
        self.promised_by
    }

    pub(crate) fn watermarks(&self) -> &[(Peer, Watermarks)] {
        &self.watermarks
    }

    fn voters(&self) -> Peers {
        self.votes.iter().map(|&(voter, _)| voter).collect()
    }

    /// The current phase's request, and the members that have replied to it.
    pub(crate) fn request(&self) -> (PaxosMessage, Peers) {
        match &self.proposal {
            None => (PaxosMessage::Prepare(self.ballot), self.promised_by),
            Some(proposal) => (PaxosMessage::Accept(self.ballot, proposal.clone()), self.voters()),
        }
    }
}
