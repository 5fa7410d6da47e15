//! The hero: levels, talents, and the meteor.

use gemlock_core::Choice;

use super::damage::Hit;
use super::{CommandResult, StepContext, require};
use crate::map::Cell;
use crate::ruleset::{Rules, frames};
use crate::state::{Hero, Phase};
use crate::{DamageType, Gem, Happening, Refusal, TICK_RATE, Talent, percent_of};

impl Hero {
    /// Whether the next rank of a talent can be learnt now.
    pub fn check_talent(&self, rules: &Rules, talent: Talent) -> Result<(), Refusal> {
        let tree = &rules.hero.talents;
        require(self.rank(talent) < tree[talent].ranks.get(), Refusal::MaxLevel)?;
        let is_mastered = |parent| self.rank(parent) >= tree[parent].ranks.get();
        require(tree[talent].requires.is_none_or(is_mastered), Refusal::TalentLocked)?;
        require(self.points > 0, Refusal::NoTalentPoint)?;
        let needs_favourite = matches!(talent, Talent::Affinity | Talent::Mastery);
        require(!needs_favourite || self.favourite().is_some(), Refusal::NoFavourite)
    }
}

impl StepContext<'_, '_> {
    pub(super) fn gain_experience(&mut self, experience: u32) {
        self.board.hero.experience = self.board.hero.experience.saturating_add(experience);
        let thresholds = &self.rules.hero.level_experience;
        while let hero = &mut self.board.hero
            && let Some(needed) = thresholds.get(usize::from(hero.level).wrapping_sub(1))
            && hero.experience >= needed.get()
        {
            hero.level += 1;
            hero.points = hero.points.saturating_add(1);
            let level = hero.level as u8;
            self.emit(Happening::LevelledUp { level });
        }
    }

    pub(super) fn learn(&mut self, talent: Talent) -> CommandResult {
        let hero = &mut self.board.hero;
        hero.check_talent(self.rules, talent)?;
        hero.points -= 1;
        hero.talents[talent.index()] += 1;
        Ok(())
    }

    pub(super) fn favour(&mut self, gem: Gem) -> CommandResult {
        let hero = &mut self.board.hero;
        require(hero.favourite().is_none(), Refusal::AlreadyFavoured)?;
        hero.has_favourite = true.into();
        hero.favourite = gem.into();
        Ok(())
    }

    pub(super) fn move_hero(&mut self, cell: Cell) -> CommandResult {
        self.board.check_before_wave()?;
        require(self.game.layout().terrain().contains(cell), Refusal::OffBoard)?;
        self.board.hero.cell = cell;
        Ok(())
    }

    pub(super) fn drop_meteor(&mut self, cell: Cell) -> CommandResult {
        let (hero, rules) = (self.board.hero, self.rules);
        require(hero.rank(Talent::Meteor) > 0, Refusal::TalentLocked)?;
        require(self.board.phase() == Phase::Wave, Refusal::NotWavePhase)?;
        require(self.game.layout().terrain().contains(cell), Refusal::OffBoard)?;
        require(self.now >= hero.meteor_at, Refusal::CoolingDown)?;
        self.board.hero.meteor_at = self.now + frames(rules.hero.meteor_cooldown_s);
        self.emit(Happening::Meteor { at: cell });

        let health = self.game.wave_health(self.board.player.round);
        let damage = percent_of(health, hero.gain(rules, Talent::Meteor));
        let hit = Hit { damage, damage_type: DamageType::Mixed, tower: None, critical: false };
        let stun_frames = hero.gain(rules, Talent::Quake) * TICK_RATE / 10;
        self.strike_area(cell, rules.hero.meteor_radius_cells.fx(), |context, creep| {
            context.stun(creep, stun_frames);
            context.hit(creep, hit);
        });
        Ok(())
    }
}
