use std::fmt;

use gemlock_core::Choice;
use gemlock_core::ruleset::{Decimal, Int, List};
use serde::{Deserialize, Serialize};

use super::{Amount, ByWave, Cells, Interval, Percent, Seconds, Share, in_wave, tables};
use crate::{ActiveKind, AuraKind, DamageType, Gem, Hits, Pattern, Prey, Quality, Track};

tables! {
    /// What each quality does to a tower.
    QualityRules {
        damage_percent: List<Int<1, 100_000>, 6, 6>,
        range_percent: List<Int<1, 1000>, 6, 6>,
        effect_percent: List<Int<1, 1000>, 6, 6>,
        upgrade_gold: List<Amount, 0, 4>,
        bought_steps: Option<Int<0, 4>>,
    }

    /// How a tower slows once it has done much of a wave's work.
    Strain {
        share_percent: ByWave<Int<1, 100>>,
        speed_percent: Int<10, 100>,
    }

    /// What a tower gains from the gems around it.
    Resonance {
        damage_percent: Int<0, 1000>,
        radius_cells: Cells,
    }

    /// The upgrade tracks and their prices.
    UpgradeRules {
        damage: Levels,
        speed: Levels,
        range: Levels,
        strength: Levels,
        duration: Levels,
        ability_gold: Amount,
    }

    /// One track's levels.
    Levels {
        gain_percent: Int<1, 1000>,
        gold: List<Amount, 0, 20>,
    }

    /// The rules of every fight.
    CombatRules {
        armour_point_percent: Int<0, 100>,
        slowest_percent: Int<10, 100>,
        poison_stacks: Int<1, 100>,
        stun_immunity_s: Seconds,
        tower_durability: Int<1, 250>,
        max_creeps: Int<1, 2000>,
        max_projectiles: Int<0, 10_000>,
    }

    /// The share of each kind of damage that a kind of armour lets through.
    Armour {
        physical_percent: Int<0, 1000>,
        magical_percent: Int<0, 1000>,
    }

    /// A tower's base stats, at chipped quality.
    Weapon {
        damage: Int<0, 100_000>,
        cooldown_s: Decimal<50, 60_000>,
        range_cells: Cells,
        damage_type: DamageType,
        projectile_speed: Decimal<0, 1_000_000>,
        hits: Hits,
        #[serde(default)]
        effects: Effects,
        #[serde(default)]
        ability: Effects,
    }

    /// What a tower does besides damage.
    #[derive(Default)]
    Effects {
        targets: Option<Int<1, 100>>,
        splash: Option<Splash>,
        slow: Option<Timed>,
        poison: Option<Timed>,
        armour_break: Option<ArmourBreak>,
        stun: Option<Timed>,
        critical: Option<Critical>,
        bonus: Option<Bonus>,
        aura: Option<Aura>,
        bounty_percent: Option<Percent>,
    }

    Splash {
        percent: Share,
        radius_cells: Cells,
    }

    Timed {
        percent: Int<0, 1000>,
        seconds: Seconds,
    }

    ArmourBreak {
        armour: Int<0, 100>,
        seconds: Seconds,
    }

    Critical {
        chance_percent: Share,
        damage_percent: Percent,
    }

    Bonus {
        against: Prey,
        percent: Percent,
    }

    Aura {
        kind: AuraKind,
        percent: Int<0, 1000>,
        radius_cells: Cells,
    }

    /// A recipe and the tower that it makes.
    Special {
        parts: List<Ingredient, 3, 5>,
        shape: Pattern,
        active: Active,
        tower: Weapon,
    }

    /// A special tower's active ability, which costs gold to use.
    Active {
        kind: ActiveKind,
        gold: Amount,
        cooldown_s: Interval,
        #[serde(default)]
        percent: Percent,
        #[serde(default)]
        seconds: Seconds,
    }
}

impl Strain {
    /// The part of `whole`, the health of a wave, that strains a tower.
    pub(crate) fn threshold(&self, wave: u8, whole: u64) -> u64 {
        whole.saturating_mul(in_wave(&self.share_percent, wave).get().into()) / 100
    }

    /// What a tower achieves that would do `unstrained` if it never slowed.
    pub(crate) fn limit(&self, unstrained: u64, threshold: u64) -> u64 {
        let beyond = unstrained.saturating_sub(threshold);
        unstrained - beyond + beyond.saturating_mul(self.speed_percent.get().into()) / 100
    }
}

impl Armour {
    /// The share of a kind of damage that it lets through.
    #[inline]
    pub(crate) fn percent_through(&self, damage_type: DamageType) -> u32 {
        let (physical, magical) = (self.physical_percent.get(), self.magical_percent.get());
        match damage_type {
            DamageType::Physical => physical,
            DamageType::Magical => magical,
            DamageType::Mixed => (physical + magical) / 2,
        }
    }
}

impl Weapon {
    /// Its own effects, and those of its ability.
    pub(super) fn all_effects(&self) -> impl Iterator<Item = &Effects> {
        [&self.effects, &self.ability].into_iter()
    }

    /// The most creeps that one attack shoots at, with or without the ability.
    pub(super) fn most_targets(&self) -> u32 {
        self.all_effects().filter_map(|effects| effects.targets).max().map_or(1, Int::get)
    }

    /// Whether it splashes, with or without the ability.
    pub(super) fn can_splash(&self) -> bool {
        self.all_effects().any(|effects| effects.splash.is_some())
    }
}

impl UpgradeRules {
    /// The levels of a track, for those that have levels.
    pub fn levels(&self, track: Track) -> Option<&Levels> {
        [&self.damage, &self.speed, &self.range, &self.strength, &self.duration]
            .get(track.index())
            .copied()
    }
}

/// One part of a recipe, written as `"flawed ruby"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Ingredient {
    /// The type that it must have.
    pub gem: Gem,
    /// The least quality that it may have.
    pub quality: Quality,
}

impl TryFrom<String> for Ingredient {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if let [quality, gem] = text.split_whitespace().collect::<Vec<_>>()[..]
            && let (Some(quality), Some(gem)) = (Quality::from_name(quality), Gem::from_name(gem))
        {
            return Ok(Self { gem, quality });
        }
        let (qualities, gems) = (Quality::NAMES.join(", "), Gem::NAMES.join(", "));
        Err(format!("expected a quality ({qualities}) and a gem ({gems}), not {text:?}"))
    }
}

impl From<Ingredient> for String {
    fn from(ingredient: Ingredient) -> Self {
        ingredient.to_string()
    }
}

impl fmt::Display for Ingredient {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.quality, self.gem)
    }
}
