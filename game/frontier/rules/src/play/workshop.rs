//! The workshop: generators, merging, the bin and expansions.

use gemlock_core::Choice;

use super::{CommandResult, StepContext, require};
use crate::ruleset::Rules;
use crate::state::{Lord, Slot};
use crate::{Cell, Happening, Refusal, Resource};

/// The raw resources that one piece costs.
pub(crate) const RAW_PER_PIECE: u32 = 2;

impl Lord {
    /// Where the generator on a cell would put its piece: on the nearest free cell.
    pub fn check_generator(&self, rules: &Rules, cell: Cell) -> Result<Cell, Refusal> {
        require(self.slot(cell).as_generator().is_some(), Refusal::NoPiece)?;
        require(self.supplies(rules, cell).next().is_some(), Refusal::NotEnoughRaw)?;
        let distance = |to: &Cell| {
            u32::from(to.x.abs_diff(cell.x)).pow(2) + u32::from(to.y.abs_diff(cell.y)).pow(2)
        };
        self.slots()
            .filter(|(_, slot)| slot.is_empty())
            .map(|(cell, _)| cell)
            .min_by_key(distance)
            .ok_or(Refusal::Full)
    }

    /// The resources of a cell's generator of which there are enough.
    fn supplies<'a>(
        &'a self,
        rules: &'a Rules,
        cell: Cell,
    ) -> impl Iterator<Item = Resource> + Clone + 'a {
        let makes = rules.workshop.generators[self.slot(cell).generator.get()].iter().copied();
        makes.filter(|resource| self.realm.raw[resource.index()] >= RAW_PER_PIECE)
    }

    /// The price of the next column or row, if there is one to buy.
    pub fn expansion_gold(&self, rules: &Rules) -> Option<u32> {
        rules.workshop.expansion_gold.get(usize::from(self.realm.expansions)).map(|gold| gold.get())
    }
}

impl StepContext<'_, '_> {
    pub(super) fn generate(&mut self, from: Cell) -> CommandResult {
        let to = self.lord.check_generator(self.rules, from)?;
        let mut rng = self.lord.rng;
        let mut supplies = self.lord.supplies(self.rules, from);
        let resource = supplies
            .nth(rng.below(supplies.clone().count() as u32) as usize)
            .ok_or(Refusal::NotEnoughRaw)?;
        drop(supplies);
        let level = usize::from(self.lord.slot(from).level);
        let odds = self.rules.workshop.odds.get(level - 1).ok_or(Refusal::NoPiece)?;
        let roll = rng.below(100);
        let mut sum = 0;
        let lower = odds.iter().take_while(|percent| {
            sum += percent.get();
            sum <= roll
        });
        to.set(&mut self.lord.workshop, Slot::piece(resource, lower.count() as u8 + 1));
        self.lord.realm.raw[resource.index()] -= RAW_PER_PIECE;
        self.lord.rng = rng;
        self.emit(Happening::Generated { from, to });
        Ok(())
    }

    pub(super) fn drag(&mut self, from: Cell, to: Cell) -> CommandResult {
        let (dragged, target) = (self.lord.slot(from), self.lord.slot(to));
        require(!dragged.is_empty(), Refusal::NoPiece)?;
        require(from != to && self.lord.slots().any(|(cell, _)| cell == to), Refusal::Outside)?;
        require(dragged != target || dragged.merges_with(target), Refusal::Highest)?;
        if dragged == target {
            to.set(&mut self.lord.workshop, Slot { level: dragged.level + 1, ..dragged });
            from.set(&mut self.lord.workshop, Slot::default());
            self.emit(Happening::Merged { at: to, level: dragged.level + 1 });
        } else {
            to.set(&mut self.lord.workshop, dragged);
            from.set(&mut self.lord.workshop, target);
        }
        Ok(())
    }

    /// Destroys a piece. The last generator of a resource is refused: without it, no order could be
    /// met, so the player could never earn another.
    pub(super) fn bin(&mut self, cell: Cell) -> CommandResult {
        require(!self.lord.slot(cell).is_empty(), Refusal::NoPiece)?;
        let makes = |slot: Slot| {
            slot.as_generator().map_or(&[][..], |kind| &self.rules.workshop.generators[kind])
        };
        let has_other = |resource| {
            self.lord.slots().any(|(other, slot)| other != cell && makes(slot).contains(resource))
        };
        require(makes(self.lord.slot(cell)).iter().all(has_other), Refusal::LastGenerator)?;
        cell.set(&mut self.lord.workshop, Slot::default());
        Ok(())
    }

    pub(super) fn expand(&mut self) -> CommandResult {
        let price = self.lord.expansion_gold(self.rules).ok_or(Refusal::Highest)?;
        self.lord.realm.gold =
            self.lord.realm.gold.checked_sub(price).ok_or(Refusal::NotEnoughGold)?;
        self.lord.realm.expansions += 1;
        self.emit(Happening::Expanded);
        Ok(())
    }
}
