//! What one peer knows about another, and the packets between them.

use gemlock_core::{Frame, Input, Seat};

use crate::controls::Controls;
use crate::finality::Finality;
use crate::pacing::Advantage;
use crate::packet::{MAX_CHANGES, Packet, PacketError, Route, require};

/// Membership is fixed for the whole match, so there is one epoch.
const EPOCH: u32 = 0;

pub(crate) struct Link {
    pub(crate) seat: Seat,
    pub(crate) advantage: Advantage,
    pub(crate) is_heard: bool,
    pub(crate) has_ended: bool,
    inbound: Route,
    outbound: Route,
    /// How many of its inputs we have, and the last of them.
    received: Frame,
    last_input: Input,
    // These three are the word of the packet that came last. An overtaken one only makes us repeat
    // more than is needed, whereas keeping the highest would let one false packet stall the link.
    acknowledged: Frame,
    confirmed: Frame,
    wanted: Option<Frame>,
}

impl Link {
    pub(crate) fn new(match_id: &[u8; 16], local: Seat, seat: Seat) -> Self {
        Self {
            seat,
            advantage: Advantage::default(),
            is_heard: false,
            has_ended: false,
            inbound: Route::new(match_id, seat, local),
            outbound: Route::new(match_id, local, seat),
            received: Frame(0),
            last_input: Input::IDLE,
            acknowledged: Frame(0),
            confirmed: Frame(0),
            wanted: None,
        }
    }

    /// Reads a packet and holds it against what was really sent.
    pub(crate) fn read(
        &self,
        datagram: &[u8],
        controls: &Controls,
        finality: &Finality,
    ) -> Result<Packet, PacketError> {
        let packet = Packet::read(self.inbound, datagram)?;
        if packet.epoch != EPOCH {
            return Err(PacketError::OtherEpoch(packet.epoch));
        }
        require(packet.acknowledged <= controls.length(), "it acknowledges what was never sent")?;
        require(packet.start <= self.received, "its inputs leave a gap")?;
        let confirmed = finality.confirmed();
        require(packet.last_checked() <= confirmed, "it checks a frame that we never announced")?;
        Ok(packet)
    }

    /// Takes in a packet that was read, and passes on each input that is new, in order.
    pub(crate) fn accept(&mut self, packet: &Packet, local: Frame, mut deliver: impl FnMut(Input)) {
        if packet.end > self.received {
            self.advantage.observe(local, packet.frame, packet.advantage);
        }
        let first_new = packet.changes.partition_point(|(frame, _)| *frame < self.received);
        let mut changes = packet.changes[first_new..].iter().peekable();
        while self.received < packet.end {
            let change = changes.next_if(|(frame, _)| *frame == self.received);
            self.last_input = change.map_or(self.last_input.predict_next(), |&(_, input)| input);
            self.received = self.received + 1;
            deliver(self.last_input);
        }
        self.is_heard = true;
        self.has_ended |= packet.has_ended;
        self.acknowledged = packet.acknowledged;
        self.confirmed = packet.confirmed;
        self.wanted = packet.wanted;
    }

    /// Replaces the contents of `datagram` with the next packet for this peer.
    pub(crate) fn write(
        &self,
        controls: &Controls,
        finality: &Finality,
        has_ended: bool,
        datagram: &mut Vec<u8>,
    ) {
        let start = self.acknowledged.max(controls.oldest());
        let mut unacknowledged = controls.changes_from(start);
        let changes = unacknowledged.by_ref().take(MAX_CHANGES).collect();
        let (first_checked, checks) = finality.report(self.confirmed, self.wanted);
        let packet = Packet {
            epoch: EPOCH,
            frame: controls.length(),
            advantage: self.advantage.ours(),
            acknowledged: self.received,
            confirmed: finality.confirmed(),
            start,
            end: unacknowledged.next().map_or(controls.length(), |(frame, _)| frame),
            changes,
            first_checked,
            checks,
            wanted: finality.wanted_from(self.seat),
            has_ended,
        };
        packet.write(self.outbound, datagram);
    }
}
