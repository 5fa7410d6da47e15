//! Turns the peers' streams of turns into frames: makes this peer's turns, feeds ggrs, and confirms
//! frames.

use std::time::Duration;

use gemlock_core::{
    Bot, Checkpoint, FieldError, Frame, Game, Input, MAX_PEERS, MAX_SEATS, MatchRecord,
    PREDICTION_WINDOW, Peer, Peers, Seat, Timeline,
};

use crate::adaptor::Adaptor;
use crate::epoch::{Cut, Epoch, ViewChange};
use crate::finality::{Confirmed, Finality};
use crate::input_queue::InputQueue;
use crate::prediction::Predictor;
use crate::schedule::{Pause, SCHEDULE_DELAY_FRAMES, Schedule};
use crate::turn::{PauseSignal, Turn, TurnBatch, TurnStream};
use crate::{Options, PauseError};

/// A peer that nobody waits for catches up at this many frames a tick.
const CATCH_UP_FRAMES: usize = 8;

pub(crate) struct FrameSync<G: Game> {
    me: Peer,
    options: Options,
    seed: u64,
    predictor: Predictor<G>,
    adaptor: Adaptor,
    /// For each remote seat, the first frame whose input ggrs lacks.
    fed: [Frame; MAX_SEATS],
    /// The head before the last rewind. Frames up to it are played again at once.
    reached: Frame,
    streams: [TurnStream; MAX_PEERS],
    /// The schedule as of the confirmed frame.
    schedule: Schedule,
    input_queues: [InputQueue; MAX_SEATS],
    bots: [Option<Box<dyn Bot<G>>>; MAX_SEATS],
    /// The match records of the epoch's first step.
    opening_records: Vec<MatchRecord>,
    /// Whether our next turn requests a pause.
    requests_pause: bool,
    /// Set once we want our own pause to end: how long it has lasted.
    resumes_after: Option<Duration>,
    last_turn: Turn,
    /// See [`take_has_new_input`](Self::take_has_new_input).
    has_new_input: bool,
}

impl<G: Game> FrameSync<G> {
    pub(crate) fn new(
        me: Peer,
        timeline: Timeline<G>,
        options: Options,
        seed: u64,
        epoch: &Epoch,
    ) -> Self {
        let start = epoch.frame();
        let mut sync = Self {
            me,
            options,
            seed,
            adaptor: adaptor(me, &timeline, epoch),
            predictor: Predictor::new(timeline, options.sync, options.frame_limit),
            fed: [start; _],
            reached: start,
            streams: std::array::from_fn(|_| TurnStream::starting_at(start)),
            schedule: Schedule::default(),
            input_queues: Default::default(),
            bots: Default::default(),
            opening_records: if start == Frame(0) { options.opening() } else { Vec::new() },
            requests_pause: false,
            resumes_after: None,
            last_turn: Turn::default(),
            has_new_input: false,
        };
        sync.start_bots(epoch);
        sync
    }

    /// The frame that our next turn is for.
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

    pub(crate) fn rollbacks(&self) -> u64 {
        self.predictor.rollbacks
    }

    /// The local player's input queue. A referee has none.
    pub(crate) fn own_queue(&self) -> Option<&InputQueue> {
        Some(&self.input_queues[self.me.seat()?.index()])
    }

    pub(crate) fn own_queue_mut(&mut self) -> Option<&mut InputQueue> {
        Some(&mut self.input_queues[self.me.seat()?.index()])
    }

    pub(crate) fn consult(&mut self, seat: Seat, bot: &mut dyn Bot<G>) {
        self.input_queues[seat.index()].consult(bot, &self.predictor.timeline);
    }

    pub(crate) fn take_events(&mut self) -> impl Iterator<Item = (Frame, G::Event)> {
        self.predictor.timeline.listen();
        self.predictor.timeline.take_events()
    }

    pub(crate) fn corrupt(&mut self, frame: Frame, field: &str) -> Result<(), FieldError> {
        self.predictor.timeline.corrupt(frame, field)
    }

    /// Loads a fetched state image. Returns `false` if it is not that of the checkpoint.
    pub(crate) fn restore(&mut self, checkpoint: &Checkpoint, image: &[u8]) -> bool {
        self.predictor.timeline.restore(checkpoint, image).is_ok()
    }

