//! The creatures' side of a fight: they stroll, notice, hunt, wind up and strike.

use gemlock_core::{Choice, Frame, Fx, Vec2};

use super::Turn;
use crate::ruleset::BreedRules;
use crate::state::{Body, Item};
use crate::{Event, Stat, TICK_RATE, Tile, percent_of};

const WIND_UP_FRAMES: u32 = 9;
/// A hunt goes on for so long without sight of the squad.
const HUNT_FRAMES: u32 = 6 * TICK_RATE;
/// A hunter within this distance makes a fight, which lasts a second longer.
const FIGHT_REACH: Fx = Fx::from_int(6);
/// Hunters that are nearer to each other than this move apart.
const ELBOW_ROOM: Fx = Fx::from_bits(45_000);
const LAST_STAND_BELOW_PERCENT: u32 = 35;

impl Turn<'_, '_> {
    pub(super) fn move_creatures(&mut self) {
        let boldness =
            if self.camp.is_dark() { self.rules.light.dark_notice_percent.get() } else { 100 };
        let boldness = percent_of(boldness, 100 - self.best()[Stat::Stealth]);
        for index in 0..self.camp.creatures.len() {
            let creature = self.camp.creatures[index];
            let (rules, at) = (&self.rules.creatures[creature.breed.get()], creature.body.at);
            let nearest = self
                .camp
                .living()
                .min_by_key(|&who| (self.camp.operatives[who].body.at - at).length_squared_bits());
            let Some(victim) = nearest.filter(|_| creature.body.health > 0) else { continue };
            let prey = self.camp.operatives[victim].body.at;
            if at.is_within(rules.notice.fx().percent(boldness).max(rules.range.fx()), prey)
                && self.camp.floor.joins(at, prey)
            {
                self.rouse(index);
            }
            let pace = rules.tiles_per_second.fx() / Fx::from_int(TICK_RATE as i32);
            let body = if self.now() < self.camp.creatures[index].hunts_until {
                self.hunt(index, rules, victim, pace)
            } else {
                self.stroll(index, pace)
            };
            let creature = &mut self.camp.creatures[index];
            (creature.body.at, creature.body.moved) = (body.at, body.moved);
            creature.faces_left = (body.moved.x < Fx::ZERO
                || body.moved.x == Fx::ZERO && creature.faces_left.get())
            .into();
        }
    }

    pub(super) fn rouse(&mut self, index: usize) {
        let (now, creature) = (self.now(), &mut self.camp.creatures[index]);
        let at = creature.body.at;
        if std::mem::replace(&mut creature.hunts_until, now + HUNT_FRAMES) <= now {
            self.report(Event::Noticed { at });
        }
    }

    fn stroll(&mut self, index: usize, pace: Fx) -> Body {
        let (now, creature) = (self.now(), &mut self.camp.creatures[index]);
        if (now.0 + 37 * u32::from(creature.number)).is_multiple_of(4 * TICK_RATE) {
            let [right, down] = [(); 2].map(|()| self.camp.rng.below(5) as i8 - 2);
            creature.goal = Tile::holding(creature.body.at).shifted((right, down)).middle();
        }
        let creature = *creature;
        self.walk(creature.body, creature.goal, pace.percent(30))
    }

