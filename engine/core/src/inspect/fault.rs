//! Faults that are planted in a timeline's state, to try the desync tools on.

use super::location::Spot;
use crate::{Frame, Game, PartId, World};

#[derive(Default)]
pub(crate) struct Corruptions(Vec<Corruption>);

struct Corruption {
    frame: Frame,
    spot: Spot,
    has_struck: bool,
}

impl Corruptions {
    pub(crate) fn plant(&mut self, frame: Frame, spot: Spot) {
        self.0.push(Corruption { frame, spot, has_struck: false });
    }

    /// Damages a part that has just been stepped to a frame.
    #[inline]
    pub(crate) fn strike<G: Game>(&mut self, world: &mut World<G>, part: PartId, frame: Frame) {
        for fault in self.0.iter_mut().filter(|f| (f.frame, f.spot.part) == (frame, part)) {
            fault.has_struck = world.nudge(&fault.spot);
        }
    }

    pub(crate) fn has_struck(&self) -> bool {
        self.0.iter().any(|fault| fault.has_struck)
    }

    /// Removes those that have had their frame.
    pub(crate) fn lift_through(&mut self, frame: Frame) {
        self.0.retain(|fault| fault.frame > frame);
        self.0.iter_mut().for_each(|fault| fault.has_struck = false);
    }
}
