//! bevy_ggrs as a competitor: every tower, creep, projectile and body is an entity that it rolls back and
//! checksums.
//!
//! The rules are our own step, on pools. Moving records between the pools and the entities is not timed,
//! and nor is there a ggrs session: only the step, and the schedules that bevy_ggrs runs for each
//! request. So a real Bevy game would take longer. After a rollback the pools are filled from the
//! entities alone, so the final state shows that Bevy has done the work.

mod games;

use std::hash::Hasher;
use std::time::Duration;

use bevy::prelude::{App, Component, Entity, Resource};
use bevy_ggrs::{
    AdvanceWorld, Checksum, ConfirmedFrameCount, GgrsConfig, GgrsPlugin, GgrsSchedule, LoadWorld,
    Rollback, RollbackApp, RollbackFrameCount, SaveWorld, checksum_hasher,
};
use gemlock_benches::{Competitor, DEPTH, Guest, Inputs, Script, Tick, timed};
use gemlock_core::{Frame, Game, World};
use gemlock_gemtd::GemTd;

use crate::games::{Boards, Bodies};

fn main() {
    gemlock_benches::run_with(&BevyGgrs);
}

struct BevyGgrs;

impl Guest for BevyGgrs {
    fn gem_td(&self, world: World<GemTd>, script: &Script) -> Box<dyn Competitor<GemTd>> {
        Box::new(Peer::new(Boards, world, script))
    }

    fn shooter<G: Game>(&self, world: World<G>, script: &Script) -> Box<dyn Competitor<G>> {
        Box::new(Peer::new(Bodies, world, script))
    }
}

/// Which of a game's records are entities.
trait Entities<G: Game> {
    fn register(&self, ecs: &mut Ecs);

    /// Copies the records to the entities, and returns the rest of the state.
    fn scatter(&self, world: &mut World<G>, ecs: &mut Ecs) -> Vec<u8>;

    /// Rebuilds the state from the entities and the rest.
    fn gather(&self, world: &mut World<G>, ecs: &mut Ecs, rest: Rest);
}

/// One component an entity, which is the least that Bevy can be asked to save. Entities are reused
/// from frame to frame, so few are spawned.
#[derive(Component, Clone, Copy)]
struct Record<T: Send + Sync + 'static> {
    list: usize,
    index: usize,
    value: T,
}

/// The state without the entities' records, and its frame.
#[derive(Resource, Clone)]
struct Rest(Frame, Vec<u8>);

fn checksum(pieces: &[&[u8]]) -> u64 {
    let mut hasher = checksum_hasher();
    pieces.iter().for_each(|piece| hasher.write(piece));
    hasher.finish()
}

struct Ecs(App);

impl Ecs {
    fn register<T: Copy + Send + Sync>(&mut self, checksum: fn(&Record<T>) -> u64) {
        self.0.rollback_component_with_copy::<Record<T>>().checksum_component(checksum);
    }

    /// Makes the entities of one type hold these lists of records.
    fn scatter<T: Copy + Send + Sync + 'static>(&mut self, lists: Vec<Vec<T>>) {
        let (ecs, mut has) = (self.0.world_mut(), Vec::new());
        let mut surplus = Vec::new();
        for (entity, mut record) in ecs.query::<(Entity, &mut Record<T>)>().iter_mut(ecs) {
            match lists[record.list].get(record.index) {
                Some(&value) => record.value = value,
                None => surplus.push(entity),
            }
            has.push((record.list, record.index));
        }
        surplus.into_iter().for_each(|entity| _ = ecs.despawn(entity));
        has.sort_unstable();
        for (list, values) in lists.into_iter().enumerate() {
            let new = values
                .into_iter()
                .enumerate()
                .filter(|(index, _)| has.binary_search(&(list, *index)).is_err());
            new.for_each(|(index, value)| _ = ecs.spawn((Record { list, index, value }, Rollback)));
        }
        ecs.flush();
    }

    /// The records of one type, in their order.
    fn gather<T: Copy + Send + Sync + 'static>(&mut self) -> Vec<Record<T>> {
        let ecs = self.0.world_mut();
        let mut records: Vec<_> = ecs.query::<&Record<T>>().iter(ecs).copied().collect();
        records.sort_by_key(|record| record.index);
        records
    }
}

struct Peer<G: Game, E> {
    entities: E,
    ecs: Ecs,
    world: World<G>,
}

impl<G: Game, E: Entities<G>> Peer<G, E> {
    fn new(entities: E, world: World<G>, script: &Script) -> Self {
        let mut app = App::new();
        app.add_plugins((bevy::time::TimePlugin, GgrsPlugin::<GgrsConfig<u8>>::default()))
            .init_schedule(GgrsSchedule);
        app.rollback_resource_with_clone::<Rest>()
            .checksum_resource::<Rest>(|rest| checksum(&[&rest.1]));
        // Only a session would set it, and without it the snapshots last until they are confirmed.
        app.world_mut().remove_resource::<bevy_ggrs::MaxPredictionWindow>();
        app.insert_resource(bevy_ggrs::RollbackFrameRate(G::TICK_RATE as usize));
        let mut ecs = Ecs(app);
        entities.register(&mut ecs);
        ecs.0.insert_resource(Rest(Frame(0), Vec::new())).finish();
        let mut peer = Self { entities, ecs, world };
        peer.save();
        script.opening().for_each(|inputs| _ = peer.advance(&inputs));
        peer
    }

    fn advance(&mut self, inputs: &Inputs) -> Duration {
        let ecs = self.ecs.0.world_mut();
        let stepping = timed(|| {
            ecs.resource_mut::<RollbackFrameCount>().0 += 1;
            ecs.run_schedule(AdvanceWorld);
            self.world.step(inputs);
        });
        stepping + self.save()
    }

    fn save(&mut self) -> Duration {
        let rest = self.entities.scatter(&mut self.world, &mut self.ecs);
        let ecs = self.ecs.0.world_mut();
        *ecs.resource_mut() = Rest(self.world.frame(), rest);
        timed(|| {
            ecs.run_schedule(SaveWorld);
            std::hint::black_box(ecs.resource::<Checksum>().0);
        })
    }

    fn load(&mut self) -> Duration {
        let ecs = self.ecs.0.world_mut();
        let loading = timed(|| {
            ecs.resource_mut::<RollbackFrameCount>().0 -= DEPTH as i32;
            ecs.run_schedule(LoadWorld);
        });
        let rest = ecs.resource::<Rest>().clone();
        self.entities.gather(&mut self.world, &mut self.ecs, rest);
        loading
    }
}

impl<G: Game, E: Entities<G>> Competitor<G> for Peer<G, E> {
    fn frame(&mut self, tick: &Tick) -> Duration {
        let ecs = self.ecs.0.world_mut();
        ecs.resource_mut::<ConfirmedFrameCount>().0 =
            ecs.resource::<RollbackFrameCount>().0 - DEPTH as i32;
        let ([earlier @ .., newest], mut time) = (&tick.inputs, Duration::ZERO);
        if tick.mispredicted > 0 {
            time += self.load();
            time += earlier.iter().map(|inputs| self.advance(inputs)).sum::<Duration>();
        }
        time + self.advance(newest)
    }

    fn world(&self) -> &World<G> {
        &self.world
    }
}
