//! Compares every member's chains, to find the final frames or the first bad one.
//!
//! A chain never heals, so one matching report vouches for all frames before it, and peers report
//! only the newest frame that both have confirmed. After a mismatch they ask for the frames between.
//!
//! A frame is proven here once every member has vouched for it, and final once every member has said
//! that it is proven there. Nobody votes for a cut before a proven frame, so a peer that withholds
//! its checks from some cannot get them to take back what is final for the others.

use std::collections::VecDeque;

use gemlock_core::desync::Cause;
use gemlock_core::{ChainCheck, Frame, Input, MAX_PEERS, MAX_SEATS, MatchRecord, Peer, Peers};

use crate::epoch::Cut;
use crate::message::{Extent, MAX_CHECKS};

/// A peer makes no new turn while it keeps so many confirmed frames that are not final.
pub(crate) const MAX_BACKLOG: u32 = 256;

/// Peers that do not agree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Desync {
    /// The first frame at which their chains differ. All agree on every frame before it.
    pub frame: Frame,
    /// The members outside the strict majority at that frame, or all if there is none. Where inputs
    /// differ they may well be the victims.
    pub outvoted: Peers,
    /// Which chain differs.
    pub cause: Cause,
}

/// A confirmed frame, and the step that led to it.
pub(crate) struct Confirmed {
    pub(crate) cut: Cut,
    pub(crate) image: Vec<u8>,
    pub(crate) inputs: [Input; MAX_SEATS],
    pub(crate) records: Vec<MatchRecord>,
}

impl Confirmed {
    /// A frame that was not reached by a step here.
    pub(crate) fn given(cut: Cut, image: Vec<u8>) -> Self {
        Self { cut, image, inputs: Default::default(), records: Vec::new() }
    }

    pub(crate) fn frame(&self) -> Frame {
        self.cut.checkpoint.frame
    }
}

pub(crate) struct Finality {
    /// Our frames, from the last one that was handed out. Never empty.
    history: VecDeque<Confirmed>,
    spare_images: Vec<Vec<u8>>,
    witnesses: [Witness; MAX_PEERS],
    me: Peer,
    members: Peers,
    /// The first frame that is not proven, and the first that is not final.
    unproven: Frame,
    unsettled: Frame,
    /// Set once we have joined a vote, whose cut must hold all that is final anywhere.
    frozen: Option<Extent>,
}

#[derive(Clone, Copy, Default)]
struct Witness {
    /// Its chains are ours at every frame before this one.
    unproven: Frame,
    /// The first frame that it has not called proven.
    unclaimed: Frame,
    /// A later frame at which they differed.
    doubted: Option<Frame>,
    /// Its chains at `unproven`, if they are not ours.
    dissent: Option<ChainCheck>,
}

impl Finality {
    pub(crate) fn new(me: Peer, members: Peers, start: Confirmed) -> Self {
        let first = start.frame();
        let mut finality = Self {
            history: VecDeque::new(),
            spare_images: Vec::new(),
            witnesses: [Witness { unproven: first, unclaimed: first, ..Witness::default() }; _],
            me,
            members,
            unproven: first,
            unsettled: first,
            frozen: None,
        };
        finality.confirm(start);
        finality
    }

    /// Starts an epoch at the last frame that was handed out, or at one that was fetched.
    pub(crate) fn restart(&mut self, members: Peers, cut: Option<Cut>, image: Option<Vec<u8>>) {
        self.history.truncate(1);
        let first = &mut self.history[0];
        first.cut = cut.unwrap_or(first.cut);
        if let Some(image) = image {
            first.image = image;
        }
        (self.members, self.unproven, self.frozen) = (members, first.frame() + 1, None);
        self.unsettled = self.unproven;
        self.witnesses.fill(Witness {
            unproven: self.unproven,
            unclaimed: self.unproven,
            ..Witness::default()
        });
    }

    /// A buffer for the next frame's image.
    pub(crate) fn spare_image(&mut self) -> Vec<u8> {
        self.spare_images.pop().unwrap_or_default()
    }

