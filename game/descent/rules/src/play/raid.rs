//! A raid from end to end: its start, each new floor, and the two ways in which it ends.

use gemlock_core::{Fx, Vec2};

use super::{CommandResult, StepContext, require};
use crate::ruleset::pick;
use crate::state::{Body, Creature, DEEPEST, Find, Item, Kit, Operative, Outfit, Raid};
use crate::{Event, Refusal, Screen, Stat, Tile, Tiles, percent_of};

/// No creature starts within this many steps of the squad.
const SAFE_STEPS: u16 = 18;

impl StepContext<'_, '_> {
    pub(super) fn start_raid(&mut self, depth: u32) -> CommandResult {
        let record = self.camp.record;
        let is_checkpoint = depth == self.rules.checkpoint(depth);
        let is_reached = depth <= self.rules.checkpoint(record.max_depth);
        require(is_checkpoint && is_reached, Refusal::NoCheckpoint)?;
        let light = Fx::from_int(self.best()[Stat::Light].min(30_000) as i32);
        let since_rescue = record.since_rescue;
        let old_record = record.max_depth;
        self.camp.raid =
            Raid { light, since_rescue, old_record, is_below: true.into(), ..Raid::default() };
        self.camp.away = self.camp.home;
        self.camp.operatives = std::array::from_fn(|index| self.fresh_operative(index));
        self.camp.kept.clear();
        self.camp.lost.clear();
        self.arrive(depth);
        Ok(())
    }

    pub(super) fn fresh_operative(&self, index: usize) -> Operative {
        if !self.camp.away.kits[index].present.get() {
            return Operative::default();
        }
        let sheet = self.sheet(index);
        let body = Body { at: self.camp.raid.lead, health: sheet.full_health(), ..Body::default() };
        Operative { body, ammo: sheet[Stat::Ammo], ..Operative::default() }
    }

    pub(super) fn descend(&mut self) -> CommandResult {
        require(self.camp.is_at(self.camp.raid.down), Refusal::NotAtExit)?;
        for index in self.camp.living() {
            let sheet = self.sheet(index);
            self.heal(index, percent_of(sheet.full_health(), sheet[Stat::Rest]));
        }
        self.arrive((self.camp.raid.depth + 1).min(DEEPEST));
        Ok(())
    }

    fn arrive(&mut self, depth: u32) {
        let (floor, start) = Tiles::build(self.rules.depth.rooms.at(depth), &mut self.camp.rng);
        self.camp.floor = floor;
        self.camp.seen = Tiles::NONE;
        let (lead, heading) = (start.middle(), Vec2::new(Fx::ZERO, Fx::ONE));
        self.camp.raid = Raid {
            depth,
            lead,
            heading,
            moved: Vec2::default(),
            screen: Screen::Floor.into(),
            ..self.camp.raid
        };
        [self.camp.raid.down, self.camp.raid.up] = self.paths_to_squad().exits().map(Tile::middle);
        for index in self.camp.living() {
            let body = &mut self.camp.operatives[index].body;
            *body = Body { at: lead, health: body.health, ..Body::default() };
        }
        self.populate(depth);
        self.place_capsule();
        self.emit(Event::Arrived { depth });
    }

    /// A random place that is at least `steps` steps from the squad, or else the farthest.
    fn random_position(&mut self, steps: u16) -> Vec2 {
        self.paths_to_squad();
        let tiles = self.distances.reached();
        let near =
            tiles.partition_point(|&tile| self.distances.of(tile) < steps).min(tiles.len() - 1);
        tiles[near + self.camp.rng.below((tiles.len() - near) as u32) as usize].middle()
    }

    fn populate(&mut self, depth: u32) {
        self.camp.creatures.clear();
        self.camp.finds.clear();
        for number in 0..self.rules.depth.creatures.at(depth) as u16 {
            let breed = pick(&mut self.camp.rng, |breed| self.rules.breed_odds(breed, depth));
            let at = self.random_position(SAFE_STEPS);
            let creature = Creature::new(number, breed, at, self.rules.health(breed, depth));
            let _ = self.camp.creatures.try_push(creature);
        }
        for _ in 0..self.rules.depth.finds.at(depth) {
            let at = self.random_position(4);
            self.drop_random_item(at);
        }
    }

    /// Adds a random find at `at`, unless the floor's pool of finds is full.
    pub(super) fn drop_random_item(&mut self, at: Vec2) {
        let item = self.rules.roll_item(self.camp.raid.depth, &mut self.camp.rng);
        let _ = self.camp.finds.try_push(Find { at, item, ..Find::default() });
    }

    /// Decides whether this floor has a rescue capsule. Once `rescue_gap` floors have passed, each
    /// floor has the probability that makes the mean distance `rescue_every`.
    fn place_capsule(&mut self) {
        let (gap, every) = (self.rules.squad.rescue_gap.get(), self.rules.squad.rescue_every.get());
        let since = self.camp.raid.since_rescue.saturating_add(1);
        let has_room = self.camp.living().count() < self.camp.operatives.len();
        let has_capsule = has_room && since >= gap && self.camp.rng.below(every - gap + 1) == 0;
        self.camp.raid.has_capsule = has_capsule.into();
        self.camp.raid.since_rescue = if has_capsule { 0 } else { since };
        self.camp.raid.capsule = self.random_position(SAFE_STEPS);
    }

    pub(super) fn extract(&mut self) -> CommandResult {
        require(self.camp.is_at(self.camp.raid.up), Refusal::NotAtExit)?;
        self.end_raid();
        Ok(())
    }

    /// Ends the raid by extraction or by a wipe. Gear goes into the stash while that has room. The
    /// rest stays in the bag, for the player to sort.
    pub(super) fn end_raid(&mut self) {
        let salvage = self.best()[Stat::Salvage];
        let mut home = Outfit::default();
        let camp = &mut *self.camp;
        camp.living().for_each(|index| home.kits[index] = camp.away.kits[index]);
        let is_wipe = camp.living().next().is_none();
        if is_wipe {
            home.kits[0] = Kit::explorer();
        }
        for (cell, item) in
            home.bag.iter_mut().zip(camp.away.bag).filter(|(_, item)| item.exists.get())
        {
            let keep_percent = self.rules.rarities[item.rarity.get()].wipe_percent.get() + salvage;
            if is_wipe && !camp.rng.chance(keep_percent) {
                let _ = camp.lost.try_push(item);
                continue;
            }
            let _ = camp.kept.try_push(item);
            let has_room = camp.stash.len() < self.rules.carrying.stash.get() as usize;
            let is_stored =
                has_room && item.kind.get().slot().is_some() && camp.stash.try_push(item).is_ok();
            *cell = if is_stored { Item::none() } else { item };
        }
        let (record, raid) = (&mut camp.record, &mut camp.raid);
        record.xp = record.xp.saturating_add(raid.xp);
        record.max_depth = record.max_depth.max(raid.depth);
        record.runs = record.runs.saturating_add(1);
        record.since_rescue = raid.since_rescue;
        record.extractions = record.extractions.saturating_add((!is_wipe).into());
        camp.home = home;
        raid.is_below = false.into();
        raid.screen = Screen::Summary.into();
        let (kept, lost) = (camp.kept.len() as u8, camp.lost.len() as u8);
        self.emit(Event::Ended { is_wipe, kept, lost });
    }
}
