//! The ways into a local match, and the files that each needs.

use std::path::{Path, PathBuf};

use gemlock_core::replay::{InputPrefix, Replay, Tail};
use gemlock_core::{Frame, Game, Player, Seat, Setup, Simulation, StateHash};

use super::{LocalMatch, MatchSave, SaveFile};
use crate::{Error, FileLock, Platform, Recording, ReplayFile, Storage, claim_replay_path};

/// A local match whose files have been claimed and locked, ready for a
/// [`LocalRunner`](super::LocalRunner).
pub struct LocalStart {
    /// What is played.
    pub setup: Setup,
    /// Who plays which seat.
    pub save: MatchSave,
    /// Where the replay goes. A match is played even if it cannot be recorded.
    pub replay: Result<PathBuf, Error>,
    /// The match so far, if it is continued.
    pub earlier: Option<ReplayFile>,
    pub(super) save_file: Option<SaveFile>,
    _lock: Option<FileLock>,
}

impl LocalStart {
    /// A new match, which can be continued if it is left before its end.
    pub fn new_match(
        platform: &dyn Platform,
        mut setup: Setup,
        save: MatchSave,
    ) -> Result<Self, Error> {
        let storage = &*platform.storage();
        let replay = claim_replay(platform, &mut setup).and_then(|path| {
            save.write(storage, &path).inspect_err(|_| _ = storage.remove(&path)).map(|()| path)
        });
        let lock = replay.as_ref().ok().map(|path| MatchSave::lock(storage, path)).transpose()?;
        Ok(Self { setup, save, replay, earlier: None, save_file: None, _lock: lock })
    }

    /// A campaign. Its progress goes into `save_file`, so the match itself is not saved.
    pub fn campaign(
        platform: &dyn Platform,
        mut setup: Setup,
        save: MatchSave,
        save_file: Option<SaveFile>,
    ) -> Self {
        let replay = claim_replay(platform, &mut setup);
        Self { setup, save, replay, earlier: None, save_file, _lock: None }
    }

    /// The saved match of a replay.
    pub fn resume(storage: &dyn Storage, file: ReplayFile) -> Result<Self, Error> {
        let (path, setup) = (file.path().to_owned(), file.replay().setup().clone());
        // Windows lets nobody read a locked file. So test the lock first, for the clearer error, and
        // take it for good after reading.
        drop(MatchSave::lock(storage, &path)?);
        let save = MatchSave::read(storage, &path)?;
        if save.seat.index() >= setup.players.len() {
            let problem = format_args!("the match has no seat {}", save.seat);
            return Err(Error::in_file(&MatchSave::path(&path), problem));
        }
        let lock = Some(MatchSave::lock(storage, &path)?);
        Ok(Self {
            setup,
            save,
            replay: Ok(path),
            earlier: Some(file),
            save_file: None,
            _lock: lock,
        })
    }

    /// A new match that copies a replay up to a frame. From there the local player, called `name`,
    /// holds the save's seat, and bots hold the others.
    pub fn take_over<G: Game>(
        platform: &dyn Platform,
        replay: &Replay,
        frame: Frame,
        save: MatchSave,
        name: &str,
    ) -> Result<Self, Error> {
        // The record that marks a match as a copy needs at least one frame to be stored in.
        let prefix = InputPrefix::of::<G>(replay, frame.max(Frame(1))).map_err(Error::new)?;
        let players = replay.setup().players.iter().map(as_bot).collect();
        let state_hash = StateHash::Tree;
        let mut setup = Setup { players, referee: None, state_hash, ..replay.setup().clone() };
        setup.players[save.seat.index()].name = name.to_owned();

        let (storage, path) = (&*platform.storage(), claim_replay(platform, &mut setup)?);
        save.write(storage, &path)?;
        let mut recording = Recording::create(storage, std::slice::from_ref(&path), &setup);
        prefix
            .play::<G>(&setup, &[], |inputs, records, reached| {
                recording.push(inputs, records, reached)
            })
            .map_err(Error::new)?;
        recording.flush()?;
        drop(recording);
        Self::resume(storage, ReplayFile::open(storage, &path)?)
    }

