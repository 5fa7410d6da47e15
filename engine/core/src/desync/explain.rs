//! Judges reports by playing the match again.

use std::collections::BTreeSet;

use super::compare::{compare_setups, compare_steps};
use super::corroboration::Proof;
use super::resimulation::Rebuilt;
use super::{Cause, Difference, Finding, Report, Side, Testimony, differences};
use crate::replay::Replay;
use crate::{Frame, Game, ImageError, Peer, Peers, SetupError, Simulation, World};

const REBUILT: &str = "rebuilt";
const UNSTEADY: &str = "No peer is to blame: this step gives different results each time that it is \
                        run here. It depends on something outside the state, such as a static, a \
                        cache or the order of a hash map.";

/// What reports show.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Explanation {
    /// Why the machine that judged may itself be the wrong one. It is to be shown first.
    pub warning: Option<String>,
    /// The earliest divergence, if they hold one.
    pub finding: Option<Finding>,
    /// The peers whose state this machine rebuilt.
    pub agrees_with: Peers,
    /// Those who had another. That alone does not make them wrong.
    pub differs_from: Peers,
    /// The accounts of that frame.
    pub testimonies: Vec<Testimony>,
    /// What the reader should know besides, such as evidence that is missing.
    pub remarks: Vec<String>,
}

/// Why reports cannot be judged.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant is")]
pub enum JudgeError {
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error("the reports are of different matches")]
    OtherMatch,
    #[error("the report's input log does not lead to its own chains")]
    FalseLog,
    #[error("the report starts from a state that its own testimonies do not confirm")]
    FalseStart,
    #[error("this build cannot read the report's state: {0}")]
    Image(#[from] ImageError),
}

/// Finds the first frame on which a peer is wrong. `a` is then the rebuilt value, and `b` the peer's.
/// With a `pair`, only those two peers are compared, with each other. A peer is blamed only if most
/// peers had the rebuilt state.
pub fn explain<G: Game>(
    reports: &[Report],
    pair: Option<[Peer; 2]>,
) -> Result<Explanation, JudgeError> {
    explain_with_replays::<G>(reports, &[], pair)
}

/// Judges reports like [`explain`], and also by what the peers recorded and signed afterwards. That
/// can convict one side of a duel, or a majority. Replays of other matches are ignored.
pub fn explain_with_replays<G: Game>(
    reports: &[Report],
    replays: &[Replay],
    pair: Option<[Peer; 2]>,
) -> Result<Explanation, JudgeError> {
    let mut explanation = Explanation::default();
    if let Some(other) = reports.iter().find(|other| other.setup != reports[0].setup) {
        if other.setup.match_id != reports[0].setup.match_id {
            return Err(JudgeError::OtherMatch);
        }
        explanation.testimonies =
            [&reports[0], other].iter().filter_map(|r| r.testimonies().next()).collect();
        let side = |report: &Report| {
            Side::named(report.testimonies().take(1).map(|t| t.peer).collect::<Peers>())
        };
        explanation.finding =
            compare_setups([&reports[0].setup, &other.setup], [side(&reports[0]), side(other)]);
        return Ok(explanation);
    }
    let frames: BTreeSet<_> = reports.iter().map(|report| report.frame).collect();
    for &frame in &frames {
        let of_frame: Vec<_> = reports.iter().filter(|report| report.frame == frame).collect();
        let found = judge_frame::<G>(of_frame, replays, pair)?;
        if found.finding.is_some() || explanation.testimonies.is_empty() {
            explanation = found;
        }
        if explanation.finding.is_some() {
            let later = frames.iter().filter(|&&other| other > frame);
            explanation.remarks.extend(later.map(|other| {
                format!(
                    "There is another desync, at frame {other}. Give its report alone to see it."
                )
            }));
            break;
        }
    }
    Ok(explanation)
}

