//! ggrs used with care: a save is one copy of the live `Pod` records, and the checksum is a blake3 of
//! those bytes.

use std::hint::black_box;

use gemlock_core::{Frame, Game, World};

use super::{GgrsHandler, SLOTS, slot};
use crate::Inputs;

/// Which frames get a checksum.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Hashed {
    /// As ggrs asks for it.
    EverySave,
    /// Each frame once, when it is confirmed. This is the lean peer.
    Confirmed,
}

pub(crate) struct Careful<G: Game> {
    world: World<G>,
    saved: Vec<Vec<u8>>,
    hashed: Hashed,
}

impl<G: Game> Careful<G> {
    pub(crate) fn new(world: World<G>, hashed: Hashed) -> Self {
        Self { saved: vec![world.image(); SLOTS], world, hashed }
    }
}

impl<G: Game> GgrsHandler<G> for Careful<G> {
    fn world(&self) -> &World<G> {
        &self.world
    }

    fn load(&mut self, frame: Frame) {
        self.world.load(frame, &self.saved[slot(frame)]).expect("it is this world's image");
    }

    fn advance_and_save(&mut self, inputs: &Inputs) {
        self.world.step(inputs);
        let image = &mut self.saved[slot(self.world.frame())];
        self.world.write_image(image);
        if self.hashed == Hashed::EverySave {
            black_box(blake3::hash(image));
        }
    }

    fn on_confirmed(&mut self, frame: Frame) {
        if self.hashed == Hashed::Confirmed {
            black_box(blake3::hash(&self.saved[slot(frame)]));
        }
    }
}
