//! Single-decree Paxos, which chooses the motion that ends an epoch.
//!
//! Paxos trusts its proposers. Here a member votes only for a motion that it has checked itself, or
//! that two members have signed. So one liar gets nothing past the others, while a motion that may
//! have been chosen stays acceptable after its grounds are gone, as Paxos needs.

use std::time::Duration;

use gemlock_core::replay::Statement;
use gemlock_core::{Identity, MAX_PEERS, Peer, Peers, Setup, Signature};
use serde::{Deserialize, Serialize};

use crate::epoch::{Epoch, Motion};
use crate::message::{Decree, Extent, Voting};
use crate::timers::{BALLOT_RATE, COURTESY};

/// A round, and in the low four bits the peer whose ballot it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Ballot(pub(crate) u64);

impl Ballot {
    /// Lower than any that is held. A signature in it backs a motion without voting for it.
    const NONE: Self = Self(0);

    pub(crate) fn after(self, peer: Peer) -> Self {
        Self(((self.0 >> 4) + 1) << 4 | u64::from(peer.0))
    }

    pub(crate) fn owner(self) -> Peer {
        Peer(self.0 as u8 & 0xf)
    }

    /// The highest that is heeded so long into an epoch. It leaves sound peers far more rounds than
    /// they need, and since it keeps rising, nobody can bid what cannot be outbid.
    fn ceiling(elapsed: Duration) -> Self {
        Self((1000 + elapsed.as_millis() as u64) << 4)
    }
}

/// A motion with the signature of its author, and then that of the first member who checked it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Backed {
    pub(crate) motion: Motion,
    pub(crate) author: (Peer, Signature),
    pub(crate) seconder: Option<(Ballot, Peer, Signature)>,
}

/// What a member must not forget when it is restarted.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Pledges {
    promised: Ballot,
    accepted: Option<(Ballot, Backed)>,
    /// Whether we have voted for more than one motion.
    has_wavered: bool,
}

impl Pledges {
    /// Whether we have voted for any motion but this one.
    pub(crate) fn has_backed_other_than(&self, motion: &Motion) -> bool {
        self.has_wavered || self.accepted.as_ref().is_some_and(|(_, ours)| ours.motion != *motion)
    }
}

/// Makes and checks the signatures of one epoch's vote.
pub(crate) struct Clerk<'a> {
    pub(crate) setup: &'a Setup,
    pub(crate) identity: &'a Identity,
    pub(crate) me: Peer,
    pub(crate) epoch: &'a Epoch,
}

impl Clerk<'_> {
    pub(crate) fn author(&self, motion: Motion) -> Option<Backed> {
        let author = (self.me, self.sign(&motion, Ballot::NONE)?);
        Some(Backed { motion, author, seconder: None })
    }

    pub(crate) fn sign(&self, motion: &Motion, ballot: Ballot) -> Option<Signature> {
        Some(self.statement(motion, ballot)?.sign(self.identity))
    }

    /// `None` unless all signatures are true and by members, and the motion makes sense.
    pub(crate) fn voters(
        &self,
        motion: &Motion,
        ballot: Ballot,
        signatures: &[(Peer, Signature)],
    ) -> Option<Peers> {
        let voters = self.statement(motion, ballot)?.signers(self.setup, signatures)?;
        (voters - self.epoch.members).is_empty().then_some(voters)
    }

    fn backers(&self, Backed { motion, author, seconder }: &Backed) -> Option<usize> {
        let second = |(ballot, peer, signature)| self.voters(motion, ballot, &[(peer, signature)]);
        let second = seconder.map_or(Some(Peers::NONE), second)?;
        Some((self.voters(motion, Ballot::NONE, &[*author])? | second).len())
    }

    fn statement(&self, motion: &Motion, ballot: Ballot) -> Option<Statement> {
        Some(Statement::vote(self.epoch.next(motion)?.lineage, ballot.0))
    }
}

