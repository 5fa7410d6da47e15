//! The file that a peer writes when its chains differ from another's. `docs/desync.md` has the
//! format.

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::dump::MAX_DUMP_BYTES;
use super::report_v1::convert_log;
use super::{SignedDump, StateDump};
use crate::{Checkpoint, Cursor, Frame, InputLog, MAX_PEERS, Setup};

const MAGIC: &[u8; 8] = b"\x89GEMDSY\n";
/// The deflate level. A peer compresses reports during a live match, so speed matters more than
/// size.
const COMPRESSION: u8 = 2;
/// The most that a report's compressed part may inflate to.
const MAX_INFLATED_BYTES: usize = 32 << 20;

/// One peer's evidence of one desync. It needs no other file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    /// The match's setup.
    pub setup: Setup,
    /// The first divergent frame.
    pub frame: Frame,
    /// The bytes of an [`InputLog`](crate::InputLog) up to that frame.
    pub log: Vec<u8>,
    /// Whether the log holds the frames before `agreed`. A peer that has just rejoined lacks them.
    pub is_log_whole: bool,
    /// The last final frame, and its image.
    pub agreed: (Checkpoint, Vec<u8>),
    /// The dump of the peer that wrote the report, then those that it fetched from the others.
    pub dumps: Vec<SignedDump>,
}

/// Why bytes are not a valid report.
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
    #[error("the report holds a state dump that its peer has not signed for this match")]
    Forged,
    #[error("the game's state is over {} MiB, the limit for a report", MAX_DUMP_BYTES >> 20)]
    LargeState,
}

impl Report {
    /// The version of the format that this build writes, and the newest that it reads.
    pub const FORMAT_VERSION: u16 = 2;
    /// The largest file: the log of the largest replay, and the states.
    pub const MAX_BYTES: usize = crate::replay::MAX_BYTES + MAX_INFLATED_BYTES;

    /// Whether a file starts as a report does.
    pub fn is_report(start: &[u8]) -> bool {
        start.starts_with(MAGIC)
    }

    /// Encodes the report as a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        // The log does not compress, and trying would hold up a live match.
        let Self { setup, frame, log, is_log_whole, agreed, dumps } = self;
        let rest = pack(&(setup, frame, &[0_u8; 0][..], is_log_whole, agreed, dumps));
        let (version, log_len) = (Self::FORMAT_VERSION.to_le_bytes(), log.len() as u32);
        let mut file = [&MAGIC[..], &version, &log_len.to_le_bytes(), log, &rest].concat();
        file.extend(crc32fast::hash(&file).to_le_bytes());
        file
    }

    /// Reads a file, and checks its signatures.
    pub fn from_bytes(file: &[u8]) -> Result<Self, ReportError> {
        if !Self::is_report(file) {
            return Err(ReportError::Foreign);
        }
        let version = file[MAGIC.len()..].first_chunk().ok_or(ReportError::Damaged)?;
        let format = match u16::from_le_bytes(*version) {
            0 => return Err(ReportError::Damaged),
            known @ 1..=Self::FORMAT_VERSION => known,
            newer => return Err(ReportError::NewerFormat(newer)),
        };
        if file.len() > Self::MAX_BYTES {
            return Err(ReportError::TooLarge);
        }
        let checked = file
            .split_last_chunk()
            .filter(|(all, sum)| crc32fast::hash(all).to_le_bytes() == **sum);
        let body = checked.and_then(|(all, _)| all.get(MAGIC.len() + version.len()..));
        let report =
            body.and_then(|body| Self::decode(format, body)).ok_or(ReportError::Damaged)?;
        let is_authentic = report.dumps().count() == report.dumps.len();
        // Apart from its image, a dump takes under 16 KiB.
        let is_large = report.agreed.1.len() + (16 << 10) > MAX_DUMP_BYTES;
        match (is_authentic, is_large) {
            (true, _) => Ok(report),
            (false, true) => Err(ReportError::LargeState),
            (false, false) => Err(ReportError::Forged),
        }
    }

    /// The dumps of the report's frame whose signatures are valid.
    pub fn dumps(&self) -> impl Iterator<Item = StateDump> {
        let opened = self.dumps.iter().filter_map(|signed| signed.verify(&self.setup));
        opened.filter(|dump| dump.reached.frame == self.frame)
    }

    /// Frees most of a long match's report. It can then be judged only from its agreed frame on.
    pub fn forget_log_before_agreed(&mut self) {
        let players = self.setup.players.len();
        let mut rest = InputLog::new(players);
        rest.skip_to(self.agreed.0.frame);
        if let Some(mut cursor) = Cursor::at(self.agreed.0.frame, &self.log, players) {
            while cursor.frame < self.frame && cursor.read(&self.log).is_some() {
                rest.push(&cursor.inputs, &cursor.records);
            }
        }
        self.log = rest.bytes().to_vec();
        self.is_log_whole = false;
    }

    fn decode(format: u16, body: &[u8]) -> Option<Self> {
        let inflate = |packed| unpack(packed, MAX_INFLATED_BYTES).filter(Self::is_valid);
        if format == 1 {
            let old = inflate(body)?;
            let log = convert_log(&old.log, old.setup.players.len(), old.frame);
            return Some(Self { log, ..old });
        }
        let (log_len, rest) = body.split_first_chunk()?;
        let (log, packed) = rest.split_at_checked(u32::from_le_bytes(*log_len) as usize)?;
        inflate(packed).map(|rest| Self { log: log.to_vec(), ..rest })
    }

    fn is_valid(&self) -> bool {
        self.setup.check_limits().is_ok()
            && (self.agreed.0.frame..=Frame::LIMIT).contains(&self.frame)
            && (1..=MAX_PEERS).contains(&self.dumps.len())
    }
}

pub(super) fn pack(value: &impl Serialize) -> Vec<u8> {
    compress_to_vec(
        &postcard::to_stdvec(value).expect("postcard can write every field"),
        COMPRESSION,
    )
}

pub(super) fn unpack<T: DeserializeOwned>(packed: &[u8], max_bytes: usize) -> Option<T> {
    let bytes = decompress_to_vec_with_limit(packed, max_bytes).ok()?;
    let (value, rest) = postcard::take_from_bytes(&bytes).ok()?;
    rest.is_empty().then_some(value)
}
