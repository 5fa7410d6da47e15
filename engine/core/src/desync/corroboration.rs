//! Decides how far this machine's resimulation can be trusted, since this machine may be the faulty
//! one.

use super::StateDump;
use crate::replay::{Replay, Tail};
use crate::{Checkpoint, Frame, Game, Peers, Simulation};

/// The evidence for and against the state that this machine resimulated.
pub(super) struct Corroboration {
    /// The peers that were in the match at the frame.
    members: Peers,
    /// The peers whose dump equals the resimulated state.
    pub(super) agreeing: Peers,
    /// The peers whose dump has the same inputs but another state.
    pub(super) differing: Peers,
    /// The peers that signed a result whose state chain passes through the resimulated state.
    signers: Peers,
    /// A frame whose recorded state chain this machine does not reach.
    missed: Option<Frame>,
    /// Whether a replay of the match was at hand.
    has_replay: bool,
}

impl Corroboration {
    /// `missed` is the agreed frame, if playing from the start gave another state there.
    pub(super) fn new(
        rebuilt: &Checkpoint,
        dumps: &[StateDump],
        members: Peers,
        missed: Option<Frame>,
    ) -> Self {
        let same_inputs = dumps.iter().filter(|dump| dump.reached.chains.log == rebuilt.chains.log);
        let reporting: Peers = same_inputs.clone().map(|dump| dump.peer).collect();
        let agreeing: Peers =
            same_inputs.filter(|dump| dump.reached == *rebuilt).map(|dump| dump.peer).collect();
        let differing = reporting - agreeing;
        let (members, signers) = (members | reporting, Peers::NONE);
        Self { members, agreeing, differing, signers, missed, has_replay: false }
    }

    /// Continues from the resimulated state through replays of the match, to see whether the
    /// recorded match passed through that state.
    pub(super) fn check_against_replays<G: Game>(
        &mut self,
        rebuilt: &Simulation<G>,
        replays: &[&Replay],
    ) {
        self.has_replay = !replays.is_empty();
        let needs_signers = !self.agreeing.are_majority_of(self.members);
        let mut missed = None;
        for replay in replays {
            match follow(rebuilt, replay, needs_signers) {
                Ok(signers) => self.signers = self.signers | signers,
                Err(frame) => missed = missed.or(Some(frame)),
            }
            // Once a majority has signed for this state, any replay that disagrees is itself the
            // outlier.
            if self.signers.are_majority_of(self.members) {
                return;
            }
        }
        self.missed = self.missed.or(missed);
    }

    /// Whether a majority backs the resimulated state.
    pub(super) fn is_confirmed(&self) -> bool {
        self.signers.are_majority_of(self.members)
            || self.missed.is_none() && (self.agreeing | self.signers).are_majority_of(self.members)
    }

    /// The peers that are proved wrong. A peer that dumped one state and later signed a result that
    /// follows from another has repaired itself, which proves it wrong even without a majority.
    pub(super) fn culprits(&self) -> Peers {
        if self.is_confirmed() { self.differing } else { self.differing & self.signers }
    }

    /// A warning, if the evidence suggests that this machine is faulty.
    pub(super) fn warning(&self) -> Option<String> {
        let opposed = self.differing - self.signers;
        let reason = if let Some(frame) = self.missed {
            format!("does not give the state chain that was recorded at frame {frame}")
        } else if opposed.are_majority_of(self.members) {
            format!("gives another state than most peers had ({opposed})")
        } else if (self.agreeing | self.signers).is_empty() {
            format!("gives another state than every peer in the reports had ({opposed})")
        } else {
            return None;
        };
        Some(format!(
            "This machine may be the faulty one: playing the input log here {reason}. Run this on \
             another machine too, unless the game's step is not deterministic."
        ))
    }

    /// The conclusion as text: which of the `compared` peers are wrong, or why that is undecided.
    pub(super) fn verdict(&self, compared: Peers) -> String {
        let right = self.agreeing & compared;
        let culprits = self.culprits() & compared;
        let state =
            if right.is_empty() { "another state".into() } else { format!("the state of {right}") };
        if !culprits.is_empty() {
            let repaired = culprits & self.signers;
            let admission = (!repaired.is_empty())
                .then(|| format!(" The result that {repaired} signed later follows from it."));
            let admission = admission.unwrap_or_default();
            return format!(
                "Wrong: {culprits}. Playing the input log again gives {state}.{admission}"
            );
        }
        let doubt = match self.missed {
            Some(_) => "this machine leaves the recorded match",
            None if self.has_replay => {
                "no majority confirms that, and the replay shows no repair. Look for what differs \
                 between the machines: the build, the platform, an environment variable or a file"
            }
            None => {
                "no majority confirms that. The match's signed replay would show who repaired itself"
            }
        };
        let differing = self.differing & compared;
        format!(
            "Nobody is proved wrong. Playing the input log here gives {state}, not that of \
             {differing}, but {doubt}."
        )
    }
}

/// Continues a replay from a state up to its next chain check, or to its end if `needs_signers`.
/// Returns the peers that signed the result. The error is the frame of a check that fails.
fn follow<G: Game>(
    from: &Simulation<G>,
    replay: &Replay,
    needs_signers: bool,
) -> Result<Peers, Frame> {
    let start = from.checkpoint();
    let Ok(mut simulation) = Simulation::<G>::at(replay.setup(), start, &from.world().image())
    else {
        return Ok(Peers::NONE);
    };
    let goes_to_end = needs_signers && !replay.certificate().signatures.is_empty();
    let mut log = replay.log();
    while let Some(entry) = log.next_entry() {
        if entry.frame >= start.frame {
            simulation.step(entry.inputs, entry.records);
        }
        let Some(recorded) = entry.check.filter(|_| entry.frame + 1 >= start.frame) else {
            continue;
        };
        let rebuilt = simulation.checkpoint().chains.check();
        if rebuilt.log == recorded.log && rebuilt.state != recorded.state {
            return Err(entry.frame + 1);
        }
        // A replay with other inputs says nothing of this state.
        if rebuilt.log != recorded.log || !goes_to_end {
            return Ok(Peers::NONE);
        }
    }
    let Tail::Complete(footer) = replay.tail() else { return Ok(Peers::NONE) };
    let attestation =
        replay.certificate().examine(replay.setup(), simulation.checkpoint(), &footer.outcome);
    Ok(attestation.map_or(Peers::NONE, |attestation| attestation.signers))
}
