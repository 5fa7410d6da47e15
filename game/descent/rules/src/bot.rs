//! A bot that equips its squad, buys tree levels, raids, and extracts while it still can.

use gemlock_core::{Bot, BotLevel, Choice, Fx, Vec2, World};

use crate::ruleset::Rules;
use crate::state::{BAG, Camp, Item, Notice};
use crate::{
    Command, Descent, Distances, Kind, Screen, Sheet, Slot, Spot, Stat, Steer, Tile, camp,
    percent_of,
};

/// For each [`BotLevel`], the health that every operative needs for the bot to go deeper.
const MIN_HEALTH_PERCENT: [u32; 3] = [65, 45, 35];
const RAIDS: u32 = 6;
const PAUSE_FRAMES: u32 = 20;

/// Steers a squad along shortest paths. It knows the whole floor.
#[derive(Default)]
pub(crate) struct Navigator(Distances);

impl Navigator {
    /// The direction towards `goal`. While a creature hunts the squad, it closes in on that
    /// creature instead, and then stands still.
    pub(crate) fn steer(&mut self, rules: &Rules, camp: &Camp, goal: Vec2) -> Steer {
        let lead = camp.raid.lead;
        let hunters =
            camp.creatures.iter().filter(|it| camp.raid.now < it.hunts_until).map(|it| it.body.at);
        let hunter = hunters
            .filter(|&at| at.is_within(Fx::from_int(6), lead) && camp.floor.joins(lead, at))
            .min_by_key(|&at| (at - lead).length_squared_bits());
        let is_armed = |index: usize| {
            !camp.away.kits[index].has_gun(rules)
                || camp.operatives[index].ammo + camp.operatives[index].loaded > 0
        };
        let goal = match hunter.filter(|_| camp.living().any(is_armed)) {
            Some(at) if at.is_within(Fx::from_int(2), lead) => return Steer::default(),
            hunter => hunter.unwrap_or(goal),
        };
        self.0.refresh(&camp.floor, Tile::holding(goal));
        let way = (self.0.next(lead) - lead).normalised() * Fx::from_int(8);
        Steer { x: way.x.round() as i8, y: way.y.round() as i8 }
    }
}

pub(crate) struct DescentBot {
    level: BotLevel,
    last_run: u32,
    navigator: Navigator,
    /// The find that the bot is walking to, remembered so that it does not alternate between two.
    target_find: Option<Vec2>,
}

impl DescentBot {
    pub(crate) fn new(level: BotLevel, runs: u32) -> Self {
        Self {
            level,
            last_run: runs.saturating_add(RAIDS),
            navigator: Navigator::default(),
            target_find: None,
        }
    }

    fn should_descend(&self, rules: &Rules, camp: &Camp) -> bool {
        let is_fit = |index: usize| {
            let full = Sheet::of(rules, camp, &camp.away.kits[index]).full_health();
            camp.operatives[index].body.health
                >= percent_of(full, MIN_HEALTH_PERCENT[self.level.index()])
        };
        let has_light = camp.raid.light > Fx::from_int(110)
            || camp.away.bag.iter().any(|item| item.kind() == Some(Kind::Battery));
        camp.living().all(is_fit) && has_light
    }

    fn at_base(&self, rules: &Rules, camp: &Camp) -> Command {
        let affordable = camp.cheapest(rules).filter(|&(price, ..)| price <= camp.record.xp);
        let learn = affordable
            .map(|(_, chain, node)| (Screen::Tree, Command::Learn { chain, node: node as u8 }));
        let leave = if camp.record.runs >= self.last_run {
            Command::Retire
        } else {
            Command::Raid { depth: rules.checkpoint(camp.record.max_depth) }
        };
        let (screen, command) = equip_best(rules, camp)
            .map(|command| (Screen::Squad, command))
            .or(learn)
            .unwrap_or((Screen::Depths, leave));
        if camp.raid.screen == screen { command } else { Command::Go(screen) }
    }
}

