//! Signs the result, at most one in a match, and gathers the others' signatures.

use gemlock_core::replay::{Certificate, Statement};
use gemlock_core::{Checkpoint, Game, Hash, Outcome, Peer, Peers};
use serde::{Deserialize, Serialize};

use super::Session;
use crate::epoch::Cut;
use crate::message::{Message, SignedResult};
use crate::notice::End;

/// Which results a peer is willing to sign, from the most to the fewest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Consent {
    #[default]
    Any,
    /// It took others' word for a part of the match that could have cost it the win.
    OnlyWin,
    /// Its vote may have helped a majority to another result.
    Nothing,
}

/// It is stored before a signature is sent, so a restart does not make a peer sign a second result.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Signer {
    consent: Consent,
    /// The digest of the result that we have signed.
    signed: Option<Hash>,
}

impl Signer {
    pub(super) fn limit(&mut self, consent: Consent) {
        self.consent = self.consent.max(consent);
    }

    /// Says whether the peer signs this result, and if so binds it to that.
    fn commit(&mut self, me: Peer, last: &Checkpoint, outcome: &Outcome) -> bool {
        let mut first_places = outcome.standings.iter().filter(|standing| standing.rank == 1);
        let consents = match self.consent {
            Consent::Any => true,
            Consent::OnlyWin => first_places.any(|standing| Peer::from(standing.seat) == me),
            Consent::Nothing => false,
        };
        let digest = Hash::of(&(last, outcome));
        consents && *self.signed.get_or_insert(digest) == digest
    }
}

impl SignedResult {
    pub(super) fn signers(&self) -> Peers {
        self.signatures.iter().map(|&(signer, _)| signer).collect()
    }
}

impl<G: Game> Session<G> {
    pub(super) fn hear_verdict(&mut self, mut theirs: SignedResult) {
        let known = self.closing.signers();
        theirs.signatures.retain(|&(signer, _)| !known.contains(signer));
        let statement = Statement::result(&theirs.last, theirs.outcome);
        let Some(signers) = statement.signers(&self.setup, &theirs.signatures) else { return };
        if let Some((ours, _)) = &mut self.closing.verdict {
            if (ours.last, ours.outcome) == (theirs.last, theirs.outcome) && !signers.is_empty() {
                ours.signatures.extend(theirs.signatures);
                if matches!(self.end(), Some(End::Agreed { .. })) {
                    self.closing.end = self.agreement();
                }
            }
        } else if signers.are_majority_of(self.epoch.members) && self.end().is_none() {
            let cut = Cut { checkpoint: theirs.last, schedule: Default::default() };
            self.closing.verdict = Some((theirs, self.links.now));
            self.go_to(cut);
        }
    }

    /// Whether the match's last frame is final, and has gone to the archive.
    pub(super) fn has_played_out(&self) -> bool {
        self.is_in_step
            && self.play.playback.is_at_end()
            && self.finality.oldest().frame() == self.confirmed().frame
    }

    pub(super) fn sign_result(&mut self) {
        if !self.has_played_out()
            || self.end().is_some()
            || self.closing.signers().contains(self.me)
        {
            return;
        }
        let (last, outcome) = (*self.confirmed(), self.world().outcome());
        let unsigned = SignedResult { last, outcome: Hash::of(&outcome), signatures: Vec::new() };
        let (verdict, _) = self.closing.verdict.get_or_insert((unsigned.clone(), self.links.now));
        let is_ours = (verdict.last, verdict.outcome) == (last, unsigned.outcome);
        if is_ours && self.signer.commit(self.me, &last, &outcome) {
            let signature = Statement::result(&last, unsigned.outcome).sign(&self.identity);
            verdict.signatures.push((self.me, signature));
            self.vote.is_unsaved = true;
            self.spread_verdict();
        }
    }

    /// Sends the result to each peer that is not known to have all our signatures of it.
    pub(super) fn spread_verdict(&mut self) {
        let Some((verdict, _)) = self.closing.verdict.clone() else { return };
        for peer in self.lacking_signatures().iter() {
            self.send(peer, Message::SignedResult(Box::new(verdict.clone())));
        }
    }

    /// The peers that have not ended, or not with all the signatures that we have.
    pub(super) fn lacking_signatures(&self) -> Peers {
        let ours = self.closing.signers();
        let lacks = |theirs: Peers| !(ours - theirs).is_empty();
        self.links.others.filter(|peer| self.links[peer].status.ended().is_none_or(lacks))
    }

    /// The result with the signatures so far.
    pub(super) fn agreement(&self) -> Option<End> {
        let (verdict, _) = self.closing.verdict.as_ref()?;
        let (last, outcome) = (verdict.last, self.world().outcome());
        let mut signatures = verdict.signatures.clone();
        signatures.sort_by_key(|&(signer, _)| signer);
        let charters = self.decrees.iter().map(|(_, charter)| charter.clone()).collect();
        let mut certificate = Certificate { charters, signatures };
        // A peer that seceded on the last frame may have the very result that the majority signed.
        if let Some((number, members)) = self.first_secession
            && verdict.signers().are_majority_of(members)
            && verdict.signers() != self.setup.peers()
        {
            certificate.charters.truncate(number as usize);
        }
        Some(End::Agreed { last, outcome, certificate })
    }
}

#[cfg(test)]
mod tests {
    use gemlock_core::test_games::SharedTally;
    use gemlock_core::{Input, Simulation};

    use super::*;

    /// A result that this seat has won.
    fn won_by(seat: usize) -> (Checkpoint, Outcome) {
        let mut simulation = Simulation::<SharedTally>::new(&SharedTally::setup(2, 1)).unwrap();
        let mut inputs = [Input::IDLE; 2];
        inputs[seat] = Input::command(&5_u32);
        (*simulation.step(&inputs, &[]), simulation.world().outcome())
    }

    fn signs(signer: &mut Signer, (last, outcome): (Checkpoint, Outcome)) -> bool {
        signer.commit(Peer(0), &last, &outcome)
    }

    #[test]
    fn a_stored_signer_signs_its_result_again_and_no_other() {
        let mut signer = Signer::default();
        assert!(signs(&mut signer, won_by(1)));
        let mut restored = postcard::from_bytes(&postcard::to_stdvec(&signer).unwrap()).unwrap();
        assert!(!signs(&mut restored, won_by(0)));
        assert!(signs(&mut restored, won_by(1)));
    }

    #[test]
    fn consent_only_ever_narrows() {
        let mut signer = Signer::default();
        signer.limit(Consent::OnlyWin);
        signer.limit(Consent::Any);
        assert!(!signs(&mut signer, won_by(1)));
        assert!(signs(&mut signer, won_by(0)));
        signer.limit(Consent::Nothing);
        assert!(!signs(&mut signer, won_by(0)));
    }
}
