//! The squad's side of a fight: shots, blades, elements, and what a death brings.

use gemlock_core::{Choice, Frame, Fx, Vec2};

use super::StepContext;
use crate::{
    Element, Event, Reaction, Sheet, Stat, TICK_RATE, Tile, percent_of, raised, shortened,
};

/// A creature under this share of its health takes the Execution bonus.
const EXECUTE_BELOW_PERCENT: u32 = 35;
/// Armour never takes more than this off a hit.
const MAX_ABSORBED_PERCENT: u32 = 80;
const CHAIN_REACH: Fx = Fx::from_int(4);
const BURN_EVERY_FRAMES: u32 = TICK_RATE / 2;

impl StepContext<'_, '_> {
    pub(super) fn attack(&mut self) {
        for index in self.camp.living() {
            let body = self.camp.operatives[index].body;
            if self.now() >= body.ready_at
                && self.speed_percent(&body) > 0
                && let Some(frames) = self.use_weapon(index)
            {
                self.camp.operatives[index].body.ready_at =
                    self.now() + frames * 100 / self.speed_percent(&body).max(50);
            }
        }
    }

    /// Reloads or attacks. Returns the frames that it takes, or `None` if there is no target or no
    /// ammunition.
    fn use_weapon(&mut self, index: usize) -> Option<u32> {
        let kit = self.camp.away.kits[index];
        let sheet = self.sheet(index);
        let operative = self.camp.operatives[index];
        let weapon = kit.weapon(self.rules);
        let from = operative.body.at;
        let is_gun = kit.has_gun(self.rules);
        if let Some(magazine) = weapon.magazine.filter(|_| operative.loaded == 0) {
            let rounds = operative.ammo.min(raised(magazine.get(), sheet[Stat::Magazine]));
            if rounds == 0 {
                return None;
            }
            self.camp.operatives[index].ammo = operative.ammo - rounds;
            self.camp.operatives[index].loaded = rounds;
            let frames = weapon.reload.unwrap_or_default().times(TICK_RATE);
            return Some(shortened(frames, sheet[Stat::Reload]));
        }
        let range = sheet.range(self.rules, &kit);
        let near = self
            .creatures_within(range, from)
            .filter(|&it| self.camp.floor.joins(from, self.camp.creatures[it].body.at));
        let target =
            near.min_by_key(|&it| (self.camp.creatures[it].body.at - from).length_squared_bits())?;
        let to = self.camp.creatures[target].body.at;
        if is_gun && !from.is_within(self.camp.sight(self.rules), to) {
            return None;
        }
        self.emit(Event::Attacked { from, to, is_ranged: is_gun, element: None });
        let teamwork = sheet[Stat::Teamwork] * (self.camp.living().count() as u32 - 1);
        let damage = raised(sheet.damage(self.rules, &kit), teamwork);
        if is_gun {
            self.camp.operatives[index].loaded -= 1;
            self.shoot(target, damage, &sheet, weapon.noise.unwrap_or_default().get());
        } else {
            self.slash(index, target, damage, &sheet, range);
        }
        let rate = if is_gun { Stat::GunRate } else { Stat::BladeRate };
        Some(shortened(weapon.seconds.times(TICK_RATE), sheet[rate]))
    }

    fn shoot(&mut self, target: usize, damage: u32, sheet: &Sheet, noise: u32) {
        let creature = self.camp.creatures[target];
        let full_health = self.rules.health(creature.breed.get(), self.camp.raid.depth);
        let is_low = creature.body.health < percent_of(full_health, EXECUTE_BELOW_PERCENT);
        self.hit(target, raised(damage, if is_low { sheet[Stat::Execution] } else { 0 }), sheet);
        for other in 0..self.camp.creatures.len() {
            let tile = Tile::holding(self.camp.creatures[other].body.at);
            if u32::from(self.paths_to_squad().of(tile)) < noise {
                self.alert(other);
            }
        }
    }

    fn slash(&mut self, index: usize, target: usize, damage: u32, sheet: &Sheet, range: Fx) {
        let others = self
            .creatures_within(range, self.camp.operatives[index].body.at)
            .filter(|&other| other != target && sheet[Stat::Cleave] > 0);
        self.hit(target, damage, sheet);
        others.for_each(|other| self.hit(other, percent_of(damage, sheet[Stat::Cleave]), sheet));
        if self.camp.creatures[target].body.health == 0 {
            self.heal(index, 10 * sheet[Stat::Leech]);
        }
    }

