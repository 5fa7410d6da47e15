//! Turns the peers' streams of turns into frames: has this peer's turns made, feeds ggrs, and
//! confirms frames.

use gemlock_core::{
    Bot, Checkpoint, EventUpdate, FieldError, Frame, Game, Input, MAX_PEERS, MatchRecord, Peer,
    Peers, Seat, Timeline, prediction_window,
};

use crate::adaptor::Adaptor;
use crate::epoch::{Cut, Epoch, ViewChange};
use crate::finality::{Confirmed, Finality};
use crate::local_turns::LocalTurns;
use crate::prediction::Predictor;
use crate::schedule::{Pause, Schedule, schedule_delay};
use crate::stats::Meter;
use crate::turn::{PauseSignal, TurnBatch, TurnStream};
use crate::{Options, PauseError};

/// A peer that nobody waits for, or that has just returned, catches up at this many frames a tick.
const CATCH_UP_FRAMES: usize = 16;

pub(crate) struct FrameSync<G: Game> {
    pub(crate) local: LocalTurns<G>,
    pub(crate) meter: Meter,
    me: Peer,
    options: Options,
    seed: u64,
    predictor: Predictor<G>,
    adaptor: Adaptor,
    /// The head before the last rewind. Frames up to it are played again at once.
    reached: Frame,
    streams: [TurnStream; MAX_PEERS],
    /// How many frames beyond the head our turns are made.
    input_delay: u32,
    /// The schedule as of the confirmed frame.
    schedule: Schedule,
    /// The match records of the epoch's first step.
    opening_records: Vec<MatchRecord>,
}

impl<G: Game> FrameSync<G> {
    pub(crate) fn new(
        me: Peer,
        timeline: Timeline<G>,
        options: Options,
        seed: u64,
        epoch: &Epoch,
    ) -> Self {
        let (start, mut local) = (epoch.frame(), LocalTurns::new(me));
        local.start_bots(epoch, timeline.world().game(), &options, seed);
        Self {
            local,
            meter: Meter::default(),
            me,
            options,
            seed,
            adaptor: adaptor(me, &timeline, epoch),
            predictor: Predictor::new(timeline, options.sync, options.frame_limit),
            reached: start,
            streams: std::array::from_fn(|_| TurnStream::starting_at(start)),
            input_delay: 0,
            schedule: Schedule::default(),
            opening_records: if start == Frame(0) { options.opening() } else { Vec::new() },
        }
    }

    /// The frame that ggrs advances from next.
    pub(crate) fn head(&self) -> Frame {
        self.adaptor.head()
    }

    pub(crate) fn timeline(&self) -> &Timeline<G> {
        &self.predictor.timeline
    }

    pub(crate) fn schedule(&self) -> &Schedule {
        &self.schedule
    }

    pub(crate) fn stream(&self, peer: Peer) -> &TurnStream {
        &self.streams[peer.index()]
    }

    /// Whether the confirmed frame is the last of the match.
    pub(crate) fn is_at_end(&self) -> bool {
        self.predictor.is_at_end()
    }

    pub(crate) fn frame_limit(&self) -> Frame {
        self.predictor.limit
    }

    pub(crate) fn is_lockstep(&self) -> bool {
        self.predictor.is_lockstep()
    }

    pub(crate) fn input_delay(&self) -> u32 {
        self.input_delay
    }

    /// Lockstep has none, since it already shows only what has arrived.
    pub(crate) fn set_input_delay(&mut self, frames: u32) {
        self.input_delay = if self.is_lockstep() { 0 } else { frames };
    }

    /// The peers whose inputs can roll the local player's part back.
    pub(crate) fn peers_in_our_part(&self, epoch: &Epoch) -> Peers {
        let (timeline, head) = (self.timeline(), self.head());
        let near = epoch.seat_owners().filter(|&(seat, _)| {
            is_in_part_of(self.me, timeline, seat) && !self.schedule.is_absent(seat, head)
        });
        near.filter_map(|(_, owner)| owner.host).collect::<Peers>().without(self.me)
    }

    pub(crate) fn consult(&mut self, seat: Seat, bot: &mut dyn Bot<G>) {
        self.local.consult(seat, bot, &self.predictor.timeline);
    }

    pub(crate) fn take_events(&mut self) -> impl Iterator<Item = EventUpdate<G::Event>> {
        self.predictor.timeline.listen();
        self.predictor.timeline.take_events()
    }

