//! A world with a ring of snapshots, which rolls back when an input was mispredicted.

use super::events::EventTracker;
use super::{EventStatus, EventUpdate, prediction_window};
use crate::game::Envelope;
use crate::hash::FrameHasher;
use crate::inspect::PlantedFaults;
use crate::world::Snapshot;
use crate::{
    Checkpoint, FieldError, Frame, Game, ImageError, Input, MAX_SEATS, MatchRecord, PartId, Seat,
    Setup, SetupError, World,
};

/// While a screen listens, this many frames before the last confirmed one stay readable. A screen
/// compares what it drew last with what that frame has become, and may be a few frames behind.
const HISTORY_FRAMES: u32 = 6;

/// A [`World`] that can roll back the frames of its [`prediction_window`].
///
/// The calling order:
///
/// 1. [`amend`](Self::amend) the frames whose inputs turned out otherwise than guessed.
/// 2. [`advance`](Self::advance) with the best guess for the next frame. It first simulates the
///    amended parts again, and only those. A part stops early if it meets its old snapshot.
/// 3. [`confirm`](Self::confirm) each frame whose inputs are now certain. This is when it is hashed.
///
/// None of these three allocates. A caller that [listens](Self::listen) to events also calls
/// [`confirm_events`](Self::confirm_events) for the frames that it will never take back.
pub struct Timeline<G: Game> {
    world: World<G>,
    hasher: FrameHasher,
    slots: Vec<Slot<G>>,
    /// The first frame whose snapshots are intact.
    oldest: Frame,
    /// For each part, the first and the last frame whose inputs have changed since it was simulated.
    amended: Vec<Option<[Frame; 2]>>,
    /// For each part, the snapshot that a rollback has replaced last.
    replaced: Vec<Snapshot>,
    resimulated_parts: u64,
    events: Option<EventTracker<G::Event>>,
    faults: PlantedFaults,
}

/// One frame's snapshots, and the inputs of the step to the next frame.
struct Slot<G: Game> {
    snapshots: Vec<Snapshot>,
    is_over: bool,
    is_out: [bool; MAX_SEATS],
    inputs: Vec<Input>,
    /// The messages that arrive in this frame. They were sent in confirmed frames, so no amendment
    /// changes them.
    mail: Vec<Envelope<G::Message>>,
}

impl<G: Game> Timeline<G> {
    /// The window, the confirmed frame itself, and the history before it.
    const SLOTS: usize = (prediction_window::<G>() + 1 + HISTORY_FRAMES) as usize;

    /// The match at frame 0, which is confirmed.
    pub fn new(setup: &Setup) -> Result<Self, SetupError> {
        let mut world = World::<G>::new(setup)?;
        let (parts, replaced) = (world.parts().len(), world.snapshots());
        let slot = |_| Slot {
            snapshots: world.snapshots(),
            is_over: false,
            is_out: [false; MAX_SEATS],
            inputs: vec![Input::IDLE; world.players()],
            mail: Vec::with_capacity(G::MESSAGES_PER_STEP * parts),
        };
        let mut timeline = Self {
            slots: (0..Self::SLOTS).map(slot).collect(),
            oldest: Frame(0),
            hasher: FrameHasher::start(setup, &replaced),
            replaced,
            amended: vec![None; parts],
            resimulated_parts: 0,
            events: None,
            faults: PlantedFaults::default(),
            world,
        };
        timeline.world.part_ids().for_each(|part| timeline.save(part, Frame(0)));
        Ok(timeline)
    }

    /// The newest state. Amendments take effect at the next [`advance`](Self::advance),
    /// [`confirm`](Self::confirm) or [`settle`](Self::settle).
    pub fn world(&self) -> &World<G> {
        &self.world
    }

    /// Copies the state of a recent frame into another world of this match. Returns `false`, and
    /// changes nothing, if that frame is no longer kept or has not been simulated.
    pub fn copy_frame(&self, frame: Frame, into: &mut World<G>) -> bool {
        let is_kept = (self.oldest..=self.head()).contains(&frame);
        if is_kept {
            let mut image = Vec::new();
            Snapshot::write_image(&self.slots[Self::slot_of(frame)].snapshots, &mut image);
            into.load(frame, &image).expect("both are of one match");
        }
        is_kept
    }

    /// Collects events from now on, for [`take_events`](Self::take_events). This makes steps
    /// allocate.
    pub fn listen(&mut self) {
        self.world.listen();
        self.events.get_or_insert(EventTracker::new(self.world.frame()));
    }

    /// What has become of events since the last call.
    pub fn take_events(&mut self) -> impl Iterator<Item = EventUpdate<G::Event>> {
        self.events.iter_mut().flat_map(EventTracker::take)
    }

    /// Confirms the events that led up to a confirmed frame. The match must never be
    /// [restored](Self::restore) to an earlier one.
    pub fn confirm_events(&mut self, frame: Frame) {
        if let Some(events) = &mut self.events {
            events.settle_before(frame, EventStatus::Confirmed);
        }
    }