    /// The indices of the living creatures within `radius` of a point.
    fn creatures_within(&self, radius: Fx, of: Vec2) -> impl Iterator<Item = usize> + use<> {
        let creatures = self.camp.creatures.iter().enumerate();
        let near =
            creatures.filter(|(_, it)| it.body.health > 0 && it.body.at.is_within(radius, of));
        let bits = near.fold(0_u64, |bits, (index, _)| bits | 1 << index);
        (0..self.camp.creatures.len()).filter(move |index| bits >> index & 1 == 1)
    }

    /// Applies an operative's hit to a creature: the damage after armour, and then any elements.
    pub(super) fn hit(&mut self, target: usize, damage: u32, sheet: &Sheet) {
        let breed = &self.rules.creatures[self.camp.creatures[target].breed.get()];
        let armour = 10 * breed.armour.get().saturating_sub(sheet[Stat::Pierce]);
        self.damage_creature(target, damage - armour.min(percent_of(damage, MAX_ABSORBED_PERCENT)));
        for (&element, stat) in Element::ALL.iter().zip([Stat::Fire, Stat::Frost, Stat::Shock]) {
            if self.camp.rng.chance(sheet[stat]) {
                self.apply_element(target, element, sheet);
            }
        }
    }

    /// Gives a creature an element's status, or triggers a reaction. A creature's own element does
    /// nothing to it, and reacts with any other as a status would.
    fn apply_element(&mut self, target: usize, element: Element, sheet: &Sheet) {
        let (now, creature) = (self.now(), &mut self.camp.creatures[target]);
        let own = self.rules.creatures[creature.breed.get()].element;
        let mut present = Element::ALL
            .iter()
            .copied()
            .filter(|&other| creature.body.has(other, now) || own == Some(other));
        match present.find_map(|other| element.with(other)) {
            _ if own == Some(element) => {}
            Some(reaction) => {
                creature.body.statuses = [Frame(0); _];
                self.react(target, reaction, sheet);
                let next = self
                    .creatures_within(CHAIN_REACH, self.camp.creatures[target].body.at)
                    .find(|&other| other != target);
                if let Some(other) = next
                    && self.camp.rng.chance(sheet[Stat::Chain])
                {
                    self.react(other, reaction, sheet);
                }
            }
            None => {
                let frames = self.rules.elements.seconds[element].times(TICK_RATE);
                creature.body.statuses[element.index()] =
                    now + raised(frames, sheet[Stat::StatusTime]);
            }
        }
    }

    fn react(&mut self, target: usize, reaction: Reaction, sheet: &Sheet) {
        let at = self.camp.creatures[target].body.at;
        let rules = &self.rules.elements.reactions[reaction];
        self.emit(Event::Reacted { at, reaction });
        for other in self.creatures_within(rules.radius.fx(), at) {
            self.damage_creature(other, raised(10 * rules.damage.get(), sheet[Stat::Reaction]));
        }
    }

    fn damage_creature(&mut self, target: usize, damage: u32) {
        let body = &mut self.camp.creatures[target].body;
        body.health = body.health.saturating_sub(damage);
        let at = body.at;
        self.emit(Event::Hurt { at, damage, is_operative: false });
        self.alert(target);
    }

    pub(super) fn burn(&mut self) {
        let now = self.now();
        let tick = 10 * self.rules.elements.burn_per_second.get() * BURN_EVERY_FRAMES / TICK_RATE;
        if now.0.is_multiple_of(BURN_EVERY_FRAMES) {
            for target in 0..self.camp.creatures.len() {
                if self.camp.creatures[target].body.has(Element::Fire, now) {
                    self.damage_creature(target, raised(tick, self.best()[Stat::Burn]));
                }
            }
            for index in self.camp.living() {
                if self.camp.operatives[index].body.has(Element::Fire, now) {
                    self.damage_operative(index, tick);
                }
            }
        }
    }

    /// Removes dead creatures and pays their experience. Ends the raid if no operative is left.
    pub(super) fn bury(&mut self) {
        while let Some(index) =
            self.camp.creatures.iter().position(|creature| creature.body.health == 0)
        {
            let (creature, best) = (self.camp.creatures.remove(index), self.best());
            let at = creature.body.at;
            let breed = creature.breed.get();
            let raid = &mut self.camp.raid;
            let percent = 100 + u64::from(best[Stat::Learning]);
            let xp = self.rules.xp(breed, raid.depth).saturating_mul(percent) / 100;
            raid.xp = raid.xp.saturating_add(xp);
            raid.kills = raid.kills.saturating_add(1);
            self.emit(Event::Killed { at, breed, xp });
            if self.camp.rng.chance(self.rules.depth.drop_percent.get() + best[Stat::Find]) {
                self.drop_random_item(at);
            }
        }
        if self.camp.living().next().is_none() {
            self.end_raid();
        }
    }
}