/// Only the testimonies are signed, so a report whose log or start is false gives way to the next.
fn judge_frame<G: Game>(
    mut reports: Vec<&Report>,
    replays: &[Replay],
    pair: Option<[Peer; 2]>,
) -> Result<Explanation, JudgeError> {
    let mut testimonies: Vec<_> = reports.iter().flat_map(|report| report.testimonies()).collect();
    testimonies.sort_by_key(|testimony| testimony.peer);
    testimonies.dedup_by_key(|testimony| testimony.peer);
    let witnesses = testimonies.clone();
    let replays: Vec<_> =
        replays.iter().filter(|replay| *replay.setup() == reports[0].setup).collect();
    if let Some(pair) = pair {
        let of = |peer| testimonies.iter().find(|testimony| testimony.peer == peer).cloned();
        testimonies = pair.into_iter().filter_map(of).collect();
    }
    reports.sort_by_key(|report| !report.is_log_whole);
    let hold = |report| {
        let mut trial = Trial {
            report,
            testimonies: testimonies.clone(),
            witnesses: &witnesses,
            replays: &replays,
            is_pair: pair.is_some(),
            proof: None,
            remarks: Vec::new(),
        };
        let finding = trial.hold::<G>()?;
        let Trial { testimonies, proof, remarks, .. } = trial;
        let warning = proof.as_ref().and_then(Proof::warning);
        let (agrees_with, differs_from) =
            proof.map(|proof| (proof.agreeing, proof.differing)).unwrap_or_default();
        Ok(Explanation { warning, finding, agrees_with, differs_from, testimonies, remarks })
    };
    reports[1..].iter().fold(hold(reports[0]), |held, report| held.or_else(|_| hold(report)))
}

struct Trial<'a> {
    report: &'a Report,
    /// Of the peers that are compared.
    testimonies: Vec<Testimony>,
    /// Of all peers, since those outside a pair still bear on who is right.
    witnesses: &'a [Testimony],
    replays: &'a [&'a Replay],
    is_pair: bool,
    /// Set once the match has been rebuilt.
    proof: Option<Proof>,
    remarks: Vec<String>,
}

