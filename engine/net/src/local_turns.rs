//! Makes this peer's turns, from the inputs of its player and its bots and from their pauses.

use std::time::Duration;

use gemlock_core::{Bot, Frame, Game, MAX_SEATS, PayloadError, Peer, Seat, Timeline};

use crate::Options;
use crate::cadence::Urgency;
use crate::epoch::Epoch;
use crate::input_queue::InputQueue;
use crate::turn::{MAX_TURN_COMMAND_BYTES, PauseSignal, Turn};

pub(crate) struct LocalTurns<G: Game> {
    me: Peer,
    queues: [InputQueue; MAX_SEATS],
    bots: [Option<Box<dyn Bot<G>>>; MAX_SEATS],
    /// For each seat whose bot has given a value that does not fit, whether that has been told.
    oversized: [Option<(PayloadError, bool)>; MAX_SEATS],
    /// Whether a pause has been asked for, and is not yet in a turn or a view change.
    requests_pause: bool,
    /// Set once we want our own pause to end: how long it has lasted.
    resumes_after: Option<Duration>,
    last_turn: Turn,
    /// How soon the other peers need the turns since it was last taken.
    urgency: Urgency,
}

impl<G: Game> LocalTurns<G> {
    pub(crate) fn new(me: Peer) -> Self {
        Self {
            me,
            queues: Default::default(),
            bots: Default::default(),
            oversized: [None; _],
            requests_pause: false,
            resumes_after: None,
            last_turn: Turn::default(),
            urgency: Urgency::Quiet,
        }
    }

    /// The local player's input queue. A referee has none.
    pub(crate) fn own_queue(&self) -> Option<&InputQueue> {
        Some(&self.queues[self.me.seat()?.index()])
    }

    pub(crate) fn own_queue_mut(&mut self) -> Option<&mut InputQueue> {
        Some(&mut self.queues[self.me.seat()?.index()])
    }

    /// Creates the bots that an epoch gives this peer, and drops those that have moved away.
    pub(crate) fn start_bots(&mut self, epoch: &Epoch, game: &G, options: &Options, seed: u64) {
        for (seat, owner) in epoch.seat_owners().filter(|(_, owner)| owner.is_bot) {
            let bot = &mut self.bots[seat.index()];
            if owner.host != Some(self.me) {
                *bot = None;
                self.queues[seat.index()] = InputQueue::default();
            } else if bot.is_none() {
                *bot = game.bot(seat, options.bots[seat.index()], seed);
            }
        }
    }

    /// Asks a bot for a seat's input.
    pub(crate) fn consult(&mut self, seat: Seat, bot: &mut dyn Bot<G>, timeline: &Timeline<G>) {
        if let Err(error) = self.queues[seat.index()].consult(bot, timeline) {
            self.oversized[seat.index()].get_or_insert((error, false));
        }
    }

    /// Asks the bot that this peer hosts in a seat, if there is one.
    pub(crate) fn consult_hosted(&mut self, seat: Seat, timeline: &Timeline<G>) {
        if let Some(mut bot) = self.bots[seat.index()].take() {
            self.consult(seat, bot.as_mut(), timeline);
            self.bots[seat.index()] = Some(bot);
        }
    }

    /// The seats whose bots have given their first value that does not fit since the last call.
    pub(crate) fn take_oversized(&mut self) -> impl Iterator<Item = (Seat, PayloadError)> {
        Seat::all(MAX_SEATS).zip(&mut self.oversized).filter_map(|(seat, oversized)| {
            let (error, is_told) = oversized.as_mut()?;
            (!std::mem::replace(is_told, true)).then_some((seat, *error))
        })
    }

    pub(crate) fn requests_pause(&self) -> bool {
        self.requests_pause
    }

    pub(crate) fn request_pause(&mut self) {
        self.requests_pause = true;
        self.resumes_after = None;
    }

    pub(crate) fn withdraw_pause_request(&mut self) {
        self.requests_pause = false;
    }

    /// Ends our own pause, and records in the log how long it `lasted`.
    pub(crate) fn resume(&mut self, lasted: Duration) {
        self.resumes_after = Some(lasted);
    }

    pub(crate) fn wants_to_resume(&self) -> bool {
        self.resumes_after.is_some()
    }

    pub(crate) fn take_urgency(&mut self) -> Urgency {
        std::mem::take(&mut self.urgency)
    }

    /// Makes the turn for a frame, with the inputs of the seats that this peer `plays` in it. The
    /// seats take turns to be first, so that long commands of one cannot keep out another's.
    pub(crate) fn make(
        &mut self,
        frame: Frame,
        plays: impl Fn(Seat) -> bool,
        ends_pause: bool,
    ) -> Turn {
        let (mut turn, mut room) = (Turn::default(), MAX_TURN_COMMAND_BYTES);
        let seats = (frame.0..).take(MAX_SEATS).map(|n| Seat((n % MAX_SEATS as u32) as u8));
        for seat in seats.filter(|&seat| plays(seat)) {
            let input = self.queues[seat.index()].input_for::<G>(frame, room);
            room -= input.command.as_bytes().len();
            turn.set_input(seat, &input);
        }
        if ends_pause {
            let duration_ms = self.resumes_after.take().unwrap_or_default().as_millis() as u32;
            turn.pause_signal = Some(PauseSignal::Resume { duration_ms });
        } else if self.me != Peer::REFEREE && std::mem::take(&mut self.requests_pause) {
            turn.pause_signal = Some(PauseSignal::Pause);
        }
        if !turn.follows_from(&self.last_turn) {
            let urgency = if turn.has_action() { Urgency::Now } else { Urgency::Busy };
            self.urgency = self.urgency.max(urgency);
        }
        self.last_turn.clone_from(&turn);
        turn
    }
}
