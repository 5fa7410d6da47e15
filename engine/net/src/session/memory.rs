//! What a peer stores, so that it keeps its word after a restart and finds its way back.

use std::time::Duration;

use gemlock_core::Game;
use gemlock_core::replay::Charter;
use serde::{Deserialize, Serialize};

use super::{Session, SessionError};
use crate::epoch::Motion;
use crate::link::Links;
use crate::message::Decree;
use crate::packet::decode;
use crate::vote::{Ballot, Pledges};

#[derive(Default, Serialize, Deserialize)]
struct Memory {
    life: u32,
    decrees: Vec<(Motion, Charter)>,
    pledges: Pledges,
}

impl<G: Game> Session<G> {
    /// Turns a new session into that of a program that was restarted. It asks to be let back in, and
    /// then fetches the state and the log.
    ///
    /// `memory` is the last that [`poll_memory`](Self::poll_memory) gave, if it gave any.
    /// `unix_seconds` tells this run from earlier ones even where that is lost.
    pub fn restarted(
        mut self,
        memory: Option<&[u8]>,
        unix_seconds: u32,
    ) -> Result<Self, SessionError> {
        let memory = memory.map(decode::<Memory>).transpose().map_err(|_| SessionError::Memory)?;
        let Memory { life, decrees, pledges } = memory.unwrap_or_default();
        self.life = life.saturating_add(1).max(unix_seconds);
        self.links = Links::new(self.me, self.setup.peers(), Duration::ZERO, self.epoch.frame());
        for (motion, Charter { ballot, signatures, .. }) in decrees {
            let ballot = Ballot(ballot);
            self.clerk().voters(&motion, ballot, &signatures).ok_or(SessionError::Memory)?;
            self.enact(Decree { motion, ballot, signatures });
        }
        self.vote.restore(pledges).ok_or(SessionError::Memory)?;
        self.notices.clear();
        self.watch.is_unseated = true;
        Ok(self)
    }

    /// What must be on the disk before anything more is sent, if that has changed. It holds the
    /// peer's votes, and changes a few times in each change of membership.
    pub fn poll_memory(&mut self) -> Option<Vec<u8>> {
        std::mem::take(&mut self.vote.is_unsaved).then(|| {
            let (decrees, pledges) = (self.decrees.clone(), self.vote.pledges.clone());
            postcard::to_stdvec(&Memory { life: self.life, decrees, pledges })
                .expect("postcard can write every field")
        })
    }
}
