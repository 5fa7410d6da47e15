//! A tower's stats, computed from its kind, quality and upgrades, the hero and the auras.

use gemlock_core::{Choice, Fx};

use crate::ruleset::{Effects, Rules, Seconds, Timed, frames};
use crate::state::{Hero, Tower};
use crate::{AuraKind, DamageType, Hits, Prey, TICK_RATE, Talent, Track, percent_of};

/// Cooldowns are counted in units of 1/`SUBFRAMES` of a frame.
pub(crate) const SUBFRAMES: u32 = 16;

/// No tower reaches further, however it is upgraded. It is more than any board's diagonal.
const MAX_RANGE: Fx = Fx::from_int(100);

/// How a tower fights. An effect that it lacks is zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The damage of one hit, before armour.
    pub damage: u32,
    /// The time between attacks, in sixteenths of a frame.
    pub cooldown: u32,
    /// The range, in cells.
    pub range: Fx,
    /// The damage type of its hits.
    pub damage_type: DamageType,
    /// The projectile's speed in cells per frame; zero for hits that land at once.
    pub projectile_speed: Fx,
    /// Which creeps it can hit.
    pub hits: Hits,
    /// How many creeps one attack shoots at.
    pub targets: u32,
    /// The share of a hit that creeps near its target take, and how near in cells.
    pub splash: (u32, Fx),
    /// The percent by which a hit slows.
    pub slow: Lasting,
    /// The damage a second that a hit's poison does.
    pub poison: Lasting,
    /// The armour that a hit breaks.
    pub armour_break: Lasting,
    /// The chance in percent that a hit stuns.
    pub stun: Lasting,
    /// The chance of a critical hit, and its damage, both in percent.
    pub critical: (u32, u32),
    /// The creeps that it does more damage to, and the percent more.
    pub bonus: (Prey, u32),
    /// What it raises on towers near it, by what percent, and how near in cells.
    pub aura: (AuraKind, u32, Fx),
    /// The percent more gold that its kills pay.
    pub bounty_percent: u32,
    /// The percent of the strongest aura of each kind that it stands in. The other stats include
    /// them.
    pub auras: [u32; AuraKind::COUNT],
    /// The percent more damage that it does by resonance. The other stats include it.
    pub resonance_percent: u32,
}

/// An effect that lasts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lasting {
    /// How strong it is.
    pub strength: u32,
    /// How long it lasts.
    pub frames: u32,
}

impl Stats {
    /// A tower's stats outside any aura, and without resonance.
    pub fn of(rules: &Rules, tower: &Tower, hero: &Hero) -> Self {
        let weapon = tower.weapon(rules);
        let quality = tower.quality.get().index();
        let track_percent = |track: Track| {
            let gain = rules.upgrades.levels(track).map_or(0, |levels| levels.gain_percent.get());
            100 + gain * u32::from(tower.levels[track.index()])
        };
        let is_favoured = tower.recipe().is_none() && hero.favourite() == Some(tower.gem.get());
        let mastery = if is_favoured { hero.gain(rules, Talent::Mastery) } else { 0 };
        let by_quality = rules.quality.damage_percent[quality].get();
        let damage =
            [by_quality, tower.power_percent.into(), track_percent(Track::Damage), 100 + mastery]
                .into_iter()
                .fold(weapon.damage.get(), percent_of);

        let strength =
            percent_of(rules.quality.effect_percent[quality].get(), track_percent(Track::Strength));
        let scaled = |value: u32| percent_of(value, strength);
        let lasting = |value: u32, seconds: Seconds| Lasting {
            strength: scaled(value),
            frames: percent_of(frames(seconds), track_percent(Track::Duration)),
        };
        let timed = |effect: Option<Timed>| {
            effect
                .map_or(Lasting::default(), |effect| lasting(effect.percent.get(), effect.seconds))
        };

        let none = Effects::default();
        let effects =
            weapon.effects.with(if tower.ability.get() { &weapon.ability } else { &none });
        let poison = timed(effects.poison);
        let range = weapon.range_cells.fx().percent(rules.quality.range_percent[quality].get());
        Self {
            damage,
            cooldown: faster(
                weapon.cooldown_s.times(TICK_RATE * SUBFRAMES),
                track_percent(Track::Speed),
            ),
            range: range.percent(track_percent(Track::Range)).min(MAX_RANGE),
            damage_type: weapon.damage_type,
            projectile_speed: weapon.projectile_speed.fx() / Fx::from_int(TICK_RATE as i32),
            hits: weapon.hits,
            targets: effects.targets.map_or(1, |targets| targets.get()),
            splash: effects.splash.map_or((0, Fx::ZERO), |splash| {
                (scaled(splash.percent.get()).min(100), splash.radius_cells.fx())
            }),
            slow: timed(effects.slow),
            poison: Lasting { strength: percent_of(damage, poison.strength), ..poison },
            armour_break: (effects.armour_break)
                .map_or(Lasting::default(), |effect| lasting(effect.armour.get(), effect.seconds)),
            stun: timed(effects.stun),
            critical: effects.critical.map_or((0, 100), |critical| {
                (scaled(critical.chance_percent.get()).min(100), critical.damage_percent.get())
            }),
            bonus: (effects.bonus)
                .map_or((Prey::Air, 0), |bonus| (bonus.against, scaled(bonus.percent.get()))),
            aura: effects.aura.map_or((AuraKind::Speed, 0, Fx::ZERO), |aura| {
                (aura.kind, scaled(aura.percent.get()), aura.radius_cells.fx())
            }),
            bounty_percent: effects.bounty_percent.map_or(0, |percent| scaled(percent.get())),
            auras: [0; AuraKind::COUNT],
            resonance_percent: 0,
        }
    }

