//! Plays the match and streams it to its files.

use std::path::{Path, PathBuf};

use gemlock_core::{
    Bot, BotLevel, Checkpoint, Choice, Frame, Game, Hash, Seat, Setup, Simulation, World,
};
use gemlock_net::{End, Measurements, Options, Profile, Simulator};

use crate::terminal::Progress;
use crate::{Error, Recording};

/// A match whose options have been checked.
pub(super) struct Plan<'a> {
    pub(super) setup: Setup,
    pub(super) bots: Vec<BotLevel>,
    pub(super) options: Options,
    pub(super) out: Option<&'a Path>,
    pub(super) peer_dir: Option<&'a Path>,
}

pub(super) struct Played {
    /// The match's replay, which is seat 0's.
    pub(super) path: PathBuf,
    /// Where the match stood when that replay's last frame was recorded.
    pub(super) last: Checkpoint,
    pub(super) peers: Vec<Peer>,
}

pub(super) struct Peer {
    pub(super) seat: Seat,
    pub(super) end: End,
    /// Its last final frame.
    pub(super) last: Checkpoint,
    /// The hash of its replay's bytes, if it finished.
    pub(super) replay_hash: Option<Hash>,
    pub(super) rollbacks: u64,
    pub(super) measurements: Measurements,
}

impl Plan<'_> {
    pub(super) fn play_alone<G: Game>(&self) -> Result<Played, Error> {
        let mut simulation = Simulation::<G>::new(&self.setup)?;
        let mut bots = self.bots(simulation.world().game())?;
        let path = self.path()?;
        let mut recording = Recording::start([path.clone()], &self.setup)?;
        let (progress, mut inputs) = (self.progress(), Vec::new());
        while !simulation.world().is_over() && simulation.world().frame() < self.options.frame_limit
        {
            inputs.clear();
            inputs.extend(bots.iter_mut().map(|bot| bot.input(simulation.world())));
            recording.push(&inputs, &[], simulation.step(&inputs, &[]))?;
            progress.reach(simulation.world().frame());
        }
        let last = *simulation.checkpoint();
        recording.finish(&last, &simulation.world().outcome(), None)?;
        Ok(Played { path, last, peers: Vec::new() })
    }

    pub(super) fn play_as_peers<G: Game>(&self, profile: Profile) -> Result<Played, Error> {
        // A game that lacks a bot is refused before any file is touched.
        self.bots(World::<G>::new(&self.setup)?.game())?;
        let bot = |game: &G, seat| self.bot(game, seat).ok();
        let mut simulator = Simulator::new(&self.setup, self.options, profile, bot)?;
        if let Some(folder) = self.peer_dir {
            std::fs::create_dir_all(folder).map_err(|error| Error::writing(folder, &error))?;
        }
        let (path, mut recordings) = (self.path()?, Vec::new());
        for seat in Seat::all(self.bots.len()) {
            let own = self.peer_dir.map(|folder| folder.join(format!("seat-{seat}.replay")));
            let paths = (seat == Seat(0)).then(|| path.clone()).into_iter().chain(own);
            recordings.push((
                Recording::start(paths, &self.setup)?,
                *simulator.session(seat).confirmed(),
            ));
        }

        let progress = self.progress();
        while let Some(seat) = simulator.step() {
            let (recording, last) = &mut recordings[seat.index()];
            while let Some(frame) = simulator.session_mut(seat).poll_final() {
                recording.push(frame.inputs, frame.records, &frame.reached)?;
                *last = frame.reached;
                if seat == Seat(0) {
                    progress.reach(last.frame);
                }
            }
        }

        let mut peers = Vec::new();
        for (seat, (recording, last)) in Seat::all(self.bots.len()).zip(recordings) {
            let session = simulator.session(seat);
            let end = session.end().expect("a session closes only after its end").clone();
            let replay_hash = match &end {
                End::Agreed { last, outcome } => {
                    recording.finish(last, outcome, None).map(|()| Some(last.chains.log))?
                }
                End::Desync(_) | End::Abandoned { .. } => recording.break_off().map(|()| None)?,
            };
            let (rollbacks, measurements) = (session.rollbacks(), simulator.measurements(seat));
            peers.push(Peer { seat, end, last, replay_hash, rollbacks, measurements });
        }
        Ok(Played { path, last: peers[0].last, peers })
    }

    fn bots<G: Game>(&self, game: &G) -> Result<Vec<Box<dyn Bot<G>>>, Error> {
        Seat::all(self.bots.len()).map(|seat| self.bot(game, seat)).collect()
    }

    fn bot<G: Game>(&self, game: &G, seat: Seat) -> Result<Box<dyn Bot<G>>, Error> {
        let level = self.bots[seat.index()];
        let lacking = || Error::new(format_args!("{} has no {} bot", G::NAME, level.name()));
        game.bot(seat, level, self.setup.seed).ok_or_else(lacking)
    }

    fn path(&self) -> Result<PathBuf, Error> {
        self.out.map_or_else(|| Recording::default_path(&self.setup), |out| Ok(out.to_owned()))
    }

    fn progress(&self) -> Progress {
        let last = Some(self.options.frame_limit).filter(|&limit| limit < Frame::LIMIT);
        Progress::frames("Playing", last, self.setup.tick_rate)
    }
}
