//! Datagrams in and out.

use std::time::Duration;

use gemlock_core::{Frame, Game, Peer};

use super::Session;
use crate::agenda::NOTICE_FRAMES;
use crate::finality::MAX_BACKLOG;
use crate::message::{Inquiry, Message, Near, Parting, Progress, Role, Status};
use crate::packet::{Letter, PacketError};

/// No sound peer's stream reaches further beyond our confirmed frame.
const MAX_STREAM_LEAD: u32 = MAX_BACKLOG + 2 * NOTICE_FRAMES;

impl<G: Game> Session<G> {
    /// Takes in a datagram. The transport vouches for its sender; the bytes may be anything.
    pub fn receive(&mut self, from: Peer, datagram: &[u8]) -> Result<(), PacketError> {
        self.post.remote_key(from)?;
        if !self.links.charge(from, datagram.len().min(crate::MAX_PACKET_BYTES)) {
            return Err(PacketError::Flood);
        }
        let Some((author, message)) = self.post.open(from, datagram)? else { return Ok(()) };
        match message {
            Message::Tick(status, progress) => {
                let is_newest = self.links.hear(author, status, author == from);
                self.note_status(author, status, is_newest);
                let is_fellow = status.epoch == self.epoch.number
                    && self.epoch.has_member(author, status.life)
                    && self.is_in_match();
                if let Some(progress) = progress.filter(|_| is_fellow) {
                    self.links[author].current.estranged_for = Duration::ZERO;
                    self.hear_progress(author, progress, is_newest)?;
                }
            }
            Message::Vote(epoch, voting) if epoch == self.epoch.number => {
                self.hear_vote(author, *voting)
            }
            Message::Vote(..) => {}
            Message::Ask(wanted, frame) => self.serve(author, wanted, frame),
            Message::Evidence(peer, run, signature) => self.weigh_evidence(peer, &run, &signature),
            Message::Verdict(verdict) => self.hear_verdict(*verdict),
            Message::Restart(peer, restart) => self.hear_restart(peer, restart),
        }
        Ok(())
    }

    /// Replaces the contents of `datagram` with the next one to send, and says whom it is for.
    pub fn poll_transmit(&mut self, datagram: &mut Vec<u8>) -> Option<Peer> {
        self.post.poll(&self.identity, datagram)
    }

    /// Alters or drops the messages that wait to be sent, as a modified client would.
    pub(crate) fn tamper(&mut self, mut alter: impl FnMut(Peer, &mut Message) -> bool) {
        let mut letters = std::mem::take(&mut self.post.letters);
        letters.retain_mut(|Letter { to, message, .. }| {
            let is_kept = alter(*to, message);
            if let Message::Tick(_, Some(progress)) = message {
                progress.signature = self.sign_run(&progress.run);
            }
            is_kept
        });
        self.post.letters = letters;
    }

    pub(super) fn send(&mut self, to: Peer, message: Message) {
        self.post.send(Letter { to, via: self.links.detour_to(to), message });
    }

    pub(super) fn send_ticks(&mut self) {
        let status = Status {
            life: self.life,
            tick: self.ticks,
            epoch: self.epoch.number,
            role: self.role(),
            hears: self.links.heard_directly(),
            accuses: self.watch.accused,
            is_late: self.clock.was_late(),
            parting: match self.end() {
                Some(_) => Some(Parting::Ended(self.closing.signers())),
                None => self.resignation.map(Parting::Resigning),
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
        link.has_older_run |= link.restart.is_some_and(|newest| status.life < newest.life);
        if is_newest && self.epoch.has_member(peer, status.life) {
            // One who gives up waiting for the vote has given up the game all the same.
            link.has_resigned =
                status.resignation().is_some() || link.has_resigned && status.ended().is_some();
            self.links[peer].was_contender = self.contenders().contains(peer);
        }
    }

    fn role(&self) -> Role {
        match (self.is_member(), self.is_in_step) {
            (true, _) if self.is_unfit() && (self.asks_to_leave() || self.end().is_some()) => {
                Role::Unfit
            }
            (true, true) if self.asks_to_leave() && self.end().is_none() => Role::Leaving,
            (true, true) => Role::Playing,
            (true, false) => Role::Loading,
            (false, _) if self.asks_to_join() => Role::Knocking,
            (false, _) => Role::Outside,
        }
    }

    fn progress_for(&self, peer: Peer) -> Progress {
        let link = &self.links[peer];
        let run = self.play.streams[self.me.index()].run_from(link.current.acknowledged);
        let (first_checked, checks) =
            self.finality.report(link.current.confirmed, link.current.wanted);
        let near = |frame| Near::new(frame, &run);
        let inquiry = Inquiry {
            wanted: self.finality.wanted_from(peer).map(near),
            audit: self.repairing.audit,
        };
        Progress {
            signature: self.sign_run(&run),
            advantage: link.advantage.ours(),
            acknowledged: near(self.play.streams[peer.index()].end()),
            confirmed: near(self.finality.vouched()),
            unproven: near(self.finality.unproven()),
            first_checked: near(first_checked),
            checks,
            inquiry: (inquiry != Inquiry::default()).then_some(inquiry),
            run,
        }
    }

    fn hear_progress(
        &mut self,
        peer: Peer,
        progress: Progress,
        is_newest: bool,
    ) -> Result<(), PacketError> {
        let Progress {
            run,
            signature,
            advantage,
            acknowledged,
            confirmed,
            unproven,
            first_checked,
            checks,
            inquiry,
        } = progress;
        let Inquiry { wanted, audit } = inquiry.unwrap_or_default();
        let has_news = run.end() > self.play.streams[peer.index()].end();
        let receipt = if has_news { self.check_run(peer, &run, signature)? } else { None };
        let limit = (self.confirmed().frame + MAX_STREAM_LEAD).min(Frame::LIMIT + NOTICE_FRAMES);
        if self.play.streams[peer.index()].extend(&run, limit) {
            self.receipts.keep(peer, &run, receipt);
            let (head, seating) =
                (self.play.head(), |peer: Peer| self.epoch.standings[peer.index()].seating);
            // A newcomer that is still catching up says nothing about the clocks.
            if head >= seating(self.me) && run.end() >= seating(peer) {
                self.links[peer].advantage.observe(head, run.end(), advantage);
            }
        }
        if self.hear_audit(peer, audit) {
            self.finality.hear(peer, first_checked.frame(&run), &checks, unproven.frame(&run));
        }
        if is_newest {
            let current = &mut self.links[peer].current;
            current.acknowledged = acknowledged.frame(&run);
            current.confirmed = confirmed.frame(&run);
            current.wanted = wanted.map(|wanted| wanted.frame(&run));
        }
        Ok(())
    }
}
