//! Analyses desync reports by resimulating the match.

use std::collections::BTreeSet;

use super::compare::{compare_setups, compare_steps};
use super::corroboration::Corroboration;
use super::resimulation::Resimulation;
use super::{Cause, Divergence, FieldDiff, Report, Side, StateDump, differences};
use crate::replay::Replay;
use crate::{Frame, Game, ImageError, Peer, Peers, SetupError, Simulation, World};

const REBUILT: &str = "rebuilt";
const NONDETERMINISTIC: &str = "No peer is to blame: this step gives different results each time that it is \
                        run here. It depends on something outside the state, such as a static, a \
                        cache or the order of a hash map.";

/// The result of analysing reports.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Explanation {
    /// Why this machine may itself be the faulty one. Show it before everything else.
    pub warning: Option<String>,
    /// The earliest divergence in the reports, if there is one.
    pub divergence: Option<Divergence>,
    /// The peers whose state equals this machine's resimulation.
    pub agrees_with: Peers,
    /// The peers whose state differs from it. That alone does not prove them wrong.
    pub differs_from: Peers,
    /// The peers' state dumps of that frame.
    pub dumps: Vec<StateDump>,
    /// Further notes for the user, such as missing evidence.
    pub remarks: Vec<String>,
}

/// Why reports cannot be analysed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant is")]
pub enum ExplainError {
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error("the reports are of different matches")]
    OtherMatch,
    #[error("the report's input log does not lead to its own chains")]
    InvalidLog,
    #[error("the report starts from a state that its own state dumps do not confirm")]
    UnconfirmedStart,
    #[error("this build cannot read the report's state: {0}")]
    Image(#[from] ImageError),
}

/// Finds the first frame on which a peer is wrong. In each difference, `a` is the resimulated value
/// and `b` the peer's. With a `pair`, only those two peers are compared, with each other. A peer is
/// blamed only if most peers had the resimulated state.
pub fn explain<G: Game>(
    reports: &[Report],
    pair: Option<[Peer; 2]>,
) -> Result<Explanation, ExplainError> {
    explain_with_replays::<G>(reports, &[], pair)
}

/// Like [`explain()`], but also uses the replays that the peers recorded and signed afterwards. They
/// can prove one side of a duel wrong, or a majority. Replays of other matches are ignored.
pub fn explain_with_replays<G: Game>(
    reports: &[Report],
    replays: &[Replay],
    pair: Option<[Peer; 2]>,
) -> Result<Explanation, ExplainError> {
    let mut explanation = Explanation::default();
    if let Some(other) = reports.iter().find(|other| other.setup != reports[0].setup) {
        if other.setup.match_id != reports[0].setup.match_id {
            return Err(ExplainError::OtherMatch);
        }
        explanation.dumps = [&reports[0], other].iter().filter_map(|r| r.dumps().next()).collect();
        let side = |report: &Report| {
            Side::named(report.dumps().take(1).map(|dump| dump.peer).collect::<Peers>())
        };
        explanation.divergence =
            compare_setups([&reports[0].setup, &other.setup], [side(&reports[0]), side(other)]);
        return Ok(explanation);
    }
    let frames: BTreeSet<_> = reports.iter().map(|report| report.frame).collect();
    for &frame in &frames {
        let of_frame: Vec<_> = reports.iter().filter(|report| report.frame == frame).collect();
        let found = explain_frame::<G>(of_frame, replays, pair)?;
        if found.divergence.is_some() || explanation.dumps.is_empty() {
            explanation = found;
        }
        if explanation.divergence.is_some() {
            let later: Vec<_> =
                frames.iter().filter(|&&it| it > frame).map(Frame::to_string).collect();
            explanation.remarks.extend(match &later[..] {
                [] => None,
                [other] => Some(format!(
                    "There is another desync, at frame {other}. Give its report alone to see it."
                )),
                _ => Some(format!(
                    "There are more desyncs, at frames {}. Give a report alone to see its own.",
                    later.join(", ")
                )),
            });
            break;
        }
    }
    Ok(explanation)
}

