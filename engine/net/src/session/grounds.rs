//! Watches the other peers: whether the match moves, who should go, and who may come back.

use std::time::Duration;

use gemlock_core::{Frame, Game, MAX_PEERS, Peer, Peers};

use super::Session;
use super::quorum::Prospect;
use crate::message::{Role, Status};
use crate::notice::Notice;
use crate::paxos::Proposal;
use crate::timers::{
    EVIDENCE_TIMEOUT, OUTAGE_GRACE, QUIET_TIMEOUT, READMISSION_BACKOFF, RESULT_TIMEOUT,
    STALLS_TO_SUSPECT, SUSPICION_TIMEOUT,
};
use crate::{Cause, Desync, Reason};

/// A peer whose checks trail ours by so many frames is accused, well before the backlog is full
/// and stalls the match.
const MAX_TRAIL_FRAMES: u32 = 180;

/// A peer that merely lost its link is let back in at once so many times.
const FREE_RETURNS: u32 = 4;

#[derive(Default)]
pub(super) struct Watch {
    pub(super) accused: Peers,
    /// This epoch's desync, and when it was found.
    pub(super) desync: Option<(Desync, Duration)>,
    /// Since when there have been grounds for a vote.
    pub(super) grounds_since: Option<Duration>,
    pub(super) prospect: Prospect,
    /// When a frame last became final, or the match had a good reason to stand still.
    pub(super) progress: Duration,
    /// Since when we have had the last frame.
    at_end_since: Option<Duration>,
    /// When all our links were last slow.
    pub(super) poor_link_at: Option<Duration>,
    /// When we last played a frame.
    moved_at: Duration,
    last_final: Frame,
    /// Whether those that we cannot reach keep the match from going on.
    pub(super) is_cut_off: bool,
    /// Since when we have accused a member that we hear.
    accusing_since: Option<Duration>,
    /// Whether the player was told that we are out, and not yet that we are back.
    pub(super) is_unseated: bool,
}

impl<G: Game> Session<G> {
    pub(super) fn watch(&mut self, has_moved: bool) {
        if has_moved {
            self.watch.moved_at = self.links.now;
        }
        let is_at_end = self.is_in_step && self.play.playback.is_at_end();
        self.watch.at_end_since =
            is_at_end.then(|| self.watch.at_end_since.unwrap_or(self.links.now));
        self.watch_estrangement();
        self.watch_progress();
        let lasting = self.lasting_desync().filter(|_| self.is_in_match());
        // A repair that comes late still counts.
        self.watch
            .desync
            .take_if(|(known, _)| known.cause == Cause::State && Some(*known) != lasting);
        if let Some(desync) = lasting.filter(|_| self.watch.desync.is_none()) {
            self.watch.desync = Some((desync, self.links.now));
            self.notify(Notice::Desync(desync));
        }
        self.watch.accused = self.links.others.filter(|peer| self.charge_against(peer).is_some());
        let is_accusing =
            !(self.watch.accused & (self.epoch.members - self.links.silent())).is_empty();
        self.watch.accusing_since =
            is_accusing.then(|| self.watch.accusing_since.unwrap_or(self.links.now));
        if self.is_in_match() && !self.play.playback.is_at_end() && self.end().is_none() {
            self.name_troubles();
        }
        self.watch_prospect();
        let active_from = self.epoch.history[self.me.index()].active_from;
        if self.watch.is_unseated && self.is_in_match() && self.play.head() >= active_from {
            self.watch.is_unseated = false;
            self.notify(Notice::Seated);
        }
    }

    pub(super) fn note_progress(&mut self) {
        self.watch.progress = self.links.now;
    }

    pub(super) fn time_without_progress(&self) -> Duration {
        self.links.now - self.watch.progress
    }

    /// Whether the player has waited for the standings for as long as they should.
    pub(super) fn is_result_due(&self) -> bool {
        self.watch.at_end_since.is_some_and(|since| self.links.now >= since + RESULT_TIMEOUT)
    }

    pub(super) fn is_standing_still(&self) -> bool {
        self.links.now >= self.watch.moved_at + QUIET_TIMEOUT && !self.pausing.is_within_budget()
    }

    /// Who should go, and why.
    pub(super) fn departures(&self) -> [Option<Reason>; MAX_PEERS] {
        std::array::from_fn(|peer| {
            let peer = Some(Peer(peer as u8)).filter(|&p| self.other_members().contains(p))?;
            let accusers = self.accusers(peer);
            let is_carried = accusers.contains(self.me) && self.may_drop(peer, accusers);
            self.own_wish(peer)
                .or_else(|| is_carried.then(|| self.charge_against(peer).unwrap_or(Reason::Slow)))
        })
    }

