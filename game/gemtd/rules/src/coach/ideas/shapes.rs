//! Recipes whose parts were among the round's gems, but did not lie in their shape.

use super::{Appraiser, Plan, Trial, best_first};
use crate::map::Cell;
use crate::ruleset::{RecipeSource, Special};
use crate::state::{Board, Tower};
use crate::{Combination, Command, Pattern, work};

/// How many ways to lay each recipe are offered.
const WAYS: usize = 2;

pub(super) fn missed_recipes(appraiser: &mut Appraiser<'_>, trial: &Trial) -> Vec<Plan> {
    let (rules, drafted) = (appraiser.game.rules(), &trial.drafted);
    if rules.combine.recipes_from != RecipeSource::Round {
        return Vec::new();
    }
    let (sites, path) = (trial.plan.sites(), appraiser.path());
    let mut ideas = Vec::new();
    for (recipe, _, special) in rules.specials.iter() {
        let Some(parts) = parts_of(special, drafted) else { continue };
        let mut shapes = shapes_at(special, &sites);
        appraiser.work += work::RANK * (shapes.len() * path.len());
        shapes.retain(|cells| cells.iter().all(|it| sites.contains(it) || appraiser.is_free(*it)));
        // The fewer walls move, and the fewer of them on to the path, the more of the maze is kept.
        shapes.sort_by_cached_key(|cells| {
            let new = cells.iter().filter(|cell| !sites.contains(cell));
            new.map(|cell| if path.contains(cell) { 3 } else { 2 }).sum::<u32>()
        });
        for (way, cells) in shapes.iter().take(WAYS).enumerate() {
            let mut board = drafted.clone();
            let plan = lay(&trial.plan, &mut board, &parts, cells);
            let offer = |&at: &usize| board.offer(rules, at, Combination::Recipe(recipe)).ok();
            let offers = parts.iter().filter_map(offer);
            let results = offers.map(|it| (appraiser.value(&it.result), it.result.cell));
            if let Some((value, at)) = results.max() {
                ideas.push((value >> way, plan.combining_first([Command::Craft { at, recipe }])));
            }
        }
    }
    best_first(ideas)
}

/// The indices of the best of the round's gems that make a recipe.
fn parts_of(special: &Special, board: &Board) -> Option<Vec<usize>> {
    let mut wanted: Vec<_> = special.parts.iter().collect();
    wanted.sort_by_key(|part| std::cmp::Reverse(part.quality));
    let mut parts = Vec::new();
    for part in wanted {
        let suits = |(index, gem): &(usize, &Tower)| {
            !parts.contains(index) && gem.gem == part.gem && gem.quality.get() >= part.quality
        };
        parts.push(board.fresh_gems().filter(suits).max_by_key(|(_, gem)| gem.quality.get())?.0);
    }
    Some(parts)
}

/// Sets of cells in a recipe's shape, each with at least one of `sites`.
fn shapes_at(special: &Special, sites: &[Cell]) -> Vec<Vec<Cell>> {
    let count = special.parts.len();
    let lines = [(1, 0), (0, 1), (1, 1), (1, -1)]
        .map(|(dx, dy)| (0..count as i32).map(|step| (step * dx, step * dy)).collect::<Vec<_>>());
    let blocks = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
        .map(|(dx, dy)| vec![(0, 0), (dx, 0), (0, dy), (dx, dy), (2 * dx, 0)]);
    let cross = vec![(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)];

    let mut shapes = Vec::new();
    if special.shape == Pattern::Touching {
        for choice in (0_u32..1 << sites.len()).filter(|it| it.count_ones() as usize == count) {
            let chosen = sites.iter().enumerate().filter(|(bit, _)| choice >> bit & 1 == 1);
            shapes.push(chosen.map(|(_, &cell)| cell).collect());
        }
    }
    for offsets in lines.iter().chain(&blocks).chain([&cross]).filter_map(|it| it.get(..count)) {
        for (site, &(x, y)) in
            sites.iter().flat_map(|site| offsets.iter().map(move |it| (site, it)))
        {
            let cells = offsets.iter().map(|&(dx, dy)| site.offset(dx - x, dy - y));
            shapes.extend(cells.collect::<Option<Vec<_>>>());
        }
    }
    shapes.retain_mut(|cells: &mut Vec<Cell>| special.shape.fits(cells));
    shapes.sort_unstable();
    shapes.dedup();
    shapes
}

/// Moves the parts on to the cells, in the plan and on the board. A part that lies there stays, and
/// another gem that is in the way takes the cell that the part leaves.
fn lay(plan: &Plan, board: &mut Board, parts: &[usize], cells: &[Cell]) -> Plan {
    let mut plan = plan.clone();
    for &to in cells {
        let holder = board.tower_at(to);
        let stray = parts.iter().copied().find(|&part| !cells.contains(&board.towers[part].cell));
        let Some(part) = stray.filter(|_| holder.is_none_or(|it| !parts.contains(&it))) else {
            continue;
        };
        let from = std::mem::replace(&mut board.towers[part].cell, to);
        if let Some(holder) = holder {
            board.towers[holder].cell = from;
        }
        plan = plan.moving(from, to);
    }
    plan
}
