//! Builds the messages that a tick sends to each peer, and hands outgoing packets to the caller.

use std::collections::BTreeMap;

use gemlock_core::{Frame, Game, Peer, prediction_window};

use super::Session;
use crate::Reason;
use crate::cadence::Urgency;
use crate::message::{Contribution, Exit, FrameOffset, Message, Progress, Requests, Role, Status};
use crate::protocol::evidence::sign;
use crate::protocol::supply::demand_on;
use crate::turn::TurnBatch;

/// Our turns as they have been encoded in one tick, by their first frame. Most peers lack the same.
type Batches = BTreeMap<Frame, Vec<TurnBatch>>;

impl<G: Game> Session<G> {
    /// Replaces the contents of `datagram` with the next one to send, and returns its receiver.
    pub fn poll_transmit(&mut self, datagram: &mut Vec<u8>) -> Option<Peer> {
        self.io.poll(&self.cx.identity, datagram)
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
                progress.signature =
                    progress.signature.map(|_| sign(&self.cx, &progress.contribution));
            }
            is_kept
        });
    }

    pub(super) fn send_statuses(&mut self) {
        let (status, urgency) = (self.status(), self.cx.sync.local.take_urgency());
        let Status { tick, receives_from, .. } = status;
        let has_changed = Status { tick, receives_from, ..self.status } != status;
        let changed_links = (receives_from - self.status.receives_from)
            | (self.status.receives_from - receives_from);
        let urgency =
            if has_changed { Urgency::Now } else { urgency.max(self.match_urgency(status)) };
        self.status = status;
        let mut batches = Batches::default();
        for peer in self.cx.links.others().iter() {
            let urgency = if changed_links.contains(peer) {
                Urgency::Now
            } else {
                urgency.max(self.link_urgency(peer))
            };
            let lost_link =
                self.cx.epoch().history[peer.index()].last_reason == Some(Reason::Silent);
            let may_listen =
                self.members().contains(peer) || lost_link || !self.cx.links.is_silent(peer);
            if (may_listen || self.cx.is_resend_due())
                && let Some(sequence) = self.cadence.tick(peer, urgency)
            {
                self.send_status(peer, Status { sequence, ..status }, &mut batches);
            }
            self.cx.membership.send_decisions(&self.cx, peer, &mut self.io);
        }
    }

    /// Whether all peers need to hear from us often. Lockstep shows a frame only once our turn for it
    /// has arrived, however predictable that is.
    fn match_urgency(&self, status: Status) -> Urgency {
        let cx = &self.cx;
        let is_calm = status.role == Role::Playing
            && (status.suspects & cx.members()).is_empty()
            && !cx.finality.is_frozen()
            && !cx.sync.is_at_end()
            && !cx.sync.is_lockstep();
        if is_calm { Urgency::Quiet } else { Urgency::Busy }
    }

    /// Whether a link is in trouble, or a peer is outside the match and so may be on its way back.
    fn link_urgency(&self, peer: Peer) -> Urgency {
        let (cx, acks) = (&self.cx, self.cx.links.acks(peer));
        let unacknowledged = cx.sync.stream(cx.me).end() - acks.acknowledged;
        if !cx.members().contains(peer) {
            if cx.links.is_silent(peer) && !cx.is_resend_due() {
                Urgency::Quiet
            } else {
                Urgency::Now
            }
        } else if unacknowledged >= prediction_window::<G>() / 2
            || acks.sign_from.is_some()
            || cx.links.is_lossy(peer)
        {
            Urgency::Busy
        } else {
            Urgency::Quiet
        }
    }

    fn send_status(&mut self, peer: Peer, status: Status, batches: &mut Batches) {
        if self.members().contains(peer) && self.is_in_match() {
            let acks = self.cx.links.acks(peer);
            let first = acks.acknowledged.min(acks.sign_from.unwrap_or(acks.acknowledged));
            let encode = || self.cx.sync.stream(self.cx.me).batches_from(first);
            for batch in batches.entry(first).or_insert_with(encode) {
                let progress = self.progress_for(peer, batch.clone());
                self.cx.send(&mut self.io, peer, Message::Tick(status, Some(progress)));
            }
        } else {
            self.cx.send(&mut self.io, peer, Message::Tick(status, None));
        }
        let proofs = self.cx.incarnations.proofs_for(peer, self.cx.is_member());
        for proof in proofs.into_iter().flatten() {
            self.cx.send(&mut self.io, peer, proof);
        }
    }

    fn status(&self) -> Status {
        let cx = &self.cx;
        Status {
            incarnation: cx.incarnations.own(),
            tick: cx.links.ticks(),
            sequence: 0,
            epoch: cx.epoch().number,
            role: self.role(),
            receives_from: cx.links.received_directly(),
            suspects: self.detector.suspected(),
            is_late: cx.clock.was_late(),
            requests_pause: cx.me == Peer::REFEREE && cx.sync.local.requests_pause(),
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

    fn progress_for(&self, peer: Peer, batch: TurnBatch) -> Progress {
        let (cx, acks) = (&self.cx, self.cx.links.acks(peer));
        let (first_checked, checks) = cx.finality.checks_for(acks.confirmed, acks.wanted);
        let origin = TurnBatch::empty_at(batch.start);
        let offset = |frame| FrameOffset::new(frame, &origin);
        let contribution = Contribution {
            batch,
            unproven: offset(cx.finality.unproven()),
            first_checked: offset(first_checked),
            checks,
            audit: self.repair.audit_of(cx.me),
        };

        let requests = Requests {
            checks_from: cx.finality.wanted_from(peer).map(offset),
            sign_from: demand_on(cx, &self.evidence, peer).map(offset),
            shortages: self.shortages.current(cx),
        };
        let signs = cx.epoch().signs_inputs || acks.sign_from.is_some();
        Progress {
            signature: signs.then(|| sign(cx, &contribution)),
            contribution,
            made: offset(cx.sync.stream(cx.me).end()),
            advantage: cx.links.advantage(peer).ours(),
            acknowledged: offset(cx.sync.stream(peer).end()),
            confirmed: offset(cx.finality.last_reported()),
            requests: (requests != Requests::default()).then_some(requests),
        }
    }
}