    pub(crate) fn cancel_events_from(&mut self, frame: Frame) {
        self.predictor.timeline.cancel_events_from(frame);
    }

    pub(crate) fn corrupt(&mut self, frame: Frame, field: &str) -> Result<(), FieldError> {
        self.predictor.timeline.corrupt(frame, field)
    }

    /// Loads a fetched state image. Returns `false` if it is not that of the checkpoint.
    pub(crate) fn restore(&mut self, checkpoint: &Checkpoint, image: &[u8]) -> bool {
        self.predictor.timeline.restore(checkpoint, image).is_ok()
    }

    /// Requests a pause: in our next turn or, as the referee, by a view change.
    pub(crate) fn request_pause(&mut self) -> Result<(), PauseError> {
        if self.schedule.pause.is_some() || self.local.requests_pause() {
            return Err(PauseError::AlreadyCalled);
        }
        if self.schedule.pauses_left(self.me) == 0 {
            return Err(PauseError::NoneLeft);
        }
        self.local.request_pause();
        Ok(())
    }

    /// Adds a remote peer's turns before `limit`. `None` if the batch is malformed.
    pub(crate) fn on_turns(&mut self, peer: Peer, batch: &TurnBatch, limit: Frame) -> Option<()> {
        let stream = &mut self.streams[peer.index()];
        if stream.lacks_part_of(batch, limit) { stream.extend(batch, limit) } else { Some(()) }
    }

    /// Confirms the events up to a final frame, and frees the turns that led to it.
    pub(crate) fn on_final(&mut self, frame: Frame) {
        self.predictor.timeline.confirm_events(frame);
        for stream in &mut self.streams {
            stream.forget_before(frame);
        }
    }

    /// Drops the turns that a view change voids, and notes the new members for the log.
    pub(crate) fn start_epoch(&mut self, previous: &Epoch, next: &Epoch, change: &ViewChange) {
        // Several epochs may start at one frame, and then its step records them all.
        if next.frame() > previous.frame() {
            self.opening_records.clear();
        }
        let peers = next.members.iter().collect();
        self.opening_records.push(MatchRecord::Membership { epoch: next.number, peers });
        if change.cut.schedule.pause != next.cut.schedule.pause && next.cut.schedule.pause.is_some()
        {
            self.opening_records.push(MatchRecord::PauseCall { peer: Peer::REFEREE });
        }
        for (peer, stream) in (0..).map(Peer).zip(&mut self.streams) {
            if peer != self.me && change.restarts_stream_of(peer) {
                *stream = TurnStream::starting_at(next.frame());
            }
        }
        if change.leavers().contains(self.me) {
            self.withdraw(next.frame());
        }
    }

    /// Returns to the last confirmed frame. A member then plays the turns that are known from
    /// there.
    pub(crate) fn restart(&mut self, epoch: &Epoch, finality: &mut Finality, is_member: bool) {
        self.return_to(finality.confirmed());
        if is_member {
            let game = self.predictor.timeline.world().game();
            self.local.start_bots(epoch, game, &self.options, self.seed);
            self.rewind(epoch, finality);
        } else {
            self.cancel_events_from(finality.confirmed().frame());
        }
    }

    /// Takes back the frames from a wrong one on, and plays them again with empty caches.
    pub(crate) fn repair(&mut self, wrong: Frame, epoch: &Epoch, finality: &mut Finality) {
        finality.retract(wrong);
        self.return_to(finality.confirmed());
        self.predictor.timeline.discard_caches_and_faults(wrong);
        self.rewind(epoch, finality);
    }

    fn return_to(&mut self, Confirmed { cut, image, .. }: &Confirmed) {
        self.predictor.timeline.restore_unchecked(&cut.checkpoint, image);
        self.schedule = cut.schedule;
    }

    /// Ends our stream at the cut. The commands in the lost turns go back into the queue.
    fn withdraw(&mut self, cut: Frame) {
        let mut stream =
            std::mem::replace(&mut self.streams[self.me.index()], TurnStream::starting_at(cut));
        stream.forget_before(cut);
        if let Some((seat, queue)) = self.me.seat().zip(self.local.own_queue_mut()) {
            let commands = stream.turns().rev().map(|turn| turn.input(seat).command);
            for command in commands.filter(|command| !command.is_empty()) {
                queue.requeue(command);
            }
        }
        self.reached = cut;
        self.local.withdraw_pause_request();
    }

