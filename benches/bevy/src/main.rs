//! bevy_ggrs as a competitor: every tower, creep and projectile is an entity that it rolls back and checksums.
//!
//! The rules are our own step, on pools. Moving records between the pools and the entities is not timed,
//! and nor is there a ggrs session: only the step, and the schedules that bevy_ggrs runs for each
//! request. So a real Bevy game would take longer. After a rollback the pools are filled from the
//! entities alone, so the final state shows that Bevy has done the work.

use std::hash::Hasher;
use std::time::Duration;

use bevy::prelude::{App, Component, Entity, Resource};
use bevy_ggrs::{
    AdvanceWorld, Checksum, ConfirmedFrameCount, GgrsConfig, GgrsPlugin, GgrsSchedule, LoadWorld,
    Rollback, RollbackApp, RollbackFrameCount, SaveWorld, checksum_hasher,
};
use bytemuck::{Pod, bytes_of};
use gemlock_benches::{Competitor, DEPTH, IDLE, Inputs, Workload, timed};
use gemlock_core::{Frame, Pool, Value, World};
use gemlock_gemtd::GemTd;
use gemlock_gemtd::state::{Board, Creep, Part, Projectile, Tower, Turret};

fn main() {
    gemlock_benches::run_with(|workload| Box::new(Bevy::new(workload)));
}

/// One component an entity, which is the least that Bevy can be asked to save. Entities are reused
/// from frame to frame, so few are spawned.
#[derive(Component, Clone, Copy)]
struct Record<T: Send + Sync + 'static> {
    part: usize,
    index: usize,
    value: T,
}

/// The image without the entities' records, and its frame.
#[derive(Resource, Clone)]
struct Rest(Frame, Vec<u8>);

struct Bevy {
    app: App,
    world: World<GemTd>,
}

fn checksum(pieces: &[&[u8]]) -> u64 {
    let mut hasher = checksum_hasher();
    pieces.iter().for_each(|piece| hasher.write(piece));
    hasher.finish()
}

fn register<T: Pod + Send + Sync>(app: &mut App) {
    app.rollback_component_with_copy::<Record<T>>()
        .checksum_component::<Record<T>>(|record| checksum(&[bytes_of(&record.value)]));
}

impl Bevy {
    fn new(workload: &Workload) -> Self {
        let mut app = App::new();
        app.add_plugins((bevy::time::TimePlugin, GgrsPlugin::<GgrsConfig<u8>>::default()))
            .init_schedule(GgrsSchedule);
        app.rollback_component_with_copy::<Record<(Tower, Turret)>>();
        app.checksum_component::<Record<(Tower, Turret)>>(|Record { value, .. }| {
            checksum(&[bytes_of(&value.0), bytes_of(&value.1)])
        });
        register::<Creep>(&mut app);
        register::<Projectile>(&mut app);
        app.rollback_resource_with_clone::<Rest>()
            .checksum_resource::<Rest>(|rest| checksum(&[&rest.1]));
        // Only a session would set it, and without it the snapshots last until they are confirmed.
        app.world_mut().remove_resource::<bevy_ggrs::MaxPredictionWindow>();
        app.insert_resource(bevy_ggrs::RollbackFrameRate(gemlock_gemtd::TICK_RATE as usize));
        app.insert_resource(Rest(Frame(0), Vec::new())).finish();
        let mut peer = Self { app, world: workload.world() };
        peer.save();
        (0..DEPTH).for_each(|_| _ = peer.advance(&IDLE));
        peer
    }

    fn advance(&mut self, inputs: &Inputs) -> Duration {
        let ecs = self.app.world_mut();
        let stepping = timed(|| {
            ecs.resource_mut::<RollbackFrameCount>().0 += 1;
            ecs.run_schedule(AdvanceWorld);
            self.world.step(inputs);
        });
        stepping + self.save()
    }

