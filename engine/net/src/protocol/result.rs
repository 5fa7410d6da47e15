//! Signs at most one result in a match, and gathers the other peers' signatures of it.

use std::time::Duration;

use gemlock_core::replay::{Certificate, Statement};
use gemlock_core::{Checkpoint, Frame, Game, Hash, Identity, Outcome, Peer, Peers, Setup};
use serde::{Deserialize, Serialize};

use super::Context;
use crate::End;
use crate::message::{Message, SignedResult};
use crate::packet::PacketIo;
use crate::timers::{ALL_SIGNATURES_TIMEOUT, MAJORITY_SIGNATURES_TIMEOUT};

/// Which results a peer will sign, from the most to the fewest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum SigningPolicy {
    #[default]
    Any,
    /// The peer followed a fork with frames that it could not check, and that could cost it the
    /// win.
    OnlyWin,
    /// The peer's vote may have helped a majority to a different result.
    Nothing,
}

/// Stored before a signature is sent, so that a restarted peer cannot sign a second result.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct SignerState {
    policy: SigningPolicy,
    /// The digest of the result that we have signed.
    signed: Option<Hash>,
}

impl SignerState {
    fn restrict(&mut self, policy: SigningPolicy) {
        self.policy = self.policy.max(policy);
    }

    /// Returns whether the peer may sign this result. If so, it can never sign another.
    fn commit(&mut self, me: Peer, last: &Checkpoint, outcome: &Outcome) -> bool {
        let mut first_places = outcome.standings.iter().filter(|standing| standing.rank == 1);
        let is_allowed = match self.policy {
            SigningPolicy::Any => true,
            SigningPolicy::OnlyWin => first_places.any(|standing| Peer::from(standing.seat) == me),
            SigningPolicy::Nothing => false,
        };
        let digest = Hash::of(&(last, outcome));
        is_allowed && *self.signed.get_or_insert(digest) == digest
    }
}

/// What a result from another peer has changed.
pub(crate) enum ResultUpdate {
    /// It added signatures to the result that we have.
    Countersigned,
    /// We had no result, and enough members have signed this one, which ends at the checkpoint.
    Adopted(Checkpoint),
}

pub(crate) struct ResultSigning {
    signer: SignerState,
    /// The result with its signatures so far, and when we learnt it.
    known: Option<(SignedResult, Duration)>,
}

impl ResultSigning {
    pub(crate) fn new(signer: SignerState) -> Self {
        Self { signer, known: None }
    }

    pub(crate) fn signer_state(&self) -> SignerState {
        self.signer
    }

    /// Narrows the results that this peer will sign. Nothing widens them again.
    pub(crate) fn restrict(&mut self, policy: SigningPolicy) {
        self.signer.restrict(policy);
    }

    pub(crate) fn is_known(&self) -> bool {
        self.known.is_some()
    }

    pub(crate) fn known_since(&self) -> Option<Duration> {
        self.known.as_ref().map(|(_, since)| *since)
    }

    pub(crate) fn last_frame(&self) -> Option<Frame> {
        self.known.as_ref().map(|(result, _)| result.last.frame)
    }

    pub(crate) fn signers(&self) -> Peers {
        self.known
            .iter()
            .flat_map(|(result, _)| &result.signatures)
            .map(|&(peer, _)| peer)
            .collect()
    }

    /// Checks another peer's signatures. Without a result of our own we adopt theirs if `may_adopt`
    /// accepts its signers.
    pub(crate) fn on_result(
        &mut self,
        setup: &Setup,
        mut theirs: SignedResult,
        now: Duration,
        may_adopt: impl FnOnce(Peers) -> bool,
    ) -> Option<ResultUpdate> {
        let known = self.signers();
        theirs.signatures.retain(|&(signer, _)| !known.contains(signer));
        let (last, outcome) = (theirs.last, theirs.outcome);
        let signers = Statement::result(&last, outcome).signers(setup, &theirs.signatures)?;
        match &mut self.known {
            Some((ours, _))
                if (ours.last, ours.outcome) == (last, outcome) && !signers.is_empty() =>
            {
                ours.signatures.extend(theirs.signatures);
                Some(ResultUpdate::Countersigned)
            }
            None if may_adopt(signers) => {
                self.known = Some((theirs, now));
                Some(ResultUpdate::Adopted(last))
            }
            _ => None,
        }
    }

    /// Records the result that this peer has reached, and signs it if it may. Returns whether it
    /// did.
    pub(crate) fn sign(
        &mut self,
        (me, identity): (Peer, &Identity),
        last: Checkpoint,
        outcome: &Outcome,
        now: Duration,
    ) -> bool {
        let digest = Hash::of(outcome);
        let unsigned = SignedResult { last, outcome: digest, signatures: Vec::new() };
        let (result, _) = self.known.get_or_insert((unsigned, now));
        let signs = (result.last, result.outcome) == (last, digest)
            && self.signer.commit(me, &last, outcome);
        if signs {
            result.signatures.push((me, Statement::result(&last, digest).sign(identity)));
        }
        signs
    }

