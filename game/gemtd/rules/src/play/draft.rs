//! Placing gems, and clearing stones.

use gemlock_core::{Choice, Rng};

use super::{CommandResult, StepContext, require};
use crate::map::Cell;
use crate::ruleset::Rules;
use crate::state::{Board, Tower, Turret};
use crate::{Gem, GemTd, Gold, Happening, Quality, Refusal, Talent};

impl Board {
    /// The gems that the round's remaining builds will place, in order. There are none to see in a
    /// blind draft.
    pub fn coming_gems(&self, game: &GemTd) -> impl Iterator<Item = (Gem, Quality)> {
        let shown = if game.has_open_draft() { self.player.lumber } else { 0 };
        (1..=shown).rev().map(|lumber| self.gem_at(game.rules(), lumber))
    }

    /// The gem that a build places while the player has that much lumber. Every player gets the same
    /// random rolls, and applies their own odds to them. A blind draft hides it from players, so no
    /// view or bot may call this.
    pub(crate) fn gem_at(&self, rules: &Rules, lumber: u8) -> (Gem, Quality) {
        let placed = rules.lumber(self.player.round).saturating_sub(lumber);
        let opening = rules.draft.opening.as_ref();
        let fixed = opening.and_then(|rounds| rounds.get(usize::from(self.player.round) - 1));
        if let Some(fixed) = fixed.and_then(|gems| gems.get(usize::from(placed))) {
            return (fixed.gem, fixed.quality);
        }
        let mut rolls = Rng::new(self.draft.rolls, lumber.into());
        let any = Gem::ALL[rolls.below(Gem::COUNT as u32) as usize];
        let is_favoured = rolls.chance(self.hero.gain(rules, Talent::Affinity));
        let gem = self.hero.favourite().filter(|_| is_favoured).unwrap_or(any);

        let roll = rolls.below(100);
        let mut reach = 0;
        let worse =
            rules.odds(self.player.round, self.hero.level).into_iter().take_while(|share| {
                reach += share;
                reach <= roll
            });
        (gem, Quality::ALL[worse.count()])
    }
}

impl StepContext<'_, '_> {
    pub(super) fn build(&mut self, cell: Cell) -> CommandResult {
        self.board.check_before_wave()?;
        require(self.board.player.lumber > 0 && self.board.towers.room() > 0, Refusal::NoLumber)?;
        let layout = self.game.layout();
        let (finder, walls) = self.cache.current_walls(layout, self.board);
        layout.check_site(finder, walls, cell)?;

        let (gem, quality) = self.board.gem_at(self.rules, self.board.player.lumber);
        let tower = Tower::gem(cell, gem, quality, self.board.player.round);
        self.board.towers.try_push(tower).expect("there is room");
        self.board.turrets.try_push(Turret::default()).expect("as many turrets as towers");
        self.board.player.lumber -= 1;
        self.emit(Happening::Built { at: cell, gem, quality });
        Ok(())
    }

    /// Where the timer places a gem: the legal cell that is nearest to the middle.
    pub(super) fn default_site(&mut self) -> Option<Cell> {
        let layout = self.game.layout();
        let (finder, walls) = self.cache.current_walls(layout, self.board);
        let mut cells = layout.centre_first().iter().copied();
        cells.find(|&cell| layout.check_site(finder, walls, cell).is_ok())
    }

    pub(super) fn remove_stone(&mut self, cell: Cell) -> CommandResult {
        self.board.check_before_wave()?;
        let index = self.board.stones.iter().position(|stone| stone.cell == cell);
        let index = index.ok_or(Refusal::NoStone)?;
        require(self.board.stones[index].round < self.board.player.round, Refusal::StoneTooNew)?;
        self.pay(Gold(self.rules.combine.stone_removal_gold.get()))?;
        self.board.stones.remove(index);
        Ok(())
    }
}