/// One member's part in the vote.
#[derive(Default)]
pub(crate) struct Vote {
    pub(crate) pledges: Pledges,
    /// Whether the pledges have changed since they were stored.
    pub(crate) is_unsaved: bool,
    pub(crate) campaign: Option<Campaign>,
    /// When a ballot last made a step here, and whose it was.
    pub(crate) last_activity: Option<(Duration, Peer)>,
    /// When the epoch began here.
    opened: Duration,
    /// How many ballots we have joined or called.
    ballots: u32,
    /// The highest ballot that we know of.
    highest: Ballot,
    /// For each peer, the time up to which its ballots have used their share.
    used_until: [Duration; MAX_PEERS],
}

/// A ballot of our own.
pub(crate) struct Campaign {
    pub(crate) ballot: Ballot,
    /// When it began to ask for promises, and later for votes.
    pub(crate) started: Duration,
    /// Who has promised, ourselves included, and how far those with a state had come.
    pub(crate) promisers: Peers,
    pub(crate) extents: Vec<(Peer, Extent)>,
    /// The highest vote among the promises. Its motion may have been chosen, so it must be ours.
    pub(crate) precedent: Option<(Ballot, Backed)>,
    pub(crate) proposal: Option<Backed>,
    votes: Vec<(Peer, Signature)>,
}

impl Vote {
    /// The vote of the next epoch.
    pub(crate) fn next(&self, motion: &Motion, carried_in: Ballot, now: Duration) -> Self {
        let mut used_until = self.used_until;
        if let Some(share) = used_until.get_mut(carried_in.owner().index())
            && !(motion.leavers() | motion.joiners()).without(carried_in.owner()).is_empty()
        {
            *share = Duration::ZERO;
        }
        Self { is_unsaved: true, used_until, opened: now, ..Self::default() }
    }

    /// Takes up stored pledges, unless no vote could have led to them.
    pub(crate) fn restore(&mut self, pledges: Pledges) -> Option<()> {
        (self.pledges, self.is_unsaved) = (pledges, true);
        (self.pledges.promised.0 < u64::MAX / 2).then_some(())
    }

    /// Whether we have promised anything in this epoch.
    pub(crate) fn has_begun(&self) -> bool {
        self.pledges.promised > Ballot::NONE
    }

    /// How long a ballot is left undisturbed after each step. It doubles at most, as ballots fail, so
    /// that proposers on a slow link stop outbidding each other.
    pub(crate) fn courtesy(&self) -> Duration {
        COURTESY + COURTESY * self.ballots.saturating_sub(2).min(3) / 3
    }

    pub(crate) fn call(&mut self, me: Peer, extent: Extent, now: Duration) {
        let ballot = self.highest.max(self.pledges.promised).after(me);
        self.raise(ballot, now);
        self.campaign = Some(Campaign {
            ballot,
            started: now,
            promisers: Peers::only(me),
            extents: vec![(me, extent)],
            precedent: self.pledges.accepted.clone(),
            proposal: None,
            votes: Vec::new(),
        });
    }

    /// Takes part in a peer's ballot if we may. The error is the higher one that we have promised,
    /// if that is the reason.
    pub(crate) fn join(
        &mut self,
        from: Peer,
        ballot: Ballot,
        now: Duration,
    ) -> Result<(), Option<Ballot>> {
        let promised = self.pledges.promised;
        let allowed = Ballot::NONE.after(Peer(0))..=Ballot::ceiling(now - self.opened);
        if ballot.owner() != from || !allowed.contains(&ballot) {
            return Err(None);
        }
        if ballot < promised {
            return Err(Some(promised));
        }
        let used_until = &mut self.used_until[from.index()];
        if ballot > promised && *used_until <= now + 2 * BALLOT_RATE {
            *used_until = now.max(*used_until) + BALLOT_RATE;
            self.raise(ballot, now);
        }
        if ballot == self.pledges.promised { Ok(()) } else { Err(None) }
    }

    /// The answer to a `Prepare` whose ballot we have joined.
    pub(crate) fn promise(&self, extent: Option<Extent>) -> Voting {
        Voting::Promise(self.pledges.promised, extent, self.pledges.accepted.clone())
    }