    /// Puts a request for a pause into our next turn.
    pub(crate) fn request_pause(&mut self) -> Result<(), PauseError> {
        if self.schedule.pause.is_some() || self.requests_pause {
            return Err(PauseError::AlreadyCalled);
        }
        if self.schedule.pauses_left(self.me) == 0 {
            return Err(PauseError::NoneLeft);
        }
        self.requests_pause = true;
        self.resumes_after = None;
        Ok(())
    }

    /// Ends our own pause, and records in the log how long it `lasted`.
    pub(crate) fn resume(&mut self, lasted: Duration) {
        self.resumes_after = Some(lasted);
    }

    /// Adds a remote peer's turns before `limit`. Returns whether any were new.
    pub(crate) fn on_turns(&mut self, peer: Peer, batch: &TurnBatch, limit: Frame) -> bool {
        self.streams[peer.index()].extend(batch, limit)
    }

    /// Whether we have made a turn since the last call that the other peers cannot predict.
    pub(crate) fn take_has_new_input(&mut self) -> bool {
        std::mem::take(&mut self.has_new_input)
    }

    pub(crate) fn forget_turns_before(&mut self, frame: Frame) {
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
            self.start_bots(epoch);
            self.rewind(epoch, finality);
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
        if let Some(seat) = self.me.seat() {
            let commands = stream.turns().rev().map(|turn| turn.inputs[seat.index()].command);
            for command in commands.filter(|command| !command.is_empty()) {
                self.input_queues[seat.index()].requeue(command);
            }
        }
        self.reached = cut;
        self.requests_pause = false;
    }

    /// Runs one tick, and returns the peers for whose turns it stalled.
    pub(crate) fn tick(&mut self, epoch: &Epoch, finality: &mut Finality) -> Peers {
        self.resimulate(epoch, finality);
        self.consult_bots(epoch);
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
        let oldest = head.0.checked_sub(PREDICTION_WINDOW - 1).map(Frame);
        oldest.map_or(Peers::NONE, |frame| self.lacking(epoch, frame).without(self.me))
    }

    /// The pause that the match is in at the head.
    pub(crate) fn pause(&self) -> Option<Pause> {
        self.schedule.pause.filter(|&Pause { peer, frame }| {
            let has_resumed = self.streams[peer.index()].end() > frame
                || peer == self.me && self.resumes_after.is_some();
            frame == self.head() && !has_resumed && !self.predictor.is_at_end()
        })
    }

    /// Whether this peer supplies a seat's input at the head.
    pub(crate) fn plays(&self, epoch: &Epoch, seat: Seat) -> bool {
        epoch.seats[seat.index()].host_at(self.head()) == Some(self.me)
            && !self.schedule.is_absent(seat, self.head())
    }

    /// The peers that a frame waits for, and whose turn we lack.
    fn lacking(&self, epoch: &Epoch, frame: Frame) -> Peers {
        epoch
            .awaited(&self.schedule, frame)
            .filter(|peer| self.streams[peer.index()].end() <= frame)
    }

    /// Whether this peer is behind and may catch up fast. A peer that others wait for never does,
    /// or its rivals could set its pace.
    fn is_trailing(&self, epoch: &Epoch) -> bool {
        let awaited = epoch.awaited(&self.schedule, self.head());
        let is_ahead = |peer: Peer| self.streams[peer.index()].end() > self.head();
        !awaited.is_empty() && !awaited.contains(self.me) && awaited.iter().all(is_ahead)
    }