    /// Cancels the predicted events from a frame on, for when play does not go on from there. Going
    /// back to a frame keeps them, so that simulating it again tells none twice.
    pub fn cancel_events_from(&mut self, frame: Frame) {
        if let Some(events) = &mut self.events {
            events.cancel_from(frame);
        }
    }

    /// The inputs of the step that led to the head.
    pub fn last_inputs(&self) -> &[Input] {
        &self.slots[(self.head().0 as usize + Self::SLOTS - 1) % Self::SLOTS].inputs
    }

    /// The newest frame.
    pub fn head(&self) -> Frame {
        self.world.frame()
    }

    /// The last confirmed frame, its hash and the chains.
    pub fn confirmed(&self) -> &Checkpoint {
        self.hasher.checkpoint()
    }

    /// Whether the game has ended at the last confirmed frame.
    pub fn is_over(&self) -> bool {
        let slot = &self.slots[Self::slot_of(self.confirmed().frame)];
        slot.is_over || Snapshot::has_crashed(&slot.snapshots)
    }

    /// Whether a seat's player is out of the match at the last confirmed frame.
    pub fn is_out(&self, seat: Seat) -> bool {
        self.slots[Self::slot_of(self.confirmed().frame)].is_out[seat.index()]
    }

    /// The number of part steps that rollbacks have repeated so far.
    #[doc(hidden)]
    pub fn resimulated_parts(&self) -> u64 {
        self.resimulated_parts
    }

    /// The inputs of a frame from the last confirmed one to the one before the head.
    pub fn inputs(&self, frame: Frame) -> &[Input] {
        self.assert_open(frame);
        &self.slots[Self::slot_of(frame)].inputs
    }

    /// Simulates the next frame. The head must be less than the [`prediction_window`] ahead of
    /// the last confirmed frame.
    pub fn advance(&mut self, inputs: &[Input]) {
        assert!(
            self.head() - self.confirmed().frame < prediction_window::<G>(),
            "the window is full"
        );
        self.settle();
        let slot = &mut self.slots[Self::slot_of(self.world.frame())];
        slot.inputs.iter_mut().zip(inputs).for_each(|(kept, input)| kept.set(input));
        self.world.step_into_inbox(inputs, &mut slot.mail, |world, part| {
            if let Some(events) = &mut self.events {
                events.on_step(world.frame(), part, world.take_events());
            }
        });
        self.world.part_ids().for_each(|part| self.end_step(part, self.head()));
    }

    /// Replaces the inputs of a frame that is simulated and not yet confirmed. Returns whether any
    /// of them changed.
    pub fn amend(&mut self, frame: Frame, inputs: &[Input]) -> bool {
        self.assert_open(frame);
        let (guesses, mut has_changed) = (&mut self.slots[Self::slot_of(frame)].inputs, false);
        for (seat, (guess, input)) in guesses.iter_mut().zip(inputs).enumerate() {
            if guess != input {
                guess.set(input);
                has_changed = true;
                let part = self.world.game().part_of(Seat(seat as u8));
                let [first, last] = self.amended[part.index()].get_or_insert([frame; 2]);
                (*first, *last) = (frame.min(*first), frame.max(*last));
            }
        }
        has_changed
    }

    /// Resimulates the amended parts, up to the head.
    pub fn settle(&mut self) {
        for part in self.world.part_ids() {
            if let Some(amended) = self.amended[part.index()].take() {
                self.resimulate(part, amended);
            }
        }
    }

    fn resimulate(&mut self, part: PartId, [first, last]: [Frame; 2]) {
        self.load(part, first);

        for frame in (first.0..self.head().0).map(Frame) {
            let Slot { inputs, mail, .. } = &self.slots[Self::slot_of(frame)];
            self.world.step_part(part, frame, inputs, mail);
            if let Some(events) = &mut self.events {
                events.on_step(frame, part, self.world.take_events());
            }
            self.resimulated_parts += 1;

            // Once the part is back on its old course with its old inputs, the later snapshots hold.
            // One that is still off it mostly stays so, and is compared ever less often.
            let (reached, slot) = (frame + 1, Self::slot_of(frame + 1));
            let is_compared = (reached - last).is_power_of_two() && reached < self.head();
            if is_compared {
                let old = &mut self.slots[slot].snapshots[part.index()];
                std::mem::swap(old, &mut self.replaced[part.index()]);
            }
            self.end_step(part, reached);
            if is_compared
                && self.slots[slot].snapshots[part.index()].equals(&self.replaced[part.index()])
            {
                return self.load(part, self.head());
            }
        }
    }

