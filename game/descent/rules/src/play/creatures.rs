//! The creatures' side of a fight: they wander, notice, hunt, wind up and strike.

use gemlock_core::{Choice, Frame, Fx, Vec2};

use super::StepContext;
use crate::ruleset::BreedRules;
use crate::state::{Body, Item};
use crate::{Event, Stat, TICK_RATE, Tile, percent_of};

const WIND_UP_FRAMES: u32 = 9;
/// A hunt goes on this long without sight of the squad.
const HUNT_FRAMES: u32 = 6 * TICK_RATE;
/// The squad counts as fighting while a hunter is within this distance, and for a second after.
const FIGHT_REACH: Fx = Fx::from_int(6);
/// Hunters that are nearer to each other than this move apart.
const SEPARATION: Fx = Fx::from_bits(45_000);
const LAST_STAND_BELOW_PERCENT: u32 = 35;

impl StepContext<'_, '_> {
    pub(super) fn move_creatures(&mut self) {
        let notice_percent =
            if self.camp.is_dark() { self.rules.light.dark_notice_percent.get() } else { 100 };
        let notice_percent = percent_of(notice_percent, 100 - self.best()[Stat::Stealth]);
        for index in 0..self.camp.creatures.len() {
            let creature = self.camp.creatures[index];
            let rules = &self.rules.creatures[creature.breed.get()];
            let at = creature.body.at;
            let bodies = self.camp.living().map(|who| (who, self.camp.operatives[who].body.at));
            let nearest = bodies.min_by_key(|&(_, prey)| (prey - at).length_squared_bits());
            let Some((victim, prey)) = nearest.filter(|_| creature.body.health > 0) else {
                continue;
            };
            if at.is_within(rules.notice.fx().percent(notice_percent).max(rules.range.fx()), prey)
                && self.camp.floor.joins(at, prey)
            {
                self.alert(index);
            }
            let pace = rules.tiles_per_second.fx() / Fx::from_int(TICK_RATE as i32);
            let body = if self.now() < self.camp.creatures[index].hunts_until {
                self.hunt(index, rules, victim, pace)
            } else {
                self.wander(index, pace)
            };
            let creature = &mut self.camp.creatures[index];
            creature.body.at = body.at;
            creature.body.moved = body.moved;
            creature.faces_left = (body.moved.x < Fx::ZERO
                || body.moved.x == Fx::ZERO && creature.faces_left.get())
            .into();
        }
    }

    pub(super) fn alert(&mut self, index: usize) {
        let (now, creature) = (self.now(), &mut self.camp.creatures[index]);
        let at = creature.body.at;
        if std::mem::replace(&mut creature.hunts_until, now + HUNT_FRAMES) <= now {
            self.emit(Event::Noticed { at });
        }
    }

    fn wander(&mut self, index: usize, pace: Fx) -> Body {
        let (now, creature) = (self.now(), &mut self.camp.creatures[index]);
        if (now.0 + 37 * u32::from(creature.number)).is_multiple_of(4 * TICK_RATE) {
            let [right, down] = [(); 2].map(|()| self.camp.rng.below(5) as i8 - 2);
            creature.goal = Tile::holding(creature.body.at).shifted((right, down)).middle();
        }
        let creature = *creature;
        self.walk(creature.body, creature.goal, pace.percent(30))
    }

