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
use crate::message::{MAX_CHECKS, Watermarks};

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

impl Desync {
    /// A desync in which one peer differs from all the others.
    pub(crate) fn of_one(peer: Peer, frame: Frame, cause: Cause) -> Self {
        Self { frame, outvoted: Peers::only(peer), cause }
    }

    /// Whether the inputs differ, so that sending them again could fix it. At frame 0 it is the
    /// setups that differ.
    pub(crate) fn is_dispute(&self) -> bool {
        self.cause == Cause::Inputs && self.frame > Frame(0)
    }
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
    pub(crate) fn from_image(cut: Cut, image: Vec<u8>) -> Self {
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
    peer_checks: [PeerChecks; MAX_PEERS],
    me: Peer,
    members: Peers,
    /// The first frame that is not proven, and the first that is not final.
    unproven: Frame,
    first_not_final: Frame,
    /// Set once we have joined a vote, whose cut must hold all that is final anywhere.
    frozen: Option<Watermarks>,
}

#[derive(Clone, Copy, Default)]
struct PeerChecks {
    /// Its chains are ours at every frame before this one.
    unproven: Frame,
    /// The first frame that it has not called proven.
    reported_unproven: Frame,
    /// A later frame at which they differed.
    later_mismatch: Option<Frame>,
    /// Its chains at `unproven`, if they are not ours.
    mismatch: Option<ChainCheck>,
}

impl Finality {
    pub(crate) fn new(me: Peer, members: Peers, start: Confirmed) -> Self {
        let first = start.frame();
        let mut finality = Self {
            history: VecDeque::new(),
            spare_images: Vec::new(),
            peer_checks: [PeerChecks {
                unproven: first,
                reported_unproven: first,
                ..PeerChecks::default()
            }; _],
            me,
            members,
            unproven: first,
            first_not_final: first,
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
        self.first_not_final = self.unproven;
        self.peer_checks.fill(PeerChecks {
            unproven: self.unproven,
            reported_unproven: self.unproven,
            ..PeerChecks::default()
        });
    }

    /// A buffer for the next frame's image.
    pub(crate) fn spare_image(&mut self) -> Vec<u8> {
        self.spare_images.pop().unwrap_or_default()
    }

    pub(crate) fn confirm(&mut self, confirmed: Confirmed) {
        self.peer_checks[self.me.index()].unproven = confirmed.frame() + 1;
        self.history.push_back(confirmed);
        self.advance();
    }

    /// Takes back our frames from one on, and all that was concluded from them. Only a peer that is
    /// alone may take back a proven frame, and none that it has handed out.
    pub(crate) fn retract(&mut self, frame: Frame) {
        self.unproven = self.unproven.min(frame);
        self.first_not_final = self.first_not_final.min(frame);
        self.history.truncate((frame - self.oldest().frame()) as usize);
        self.members.iter().for_each(|peer| self.forget_checks(peer));
        self.peer_checks[self.me.index()].unproven = frame;
    }

    /// Forgets a peer's checks of the frames that are not proven.
    pub(crate) fn forget_checks(&mut self, peer: Peer) {
        let checked = &mut self.peer_checks[peer.index()];
        *checked = PeerChecks {
            unproven: self.unproven,
            reported_unproven: checked.reported_unproven,
            ..PeerChecks::default()
        };
    }

    /// Our frames from the last that was handed out.
    pub(crate) fn frames(&self) -> impl Iterator<Item = &Confirmed> + Clone {
        self.history.iter()
    }

    /// Makes a confirmed frame final on a majority's word.
    pub(crate) fn force_final(&mut self, frame: Frame) {
        self.first_not_final = frame + 1;
    }

    /// From now on we vouch for no further frame, and none becomes proven.
    pub(crate) fn freeze(&mut self) -> Watermarks {
        *self.frozen.insert(self.watermarks())
    }

    /// How far we had come when we froze, or have come now if we have not.
    pub(crate) fn watermarks(&self) -> Watermarks {
        self.frozen.unwrap_or(Watermarks {
            proven: Frame(self.unproven.0.saturating_sub(1)),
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
    pub(crate) fn last_reported(&self) -> Frame {
        self.watermarks().confirmed
    }

    pub(crate) fn unproven(&self) -> Frame {
        self.unproven
    }

    pub(crate) fn is_final(&self, frame: Frame) -> bool {
        frame < self.first_not_final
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
    pub(crate) fn checks_for(
        &self,
        theirs: Frame,
        wanted: Option<Frame>,
    ) -> (Frame, Vec<ChainCheck>) {
        // What was handed out is final, so the peer has confirmed it and has the same chains there.
        let oldest = self.oldest().frame();
        let last = theirs.min(self.last_reported()).max(oldest);
        let first = wanted.map_or(last, |wanted| wanted.clamp(oldest, last));
        let frames = (first.0..=last.0).take(MAX_CHECKS);
        (first, frames.filter_map(|frame| self.ours(Frame(frame))).collect())
    }

    /// The frame from which we need a peer's every check, to find where it left us.
    pub(crate) fn wanted_from(&self, peer: Peer) -> Option<Frame> {
        let checked = &self.peer_checks[peer.index()];
        (checked.later_mismatch.is_some() && checked.mismatch.is_none()).then_some(checked.unproven)
    }

    /// Compares a peer's checks with ours, and notes the first frame that is not proven there.
    pub(crate) fn on_checks(
        &mut self,
        peer: Peer,
        first: Frame,
        checks: &[ChainCheck],
        reported_unproven: Frame,
    ) {
        let checked = &mut self.peer_checks[peer.index()];
        checked.reported_unproven = checked.reported_unproven.max(reported_unproven);
        for (offset, &theirs) in (0..).zip(checks) {
            let frame = first + offset;
            let Some(ours) = self.ours(frame) else { continue };
            let checked = &mut self.peer_checks[peer.index()];
            if frame < checked.unproven || checked.mismatch.is_some() {
                continue;
            }
            if theirs == ours {
                checked.unproven = frame + 1;
                checked.later_mismatch.take_if(|later_mismatch| *later_mismatch <= frame);
            } else if frame == checked.unproven {
                checked.mismatch = Some(theirs);
            } else {
                checked.later_mismatch = Some(frame);
            }
        }
        self.advance();
    }

    /// The members whose chains are known to be ours at a frame.
    pub(crate) fn agreeing_on(&self, frame: Frame) -> Peers {
        self.members.filter(|peer| self.peer_checks[peer.index()].unproven > frame)
    }

    /// The first frame at which a peer's chains are not ours, if there is one.
    pub(crate) fn mismatch_with(&self, peer: Peer) -> Option<(Frame, Cause)> {
        let PeerChecks { unproven, mismatch, .. } = self.peer_checks[peer.index()];
        let has_our_log = mismatch?.log == self.ours(unproven)?.log;
        Some((unproven, if has_our_log { Cause::State } else { Cause::Inputs }))
    }

    /// [`mismatch_with`](Self::mismatch_with) each of these peers that has one.
    pub(crate) fn mismatches(&self, peers: Peers) -> impl Iterator<Item = (Frame, Cause)> {
        peers.iter().filter_map(|peer| self.mismatch_with(peer))
    }

    /// The desync, once every member's chains at the first bad frame are known.
    pub(crate) fn desync(&self) -> Option<Desync> {
        let frame = self.first_unproven();
        let check_of = |peer: Peer| match &self.peer_checks[peer.index()] {
            checked if checked.unproven > frame => self.ours(frame),
            checked => checked.mismatch,
        };
        // At least one witness is unproven at this frame, so a full list has a dissent in it.
        let checks: Vec<_> = self.members.iter().map(check_of).collect::<Option<_>>()?;
        let agreeing = |peer| self.members.filter(|other| check_of(other) == check_of(peer));
        let outvoted = self.members.filter(|peer| !agreeing(peer).are_majority_of(self.members));
        let has_one_log = checks.iter().all(|check| check.log == checks[0].log);
        let cause = if has_one_log { Cause::State } else { Cause::Inputs };
        (!outvoted.is_empty()).then_some(Desync { frame, outvoted, cause })
    }

    /// The members that have said nothing about a frame.
    pub(crate) fn unreported_on(&self, frame: Frame) -> Peers {
        let unproven = self.members.without(self.me) - self.agreeing_on(frame);
        unproven.filter(|peer| self.peer_checks[peer.index()].mismatch.is_none())
    }

    /// The members that keep a frame from being final.
    pub(crate) fn awaited_on(&self, frame: Frame) -> Peers {
        if frame >= self.unproven {
            return self.unreported_on(frame);
        }
        self.members
            .without(self.me)
            .filter(|peer| self.peer_checks[peer.index()].reported_unproven <= frame)
    }

    fn advance(&mut self) {
        if !self.is_frozen() {
            self.unproven = self.unproven.max(self.first_unproven());
        }
        let claims = self
            .members
            .without(self.me)
            .iter()
            .map(|peer| self.peer_checks[peer.index()].reported_unproven);
        self.first_not_final = self.first_not_final.max(claims.fold(self.unproven, Frame::min));
    }

    fn first_unproven(&self) -> Frame {
        let peer_checks = self.members.with(self.me).iter();
        peer_checks.map(|peer| self.peer_checks[peer.index()].unproven).min().unwrap_or_default()
    }

    fn ours(&self, frame: Frame) -> Option<ChainCheck> {
        Some(self.get(frame)?.cut.checkpoint.chains.check())
    }
}