/// Analyses the reports of one frame. Only their dumps are signed, so if one report's log or start
/// state does not check out, the next report is tried.
fn explain_frame<G: Game>(
    mut reports: Vec<&Report>,
    replays: &[Replay],
    pair: Option<[Peer; 2]>,
) -> Result<Explanation, ExplainError> {
    let mut dumps: Vec<_> = reports.iter().flat_map(|report| report.dumps()).collect();
    let world = World::<G>::new(&reports[0].setup)?;
    let forgers: Peers =
        dumps.extract_if(.., |dump| dump.has_false_image(&world)).map(|dump| dump.peer).collect();
    let forgery = (!forgers.is_empty())
        .then(|| format!("A state of {forgers} is left out, since it does not have its own hash."));
    dumps.sort_by_key(|dump| dump.peer);
    dumps.dedup_by_key(|dump| dump.peer);
    let all_dumps = dumps.clone();
    let replays: Vec<_> =
        replays.iter().filter(|replay| *replay.setup() == reports[0].setup).collect();
    if let Some(pair) = pair {
        let of = |peer| dumps.iter().find(|dump| dump.peer == peer).cloned();
        dumps = pair.into_iter().filter_map(of).collect();
    }
    reports.sort_by_key(|report| !report.is_log_whole);
    let run = |report| {
        let mut analysis = Analysis {
            report,
            dumps: dumps.clone(),
            all_dumps: &all_dumps,
            replays: &replays,
            is_pair: pair.is_some(),
            corroboration: None,
            remarks: forgery.iter().cloned().collect(),
        };
        let divergence = analysis.run::<G>()?;
        let Analysis { dumps, corroboration, remarks, .. } = analysis;
        let warning = corroboration.as_ref().and_then(Corroboration::warning);
        let (agrees_with, differs_from) = corroboration
            .map(|corroboration| (corroboration.agreeing, corroboration.differing))
            .unwrap_or_default();
        Ok(Explanation { warning, divergence, agrees_with, differs_from, dumps, remarks })
    };
    reports[1..].iter().fold(run(reports[0]), |result, report| result.or_else(|_| run(report)))
}

struct Analysis<'a> {
    report: &'a Report,
    /// The dumps of the peers that are compared.
    dumps: Vec<StateDump>,
    /// The dumps of all peers. Those outside a compared pair still count towards a majority.
    all_dumps: &'a [StateDump],
    replays: &'a [&'a Replay],
    is_pair: bool,
    /// Set once the match has been resimulated.
    corroboration: Option<Corroboration>,
    remarks: Vec<String>,
}

