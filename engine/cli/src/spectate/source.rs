//! Where a match is watched from, and how each kind of place is followed.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant};

use gemlock_core::broadcast::{FeedStatus, Follower};
use gemlock_core::replay::{MAX_BYTES, Replay, ReplayError};
use gemlock_transport::{Invite, InviteError, Sighting, spectate};

use super::http::HttpClient;
use crate::files::read_start;
use crate::{Error, ReplayFile, read_text, terminal};

const FILE_POLL: Duration = Duration::from_millis(200);
/// So much of a growing file's start must stay the same. It holds the match's id.
const KNOWN_BYTES: usize = 256;
/// A word of so many letters is taken for a part of an invite, and not of a file's name.
const LONG_WORD: usize = 40;

/// Where a match is watched from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Source {
    /// A replay, which may still be growing.
    File(PathBuf),
    /// A broadcast or a replay on a web server.
    Url(String),
    /// A match between peers, and the UDP address to call them from.
    Invite(Box<Invite>, Option<SocketAddr>),
}

/// Takes more of the replay, which may be nothing, and what the source says of itself. Returns whether to go on.
pub(super) type Deliver<'a> = &'a mut dyn FnMut(&[u8], FeedStatus) -> bool;

impl Source {
    /// What someone has typed or pasted, which a shell may have split into words. A text file that
    /// holds an invite stands for that.
    pub fn parse(words: &[PathBuf], bind: Option<SocketAddr>) -> Result<Self, Error> {
        let texts: Vec<_> = words.iter().map(|word| word.to_string_lossy()).collect();
        let pasted = texts.join(" ");
        let text = pasted.trim();
        let has_scheme = |scheme| text.to_ascii_lowercase().starts_with(scheme);
        let is_url = has_scheme("http://") || has_scheme("https://");
        let is_like_path = text.contains(['.', '/', '\\'])
            && text
                .split(|letter: char| !letter.is_alphanumeric())
                .all(|word| word.len() < LONG_WORD);
        match (words, Invite::find_for_watching(&pasted)) {
            _ if text.is_empty() => Err(Error::new("give an invite, a URL or a replay")),
            ([path], _) if path.exists() => Self::in_file(path, bind),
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

    fn in_file(path: &Path, bind: Option<SocketAddr>) -> Result<Self, Error> {
        let is_foreign = |start| matches!(Replay::from_bytes(start), Err(ReplayError::Foreign));
        // A pipe can be read only once, and the text within a replay must never make us dial.
        if path.is_file()
            && read_start(path, KNOWN_BYTES).is_ok_and(is_foreign)
            && let Ok(text) = read_text(path, Invite::MAX_BYTES)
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

    /// [Parses](Self::parse) a command's arguments, and prints the relay's notice.
    pub(super) fn announced(words: &[PathBuf], bind: Option<SocketAddr>) -> Result<Self, Error> {
        let source = Self::parse(words, bind)?;
        if let Some(notice) = source.relay_notice() {
            terminal::say(notice);
        }
        Ok(source)
    }

    /// Whether it is meant for a match that still runs.
    pub fn is_live(&self) -> bool {
        match self {
            Self::File(_) => false,
            Self::Url(url) => Follower::new(url).is_broadcast(),
            Self::Invite(..) => true,
        }
    }

    /// Names it in messages, without its secret.
    pub fn name(&self) -> &Path {
        match self {
            Self::File(path) => path,
            Self::Url(url) => Path::new(url.split('?').next().unwrap_or(url)),
            Self::Invite(..) => Path::new("the live match"),
        }
    }

    /// Blocks until the replay is whole, as far as this can tell. The first bytes hold its header.
    pub(super) fn follow(&self, deliver: Deliver<'_>) -> Result<(), Error> {
        match self {
            Self::File(path) => follow_file(path, deliver),
            Self::Url(url) => follow_url(url, deliver),
            Self::Invite(invite, bind) => follow_invite(invite, *bind, deliver),
        }
    }
}

fn follow_invite(
    invite: &Invite,
    bind: Option<SocketAddr>,
    deliver: Deliver<'_>,
) -> Result<(), Error> {
    // What the last pulse said also holds for the bytes after it.
    let mut status = FeedStatus::Live;
    Ok(spectate(invite, bind, |sighting| match sighting {
        Sighting::Bytes(bytes) => deliver(bytes, status.clone()),
        Sighting::Searching => deliver(&[], FeedStatus::Retrying("calling the players".into())),
        Sighting::Paused(peer) => {
            status = FeedStatus::Paused(peer);
            deliver(&[], status.clone())
        }
        _ => {
            status = FeedStatus::Live;
            deliver(&[], status.clone())
        }
    })?)
}

/// A peer that rejoins writes its replay afresh, with the same bytes. So the path is opened anew each
/// time, and a file that is missing or shorter is waited for.
fn follow_file(path: &Path, deliver: Deliver<'_>) -> Result<(), Error> {
    let first = ReplayFile::open(path)?;
    let (mut new, mut size) = (first.replay().bytes().to_vec(), 0);
    let known = new[..new.len().min(KNOWN_BYTES)].to_vec();
    let is_growing = !first.replay().is_complete() && path.is_file();
    drop(first);
    let mut status = FeedStatus::Unconfirmed;
    while deliver(&new, status.clone()) && is_growing {
        size += std::mem::take(&mut new).len();
        sleep(FILE_POLL);
        let Ok(mut file) = File::open(path) else { continue };
        let mut start = vec![0; known.len()];
        if file.read_exact(&mut start).is_ok() && start != known {
            return Err(Error::in_file(path, "another match has taken its place"));
        }
        let read = file
            .seek(SeekFrom::Start(size as u64))
            .and_then(|_| file.take(MAX_BYTES as u64).read_to_end(&mut new));
        read.map_err(|error| Error::reading(path, &error))?;
        if !new.is_empty() {
            status = FeedStatus::Live;
        }
    }
    Ok(())
}

fn follow_url(url: &str, deliver: Deliver<'_>) -> Result<(), Error> {
    let (client, mut follower) = (HttpClient::new(url)?, Follower::new(url));
    let (started, mut status) = (Instant::now(), FeedStatus::Unconfirmed);
    while let Some(request) = follower.request() {
        sleep(request.wait);
        let body = client.get(&request);
        let bytes = follower.answer(body, started.elapsed()).map_err(Error::new)?;
        // While segments are being fetched the status is of a later time than the bytes so far.
        let is_catching_up = follower.request().is_some_and(|next| next.wait.is_zero());
        if !is_catching_up {
            status = follower.status();
        }
        if !deliver(&bytes, status.clone()) {
            break;
        }
    }
    Ok(())
}
