//! Designs a maze for any layout.
//!
//! Spokes run from a hub to the edge and separate each route point from the next, so that every leg
//! has to cross the hub. Rings around the hub, each with one gap a sector, then wind every leg in
//! and out again. The rings are diamonds: creeps cannot cut corners, so a diagonal wall holds them
//! as well as a straight one with half the cells for the same length of path.

use gemlock_core::{Fx, Rng};

use super::Mazing;
use crate::map::{Cell, Grid, Layout, PathFinder, Route};

/// The least distance between two rings that leaves a corridor between them.
const RING_SPACING: i32 = 3;

/// A quarter turn. Angles are measured as the distance along a diamond's outline.
const QUARTER: i32 = 1024;
const TURN: i32 = 4 * QUARTER;

/// The placeholder for the spokes in a build order, whose other entries are ring numbers.
const SPOKES: i32 = 0;

/// A candidate is judged by how much of the route passes its hub once so many walls stand, each with
/// a weight. Most matches end before a maze is complete.
const STAGES: [(usize, usize); 5] = [(0, 3), (20, 3), (40, 3), (65, 3), (usize::MAX, 1)];

/// How far from the hub the route counts as passing it.
const HUB_REACH: Fx = Fx::from_int(7);

/// A maze's walls in the order of building. An expert rings the hub first, so that its first gems
/// stand where creeps will always pass.
pub fn blueprint(layout: &Layout, mazing: Mazing, rng: &mut Rng) -> Vec<Cell> {
    let (attempts, order): (_, &[i32]) = match mazing {
        Mazing::Never => return Vec::new(),
        Mazing::Plain => (2, &[SPOKES, 2]),
        Mazing::Expert => (16, &[1, SPOKES, 2, 3, 4]),
    };
    let mut finder = PathFinder::new(layout.terrain());
    let mut route = Route::with_capacity(layout.terrain(), layout.points().len());
    let mut best = (0, Vec::new());
    for _ in 0..attempts {
        let hub = choose_hub(layout, rng);
        let walls = layout.terrain().clone();
        let mut candidate =
            Candidate { layout, finder: &mut finder, walls, hub, cells: Vec::new() };
        let spokes = candidate.choose_spokes(rng);
        let mut in_order = spokes.clone();
        rng.shuffle(&mut in_order);
        in_order.iter().for_each(|&angle| candidate.add_spoke(angle));
        let flips: Vec<bool> = spokes.iter().map(|_| rng.chance(50)).collect();
        let mut spoke_cells = std::mem::take(&mut candidate.cells);
        for &ring in order {
            match ring {
                SPOKES => candidate.cells.append(&mut spoke_cells),
                _ => candidate.add_ring(ring, &spokes, &flips),
            }
        }

        let cells = candidate.cells;
        let mut walls = layout.terrain().clone();
        let mut score = 0;
        for (standing, weight) in STAGES {
            cells.iter().take(standing).for_each(|&cell| walls.set_blocked(cell, true));
            route.walk(&mut finder, &walls, layout.points());
            let steps = (0..route.length().floor()).map(|step| route.position(Fx::from_int(step)));
            score += weight * steps.filter(|&at| hub.centre().is_within(HUB_REACH, at)).count();
        }
        if score >= best.0 {
            best = (score, cells);
        }
    }
    best.1
}

/// A cell near the middle, among the half of those that is further from every route point.
fn choose_hub(layout: &Layout, rng: &mut Rng) -> Cell {
    let room = |cell: &Cell| layout.points().iter().map(|p| p.distance_squared(*cell)).min();
    let mut candidates = layout.centre_first()[..layout.centre_first().len().div_ceil(16)].to_vec();
    candidates.sort_by_key(|cell| std::cmp::Reverse(room(cell).unwrap_or(0).min(100)));
    candidates[rng.below(candidates.len().div_ceil(2) as u32) as usize]
}

