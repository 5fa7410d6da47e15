//! What is done for the player: orders in bulk, autocast, and the template's last gems.

use std::collections::{BTreeSet, VecDeque};

use gemlock_core::Frame;
use gemlock_gemtd::map::Cell;
use gemlock_gemtd::state::Phase;
use gemlock_gemtd::{Command, Priority, TICK_RATE, Talent};
use gemlock_viewer::Sounds;

use super::{GemTdInterface, Table};
use crate::scene::TICK;

/// So many chores are handed on with each picture. A frame takes one, and a click gets in between.
const CHORES_A_PICTURE: usize = 4;

/// The template fills itself in so long before the timer ends.
const FILL_FRAMES: u32 = 2 * TICK_RATE;

/// The timer ticks aloud in its last seconds.
const TICKING_S: u32 = 5;

/// An automatic meteor waits for so many creeps under it, or a boss.
const METEOR_CREEPS: usize = 4;

#[derive(Default)]
pub(super) struct Chores {
    waiting: VecDeque<Command>,
    pub(super) autocast: BTreeSet<Cell>,
    pub(super) autocasts_meteor: bool,
    /// The last round whose gems the template placed.
    filled: u8,
    ticked_s: Option<u32>,
    cast_at: Frame,
}

impl Chores {
    pub(super) fn planned_priority(&self, cell: Cell) -> Option<Priority> {
        self.waiting.iter().find_map(|command| match *command {
            Command::SetPriority { at, priority } if at == cell => Some(priority),
            _ => None,
        })
    }

    /// The gold that the waiting upgrades will take.
    pub(super) fn claimed_gold(&self, table: &Table<'_>) -> u32 {
        let price = |command: &Command| {
            let Command::Upgrade { at, track } = *command else { return None };
            let tower = &table.board.towers[table.board.tower_at(at)?];
            tower.upgrade_price(table.rules, &table.board.hero, track).ok()
        };
        self.waiting.iter().filter_map(price).fold(0, |sum, price| sum.saturating_add(price.0))
    }

    pub(super) fn forget_priorities(&mut self, cells: &BTreeSet<Cell>) {
        self.waiting.retain(
            |command| !matches!(command, Command::SetPriority { at, .. } if cells.contains(at)),
        );
    }
}

impl GemTdInterface {
    /// Gives the first now, and the rest as frames are free. Priorities can wait the longest.
    pub(super) fn give_all(&mut self, commands: impl IntoIterator<Item = Command>) {
        let mut commands = commands.into_iter();
        self.commands.extend(commands.next());
        self.chores.waiting.extend(commands);
        let waiting = self.chores.waiting.make_contiguous();
        waiting.sort_by_key(|command| matches!(command, Command::SetPriority { .. }));
    }

    /// The wave must not start before what was bought is done.
    pub(super) fn declare_ready(&mut self) {
        let is_urgent = |command: &Command| !matches!(command, Command::SetPriority { .. });
        match self.chores.waiting.iter().take_while(|command| is_urgent(command)).count() {
            0 => self.give(Command::Ready),
            urgent => self.chores.waiting.insert(urgent, Command::Ready),
        }
    }

    pub(super) fn build_on_template(&mut self, table: &Table<'_>, count: usize) -> bool {
        let sites = self.template.next_sites(table.game.layout(), self.survey.walls(), count);
        self.commands.extend(sites.iter().copied().map(Command::Build));
        !sites.is_empty()
    }

    pub(super) fn do_chores(&mut self, table: &Table<'_>, is_busy: bool, sounds: &mut Sounds) {
        let (player, left) = (table.board.player, table.time_left());
        let is_free = !is_busy && self.commands.is_empty();
        let is_due =
            left.is_some_and(|left| left <= FILL_FRAMES) && self.chores.filled != player.round;
        if is_due && is_free && self.template.fills_in && self.template.is_shown {
            self.chores.filled = player.round;
            self.build_on_template(table, player.lumber.into());
        }
        let second = left.map(|left| left.div_ceil(TICK_RATE)).filter(|&left| left <= TICKING_S);
        if std::mem::replace(&mut self.chores.ticked_s, second) != second && second.is_some() {
            sounds.play(&TICK);
        }

        let waiting = &mut self.chores.waiting;
        let is_priority = |command: &Command| matches!(command, Command::SetPriority { .. });
        if !table.is_before_wave() && !waiting.iter().all(is_priority) {
            waiting.retain(is_priority);
            self.messages.refuse("The wave began before all your orders were carried out.");
        }
        if is_free {
            self.commands.extend(waiting.drain(..waiting.len().min(CHORES_A_PICTURE)));
            if table.board.phase() == Phase::Wave
                && std::mem::replace(&mut self.chores.cast_at, table.now) != table.now
            {
                self.commands.splice(..0, self.cast(table).or_else(|| self.aim_meteor(table)));
            }
        }
    }

    fn cast(&self, table: &Table<'_>) -> Option<Command> {
        let Table { rules, board, now, .. } = *table;
        let is_worth_it = |cell: &Cell| {
            let at = board.tower_at(*cell)?;
            let (active, stats) =
                (board.ready_active(rules, at, now).ok()?, self.cache().stats()[at]);
            let mut prey = board
                .creeps
                .iter()
                .filter(|creep| stats.hits.includes(rules.creeps[creep.kind].flying));
            let has_prey = prey.any(|creep| {
                cell.centre().is_within(stats.range, self.cache().position(rules, creep))
            });
            (has_prey && active.gold.get() <= board.player.gold.0)
                .then_some(Command::Activate(*cell))
        };
        self.chores.autocast.iter().find_map(is_worth_it)
    }

    fn aim_meteor(&self, table: &Table<'_>) -> Option<Command> {
        let Table { rules, board, now, .. } = *table;
        if !self.chores.autocasts_meteor
            || board.hero.rank(Talent::Meteor) == 0
            || now < board.hero.meteor_at
        {
            return None;
        }
        let weight = |kind| if rules.creeps[kind].boss { METEOR_CREEPS } else { 1 };
        let creeps = board
            .creeps
            .iter()
            .map(|creep| (self.cache().position(rules, creep), weight(creep.kind)));
        let (creeps, radius): (Vec<_>, _) = (creeps.collect(), rules.hero.meteor_radius_cells.fx());
        let under =
            |cell: Cell| creeps.iter().filter(move |(at, _)| cell.centre().is_within(radius, *at));
        let aims = creeps.iter().map(|&(at, _)| Cell::holding(at));
        let (weight, cell) =
            aims.map(|cell| (under(cell).map(|(_, weight)| weight).sum::<usize>(), cell)).max()?;
        (weight >= METEOR_CREEPS).then_some(Command::Meteor(cell))
    }
}
