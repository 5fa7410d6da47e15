//! Follows a body along its path to whatever it meets, and turns it there.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::obstacle::{Impact, Obstacle};
use super::path::{MAX_TURNS, Pace, SKIN};
use super::response;
use super::stepper::Scene;
use super::vector::{Normal, Time, Vector, WHOLE};

/// The next thing that a body meets, if neither turns before.
#[derive(Clone, Copy)]
struct Meeting {
    /// When they are a [`SKIN`] apart.
    time: Time,
    other: usize,
    /// From the other to the body.
    normal: Normal,
}

/// A predicted [`Meeting`] in the queue. It is out of date if either body has turned since.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Prediction {
    time: Time,
    rank: i64,
    bodies: [usize; 2],
    turns: [u8; 2],
}

/// The meetings of the fast bodies, in the order of time.
pub(super) struct Schedule {
    queue: BinaryHeap<Reverse<Prediction>>,
    /// The normal of each body's latest prediction.
    normals: Vec<Option<Normal>>,
}

impl Schedule {
    pub(super) fn new(capacity: usize) -> Self {
        // A body has one prediction that counts, and one more for each of its turns.
        let queue = BinaryHeap::with_capacity((usize::from(MAX_TURNS) + 1) * capacity);
        Self { queue, normals: Vec::with_capacity(capacity) }
    }

    /// Moves all fast bodies through the step together. All others stand at their ends already.
    pub(super) fn run(&mut self, scene: &mut Scene<'_>) {
        self.normals.resize(scene.bodies.len(), None);
        for body in 0..scene.bodies.len() {
            self.predict(scene, body, 0);
        }
        while let Some(Reverse(Prediction { time, bodies, turns, .. })) = self.queue.pop() {
            let [body, other] = bodies;
            let has_turned =
                |scene: &Scene<'_>, which: usize| scene.paths[bodies[which]].turns != turns[which];
            if has_turned(scene, 0) {
                continue;
            }
            if let Some(normal) = self.normals[body].filter(|_| !has_turned(scene, 1)) {
                match scene.paths[other].pace {
                    Pace::Wall => scene.meet_wall(body, Meeting { time, other, normal }),
                    Pace::Slow | Pace::Fast => {
                        scene.meet_body(body, Meeting { time, other, normal })
                    }
                }
                if has_turned(scene, 1) {
                    self.predict(scene, other, time);
                }
            }
            self.predict(scene, body, time);
        }
    }

    fn predict(&mut self, scene: &mut Scene<'_>, body: usize, now: Time) {
        if scene.paths[body].pace == Pace::Fast
            && let Some(Meeting { time, other, normal }) = scene.next_meeting(body)
        {
            let bodies = [body, other];
            let turns = bodies.map(|index| scene.paths[index].turns);
            self.normals[body] = Some(normal);
            self.queue.push(Reverse(Prediction {
                time: time.max(now),
                rank: normal.rank(),
                bodies,
                turns,
            }));
        }
    }
}

