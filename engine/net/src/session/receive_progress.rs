//! Takes in a member's turns and checks, whether it sent them itself or another member supplied them.

use gemlock_core::{Frame, Game, Peer};

use super::Session;
use crate::PacketError;
use crate::finality::max_backlog;
use crate::link::Acks;
use crate::message::{Contribution, Progress, Requests, SignedContribution};
use crate::protocol::evidence::is_authentic;
use crate::protocol::repair::AuditUpdate;
use crate::protocol::supply::{Supplier, demand_on, unsigned_allowance};
use crate::schedule::schedule_delay;

impl<G: Game> Session<G> {
    /// Takes in what a member of our epoch sends on its ticks.
    pub(super) fn on_progress(
        &mut self,
        peer: Peer,
        progress: Progress,
        is_newest: bool,
    ) -> Result<(), PacketError> {
        self.cx.links.on_turns_in_our_epoch(peer);
        if is_newest {
            self.on_acks(peer, &progress);
        }
        let Progress { contribution, signature, .. } = progress;
        let (epoch, limit) = (self.cx.epoch(), self.turn_limit());
        let is_demanded = demand_on(&self.cx, &self.evidence, peer).is_some();
        let has_new_turns = self.cx.sync.stream(peer).lacks_part_of(&contribution.batch, limit);
        let needs_signature = epoch.signs_inputs && has_new_turns;
        self.shortages.on_own_turns(peer, contribution.batch.end());
        let Some(signature) = signature.filter(|_| needs_signature || is_demanded) else {
            if needs_signature {
                return Err(PacketError::Forged);
            }
            self.take_turns(peer, &contribution)?;
            self.take_checks(peer, &contribution);
            return Ok(());
        };
        let (admitted_in, epoch) = (epoch.history[peer.index()].since, epoch.number);
        let signed =
            SignedContribution { author: peer, admitted_in, epoch, contribution, signature };
        self.take_signed_turns(&signed)?;
        self.take_checks(peer, &signed.contribution);
        self.supplier.forward(&self.cx, &signed, &mut self.io);
        Ok(())
    }

    /// Takes in what a member has signed for another member.
    pub(super) fn on_supply(&mut self, signed: &SignedContribution) -> Result<(), PacketError> {
        let (cx, author) = (&self.cx, signed.author);
        // A returning peer starts a new stream, which may honestly differ from its old one.
        let is_current = cx.is_in_match()
            && cx.other_members().contains(author)
            && cx.epoch().history[author.index()].since == signed.admitted_in;
        if !is_current {
            return Ok(());
        }
        self.take_signed_turns(signed)?;
        self.evidence.compare(&self.cx, signed);
        self.cx.links.on_supplied(author);
        let contribution = &signed.contribution;
        if signed.epoch == self.cx.epoch().number
            && self.shortages.names(author)
            && self.take_audit(author, contribution)
        {
            self.cx.finality.on_supplied_checks(author, contribution);
        }
        Ok(())
    }

    fn on_acks(&mut self, peer: Peer, progress: &Progress) {
        let (cx, batch) = (&mut self.cx, &progress.contribution.batch);
        let Requests { checks_from, sign_from, shortages } = progress.requests.unwrap_or_default();
        let before = cx.links.acks(peer);
        let acks = Acks {
            made: progress.made.frame(batch),
            acknowledged: progress.acknowledged.frame(batch),
            confirmed: progress.confirmed.frame(batch),
            wanted: checks_from.map(|first| first.frame(batch)),
            sign_from: sign_from.map(|first| first.frame(batch)),
            shortages,
        };
        cx.links.set_acks(peer, acks);
        // The turns of a peer that is still catching up say nothing about its clock.
        let made = cx.sync.stream(cx.me).end();
        let has_caught_up =
            |peer: Peer, made| made >= cx.epoch().history[peer.index()].caught_up_at;
        if has_caught_up(cx.me, made) && has_caught_up(peer, acks.made) {
            let new_frames = acks.made - before.made;
            cx.links.observe_advantage(peer, (made, acks.made), new_frames, progress.advantage);
        }
        for shortage in shortages.into_iter().flatten() {
            if before.shortages.contains(&Some(shortage)) {
                Supplier::resend(cx, &self.evidence, peer, shortage, &mut self.io);
            }
        }
    }

    fn take_signed_turns(&mut self, signed: &SignedContribution) -> Result<(), PacketError> {
        if !is_authentic(&self.cx, signed) {
            return Err(PacketError::Forged);
        }
        let (batch, limit) = (&signed.contribution.batch, self.turn_limit());
        // A batch that nobody can read must not count as something that we could supply.
        batch.turns_from(batch.end()).ok_or(PacketError::Malformed)?;
        let stream = self.cx.sync.stream(signed.author);
        let has_new_turns = stream.lacks_part_of(batch, self.turn_limit_of(signed.author));
        self.evidence.keep(signed, has_new_turns, limit);
        self.take_turns(signed.author, &signed.contribution)
    }

    fn take_turns(&mut self, author: Peer, from: &Contribution) -> Result<(), PacketError> {
        let limit = self.turn_limit_of(author);
        self.cx.sync.on_turns(author, &from.batch, limit).ok_or(PacketError::Malformed)
    }

    fn take_checks(&mut self, author: Peer, contribution: &Contribution) {
        if self.take_audit(author, contribution) {
            self.cx.finality.on_checks(author, contribution);
        }
    }

    /// Returns whether the contribution's checks count, since its author has made no repair after it.
    fn take_audit(&mut self, author: Peer, contribution: &Contribution) -> bool {
        let update = self.repair.on_audit(author, contribution.audit);
        if let AuditUpdate::Repaired(frame) = update {
            self.cx.finality.forget_checks(author);
            self.reports.on_repair(author, frame);
        }
        !matches!(update, AuditUpdate::Stale)
    }

    /// No correct peer's stream reaches this frame.
    fn turn_limit(&self) -> Frame {
        let lead = max_backlog(G::TICK_RATE) + 2 * schedule_delay::<G>();
        (self.cx.confirmed().frame + lead).min(Frame::LIMIT + schedule_delay::<G>())
    }

    /// The frame from which we take no turn of an author for now.
    fn turn_limit_of(&self, author: Peer) -> Frame {
        let demand = demand_on(&self.cx, &self.evidence, author);
        let supplied = demand.map(|demand| demand + unsigned_allowance::<G>());
        supplied.map_or(self.turn_limit(), |limit| limit.min(self.turn_limit()))
    }
}
