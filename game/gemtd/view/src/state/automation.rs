//! What is done for the local player without a click: autocast, and the build timer's last seconds.

use std::collections::BTreeSet;

use gemlock_core::Frame;
use gemlock_gemtd::map::Cell;
use gemlock_gemtd::state::{Board, Phase};
use gemlock_gemtd::{Command, TICK_RATE};

use super::Selection;
use crate::context::SeatContext;

/// The remaining gems are placed on the template this long before the build timer ends.
const AUTO_FILL_FRAMES: u32 = 2 * TICK_RATE;

/// The build timer ticks aloud for its last seconds.
const TICKING_S: u32 = 5;

/// An automatic meteor waits until it would hit this many creeps, or a boss.
const METEOR_CREEPS: usize = 4;

#[derive(Default)]
pub(crate) struct Automation {
    autocast_towers: BTreeSet<Cell>,
    autocasts_meteor: bool,
    last_filled_round: u8,
    last_ticked_s: Option<u32>,
    last_cast_attempt: Frame,
}

impl Automation {
    pub(crate) fn autocasts(&self, cell: Cell) -> bool {
        self.autocast_towers.contains(&cell)
    }

    /// Whether autocast is on for every selected special tower.
    pub(crate) fn autocasts_all(&self, board: &Board, selection: &Selection) -> bool {
        selection.specials(board).into_iter().all(|at| self.autocasts(board.towers[at].cell))
    }

    pub(crate) fn autocasts_meteor(&self) -> bool {
        self.autocasts_meteor
    }

    pub(super) fn toggle_autocast(&mut self, board: &Board, selection: &Selection) {
        let cells = selection.specials(board).into_iter().map(|at| board.towers[at].cell);
        if self.autocasts_all(board, selection) {
            self.autocast_towers = &self.autocast_towers - &cells.collect();
        } else {
            self.autocast_towers.extend(cells);
        }
    }

    pub(super) fn toggle_meteor(&mut self) {
        self.autocasts_meteor = !self.autocasts_meteor;
    }

    /// Whether to place the remaining gems now. It is true once a round.
    pub(super) fn poll_fill(&mut self, cx: &SeatContext<'_>) -> bool {
        let round = cx.board.player.round;
        cx.time_left().is_some_and(|left| left <= AUTO_FILL_FRAMES)
            && std::mem::replace(&mut self.last_filled_round, round) != round
    }

    /// Whether to play the timer's tick now. It is true once a second.
    pub(super) fn poll_tick(&mut self, cx: &SeatContext<'_>) -> bool {
        let seconds = cx.time_left().map(|left| left.div_ceil(TICK_RATE));
        let seconds = seconds.filter(|&left| left <= TICKING_S);
        std::mem::replace(&mut self.last_ticked_s, seconds) != seconds && seconds.is_some()
    }

    /// The ability or meteor to cast now. There is at most one a frame.
    pub(super) fn poll_cast(&mut self, cx: &SeatContext<'_>) -> Option<Command> {
        if cx.board.phase() != Phase::Wave
            || std::mem::replace(&mut self.last_cast_attempt, cx.now) == cx.now
        {
            return None;
        }
        let tower = self.autocast_towers.iter().copied().find(|&cell| should_activate(cx, cell));
        let meteor = || self.autocasts_meteor.then(|| aim_meteor(cx))?;
        tower.map(Command::Activate).or_else(|| meteor().map(Command::Meteor))
    }
}

/// Whether the tower's ability is ready and affordable, and has a creep in range.
fn should_activate(cx: &SeatContext<'_>, cell: Cell) -> bool {
    let SeatContext { rules, board, cache, now, .. } = *cx;
    let Some(at) = board.tower_at(cell) else { return false };
    let Ok(active) = board.ready_active(rules, at, now) else { return false };
    let stats = cache.stats()[at];
    let has_target = board.creeps.iter().any(|creep| {
        stats.hits.includes(rules.creeps[creep.kind].flying)
            && cell.centre().is_within(stats.range, cache.position(rules, creep))
    });
    has_target && active.gold.get() <= board.player.gold.0
}

/// The cell where a meteor would hit the most, if one is ready and that is enough.
fn aim_meteor(cx: &SeatContext<'_>) -> Option<Cell> {
    let SeatContext { rules, board, cache, now, .. } = *cx;
    if !board.hero.has_meteor(rules) || now < board.hero.meteor_at {
        return None;
    }
    let weight = |kind| if rules.creeps[kind].boss { METEOR_CREEPS } else { 1 };
    let creeps =
        board.creeps.iter().map(|creep| (cache.position(rules, creep), weight(creep.kind)));
    let creeps: Vec<_> = creeps.collect();
    let radius = rules.hero.meteor_radius_cells.fx();
    let weight_hit = |cell: Cell| -> usize {
        let hit = creeps.iter().filter(|(at, _)| cell.centre().is_within(radius, *at));
        hit.map(|(_, weight)| weight).sum()
    };
    let candidates = creeps.iter().map(|&(at, _)| Cell::holding(at));
    let (weight, cell) = candidates.map(|cell| (weight_hit(cell), cell)).max()?;
    (weight >= METEOR_CREEPS).then_some(cell)
}
