//! Enters the match that is being played in the record of wins and losses.

use std::cell::Cell;
use std::path::PathBuf;
use std::sync::Arc;

use gemlock_core::{Command, Ending, EventUpdate, Game, Outcome, PayloadError, Seat, Setup, World};
use gemlock_net::SubmitError;
use gemlock_runtime::{Error, Match, MatchControl, MatchStatus, Preview, Storage};

use crate::context::AppContext;
use crate::scores::{Company, Record, ScoresFile, Verdict};

/// The local player's part in one match that counts.
pub(crate) struct Scorekeeper {
    storage: Arc<dyn Storage>,
    path: PathBuf,
    setup: Setup,
    seat: Seat,
    is_cooperative: bool,
    has_given_up: Cell<bool>,
}

impl Scorekeeper {
    pub(crate) fn new<G: Game>(
        context: &AppContext,
        setup: &Setup,
        seat: Seat,
    ) -> Result<Self, Error> {
        Ok(Self {
            storage: context.storage.clone(),
            path: context.scores_path(),
            setup: setup.clone(),
            seat,
            is_cooperative: World::<G>::new(setup)?.game().is_cooperative(),
            has_given_up: Cell::new(false),
        })
    }

    pub(crate) fn has_given_up(&self) -> bool {
        self.has_given_up.get()
    }

    /// Counts a local match that has been closed, unless the player can continue it.
    pub(crate) fn count_local<G: Game>(self, closed: &dyn Match<G>) -> Result<(), Error> {
        let mut last = Preview::new(&self.setup, Some(self.seat))?;
        closed.refresh(&mut last);
        let verdict = match last.world().outcome() {
            outcome if outcome.ending != Ending::Stopped => self.verdict(&outcome),
            _ if last.world().is_out(self.seat) => Verdict::Loss,
            _ => return Ok(()),
        };
        self.update(|record| record.count(&self.setup, self.company(), verdict))
    }

    /// See [`Record::begin`].
    pub(crate) fn begin_online(&self) -> Result<(), Error> {
        self.update(|record| record.begin(&self.setup, self.company()))
    }

    /// See [`Record::settle`].
    pub(crate) fn settle_online(self, verdict: Verdict) -> Result<(), Error> {
        self.update(|record| record.settle(&self.setup, verdict))
    }

    /// A player who has given up has lost, even if their team went on to win.
    pub(crate) fn verdict(&self, Outcome { ending, standings }: &Outcome) -> Verdict {
        let own = standings.iter().find(|standing| standing.seat == self.seat);
        let is_level = standings.len() > 1 && standings.iter().all(|it| it.rank == 1 && !it.won);
        match own {
            _ if self.has_given_up() => Verdict::Loss,
            _ if *ending != Ending::Finished => Verdict::Void,
            Some(own) if own.won => Verdict::Win,
            _ if is_level && !self.is_cooperative => Verdict::Draw,
            _ => Verdict::Loss,
        }
    }

    fn company(&self) -> Company {
        Company::of(&self.setup, self.seat, self.is_cooperative)
    }

    /// The file is read afresh, since another window may have added to it.
    fn update(&self, change: impl FnOnce(&mut Record)) -> Result<(), Error> {
        let mut file = ScoresFile::open(self.storage.clone(), self.path.clone());
        if let Some(problem) = file.problem() {
            return Err(Error::new(problem));
        }
        change(&mut file.value.record);
        file.save()
    }
}

/// A match that tells its scorekeeper, if it has one, when the player gives up.
pub(crate) struct Observed<'a, G: Game>(
    pub(crate) &'a dyn Match<G>,
    pub(crate) Option<&'a Scorekeeper>,
);

impl<G: Game> Match<G> for Observed<'_, G> {
    fn refresh(&self, preview: &mut Preview<G>) -> (MatchStatus, Vec<EventUpdate<G::Event>>) {
        self.0.refresh(preview)
    }

    fn submit(&self, command: &G::Command) -> Result<(), SubmitError> {
        self.0.submit(command)?;
        if let Some((keeper, surrender)) = self.1.zip(G::surrender())
            && Command::pack(command) == Command::pack(&surrender)
        {
            keeper.has_given_up.set(true);
        }
        Ok(())
    }

    fn hold(&self, held: G::Held) -> Result<(), PayloadError> {
        self.0.hold(held)
    }

    fn control(&self, control: MatchControl) -> Result<(), Error> {
        self.0.control(control)
    }
}
