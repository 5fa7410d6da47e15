//! One build phase as commands, in a form that is easy to vary.

use gemlock_core::review::Sandbox;

use crate::map::Cell;
use crate::ruleset::{Keep, RecipeSource};
use crate::state::{Board, Phase};
use crate::{Command, GemTd, Happening, Priority, board};

/// All that a player does before a wave. The parts are played in this order, and then `Ready`. A
/// command that is refused is left out, so a variation need not repair what it makes impossible.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Plan {
    /// Stones that are cleared or laid, gems that are placed, and the hero's talents.
    pub(super) layout: Vec<Command>,
    /// Combinations and the gem to keep, with the recuts and upgrades that prepare them.
    pub(super) combining: Vec<Command>,
    /// Upgrades and investments.
    pub(super) purchases: Vec<Command>,
    /// The hero's place, the towers' priorities, and sends.
    pub(super) orders: Vec<Command>,
}

impl Plan {
    /// What the player did, with what the timer did for them. `None` if the wave never began.
    pub(super) fn recorded(sandbox: &mut Sandbox<GemTd>) -> Option<Self> {
        let (seat, mut plan) = (sandbox.seat(), Self::default());
        let mut commands = sandbox.recorded().into_iter().peekable();
        sandbox.rewind();
        let start = board(sandbox.world(), seat).clone();
        while matches!(board(sandbox.world(), seat).phase(), Phase::Build | Phase::Ready) {
            let frame = sandbox.world().frame();
            let mut command = commands.next_if(|(at, _)| *at == frame).map(|(_, command)| command);
            sandbox.step(command.as_ref()).then_some(())?;
            for event in sandbox.world().events() {
                match event.what {
                    Happening::Refused(_) => command = None,
                    Happening::Built { at, .. } => plan.layout.push(Command::Build(at)),
                    Happening::Upgraded { at, track } => {
                        plan.purchases.push(Command::Upgrade { at, track });
                    }
                    _ => {}
                }
            }
            if let Some(command) = command {
                plan.add(sandbox.world().game(), &start, command);
            }
        }
        let end = board(sandbox.world(), seat);
        plan.add_differences(sandbox.world().game(), &start, end);
        (end.phase() == Phase::Wave).then_some(plan)
    }

    /// Files an accepted command, unless an event or the board tells of it.
    fn add(&mut self, game: &GemTd, start: &Board, command: Command) {
        match command {
            Command::Learn(_) | Command::Favour(_) | Command::LayStone(_) => {
                self.layout.push(command);
            }
            Command::Combine { .. }
            | Command::Craft { .. }
            | Command::Keep(_)
            | Command::Recut { .. } => {
                let uses_old_gems = game.rules().combine.recipes_from == RecipeSource::Board;
                let may_prepare = |purchase: &mut Command| {
                    tower_of(purchase)
                        .is_some_and(|at| uses_old_gems || start.tower_at(at).is_none())
                };
                self.combining.extend(self.purchases.extract_if(.., may_prepare));
                self.combining.push(command);
            }
            Command::Invest => self.purchases.push(command),
            Command::Send(_) => self.orders.push(command),
            _ => {}
        }
    }

    /// Adds the commands that can be read from the board as the wave begins.
    fn add_differences(&mut self, game: &GemTd, start: &Board, end: &Board) {
        let cleared = start.stones.iter().filter(|stone| !end.stones.contains(stone));
        self.layout.splice(0..0, cleared.map(|stone| Command::RemoveStone(stone.cell)));
        if game.rules().combine.keep == Keep::One {
            let kept = end.towers.iter().filter(|tower| tower.round == end.player.round);
            self.combining.extend(kept.map(|tower| Command::Keep(tower.cell)));
        }
        if end.hero.cell != start.hero.cell {
            self.orders.push(Command::MoveHero(end.hero.cell));
        }
        for (tower, turret) in end.towers.iter().zip(end.turrets.iter()) {
            let before = start.tower_at(tower.cell).map(|at| start.turrets[at].priority.get());
            if turret.priority.get() != before.unwrap_or(Priority::First) {
                let priority = turret.priority.get();
                self.orders.push(Command::SetPriority { at: tower.cell, priority });
            }
        }
    }

    pub(super) fn parts(&self) -> [&Vec<Command>; 4] {
        [&self.layout, &self.combining, &self.purchases, &self.orders]
    }

    pub(super) fn parts_mut(&mut self) -> [&mut Vec<Command>; 4] {
        [&mut self.layout, &mut self.combining, &mut self.purchases, &mut self.orders]
    }

    pub(super) fn commands(&self) -> Vec<Command> {
        self.parts().into_iter().flatten().copied().chain([Command::Ready]).collect()
    }

    /// The cells of the round's gems, in the order of building.
    pub(super) fn sites(&self) -> Vec<Cell> {
        let site =
            |command: &Command| if let Command::Build(at) = command { Some(*at) } else { None };
        self.layout.iter().filter_map(site).collect()
    }

    /// The plan with the new gem on `from` built on `to`, and with all that is done to it following it.
    /// A new gem on `to` goes to `from`, and an old stone there is cleared first.
    pub(super) fn moving(&self, from: Cell, to: Cell) -> Self {
        let mut plan = self.clone();
        for command in plan.parts_mut().into_iter().flatten() {
            match tower_of_mut(command) {
                Some(at) if *at == from => *at = to,
                Some(at) if *at == to => *at = from,
                _ => {}
            }
        }
        if !self.sites().contains(&to) {
            plan.layout.retain(|command| *command != Command::RemoveStone(from));
            plan.layout.insert(0, Command::RemoveStone(to));
        }
        plan
    }

    /// The plan with these commands before its own combinations, which are tried after them.
    pub(super) fn combining_first(&self, commands: impl IntoIterator<Item = Command>) -> Self {
        let mut plan = self.clone();
        plan.combining.splice(0..0, commands);
        plan
    }
}

/// The cell of the tower that a command makes or changes.
pub(super) fn tower_of(command: &Command) -> Option<Cell> {
    tower_of_mut(&mut command.clone()).copied()
}

pub(super) fn tower_of_mut(command: &mut Command) -> Option<&mut Cell> {
    match command {
        Command::Build(at)
        | Command::Keep(at)
        | Command::Combine { at, .. }
        | Command::Craft { at, .. }
        | Command::Recut { at, .. }
        | Command::Upgrade { at, .. }
        | Command::SetPriority { at, .. } => Some(at),
        _ => None,
    }
}
