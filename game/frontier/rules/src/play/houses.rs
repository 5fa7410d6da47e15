//! Houses: built from gold and raw resources, they make items for as long as the game runs.

use gemlock_core::Choice;

use super::{CommandResult, StepContext, gain, require};
use crate::ruleset::{HouseLevel, Rules};
use crate::state::Realm;
use crate::{Happening, House, Refusal, TICK_RATE};

impl Realm {
    /// The rules of a house's current level, or `None` if it is not built.
    pub fn current_level<'a>(&self, rules: &'a Rules, house: House) -> Option<&'a HouseLevel> {
        rules.houses[house]
            .levels
            .get(usize::from(self.houses[house.index()].level).checked_sub(1)?)
    }

    /// A house's next level, if it has one.
    pub fn next_level<'a>(&self, rules: &'a Rules, house: House) -> Option<&'a HouseLevel> {
        rules.houses[house].levels.get(usize::from(self.houses[house.index()].level))
    }

    /// A house's next level, if the player can pay for it.
    pub fn check_build<'a>(
        &self,
        rules: &'a Rules,
        house: House,
    ) -> Result<&'a HouseLevel, Refusal> {
        let next = self.next_level(rules, house).ok_or(Refusal::Highest)?;
        require(self.gold >= next.gold.get(), Refusal::NotEnoughGold)?;
        let has_materials =
            rules.houses[house].materials.iter().all(|raw| self.raw[raw.index()] >= next.raw.get());
        require(has_materials, Refusal::NoMaterials).map(|()| next)
    }
}

impl StepContext<'_, '_> {
    pub(super) fn build(&mut self, house: House) -> CommandResult {
        let realm = &mut self.lord.realm;
        let next = realm.check_build(self.rules, house)?;
        realm.gold -= next.gold.get();
        for raw in self.rules.houses[house].materials.iter() {
            realm.raw[raw.index()] -= next.raw.get();
        }
        realm.houses[house.index()].level += 1;
        let level = realm.houses[house.index()].level as u8;
        self.emit(Happening::Built { house, level });
        Ok(())
    }

    pub(super) fn collect(&mut self, house: House) -> CommandResult {
        let realm = &mut self.lord.realm;
        let count = std::mem::take(&mut realm.houses[house.index()].stored);
        require(count > 0, Refusal::NothingMade)?;
        gain(&mut realm.stock[house.item().index()], count.into());
        self.emit(Happening::Collected { house, count: count as u8 });
        Ok(())
    }

    /// Advances each house's production by a frame. A full house pauses.
    pub(super) fn produce(&mut self) {
        for &house in House::ALL {
            let Some(level_rules) = self.lord.realm.current_level(self.rules, house) else {
                continue;
            };
            let building = &mut self.lord.realm.houses[house.index()];
            if u32::from(building.stored) < level_rules.cap.get() {
                building.frames = building.frames.saturating_add(1);
                if building.frames >= level_rules.seconds.get() * TICK_RATE {
                    building.frames = 0;
                    building.stored += 1;
                }
            }
        }
    }
}
