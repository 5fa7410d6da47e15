//! Plays a local match in real time, as a task of its own, so that it never waits for the screen.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use gemlock_core::{
    Command, EventStatus, EventUpdate, Frame, Game, Held, Input, PayloadError, World,
};
use gemlock_net::{MAX_QUEUED_COMMANDS, SubmitError};

use super::{LocalMatch, LocalStart};
use crate::{
    Error, Job, Match, MatchControl, MatchPhase, MatchStatus, Platform, Presence, Preview, Storage,
    Task, lock,
};

/// The most events that are kept for the screen. Beyond it, the oldest are dropped.
const MAX_EVENTS: usize = 4096;

/// The longest that the task waits before it looks at the controls again.
const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// The most lost time that is caught up, as after the machine was suspended.
const MAX_CATCH_UP: Duration = Duration::from_millis(250);

/// The speed while the player only waits for the bots.
const HURRIED_SPEED: f32 = 12.0;

/// How many frames are played between two updates of the screen while skipping to the end.
const SKIP_STRIDE_FRAMES: u32 = 600;

/// A wait that only lets the screen draw, where the two share a thread.
const YIELD: Duration = Duration::from_nanos(1);

/// The screen's handle of a local match. Dropping it [closes](Self::close) the match.
pub struct LocalRunner<G: Game> {
    shared: Arc<Mutex<Shared<G>>>,
    job: Option<Box<dyn Job>>,
}

/// What the screen and the task share. Each locks it only to copy.
struct Shared<G: Game> {
    world: World<G>,
    /// The state that was published before `world`.
    previous: World<G>,
    /// The inputs that led to `world`.
    inputs: Vec<Input>,
    events: VecDeque<(Frame, G::Event)>,
    /// A command stays here until `world` shows its effect.
    commands: VecDeque<Command>,
    controls: Controls,
    is_loaded: bool,
    save_problem: Option<String>,
    /// How the task has ended.
    end: Option<Result<(), Error>>,
}

/// What the screen has set. [`MatchControl`] explains each.
#[derive(Clone, Copy, Default)]
struct Controls {
    held: Held,
    speed: f32,
    is_paused: bool,
    is_suspended: bool,
    is_hurried: bool,
    is_skipping: bool,
    is_closing: bool,
}

impl Controls {
    /// The speed that the match should run at, or `None` if it should stand still.
    fn pace(self) -> Option<f32> {
        let speed = if self.is_hurried { HURRIED_SPEED } else { self.speed };
        (!self.is_paused && !self.is_suspended).then_some(speed)
    }
}

impl<G: Game> LocalRunner<G> {
    /// Starts the match. One that is continued begins paused.
    pub fn spawn(platform: &dyn Platform, start: LocalStart) -> Result<Self, Error> {
        tracing::info!(game = G::NAME, mode = ?start.setup.mode, seed = start.setup.seed, "local match");
        let shared = Arc::new(Mutex::new(Shared {
            world: World::new(&start.setup)?,
            previous: World::new(&start.setup)?,
            inputs: vec![Input::IDLE; start.setup.players.len()],
            events: VecDeque::new(),
            commands: VecDeque::new(),
            controls: Controls { speed: 1.0, ..Controls::default() },
            is_loaded: false,
            save_problem: None,
            end: None,
        }));
        let task = MatchTask {
            shared: shared.clone(),
            storage: platform.storage(),
            start: Some(start),
            playing: None,
            due: Duration::ZERO,
        };
        Ok(Self { shared, job: Some(platform.spawn("match", Box::new(task))?) })
    }

    /// Call this once in each rendered frame. It returns a result once: when the match has ended and
    /// its files are complete, or when it has failed.
    pub fn poll_end(&mut self, now: Duration) -> Option<Result<(), Error>> {
        self.job.take_if(|job| !job.is_running(now))?;
        Some(self.take_end())
    }

