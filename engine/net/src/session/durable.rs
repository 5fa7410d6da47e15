//! The state that a peer stores, so that after a restart it keeps its promises and can rejoin.

use gemlock_core::Game;
use gemlock_core::replay::Charter;
use serde::{Deserialize, Serialize};

use super::{Session, SessionError};
use crate::absence::{AbsenceTotals, Absences};
use crate::epoch::ViewChange;
use crate::message::Decision;
use crate::packet::decode;
use crate::paxos::AcceptorState;
use crate::protocol::resignations::Resignations;
use crate::protocol::result::{ResultSigning, SignerState};

#[derive(Default, Serialize, Deserialize)]
struct DurableState {
    incarnation: u32,
    decisions: Vec<(ViewChange, Charter)>,
    acceptor: AcceptorState,
    signer: SignerState,
    absences: AbsenceTotals,
    /// Whether the local player has a surrender that is not final yet.
    has_resigned: bool,
}

impl<G: Game> Session<G> {
    /// Turns a new session into that of a restarted program. It asks to be readmitted, and then
    /// fetches the state and the log.
    ///
    /// `memory` is the last value that [`poll_memory`](Self::poll_memory) gave, if it gave any.
    /// `nonce` tells this incarnation from another with the same memory, and should be random.
    pub fn restarted(mut self, memory: Option<&[u8]>, nonce: u32) -> Result<Self, SessionError> {
        let stored = memory.map(decode::<DurableState>).transpose();
        let stored = stored.map_err(|_| SessionError::Memory)?.unwrap_or_default();
        let cx = &mut self.cx;
        cx.incarnations.follow(stored.incarnation, nonce, &cx.setup, &cx.identity);
        cx.result = ResultSigning::new(stored.signer);
        cx.resignations = Resignations::new(cx.me, stored.has_resigned);
        cx.links.end_startup_grace();
        self.claims.restore(Absences::new(stored.absences, cx.clock.next_tick()));
        for (change, charter) in stored.decisions {
            let decision = Decision::from_charter(change, charter);
            self.cx.vote_signer().voters_of(&decision).ok_or(SessionError::Memory)?;
            self.apply_decision(decision);
        }
        self.view_changer.restore(stored.acceptor).ok_or(SessionError::Memory)?;
        self.cx.membership.unseat();
        self.notices.clear();
        self.is_unsaved = true;
        Ok(self)
    }

    /// The state that must be on disk before anything more is sent, if it has changed. It holds the
    /// peer's votes and the result that it has signed, and changes a few times in each view change.
    pub fn poll_memory(&mut self) -> Option<Vec<u8>> {
        let is_unsaved = std::mem::take(&mut self.is_unsaved) | self.view_changer.take_unsaved();
        is_unsaved.then(|| {
            let state = DurableState {
                incarnation: self.cx.incarnations.own(),
                decisions: self.cx.membership.decisions().to_vec(),
                acceptor: self.view_changer.acceptor().clone(),
                signer: self.cx.result.signer_state(),
                absences: self.claims.absences().totals(),
                has_resigned: self.cx.resignations.own().is_some(),
            };
            postcard::to_stdvec(&state).expect("postcard can write every field")
        })
    }
}