    /// Marks the inputs of the last confirmed frame as certain, which confirms the frame after it.
    pub fn confirm(&mut self, records: &[MatchRecord]) -> &Checkpoint {
        let frame = self.confirmed().frame;
        assert!(frame < self.head(), "frame {frame} has not been simulated");
        self.settle();
        let [from, to] = [frame, frame + 1].map(|frame| &self.slots[Self::slot_of(frame)]);
        self.hasher.confirm(&from.inputs, records, [&from.snapshots, &to.snapshots]);
        self.free_snapshots(frame);
        self.confirmed()
    }

    /// Like [`confirm`](Self::confirm), and replaces the contents of `image` with that frame's.
    pub fn confirm_into(&mut self, records: &[MatchRecord], image: &mut Vec<u8>) -> &Checkpoint {
        let frame = self.confirm(records).frame;
        Snapshot::write_image(&self.slots[Self::slot_of(frame)].snapshots, image);
        self.confirmed()
    }

    /// Gives up the oldest frame, now that the step from `frame` is confirmed.
    fn free_snapshots(&mut self, frame: Frame) {
        let history = if self.events.is_some() { HISTORY_FRAMES } else { 0 };
        if frame - self.oldest < history {
            return;
        }
        let freed = self.oldest;
        self.oldest = freed + 1;
        // Let the next step reuse the snapshot buffers that have just become free. Then only as
        // many buffers are in use as there are frames to keep, and they stay in the CPU's cache.
        if let Ok([free, next]) =
            self.slots.get_disjoint_mut([freed, self.world.frame() + 1].map(Self::slot_of))
        {
            std::mem::swap(&mut free.snapshots, &mut next.snapshots);
        }
    }

    /// Throws away every prediction: the head goes back to the last confirmed frame.
    pub fn rewind_to_confirmed(&mut self) {
        self.world.set_frame(self.confirmed().frame);
        self.amended.fill(None);
        self.world.part_ids().for_each(|part| self.load(part, self.head()));
    }

    /// Jumps to any frame, earlier or later, which becomes both the head and the last confirmed
    /// frame. The image is checked against its hash. If it is refused, nothing changes. The
    /// events before it that are not confirmed are cancelled, since other inputs may have led there.
    pub fn restore(&mut self, checkpoint: &Checkpoint, image: &[u8]) -> Result<(), ImageError> {
        // The check runs on a copy, so that this world keeps its caches.
        self.world.at(checkpoint, image)?;
        self.restore_unchecked(checkpoint, image);
        if let Some(events) = &mut self.events {
            events.settle_before(checkpoint.frame, EventStatus::Cancelled);
        }
        Ok(())
    }

    /// Like [`restore`](Self::restore), but for an image that this timeline has produced. Nothing
    /// is checked, and no event is cancelled.
    #[doc(hidden)]
    pub fn restore_unchecked(&mut self, checkpoint: &Checkpoint, image: &[u8]) {
        self.hasher.restore(*checkpoint);
        self.oldest = checkpoint.frame;
        self.world.load(checkpoint.frame, image).expect("the image is of this match");
        self.amended.fill(None);
        self.world.part_ids().for_each(|part| self.save(part, checkpoint.frame));
    }

    /// Plants a fault: whenever `frame` is simulated, the field's raw value is incremented, if its
    /// record is live then.
    #[doc(hidden)]
    pub fn corrupt(&mut self, frame: Frame, field: &str) -> Result<(), FieldError> {
        self.world.field(field).map(|location| self.faults.plant(frame, location))
    }

    /// Whether a planted fault has been applied, so that the state may be invalid.
    #[doc(hidden)]
    pub fn is_corrupt(&self) -> bool {
        self.faults.was_applied()
    }

    /// Drops the possible causes of a wrong frame: the caches, and the faults planted up to that
    /// frame. Call it after going back to an earlier frame.
    #[doc(hidden)]
    pub fn discard_caches_and_faults(&mut self, wrong: Frame) {
        self.world.renew_caches();
        self.faults.remove_through(wrong);
    }

    fn assert_open(&self, frame: Frame) {
        let open = self.confirmed().frame..self.head();
        assert!(open.contains(&frame), "frame {frame} is not open");
    }

    fn slot_of(frame: Frame) -> usize {
        frame.0 as usize % Self::SLOTS
    }

    fn end_step(&mut self, part: PartId, reached: Frame) {
        self.faults.apply(&mut self.world, part, reached);
        self.save(part, reached);
    }

    fn save(&mut self, part: PartId, frame: Frame) {
        let slot = &mut self.slots[Self::slot_of(frame)];
        self.world.save(part, &mut slot.snapshots[part.index()]);
        for &seat in self.world.seats_of(part) {
            slot.is_out[seat.index()] = self.world.is_out(seat);
        }
        if part == PartId(0) {
            slot.is_over = self.world.game().is_over(&self.world.parts()[0]);
        }
    }

    fn load(&mut self, part: PartId, frame: Frame) {
        self.world.restore(part, &self.slots[Self::slot_of(frame)].snapshots[part.index()]);
    }
}
