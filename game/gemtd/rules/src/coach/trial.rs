//! Plays a plan and its wave on one board.

use gemlock_core::Rng;
use gemlock_core::review::Sandbox;

use super::plan::{Plan, tower_of};
use crate::state::{Board, Creep, Part, Phase, Tower};
use crate::{Command, GemTd, Happening, board};

/// The lives of a board on trial. It must not fall, or two plans that both lose would look alike.
const SPARE_LIVES: u32 = 1_000_000;

/// A command that was accepted, with the tower on its cell before and after it.
#[derive(Clone, Copy)]
pub(super) struct Deed {
    pub(super) command: Command,
    pub(super) before: Option<Tower>,
    pub(super) after: Option<Tower>,
}

/// What a plan has led to.
#[derive(Clone)]
pub(super) struct Trial {
    /// Without the commands that were refused.
    pub(super) plan: Plan,
    pub(super) deeds: Vec<Deed>,
    /// The board before the plan's combinations.
    pub(super) drafted: Board,
    /// The board before its purchases.
    pub(super) combined: Board,
    /// The board as the wave finds it.
    pub(super) ready: Board,
    pub(super) leaked: Leaked,
}

/// What got through a board in a wave.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Leaked {
    pub(super) lives: u32,
    /// The health that was left, on the ground and in the air.
    pub(super) health: [u64; 2],
}

impl Leaked {
    /// Less is better.
    pub(super) fn severity(&self) -> (u32, u64) {
        (self.lives, self.health[0].saturating_add(self.health[1]))
    }
}

impl Trial {
    /// Plays a plan, and leaves the sandbox before the wave, with nothing leaked yet. `None` if the
    /// plan leaves a gem unplaced or unkept, or the sandbox is spent.
    pub(super) fn prepare(sandbox: &mut Sandbox<GemTd>, plan: &Plan) -> Option<Self> {
        sandbox.rewind();
        own_board(sandbox)?.player.lives = SPARE_LIVES;
        let (mut plan, mut deeds, mut boards) = (plan.clone(), Vec::new(), Vec::new());
        for part in plan.parts_mut() {
            for command in std::mem::take(part) {
                let tower = |sandbox: &Sandbox<GemTd>| {
                    let board = board(sandbox.world(), sandbox.seat());
                    Some(board.towers[board.tower_at(tower_of(&command)?)?])
                };
                let before = tower(sandbox);
                if give(sandbox, command)? {
                    part.push(command);
                    deeds.push(Deed { command, before, after: tower(sandbox) });
                }
            }
            boards.push(board(sandbox.world(), sandbox.seat()).clone());
        }
        give(sandbox, Command::Ready)?.then_some(())?;
        let [drafted, combined, _, ready] = boards.try_into().ok()?;
        Some(Self { plan, deeds, drafted, combined, ready, leaked: Leaked::default() })
    }

    /// Plays the wave that [`prepare`](Self::prepare) has left the sandbox before. `None` if it costs
    /// more than `max_lives`, or the sandbox is spent.
    pub(super) fn fight(mut self, sandbox: &mut Sandbox<GemTd>, max_lives: u32) -> Option<Self> {
        let last_leg = sandbox.world().game().layout().points().len().saturating_sub(2);
        let mut near_exit = Vec::<Creep>::new();
        loop {
            sandbox.step(None).then_some(())?;
            let (world, seat) = (sandbox.world(), sandbox.seat());
            let (board, lives_before) = (board(world, seat), self.leaked.lives);
            for event in world.events() {
                if let Happening::Leaked { lives } = event.what {
                    self.leaked.lives = self.leaked.lives.saturating_add(lives);
                }
            }
            if self.leaked.lives > lives_before {
                let is_gone = |creep: &&Creep| board.creeps.iter().all(|it| it.id != creep.id);
                for creep in near_exit.iter().filter(is_gone) {
                    let flying = world.game().rules().creeps[creep.kind].flying;
                    self.leaked.health[usize::from(flying)] += u64::from(creep.health);
                }
            }
            match board.phase() {
                _ if self.leaked.lives > max_lives => return None,
                Phase::Cleared => return Some(self),
                Phase::Fallen => return None,
                Phase::Build | Phase::Ready | Phase::Wave => {}
            }
            near_exit.clear();
            near_exit.extend(board.creeps.iter().filter(|it| usize::from(it.legs) >= last_leg));
        }
    }

    /// The lives that the plan loses if the critical hits and stuns fall otherwise.
    pub(super) fn with_other_luck(&self, sandbox: &mut Sandbox<GemTd>, luck: u64) -> Option<u32> {
        let trial = Self::prepare(sandbox, &self.plan)?;
        own_board(sandbox)?.rng = Rng::new(luck, 0);
        Some(trial.fight(sandbox, u32::MAX)?.leaked.lives)
    }
}

fn own_board(sandbox: &mut Sandbox<GemTd>) -> Option<&mut Board> {
    if let Part::Board(board) = sandbox.part_mut() { Some(board) } else { None }
}

/// Whether the command was accepted. `None` if the sandbox is spent.
fn give(sandbox: &mut Sandbox<GemTd>, command: Command) -> Option<bool> {
    sandbox.step(Some(&command)).then_some(())?;
    Some(!sandbox.world().events().iter().any(|it| matches!(it.what, Happening::Refused(_))))
}
