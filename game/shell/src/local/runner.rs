//! Steps a local match on a thread of its own, so that it never waits for a picture.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use gemlock_cli::Error;
use gemlock_core::{Command, Frame, Game, Held, Input, Setup, World};

/// The oldest event makes way when so many are not taken.
const MAX_EVENTS: usize = 4096;

/// How often a thread with nothing to do looks for news.
const NAP: Duration = Duration::from_millis(5);

/// Time that was lost beyond this, as in a suspended machine, is not made up.
const MAX_DEBT: Duration = Duration::from_millis(250);

const HURRIED_SPEED: f32 = 12.0;

/// A match on its way to a goal shows itself after so many frames.
const STRIDE_FRAMES: u32 = 600;

/// Where a match's inputs come from.
pub(super) trait Script<G: Game> {
    fn world(&self) -> &World<G>;

    /// Plays one frame, unless there is none.
    fn step(&mut self, own: Input) -> bool;

    /// Goes back to frame 0, if it can.
    fn rewind(&mut self) {}

    /// Whether its thread should end.
    fn is_done(&self) -> bool {
        false
    }

    fn problem(&self) -> Option<String>;
}

/// What the window and the thread share. Each holds it only to copy.
pub(crate) struct Tray<G: Game> {
    pub(crate) world: World<G>,
    pub(crate) events: VecDeque<(Frame, G::Event)>,
    /// A command stays here until the world shows it.
    pub(crate) commands: VecDeque<Command>,
    pub(crate) held: Held,
    pub(crate) speed: f32,
    pub(crate) is_paused: bool,
    /// Whether a menu covers the match, which then waits too.
    pub(crate) is_held: bool,
    /// Whether the player only waits for the bots.
    pub(crate) is_hurried: bool,
    /// A frame to get to as fast as possible.
    pub(crate) goal: Option<Frame>,
    pub(crate) is_loading: bool,
    pub(crate) problem: Option<String>,
    is_closing: bool,
}

impl<G: Game> Tray<G> {
    /// The speed that it runs at, unless it stands still.
    pub(crate) fn pace(&self) -> f32 {
        if self.is_hurried { HURRIED_SPEED } else { self.speed }
    }
}

pub(super) struct Track<G: Game>(Mutex<Tray<G>>);

/// Dropping it ends the match's thread, and waits until the replay is complete.
pub(crate) struct Runner<G: Game> {
    track: Arc<Track<G>>,
    thread: Option<JoinHandle<Result<(), Error>>>,
    /// The last frame, if a replay is played.
    pub(crate) length: Option<Frame>,
}

impl<G: Game> Runner<G> {
    pub(super) fn start(
        setup: &Setup,
        length: Option<Frame>,
        work: impl FnOnce(&Track<G>) -> Result<(), Error> + Send + 'static,
    ) -> Result<Self, Error> {
        let track = Arc::new(Track(Mutex::new(Tray {
            world: World::new(setup)?,
            events: VecDeque::new(),
            commands: VecDeque::new(),
            held: Held::EMPTY,
            speed: 1.0,
            is_paused: false,
            is_held: false,
            is_hurried: false,
            goal: None,
            is_loading: true,
            problem: None,
            is_closing: false,
        })));
        let theirs = track.clone();
        let thread = thread::Builder::new().name("match".into()).spawn(move || work(&theirs));
        Ok(Self { track, thread: Some(thread.map_err(Error::new)?), length })
    }

    pub(crate) fn tray(&self) -> MutexGuard<'_, Tray<G>> {
        self.track.tray()
    }

    /// How the thread ended, once.
    pub(super) fn take_end(&mut self) -> Option<Result<(), Error>> {
        let joined = self.thread.take_if(|thread| thread.is_finished())?.join();
        Some(joined.unwrap_or_else(|_| Err(Error::new("the match has crashed"))))
    }
}

impl<G: Game> Drop for Runner<G> {
    fn drop(&mut self) {
        self.tray().is_closing = true;
        if let Some(Ok(Err(error))) = self.thread.take().map(JoinHandle::join) {
            gemlock_cli::terminal::error(error);
        }
    }
}

impl<G: Game> Track<G> {
    fn tray(&self) -> MutexGuard<'_, Tray<G>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn run(&self, script: &mut impl Script<G>) {
        // A match that is continued waits for its player.
        self.publish(script).is_paused = script.world().frame() > Frame(0);
        let mut due = Instant::now();
        while !script.is_done() {
            let (tray, now) = (self.tray(), Instant::now());
            let (held, goal, is_closing, speed) =
                (tray.held, tray.goal, tray.is_closing, tray.pace());
            let (is_still, command) =
                (tray.is_paused || tray.is_held, tray.commands.front().copied());
            drop(tray);
            if let Some(goal) = goal.filter(|_| !is_closing) {
                self.hurry(script, goal);
            } else if is_closing && command.is_none() {
                return;
            } else if !is_closing && (is_still || now < due) {
                due = if is_still { now } else { due };
                thread::sleep(if is_still { NAP } else { NAP.min(due - now) });
            } else {
                let period = Duration::from_secs(1).div_f32(speed * G::TICK_RATE as f32);
                due = due.max(now.checked_sub(MAX_DEBT).unwrap_or(now)) + period;
                self.advance(script, held, command);
            }
        }
    }

    fn advance(&self, script: &mut impl Script<G>, held: Held, command: Option<Command>) {
        let frame = script.world().frame();
        let has_stepped =
            script.step(Input { present: true, held, command: command.unwrap_or_default() });
        let mut tray = self.publish(script);
        if command.is_some() {
            tray.commands.pop_front();
        }
        if has_stepped {
            tray.events.extend(script.world().events().iter().map(|event| (frame, event.clone())));
            let excess = tray.events.len().saturating_sub(MAX_EVENTS);
            tray.events.drain(..excess);
        }
    }

    fn hurry(&self, script: &mut impl Script<G>, goal: Frame) {
        if goal < script.world().frame() {
            script.rewind();
        }
        let stop = goal.min(script.world().frame() + STRIDE_FRAMES);
        while script.world().frame() < stop && script.step(Input::IDLE) {}
        let is_there = stop == goal || script.world().frame() < stop;
        self.publish(script).goal.take_if(|wanted| is_there && *wanted == goal);
    }

    fn publish(&self, script: &impl Script<G>) -> MutexGuard<'_, Tray<G>> {
        let mut tray = self.tray();
        tray.world.follow(script.world());
        (tray.problem, tray.is_loading) = (script.problem(), false);
        tray
    }
}
