//! The ways out of a match, and serving those who have not found theirs.

use std::time::Duration;

use gemlock_core::{Frame, Game, Peer, Peers};

use super::Session;
use super::grounds::is_dispute;
use crate::Reason;
use crate::message::{Role, SignedResult};
use crate::notice::End;
use crate::timers::{
    ALL_SIGNATURES_TIMEOUT, CLOSE_LINGER, EVIDENCE_TIMEOUT, FORFEIT_TIME, LAST_COMMANDS_TIMEOUT,
    LEAVE_LINGER, LEAVE_TIMEOUT, LINGER_SILENCE_TIMEOUT, MAJORITY_SIGNATURES_TIMEOUT, PATIENCE,
    RESULT_LINGER,
};

#[derive(Default)]
pub(super) struct Closing {
    /// The result with the signatures so far, and when we learnt it.
    pub(super) verdict: Option<(SignedResult, Duration)>,
    leaving_since: Option<Duration>,
    pub(super) end: Option<End>,
    /// When we stop serving the others.
    deadline: Duration,
    pub(super) is_closed: bool,
}

impl Closing {
    pub(super) fn is_leaving(&self) -> bool {
        self.leaving_since.is_some()
    }

    pub(super) fn has_result(&self) -> bool {
        self.verdict.is_some()
    }

    /// The match's last frame, if it is known.
    pub(super) fn last_frame(&self) -> Option<Frame> {
        self.verdict.as_ref().map(|(verdict, _)| verdict.last.frame)
    }

    /// Whether a majority has signed the result, so that no vote is needed any more.
    pub(super) fn is_settled(&self, members: Peers) -> bool {
        self.signers().are_majority_of(members)
    }

    pub(super) fn signers(&self) -> Peers {
        self.verdict.as_ref().map_or(Peers::NONE, |(verdict, _)| verdict.signers())
    }
}

impl<G: Game> Session<G> {
    /// Leaves the match. The session plays on until the others have agreed on the frame, so that
    /// they see no pause, and closes within five seconds.
    ///
    /// After its end, it stops keeping the result for those who are away, and closes once it has
    /// served those that it hears.
    pub fn leave(&mut self) {
        self.closing.leaving_since.get_or_insert(self.links.now);
    }

    /// After a result: the players who lack it, were still in the game when they lost touch, and so
    /// are likely to come back for it.
    pub fn untold(&self) -> Peers {
        let recent = self.links.received_within(FORFEIT_TIME) & self.unfinished();
        let is_serving = matches!(self.end(), Some(End::Agreed { .. })) && !self.closing.is_closed;
        recent.filter(|peer| is_serving && self.links[peer].was_contender && !self.has_left(peer))
    }

    /// Whether a peer went by its own wish, and has not been started again since.
    fn has_left(&self, peer: Peer) -> bool {
        let standing = self.epoch.history[peer.index()];
        !self.epoch.members.contains(peer)
            && standing.last_reason == Some(Reason::Left)
            && standing.incarnation == self.links[peer].status.incarnation
    }

    /// Whether we are leaving or have ended because our own state is wrong.
    pub(super) fn is_unfit(&self) -> bool {
        let is_ours =
            |end: &End| matches!(end, End::Desync(d) if d.outvoted == Peers::only(self.me));
        self.repairing.last_straw.is_some() || self.end().is_some_and(is_ours)
    }

    pub(super) fn departure(&self) -> End {
        self.repairing.last_straw.map_or(End::Left, End::Desync)
    }

    /// A surrender just before leaving must not be cut off, so our commands become final first.
    pub(super) fn asks_to_leave(&self) -> bool {
        let last_final = self.finality.oldest().frame();
        let is_settled = self
            .seat()
            .is_none_or(|seat| self.play.input_queues[seat.index()].is_settled_at(last_final));
        let since = self.closing.leaving_since.filter(|_| !self.closing.has_result());
        let is_settled = is_settled && !self.has_resigned(self.me);
        since.is_some_and(|since| is_settled || self.links.now >= since + LAST_COMMANDS_TIMEOUT)
    }

    /// The members that keep the last frame from being final.
    pub(super) fn awaited_at_the_end(&self) -> Peers {
        let is_waiting =
            self.is_in_match() && self.play.playback.is_at_end() && !self.finality.is_frozen();
        if is_waiting && !self.closing.has_result() {
            self.finality.awaited_on(self.confirmed().frame)
        } else {
            Peers::NONE
        }
    }

