//! The signatures of a result, and the chain of majority votes that shows who was entitled to sign.

use serde::{Deserialize, Serialize};

use crate::{Checkpoint, Hash, Identity, Outcome, Peer, Peers, Setup, Signature};

/// The most changes of membership in a match.
pub const MAX_EPOCHS: usize = 4096;

/// The signatures of an online match.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Certificate {
    /// A charter for each epoch after the first. The first epoch's members are the setup's peers.
    pub charters: Vec<Charter>,
    /// The signatures of the [`Statement::result`].
    pub signatures: Vec<(Peer, Signature)>,
}

/// The signed vote that started an epoch.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Charter {
    /// The members of the new epoch.
    pub members: Peers,
    /// The hash of everything else that the vote decided.
    pub terms: Hash,
    /// The number of the ballot that decided it.
    pub ballot: u64,
    /// The signatures of the [`Statement::vote`], by members of the previous epoch.
    pub signatures: Vec<(Peer, Signature)>,
}

/// What a certificate proves, once all of its signatures are found valid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attestation {
    /// Who signed the result.
    pub signers: Peers,
    /// Whether the result is certified. Either the signers are a majority of the last epoch and
    /// each epoch was voted in by a majority of the previous one, or every key of the setup has
    /// signed.
    pub is_certified: bool,
}

/// Identifies an epoch by a hash that covers its match and all earlier epochs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EpochId(Hash);

impl EpochId {
    /// The first epoch.
    pub fn of(setup: &Setup) -> Self {
        Self(Hash::of(setup))
    }

    /// The epoch that follows.
    pub fn next(self, members: Peers, terms: Hash) -> Self {
        Self(Hash::of(&(self.0, members, terms)))
    }
}

/// Something that peers sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Statement {
    purpose: &'static str,
    digest: Hash,
}

impl Statement {
    /// States that the match ended at `last`. `outcome` is the [`Hash::of`] its outcome. The log
    /// chain covers the setup, so the statement applies to one match only.
    pub fn result(last: &Checkpoint, outcome: Hash) -> Self {
        Self { purpose: "gemlock 1 result", digest: Hash::of(&(last, outcome)) }
    }

    /// States that the signer voted for an epoch in a ballot.
    pub fn vote(epoch: EpochId, ballot: u64) -> Self {
        Self { purpose: "gemlock 1 vote", digest: Hash::of(&(epoch.0, ballot)) }
    }

    /// Signs the statement.
    pub fn sign(&self, identity: &Identity) -> Signature {
        identity.sign(self.purpose, &self.digest.0)
    }

    /// The peers that signed the statement. `None` if any signature is invalid, is from a peer
    /// outside the match, or is a peer's second.
    pub fn signers(&self, setup: &Setup, signatures: &[(Peer, Signature)]) -> Option<Peers> {
        signatures.iter().try_fold(Peers::NONE, |signers, (peer, signature)| {
            let key = setup.key_of(*peer).filter(|_| !signers.contains(*peer))?;
            key.verifies(self.purpose, &self.digest.0, signature).then(|| signers.with(*peer))
        })
    }
}

impl Certificate {
    /// Checks every signature against the setup's keys. `None` if one is invalid.
    pub fn examine(
        &self,
        setup: &Setup,
        last: &Checkpoint,
        outcome: &Outcome,
    ) -> Option<Attestation> {
        let mut epoch_id = EpochId::of(setup);
        let mut members = setup.peers();
        let mut is_unbroken = true;
        for charter in &self.charters {
            epoch_id = epoch_id.next(charter.members, charter.terms);
            let vote = Statement::vote(epoch_id, charter.ballot);
            is_unbroken &= vote.signers(setup, &charter.signatures)?.are_majority_of(members);
            members = charter.members;
        }
        let result = Statement::result(last, Hash::of(outcome));
        let signers = result.signers(setup, &self.signatures)?;
        // No key signs two results, so if all have signed, no other result of this match can be
        // certified.
        let is_unanimous = !signers.is_empty() && signers == setup.peers();
        let is_certified = is_unanimous || is_unbroken && signers.are_majority_of(members);
        Some(Attestation { signers, is_certified })
    }
}
