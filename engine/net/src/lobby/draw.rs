//! The draw of the seed: every member commits to a random share, and only then do all reveal.
//!
//! The host passes the lists on, and each guest checks them. A member's own share is secret until
//! it has seen every commitment, so its seed is fair even if all the others conspire. The host sees
//! the shares first and can still call the draw off, which every guest notices and reports.

use std::time::Duration;

use gemlock_core::Key;
use serde::{Deserialize, Serialize};

use super::plan::digest;
use super::{Event, Failure, Lobby, Message, OrderError, Refusal, Stage, Terms};

/// The host removes whoever has not answered by then. A guest waits twice as long for the host.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Share(pub(super) [u8; 32]);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Commitment(pub(super) [u8; 32]);

pub(super) struct Draw {
    round: u32,
    opened: Duration,
    terms: Terms,
    /// Each commitment covers this hash of the terms, so none counts for other terms.
    subject: [u8; 32],
    own: Share,
    has_revealed: bool,
    /// One a member, in the table's order.
    lots: Vec<Lot>,
}

struct Lot {
    key: Key,
    commitment: Option<Commitment>,
    share: Option<Share>,
}

impl Draw {
    fn commit(&self, key: Key, share: Share) -> Commitment {
        Commitment(digest("gemlock commitment", &(self.subject, key, share)))
    }

    fn lot(&mut self, key: Key) -> Option<&mut Lot> {
        self.lots.iter_mut().find(|lot| lot.key == key)
    }

    /// The final terms, if the shares are the ones that were committed to.
    fn settle(&self, shares: &[Share]) -> Option<Terms> {
        let is_kept = |(lot, share): (&Lot, _)| lot.commitment == Some(self.commit(lot.key, share));
        let is_fair = shares.len() == self.lots.len()
            && self.lots.iter().zip(shares.iter().copied()).all(is_kept);
        let hash = digest("gemlock seed", &shares);
        // Scripts read a JSON number as a double, which holds 53 bits exactly.
        let seed = u64::from_le_bytes(*hash.first_chunk().expect("a hash has 32 bytes")) >> 11;
        is_fair.then(|| self.terms.clone().sealed(seed))
    }
}

impl Lobby {
    pub(super) fn open_draw(&mut self) -> Result<(), OrderError> {
        if self.stage == Stage::Drawing {
            return Ok(());
        }
        // To start is the host's way of being ready.
        self.is_ready = true;
        self.tell_host(Message::Ready { edition: self.edition(), is_ready: true });
        if let Some(obstacle) = self.table.obstacle() {
            return Err(OrderError::Obstacle(obstacle));
        }
        self.publish();
        self.broadcast(&Message::Draw { round: self.draws });
        self.enter_draw(self.draws);
        Ok(())
    }

    /// Commits to a share that has never been used, if we agree to play at this table.
    pub(super) fn enter_draw(&mut self, round: u32) {
        self.call_off();
        let Some((plan, _)) = &self.plan else { return };
        if self.table.places.len() != plan.setup.players.len() || self.table.open_seat().is_some() {
            return self.fail(Failure::BadHost);
        }
        if !self.is_ready {
            return;
        }
        self.draws += 1;
        let terms = plan.terms(&self.table);
        let lot = |key| Lot { key, commitment: None, share: None };
        let draw = Draw {
            round,
            opened: self.now,
            subject: digest("gemlock terms", &terms),
            terms,
            own: Share(digest("gemlock share", &(self.me.entropy, self.draws))),
            has_revealed: false,
            lots: self.table.members().map(|member| lot(member.key)).collect(),
        };
        let commitment = draw.commit(self.me.key, draw.own);
        (self.stage, self.draw) = (Stage::Drawing, Some(draw));
        self.tell_host(Message::Commit { round, commitment });
    }

    pub(super) fn collect_commitment(&mut self, from: Key, round: u32, commitment: Commitment) {
        let Some(draw) = self.draw.as_mut().filter(|draw| draw.round == round) else { return };
        let Some(lot) = draw.lot(from).filter(|lot| lot.commitment.is_none()) else { return };
        lot.commitment = Some(commitment);
        if let Some(all) = draw.lots.iter().map(|lot| lot.commitment).collect::<Option<Vec<_>>>() {
            self.broadcast(&Message::Commitments(all.clone()));
            self.reveal(&all);
        }
    }

    /// Reveals our share, once and only if our own commitment is in its place in the list.
    pub(super) fn reveal(&mut self, commitments: &[Commitment]) {
        let Some(draw) = &mut self.draw else { return };
        for (lot, commitment) in draw.lots.iter_mut().zip(commitments) {
            lot.commitment = Some(*commitment);
        }
        let own = draw.commit(self.me.key, draw.own);
        let has_ours = draw.lot(self.me.key).is_some_and(|lot| lot.commitment == Some(own));
        if draw.has_revealed || commitments.len() != draw.lots.len() || !has_ours {
            return self.fail(Failure::RiggedDraw);
        }
        draw.has_revealed = true;
        let message = Message::Reveal { round: draw.round, share: draw.own };
        self.tell_host(message);
    }

    pub(super) fn collect_share(&mut self, from: Key, round: u32, share: Share) {
        let Some(draw) = self.draw.as_mut().filter(|draw| draw.round == round) else { return };
        let commitment = Some(draw.commit(from, share));
        match draw.lot(from).filter(|lot| lot.commitment == commitment) {
            Some(lot) => lot.share = Some(share),
            None => return self.expel(from, Refusal::Misbehaved),
        }
        if let Some(all) = draw.lots.iter().map(|lot| lot.share).collect::<Option<Vec<_>>>() {
            self.broadcast(&Message::Shares(all.clone()));
            self.settle(&all);
        }
    }

    pub(super) fn settle(&mut self, shares: &[Share]) {
        let Some(draw) = &self.draw else { return };
        match draw.settle(shares) {
            Some(terms) => self.begin(terms, false),
            None => self.fail(Failure::RiggedDraw),
        }
    }

    pub(super) fn mind_draw(&mut self) {
        let Some(draw) = &self.draw else { return };
        let waited = self.now.saturating_sub(draw.opened);
        if self.is_host() && waited >= PATIENCE {
            let is_silent = |lot: &&Lot| match draw.has_revealed {
                true => lot.share.is_none(),
                false => lot.commitment.is_none(),
            };
            let silent: Vec<_> = draw.lots.iter().filter(is_silent).map(|lot| lot.key).collect();
            silent.into_iter().for_each(|key| self.expel(key, Refusal::Silent));
        } else if waited >= 2 * PATIENCE {
            self.call_off();
        }
    }

    /// Ends the draw, if there is one, without a match.
    pub(super) fn call_off(&mut self) {
        let Some(draw) = self.draw.take() else { return };
        self.stage = Stage::Open;
        self.events.push_back(Event::CalledOff { had_revealed: draw.has_revealed });
        if self.is_host() {
            self.broadcast(&Message::CallOff);
        }
    }
}