    /// Whether the game has been played to its end.
    pub fn is_over(&self) -> bool {
        lock(&self.shared).world.is_over()
    }

    pub(crate) fn outcome(&self) -> gemlock_core::Outcome {
        lock(&self.shared).world.outcome()
    }

    /// Plays the queued commands, stops the match, and waits until its files are complete.
    pub fn close(&mut self) -> Result<(), Error> {
        let Some(job) = self.job.take() else { return Ok(()) };
        lock(&self.shared).controls.is_closing = true;
        job.join();
        self.take_end()
    }

    fn take_end(&self) -> Result<(), Error> {
        lock(&self.shared).end.take().unwrap_or_else(|| Err(Error::new("the match has crashed")))
    }
}

impl<G: Game> Drop for LocalRunner<G> {
    fn drop(&mut self) {
        if let Err(error) = self.close() {
            tracing::error!(%error, "the local match was not saved");
        }
    }
}

impl<G: Game> Match<G> for LocalRunner<G> {
    fn refresh(&self, preview: &mut Preview<G>) -> (MatchStatus, Vec<EventUpdate<G::Event>>) {
        let mut shared = lock(&self.shared);
        preview.follow(&shared.world, &shared.inputs, |frame, into| {
            (shared.previous.frame() == frame).then(|| into.follow(&shared.previous)).is_some()
        });
        let (controls, commands) = (shared.controls, shared.commands.clone());
        let pace = controls.pace().filter(|_| shared.is_loaded);
        let status = MatchStatus {
            phase: match shared.is_loaded {
                false => MatchPhase::Loading,
                true if controls.is_paused => MatchPhase::Paused,
                true => MatchPhase::Running,
            },
            is_seated: pace.is_some(),
            speed: pace.unwrap_or(0.0),
            chosen_speed: Some(controls.speed),
            presences: vec![Presence::default(); shared.world.players()],
            save_problem: shared.save_problem.clone(),
            ..MatchStatus::default()
        };
        // Nothing rolls back here, so each event is confirmed as soon as it is predicted.
        let stages = |(frame, event): (Frame, G::Event)| {
            [EventStatus::Predicted, EventStatus::Confirmed].map(|status| EventUpdate {
                frame,
                event: event.clone(),
                status,
            })
        };
        let events = shared.events.drain(..).flat_map(stages).collect();
        drop(shared);
        for command in commands {
            preview.apply(command);
        }
        (status, events)
    }

    fn submit(&self, command: &G::Command) -> Result<(), SubmitError> {
        let commands = &mut lock(&self.shared).commands;
        if commands.len() >= MAX_QUEUED_COMMANDS {
            return Err(SubmitError::QueueFull);
        }
        commands.push_back(Command::pack(command)?);
        Ok(())
    }

    fn hold(&self, held: G::Held) -> Result<(), PayloadError> {
        lock(&self.shared).controls.held = Held::of::<G>(held)?;
        Ok(())
    }

    fn control(&self, control: MatchControl) -> Result<(), Error> {
        let controls = &mut lock(&self.shared).controls;
        match control {
            MatchControl::TogglePause => controls.is_paused ^= true,
            MatchControl::Unpause => controls.is_paused = false,
            MatchControl::SetSpeed(speed) => controls.speed = speed,
            MatchControl::Suspend(is_on) => controls.is_suspended = is_on,
            MatchControl::Hurry(is_on) => controls.is_hurried = is_on,
            MatchControl::SkipToEnd => controls.is_skipping = true,
            MatchControl::ClaimWin | MatchControl::SetInputDelay(_) | MatchControl::Chat(_) => {}
        }
        Ok(())
    }
}

/// Loads the match, steps it whenever a frame is due, and completes its files.
struct MatchTask<G: Game> {
    shared: Arc<Mutex<Shared<G>>>,
    storage: Arc<dyn Storage>,
    start: Option<LocalStart>,
    playing: Option<LocalMatch<G>>,
    /// When the next frame is to be played.
    due: Duration,
}

