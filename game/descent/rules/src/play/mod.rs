//! The rules: what one frame does.

mod arms;
mod creatures;
mod gear;
mod raid;
mod squad;
mod supplies;

use gemlock_core::{Choice, Frame, Seat, Step, Work};

use crate::ruleset::Rules;
use crate::state::Camp;
use crate::{Chain, Command, Descent, Distances, Event, Refusal, Screen, Sheet, Tile};

/// What a frame below costs besides its creatures, and what each of those adds.
const FLOOR_WORK: Work = Work(2000);
const CREATURE_WORK: Work = Work(150);
/// Reaching one tile in the search for the ways to the squad.
const TILE_WORK: Work = Work(12);

/// The camp during one step.
struct Turn<'a, 'step> {
    rules: &'a Rules,
    camp: &'a mut Camp,
    distances: &'a mut Distances,
    step: &'a mut Step<'step, Descent>,
}

/// A command's rule checks everything before it changes anything.
type Obeyed = Result<(), Refusal>;

pub(crate) fn step(
    rules: &Rules,
    camp: &mut Camp,
    distances: &mut Distances,
    step: &mut Step<'_, Descent>,
) {
    let mut turn = Turn { rules, camp, distances, step };
    if let Some(Err(refusal)) = turn.step.command(Seat(0)).map(|command| turn.obey(command)) {
        turn.report(Event::Refused(refusal));
    }
    turn.step.ran("obey_command", turn.camp);
    if !turn.camp.raid.is_below.get() || turn.camp.raid.screen != Screen::Floor {
        return;
    }
    turn.camp.raid.now = turn.now() + 1;
    turn.step.count_work(FLOOR_WORK + CREATURE_WORK * turn.camp.creatures.len());
    let rules: [(_, fn(&mut _)); _] = [
        ("steer", Turn::steer),
        ("keep_formation", Turn::keep_formation),
        ("look_around", Turn::look_around),
        ("pick_up", Turn::pick_up),
        ("use_supplies", Turn::use_supplies),
        ("attack", Turn::attack),
        ("move_creatures", Turn::move_creatures),
        ("burn", Turn::burn),
        ("bury", Turn::bury),
    ];
    for (name, rule) in rules {
        rule(&mut turn);
        turn.step.ran(name, turn.camp);
    }
}

impl Turn<'_, '_> {
    fn obey(&mut self, command: Command) -> Obeyed {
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
                self.camp
                    .living()
                    .for_each(|index| self.injure(index, self.camp.operatives[index].body.health));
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

    fn learn(&mut self, chain: Chain, node: usize) -> Obeyed {
        let price = self.camp.price(self.rules, chain, node)?;
        self.camp.record.xp = self.camp.record.xp.checked_sub(price).ok_or(Refusal::NotEnoughXp)?;
        self.camp.tree[chain.index()][node] += 1;
        self.report(Event::Learned);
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

    /// The way to the squad from anywhere.
    fn ways(&mut self) -> &Distances {
        let searched = self.distances.refresh(&self.camp.floor, Tile::holding(self.camp.raid.lead));
        self.step.count_work(TILE_WORK * searched);
        self.distances
    }

    fn report(&mut self, event: Event) {
        self.step.emit(event);
    }
}

fn require(holds: bool, otherwise: Refusal) -> Obeyed {
    if holds { Ok(()) } else { Err(otherwise) }
}
