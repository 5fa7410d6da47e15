//! Players' Ed25519 keys and signatures.

use std::fmt;
use std::str::FromStr;

use ed25519_dalek::{Signer, SigningKey, VerifyingKey};
use serde::{Deserialize, Serialize};

/// A player's secret key.
#[derive(Clone)]
pub struct Identity(SigningKey);

/// A player's public key. It is written as 64 hex digits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key(pub [u8; 32]);

/// An Ed25519 signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signature([u8; 32], [u8; 32]);

/// Text that is not a valid key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a key is 64 hex digits")]
pub struct KeyError;

impl Identity {
    /// Builds an identity from 32 random bytes.
    pub fn from_secret(secret: [u8; 32]) -> Self {
        Self(SigningKey::from_bytes(&secret))
    }

    /// The secret bytes, as [`from_secret`](Self::from_secret) takes them.
    pub fn secret(&self) -> [u8; 32] {
        self.0.to_bytes()
    }

    /// The public key.
    pub fn key(&self) -> Key {
        Key(self.0.verifying_key().to_bytes())
    }

    /// Signs a message. `purpose` separates domains: the signature is not valid for any other
    /// purpose, nor for the transport, which uses the same key.
    pub fn sign(&self, purpose: &str, message: &[u8]) -> Signature {
        let signature = self.0.sign(&blake3::derive_key(purpose, message));
        Signature(*signature.r_bytes(), *signature.s_bytes())
    }
}

impl Key {
    /// Whether the key's identity signed the message for that purpose.
    pub fn verifies(&self, purpose: &str, message: &[u8], signature: &Signature) -> bool {
        let signature = ed25519_dalek::Signature::from_components(signature.0, signature.1);
        VerifyingKey::from_bytes(&self.0)
            .and_then(|key| key.verify_strict(&blake3::derive_key(purpose, message), &signature))
            .is_ok()
    }
}

impl FromStr for Key {
    type Err = KeyError;

    fn from_str(text: &str) -> Result<Self, KeyError> {
        blake3::Hash::from_hex(text.trim()).map(|hash| Self(hash.into())).map_err(|_| KeyError)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        crate::Hash(self.0).fmt(formatter)
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl fmt::Debug for Identity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Identity({})", self.key())
    }
}
