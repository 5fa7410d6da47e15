//! Notices that the machine has slept, or that the program was suspended.

use std::time::Duration;

use tokio::task::JoinHandle;

use crate::endpoint::IDLE_TIMEOUT;

const CHECK_INTERVAL: Duration = Duration::from_millis(100);

/// A task that ends once the network's thread has stood still for so long that the other ends have
/// dropped every connection. `clock` must keep running while the machine sleeps.
///
/// The match's thread cannot tell this from its own pauses: it may simulate a resumed match for
/// longer than that, while the network's thread keeps the connections alive.
pub(super) fn watch_for_sleep(clock: impl Fn() -> Duration + Send + 'static) -> JoinHandle<()> {
    let mut last_run = clock();
    tokio::spawn(async move {
        loop {
            tokio::time::sleep(CHECK_INTERVAL).await;
            let now = clock();
            if now - std::mem::replace(&mut last_run, now) >= IDLE_TIMEOUT {
                return;
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    #[test]
    fn only_a_gap_as_long_as_the_idle_timeout_is_a_sleep() {
        let readings = [0, 5, 10, 15, 21].map(Duration::from_secs);
        let taken = Arc::new(AtomicUsize::new(0));
        let next = taken.clone();
        let clock = move || readings[next.fetch_add(1, Ordering::SeqCst)];
        crate::runtime().unwrap().block_on(async { watch_for_sleep(clock).await }).unwrap();
        assert_eq!(taken.load(Ordering::SeqCst), readings.len());
    }
}