    pub(crate) fn confirm(&mut self, confirmed: Confirmed) {
        self.witnesses[self.me.index()].unproven = confirmed.frame() + 1;
        self.history.push_back(confirmed);
        self.settle();
    }

    /// Takes back our frames from one on, and all that was concluded from them. Only a peer that is
    /// alone may take back a proven frame, and none that it has handed out.
    pub(crate) fn retract(&mut self, frame: Frame) {
        self.unproven = self.unproven.min(frame);
        self.unsettled = self.unsettled.min(frame);
        self.history.truncate((frame - self.oldest().frame()) as usize);
        self.members.iter().for_each(|peer| self.hear_afresh(peer));
        self.witnesses[self.me.index()].unproven = frame;
    }

    /// Forgets a peer's checks of the frames that are not proven.
    pub(crate) fn hear_afresh(&mut self, peer: Peer) {
        let witness = &mut self.witnesses[peer.index()];
        *witness =
            Witness { unproven: self.unproven, unclaimed: witness.unclaimed, ..Witness::default() };
    }

    /// Our frames from the last that was handed out.
    pub(crate) fn frames(&self) -> impl Iterator<Item = &Confirmed> + Clone {
        self.history.iter()
    }

    /// Makes a confirmed frame final on a majority's word.
    pub(crate) fn decree(&mut self, frame: Frame) {
        self.unsettled = frame + 1;
    }

    /// From now on we vouch for no further frame, and none becomes proven.
    pub(crate) fn freeze(&mut self) -> Extent {
        let proven = Frame(self.unproven.0.saturating_sub(1));
        *self.frozen.get_or_insert(Extent {
            proven,
            confirmed: self.confirmed().frame(),
            resigned: Peers::NONE,
        })
    }

    /// Whether our frames become final with nobody to compare them with.
    pub(crate) fn is_alone(&self) -> bool {
        self.members == Peers::only(self.me)
    }

    pub(crate) fn is_frozen(&self) -> bool {
        self.frozen.is_some()
    }

    /// The last frame that was handed out.
    pub(crate) fn oldest(&self) -> &Confirmed {
        &self.history[0]
    }

    pub(crate) fn confirmed(&self) -> &Confirmed {
        &self.history[self.history.len() - 1]
    }

    pub(crate) fn get(&self, frame: Frame) -> Option<&Confirmed> {
        self.history.get(frame.0.checked_sub(self.oldest().frame().0)? as usize)
    }

    /// The last frame that we vouch for.
    pub(crate) fn vouched(&self) -> Frame {
        self.frozen.map_or(self.confirmed().frame(), |extent| extent.confirmed)
    }

    pub(crate) fn unproven(&self) -> Frame {
        self.unproven
    }

    pub(crate) fn is_final(&self, frame: Frame) -> bool {
        frame < self.unsettled
    }

    pub(crate) fn is_backlog_full(&self) -> bool {
        self.history.len() >= MAX_BACKLOG as usize
    }

    /// Hands out the next final frame.
    pub(crate) fn pop_final(&mut self) -> Option<&Confirmed> {
        self.history.get(1).filter(|next| self.is_final(next.frame()))?;
        self.spare_images.extend(self.history.pop_front().map(|old| old.image));
        Some(self.oldest())
    }

    /// Our checks for a peer that has confirmed so far, and the frame of the first.
    pub(crate) fn report(&self, theirs: Frame, wanted: Option<Frame>) -> (Frame, Vec<ChainCheck>) {
        // What was handed out is final, so the peer has confirmed it and has the same chains there.
        let oldest = self.oldest().frame();
        let last = theirs.min(self.vouched()).max(oldest);
        let first = wanted.map_or(last, |wanted| wanted.clamp(oldest, last));
        let frames = (first.0..=last.0).take(MAX_CHECKS);
        (first, frames.filter_map(|frame| self.ours(Frame(frame))).collect())
    }

