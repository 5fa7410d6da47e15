//! Placing gems, and clearing stones.

use gemlock_core::{Choice, Rng};

use super::{CommandResult, StepContext, require};
use crate::map::Cell;
use crate::ruleset::Rules;
use crate::state::{Board, Tower, Turret};
use crate::{Gem, Gold, Happening, Quality, Refusal, Talent};

impl Board {
    /// The gem that the next build places. Every player gets the same random rolls, and applies
    /// their own odds to them. It is hidden from players, so no view or bot may call this.
    pub(crate) fn next_gem(&self, rules: &Rules) -> (Gem, Quality) {
        let mut rolls = Rng::new(self.draft.rolls, self.player.lumber.into());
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

        let (gem, quality) = self.board.next_gem(self.rules);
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
