//! The names and the contents of a broadcast's files.
//!
//! Slice 0 of a replay is its header, and slice N holds the chunks that end in its Nth second. The
//! last slice of a complete replay also holds everything after the chunks. A segment is a file of
//! consecutive slices.

use std::ops::Not;

use serde::{Deserialize, Serialize};

use super::FollowError;
use crate::Peer;

pub(super) const FORMAT_VERSION: u16 = 1;

/// The name of the manifest, which is the only file that changes. There is one in the broadcast's
/// folder, and one in each match's folder.
pub const MANIFEST: &str = "manifest.json";

/// The size limit of a manifest.
pub const MAX_MANIFEST_BYTES: usize = 4 << 10;

/// The lengths of segments, in slices. With the long ones, a late spectator catches up in a few
/// dozen requests.
pub(super) const RUNS: [u32; 4] = [4096, 256, 16, 1];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Manifest {
    pub(super) format: u16,
    /// The id of the match in hex, which is the name of its folder. `None` before it has begun.
    #[serde(rename = "match")]
    pub(super) match_id: Option<String>,
    pub(super) slices: u32,
    pub(super) complete: bool,
    /// A counter that increases for as long as the broadcaster runs. It is absent from complete
    /// broadcasts, and from those of the first release.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) heartbeat: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) paused_by: Option<Peer>,
    /// Whether the broadcaster is running, but receives no frames and knows of no pause.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub(super) stalled: bool,
    /// Whether the broadcaster has ended before the match.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub(super) stopped: bool,
}

impl Manifest {
    /// A manifest with no heartbeat and no status flags.
    pub(super) fn new(match_id: Option<String>, slices: u32, complete: bool) -> Self {
        Self {
            format: FORMAT_VERSION,
            match_id,
            slices,
            complete,
            heartbeat: None,
            paused_by: None,
            stalled: false,
            stopped: false,
        }
    }

    /// Parses a manifest. `None` if the bytes are not one.
    pub(super) fn read(bytes: &[u8]) -> Result<Option<Self>, FollowError> {
        let json: serde_json::Value = serde_json::from_slice(bytes).unwrap_or_default();
        match json["format"].as_u64().filter(|&format| format > u64::from(FORMAT_VERSION)) {
            Some(format) => Err(FollowError::NewerFormat(format.try_into().unwrap_or(u16::MAX))),
            None => Ok(serde_json::from_value(json).ok()),
        }
    }
}

pub(super) fn segment_name(match_id: &str, first: u32, run: u32) -> String {
    format!("{match_id}/{first}-{}.segment", first + run - 1)
}

/// The checksum at the end of a segment. It also covers the name, so that neither another file nor
/// a truncated one is accepted.
pub(super) fn checksum(name: &str, bytes: &[u8]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(name.as_bytes());
    hasher.update(bytes);
    hasher.finalize().to_le_bytes()
}
