//! Where the lantern's light falls. Walls cast shadows with soft edges.

use std::f32::consts::TAU;

use gemlock_descent::{Tile, Tiles};
use gemlock_renderer::{Vec2, vec2};

const RAYS: usize = 720;
/// The longest that a ray can be, in tiles.
const MAX_RAY_TILES: f32 = 20.0;

pub(super) struct Lantern {
    pub(super) at: Vec2,
    pub(super) reach: f32,
    /// How far each ray gets before a wall.
    rays: [f32; RAYS],
}

impl Lantern {
    pub(super) fn new(floor: &Tiles, at: Vec2, reach: f32) -> Self {
        Self {
            at,
            reach,
            rays: std::array::from_fn(|ray| {
                cast(floor, at, Vec2::from_angle(TAU * (ray as f32 + 0.5) / RAYS as f32))
            }),
        }
    }

    /// How much of a point is in line of sight, from 0 to 1. Light enters a wall by `depth` tiles.
    pub(super) fn exposure(&self, point: Vec2, depth: f32) -> f32 {
        let offset = point - self.at;
        let (ray, length) = (
            (offset.to_angle().rem_euclid(TAU) / TAU * RAYS as f32) as usize + RAYS,
            offset.length(),
        );
        let taps = [ray - 4, ray - 2, ray, ray + 2, ray + 4]
            .map(|ray| ((self.rays[ray % RAYS] + depth - length) * 3.0).clamp(0.0, 1.0));
        taps.iter().sum::<f32>() / 5.0
    }

    /// How bright a point is, from 0 to 1.
    pub(super) fn light(&self, point: Vec2, depth: f32) -> f32 {
        let near = (1.0 - point.distance(self.at) / self.reach).max(0.0);
        if near > 0.0 { near.powf(0.8) * self.exposure(point, depth) } else { 0.0 }
    }
}

/// The distance from `from` to the first wall in `direction`, found by stepping from one tile
/// boundary to the next.
fn cast(floor: &Tiles, from: Vec2, direction: Vec2) -> f32 {
    let (mut tile, mut length) = (from.floor(), 0.0);
    while length < MAX_RAY_TILES
        && tile.min_element() >= 0.0
        && floor.has(Tile { x: tile.x as u8, y: tile.y as u8 })
    {
        let sides = (tile + direction.signum().max(Vec2::ZERO) - from) / direction;
        length = sides.min_element();
        tile +=
            direction.signum() * if sides.x < sides.y { vec2(1.0, 0.0) } else { vec2(0.0, 1.0) };
    }
    length
}

#[cfg(test)]
mod tests {
    use gemlock_core::Setup;
    use gemlock_descent::Descent;
    use gemlock_descent::sandbox::Sandbox;

    use super::*;

    #[test]
    fn light_fades_with_distance_and_ends_at_a_wall() {
        let mut trial = Sandbox::new(&Setup::new::<Descent>("raid", 1, 1).unwrap()).unwrap();
        trial.make_empty_hall();
        let lantern = Lantern::new(&trial.camp().floor, vec2(60.5, 30.5), 8.0);
        let [near, far, beyond, behind] =
            [59.5, 54.5, 52.0, 64.5].map(|x| lantern.light(vec2(x, 30.5), 0.3));
        assert!(near > 0.85 && (0.2..0.5).contains(&far));
        assert_eq!([beyond, behind], [0.0; 2]);
    }
}
