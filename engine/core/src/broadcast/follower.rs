//! Turns the files at a URL back into a replay.

use std::time::Duration;

use super::layout::{
    FORMAT_VERSION, MANIFEST, MAX_MANIFEST_BYTES, Manifest, RUNS, seal, segment_name,
};
use crate::Frame;
use crate::replay::MAX_BYTES;

/// How often the manifest is fetched, and how long the first retry waits.
const POLL: Duration = Duration::from_millis(500);
const LONGEST_WAIT: Duration = Duration::from_secs(4);
/// How long failures are borne before anything has come, which is likely a wrong URL, and after.
const FIRST_PATIENCE: Duration = Duration::from_secs(7);
const PATIENCE: Duration = Duration::from_secs(600);

/// Follows a broadcast, or fetches one replay.
///
/// While [`request`](Self::request) gives one: wait, fetch it, and pass the outcome to
/// [`answer`](Self::answer). What that returns is the replay, piece by piece.
pub struct Follower {
    /// Of the replay, or of the broadcast's folder with its slash.
    url: String,
    /// With its question mark. It goes with every request, since a CDN may keep a token there.
    query: String,
    is_replay: bool,
    manifest: Option<Manifest>,
    slices: u32,
    /// What has come since we were last up to date.
    backlog: Vec<u8>,
    total_bytes: usize,
    wait: Duration,
    failed_for: Duration,
    trouble: Option<String>,
    is_done: bool,
}

/// One HTTP GET.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Request {
    /// How long to wait first.
    pub wait: Duration,
    /// What to fetch.
    pub url: String,
    /// A longer answer is a failure.
    pub max_bytes: usize,
    /// Whether a cached copy may be out of date, or may be what failed.
    pub must_be_fresh: bool,
}

/// Why a follower gives up.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant is")]
pub enum FollowError {
    #[error("{0}")]
    Unreachable(String),
    #[error(
        "the broadcast has format {0} and this build reads up to {FORMAT_VERSION}: it was made by a newer version of Gemlock"
    )]
    NewerFormat(u16),
    #[error("the broadcast is over {} MiB, the limit for a replay", MAX_BYTES >> 20)]
    TooLarge,
}

impl Follower {
    /// A URL whose path ends in `.replay` is a replay. Any other is a broadcast's folder, or its manifest.
    pub fn new(url: &str) -> Self {
        let url = url.trim().split('#').next().unwrap_or_default();
        let (path, query) = url.split_at(url.find('?').unwrap_or(url.len()));
        let is_replay = path.to_ascii_lowercase().ends_with(".replay");
        let folder = || match path.strip_suffix(MANIFEST) {
            Some(folder) => folder.to_owned(),
            None => format!("{}/", path.trim_end_matches('/')),
        };
        Self {
            url: if is_replay { path.to_owned() } else { folder() },
            query: query.to_owned(),
            is_replay,
            manifest: None,
            slices: 0,
            backlog: Vec::new(),
            total_bytes: 0,
            wait: Duration::ZERO,
            failed_for: Duration::ZERO,
            trouble: None,
            is_done: false,
        }
    }

    /// Whether the URL is a broadcast's, and so may be of a match that still runs.
    pub fn is_broadcast(&self) -> bool {
        !self.is_replay
    }

    /// What to fetch next. `None` once the replay is whole.
    pub fn request(&self) -> Option<Request> {
        let (name, max_bytes, changes) = match (self.segment(), self.match_id()) {
            _ if self.is_replay => (String::new(), MAX_BYTES, true),
            (Some((name, _)), _) => (name, MAX_BYTES, false),
            // The folder's own manifest may move on to another match before we have seen this one end.
            (None, Some(match_id)) => (format!("{match_id}/{MANIFEST}"), MAX_MANIFEST_BYTES, true),
            (None, None) => (MANIFEST.to_owned(), MAX_MANIFEST_BYTES, true),
        };
        let (url, must_be_fresh) =
            (format!("{}{name}{}", self.url, self.query), changes || self.trouble.is_some());
        (!self.is_done).then_some(Request { wait: self.wait, url, max_bytes, must_be_fresh })
    }

