//! The commands of one rendered frame, and the orders for many cells that become them.

use std::cmp::Reverse;

use gemlock_gemtd::map::Cell;
use gemlock_gemtd::state::Board;
use gemlock_gemtd::{CellSet, Command, Gold, Order, Priority, Refusal, Track};

use super::Selection;
use crate::context::SeatContext;

/// The commands that are given at the end of this rendered frame.
#[derive(Default)]
pub(super) struct CommandQueue(Vec<Command>);

impl CommandQueue {
    pub(super) fn push(&mut self, command: Command) {
        self.0.push(command);
    }

    /// One cell takes the short command of its own, and any number more an order.
    pub(super) fn push_order(&mut self, order: Order, cells: Vec<Cell>) {
        if let [cell] = cells[..] {
            return self.push(order.for_cell(cell));
        }
        self.0.extend(
            CellSet::covering(cells).into_iter().map(|cells| Command::Order { order, cells }),
        );
    }

    pub(super) fn push_priority(&mut self, board: &Board, towers: &Selection, priority: Priority) {
        let cells = towers.towers(board).into_iter().map(|at| board.towers[at].cell);
        self.push_order(Order::SetPriority(priority), cells.collect());
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn take(&mut self) -> Vec<Command> {
        std::mem::take(&mut self.0)
    }
}

/// One level of an upgrade track, for as many of the selected towers as the player can afford.
pub(crate) struct Purchase {
    pub(crate) cells: Vec<Cell>,
    /// Their total price, or the cheapest tower's if none is affordable.
    pub(crate) price: Gold,
}

impl Selection {
    /// The priority that all selected towers have.
    pub(crate) fn shared_priority(&self, board: &Board) -> Option<Priority> {
        let mut all = self.towers(board).into_iter().map(|at| board.turrets[at].priority.get());
        all.next().filter(|&first| all.all(|other| other == first))
    }

    /// What the player's gold buys. Towers that have dealt more damage come first.
    pub(crate) fn plan_purchase(
        &self,
        cx: &SeatContext<'_>,
        track: Track,
    ) -> Result<Purchase, Refusal> {
        let (board, mut towers) = (cx.board, self.towers(cx.board));
        towers.sort_by_key(|&at| Reverse(board.turrets[at].damage));
        let price = |&at: &usize| board.towers[at].upgrade_price(cx.rules, &board.hero, track);
        let prices: Vec<_> = towers.iter().map(price).collect();
        let Some(&cheapest) = prices.iter().flatten().min() else {
            return Err(prices.first().and_then(|price| price.err()).unwrap_or(Refusal::NoTower));
        };
        let (mut cells, mut total) = (Vec::new(), 0);
        for (at, price) in towers.into_iter().zip(prices) {
            if let Some(price) = price.ok().filter(|price| price.0 <= board.player.gold.0 - total) {
                cells.push(board.towers[at].cell);
                total += price.0;
            }
        }
        Ok(Purchase { price: if cells.is_empty() { cheapest } else { Gold(total) }, cells })
    }
}
