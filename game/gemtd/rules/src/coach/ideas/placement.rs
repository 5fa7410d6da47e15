//! Other cells for the round's gems.

use super::{Appraiser, Plan, Trial, best_first};
use crate::map::Cell;
use crate::state::Tower;
use crate::{Command, Gold};

/// How many cells of the path are tried as a new wall.
const WALL_SITES: usize = 24;
/// How many of the round's towers are tried on better cells.
const MOVED_TOWERS: usize = 2;

/// Walls that send the creeps a longer way past the towers: a stone that the hero has left, or else
/// the gem that is missed least where it lies.
pub(super) fn longer_mazes(appraiser: &mut Appraiser<'_>, trial: &Trial) -> Vec<Plan> {
    let plan = &trial.plan;
    let present = appraiser.has_ground_leaks().then(|| appraiser.value_of_maze(None, None));
    let Some(present) = present.flatten() else { return Vec::new() };
    let mut spare = None;
    if trial.ready.hero.stones == 0 {
        let without = |site: Cell| {
            let own = tower_on(trial, site).map_or(0, |tower| appraiser.value(&tower));
            let rest = appraiser.value_of_maze(None, Some(site))?;
            let is_part = tower_on(trial, site).is_none_or(|tower| tower.recipe().is_some());
            let crafts = plan.combining.iter().any(|it| matches!(it, Command::Craft { .. }));
            Some(((!(is_part && crafts), rest.saturating_sub(own / 2)), site))
        };
        spare = best_first(plan.sites().into_iter().filter_map(without).collect()).first().copied();
    }
    let mut walls = Vec::new();
    for cell in narrow_places(appraiser) {
        let value = appraiser.value_of_maze(Some(cell), spare);
        walls.extend(value.filter(|&value| value > present).map(|value| (value, cell)));
    }
    // Cells of one corridor give the same detour, and one of them is enough.
    walls.sort_by_key(|&(value, _)| value);
    walls.dedup_by_key(|&mut (value, _)| value);
    let wall = |cell| match spare {
        Some(site) => plan.moving(site, cell),
        None => {
            Plan { layout: [&plan.layout, &[Command::LayStone(cell)][..]].concat(), ..plan.clone() }
        }
    };
    best_first(walls).into_iter().map(wall).collect()
}

/// The cells of the path where a wall is likeliest to force a detour: those that join most walls that
/// do not touch yet, and are crossed most often.
fn narrow_places(appraiser: &Appraiser<'_>) -> Vec<Cell> {
    const AROUND: [(i32, i32); 8] =
        [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];
    let mut path = appraiser.path();
    path.retain(|&cell| appraiser.is_free(cell));
    path.sort_unstable();
    let rate = |crossings: &[Cell]| {
        let cell = crossings[0];
        let is_wall = AROUND
            .map(|(dx, dy)| cell.offset(dx, dy).is_none_or(|it| !appraiser.walls.is_free(it)));
        let walls = (0..8).filter(|&side| is_wall[side] && !is_wall[(side + 1) % 8]).count();
        ((walls.min(2), crossings.len()), cell)
    };
    let mut cells = best_first(path.chunk_by(Cell::eq).map(rate).collect());
    cells.truncate(WALL_SITES);
    cells
}

/// The round's best towers, on the free cell or the old stone where they would deal most.
pub(super) fn better_sites(appraiser: &mut Appraiser<'_>, trial: &Trial) -> Vec<Plan> {
    let Trial { plan, drafted, .. } = trial;
    let (path, sites) = (appraiser.path(), plan.sites());
    let can_clear =
        drafted.player.gold >= Gold(appraiser.game.rules().combine.stone_removal_gold.get());
    let stones = drafted.stones.iter().filter(|it| can_clear && it.round < drafted.player.round);
    let free = appraiser.walls.cells().filter(|it| appraiser.is_free(*it) && !path.contains(it));
    let cells: Vec<_> = free.chain(stones.map(|stone| stone.cell)).collect();

    let mut towers = appraiser.ranked(&trial.ready);
    towers.retain(|(_, tower)| sites.contains(&tower.cell) && tower.recipe().is_none());
    let weakest = sites.iter().copied().find(|&site| tower_on(trial, site).is_none());
    let weakest = weakest.or(towers.last().map(|(_, tower)| tower.cell));
    let mut plans = Vec::new();
    for &(present, tower) in towers.iter().take(MOVED_TOWERS) {
        let values = cells.iter().map(|&cell| (appraiser.value(&Tower { cell, ..tower }), cell));
        let Some((_, cell)) = values.max().filter(|&(value, _)| value > present) else { continue };
        let moved = plan.moving(tower.cell, cell);
        // The maze may need a wall where the tower stood more than where the weakest gem does.
        let filled = weakest.filter(|&it| it != tower.cell).map(|it| moved.moving(it, tower.cell));
        plans.extend([moved].into_iter().chain(filled));
    }
    plans
}

/// Two of the round's gems in each other's places, which leaves the maze as it is.
pub(super) fn swaps(appraiser: &mut Appraiser<'_>, trial: &Trial) -> Vec<Plan> {
    let sites = trial.plan.sites();
    let mut value = |gem: Cell, cell: Cell| {
        tower_on(trial, gem)
            .map_or(0, |tower| i128::from(appraiser.value(&Tower { cell, ..tower })))
    };
    let mut ideas = Vec::new();
    for (index, &one) in sites.iter().enumerate() {
        for &other in &sites[..index] {
            let gain =
                value(one, other) + value(other, one) - value(one, one) - value(other, other);
            ideas.extend((gain > 0).then(|| (gain, trial.plan.moving(one, other))));
        }
    }
    best_first(ideas)
}

/// The tower that fights on a cell. A gem that has turned to stone leaves none.
fn tower_on(trial: &Trial, cell: Cell) -> Option<Tower> {
    trial.ready.tower_at(cell).map(|index| trial.ready.towers[index])
}
