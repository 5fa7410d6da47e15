//! The lobby's rate limits.

use std::time::Duration;

use crate::RateLimit;

/// Messages of any kind from one key other than the host's.
pub(super) const MESSAGES: RateLimit = RateLimit::new(1, Duration::from_millis(25), 200);

/// Lines of chat from one member.
pub(super) const CHAT: RateLimit = RateLimit::new(1, Duration::from_secs(1), 8);

/// New plans, each of which costs every guest a self-test.
pub(super) const PLANS: RateLimit = RateLimit::new(1, Duration::from_secs(1), 8);
