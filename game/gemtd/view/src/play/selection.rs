//! What is selected, and what can be done to all of it at once.

use std::cmp::Reverse;

use gemlock_core::Choice;
use gemlock_gemtd::map::Cell;
use gemlock_gemtd::state::Tower;
use gemlock_gemtd::{Command, Gem, Gold, Offer, Priority, Refusal, Track};

use super::{GemTdInterface, Table};

/// What "all of this type" goes by.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Special(u8),
    Gem(Gem),
}

impl Kind {
    pub(super) fn of(tower: &Tower) -> Self {
        tower.recipe().map_or(Self::Gem(tower.gem.get()), Self::Special)
    }
}

/// One level of a track for as many of the selected towers as the gold allows.
pub(super) struct Purchase {
    pub(super) cells: Vec<Cell>,
    /// Of those, or of the cheapest if none is affordable.
    pub(super) price: Gold,
}

impl GemTdInterface {
    pub(super) fn tidy_selection(&mut self, table: &Table<'_>) {
        let terrain = table.game.layout().terrain();
        self.selection.retain(|&cell| !self.survey.walls().is_free(cell) && terrain.is_free(cell));
    }

    /// Positions in `towers`.
    pub(super) fn selected_towers(&self, table: &Table<'_>) -> Vec<usize> {
        let towers = table.board.towers.iter().enumerate();
        towers.filter(|(_, tower)| self.selection.contains(&tower.cell)).map(|(at, _)| at).collect()
    }

    pub(super) fn selected_stones(&self, table: &Table<'_>) -> Vec<Cell> {
        let cells = table.board.stones.iter().map(|stone| stone.cell);
        cells.filter(|cell| self.selection.contains(cell)).collect()
    }

    pub(super) fn select_where(&mut self, table: &Table<'_>, holds: impl Fn(&Tower) -> bool) {
        self.selection = table
            .board
            .towers
            .iter()
            .filter(|tower| holds(tower))
            .map(|tower| tower.cell)
            .collect();
        self.panels.show_towers();
    }

    pub(super) fn select_alike(&mut self, table: &Table<'_>) {
        let towers = self.selected_towers(table).into_iter();
        let kinds: Vec<_> = towers.map(|at| Kind::of(&table.board.towers[at])).collect();
        if !kinds.is_empty() {
            self.select_where(table, |tower| kinds.contains(&Kind::of(tower)));
        }
    }

    /// Each combination once. Where a selected gem takes part, the result stands there.
    pub(super) fn offers(&self) -> Vec<Offer> {
        let mut all = self.prospects.offers.clone();
        all.sort_by_key(|offer| !self.selection.contains(&offer.result.cell));
        let kind = |offer: &Offer| {
            (offer.combination, Kind::of(&offer.result), offer.result.quality.get())
        };
        let mut distinct: Vec<Offer> = Vec::new();
        for offer in all {
            distinct
                .extend(distinct.iter().all(|other| kind(other) != kind(&offer)).then_some(offer));
        }
        distinct
    }

    pub(super) fn combine(&mut self, offer: &Offer) {
        self.give(offer.command());
        self.selection = [offer.result.cell].into();
    }

    /// The towers that have dealt the most damage come first.
    pub(super) fn purchase(&self, table: &Table<'_>, track: Track) -> Result<Purchase, Refusal> {
        let (board, mut towers) = (table.board, self.selected_towers(table));
        towers.sort_by_key(|&at| Reverse(board.turrets[at].damage));
        let price = |&at: &usize| board.towers[at].upgrade_price(table.rules, &board.hero, track);
        let prices: Vec<_> = towers.iter().map(price).collect();
        let Some(&cheapest) = prices.iter().flatten().min() else {
            return Err(prices.first().and_then(|price| price.err()).unwrap_or(Refusal::NoTower));
        };
        let (mut cells, mut total) = (Vec::new(), 0);
        let gold = board.player.gold.0.saturating_sub(self.chores.claimed_gold(table));
        for (at, price) in towers.into_iter().zip(prices) {
            if let Some(price) = price.ok().filter(|price| price.0 <= gold - total) {
                cells.push(board.towers[at].cell);
                total += price.0;
            }
        }
        Ok(Purchase { price: if cells.is_empty() { cheapest } else { Gold(total) }, cells })
    }

