//! The state that most components need to read, and the facts that follow from it.

use std::time::Duration;

use gemlock_core::{Checkpoint, Frame, Game, Identity, Peer, Peers, Seat, Setup, World};

use super::incarnation::Incarnations;
use super::liveness::Liveness;
use super::membership::Membership;
use super::pauses::Pauses;
use super::resignations::Resignations;
use super::result::ResultSigning;
use super::shutdown::Shutdown;
use crate::epoch::Epoch;
use crate::finality::Finality;
use crate::frame_sync::FrameSync;
use crate::link::Links;
use crate::message::{Message, Role};
use crate::pacing::Clock;
use crate::packet::{Outgoing, PacketIo};
use crate::paxos::VoteSigner;
use crate::timers::{QUIET_TIMEOUT, RESEND_INTERVAL, frames_in};

/// Components get it by shared reference only. The session alone changes its parts, through their
/// methods.
pub(crate) struct Context<G: Game> {
    pub(crate) setup: Setup,
    pub(crate) identity: Identity,
    pub(crate) me: Peer,
    pub(crate) clock: Clock,
    pub(crate) links: Links,
    pub(crate) sync: FrameSync<G>,
    pub(crate) finality: Finality,
    pub(crate) membership: Membership,
    pub(crate) incarnations: Incarnations,
    pub(crate) liveness: Liveness,
    pub(crate) pauses: Pauses,
    pub(crate) resignations: Resignations,
    pub(crate) result: ResultSigning,
    pub(crate) shutdown: Shutdown,
}

impl<G: Game> Context<G> {
    /// The time on which all timeouts run: the length of this peer's ticks so far.
    pub(crate) fn now(&self) -> Duration {
        self.links.now()
    }

    /// Whether this is a tick on which to resend the messages that are not urgent.
    pub(crate) fn is_resend_due(&self) -> bool {
        self.links.ticks().is_multiple_of(frames_in(RESEND_INTERVAL, G::TICK_RATE).max(1))
    }

    pub(crate) fn epoch(&self) -> &Epoch {
        self.membership.epoch()
    }

    pub(crate) fn members(&self) -> Peers {
        self.epoch().members
    }

    pub(crate) fn other_members(&self) -> Peers {
        self.members().without(self.me)
    }

    /// The members that can take part in this epoch, including this peer if it is one.
    pub(crate) fn reachable_members(&self) -> Peers {
        self.members() - self.links.unreachable()
    }

    pub(crate) fn reaches_majority(&self) -> bool {
        self.reachable_members().are_majority_of(self.members())
    }

    pub(crate) fn is_at_least_half(&self, peers: Peers) -> bool {
        peers.are_at_least_half_of(self.members())
    }

    /// Whether another member is reachable and has the match's state.
    pub(crate) fn reaches_member_with_state(&self) -> bool {
        self.reachable_members().without(self.me).iter().any(|peer| self.is_playing(peer))
    }

    /// Whether a remote peer last reported that it is a member and has the match's state.
    pub(crate) fn is_playing(&self, peer: Peer) -> bool {
        self.links.status(peer).role == Role::Playing
    }

    /// The same, and the report came from the incarnation that our epoch has as its member.
    pub(crate) fn is_playing_member(&self, peer: Peer) -> bool {
        self.is_playing(peer) && self.epoch().has_member(peer, self.links.status(peer).incarnation)
    }

    /// The other members that say they are playing, and are not quiet.
    pub(crate) fn playing_members(&self) -> Peers {
        self.links.received_within(QUIET_TIMEOUT).filter(|peer| self.is_playing_member(peer))
    }

    /// Whether this incarnation is a member. After a restart a peer still votes in the epoch, but
    /// is no member until it is admitted again.
    pub(crate) fn is_member(&self) -> bool {
        self.epoch().has_member(self.me, self.incarnations.own())
    }

    /// Whether this peer is a member and has the match's state.
    pub(crate) fn is_in_match(&self) -> bool {
        self.membership.has_state() && self.is_member()
    }

    /// Whether this peer is in the match, and neither the match nor the session has ended.
    pub(crate) fn is_running(&self) -> bool {
        self.is_in_match() && !self.sync.is_at_end() && !self.shutdown.has_ended()
    }

    /// The local player's seat, while its commands count.
    pub(crate) fn seat(&self) -> Option<Seat> {
        self.me.seat().filter(|&seat| self.is_in_match() && self.sync.plays(self.epoch(), seat))
    }

    /// The human players who are still in the game and have not announced a surrender.
    pub(crate) fn active_players(&self) -> Peers {
        self.epoch().active_players(self.sync.schedule()) - self.resignations.all()
    }

    /// Whether a peer is one of the [`active_players`](Self::active_players).
    pub(crate) fn is_active_player(&self, peer: Peer) -> bool {
        self.epoch().is_active_player(self.sync.schedule(), peer)
            && !self.resignations.all().contains(peer)
    }

    /// The peers that our clock is paced with: those whose turns the match waits for.
    pub(crate) fn pacing_peers(&self) -> Peers {
        let awaited = self.epoch().awaited(self.sync.schedule(), self.sync.head());
        if self.is_in_match() { awaited.without(self.me) } else { Peers::NONE }
    }

    pub(crate) fn world(&self) -> &World<G> {
        self.sync.timeline().world()
    }

    pub(crate) fn confirmed(&self) -> &Checkpoint {
        self.sync.timeline().confirmed()
    }

    /// The last final frame that has gone to the log.
    pub(crate) fn last_final(&self) -> Frame {
        self.finality.oldest().frame()
    }

    /// Whether the match's last frame is final, and has gone to the log.
    pub(crate) fn is_last_frame_final(&self) -> bool {
        self.membership.has_state()
            && self.sync.is_at_end()
            && self.last_final() == self.confirmed().frame
    }

    pub(crate) fn time_without_progress(&self) -> Duration {
        self.liveness.time_without_progress(self.now())
    }

    /// Whether the player has waited too long for the standings since the last frame.
    pub(crate) fn is_result_overdue(&self) -> bool {
        self.liveness.is_result_overdue(self.now())
    }

    pub(crate) fn vote_signer(&self) -> VoteSigner<'_> {
        let Self { setup, identity, me, .. } = self;
        VoteSigner { setup, identity, me: *me, epoch: self.epoch() }
    }

    /// Queues a message, with a detour through a third peer if the direct link may be down.
    pub(crate) fn send(&self, io: &mut PacketIo, to: Peer, message: Message) {
        io.send(Outgoing { to, via: self.links.detour_to(to), message });
    }
}
