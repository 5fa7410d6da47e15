//! An operative's character sheet. Gear, affixes, traits and the tree all add to the same stats.

use std::ops::Index;

use gemlock_core::{Choice, Fx};

use crate::ruleset::{Node, Rules, WeaponRules};
use crate::state::{Camp, Item, Kit};
use crate::{Slot, Stat, TICK_RATE, Weapon, raised};

/// The cap on stats that reduce or avoid something, such as armour, dodge and stealth.
const MAX_PERCENT: u32 = 80;

/// Where a part of a stat comes from.
#[derive(Clone, Copy, Debug)]
pub enum Source<'a> {
    /// The ruleset's base value.
    Base,
    /// The operative's trait points.
    Trait,
    /// Worn gear, with its affixes.
    Gear(Item),
    /// A node of the skill tree.
    Node(&'a Node),
}

/// Every [`Stat`] of one operative, or the best of each among the living.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sheet([u32; Stat::COUNT]);

impl Index<Stat> for Sheet {
    type Output = u32;

    fn index(&self, stat: Stat) -> &u32 {
        &self.0[stat.index()]
    }
}

impl Sheet {
    /// The sheet of the operative with this kit.
    pub fn of(rules: &Rules, camp: &Camp, kit: &Kit) -> Self {
        let mut sheet = [0; Stat::COUNT];
        Self::parts(rules, camp, kit).for_each(|(_, stat, amount)| sheet[stat.index()] += amount);
        for stat in [
            Stat::Armour,
            Stat::Parry,
            Stat::Dodge,
            Stat::Resistance,
            Stat::Stealth,
            Stat::LastStand,
            Stat::Thrift,
        ] {
            sheet[stat.index()] = sheet[stat.index()].min(MAX_PERCENT);
        }
        Self(sheet)
    }

    /// The best of each stat among the living. With nobody alive, the base values plus the tree.
    pub fn best(rules: &Rules, camp: &Camp) -> Self {
        let sheets = camp.living().map(|index| Self::of(rules, camp, &camp.outfit().kits[index]));
        let best = sheets.reduce(|a, b| Self(std::array::from_fn(|stat| a.0[stat].max(b.0[stat]))));
        best.unwrap_or_else(|| Self::of(rules, camp, &Kit::default()))
    }

    /// Every contribution to a sheet, with its source. A lantern gives nothing in the dark.
    pub fn parts<'a>(
        rules: &'a Rules,
        camp: &'a Camp,
        kit: &'a Kit,
    ) -> impl Iterator<Item = (Source<'a>, Stat, u32)> {
        let base = [
            (Stat::Health, rules.squad.health.get()),
            (Stat::Ammo, rules.squad.ammo.get()),
            (Stat::Light, rules.light.full.get()),
        ];
        let [health, speed, sight] = kit.traits.map(u32::from);
        let traits = [(Stat::Health, 2 * health), (Stat::Speed, speed), (Stat::Sight, sight)];
        let gear = kit.worn.iter().flat_map(move |&item| {
            Self::item_bonuses(rules, item, camp.is_dark())
                .map(move |(stat, amount)| (Source::Gear(item), stat, amount))
        });
        let nodes = camp.node_levels(rules);
        (base.into_iter().map(|(stat, amount)| (Source::Base, stat, amount)))
            .chain(traits.map(|(stat, amount)| (Source::Trait, stat, amount)))
            .chain(gear)
            .chain(nodes.map(|(node, level)| {
                (Source::Node(node), node.stat, node.gives.get() * u32::from(level))
            }))
            .filter(|&(.., amount)| amount > 0)
    }

    /// What an item adds while it is worn.
    pub fn item_bonuses(
        rules: &Rules,
        item: Item,
        is_dark: bool,
    ) -> impl Iterator<Item = (Stat, u32)> {
        let own = item.kind().map(|kind| &rules.items[kind]);
        let listed = own
            .into_iter()
            .flat_map(|own| &own.gives)
            .chain(item.affixes().flat_map(|affix| &rules.affixes[affix]));
        let shine = own
            .and_then(|own| own.shines)
            .filter(|_| !is_dark)
            .map(|percent| (Stat::Sight, percent.get()));
        listed.map(|(&stat, amount)| (stat, amount.get())).chain(shine)
    }

    /// The operative's maximum health, in tenths.
    pub fn full_health(&self) -> u32 {
        10 * self[Stat::Health]
    }

    /// The damage of a hit with the kit's weapon, in tenths.
    pub fn damage(&self, rules: &Rules, kit: &Kit) -> u32 {
        let bonus = if kit.has_gun(rules) { Stat::GunDamage } else { Stat::BladeDamage };
        raised(rules.power(kit.worn[Slot::Hands.index()]), self[bonus])
    }

    /// How far the kit's weapon reaches.
    pub fn range(&self, rules: &Rules, kit: &Kit) -> Fx {
        let bonus = if kit.has_gun(rules) { Stat::GunRange } else { Stat::Reach };
        kit.weapon(rules).range.fx().percent(100 + self[bonus])
    }

    /// The operative's pace without a load, in percent.
    pub fn pace(&self, rules: &Rules, kit: &Kit) -> u32 {
        let burdens = kit.worn.iter().filter_map(|item| rules.items[item.kind()?].speed_percent);
        burdens
            .fold(100 + self[Stat::Speed], |pace, percent| crate::percent_of(pace, percent.get()))
    }
}

