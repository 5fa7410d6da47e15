//! Validates a state that was loaded from a file or a peer, before it is stepped.

use crate::GemTd;
use crate::map::PathFinder;
use crate::state::{Arena, Board, Part};

pub(crate) fn check(game: &GemTd, part: &Part) -> Result<(), String> {
    match part {
        Part::Arena(arena) => check_arena(game, arena),
        Part::Board(board) => check_board(game, board),
    }
    .map_err(str::to_owned)
}

type CheckResult = Result<(), &'static str>;

fn require(holds: bool, problem: &'static str) -> CheckResult {
    if holds { Ok(()) } else { Err(problem) }
}

fn check_round(game: &GemTd, round: u8) -> CheckResult {
    require((1..=game.rules().last_wave()).contains(&round), "a round that the ruleset lacks")
}

fn check_arena(game: &GemTd, arena: &Arena) -> CheckResult {
    check_round(game, arena.round.round)?;
    let has_seat = |seat: gemlock_core::Seat| seat.index() < game.players();
    require(arena.round.living_seats().all(has_seat), "a living seat that the match lacks")?;
    let mut ring = arena.round.ring;
    ring.sort_unstable();
    require(ring.iter().zip(0..).all(|(seat, n)| seat.0 == n), "a ring that misses a seat")
}

fn check_board(game: &GemTd, board: &Board) -> CheckResult {
    let (rules, layout) = (game.rules(), game.layout());
    check_round(game, board.player.round)?;
    require(board.turrets.len() == board.towers.len(), "not one turret a tower")?;
    let mut recipes = board.towers.iter().filter_map(|tower| tower.recipe());
    require(recipes.all(|recipe| rules.specials.get(recipe).is_some()), "an unknown special")?;
    let mut kinds = board.creeps.iter().map(|creep| creep.kind);
    require(kinds.all(|kind| rules.creeps.get(kind).is_some()), "an unknown kind of creep")?;

    let mut walls = layout.terrain().clone();
    let stones = board.stones.iter().map(|stone| stone.cell);
    for cell in board.towers.iter().map(|tower| tower.cell).chain(stones) {
        require(walls.is_free(cell), "a tower or stone off the board, or on another")?;
        walls.set_blocked(cell, true);
    }
    require(PathFinder::new(&walls).connects(&walls, layout.points()), "a blocked route")
}
