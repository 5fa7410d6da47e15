//! Keeps what other members have signed, and proves from it that one has equivocated: sent different
//! inputs for one frame to different peers.
//!
//! Signing every datagram would add much traffic, so a peer signs only for a member that asks it
//! to, in order to [supply](super::supply) another, and for all after a first dispute about inputs.
//! The majority settles that dispute and blames nobody. A second equivocation then carries its
//! author's signature.

use gemlock_core::{Frame, Game, Hash, MAX_PEERS, Peer, Peers, Signature};

use super::Context;
use crate::Cause;
use crate::message::{Contribution, Message, SignedContribution};
use crate::packet::PacketIo;

const PURPOSE: &str = "gemlock 3 contribution";

#[derive(Default)]
pub(crate) struct Evidence {
    /// Each peer's signed contributions with a turn that is not final yet, by their first frame.
    /// Each has a turn that we lacked or lacked a signature of, which bounds their number.
    signed: [Vec<SignedContribution>; MAX_PEERS],
    equivocators: Peers,
}

impl Evidence {
    pub(crate) fn equivocators(&self) -> Peers {
        self.equivocators
    }

    /// Keeps a contribution whose signature has been checked, if it has turns that are new to us,
    /// or is the first to sign a turn before `limit`.
    pub(crate) fn keep(&mut self, signed: &SignedContribution, has_new_turns: bool, limit: Frame) {
        let batch = &signed.contribution.batch;
        if has_new_turns || self.signed_until(signed.author, batch.start) < batch.end().min(limit) {
            let kept = &mut self.signed[signed.author.index()];
            let place = kept.partition_point(|it| it.contribution.batch.start <= batch.start);
            kept.insert(place, signed.clone());
        }
    }

    /// The first frame from `start` on for which we hold no signed turn of the author.
    pub(crate) fn signed_until(&self, author: Peer, start: Frame) -> Frame {
        let batches = self.signed[author.index()].iter().map(|it| &it.contribution.batch);
        batches
            .fold(start, |end, batch| if batch.start <= end { end.max(batch.end()) } else { end })
    }

    /// The author's signed contributions that have its turn for a frame.
    pub(crate) fn covering(
        &self,
        author: Peer,
        frame: Frame,
    ) -> impl Iterator<Item = &SignedContribution> {
        self.signed[author.index()].iter().filter(move |signed| {
            let batch = &signed.contribution.batch;
            (batch.start..batch.end()).contains(&frame)
        })
    }

    pub(crate) fn forget_before(&mut self, frame: Frame) {
        for signed in &mut self.signed {
            signed.retain(|signed| signed.contribution.batch.end() > frame);
        }
    }

    /// Forgets the contributions of peers whose streams start again.
    pub(crate) fn forget(&mut self, peers: Peers) {
        for peer in peers.iter() {
            self.signed[peer.index()].clear();
        }
    }

    /// Sends each member whose inputs differ from ours what the other members signed for the step
    /// to that frame.
    pub(crate) fn send<G: Game>(&self, cx: &Context<G>, io: &mut PacketIo) {
        if !cx.epoch().signs_inputs || !cx.is_resend_due() {
            return;
        }
        for to in cx.other_members().iter() {
            let Some((frame, Cause::Inputs)) = cx.finality.mismatch_with(to) else { continue };
            let step = Frame(frame.0.saturating_sub(1));
            for author in cx.other_members().without(to).iter() {
                let stream = cx.sync.stream(author);
                let was_played = |signed: &&SignedContribution| {
                    let turns = signed.contribution.batch.turns_from(step).unwrap_or_default();
                    turns.first() == stream.get(step)
                };
                if let Some(signed) = self.covering(author, step).find(was_played) {
                    cx.send(io, to, Message::Supply(Box::new(signed.clone())));
                }
            }
        }
    }

    /// Compares what a member has signed for another with its turns here. That proves something
    /// only in an epoch that signs its inputs, where we have taken no turn without a signature.
    pub(crate) fn compare<G: Game>(&mut self, cx: &Context<G>, signed: &SignedContribution) {
        if cx.epoch().signs_inputs
            && cx.sync.stream(signed.author).is_contradicted_by(&signed.contribution.batch)
        {
            self.equivocators = self.equivocators.with(signed.author);
        }
    }
}

/// Our signature of a contribution.
pub(crate) fn sign<G: Game>(cx: &Context<G>, contribution: &Contribution) -> Signature {
    let epochs = (cx.epoch().history[cx.me.index()].since, cx.epoch().number);
    cx.identity.sign(PURPOSE, &digest(cx, epochs, contribution).0)
}

/// Whether a contribution has its author's signature.
pub(crate) fn is_authentic<G: Game>(cx: &Context<G>, signed: &SignedContribution) -> bool {
    let digest = digest(cx, (signed.admitted_in, signed.epoch), &signed.contribution);
    let key = cx.setup.key_of(signed.author);
    key.is_some_and(|key| key.verifies(PURPOSE, &digest.0, &signed.signature))
}

fn digest<G: Game>(cx: &Context<G>, epochs: (u32, u32), contribution: &Contribution) -> Hash {
    Hash::of(&(cx.setup.match_id, epochs, contribution))
}
