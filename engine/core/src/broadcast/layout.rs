//! The names and the contents of a broadcast's files.
//!
//! Slice 0 of a replay is its header, slice N the chunks that end in its Nth second, and the last
//! slice of a complete one also all that follows them. A segment is a run of slices.

use serde::{Deserialize, Serialize};

use super::FollowError;

pub(super) const FORMAT_VERSION: u16 = 1;

/// The one file that changes. It is in a broadcast's folder, and in the folder of each match.
pub const MANIFEST: &str = "manifest.json";

/// No manifest is longer.
pub const MAX_MANIFEST_BYTES: usize = 4 << 10;

/// The lengths of segments, in slices. With the long ones, a latecomer needs a few dozen requests.
pub(super) const RUNS: [u32; 4] = [4096, 256, 16, 1];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Manifest {
    pub(super) format: u16,
    /// The id of the match in hex, which is the name of its folder. `None` before it has begun.
    #[serde(rename = "match")]
    pub(super) match_id: Option<String>,
    pub(super) slices: u32,
    pub(super) complete: bool,
}

impl Manifest {
    /// `None` if the bytes are no manifest.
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

/// Ends a segment. It covers the name too, so no other file and no part of one can pass for it.
pub(super) fn seal(name: &str, bytes: &[u8]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(name.as_bytes());
    hasher.update(bytes);
    hasher.finalize().to_le_bytes()
}
