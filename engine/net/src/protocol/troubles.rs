//! Tells the local player who is slowing the match down, and whether by their link or their
//! machine. This is for display only: the failure detector decides who is dropped.

use std::time::Duration;

use gemlock_core::{Game, MAX_PEERS, Peer, Peers, prediction_window};

use super::Context;
use crate::message::Role;
use crate::notice::{Notice, NoticeQueue, Trouble};
use crate::timers::{LINK_RECOVERY_TIME, QUIET_TIMEOUT, SETTLING_TIME, STALLS_TO_REPORT};

#[derive(Default)]
pub(crate) struct Troubles {
    /// What the player was last told about each peer, this one included.
    reported: [Option<Trouble>; MAX_PEERS],
    /// When all our links were last slow at once.
    own_link_slow_at: Option<Duration>,
}

impl Troubles {
    pub(crate) fn of(&self, peer: Peer) -> Option<Trouble> {
        self.reported[peer.index()]
    }

    pub(crate) fn forget(&mut self, peers: Peers) {
        for peer in peers.iter() {
            self.reported[peer.index()] = None;
        }
    }

    /// Checks this peer's own link, before [`tick`](Self::tick). Returns `true` if it has just
    /// recovered, in which case the stalls that were counted against the others were not their
    /// fault.
    pub(crate) fn check_own_link<G: Game>(&mut self, cx: &Context<G>) -> bool {
        if are_all_links_slow(cx) {
            self.own_link_slow_at = Some(cx.now());
        }
        self.of(cx.me) == Some(Trouble::Link) && !self.is_own_link_slow(cx)
    }

    /// `outvoted` are the members that a desync, rather than slowness, keeps from playing.
    pub(crate) fn tick<G: Game>(
        &mut self,
        cx: &Context<G>,
        outvoted: Peers,
        notices: &mut NoticeQueue,
    ) {
        let is_own_link_slow = self.is_own_link_slow(cx);
        let mut blames_own_link = is_own_link_slow && self.of(cx.me) == Some(Trouble::Link);
        for peer in cx.other_members().iter() {
            let trouble = self.diagnose(cx, peer, outvoted);
            if is_own_link_slow && trouble.is_some_and(|trouble| trouble != Trouble::Machine) {
                blames_own_link = true;
            } else {
                self.report(cx, peer, trouble, notices);
            }
        }
        let machine = cx.clock.is_overloaded().then_some(Trouble::Machine);
        self.report(cx, cx.me, machine.or(blames_own_link.then_some(Trouble::Link)), notices);
    }

    fn is_own_link_slow<G: Game>(&self, cx: &Context<G>) -> bool {
        let is_reported = self.of(cx.me) == Some(Trouble::Link);
        let hold = if is_reported { LINK_RECOVERY_TIME } else { Duration::ZERO };
        self.own_link_slow_at.is_some_and(|at| cx.now() <= at + hold)
    }

    fn diagnose<G: Game>(&self, cx: &Context<G>, peer: Peer, outvoted: Peers) -> Option<Trouble> {
        let (status, reported) = (cx.links.status(peer), self.of(peer));
        let is_awaited = cx.pacing_peers().contains(peer);
        if !cx.links.received_within(QUIET_TIMEOUT).contains(peer) {
            let is_missed = is_awaited && !cx.links.is_supplied(peer);
            return (cx.now() >= QUIET_TIMEOUT && is_missed).then_some(Trouble::Silence);
        }
        let has_other_cause = status.role == Role::Faulty
            || status.ended().is_some()
            || cx.links.fork(peer).is_some()
            || outvoted.contains(peer);
        if has_other_cause {
            return reported;
        }
        // The thresholds are lower for a peer that is already reported, so the report does not
        // flicker.
        let window = prediction_window::<G>().max(24).cast_signed();
        let (stalls, frames) = match reported {
            Some(Trouble::Link | Trouble::Machine) => (Duration::from_nanos(1), window / 12),
            _ => (STALLS_TO_REPORT, window * 5 / 24),
        };
        let is_behind = is_awaited
            && cx.now() >= SETTLING_TIME
            && cx.links.advantage(peer).lead_frames() >= frames;
        // A machine that was late once remains the cause while it catches up.
        let is_machine = status.is_late || reported == Some(Trouble::Machine);
        let cause = if is_machine { Trouble::Machine } else { Trouble::Link };
        (is_behind || cx.links.stalls(peer) >= stalls).then_some(cause)
    }

    fn report<G: Game>(
        &mut self,
        cx: &Context<G>,
        peer: Peer,
        trouble: Option<Trouble>,
        notices: &mut NoticeQueue,
    ) {
        let before = std::mem::replace(&mut self.reported[peer.index()], trouble);
        if before == trouble {
            return;
        }
        if before == Some(Trouble::Silence) && !cx.links.is_silent(peer) {
            notices.push(Notice::Returned(peer));
        }
        match trouble {
            Some(Trouble::Link) if peer == cx.me => notices.push(Notice::PoorLink),
            Some(trouble) => notices.push(Notice::Trouble(peer, trouble)),
            None if before == Some(Trouble::Silence) => {}
            None => notices.push(Notice::Recovered(peer)),
        }
    }
}

/// A link is slow if our turns on it take half the window to be acknowledged.
/// It takes two other peers to tell which end of a slow link is at fault.
fn are_all_links_slow<G: Game>(cx: &Context<G>) -> bool {
    let (others, sent) = (cx.other_members(), cx.sync.stream(cx.me).end());
    let is_slow =
        |peer: Peer| sent - cx.links.acks(peer).acknowledged >= prediction_window::<G>() / 2;
    others.len() >= 2 && others.iter().all(is_slow) && !(others & cx.active_players()).is_empty()
}
