//! Shows on one machine whether a game's step depends on anything outside its state.

use std::collections::VecDeque;

use super::{Cause, Divergence, Side, differences};
use crate::{Frame, Game, Input, InputLog, Setup, SetupError, World};

/// How often a failing step is repeated, to distinguish a random result from a stale cache.
const REPEATS: usize = 16;

/// Plays a match three ways and compares every frame: straight through; from the serialised image
/// with all caches rebuilt; and after a rollback over mispredicted inputs, with the caches kept.
pub struct Synctest<G: Game> {
    straight: World<G>,
    restored: World<G>,
    rolled: World<G>,
    depth: usize,
    /// The latest steps, oldest first.
    steps: VecDeque<RecordedStep>,
    log: InputLog,
}

#[derive(Clone)]
struct RecordedStep {
    from: Frame,
    before: Vec<u8>,
    inputs: Vec<Input>,
    after: Vec<u8>,
}

impl<G: Game> Synctest<G> {
    /// The match at frame 0. Each rollback goes `depth` frames back.
    pub fn new(setup: &Setup, depth: u32) -> Result<Self, SetupError> {
        Ok(Self {
            straight: World::new(setup)?,
            restored: World::new(setup)?,
            rolled: World::new(setup)?,
            depth: depth.max(1) as usize,
            steps: VecDeque::new(),
            log: InputLog::new(setup.players.len()),
        })
    }

    /// The state of straight play.
    pub fn world(&self) -> &World<G> {
        &self.straight
    }

    /// Checks that the three copies of the game start alike. Call it before the first step.
    pub fn check_start(&self) -> Option<Divergence> {
        let start = self.straight.image();
        let other = [&self.restored, &self.rolled]
            .map(World::image)
            .into_iter()
            .find(|other| *other != start)?;
        let verdict = "Two copies of the game start differently from the same setup.";
        Some(self.compare(Frame(0), start, Side::with_image("second copy", other), verdict))
    }

    /// Advances one frame without any check.
    pub fn skip(&mut self, inputs: &[Input]) {
        self.log.push(inputs, &[]);
        self.steps.clear();
        self.straight.step_or_crash(inputs);
    }

    /// Advances one frame, and returns the divergence if the three ways disagree.
    pub fn step(&mut self, inputs: &[Input]) -> Option<Divergence> {
        let (from, before) = (self.straight.frame(), self.straight.image());
        self.log.push(inputs, &[]);
        self.straight.step_or_crash(inputs);
        let recorded =
            RecordedStep { from, before, inputs: inputs.to_vec(), after: self.straight.image() };
        self.steps.drain(..(self.steps.len() + 1).saturating_sub(self.depth));
        self.steps.push_back(recorded.clone());

        let mut divergence =
            self.check_state().or_else(|| self.restore(&recorded)).or_else(|| self.roll_back())?;
        divergence.list_commands(&self.straight, self.log.bytes());
        Some(divergence)
    }

    fn check_state(&self) -> Option<Divergence> {
        let verdict = match (self.straight.crash(), self.straight.check()) {
            (Some(crash), _) => format!("The step panicked: {}", crash.message),
            (None, Err(error)) => format!(
                "No peer could rejoin here, since the game refuses a state of its own: {error}."
            ),
            (None, Ok(())) => return None,
        };
        let sides = [Side::with_image("straight", self.straight.image()), Side::named("restored")];
        let divergence = Divergence::new(self.straight.frame(), Cause::State, sides, verdict);
        Some(Divergence { is_failure: true, ..divergence })
    }

    fn restore(&mut self, recorded: &RecordedStep) -> Option<Divergence> {
        let image =
            Some(self.step_with_new_caches(recorded)).filter(|image| *image != recorded.after)?;
        let verdict = "With rebuilt caches the step gives another result, and always the same: \
                       a cache, or the game's value, carries something over that the state lacks.";
        Some(self.diagnose(recorded, Side::with_image("restored", image), verdict))
    }

    fn roll_back(&mut self) -> Option<Divergence> {
        let first = self.steps.front()?;
        load(&mut self.rolled, first);
        let guess: Vec<_> = first.inputs.iter().map(|input| input.predict_next()).collect();
        if self.steps.iter().any(|recorded| recorded.inputs != guess) {
            self.steps.iter().for_each(|_| self.rolled.step_or_crash(&guess));
            load(&mut self.rolled, first);
        }
        let (recorded, image) = self.steps.iter().find_map(|recorded| {
            self.rolled.step_or_crash(&recorded.inputs);
            Some((recorded, self.rolled.image())).filter(|(_, image)| *image != recorded.after)
        })?;
        let verdict = "After a rollback the step gives another result, but not with rebuilt \
                       caches: a cache keeps something from the frames that were taken back. Key \
                       it by the content that it was built from.";
        Some(self.diagnose(&recorded.clone(), Side::with_image("rolled back", image), verdict))
    }

    fn step_with_new_caches(&mut self, recorded: &RecordedStep) -> Vec<u8> {
        load(&mut self.restored, recorded);
        self.restored.renew_caches();
        self.restored.step_or_crash(&recorded.inputs);
        self.restored.image()
    }

    /// Describes a divergence. `verdict` is used if the step is deterministic with rebuilt caches.
    fn diagnose(&mut self, recorded: &RecordedStep, other: Side, verdict: &str) -> Divergence {
        let first = self.step_with_new_caches(recorded);
        let verdict = match (0..REPEATS).all(|_| self.step_with_new_caches(recorded) == first) {
            true => verdict,
            false => {
                "The same state and inputs give different results each time: the step depends \
                      on something outside the state, such as a static, a clock or the order of a \
                      hash map."
            }
        };
        let mut divergence =
            self.compare(recorded.from + 1, recorded.after.clone(), other, verdict);
        // Trace all three ways, since only one of them may write the field.
        for world in [&mut self.restored, &mut self.rolled, &mut self.straight] {
            load(world, recorded);
            divergence.watch(world);
            world.step_or_crash(&recorded.inputs);
            divergence.take_last_writes(world);
        }
        divergence.fields.iter_mut().for_each(|field| field.is_traced = field.last_write.is_some());
        divergence
    }

    fn compare(&self, frame: Frame, straight: Vec<u8>, other: Side, verdict: &str) -> Divergence {
        let sides = [Side::with_image("straight", straight), other];
        let [a, b] = sides.each_ref().map(|side| {
            let world =
                self.straight.with_any_image(frame, side.image.as_deref().unwrap_or_default());
            world.map(|world| world.to_json()).unwrap_or_default()
        });
        Divergence {
            fields: differences(&a, &b),
            ..Divergence::new(frame, Cause::State, sides, verdict)
        }
    }
}

fn load<G: Game>(world: &mut World<G>, recorded: &RecordedStep) {
    world.load(recorded.from, &recorded.before).expect("the image is of this match");
}
