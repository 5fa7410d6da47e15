//! Turns the files at a URL back into a replay.

use std::time::Duration;

use url::Url;

use super::heartbeat::HeartbeatMonitor;
use super::layout::{MANIFEST, MAX_MANIFEST_BYTES, Manifest, RUNS, checksum, segment_name};
use super::{FeedStatus, FollowError};
use crate::Frame;
use crate::replay::MAX_BYTES;

/// The interval between manifest fetches, which is also the delay before the first retry.
const POLL: Duration = Duration::from_millis(500);
const LONGEST_WAIT: Duration = Duration::from_secs(4);
/// Give up after failing for this long without ever getting a manifest: the URL is probably wrong.
const FIRST_RESPONSE_TIMEOUT: Duration = Duration::from_secs(7);
/// Give up after failing, or seeing no heartbeat, for this long. Until then the broadcaster may be
/// restarted.
const ABANDON_TIMEOUT: Duration = Duration::from_secs(600);
/// Give up on a broadcast that has no heartbeat field and has not changed for this long. It is
/// longer than a referee's pause.
const NO_HEARTBEAT_TIMEOUT: Duration = Duration::from_secs(2400);
/// A gap this long between two responses suggests that this machine was asleep during the request.
const SLEEP_GAP: Duration = LONGEST_WAIT.saturating_mul(2);

/// Follows a broadcast, or fetches one replay.
///
/// While [`request`](Self::request) returns a request: wait, fetch it, and pass the result to
/// [`on_response`](Self::on_response), which returns the replay piece by piece. After each response,
/// [`status`](Self::status) says whether the broadcast is live.
pub struct Follower {
    /// The URL of the replay, or of the broadcast's folder with a final slash. Its query goes with
    /// every request, since a CDN may keep a token there.
    url: Url,
    is_replay: bool,
    /// The newest manifest received.
    manifest: Option<Manifest>,
    monitor: HeartbeatMonitor,
    slices: u32,
    /// The replay bytes that were fetched but not yet returned.
    backlog: Vec<u8>,
    total_bytes: usize,
    wait: Duration,
    responded_at: Option<Duration>,
    /// The sum of the retry delays since the last success. It excludes time that this machine was
    /// asleep.
    failed_for: Duration,
    /// Whether a failure since the last success was already attributed to this machine's sleep.
    has_excused_failure: bool,
    last_error: Option<String>,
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
    /// A response longer than this counts as a failure.
    pub max_bytes: usize,
    /// Whether to bypass caches, because the file changes or the last request failed.
    pub must_be_fresh: bool,
}

impl Follower {
    /// A URL whose path ends in `.replay` names a replay. Any other names a broadcast's folder, or
    /// its manifest. A relative URL is resolved against `base`, such as a web page's address.
    pub fn new(url: &str, base: Option<&str>) -> Result<Self, FollowError> {
        let mut url = match base {
            Some(base) => Url::parse(base).and_then(|base| base.join(url.trim())),
            None => Url::parse(url.trim()),
        }
        .map_err(|error| FollowError::InvalidUrl(error.to_string()))?;
        url.set_fragment(None);
        let is_replay = url.path().to_ascii_lowercase().ends_with(".replay");
        if !is_replay {
            let folder = url.path().strip_suffix(MANIFEST).unwrap_or(url.path());
            url.set_path(&format!("{}/", folder.trim_end_matches('/')));
        }
        Ok(Self {
            url,
            is_replay,
            manifest: None,
            monitor: HeartbeatMonitor::default(),
            slices: 0,
            backlog: Vec::new(),
            total_bytes: 0,
            wait: Duration::ZERO,
            responded_at: None,
            failed_for: Duration::ZERO,
            has_excused_failure: false,
            last_error: None,
            is_done: false,
        })
    }

    /// Whether the URL names a broadcast, whose match may still be running.
    pub fn is_broadcast(&self) -> bool {
        !self.is_replay
    }

    /// The next request. `None` once the replay is complete.
    pub fn request(&self) -> Option<Request> {
        let (url, max_bytes, changes) = self.next_file();
        let must_be_fresh = changes || self.last_error.is_some();
        (!self.is_done).then(|| Request {
            wait: self.wait,
            url: url.into(),
            max_bytes,
            must_be_fresh,
        })
    }

    /// The URL of the next file to fetch, its size limit, and whether its contents can change.
    fn next_file(&self) -> (Url, usize, bool) {
        let (name, max_bytes, changes) = match (self.segment(), self.match_id()) {
            _ if self.is_replay => (String::new(), MAX_BYTES, true),
            (Some((name, _)), _) => (name, MAX_BYTES, false),
            // Use the match's own manifest: the folder's may switch to another match before we see
            // this one end.
            (None, Some(match_id)) => (format!("{match_id}/{MANIFEST}"), MAX_MANIFEST_BYTES, true),
            (None, None) => (MANIFEST.to_owned(), MAX_MANIFEST_BYTES, true),
        };
        let mut url = self.url.clone();
        url.set_path(&format!("{}{name}", self.url.path()));
        (url, max_bytes, changes)
    }

