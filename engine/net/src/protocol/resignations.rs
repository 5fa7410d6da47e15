//! Makes a surrender count even if its command never reaches a final frame.
//!
//! A peer announces its surrender in its status. If it is dropped before the command is final, or
//! the match is paused so that no command is sent, a view change surrenders for it. The peer also
//! stores the surrender, so a restart does not undo it.

use gemlock_core::{Command, Frame, Game, Peer, Peers};

use super::Context;
use crate::epoch::surrender;
use crate::input_queue::InputQueue;
use crate::message::{Resignation, Status};

pub(crate) struct Resignations {
    me: Peer,
    /// The local player's surrender, until it is final.
    own: Option<Resignation>,
    /// The other members that have announced a surrender.
    others: Peers,
}

impl Resignations {
    /// `has_resigned` is whether an earlier incarnation stored a surrender that was not final.
    pub(crate) fn new(me: Peer, has_resigned: bool) -> Self {
        Self { me, own: has_resigned.then_some(Resignation::Requested), others: Peers::NONE }
    }

    pub(crate) fn own(&self) -> Option<Resignation> {
        self.own
    }

    /// Every peer with a surrender under way, this one included.
    pub(crate) fn all(&self) -> Peers {
        if self.own.is_some() { self.others.with(self.me) } else { self.others }
    }

    /// Returns `true` if the local player's command starts a surrender, which must then be stored.
    pub(crate) fn on_submit<G: Game>(&mut self, command: Command) -> bool {
        let is_new = self.own.is_none() && Some(command) == surrender::<G>();
        if is_new {
            self.own = Some(Resignation::Submitted);
        }
        is_new
    }

    /// Takes in a member's newest status.
    pub(crate) fn on_status(&mut self, peer: Peer, status: Status) {
        if status.resignation().is_some() {
            self.others = self.others.with(peer);
        } else if status.ended().is_none() {
            // A surrender still counts if the peer's session ended while it waited for the vote.
            self.others = self.others.without(peer);
        }
    }

    pub(crate) fn forget(&mut self, dropped: Peers) {
        self.others = self.others - dropped;
    }

    /// Follows the local player's surrender, and returns `true` once it has taken effect. In a
    /// pause, the command leaves `queue` and becomes a request for a view change.
    pub(crate) fn tick<G: Game>(
        &mut self,
        queue: &mut InputQueue,
        is_paused: bool,
        is_in_game: bool,
        last_final: Frame,
    ) -> bool {
        let Some((own, command)) = self.own.zip(surrender::<G>()) else { return false };
        self.own = match own {
            Resignation::Submitted if is_paused && queue.cancel(command) => {
                Some(Resignation::Requested)
            }
            Resignation::Submitted if queue.is_settled_at(last_final) => None,
            Resignation::Requested if !is_in_game => None,
            _ => Some(own),
        };
        self.own.is_none()
    }

    /// The members that ask for a view change to surrender for them.
    pub(crate) fn requested<G: Game>(&self, cx: &Context<G>) -> Peers {
        let of =
            |peer| if peer == self.me { self.own } else { cx.links.status(peer).resignation() };
        let playing = cx.epoch().active_players(cx.sync.schedule()) & cx.members();
        (playing & self.all()).filter(|peer| of(peer) == Some(Resignation::Requested))
    }
}
