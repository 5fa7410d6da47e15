//! The state of one match, and the step that advances it.

pub(crate) mod crash;
mod image;
mod simulation;
mod snapshot;
#[cfg(test)]
mod tests;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

pub use self::crash::Crash;
pub use self::simulation::{OverBudget, Simulation};
pub(crate) use self::snapshot::Snapshot;
use crate::game::{EVERYONE, Envelope};
use crate::inspect::Trace;
use crate::state::Stamper;
use crate::{
    Ending, Frame, Game, Input, LastWrite, MAIL_DELAY, Outcome, PartId, Pool, Seat, Setup,
    SetupError, StateHash, Step, Work,
};

/// One match at one frame.
pub struct World<G: Game> {
    game: Arc<G>,
    revision: u16,
    state_hash: StateHash,
    players: usize,
    frame: Frame,
    parts: Vec<G::Part>,
    contexts: Vec<PartContext<G>>,
    mail: Vec<Envelope<G::Message>>,
    events: Option<Vec<G::Event>>,
    trace: Option<Trace>,
    stamper: Stamper,
    /// The work that the game's steps have counted. It is not part of the state.
    work: Work,
}

/// What the engine keeps beside each part.
struct PartContext<G: Game> {
    seats: Vec<Seat>,
    outbox: Pool<Envelope<G::Message>>,
    cache: G::Cache,
    crash: Option<Arc<Crash>>,
}

impl<G: Game> World<G> {
    /// The match at frame 0.
    pub fn new(setup: &Setup) -> Result<Self, SetupError> {
        Ok(Self::start(
            Arc::new(setup.build()?),
            setup.revision,
            setup.state_hash,
            setup.players.len(),
        ))
    }

    fn start(game: Arc<G>, revision: u16, state_hash: StateHash, players: usize) -> Self {
        let parts = game.start();
        assert!((1..=usize::from(EVERYONE)).contains(&parts.len()), "a game has 1 to 255 parts");
        let context = |(index, part)| PartContext {
            seats: Seat::all(players).filter(|&seat| game.part_of(seat).index() == index).collect(),
            outbox: Pool::new(G::MESSAGES_PER_STEP * MAIL_DELAY as usize),
            cache: game.cache(part),
            crash: None,
        };
        let contexts = parts.iter().enumerate().map(context).collect();
        let mail = Vec::with_capacity(G::MESSAGES_PER_STEP * parts.len());
        Self {
            game,
            revision,
            state_hash,
            players,
            frame: Frame(0),
            stamper: Stamper::default(),
            parts,
            contexts,
            mail,
            events: None,
            trace: None,
            work: Work(0),
        }
    }

    /// The match's rules.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The number of steps taken.
    pub fn frame(&self) -> Frame {
        self.frame
    }

    /// The number of seats.
    pub fn players(&self) -> usize {
        self.players
    }

    /// The state.
    pub fn parts(&self) -> &[G::Part] {
        &self.parts
    }

    /// Mutable state, for tests and tools that set up a situation. A match that is changed this way
    /// no longer follows from its inputs.
    pub fn parts_mut(&mut self) -> &mut [G::Part] {
        &mut self.parts
    }

    /// Sets the frame number. Like [`parts_mut`](Self::parts_mut), it is for tests and tools.
    pub fn set_frame(&mut self, frame: Frame) {
        self.frame = frame;
    }

    /// The messages on their way to a part, each with its sender and the frame that it is due on.
    #[cfg(test)]
    pub(crate) fn mail_for(
        &self,
        part: PartId,
    ) -> impl Iterator<Item = (Frame, PartId, G::Message)> {
        let envelopes = self.contexts.iter().flat_map(|context| context.outbox.iter());
        let envelopes = envelopes.filter(move |envelope| envelope.is_for(part));
        envelopes.map(|envelope| (envelope.due, envelope.from(), envelope.message))
    }

    /// Whether the game has been played to its end, or has crashed.
    pub fn is_over(&self) -> bool {
        self.crash().is_some() || self.game.is_over(&self.parts[0])
    }

    /// The panic that ended the match, if one did.
    pub fn crash(&self) -> Option<&Crash> {
        self.contexts.iter().find_map(|context| context.crash.as_deref())
    }

    /// Whether a seat's player is out of the match for good.
    pub fn is_out(&self, seat: Seat) -> bool {
        self.game.is_out(&self.parts[self.game.part_of(seat).index()], seat)
    }

    /// The result if the match ends at this frame.
    pub fn outcome(&self) -> Outcome {
        if self.crash().is_some() {
            return Outcome { ending: Ending::Crashed, standings: Vec::new() };
        }
        let ending = if self.is_over() { Ending::Finished } else { Ending::Stopped };
        Outcome { ending, standings: self.game.standings(&self.parts) }
    }

    /// Collects each step's events from now on. Until this is called, events are dropped at no
    /// cost.
    pub fn listen(&mut self) {
        self.events.get_or_insert_default();
    }

    /// The events of the last step. Empty unless [`listen`](Self::listen) was called.
    pub fn events(&self) -> &[G::Event] {
        self.events.as_deref().unwrap_or_default()
    }

