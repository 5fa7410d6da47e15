//! What costs no gold: the hero's place and talents, and whom the towers shoot at.

use super::{Appraiser, Plan, Trial};
use crate::map::Cell;
use crate::{Command, Priority, Talent, work};

/// The hero is tried on the cells of this many of the best towers.
const HERO_SITES: usize = 12;

/// The hero among the towers that matter, and a talent for its aura if it has a point left.
pub(super) fn hero(appraiser: &mut Appraiser<'_>, trial: &Trial) -> Vec<Plan> {
    let (rules, hero) = (appraiser.game.rules(), &trial.ready.hero);
    let towers = appraiser.ranked(&trial.ready);
    appraiser.work += work::LOOK * (HERO_SITES * towers.len());
    let around = |cell: &Cell| {
        let is_near =
            |other: Cell| cell.centre().is_within(hero.aura_radius(rules), other.centre());
        let near = towers.iter().filter(|(_, tower)| is_near(tower.cell));
        near.map(|&(value, _)| value).fold(0, u64::saturating_add)
    };
    let sites = towers.iter().take(HERO_SITES).map(|(_, tower)| tower.cell);
    let site = sites.chain([hero.cell]).max_by_key(around).unwrap_or(hero.cell);

    let mut moved = trial.plan.clone();
    if site != hero.cell {
        moved.orders.retain(|command| !matches!(command, Command::MoveHero(_)));
        moved.orders.push(Command::MoveHero(site));
    }
    let mut plans = Vec::new();
    if hero.points > 0 {
        let mut taught = moved.clone();
        for talent in [Talent::Banner, Talent::Drums] {
            let ranks = rules.hero.talents[talent].ranks.get().saturating_sub(hero.rank(talent));
            taught.layout.extend((0..ranks).map(|_| Command::Learn(talent)));
        }
        plans.push(taught);
    }
    plans.extend((hero.aura_damage_percent(rules) > 0).then_some(moved));
    plans
}

/// Other targets for the best tower.
pub(super) fn priorities(appraiser: &mut Appraiser<'_>, trial: &Trial) -> Vec<Plan> {
    let board = &trial.ready;
    let best = appraiser.ranked(board).first().and_then(|(_, tower)| board.tower_at(tower.cell));
    let Some(best) = best else { return Vec::new() };
    let (at, present) = (board.towers[best].cell, board.turrets[best].priority.get());
    let with = |priority| {
        let mut plan = trial.plan.clone();
        plan.orders.retain(|&it| it != Command::SetPriority { at, priority: present });
        plan.orders.push(Command::SetPriority { at, priority });
        plan
    };
    let priorities = [Priority::First, Priority::Weakest, Priority::Strongest];
    priorities.into_iter().filter(|&priority| priority != present).map(with).collect()
}
