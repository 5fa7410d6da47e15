//! The components of a [`Session`](crate::Session). Each owns one part of its state, in private
//! fields. A component reads the [`Context`], changes only itself, and returns what else must
//! happen. None of them can reach the session, whose documentation lists them.

pub(crate) mod claims;
mod context;
pub(crate) mod evidence;
pub(crate) mod failure_detector;
mod forecast;
pub(crate) mod incarnation;
pub(crate) mod liveness;
pub(crate) mod membership;
pub(crate) mod pauses;
pub(crate) mod quorum;
pub(crate) mod recovery;
pub(crate) mod repair;
pub(crate) mod reports;
pub(crate) mod resignations;
pub(crate) mod result;
pub(crate) mod rules;
pub(crate) mod shutdown;
pub(crate) mod supply;
pub(crate) mod troubles;
pub(crate) mod view_change;
pub(crate) mod waiting;

pub(crate) use self::context::Context;
