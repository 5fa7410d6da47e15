//! Datagrams in and out.

use std::time::Duration;

use gemlock_core::{Frame, Game, Peer};

use super::Session;
use crate::finality::MAX_BACKLOG;
use crate::message::{Exit, FrameOffset, Message, MismatchInfo, Progress, Role, Status};
use crate::packet::{Outgoing, PacketError};
use crate::schedule::SCHEDULE_DELAY_FRAMES;

/// No sound peer's stream reaches further beyond our confirmed frame.
const MAX_STREAM_LEAD: u32 = MAX_BACKLOG + 2 * SCHEDULE_DELAY_FRAMES;

impl<G: Game> Session<G> {
    /// Takes in a datagram. The transport vouches for its sender; the bytes may be anything.
    pub fn receive(&mut self, from: Peer, datagram: &[u8]) -> Result<(), PacketError> {
        self.io.remote_key(from)?;
        if !self.links.charge(from, datagram.len().min(crate::MAX_PACKET_BYTES)) {
            return Err(PacketError::Flood);
        }
        let Some((author, message)) = self.io.open(from, datagram)? else { return Ok(()) };
        match message {
            Message::Tick(status, progress) => {
                let is_newest = self.links.on_status(author, status, author == from);
                self.note_status(author, status, is_newest);
                let is_fellow = status.epoch == self.epoch.number
                    && self.epoch.has_member(author, status.incarnation)
                    && self.is_in_match();
                if let Some(progress) = progress.filter(|_| is_fellow) {
                    self.links[author].current.estranged_for = Duration::ZERO;
                    self.hear_progress(author, progress, is_newest)?;
                }
            }
            Message::Paxos(epoch, paxos) if epoch == self.epoch.number => {
                self.hear_vote(author, *paxos)
            }
            Message::Paxos(..) => {}
            Message::Request(wanted, frame) => self.serve(author, wanted, frame),
            Message::Evidence(peer, batch, signature) => {
                self.weigh_evidence(peer, &batch, &signature)
            }
            Message::SignedResult(verdict) => self.hear_verdict(*verdict),
            Message::Restart(peer, restart) => self.hear_restart(peer, restart),
        }
        Ok(())
    }

    /// Replaces the contents of `datagram` with the next one to send, and says whom it is for.
    pub fn poll_transmit(&mut self, datagram: &mut Vec<u8>) -> Option<Peer> {
        self.io.poll(&self.identity, datagram)
    }

    /// Alters or drops the messages that wait to be sent, as a modified client would.
    pub(crate) fn tamper(&mut self, mut alter: impl FnMut(Peer, &mut Message) -> bool) {
        let mut queue = std::mem::take(&mut self.io.queue);
        queue.retain_mut(|Outgoing { to, message, .. }| {
            let is_kept = alter(*to, message);
            if let Message::Tick(_, Some(progress)) = message {
                progress.signature = self.sign_run(&progress.batch);
            }
            is_kept
        });
        self.io.queue = queue;
    }

    pub(super) fn send(&mut self, to: Peer, message: Message) {
        self.io.send(Outgoing { to, via: self.links.detour_to(to), message });
    }

    pub(super) fn send_ticks(&mut self) {
        let status = Status {
            incarnation: self.incarnation,
            tick: self.ticks,
            epoch: self.epoch.number,
            role: self.role(),
            receives_from: self.links.received_directly(),
            suspects: self.watch.accused,
            is_late: self.clock.was_late(),
            exit: match self.end() {
                Some(_) => Some(Exit::Ended(self.closing.signers())),
                None => self.resignation.map(Exit::Resigning),
            },
        };
        for peer in self.links.others.iter() {
            let is_member = self.epoch.members.contains(peer);
            if is_member || !self.links.is_silent(peer) || self.is_reminder_due() {
                let progress = (is_member && self.is_in_match()).then(|| self.progress_for(peer));
                self.send(peer, Message::Tick(status, progress));
                self.send_restarts(peer);
            }
            self.send_decrees(peer);
        }
    }

    fn note_status(&mut self, peer: Peer, status: Status, is_newest: bool) {
        let link = &mut self.links[peer];
        link.has_older_run |=
            link.restart.is_some_and(|newest| status.incarnation < newest.incarnation);
        if is_newest && self.epoch.has_member(peer, status.incarnation) {
            // One who gives up waiting for the vote has given up the game all the same.
            link.has_resigned =
                status.resignation().is_some() || link.has_resigned && status.ended().is_some();
            self.links[peer].was_contender = self.active_players().contains(peer);
        }
    }

    fn role(&self) -> Role {
        match (self.is_member(), self.is_in_step) {
            (true, _) if self.is_unfit() && (self.asks_to_leave() || self.end().is_some()) => {
                Role::Faulty
            }
            (true, true) if self.asks_to_leave() && self.end().is_none() => Role::Leaving,
            (true, true) => Role::Playing,
            (true, false) => Role::Loading,
            (false, _) if self.asks_to_join() => Role::Joining,
            (false, _) => Role::Outside,
        }
    }

    fn progress_for(&self, peer: Peer) -> Progress {
        let link = &self.links[peer];
        let batch = self.play.streams[self.me.index()].batch_from(link.current.acknowledged);
        let (first_checked, checks) =
            self.finality.checks_for(link.current.confirmed, link.current.wanted);
        let near = |frame| FrameOffset::new(frame, &batch);
        let mismatch_info = MismatchInfo {
            wanted: self.finality.wanted_from(peer).map(near),
            audit: self.repairing.audit,
        };
        Progress {
            signature: self.sign_run(&batch),
            advantage: link.advantage.ours(),
            acknowledged: near(self.play.streams[peer.index()].end()),
            confirmed: near(self.finality.last_reported()),
            unproven: near(self.finality.unproven()),
            first_checked: near(first_checked),
            checks,
            mismatch_info: (mismatch_info != MismatchInfo::default()).then_some(mismatch_info),
            batch,
        }
    }

    fn hear_progress(
        &mut self,
        peer: Peer,
        progress: Progress,
        is_newest: bool,
    ) -> Result<(), PacketError> {
        let Progress {
            batch,
            signature,
            advantage,
            acknowledged,
            confirmed,
            unproven,
            first_checked,
            checks,
            mismatch_info,
        } = progress;
        let MismatchInfo { wanted, audit } = mismatch_info.unwrap_or_default();
        let has_new_turns = batch.end() > self.play.streams[peer.index()].end();
        let receipt = if has_new_turns { self.check_run(peer, &batch, signature)? } else { None };
        let limit =
            (self.confirmed().frame + MAX_STREAM_LEAD).min(Frame::LIMIT + SCHEDULE_DELAY_FRAMES);
        if self.play.streams[peer.index()].extend(&batch, limit) {
            self.receipts.keep(peer, &batch, receipt);
            let (head, active_from) =
                (self.play.head(), |peer: Peer| self.epoch.history[peer.index()].active_from);
            // A newcomer that is still catching up says nothing about the clocks.
            if head >= active_from(self.me) && batch.end() >= active_from(peer) {
                self.links[peer].advantage.observe(head, batch.end(), advantage);
            }
        }
        if self.hear_audit(peer, audit) {
            self.finality.on_checks(
                peer,
                first_checked.frame(&batch),
                &checks,
                unproven.frame(&batch),
            );
        }
        if is_newest {
            let current = &mut self.links[peer].current;
            current.acknowledged = acknowledged.frame(&batch);
            current.confirmed = confirmed.frame(&batch);
            current.wanted = wanted.map(|wanted| wanted.frame(&batch));
        }
        Ok(())
    }
}
