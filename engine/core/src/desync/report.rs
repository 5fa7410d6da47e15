//! What a peer writes down when its chains are not another's. `docs/desync.md` has the bytes.

use std::fmt;
use std::sync::OnceLock;

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{
    Checkpoint, Frame, Hash, Identity, Input, MAX_PEERS, MatchRecord, Peer, Setup, Signature,
    hash_image,
};

const MAGIC: &[u8; 8] = b"\x89GEMDSY\n";
const PURPOSE: &str = "gemlock 1 testimony";
/// Packed and inflated. Those of all peers together must leave room in a report.
const MAX_TESTIMONY_BYTES: usize = 2 << 20;
/// A peer packs these beside a live match, so speed counts for more than size.
const COMPRESSION: u8 = 2;

/// The program that a peer ran.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Build {
    /// Its name and version.
    pub program: String,
    /// Such as `x86_64 linux, release`.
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

/// One peer's account of the first bad frame.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Testimony {
    /// Whose it is.
    pub peer: Peer,
    /// What it ran.
    pub build: Build,
    /// The frame, its hash and the chains.
    pub reached: Checkpoint,
    /// The state there.
    pub image: Vec<u8>,
    /// The inputs of the step to it, one a seat.
    pub inputs: Vec<Input>,
    /// The records of that step.
    pub records: Vec<MatchRecord>,
    /// The hashes of the frames before it, oldest first.
    pub earlier: Vec<Hash>,
}

/// A [`Testimony`], packed and signed, so that whoever passes it on cannot alter it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sworn {
    packed: Vec<u8>,
    signature: Signature,
}

impl Testimony {
    /// The most hashes of earlier frames.
    pub const MAX_EARLIER: usize = 256;

    /// Signs it for one match, with all its setup.
    pub fn swear(&self, setup: &Setup, identity: &Identity) -> Sworn {
        let packed = pack(self);
        Sworn {
            signature: identity.sign(PURPOSE, &[&Hash::of(setup).0, &packed[..]].concat()),
            packed,
        }
    }

    /// The hashes of its latest frames, oldest first.
    pub(super) fn hashes(&self) -> Vec<Hash> {
        self.earlier.iter().copied().chain([self.reached.hash]).collect()
    }

    /// The first of its recent frames whose hash is not in `others`, which end on its frame.
    pub(super) fn first_difference(&self, others: &[Hash]) -> Option<Frame> {
        let hashes = self.hashes();
        let pairs =
            (0..=self.reached.frame.0).rev().zip(hashes.iter().rev().zip(others.iter().rev()));
        pairs.filter(|(_, (ours, theirs))| ours != theirs).map(|(frame, _)| Frame(frame)).last()
    }

    /// Whether it passed through a checkpoint, by its recent hashes and its state chain.
    pub(super) fn vouches_for(&self, start: &Checkpoint) -> bool {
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

impl Sworn {
    /// The testimony, if it is well formed and its peer has signed it for this match.
    pub fn open(&self, setup: &Setup) -> Option<Testimony> {
        let packed = Some(&self.packed).filter(|packed| packed.len() <= MAX_TESTIMONY_BYTES)?;
        let testimony: Testimony = unpack(packed, MAX_TESTIMONY_BYTES)?;
        let Testimony { peer, build, reached, image, inputs, records, earlier } = &testimony;
        let signed = [&Hash::of(setup).0, &self.packed[..]].concat();
        let is_sound = setup.key_of(*peer)?.verifies(PURPOSE, &signed, &self.signature)
            && build.program.len() + build.platform.len() <= 256
            && reached.frame <= Frame::LIMIT
            && hash_image(image) == reached.hash
            && inputs.len() == setup.players.len()
            && records.len() <= crate::log::MAX_RECORDS
            && earlier.len() <= Testimony::MAX_EARLIER.min(reached.frame.0 as usize);
        is_sound.then_some(testimony)
    }
}

/// One peer's evidence of one desync. It needs no other file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    /// What was played.
    pub setup: Setup,
    /// The first bad frame.
    pub frame: Frame,
    /// The bytes of an [`InputLog`](crate::InputLog) that reaches it.
    pub log: Vec<u8>,
    /// Whether the log holds the frames before `agreed`. A peer that has just come back lacks them.
    pub is_log_whole: bool,
    /// The last final frame, and its image.
    pub agreed: (Checkpoint, Vec<u8>),
    /// Its writer's, and then those that it fetched.
    pub testimonies: Vec<Sworn>,
}

/// Why bytes are no report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant is")]
pub enum ReportError {
    #[error("not a Gemlock desync report")]
    Foreign,
    #[error("the file is over {} MiB, the limit for a report", Report::MAX_BYTES >> 20)]
    TooLarge,
    #[error(
        "the report has format {0} and this build reads up to {newest}: it was made by a newer version \
         of Gemlock",
        newest = Report::FORMAT_VERSION
    )]
    NewerFormat(u16),
    #[error("the report is damaged or cut short")]
    Damaged,
    #[error("the report holds a testimony that its peer has not signed for this match")]
    Forged,
    #[error("the game's state is over {} MiB, the limit for a report", MAX_TESTIMONY_BYTES >> 20)]
    LargeState,
}

