//! A level, from dealing its board to paying its reward. One swap with all its cascades is one
//! move.

use gemlock_core::{Choice, Frame, Rng, Work};

use super::{CommandResult, StepContext, gain, require};
use crate::ruleset::{LevelRules, Rules};
use crate::state::{Level, Lord, Loss, Phase};
use crate::{Board, Cell, Happening, Item, Piece, Refusal, TICK_RATE};

/// How long two pieces take to change places.
pub const SWAP_FRAMES: u32 = 5;
/// How long matched pieces take to disappear.
pub const CLEAR_FRAMES: u32 = 7;
/// How long the rest take to fall.
pub const FALL_FRAMES: u32 = 9;

/// The work of dealing a board, or of searching one for its rows and moves.
const BOARD_WORK: Work = Work(20_000);

impl Lord {
    /// Starts a level, whose first move can be made at `ready`.
    pub(crate) fn deal(&mut self, rules: &Rules, level: &LevelRules, ready: Frame) {
        let (kinds, count) = level.kinds();
        let seed = self.rng.next_u64();
        self.board = Board::deal(rules.shape(level), &kinds[..count], &mut self.rng);
        self.refills = std::array::from_fn(|column| Rng::new(seed, column as u64));
        self.level = Level {
            phase: Phase::Dealing.into(),
            until: ready,
            ends_at: level.seconds.map_or(Frame(0), |seconds| ready + seconds.get() * TICK_RATE),
            health: rules.combat.health.get() as u8,
            ..Level::default()
        };
    }

    pub(crate) fn has_forfeited(&self) -> bool {
        self.level.phase == Phase::Lost && self.level.loss == Loss::Retreat
    }
}

impl StepContext<'_, '_> {
    pub(super) fn enter(&mut self, node: u8, carry: [u16; Item::COUNT]) -> CommandResult {
        require(self.game.is_open(&self.lord.realm, node), Refusal::Fog)?;
        let stock = &mut self.lord.realm.stock;
        let has_items = stock.iter().zip(carry).all(|(&has, wants)| has >= u32::from(wants));
        require(has_items, Refusal::NoItem)?;
        stock.iter_mut().zip(carry).for_each(|(has, wants)| *has -= u32::from(wants));
        self.step.count_work(BOARD_WORK);
        let level = &self.rules.nodes[usize::from(node)].level;
        self.lord.deal(self.rules, level, self.now + 2 * FALL_FRAMES);
        let is_first = (!self.lord.realm.has_cleared(node)).into();
        self.lord.level =
            Level { node, brought: carry, carried: carry, is_first, ..self.lord.level };
        self.emit(Happening::Entered { node });
        Ok(())
    }

    fn check_turn(&self) -> CommandResult {
        require(self.lord.level.is_running(), Refusal::NoLevel)?;
        require(self.lord.level.phase == Phase::Waiting, Refusal::Busy)
    }

    pub(super) fn swap(&mut self, cells: [Cell; 2]) -> CommandResult {
        self.check_turn()?;
        let are_on_board = cells.iter().all(|&cell| self.lord.board.piece(cell) != Piece::Hole);
        require(are_on_board && cells[0].touches(cells[1]), Refusal::NotNeighbours)?;
        require(self.lord.board.is_move(cells), Refusal::NoMatch)?;
        self.lord.board.swap(cells);
        self.lord.level.swap = cells;
        self.lord.level.combo = 0;
        self.begin(Phase::Swapping, SWAP_FRAMES);
        Ok(())
    }

    /// Places a carried item on the board. This does not count as a move.
    pub(super) fn place_item(&mut self, item: Item) -> CommandResult {
        self.check_turn()?;
        require(self.lord.level.carried[item.index()] > 0, Refusal::NoItem)?;
        require(self.replace_a_resource(item), Refusal::NoResource)?;
        self.lord.level.carried[item.index()] -= 1;
        Ok(())
    }

    pub(super) fn leave(&mut self) -> CommandResult {
        require(self.lord.level.phase != Phase::None, Refusal::NoLevel)?;
        if self.lord.level.is_running() {
            self.lose(Loss::Retreat);
        } else {
            self.lord.level.phase = Phase::None.into();
        }
        Ok(())
    }

    pub(super) fn move_pieces(&mut self) {
        match self.lord.level.phase.get() {
            _ if self.now + 1 < self.lord.level.until => {}
            Phase::Dealing => self.begin(Phase::Waiting, 0),
            Phase::Swapping => {
                self.trigger_items();
                self.clear();
            }
            Phase::Clearing => self.refill(),
            Phase::Falling => self.clear(),
            Phase::None | Phase::Waiting | Phase::Won | Phase::Lost => {}
        }
    }

    /// Ends a mine whose time is up. Progress counts even in the middle of a cascade.
    pub(super) fn run_countdown(&mut self) {
        let (level, rules) = (self.lord.level, self.game.level_of(self.lord));
        if level.is_running() && rules.seconds.is_some() && self.now + 1 >= level.ends_at {
            if level.progress >= rules.goal.get() { self.win() } else { self.lose(Loss::Collapse) }
        }
    }

    fn begin(&mut self, phase: Phase, frames: u32) {
        self.lord.level.phase = phase.into();
        self.lord.level.until = self.now + 1 + frames;
    }

