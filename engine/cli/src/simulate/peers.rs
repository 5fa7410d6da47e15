//! Plays the match as peers on a simulated network, and streams each one's frames to its files.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use gemlock_core::{Checkpoint, Game, Peer, Seat, World};
use gemlock_net::{Conditions, End, InputDelay, Measurements, NetStats, Notice, Output, Simulator};
use gemlock_runtime::Recording;
use gemlock_store::ReportFiles;

use super::play::{BotMatch, PlayedMatch};
use crate::replay::record_at;
use crate::{Disk, Error};

/// How the match went for one peer.
pub(super) struct PeerReport {
    pub(super) seat: Seat,
    /// `None` if the peer was killed, or never woke up again.
    pub(super) end: Option<End>,
    /// The peer's last final frame.
    pub(super) last: Checkpoint,
    pub(super) is_certified: bool,
    pub(super) stats: NetStats,
    pub(super) measurements: Measurements,
    pub(super) desync_reports: Vec<PathBuf>,
}

/// A peer's files, and the last frame in them.
struct PeerFiles {
    paths: Vec<PathBuf>,
    /// `None` once this peer has recorded the result.
    recording: Option<Recording>,
    last: Checkpoint,
    reports: ReportFiles,
}

impl PeerFiles {
    /// Records a frame or the result at the moment that a real peer would.
    fn record(&mut self, output: Output<'_>) -> Result<(), Error> {
        match (output, &mut self.recording) {
            // A peer that was restarted begins with the frames that its file already has.
            (Output::Frame(frame), Some(recording)) if frame.reached.frame > self.last.frame => {
                self.last = frame.reached;
                recording.push(frame.inputs, frame.records, &frame.reached);
                recording.check()
            }
            (Output::Ended(End::Agreed { last, outcome, certificate }), recording) => recording
                .take()
                .map_or(Ok(()), |recording| recording.finish(last, outcome, Some(certificate))),
            (Output::Countersigned(End::Agreed { certificate, .. }), _) => self
                .paths
                .iter()
                .try_for_each(|path| Recording::countersign(&Disk, path, certificate)),
            _ => Ok(()),
        }
    }
}

/// A notice that a peer showed its player, and when.
pub(super) struct TimedNotice {
    pub(super) time: Duration,
    pub(super) peer: Peer,
    pub(super) notice: Notice,
}

impl PeerReport {
    pub(super) fn has_finished(&self) -> bool {
        matches!(self.end, Some(End::Agreed { .. }))
    }
}

/// The peer whose replay is the match's: the first of those that got furthest.
pub(super) fn furthest_peer(reports: &[PeerReport]) -> Option<&PeerReport> {
    reports
        .iter()
        .rev()
        .max_by_key(|report| (report.is_certified, report.has_finished(), report.last.frame))
}

impl BotMatch<'_> {
    pub(super) fn play_as_peers<G: Game>(
        &self,
        network: Conditions,
        input_delay: InputDelay,
    ) -> Result<PlayedMatch, Error> {
        // A game that lacks a bot is refused before any file is touched.
        self.bots(World::<G>::new(&self.setup)?.game())?;
        let (levels, seed) = (self.bots.clone(), self.setup.seed);
        let bot = move |game: &G, seat: Seat| game.bot(seat, levels[seat.index()], seed);
        let mut simulator =
            Simulator::new(&self.setup, self.options, network, bot).map_err(Error::new)?;
        simulator.set_input_delay(input_delay);
        self.faults.iter().for_each(|&fault| simulator.plan(fault));
        self.corruptions
            .iter()
            .try_for_each(|fault| simulator.corrupt(fault.clone()))
            .map_err(Error::new)?;

        // Seat 0 streams the match's replay. In case another gets further, all keep their own.
        let scratch =
            tempfile::tempdir().map_err(|error| Error::writing(&std::env::temp_dir(), &error))?;
        let folder = self.peer_dir.unwrap_or(scratch.path());
        fs::create_dir_all(folder).map_err(|error| Error::writing(folder, &error))?;
        let (path, mut recordings) = (self.path()?, Vec::new());
        for seat in Seat::all(self.setup.peers().len()) {
            let paths =
                (seat == Seat(0)).then(|| path.clone()).into_iter().chain([own_path(folder, seat)]);
            let start = *simulator.session(seat.into()).confirmed();
            let paths: Vec<_> = paths.collect();
            let recording = Some(record_at(&paths, &self.setup)?);
            recordings.push(PeerFiles {
                paths,
                recording,
                last: start,
                reports: ReportFiles::default(),
            });
        }

        let notices = self.run(&mut simulator, &mut recordings, &path)?;
        let report = |(seat, files)| self.report(&simulator, seat, files);
        let peers = Seat::all(self.setup.peers().len())
            .zip(recordings)
            .map(report)
            .collect::<Result<Vec<_>, _>>()?;
        let &PeerReport { seat, last, .. } = furthest_peer(&peers).expect("a match has a seat");
        if seat != Seat(0) {
            let replay = fs::read(own_path(folder, seat));
            replay
                .and_then(|replay| fs::write(&path, replay))
                .map_err(|error| Error::writing(&path, &error))?;
        }
        Ok(PlayedMatch { path, last, peers, notices, corruptions: self.corruptions.clone() })
    }

    fn run<G: Game>(
        &self,
        simulator: &mut Simulator<G>,
        recordings: &mut [PeerFiles],
        replay: &Path,
    ) -> Result<Vec<TimedNotice>, Error> {
        let (progress, mut furthest, mut notices) =
            (self.progress(), recordings[0].last.frame, Vec::new());
        let mut reporter = None;
        while let Some(peer) = simulator.step() {
            let (time, files, mut kept) = (simulator.now(), &mut recordings[peer.index()], Ok(()));
            let mut keep = |output: Output<'_>| match output {
                Output::Notice(notice) => {
                    notices.push(TimedNotice { time, peer, notice });
                    Ok(())
                }
                // One report holds every peer's state dump, so without a folder for all, one is kept.
                Output::Report(number, report) => match (self.peer_dir, peer.seat()) {
                    (Some(folder), Some(seat)) => {
                        files.reports.write(&own_path(folder, seat), number, report).map(drop)
                    }
                    _ if *reporter.get_or_insert(peer) == peer => {
                        files.reports.write(replay, number, report).map(drop)
                    }
                    _ => Ok(()),
                },
                output => files.record(output),
            };
            simulator.hand_out(peer, |output| {
                if kept.is_ok() {
                    kept = keep(output);
                }
            });
            kept?;
            if files.last.frame > furthest {
                furthest = files.last.frame;
                progress.reach(furthest);
            }
        }
        Ok(notices)
    }

    fn report<G: Game>(
        &self,
        simulator: &Simulator<G>,
        seat: Seat,
        PeerFiles { recording, last, reports, .. }: PeerFiles,
    ) -> Result<PeerReport, Error> {
        let session = simulator.session(seat.into());
        recording.map(|mut unfinished| unfinished.flush()).transpose()?;
        let is_certified = session.end().is_some_and(|end| end.is_certified(&self.setup));
        let (end, measurements) = (session.end().cloned(), simulator.measurements(seat.into()));
        let (stats, desync_reports) =
            (session.stats().clone(), reports.paths().map(Path::to_owned).collect());
        Ok(PeerReport { seat, end, last, is_certified, stats, measurements, desync_reports })
    }
}

fn own_path(folder: &Path, seat: Seat) -> PathBuf {
    folder.join(format!("seat-{seat}.replay"))
}
