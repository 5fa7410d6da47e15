//! A floor's geometry: generation, line of sight, collision and path finding.

use bytemuck::{Pod, Zeroable};
use gemlock_core::{Fx, Rng, Value, Vec2, records};

/// The tiles along a floor's side.
pub const SIDE: usize = 64;

/// The side of a plot, in tiles. The floor is a grid of plots, each with at most one room.
const PLOT: u8 = 16;
const PLOTS: u8 = SIDE as u8 / PLOT;
/// The chance of a corridor between two neighbouring rooms that are joined already.
const LOOP_PERCENT: u32 = 16;
/// Half the width of an operative or a creature, for collisions.
const BODY_RADIUS: Fx = Fx::from_bits(19_660);
const SIDES: [(i8, i8); 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];

records! {
    /// A square of the floor, from the top left. Tile (0, 0) holds the points from 0 up to 1.
    Tile {
        /// The column.
        x: u8,
        /// The row.
        y: u8,
    }
}

/// A set of tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable, Value)]
#[repr(C)]
pub struct Tiles {
    rows: [u64; SIDE],
}

/// How many steps each tile is from a goal. The result is cached until the floor or the goal
/// changes.
pub struct Distances {
    key: (Tiles, Tile),
    steps: Box<[[u16; SIDE]; SIDE]>,
    queue: Vec<Tile>,
}

impl Tile {
    /// The tile that contains a point.
    pub fn holding(point: Vec2) -> Self {
        let [x, y] = [point.x, point.y].map(|along| u8::try_from(along.floor()).unwrap_or(u8::MAX));
        Self { x, y }
    }

    /// The tile's centre.
    pub fn middle(self) -> Vec2 {
        Vec2::new(Fx::from_int(self.x.into()) + Fx::HALF, Fx::from_int(self.y.into()) + Fx::HALF)
    }

    /// The tile at an offset from this one. It may lie outside the floor.
    pub(crate) fn shifted(self, (right, down): (i8, i8)) -> Self {
        Self { x: self.x.wrapping_add_signed(right), y: self.y.wrapping_add_signed(down) }
    }

    /// The tiles within `reach` columns and rows of this one.
    pub fn around(self, reach: i8) -> impl Iterator<Item = Self> {
        (-reach..=reach)
            .flat_map(move |down| (-reach..=reach).map(move |right| self.shifted((right, down))))
    }
}

impl Tiles {
    /// No tile at all.
    pub(crate) const NONE: Self = Self { rows: [0; SIDE] };

    /// Whether it holds a tile.
    #[inline]
    pub fn has(&self, Tile { x, y }: Tile) -> bool {
        self.rows.get(usize::from(y)).is_some_and(|row| row.unbounded_shr(x.into()) & 1 == 1)
    }

    /// Its tiles, row by row.
    pub fn iter(&self) -> impl Iterator<Item = Tile> + Clone {
        (0..SIDE as u8)
            .flat_map(|y| (0..SIDE as u8).map(move |x| Tile { x, y }))
            .filter(|&tile| self.has(tile))
    }

    /// Whether the straight line between two points stays on its tiles, sampled four times per
    /// tile.
    pub fn joins(&self, from: Vec2, to: Vec2) -> bool {
        let way = to - from;
        let samples = (way.x.abs().max(way.y.abs()).floor().min(SIDE as i32) + 1) * 4;
        (1..samples).all(|sample| {
            self.has(Tile::holding(from + way * Fx::ratio(sample.into(), samples.into())))
        })
    }

    pub(crate) fn set(&mut self, Tile { x, y }: Tile, is_in: bool) {
        if let Some(row) = self.rows.get_mut(usize::from(y)) {
            let bit = 1_u64.unbounded_shl(x.into());
            *row = if is_in { *row | bit } else { *row & !bit };
        }
    }