    /// Whether others may be kept from signing. A cut at the last frame makes it final for all.
    pub(super) fn lacks_signatures(&self) -> bool {
        self.closing.verdict.as_ref().is_some_and(|(verdict, since)| {
            self.epoch.frame() < verdict.last.frame
                && self.links.now >= *since + ALL_SIGNATURES_TIMEOUT
        })
    }

    pub(super) fn approach_the_end(&mut self) {
        self.sign_result();
        if self.is_reminder_due() {
            self.spread_verdict();
        }
        if self.end().is_some() {
            return self.serve_the_rest();
        }
        if let Some(end) = self.agreed_end().or_else(|| self.other_end()) {
            self.close(end);
        }
    }

    pub(super) fn close(&mut self, end: End) {
        if self.end().is_none() {
            let service = match end {
                _ if self.links.others.is_empty() => Duration::ZERO,
                End::Agreed { .. } => RESULT_LINGER,
                End::Desync(_) => LEAVE_LINGER,
                _ => Duration::ZERO,
            };
            self.closing.deadline = self.links.now + service;
            self.closing.is_closed = service.is_zero();
            self.closing.end = Some(end);
        }
    }

    /// The peers that are not known to have ended.
    fn unfinished(&self) -> Peers {
        self.links.others.filter(|peer| self.links[peer].status.ended().is_none())
    }

    fn agreed_end(&self) -> Option<End> {
        let ((verdict, since), members) = (self.closing.verdict.as_ref()?, self.epoch.members);
        let wait = match self.closing.signers() {
            signers if (members - signers).is_empty() => Duration::ZERO,
            signers if signers.are_majority_of(members) => ALL_SIGNATURES_TIMEOUT,
            _ => MAJORITY_SIGNATURES_TIMEOUT,
        };
        // Our signature may be that of an earlier run of the program, which had what this one lacks.
        let is_ready =
            self.has_played_out() && *self.confirmed() == verdict.last && self.archive.is_whole();
        let has_waited = self.links.now >= *since + wait || self.is_result_due();
        (is_ready && has_waited).then(|| self.agreement())?
    }

    fn other_end(&self) -> Option<End> {
        let now = self.links.now;
        if let Some(since) = self.closing.leaving_since {
            let stayers = (self.other_members() - self.links.silent()).filter(|peer| {
                !matches!(self.links[peer].status.role, Role::Leaving | Role::Faulty)
            });
            let is_needed = self.closing.has_result() || self.is_in_match() && !stayers.is_empty();
            return (!is_needed || now >= since + LEAVE_TIMEOUT).then(|| self.departure());
        }
        if let Some((desync, since)) = self.watch.desync
            && desync.outvoted == self.epoch.members
            && (!is_dispute(&desync) || self.epoch.signs_inputs && now >= since + EVIDENCE_TIMEOUT)
            // The frames on which all agree belong in the replay, which takes none after the end.
            && (self.finality.oldest().frame() + 1 >= desync.frame || now >= since + EVIDENCE_TIMEOUT)
            && !self.has_convict()
        {
            return Some(End::Desync(desync));
        }
        let is_hopeless = match &self.closing.verdict {
            Some((_, since)) => now >= *since + PATIENCE,
            None => self.time_without_progress() >= PATIENCE && !self.awaits_a_claim(),
        };
        let accused = self.other_members() & self.watch.accused;
        is_hopeless.then(|| End::Abandoned {
            awaited: if accused.is_empty() { self.other_members() } else { accused },
        })
    }

    /// A player who can claim the win may wait for their rival as long as they like.
    fn awaits_a_claim(&self) -> bool {
        self.possible_claim().is_some() && !self.has_overslept()
    }

    fn serve_the_rest(&mut self) {
        let (now, mut needy) = (self.links.now, self.lacking_signatures());
        if self.closing.is_leaving() || !self.closing.has_result() {
            needy = (self.unfinished() & self.links.received_within(LINGER_SILENCE_TIMEOUT))
                .filter(|peer| !self.has_left(peer));
            self.closing.deadline = self.closing.deadline.min(now + LEAVE_LINGER);
        }
        if needy.is_empty() {
            self.closing.deadline = self.closing.deadline.min(now + CLOSE_LINGER);
        }
        self.closing.is_closed |= now >= self.closing.deadline;
    }
}