impl Scene<'_> {
    /// Moves a slow body through the step, along any walls that it meets. The fast bodies move later,
    /// and may be held up, so it also stays out of where they start.
    pub(super) fn slide(&mut self, body: usize) {
        while self.paths[body].motion != Vector::ZERO
            && let Some(meeting) = self.next_meeting(body)
        {
            if self.paths[meeting.other].pace == Pace::Wall {
                self.meet_wall(body, meeting);
            } else {
                self.catch_up(body, meeting);
            }
        }
    }

    /// Adds to a body's motion what takes it out of the wall that it is deepest in, as when the game
    /// has put it there.
    pub(super) fn leave_wall(&mut self, body: usize) {
        let (own, path) = (&self.bodies[body], &self.paths[body]);
        let at = path.at(0);
        let mut deepest: Option<(i64, Normal, usize)> = None;
        let key = |(gap, normal, wall): (i64, Normal, usize)| (gap, normal.rank(), wall);
        self.work.glances += self.broad_phase.query(&path.ahead(own), |wall| {
            let other = &self.bodies[wall];
            if self.paths[wall].pace == Pace::Wall && own.collides_with(other) {
                self.work.measures += 1;
                let obstacle = Obstacle::between(&own.collider, &other.collider);
                let (gap, normal) = obstacle.separation(at - other.at.into());
                let found = (gap, normal, wall);
                if gap < SKIN / 2 && deepest.is_none_or(|deepest| key(found) < key(deepest)) {
                    deepest = Some(found);
                }
            }
        }) as u64;
        let Some((gap, normal, wall)) = deepest else { return };
        let path = &mut self.paths[body];
        let lacking = SKIN - gap - normal.component(path.motion);
        if lacking > 0 {
            path.motion = (path.motion + normal.times(lacking)).clamp_length(path.stride);
            self.rebound_from_wall(body, Meeting { time: 0, other: wall, normal });
        }
    }

    /// Two slow bodies never meet here.
    fn next_meeting(&mut self, body: usize) -> Option<Meeting> {
        let (own, path) = (&self.bodies[body], &self.paths[body]);
        let ahead = path.ahead(own);
        let mut first: Option<((Time, i64, usize), Meeting)> = None;
        self.work.glances += self.broad_phase.query(&ahead, |other| {
            let (theirs, their_path) = (&self.bodies[other], &self.paths[other]);
            let is_in_the_way = (path.pace == Pace::Fast || their_path.pace != Pace::Slow)
                && other != body
                && own.collides_with(theirs)
                && ahead.overlaps(&their_path.ahead(theirs));
            if !is_in_the_way {
                return;
            }
            self.work.casts += 1;
            let since = path.since.max(their_path.since);
            let (their_place, their_motion) = match path.pace {
                Pace::Fast => (their_path.at(since), their_path.motion),
                Pace::Slow | Pace::Wall => (their_path.at(0), Vector::ZERO),
            };
            let (start, rest) = (path.at(since) - their_place, WHOLE - since);
            let motion = (path.motion - their_motion).times(rest);
            let obstacle = Obstacle::between(&own.collider, &theirs.collider);
            let Some(Impact { time, normal }) = obstacle.cast(start, motion) else { return };
            let in_step = |share: Time| since + Vector { x: rest, y: 0 }.times(share).x;
            let key = (in_step(time), normal.rank(), other);
            if first.is_none_or(|(earliest, _)| key < earliest) {
                let skin_time = SKIN * WHOLE / normal.component(-motion).max(1);
                first = Some((
                    key,
                    Meeting { time: in_step((time - skin_time).max(0)), other, normal },
                ));
            }
        }) as u64;
        first.map(|(_, meeting)| meeting)
    }

    fn meet_wall(&mut self, body: usize, meeting @ Meeting { time, other, normal }: Meeting) {
        let bounce = response::bounce(&self.bodies[body], &self.bodies[other]);
        let path = &mut self.paths[body];
        let closing = normal.component(-path.motion).max(1);
        path.deflect(time, normal, response::rebound(closing, bounce));
        self.rebound_from_wall(body, meeting);
        // In a corner, the second wall would send a sliding body back the way it came, and it would
        // tremble there.
        let path = &mut self.paths[body];
        if bounce == 0 && path.turns > 1 && path.motion.dot(self.intents[body]) <= 0 {
            path.motion = Vector::ZERO;
            self.bodies[body].velocity = Default::default();
        }
    }

    fn rebound_from_wall(&mut self, body: usize, Meeting { time, other, normal }: Meeting) {
        let (own, wall) = (&self.bodies[body], &self.bodies[other]);
        let closing = response::closing_speed(own, wall, normal);
        let change = normal.times(response::rebound(closing, response::bounce(own, wall)));
        self.bodies[body].velocity = (Vector::from(own.velocity) + change).to_vec2();
        let time = if self.paths[body].pace == Pace::Fast { time } else { 0 };
        self.contacts.add(time, [self.handles[body], self.handles[other]], normal, closing);
    }

    /// A slow body reaches the start of a fast one. It is no contact if that one is getting away.
    fn catch_up(&mut self, body: usize, meeting @ Meeting { time, other, normal }: Meeting) {
        let path = &mut self.paths[body];
        path.deflect(time, normal, normal.component(-path.motion).max(1));
        if response::closing_speed(&self.bodies[body], &self.bodies[other], normal) > 0 {
            self.exchange(body, Meeting { time: 0, ..meeting });
        }
    }

    /// The velocities meet by their masses, for the steps to come. For the rest of this one, each body
    /// only gives up the part of its motion that would take it into the other. So none gets faster,
    /// and none leaves the reach that the broad phase knows.
    fn meet_body(&mut self, body: usize, meeting @ Meeting { time, other, normal }: Meeting) {
        let [own, theirs] = [body, other].map(|index| normal.component(self.paths[index].motion));
        let common = own.max(0).min(theirs);
        for (index, change) in [(body, (common - own).max(1)), (other, (common - theirs).min(-1))] {
            if self.paths[index].motion != Vector::ZERO {
                self.paths[index].deflect(time, normal, change);
            }
        }
        self.exchange(body, meeting);
    }

    fn exchange(&mut self, body: usize, Meeting { time, other, normal }: Meeting) {
        let [first, second] = self.bodies.get_disjoint_mut([body, other]).expect("they are two");
        let closing = response::closing_speed(first, second, normal);
        let rebound = response::rebound(closing, response::bounce(first, second));
        response::exchange(first, second, normal.times(rebound));
        self.contacts.add(time, [self.handles[body], self.handles[other]], normal, closing);
    }
}