    /// The frame from which we need a peer's every check, to find where it left us.
    pub(crate) fn wanted_from(&self, peer: Peer) -> Option<Frame> {
        let witness = &self.witnesses[peer.index()];
        (witness.doubted.is_some() && witness.dissent.is_none()).then_some(witness.unproven)
    }

    /// Compares a peer's checks with ours, and notes the first frame that is not proven there.
    pub(crate) fn hear(
        &mut self,
        peer: Peer,
        first: Frame,
        checks: &[ChainCheck],
        unclaimed: Frame,
    ) {
        let witness = &mut self.witnesses[peer.index()];
        witness.unclaimed = witness.unclaimed.max(unclaimed);
        for (offset, &theirs) in (0..).zip(checks) {
            let frame = first + offset;
            let Some(ours) = self.ours(frame) else { continue };
            let witness = &mut self.witnesses[peer.index()];
            if frame < witness.unproven || witness.dissent.is_some() {
                continue;
            }
            if theirs == ours {
                witness.unproven = frame + 1;
                witness.doubted.take_if(|doubted| *doubted <= frame);
            } else if frame == witness.unproven {
                witness.dissent = Some(theirs);
            } else {
                witness.doubted = Some(frame);
            }
        }
        self.settle();
    }

    /// The members whose chains are known to be ours at a frame.
    pub(crate) fn agreeing_on(&self, frame: Frame) -> Peers {
        self.members.filter(|peer| self.witnesses[peer.index()].unproven > frame)
    }

    /// The first frame at which a peer's chains are not ours, if there is one.
    pub(crate) fn dissent_of(&self, peer: Peer) -> Option<(Frame, Cause)> {
        let Witness { unproven, dissent, .. } = self.witnesses[peer.index()];
        let has_our_log = dissent?.log == self.ours(unproven)?.log;
        Some((unproven, if has_our_log { Cause::State } else { Cause::Inputs }))
    }

    /// The desync, once every member's chains at the first bad frame are known.
    pub(crate) fn desync(&self) -> Option<Desync> {
        let frame = self.first_unproven();
        let check_of = |peer: Peer| match &self.witnesses[peer.index()] {
            witness if witness.unproven > frame => self.ours(frame),
            witness => witness.dissent,
        };
        // At least one witness is unproven at this frame, so a full list has a dissent in it.
        let checks: Vec<_> = self.members.iter().map(check_of).collect::<Option<_>>()?;
        let allies = |peer| self.members.filter(|other| check_of(other) == check_of(peer));
        let outvoted = self.members.filter(|peer| !allies(peer).are_majority_of(self.members));
        let has_one_log = checks.iter().all(|check| check.log == checks[0].log);
        let cause = if has_one_log { Cause::State } else { Cause::Inputs };
        (!outvoted.is_empty()).then_some(Desync { frame, outvoted, cause })
    }

    /// The members that have said nothing about a frame.
    pub(crate) fn unheard_on(&self, frame: Frame) -> Peers {
        let unproven = self.members.without(self.me) - self.agreeing_on(frame);
        unproven.filter(|peer| self.witnesses[peer.index()].dissent.is_none())
    }

    /// The members that keep a frame from being final.
    pub(crate) fn awaited_on(&self, frame: Frame) -> Peers {
        if frame >= self.unproven {
            return self.unheard_on(frame);
        }
        self.members.without(self.me).filter(|peer| self.witnesses[peer.index()].unclaimed <= frame)
    }

    fn settle(&mut self) {
        if !self.is_frozen() {
            self.unproven = self.unproven.max(self.first_unproven());
        }
        let claims =
            self.members.without(self.me).iter().map(|peer| self.witnesses[peer.index()].unclaimed);
        self.unsettled = self.unsettled.max(claims.fold(self.unproven, Frame::min));
    }

    fn first_unproven(&self) -> Frame {
        let witnesses = self.members.with(self.me).iter();
        witnesses.map(|peer| self.witnesses[peer.index()].unproven).min().unwrap_or_default()
    }

    fn ours(&self, frame: Frame) -> Option<ChainCheck> {
        Some(self.get(frame)?.cut.checkpoint.chains.check())
    }
}
