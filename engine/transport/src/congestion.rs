//! Congestion control that never holds back a match's inputs, and is not slowed by stray losses.

use std::any::Any;
use std::sync::Arc;
use std::time::{Duration, Instant};

use iroh::endpoint::{Controller, ControllerFactory, RttEstimator};
use noq_proto::congestion::CubicConfig;

/// The least congestion window. On a lossy link Cubic shrinks to two packets, and inputs then queue
/// behind each burst of loss.
const MIN_WINDOW_BYTES: u64 = 16 << 10;
/// How fast the window widens while nothing is acknowledged, until the connection times out. An
/// outage would otherwise fill it, and the link's return would be noticed only by QUIC's next probe,
/// up to seconds later.
const OUTAGE_BYTES_PER_MS: u64 = 32;

/// A round trip that has grown by this much shows a queue, in which the inputs would wait too.
pub(crate) const MAX_QUEUE_DELAY: Duration = Duration::from_millis(25);
/// Without a queue, one byte may be lost for so many acknowledged ones before that is taken for
/// congestion. Cubic alone reaches only 110 kB/s at 130 ms and a loss of 1%.
const ACKED_PER_STRAY_LOSS: u64 = 16;
/// The most stray loss that may come at once.
const STRAY_BURST_BYTES: u64 = 16 << 10;

/// Makes Cubic controllers whose window has a floor, and that are not told of stray losses.
pub(crate) struct FlooredCubic;

#[derive(Debug)]
struct Floored {
    cubic: Box<dyn Controller>,
    last_ack: Instant,
    is_queueing: bool,
    /// The bytes that may yet be lost without that counting as congestion.
    stray_allowance: u64,
}

impl ControllerFactory for FlooredCubic {
    fn build(self: Arc<Self>, now: Instant, mtu: u16) -> Box<dyn Controller> {
        Box::new(Floored {
            cubic: Arc::new(CubicConfig::default()).build(now, mtu),
            last_ack: now,
            is_queueing: false,
            stray_allowance: STRAY_BURST_BYTES,
        })
    }
}

impl Controller for Floored {
    fn window(&self) -> u64 {
        let outage_bytes = OUTAGE_BYTES_PER_MS * self.last_ack.elapsed().as_millis() as u64;
        self.cubic.window().max(MIN_WINDOW_BYTES + outage_bytes)
    }

    fn initial_window(&self) -> u64 {
        self.cubic.initial_window().max(MIN_WINDOW_BYTES)
    }

    fn on_ack(
        &mut self,
        now: Instant,
        sent: Instant,
        bytes: u64,
        number: u64,
        is_app_limited: bool,
        rtt: &RttEstimator,
    ) {
        self.last_ack = now;
        self.is_queueing = rtt.get() > rtt.min() + MAX_QUEUE_DELAY;
        self.stray_allowance =
            STRAY_BURST_BYTES.min(self.stray_allowance + bytes / ACKED_PER_STRAY_LOSS);
        self.cubic.on_ack(now, sent, bytes, number, is_app_limited, rtt);
    }

    fn on_congestion_event(
        &mut self,
        now: Instant,
        sent: Instant,
        is_persistent: bool,
        is_ecn: bool,
        lost_bytes: u64,
        largest_lost: u64,
    ) {
        let is_heavy = lost_bytes > self.stray_allowance;
        self.stray_allowance = self.stray_allowance.saturating_sub(lost_bytes);
        if is_persistent || is_ecn || is_heavy || self.is_queueing {
            self.cubic.on_congestion_event(
                now,
                sent,
                is_persistent,
                is_ecn,
                lost_bytes,
                largest_lost,
            );
        }
    }

    fn on_spurious_congestion_event(&mut self) {
        self.cubic.on_spurious_congestion_event();
    }

    fn on_mtu_update(&mut self, mtu: u16) {
        self.cubic.on_mtu_update(mtu);
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(Self { cubic: self.cubic.clone_box(), ..*self })
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stray_losses_leave_the_window_and_heavy_loss_or_a_queue_shrinks_it() {
        let window_after = |lost_bytes, is_queueing| {
            let now = Instant::now();
            let cubic =
                Arc::new(CubicConfig::default().initial_window(1 << 30).clone()).build(now, 1200);
            let mut it =
                Floored { cubic, last_ack: now, is_queueing, stray_allowance: STRAY_BURST_BYTES };
            (0..10).for_each(|_| it.on_congestion_event(now, now, false, false, lost_bytes, 1));
            it.window()
        };
        assert_eq!(window_after(1200, false), 1 << 30);
        assert!(window_after(2400, false) < 1 << 30 && window_after(1200, true) < 1 << 30);
    }

    #[test]
    fn the_window_has_room_for_all_the_inputs_of_an_outage() {
        let window =
            |silence| Arc::new(FlooredCubic).build(Instant::now() - silence, 1200).window();
        // Packets grow while their turns are unacknowledged: 30 a second, of up to 1,000 bytes.
        assert!(window(Duration::from_secs(5)) >= 5 * 30 * 1000);
        assert!(window(Duration::ZERO) < window(Duration::from_secs(5)));
    }
}
