//! Where a match is watched from.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use gemlock_core::broadcast::Follower;
use gemlock_core::replay::{Replay, ReplayError};

use crate::online::{Invite, InviteError};
use crate::{Error, Storage};

/// Enough of a file's start to tell whether it is a replay.
const SNIFF_BYTES: usize = 256;
/// A word at least this long is taken for part of an invite, and not of a file's name.
const LONG_WORD: usize = 40;

/// Where a match is watched from.
#[derive(Clone, Debug)]
pub enum Source {
    /// A replay, which may still be growing.
    File(PathBuf),
    /// A broadcast or a replay on a web server.
    Url(String),
    /// A match between peers, and the UDP address to dial them from.
    Invite(Box<Invite>, Option<SocketAddr>),
}

impl Source {
    /// Parses what a user has typed or pasted, which a shell may have split into words. A text file that
    /// holds an invite stands for that.
    pub fn parse(
        storage: &dyn Storage,
        words: &[PathBuf],
        bind: Option<SocketAddr>,
    ) -> Result<Self, Error> {
        let texts: Vec<_> = words.iter().map(|word| word.to_string_lossy()).collect();
        let pasted = texts.join(" ");
        let text = pasted.trim();
        let has_scheme = |scheme| text.to_ascii_lowercase().starts_with(scheme);
        let is_url = has_scheme("http://") || has_scheme("https://");
        let is_like_path = text.contains(['.', '/', '\\'])
            && text.split(|c: char| !c.is_alphanumeric()).all(|word| word.len() < LONG_WORD);
        match (words, Invite::find_for_watching(&pasted)) {
            _ if text.is_empty() => Err(Error::new("give an invite, a URL or a replay")),
            ([path], _) if storage.exists(path) => Self::in_file(storage, path, bind),
            _ if is_url && !text.contains(char::is_whitespace) => Ok(Self::Url(text.to_owned())),
            (_, Ok(invite)) => Ok(Self::Invite(Box::new(invite), bind)),
            ([_], _) if is_url => Ok(Self::Url(text.to_owned())),
            (_, Err(error))
                if error == InviteError::TooLong
                    || error != InviteError::Foreign && !is_like_path =>
            {
                Err(Error::new(error))
            }
            ([path], _) if is_like_path || !text.contains(char::is_whitespace) => {
                Err(Error::in_file(path, "no such file, and it is no URL or invite"))
            }
            _ => Err(Error::new("give one replay, URL or invite")),
        }
    }

    fn in_file(
        storage: &dyn Storage,
        path: &Path,
        bind: Option<SocketAddr>,
    ) -> Result<Self, Error> {
        let is_foreign = |start| matches!(Replay::from_bytes(start), Err(ReplayError::Foreign));
        // A pipe can be read only once, and the text within a replay must never make us dial.
        if storage.is_file(path)
            && storage.read_start(path, SNIFF_BYTES).is_ok_and(is_foreign)
            && let Ok(text) = storage.read_text(path, Invite::MAX_BYTES)
        {
            match Invite::find_for_watching(&text) {
                Ok(invite) => return Ok(Self::Invite(Box::new(invite), bind)),
                Err(InviteError::Foreign) => {}
                Err(error) => return Err(Error::in_file(path, error)),
            }
        }
        Ok(Self::File(path.to_owned()))
    }

    /// Which relay will see our address, if any will.
    pub fn relay_notice(&self) -> Option<String> {
        let Self::Invite(invite, _) = self else { return None };
        invite.relay().notice_for_guest()
    }

    /// Whether it is meant for a match that still runs.
    pub fn is_live(&self) -> bool {
        match self {
            Self::File(_) => false,
            Self::Url(url) => Follower::new(url, None).is_ok_and(|it| it.is_broadcast()),
            Self::Invite(..) => true,
        }
    }

    /// Its name for messages, without an invite's secret or a URL's query.
    pub fn name(&self) -> &Path {
        match self {
            Self::File(path) => path,
            Self::Url(url) => Path::new(url.split('?').next().unwrap_or(url)),
            Self::Invite(..) => Path::new("the live match"),
        }
    }
}
