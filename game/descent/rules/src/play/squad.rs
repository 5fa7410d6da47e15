//! How the squad moves, what that costs in light, and what it sees.

use gemlock_core::{Fx, Seat, Vec2};

use super::StepContext;
use crate::state::{Body, SQUAD};
use crate::{Element, Event, Stat, Tile};

/// Each place of the formation, ahead and to the right of the lead, in tenths of a tile.
const FORMATION: [(i64, i64); SQUAD] = [(0, 0), (-7, -7), (-7, 7), (-15, -4), (-15, 5)];
/// An operative with a blade chases creatures that are this close to the lead.
const MELEE_CHASE_RADIUS: Fx = Fx::from_int(4);
const LOOK_EVERY_FRAMES: u32 = 4;

impl StepContext<'_, '_> {
    /// Moves the lead. Light is spent on the distance actually moved, and never during a fight.
    pub(super) fn steer(&mut self) {
        let steer = self.step.held(Seat(0));
        let heading =
            Vec2::new(Fx::from_int(steer.x.into()), Fx::from_int(steer.y.into())).normalised();
        let from = self.camp.raid.lead;
        if heading == Vec2::default() {
            self.camp.raid.moved = heading;
            return;
        }
        let lead = self.camp.floor.slip(from, heading * self.camp.stride(self.rules));
        self.camp.raid.lead = lead;
        self.camp.raid.moved = lead - from;
        self.camp.raid.heading = heading;
        if !self.camp.is_fighting() && !self.camp.is_dark() {
            let cost = ((lead - from).length() * self.rules.drain(self.camp.raid.depth))
                .percent(100 - self.best()[Stat::Thrift]);
            self.camp.raid.light = (self.camp.raid.light - cost).max(Fx::ZERO);
            if self.camp.is_dark() && !self.change_battery() {
                self.emit(Event::WentDark);
            }
        }
    }

    pub(super) fn keep_formation(&mut self) {
        let raid = self.camp.raid;
        let pace = self.camp.stride(self.rules).percent(125);
        for (index, (ahead, right)) in self.camp.living().zip(FORMATION) {
            let across = Vec2::new(-raid.heading.y, raid.heading.x);
            let place =
                raid.lead + raid.heading * Fx::ratio(ahead, 10) + across * Fx::ratio(right, 10);
            let place = if self.camp.floor.joins(raid.lead, place) { place } else { raid.lead };
            let body = self.camp.operatives[index].body;
            let goal = self.prey(index).filter(|_| raid.moved == Vec2::default()).unwrap_or(place);
            self.camp.operatives[index].body = self.approach(body, goal, pace);
        }
    }

    /// Where an operative with a blade should stand to reach the nearest hunter.
    fn prey(&self, index: usize) -> Option<Vec2> {
        let (kit, at) = (&self.camp.away.kits[index], self.camp.operatives[index].body.at);
        let near = self.camp.creatures.iter().filter(|it| {
            !kit.has_gun(self.rules)
                && self.now() < it.hunts_until
                && it.body.at.is_within(MELEE_CHASE_RADIUS, self.camp.raid.lead)
        });
        let prey = near
            .map(|it| it.body.at)
            .filter(|&prey| self.camp.floor.joins(at, prey))
            .min_by_key(|&prey| (prey - at).length_squared_bits())?;
        let range = self.sheet(index).range(self.rules, kit).percent(90);
        Some(if at.is_within(range, prey) { at } else { prey })
    }

    /// A step towards a goal near the squad: straight if nothing blocks it, and otherwise along the
    /// path to the lead.
    pub(super) fn approach(&mut self, body: Body, goal: Vec2, pace: Fx) -> Body {
        let straight = self.walk(body, goal, pace);
        let is_stuck =
            !goal.is_within(Fx::ONE, body.at) && straight.moved.length() < pace.percent(45);
        if self.camp.floor.joins(body.at, goal) && !is_stuck {
            return straight;
        }
        let next = self.paths_to_squad().next(body.at);
        self.walk(body, next, pace)
    }

    pub(super) fn walk(&self, body: Body, goal: Vec2, pace: Fx) -> Body {
        let pace = pace.percent(self.speed_percent(&body));
        let way = goal - body.at;
        let step = if way.length() > pace { way.normalised() * pace } else { way };
        let at = self.camp.floor.slide(body.at, step);
        Body { at, moved: at - body.at, ..body }
    }

    /// A body's speed under its statuses: 0 if shocked, 50 if frozen, and otherwise 100.
    pub(super) fn speed_percent(&self, body: &Body) -> u32 {
        [(Element::Shock, 0), (Element::Frost, 50)]
            .into_iter()
            .find(|&(element, _)| body.has(element, self.now()))
            .map_or(100, |(_, percent)| percent)
    }

    pub(super) fn look_around(&mut self) {
        if self.now().0 % LOOK_EVERY_FRAMES != 1 {
            return;
        }
        let (sight, camp) = (self.camp.sight(self.rules), &mut *self.camp);
        let lead = camp.raid.lead;
        for tile in Tile::holding(lead).around(sight.round() as i8) {
            if camp.floor.has(tile)
                && !camp.seen.has(tile)
                && lead.is_within(sight, tile.middle())
                && camp.floor.joins(lead, tile.middle())
            {
                camp.seen.set(tile, true);
            }
        }
    }
}
