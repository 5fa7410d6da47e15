//! The recipe of ggrs's own example: at every save, clone the state, serialise it with bincode and
//! take a checksum; on a rollback, simulate the whole world again.
//!
//! It has every advantage that we can give it: our step, our caches, only the live records, and
//! one buffer for all its serialising.

use std::hint::black_box;

use gemlock_core::{Body, Flag, Frame, Game, HandlePool, MAX_SEATS, Pool, Rng, World};
use gemlock_gemtd::GemTd;
use gemlock_gemtd::state::Part;
use serde::{Serialize, Serializer};

use super::{GgrsHandler, SLOTS, slot};
use crate::Inputs;
use crate::shooter::{Arena, Fighter, Pellet, Shooter};

/// A game whose state can be cloned and serialised.
pub(crate) trait Cloned: Game {
    type Saved: Clone + Serialize;

    fn save(world: &World<Self>) -> Self::Saved;
    fn load(world: &mut World<Self>, saved: &Self::Saved);
}

impl Cloned for GemTd {
    type Saved = Vec<Part>;

    fn save(world: &World<Self>) -> Vec<Part> {
        world.parts().to_vec()
    }

    fn load(world: &mut World<Self>, saved: &Vec<Part>) {
        world.parts_mut().clone_from_slice(saved);
    }
}

/// The shooter's state, without the working memory of its collision.
#[derive(Clone, Serialize)]
pub(crate) struct SavedArena {
    #[serde(serialize_with = "with_handles")]
    bodies: HandlePool<Body>,
    pellets: Pool<Pellet>,
    records: ([Fighter; MAX_SEATS], [Flag; MAX_SEATS], Rng, Flag),
}

fn with_handles<S: Serializer>(bodies: &HandlePool<Body>, to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(bodies.iter())
}

impl Cloned for Shooter {
    type Saved = SavedArena;

    fn save(world: &World<Self>) -> SavedArena {
        let Arena { space, fighters, pellets, has_quit, rng, is_over } = world.state();
        let records = (*fighters, *has_quit, *rng, *is_over);
        SavedArena { bodies: HandlePool::clone(space), pellets: pellets.clone(), records }
    }

    fn load(world: &mut World<Self>, saved: &SavedArena) {
        let arena = world.state_mut();
        *arena.space = saved.bodies.clone();
        arena.pellets = saved.pellets.clone();
        (arena.fighters, arena.has_quit, arena.rng, arena.is_over) = saved.records;
    }
}

pub(crate) struct Stock<G: Cloned> {
    world: World<G>,
    saved: Vec<G::Saved>,
    serialised: Vec<u8>,
}

impl<G: Cloned> Stock<G> {
    pub(crate) fn new(world: World<G>) -> Self {
        Self { saved: vec![G::save(&world); SLOTS], world, serialised: Vec::new() }
    }
}

impl<G: Cloned> GgrsHandler<G> for Stock<G> {
    fn world(&self) -> &World<G> {
        &self.world
    }

    fn load(&mut self, frame: Frame) {
        G::load(&mut self.world, &self.saved[slot(frame)]);
        self.world.set_frame(frame);
    }

    fn advance_and_save(&mut self, inputs: &Inputs) {
        self.world.step(inputs);
        let saved = &mut self.saved[slot(self.world.frame())];
        *saved = G::save(&self.world);
        self.serialised.clear();
        bincode::serialize_into(&mut self.serialised, saved).expect("a Vec takes all");
        black_box(blake3::hash(&self.serialised));
    }
}
