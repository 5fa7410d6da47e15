//! The current epoch, the decisions that led to it, and this peer's place in it.

use std::time::Duration;

use gemlock_core::replay::Charter;
use gemlock_core::{Frame, Game, Hash, MAX_PEERS, Peer, Peers};

use super::Context;
use crate::epoch::{Epoch, ViewChange};
use crate::message::{Decision, Message, PaxosMessage};
use crate::notice::NoticeQueue;
use crate::packet::PacketIo;
use crate::paxos::Ballot;
use crate::timers::{DROP_RESEND_TIME, READMISSION_BACKOFF};
use crate::{Claim, Notice, Reason};

/// The most decisions that are sent to a peer in one tick.
const DECISIONS_AT_ONCE: usize = 4;

/// A peer that only lost its link is readmitted without a backoff this many times in a row.
const FREE_RETURNS: u32 = 4;

pub(crate) struct Membership {
    me: Peer,
    epoch: Epoch,
    /// The view change that started each epoch after the first, with its votes.
    decisions: Vec<(ViewChange, Charter)>,
    /// False while our state is from before a cut that we have yet to fetch.
    has_state: bool,
    /// When we learnt that each peer was last dropped.
    dropped_at: [Duration; MAX_PEERS],
    /// Whether the local player lost their seat, and has not had [`Notice::Seated`] since.
    is_unseated: bool,
}

impl Membership {
    pub(crate) fn new(me: Peer, epoch: Epoch) -> Self {
        let dropped_at = Default::default();
        Self { me, epoch, decisions: Vec::new(), has_state: true, dropped_at, is_unseated: false }
    }

    pub(crate) fn epoch(&self) -> &Epoch {
        &self.epoch
    }

    pub(crate) fn decisions(&self) -> &[(ViewChange, Charter)] {
        &self.decisions
    }

    pub(crate) fn has_state(&self) -> bool {
        self.has_state
    }

    pub(crate) fn set_has_state(&mut self, has_state: bool) {
        self.has_state = has_state;
    }

    /// The member whose ballot started this epoch.
    pub(crate) fn last_proposer(&self) -> Option<Peer> {
        self.decisions.last().map(|(_, charter)| Ballot(charter.ballot).owner())
    }

    /// The claim that decided the match, if one did.
    pub(crate) fn claim(&self) -> Option<Claim> {
        self.decisions.iter().find_map(|(change, _)| change.claim)
    }

    /// The number and the members of the first epoch that ended without a majority's votes.
    pub(crate) fn first_fork(&self, first_members: Peers) -> Option<(usize, Peers)> {
        let mut members = first_members;
        for (number, (_, charter)) in self.decisions.iter().enumerate() {
            let voters: Peers = charter.signatures.iter().map(|&(voter, _)| voter).collect();
            if !voters.are_majority_of(members) {
                return Some((number, members));
            }
            members = charter.members;
        }
        None
    }

    /// Moves on to `next`, the epoch that the decision leads to, and notifies the player.
    pub(crate) fn start_epoch<G: Game>(
        &mut self,
        next: Epoch,
        decision: Decision,
        now: Duration,
        notices: &mut NoticeQueue,
    ) {
        let is_fork = !decision.voters().are_majority_of(self.epoch.members);
        let Decision { change, ballot, signatures } = decision;
        let (members, terms) = (next.members, Hash::of(&change));
        self.decisions.push((change, Charter { members, terms, ballot: ballot.0, signatures }));
        self.epoch = next;
        self.is_unseated |= change.leavers().contains(self.me);
        for (peer, reason) in change.leavers().iter().zip(change.leaving.iter().flatten()) {
            self.dropped_at[peer.index()] = now;
            notices.push(Notice::Dropped(peer, *reason));
            notices.extend(self.time_to_return::<G>(peer).map(|left| Notice::SeatKept(peer, left)));
        }
        notices.extend(change.resigned.iter().map(Notice::Resigned));
        notices.extend(change.claim.map(Notice::Claimed));
        notices.extend(change.joiners().without(self.me).iter().map(Notice::Admitted));
        notices.extend(is_fork.then_some(Notice::Seceded));
    }

    /// Records that the local player lost their seat by a restart.
    pub(crate) fn unseat(&mut self) {
        self.is_unseated = true;
    }

    /// Returns `true` once, when the local player's inputs count again at `head` after a return.
    pub(crate) fn take_reseated(&mut self, head: Frame) -> bool {
        head >= self.epoch.history[self.me.index()].active_from
            && std::mem::take(&mut self.is_unseated)
    }

    /// How much longer a dropped peer is kept out, even if it asks to come back.
    pub(crate) fn readmission_backoff(&self, peer: Peer, now: Duration) -> Duration {
        let history = self.epoch.history[peer.index()];
        let counted = match history.last_reason {
            Some(Reason::Slow | Reason::Diverged) => history.departures,
            _ => history.recent_departures.saturating_sub(FREE_RETURNS),
        };
        let backoff = counted
            .checked_sub(1)
            .map_or(Duration::ZERO, |earlier| READMISSION_BACKOFF * (1 << earlier.min(4)));
        (self.dropped_at[peer.index()] + backoff).saturating_sub(now)
    }

    /// Sends a peer the decisions that it lacks. A member that lacks only the last one holds up the
    /// match, so it gets that on every tick, as does a peer whose link has just come back. Any other
    /// peer gets them at the resend interval.
    pub(crate) fn send_decisions<G: Game>(&self, cx: &Context<G>, peer: Peer, io: &mut PacketIo) {
        let (known, number) = (cx.links.status(peer).epoch, self.epoch.number);
        let is_silent = cx.links.is_silent(peer);
        let is_urgent =
            !is_silent && known.checked_add(1) == Some(number) && self.epoch.members.contains(peer)
                || cx.links.has_returned(peer);
        let may_arrive = !is_silent || cx.now() < self.dropped_at[peer.index()] + DROP_RESEND_TIME;
        if !(is_urgent || may_arrive && cx.is_resend_due()) {
            return;
        }
        for epoch in (known..number).take(DECISIONS_AT_ONCE) {
            let (change, charter) = self.decisions[epoch as usize].clone();
            let decided = PaxosMessage::Decided(Decision::from_charter(change, charter));
            cx.send(io, peer, Message::Paxos(epoch, Box::new(decided)));
        }
    }

    /// How long a dropped player's seat is kept. `None` if only one rival is left, since the
    /// countdown to that rival's claim applies instead.
    fn time_to_return<G: Game>(&self, peer: Peer) -> Option<Duration> {
        let epoch = &self.epoch;
        let players = epoch.active_players(&epoch.cut.schedule);
        let is_away = (players - epoch.members).contains(peer) && epoch.is_eligible(peer);
        let frames = epoch.frames_to_forfeit(peer, epoch.frame())?;
        (is_away && (players & epoch.members).len() > 1 && G::surrender().is_some())
            .then(|| Duration::from_secs(frames.into()) / G::TICK_RATE)
    }
}
