//! What a peer stores, so that it keeps its word after a restart and finds its way back.

use std::time::Duration;

use gemlock_core::Game;
use gemlock_core::replay::Charter;
use serde::{Deserialize, Serialize};

use super::signing::Signer;
use super::{Session, SessionError};
use crate::absence::{Absences, Totals};
use crate::epoch::ViewChange;
use crate::link::Links;
use crate::message::{Decision, Resignation};
use crate::packet::decode;
use crate::paxos::{AcceptorState, Ballot};

#[derive(Default, Serialize, Deserialize)]
struct Memory {
    incarnation: u32,
    decrees: Vec<(ViewChange, Charter)>,
    acceptor: AcceptorState,
    signer: Signer,
    absences: Totals,
    /// Whether the player has given up, and that is not final yet.
    has_resigned: bool,
}

impl<G: Game> Session<G> {
    /// Turns a new session into that of a program that was restarted. It asks to be let back in, and
    /// then fetches the state and the log.
    ///
    /// `memory` is the last that [`poll_memory`](Self::poll_memory) gave, if it gave any.
    /// `nonce` tells this run from another with the same memory, and should be random.
    pub fn restarted(mut self, memory: Option<&[u8]>, nonce: u32) -> Result<Self, SessionError> {
        let memory = memory.map(decode::<Memory>).transpose().map_err(|_| SessionError::Memory)?;
        let Memory { incarnation, decrees, acceptor, signer, absences, has_resigned } =
            memory.unwrap_or_default();
        self.succeed(incarnation, nonce);
        self.signer = signer;
        self.resignation = has_resigned.then_some(Resignation::Requested);
        self.absences = Absences::new(absences, self.clock.next_tick());
        self.links = Links::new(
            self.me,
            self.setup.peers(),
            Duration::ZERO,
            self.epoch.frame(),
            self.clock.period(),
        );
        for (change, Charter { ballot, signatures, .. }) in decrees {
            let ballot = Ballot(ballot);
            self.signer().voters(&change, ballot, &signatures).ok_or(SessionError::Memory)?;
            self.enact(Decision { change, ballot, signatures });
        }
        self.vote.restore(acceptor).ok_or(SessionError::Memory)?;
        self.notices.clear();
        self.watch.is_unseated = true;
        Ok(self)
    }

    /// What must be on the disk before anything more is sent, if that has changed. It holds the
    /// peer's votes and the result that it has signed, and changes a few times in each change of
    /// membership.
    pub fn poll_memory(&mut self) -> Option<Vec<u8>> {
        std::mem::take(&mut self.vote.is_unsaved).then(|| {
            let (decrees, acceptor) = (self.decrees.clone(), self.vote.acceptor.clone());
            let (signer, absences) = (self.signer, self.absences.totals());
            let (incarnation, has_resigned) = (self.incarnation, self.resignation.is_some());
            postcard::to_stdvec(&Memory {
                incarnation,
                decrees,
                acceptor,
                signer,
                absences,
                has_resigned,
            })
            .expect("postcard can write every field")
        })
    }
}
