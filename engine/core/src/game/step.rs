//! Everything that one part can read and do during one step.

use crate::game::Envelope;
use crate::inspect::Trace;
use crate::{Address, Frame, Game, Input, LastWrite, PartId, Pool, Seat, State, Work};

/// The context of one part's step. It provides the inputs of the part's seats and the arriving
/// messages, and collects outgoing messages and events.
pub struct Step<'a, G: Game> {
    pub(crate) frame: Frame,
    pub(crate) part: PartId,
    pub(crate) seats: &'a [Seat],
    pub(crate) inputs: &'a [Input],
    pub(crate) mail: &'a [Envelope<G::Message>],
    pub(crate) outbox: &'a mut Pool<Envelope<G::Message>>,
    pub(crate) sent: usize,
    pub(crate) work: &'a mut Work,
    pub(crate) events: Option<&'a mut Vec<G::Event>>,
    pub(crate) trace: Option<&'a mut Trace>,
}

impl<'a, G: Game> Step<'a, G> {
    /// The frame that the step starts from.
    #[inline]
    pub fn frame(&self) -> Frame {
        self.frame
    }

    /// The part that is being stepped.
    #[inline]
    pub fn part(&self) -> PartId {
        self.part
    }

    /// The seats whose inputs this part receives. Asking about any other seat panics.
    #[inline]
    pub fn seats(&self) -> &'a [Seat] {
        self.seats
    }

    /// Whether the seat's player is in the match.
    #[inline]
    pub fn is_present(&self, seat: Seat) -> bool {
        self.input(seat).present
    }

    /// The controls that the seat holds.
    #[inline]
    pub fn held(&self, seat: Seat) -> G::Held {
        self.input(seat).held.unpack().unwrap_or_default()
    }

    /// The seat's command. Bytes that are no command of this game count as none.
    #[inline]
    pub fn command(&self, seat: Seat) -> Option<G::Command> {
        self.input(seat).command.unpack()
    }

    /// The messages that arrive now, by sender and then in the order of sending.
    #[inline]
    pub fn mail(&self) -> impl Iterator<Item = (PartId, G::Message)> + use<'a, G> {
        let part = self.part;
        let envelopes = self.mail.iter().filter(move |envelope| envelope.is_for(part));
        envelopes.map(|envelope| (envelope.from(), envelope.message))
    }

    /// Sends a message, which arrives [`MAIL_DELAY`](crate::MAIL_DELAY) frames from now.
    ///
    /// # Panics
    ///
    /// If the part sends more than [`Game::MESSAGES_PER_STEP`] messages in one step.
    pub fn send(&mut self, to: Address, message: G::Message) {
        self.sent += 1;
        let posted = self.outbox.try_push(Envelope::new(self.frame, self.part, to, message));
        assert!(self.sent <= G::MESSAGES_PER_STEP && posted.is_ok(), "too many messages a step");
    }

    /// Emits an event for views and statistics. It has no effect on the state.
    #[inline]
    pub fn emit(&mut self, event: G::Event) {
        if let Some(events) = &mut self.events {
            events.push(event);
        }
    }

    /// Counts work against the [budget](Work::BUDGET) for rebuilding a replay. The engine counts
    /// frames, commands and the size of the state, so a game adds only what can grow faster than
    /// those, such as searches and loops over pairs. It has no effect on the state.
    #[inline]
    pub fn count_work(&mut self, work: Work) {
        *self.work += work;
    }

    /// Marks that a rule has just run, so that the desync tools can name the rule that changed a
    /// field. `part` is the part, or the value inside its enum variant. In normal play this does
    /// nothing.
    #[inline]
    pub fn ran(&mut self, rule: &'static str, part: &impl State) {
        if let Some(trace) = &mut self.trace {
            trace.record_writes(
                self.part,
                part,
                self.outbox,
                Some(LastWrite { frame: self.frame + 1, rule }),
            );
        }
    }

    #[inline]
    fn input(&self, seat: Seat) -> &Input {
        assert!(self.seats.contains(&seat), "seat {seat} belongs to another part");
        &self.inputs[seat.index()]
    }
}