impl<G: Game> Task for MatchTask<G> {
    fn poll(&mut self, now: Duration) -> Option<Duration> {
        let Some(playing) = &self.playing else { return self.load(now) };
        let shared = lock(&self.shared);
        let (controls, command) = (shared.controls, shared.commands.front().copied());
        drop(shared);
        if playing.is_over() || controls.is_closing && command.is_none() {
            let end = self.start.take()?.finish(&*self.storage, self.playing.take()?);
            lock(&self.shared).end = Some(end);
            return None;
        }
        if !controls.is_closing {
            if controls.is_skipping {
                for _ in 0..SKIP_STRIDE_FRAMES {
                    self.step(Input::IDLE);
                }
                self.publish(|_| ());
                return Some(YIELD);
            }
            let Some(pace) = controls.pace() else {
                self.due = now;
                return Some(POLL_INTERVAL);
            };
            if now < self.due {
                return Some(POLL_INTERVAL.min(self.due - now));
            }
            let period = Duration::from_secs(1).div_f32(pace * G::TICK_RATE as f32);
            self.due = self.due.max(now.saturating_sub(MAX_CATCH_UP)) + period;
        }
        self.play_frame(controls.held, command);
        Some(Duration::ZERO)
    }
}

impl<G: Game> MatchTask<G> {
    fn load(&mut self, now: Duration) -> Option<Duration> {
        match self.start.as_mut()?.load(&*self.storage) {
            Ok(playing) => self.playing = Some(playing),
            Err(error) => {
                lock(&self.shared).end = Some(Err(error));
                return None;
            }
        }
        self.due = now;
        self.publish(|shared| {
            shared.is_loaded = true;
            shared.controls.is_paused = shared.world.frame() > Frame(0);
        });
        Some(Duration::ZERO)
    }

    /// Plays a frame with the local player's input, and hands its state and events to the screen.
    fn play_frame(&mut self, held: Held, command: Option<Command>) {
        self.step(Input { present: true, held, command: command.unwrap_or_default() });
        let events = self.playing.iter().flat_map(|playing| playing.world().events());
        self.publish(|shared| {
            if command.is_some() {
                shared.commands.pop_front();
            }
            let frame = Frame(shared.world.frame().0.saturating_sub(1));
            shared.events.extend(events.map(|event| (frame, event.clone())));
            let excess = shared.events.len().saturating_sub(MAX_EVENTS);
            shared.events.drain(..excess);
        });
    }

    fn step(&mut self, input: Input) {
        let (Some(playing), Some(start)) = (&mut self.playing, &mut self.start) else { return };
        if playing.step(|seat| if seat == start.save.seat { input } else { Input::ABSENT })
            && let Some(save_file) = &mut start.save_file
        {
            save_file.update(playing.world());
        }
    }

    /// Copies the state for the screen, and runs `also` under the same lock.
    fn publish(&self, also: impl FnOnce(&mut Shared<G>)) {
        let (Some(playing), Some(start)) = (&self.playing, &self.start) else { return };
        let unsaved = start.save_file.as_ref().and_then(|save_file| save_file.problem());
        let unrecorded = playing.check_recording().err();
        let problem =
            unsaved.or(unrecorded.map(|error| format!("The match is not recorded: {error}")));
        let mut shared = lock(&self.shared);
        let Shared { world, previous, .. } = &mut *shared;
        std::mem::swap(world, previous);
        world.follow(playing.world());
        shared.inputs.iter_mut().zip(&playing.inputs).for_each(|(kept, input)| kept.set(input));
        let known = std::mem::replace(&mut shared.save_problem, problem.clone());
        also(&mut shared);
        drop(shared);
        if let Some(problem) = problem.filter(|problem| Some(problem) != known.as_ref()) {
            tracing::warn!(?problem, "cannot save");
        }
    }
}
