use gemlock_core::{Choice, Flag, Frame, Tag};

use super::records;
use crate::map::Cell;
use crate::ruleset::{Rules, Special, Weapon};
use crate::{Gem, Priority, Quality, Track};

records! {
    /// A tower's kind and upgrades. It seldom changes in a wave, and the board's cache is keyed by
    /// it.
    Tower {
        /// Where it stands.
        cell: Cell,
        /// Its type. For a special tower, the type of the gem that stood here.
        gem: Tag<Gem>,
        /// Its quality.
        quality: Tag<Quality>,
        /// 0 for a plain gem; otherwise one more than the index of its recipe.
        special: u8,
        /// The round that placed it.
        round: u8,
        /// Its damage relative to a single gem of its quality: 100, or what a recipe's parts add up
        /// to.
        power_percent: u16,
        /// Levels bought of damage, speed, range, strength and duration.
        levels: [u8; 5],
        /// Whether its ability is unlocked.
        ability: Flag,
        /// Whether it is of this round and has not been combined or kept.
        fresh: Flag,
        /// Whether siege has worn it down for the rest of the wave.
        disabled: Flag,
        /// How many qualities gold has added. It is counted only where the ruleset limits that.
        #[since(2)]
        bought_qualities: u16,
    }

    /// A tower's combat state, which changes too often to be part of [`Tower`]. `turrets[i]`
    /// belongs to `towers[i]`.
    Turret {
        /// When it can attack next, in sixteenths of a frame, so that small gains in speed count.
        ready_at: u32,
        /// When its active ability was last used; 0 for never.
        activated_at: Frame,
        /// The health that it has taken from creeps in the whole match.
        damage: u32,
        /// The creeps that it has killed in the whole match.
        kills: u16,
        /// The durability that it has lost in this wave.
        wear: u8,
        /// Which creep it prefers.
        priority: Tag<Priority>,
        /// The `damage` at which it is strained in this wave; 0 outside a wave, or if it cannot be.
        #[since(2)]
        strained_at: u32,
    }

    /// A wall that does not fight.
    Stone {
        /// Where it lies.
        cell: Cell,
        /// The round that left it.
        round: u8,
    }
}

impl Turret {
    /// Whether it has done so much of this wave's work that it attacks more slowly.
    #[inline]
    pub fn is_strained(&self) -> bool {
        self.strained_at != 0 && self.damage >= self.strained_at
    }
}

impl Tower {
    /// A newly placed gem.
    pub fn gem(cell: Cell, gem: Gem, quality: Quality, round: u8) -> Self {
        let (gem, quality, fresh) = (gem.into(), quality.into(), true.into());
        Self { cell, gem, quality, round, power_percent: 100, fresh, ..Self::default() }
    }

    /// The index of its recipe, if it is a special tower.
    #[inline]
    pub fn recipe(&self) -> Option<u8> {
        self.special.checked_sub(1)
    }

    /// Its recipe and abilities, if it is a special tower.
    #[inline]
    pub fn special<'a>(&self, rules: &'a Rules) -> Option<&'a Special> {
        rules.specials.get(self.recipe()?)
    }

    /// Its base stats, at chipped quality and without upgrades.
    pub(crate) fn weapon<'a>(&self, rules: &'a Rules) -> &'a Weapon {
        self.special(rules).map_or(&rules.gems[self.gem.get()], |special| &special.tower)
    }

    /// The types of gem among `towers` that it resonates with: those of another type than its own,
    /// in reach, and of at least its quality. A special tower has the type of the gem that stood there.
    pub fn resonant_gems(
        &self,
        rules: &Rules,
        towers: &[Self],
    ) -> impl Iterator<Item = Gem> + use<> {
        let mut mask = 0_u8;
        if let Some(resonance) = &rules.resonance {
            let (centre, radius) = (self.cell.centre(), resonance.radius_cells.fx());
            for other in towers {
                if centre.is_within(radius, other.cell.centre())
                    && other.cell != self.cell
                    && other.gem != self.gem
                    && other.quality.get() >= self.quality.get()
                {
                    mask |= 1 << other.gem.get().index();
                }
            }
        }
        Gem::ALL.iter().copied().filter(move |gem| mask >> gem.index() & 1 == 1)
    }

    /// The percent more damage that it does by resonating with `towers`.
    pub fn resonance_percent(&self, rules: &Rules, towers: &[Self]) -> u32 {
        let each = rules.resonance.as_ref().map_or(0, |it| it.damage_percent.get());
        each * self.resonant_gems(rules, towers).count() as u32
    }

    /// The tower with one more level of a track.
    pub fn upgraded(mut self, rules: &Rules, track: Track) -> Self {
        match track {
            Track::Quality => {
                self.quality = self.quality.get().raised(1).into();
                let counts = rules.quality.bought_steps.is_some();
                self.bought_qualities = self.bought_qualities.saturating_add(counts.into());
            }
            Track::Ability => self.ability = true.into(),
            _ => self.levels[track.index()] = self.levels[track.index()].saturating_add(1),
        }
        self
    }
}
