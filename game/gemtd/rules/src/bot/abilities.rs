//! How a bot uses its hero and its towers' active abilities during a wave.

use gemlock_core::{Choice, Frame, Fx, Vec2, World};

use super::Player;
use super::valuation::effective_dps;
use crate::map::Cell;
use crate::ruleset::Rules;
use crate::state::{Board, Creep};
use crate::{AuraKind, Command, GemTd};

/// Abilities are saved for creeps that have covered this share of their route.
const DANGER_PERCENT: u32 = 45;

/// A meteor that returns within a wave is dropped on creeps that have covered this share.
const STORM_PERCENT: u32 = 12;

/// The hero moves in a wave only if that puts this much more fire in its aura.
const MARCH_GAIN_PERCENT: u64 = 30;

impl Player {
    pub(super) fn defend(&mut self, world: &World<GemTd>, board: &Board) -> Option<Command> {
        let (game, rules, now) = (world.game(), world.game().rules(), world.frame());
        if !self.style.uses_abilities || self.blunders() {
            return None;
        }
        self.cache.refresh(game, board);
        (self.choose_meteor(game, board, now))
            .or_else(|| self.choose_march(rules, board, now))
            .or_else(|| self.choose_active(game, board, now))
    }

    /// The position and the health of each creep that has covered a share of its route.
    fn creeps_past(&self, rules: &Rules, board: &Board, percent: u32) -> Vec<(Vec2, u32)> {
        let has_passed = |creep: &&Creep| {
            let route = self.cache.route(rules.creeps[creep.kind].flying);
            creep.progress > route.length().percent(percent)
        };
        let creeps = board.creeps.iter().filter(has_passed);
        creeps.map(|creep| (self.cache.position(rules, creep), creep.health)).collect()
    }

    fn choose_meteor(&self, game: &GemTd, board: &Board, now: Frame) -> Option<Command> {
        let rules = game.rules();
        if !board.hero.has_meteor(rules) || now < board.hero.meteor_at {
            return None;
        }
        let has_storm = board.hero.perks(rules).storm.is_some();
        let creeps =
            self.creeps_past(rules, board, if has_storm { STORM_PERCENT } else { DANGER_PERCENT });
        let damage = board.meteor_damage(game, &self.cache);
        let dealt =
            |cell: &Cell| health_near(&creeps, *cell, rules.hero.meteor_radius_cells.fx(), damage);
        let densest =
            creeps.iter().map(|&(position, _)| Cell::holding(position)).max_by_key(dealt)?;
        // It waits for a second creep, unless no more will come.
        let is_worth_it = dealt(&densest) > u64::from(damage) || creeps.len() == board.creeps.len();
        is_worth_it.then_some(Command::Meteor(densest))
    }

    /// Moves the hero among the strong towers that have creeps in range.
    fn choose_march(&self, rules: &Rules, board: &Board, now: Frame) -> Option<Command> {
        board.check_hero_move(rules, now).ok()?;
        let creeps = self.creeps_past(rules, board, 0);
        let fire = |&cell: &Cell| {
            let stats = &self.cache.stats()[board.tower_at(cell)?];
            let own =
                effective_dps(stats) * 100 / u64::from(100 + stats.auras[AuraKind::Damage.index()]);
            (health_near(&creeps, cell, stats.range, 1) > 0).then_some((cell.centre(), own))
        };
        let firing: Vec<(Vec2, u64)> = self.strongest.iter().filter_map(fire).collect();
        let in_aura = |cell: &Cell| {
            let is_near = |at| cell.centre().is_within(board.hero.aura_radius(rules), at);
            firing.iter().filter(|&&(at, _)| is_near(at)).map(|&(_, fire)| fire).sum::<u64>()
        };
        let best = self.strongest.iter().copied().max_by_key(in_aura)?;
        (in_aura(&best) * 100 > in_aura(&board.hero.cell) * (100 + MARCH_GAIN_PERCENT))
            .then_some(Command::MoveHero(best))
    }

    fn choose_active(&self, game: &GemTd, board: &Board, now: Frame) -> Option<Command> {
        let rules = game.rules();
        let dangerous = self.creeps_past(rules, board, DANGER_PERCENT);
        // An active ability is worth its gold only on a strong tower that has at least one creep's
        // full health in range.
        let creep_health = u64::from(game.wave_health(board.player.round));
        let useful = board.towers.iter().zip(self.cache.stats()).enumerate().filter(
            |(at, (tower, stats))| {
                board
                    .ready_active(rules, *at, now)
                    .is_ok_and(|a| a.gold.get() <= board.player.gold.0)
                    && health_near(&dangerous, tower.cell, stats.range, u32::MAX) >= creep_health
                    && u64::from(stats.damage) * 50 >= creep_health
            },
        );
        useful
            .max_by_key(|(_, (_, stats))| stats.damage)
            .map(|(_, (t, _))| Command::Activate(t.cell))
    }
}

/// The summed health of the creeps near a cell, counting at most `cap` of each.
fn health_near(creeps: &[(Vec2, u32)], cell: Cell, radius: Fx, cap: u32) -> u64 {
    let near = creeps.iter().filter(|(position, _)| cell.centre().is_within(radius, *position));
    near.map(|&(_, health)| u64::from(health.min(cap))).sum()
}
