//! Proves who sent different inputs to different peers.
//!
//! Signing every run would add much to the traffic, so it starts with the first dispute. That one
//! is settled by the majority and blames nobody. A second lie carries its author's signature.

use std::collections::VecDeque;

use gemlock_core::{Frame, Game, Hash, MAX_PEERS, Peer, Signature};

use super::Session;
use crate::message::Message;
use crate::turn::TurnBatch;
use crate::{Cause, PacketError};

const PURPOSE: &str = "gemlock 1 inputs";

/// For each peer, the signed runs that brought us a turn that is not final. Each ends later than
/// the one before, so they are no more than those turns.
#[derive(Default)]
pub(super) struct Receipts([VecDeque<(TurnBatch, Signature)>; MAX_PEERS]);

impl Receipts {
    pub(super) fn keep(&mut self, peer: Peer, batch: &TurnBatch, signature: Option<Signature>) {
        self.0[peer.index()].extend(signature.map(|signature| (batch.clone(), signature)));
    }

    pub(super) fn forget_before(&mut self, frame: Frame) {
        self.0.iter_mut().for_each(|receipts| receipts.retain(|(batch, _)| batch.end() > frame));
    }

    pub(super) fn forget(&mut self, peer: Peer) {
        self.0[peer.index()].clear();
    }
}

impl<G: Game> Session<G> {
    /// Our signature of a run, in an epoch that asks for it.
    pub(super) fn sign_run(&self, batch: &TurnBatch) -> Option<Signature> {
        self.epoch.signs_inputs.then(|| self.identity.sign(PURPOSE, &self.digest(self.me, batch).0))
    }

    /// A peer's signature of a run, in an epoch that asks for it.
    pub(super) fn check_run(
        &self,
        peer: Peer,
        batch: &TurnBatch,
        signature: Option<Signature>,
    ) -> Result<Option<Signature>, PacketError> {
        if !self.epoch.signs_inputs {
            return Ok(None);
        }
        signature
            .filter(|signature| self.has_signed(peer, batch, signature))
            .map(Some)
            .ok_or(PacketError::Forged)
    }

    /// Shows those who have other inputs what each peer signed for the frame in question.
    pub(super) fn show_evidence(&mut self) {
        if !self.epoch.signs_inputs || !self.is_reminder_due() {
            return;
        }
        for dissenter in self.other_members().iter() {
            let Some((frame, Cause::Inputs)) = self.finality.mismatch_with(dissenter) else {
                continue;
            };
            for peer in self.other_members().without(dissenter).iter() {
                let mut receipts = self.receipts.0[peer.index()].iter();
                if let Some((batch, signature)) = receipts.find(|(batch, _)| batch.end() >= frame) {
                    self.send(dissenter, Message::Evidence(peer, batch.clone(), *signature));
                }
            }
        }
    }

    pub(super) fn weigh_evidence(&mut self, peer: Peer, batch: &TurnBatch, signature: &Signature) {
        if self.other_members().contains(peer) && self.has_signed(peer, batch, signature) {
            // The frame in question is the first that is not final, so only early receipts matter.
            let mut receipts = self.receipts.0[peer.index()]
                .iter()
                .take(crate::schedule::SCHEDULE_DELAY_FRAMES as usize);
            self.links[peer].has_equivocated |= receipts.any(|(ours, _)| ours.contradicts(batch));
        }
    }

    fn has_signed(&self, peer: Peer, batch: &TurnBatch, signature: &Signature) -> bool {
        let key = self.io.remote_key(peer);
        key.is_ok_and(|key| key.verifies(PURPOSE, &self.digest(peer, batch).0, signature))
    }

    /// A peer that comes back starts a new stream, which may well differ from its old one.
    fn digest(&self, peer: Peer, batch: &TurnBatch) -> Hash {
        Hash::of(&(self.setup.match_id, self.epoch.history[peer.index()].since, batch))
    }
}
