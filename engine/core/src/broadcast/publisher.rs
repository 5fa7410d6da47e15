//! Cuts a growing replay into files.

use super::FollowError;
use super::layout::{FORMAT_VERSION, MANIFEST, Manifest, RUNS, seal, segment_name};
use crate::Frame;
use crate::replay::Replay;

/// Cuts a growing replay into files. Their contents depend on the match alone, so a publisher that is
/// started again, or fed by another peer, carries on the same broadcast.
pub struct Publisher {
    manifest: Manifest,
    /// What the folder held at the start. That match's manifest never goes back behind it.
    earlier: Option<Manifest>,
}

/// A file of a broadcast. It must appear all at once, and after those before it.
#[non_exhaustive]
pub struct File {
    /// Its path within the broadcast's folder.
    pub name: String,
    /// What it holds.
    pub bytes: Vec<u8>,
    /// Whether it replaces an older file of that name. A segment never does.
    pub is_manifest: bool,
}

impl Default for Publisher {
    fn default() -> Self {
        Self {
            manifest: Manifest {
                format: FORMAT_VERSION,
                match_id: None,
                slices: 0,
                complete: false,
            },
            earlier: None,
        }
    }
}

impl Publisher {
    /// One for a folder that has this manifest already. `None` if the bytes are no manifest.
    pub fn after(manifest: &[u8]) -> Result<Option<Self>, FollowError> {
        Ok(Manifest::read(manifest)?
            .map(|earlier| Self { earlier: Some(earlier), ..Self::default() }))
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
        let (rate, complete) = (replay.setup().tick_rate, replay.is_complete());
        let public = replay.public_through(delay_s);
        // The end of a match always has a slice of its own: the last second may have gone out before.
        let slices = public.0 / rate + 1 + u32::from(complete);
        let end_of = |slices: u32, all: u32| match slices {
            0 => 0,
            _ if complete && slices == all => replay.size_bytes(),
            _ => replay.size_through(Frame((slices - 1) * rate)),
        };
        if slices > self.manifest.slices {
            let match_id = replay.setup().match_id_hex();
            for end in self.manifest.slices + 1..=slices {
                for run in RUNS.into_iter().filter(|&run| end.is_multiple_of(run)) {
                    let name = segment_name(&match_id, end - run, run);
                    let bytes = &replay.bytes()[end_of(end - run, slices)..end_of(end, slices)];
                    write(File {
                        bytes: [bytes, &seal(&name, bytes)].concat(),
                        name,
                        is_manifest: false,
                    })?;
                }
            }
            let name = format!("{match_id}/{MANIFEST}");
            self.manifest =
                Manifest { match_id: Some(match_id), slices, complete, ..self.manifest };
            let is_ahead = |earlier: &Manifest| {
                earlier.match_id == self.manifest.match_id && earlier.slices > slices
            };
            if !self.earlier.as_ref().is_some_and(is_ahead) {
                write(File { name, ..self.manifest() })?;
                write(self.manifest())?;
            }
        }
        Ok(if complete { public } else { Frame(public.0 / rate * rate) })
    }
}