    /// Runs one tick, and returns the peers for whose turns it stalled.
    pub(crate) fn tick(&mut self, epoch: &Epoch, finality: &mut Finality) -> Peers {
        self.resimulate(epoch, finality);
        if self.me == Peer::REFEREE && self.schedule.pause.is_some() {
            self.local.withdraw_pause_request();
        }
        for seat in Seat::all(epoch.seats.len()) {
            if self.plays(epoch, seat) {
                self.local.consult_hosted(seat, &self.predictor.timeline);
            }
        }
        let has_moved = self.step(epoch, finality);
        for _ in 1..CATCH_UP_FRAMES {
            if !(self.is_trailing(epoch) && self.step(epoch, finality)) {
                break;
            }
        }
        let head = self.head();
        // ggrs takes in late inputs only while it may advance, so a pause starts a new ggrs
        // session.
        let is_known = || self.lacking(epoch, Frame(head.0.saturating_sub(1))).is_empty();
        if self.pause().is_some() && self.adaptor.certain() < head && is_known() {
            self.predictor.timeline.rewind_to_confirmed();
            self.rewind(epoch, finality);
        }
        if has_moved || self.predictor.is_at_end() {
            return Peers::NONE;
        }
        // ggrs stops a frame short of its window.
        let oldest = head.0.checked_sub(prediction_window::<G>() - 1).map(Frame);
        oldest.map_or(Peers::NONE, |frame| self.lacking(epoch, frame).without(self.me))
    }

    /// The pause that the match is in at the head.
    pub(crate) fn pause(&self) -> Option<Pause> {
        self.unfinished_pause().filter(|pause| pause.frame == self.head() && !self.is_at_end())
    }

    /// Whether this peer supplies a seat's input at the head.
    pub(crate) fn plays(&self, epoch: &Epoch, seat: Seat) -> bool {
        epoch.host_of(seat, &self.schedule, self.head()) == Some(self.me)
    }

    /// The scheduled pause, unless its peer has ended it already.
    fn unfinished_pause(&self) -> Option<Pause> {
        self.schedule.pause.filter(|&Pause { peer, frame }| {
            self.streams[peer.index()].end() <= frame
                && !(peer == self.me && self.local.wants_to_resume())
        })
    }

    /// The peers that a frame waits for, and whose turn we lack.
    fn lacking(&self, epoch: &Epoch, frame: Frame) -> Peers {
        epoch
            .awaited(&self.schedule, frame)
            .filter(|peer| self.streams[peer.index()].end() <= frame)
    }

    /// Whether this peer is behind and may catch up fast. A peer that others wait for does so only
    /// just after its return, or its rivals could set its pace.
    fn is_trailing(&self, epoch: &Epoch) -> bool {
        let (head, made) = (self.head(), self.stream(self.me).end());
        let awaited = epoch.awaited(&self.schedule, head);
        let may_hurry =
            !awaited.contains(self.me) || head < epoch.history[self.me.index()].caught_up_at;
        let others = awaited.without(self.me);
        may_hurry && !others.is_empty() && others.iter().all(|peer| self.stream(peer).end() > made)
    }

    /// Starts ggrs afresh at the confirmed frame.
    fn rewind(&mut self, epoch: &Epoch, finality: &mut Finality) {
        self.reached = self.reached.max(self.head()).min(self.streams[self.me.index()].end());
        self.adaptor = adaptor(self.me, &self.predictor.timeline, epoch);
        self.predictor.restart();
        self.resimulate(epoch, finality);
    }

    /// Plays forward again to the frame that was reached before a rewind.
    fn resimulate(&mut self, epoch: &Epoch, finality: &mut Finality) {
        while self.head() < self.reached && self.step(epoch, finality) {}
    }

    /// Advances by one frame if possible, and confirms what can be. Returns whether the head moved.
    fn step(&mut self, epoch: &Epoch, finality: &mut Finality) -> bool {
        let head = self.head();
        let is_held = self.predictor.is_at_end()
            || self.pause().is_some()
            || finality.is_backlog_full()
            || !self.is_schedule_known(head);
        if !is_held {
            self.make_turns(epoch);
            self.feed(epoch);
            if let Some(depth) = self.predictor.advance(&mut self.adaptor) {
                self.meter.on_rollback(depth);
            }
        }
        self.predictor.update_target(&self.adaptor);
        loop {
            let frame = self.predictor.timeline.confirmed().frame;
            let is_known = self.lacking(epoch, frame).is_empty();
            if !self.predictor.prepare_to_confirm(&self.adaptor, is_known) {
                return self.head() > head;
            }
            self.confirm(frame, epoch, finality);
        }
    }

