//! A bot that races in duels, and plays the campaign until the map and the fixed orders are done.

use gemlock_core::{Bot, BotLevel, Choice, Frame, Rng, Seat, World};

use crate::play::RAW_PER_PIECE;
use crate::ruleset::Rules;
use crate::state::{Lord, Phase, Slot};
use crate::{Cell, Command, Frontier, House, Item, Offer, Piece, Place, Resource, lord};

/// For each [`BotLevel`]: the frames spent thinking about a move, and the percentage of moves that
/// are random.
const SKILL: [(u32, u32); 3] = [(70, 45), (36, 12), (16, 0)];
const CLICK_FRAMES: u32 = 9;
const PAUSE_FRAMES: u32 = 45;

pub(crate) struct FrontierBot {
    seat: Seat,
    level: BotLevel,
    rng: Rng,
    next_at: Frame,
}

impl FrontierBot {
    pub(crate) fn new(seat: Seat, level: BotLevel, seed: u64) -> Self {
        Self { seat, level, rng: Rng::new(seed, 100 + u64::from(seat.0)), next_at: Frame(0) }
    }

    /// The swap whose first clearing is worth most. The bot does not predict refills.
    fn swap(&mut self, game: &Frontier, lord: &Lord) -> Option<Command> {
        let rules = game.rules();
        let level = lord.level;
        let is_careless = self.rng.chance(SKILL[self.level.index()].1);
        let needs_shield = level.shield < rules.combat.full_shield();
        let worth = |&swap: &[Cell; 2]| {
            let weigh = |(at, piece, count): (Cell, Piece, u16)| {
                let weight = match piece {
                    Piece::Sword | Piece::Pickaxe => 60,
                    Piece::Shield if needs_shield => 35,
                    _ => 10,
                };
                // A match low on the board moves more pieces, so cascades are likelier.
                weight * rules.matching.value(count, 1) + 2 * u32::from(at.y)
            };
            if is_careless {
                self.rng.next_u32()
            } else {
                lord.board.after(swap).groups().map(weigh).sum()
            }
        };
        lord.board.moves().max_by_key(worth).map(|[from, to]| Command::Swap { from, to })
    }

    fn campaign_command(&mut self, game: &Frontier, lord: &Lord) -> Command {
        let (rules, realm) = (game.rules(), &lord.realm);
        let stored = House::ALL.iter().find(|house| realm.houses[house.index()].stored > 0);
        let affordable =
            realm.check_build(rules, House::Bomb).is_ok().then_some(Command::Build(House::Bomb));
        if let Some(command) = stored.map(|&house| Command::Collect(house)).or(affordable) {
            return command;
        }
        let has_orders = (realm.orders as usize) < rules.orders.fixed.len();
        let lacking = match has_orders.then(|| workshop_command(rules, lord)) {
            Some(Ok(command)) => return command,
            Some(Err(resource)) => Some(resource),
            None => None,
        };
        let open = || (0..).zip(rules.nodes.iter()).filter(|(node, _)| game.is_open(realm, *node));
        let new: Vec<_> = open().filter(|(node, _)| !realm.has_cleared(*node)).take(2).collect();
        let supplying = || {
            open().find(|(_, node)| lacking.is_some_and(|raw| node.level.resources.contains(&raw)))
        };
        match new.get(self.rng.below(new.len() as u32) as usize).copied().or_else(supplying) {
            _ if realm.place != Place::Map => Command::Go(Place::Map),
            Some((node, rules)) => {
                let is_hard = rules.level.goal.get() >= 60 && !realm.has_cleared(node);
                Command::Enter {
                    node,
                    carry: realm.stock.map(|has| if is_hard { has.min(3) as u16 } else { 0 }),
                }
            }
            None => Command::Retire,
        }
    }
}

/// The next command towards the merchant's order, or the raw resource that the player lacks for it.
fn workshop_command(rules: &Rules, lord: &Lord) -> Result<Command, Resource> {
    let wanted = lord.wanted(rules, Offer::Gold);
    let Some(goal) = wanted.clone().find(|&piece| lord.find(piece).is_none()) else {
        return Ok(Command::Deliver(Offer::Gold));
    };
    let resource = goal.resource.get();
    let worth = |slot: Slot| 1_u32 << (slot.level - 1);
    let pieces = lord.slots().filter(|(_, slot)| !slot.is_empty() && slot.as_generator().is_none());
    let parts =
        pieces.clone().filter(|(_, slot)| slot.resource == resource && slot.level < goal.level);
    let merge = |among: Vec<(Cell, Slot)>| {
        among.into_iter().find_map(|(to, slot)| {
            let (from, _) =
                pieces.clone().find(|&(from, other)| from != to && other.merges_with(slot))?;
            Some(Command::Move { from, to })
        })
    };
    let missing = worth(goal).saturating_sub(parts.clone().map(|(_, slot)| worth(slot)).sum());
    if lord.realm.raw[resource.index()] < missing * RAW_PER_PIECE {
        return Err(resource);
    }
    let makes_it = |(_, slot): &(Cell, Slot)| {
        slot.as_generator().is_some_and(|kind| rules.workshop.generators[kind].contains(&resource))
    };
    let generator = lord
        .slots()
        .find(makes_it)
        .map(|(cell, _)| cell)
        .filter(|&cell| lord.check_generator(rules, cell).is_ok());
    let mut spare = pieces
        .clone()
        .filter(|(_, slot)| slot.resource != resource || slot.level > goal.level)
        .filter(move |(_, slot)| !wanted.clone().any(|piece| piece == *slot));
    (merge(parts.collect()))
        .or(generator.map(Command::Generate))
        .or_else(|| merge(spare.clone().collect()))
        .or_else(|| spare.next().map(|(cell, _)| Command::Bin(cell)))
        .ok_or(resource)
}

impl Bot<Frontier> for FrontierBot {
    fn command(&mut self, world: &World<Frontier>) -> Option<Command> {
        let game = world.game();
        let lord = lord(world, self.seat);
        let now = world.frame();
        let (level, think) = (lord.level, SKILL[self.level.index()].0);
        if now < self.next_at || lord.realm.retired.get() {
            return None;
        }
        let command = match level.phase.get() {
            Phase::None => self.campaign_command(game, lord),
            Phase::Waiting if now >= level.until + think / 2 && self.rng.below(think / 2) == 0 => {
                let has_room =
                    lord.board.cells().any(|cell| lord.board.piece(cell).resource().is_some());
                let carried =
                    Item::ALL.iter().find(|item| has_room && level.carried[item.index()] > 0);
                carried.map(|&item| Command::Place(item)).or_else(|| self.swap(game, lord))?
            }
            Phase::Won | Phase::Lost if now >= level.until + PAUSE_FRAMES => Command::Leave,
            _ => return None,
        };
        let is_change = matches!(
            command,
            Command::Leave | Command::Go(_) | Command::Deliver(_) | Command::Build(_)
        );
        self.next_at = now + if is_change { PAUSE_FRAMES } else { CLICK_FRAMES };
        Some(command)
    }
}
