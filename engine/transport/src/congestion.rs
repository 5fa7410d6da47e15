//! Congestion control that never holds back a match's inputs.

use std::any::Any;
use std::sync::Arc;
use std::time::Instant;

use iroh::endpoint::{Controller, ControllerFactory, RttEstimator};
use noq_proto::congestion::CubicConfig;

/// The least congestion window. On a lossy link Cubic shrinks to two packets, and inputs then queue
/// behind each burst of loss. This holds three seconds of a shooter's inputs.
const MIN_WINDOW_BYTES: u64 = 16 << 10;

/// Makes Cubic controllers whose window has a floor.
pub(crate) struct FlooredCubic;

#[derive(Debug)]
struct Floored(Box<dyn Controller>);

impl ControllerFactory for FlooredCubic {
    fn build(self: Arc<Self>, now: Instant, mtu: u16) -> Box<dyn Controller> {
        Box::new(Floored(Arc::new(CubicConfig::default()).build(now, mtu)))
    }
}

impl Controller for Floored {
    fn window(&self) -> u64 {
        self.0.window().max(MIN_WINDOW_BYTES)
    }

    fn initial_window(&self) -> u64 {
        self.0.initial_window().max(MIN_WINDOW_BYTES)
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
        self.0.on_ack(now, sent, bytes, number, is_app_limited, rtt);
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
        self.0.on_congestion_event(now, sent, is_persistent, is_ecn, lost_bytes, largest_lost);
    }

    fn on_spurious_congestion_event(&mut self) {
        self.0.on_spurious_congestion_event();
    }

    fn on_mtu_update(&mut self, mtu: u16) {
        self.0.on_mtu_update(mtu);
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(Self(self.0.clone_box()))
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}
