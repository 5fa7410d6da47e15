//! What an online player keeps in their folder: their identity, the ticket back into a match, and the
//! matches that they have finished.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use data_encoding::{HEXLOWER, HEXLOWER_PERMISSIVE};
use gemlock_core::{Identity, Key, Setup};
use gemlock_runtime::online::{OnlineError, Ticket, TicketStore};
use gemlock_runtime::{Access, Error, FileLock, Storage};

use crate::Disk;
use crate::disk::write_once;

/// How many earlier match ids the file `finished` keeps, the latest first.
const MAX_FINISHED: usize = 64;
const MATCH_ID_BYTES: usize = 16;
const MAX_IDENTITY_BYTES: usize = 256;

/// The folder that holds a player's secret key and ticket.
#[derive(Clone)]
pub struct Home {
    folder: PathBuf,
    identity: Identity,
    warning: Option<String>,
}

impl Home {
    /// Reads the identity in a folder, or creates both.
    pub fn open(folder: &Path) -> Result<Self, OnlineError> {
        let path = folder.join("identity");
        if !Disk.exists(&path) {
            // Of two programs that start at once, the second must not replace the first's key.
            let text = HEXLOWER.encode(&random::<32>()?) + "\n";
            write_once(&path, text.as_bytes()).map_err(|error| Error::writing(&path, &error))?;
        }
        let text = gemlock_text::decode(&Disk.read_start(&path, MAX_IDENTITY_BYTES)?).ok();
        let secret = text.and_then(|text| HEXLOWER_PERMISSIVE.decode(text.trim().as_bytes()).ok());
        let secret = secret.and_then(|it| it.try_into().ok()).ok_or(OnlineError::Identity(path))?;
        Ok(Self {
            folder: folder.to_owned(),
            identity: Identity::from_secret(secret),
            warning: None,
        })
    }

    /// Like [`open`](Self::open). If the folder has no identity and cannot be written, a new one lasts
    /// for this run, and going online warns of that.
    pub fn open_or_temporary(folder: &Path) -> Result<Self, OnlineError> {
        match Self::open(folder) {
            Err(OnlineError::File(error)) if !Disk.exists(&folder.join("identity")) => Ok(Self {
                folder: folder.to_owned(),
                identity: Identity::from_secret(random()?),
                warning: Some(format!("you cannot take your seat back after a crash: {error}")),
            }),
            opened => opened,
        }
    }

    /// The player's public key.
    pub fn key(&self) -> Key {
        self.identity.key()
    }

    /// The player's secret key.
    #[doc(hidden)]
    pub fn identity(&self) -> &Identity {
        &self.identity
    }

    /// Why the identity lasts only for this run, if so.
    pub fn warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }

    /// The ticket of a match that the player has not seen to its end.
    pub fn ticket(&self) -> Result<Option<Ticket>, OnlineError> {
        let path = self.folder.join("ticket");
        match Disk.read_start(&path, Ticket::MAX_BYTES) {
            Err(Error::NotFound(_)) => Ok(None),
            bytes => Ticket::from_bytes(&bytes?, path).map(Some),
        }
    }

    /// Forgets the unfinished match. A ticket that cannot be removed only leads to a match that says
    /// it is over.
    pub fn discard_ticket(&self) {
        let _ = Disk.remove(&self.folder.join("ticket"));
    }

    /// Keeps other programs from going online as this player. Two would keep replacing each other's
    /// connections, and could cast conflicting votes.
    #[doc(hidden)]
    pub fn lock(&self) -> Result<FileLock, OnlineError> {
        let path = self.folder.join("online.lock");
        Disk.lock(&path).map_err(|error| match error.kind() {
            ErrorKind::WouldBlock => OnlineError::InUse(self.folder.clone()),
            _ => Error::reading(&path, &error).into(),
        })
    }

    fn finished(&self) -> Vec<u8> {
        let path = self.folder.join("finished");
        Disk.read_start(&path, MAX_FINISHED * MATCH_ID_BYTES).unwrap_or_default()
    }
}

impl TicketStore for Home {
    fn save_ticket(&self, ticket: &Ticket) -> Result<(), OnlineError> {
        Ok(Disk.write(&self.folder.join("ticket"), &ticket.to_bytes(), Access::Private)?)
    }

    fn discard_ticket(&self) {
        Home::discard_ticket(self);
    }

    /// A folder that cannot be written holds no ticket either, and the player has been warned of that.
    fn mark_finished(&self, setup: &Setup) {
        let ids = [&setup.match_id[..], &self.finished()].concat();
        let _ = Disk.write(&self.folder.join("finished"), &ids, Access::Private);
    }

    fn has_finished(&self, setup: &Setup) -> bool {
        self.finished().as_chunks().0.contains(&setup.match_id)
    }
}

/// Bytes from the operating system's random generator.
pub fn random<const N: usize>() -> Result<[u8; N], OnlineError> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(OnlineError::system)?;
    Ok(bytes)
}
