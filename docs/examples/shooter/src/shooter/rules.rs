//! What happens in one frame.

use gemlock_kit::prelude::*;

use super::{Arena, Command, Event, Pellet, Shooter};

/// The arena reaches this far from its middle.
const HALF_WIDTH: Fx = Fx::from_int(16);
const FIGHTER: Collider = Collider::circle(Fx::HALF);
const DASH_SPEED: Fx = Fx::HALF;
const DASH_REST_FRAMES: u32 = 120;
const RESPAWN_FRAMES: u32 = 90;
const PELLET_SPEED: Fx = Fx::ratio(3, 5);
const PELLET_FRAMES: u32 = 30;
/// No ruleset fires more than this within a pellet's life.
pub(super) const MAX_PELLETS: usize = 384;

/// Each fighter is in the layer with its seat's number, and all pellets are in the next.
const PELLET_LAYER: u32 = 1 << MAX_SEATS;

/// The outer walls and the cover, which are the same in each quarter.
pub(super) fn walled_space() -> Space {
    let mut space = Space::new(16 + MAX_SEATS + MAX_PELLETS);
    let corner = Vec2::new(HALF_WIDTH, HALF_WIDTH);
    for turn in (0..4).map(|quarter| Angle::turns(quarter, 4)) {
        let at = |x, y| Vec2::from_ints(x, y).rotated(turn);
        let (from, to) = (corner.rotated(turn), corner.perpendicular().rotated(turn));
        let block = Collider::rect(Vec2::from_ints(4, 1)).rotated(turn - Angle::degrees(45));
        space.insert(Body::wall_between(from, to, Fx::ratio(1, 4)));
        space.insert(Body::wall(at(10, 10), block));
        space.insert(Body::wall(at(6, 0), Collider::circle(Fx::ONE)));
    }
    space
}

fn owner(body: &Body) -> Seat {
    Seat(body.tag as u8)
}

impl Shooter {
    /// A dead fighter tries one random place in each frame, until one is free.
    pub(super) fn respawn(&self, arena: &mut Arena, step: &Step<'_, Self>) {
        for seat in self.seats() {
            let is_waiting = arena.place_of(seat).is_none() && !self.is_out(arena, seat);
            let Arena { space, fighters, rng, .. } = arena;
            let fighter = &mut fighters[seat.index()];
            if !is_waiting || step.frame() < fighter.respawn_at {
                continue;
            }
            let mut anywhere = || rng.between(-HALF_WIDTH, HALF_WIDTH);
            let at = Vec2::new(anywhere(), anywhere());
            if space.overlapping(FIGHTER, at).next().is_none() {
                let body =
                    Body { layers: 1 << seat.0, tag: seat.0.into(), ..Body::new(at, FIGHTER) };
                fighter.body = space.insert(body).unwrap_or_default();
                fighter.health = self.rules.health.get();
            }
        }
    }

    pub(super) fn steer(&self, arena: &mut Arena, step: &Step<'_, Self>) {
        for seat in self.seats() {
            let (fighter, thumbs) = (&mut arena.fighters[seat.index()], step.held(seat));
            let Some(body) = arena.space.get_mut(fighter.body) else { continue };
            let wanted = thumbs.walk.tilt().scaled(self.rules.walk.fx());
            body.velocity = body.velocity.lerp(wanted, Fx::ratio(1, 8));
            if step.command(seat) == Some(Command::Dash) && step.frame() >= fighter.rested_at {
                body.velocity = wanted.normalised().scaled(DASH_SPEED);
                fighter.rested_at = step.frame() + DASH_REST_FRAMES;
            }
            if !thumbs.aim.is_centred() {
                fighter.aim = thumbs.aim.tilt().angle();
            }
        }
    }

    pub(super) fn fire(&self, arena: &mut Arena, step: &mut Step<'_, Self>) {
        for by in self.seats() {
            let (fighter, weapon) = (&mut arena.fighters[by.index()], self.weapon_of(by));
            let pulls = step.held(by).fire && step.frame() >= fighter.loaded_at;
            let Some(body) = arena.space.get_mut(fighter.body).filter(|_| pulls) else { continue };
            fighter.loaded_at = step.frame() + weapon.reload_frames.get();
            body.velocity += fighter.aim.direction().scaled(weapon.thrust.fx());
            let (from, aim, spread) = (body.at, fighter.aim, weapon.spread.fx());
            step.emit(Event::Fired { by });
            for _ in 0..weapon.pellets.get().max(1) {
                let way =
                    (aim + Angle::from_degrees(arena.rng.between(-spread, spread))).direction();
                match weapon.pellets.get() {
                    0 => self.fire_ray(arena, by, from, way, step),
                    _ => self.fire_pellet(arena, by, from, way, step),
                }
            }
        }
    }

