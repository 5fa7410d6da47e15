//! The rules: what one frame does.

mod combat;
mod creatures;
mod gear;
mod raid;
mod squad;
mod supplies;

use gemlock_core::{Choice, Frame, Seat, Step, Work};

use crate::ruleset::Rules;
use crate::state::Camp;
use crate::{Chain, Command, Descent, Distances, Event, Refusal, Screen, Sheet, Tile};

/// The fixed work of a frame during a raid.
const FLOOR_WORK: Work = Work(2000);
/// The work that each creature adds to a frame.
const CREATURE_WORK: Work = Work(150);
/// The work of visiting one tile in the search for paths to the squad.
const TILE_WORK: Work = Work(12);

/// What the rules read and write during one step.
struct StepContext<'a, 'step> {
    rules: &'a Rules,
    camp: &'a mut Camp,
    distances: &'a mut Distances,
    step: &'a mut Step<'step, Descent>,
}

/// The result of applying a command. A refused command must leave the state unchanged, so each one
/// checks everything first.
type CommandResult = Result<(), Refusal>;

pub(crate) fn step(
    rules: &Rules,
    camp: &mut Camp,
    distances: &mut Distances,
    step: &mut Step<'_, Descent>,
) {
    let mut context = StepContext { rules, camp, distances, step };
    if let Some(command) = context.step.command(Seat(0))
        && let Err(refusal) = context.apply(command)
    {
        context.emit(Event::Refused(refusal));
    }
    context.step.ran("apply_command", context.camp);
    if !context.camp.raid.is_below.get() || context.camp.raid.screen != Screen::Floor {
        return;
    }
    context.camp.raid.now = context.now() + 1;
    context.step.count_work(FLOOR_WORK + CREATURE_WORK * context.camp.creatures.len());
    let rules: [(_, fn(&mut _)); _] = [
        ("steer", StepContext::steer),
        ("keep_formation", StepContext::keep_formation),
        ("look_around", StepContext::look_around),
        ("pick_up", StepContext::pick_up),
        ("use_supplies", StepContext::use_supplies),
        ("attack", StepContext::attack),
        ("move_creatures", StepContext::move_creatures),
        ("burn", StepContext::burn),
        ("bury", StepContext::bury),
    ];
    for (name, rule) in rules {
        rule(&mut context);
        context.step.ran(name, context.camp);
    }
}

impl StepContext<'_, '_> {
    fn apply(&mut self, command: Command) -> CommandResult {
        let is_below = self.camp.raid.is_below.get();
        match command {
            Command::Move { from, to } => self.move_item(from, to),
            Command::Drop(spot) => self.drop_item(spot),
            Command::Go(Screen::Floor) | Command::Descend | Command::Extract | Command::Abandon
                if !is_below =>
            {
                Err(Refusal::AtBase)
            }
            Command::Descend => self.descend(),
            Command::Extract => self.extract(),
            Command::Abandon => {
                for index in self.camp.living() {
                    self.damage_operative(index, self.camp.operatives[index].body.health);
                }
                self.end_raid();
                Ok(())
            }
            Command::Go(Screen::Summary) => Err(Refusal::NoPlace),
            Command::Go(screen) if !is_below || matches!(screen, Screen::Floor | Screen::Squad) => {
                self.camp.raid.screen = screen.into();
                Ok(())
            }
            Command::Go(_) => Err(Refusal::Below),
            _ if is_below => Err(Refusal::Below),
            Command::Raid { depth } => self.start_raid(depth),
            Command::Learn { chain, node } => self.learn(chain, node.into()),
            Command::Retire => {
                self.camp.raid.retired = true.into();
                Ok(())
            }
        }
    }

    fn learn(&mut self, chain: Chain, node: usize) -> CommandResult {
        let price = self.camp.price(self.rules, chain, node)?;
        self.camp.record.xp = self.camp.record.xp.checked_sub(price).ok_or(Refusal::NotEnoughXp)?;
        self.camp.tree[chain.index()][node] += 1;
        self.emit(Event::Learned);
        Ok(())
    }

    fn now(&self) -> Frame {
        self.camp.raid.now
    }

    fn sheet(&self, operative: usize) -> Sheet {
        Sheet::of(self.rules, self.camp, &self.camp.away.kits[operative])
    }

    fn best(&self) -> Sheet {
        Sheet::best(self.rules, self.camp)
    }

    /// Each tile's distance from the squad, refreshed if the squad has moved.
    fn paths_to_squad(&mut self) -> &Distances {
        let searched = self.distances.refresh(&self.camp.floor, Tile::holding(self.camp.raid.lead));
        self.step.count_work(TILE_WORK * searched);
        self.distances
    }

    fn emit(&mut self, event: Event) {
        self.step.emit(event);
    }
}

fn require(holds: bool, otherwise: Refusal) -> CommandResult {
    if holds { Ok(()) } else { Err(otherwise) }
}
