//! Who vouches for a result, and the chain of majorities that gives them the say.

use serde::{Deserialize, Serialize};

use crate::{Checkpoint, Hash, Identity, Outcome, Peer, Peers, Setup, Signature};

/// The most changes of membership in a match.
pub const MAX_EPOCHS: usize = 4096;

/// The signatures of an online match.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Certificate {
    /// One for each epoch after the first, whose members are those of the setup.
    pub charters: Vec<Charter>,
    /// Of the [`Statement::result`].
    pub signatures: Vec<(Peer, Signature)>,
}

/// The founding of an epoch.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Charter {
    /// Who makes up the match from here on.
    pub members: Peers,
    /// The hash of all else that was decided.
    pub terms: Hash,
    /// The ballot in which it was.
    pub ballot: u64,
    /// Of the [`Statement::vote`], by members of the epoch before.
    pub signatures: Vec<(Peer, Signature)>,
}

/// What a certificate without a false signature shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attestation {
    /// Who signed the result.
    pub signers: Peers,
    /// Whether they are a majority of the last epoch, and each epoch was founded by a majority of
    /// the one before; or else whether they are every key of the setup.
    pub is_certified: bool,
}

/// Names an epoch, together with its match and all epochs before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lineage(Hash);

impl Lineage {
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
    /// That the match ended on this frame, with the outcome of this [`Hash::of`]. The log chain
    /// covers the setup, so it holds for one match only.
    pub fn result(last: &Checkpoint, outcome: Hash) -> Self {
        Self { purpose: "gemlock 1 result", digest: Hash::of(&(last, outcome)) }
    }

    /// That the signer voted for an epoch in a ballot.
    pub fn vote(epoch: Lineage, ballot: u64) -> Self {
        Self { purpose: "gemlock 1 vote", digest: Hash::of(&(epoch.0, ballot)) }
    }

    /// Signs it.
    pub fn sign(&self, identity: &Identity) -> Signature {
        identity.sign(self.purpose, &self.digest.0)
    }

    /// Who signed it. `None` if any signature is false, a stranger's, or someone's second.
    pub fn signers(&self, setup: &Setup, signatures: &[(Peer, Signature)]) -> Option<Peers> {
        signatures.iter().try_fold(Peers::NONE, |signers, (peer, signature)| {
            let key = setup.key_of(*peer).filter(|_| !signers.contains(*peer))?;
            key.verifies(self.purpose, &self.digest.0, signature).then(|| signers.with(*peer))
        })
    }
}

impl Certificate {
    /// Checks every signature against the setup's keys. `None` if one is false.
    pub fn examine(
        &self,
        setup: &Setup,
        last: &Checkpoint,
        outcome: &Outcome,
    ) -> Option<Attestation> {
        let (mut lineage, mut members, mut is_unbroken) = (Lineage::of(setup), setup.peers(), true);
        for charter in &self.charters {
            lineage = lineage.next(charter.members, charter.terms);
            let vote = Statement::vote(lineage, charter.ballot);
            is_unbroken &= vote.signers(setup, &charter.signatures)?.are_majority_of(members);
            members = charter.members;
        }
        let result = Statement::result(last, Hash::of(outcome));
        let signers = result.signers(setup, &self.signatures)?;
        // No key signs two results, so no other result of this match can be certified then.
        let is_unanimous = !signers.is_empty() && signers == setup.peers();
        let is_certified = is_unanimous || is_unbroken && signers.are_majority_of(members);
        Some(Attestation { signers, is_certified })
    }
}
