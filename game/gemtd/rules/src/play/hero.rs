//! The hero: levels, talents, the meteor, and the perks of each pick.

use gemlock_core::{Choice, Frame};

use super::damage::Hit;
use super::{CommandResult, StepContext, require};
use crate::map::Cell;
use crate::ruleset::{Rules, frames};
use crate::state::{Board, Hero, Phase, Stone};
use crate::{
    Cache, DamageType, Gem, GemTd, Gold, Happening, Refusal, Stats, TICK_RATE, Talent, percent_of,
};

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

impl Board {
    /// Whether the hero can move now. Only one with a command aura moves during a wave.
    pub fn check_hero_move(&self, rules: &Rules, now: Frame) -> Result<(), Refusal> {
        if self.phase() == Phase::Wave && self.hero.perks(rules).command.is_some() {
            require(now >= self.hero.moves_at, Refusal::CoolingDown)
        } else {
            self.check_before_wave()
        }
    }

    /// What the meteor does to each creep, before armour. A storm's follows the towers and not the
    /// wave, since it falls so often that it would otherwise need no towers. `cache` must be up to date.
    pub fn meteor_damage(&self, game: &GemTd, cache: &Cache) -> u32 {
        let talent = self.hero.gain(game.rules(), Talent::Meteor);
        let Some(storm) = &self.hero.perks(game.rules()).storm else {
            return percent_of(game.wave_health(self.player.round), talent);
        };
        let per_second = |stats: &Stats| percent_of(stats.damage, stats.attacks_per_100_s());
        let towers = cache.stats().iter().map(per_second).fold(0, u32::saturating_add);
        percent_of(percent_of(towers, storm.damage_percent.get()), 100 + talent)
    }

    /// What recutting a gem costs, if the hero can do that in this round.
    pub fn recut_price(&self, rules: &Rules) -> Result<Gold, Refusal> {
        let perk = self.hero.perks(rules).recut.as_ref().ok_or(Refusal::WrongHero)?;
        require(self.player.round >= self.hero.recuts_from, Refusal::CoolingDown)?;
        Ok(Gold(perk.gold.get()))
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
        self.board.check_hero_move(self.rules, self.now)?;
        require(self.game.layout().terrain().contains(cell), Refusal::OffBoard)?;
        self.board.hero.cell = cell;
        if let Some(perk) = &self.board.hero.perks(self.rules).command
            && self.board.phase() == Phase::Wave
        {
            self.board.hero.moves_at = self.now + frames(perk.move_cooldown_s);
        }
        Ok(())
    }

    pub(super) fn recut(&mut self, cell: Cell, gem: Gem) -> CommandResult {
        let perk = self.board.hero.perks(self.rules).recut.as_ref().ok_or(Refusal::WrongHero)?;
        let price = self.board.recut_price(self.rules)?;
        self.board.check_can_improve_towers()?;
        let at = self.board.find_tower(cell)?;
        require(self.board.towers[at].fresh.get(), Refusal::NotFresh)?;
        require(self.board.towers[at].gem != gem, Refusal::NoEffect)?;
        self.pay(price)?;
        self.board.towers[at].gem = gem.into();
        self.board.hero.recuts_from =
            self.board.player.round.saturating_add(perk.every_rounds.get() as u8);
        self.emit(Happening::Recut { at: cell, gem });
        Ok(())
    }

    pub(super) fn lay_stone(&mut self, cell: Cell) -> CommandResult {
        require(self.board.hero.perks(self.rules).stones_per_round() > 0, Refusal::WrongHero)?;
        self.board.check_before_wave()?;
        require(self.board.hero.stones > 0, Refusal::NoStonesLeft)?;
        let layout = self.game.layout();
        let (finder, walls) = self.cache.current_walls(layout, self.board);
        layout.check_site(finder, walls, cell)?;
        let stone = Stone { cell, round: self.board.player.round };
        self.board.stones.try_push(stone).map_err(|_| Refusal::NoStonesLeft)?;
        self.board.hero.stones -= 1;
        self.emit(Happening::StoneLaid { at: cell });
        Ok(())
    }

    pub(super) fn drop_meteor(&mut self, cell: Cell) -> CommandResult {
        let (hero, rules) = (self.board.hero, self.rules);
        require(hero.has_meteor(rules), Refusal::TalentLocked)?;
        require(self.board.phase() == Phase::Wave, Refusal::NotWavePhase)?;
        require(self.game.layout().terrain().contains(cell), Refusal::OffBoard)?;
        require(self.now >= hero.meteor_at, Refusal::CoolingDown)?;
        self.board.hero.meteor_at = self.now + hero.meteor_cooldown_frames(rules);
        self.emit(Happening::Meteor { at: cell });

        self.cache.refresh(self.game, self.board);
        let damage = self.board.meteor_damage(self.game, self.cache);
        let hit = Hit { damage, damage_type: DamageType::Mixed, tower: None, critical: false };
        let stun_frames = hero.gain(rules, Talent::Quake) * TICK_RATE / 10;
        self.strike_area(cell, rules.hero.meteor_radius_cells.fx(), |context, creep| {
            context.stun(creep, stun_frames);
            context.hit(creep, hit);
        });
        Ok(())
    }
}
