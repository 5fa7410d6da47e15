//! How a bot uses the meteor and its towers' active abilities during a wave.

use gemlock_core::{Fx, World};

use super::Player;
use crate::map::Cell;
use crate::state::{Board, Creep};
use crate::{Command, GemTd, Talent};

/// Abilities are saved for creeps that have covered this share of their route.
const DANGER_PERCENT: u32 = 45;

impl Player {
    pub(super) fn defend(&mut self, world: &World<GemTd>, board: &Board) -> Option<Command> {
        let (game, rules, now) = (world.game(), world.game().rules(), world.frame());
        if !self.style.uses_abilities || self.blunders() {
            return None;
        }
        self.cache.refresh(game, board);
        let is_dangerous = |creep: &&Creep| {
            let route = self.cache.route(rules.creeps[creep.kind].flying);
            creep.progress > route.length().percent(DANGER_PERCENT)
        };
        let dangerous = board.creeps.iter().filter(is_dangerous);
        let dangerous: Vec<_> =
            dangerous.map(|c| (self.cache.position(rules, c), c.health)).collect();
        let health_near = |cell: Cell, radius: Fx| {
            let near =
                dangerous.iter().filter(|(position, _)| cell.centre().is_within(radius, *position));
            near.map(|&(_, health)| u64::from(health)).sum::<u64>()
        };
        let cells = dangerous.iter().map(|&(position, _)| Cell::holding(position));
        let densest =
            cells.max_by_key(|&cell| health_near(cell, rules.hero.meteor_radius_cells.fx()))?;
        if board.hero.rank(Talent::Meteor) > 0 && now >= board.hero.meteor_at {
            return Some(Command::Meteor(densest));
        }

        // An active ability is worth its gold only on a strong tower that has at least one creep's
        // full health in range.
        let creep_health = u64::from(game.wave_health(board.player.round));
        let useful = board.towers.iter().zip(self.cache.stats()).enumerate().filter(
            |(at, (tower, stats))| {
                board
                    .ready_active(rules, *at, now)
                    .is_ok_and(|a| a.gold.get() <= board.player.gold.0)
                    && health_near(tower.cell, stats.range) >= creep_health
                    && u64::from(stats.damage) * 50 >= creep_health
            },
        );
        useful
            .max_by_key(|(_, (_, stats))| stats.damage)
            .map(|(_, (t, _))| Command::Activate(t.cell))
    }
}