    /// Moves or attacks for one frame, and returns the creature's new body. An attack misses if its
    /// victim is over half a tile out of range when the wind-up ends.
    fn hunt(&mut self, index: usize, rules: &BreedRules, victim: usize, pace: Fx) -> Body {
        let now = self.now();
        let creature = self.camp.creatures[index];
        let prey = self.camp.operatives[victim].body.at;
        let (body, speed_percent) = (creature.body, self.speed_percent(&creature.body));
        let reaches =
            |range: Fx| body.at.is_within(range, prey) && self.camp.floor.joins(body.at, prey);
        let is_near = reaches(FIGHT_REACH);
        let is_in_range = reaches(rules.range.fx());
        let would_land = reaches(rules.range.fx() + Fx::HALF);
        self.camp.creatures[index].goal = body.at;
        if is_near {
            self.camp.raid.fights_until = now + TICK_RATE;
        }
        match creature.strikes_at {
            _ if speed_percent == 0 => self.camp.creatures[index].strikes_at = Frame(0),
            Frame(0) if !is_in_range => return self.approach(body, prey, pace),
            Frame(0) if now >= body.ready_at => {
                self.camp.creatures[index].strikes_at = now + WIND_UP_FRAMES
            }
            Frame(0) => return self.walk(body, body.at + self.separation(index), pace.percent(50)),
            at if now >= at => {
                let creature = &mut self.camp.creatures[index];
                creature.strikes_at = Frame(0);
                creature.body.ready_at = now + rules.seconds.times(TICK_RATE) * 100 / speed_percent;
                if would_land {
                    self.strike(index, rules, victim);
                }
            }
            _ => {}
        }
        Body { moved: Vec2::default(), ..body }
    }

    /// The direction away from another creature that stands too close, or zero.
    fn separation(&self, index: usize) -> Vec2 {
        let own = self.camp.creatures[index];
        let other = self.camp.creatures.iter().find(|other| {
            other.number != own.number && other.body.at.is_within(SEPARATION, own.body.at)
        });
        let tie_break = Vec2::new(Fx::from_bits(i32::from(own.number % 3) - 1), Fx::from_bits(1));
        other
            .map_or(Vec2::default(), |other| (own.body.at - other.body.at + tie_break).normalised())
    }

    /// Resolves a creature's attack on an operative. Only a blade parries, and only melee attacks.
    fn strike(&mut self, index: usize, rules: &BreedRules, victim: usize) {
        let sheet = self.sheet(victim);
        let kit = self.camp.away.kits[victim];
        let body = self.camp.operatives[victim].body;
        let is_ranged = rules.range.fx() > Fx::from_int(2);
        self.emit(Event::Attacked {
            from: self.camp.creatures[index].body.at,
            to: body.at,
            is_ranged,
            element: rules.element,
        });
        let is_parry =
            self.camp.rng.chance(sheet[Stat::Parry]) && !is_ranged && !kit.has_gun(self.rules);
        if self.camp.rng.chance(sheet[Stat::Dodge]) || is_parry {
            self.emit(Event::Averted { at: body.at, is_parry });
            if is_parry && sheet[Stat::Riposte] > 0 {
                let damage = percent_of(sheet.damage(self.rules, &kit), sheet[Stat::Riposte]);
                self.hit(index, damage, &sheet);
            }
            return;
        }
        if let Some(element) = rules.element {
            let frames = self.rules.elements.seconds[element].times(TICK_RATE);
            let frames = percent_of(frames, 100 - sheet[Stat::Resistance]);
            self.camp.operatives[victim].body.statuses[element.index()] = self.now() + frames;
        }
        let depth_percent = self.rules.depth.damage_percent.at(self.camp.raid.depth);
        let is_low = body.health < percent_of(sheet.full_health(), LAST_STAND_BELOW_PERCENT);
        let last_stand = if is_low { sheet[Stat::LastStand] } else { 0 };
        let percents = [depth_percent, 100 - sheet[Stat::Armour], 100 - last_stand];
        let damage = percents.into_iter().fold(10 * rules.damage.get(), percent_of);
        self.damage_operative(victim, damage);
    }

    /// Takes health from an operative. If the operative dies, the gear that they wore is lost.
    pub(super) fn damage_operative(&mut self, index: usize, damage: u32) {
        let (body, camp) = (self.camp.operatives[index].body, &mut *self.camp);
        camp.operatives[index].body.health = body.health.saturating_sub(damage);
        if damage >= body.health {
            camp.operatives[index].fell_on = camp.raid.depth;
            camp.operatives[index].body.moved = Vec2::default();
            let worn: [Item; _] = std::mem::take(&mut camp.away.kits[index].worn);
            for item in worn.into_iter().filter(|item| item.exists.get()) {
                let _ = camp.lost.try_push(item);
            }
            self.emit(Event::Fell(index as u8));
        }
        self.emit(Event::Hurt { at: body.at, damage, is_operative: true });
    }
}
