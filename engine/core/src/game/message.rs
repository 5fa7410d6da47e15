//! Messages between the parts of a state.

use bytemuck::{Pod, Zeroable};

use crate::{Field, Frame, PartId, Shape, Value};

/// The number of frames between sending a message and its arrival. By then the frame that sent it
/// is confirmed, so a rollback of the sender cannot affect the receiver.
pub const MAIL_DELAY: u32 = 30;

/// Where a message goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Address {
    /// One part.
    Part(PartId),
    /// Every part but the sender.
    Everyone,
}

/// A message in flight, with its addresses. It is part of its sender's state.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub(crate) struct Envelope<M> {
    pub(crate) due: Frame,
    from: u8,
    to: u8,
    pub(crate) message: M,
}

/// The receiver that stands for [`Address::Everyone`]. No part has this index.
pub(crate) const EVERYONE: u8 = u8::MAX;

impl<M: Value> Envelope<M> {
    pub(crate) fn new(now: Frame, from: PartId, to: Address, message: M) -> Self {
        let to = match to {
            Address::Part(part) => part.0,
            Address::Everyone => EVERYONE,
        };
        Self { due: now + MAIL_DELAY, from: from.0, to, message }
    }

    pub(crate) fn from(&self) -> PartId {
        PartId(self.from)
    }

    pub(crate) fn is_due(&self, now: Frame) -> bool {
        let due = self.due;
        due <= now
    }

    pub(crate) fn is_for(&self, part: PartId) -> bool {
        self.to == part.0 || self.to == EVERYONE && self.from != part.0
    }
}

impl<M: Value> Value for Envelope<M> {
    const SHAPE: Shape = Shape::Record(&[
        Field { name: "due", offset: 0, since: 0, shape: &Frame::SHAPE },
        Field { name: "from", offset: 4, since: 0, shape: &u8::SHAPE },
        Field { name: "to", offset: 5, since: 0, shape: &u8::SHAPE },
        Field { name: "message", offset: 6, since: 0, shape: &M::SHAPE },
    ]);
}