impl Trial<'_> {
    fn hold<G: Game>(&mut self) -> Result<Option<Finding>, JudgeError> {
        let heard: Peers = self.testimonies.iter().map(|testimony| testimony.peer).collect();
        let missing = self.report.setup.peers() - heard;
        if !missing.is_empty() && !self.is_pair {
            self.remarks
                .push(format!("Nothing here is from {missing}. Add their reports if you can."));
        }
        if let Some(finding) = self.compare_inputs::<G>()? {
            return Ok(Some(finding));
        }
        if self.is_pair && matches!(&self.testimonies[..], [a, b] if a.reached == b.reached) {
            self.remarks
                .push("`desync explain` also judges the other peers in these reports.".into());
            return Ok(None);
        }
        let (mut rebuilt, missed) = self.rebuild::<G>()?;
        let members = rebuilt.members.unwrap_or(self.report.setup.peers());
        let mut proof =
            Proof::new(rebuilt.simulation.checkpoint(), self.witnesses, members, missed);
        proof.consult(&rebuilt.simulation, self.replays);
        let finding = if (proof.differing & heard).is_empty() {
            let verdict = format!(
                "Playing the input log again gives the state of {heard}, so the peer that disagreed \
                 is among {missing}. Only its own report shows whether its state or its inputs differed, \
                 and it may be the one that is right."
            );
            let sides = [Side::named(heard), Side::named(missing)];
            let finding = Finding::new(self.report.frame, Cause::State, sides, verdict);
            Some(finding).filter(|_| !missing.is_empty() && !self.is_pair)
        } else {
            Some(self.compare_states(&mut rebuilt, &proof)?)
        };
        self.proof = Some(proof);
        Ok(finding)
    }

    fn compare_inputs<G: Game>(&self) -> Result<Option<Finding>, JudgeError> {
        let Some(first) = self.testimonies.first() else { return Ok(None) };
        let differs = |other: &&Testimony| other.reached.chains.log != first.reached.chains.log;
        let Some(other) = self.testimonies.iter().find(differs) else { return Ok(None) };
        let steps = [first, other].map(|side| (&side.inputs[..], &side.records[..]));
        let mut finding = compare_steps::<G>(self.report.frame, steps, [first, other].map(side_of));
        finding.list_commands(&World::<G>::new(&self.report.setup)?, &self.report.log);
        Ok(Some(finding))
    }

    /// Also returns the agreed frame, if the true inputs gave this machine another state there.
    fn rebuild<G: Game>(&mut self) -> Result<(Rebuilt<G>, Option<Frame>), JudgeError> {
        let Report { setup, agreed: (agreed, image), is_log_whole, .. } = self.report;
        let mut rebuilt = Rebuilt::start(Simulation::<G>::new(setup)?)?;
        // Frame 0 is nobody's word: each peer has worked it out alone.
        let mut is_sure = agreed.frame == Frame(0);
        let mut has_true_inputs = false;
        if *is_log_whole || is_sure {
            rebuilt.play(&self.report.log, agreed.frame)?;
            is_sure |= rebuilt.simulation.checkpoint() == agreed;
            rebuilt.play(&self.report.log, self.report.frame)?;
            has_true_inputs = self.is_fed_alike(&rebuilt);
            is_sure |=
                self.testimonies.iter().any(|t| t.reached == *rebuilt.simulation.checkpoint());
        }
        if !is_sure {
            if !self.testimonies.iter().all(|testimony| testimony.vouches_for(agreed)) {
                return Err(JudgeError::FalseStart);
            }
            let why = match has_true_inputs {
                true => "This machine does not reach the state that all peers agreed on at frame",
                false => "The report lacks the inputs before frame",
            };
            self.remarks
                .push(format!("{why} {}, so the match was rebuilt from there.", agreed.frame));
            rebuilt = Rebuilt::start(Simulation::at(setup, agreed, image)?)?;
            rebuilt.play(&self.report.log, self.report.frame)?;
        }
        let missed = (has_true_inputs && !is_sure).then_some(agreed.frame);
        if self.is_fed_alike(&rebuilt) { Ok((rebuilt, missed)) } else { Err(JudgeError::FalseLog) }
    }

    fn is_fed_alike<G: Game>(&self, rebuilt: &Rebuilt<G>) -> bool {
        let log = rebuilt.simulation.checkpoint().chains.log;
        self.testimonies.iter().all(|testimony| testimony.reached.chains.log == log)
    }

    fn compare_states<G: Game>(
        &mut self,
        rebuilt: &mut Rebuilt<G>,
        proof: &Proof,
    ) -> Result<Finding, JudgeError> {
        let (world, frame) = (rebuilt.simulation.world(), self.report.frame);
        let is_steady = rebuilt.is_steady(&self.report.setup)?;
        let first = &self.testimonies[0];
        let rival = self.testimonies.iter().find(|other| other.reached != first.reached);
        // A rebuild that nobody shares shows only this machine's fault, and not what parted the peers.
        let stands_alone = proof.agreeing.is_empty() && !proof.is_confirmed();
        let (a, hashes, others) = match rival {
            Some(rival) if self.is_pair || !is_steady || stands_alone => {
                (side_of(first), first.hashes(), vec![rival])
            }
            _ => {
                let differing =
                    self.testimonies.iter().filter(|t| proof.differing.contains(t.peer));
                (
                    Side::with_image(REBUILT, world.image()),
                    rebuilt.hashes.clone(),
                    differing.collect(),
                )
            }
        };
        let state = |image: &[u8]| world.with_any_image(frame, image).map(|world| world.to_json());
        let mut read = |name: &str, image: &[u8]| {
            let remark = |error: &ImageError| {
                self.remarks.push(format!("This build cannot read the state of {name}: {error}."))
            };
            state(image).inspect_err(remark).ok()
        };
        let (ours, mut fields) =
            (read(&a.name, a.image.as_deref().unwrap_or_default()), Vec::new());
        for (index, other) in others.iter().enumerate() {
            if others[..index].iter().all(|earlier| earlier.image != other.image)
                && let Some((ours, theirs)) =
                    ours.as_ref().zip(read(&other.peer.to_string(), &other.image))
            {
                let found = differences(ours, &theirs).into_iter();
                fields.extend(found.map(|field| Difference { peer: Some(other.peer), ..field }));
            }
        }
        let compared: Peers = self.testimonies.iter().map(|testimony| testimony.peer).collect();
        let (culprits, verdict) = if is_steady {
            (proof.culprits() & compared, proof.verdict(compared))
        } else {
            (Peers::NONE, UNSTEADY.to_owned())
        };
        let shown = others
            .iter()
            .find(|other| fields.first().is_some_and(|field| field.peer == Some(other.peer)));
        let sides = [a, side_of(shown.unwrap_or(&others[0]))];
        let mut finding =
            Finding { fields, culprits, ..Finding::new(frame, Cause::State, sides, verdict) };
        finding.investigate(&mut rebuilt.origin, &self.report.log);
        let earliest = others.iter().filter_map(|other| other.first_difference(&hashes)).min();
        if let Some(earliest) = earliest.filter(|&earliest| earliest < frame) {
            self.remarks.push(format!(
                "The reports hold the state of frame {frame}, so the values are from there."
            ));
            finding.frame = earliest;
        }
        Ok(finding)
    }
}

fn side_of(testimony: &Testimony) -> Side {
    Side::with_image(testimony.peer, testimony.image.clone())
}
