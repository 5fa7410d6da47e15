//! Chooses the seed by commit-reveal: every member commits to a random share, and only then do all
//! reveal theirs.
//!
//! The host forwards the lists, and each guest checks them. A member keeps its share secret until
//! it has seen every commitment, so the seed is fair even if all the others collude. The host sees
//! the shares first and can still cancel the round, which every guest notices and reports.

use std::time::Duration;

use gemlock_core::Key;
use serde::{Deserialize, Serialize};

use super::plan::digest;
use super::{Event, Failure, Lobby, Message, OrderError, Refusal, Stage, Terms};

/// The host removes a member that has not responded within this time. A guest waits twice as long
/// for the host.
const ROUND_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Share(pub(super) [u8; 32]);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Commitment(pub(super) [u8; 32]);

pub(super) struct CommitReveal {
    round: u32,
    started_at: Duration,
    terms: Terms,
    /// The hash of the terms. Each commitment covers it, so none is valid for other terms.
    terms_hash: [u8; 32],
    own_share: Share,
    has_revealed: bool,
    /// A contribution for each member, in the table's order.
    members: Vec<Contribution>,
}

struct Contribution {
    key: Key,
    commitment: Option<Commitment>,
    share: Option<Share>,
}

impl CommitReveal {
    fn commit(&self, key: Key, share: Share) -> Commitment {
        Commitment(digest("gemlock commitment", &(self.terms_hash, key, share)))
    }

    fn member(&mut self, key: Key) -> Option<&mut Contribution> {
        self.members.iter_mut().find(|member| member.key == key)
    }

    /// The final terms, if the shares are the ones that were committed to.
    fn final_terms(&self, shares: &[Share]) -> Option<Terms> {
        let matches_commitment = |(member, share): (&Contribution, _)| {
            member.commitment == Some(self.commit(member.key, share))
        };
        let is_fair = shares.len() == self.members.len()
            && self.members.iter().zip(shares.iter().copied()).all(matches_commitment);
        let hash = digest("gemlock seed", &shares);
        // Scripts read a JSON number as a double, which holds 53 bits exactly.
        let seed = u64::from_le_bytes(*hash.first_chunk().expect("a hash has 32 bytes")) >> 11;
        is_fair.then(|| self.terms.clone().with_seed(seed))
    }
}

impl Lobby {
    pub(super) fn start_commit_reveal(&mut self) -> Result<(), OrderError> {
        if self.stage == Stage::Drawing {
            return Ok(());
        }
        // Ordering the start marks the host as ready.
        self.is_ready = true;
        self.send_to_host(Message::Ready { plan_version: self.plan_version(), is_ready: true });
        self.arrange_lineup();
        if let Some(obstacle) = self.table.obstacle() {
            return Err(OrderError::Obstacle(obstacle));
        }
        self.publish();
        self.broadcast(&Message::StartRound { round: self.rounds });
        self.commit_share(self.rounds);
        Ok(())
    }

    /// Enters a round by committing to a fresh share, if we are ready, the table is complete and
    /// its lineup has what we asked for.
    pub(super) fn commit_share(&mut self, round: u32) {
        self.cancel_round();
        let Some((plan, _)) = &self.plan else { return };
        if self.table.places.len() != plan.setup.players.len() || self.table.open_seat().is_some() {
            return self.fail(Failure::BadHost);
        }
        if !self.is_ready {
            return;
        }
        let terms = plan.terms(&self.table);
        if terms.prefix.is_none() {
            match self.wishes.accept(&terms.setup, self.table.seat_of(self.me.key)) {
                Ok(true) => {}
                // Our wish may still be on its way, and then calls this round off.
                Ok(false) => return,
                Err(_) => return self.fail(Failure::BadHost),
            }
        }
        self.rounds += 1;
        let blank = |key| Contribution { key, commitment: None, share: None };
        let state = CommitReveal {
            round,
            started_at: self.now,
            terms_hash: digest("gemlock terms", &terms),
            terms,
            own_share: Share(digest("gemlock share", &(self.me.entropy, self.rounds))),
            has_revealed: false,
            members: self.table.members().map(|member| blank(member.key)).collect(),
        };
        let commitment = state.commit(self.me.key, state.own_share);
        self.stage = Stage::Drawing;
        self.commit_reveal = Some(state);
        self.send_to_host(Message::Commit { round, commitment });
    }

    pub(super) fn on_commit(&mut self, from: Key, round: u32, commitment: Commitment) {
        let Some(state) = self.commit_reveal.as_mut().filter(|state| state.round == round) else {
            return;
        };
        let Some(member) = state.member(from).filter(|member| member.commitment.is_none()) else {
            return;
        };
        member.commitment = Some(commitment);
        if let Some(all) =
            state.members.iter().map(|member| member.commitment).collect::<Option<Vec<_>>>()
        {
            self.broadcast(&Message::Commitments(all.clone()));
            self.reveal(&all);
        }
    }

    /// Reveals our share. This happens only once, and only if the list has our own commitment in
    /// its place.
    pub(super) fn reveal(&mut self, commitments: &[Commitment]) {
        let Some(state) = &mut self.commit_reveal else { return };
        for (member, commitment) in state.members.iter_mut().zip(commitments) {
            member.commitment = Some(*commitment);
        }
        let own = state.commit(self.me.key, state.own_share);
        let has_ours =
            state.member(self.me.key).is_some_and(|member| member.commitment == Some(own));
        if state.has_revealed || commitments.len() != state.members.len() || !has_ours {
            return self.fail(Failure::RiggedDraw);
        }
        state.has_revealed = true;
        let message = Message::Reveal { round: state.round, share: state.own_share };
        self.send_to_host(message);
    }

    pub(super) fn on_reveal(&mut self, from: Key, round: u32, share: Share) {
        let Some(state) = self.commit_reveal.as_mut().filter(|state| state.round == round) else {
            return;
        };
        let commitment = Some(state.commit(from, share));
        match state.member(from).filter(|member| member.commitment == commitment) {
            Some(member) => member.share = Some(share),
            None => return self.expel(from, Refusal::Misbehaved),
        }
        if let Some(all) =
            state.members.iter().map(|member| member.share).collect::<Option<Vec<_>>>()
        {
            self.broadcast(&Message::Shares(all.clone()));
            self.finish_round(&all);
        }
    }

    pub(super) fn finish_round(&mut self, shares: &[Share]) {
        let Some(state) = &self.commit_reveal else { return };
        match state.final_terms(shares) {
            Some(terms) => self.begin(terms, false),
            None => self.fail(Failure::RiggedDraw),
        }
    }

    pub(super) fn check_round_timeout(&mut self) {
        let Some(state) = &self.commit_reveal else { return };
        let waited = self.now.saturating_sub(state.started_at);
        if self.is_host() && waited >= ROUND_TIMEOUT {
            let is_silent = |member: &&Contribution| match state.has_revealed {
                true => member.share.is_none(),
                false => member.commitment.is_none(),
            };
            let silent: Vec<_> =
                state.members.iter().filter(is_silent).map(|member| member.key).collect();
            for key in silent {
                self.expel(key, Refusal::Silent);
            }
        } else if waited >= 2 * ROUND_TIMEOUT {
            self.cancel_round();
        }
    }

    /// Ends the current round, if there is one, without starting a match.
    pub(super) fn cancel_round(&mut self) {
        let Some(state) = self.commit_reveal.take() else { return };
        self.stage = Stage::Open;
        self.events.push_back(Event::CalledOff { had_revealed: state.has_revealed });
        if self.is_host() {
            self.broadcast(&Message::CancelRound);
        }
    }
}