    /// Takes the response body or the error, and the time on a monotonic clock. Returns the new
    /// replay bytes once the follower has caught up with the manifest, and no bytes until then.
    pub fn on_response(
        &mut self,
        response: Result<Vec<u8>, String>,
        now: Duration,
    ) -> Result<Vec<u8>, FollowError> {
        if self.is_done {
            return Ok(Vec::new());
        }
        let took = now.saturating_sub(self.responded_at.replace(now).unwrap_or(now));
        let taken = match (response, self.segment()) {
            (Err(problem), _) => Err(problem),
            (Ok(body), _) if self.is_replay => {
                self.is_done = true;
                return Ok(body);
            }
            (Ok(body), Some((name, run))) => self.take_segment(&name, run, &body),
            (Ok(body), None) => self.take_manifest(Manifest::read(&body)?, now),
        };
        if self.total_bytes > MAX_BYTES {
            return Err(FollowError::TooLarge);
        }
        if let Err(problem) = taken {
            // Leave out the query: it may hold a token, and a streamer's screen is public.
            let (mut url, ..) = self.next_file();
            url.set_query(None);
            return self.fail(format!("{url}: {problem}"), took).map(|()| Vec::new());
        }
        self.wait = Duration::ZERO;
        self.failed_for = Duration::ZERO;
        self.last_error = None;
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
        match (&self.last_error, &self.manifest) {
            (Some(last_error), _) => FeedStatus::Retrying(last_error.clone()),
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

    /// The name and slice count of the longest available segment that starts at our next slice.
    fn segment(&self) -> Option<(String, u32)> {
        let missing = self.manifest.as_ref()?.slices.saturating_sub(self.slices);
        let run =
            RUNS.into_iter().find(|&run| self.slices.is_multiple_of(run) && run <= missing)?;
        Some((segment_name(self.match_id()?, self.slices, run), run))
    }

    fn take_segment(&mut self, name: &str, run: u32, body: &[u8]) -> Result<(), String> {
        let checked =
            body.split_last_chunk().filter(|(bytes, found)| checksum(name, bytes) == **found);
        let (bytes, _) = checked.ok_or("the file is damaged")?;
        self.backlog.extend(bytes);
        self.slices += run;
        self.total_bytes += bytes.len();
        Ok(())
    }

    fn take_manifest(&mut self, manifest: Option<Manifest>, now: Duration) -> Result<(), String> {
        let is_id = |id: &str| id.len() == 32 && id.bytes().all(|digit| digit.is_ascii_hexdigit());
        let is_valid = |new: &Manifest| {
            new.match_id.as_deref().map_or(!new.complete, is_id)
                && new.slices <= Frame::LIMIT.0 + 2
                && self.match_id().is_none_or(|ours| new.match_id.as_deref() == Some(ours))
        };
        let Some(manifest) = manifest.filter(is_valid) else {
            return Err("this is no manifest of a Gemlock broadcast".to_owned());
        };
        let is_newer = self.manifest.as_ref().is_none_or(|known| manifest.is_newer_than(known));
        self.monitor.on_manifest(is_newer, now);
        if self.match_id() != manifest.match_id.as_deref() {
            // The next fetch is the match's own manifest, which a killed broadcaster may have left
            // one heartbeat ahead. That must not count as a sign of life.
            self.monitor.rebase();
        }
        if is_newer {
            self.manifest = Some(manifest);
        }
        Ok(())
    }

    fn fail(&mut self, problem: String, took: Duration) -> Result<(), FollowError> {
        let timeout =
            if self.manifest.is_some() { ABANDON_TIMEOUT } else { FIRST_RESPONSE_TIMEOUT };
        if self.failed_for >= timeout {
            // Excuse a long gap only once, because a server that never responds causes the same
            // gap.
            if took < SLEEP_GAP || self.has_excused_failure {
                return Err(FollowError::Unreachable(problem));
            }
            self.has_excused_failure = true;
        }
        self.wait = self.failed_for.clamp(POLL, LONGEST_WAIT);
        self.failed_for += self.wait;
        self.last_error = Some(problem);
        Ok(())
    }
}

impl Manifest {
    /// Whether this manifest was written after `other`. Caches may serve manifests in any order.
    fn is_newer_than(&self, other: &Self) -> bool {
        let order = |it: &Self| (it.complete, it.match_id.is_some(), it.slices, it.heartbeat);
        order(self) > order(other)
    }
}