    /// The layers that a seat's shots pass through: other shots, itself and its team.
    fn spared_by(&self, seat: Seat) -> u32 {
        let allies = self.seats().filter(|&other| self.lineup.are_allies(seat, other));
        allies.fold(PELLET_LAYER, |layers, ally| layers | 1 << ally.0)
    }

    fn fire_pellet(
        &self,
        arena: &mut Arena,
        by: Seat,
        from: Vec2,
        way: Vec2,
        step: &Step<'_, Self>,
    ) {
        let body = Body {
            velocity: way.scaled(PELLET_SPEED),
            mass: Fx::ratio(1, 25),
            layers: PELLET_LAYER,
            ignores: self.spared_by(by),
            tag: by.0.into(),
            ..Body::new(from, Collider::circle(Fx::ratio(1, 10)))
        };
        if let Some(body) = arena.space.insert(body) {
            let _ = arena.pellets.try_push(Pellet { body, spent_at: step.frame() + PELLET_FRAMES });
        }
    }

    fn fire_ray(
        &self,
        arena: &mut Arena,
        by: Seat,
        from: Vec2,
        way: Vec2,
        step: &mut Step<'_, Self>,
    ) {
        let (to, spared) = (from + way.scaled(Fx::from_int(50)), self.spared_by(by));
        let hit = arena.space.cast_ray(from, to, |_, body| body.layers & spared == 0);
        arena.fighters[by.index()].ray_end = hit.map_or(to, |hit| hit.at);
        if let Some(body) = hit.map(|hit| &arena.space[hit.body]).filter(|body| !body.is_wall()) {
            self.wound(&mut arena.fighters, by, owner(body), step);
        }
    }

    pub(super) fn collide(&self, arena: &mut Arena, step: &mut Step<'_, Self>) {
        let work = arena.space.step(|space, contact| {
            for Contact { a, b, .. } in contact.both_ways() {
                let (pellet, target) = (space[a], space[b]);
                if pellet.layers == PELLET_LAYER {
                    if !target.is_wall() {
                        self.wound(&mut arena.fighters, owner(&pellet), owner(&target), step);
                    }
                    space.remove(a);
                    break;
                }
            }
        });
        step.count_work(work);
        arena.pellets.retain(|pellet| {
            if step.frame() >= pellet.spent_at {
                arena.space.remove(pellet.body);
            }
            arena.space.get(pellet.body).is_some()
        });
    }

    fn wound(
        &self,
        fighters: &mut [super::Fighter],
        by: Seat,
        victim: Seat,
        step: &mut Step<'_, Self>,
    ) {
        let fighter = &mut fighters[victim.index()];
        if fighter.health == 0 {
            return;
        }
        fighter.health = fighter.health.saturating_sub(self.weapon_of(by).damage.get());
        step.emit(Event::Hit { by, victim });
        if fighter.health == 0 {
            fighter.respawn_at = step.frame() + RESPAWN_FRAMES;
            fighters[by.index()].kills = fighters[by.index()].kills.saturating_add(1);
            step.emit(Event::Killed { by, victim });
        }
    }

    /// The dead are removed only now, so two who shoot each other in one frame both fall.
    pub(super) fn judge(&self, arena: &mut Arena, step: &Step<'_, Self>) {
        for seat in self.seats() {
            let fighter = &mut arena.fighters[seat.index()];
            if step.command(seat) == Some(Command::Surrender) {
                arena.has_quit[seat.index()] = true.into();
                fighter.health = 0;
            }
            if fighter.health == 0 {
                arena.space.remove(fighter.body);
            }
        }
        let mut left = self.seats().filter(|&seat| !self.is_out(arena, seat));
        let has_rivals =
            left.next().is_some_and(|first| left.any(|it| !self.lineup.are_allies(first, it)));
        let is_time_up = step.frame().0 + 1 >= self.rules.seconds.get() * Self::TICK_RATE;
        arena.is_over = (!has_rivals || is_time_up).into();
    }
}
