//! Cuts a growing replay into files.

use std::time::Duration;

use super::layout::{MANIFEST, Manifest, RUNS, checksum, segment_name};
use super::{FeedStatus, FollowError};
use crate::Frame;
use crate::replay::Replay;

/// How often [`Publisher::heartbeat`] is to be called.
pub const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(1);

/// Cuts a growing replay into files. The segments depend on the match alone, so a publisher that is
/// started again, or fed by another peer, carries on the same broadcast.
///
/// Call [`publish`](Self::publish) whenever the replay has grown, [`heartbeat`](Self::heartbeat)
/// every [`HEARTBEAT_INTERVAL`] whether it has or not, and [`stop`](Self::stop) at the end.
pub struct Publisher {
    /// The folder's current manifest, which an earlier publisher may have written. A match's slice
    /// count never decreases.
    manifest: Manifest,
    /// The slices whose segments this publisher has written.
    written_slices: u32,
}

/// A file of a broadcast. Write each atomically, and in the order in which they are produced.
#[non_exhaustive]
pub struct File {
    /// The path within the broadcast's folder.
    pub name: String,
    /// The contents.
    pub bytes: Vec<u8>,
    /// Whether the file is a manifest, which replaces an older file of that name. A segment never
    /// changes.
    pub is_manifest: bool,
}

impl Default for Publisher {
    fn default() -> Self {
        let manifest = Manifest { heartbeat: Some(0), ..Manifest::new(None, 0, false) };
        Self { manifest, written_slices: 0 }
    }
}

impl Publisher {
    /// A publisher for a folder that already has this manifest. `None` if the bytes are not a
    /// manifest.
    pub fn after(manifest: &[u8]) -> Result<Option<Self>, FollowError> {
        Ok(Manifest::read(manifest)?.map(|manifest| Self { manifest, written_slices: 0 }))
    }

    /// The manifest of the whole folder. Before a match, it tells followers to wait.
    pub fn manifest(&self) -> File {
        let bytes = serde_json::to_vec(&self.manifest).expect("JSON can hold every field");
        File { name: MANIFEST.to_owned(), bytes, is_manifest: true }
    }

    /// Writes the files that have become due, and returns the last frame that is published. It stays
    /// `delay_s` behind the end of a replay that is not complete.
    pub fn publish<E>(
        &mut self,
        replay: &Replay,
        delay_s: u16,
        mut write: impl FnMut(File) -> Result<(), E>,
    ) -> Result<Frame, E> {
        let rate = replay.setup().tick_rate;
        let complete = replay.is_complete();
        let public = replay.public_through(delay_s);
        // The end of a match always gets its own slice, because the last second may already be
        // published.
        let slices = public.0 / rate + 1 + u32::from(complete);
        let end_of = |slices: u32, all: u32| match slices {
            0 => 0,
            _ if complete && slices == all => replay.size_bytes(),
            _ => replay.size_through(Frame((slices - 1) * rate)),
        };
        if slices > self.written_slices {
            let match_id = replay.setup().match_id_hex();
            for end in self.written_slices + 1..=slices {
                for run in RUNS.into_iter().filter(|&run| end.is_multiple_of(run)) {
                    let name = segment_name(&match_id, end - run, run);
                    let bytes = &replay.bytes()[end_of(end - run, slices)..end_of(end, slices)];
                    write(File {
                        bytes: [bytes, &checksum(&name, bytes)].concat(),
                        name,
                        is_manifest: false,
                    })?;
                }
            }
            self.written_slices = slices;
            let is_same_match = self.manifest.match_id.as_ref() == Some(&match_id);
            if !is_same_match || slices >= self.manifest.slices {
                let mut manifest = Manifest::new(Some(match_id), slices, complete);
                if !complete {
                    manifest.heartbeat = Some(self.next_heartbeat());
                    manifest.paused_by = self.manifest.paused_by.filter(|_| is_same_match);
                    manifest.stalled = self.manifest.stalled && is_same_match;
                }
                self.manifest = manifest;
                self.write_manifests(write)?;
            }
        }
        Ok(if complete { public } else { Frame(public.0 / rate * rate) })
    }

    /// Advances the heartbeat, and publishes the status of the broadcaster's own source.
    pub fn heartbeat<E>(
        &mut self,
        source: &FeedStatus,
        write: impl FnMut(File) -> Result<(), E>,
    ) -> Result<(), E> {
        // Until we have published a slice, the folder's match may be another one that is long dead.
        // Do not make it look alive.
        let is_foreign = self.manifest.match_id.is_some() && self.written_slices == 0;
        if is_foreign || self.manifest.complete {
            return Ok(());
        }
        self.manifest.heartbeat = Some(self.next_heartbeat());
        self.manifest.paused_by =
            if let FeedStatus::Paused(peer) = source { Some(*peer) } else { None };
        self.manifest.stopped = *source == FeedStatus::Stopped;
        self.manifest.stalled = !source.is_live() && !self.manifest.stopped;
        self.write_manifests(write)
    }

    /// Marks the broadcast as stopped, unless it is complete.
    pub fn stop<E>(mut self, write: impl FnMut(File) -> Result<(), E>) -> Result<(), E> {
        self.heartbeat(&FeedStatus::Stopped, write)
    }

    fn next_heartbeat(&self) -> u64 {
        self.manifest.heartbeat.unwrap_or(0).saturating_add(1)
    }

    fn write_manifests<E>(&self, mut write: impl FnMut(File) -> Result<(), E>) -> Result<(), E> {
        if let Some(match_id) = &self.manifest.match_id {
            write(File { name: format!("{match_id}/{MANIFEST}"), ..self.manifest() })?;
        }
        write(self.manifest())
    }
}