    /// Takes the body of the answer, or why there is none. Returns more of the replay whenever that
    /// brings it up to date, and otherwise nothing.
    pub fn answer(&mut self, answer: Result<Vec<u8>, String>) -> Result<Vec<u8>, FollowError> {
        let Some(Request { url, .. }) = self.request() else { return Ok(Vec::new()) };
        let taken = match (answer, self.segment()) {
            (Err(problem), _) => Err(problem),
            (Ok(body), _) if self.is_replay => {
                self.is_done = true;
                return Ok(body);
            }
            (Ok(body), Some((name, run))) => self.take_segment(&name, run, &body),
            (Ok(body), None) => self.take_manifest(&body)?,
        };
        if self.total_bytes > MAX_BYTES {
            return Err(FollowError::TooLarge);
        }
        if let Err(problem) = taken {
            // A query may hold a token, and a caster's screen is public.
            let url = url.split('?').next().unwrap_or_default();
            return self.fail(format!("{url}: {problem}")).map(|()| Vec::new());
        }
        (self.wait, self.failed_for, self.trouble) = (Duration::ZERO, Duration::ZERO, None);
        if self.segment().is_some() {
            return Ok(Vec::new());
        }
        self.is_done = self.manifest.as_ref().is_some_and(|manifest| manifest.complete);
        self.wait = POLL;
        Ok(std::mem::take(&mut self.backlog))
    }

    /// Why the last request failed, if it did.
    pub fn trouble(&self) -> Option<&str> {
        self.trouble.as_deref()
    }

    fn match_id(&self) -> Option<&str> {
        self.manifest.as_ref()?.match_id.as_deref()
    }

    /// The name and the length of the longest segment that we lack the start of.
    fn segment(&self) -> Option<(String, u32)> {
        let lacking = self.manifest.as_ref()?.slices.saturating_sub(self.slices);
        let run =
            RUNS.into_iter().find(|&run| self.slices.is_multiple_of(run) && run <= lacking)?;
        Some((segment_name(self.match_id()?, self.slices, run), run))
    }

    fn take_segment(&mut self, name: &str, run: u32, body: &[u8]) -> Result<(), String> {
        let sealed = body.split_last_chunk().filter(|(bytes, found)| seal(name, bytes) == **found);
        let (bytes, _) = sealed.ok_or("the file is damaged")?;
        self.backlog.extend(bytes);
        (self.slices, self.total_bytes) = (self.slices + run, self.total_bytes + bytes.len());
        Ok(())
    }

    fn take_manifest(&mut self, body: &[u8]) -> Result<Result<(), String>, FollowError> {
        let manifest = Manifest::read(body)?;
        let is_id = |id: &str| id.len() == 32 && id.bytes().all(|digit| digit.is_ascii_hexdigit());
        let is_sound = |new: &Manifest| {
            new.match_id.as_deref().map_or(!new.complete, is_id)
                && new.slices <= Frame::LIMIT.0 + 2
                && self.match_id().is_none_or(|ours| new.match_id.as_deref() == Some(ours))
        };
        let manifest = manifest.filter(is_sound);
        let kept = manifest.map(|manifest| self.manifest = Some(manifest));
        Ok(kept.ok_or_else(|| "this is no manifest of a Gemlock broadcast".to_owned()))
    }

    fn fail(&mut self, problem: String) -> Result<(), FollowError> {
        if self.failed_for >= if self.manifest.is_some() { PATIENCE } else { FIRST_PATIENCE } {
            return Err(FollowError::Unreachable(problem));
        }
        self.wait = self.failed_for.clamp(POLL, LONGEST_WAIT);
        (self.failed_for, self.trouble) = (self.failed_for + self.wait, Some(problem));
        Ok(())
    }
}