    /// Applies the auras to each tower's stats. Of several auras of one kind only the strongest counts,
    /// and a tower stands in its own.
    pub(crate) fn add_auras(rules: &Rules, towers: &[Tower], hero: &Hero, all: &mut [Self]) {
        let radius = hero.aura_radius(rules);
        let of_hero = [
            (AuraKind::Damage, hero.aura_damage_percent(rules), radius),
            (AuraKind::Speed, hero.gain(rules, Talent::Drums), radius),
        ];
        for source in 0..towers.len() + of_hero.len() {
            let (centre, (kind, percent, radius)) = match towers.get(source) {
                Some(tower) if tower.disabled.get() => continue,
                Some(tower) => (tower.cell.centre(), all[source].aura),
                None => (hero.cell.centre(), of_hero[source - towers.len()]),
            };
            if percent == 0 {
                continue;
            }
            for (tower, Self { auras, .. }) in towers.iter().zip(all.iter_mut()) {
                if centre.is_within(radius, tower.cell.centre()) {
                    auras[kind.index()] = auras[kind.index()].max(percent);
                }
            }
        }
        all.iter_mut().for_each(Self::apply_auras);
    }

    /// Applies resonance to stats that include none yet.
    pub fn resonating(mut self, percent: u32) -> Self {
        self.resonance_percent = percent;
        self.damage = percent_of(self.damage, percent.saturating_add(100));
        self.poison.strength = percent_of(self.poison.strength, percent.saturating_add(100));
        self
    }

    /// Applies `auras` to stats that include no aura yet.
    pub fn under(mut self, auras: [u32; AuraKind::COUNT]) -> Self {
        self.auras = auras;
        self.apply_auras();
        self
    }

    /// The attacks that it makes in a hundred seconds.
    pub fn attacks_per_100_s(&self) -> u32 {
        100 * TICK_RATE * SUBFRAMES / self.cooldown
    }

    fn apply_auras(&mut self) {
        let auras = self.auras;
        let percent = |kind: AuraKind| auras[kind.index()].saturating_add(100);
        self.cooldown = faster(self.cooldown, percent(AuraKind::Speed));
        self.damage = percent_of(self.damage, percent(AuraKind::Damage));
        self.poison.strength = percent_of(self.poison.strength, percent(AuraKind::Damage));
        self.range = self.range.percent(percent(AuraKind::Range)).min(MAX_RANGE);
    }
}

/// A cooldown at `speed_percent` of the normal attack speed. No tower attacks twice in a frame.
pub(crate) fn faster(cooldown: u32, speed_percent: u32) -> u32 {
    (cooldown.saturating_mul(100) / speed_percent.max(1)).max(SUBFRAMES)
}

impl Effects {
    /// These effects, with each that `ability` has in place of its own.
    fn with(&self, ability: &Self) -> Self {
        let (own, ability) = (self.clone(), ability.clone());
        Self {
            targets: ability.targets.or(own.targets),
            splash: ability.splash.or(own.splash),
            slow: ability.slow.or(own.slow),
            poison: ability.poison.or(own.poison),
            armour_break: ability.armour_break.or(own.armour_break),
            stun: ability.stun.or(own.stun),
            critical: ability.critical.or(own.critical),
            bonus: ability.bonus.or(own.bonus),
            aura: ability.aura.or(own.aura),
            bounty_percent: ability.bounty_percent.or(own.bounty_percent),
        }
    }
}
