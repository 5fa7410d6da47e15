//! Passes each incoming message to the component that handles it.

use gemlock_core::{Frame, Game, Peer, Peers};

use super::Session;
use crate::epoch::Cut;
use crate::message::{Decision, Message, PaxosMessage, SignedResult, Status, TransferKind};
use crate::protocol::result::ResultUpdate;
use crate::timers::SILENCE_TIMEOUT;
use crate::{MAX_PACKET_BYTES, PacketError};

impl<G: Game> Session<G> {
    /// Takes in a datagram. The transport must have authenticated its sender. The bytes may be
    /// anything.
    pub fn receive(&mut self, from: Peer, datagram: &[u8]) -> Result<(), PacketError> {
        self.io.remote_key(from)?;
        if !self.cx.links.charge(from, datagram.len().min(MAX_PACKET_BYTES)) {
            return Err(PacketError::Flood);
        }
        let Some((author, message)) = self.io.open(from, datagram)? else { return Ok(()) };
        let cx = &mut self.cx;
        match message {
            Message::Tick(status, progress) => {
                let is_newest = self.on_status(author, status, author == from);
                let is_in_our_epoch = status.epoch == self.cx.epoch().number
                    && self.cx.epoch().has_member(author, status.incarnation)
                    && self.is_in_match();
                if let Some(progress) = progress.filter(|_| is_in_our_epoch) {
                    self.on_progress(author, progress, is_newest)?;
                }
            }
            Message::Paxos(epoch, message) if epoch == cx.epoch().number => {
                self.on_paxos(author, *message)
            }
            Message::Paxos(..) => {}
            Message::Request(kind, frame) => {
                let state_dump = || self.reports.dump_for(author, frame, cx.now());
                self.recovery.serve(cx, &self.log, author, (kind, frame), state_dump);
            }
            Message::Supply(signed) if cx.members().contains(author) => self.on_supply(&signed)?,
            Message::Supply(_) => {}
            Message::SignedResult(result) => self.on_result(*result),
            Message::Restart(peer, restart) => {
                if cx.incarnations.on_restart(&cx.setup, peer, restart) {
                    self.on_higher_incarnation(restart.incarnation);
                }
            }
        }
        Ok(())
    }

    /// Takes in a parcel. The transport must have authenticated its sender. The bytes may be
    /// anything.
    pub fn receive_parcel(&mut self, from: Peer, parcel: &[u8]) -> Result<(), PacketError> {
        self.io.remote_key(from)?;
        match self.recovery.open(from, parcel)? {
            Some((TransferKind::Image, image)) => self.load_image(image),
            Some((TransferKind::OfferedImage, _))
                if self.is_in_match() || !self.members().contains(from) => {}
            Some((TransferKind::OfferedImage, image)) => self.recovery.on_offered_image(image),
            Some((TransferKind::Log, page)) => {
                let (first, page) = page.split_first_chunk().ok_or(PacketError::Malformed)?;
                if self.log.offer(&self.cx.setup, Frame(u32::from_le_bytes(*first)), page) {
                    self.recovery.on_page(from);
                }
            }
            Some((TransferKind::StateDump, dump)) => self.reports.on_dump(&self.cx, from, dump)?,
            None => {}
        }
        Ok(())
    }

    /// Returns whether the status is the peer's newest.
    fn on_status(&mut self, peer: Peer, status: Status, is_direct: bool) -> bool {
        let cx = &mut self.cx;
        let is_newest = cx.links.on_status(peer, status, is_direct);
        cx.incarnations.on_status(peer, status.incarnation);
        if is_newest && cx.epoch().has_member(peer, status.incarnation) {
            cx.resignations.on_status(peer, status);
            cx.shutdown.on_status(peer, cx.is_active_player(peer));
        }
        is_newest
    }

    fn on_paxos(&mut self, from: Peer, message: PaxosMessage) {
        if let PaxosMessage::Decided(decision) = message {
            return self.on_decision(from, decision);
        }
        let (view_changer, rules, io) = self.view_change();
        if view_changer.on_message(&rules, from, message, io) && self.is_in_match() {
            self.cx.finality.freeze();
        }
    }

    fn on_decision(&mut self, from: Peer, decision: Decision) {
        let Some(voters) = self.cx.vote_signer().voters_of(&decision) else { return };
        let (_, rules, _) = self.view_change();
        if rules.is_binding(&decision, voters) {
            self.apply_decision(decision);
            self.load_offered_image();
        } else if !voters.is_empty() {
            self.cx.links.set_fork(from, decision);
        }
    }

    fn on_result(&mut self, result: SignedResult) {
        let cx = &mut self.cx;
        let (members, has_ended, now) = (cx.members(), cx.shutdown.has_ended(), cx.now());
        // Half of the members may end without a fork, and then nobody admits a peer that was away.
        let half_suffices =
            !members.contains(cx.me) && now >= SILENCE_TIMEOUT && !cx.reaches_majority();
        let may_adopt = |signers: Peers| {
            !has_ended
                && (signers.are_majority_of(members)
                    || half_suffices && signers.are_at_least_half_of(members))
        };
        match cx.result.on_result(&cx.setup, result, now, may_adopt) {
            Some(ResultUpdate::Countersigned) if has_ended => {
                if let Some(end) = cx.result.end(cx) {
                    cx.shutdown.update_agreed_end(end);
                }
            }
            Some(ResultUpdate::Adopted(checkpoint)) => {
                self.move_to_cut(Cut { checkpoint, schedule: Default::default() });
            }
            _ => {}
        }
    }
}
