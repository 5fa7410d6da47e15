//! What confirmed frames have scheduled for later ones: a pause, and the end of a seat's inputs.

use gemlock_core::{Frame, Game, MAX_PEERS, MAX_SEATS, Peer, Seat, prediction_window};
use serde::{Deserialize, Serialize};

/// What a frame schedules takes effect this many frames later: a second at 30 or 60 Hz. No peer
/// makes a turn that far beyond its confirmed frame, so all learn of it in time. The frames beyond
/// the prediction window are for input delay, and for lockstep's play-out buffer.
pub(crate) const fn schedule_delay<G: Game>() -> u32 {
    let window = prediction_window::<G>();
    window + if window < 24 { 6 } else { window / 4 }
}

/// How often a player may pause a match. The referee may as often as they like.
pub const PAUSES_PER_PLAYER: u8 = 3;

/// The scheduled events. They follow from the confirmed turns, so they are the same at every peer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Schedule {
    pub(crate) pause: Option<Pause>,
    pauses_taken: [u8; MAX_PEERS],
    /// For each seat that is out of the game, the frame from which it counts as absent.
    absent_from: [Option<Frame>; MAX_SEATS],
}

/// No other peer makes a turn for `frame` until `peer` has made its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Pause {
    pub(crate) peer: Peer,
    pub(crate) frame: Frame,
}

impl Schedule {
    pub(crate) fn pauses_left(&self, peer: Peer) -> u8 {
        PAUSES_PER_PLAYER.saturating_sub(self.pauses_taken[peer.index()])
    }

    /// Returns whether the request is granted. One that comes while another is pending uses up no
    /// pause.
    pub(crate) fn request_pause(&mut self, peer: Peer, frame: Frame) -> bool {
        let is_granted = self.pause.is_none() && self.pauses_left(peer) > 0;
        if is_granted {
            self.pause = Some(Pause { peer, frame });
            self.pauses_taken[peer.index()] += u8::from(peer != Peer::REFEREE);
        }
        is_granted
    }

    pub(crate) fn eliminate(&mut self, seat: Seat, absent_from: Frame) {
        self.absent_from[seat.index()].get_or_insert(absent_from);
    }

    pub(crate) fn is_absent(&self, seat: Seat, frame: Frame) -> bool {
        self.absent_from[seat.index()].is_some_and(|from| frame >= from)
    }

    pub(crate) fn is_out(&self, seat: Seat) -> bool {
        self.absent_from[seat.index()].is_some()
    }
}
