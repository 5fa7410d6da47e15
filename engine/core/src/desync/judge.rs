//! Judges reports by playing the match again. No majority is asked, so none can be wrong.

use std::collections::BTreeSet;

use super::logs::{compare_setups, compare_steps};
use super::{Cause, Difference, Finding, Report, Side, Testimony, differences};
use crate::{
    Checkpoint, Cursor, Frame, Game, Hash, ImageError, Input, Peer, Peers, Setup, SetupError,
    Simulation, World, hash_image,
};

/// How often the step in question is repeated, to see whether it always gives the same. Two entries
/// of a hash map come in the same order so many times once in 65,000.
const REPEATS: usize = 16;
const REBUILT: &str = "rebuilt";

/// What reports show.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Explanation {
    /// The earliest divergence, if they hold one.
    pub finding: Option<Finding>,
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
/// With a `pair`, only those two peers are compared, with each other.
pub fn explain<G: Game>(
    reports: &[Report],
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
        let found = judge_frame::<G>(of_frame, pair)?;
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
    pair: Option<[Peer; 2]>,
) -> Result<Explanation, JudgeError> {
    let mut testimonies: Vec<_> = reports.iter().flat_map(|report| report.testimonies()).collect();
    testimonies.sort_by_key(|testimony| testimony.peer);
    testimonies.dedup_by_key(|testimony| testimony.peer);
    if let Some(pair) = pair {
        let of = |peer| testimonies.iter().find(|testimony| testimony.peer == peer).cloned();
        testimonies = pair.into_iter().filter_map(of).collect();
    }
    reports.sort_by_key(|report| !report.is_log_whole);
    let hold = |report| {
        let mut trial = Trial {
            report,
            testimonies: testimonies.clone(),
            is_pair: pair.is_some(),
            remarks: Vec::new(),
        };
        let finding = trial.hold::<G>()?;
        Ok(Explanation { finding, testimonies: trial.testimonies, remarks: trial.remarks })
    };
    reports[1..].iter().fold(hold(reports[0]), |held, report| held.or_else(|_| hold(report)))
}

struct Trial<'a> {
    report: &'a Report,
    testimonies: Vec<Testimony>,
    is_pair: bool,
    remarks: Vec<String>,
}

/// The match as this build plays it, up to the frame in question.
struct Rebuilt<G: Game> {
    simulation: Simulation<G>,
    /// Where it can be played from again.
    origin: World<G>,
    /// Of the latest frames, oldest first.
    hashes: Vec<Hash>,
    /// The image before the last step, and that step's inputs.
    last_step: Option<(Vec<u8>, Vec<Input>)>,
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
        let mut rebuilt = self.rebuild::<G>()?;
        let truth = *rebuilt.simulation.checkpoint();
        let wrong: Vec<_> =
            self.testimonies.iter().filter(|t| t.reached != truth).cloned().collect();
        if wrong.is_empty() {
            let verdict = format!(
                "Playing the input log again gives the state of {heard}, so the peer that disagreed \
                 is among {missing}. Only its own report shows whether its state or its inputs differed."
            );
            let sides = [Side::named(heard), Side::named(missing)];
            let finding = Finding::new(self.report.frame, Cause::State, sides, verdict);
            return Ok(Some(finding).filter(|_| !missing.is_empty() && !self.is_pair));
        }
        let mut finding = self.compare_states(&rebuilt, &wrong)?;
        finding.investigate(&mut rebuilt.origin, &self.report.log);
        let first_wrong =
            wrong.iter().filter_map(|testimony| rebuilt.first_difference(testimony)).min();
        if let Some(frame) = first_wrong.filter(|&frame| frame < finding.frame) {
            self.remarks.push(format!(
                "The reports hold the state of frame {}, so the values are from there.",
                finding.frame
            ));
            finding.frame = frame;
        }
        Ok(Some(finding))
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

    fn rebuild<G: Game>(&mut self) -> Result<Rebuilt<G>, JudgeError> {
        let Report { setup, agreed: (agreed, image), is_log_whole, .. } = self.report;
        let mut rebuilt = Rebuilt::start(Simulation::<G>::new(setup)?)?;
        // Frame 0 is nobody's word: each peer has worked it out alone.
        let mut is_sure = agreed.frame == Frame(0);
        if *is_log_whole || is_sure {
            rebuilt.play(&self.report.log, agreed.frame)?;
            is_sure |= rebuilt.simulation.checkpoint() == agreed;
            rebuilt.play(&self.report.log, self.report.frame)?;
            is_sure |=
                self.testimonies.iter().any(|t| t.reached == *rebuilt.simulation.checkpoint());
        }
        if !is_sure {
            if !self.testimonies.iter().all(|testimony| testimony.vouches_for(agreed)) {
                return Err(JudgeError::FalseStart);
            }
            let why = match *is_log_whole {
                true => "This build does not reach the state that all peers agreed on at frame",
                false => "The report lacks the inputs before frame",
            };
            self.remarks
                .push(format!("{why} {}, so the match was rebuilt from there.", agreed.frame));
            rebuilt = Rebuilt::start(Simulation::at(setup, agreed, image)?)?;
            rebuilt.play(&self.report.log, self.report.frame)?;
        }
        let log = rebuilt.simulation.checkpoint().chains.log;
        let is_true = self.testimonies.iter().all(|testimony| testimony.reached.chains.log == log);
        if is_true { Ok(rebuilt) } else { Err(JudgeError::FalseLog) }
    }

