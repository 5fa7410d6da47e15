//! Moves each game's records to Bevy's entities and back.

use bytemuck::{Pod, bytes_of, pod_collect_to_vec};
use gemlock_core::{Body, Game, Pool, Value, World};
use gemlock_gemtd::GemTd;
use gemlock_gemtd::state::{Board, Creep, Part, Projectile, Tower, Turret};

use crate::{Ecs, Entities, Record, Rest, checksum};

fn of_bytes<T: Pod + Send + Sync>(record: &Record<T>) -> u64 {
    checksum(&[bytes_of(&record.value)])
}

/// Gem TD's towers, creeps and projectiles, in a list for each board.
pub(crate) struct Boards;

impl Entities<GemTd> for Boards {
    fn register(&self, ecs: &mut Ecs) {
        ecs.register::<(Tower, Turret)>(|Record { value, .. }| {
            checksum(&[bytes_of(&value.0), bytes_of(&value.1)])
        });
        ecs.register::<Creep>(of_bytes);
        ecs.register::<Projectile>(of_bytes);
    }

    fn scatter(&self, world: &mut World<GemTd>, ecs: &mut Ecs) -> Vec<u8> {
        let (whole, all) = (world.image(), boards(world));
        let armed = |board: &Board| -> Vec<_> {
            board.towers.iter().copied().zip(board.turrets.iter().copied()).collect()
        };
        ecs.scatter(all.iter().map(|board| armed(board)).collect());
        ecs.scatter(all.iter().map(|board| board.creeps.to_vec()).collect());
        ecs.scatter(all.iter().map(|board| board.projectiles.to_vec()).collect());
        for board in all {
            board.towers.clear();
            board.turrets.clear();
            board.creeps.clear();
            board.projectiles.clear();
        }
        let rest = world.image();
        world.load(world.frame(), &whole).expect("it is this world's image");
        rest
    }

    fn gather(&self, world: &mut World<GemTd>, ecs: &mut Ecs, Rest(frame, image): Rest) {
        world.load(frame, &image).expect("it is this world's image");
        let mut all = boards(world);
        for Record { list, value: (tower, turret), .. } in ecs.gather::<(Tower, Turret)>() {
            push(&mut all[list].towers, tower);
            push(&mut all[list].turrets, turret);
        }
        for Record { list, value, .. } in ecs.gather() {
            push(&mut all[list].creeps, value);
        }
        for Record { list, value, .. } in ecs.gather() {
            push(&mut all[list].projectiles, value);
        }
    }
}

fn boards(world: &mut World<GemTd>) -> Vec<&mut Board> {
    let parts = world.parts_mut().iter_mut();
    parts
        .filter_map(|part| if let Part::Board(board) = part { Some(board) } else { None })
        .collect()
}

fn push<T: Value>(pool: &mut Pool<T>, record: T) {
    assert!(pool.try_push(record).is_ok(), "it was in the pool before");
}

/// The bodies of a space that comes first in a game's image, after their count.
pub(crate) struct Bodies;

const COUNT_BYTES: usize = size_of::<u32>();

impl<G: Game> Entities<G> for Bodies {
    fn register(&self, ecs: &mut Ecs) {
        ecs.register::<Body>(of_bytes);
    }

    fn scatter(&self, world: &mut World<G>, ecs: &mut Ecs) -> Vec<u8> {
        let mut image = world.image();
        let count = u32::from_le_bytes(*image.first_chunk().expect("it starts with a count"));
        let bodies = image.drain(COUNT_BYTES..COUNT_BYTES + count as usize * size_of::<Body>());
        ecs.scatter::<Body>(vec![pod_collect_to_vec(bodies.as_slice())]);
        drop(bodies);
        image
    }

    fn gather(&self, world: &mut World<G>, ecs: &mut Ecs, Rest(frame, mut image): Rest) {
        let bodies = ecs.gather::<Body>();
        let bytes = bodies.iter().flat_map(|record| bytes_of(&record.value)).copied();
        image.splice(COUNT_BYTES..COUNT_BYTES, bytes);
        world.load(frame, &image).expect("it is this world's image");
    }
}
