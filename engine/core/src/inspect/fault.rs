//! Faults that are planted in a timeline's state, to test the desync tools.

use super::location::FieldLocation;
use crate::{Frame, Game, PartId, World};

#[derive(Default)]
pub(crate) struct PlantedFaults(Vec<PlantedFault>);

struct PlantedFault {
    frame: Frame,
    location: FieldLocation,
    was_applied: bool,
}

impl PlantedFaults {
    pub(crate) fn plant(&mut self, frame: Frame, location: FieldLocation) {
        self.0.push(PlantedFault { frame, location, was_applied: false });
    }

    /// Applies the faults that are due to a part that has just been stepped to `frame`.
    #[inline]
    pub(crate) fn apply<G: Game>(&mut self, world: &mut World<G>, part: PartId, frame: Frame) {
        for fault in self.0.iter_mut().filter(|f| (f.frame, f.location.part) == (frame, part)) {
            fault.was_applied = world.increment_field(&fault.location);
        }
    }

    pub(crate) fn was_applied(&self) -> bool {
        self.0.iter().any(|fault| fault.was_applied)
    }

    /// Removes the faults planted at or before `frame`.
    pub(crate) fn remove_through(&mut self, frame: Frame) {
        self.0.retain(|fault| fault.frame > frame);
        self.0.iter_mut().for_each(|fault| fault.was_applied = false);
    }
}