struct Candidate<'a> {
    layout: &'a Layout,
    finder: &'a mut PathFinder,
    walls: Grid,
    hub: Cell,
    cells: Vec<Cell>,
}

impl Candidate<'_> {
    /// Starts with a spoke between every two route points, and drops those that no leg has to
    /// cross.
    fn choose_spokes(&self, rng: &mut Rng) -> Vec<i32> {
        let points: Vec<i32> = self.layout.points().iter().map(|&p| self.angle_of(p)).collect();
        let mut around = points.clone();
        around.sort_unstable();
        around.dedup();
        let gaps = around.iter().zip(around.iter().cycle().skip(1));
        let mut spokes: Vec<i32> = gaps
            .map(|(&from, &to)| {
                let span = (to - from - 1).rem_euclid(TURN) + 1;
                (from + span * (30 + rng.below(41) as i32) / 100) % TURN
            })
            .collect();
        let separated_legs = |spokes: &[i32]| {
            let sector =
                |angle| spokes.iter().filter(|&&s| s < angle).count() % spokes.len().max(1);
            points.windows(2).filter(|leg| sector(leg[0]) != sector(leg[1])).count()
        };
        rng.shuffle(&mut spokes);
        let most = separated_legs(&spokes);
        for index in (0..spokes.len()).rev() {
            let spoke = spokes.remove(index);
            if separated_legs(&spokes) < most {
                spokes.push(spoke);
            }
        }
        spokes.sort_unstable();
        spokes
    }

    fn add_spoke(&mut self, angle: i32) {
        let ray = (RING_SPACING..).map(|radius| self.cell_at(radius, angle * radius / QUARTER));
        let ray: Vec<Cell> =
            ray.map_while(|cell| cell.filter(|&c| self.walls.contains(c))).collect();
        let mut last: Option<Cell> = None;
        for (index, &cell) in ray.iter().enumerate() {
            // A wall that touches corner to corner already blocks creeps.
            if !last.zip(ray.get(index + 1)).is_some_and(|(last, next)| last.touches(*next)) {
                self.add(cell);
                last = Some(cell);
            }
        }
    }

    /// Fills each sector's arc from one end. The last cells would block the route, so they stay
    /// open, and neighbouring rings are filled from opposite ends.
    fn add_ring(&mut self, ring: i32, spokes: &[i32], flips: &[bool]) {
        let radius = ring * RING_SPACING;
        for (sector, &from) in spokes.iter().enumerate() {
            let to = spokes.get(sector + 1).copied().unwrap_or(spokes[0] + TURN);
            let mut arc: Vec<i32> = (from * radius / QUARTER..=to * radius / QUARTER).collect();
            if flips[sector] == (ring % 2 == 0) {
                arc.reverse();
            }
            for place in arc {
                if let Some(cell) = self.cell_at(radius, place) {
                    self.add(cell);
                }
            }
        }
    }

    fn add(&mut self, cell: Cell) {
        if self.layout.check_site(self.finder, &self.walls, cell).is_ok() {
            self.walls.set_blocked(cell, true);
            self.cells.push(cell);
        }
    }

    /// The cell `place` steps clockwise from the right-hand tip of a diamond around the hub.
    fn cell_at(&self, radius: i32, place: i32) -> Option<Cell> {
        let (along, back) = (place % radius, radius - place % radius);
        let (dx, dy) = [(back, along), (-along, back), (-back, -along), (along, -back)]
            [(place / radius % 4) as usize];
        self.hub.offset(dx, dy)
    }

    fn angle_of(&self, cell: Cell) -> i32 {
        let dx = i32::from(cell.x) - i32::from(self.hub.x);
        let dy = i32::from(cell.y) - i32::from(self.hub.y);
        let from_right = QUARTER - QUARTER * dx / (dx.abs() + dy.abs()).max(1);
        if dy >= 0 { from_right } else { (TURN - from_right) % TURN }
    }
}