    fn trigger_items(&mut self) {
        for at in self.lord.level.swap {
            if let Some(item) = self.lord.board.piece(at).item() {
                self.emit(Happening::Triggered { at, item });
            }
        }
        self.lord.board.mark_blasts(self.lord.level.swap);
    }

    /// Marks and scores the next clearing, or ends the move if nothing matches.
    fn clear(&mut self) {
        self.step.count_work(BOARD_WORK);
        self.lord.board.mark_rows();
        let mut groups = self.lord.board.groups().peekable();
        if groups.peek().is_none() {
            return self.end_move();
        }
        let combo = self.lord.level.combo.saturating_add(1);
        self.lord.level.combo = combo;
        self.lord.level.best_combo = self.lord.level.best_combo.max(combo.into());
        for (at, piece, count) in groups.filter(|(_, piece, _)| piece.matches()) {
            let value = self.rules.matching.value(count, combo);
            let level = &mut self.lord.level;
            gain(&mut level.points, value);
            gain(&mut level.score, value);
            match piece.resource() {
                Some(resource) => gain(&mut level.matched[resource.index()], count.into()),
                None if piece == Piece::Shield => gain(&mut level.shield, value),
                None => gain(&mut level.progress, value),
            }
            self.emit(Happening::Matched { at, piece, count, value, combo });
        }
        self.begin(Phase::Clearing, CLEAR_FRAMES);
    }

    fn refill(&mut self) {
        let (kinds, count) = self.game.level_of(self.lord).kinds();
        let Lord { board, refills, .. } = &mut *self.lord;
        board.collapse(|column| kinds[refills[column].below(count as u32) as usize]);
        self.begin(Phase::Falling, FALL_FRAMES);
    }

    fn end_move(&mut self) {
        let rules = self.game.level_of(self.lord);
        gain(&mut self.lord.level.moves, 1);
        self.begin(Phase::Waiting, 0);
        self.spend_points();
        if self.lord.level.progress >= rules.goal.get() {
            return self.win();
        }
        if rules.foe.is_some()
            && self.lord.level.moves.is_multiple_of(self.rules.combat.moves_per_attack.get())
        {
            self.receive_attack();
        }
        if self.lord.level.health == 0 {
            self.lose(Loss::Beaten);
        } else if self.lord.board.moves().next().is_none() {
            self.lose(Loss::Stuck);
        }
    }

    /// Turns the points into the best item that they can buy. If there is no resource to replace,
    /// the points are kept.
    fn spend_points(&mut self) {
        let matching = &self.rules.matching;
        let thresholds =
            [(matching.rainbow_points, Item::Rainbow), (matching.bomb_points, Item::Bomb)];
        let reached =
            thresholds.into_iter().find(|(points, _)| self.lord.level.points >= points.get());
        if reached.is_some_and(|(_, item)| self.replace_a_resource(item)) {
            self.lord.level.points = 0;
        }
    }

    fn replace_a_resource(&mut self, item: Item) -> bool {
        let board = self.lord.board;
        let mut cells = board.cells().filter(|&cell| board.piece(cell).resource().is_some());
        let count = cells.clone().count() as u32;
        if count == 0 {
            return false;
        }
        let Some(at) = cells.nth(self.lord.rng.below(count) as usize) else { return false };
        at.set(&mut self.lord.board.pieces, Piece::from(item));
        self.emit(Happening::Placed { at, item });
        true
    }

    fn receive_attack(&mut self) {
        let level = &mut self.lord.level;
        let blocked = std::mem::take(&mut level.shield) / self.rules.combat.shield_per_block.get();
        let damage = self.rules.combat.attack.get().saturating_sub(blocked) as u8;
        level.health = level.health.saturating_sub(damage);
        self.emit(Happening::Attacked { damage });
    }

    fn win(&mut self) {
        let Lord { realm, level, board, .. } = &mut *self.lord;
        let is_first = level.is_first.get();
        let remaining = board.cells().filter(|&cell| !board.is_marked(cell));
        for item in remaining.filter_map(|cell| board.piece(cell).item()) {
            gain(&mut realm.stock[item.index()], 1);
        }
        if is_first {
            realm.cleared |= 1_u64.unbounded_shl(level.node.into());
            if let Some(node) = self.rules.nodes.get(usize::from(level.node)) {
                for (resource, amount) in &node.reward {
                    gain(&mut level.matched[resource.index()], amount.get());
                }
            }
        }
        self.end_level(Phase::Won, Happening::Won { is_first });
    }

    pub(super) fn lose(&mut self, loss: Loss) {
        self.lord.level.loss = loss.into();
        self.lord.level.matched.iter_mut().for_each(|count| *count /= 2);
        self.end_level(Phase::Lost, Happening::Lost(loss));
    }

    fn end_level(&mut self, phase: Phase, what: Happening) {
        let Lord { realm, level, .. } = &mut *self.lord;
        realm.raw.iter_mut().zip(level.matched).for_each(|(raw, more)| gain(raw, more));
        for (stock, carried) in realm.stock.iter_mut().zip(std::mem::take(&mut level.carried)) {
            gain(stock, carried.into());
        }
        self.begin(phase, 0);
        self.emit(what);
        if self.game.is_duel() {
            self.retire_once();
        }
    }
}
