//! What the squad does automatically: picking up items, opening capsules, and using supplies.

use gemlock_core::{Fx, Vec2};

use super::{CommandResult, StepContext};
use crate::state::{Item, Kit, Notice, SQUAD};
use crate::{Event, Kind, Refusal, Stat, percent_of, raised};

const PICKUP_RADIUS: Fx = Fx::ONE;

impl StepContext<'_, '_> {
    pub(super) fn pick_up(&mut self) {
        let lead = self.camp.raid.lead;
        let mut index = 0;
        // Oldest first, so that an item dropped to make room does not fill that room again.
        while let Some(mut find) = self.camp.finds.get(index).copied() {
            if !lead.is_within(PICKUP_RADIUS, find.at) {
                find.notice = Notice::None.into();
            } else if find.notice != Notice::Dropped {
                match self.pack(find.item) {
                    Ok(()) => {
                        self.camp.finds.remove(index);
                        self.emit(Event::Took(find.item));
                        continue;
                    }
                    Err(refusal) if find.notice == Notice::None => {
                        self.emit(Event::LeftLying(find.item, refusal))
                    }
                    Err(_) => {}
                }
                find.notice = Notice::Refused.into();
            }
            self.camp.finds[index] = find;
            index += 1;
        }
        if self.camp.raid.has_capsule.get()
            && lead.is_within(PICKUP_RADIUS + Fx::HALF, self.camp.raid.capsule)
        {
            self.rescue(self.camp.raid.capsule);
        }
    }

    fn pack(&mut self, item: Item) -> CommandResult {
        let cell = self.camp.away.bag.iter().position(|cell| !cell.exists.get());
        let cell = cell.ok_or(Refusal::BagFull)?;
        self.camp.away.bag[cell] = item;
        let [_, most] = self.camp.load_limits(self.rules);
        if self.camp.load(self.rules) > most {
            self.camp.away.bag[cell] = Item::none();
            return Err(Refusal::TooHeavy);
        }
        Ok(())
    }

    /// Adds the capsule's operative to the squad. An empty position is preferred to that of a dead
    /// operative.
    fn rescue(&mut self, at: Vec2) {
        let free = (0..SQUAD).filter(|&index| self.camp.operatives[index].body.health == 0);
        let Some(index) = free.min_by_key(|&index| self.camp.away.kits[index].present.get()) else {
            return;
        };
        let mut kit = Kit {
            present: true.into(),
            traits: [0; 3],
            worn: [Item::of(Kind::Knife), Item::of(Kind::Jacket), Item::none()],
        };
        // Each trait gets one of the first three points.
        for point in 0..self.rules.squad.trait_points.get() {
            kit.traits[if point < 3 { point } else { self.camp.rng.below(3) } as usize] += 1;
        }
        self.camp.away.kits[index] = kit;
        self.camp.raid.has_capsule = false.into();
        self.camp.operatives[index] = self.fresh_operative(index);
        self.camp.operatives[index].body.at = at;
        self.emit(Event::Rescued(index as u8));
    }

    pub(super) fn use_supplies(&mut self) {
        if self.camp.is_dark() {
            self.change_battery();
        }
        let is_gun = |item: &Item| {
            item.kind()
                .and_then(Kind::weapon)
                .is_some_and(|weapon| self.rules.weapons[weapon].magazine.is_some())
        };
        let has_spare_gun = self.camp.away.bag.iter().any(is_gun);
        for index in self.camp.living() {
            let operative = self.camp.operatives[index];
            let sheet = self.sheet(index);
            let is_wounded = operative.body.health
                < percent_of(sheet.full_health(), self.rules.squad.heal_below_percent.get());
            if is_wounded
                && !self.camp.is_fighting()
                && let Some(item) = self.take(Kind::Bandage).or_else(|| self.take(Kind::Stimpack))
            {
                self.heal(index, raised(10 * self.rules.power(item), sheet[Stat::Healing]));
            }
            let is_empty = operative.ammo == 0 && operative.loaded == 0;
            if is_empty
                && (has_spare_gun || self.camp.away.kits[index].has_gun(self.rules))
                && let Some(pack) = self.take(Kind::Ammo)
            {
                self.camp.operatives[index].ammo = self.rules.power(pack) + sheet[Stat::PackSize];
            }
        }
    }

    pub(super) fn change_battery(&mut self) -> bool {
        let Some(battery) = self.take(Kind::Battery) else { return false };
        let power_percent = self.rules.rarities[battery.rarity.get()].power_percent.get();
        let charge = percent_of(self.best()[Stat::Light], power_percent);
        self.camp.raid.light = Fx::from_int(charge.min(30_000) as i32);
        true
    }

    /// Removes a supply of this kind from the bag, the lowest rarity first.
    fn take(&mut self, kind: Kind) -> Option<Item> {
        let cells = self.camp.away.bag.iter_mut().filter(|item| item.kind() == Some(kind));
        let item = std::mem::take(cells.min_by_key(|item| item.rarity.get())?);
        self.emit(Event::Used(kind));
        Some(item)
    }

    pub(super) fn heal(&mut self, index: usize, tenths: u32) {
        let full = self.sheet(index).full_health();
        let health = &mut self.camp.operatives[index].body.health;
        *health = health.saturating_add(tenths).min(full);
    }
}
