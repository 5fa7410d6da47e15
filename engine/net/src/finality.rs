//! Compares every member's chains, to find the final frames or the first bad one.
//!
//! A chain never heals, so one matching report vouches for all frames before it, and peers report
//! only the newest frame that both have confirmed. After a mismatch they ask for the frames between.

use std::collections::VecDeque;

use gemlock_core::{ChainCheck, Checkpoint, Choice, Frame, Seat};

use crate::packet::MAX_CHECKS;

/// A peer makes no new input while it keeps so many confirmed frames that are not handed out.
const MAX_BACKLOG: usize = 256;

/// Peers that do not agree. Every peer comes to the same finding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Desync {
    /// The first frame at which their chains differ. Every frame before it is final.
    pub frame: Frame,
    /// The seats outside the strict majority at that frame, or all seats if there is none.
    pub seats: Vec<Seat>,
    /// Which chain differs.
    pub cause: Cause,
}

/// What peers disagree about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Choice)]
pub enum Cause {
    /// They have different setups or inputs.
    Inputs,
    /// The same inputs gave them different states.
    State,
}

pub(crate) struct Finality {
    /// Our checkpoints, from the last one that was handed out. Never empty.
    history: VecDeque<Checkpoint>,
    /// One a seat, our own included.
    witnesses: Vec<Witness>,
    local: Seat,
}

#[derive(Clone, Default)]
struct Witness {
    /// Its chains are ours at every frame before this one.
    unproven: Frame,
    /// A later frame at which they differed.
    doubted: Option<Frame>,
    /// Its chains at `unproven`, if they are not ours.
    dissent: Option<ChainCheck>,
}

impl Finality {
    pub(crate) fn new(local: Seat, players: usize, start: &Checkpoint) -> Self {
        let witnesses = vec![Witness::default(); players];
        let mut finality = Self { history: VecDeque::new(), witnesses, local };
        finality.confirm(start);
        finality
    }

    /// Adds our next confirmed frame.
    pub(crate) fn confirm(&mut self, checkpoint: &Checkpoint) {
        self.history.push_back(*checkpoint);
        self.witnesses[self.local.index()].unproven = checkpoint.frame + 1;
    }

    /// Our last confirmed frame.
    pub(crate) fn confirmed(&self) -> Frame {
        self.history[self.history.len() - 1].frame
    }

    /// The first frame that is not final.
    pub(crate) fn unproven(&self) -> Frame {
        self.witnesses.iter().map(|witness| witness.unproven).min().unwrap_or_default()
    }

    pub(crate) fn is_backlog_full(&self) -> bool {
        self.history.len() >= MAX_BACKLOG
    }

    /// Hands out the next final frame after frame 0.
    pub(crate) fn pop_final(&mut self) -> Option<Checkpoint> {
        let next = *self.history.get(1).filter(|next| next.frame < self.unproven())?;
        self.history.pop_front();
        Some(next)
    }

    /// Our checks for a peer that has confirmed so far, and the frame of the first.
    pub(crate) fn report(&self, theirs: Frame, wanted: Option<Frame>) -> (Frame, Vec<ChainCheck>) {
        // What was handed out is final, so the peer has confirmed it and has the same chains there.
        let oldest = self.history[0].frame;
        let last = theirs.clamp(oldest, self.confirmed());
        let first = wanted.map_or(last, |wanted| wanted.clamp(oldest, last));
        (first, (first.0..=last.0).take(MAX_CHECKS).map(|frame| self.ours(Frame(frame))).collect())
    }

    /// The frame from which we need a peer's every check, to find where it left us.
    pub(crate) fn wanted_from(&self, seat: Seat) -> Option<Frame> {
        let witness = &self.witnesses[seat.index()];
        (witness.doubted.is_some() && witness.dissent.is_none()).then_some(witness.unproven)
    }

    /// Compares a peer's checks, all of frames that we have confirmed.
    pub(crate) fn hear(&mut self, seat: Seat, first: Frame, checks: &[ChainCheck]) {
        for (&theirs, frame) in checks.iter().zip((first.0..).map(Frame)) {
            let Witness { unproven, dissent, .. } = self.witnesses[seat.index()];
            if frame < unproven || dissent.is_some() {
                continue;
            }
            let agrees = theirs == self.ours(frame);
            let witness = &mut self.witnesses[seat.index()];
            if agrees {
                witness.unproven = frame + 1;
                witness.doubted.take_if(|doubted| *doubted <= frame);
            } else if frame == unproven {
                witness.dissent = Some(theirs);
            } else {
                witness.doubted = Some(frame);
            }
        }
    }

    /// The desync, once every member's chains at the first bad frame are known.
    pub(crate) fn desync(&self) -> Option<Desync> {
        let frame = self.unproven();
        let check_of = |witness: &Witness| match witness.unproven > frame {
            true => Some(self.ours(frame)),
            false => witness.dissent,
        };
        // At least one witness is unproven at this frame, so a full list has a dissent in it.
        let checks: Vec<_> = self.witnesses.iter().map(check_of).collect::<Option<_>>()?;
        let votes = |seat: Seat| checks.iter().filter(|&&c| c == checks[seat.index()]).count();
        let seats = Seat::all(checks.len()).filter(|&seat| 2 * votes(seat) <= checks.len());
        let same_log = checks.iter().all(|check| check.log == checks[0].log);
        let cause = if same_log { Cause::State } else { Cause::Inputs };
        Some(Desync { frame, seats: seats.collect(), cause })
    }

    /// The seats whose word the next final frame waits for.
    pub(crate) fn awaited(&self) -> Vec<Seat> {
        let frame = self.unproven();
        let is_awaited = |seat: &Seat| {
            let witness = &self.witnesses[seat.index()];
            *seat != self.local && witness.unproven == frame && witness.dissent.is_none()
        };
        Seat::all(self.witnesses.len()).filter(is_awaited).collect()
    }

    fn ours(&self, frame: Frame) -> ChainCheck {
        self.history[(frame - self.history[0].frame) as usize].chains.check()
    }
}
