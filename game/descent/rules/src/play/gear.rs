//! Moving items between the operatives, the bag, the stash and the floor.

use gemlock_core::Choice;

use super::{CommandResult, StepContext, require};
use crate::state::{Find, Item, Notice};
use crate::{Refusal, Slot, Spot};

impl StepContext<'_, '_> {
    pub(super) fn move_item(&mut self, from: Spot, to: Spot) -> CommandResult {
        let held = self.held(from)?;
        let is_stored = matches!(to, Spot::Stash(_));
        let displaced = self.camp.item_at(to).ok_or(Refusal::NoPlace)?;
        let displaced = if is_stored { Item::none() } else { displaced };
        require(from != to && !(is_stored && matches!(from, Spot::Stash(_))), Refusal::NoPlace)?;
        require(
            !is_stored || self.camp.stash.len() < self.rules.carrying.stash.get() as usize,
            Refusal::StashFull,
        )?;
        fits(held, to)?;
        fits(displaced, from)?;

        let (outfit, load) = (*self.camp.outfit(), self.camp.load(self.rules));
        self.put(to, held);
        self.put(from, displaced);
        if self.camp.load(self.rules) > load.max(self.camp.load_limits(self.rules)[1]) {
            *self.camp.outfit_mut() = outfit;
            return Err(Refusal::TooHeavy);
        }
        match (from, to) {
            (Spot::Stash(index), _) if displaced.exists.get() => {
                self.camp.stash[usize::from(index)] = displaced
            }
            (Spot::Stash(index), _) => _ = self.camp.stash.remove(index.into()),
            (_, Spot::Stash(_)) => _ = self.camp.stash.try_push(held),
            _ => {}
        }
        self.refit(from);
        self.refit(to);
        Ok(())
    }

    pub(super) fn drop_item(&mut self, spot: Spot) -> CommandResult {
        let item = self.held(spot)?;
        fits(Item::none(), spot)?;
        if self.camp.raid.is_below.get() {
            let find = Find { at: self.camp.raid.lead, item, notice: Notice::Dropped.into() };
            self.camp.finds.try_push(find).map_err(|_| Refusal::FloorFull)?;
        }
        if let Spot::Stash(index) = spot {
            self.camp.stash.remove(index.into());
        }
        self.put(spot, Item::none());
        self.refit(spot);
        Ok(())
    }

    fn held(&self, spot: Spot) -> Result<Item, Refusal> {
        self.camp.item_at(spot).filter(|item| item.exists.get()).ok_or(Refusal::NoItem)
    }

    /// Writes an item to a worn slot or a bag cell. The caller updates the stash.
    fn put(&mut self, spot: Spot, item: Item) {
        match spot {
            Spot::Worn(who, slot) => {
                self.camp.outfit_mut().kits[usize::from(who)].worn[slot.index()] = item
            }
            Spot::Bag(cell) => self.camp.outfit_mut().bag[usize::from(cell)] = item,
            Spot::Stash(_) => {}
        }
    }

    /// Updates an operative after a change of gear in a raid: a weapon change unloads the gun, and
    /// health is capped at the new maximum.
    fn refit(&mut self, spot: Spot) {
        if let Spot::Worn(who, slot) = spot
            && self.camp.raid.is_below.get()
        {
            let operative = &mut self.camp.operatives[usize::from(who)];
            if slot == Slot::Hands {
                operative.ammo =
                    operative.ammo.saturating_add(std::mem::take(&mut operative.loaded));
            }
            self.heal(who.into(), 0);
        }
    }
}

fn fits(item: Item, spot: Spot) -> CommandResult {
    match (item.kind(), spot) {
        (None, Spot::Worn(_, Slot::Hands)) => Err(Refusal::Unarmed),
        (Some(kind), Spot::Worn(_, slot)) => require(kind.slot() == Some(slot), Refusal::WrongSlot),
        _ => Ok(()),
    }
}
