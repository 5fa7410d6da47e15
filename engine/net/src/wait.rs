//! Why a peer waits, and for how much longer.

use std::time::Duration;

use gemlock_core::{Frame, Peers, Setup};

/// What a player waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wait {
    /// What happens when the time runs out.
    pub kind: WaitKind,
    /// The peers that are waited for.
    pub peers: Peers,
    /// How much longer the wait lasts if they stay away.
    pub left: Duration,
}

/// What happens when a [`Wait`] runs out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WaitKind {
    /// This player can claim the win.
    Claim,
    /// This player can claim the win, but the other side of the partition has claimed it already.
    CounterClaim,
    /// Another player on this side of the partition can claim the win.
    OthersClaim,
    /// The match goes on without the missing peers.
    PlayOn,
    /// This peer abandons the match, since it reaches too few members to go on.
    GiveUp,
    /// This peer's backoff after being dropped is over, and it is readmitted.
    Readmission,
}

impl Wait {
    /// Whether the player can [`claim`](crate::Session::claim) the win now.
    pub fn can_claim(&self) -> bool {
        matches!(self.kind, WaitKind::Claim | WaitKind::CounterClaim) && self.left.is_zero()
    }

    /// The reason and the countdown. It holds players' names: escape it before showing it.
    pub fn describe(&self, setup: &Setup) -> String {
        let (names, left) = (names(self.peers, setup), countdown(self.left));
        let when = if self.left.is_zero() { "now".to_owned() } else { format!("in {left}") };
        match self.kind {
            WaitKind::Claim if self.can_claim() => {
                format!("Still waiting for {names}. You can claim the win, or wait on")
            }
            WaitKind::Claim => format!("Waiting for {names}. You can claim the win {when}"),
            WaitKind::CounterClaim => format!(
                "{names} lost touch with you and claimed the win. Give up to accept that, or \
                 claim it too {when}"
            ),
            WaitKind::OthersClaim => format!("Waiting for {names}. The win can be claimed {when}"),
            WaitKind::PlayOn => format!("Waiting for {names}. The match goes on {when}"),
            WaitKind::GiveUp => {
                format!("You cannot reach {names}. Calling them for another {left}")
            }
            WaitKind::Readmission => {
                format!("You were dropped for disrupting the match, and can return {when}")
            }
        }
    }
}

/// Minutes and seconds, rounded up so that it reads 0:00 only when the time is over.
pub(crate) fn countdown(left: Duration) -> String {
    Frame(left.as_millis().div_ceil(1000) as u32).clock(1)
}

/// The peers' names as a list in a sentence.
pub(crate) fn names(peers: Peers, setup: &Setup) -> String {
    let names: Vec<_> = peers.iter().map(|peer| setup.name_of(peer)).collect();
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}
