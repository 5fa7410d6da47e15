//! The ruleset's schema. `rulesets/standard.toml` says what each one means.

#![allow(missing_docs, reason = "the standard ruleset explains each key")]

use std::collections::{BTreeMap, BTreeSet};

use gemlock_core::ruleset::{Decimal, Every, Int, List, Ruleset, RulesetError, require};
use gemlock_core::{Choice, Fx, Rng, tables};

use crate::state::{DEEPEST, Item, MAX_CREATURES, NODES, STASH_CAPACITY};
use crate::{Affix, Breed, Chain, Element, Kind, Rarity, Reaction, Stat, Weapon, percent_of};

type Percent = Int<0, 100>;
type Amount = Int<0, 10_000>;
type Count = Int<1, 10_000>;
type Depth = Int<1, DEEPEST>;
type Length = Decimal<0, 12_000>;
type Seconds = Decimal<0, 60_000>;
type Weight = Decimal<0, 1_000_000>;
type Gives = BTreeMap<Stat, Int<0, 1000>>;

tables! {
    /// A whole ruleset.
    Rules {
        squad: Squad,
        carrying: Carrying,
        light: Light,
        depth: Depths,
        rarities: Every<Rarity, RarityRules>,
        affixes: Every<Affix, Gives>,
        items: Every<Kind, ItemRules>,
        weapons: Every<Weapon, WeaponRules>,
        creatures: Every<Breed, BreedRules>,
        elements: Elements,
        learning: Learning,
        tree: Every<Chain, List<Node, NODES, NODES>>,
    }

    Squad {
        health: Count,
        tiles_per_second: Decimal<1000, 12_000>,
        sight: Length,
        ammo: Amount,
        heal_below_percent: Percent,
        trait_points: Percent,
        rescue_every: Count,
        rescue_gap: Count,
    }

    Carrying {
        free: Weight,
        most: Weight,
        slowest_percent: Int<1, 100>,
        stash: Int<0, { STASH_CAPACITY as u32 }>,
    }

    Light {
        full: Count,
        doubles_at: Int<2, 10_000>,
        most_drain: Int<1, 100>,
        dark_sight_percent: Percent,
        dark_notice_percent: Int<100, 400>,
    }

    /// A number that grows linearly with the depth, up to a cap.
    Slope {
        first: Amount,
        more: Decimal<0, 1_000_000>,
        most: Int<0, 1_000_000>,
    }

    Depths {
        checkpoint_step: Depth,
        rooms: Slope,
        creatures: Slope,
        finds: Slope,
        health_percent: Slope,
        damage_percent: Slope,
        luck_percent: Slope,
        xp: Amount,
        xp_squared: Decimal<0, 10_000>,
        drop_percent: Percent,
    }

    RarityRules {
        odds: Count,
        wipe_percent: Percent,
        power_percent: Int<1, 1000>,
    }

    ItemRules {
        weight: Weight,
        odds: Amount,
        from: Depth,
        speed_percent: Option<Int<1, 100>>,
        shines: Option<Percent>,
        restores: Option<Amount>,
        #[serde(default)]
        gives: Gives,
    }

    WeaponRules {
        damage: Count,
        seconds: Seconds,
        range: Length,
        magazine: Option<Count>,
        reload: Option<Seconds>,
        noise: Option<Percent>,
    }

    BreedRules {
        odds: Amount,
        from: Depth,
        health: Count,
        armour: Amount,
        damage: Amount,
        seconds: Seconds,
        range: Length,
        tiles_per_second: Length,
        notice: Length,
        xp_percent: Amount,
        element: Option<Element>,
    }

    Elements {
        seconds: Every<Element, Seconds>,
        burn_per_second: Amount,
        reactions: Every<Reaction, ReactionRules>,
    }

    ReactionRules {
        damage: Amount,
        radius: Length,
    }

    Learning {
        level_percent: Int<100, 400>,
        point_percent: Percent,
        old_upgrade_xp: Amount,
    }

    Node {
        name: String,
        stat: Stat,
        gives: Int<0, 200>,
        base: Int<0, 1_000_000>,
    }
}

impl Slope {
    /// Its value on a floor.
    pub fn at(&self, depth: u32) -> u32 {
        let gained = u64::from(self.more.thousandths()) * u64::from(depth.saturating_sub(1)) / 1000;
        (u64::from(self.first.get()) + gained).min(self.most.get().into()) as u32
    }
}

impl Rules {
    /// The deepest checkpoint that a depth record has opened.
    pub fn checkpoint(&self, max_depth: u32) -> u32 {
        let step = self.depth.checkpoint_step.get();
        max_depth.saturating_sub(1) / step * step + 1
    }

    /// The light that one tile costs on a floor, before [`Stat::Thrift`].
    pub fn drain(&self, depth: u32) -> Fx {
        let more = Fx::ratio(
            i64::from(depth.clamp(1, 100 * self.light.doubles_at.get())) - 1,
            i64::from(self.light.doubles_at.get()) - 1,
        );
        (Fx::ONE + more).min(Fx::from_int(self.light.most_drain.get() as i32))
    }

