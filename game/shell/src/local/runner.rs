//! Steps a local match on a thread of its own, so that it never waits for a picture.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use gemlock_cli::Error;
use gemlock_core::{Command, Frame, Game, Held, Input, Setup, World};

use super::live::Live;

/// The oldest event makes way when so many are not taken.
const MAX_EVENTS: usize = 4096;

/// How often a thread with nothing to do looks for news.
const NAP: Duration = Duration::from_millis(5);

/// Time that was lost beyond this, as in a suspended machine, is not made up.
const MAX_DEBT: Duration = Duration::from_millis(250);

const HURRIED_SPEED: f32 = 12.0;

/// A match that is skipped shows itself after so many frames.
const STRIDE_FRAMES: u32 = 600;

/// A problem covers part of the match for so long. After that, only its menu shows it.
const PROBLEM_TIME: Duration = Duration::from_secs(12);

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
    /// Whether the player wants the result as soon as possible.
    pub(crate) is_skipping: bool,
    pub(crate) is_loading: bool,
    pub(crate) problem: Option<String>,
    problem_since: Instant,
    is_closing: bool,
}

impl<G: Game> Tray<G> {
    pub(crate) fn new_problem(&self) -> Option<String> {
        self.problem.clone().filter(|_| self.problem_since.elapsed() < PROBLEM_TIME)
    }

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
}

impl<G: Game> Runner<G> {
    pub(super) fn start(
        setup: &Setup,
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
            is_skipping: false,
            is_loading: true,
            problem: None,
            problem_since: Instant::now(),
            is_closing: false,
        })));
        let theirs = track.clone();
        let thread = thread::Builder::new().name("match".into()).spawn(move || work(&theirs));
        Ok(Self { track, thread: Some(thread.map_err(Error::new)?) })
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

    pub(super) fn run(&self, live: &mut Live<G>) {
        // A match that is continued waits for its player.
        self.publish(live).is_paused = live.world().frame() > Frame(0);
        let mut due = Instant::now();
        while !live.is_done() {
            let (tray, now) = (self.tray(), Instant::now());
            let (held, is_skipping, is_closing, speed) =
                (tray.held, tray.is_skipping, tray.is_closing, tray.pace());
            let (is_still, command) =
                (tray.is_paused || tray.is_held, tray.commands.front().copied());
            drop(tray);
            if is_skipping && !is_closing {
                (0..STRIDE_FRAMES).for_each(|_| _ = live.step(Input::IDLE));
                drop(self.publish(live));
            } else if is_closing && command.is_none() {
                return;
            } else if !is_closing && (is_still || now < due) {
                due = if is_still { now } else { due };
                thread::sleep(if is_still { NAP } else { NAP.min(due - now) });
            } else {
                let period = Duration::from_secs(1).div_f32(speed * G::TICK_RATE as f32);
                due = due.max(now.checked_sub(MAX_DEBT).unwrap_or(now)) + period;
                self.advance(live, held, command);
            }
        }
    }

    fn advance(&self, live: &mut Live<G>, held: Held, command: Option<Command>) {
        let frame = live.world().frame();
        let has_stepped =
            live.step(Input { present: true, held, command: command.unwrap_or_default() });
        let mut tray = self.publish(live);
        if command.is_some() {
            tray.commands.pop_front();
        }
        if has_stepped {
            tray.events.extend(live.world().events().iter().map(|event| (frame, event.clone())));
            let excess = tray.events.len().saturating_sub(MAX_EVENTS);
            tray.events.drain(..excess);
        }
    }

    fn publish(&self, live: &Live<G>) -> MutexGuard<'_, Tray<G>> {
        let mut tray = self.tray();
        tray.world.follow(live.world());
        let problem = live.problem();
        if problem != tray.problem {
            (tray.problem, tray.problem_since) = (problem, Instant::now());
        }
        tray.is_loading = false;
        tray
    }
}