    fn save(&mut self) -> Duration {
        self.scatter(|board| {
            board.towers.iter().copied().zip(board.turrets.iter().copied()).collect()
        });
        self.scatter(|board| board.creeps.to_vec());
        self.scatter(|board| board.projectiles.to_vec());
        let whole = self.world.image();
        for (_, board) in boards(&mut self.world) {
            board.towers.clear();
            board.turrets.clear();
            board.creeps.clear();
            board.projectiles.clear();
        }
        let ecs = self.app.world_mut();
        *ecs.resource_mut() = Rest(self.world.frame(), self.world.image());
        self.world.load(self.world.frame(), &whole).expect("it is this world's image");
        timed(|| {
            ecs.run_schedule(SaveWorld);
            std::hint::black_box(ecs.resource::<Checksum>().0);
        })
    }

    fn load(&mut self) -> Duration {
        let ecs = self.app.world_mut();
        let loading = timed(|| {
            ecs.resource_mut::<RollbackFrameCount>().0 -= DEPTH as i32;
            ecs.run_schedule(LoadWorld);
        });
        let Rest(frame, image) = ecs.resource();
        self.world.load(*frame, image).expect("it is this world's image");
        self.gather(|board, (tower, turret): (Tower, Turret)| {
            push(&mut board.towers, tower);
            push(&mut board.turrets, turret);
        });
        self.gather(|board, creep| push(&mut board.creeps, creep));
        self.gather(|board, shot| push(&mut board.projectiles, shot));
        loading
    }

    fn scatter<T: Copy + Send + Sync + 'static>(&mut self, of: fn(&Board) -> Vec<T>) {
        let mut records: Vec<_> =
            boards(&mut self.world).map(|(part, board)| (part, of(board))).collect();
        let (ecs, mut has) = (self.app.world_mut(), Vec::new());
        let mut surplus = Vec::new();
        for (entity, mut record) in ecs.query::<(Entity, &mut Record<T>)>().iter_mut(ecs) {
            match records[record.part - 1].1.get(record.index) {
                Some(&value) => record.value = value,
                None => surplus.push(entity),
            }
            has.push((record.part, record.index));
        }
        surplus.into_iter().for_each(|entity| _ = ecs.despawn(entity));
        has.sort_unstable();
        for (part, values) in records.drain(..) {
            let new = values
                .into_iter()
                .enumerate()
                .filter(|(index, _)| has.binary_search(&(part, *index)).is_err());
            new.for_each(|(index, value)| _ = ecs.spawn((Record { part, index, value }, Rollback)));
        }
        ecs.flush();
    }

    fn gather<T: Copy + Send + Sync + 'static>(&mut self, put: fn(&mut Board, T)) {
        let ecs = self.app.world_mut();
        let mut records: Vec<_> = ecs.query::<&Record<T>>().iter(ecs).copied().collect();
        records.sort_by_key(|record| record.index);
        for (part, board) in boards(&mut self.world) {
            records
                .iter()
                .filter(|record| record.part == part)
                .for_each(|record| put(board, record.value));
        }
    }
}

fn boards(world: &mut World<GemTd>) -> impl Iterator<Item = (usize, &mut Board)> {
    let parts = world.parts_mut().iter_mut().enumerate();
    parts.filter_map(
        |(index, part)| if let Part::Board(board) = part { Some((index, board)) } else { None },
    )
}

fn push<T: Value>(pool: &mut Pool<T>, record: T) {
    assert!(pool.try_push(record).is_ok(), "it was in the pool before");
}

impl Competitor for Bevy {
    fn frame(&mut self, late: &Inputs) -> Duration {
        let ecs = self.app.world_mut();
        ecs.resource_mut::<ConfirmedFrameCount>().0 =
            ecs.resource::<RollbackFrameCount>().0 - DEPTH as i32;
        let mut time = Duration::ZERO;
        if *late != IDLE {
            time += self.load()
                + self.advance(late)
                + (1..DEPTH).map(|_| self.advance(&IDLE)).sum::<Duration>();
        }
        time + self.advance(&IDLE)
    }

    fn world(&self) -> &World<GemTd> {
        &self.world
    }
}
