//! The recipe of ggrs's own example: at every save, clone the state, serialise it with bincode and
//! take a checksum; on a rollback, simulate the whole world again.
//!
//! It has every advantage that we can give it: our step, our caches, only the live records, and
//! one buffer for all its serialising.

use std::hint::black_box;

use gemlock_core::{Frame, World};
use gemlock_gemtd::GemTd;
use gemlock_gemtd::state::Part;

use super::{GgrsHandler, Inputs, SLOTS, slot};

pub(crate) struct Stock {
    world: World<GemTd>,
    saved: Vec<Vec<Part>>,
    serialised: Vec<u8>,
}

impl Stock {
    pub(crate) fn new(world: World<GemTd>) -> Self {
        Self { saved: vec![world.parts().to_vec(); SLOTS], world, serialised: Vec::new() }
    }
}

impl GgrsHandler for Stock {
    fn world(&self) -> &World<GemTd> {
        &self.world
    }

    fn load(&mut self, frame: Frame) {
        self.world.parts_mut().clone_from_slice(&self.saved[slot(frame)]);
        self.world.set_frame(frame);
    }

    fn advance_and_save(&mut self, inputs: &Inputs) {
        self.world.step(inputs);
        self.saved[slot(self.world.frame())] = self.world.parts().to_vec();
        self.serialised.clear();
        bincode::serialize_into(&mut self.serialised, self.world.parts()).expect("a Vec takes all");
        black_box(blake3::hash(&self.serialised));
    }
}
