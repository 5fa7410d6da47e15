//! Builds the message that every tick sends to each peer, and hands outgoing packets to the caller.

use gemlock_core::{Game, Peer, Peers};

use super::Session;
use crate::message::{Exit, FrameOffset, Message, MismatchInfo, Progress, Role, Status};
use crate::protocol::evidence::sign_batch;

impl<G: Game> Session<G> {
    /// Replaces the contents of `datagram` with the next one to send, and returns its receiver.
    pub fn poll_transmit(&mut self, datagram: &mut Vec<u8>) -> Option<Peer> {
        self.io.poll(&self.cx.identity, datagram)
    }

    /// The peers whose datagrams since the last call should not be delayed: those hold a new
    /// command, a change of held controls, a pause, or a message such as a vote. A transport may
    /// hold back the other peers' datagrams for a tick, to send fewer packets.
    pub fn take_urgent(&mut self) -> Peers {
        let has_new_input = self.cx.sync.take_has_new_input();
        self.io.take_urgent() | if has_new_input { self.cx.other_members() } else { Peers::NONE }
    }

    /// The next parcel and its receiver. Send it over a reliable stream, or not at all.
    pub fn poll_parcel(&mut self) -> Option<(Peer, Vec<u8>)> {
        self.recovery.poll()
    }

    /// Alters the messages that wait to be sent, as a modified client would, and drops those for
    /// which `alter` returns `false`.
    pub(crate) fn tamper(&mut self, mut alter: impl FnMut(Peer, &mut Message) -> bool) {
        self.io.retain(|to, message| {
            let is_kept = alter(to, message);
            if let Message::Tick(_, Some(progress)) = message {
                progress.signature = sign_batch(&self.cx, &progress.batch);
            }
            is_kept
        });
    }

    pub(super) fn send_statuses(&mut self) {
        let status = self.status();
        for peer in self.cx.links.others().iter() {
            let is_member = self.members().contains(peer);
            if is_member || !self.cx.links.is_silent(peer) || self.cx.is_resend_due() {
                let progress = (is_member && self.is_in_match()).then(|| self.progress_for(peer));
                self.cx.send(&mut self.io, peer, Message::Tick(status, progress));
                let proofs = self.cx.incarnations.proofs_for(peer, self.cx.is_member());
                for proof in proofs.into_iter().flatten() {
                    self.cx.send(&mut self.io, peer, proof);
                }
            }
            self.cx.membership.send_decisions(&self.cx, peer, &mut self.io);
        }
    }

    fn status(&self) -> Status {
        let cx = &self.cx;
        Status {
            incarnation: cx.incarnations.own(),
            tick: cx.links.ticks(),
            epoch: cx.epoch().number,
            role: self.role(),
            receives_from: cx.links.received_directly(),
            suspects: self.detector.suspected(),
            is_late: cx.clock.was_late(),
            exit: match self.end() {
                Some(_) => Some(Exit::Ended(cx.result.signers())),
                None => cx.resignations.own().map(Exit::Resigning),
            },
        }
    }

    fn role(&self) -> Role {
        let cx = &self.cx;
        let (has_ended, asks_to_leave) = (cx.shutdown.has_ended(), cx.shutdown.asks_to_leave(cx));
        // An overloaded peer stays out, since it would only stall the match again.
        let asks_to_join = !has_ended
            && !cx.clock.is_overloaded()
            && !cx.shutdown.is_leaving()
            && !cx.result.is_known();
        match (cx.is_member(), cx.membership.has_state()) {
            (true, _) if cx.shutdown.is_faulty(cx.me) && (asks_to_leave || has_ended) => {
                Role::Faulty
            }
            (true, true) if asks_to_leave && !has_ended => Role::Leaving,
            (true, true) => Role::Playing,
            (true, false) => Role::Loading,
            (false, _) if asks_to_join => Role::Joining,
            (false, _) => Role::Outside,
        }
    }

    fn progress_for(&self, peer: Peer) -> Progress {
        let (cx, acks) = (&self.cx, self.cx.links.acks(peer));
        let batch = cx.sync.stream(cx.me).batch_from(acks.acknowledged);
        let (first_checked, checks) = cx.finality.checks_for(acks.confirmed, acks.wanted);
        let offset = |frame| FrameOffset::new(frame, &batch);
        let mismatch_info = MismatchInfo {
            wanted: cx.finality.wanted_from(peer).map(offset),
            audit: self.repair.audit_of(cx.me),
        };
        Progress {
            signature: sign_batch(cx, &batch),
            advantage: cx.links.advantage(peer).ours(),
            acknowledged: offset(cx.sync.stream(peer).end()),
            confirmed: offset(cx.finality.last_reported()),
            unproven: offset(cx.finality.unproven()),
            first_checked: offset(first_checked),
            checks,
            mismatch_info: (mismatch_info != MismatchInfo::default()).then_some(mismatch_info),
            batch,
        }
    }
}
