//! Looks for a better build phase: a hill climb from the recorded one, a change at a time.

use gemlock_core::review::{Sandbox, Search, Suggestion};

use super::appraisal::Appraiser;
use super::ideas::SOURCES;
use super::plan::Plan;
use super::trial::Trial;
use super::wording::Differences;
use crate::map::Cell;
use crate::{Cache, GemTd};

/// The most changes that are made on top of each other.
const MAX_CHANGES: usize = 4;
/// How many of the plans that save lives are kept for the test of luck.
const FINALISTS: usize = 4;
/// How many of those are suggested.
const SUGGESTIONS: usize = 2;
/// The seeds of the other critical hits and stuns with which a plan must still do better.
const LUCK: [u64; 2] = [1, 2];
/// Advice may take this many more words to save one more life.
const WORDS_PER_LIFE: usize = 12;

pub(super) struct PlanSearch {
    recorded: Trial,
    /// The plan that is being varied.
    base: Trial,
    /// The best variation of it so far, if any is better.
    leader: Option<Trial>,
    changes: usize,
    /// The index of the next source of ideas.
    source: usize,
    /// The ideas that wait for a trial, the next one last.
    ideas: Vec<Plan>,
    tried: Vec<Plan>,
    /// The plans that save lives, best first.
    finalists: Vec<Finalist>,
    stage: Stage,
    /// The share of the allowance at which the climb must end, to leave enough for the test of luck.
    last_percent: u64,
    cache: Cache,
    suggestions: Vec<Suggestion<GemTd>>,
}

struct Finalist {
    trial: Trial,
    text: String,
}

enum Stage {
    Climbing,
    /// With the lives that the recorded plan loses with the other luck.
    TestingLuck(u32),
}

impl Finalist {
    fn cost(&self) -> usize {
        self.trial.leaked.lives as usize * WORDS_PER_LIFE + self.text.split(' ').count()
    }
}

impl PlanSearch {
    pub(super) fn new(sandbox: &mut Sandbox<GemTd>) -> Option<Self> {
        let plan = Plan::recorded(sandbox)?;
        let recorded = Trial::prepare(sandbox, &plan)?.fight(sandbox, u32::MAX)?;
        let luck_trials = (LUCK.len() * (1 + SUGGESTIONS)) as u64;
        Some(Self {
            base: recorded.clone(),
            leader: None,
            changes: 0,
            source: 0,
            ideas: Vec::new(),
            tried: vec![recorded.plan.clone()],
            finalists: Vec::new(),
            stage: Stage::Climbing,
            last_percent: 100_u64.saturating_sub((2 + luck_trials) * (sandbox.spent_percent() + 1)),
            cache: Cache::new(sandbox.world().game()),
            suggestions: Vec::new(),
            recorded,
        })
    }

    /// Returns `false` at the end of the climb.
    fn climb(&mut self, sandbox: &mut Sandbox<GemTd>) -> bool {
        if let Some(plan) = self.ideas.pop() {
            self.try_out(sandbox, &plan);
        } else if let Some(&(source, counts)) = SOURCES.get(self.source) {
            let mut appraiser = Appraiser::new(sandbox.world().game(), &self.base, &mut self.cache);
            self.ideas = source(&mut appraiser, &self.base);
            self.ideas.retain(|plan| !self.tried.contains(plan));
            self.ideas.truncate(counts[self.changes.min(1)]);
            self.ideas.reverse();
            self.source += 1;
            let work = appraiser.finish();
            sandbox.count_work(work);
        } else {
            let Some(leader) = self.leader.take() else { return false };
            self.base = leader;
            self.changes += 1;
            self.source = 0;
        }
        self.base.leaked.lives > 0
            && self.changes < MAX_CHANGES
            && sandbox.spent_percent() < self.last_percent
    }

    fn try_out(&mut self, sandbox: &mut Sandbox<GemTd>, plan: &Plan) {
        let trial = Trial::prepare(sandbox, plan).filter(|it| !self.tried.contains(&it.plan));
        let Some(trial) = trial else { return };
        self.tried.push(trial.plan.clone());
        let Some(trial) = trial.fight(sandbox, self.base.leaked.lives) else { return };
        if trial.leaked.lives < sandbox.lives_lost().min(self.recorded.leaked.lives) {
            let text =
                Differences::between(&self.recorded, &trial).describe(sandbox.world().game());
            self.finalists.extend(text.map(|text| Finalist { trial: trial.clone(), text }));
            self.finalists.sort_by_key(Finalist::cost);
            self.finalists.truncate(FINALISTS);
        }
        if trial.leaked.severity() < self.leader.as_ref().unwrap_or(&self.base).leaked.severity() {
            self.leader = Some(trial);
        }
    }
}

impl Search<GemTd> for PlanSearch {
    fn advance(&mut self, sandbox: &mut Sandbox<GemTd>) -> bool {
        if matches!(self.stage, Stage::Climbing) && self.climb(sandbox) {
            return true;
        }
        match self.stage {
            _ if self.finalists.is_empty() => return false,
            Stage::Climbing => {
                let Some(lives) = unlucky_loss(&self.recorded, sandbox) else { return false };
                self.stage = Stage::TestingLuck(lives);
            }
            Stage::TestingLuck(recorded) => {
                let Finalist { trial, text } = self.finalists.remove(0);
                if unlucky_loss(&trial, sandbox).is_some_and(|lives| lives < recorded) {
                    let cells = Differences::between(&self.recorded, &trial).cells();
                    let places = cells.into_iter().map(Cell::centre).collect();
                    self.suggestions.push(Suggestion {
                        commands: trial.plan.commands(),
                        text,
                        places,
                    });
                }
            }
        }
        self.suggestions.len() < SUGGESTIONS
    }

    fn suggestions(self: Box<Self>) -> Vec<Suggestion<GemTd>> {
        self.suggestions
    }
}

/// The lives that a plan loses with each of the other seeds, added up.
fn unlucky_loss(trial: &Trial, sandbox: &mut Sandbox<GemTd>) -> Option<u32> {
    LUCK.iter().try_fold(0_u32, |sum, &luck| {
        Some(sum.saturating_add(trial.with_other_luck(sandbox, luck)?))
    })
}
