//! The one datagram that a peer sends to each other peer on every tick, and its bytes.

use gemlock_core::{ChainCheck, Command, Frame, Held, Input, Seat};
use serde::{Deserialize, Serialize};

use crate::controls::{MAX_LEAD, MAX_UNACKNOWLEDGED};

/// No packet is longer, so each fits in one QUIC datagram on any path.
pub const MAX_PACKET_BYTES: usize = 1024;

/// The most changed inputs in a packet. The rest follow once these are acknowledged.
pub(crate) const MAX_CHANGES: usize = 32;

/// The most chain checks in a packet.
pub(crate) const MAX_CHECKS: usize = 16;

/// Why a packet was dropped. It has had no effect on the session.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant and its fields are")]
pub enum PacketError {
    #[error("seat {0} is no remote peer of this match")]
    Stranger(Seat),
    #[error("the packet has over {MAX_PACKET_BYTES} bytes")]
    TooLong,
    #[error("the packet is damaged, or meant for another match or seat")]
    Checksum,
    #[error("the packet is malformed")]
    Malformed,
    #[error("the packet is of epoch {0}, which is not the current one")]
    OtherEpoch(u32),
    #[error("no sound peer sends this packet: {0}")]
    Impossible(&'static str),
}

/// A packet repeats all that the receiver may lack, so any one makes up for those lost before it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Packet {
    pub(crate) epoch: u32,
    /// How many inputs the sender has made.
    pub(crate) frame: Frame,
    /// How far the sender sees itself ahead of the receiver, in the units of `pacing`.
    pub(crate) advantage: i16,
    /// How many of the receiver's inputs the sender has.
    pub(crate) acknowledged: Frame,
    /// The last frame that the sender has confirmed and hashed.
    pub(crate) confirmed: Frame,
    /// The packet holds the sender's inputs from `start` to just before `end`.
    pub(crate) start: Frame,
    pub(crate) end: Frame,
    /// Those of them that the frame before does not predict, in order.
    pub(crate) changes: Vec<(Frame, Input)>,
    /// The sender's chains at this frame and those after it.
    pub(crate) first_checked: Frame,
    pub(crate) checks: Vec<ChainCheck>,
    /// After a mismatch, the frame from which the sender asks for the receiver's checks.
    pub(crate) wanted: Option<Frame>,
    /// Whether the sender knows how the match ended, and needs nothing more.
    pub(crate) has_ended: bool,
}

/// Every frame but the first is written as its distance back from that one, which takes a byte.
#[derive(Serialize, Deserialize)]
struct Wire<'a> {
    epoch: u32,
    frame: Frame,
    advantage: i16,
    acknowledged: i32,
    confirmed: i32,
    start: i32,
    end: i32,
    #[serde(borrow)]
    changes: Vec<(i32, &'a [u8], &'a [u8])>,
    first_checked: i32,
    checks: Vec<ChainCheck>,
    wanted: Option<i32>,
    has_ended: bool,
}

/// One direction of one link in one match. The checksum covers it, and it is never sent.
#[derive(Clone, Copy)]
pub(crate) struct Route(u32);

impl Route {
    pub(crate) fn new(match_id: &[u8; 16], from: Seat, to: Seat) -> Self {
        Self(crc32fast::hash(&[&match_id[..], &[from.0, to.0]].concat()))
    }

    pub(crate) fn checksum(self, body: &[u8]) -> [u8; 4] {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.0);
        hasher.update(body);
        hasher.finalize().to_le_bytes()
    }
}

impl Packet {
    /// Replaces the contents of `datagram` with the packet.
    pub(crate) fn write(self, route: Route, datagram: &mut Vec<u8>) {
        let back = |frame: Frame| self.frame.0.wrapping_sub(frame.0).cast_signed();
        let changes = self.changes.iter();
        let wire = Wire {
            epoch: self.epoch,
            frame: self.frame,
            advantage: self.advantage,
            acknowledged: back(self.acknowledged),
            confirmed: back(self.confirmed),
            start: back(self.start),
            end: back(self.end),
            changes: changes
                .map(|(frame, input)| {
                    (back(*frame), input.held.as_bytes(), input.command.as_bytes())
                })
                .collect(),
            first_checked: back(self.first_checked),
            checks: self.checks,
            wanted: self.wanted.map(back),
            has_ended: self.has_ended,
        };
        datagram.clear();
        postcard::to_io(&wire, &mut *datagram).expect("postcard can write every field");
        datagram.extend(route.checksum(datagram));
    }

    /// Reads a packet and checks all that needs no knowledge of the session.
    pub(crate) fn read(route: Route, datagram: &[u8]) -> Result<Self, PacketError> {
        if datagram.len() > MAX_PACKET_BYTES {
            return Err(PacketError::TooLong);
        }
        let (body, checksum) = datagram.split_last_chunk().ok_or(PacketError::Checksum)?;
        if route.checksum(body) != *checksum {
            return Err(PacketError::Checksum);
        }
        let Ok((wire, [])) = postcard::take_from_bytes(body) else {
            return Err(PacketError::Malformed);
        };
        let packet = Self::from_wire(wire).ok_or(PacketError::Malformed)?;
        packet.check()?;
        Ok(packet)
    }