    /// Whether all that can be scheduled for a frame has been confirmed here.
    fn is_schedule_known(&self, frame: Frame) -> bool {
        frame - self.predictor.timeline.confirmed().frame < schedule_delay::<G>() - 1
    }

    /// Makes our turns up to the input delay beyond the head. A turn never changes once it is made,
    /// so neither a stall nor a new delay drops a command or repeats one.
    fn make_turns(&mut self, epoch: &Epoch) {
        while let frame = self.stream(self.me).end()
            && frame <= self.head() + self.input_delay
            && self.is_schedule_known(frame)
            && self.unfinished_pause().is_none_or(|pause| frame != pause.frame)
        {
            let plays = |seat| epoch.host_of(seat, &self.schedule, frame) == Some(self.me);
            let ends_pause = self.schedule.pause == Some(Pause { peer: self.me, frame });
            self.streams[self.me.index()].push(self.local.make(frame, plays, ends_pause));
        }
    }

    /// Gives ggrs the known inputs up to the head.
    fn feed(&mut self, epoch: &Epoch) {
        for seat in Seat::all(epoch.seats.len()) {
            while let Some(frame) = Some(self.adaptor.end_of(seat)).filter(|&it| it <= self.head())
                && let Some(input) = self.input(epoch, seat, frame)
            {
                self.adaptor.push(seat, &input);
            }
        }
    }

    /// A seat's input for a frame, if it is known.
    pub(crate) fn input(&self, epoch: &Epoch, seat: Seat, frame: Frame) -> Option<Input> {
        let owner = &epoch.seats[seat.index()];
        match owner.host_at(frame) {
            _ if self.schedule.is_absent(seat, frame) => Some(Input::ABSENT),
            _ if owner.conceded == Some(frame) => Some(owner.substitute_input::<G>(frame)),
            Some(host) => Some(*self.streams[host.index()].get(frame)?.input(seat)),
            None => Some(owner.substitute_input::<G>(frame)),
        }
    }

    fn confirm(&mut self, frame: Frame, epoch: &Epoch, finality: &mut Finality) {
        let (records, inputs) = (self.apply_pause_signals(epoch, frame), self.adaptor.release());
        let timeline = &mut self.predictor.timeline;
        let mut image = finality.spare_image();
        let checkpoint = *timeline.confirm_into(&records, &mut image);
        for seat in Seat::all(epoch.seats.len()).filter(|&seat| timeline.is_out(seat)) {
            self.schedule.eliminate(seat, frame + schedule_delay::<G>());
        }
        let cut = Cut { checkpoint, schedule: self.schedule };
        finality.confirm(Confirmed { cut, image, inputs, records });
    }

    /// Schedules the pause that a frame's turns request, ends a finished one, and returns the
    /// frame's match records.
    fn apply_pause_signals(&mut self, epoch: &Epoch, frame: Frame) -> Vec<MatchRecord> {
        let mut records =
            if frame == epoch.frame() { self.opening_records.clone() } else { Vec::new() };
        let signal_of = |peer: Peer| self.streams[peer.index()].get(frame)?.pause_signal;
        for peer in epoch.awaited(&self.schedule, frame).iter() {
            if signal_of(peer) == Some(PauseSignal::Pause)
                && self.schedule.request_pause(peer, frame + schedule_delay::<G>())
            {
                records.push(MatchRecord::PauseCall { peer });
            }
        }
        if let Some(Pause { peer, .. }) = self.schedule.pause.take_if(|pause| pause.frame <= frame)
        {
            let duration_ms = match signal_of(peer) {
                Some(PauseSignal::Resume { duration_ms }) => duration_ms,
                _ => 0,
            };
            records.push(MatchRecord::Pause { peer, duration_ms });
        }
        records
    }
}

fn adaptor<G: Game>(me: Peer, timeline: &Timeline<G>, epoch: &Epoch) -> Adaptor {
    let is_local = |seat: Seat| epoch.seats[seat.index()].host == Some(me);
    let size = (epoch.seats.len(), prediction_window::<G>());
    Adaptor::new(timeline.confirmed().frame, size, is_local, |seat| {
        is_in_part_of(me, timeline, seat)
    })
}

fn is_in_part_of<G: Game>(peer: Peer, timeline: &Timeline<G>, seat: Seat) -> bool {
    let game = timeline.world().game();
    peer.seat().is_some_and(|own| game.part_of(own) == game.part_of(seat))
}
