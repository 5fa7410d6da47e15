//! The player's folder: their identity, the ticket back into a match, and the matches that they have
//! finished.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use data_encoding::{HEXLOWER, HEXLOWER_PERMISSIVE};
use gemlock_core::{Identity, Key, Setup};
use gemlock_text::retry_while_locked;
use tempfile::NamedTempFile;

use crate::{Error, Ticket};

/// The file `finished` has the ids of so many matches, the latest first.
const MAX_FINISHED: usize = 64;
const MATCH_ID_BYTES: usize = 16;

/// The folder that holds a player's secret key and ticket.
#[derive(Clone)]
pub struct Home {
    folder: PathBuf,
    pub(crate) identity: Identity,
    /// Why the identity lasts only for this run, if so.
    pub(crate) warning: Option<String>,
}

impl Home {
    /// Reads the identity in a folder, or creates both.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        fs::create_dir_all(folder).map_err(Error::file(folder))?;
        let path = folder.join("identity");
        if !path.try_exists().map_err(Error::file(&path))? {
            let text = HEXLOWER.encode(&crate::random::<32>()?) + "\n";
            // Of two programs that start at once, the second must not replace the first's key.
            match retry_while_locked(
                || Ok(draft(&path, text.as_bytes())?.persist_noclobber(&path)?),
            ) {
                Err(error) if error.kind() != io::ErrorKind::AlreadyExists => {
                    return Err(Error::file(&path)(error));
                }
                _ => {}
            }
        }
        let text = gemlock_text::decode(&read_start(&path, 256).map_err(Error::file(&path))?).ok();
        let secret = text.and_then(|text| HEXLOWER_PERMISSIVE.decode(text.trim().as_bytes()).ok());
        let secret = secret.and_then(|bytes| bytes.try_into().ok()).ok_or(Error::Identity(path))?;
        Ok(Self {
            folder: folder.to_owned(),
            identity: Identity::from_secret(secret),
            warning: None,
        })
    }

    /// Like [`open`](Self::open). If the folder has no identity and cannot be written, a new one lasts
    /// for this run, and going online warns of that.
    pub fn open_or_visit(folder: &Path) -> Result<Self, Error> {
        match Self::open(folder) {
            Err(error @ Error::File { .. }) if !folder.join("identity").exists() => Ok(Self {
                folder: folder.to_owned(),
                identity: Identity::from_secret(crate::random()?),
                warning: Some(format!("you cannot take your seat back after a crash: {error}")),
            }),
            opened => opened,
        }
    }

    /// The player's public key.
    pub fn key(&self) -> Key {
        self.identity.key()
    }

    /// The ticket of a match that the player has not seen to its end.
    pub fn ticket(&self) -> Result<Option<Ticket>, Error> {
        let path = self.ticket_path();
        match read_start(&path, Ticket::MAX_BYTES) {
            Ok(bytes) => Ticket::read(&bytes, path).map(Some),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(Error::file(&path)(error)),
        }
    }

    pub(crate) fn keep_ticket(&self, ticket: &Ticket) -> Result<(), Error> {
        write_private(&self.ticket_path(), &ticket.write())
    }

    /// Forgets the unfinished match. A ticket that cannot be removed only leads to a match that says
    /// it is over.
    pub fn discard_ticket(&self) {
        let _ = retry_while_locked(|| fs::remove_file(self.ticket_path()));
    }

    /// Remembers that the player has a match's result. A folder that cannot be written keeps no
    /// ticket either, which has been warned of.
    pub(crate) fn note_finished(&self, setup: &Setup) {
        let ids = [&setup.match_id[..], &self.finished()].concat();
        let _ = write_private(&self.folder.join("finished"), &ids);
    }

    pub(crate) fn has_finished(&self, setup: &Setup) -> bool {
        self.finished().as_chunks().0.contains(&setup.match_id)
    }

    fn finished(&self) -> Vec<u8> {
        read_start(&self.folder.join("finished"), MAX_FINISHED * MATCH_ID_BYTES).unwrap_or_default()
    }

    /// Keeps other programs from going online as this player while the file stays open. Two would
    /// push each other off every link, and could cast rival votes. A folder that cannot be
    /// written may have no such file.
    pub(crate) fn lock(&self) -> Result<Option<File>, Error> {
        let path = self.folder.join("online.lock");
        let Ok(file) = File::create(&path).or_else(|_| File::open(&path)) else { return Ok(None) };
        match file.try_lock() {
            Ok(()) => Ok(Some(file)),
            Err(TryLockError::WouldBlock) => Err(Error::InUse(self.folder.clone())),
            Err(TryLockError::Error(cause)) => Err(Error::File { path, cause }),
        }
    }

    fn ticket_path(&self) -> PathBuf {
        self.folder.join("ticket")
    }
}

/// Replaces a file with one that only its owner can read. A reader sees all of the old one or all
/// of the new, and the new one survives a power cut.
pub fn write_private(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    // On Windows, `persist` fails for any reader of the old file. The standard rename fails for fewer.
    let (_, draft) =
        draft(path, bytes).and_then(|draft| Ok(draft.keep()?)).map_err(Error::file(path))?;
    let renamed = gemlock_text::rename(&draft, path).inspect_err(|_| _ = fs::remove_file(&draft));
    renamed.map_err(Error::file(path))?;
    if cfg!(unix) {
        let folder = File::open(folder_of(path));
        folder.and_then(|folder| folder.sync_all()).map_err(Error::file(path))?;
    }
    Ok(())
}

/// A file beside `path`, with the bytes on the disk. `tempfile` gives it the mode 0600.
fn draft(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let mut file = NamedTempFile::new_in(folder_of(path))?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn read_start(path: &Path, max_bytes: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(max_bytes as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}