    /// The position after moving by `step`, sliding along any wall.
    pub(crate) fn slide(&self, from: Vec2, step: Vec2) -> Vec2 {
        let corners = [
            (BODY_RADIUS, BODY_RADIUS),
            (BODY_RADIUS, -BODY_RADIUS),
            (-BODY_RADIUS, BODY_RADIUS),
            (-BODY_RADIUS, -BODY_RADIUS),
        ];
        let fits = |at: &Vec2| {
            corners.iter().all(|&(x, y)| self.has(Tile::holding(*at + Vec2::new(x, y))))
        };
        let parts = [Vec2::new(step.x, Fx::ZERO), Vec2::new(Fx::ZERO, step.y)];
        parts.into_iter().fold(from, |at, part| Some(at + part).filter(fits).unwrap_or(at))
    }

    /// Like `slide`, but a step straight into a wall turns aside if there is an opening within a
    /// tile.
    pub(crate) fn slip(&self, from: Vec2, step: Vec2) -> Vec2 {
        let (ahead, length) = (self.slide(from, step), step.length());
        let way = step.normalised();
        let is_gap = |side: &Vec2| {
            [*side, *side + way].into_iter().all(|offset| self.has(Tile::holding(from + offset)))
        };
        let sides = [Vec2::new(-way.y, way.x), Vec2::new(way.y, -way.x)];
        let is_stuck = ahead == from && (step.x == Fx::ZERO || step.y == Fx::ZERO);
        sides
            .into_iter()
            .find(|side| is_stuck && is_gap(side))
            .map_or(ahead, |side| self.slide(from, side * length))
    }

    /// Generates a floor of `rooms` rooms, and the tile where the squad arrives. A random walk
    /// joins the rooms, so most lie along one path.
    pub(crate) fn build(rooms: u32, rng: &mut Rng) -> (Self, Tile) {
        let mut floor = Self::NONE;
        let mut middles = [[None; PLOTS as usize]; PLOTS as usize];
        let first = Tile { x: rng.below(PLOTS.into()) as u8, y: rng.below(PLOTS.into()) as u8 };
        let start = floor.dig_room(first, rng);
        let mut trail = [first; (PLOTS * PLOTS) as usize];
        let mut length = 1;
        middles[usize::from(first.y)][usize::from(first.x)] = Some(start);
        let middle_of = |middles: &[[Option<Tile>; PLOTS as usize]], plot: Tile| {
            *middles.get(usize::from(plot.y))?.get(usize::from(plot.x))?
        };
        let is_on_floor = |plot: Tile| plot.x < PLOTS && plot.y < PLOTS;
        let mut dug = 1;
        while dug < rooms && length > 0 {
            let last = trail[length - 1];
            let mut sides = SIDES;
            rng.shuffle(&mut sides);
            let Some(plot) = sides
                .map(|side| last.shifted(side))
                .into_iter()
                .find(|&plot| is_on_floor(plot) && middle_of(&middles, plot).is_none())
            else {
                length -= 1;
                continue;
            };
            let middle = floor.dig_room(plot, rng);
            for other in sides.map(|side| plot.shifted(side)) {
                // The roll is made for an empty plot too. Replays depend on the order of the rolls.
                if is_on_floor(other)
                    && (other == last || rng.chance(LOOP_PERCENT))
                    && let Some(to) = middle_of(&middles, other)
                {
                    floor.dig_corridor(middle, to);
                }
            }
            middles[usize::from(plot.y)][usize::from(plot.x)] = Some(middle);
            trail[length] = plot;
            length += 1;
            dug += 1;
        }
        (floor, start)
    }

