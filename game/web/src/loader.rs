//! Fetches a replay or a broadcast, or reads a file that was dropped.

use std::cell::RefCell;
use std::rc::Rc;

use gemlock_core::broadcast::{FeedStatus, Follower, Request};
use gemlock_viewer::StreamState;
use wasm_bindgen_futures::spawn_local;
use web_sys::{AbortSignal, RequestCache};
use web_time::Instant;

const TIMEOUT_MS: u32 = 60_000;

/// Buffers the bytes that have arrived. Dropping it stops the fetching.
pub(crate) struct ReplayLoader {
    inbox: Rc<RefCell<Inbox>>,
    pub(crate) is_broadcast: bool,
    /// Whether the replay came from the page's URL, and so can be linked to.
    pub(crate) is_linked: bool,
}

struct Inbox {
    bytes: Vec<u8>,
    stream_state: StreamState,
    failure: Option<String>,
}

impl ReplayLoader {
    fn new(is_broadcast: bool, is_linked: bool) -> Self {
        let stream_state = StreamState::Open(FeedStatus::Unconfirmed);
        let inbox = Inbox { bytes: Vec::new(), stream_state, failure: None };
        Self { inbox: Rc::new(RefCell::new(inbox)), is_broadcast, is_linked }
    }

    pub(crate) fn follow(url: &str, context: egui::Context) -> Self {
        let mut follower = match Follower::new(url, crate::page::href().as_deref()) {
            Ok(follower) => follower,
            Err(error) => {
                let loader = Self::new(false, true);
                loader.inbox.borrow_mut().put(Err(error.to_string()), StreamState::Ended);
                return loader;
            }
        };
        let loader = Self::new(follower.is_broadcast(), true);
        let inbox = Rc::downgrade(&loader.inbox);
        spawn_local(async move {
            let started = Instant::now();
            while let Some(request) = follower.request() {
                let body = fetch(request).await;
                let answer = follower.on_response(body, started.elapsed());
                let Some(inbox) = inbox.upgrade() else { return };
                context.request_repaint();
                let stream_state = match follower.request() {
                    Some(_) => StreamState::Open(follower.status()),
                    None => StreamState::Ended,
                };
                if !inbox.borrow_mut().put(answer.map_err(|error| error.to_string()), stream_state)
                {
                    return;
                }
            }
        });
        loader
    }

    pub(crate) fn read(file: egui::DroppedFileHandle, context: egui::Context) -> Self {
        let loader = Self::new(false, false);
        let inbox = loader.inbox.clone();
        spawn_local(async move {
            let bytes = file.bytes_async().await;
            inbox.borrow_mut().put(bytes, StreamState::Ended);
            context.request_repaint();
        });
        loader
    }

    pub(crate) fn take(&self) -> Result<(Vec<u8>, StreamState), String> {
        let mut inbox = self.inbox.borrow_mut();
        // What came before a failure is handed over first.
        let bytes = std::mem::take(&mut inbox.bytes);
        inbox
            .failure
            .take_if(|_| bytes.is_empty())
            .map_or_else(|| Ok((bytes, inbox.stream_state.clone())), Err)
    }
}

impl Inbox {
    /// Appends bytes or notes a failure. Returns `false` on a failure.
    fn put(&mut self, bytes: Result<Vec<u8>, String>, stream_state: StreamState) -> bool {
        self.stream_state = if bytes.is_ok() { stream_state } else { StreamState::Ended };
        bytes
            .map(|bytes| self.bytes.extend(bytes))
            .map_err(|failure| self.failure = Some(failure))
            .is_ok()
    }
}

async fn fetch(
    Request { wait, url, max_bytes, must_be_fresh, .. }: Request,
) -> Result<Vec<u8>, String> {
    // A tab in the background runs even a timer of no length only once a second.
    if !wait.is_zero() {
        gloo_timers::future::sleep(wait).await;
    }
    let cache = if must_be_fresh { RequestCache::Reload } else { RequestCache::Default };
    let request = gloo_net::http::Request::get(&url).cache(cache);
    let answer =
        request.abort_signal(Some(&AbortSignal::timeout_with_u32(TIMEOUT_MS))).send().await;
    let answer = answer
        .map_err(|_| "no answer, or the server does not allow this page to read it (CORS)")?;
    if !answer.ok() {
        return Err(format!("HTTP status {}", answer.status()));
    }
    let length =
        answer.headers().get("content-length").and_then(|length| length.parse::<u64>().ok());
    if length > Some(max_bytes as u64) {
        return Err(format!("the file is over the limit of {max_bytes} bytes"));
    }
    answer.binary().await.map_err(|error| error.to_string())
}
