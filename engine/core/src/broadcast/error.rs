use super::layout::FORMAT_VERSION;
use crate::replay::MAX_BYTES;

/// Why a broadcast cannot be followed or continued.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant is")]
pub enum FollowError {
    #[error("this is no URL of a broadcast or a replay: {0}")]
    InvalidUrl(String),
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
