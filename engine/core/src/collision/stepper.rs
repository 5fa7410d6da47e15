//! One step of a space, and the memory that it works in.

use super::Body;
use super::broad_phase::BroadPhase;
use super::crowd::Crowd;
use super::path::{Pace, Path, SKIN};
use super::response::Contacts;
use super::sweep::Schedule;
use super::vector::{Vector, WHOLE};
use crate::{Handle, Work};

/// Scratch memory. A step reads nothing that an earlier one has left in it.
pub(super) struct Stepper {
    paths: Vec<Path>,
    intents: Vec<Vector>,
    crowd: Crowd,
    schedule: Schedule,
    pub(super) contacts: Contacts,
}

/// The bodies during a step. Every list is indexed by body.
pub(super) struct Scene<'a> {
    pub(super) handles: &'a [Handle<Body>],
    pub(super) bodies: &'a mut [Body],
    pub(super) paths: &'a mut [Path],
    /// Each body's motion before it met anything.
    pub(super) intents: &'a mut [Vector],
    /// Holds each body's reach.
    pub(super) broad_phase: &'a BroadPhase,
    pub(super) contacts: &'a mut Contacts,
    pub(super) work: Tally,
}

/// What a step has done, for its [`Work`].
#[derive(Default)]
pub(super) struct Tally {
    /// Tests of two boxes.
    pub(super) glances: u64,
    /// Distances between two shapes.
    pub(super) measures: u64,
    pub(super) casts: u64,
}

impl Stepper {
    pub(super) fn new(capacity: usize) -> Self {
        Self {
            paths: Vec::with_capacity(capacity),
            intents: Vec::with_capacity(capacity),
            crowd: Crowd::new(capacity),
            schedule: Schedule::new(capacity),
            contacts: Contacts::new(capacity),
        }
    }

    pub(super) fn step(
        &mut self,
        handles: &[Handle<Body>],
        bodies: &mut [Body],
        broad_phase: &mut BroadPhase,
    ) -> Work {
        let Self { paths, intents, crowd, schedule, contacts } = self;
        paths.clear();
        paths.extend(bodies.iter().map(Path::of));
        intents.resize(bodies.len(), Vector::ZERO);
        broad_phase.build(paths.iter().zip(&*bodies).map(|(path, body)| path.reach(body)));

        let mut scene = Scene {
            handles,
            bodies,
            paths,
            intents,
            broad_phase,
            contacts,
            work: Tally::default(),
        };
        crowd.find_overlaps(&mut scene);
        crowd.push_apart(&mut scene);
        for body in 0..scene.bodies.len() {
            scene.set_out(body);
        }
        schedule.run(&mut scene);
        for (body, path) in scene.bodies.iter_mut().zip(&*scene.paths) {
            body.at = path.at(WHOLE).to_vec2();
        }
        let Tally { glances, measures, casts } = scene.work;
        Work(60) * scene.bodies.len() + Work(2 * glances + 25 * measures + 120 * casts)
    }
}

impl Scene<'_> {
    /// Settles on a body's motion, and takes a slow one to the end of it.
    fn set_out(&mut self, body: usize) {
        let path = &mut self.paths[body];
        if path.crowding > 0 {
            path.motion = path.motion.clamp_length(path.stride);
        }
        let Path { pace, clearance, .. } = *path;
        if clearance < SKIN / 2 {
            self.leave_wall(body);
        }
        let motion = self.paths[body].motion;
        self.intents[body] = motion;
        if pace == Pace::Slow {
            if clearance <= SKIN || motion.is_longer_than(clearance - SKIN) {
                self.slide(body);
            }
            self.paths[body].settle();
        }
    }
}