    fn from_wire(wire: Wire<'_>) -> Option<Self> {
        let at = |back: i32| wire.frame.0.checked_sub_signed(back).map(Frame);
        let change = |&(back, held, command): &(i32, &[u8], &[u8])| {
            let (held, command) =
                (Held::from_bytes(held).ok()?, Command::from_bytes(command).ok()?);
            Some((at(back)?, Input { present: true, held, command }))
        };
        Some(Self {
            epoch: wire.epoch,
            frame: wire.frame,
            advantage: wire.advantage,
            acknowledged: at(wire.acknowledged)?,
            confirmed: at(wire.confirmed)?,
            start: at(wire.start)?,
            end: at(wire.end)?,
            changes: wire.changes.iter().map(change).collect::<Option<_>>()?,
            first_checked: at(wire.first_checked)?,
            wanted: wire.wanted.map_or(Some(None), |back| at(back).map(Some))?,
            checks: wire.checks,
            has_ended: wire.has_ended,
        })
    }

    /// The frame of the last chain check.
    pub(crate) fn last_checked(&self) -> Frame {
        self.first_checked + (self.checks.len() as u32).saturating_sub(1)
    }

    fn check(&self) -> Result<(), PacketError> {
        let Self { frame, acknowledged, confirmed, start, end, changes, checks, .. } = self;
        require(*frame <= *acknowledged + MAX_LEAD, "it runs further ahead than the window")?;
        require(confirmed <= frame.min(acknowledged), "it confirms inputs that it lacks")?;
        require(start <= end && end <= frame, "its inputs are not among those that it made")?;
        require(*frame - *start <= MAX_UNACKNOWLEDGED, "its inputs start too far back")?;
        require(changes.len() <= MAX_CHANGES, "it has too many changes")?;
        require(changes.is_sorted_by(|a, b| a.0 < b.0), "its changes are out of order")?;
        let is_covered = |(frame, _): &(Frame, Input)| (start..end).contains(&frame);
        require(changes.iter().all(is_covered), "a change lies outside its inputs")?;
        require((1..=MAX_CHECKS).contains(&checks.len()), "it has no check, or too many")?;
        require(self.last_checked() <= *confirmed, "it checks a frame that it has not confirmed")?;
        require(self.wanted <= Some(*confirmed), "it doubts a frame that it has not confirmed")
    }
}

pub(crate) fn require(holds: bool, otherwise: &'static str) -> Result<(), PacketError> {
    if holds { Ok(()) } else { Err(PacketError::Impossible(otherwise)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn route() -> Route {
        Route::new(&[1; 16], Seat(2), Seat(3))
    }

    fn fullest() -> Packet {
        let held = Held::from_bytes(&[7; Held::CAPACITY]).unwrap();
        let command = Command::from_bytes(&[9; Command::CAPACITY]).unwrap();
        let input = Input { present: true, held, command };
        Packet {
            epoch: u32::MAX,
            frame: Frame(8_000_050),
            advantage: i16::MIN,
            acknowledged: Frame(8_000_060),
            confirmed: Frame(8_000_040),
            start: Frame(8_000_000),
            end: Frame(8_000_033),
            changes: (8_000_001..).take(MAX_CHANGES).map(|frame| (Frame(frame), input)).collect(),
            first_checked: Frame(7_999_800),
            checks: vec![ChainCheck { log: [1, 2, 3, 4], state: [5, 6, 7, 8] }; MAX_CHECKS],
            wanted: Some(Frame(7_999_801)),
            has_ended: true,
        }
    }

    fn bytes(packet: Packet) -> Vec<u8> {
        let mut datagram = Vec::new();
        packet.write(route(), &mut datagram);
        datagram
    }

    #[test]
    fn the_fullest_packet_fits_and_reads_back() {
        assert_eq!(Packet::read(route(), &bytes(fullest())), Ok(fullest()));
    }

    #[test]
    fn a_packet_of_another_match_or_link_is_refused() {
        let (two, three) = (Seat(2), Seat(3));
        for other in [Route::new(&[2; 16], two, three), Route::new(&[1; 16], three, two)] {
            assert_eq!(Packet::read(other, &bytes(fullest())), Err(PacketError::Checksum));
        }
    }

    #[test]
    fn each_field_is_held_to_the_others() {
        let faults: [fn(&mut Packet); 11] = [
            |packet| packet.frame = Frame(8_000_086),
            |packet| packet.confirmed = Frame(8_000_051),
            |packet| packet.end = Frame(8_000_051),
            |packet| packet.end = Frame(8_000_032),
            |packet| packet.start = Frame(7_999_999),
            |packet| packet.changes.insert(0, (Frame(8_000_000), Input::IDLE)),
            |packet| packet.changes.swap(0, 1),
            |packet| packet.checks.clear(),
            |packet| packet.checks.push(ChainCheck::default()),
            |packet| packet.first_checked = Frame(8_000_026),
            |packet| packet.wanted = Some(Frame(8_000_041)),
        ];
        for (index, fault) in faults.into_iter().enumerate() {
            let mut packet = fullest();
            fault(&mut packet);
            let verdict = Packet::read(route(), &bytes(packet));
            assert!(matches!(verdict, Err(PacketError::Impossible(_))), "{index}: {verdict:?}");
        }
    }
}