impl Kit {
    /// The rules of the weapon in the kit's hands.
    pub fn weapon<'a>(&self, rules: &'a Rules) -> &'a WeaponRules {
        &rules.weapons[self.worn[Slot::Hands.index()].kind.get().weapon().unwrap_or(Weapon::Knife)]
    }

    /// Whether the kit's weapon is a gun, which here includes the bow.
    pub fn has_gun(&self, rules: &Rules) -> bool {
        self.weapon(rules).magazine.is_some()
    }
}

impl Camp {
    /// The bag's weight per living operative, in thousandths.
    pub fn load(&self, rules: &Rules) -> u32 {
        let kinds = self.outfit().bag.iter().filter_map(|item| item.kind());
        let weights = kinds.map(|kind| rules.items[kind].weight.thousandths());
        weights.sum::<u32>().div_ceil(self.living().count().max(1) as u32)
    }

    /// The load that costs no speed, and the most that can be carried.
    pub fn load_limits(&self, rules: &Rules) -> [u32; 2] {
        let more = 1000 * Sheet::best(rules, self)[Stat::Carry];
        [rules.carrying.free, rules.carrying.most].map(|limit| limit.thousandths() + more)
    }

    /// The squad's speed under its load, in percent.
    pub fn load_percent(&self, rules: &Rules) -> u32 {
        let [free, most] = self.load_limits(rules);
        let over = self.load(rules).clamp(free, most) - free;
        let span = most - free;
        100 - ((100 - rules.carrying.slowest_percent.get()) * over + span / 2) / span
    }

    /// The squad's speed in tiles per frame: that of its slowest operative, under the load.
    pub(crate) fn stride(&self, rules: &Rules) -> Fx {
        let kits = self.living().map(|index| &self.away.kits[index]);
        let slowest = kits.map(|kit| Sheet::of(rules, self, kit).pace(rules, kit)).min();
        let unloaded = rules.squad.tiles_per_second.fx().percent(slowest.unwrap_or(0));
        let per_second = unloaded.percent(self.load_percent(rules));
        (per_second / Fx::from_int(TICK_RATE as i32)).min(Fx::ratio(2, 5))
    }

    /// How far the squad sees.
    pub fn sight(&self, rules: &Rules) -> Fx {
        let percent = 100 + Sheet::best(rules, self)[Stat::Sight];
        let lit = rules.squad.sight.fx().percent(percent).min(Fx::from_int(16));
        if self.is_dark() { lit.percent(rules.light.dark_sight_percent.get()) } else { lit }
    }
}
