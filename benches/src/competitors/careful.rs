//! ggrs used with care: at every save, one copy of the live `Pod` records and a blake3 of those bytes.

use std::hint::black_box;

use gemlock_core::{Frame, World};
use gemlock_gemtd::GemTd;

use super::{GgrsHandler, Inputs, SLOTS, slot};

pub(crate) struct Careful {
    world: World<GemTd>,
    saved: Vec<Vec<u8>>,
}

impl Careful {
    pub(crate) fn new(world: World<GemTd>) -> Self {
        Self { saved: vec![world.image(); SLOTS], world }
    }
}

impl GgrsHandler for Careful {
    fn world(&self) -> &World<GemTd> {
        &self.world
    }

    fn load(&mut self, frame: Frame) {
        self.world.load(frame, &self.saved[slot(frame)]).expect("it is this world's image");
    }

    fn advance_and_save(&mut self, inputs: &Inputs) {
        self.world.step(inputs);
        let image = &mut self.saved[slot(self.world.frame())];
        self.world.write_image(image);
        black_box(blake3::hash(image));
    }
}