    /// Who may come in, with their lives, if these members stay.
    pub(super) fn arrivals(&self, stayers: Peers) -> [Option<u32>; MAX_PEERS] {
        std::array::from_fn(|peer| {
            let peer =
                Some(Peer(peer as u8)).filter(|&p| (self.links.others - stayers).contains(p))?;
            let status = self.links.status_in(peer, self.epoch.number)?;
            // A deaf member accuses everyone, us included, so its word says nothing of this peer.
            let objectors = (self.accusers(peer) & stayers) - self.accusers(self.me);
            let is_welcome = status.role == Role::Joining
                && self.epoch.is_eligible(peer)
                && (status.suspects & stayers).is_empty()
                && objectors.len() < 2
                && self.penalty_left(peer).is_zero();
            is_welcome.then_some(status.incarnation)
        })
    }

    /// Whether the members have different inputs, and do not sign them yet.
    pub(super) fn has_dispute(&self) -> bool {
        !self.epoch.signs_inputs && self.watch.desync.is_some_and(|(d, _)| is_dispute(&d))
    }

    /// Whether all that a motion claims is so, as far as we can know.
    pub(super) fn has_checked(
        &self,
        Proposal { change, author: (author, _), .. }: &Proposal,
    ) -> bool {
        let ours = self.finality.get(change.cut.checkpoint.frame);
        let may_go = |peer: Peer| match change.leaving[peer.index()] {
            Some(Reason::Left) if peer == self.me => self.closing.is_leaving(),
            Some(Reason::Restarted) if peer == self.me => !self.is_member(),
            reason @ Some(Reason::Left | Reason::Restarted) => self.own_wish(peer) == reason,
            Some(Reason::Diverged) if peer == self.me && self.is_unfit() => true,
            reason @ Some(Reason::Diverged) if self.own_wish(peer) == reason => true,
            Some(Reason::Equivocated) => self.links[peer].has_equivocated,
            _ if change.claim.is_some() && self.watch.accused.contains(peer) => true,
            _ => self.may_drop(peer, self.accusers(peer)),
        };
        let may_come = |peer: Peer| {
            let status = self.links.status_in(peer, self.epoch.number);
            let may_ask = !self.is_in_match() || self.penalty_left(peer).is_zero();
            let asking = status
                .filter(|status| may_ask && status.role == Role::Joining)
                .map(|s| s.incarnation);
            change.joining[peer.index()]
                == if peer == self.me { Some(self.incarnation) } else { asking }
        };
        // Without a state we take the cut on the author's word, but only if nobody else could check it.
        let could_check = (self.other_members() - change.leavers() - self.links.silent())
            .without(*author)
            .filter(|peer| {
                let Status { role, receives_from, suspects, .. } = self.links[peer].status;
                role == Role::Playing
                    && (receives_from.contains(*author) || !suspects.contains(*author))
            });
        let has_cut = if self.is_in_match() {
            ours.is_some_and(|ours| ours.cut == change.cut)
        } else {
            could_check.is_empty()
        };
        let is_claim_sound = change.claim.is_none_or(|claim| {
            claim.by == *author && (self.backs_claim(change) || self.trusts_its_half())
        });
        has_cut
            && is_claim_sound
            && change.resigned.iter().all(|peer| self.has_resigned(peer))
            && change.leavers().iter().all(may_go)
            && change.joiners().iter().all(may_come)
    }

    fn may_drop(&self, peer: Peer, accusers: Peers) -> bool {
        let is_deferred = matches!(self.watch.prospect, Prospect::Defer(_))
            && self.active_players().contains(peer);
        self.is_quorum(accusers) && !is_deferred
            || self.trusts_its_half() && (self.side() - accusers).is_empty()
    }

    /// A peer that would only stall the match again stays out.
    pub(super) fn asks_to_join(&self) -> bool {
        self.end().is_none()
            && !self.clock.is_overloaded()
            && !self.closing.is_leaving()
            && !self.closing.has_result()
    }

    /// Whether a member is proved to have lied, so that a dispute has its explanation.
    pub(super) fn has_convict(&self) -> bool {
        self.other_members().iter().any(|peer| self.links[peer].has_equivocated)
    }

    /// Why we would drop a peer, or not admit it.
    fn charge_against(&self, peer: Peer) -> Option<Reason> {
        let link = &self.links[peer];
        let is_outvoted = self.watch.desync.is_some_and(|(desync, since)| {
            let has_had_its_say = self.epoch.signs_inputs
                && self.links.now >= since + EVIDENCE_TIMEOUT
                && !self.has_convict();
            desync.outvoted.contains(peer)
                && !desync.outvoted.contains(self.me)
                && (!is_dispute(&desync) || has_had_its_say)
        });
        let long_ago = self.confirmed().frame.0.checked_sub(MAX_TRAIL_FRAMES).map(Frame);
        let is_trailing = self.is_in_match()
            && !self.finality.is_frozen()
            // Nobody can prove a frame while a member is missing.
            && (self.other_members() & self.links.unreachable()).is_empty()
            && long_ago.is_some_and(|frame| self.finality.awaited_on(frame).contains(peer));
        let is_member = self.epoch.members.contains(peer);
        // It is heard, so it seems to make a majority, but it can take part in no vote.
        let is_deaf =
            link.status.receives_from.is_empty() && self.time_without_progress() >= OUTAGE_GRACE;
        let withholds_result = self.is_result_due() && !self.closing.has_result();
        let charges = [
            (link.has_equivocated, Reason::Equivocated),
            (self.links.unreachable().contains(peer) || is_member && is_deaf, Reason::Silent),
            (is_outvoted, Reason::Diverged),
            (is_trailing || link.stalls >= STALLS_TO_SUSPECT, Reason::Slow),
            (is_member && (withholds_result || self.absences.is_overdue(peer)), Reason::Slow),
        ];
        charges.into_iter().find_map(|(holds, reason)| holds.then_some(reason))
    }

