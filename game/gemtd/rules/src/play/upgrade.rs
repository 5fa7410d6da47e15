//! Spending gold on towers, and choosing their targets.

use gemlock_core::Choice;
use gemlock_core::ruleset::Int;

use super::{CommandResult, StepContext, require};
use crate::map::Cell;
use crate::ruleset::Rules;
use crate::state::{Hero, Tower};
use crate::{Gold, Happening, Priority, Refusal, Stats, Talent, Track, percent_of};

/// No discount makes an upgrade cheaper than this share of its price.
const LEAST_PRICE_PERCENT: u32 = 10;

impl Tower {
    /// What the next level of a track costs.
    pub fn upgrade_price(&self, rules: &Rules, hero: &Hero, track: Track) -> Result<Gold, Refusal> {
        let price = match rules.upgrades.levels(track) {
            Some(levels) => {
                levels.gold.get(usize::from(self.levels[track.index()])).map(|g| g.get())
            }
            None if track == Track::Quality => {
                let price = rules.quality.upgrade_gold.get(self.quality.get().index());
                price.map(|price| percent_of(price.get(), self.power_percent.into()))
            }
            None => (!self.ability.get()).then_some(rules.upgrades.ability_gold.get()),
        };
        let price = price.ok_or(Refusal::MaxLevel)?;
        let is_limited = |steps: Int<0, 4>| u32::from(self.bought_qualities) >= steps.get();
        let is_bought =
            track == Track::Quality && rules.quality.bought_steps.is_some_and(is_limited);
        require(!is_bought, Refusal::QualityBought)?;
        require(self.gains_from(rules, hero, track), Refusal::NoEffect)?;
        let by_perk = hero.perks(rules).discount_percent.map_or(0, Int::get);
        let percent = 100_u32.saturating_sub(hero.gain(rules, Talent::Haggler) + by_perk);
        Ok(Gold(percent_of(price, percent.max(LEAST_PRICE_PERCENT))))
    }

    /// Whether any number of levels of the track would change the tower's stats. A single level may
    /// be lost to rounding.
    fn gains_from(&self, rules: &Rules, hero: &Hero, track: Track) -> bool {
        let mut upgraded = self.upgraded(rules, track);
        if let Some(level) = upgraded.levels.get_mut(track.index()) {
            *level = u8::MAX;
        }
        Stats::of(rules, &upgraded, hero) != Stats::of(rules, self, hero)
    }
}

impl StepContext<'_, '_> {
    pub(super) fn upgrade(&mut self, cell: Cell, track: Track) -> CommandResult {
        self.board.check_can_improve_towers()?;
        let at = self.board.find_tower(cell)?;
        let tower = self.board.towers[at];
        self.pay(tower.upgrade_price(self.rules, &self.board.hero, track)?)?;
        self.board.towers[at] = tower.upgraded(self.rules, track);
        self.emit(Happening::Upgraded { at: cell, track });
        Ok(())
    }

    pub(super) fn set_priority(&mut self, cell: Cell, priority: Priority) -> CommandResult {
        let at = self.board.find_tower(cell)?;
        self.board.turrets[at].priority = priority.into();
        Ok(())
    }
}
