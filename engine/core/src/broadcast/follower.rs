//! Turns the files at a URL back into a replay.

use std::time::Duration;

use super::FeedStatus;
use super::heartbeat::HeartbeatMonitor;
use super::layout::{
    FORMAT_VERSION, MANIFEST, MAX_MANIFEST_BYTES, Manifest, RUNS, seal, segment_name,
};
use crate::Frame;
use crate::replay::MAX_BYTES;

/// How often the manifest is fetched, and how long the first retry waits.
const POLL: Duration = Duration::from_millis(500);
const LONGEST_WAIT: Duration = Duration::from_secs(4);
/// Give up after failures for so long while nothing has come, since the URL is likely wrong.
const FIRST_ANSWER_TIMEOUT: Duration = Duration::from_secs(7);
/// Give up after failures, or without a heartbeat, for so long. Until then it may be restarted.
const ABANDON_TIMEOUT: Duration = Duration::from_secs(600);
/// Give up on a match that has not moved on for so long, if its broadcaster writes no heartbeat.
/// It outlasts a referee's pause.
const NO_HEARTBEAT_TIMEOUT: Duration = Duration::from_secs(2400);
/// An answer that comes so long after the one before may have been cut off by our own sleep.
const SLEEP_GAP: Duration = LONGEST_WAIT.saturating_mul(2);

/// Follows a broadcast, or fetches one replay.
///
/// While [`request`](Self::request) gives one: wait, fetch it, and pass the outcome to
/// [`answer`](Self::answer). What that returns is the replay, piece by piece. After each
/// answer, [`status`](Self::status) says whether the broadcast is live.
pub struct Follower {
    /// Of the replay, or of the broadcast's folder with its slash.
    url: String,
    /// With its question mark. It goes with every request, since a CDN may keep a token there.
    query: String,
    is_replay: bool,
    /// The newest that has come.
    manifest: Option<Manifest>,
    monitor: HeartbeatMonitor,
    slices: u32,
    /// What has come since we were last up to date.
    backlog: Vec<u8>,
    total_bytes: usize,
    wait: Duration,
    answered_at: Option<Duration>,
    /// The sum of the waits since the last success. Time asleep is not in it.
    failed_for: Duration,
    /// Whether a failure since the last success has been put down to our own sleep.
    has_excused_failure: bool,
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
    #[error("the broadcast ended before the match did, and was not started again")]
    Dead,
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
            monitor: HeartbeatMonitor::default(),
            slices: 0,
            backlog: Vec::new(),
            total_bytes: 0,
            wait: Duration::ZERO,
            answered_at: None,
            failed_for: Duration::ZERO,
            has_excused_failure: false,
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

    /// Takes the body of the answer, or why there is none, and the time on a monotonic clock. Returns
    /// more of the replay whenever that brings it up to date, and otherwise nothing.
    pub fn answer(
        &mut self,
        answer: Result<Vec<u8>, String>,
        now: Duration,
    ) -> Result<Vec<u8>, FollowError> {
        let Some(Request { url, .. }) = self.request() else { return Ok(Vec::new()) };
        let took = now.saturating_sub(self.answered_at.replace(now).unwrap_or(now));
        let taken = match (answer, self.segment()) {
            (Err(problem), _) => Err(problem),
            (Ok(body), _) if self.is_replay => {
                self.is_done = true;
                return Ok(body);
            }
            (Ok(body), Some((name, run))) => self.take_segment(&name, run, &body),
            (Ok(body), None) => self.take_manifest(&body, now)?,
        };
        if self.total_bytes > MAX_BYTES {
            return Err(FollowError::TooLarge);
        }
        if let Err(problem) = taken {
            // A query may hold a token, and a caster's screen is public.
            let url = url.split('?').next().unwrap_or_default();
            return self.fail(format!("{url}: {problem}"), took).map(|()| Vec::new());
        }
        (self.wait, self.failed_for, self.trouble) = (Duration::ZERO, Duration::ZERO, None);
        self.has_excused_failure = false;
        if self.segment().is_some() {
            return Ok(Vec::new());
        }
        self.is_done = self.manifest.as_ref().is_some_and(|manifest| manifest.complete);
        if self.is_dead() {
            return Err(FollowError::Dead);
        }
        self.wait = POLL;
        Ok(std::mem::take(&mut self.backlog))
    }

    /// Whether more is coming. A broadcast is live only once its manifest has been seen to change.
    pub fn status(&self) -> FeedStatus {
        match (&self.trouble, &self.manifest) {
            (Some(trouble), _) => FeedStatus::Retrying(trouble.clone()),
            (_, None) => FeedStatus::Unconfirmed,
            (_, Some(Manifest { stopped: true, .. })) => FeedStatus::Stopped,
            // Without a heartbeat, a pause looks the same as a dead broadcaster.
            (_, Some(Manifest { heartbeat: None, .. })) if self.monitor.is_silent() => {
                FeedStatus::Stalled
            }
            _ if self.monitor.is_silent() => FeedStatus::Silent,
            _ if !self.monitor.has_seen_beat() => FeedStatus::Unconfirmed,
            (_, Some(Manifest { paused_by: Some(peer), .. })) => FeedStatus::Paused(*peer),
            (_, Some(Manifest { stalled: true, .. })) => FeedStatus::Stalled,
            _ => FeedStatus::Live,
        }
    }

    fn is_dead(&self) -> bool {
        let timeout = match &self.manifest {
            Some(Manifest { heartbeat: Some(_), .. }) => ABANDON_TIMEOUT,
            Some(Manifest { match_id: Some(_), .. }) => NO_HEARTBEAT_TIMEOUT,
            // A lobby may stay open for any time.
            _ => Duration::MAX,
        };
        self.monitor.unchanged_for() >= timeout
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

    fn take_manifest(
        &mut self,
        body: &[u8],
        now: Duration,
    ) -> Result<Result<(), String>, FollowError> {
        let manifest = Manifest::read(body)?;
        let is_id = |id: &str| id.len() == 32 && id.bytes().all(|digit| digit.is_ascii_hexdigit());
        let is_sound = |new: &Manifest| {
            new.match_id.as_deref().map_or(!new.complete, is_id)
                && new.slices <= Frame::LIMIT.0 + 2
                && self.match_id().is_none_or(|ours| new.match_id.as_deref() == Some(ours))
        };
        let Some(manifest) = manifest.filter(is_sound) else {
            return Ok(Err("this is no manifest of a Gemlock broadcast".to_owned()));
        };
        let is_newer = self.manifest.as_ref().is_none_or(|known| manifest.is_newer_than(known));
        self.monitor.on_manifest(is_newer, now);
        if self.match_id() != manifest.match_id.as_deref() {
            // The next one is the match's own, which a killed broadcaster may have left a beat ahead.
            self.monitor.rebase();
        }
        if is_newer {
            self.manifest = Some(manifest);
        }
        Ok(Ok(()))
    }

    fn fail(&mut self, problem: String, took: Duration) -> Result<(), FollowError> {
        let timeout = if self.manifest.is_some() { ABANDON_TIMEOUT } else { FIRST_ANSWER_TIMEOUT };
        if self.failed_for >= timeout {
            // Only once, since a server that never answers takes as long.
            if took < SLEEP_GAP || self.has_excused_failure {
                return Err(FollowError::Unreachable(problem));
            }
            self.has_excused_failure = true;
        }
        self.wait = self.failed_for.clamp(POLL, LONGEST_WAIT);
        (self.failed_for, self.trouble) = (self.failed_for + self.wait, Some(problem));
        Ok(())
    }
}