impl Analysis<'_> {
    fn run<G: Game>(&mut self) -> Result<Option<Divergence>, ExplainError> {
        let reporting: Peers = self.dumps.iter().map(|dump| dump.peer).collect();
        let missing = self.report.setup.peers() - reporting;
        if !missing.is_empty() && !self.is_pair {
            self.remarks
                .push(format!("Nothing here is from {missing}. Add their reports if you can."));
        }
        if let Some(divergence) = self.compare_inputs::<G>()? {
            return Ok(Some(divergence));
        }
        if self.is_pair && matches!(&self.dumps[..], [a, b] if a.reached == b.reached) {
            self.remarks
                .push("`desync explain` also judges the other peers in these reports.".into());
            return Ok(None);
        }
        let (mut rebuilt, missed) = self.rebuild::<G>()?;
        let members = rebuilt.members.unwrap_or(self.report.setup.peers());
        let mut corroboration =
            Corroboration::new(rebuilt.simulation.checkpoint(), self.all_dumps, members, missed);
        corroboration.check_against_replays(&rebuilt.simulation, self.replays);
        let divergence = if (corroboration.differing & reporting).is_empty() {
            let verdict = format!(
                "Playing the input log again gives the state of {reporting}, so the peer that disagreed \
                 is among {missing}. Only its own report shows whether its state or its inputs differed, \
                 and it may be the one that is right."
            );
            let sides = [Side::named(reporting), Side::named(missing)];
            let divergence = Divergence::new(self.report.frame, Cause::State, sides, verdict);
            Some(divergence).filter(|_| !missing.is_empty() && !self.is_pair)
        } else {
            Some(self.compare_states(&mut rebuilt, &corroboration)?)
        };
        self.corroboration = Some(corroboration);
        Ok(divergence)
    }

    fn compare_inputs<G: Game>(&self) -> Result<Option<Divergence>, ExplainError> {
        let Some(first) = self.dumps.first() else { return Ok(None) };
        let differs = |other: &&StateDump| other.reached.chains.log != first.reached.chains.log;
        let Some(other) = self.dumps.iter().find(differs) else { return Ok(None) };
        let steps = [first, other].map(|side| (&side.inputs[..], &side.records[..]));
        let mut divergence =
            compare_steps::<G>(self.report.frame, steps, [first, other].map(side_of));
        divergence.list_commands(&World::<G>::new(&self.report.setup)?, &self.report.log);
        Ok(Some(divergence))
    }

    /// Resimulates the match up to the report's frame. Also returns the agreed frame, if the
    /// correct inputs gave this machine a different state there.
    fn rebuild<G: Game>(&mut self) -> Result<(Resimulation<G>, Option<Frame>), ExplainError> {
        let Report { setup, agreed: (agreed, image), is_log_whole, .. } = self.report;
        let mut rebuilt = Resimulation::start(Simulation::<G>::new(setup)?)?;
        // Frame 0 needs no verification, because this machine computes it from the setup.
        let mut is_start_verified = agreed.frame == Frame(0);
        let mut has_matching_inputs = false;
        if *is_log_whole || is_start_verified {
            rebuilt.play(&self.report.log, agreed.frame)?;
            is_start_verified |= rebuilt.simulation.checkpoint() == agreed;
            rebuilt.play(&self.report.log, self.report.frame)?;
            has_matching_inputs = self.has_same_inputs(&rebuilt);
            is_start_verified |=
                self.dumps.iter().any(|dump| dump.reached == *rebuilt.simulation.checkpoint());
        }
        if !is_start_verified {
            if !self.dumps.iter().all(|dump| dump.passes_through(agreed)) {
                return Err(ExplainError::UnconfirmedStart);
            }
            let why = match has_matching_inputs {
                true => "This machine does not reach the state that all peers agreed on at frame",
                false => "The report lacks the inputs before frame",
            };
            self.remarks
                .push(format!("{why} {}, so the match was rebuilt from there.", agreed.frame));
            rebuilt = Resimulation::start(Simulation::at(setup, agreed, image)?)?;
            rebuilt.play(&self.report.log, self.report.frame)?;
        }
        let missed = (has_matching_inputs && !is_start_verified).then_some(agreed.frame);
        if self.has_same_inputs(&rebuilt) {
            Ok((rebuilt, missed))
        } else {
            Err(ExplainError::InvalidLog)
        }
    }

    fn has_same_inputs<G: Game>(&self, rebuilt: &Resimulation<G>) -> bool {
        let log = rebuilt.simulation.checkpoint().chains.log;
        self.dumps.iter().all(|dump| dump.reached.chains.log == log)
    }

    fn compare_states<G: Game>(
        &mut self,
        rebuilt: &mut Resimulation<G>,
        corroboration: &Corroboration,
    ) -> Result<Divergence, ExplainError> {
        let world = rebuilt.simulation.world();
        let frame = self.report.frame;
        let is_deterministic = rebuilt.is_deterministic(&self.report.setup)?;
        let first = &self.dumps[0];
        let dissenter = self.dumps.iter().find(|other| other.reached != first.reached);
        // If no peer shares the resimulated state, comparing with it would show only this machine's
        // fault. Compare the peers with each other instead.
        let is_unshared = corroboration.agreeing.is_empty() && !corroboration.is_confirmed();
        let (a, hashes, others) = match dissenter {
            Some(dissenter) if self.is_pair || !is_deterministic || is_unshared => {
                (side_of(first), first.hashes(), vec![dissenter])
            }
            _ => {
                let differing =
                    self.dumps.iter().filter(|dump| corroboration.differing.contains(dump.peer));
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
        let ours = read(&a.name, a.image.as_deref().unwrap_or_default());
        let mut fields = Vec::new();
        for (index, other) in others.iter().enumerate() {
            if others[..index].iter().all(|earlier| earlier.image != other.image)
                && let Some((ours, theirs)) =
                    ours.as_ref().zip(read(&other.peer.to_string(), &other.image))
            {
                let found = differences(ours, &theirs).into_iter();
                fields.extend(found.map(|field| FieldDiff { peer: Some(other.peer), ..field }));
            }
        }
        let compared: Peers = self.dumps.iter().map(|dump| dump.peer).collect();
        let (culprits, verdict) = if is_deterministic {
            (corroboration.culprits() & compared, corroboration.verdict(compared))
        } else {
            (Peers::NONE, NONDETERMINISTIC.to_owned())
        };
        let shown = others
            .iter()
            .find(|other| fields.first().is_some_and(|field| field.peer == Some(other.peer)));
        let sides = [a, side_of(shown.unwrap_or(&others[0]))];
        let mut divergence =
            Divergence { fields, culprits, ..Divergence::new(frame, Cause::State, sides, verdict) };
        divergence.investigate(&mut rebuilt.origin, &self.report.log);
        let earliest = others.iter().filter_map(|other| other.first_difference(&hashes)).min();
        if let Some(earliest) = earliest.filter(|&earliest| earliest < frame) {
            self.remarks.push(format!(
                "The reports hold the state of frame {frame}, so the values are from there."
            ));
            divergence.frame = earliest;
        }
        Ok(divergence)
    }
}

fn side_of(dump: &StateDump) -> Side {
    Side::with_image(dump.peer, dump.image.clone())
}