    fn dig_room(&mut self, plot: Tile, rng: &mut Rng) -> Tile {
        let [(left, width), (top, height)] = [plot.x, plot.y].map(|plot| {
            let size = 6 + rng.below(7) as u8;
            (plot * PLOT + 1 + rng.below((PLOT - 1 - size).into()) as u8, size)
        });
        let [right, bottom] = [left + width - 1, top + height - 1];
        self.dig(Tile { x: left, y: top }, Tile { x: right, y: bottom });
        if width.min(height) >= 8 && rng.chance(75) {
            for (x, y) in [
                (left + 2, top + 2),
                (right - 2, top + 2),
                (left + 2, bottom - 2),
                (right - 2, bottom - 2),
            ] {
                self.set(Tile { x, y }, false);
            }
        }
        Tile { x: left + width / 2, y: top + height / 2 }
    }

    /// Digs a corridor two tiles wide, with one bend.
    fn dig_corridor(&mut self, from: Tile, to: Tile) {
        let bend = Tile { x: to.x, y: from.y };
        for end in [from, to] {
            let corner = Tile { x: end.x.min(bend.x), y: end.y.min(bend.y) };
            self.dig(corner.shifted((-1, -1)), Tile { x: end.x.max(bend.x), y: end.y.max(bend.y) });
        }
    }

    pub(crate) fn dig(&mut self, first: Tile, last: Tile) {
        (first.y..=last.y)
            .for_each(|y| (first.x..=last.x).for_each(|x| self.set(Tile { x, y }, true)));
    }
}

impl Default for Distances {
    fn default() -> Self {
        Self {
            key: (Tiles::NONE, Tile::default()),
            steps: Box::new([[u16::MAX; SIDE]; SIDE]),
            queue: Vec::with_capacity(SIDE * SIDE),
        }
    }
}

impl Distances {
    /// Runs a breadth-first search from `goal`, unless the result is cached. Returns the number of
    /// tiles searched.
    pub fn refresh(&mut self, floor: &Tiles, goal: Tile) -> usize {
        if (&self.key.0, self.key.1) == (floor, goal) {
            return 0;
        }
        self.key = (*floor, goal);
        *self.steps = [[u16::MAX; SIDE]; SIDE];
        self.queue.clear();
        self.reach(goal, 0);
        let mut next = 0;
        while let Some(&tile) = self.queue.get(next) {
            SIDES.into_iter().for_each(|side| self.reach(tile.shifted(side), self.of(tile) + 1));
            next += 1;
        }
        next
    }

    /// The steps from a tile to the goal, or `u16::MAX` if it cannot be reached.
    pub(crate) fn of(&self, Tile { x, y }: Tile) -> u16 {
        self.steps
            .get(usize::from(y))
            .and_then(|row| row.get(usize::from(x)))
            .copied()
            .unwrap_or(u16::MAX)
    }

    /// Every tile that can be reached, the nearest first.
    pub(crate) fn reached(&self) -> &[Tile] {
        &self.queue
    }

    /// The middle of the next tile on the way to the goal. It cuts no corner.
    pub fn next(&self, from: Vec2) -> Vec2 {
        let (here, floor) = (Tile::holding(from), &self.key.0);
        let is_clear =
            |to: &Tile| floor.has(Tile { x: to.x, ..here }) && floor.has(Tile { y: to.y, ..here });
        here.around(1).filter(is_clear).min_by_key(|&tile| self.of(tile)).unwrap_or(here).middle()
    }

    /// The farthest tile, and one two steps beside it.
    pub(crate) fn exits(&self) -> [Tile; 2] {
        let far = self.queue.last().copied().unwrap_or_default();
        let is_open = |&(x, y): &(i8, i8)| {
            (1..=2).all(|steps| self.key.0.has(far.shifted((x * steps, y * steps))))
        };
        [far, SIDES.into_iter().find(is_open).map_or(far, |(x, y)| far.shifted((2 * x, 2 * y)))]
    }

    fn reach(&mut self, tile: Tile, steps: u16) {
        if self.key.0.has(tile) && self.of(tile) == u16::MAX {
            self.steps[usize::from(tile.y)][usize::from(tile.x)] = steps;
            self.queue.push(tile);
        }
    }
}
