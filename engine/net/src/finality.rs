//! Compares every member's hash chains, to find the final frames or the first mismatch.
//!
//! Chains that differ once differ forever, so one matching check covers all frames before it, and a
//! peer reports only the newest frame that both ends have confirmed. After a mismatch it asks for
//! the checks of the frames in between.
//!
//! A frame is *proven* at a peer once every member's chains match there, and *final* once every
//! member has reported it as proven. No member votes for a cut before its proven frame, so a peer
//! that withholds its checks from some members cannot make them undo what is final for the others.

use std::collections::VecDeque;

use gemlock_core::desync::Cause;
use gemlock_core::{ChainCheck, Frame, Input, MAX_PEERS, MAX_SEATS, MatchRecord, Peer, Peers};

use crate::epoch::Cut;
use crate::message::{Contribution, MAX_CHECKS, Watermarks};

/// A peer makes no new turn while it has this many confirmed frames that are not final. That is
/// 8.5 s from 30 to 120 Hz, which outlasts a failed ballot. Each keeps its state image.
pub(crate) fn max_backlog(tick_rate: u32) -> u32 {
    (tick_rate * 256 / 30).clamp(256, 1024)
}

/// A disagreement between the members' hash chains.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Desync {
    /// The first frame at which their chains differ. All agree on every frame before it.
    pub frame: Frame,
    /// The members outside the strict majority at that frame, or all if there is no majority. If
    /// the inputs differ, these may be the victims of another peer's lie.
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
    /// A frame that this peer did not simulate: the first of the match, or a fetched one.
    pub(crate) fn from_image(cut: Cut, image: Vec<u8>) -> Self {
        Self { cut, image, inputs: Default::default(), records: Vec::new() }
    }

    pub(crate) fn frame(&self) -> Frame {
        self.cut.checkpoint.frame
    }
}

pub(crate) struct Finality {
    /// Our confirmed frames, from the last one that was popped. Never empty.
    history: VecDeque<Confirmed>,
    max_backlog: u32,
    spare_images: Vec<Vec<u8>>,
    peer_checks: [PeerChecks; MAX_PEERS],
    me: Peer,
    members: Peers,
    /// The first frame that is not proven here.
    unproven: Frame,
    /// The first frame that is not final.
    first_not_final: Frame,
    /// Set once we have joined a ballot, whose cut must include every frame that is final at any
    /// peer.
    frozen: Option<Watermarks>,
}

/// What one member's checks have shown.
#[derive(Clone, Copy, Default)]
struct PeerChecks {
    /// The peer's chains equal ours at every frame before this one.
    unproven: Frame,
    /// The first frame that the peer has not reported as proven.
    reported_unproven: Frame,
    /// A frame after `unproven` at which the peer's chains differed from ours.
    later_mismatch: Option<Frame>,
    /// The peer's chains at `unproven`, if they differ from ours.
    mismatch: Option<ChainCheck>,
    /// A check that the peer has signed for another member, of a frame that we have yet to confirm.
    early: Option<(Frame, ChainCheck)>,
    /// Whether it has sent us a check that one of its signed checks disproves. Only signed ones
    /// count from then on.
    has_lied: bool,
}