    fn compare_states<G: Game>(
        &mut self,
        rebuilt: &Rebuilt<G>,
        wrong: &[Testimony],
    ) -> Result<Finding, JudgeError> {
        let (world, frame) = (rebuilt.simulation.world(), self.report.frame);
        let is_steady = rebuilt.is_steady(&self.report.setup)?;
        let first = &self.testimonies[0];
        let rival = self.testimonies.iter().find(|other| other.reached != first.reached);
        let (a, others) = match rival {
            Some(rival) if self.is_pair || !is_steady => (side_of(first), vec![rival]),
            _ => (Side::with_image(REBUILT, world.image()), wrong.iter().collect()),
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
        let culprits: Peers = wrong.iter().filter(|_| is_steady).map(|t| t.peer).collect();
        let right = self.testimonies.iter().map(|t| t.peer).collect::<Peers>() - culprits;
        let verdict = match (is_steady, right.is_empty()) {
            (false, _) => "No peer is to blame: this step gives different results each time that \
                           it is run. It depends on something outside the state, such as a static, \
                           a cache or the order of a hash map."
                .to_owned(),
            (true, true) => {
                format!("Wrong: {culprits}. Playing the input log again gives another state.")
            }
            (true, false) => format!(
                "Wrong: {culprits}. Playing the input log again gives the state of {right}."
            ),
        };
        let shown = others
            .iter()
            .find(|other| fields.first().is_some_and(|field| field.peer == Some(other.peer)));
        let sides = [a, side_of(shown.unwrap_or(&others[0]))];
        Ok(Finding { fields, culprits, ..Finding::new(frame, Cause::State, sides, verdict) })
    }
}

fn side_of(testimony: &Testimony) -> Side {
    Side::with_image(testimony.peer, testimony.image.clone())
}

impl<G: Game> Rebuilt<G> {
    fn start(simulation: Simulation<G>) -> Result<Self, ImageError> {
        let (world, &Checkpoint { frame, hash, .. }) =
            (simulation.world(), simulation.checkpoint());
        let origin = world.with_any_image(frame, &world.image())?;
        Ok(Self { simulation, origin, hashes: vec![hash], last_step: None })
    }

    fn play(&mut self, log: &[u8], to: Frame) -> Result<(), JudgeError> {
        let world = self.simulation.world();
        let mut cursor =
            Cursor::at(world.frame(), log, world.players()).ok_or(JudgeError::FalseLog)?;
        while cursor.frame < to && !self.simulation.world().is_over() {
            cursor.read(log).ok_or(JudgeError::FalseLog)?;
            if cursor.frame == to {
                self.last_step = Some((self.simulation.world().image(), cursor.inputs.clone()));
            }
            self.hashes.push(self.simulation.step(&cursor.inputs, &cursor.records).hash);
            if self.hashes.len() > 2 * Testimony::MAX_EARLIER + 1 {
                self.hashes.drain(..Testimony::MAX_EARLIER);
            }
        }
        Ok(())
    }

    /// Whether new copies of the game, with empty caches, all take the last step alike.
    fn is_steady(&self, setup: &Setup) -> Result<bool, JudgeError> {
        let Checkpoint { frame, hash, .. } = *self.simulation.checkpoint();
        let is_repeatable = self.last_step.is_some() || frame == Frame(0);
        for _ in (0..REPEATS).filter(|_| is_repeatable) {
            let mut world = World::<G>::new(setup)?;
            if let Some((image, inputs)) = &self.last_step {
                world.load(Frame(frame.0 - 1), image)?;
                world.step_or_crash(inputs);
            }
            if hash_image(&world.image()) != hash {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The first of a testimony's recent frames whose hash is not ours.
    fn first_difference(&self, testimony: &Testimony) -> Option<Frame> {
        let theirs = testimony.earlier.iter().chain([&testimony.reached.hash]).rev();
        let pairs = (0..=testimony.reached.frame.0).rev().zip(self.hashes.iter().rev().zip(theirs));
        pairs.filter(|(_, (ours, theirs))| ours != theirs).map(|(frame, _)| Frame(frame)).last()
    }
}