impl Report {
    /// The version of the format that this build writes, and the newest that it reads.
    pub const FORMAT_VERSION: u16 = 1;
    /// The largest report, as a file and inflated.
    pub const MAX_BYTES: usize = 32 << 20;

    /// Whether a file starts as a report does.
    pub fn is_report(start: &[u8]) -> bool {
        start.starts_with(MAGIC)
    }

    /// The file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = [&MAGIC[..], &Self::FORMAT_VERSION.to_le_bytes(), &pack(self)].concat();
        file.extend(crc32fast::hash(&file).to_le_bytes());
        file
    }

    /// Reads a file, and checks its signatures.
    pub fn from_bytes(file: &[u8]) -> Result<Self, ReportError> {
        if !Self::is_report(file) {
            return Err(ReportError::Foreign);
        }
        let version = file[MAGIC.len()..].first_chunk().ok_or(ReportError::Damaged)?;
        match u16::from_le_bytes(*version) {
            0 => return Err(ReportError::Damaged),
            1..=Self::FORMAT_VERSION => {}
            newer => return Err(ReportError::NewerFormat(newer)),
        }
        if file.len() > Self::MAX_BYTES {
            return Err(ReportError::TooLarge);
        }
        let checked = file
            .split_last_chunk()
            .filter(|(all, sum)| crc32fast::hash(all).to_le_bytes() == **sum);
        let packed = checked.and_then(|(all, _)| all.get(MAGIC.len() + version.len()..));
        let packed = packed.ok_or(ReportError::Damaged)?;
        let report =
            unpack(packed, Self::MAX_BYTES).filter(Self::is_sound).ok_or(ReportError::Damaged)?;
        let is_true = report.testimonies().count() == report.testimonies.len();
        // The rest of a testimony takes under 16 KiB.
        let is_large = report.agreed.1.len() + (16 << 10) > MAX_TESTIMONY_BYTES;
        match (is_true, is_large) {
            (true, _) => Ok(report),
            (false, true) => Err(ReportError::LargeState),
            (false, false) => Err(ReportError::Forged),
        }
    }

    /// The testimonies of its frame whose signatures are true.
    pub fn testimonies(&self) -> impl Iterator<Item = Testimony> {
        let opened = self.testimonies.iter().filter_map(|sworn| sworn.open(&self.setup));
        opened.filter(|testimony| testimony.reached.frame == self.frame)
    }

    fn is_sound(&self) -> bool {
        self.setup.check_limits().is_ok()
            && (self.agreed.0.frame..=Frame::LIMIT).contains(&self.frame)
            && (1..=MAX_PEERS).contains(&self.testimonies.len())
    }
}

fn pack(value: &impl Serialize) -> Vec<u8> {
    compress_to_vec(
        &postcard::to_stdvec(value).expect("postcard can write every field"),
        COMPRESSION,
    )
}

fn unpack<T: DeserializeOwned>(packed: &[u8], max_bytes: usize) -> Option<T> {
    let bytes = decompress_to_vec_with_limit(packed, max_bytes).ok()?;
    let (value, rest) = postcard::take_from_bytes(&bytes).ok()?;
    rest.is_empty().then_some(value)
}