    /// The answer to an `Accept` whose ballot we have joined.
    pub(crate) fn accept(
        &mut self,
        clerk: &Clerk<'_>,
        mut backed: Backed,
        is_checked: bool,
        now: Duration,
    ) -> Option<Voting> {
        let ballot = self.pledges.promised;
        if let Some((_, accepted)) = self.pledges.accepted.as_ref().filter(|(b, _)| *b == ballot) {
            return Some(Voting::Accepted(ballot, clerk.sign(&accepted.motion, ballot)?));
        }
        let is_seconded = clerk.backers(&backed)? == 2;
        if !is_seconded && (!is_checked || backed.author.0 == clerk.me) {
            return None;
        }
        let signature = clerk.sign(&backed.motion, ballot)?;
        if !is_seconded {
            backed.seconder = Some((ballot, clerk.me, signature));
        }
        self.pledges.has_wavered = self.pledges.has_backed_other_than(&backed.motion);
        self.pledges.accepted = Some((ballot, backed));
        (self.is_unsaved, self.last_activity) = (true, Some((now, ballot.owner())));
        Some(Voting::Accepted(ballot, signature))
    }

    /// Takes in an answer to our own ballot.
    pub(crate) fn hear(&mut self, clerk: &Clerk<'_>, from: Peer, answer: Voting, now: Duration) {
        let Some(campaign) = &mut self.campaign else { return };
        match (answer, &mut campaign.proposal) {
            (Voting::Promise(ballot, extent, accepted), None)
                if ballot == campaign.ballot
                    && !campaign.promisers.contains(from)
                    && accepted.as_ref().is_none_or(|(_, b)| clerk.backers(b) == Some(2)) =>
            {
                campaign.promisers = campaign.promisers.with(from);
                campaign.extents.extend(extent.map(|extent| (from, extent)));
                let rank = |vote: &Option<(Ballot, Backed)>| vote.as_ref().map(|vote| vote.0);
                if rank(&accepted) > rank(&campaign.precedent) {
                    campaign.precedent = accepted;
                }
            }
            (Voting::Accepted(ballot, signature), Some(backed))
                if ballot == campaign.ballot
                    && campaign.votes.iter().all(|&(voter, _)| voter != from)
                    && clerk.voters(&backed.motion, ballot, &[(from, signature)]).is_some() =>
            {
                campaign.votes.push((from, signature));
                backed.seconder.get_or_insert((ballot, from, signature));
            }
            // The campaign goes on, since one peer's word must not end it. The next one bids higher.
            (Voting::Outbid(ballot), _) => {
                self.highest = self.highest.max(ballot.min(Ballot::ceiling(now - self.opened)));
            }
            _ => {}
        }
    }

    /// Our own vote comes last, and only if it carries the motion.
    pub(crate) fn conclude(
        &self,
        clerk: &Clerk<'_>,
        is_quorum: impl Fn(Peers) -> bool,
    ) -> Option<Decree> {
        let campaign @ Campaign { ballot, votes, .. } = self.campaign.as_ref()?;
        let motion = campaign.proposal.as_ref()?.motion;
        if !is_quorum(campaign.voters().with(clerk.me)) {
            return None;
        }
        let own = (clerk.me, clerk.sign(&motion, *ballot)?);
        Some(Decree { motion, ballot: *ballot, signatures: [&votes[..], &[own]].concat() })
    }

    fn raise(&mut self, ballot: Ballot, now: Duration) {
        self.pledges.promised = ballot;
        self.ballots = self.ballots.saturating_add(1);
        (self.is_unsaved, self.campaign) = (true, None);
        self.last_activity = Some((now, ballot.owner()));
    }
}

impl Campaign {
    fn voters(&self) -> Peers {
        self.votes.iter().map(|&(voter, _)| voter).collect()
    }

    /// What the campaign asks, and who has answered.
    pub(crate) fn request(&self) -> (Voting, Peers) {
        match &self.proposal {
            None => (Voting::Prepare(self.ballot), self.promisers),
            Some(backed) => (Voting::Accept(self.ballot, backed.clone()), self.voters()),
        }
    }
}