    /// The members that accuse a peer, ourselves included.
    ///
    /// A peer that starves some of the others of its turns is accused by those, and they by the rest,
    /// so that nobody has a majority against them. In such an impasse, whoever is held up by a
    /// peer's victim counts as its accuser too.
    fn accusers(&self, accused: Peer) -> Peers {
        let members = self.epoch.members;
        let accused_by = |peer| match self.links.status_in(peer, self.epoch.number) {
            _ if peer == self.me => self.watch.accused,
            status => status.map_or(Peers::NONE, |status| status.suspects),
        };
        let first_hand = members.filter(|peer| accused_by(peer).contains(accused));
        if self.watch.accusing_since.is_none_or(|since| self.links.now < since + SUSPICION_TIMEOUT)
        {
            return first_hand;
        }
        let victims = first_hand.filter(|peer| (accused_by(peer) & members).len() == 1);
        first_hand
            | members.without(accused).filter(|peer| !(accused_by(peer) & victims).is_empty())
    }

    /// A member needs no accusers to go if it says so itself.
    fn own_wish(&self, peer: Peer) -> Option<Reason> {
        let status = self.links[peer].status;
        match (self.epoch.has_member(peer, status.incarnation), status.role) {
            (true, Role::Leaving) => Some(Reason::Left),
            (true, Role::Faulty) => Some(Reason::Diverged),
            (false, Role::Joining)
                if status.incarnation > self.epoch.history[peer.index()].incarnation =>
            {
                // It knocks at once, and is given the time to learn the epoch and find the others.
                let is_ready =
                    (status.suspects & (self.epoch.members - self.watch.accused)).is_empty();
                (status.epoch == self.epoch.number && is_ready).then_some(Reason::Restarted)
            }
            _ => None,
        }
    }

    /// How much longer a peer that was dropped stays out, even if it asks to come back.
    pub(super) fn penalty_left(&self, peer: Peer) -> Duration {
        let standing = self.epoch.history[peer.index()];
        let offences = match standing.last_reason {
            Some(Reason::Slow | Reason::Diverged) => standing.departures,
            _ => standing.departures.saturating_sub(FREE_RETURNS),
        };
        let penalty = offences
            .checked_sub(1)
            .map_or(Duration::ZERO, |earlier| READMISSION_BACKOFF * (1 << earlier.min(4)));
        (self.links[peer].dropped_at + penalty).saturating_sub(self.links.now)
    }

    /// A member that has seceded in an epoch that we have left can show us no decree that fits.
    fn watch_estrangement(&mut self) {
        let is_watching = self.is_in_match() && !self.closing.has_result();
        for peer in self.other_members().iter() {
            let status = self.links[peer].status;
            let claims_to_play = status.role == Role::Playing
                && self.epoch.has_member(peer, status.incarnation)
                && self.links.received_within(QUIET_TIMEOUT).contains(peer);
            let time = &mut self.links[peer].current.estranged_for;
            *time = match is_watching && claims_to_play {
                true => *time + self.clock.period(),
                false => Duration::ZERO,
            };
        }
    }

    fn reaches_majority(&self) -> bool {
        (self.epoch.members - self.links.unreachable()).are_majority_of(self.epoch.members)
    }

    fn watch_progress(&mut self) {
        let reachable = self.reaches_majority();
        let last_final = self.finality.oldest().frame();
        let has_moved = match self.is_member() {
            true => {
                last_final > self.watch.last_final || reachable && self.pausing.is_within_budget()
            }
            // Peers that were all restarted hear each other well, and have nothing to go on from.
            false => (self.other_members() - self.links.silent())
                .iter()
                .any(|peer| self.links[peer].status.role == Role::Playing),
        };
        if has_moved {
            self.note_progress();
        }
        self.watch.last_final = last_final;
    }

    fn watch_prospect(&mut self) {
        let prospect = self.assess_prospect();
        if prospect == Prospect::Stranded && self.watch.prospect != Prospect::Stranded {
            self.notify(Notice::Outnumbered);
        }
        self.watch.prospect = prospect;
        let lacks_contenders = matches!(prospect, Prospect::Defer(_))
            && ((self.active_players() & self.epoch.members) - self.links.unreachable()).is_empty();
        self.watch.is_cut_off = self.is_in_match()
            && !self.closing.has_result()
            && (lacks_contenders || !self.reaches_majority());
    }
}

/// Whether sending the inputs again could mend a desync. At frame 0 it is the setups that differ.
pub(super) fn is_dispute(desync: &Desync) -> bool {
    desync.cause == Cause::Inputs && desync.frame > Frame(0)
}