    /// Advances one frame, with one input a seat.
    ///
    /// # Panics
    ///
    /// If the game's step panics.
    pub fn step(&mut self, inputs: &[Input]) {
        self.step_or_crash(inputs);
        if let Some(crash) = self.crash() {
            panic!("{crash}");
        }
    }

    /// Advances one frame. A panic in the game's step ends the match with a [`crash`](Self::crash).
    pub fn step_or_crash(&mut self, inputs: &[Input]) {
        let mut mail = std::mem::take(&mut self.mail);
        self.step_into_inbox(inputs, &mut mail, |_, _| ());
        self.mail = mail;
    }

    /// Advances one frame, and leaves the messages that it delivered in `mail`. `after_part` runs
    /// after each part's step.
    pub(crate) fn step_into_inbox(
        &mut self,
        inputs: &[Input],
        mail: &mut Vec<Envelope<G::Message>>,
        mut after_part: impl FnMut(&mut Self, PartId),
    ) {
        assert_eq!(inputs.len(), self.players, "a step takes one input a seat");
        mail.clear();
        for context in &self.contexts {
            mail.extend(context.outbox.iter().take_while(|envelope| envelope.is_due(self.frame)));
        }
        if let Some(events) = &mut self.events {
            events.clear();
        }
        for part in self.part_ids() {
            self.step_part(part, self.frame, inputs, mail);
            after_part(self, part);
        }
        self.frame = self.frame + 1;
    }

    /// Advances one part and the frame number, and leaves the other parts behind.
    pub(crate) fn step_alone(
        &mut self,
        part: PartId,
        inputs: &[Input],
        mail: &[Envelope<G::Message>],
    ) {
        if let Some(events) = &mut self.events {
            events.clear();
        }
        self.step_part(part, self.frame, inputs, mail);
        self.frame = self.frame + 1;
    }

    /// The messages that the last [`step_or_crash`](Self::step_or_crash) delivered.
    pub(crate) fn delivered_mail(&self) -> &[Envelope<G::Message>] {
        &self.mail
    }

    pub(crate) fn step_part(
        &mut self,
        part: PartId,
        frame: Frame,
        inputs: &[Input],
        mail: &[Envelope<G::Message>],
    ) {
        let PartContext { seats, outbox, cache, crash } = &mut self.contexts[part.index()];
        if crash.is_some() {
            return;
        }
        let state = &mut self.parts[part.index()];
        let events = self.events.as_mut();
        let trace = self.trace.as_mut();
        let work = &mut self.work;
        let mut step =
            Step { frame, part, seats, inputs, mail, outbox, sent: 0, work, events, trace };
        if step.outbox.first().is_some_and(|envelope| envelope.is_due(frame)) {
            step.outbox.retain(|envelope| !envelope.is_due(frame));
            step.ran("deliver_mail", state);
        }
        let stepped = catch_unwind(AssertUnwindSafe(|| self.game.step(state, cache, &mut step)));
        step.ran("step", state);
        if let Err(panic) = stepped {
            *crash = Some(Arc::new(Crash::of(frame + 1, part, &*panic)));
        }
    }

    pub(crate) fn crash_of(&self, part: PartId) -> &Option<Arc<Crash>> {
        &self.contexts[part.index()].crash
    }

    /// Sets or clears a part's crash. Clearing one also rebuilds the cache, which the panic may
    /// have left half built.
    pub(crate) fn set_crash(&mut self, part: PartId, crash: Option<Arc<Crash>>) {
        let context = &mut self.contexts[part.index()];
        if context.crash.is_some() && crash.is_none() {
            context.cache = self.game.cache(&self.parts[part.index()]);
        }
        context.crash = crash;
    }

    pub(crate) fn renew_caches(&mut self) {
        for (context, part) in self.contexts.iter_mut().zip(&self.parts) {
            context.cache = self.game.cache(part);
        }
    }

    /// From now on, traces which rule changes each of these fields.
    pub(crate) fn watch<'a>(&mut self, paths: impl Iterator<Item = &'a str>) {
        let mut trace = Trace::new(self.revision, paths.map(|path| self.locate(path)));
        for part in self.part_ids() {
            trace.record_writes(
                part,
                &self.parts[part.index()],
                &self.contexts[part.index()].outbox,
                None,
            );
        }
        self.trace = Some(trace);
    }

    /// Stops tracing, and returns the last write of each watched field.
    pub(crate) fn take_last_writes(&mut self) -> Vec<(Option<LastWrite>, Vec<&'static str>)> {
        self.trace.take().into_iter().flat_map(|trace| trace.last_writes()).collect()
    }

    pub(crate) fn work(&self) -> Work {
        self.work
    }

    pub(crate) fn revision(&self) -> u16 {
        self.revision
    }

    pub(crate) fn state_hash(&self) -> StateHash {
        self.state_hash
    }

    pub(crate) fn part_ids(&self) -> impl Iterator<Item = PartId> + use<G> {
        (0..self.parts.len() as u8).map(PartId)
    }

    /// Removes and returns the collected events.
    pub(crate) fn take_events(&mut self) -> impl Iterator<Item = G::Event> {
        self.events.iter_mut().flat_map(|events| events.drain(..))
    }

    pub(crate) fn seats_of(&self, part: PartId) -> &[Seat] {
        &self.contexts[part.index()].seats
    }
}
