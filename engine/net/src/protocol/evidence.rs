//! Proves that a peer has equivocated: sent different inputs for one frame to different peers.
//!
//! Signing every batch of turns would add much traffic, so peers sign only after a first dispute
//! about inputs. The majority settles that dispute and blames nobody. A second equivocation then
//! carries its author's signature.

use std::collections::VecDeque;

use gemlock_core::{Frame, Game, Hash, MAX_PEERS, Peer, Peers, Signature};

use super::Context;
use crate::message::Message;
use crate::packet::PacketIo;
use crate::schedule::SCHEDULE_DELAY_FRAMES;
use crate::turn::TurnBatch;
use crate::{Cause, PacketError};

const PURPOSE: &str = "gemlock 1 inputs";

#[derive(Default)]
pub(crate) struct Evidence {
    /// For each peer, the signed batches that brought a turn that is not final yet. Each ends later
    /// than the one before, so there are at most as many as there are such turns.
    batches: [VecDeque<(TurnBatch, Signature)>; MAX_PEERS],
    equivocators: Peers,
}

impl Evidence {
    pub(crate) fn equivocators(&self) -> Peers {
        self.equivocators
    }

    pub(crate) fn keep(&mut self, peer: Peer, batch: &TurnBatch, signature: Signature) {
        self.batches[peer.index()].push_back((batch.clone(), signature));
    }

    pub(crate) fn forget_before(&mut self, frame: Frame) {
        for batches in &mut self.batches {
            batches.retain(|(batch, _)| batch.end() > frame);
        }
    }

    /// Forgets the batches of peers whose streams start again.
    pub(crate) fn forget(&mut self, peers: Peers) {
        for peer in peers.iter() {
            self.batches[peer.index()].clear();
        }
    }

    /// Sends each member whose inputs differ from ours what the other members signed for that
    /// frame.
    pub(crate) fn send<G: Game>(&self, cx: &Context<G>, io: &mut PacketIo) {
        if !cx.epoch().signs_inputs || !cx.is_resend_due() {
            return;
        }
        for to in cx.other_members().iter() {
            let Some((frame, Cause::Inputs)) = cx.finality.mismatch_with(to) else { continue };
            for author in cx.other_members().without(to).iter() {
                let mut batches = self.batches[author.index()].iter();
                if let Some((batch, signature)) = batches.find(|(batch, _)| batch.end() >= frame) {
                    cx.send(io, to, Message::Evidence(author, batch.clone(), *signature));
                }
            }
        }
    }

    /// Compares a batch that `author` signed for another member with those that it signed for us.
    pub(crate) fn on_evidence<G: Game>(
        &mut self,
        cx: &Context<G>,
        author: Peer,
        batch: &TurnBatch,
        signature: &Signature,
    ) {
        if cx.other_members().contains(author) && has_signed(cx, author, batch, signature) {
            // The disputed frame is the first that is not final, so only the earliest batches
            // matter.
            let mut earliest =
                self.batches[author.index()].iter().take(SCHEDULE_DELAY_FRAMES as usize);
            if earliest.any(|(ours, _)| ours.contradicts(batch)) {
                self.equivocators = self.equivocators.with(author);
            }
        }
    }
}

/// Our signature of a batch, if the epoch requires one.
pub(crate) fn sign_batch<G: Game>(cx: &Context<G>, batch: &TurnBatch) -> Option<Signature> {
    cx.epoch().signs_inputs.then(|| cx.identity.sign(PURPOSE, &digest(cx, cx.me, batch).0))
}

/// Checks a member's signature of a batch and returns it, if the epoch requires one.
pub(crate) fn verify_batch<G: Game>(
    cx: &Context<G>,
    author: Peer,
    batch: &TurnBatch,
    signature: Option<Signature>,
) -> Result<Option<Signature>, PacketError> {
    match signature {
        _ if !cx.epoch().signs_inputs => Ok(None),
        Some(signature) if has_signed(cx, author, batch, &signature) => Ok(Some(signature)),
        _ => Err(PacketError::Forged),
    }
}

fn has_signed<G: Game>(
    cx: &Context<G>,
    author: Peer,
    batch: &TurnBatch,
    signature: &Signature,
) -> bool {
    cx.setup
        .key_of(author)
        .is_some_and(|key| key.verifies(PURPOSE, &digest(cx, author, batch).0, signature))
}

/// Covers the epoch of the author's admission, since a returning peer starts a new stream that may
/// honestly differ from its old one.
fn digest<G: Game>(cx: &Context<G>, author: Peer, batch: &TurnBatch) -> Hash {
    Hash::of(&(cx.setup.match_id, cx.epoch().history[author.index()].since, batch))
}
