//! Work that goes on beside the screens. The platform decides whether it gets a thread.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::{Error, Platform, lock};

/// Work that is done a step at a time.
pub trait Task: Send {
    /// Does the next step, if one is due at `now` on a monotonic clock. Returns how long to wait
    /// before the next call, or `None` when the task has finished.
    fn poll(&mut self, now: Duration) -> Option<Duration>;
}

/// The handle of a spawned [`Task`]. Dropping it does not wait for the task.
pub trait Job {
    /// Whether the task has yet to finish or panic. Call it once in each rendered frame, with the
    /// screen's time: without threads, this is what runs the task.
    fn is_running(&mut self, now: Duration) -> bool;

    /// Waits for a task that has been told to finish.
    fn join(self: Box<Self>);
}

/// Runs a task on its owner's thread and clock.
pub(crate) struct InlineJob(pub(crate) Option<Box<dyn Task>>);

impl Job for InlineJob {
    fn is_running(&mut self, now: Duration) -> bool {
        while let Some(task) = &mut self.0 {
            match task.poll(now) {
                Some(Duration::ZERO) => {}
                Some(_) => return true,
                None => self.0 = None,
            }
        }
        false
    }

    fn join(mut self: Box<Self>) {
        while self.is_running(Duration::ZERO) {}
    }
}

/// A value that is being computed as a [`Task`].
pub struct Background<T> {
    job: Box<dyn Job>,
    result: Arc<Mutex<Option<Result<T, Error>>>>,
}

struct OneStep<F>(Option<F>);

impl<F: FnOnce() + Send> Task for OneStep<F> {
    fn poll(&mut self, _: Duration) -> Option<Duration> {
        self.0.take()?();
        None
    }
}

impl<T: Send + 'static> Background<T> {
    /// Starts to compute it.
    pub fn spawn(
        platform: &dyn Platform,
        name: &str,
        compute: impl FnOnce() -> Result<T, Error> + Send + 'static,
    ) -> Result<Self, Error> {
        let result = Arc::new(Mutex::new(None));
        let slot = result.clone();
        let step = move || *lock(&slot) = Some(compute());
        Ok(Self { job: platform.spawn(name, Box::new(OneStep(Some(step))))?, result })
    }

    /// The result, once it is there. Do not call this again afterwards.
    pub fn poll(&mut self, now: Duration) -> Option<Result<T, Error>> {
        let crashed = || Err(Error::new("the game's code has crashed"));
        (!self.job.is_running(now)).then(|| lock(&self.result).take().unwrap_or_else(crashed))
    }
}