    /// Opens the recording, plays any earlier frames, and seats the bots. This can take seconds.
    pub(super) fn load<G: Game>(&mut self, storage: &dyn Storage) -> Result<LocalMatch<G>, Error> {
        let (setup, save) = (&self.setup, self.save);
        let mut simulation = Simulation::<G>::new(setup)?;
        let recording = match (&self.replay, self.earlier.take()) {
            (Ok(path), Some(earlier)) => {
                catch_up(storage, &mut simulation, earlier.replay(), path)?
            }
            (Ok(path), None) => Recording::create(storage, std::slice::from_ref(path), setup),
            (Err(error), _) => Recording::failed(error.clone()),
        };
        simulation.listen();
        let game = simulation.world().game();
        let bot = |seat| (seat != save.seat).then(|| game.bot(seat, save.bots.0, setup.seed))?;
        let bots = Seat::all(setup.players.len()).map(bot).collect();
        Ok(LocalMatch::new(simulation, bots, recording))
    }

    /// Completes the replay, and deletes the save of a match that the player cannot continue.
    pub(super) fn finish<G: Game>(
        self,
        storage: &dyn Storage,
        played: LocalMatch<G>,
    ) -> Result<(), Error> {
        let is_decided = played.world().is_over() || played.world().is_out(self.save.seat);
        let progress = self.save_file.map_or(Ok(()), SaveFile::close);
        let recorded = played.finish();
        if let Ok(saved) = self.replay.as_deref().map(MatchSave::path)
            && is_decided
            && storage.exists(&saved)
        {
            storage.remove(&saved).map_err(|error| Error::writing(&saved, &error))?;
        }
        progress.and(recorded)
    }
}

/// Gives a setup a new match id, and creates an empty file for its replay.
fn claim_replay(platform: &dyn Platform, setup: &mut Setup) -> Result<PathBuf, Error> {
    setup.match_id = platform.random()?;
    claim_replay_path(&*platform.storage(), platform.folder(), setup)
}

fn as_bot(Player { name, key }: &Player) -> Player {
    let stem = &name[..name.floor_char_boundary(Setup::MAX_NAME_BYTES - " (bot)".len())];
    Player { name: if key.is_some() { format!("{stem} (bot)") } else { name.clone() }, key: None }
}

/// Plays a replay into a new recording, which replaces it only once it holds every frame. An error
/// means that the match cannot go on. If it merely cannot be recorded, the recording has failed.
fn catch_up<G: Game>(
    storage: &dyn Storage,
    simulation: &mut Simulation<G>,
    earlier: &Replay,
    path: &Path,
) -> Result<Recording, Error> {
    let unfit = |why| Error::in_file(path, format_args!("cannot be continued: {why}"));
    if matches!(earlier.tail(), Tail::Damaged { .. }) {
        return Err(unfit("it is damaged"));
    }
    // A draft that a crash has left behind holds nothing that the replay lacks.
    let draft = path.with_extension("continuing");
    let mut recording = Recording::create(storage, std::slice::from_ref(&draft), earlier.setup());
    let mut log = earlier.log();
    while let Some(entry) = log.next_entry() {
        let reached = simulation.step(entry.inputs, entry.records);
        if entry.check.is_some_and(|check| check != reached.chains.check()) {
            let _ = storage.remove(&draft);
            return Err(unfit("it does not verify"));
        }
        recording.push(entry.inputs, entry.records, reached);
    }
    let rename = || storage.rename(&draft, path).map_err(|error| Error::writing(path, &error));
    if let Err(error) = recording.flush().and_then(|()| rename()) {
        let _ = storage.remove(&draft);
        return Ok(Recording::failed(error));
    }
    Ok(recording)
}