    /// Sends the result to each peer that may lack one of our signatures.
    pub(crate) fn broadcast<G: Game>(&self, cx: &Context<G>, io: &mut PacketIo) {
        let Some((result, _)) = &self.known else { return };
        for peer in self.peers_lacking_signatures(cx).iter() {
            cx.send(io, peer, Message::SignedResult(Box::new(result.clone())));
        }
    }

    /// The peers that have not ended, or have ended without all the signatures that we have.
    pub(crate) fn peers_lacking_signatures<G: Game>(&self, cx: &Context<G>) -> Peers {
        let ours = self.signers();
        let lacks = |theirs: Peers| !(ours - theirs).is_empty();
        cx.links.others().filter(|peer| cx.links.status(peer).ended().is_none_or(lacks))
    }

    /// Whether signatures are overdue, perhaps because the last frame is not final for the others.
    /// A view change with its cut at the last frame makes that frame final for all.
    pub(crate) fn needs_view_change<G: Game>(&self, cx: &Context<G>) -> bool {
        self.known.as_ref().is_some_and(|(result, since)| {
            cx.epoch().frame() < result.last.frame && cx.now() >= *since + ALL_SIGNATURES_TIMEOUT
        })
    }

    /// Whether this peer has played up to the result, and has waited long enough for signatures.
    pub(crate) fn is_complete<G: Game>(&self, cx: &Context<G>) -> bool {
        let Some((result, since)) = &self.known else { return false };
        let wait = match self.signers() {
            signers if (cx.members() - signers).is_empty() => Duration::ZERO,
            signers if signers.are_majority_of(cx.members()) => ALL_SIGNATURES_TIMEOUT,
            _ => MAJORITY_SIGNATURES_TIMEOUT,
        };
        // Our own signature is no proof of that: an earlier incarnation may have made it.
        let has_played = cx.is_last_frame_final() && *cx.confirmed() == result.last;
        has_played && (cx.now() >= *since + wait || cx.is_result_overdue())
    }

    /// [`End::Agreed`] with the signatures so far.
    pub(crate) fn end<G: Game>(&self, cx: &Context<G>) -> Option<End> {
        let (result, _) = self.known.as_ref()?;
        let mut signatures = result.signatures.clone();
        signatures.sort_by_key(|&(signer, _)| signer);
        let charters = cx.membership.decisions().iter().map(|(_, charter)| charter.clone());
        let mut certificate = Certificate { charters: charters.collect(), signatures };
        // A peer that forked on the last frame may have the same result that the majority signed.
        // The epochs before the fork then certify it.
        if let Some((number, members)) = cx.membership.first_fork(cx.setup.peers())
            && self.signers().are_majority_of(members)
            && self.signers() != cx.setup.peers()
        {
            certificate.charters.truncate(number);
        }
        Some(End::Agreed { last: result.last, outcome: cx.world().outcome(), certificate })
    }
}

#[cfg(test)]
mod tests {
    use gemlock_core::test_games::SharedTally;
    use gemlock_core::{Input, Simulation};

    use super::*;

    /// A result that this seat has won.
    fn won_by(seat: usize) -> (Checkpoint, Outcome) {
        let mut simulation = Simulation::<SharedTally>::new(&SharedTally::setup(2, 1)).unwrap();
        let mut inputs = [Input::IDLE; 2];
        inputs[seat] = Input::command(&5_u32);
        (*simulation.step(&inputs, &[]), simulation.world().outcome())
    }

    fn signs(signer: &mut SignerState, (last, outcome): (Checkpoint, Outcome)) -> bool {
        signer.commit(Peer(0), &last, &outcome)
    }

    #[test]
    fn a_stored_signer_signs_its_result_again_and_no_other() {
        let mut signer = SignerState::default();
        assert!(signs(&mut signer, won_by(1)));
        let mut restored = postcard::from_bytes(&postcard::to_stdvec(&signer).unwrap()).unwrap();
        assert!(!signs(&mut restored, won_by(0)));
        assert!(signs(&mut restored, won_by(1)));
    }

    #[test]
    fn the_signing_policy_only_ever_narrows() {
        let mut signer = SignerState::default();
        signer.restrict(SigningPolicy::OnlyWin);
        signer.restrict(SigningPolicy::Any);
        assert!(!signs(&mut signer, won_by(1)));
        assert!(signs(&mut signer, won_by(0)));
        signer.restrict(SigningPolicy::Nothing);
        assert!(!signs(&mut signer, won_by(0)));
    }
}
