//! The match to play, and how it is played without peers.

use std::path::{Path, PathBuf};

use gemlock_core::{
    Bot, BotLevel, Checkpoint, Choice, Frame, Game, Input, Seat, Setup, Simulation,
};
use gemlock_net::{Corruption, Fault, Notice, Options};
use gemlock_runtime::claim_replay_path;
use gemlock_runtime::local::LocalMatch;
use gemlock_store::data_folder;

use super::peers::{PeerReport, TimedNotice};
use crate::replay::record_at;
use crate::terminal::{self, Progress};
use crate::{Disk, Error};

/// A match whose options have been checked.
pub(super) struct BotMatch<'a> {
    pub(super) setup: Setup,
    pub(super) bots: Vec<BotLevel>,
    pub(super) faults: Vec<Fault>,
    pub(super) corruptions: Vec<Corruption>,
    pub(super) options: Options,
    pub(super) out: Option<&'a Path>,
    pub(super) peer_dir: Option<&'a Path>,
}

pub(super) struct PlayedMatch {
    /// The match's replay.
    pub(super) path: PathBuf,
    /// Where the match stood when that replay's last frame was recorded.
    pub(super) last: Checkpoint,
    pub(super) peers: Vec<PeerReport>,
    pub(super) notices: Vec<TimedNotice>,
    pub(super) corruptions: Vec<Corruption>,
}

impl BotMatch<'_> {
    pub(super) fn play_alone<G: Game>(&self) -> Result<PlayedMatch, Error> {
        let simulation = Simulation::<G>::new(&self.setup)?;
        let bots = self.bots(simulation.world().game())?.into_iter().map(Some).collect();
        let path = self.path()?;
        let recording = record_at(std::slice::from_ref(&path), &self.setup)?;
        let (mut game, progress) = (LocalMatch::new(simulation, bots, recording), self.progress());
        while game.world().frame() < self.options.frame_limit && game.step(|_| Input::ABSENT) {
            game.check_recording()?;
            progress.reach(game.world().frame());
        }
        if let Some((seat, error)) = game.oversized() {
            terminal::warn(Notice::Oversized(seat, error).describe(&self.setup));
        }
        let last = *game.checkpoint();
        game.finish()?;
        Ok(PlayedMatch {
            path,
            last,
            peers: Vec::new(),
            notices: Vec::new(),
            corruptions: Vec::new(),
        })
    }

    pub(super) fn bots<G: Game>(&self, game: &G) -> Result<Vec<Box<dyn Bot<G>>>, Error> {
        let seats = Seat::all(self.bots.len()).zip(&self.bots);
        seats.map(|(seat, &level)| create_bot(game, seat, level, self.setup.seed)).collect()
    }

    pub(super) fn path(&self) -> Result<PathBuf, Error> {
        self.out.map_or_else(
            || claim_replay_path(&Disk, &data_folder()?, &self.setup),
            |out| Ok(out.to_owned()),
        )
    }

    pub(super) fn progress(&self) -> Progress {
        let last = Some(self.options.frame_limit).filter(|&limit| limit < Frame::LIMIT);
        Progress::frames("Playing", last, self.setup.tick_rate)
    }
}

pub(crate) fn create_bot<G: Game>(
    game: &G,
    seat: Seat,
    level: BotLevel,
    seed: u64,
) -> Result<Box<dyn Bot<G>>, Error> {
    let lacking = || Error::new(format_args!("{} has no {} bot", G::NAME, level.name()));
    game.bot(seat, level, seed).ok_or_else(lacking)
}