/// The next move that equips a better item, if any. It never proposes one that would be refused as
/// too heavy.
fn equip_best(rules: &Rules, camp: &Camp) -> Option<Command> {
    let spots = (0..BAG as u8).map(Spot::Bag).chain((0..camp.stash.len() as u8).map(Spot::Stash));
    let weight = |item: Item| item.kind().map_or(0, |kind| rules.items[kind].weight.thousandths());
    let room = camp.load_limits(rules)[1].saturating_sub(camp.load(rules));
    let wearers = camp.living().flat_map(|who| Slot::ALL.iter().map(move |&slot| (who, slot)));
    wearers.into_iter().find_map(|(who, slot)| {
        let to = Spot::Worn(who as u8, slot);
        let has_ammo = !camp.raid.is_below.get()
            || camp.operatives[who].ammo + camp.operatives[who].loaded > 0;
        let worn = camp.item_at(to)?;
        let worth = |item| worth(rules, item, has_ammo);
        let fitting = spots.clone().filter_map(|from| {
            Some((
                from,
                camp.item_at(from).filter(|item| item.kind().and_then(Kind::slot) == Some(slot))?,
            ))
        });
        let better = fitting
            .filter(|&(_, item)| worth(item) > worth(worn) && weight(worn) <= weight(item) + room);
        better.max_by_key(|&(_, item)| worth(item)).map(|(from, _)| Command::Move { from, to })
    })
}

fn worth(rules: &Rules, item: Item, has_ammo: bool) -> u32 {
    let bonuses: u32 = Sheet::item_bonuses(rules, item, false)
        .map(|(stat, amount)| amount * if stat == Stat::Armour { 3 } else { 1 })
        .sum();
    match item.kind().and_then(Kind::weapon).map(|weapon| &rules.weapons[weapon]) {
        Some(weapon) if weapon.magazine.is_some() && !has_ammo => 0,
        Some(weapon) => {
            let reloading = weapon
                .reload
                .zip(weapon.magazine)
                .map_or(0, |(reload, rounds)| reload.thousandths() / rounds.get());
            bonuses
                + rules.power(item) * weapon.magazine.map_or(1000, |_| 1600)
                    / (weapon.seconds.thousandths() + reloading).max(1)
        }
        None => bonuses,
    }
}

impl Bot<Descent> for DescentBot {
    fn command(&mut self, world: &World<Descent>) -> Option<Command> {
        let (rules, camp) = (world.game().rules(), camp(world));
        let pause =
            if camp.raid.screen == Screen::Summary { 6 * PAUSE_FRAMES } else { PAUSE_FRAMES };
        if !world.frame().0.is_multiple_of(pause) {
            return None;
        }
        if !camp.raid.is_below.get() {
            return Some(self.at_base(rules, camp));
        }
        let (exit, command) = if self.should_descend(rules, camp) {
            (camp.raid.down, Command::Descend)
        } else {
            (camp.raid.up, Command::Extract)
        };
        equip_best(rules, camp).or(camp.is_at(exit).then_some(command))
    }

    fn held(&mut self, world: &World<Descent>) -> Steer {
        let (rules, camp) = (world.game().rules(), camp(world));
        let raid = &camp.raid;
        let [free, _] = camp.load_limits(rules);
        if !raid.is_below.get() {
            return Steer::default();
        }
        let has_room =
            camp.load(rules) < free && camp.away.bag.iter().any(|cell| !cell.exists.get());
        let finds = camp
            .finds
            .iter()
            .filter(|find| has_room && find.notice == Notice::None)
            .map(|find| find.at);
        let mut wanted = finds
            .chain(raid.has_capsule.get().then_some(raid.capsule))
            .filter(|&at| camp.seen.has(Tile::holding(at)));
        let kept =
            self.target_find.filter(|&target_find| wanted.clone().any(|at| at == target_find));
        self.target_find =
            kept.or_else(|| wanted.find(|at| at.is_within(Fx::from_int(9), raid.lead)));
        let exit = if self.should_descend(rules, camp) { raid.down } else { raid.up };
        self.navigator.steer(rules, camp, self.target_find.unwrap_or(exit))
    }
}