impl Finality {
    pub(crate) fn new(me: Peer, members: Peers, start: Confirmed, tick_rate: u32) -> Self {
        let first = start.frame();
        let mut finality = Self {
            history: VecDeque::new(),
            max_backlog: max_backlog(tick_rate),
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

    /// Starts an epoch at the last frame that was popped, or at a fetched one.
    pub(crate) fn restart(&mut self, members: Peers, cut: Option<Cut>, image: Option<Vec<u8>>) {
        self.history.truncate(1);
        let first = &mut self.history[0];
        first.cut = cut.unwrap_or(first.cut);
        if let Some(image) = image {
            first.image = image;
        }
        self.members = members;
        self.frozen = None;
        self.unproven = first.frame() + 1;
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
        let frame = confirmed.frame();
        self.history.push_back(confirmed);
        for peer in self.members.iter() {
            if let Some(check) = self.peer_checks[peer.index()].early.take_if(|it| it.0 <= frame) {
                self.on_supplied_check(peer, check);
            }
        }
        self.advance();
    }

    /// Takes back our frames from `frame` on, and all that was concluded from them. Only a lone
    /// member may take back a proven frame, and never one that was popped.
    pub(crate) fn retract(&mut self, frame: Frame) {
        self.unproven = self.unproven.min(frame);
        self.first_not_final = self.first_not_final.min(frame);
        self.history.truncate((frame - self.oldest().frame()) as usize);
        for peer in self.members.iter() {
            self.forget_checks(peer);
        }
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

    /// Our confirmed frames, from the last one that was popped.
    pub(crate) fn frames(&self) -> impl Iterator<Item = &Confirmed> + Clone {
        self.history.iter()
    }

    /// Makes a confirmed frame final because a quorum has chosen it.
    pub(crate) fn force_final(&mut self, frame: Frame) {
        self.first_not_final = frame + 1;
    }

    /// Stops reporting and proving further frames until the next epoch.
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

    /// Whether this peer is the only member, so that its frames become final unchecked.
    pub(crate) fn is_alone(&self) -> bool {
        self.members == Peers::only(self.me)
    }

    pub(crate) fn is_frozen(&self) -> bool {
        self.frozen.is_some()
    }

    /// The last final frame that was popped.
    pub(crate) fn oldest(&self) -> &Confirmed {
        &self.history[0]
    }

    pub(crate) fn confirmed(&self) -> &Confirmed {
        &self.history[self.history.len() - 1]
    }

    pub(crate) fn get(&self, frame: Frame) -> Option<&Confirmed> {
        self.history.get(frame.0.checked_sub(self.oldest().frame().0)? as usize)
    }

    /// The last frame that we report to the other members as confirmed.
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
        self.history.len() >= self.max_backlog as usize
    }

    /// Takes the next final frame.
    pub(crate) fn pop_final(&mut self) -> Option<&Confirmed> {
        self.history.get(1).filter(|next| self.is_final(next.frame()))?;
        self.spare_images.extend(self.history.pop_front().map(|old| old.image));
        Some(self.oldest())
    }

    /// The checks to send to a peer that has confirmed up to `theirs`, and the frame of the first.
    pub(crate) fn checks_for(
        &self,
        theirs: Frame,
        wanted: Option<Frame>,
    ) -> (Frame, Vec<ChainCheck>) {
        // A popped frame is final, so the peer has confirmed it and has the same chains there.
        let oldest = self.oldest().frame();
        let last = theirs.min(self.last_reported()).max(oldest);
        let first = wanted.map_or(last, |wanted| wanted.clamp(oldest, last));
        let frames = (first.0..=last.0).take(MAX_CHECKS);
        (first, frames.filter_map(|frame| self.ours(Frame(frame))).collect())
    }

    /// The frame from which we need a peer's check of every frame, to find the first mismatch.
    pub(crate) fn wanted_from(&self, peer: Peer) -> Option<Frame> {
        let checked = &self.peer_checks[peer.index()];
        (checked.later_mismatch.is_some() && checked.mismatch.is_none()).then_some(checked.unproven)
    }

    /// Compares a peer's checks with ours, and records the first frame that is not proven at that
    /// peer.
    pub(crate) fn on_checks(&mut self, peer: Peer, contribution: &Contribution) {
        self.on_reported_unproven(peer, contribution);
        for (frame, theirs) in contribution.checks() {
            let Some(ours) = self.ours(frame) else { continue };
            let checked = &mut self.peer_checks[peer.index()];
            if frame < checked.unproven || checked.mismatch.is_some() || checked.has_lied {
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

    /// Like [`on_checks`](Self::on_checks), for what a peer has signed for another member. Only the
    /// checks that match count, and they overrule what the peer has sent us.
    pub(crate) fn on_supplied_checks(&mut self, peer: Peer, contribution: &Contribution) {
        self.on_reported_unproven(peer, contribution);
        for check in contribution.checks() {
            self.on_supplied_check(peer, check);
        }
        self.advance();
    }

    /// What a peer has told us: the frame after its last matching check, and its first unproven frame.
    pub(crate) fn told_by(&self, peer: Peer) -> (Frame, Frame) {
        let PeerChecks { unproven, reported_unproven, .. } = self.peer_checks[peer.index()];
        (unproven, reported_unproven)
    }

    /// Whether a check is ours at its frame.
    pub(crate) fn has_check(&self, (frame, check): (Frame, ChainCheck)) -> bool {
        self.ours(frame) == Some(check)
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
        // At least one member has not matched us at this frame, so a full list includes a mismatch.
        let checks: Vec<_> = self.members.iter().map(check_of).collect::<Option<_>>()?;
        let agreeing = |peer| self.members.filter(|other| check_of(other) == check_of(peer));
        let outvoted = self.members.filter(|peer| !agreeing(peer).are_majority_of(self.members));
        let has_one_log = checks.iter().all(|check| check.log == checks[0].log);
        let cause = if has_one_log { Cause::State } else { Cause::Inputs };
        (!outvoted.is_empty()).then_some(Desync { frame, outvoted, cause })
    }

    /// The members whose chains at a frame are not known yet.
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

    fn on_reported_unproven(&mut self, peer: Peer, contribution: &Contribution) {
        let reported = &mut self.peer_checks[peer.index()].reported_unproven;
        *reported = contribution.unproven.frame(&contribution.batch).max(*reported);
    }

    fn on_supplied_check(&mut self, peer: Peer, check @ (frame, _): (Frame, ChainCheck)) {
        let (is_early, is_ours) = (frame > self.confirmed().frame(), self.has_check(check));
        let checked = &mut self.peer_checks[peer.index()];
        if is_early {
            checked.early = checked.early.filter(|early| early.0 <= frame).or(Some(check));
        } else if is_ours && frame >= checked.unproven {
            checked.unproven = frame + 1;
            checked.has_lied |= checked.mismatch.take().is_some();
            checked.later_mismatch.take_if(|later_mismatch| *later_mismatch <= frame);
        }
    }

    fn advance(&mut self) {
        if !self.is_frozen() {
            self.unproven = self.unproven.max(self.first_unproven());
        }
        let reported = self
            .members
            .without(self.me)
            .iter()
            .map(|peer| self.peer_checks[peer.index()].reported_unproven);
        self.first_not_final = self.first_not_final.max(reported.fold(self.unproven, Frame::min));
    }

    fn first_unproven(&self) -> Frame {
        let peer_checks = self.members.with(self.me).iter();
        peer_checks.map(|peer| self.peer_checks[peer.index()].unproven).min().unwrap_or_default()
    }

    fn ours(&self, frame: Frame) -> Option<ChainCheck> {
        Some(self.get(frame)?.cut.checkpoint.chains.check())
    }
}
