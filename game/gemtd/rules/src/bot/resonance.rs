//! How a bot that plans ahead makes its gems work together.

use super::Player;
use crate::GemTd;
use crate::map::Cell;
use crate::state::{Board, Tower};

impl Player {
    /// What a tower adds to the bot's strongest ones by resonance, in place of whatever stands on its
    /// cell.
    pub(super) fn support(&self, game: &GemTd, board: &Board, tower: &Tower) -> u64 {
        let rules = game.rules();
        let Some(resonance) = rules.resonance.as_ref().filter(|_| self.style.plans_ahead) else {
            return 0;
        };
        let gain = |other: &Tower| {
            other.resonant_gems(rules, std::slice::from_ref(tower)).next()?;
            let is_lent_by = |third: &Tower| {
                third.cell != tower.cell
                    && third.gem == tower.gem
                    && other.resonant_gems(rules, std::slice::from_ref(third)).next().is_some()
            };
            let others = other.resonance_percent(rules, &board.towers);
            let gain = self
                .value(game, board, other)
                .saturating_mul(resonance.damage_percent.get().into())
                / u64::from(100 + others);
            (!board.towers.iter().any(is_lent_by)).then_some(gain)
        };
        let near = self.strongest.iter().filter(|cell| is_beside(game, **cell, tower.cell));
        let near = near.filter_map(|&cell| Some(&board.towers[board.tower_at(cell)?]));
        near.filter_map(gain).fold(0, u64::saturating_add)
    }

    /// Whether a gem on that cell could resonate with one of the bot's strongest towers.
    pub(super) fn is_supporting(&self, game: &GemTd, cell: Cell) -> bool {
        self.style.plans_ahead && self.strongest.iter().any(|&it| is_beside(game, it, cell))
    }
}

fn is_beside(game: &GemTd, a: Cell, b: Cell) -> bool {
    let resonance = game.rules().resonance.as_ref();
    a != b && resonance.is_some_and(|it| a.centre().is_within(it.radius_cells.fx(), b.centre()))
}