    pub(super) fn upgrade(&mut self, table: &Table<'_>, track: Track) {
        match table.board.check_workshop_open().and_then(|()| self.purchase(table, track)) {
            Ok(Purchase { cells, .. }) if cells.is_empty() => {
                self.messages.refuse(Refusal::NotEnoughGold)
            }
            Ok(Purchase { cells, .. }) => {
                self.give_all(cells.into_iter().map(|at| Command::Upgrade { at, track }))
            }
            Err(Refusal::NoTower) => self.messages.refuse("Select a tower first."),
            Err(refusal) => self.messages.refuse(refusal),
        }
    }

    /// The priority that all selected towers share.
    pub(super) fn priority(&self, table: &Table<'_>) -> Option<Priority> {
        let priority = |at: usize| {
            let planned = self.chores.planned_priority(table.board.towers[at].cell);
            planned.unwrap_or(table.board.turrets[at].priority.get())
        };
        let mut all = self.selected_towers(table).into_iter().map(priority);
        all.next().filter(|&first| all.all(|other| other == first))
    }

    pub(super) fn set_priority(&mut self, table: &Table<'_>, priority: Priority) {
        self.chores.forget_priorities(&self.selection);
        let cells = self.selected_towers(table).into_iter().map(|at| table.board.towers[at].cell);
        self.give_all(cells.map(|at| Command::SetPriority { at, priority }));
    }

    pub(super) fn cycle_priority(&mut self, table: &Table<'_>) {
        let next =
            self.priority(table).map_or(0, |priority| (priority.index() + 1) % Priority::COUNT);
        self.set_priority(table, Priority::ALL[next]);
    }

    /// The selected special towers.
    pub(super) fn casters(&self, table: &Table<'_>) -> Vec<usize> {
        let mut towers = self.selected_towers(table);
        towers.retain(|&at| table.board.towers[at].recipe().is_some());
        towers
    }

    pub(super) fn activate(&mut self, table: &Table<'_>) {
        let (board, casters) = (table.board, self.casters(table));
        let check = |&at: &usize| {
            board.ready_active(table.rules, at, table.now).map(|_| board.towers[at].cell)
        };
        let verdicts: Vec<_> = casters.iter().map(check).collect();
        if verdicts.iter().all(Result::is_err) {
            self.messages.refuse(
                verdicts.first().and_then(|first| first.err()).unwrap_or(Refusal::NoActive),
            );
        }
        self.commands.extend(verdicts.into_iter().flatten().map(Command::Activate));
    }

    pub(super) fn is_autocast(&self, table: &Table<'_>) -> bool {
        let mut cells = self.casters(table).into_iter().map(|at| table.board.towers[at].cell);
        cells.all(|cell| self.chores.autocast.contains(&cell))
    }

    pub(super) fn toggle_autocast(&mut self, table: &Table<'_>) {
        let (casters, was_on) = (self.casters(table), self.is_autocast(table));
        if casters.is_empty() {
            self.messages.refuse(Refusal::NoActive);
        }
        for cell in casters.into_iter().map(|at| table.board.towers[at].cell) {
            _ = if was_on {
                self.chores.autocast.remove(&cell)
            } else {
                self.chores.autocast.insert(cell)
            };
        }
    }

    pub(super) fn remove_stones(&mut self, table: &Table<'_>) {
        let stones = self.selected_stones(table);
        if stones.is_empty() {
            self.messages.refuse("Select a stone first.");
        }
        self.give_all(stones.into_iter().map(Command::RemoveStone));
    }
}
