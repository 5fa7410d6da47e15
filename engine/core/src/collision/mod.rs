//! Collision in the plane, in fixed point. `docs/collision.md` is the manual.
//!
//! | File | Job |
//! |---|---|
//! | `collider`, `body` | The shapes and records that a game sees |
//! | `broad_phase` | Finds the boxes that overlap, in `bands` or in a `grid` |
//! | `obstacle` | The narrow phase |
//! | `stepper` | The order of a step: `crowd` pushes slow bodies apart, and `sweep` follows each `path` |
//! | `query` | Casts and searches |
//!
//! Replays of users' games depend on every bit that a step gives, so a golden replay pins them.

mod bands;
mod body;
mod broad_phase;
mod collider;
mod crowd;
mod grid;
mod obstacle;
mod path;
mod query;
mod response;
mod stepper;
mod sweep;
#[cfg(test)]
mod tests;
mod vector;

use std::cell::{Cell, RefCell};
use std::fmt;
use std::ops::{Deref, DerefMut};

pub use self::body::{Body, Contact, Hit};
use self::broad_phase::BroadPhase;
pub use self::collider::{Collider, Separation};
use self::stepper::Stepper;
use crate::{HandlePool, SectionNames, Stamp, StateField, Visitor, VisitorMut, Work};

/// Bodies and walls that collide. It is a field of the state, so it is hashed and rolled back with the
/// rest, and it allocates nothing after [`new`](Self::new).
///
/// It is also a [`HandlePool`] of its bodies: insert, look up and remove them as there.
///
/// ```
/// use gemlock_core::{Body, Collider, Fx, Space, Vec2};
///
/// let mut space = Space::new(16);
/// space.insert(Body::wall(Vec2::from_ints(5, 0), Collider::rect(Vec2::from_ints(2, 100))));
/// let ball = space.insert(Body::new(Vec2::ZERO, Collider::circle(Fx::ONE))).unwrap();
/// space[ball].velocity = Vec2::from_ints(500, 1);
/// space.step(|_, contact| assert_eq!(contact.b, ball));
/// assert_eq!([space[ball].at.x.round(), space[ball].at.y.round()], [3, 1]);
/// ```
pub struct Space {
    bodies: HandlePool<Body>,
    /// A step fills it with what each body can reach. The first query after any change fills it with
    /// where they are.
    broad_phase: RefCell<BroadPhase>,
    is_broad_phase_stale: Cell<bool>,
    stepper: Stepper,
}

impl Space {
    /// An empty space with room for `capacity` bodies, walls included.
    pub fn new(capacity: usize) -> Self {
        Self::of(HandlePool::new(capacity))
    }

    fn of(bodies: HandlePool<Body>) -> Self {
        let (broad_phase, stepper) =
            (BroadPhase::new(bodies.capacity()), Stepper::new(bodies.capacity()));
        Self {
            bodies,
            broad_phase: RefCell::new(broad_phase),
            is_broad_phase_stale: Cell::new(true),
            stepper,
        }
    }

    /// Moves every body by its velocity. Bodies slide along walls or bounce off them, and push each
    /// other apart. None passes through anything, however fast it is.
    ///
    /// Afterwards `on_contact` is called once for each pair that has met, and may change the space.
    /// A contact is left out if one of its bodies has been removed by then.
    ///
    /// Returns its cost, for [`Step::count_work`](crate::Step::count_work).
    pub fn step(&mut self, mut on_contact: impl FnMut(&mut Self, Contact)) -> Work {
        self.is_broad_phase_stale.set(true);
        let (handles, bodies) = self.bodies.slices_mut();
        let work = self.stepper.step(handles, bodies, self.broad_phase.get_mut());

        let Lent(contacts, space) = &mut Lent(std::mem::take(&mut self.stepper.contacts), self);
        let census = |space: &Self| (space.len(), space.bodies.issued());
        let before = census(space);
        for contact in contacts.drain() {
            if census(space) == before || space.get(contact.a).and(space.get(contact.b)).is_some() {
                on_contact(space, contact);
            }
        }
        work
    }
}

/// Gives a space its list of contacts back, even if the game panics. A rollback can undo that panic.
struct Lent<'a>(response::Contacts, &'a mut Space);

impl Drop for Lent<'_> {
    fn drop(&mut self) {
        self.1.stepper.contacts = std::mem::take(&mut self.0);
    }
}

impl Deref for Space {
    type Target = HandlePool<Body>;

    #[inline]
    fn deref(&self) -> &HandlePool<Body> {
        &self.bodies
    }
}

impl DerefMut for Space {
    #[inline]
    fn deref_mut(&mut self) -> &mut HandlePool<Body> {
        self.is_broad_phase_stale.set(true);
        &mut self.bodies
    }
}

impl Clone for Space {
    fn clone(&self) -> Self {
        Self::of(self.bodies.clone())
    }
}

impl PartialEq for Space {
    fn eq(&self, other: &Self) -> bool {
        self.bodies == other.bodies
    }
}

impl Eq for Space {}

impl fmt::Debug for Space {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_map().entries(self.iter()).finish()
    }
}

impl StateField for Space {
    #[inline]
    fn sections(&self, names: SectionNames, visitor: &mut impl Visitor) {
        self.bodies.sections(names, visitor);
    }

    #[inline]
    fn sections_mut(&mut self, visitor: &mut impl VisitorMut) {
        let before = self.bodies.stamp();
        self.bodies.sections_mut(visitor);
        if before == Stamp::NONE || before != self.bodies.stamp() {
            self.is_broad_phase_stale.set(true);
        }
    }

    fn check(&self) -> Result<(), &'static str> {
        self.bodies.check()
    }
}
