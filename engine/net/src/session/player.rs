//! What the local player can do, and what they are shown.

use std::time::Duration;

use gemlock_core::{
    Bot, Checkpoint, Command, EventUpdate, Frame, Game, Held, Input, PayloadError, Peer, Seat,
    World,
};

use super::Session;
use crate::protocol::waiting::current_wait;
use crate::{Claim, ClaimError, InputDelay, NetStats, PauseError, SubmitError, Trouble, Wait};

impl<G: Game> Session<G> {
    /// Queues a command for the local player's seat. Each is played exactly once and in order,
    /// unless the match or the player's part in it ends first. A referee's commands are ignored.
    pub fn submit(&mut self, command: &G::Command) -> Result<(), SubmitError> {
        let Some(queue) = self.cx.sync.local.own_queue_mut() else { return Ok(()) };
        let command = Command::pack(command)?;
        queue.submit(command)?;
        self.is_unsaved |= self.cx.resignations.on_submit::<G>(command);
        Ok(())
    }

    /// Sets the controls that are held from the next frame on. If they do not fit in an input, the
    /// earlier ones stay.
    pub fn hold(&mut self, held: G::Held) -> Result<(), PayloadError> {
        if let Some(queue) = self.cx.sync.local.own_queue_mut() {
            queue.hold(Held::of::<G>(held)?);
        }
        Ok(())
    }

    /// Sets the local player's input delay, at any time. The default is [`InputDelay::Auto`].
    pub fn set_input_delay(&mut self, delay: InputDelay) {
        self.input_delay = delay;
    }

    /// Lets a bot play the local seat. The bot is asked at most once a frame, and for a command
    /// only when the world shows the effect of all its earlier commands.
    pub fn consult(&mut self, bot: &mut dyn Bot<G>) {
        if let Some(seat) = self.seat().filter(|_| !self.cx.shutdown.is_leaving()) {
            self.cx.sync.consult(seat, bot);
        }
    }

    /// Requests a pause, which begins for all peers on the same frame, about a second later. If another
    /// peer's request comes first, that is the pause, and this request does not use one up.
    pub fn pause(&mut self) -> Result<(), PauseError> {
        let is_referee = self.cx.me == Peer::REFEREE && self.is_in_match();
        if !is_referee && self.seat().is_none() || self.cx.result.is_known() {
            return Err(PauseError::NotPlaying);
        }
        self.cx.sync.request_pause()
    }

    /// Ends this peer's own pause. One that is requested but has not begun ends as soon as it
    /// begins.
    pub fn unpause(&mut self) {
        self.cx.sync.local.resume(self.cx.pauses.lasted(self.cx.me));
    }

    /// Leaves it to the player whether to [`claim`](Self::claim) the win or keep waiting. By
    /// default the session claims as soon as it can.
    pub fn claim_manually(&mut self) {
        self.claims.set_manual();
    }

    /// Claims the win over rivals who are away and have used up their absence time, which
    /// [`waiting`](Self::waiting) counts down. The remaining members then vote to surrender for
    /// them.
    pub fn claim(&mut self) -> Result<(), ClaimError> {
        self.claims.request(&self.cx, self.trusted())
    }

    /// Leaves the match. The session plays on until the others have agreed on its last frame, so
    /// that they see no stall, and closes within five seconds.
    ///
    /// If the session has already ended, it stops keeping the result for peers that are away, and
    /// closes once it has served those that are in contact.
    pub fn leave(&mut self) {
        self.cx.shutdown.leave(self.cx.now());
    }

    /// The state to show: a prediction in rollback, the last confirmed frame in lockstep.
    pub fn world(&self) -> &World<G> {
        self.cx.world()
    }

    /// Copies a recent frame of the [`world`](Self::world), as it is now thought to have been, into
    /// another world of this match. Returns `false` if that frame is not kept. Once
    /// [`take_events`](Self::take_events) has been called, a few confirmed frames are kept too.
    pub fn copy_frame(&self, frame: Frame, into: &mut World<G>) -> bool {
        self.cx.sync.timeline().copy_frame(frame, into)
    }

    /// What has become of events since the last call. An event is predicted when its frame is shown,
    /// and confirmed when that frame is final. Events are kept only from the first call on, and there
    /// are none for the frames that were played while this peer was away.
    pub fn take_events(&mut self) -> impl Iterator<Item = EventUpdate<G::Event>> {
        self.cx.sync.take_events()
    }

    /// The inputs that led to the [`world`](Self::world), by seat.
    pub fn last_inputs(&self) -> &[Input] {
        self.cx.sync.timeline().last_inputs()
    }

    /// The local player's commands that the [`world`](Self::world) does not show yet, in order.
    pub fn unseen_commands(&self) -> impl Iterator<Item = Command> {
        let queue = self.seat().and(self.cx.sync.local.own_queue());
        queue.into_iter().flat_map(|queue| queue.unseen_at(self.world().frame()))
    }

    /// The local player's seat, while its commands count.
    pub fn seat(&self) -> Option<Seat> {
        self.cx.seat()
    }

    /// The last frame whose inputs are all known here. It may not be final yet.
    pub fn confirmed(&self) -> &Checkpoint {
        self.cx.confirmed()
    }

    /// This peer's rollbacks, stalls and input delay.
    pub fn stats(&self) -> &NetStats {
        self.cx.sync.meter.stats()
    }

    /// How a member is holding up the match, if it is.
    pub fn trouble(&self, peer: Peer) -> Option<Trouble> {
        self.members().contains(peer).then(|| self.troubles.of(peer))?
    }

    /// What the player waits for, if the match is held up by more than a short stall or a pause.
    pub fn waiting(&self) -> Option<Wait> {
        current_wait(&self.cx, self.trusted(), self.quorum.status(), &self.claims)
    }

    /// Who has paused the match, and how much longer they may keep it paused.
    pub fn paused_by(&self) -> Option<(Peer, Duration)> {
        self.cx.pauses.paused_by()
    }

    /// How many more pauses this peer may request.
    pub fn pauses_left(&self) -> u8 {
        self.cx.sync.schedule().pauses_left(self.cx.me)
    }

    /// The claim that decided the match, if one did.
    pub fn claimed(&self) -> Option<Claim> {
        self.cx.membership.claim()
    }
}
