//! The secret in an invite.

use std::fmt;

use gemlock_core::Key;
use serde::{Deserialize, Serialize};

/// The secret in an invite. It never crosses the network: a holder sends a [`Proof`] instead.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pass(pub [u8; 16]);

/// Proves to one key that another holds a pass. It is not valid for any other pair of keys.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Proof([u8; 32]);

impl Pass {
    /// Derives the spectators' pass from the players' pass. The derivation cannot be reversed.
    pub fn for_spectators(self) -> Self {
        let derived = blake3::derive_key("gemlock spectator pass", &self.0);
        Self(*derived.first_chunk().expect("a key has 32 bytes"))
    }

    /// The proof that `from` sends to `to`.
    pub fn prove(self, from: Key, to: Key) -> Proof {
        let key = blake3::derive_key("gemlock proof of a pass", &self.0);
        Proof(blake3::keyed_hash(&key, [from.0, to.0].as_flattened()).into())
    }

    /// Whether the sender of a proof holds this pass.
    pub fn is_proven(self, proof: Proof, from: Key, to: Key) -> bool {
        // blake3 compares hashes in constant time.
        blake3::Hash::from(self.prove(from, to).0) == proof.0
    }
}

impl fmt::Debug for Pass {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Pass(…)")
    }
}