    /// Starts ggrs afresh at the confirmed frame.
    fn rewind(&mut self, epoch: &Epoch, finality: &mut Finality) {
        self.reached = self.reached.max(self.head()).min(self.streams[self.me.index()].end());
        self.adaptor = adaptor(self.me, &self.predictor.timeline, epoch);
        self.fed.fill(self.adaptor.head());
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
            || head - self.predictor.timeline.confirmed().frame >= SCHEDULE_DELAY_FRAMES - 1;
        if !is_held {
            self.make_turn(epoch);
            let local = self.feed(epoch);
            self.predictor.advance(&mut self.adaptor, &local);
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

    /// Makes our turn for the head. A turn never changes once it is made, so a stall neither drops
    /// a command nor repeats one.
    fn make_turn(&mut self, epoch: &Epoch) {
        let head = self.head();
        if self.streams[self.me.index()].end() > head {
            return;
        }
        let mut turn = Turn::default();
        for seat in Seat::all(epoch.seats.len()) {
            if self.plays(epoch, seat) {
                turn.inputs[seat.index()] = self.input_queues[seat.index()].input_for(head);
            }
        }
        if self.schedule.pause == Some(Pause { peer: self.me, frame: head }) {
            let duration_ms = self.resumes_after.take().unwrap_or_default().as_millis() as u32;
            turn.pause_signal = Some(PauseSignal::Resume { duration_ms });
        } else if std::mem::take(&mut self.requests_pause) {
            turn.pause_signal = Some(PauseSignal::Pause);
        }
        self.has_new_input |= turn != self.last_turn.predict_next();
        self.last_turn = turn;
        self.streams[self.me.index()].push(turn);
    }

    /// Gives ggrs the remote inputs up to the head, and returns the local ones for the head.
    fn feed(&mut self, epoch: &Epoch) -> [Input; MAX_SEATS] {
        let (head, mut local) = (self.head(), [Input::IDLE; MAX_SEATS]);
        for (seat, owner) in epoch.seat_owners() {
            if owner.host == Some(self.me) {
                local[seat.index()] = self.input(epoch, seat, head).expect("our turn is made");
                continue;
            }
            while let Some(frame) = Some(self.fed[seat.index()]).filter(|&frame| frame <= head)
                && let Some(input) = self.input(epoch, seat, frame)
            {
                self.adaptor.push_remote(seat, input);
                self.fed[seat.index()] = frame + 1;
            }
        }
        local
    }

    /// A seat's input for a frame, if it is known.
    pub(crate) fn input(&self, epoch: &Epoch, seat: Seat, frame: Frame) -> Option<Input> {
        let owner = &epoch.seats[seat.index()];
        match owner.host_at(frame) {
            _ if self.schedule.is_absent(seat, frame) => Some(Input::ABSENT),
            _ if owner.conceded == Some(frame) => Some(owner.substitute_input::<G>(frame)),
            Some(host) => Some(self.streams[host.index()].get(frame)?.inputs[seat.index()]),
            None => Some(owner.substitute_input::<G>(frame)),
        }
    }

    fn confirm(&mut self, frame: Frame, epoch: &Epoch, finality: &mut Finality) {
        let (records, inputs) = (self.apply_pause_signals(epoch, frame), self.adaptor.release());
        let timeline = &mut self.predictor.timeline;
        let mut image = finality.spare_image();
        let checkpoint = *timeline.confirm_into(&records, &mut image);
        for seat in Seat::all(epoch.seats.len()).filter(|&seat| timeline.is_out(seat)) {
            self.schedule.eliminate(seat, frame);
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
                && self.schedule.request_pause(peer, frame)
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

    fn start_bots(&mut self, epoch: &Epoch) {
        let game = self.predictor.timeline.world().game();
        for (seat, owner) in epoch.seat_owners().filter(|(_, owner)| owner.is_bot) {
            let bot = &mut self.bots[seat.index()];
            if owner.host != Some(self.me) {
                *bot = None;
                self.input_queues[seat.index()] = InputQueue::default();
            } else if bot.is_none() {
                *bot = game.bot(seat, self.options.bots[seat.index()], self.seed);
            }
        }
    }

    fn consult_bots(&mut self, epoch: &Epoch) {
        for seat in Seat::all(epoch.seats.len()) {
            if self.plays(epoch, seat)
                && let Some(bot) = &mut self.bots[seat.index()]
            {
                self.input_queues[seat.index()].consult(bot.as_mut(), &self.predictor.timeline);
            }
        }
    }
}

fn adaptor<G: Game>(me: Peer, timeline: &Timeline<G>, epoch: &Epoch) -> Adaptor {
    let part_of = |seat| timeline.world().game().part_of(seat);
    let is_local = |seat: Seat| epoch.seats[seat.index()].host == Some(me);
    let is_in_our_part = |seat| me.seat().is_some_and(|own| part_of(own) == part_of(seat));
    Adaptor::new(timeline.confirmed().frame, epoch.seats.len(), is_local, is_in_our_part)
}
