//! Where a match is watched from, and how each kind of place is followed.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant};

use gemlock_core::broadcast::{FeedStatus, Follower, Request};
use gemlock_core::replay::MAX_BYTES;
use gemlock_transport::{Invite, InviteError, Sighting, spectate};

use crate::{Error, ReplayFile};

const FILE_POLL: Duration = Duration::from_millis(200);
/// So much of a growing file's start must stay the same. It holds the match's id.
const KNOWN_BYTES: usize = 256;
const HTTP_ANSWER: Duration = Duration::from_secs(10);
const HTTP_BODY: Duration = Duration::from_secs(120);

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
    /// What someone has typed or pasted. A shell splits an invite that was wrapped over several lines.
    pub fn parse(words: &[PathBuf], bind: Option<SocketAddr>) -> Result<Self, Error> {
        let text: String = words.iter().map(|word| word.to_string_lossy()).collect();
        let is_url = |scheme| text.trim().to_ascii_lowercase().starts_with(scheme);
        match (words, text.parse::<Invite>()) {
            _ if text.trim().is_empty() => Err(Error::new("give an invite, a URL or a replay")),
            ([path], _) if path.exists() => Ok(Self::File(path.clone())),
            ([_], _) if is_url("http://") || is_url("https://") => {
                Ok(Self::Url(text.trim().to_owned()))
            }
            (_, Ok(invite)) => Ok(Self::Invite(Box::new(invite), bind)),
            (_, Err(error))
                if error != InviteError::Foreign && !text.contains(['.', '/', '\\']) =>
            {
                Err(Error::new(error))
            }
            ([path], _) => Err(Error::in_file(path, "no such file, and it is no URL or invite")),
            _ => Err(Error::new("give one replay, URL or invite")),
        }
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
    url.parse::<ureq::http::Uri>()
        .map_err(|error| Error::new(format_args!("that is no URL: {error}")))?;
    // It fails only if the program has chosen a provider already.
    #[allow(
        deprecated,
        reason = "iroh brings ring, and the other provider is a second C library to build"
    )]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let config = ureq::Agent::config_builder()
        .user_agent(concat!("gemlock/", env!("CARGO_PKG_VERSION")))
        .timeout_connect(Some(HTTP_ANSWER))
        .timeout_recv_response(Some(HTTP_ANSWER))
        .timeout_recv_body(Some(HTTP_BODY));
    let (agent, mut follower) = (ureq::Agent::from(config.build()), Follower::new(url));
    let (started, mut status) = (Instant::now(), FeedStatus::Unconfirmed);
    while let Some(Request { wait, url, max_bytes, .. }) = follower.request() {
        sleep(wait);
        let body = agent.get(url).call().and_then(|answer| {
            answer.into_body().into_with_config().limit(max_bytes as u64 + 1).read_to_vec()
        });
        let body = body.map_err(|error| error.to_string());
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
