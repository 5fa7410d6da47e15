use std::io::{self, Write};

use super::block::{Block, MAX_BODY_BYTES};
use super::chunk::Chunk;
use super::{Certificate, Footer, MAX_BYTES, Replay, Tail, header};
use crate::{ChainCheck, Checkpoint, Frame, Input, MatchRecord, Outcome, RunEncoder, Setup};

/// Records a match as it is played.
///
/// Each second of play goes out in one write, so a crash loses at most that second, and the rest of
/// the file still plays. After an error the file may end in a partial block: stop pushing frames.
pub struct ReplayWriter<W: Write> {
    out: W,
    written_bytes: usize,
    frames_per_chunk: u8,
    frame: Frame,
    players: usize,
    encoder: RunEncoder,
    pending_frames: u8,
    pending_changes: Vec<u8>,
    check: ChainCheck,
}

impl<W: Write> ReplayWriter<W> {
    /// Writes the header.
    pub fn create(out: W, setup: &Setup) -> io::Result<Self> {
        setup.check_limits().map_err(io::Error::other)?;
        let mut writer = Self {
            out,
            written_bytes: 0,
            frames_per_chunk: setup.tick_rate.try_into().unwrap_or(u8::MAX),
            frame: Frame(0),
            players: setup.players.len(),
            encoder: RunEncoder::new(setup.players.len()),
            pending_frames: 0,
            pending_changes: Vec::new(),
            check: ChainCheck::default(),
        };
        writer.write(&header::write(setup))?;
        Ok(writer)
    }

    /// Appends the next frame: what was fed to the step, and the checkpoint that it led to.
    pub fn push(
        &mut self,
        inputs: &[Input],
        records: &[MatchRecord],
        reached: &Checkpoint,
    ) -> io::Result<()> {
        assert_eq!(reached.frame, self.frame + 1, "frames are recorded in order");
        assert_eq!(inputs.len(), self.players, "a frame has one input a seat");
        if reached.frame > Frame::LIMIT {
            return Err(io::Error::other(format!("a replay has at most {} frames", Frame::LIMIT)));
        }
        self.encoder.push(&mut self.pending_changes, inputs.iter(), records);
        self.frame = reached.frame;
        self.check = reached.chains.check();
        self.pending_frames += 1;
        let is_large = self.pending_changes.len() > MAX_BODY_BYTES / 2;
        if self.pending_frames == self.frames_per_chunk || is_large {
            self.flush()?;
        }
        Ok(())
    }

    /// Writes the buffered frames without waiting for a full second.
    pub fn flush(&mut self) -> io::Result<()> {
        let frames = std::mem::take(&mut self.pending_frames);
        if frames == 0 {
            return Ok(());
        }
        let chunk = Chunk { frames, check: self.check, changes: &self.pending_changes };
        let bytes = Block::Chunk(chunk).to_bytes();
        self.pending_changes.clear();
        self.encoder = RunEncoder::new(self.players);
        self.write(&bytes.ok_or_else(|| io::Error::other("a frame has over 32 KiB of records"))?)
    }

    /// The output. It lacks the frames that are still buffered.
    pub fn get_mut(&mut self) -> &mut W {
        &mut self.out
    }

    /// Writes the signatures. They go after the last frame, and before the footer.
    pub fn certify(&mut self, certificate: &Certificate) -> io::Result<()> {
        self.flush()?;
        self.write(&certificate_blocks(certificate)?)
    }

    /// Writes the footer, which makes the replay complete, and hands the output back.
    pub fn finish(mut self, last: &Checkpoint, outcome: &Outcome) -> io::Result<W> {
        assert_eq!(last.frame, self.frame, "the footer describes the last frame");
        self.flush()?;
        self.write(&footer_block(Footer { last: *last, outcome: outcome.clone() })?)?;
        Ok(self.out)
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.written_bytes += bytes.len();
        if self.written_bytes > MAX_BYTES {
            return Err(io::Error::other(format!("a replay has at most {MAX_BYTES} bytes")));
        }
        self.out.write_all(bytes)?;
        self.out.flush()
    }
}

impl Replay {
    /// The bytes of this complete replay, with its certificate replaced by another for the same
    /// result.
    pub fn with_certificate(&self, certificate: &Certificate) -> io::Result<Vec<u8>> {
        let Tail::Complete(footer) = self.tail() else {
            return Err(io::Error::other("the replay has no result"));
        };
        if certificate.examine(self.setup(), &footer.last, &footer.outcome).is_none() {
            return Err(io::Error::other("the signatures are not of this replay's result"));
        }
        let frames = &self.bytes()[..self.size_through(self.frames())];
        Ok([frames, &certificate_blocks(certificate)?, &footer_block(footer.clone())?].concat())
    }
}

fn certificate_blocks(certificate: &Certificate) -> io::Result<Vec<u8>> {
    let charters = certificate.charters.iter().cloned().map(Block::Charter);
    let blocks = charters.chain([Block::Signatures(certificate.signatures.clone())]);
    let bytes: Option<Vec<_>> = blocks.map(|block| block.to_bytes()).collect();
    Ok(bytes.ok_or_else(|| io::Error::other("too many signatures"))?.concat())
}

fn footer_block(footer: Footer) -> io::Result<Vec<u8>> {
    let bytes = Block::Footer(footer).to_bytes();
    bytes.ok_or_else(|| io::Error::other("the standings take over 64 KiB"))
}
