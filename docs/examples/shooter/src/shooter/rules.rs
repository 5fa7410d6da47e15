//! What happens in one frame.

use gemlock_core::{Fx, Game, Rng, Seat, Step, Vec2, Work};

use super::{Arena, Command, Event, Pellet, Shooter};

/// The arena reaches this far from its middle.
const HALF_WIDTH: i32 = 16;
const DASH_SPEED: Fx = Fx::HALF;
const DASH_REST_FRAMES: u32 = 120;
const RESPAWN_FRAMES: u32 = 90;
/// A pellet moves half a fighter's width in a frame, so it cannot pass through one.
const PELLET_SPEED: Fx = Fx::HALF;
const PELLET_FRAMES: u32 = 40;

/// A stick's position, from -1 to 1 on each axis.
fn tilt([x, y]: [i8; 2]) -> Vec2 {
    Vec2::new(Fx::ratio(x.into(), 127), Fx::ratio(y.into(), 127))
}

/// A point within a square that reaches `hundredths` from its middle.
fn scatter(rng: &mut Rng, hundredths: u32) -> Vec2 {
    let mut axis =
        || Fx::ratio(i64::from(rng.below(2 * hundredths + 1)) - i64::from(hundredths), 100);
    Vec2::new(axis(), axis())
}

impl Shooter {
    pub(super) fn respawn(&self, arena: &mut Arena, step: &Step<'_, Self>) {
        for (fighter, has_quit) in arena.fighters[..self.players].iter_mut().zip(arena.has_quit) {
            if fighter.health == 0 && step.frame() >= fighter.respawn_at && !has_quit.get() {
                fighter.at = scatter(&mut arena.rng, 100 * HALF_WIDTH.cast_unsigned());
                fighter.speed = Vec2::default();
                fighter.health = self.rules.health.get();
            }
        }
    }

    pub(super) fn walk(&self, arena: &mut Arena, step: &Step<'_, Self>) {
        let wall = Fx::from_int(HALF_WIDTH);
        for &seat in step.seats() {
            let (fighter, way) = (&mut arena.fighters[seat.index()], tilt(step.held(seat).walk));
            if fighter.health == 0 {
                continue;
            }
            let wanted = way * self.rules.walk.fx();
            fighter.speed = fighter.speed + (wanted - fighter.speed) * Fx::ratio(1, 8);
            if matches!(step.command(seat), Some(Command::Dash))
                && step.frame() >= fighter.rested_at
            {
                fighter.speed = way.normalised() * DASH_SPEED;
                fighter.rested_at = step.frame() + DASH_REST_FRAMES;
            }
            let Vec2 { x, y } = fighter.at + fighter.speed;
            fighter.at = Vec2::new(x.clamp(-wall, wall), y.clamp(-wall, wall));
        }
    }

    pub(super) fn fire(&self, arena: &mut Arena, step: &mut Step<'_, Self>) {
        for &seat in step.seats() {
            let (fighter, gamepad) = (&mut arena.fighters[seat.index()], step.held(seat));
            if !gamepad.fire || fighter.health == 0 || step.frame() < fighter.loaded_at {
                continue;
            }
            fighter.loaded_at = step.frame() + self.rules.reload_frames.get();
            for _ in 0..self.rules.pellets.get() {
                let way = tilt(gamepad.aim).normalised() + scatter(&mut arena.rng, 12);
                let (speed, spent_at) =
                    (way.normalised() * PELLET_SPEED, step.frame() + PELLET_FRAMES);
                // No ruleset fires enough to fill the pool.
                let _ = arena.pellets.try_push(Pellet {
                    at: fighter.at,
                    speed,
                    spent_at,
                    owner: seat.0.into(),
                });
            }
            step.emit(Event::Fired { by: seat });
        }
    }

    pub(super) fn fly(&self, arena: &mut Arena, step: &mut Step<'_, Self>) {
        let Arena { fighters, pellets, .. } = arena;
        step.count_work(Work(3) * (pellets.len() * self.players));
        pellets.retain(|pellet| {
            pellet.at = pellet.at + pellet.speed;
            let by = Seat(pellet.owner as u8);
            let is_hit = |seat: &Seat| {
                let fighter = &fighters[seat.index()];
                *seat != by && fighter.health > 0 && fighter.at.is_within(Fx::HALF, pellet.at)
            };
            let Some(victim) = Seat::all(self.players).find(is_hit) else {
                return step.frame() < pellet.spent_at;
            };
            fighters[victim.index()].health -= 1;
            step.emit(Event::Hit { by, victim });
            if fighters[victim.index()].health == 0 {
                fighters[victim.index()].respawn_at = step.frame() + RESPAWN_FRAMES;
                fighters[by.index()].kills = fighters[by.index()].kills.saturating_add(1);
                step.emit(Event::Killed { by, victim });
            }
            false
        });
    }

    pub(super) fn judge(&self, arena: &mut Arena, step: &Step<'_, Self>) {
        for &seat in step.seats() {
            if matches!(step.command(seat), Some(Command::Surrender)) {
                arena.has_quit[seat.index()] = true.into();
                arena.fighters[seat.index()].health = 0;
            }
        }
        let left = arena.has_quit[..self.players].iter().filter(|quit| !quit.get()).count();
        let is_time_up = step.frame().0 + 1 >= self.rules.seconds.get() * Self::TICK_RATE;
        arena.is_over = (left <= 1 || is_time_up).into();
    }
}
