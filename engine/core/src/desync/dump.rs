//! One peer's signed copy of its state at the frame of a desync.

use std::fmt;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::report::{pack, unpack};
use crate::{
    Checkpoint, Frame, Game, Hash, Identity, Input, MatchRecord, Peer, Setup, Signature, World,
};

/// The signing context. It is part of the file format.
const PURPOSE: &str = "gemlock 1 testimony";
/// The largest dump, compressed or not. The dumps of all peers must fit in one report.
pub(super) const MAX_DUMP_BYTES: usize = 2 << 20;

/// The program that a peer ran.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Build {
    /// The program's name and version.
    pub program: String,
    /// The platform and profile, such as `x86_64 linux, release`.
    pub platform: String,
}

static PROGRAM: OnceLock<&str> = OnceLock::new();

impl Build {
    /// Names this program in its reports. Only the first call counts.
    pub fn declare(name_and_version: &'static str) {
        PROGRAM.get_or_init(|| name_and_version);
    }

    /// The program that is running.
    pub fn this() -> Self {
        use std::env::consts::{ARCH, OS};
        let program = PROGRAM.get().unwrap_or(&concat!("gemlock-core ", env!("CARGO_PKG_VERSION")));
        let profile = if cfg!(debug_assertions) { "debug" } else { "release" };
        Self { program: (*program).to_owned(), platform: format!("{ARCH} {OS}, {profile}") }
    }
}

impl fmt::Display for Build {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} on {}", self.program, self.platform)
    }
}

/// One peer's state and inputs at the first divergent frame.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StateDump {
    /// The peer that made the dump.
    pub peer: Peer,
    /// The program that the peer ran.
    pub build: Build,
    /// The frame, its hash and the chains.
    pub reached: Checkpoint,
    /// The frame's state image.
    pub image: Vec<u8>,
    /// The inputs of the step that led to the frame, indexed by seat.
    pub inputs: Vec<Input>,
    /// The records of that step.
    pub records: Vec<MatchRecord>,
    /// The hashes of the preceding frames, oldest first.
    pub earlier: Vec<Hash>,
}

/// A [`StateDump`], compressed and signed, so that a peer that forwards it cannot alter it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SignedDump {
    packed: Vec<u8>,
    signature: Signature,
}

impl StateDump {
    /// The most hashes of earlier frames.
    pub const MAX_EARLIER: usize = 256;

    /// Signs the dump together with the hash of the match's setup.
    pub fn sign(&self, setup: &Setup, identity: &Identity) -> SignedDump {
        let packed = pack(self);
        SignedDump {
            signature: identity.sign(PURPOSE, &[&Hash::of(setup).0, &packed[..]].concat()),
            packed,
        }
    }

    /// Whether the image is of another state than the hash is. `world` is any frame of the match. An
    /// image that this build cannot read has no hash here, and is never shown.
    pub fn has_false_image<G: Game>(&self, world: &World<G>) -> bool {
        let dumped = world.with_any_image(self.reached.frame, &self.image);
        dumped.is_ok_and(|dumped| dumped.hash() != self.reached.hash)
    }

    /// The hashes of the preceding frames and of the dumped one, oldest first.
    pub(super) fn hashes(&self) -> Vec<Hash> {
        self.earlier.iter().copied().chain([self.reached.hash]).collect()
    }

    /// The first recent frame whose hash differs from that in `others`. Both lists end at the
    /// dumped frame.
    pub(super) fn first_difference(&self, others: &[Hash]) -> Option<Frame> {
        let hashes = self.hashes();
        let pairs =
            (0..=self.reached.frame.0).rev().zip(hashes.iter().rev().zip(others.iter().rev()));
        pairs.filter(|(_, (ours, theirs))| ours != theirs).map(|(frame, _)| Frame(frame)).last()
    }

    /// Whether the peer's match passed through `start`, judging by its recent hashes and its state
    /// chain.
    pub(super) fn passes_through(&self, start: &Checkpoint) -> bool {
        let hashes = self.hashes();
        let skipped = self
            .reached
            .frame
            .0
            .checked_sub(start.frame.0)
            .and_then(|since| self.earlier.len().checked_sub(since as usize));
        skipped.is_some_and(|skipped| {
            let chain = hashes[skipped + 1..].iter().copied().fold(start.chains.state, Hash::link);
            hashes[skipped] == start.hash && chain == self.reached.chains.state
        })
    }
}

impl SignedDump {
    /// The dump, if it is well formed and its peer has signed it for this match. Checking its image needs the
    /// game: see [`StateDump::has_false_image`].
    pub fn verify(&self, setup: &Setup) -> Option<StateDump> {
        let packed = Some(&self.packed).filter(|packed| packed.len() <= MAX_DUMP_BYTES)?;
        let dump: StateDump = unpack(packed, MAX_DUMP_BYTES)?;
        let StateDump { peer, build, reached, inputs, records, earlier, .. } = &dump;
        let signed = [&Hash::of(setup).0, &self.packed[..]].concat();
        let is_valid = setup.key_of(*peer)?.verifies(PURPOSE, &signed, &self.signature)
            && build.program.len() + build.platform.len() <= 256
            && reached.frame <= Frame::LIMIT
            && inputs.len() == setup.players.len()
            && records.len() <= crate::input::MAX_RECORDS
            && earlier.len() <= StateDump::MAX_EARLIER.min(reached.frame.0 as usize);
        is_valid.then_some(dump)
    }
}
