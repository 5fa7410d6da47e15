//! The commands that wait to be given to the match.
//!
//! The match takes one command a frame. An order for many towers therefore goes into a backlog, which
//! drains while the match is idle, so that a later click does not wait behind it.

use std::cmp::Reverse;
use std::collections::VecDeque;

use gemlock_gemtd::map::Cell;
use gemlock_gemtd::state::Board;
use gemlock_gemtd::{Command, Gold, Priority, Refusal, Track};

use super::Selection;
use crate::context::SeatContext;

/// How many commands leave the backlog in one rendered frame.
const BACKLOG_BATCH: usize = 4;

#[derive(Default)]
pub(crate) struct CommandQueue {
    /// Given at the end of this rendered frame.
    immediate: Vec<Command>,
    /// Target priorities come last, since only they can still be set during a wave.
    backlog: VecDeque<Command>,
}

/// One level of an upgrade track, for as many of the selected towers as the player can afford.
pub(crate) struct Purchase {
    pub(crate) cells: Vec<Cell>,
    /// Their total price, or the cheapest tower's if none is affordable.
    pub(crate) price: Gold,
}

fn sets_priority(command: &Command) -> bool {
    matches!(command, Command::SetPriority { .. })
}

impl CommandQueue {
    pub(super) fn push(&mut self, command: Command) {
        self.immediate.push(command);
    }

    pub(super) fn push_front(&mut self, command: Command) {
        self.immediate.insert(0, command);
    }

    /// Gives the first command now, and puts the rest into the backlog.
    pub(super) fn push_bulk(&mut self, commands: impl IntoIterator<Item = Command>) {
        let mut commands = commands.into_iter();
        self.immediate.extend(commands.next());
        self.backlog.extend(commands);
        self.backlog.make_contiguous().sort_by_key(sets_priority);
    }

    /// Queues `Ready` behind any waiting purchases, which the start of the wave would cancel.
    pub(super) fn push_ready(&mut self) {
        match self.backlog.iter().take_while(|command| !sets_priority(command)).count() {
            0 => self.push(Command::Ready),
            purchases => self.backlog.insert(purchases, Command::Ready),
        }
    }

    /// Sets the selected towers' priority, replacing any that waits for them.
    pub(super) fn push_priority(&mut self, board: &Board, towers: &Selection, priority: Priority) {
        self.backlog.retain(
            |command| !matches!(*command, Command::SetPriority { at, .. } if towers.contains(at)),
        );
        let cells = towers.towers(board).into_iter().map(|at| board.towers[at].cell);
        self.push_bulk(cells.map(|at| Command::SetPriority { at, priority }));
    }

    pub(super) fn has_immediate(&self) -> bool {
        !self.immediate.is_empty()
    }

    pub(super) fn advance_backlog(&mut self) {
        self.immediate.extend(self.backlog.drain(..self.backlog.len().min(BACKLOG_BATCH)));
    }

    /// Drops the waiting commands that a wave would refuse. Returns whether there were any.
    pub(super) fn drop_build_commands(&mut self) -> bool {
        let before = self.backlog.len();
        self.backlog.retain(sets_priority);
        self.backlog.len() < before
    }

    pub(super) fn take_immediate(&mut self) -> Vec<Command> {
        std::mem::take(&mut self.immediate)
    }

    /// The priority that all selected towers will have once the backlog has drained.
    pub(crate) fn shared_priority(&self, board: &Board, selection: &Selection) -> Option<Priority> {
        let priority = |index: usize| {
            let queued = self.backlog.iter().find_map(|command| match *command {
                Command::SetPriority { at, priority } if at == board.towers[index].cell => {
                    Some(priority)
                }
                _ => None,
            });
            queued.unwrap_or(board.turrets[index].priority.get())
        };
        let mut all = selection.towers(board).into_iter().map(priority);
        all.next().filter(|&first| all.all(|other| other == first))
    }

    /// What the gold that is not yet spoken for buys. Towers that have dealt more damage come first.
    pub(crate) fn plan_purchase(
        &self,
        cx: &SeatContext<'_>,
        selection: &Selection,
        track: Track,
    ) -> Result<Purchase, Refusal> {
        let (board, mut towers) = (cx.board, selection.towers(cx.board));
        towers.sort_by_key(|&at| Reverse(board.turrets[at].damage));
        let price = |&at: &usize| board.towers[at].upgrade_price(cx.rules, &board.hero, track);
        let prices: Vec<_> = towers.iter().map(price).collect();
        let Some(&cheapest) = prices.iter().flatten().min() else {
            return Err(prices.first().and_then(|price| price.err()).unwrap_or(Refusal::NoTower));
        };
        let (mut cells, mut total) = (Vec::new(), 0);
        let gold = board.player.gold.0.saturating_sub(self.reserved_gold(cx));
        for (at, price) in towers.into_iter().zip(prices) {
            if let Some(price) = price.ok().filter(|price| price.0 <= gold - total) {
                cells.push(board.towers[at].cell);
                total += price.0;
            }
        }
        Ok(Purchase { price: if cells.is_empty() { cheapest } else { Gold(total) }, cells })
    }

    /// The gold that the upgrades in the backlog will cost.
    fn reserved_gold(&self, cx: &SeatContext<'_>) -> u32 {
        let price = |command: &Command| {
            let Command::Upgrade { at, track } = *command else { return None };
            let tower = &cx.board.towers[cx.board.tower_at(at)?];
            tower.upgrade_price(cx.rules, &cx.board.hero, track).ok()
        };
        self.backlog.iter().filter_map(price).fold(0, |sum, price| sum.saturating_add(price.0))
    }
}
