//! Runs a review in steps of a few milliseconds, so that a window needs no thread for it.

use super::survey::{Setback, Survey};
use super::variation::Proof;
use super::{Chances, Coach, Review, Sandbox, Search, Suggestion};
use crate::replay::{Mismatch, Replay};
use crate::{Frame, Game, Seat, SetupError, Work, World};

/// The most pieces of advice for one seat.
const ADVICE_PER_SEAT: usize = 3;
/// How many frames of the whole match one step plays.
const FRAMES_PER_STEP: usize = 32;

/// Why a replay has no review.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant is")]
pub enum ReviewError {
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error("the game {0} has no coach, so its matches cannot be reviewed")]
    NoCoach(&'static str),
}

/// Reviews one replay.
///
/// Call [`advance`](Self::advance) until it returns `false`. The [`review`](Self::review) grows
/// meanwhile: first the chances, and then the advice, seat by seat. A replay that is cut short, damaged
/// or does not verify is reviewed as far as it is sound.
pub struct Reviewer<G: Game> {
    replay: Replay,
    coach: Box<dyn Coach<G>>,
    survey: Survey<G>,
    stage: Stage<G>,
    review: Review,
    favourite: Seat,
    budget: Work,
    /// The work of the searches and proofs that have ended.
    work: Work,
}

enum Stage<G: Game> {
    Surveying,
    Searching(Setback<G>, Box<Sandbox<G>>, Box<dyn Search<G>>),
    /// With the suggestions to fall back on.
    Proving(Setback<G>, Box<Proof<G>>, std::vec::IntoIter<Suggestion<G>>),
    Finished,
    OverBudget,
}

impl<G: Game> Reviewer<G> {
    /// A review that has the chances at frame 0, with the [usual budget](Work::BUDGET).
    pub fn new(replay: Replay) -> Result<Self, ReviewError> {
        let survey = Survey::<G>::new(&replay)?;
        let mut coach = survey.world().game().coach().ok_or(ReviewError::NoCoach(G::NAME))?;
        let seats = coach.assess(survey.world()).iter().map(|it| it.chance).collect();
        let review = Review {
            chapter_name: coach.chapter_name(),
            chances: vec![Chances { frame: Frame(0), chapter: 0, seats }],
            ..Review::default()
        };
        Ok(Self {
            replay,
            coach,
            survey,
            stage: Stage::Surveying,
            review,
            favourite: Seat(0),
            budget: Work::BUDGET,
            work: Work(0),
        })
    }

    /// Sets another work budget, which covers the rebuilding and the searches.
    #[must_use]
    pub fn with_budget(self, budget: Work) -> Self {
        Self { budget, ..self }
    }

    /// Puts a seat's advice first in line. That changes nothing in the finished review.
    pub fn favour(&mut self, seat: Seat) {
        self.favourite = seat;
    }

    /// The replay that is reviewed.
    pub fn replay(&self) -> &Replay {
        &self.replay
    }

    /// What has been found so far.
    pub fn review(&self) -> &Review {
        &self.review
    }

    /// Whether the players win or lose together.
    pub fn is_cooperative(&self) -> bool {
        self.survey.world().game().is_cooperative()
    }

    /// Whether there is nothing left to do.
    pub fn is_finished(&self) -> bool {
        matches!(self.stage, Stage::Finished | Stage::OverBudget)
    }

    /// Whether more advice for a seat may come.
    pub fn is_pending(&self, seat: Seat) -> bool {
        match &self.stage {
            Stage::Surveying => true,
            Stage::Searching(setback, ..) | Stage::Proving(setback, ..) => {
                setback.seat == seat || self.needs_search(seat)
            }
            Stage::Finished | Stage::OverBudget => false,
        }
    }

    /// Why the review has stopped early: the replay's first mismatch, or [`Mismatch::OverBudget`].
    pub fn mismatch(&self) -> Option<Mismatch> {
        let (frame, budget) = (self.survey.world().frame(), self.budget);
        match self.stage {
            Stage::OverBudget => Some(Mismatch::OverBudget { frame, budget }),
            _ => self.survey.mismatch(),
        }
    }

    /// Does the next step. Returns `false` when the review has finished.
    pub fn advance(&mut self) -> bool {
        self.stage = match std::mem::replace(&mut self.stage, Stage::Finished) {
            ended @ (Stage::Finished | Stage::OverBudget) => ended,
            _ if self.survey.work() + self.work > self.budget => Stage::OverBudget,
            Stage::Surveying => {
                let Self { replay, coach, survey, review, .. } = self;
                match (0..FRAMES_PER_STEP).all(|_| survey.advance(replay, &mut **coach, review)) {
                    true => Stage::Surveying,
                    false => self.start_search(),
                }
            }
            Stage::Searching(setback, mut sandbox, mut search) => {
                if !sandbox.is_spent() && search.advance(&mut sandbox) {
                    Stage::Searching(setback, sandbox, search)
                } else {
                    self.work += sandbox.work();
                    self.start_proof(setback, search.suggestions().into_iter())
                }
            }
            Stage::Proving(setback, mut proof, others) => {
                if (0..FRAMES_PER_STEP).all(|_| proof.advance(&self.replay, &*self.coach)) {
                    Stage::Proving(setback, proof, others)
                } else {
                    self.finish_proof(setback, *proof, others)
                }
            }
        };
        !self.is_finished()
    }

    fn needs_search(&self, seat: Seat) -> bool {
        let given = self.review.advice.iter().filter(|advice| advice.seat == seat).count();
        given < ADVICE_PER_SEAT && self.survey.has_setback(seat)
    }

    fn start_search(&mut self) -> Stage<G> {
        let seats = [self.favourite].into_iter().chain(Seat::all(self.survey.world().players()));
        for seat in seats {
            while self.needs_search(seat)
                && let Some(setback) = self.survey.take_setback(seat)
            {
                let mut sandbox = Box::new(Sandbox::new(self.world_before(&setback), &setback));
                if let Some(search) = self.coach.search(&mut sandbox) {
                    return Stage::Searching(setback, sandbox, search);
                }
                self.work += sandbox.work();
            }
        }
        Stage::Finished
    }

    fn start_proof(
        &mut self,
        setback: Setback<G>,
        mut suggestions: std::vec::IntoIter<Suggestion<G>>,
    ) -> Stage<G> {
        let start = |it| Proof::new(&self.replay, self.world_before(&setback), &setback, it);
        match suggestions.find_map(start) {
            Some(proof) => Stage::Proving(setback, Box::new(proof), suggestions),
            None => self.start_search(),
        }
    }

    fn finish_proof(
        &mut self,
        setback: Setback<G>,
        proof: Proof<G>,
        others: std::vec::IntoIter<Suggestion<G>>,
    ) -> Stage<G> {
        self.work += proof.work();
        let Some(advice) = proof.finish(&*self.coach) else {
            return self.start_proof(setback, others);
        };
        self.review.advice.push(advice);
        self.review.advice.sort_by_key(|advice| (advice.seat, advice.frame));
        self.start_search()
    }

    /// The match at the first frame of a setback's chapter.
    fn world_before(&self, setback: &Setback<G>) -> World<G> {
        let (frame, image) = (setback.chapter.start.frame(), &setback.chapter.image);
        self.survey.world().with_any_image(frame, image).expect("the image is of this match")
    }
}
