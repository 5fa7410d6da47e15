//! Moves on to the next epoch, and tells those who have not.

use std::time::Duration;

use gemlock_core::replay::Charter;
use gemlock_core::{Game, Hash, MatchRecord, Peer, Peers};

use super::Session;
use super::quorum::Prospect;
use super::signing::Consent;
use crate::epoch::{Cut, Epoch, ViewChange};
use crate::link::Current;
use crate::message::{Decision, Message, PaxosMessage};
use crate::notice::{End, Notice};
use crate::pacing::Advantage;
use crate::paxos::Ballot;
use crate::timers::DROP_RESEND_TIME;
use crate::turn::TurnStream;
use crate::{Cause, Desync, Reason};

/// The most decrees that are sent to a peer at a time.
const DECREES_AT_ONCE: usize = 4;

impl<G: Game> Session<G> {
    pub(super) fn hear_decree(&mut self, from: Peer, decision: Decision) {
        let Decision { change, ballot, signatures } = &decision;
        let Some(voters) = self.signer().voters(change, *ballot, signatures) else { return };
        if voters.are_majority_of(self.epoch.members) || self.is_own_secession(change, voters) {
            self.enact(decision);
        } else if !voters.is_empty() {
            self.links[from].current.fork = Some(Box::new(decision));
        }
    }

    /// Sends a peer the decrees that it lacks: the last one on every tick while it is a member and
    /// the match waits for it, and otherwise now and then.
    pub(super) fn send_decrees(&mut self, peer: Peer) {
        let (link, number) = (&self.links[peer], self.epoch.number);
        let known = link.status.epoch;
        let is_silent = self.links.is_silent(peer);
        let is_urgent =
            !is_silent && known.checked_add(1) == Some(number) && self.epoch.members.contains(peer);
        let is_worth_it = !is_silent || self.links.now < link.dropped_at + DROP_RESEND_TIME;
        if !(is_urgent || is_worth_it && self.is_reminder_due()) {
            return;
        }
        for epoch in (known..number).take(DECREES_AT_ONCE) {
            let (change, Charter { ballot, signatures, .. }) = self.decrees[epoch as usize].clone();
            let decision = Decision { change, ballot: Ballot(ballot), signatures };
            self.send(peer, Message::Paxos(epoch, Box::new(PaxosMessage::Decided(decision))));
        }
    }

    /// Starts the epoch of a decree whose votes have been checked.
    pub(super) fn enact(&mut self, Decision { change, ballot, signatures }: Decision) {
        let Some(next) = self.epoch.next(&change) else { return };
        let voters: Peers = signatures.iter().map(|&(voter, _)| voter).collect();
        let is_secession = !voters.are_majority_of(self.epoch.members);
        if is_secession {
            self.first_secession.get_or_insert((self.epoch.number, self.epoch.members));
            if self.vote.acceptor.has_accepted_other_than(&change) {
                self.signer.limit(Consent::Nothing);
            }
        }
        let charter = Charter {
            members: next.members,
            terms: Hash::of(&change),
            ballot: ballot.0,
            signatures,
        };
        self.decrees.push((change, charter));
        self.open_cases();
        self.vote = self.vote.next(&change, ballot, self.links.now);
        self.open_records(&next);
        self.epoch = next;
        self.renew_links(&change);
        self.announce(&change, is_secession);
        if change.leavers().contains(self.me) {
            self.play.withdraw(self.epoch.frame());
        }
        let progress = self.watch.progress;
        // A peer that was away may learn the result before the epochs that led to it.
        if self.closing.last_frame().is_none_or(|last| last <= self.epoch.frame()) {
            self.go_to(self.epoch.cut);
        }
        // A vote that leaves out nobody who is missing does not start the wait for them afresh.
        if is_secession
            && self.is_member()
            && !(self.epoch.members & self.links.silent()).is_empty()
        {
            self.watch.progress = progress;
        }
        match change.leaving[self.me.index()] {
            Some(Reason::Equivocated) => self.close(End::Expelled),
            _ if self.closing.is_leaving() && !self.is_member() => self.close(self.departure()),
            _ => {}
        }
    }