    /// The experience for a kill, before [`Stat::Learning`].
    pub fn xp(&self, breed: Breed, depth: u32) -> u64 {
        let squared = u64::from(depth.min(DEEPEST)).pow(2)
            * u64::from(self.depth.xp_squared.thousandths())
            / 1000;
        (u64::from(self.depth.xp.get()) + squared)
            * u64::from(self.creatures[breed].xp_percent.get())
            / 100
    }

    /// An item's own damage in tenths, or what it restores.
    pub fn power(&self, item: Item) -> u32 {
        let kind = item.kind.get();
        let restores = self.items[kind].restores.map_or(0, Int::get);
        percent_of(
            kind.weapon().map_or(restores, |weapon| 10 * self.weapons[weapon].damage.get()),
            self.rarities[item.rarity.get()].power_percent.get(),
        )
    }

    /// A creature's full health on a floor, in tenths.
    pub fn health(&self, breed: Breed, depth: u32) -> u32 {
        percent_of(10 * self.creatures[breed].health.get(), self.depth.health_percent.at(depth))
            .max(1)
    }

    /// Each breed's share of a floor's creatures.
    pub fn breed_odds(&self, breed: Breed, depth: u32) -> u32 {
        if depth >= self.creatures[breed].from.get() { self.creatures[breed].odds.get() } else { 0 }
    }

    /// Rolls a random item for a floor.
    pub(crate) fn roll_item(&self, depth: u32, rng: &mut Rng) -> Item {
        let kind = pick(rng, |kind: Kind| {
            if depth >= self.items[kind].from.get() { self.items[kind].odds.get() } else { 0 }
        });
        let [first, second] =
            [(); 2].map(|()| pick(rng, |rarity: Rarity| self.rarities[rarity].odds.get()));
        let rarity =
            if rng.chance(self.depth.luck_percent.at(depth)) { first.max(second) } else { first };
        let plain = Item { rarity: rarity.into(), ..Item::of(kind) };
        let affixes = 0..kind.slot().map_or(0, |_| rarity.index());
        affixes.fold(plain, |item, _| {
            item.with(pick(rng, |affix| u32::from(item.affixes().all(|own| own != affix))))
                .unwrap_or(item)
        })
    }
}

/// Picks a random variant, weighted by `odds`. Returns the first if all odds are zero.
pub(crate) fn pick<C: Choice>(rng: &mut Rng, odds: impl Fn(C) -> u32) -> C {
    let mut roll = rng.below(C::ALL.iter().map(|&choice| odds(choice)).sum());
    for &choice in C::ALL {
        match roll.checked_sub(odds(choice)) {
            Some(rest) => roll = rest,
            None => return choice,
        }
    }
    C::ALL[0]
}

impl Ruleset for Rules {
    fn check(&self) -> Result<(), RulesetError> {
        let names: BTreeSet<_> =
            self.tree.iter().flat_map(|(_, nodes)| nodes.iter()).map(|node| &node.name).collect();
        let is_word = |name: &&String| {
            (1..=24).contains(&name.len())
                && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_')
        };
        let Self { carrying, squad, depth, .. } = self;
        require(carrying.free < carrying.most, "carrying.most", "expected more than free")?;
        let is_gap_short = squad.rescue_gap <= squad.rescue_every;
        require(is_gap_short, "squad.rescue_gap", "expected at most rescue_every")?;
        let rooms_fit = depth.rooms.at(1) >= 3 && depth.rooms.most.get() <= 16;
        require(rooms_fit, "depth.rooms", "expected 3 to 16")?;
        let creatures_fit = depth.creatures.most.get() as usize <= MAX_CREATURES;
        require(creatures_fit, "depth.creatures.most", "expected at most 64")?;
        let has_first_breed = Breed::ALL.iter().any(|&breed| self.breed_odds(breed, 1) > 0);
        require(has_first_breed, "creatures", "expected one with odds from floor 1")?;
        require(depth.finds.most.get() <= 32, "depth.finds.most", "expected at most 32")?;
        let problem = "expected each node to have a name of its own, of up to 24 of a-z and _";
        require(names.len() == Chain::COUNT * NODES && names.iter().all(is_word), "tree", problem)?;
        self.check_items()
    }
}

impl Rules {
    /// Refuses keys that would have no effect on their item or weapon.
    fn check_items(&self) -> Result<(), RulesetError> {
        for (kind, item) in self.items.iter() {
            let key = format!("items.{kind}");
            let restores = item.restores.is_some();
            let is_worn =
                item.speed_percent.is_some() || item.shines.is_some() || !item.gives.is_empty();
            let problem = "only gear has gives, shines and speed_percent";
            require(kind.slot().is_some() || !is_worn, &key, problem)?;
            let should = matches!(kind, Kind::Bandage | Kind::Stimpack | Kind::Ammo);
            let problem = "bandage, stimpack and ammo have restores, and no others";
            require(restores == should, &key, problem)?;
        }
        self.weapons.iter().try_for_each(|(name, weapon)| {
            let is_gun = weapon.reload.is_some() || weapon.noise.is_some();
            let problem = "reload and noise need a magazine";
            require(weapon.magazine.is_some() || !is_gun, format!("weapons.{name}"), problem)
        })
    }
}