    /// A blow that is wound up misses one who has got half a tile out of its range.
    fn hunt(&mut self, index: usize, rules: &BreedRules, victim: usize, pace: Fx) -> Body {
        let (now, creature, prey) =
            (self.now(), self.camp.creatures[index], self.camp.operatives[victim].body.at);
        let (body, vigour) = (creature.body, self.vigour(&creature.body));
        let reaches =
            |range: Fx| body.at.is_within(range, prey) && self.camp.floor.joins(body.at, prey);
        let (is_near, is_in_range, would_land) =
            (reaches(FIGHT_REACH), reaches(rules.range.fx()), reaches(rules.range.fx() + Fx::HALF));
        self.camp.creatures[index].goal = body.at;
        if is_near {
            self.camp.raid.fights_until = now + TICK_RATE;
        }
        match creature.strikes_at {
            _ if vigour == 0 => self.camp.creatures[index].strikes_at = Frame(0),
            Frame(0) if !is_in_range => return self.approach(body, prey, pace),
            Frame(0) if now >= body.ready_at => {
                self.camp.creatures[index].strikes_at = now + WIND_UP_FRAMES
            }
            Frame(0) => return self.walk(body, body.at + self.crowding(index), pace.percent(50)),
            at if now >= at => {
                let creature = &mut self.camp.creatures[index];
                (creature.strikes_at, creature.body.ready_at) =
                    (Frame(0), now + rules.seconds.times(TICK_RATE) * 100 / vigour);
                if would_land {
                    self.strike(index, rules, victim);
                }
            }
            _ => {}
        }
        Body { moved: Vec2::default(), ..body }
    }

    /// The way out of the nearest other creature's elbow room.
    fn crowding(&self, index: usize) -> Vec2 {
        let own = self.camp.creatures[index];
        let other = self.camp.creatures.iter().find(|other| {
            other.number != own.number && other.body.at.is_within(ELBOW_ROOM, own.body.at)
        });
        let tie_break = Vec2::new(Fx::from_bits(i32::from(own.number % 3) - 1), Fx::from_bits(1));
        other
            .map_or(Vec2::default(), |other| (own.body.at - other.body.at + tie_break).normalised())
    }

    /// Only a blade parries, and only what is within arm's length.
    fn strike(&mut self, index: usize, rules: &BreedRules, victim: usize) {
        let (sheet, kit, body) =
            (self.sheet(victim), self.camp.away.kits[victim], self.camp.operatives[victim].body);
        let is_ranged = rules.range.fx() > Fx::from_int(2);
        self.report(Event::Attacked {
            from: self.camp.creatures[index].body.at,
            to: body.at,
            is_ranged,
            element: rules.element,
        });
        let is_parry =
            self.camp.rng.chance(sheet[Stat::Parry]) && !is_ranged && !kit.has_gun(self.rules);
        if self.camp.rng.chance(sheet[Stat::Dodge]) || is_parry {
            self.report(Event::Averted { at: body.at, is_parry });
            if is_parry && sheet[Stat::Riposte] > 0 {
                self.hit(
                    index,
                    percent_of(sheet.damage(self.rules, &kit), sheet[Stat::Riposte]),
                    &sheet,
                );
            }
            return;
        }
        if let Some(element) = rules.element {
            let frames = percent_of(
                self.rules.elements.seconds[element].times(TICK_RATE),
                100 - sheet[Stat::Resistance],
            );
            self.camp.operatives[victim].body.statuses[element.index()] = self.now() + frames;
        }
        let damage = percent_of(
            10 * rules.damage.get(),
            self.rules.depth.damage_percent.at(self.camp.raid.depth),
        );
        let is_failing = body.health < percent_of(sheet.full_health(), LAST_STAND_BELOW_PERCENT);
        self.injure(
            victim,
            percent_of(
                percent_of(damage, 100 - sheet[Stat::Armour]),
                100 - if is_failing { sheet[Stat::LastStand] } else { 0 },
            ),
        );
    }

    /// One who falls takes what they wore with them.
    pub(super) fn injure(&mut self, index: usize, damage: u32) {
        let (body, camp) = (self.camp.operatives[index].body, &mut *self.camp);
        camp.operatives[index].body.health = body.health.saturating_sub(damage);
        if damage >= body.health {
            (camp.operatives[index].fell_on, camp.operatives[index].body.moved) =
                (camp.raid.depth, Vec2::default());
            let worn: [Item; _] = std::mem::take(&mut camp.away.kits[index].worn);
            worn.into_iter()
                .filter(|item| item.exists.get())
                .for_each(|item| _ = camp.lost.try_push(item));
            self.report(Event::Fell(index as u8));
        }
        self.report(Event::Hurt { at: body.at, damage, is_operative: true });
    }
}