    /// Makes a frame that a majority has chosen our last final one. If we do not have it, we fall
    /// out of step until we have fetched it.
    pub(super) fn go_to(&mut self, cut: Cut) {
        let frame = cut.checkpoint.frame;
        self.hand_out();
        let is_ours =
            self.finality.get(frame).is_some_and(|ours| ours.cut.checkpoint == cut.checkpoint);
        if is_ours {
            self.finality.force_final(frame);
            self.hand_out();
        } else if self.is_in_step && self.finality.get(frame).is_some() {
            self.open_case(frame);
        } else if self.finality.oldest().frame() > frame {
            // Only a majority that was lied to takes back a final frame.
            let outvoted = Peers::only(self.me);
            self.close(End::Desync(Desync { frame, outvoted, cause: Cause::Inputs }));
        }
        self.finality.restart(self.epoch.members, is_ours.then_some(cut), None);
        self.is_in_step = is_ours;
        self.fetching.aim_at(cut, is_ours.then(|| self.finality.oldest().image.clone()));
        self.note_progress();
        self.watch.desync = None;
        if is_ours {
            self.take_up_play();
        }
    }

    /// Plays on from the last final frame.
    pub(super) fn take_up_play(&mut self) {
        self.hand_out();
        if self.vote.has_begun() {
            self.finality.freeze();
        }
        let is_playing = self.is_member();
        self.play.restart(&self.epoch, &mut self.finality, is_playing);
    }

    /// Several epochs may start at one frame, and then its step records them all.
    fn open_records(&mut self, next: &Epoch) {
        let records = &mut self.play.opening_records;
        if next.frame() > self.epoch.frame() {
            records.clear();
        }
        records.push(MatchRecord::Membership {
            epoch: next.number,
            peers: next.members.iter().collect(),
        });
    }

    fn renew_links(&mut self, change: &ViewChange) {
        let (cut, changed) = (self.epoch.frame(), change.leavers() | change.joiners());
        for peer in self.links.others.iter() {
            let link = &mut self.links[peer];
            link.current = Current::at(cut);
            if changed.contains(peer) || changed.contains(self.me) {
                (link.advantage, link.trouble, link.stalls) =
                    (Advantage::default(), None, Duration::ZERO);
            }
            if change.leavers().contains(peer) {
                link.has_resigned = false;
                self.links[peer].dropped_at = self.links.now;
            }
            if changed.contains(peer) || change.is_dispute {
                self.play.streams[peer.index()] = TurnStream::starting_at(cut);
                self.receipts.forget(peer);
            }
        }
        if change.leavers().contains(self.me) {
            self.links[self.me].dropped_at = self.links.now;
            self.links[self.me].trouble = None;
        }
        self.watch.grounds_since = None;
        self.watch.prospect = Prospect::Majority;
        self.repairing.audit = None;
        self.watch.accused = self.links.silent();
    }

    /// How long the seat of a player who is out of the epoch is kept. With one rival left, the
    /// countdown to a claim says that instead.
    fn time_to_return(&self, peer: Peer) -> Option<Duration> {
        let active_players = self.epoch.active_players(&self.epoch.cut.schedule);
        let is_away =
            (active_players - self.epoch.members).contains(peer) && self.epoch.is_eligible(peer);
        let frames = self.epoch.frames_to_forfeit(peer, self.epoch.frame())?;
        (is_away && (active_players & self.epoch.members).len() > 1 && G::surrender().is_some())
            .then(|| Duration::from_secs(frames.into()) / G::TICK_RATE)
    }

    fn announce(&mut self, change: &ViewChange, is_secession: bool) {
        for (peer, reason) in change.leavers().iter().zip(change.leaving.iter().flatten()) {
            self.notify(Notice::Dropped(peer, *reason));
            if let Some(left) = self.time_to_return(peer) {
                self.notify(Notice::SeatKept(peer, left));
            }
        }
        for peer in change.resigned.iter() {
            self.notify(Notice::Resigned(peer));
        }
        if let Some(claim) = change.claim {
            self.notify(Notice::Claimed(claim));
        }
        change
            .joiners()
            .without(self.me)
            .iter()
            .for_each(|peer| self.notify(Notice::Admitted(peer)));
        self.watch.is_unseated |= change.leavers().contains(self.me);
        if is_secession {
            self.notify(Notice::Seceded);
        }
    }
}
