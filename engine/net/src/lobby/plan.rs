//! The host's plan for a match, its self-test, and the final terms that it becomes.

use gemlock_core::replay::{InputPrefix, PrefixError};
use gemlock_core::ruleset::Ruleset;
use gemlock_core::{
    Choice, Frame, Game, Hash, MAX_SEATS, OverBudget, Player, Setup, SetupError, Simulation,
};
use serde::{Deserialize, Serialize};

use super::script::Script;
use super::{Member, Place, Table};
use crate::Options;

/// The most frames in the input prefix of a resumed match. Every guest simulates them before it
/// responds.
const MAX_PREFIX_FRAMES: Frame = Frame(1 << 21);
/// The most bytes in the input prefix of a resumed match.
pub(super) const MAX_PREFIX_BYTES: usize = 32 << 20;

/// What is to be played, before the players and the seed are known.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Plan {
    /// Counts the host's changes, so that a ready mark applies only to the plan that it was given
    /// for.
    pub(super) plan_version: u32,
    pub(super) setup: Setup,
    pub(super) options: Options,
    pub(super) prefix: Option<InputPrefix>,
    /// The inputs of the self-test.
    script: Script,
}

/// Why a plan cannot be played. Users see it as [`Failure::Unplayable`](super::Failure::Unplayable)
/// or [`OrderError::Unplayable`](super::OrderError::Unplayable).
#[derive(Debug, thiserror::Error)]
pub(super) enum PlanError {
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error(transparent)]
    Prefix(#[from] PrefixError),
    #[error("a match is resumed within {MAX_PREFIX_FRAMES} frames and {} MiB of inputs", MAX_PREFIX_BYTES >> 20)]
    PrefixTooLong,
    #[error("it would end before the frame that it is resumed from")]
    EndsInPrefix,
    #[error("the rules are too slow to play: {0}")]
    TooSlow(#[from] OverBudget),
    #[error("its self-test is malformed")]
    MalformedScript,
}

/// Everything that the peers of a match have agreed on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Terms {
    /// The match's setup. Its id is a hash of all the rest of the terms.
    pub setup: Setup,
    /// The session's options.
    pub options: Options,
    /// The inputs that the match continues from, if it is resumed.
    pub prefix: Option<InputPrefix>,
    /// The result of the commit-reveal. It is also the seed, unless the match is resumed.
    random_value: u64,
}

impl Plan {
    /// Checks the host's choices, and records the self-test's script for them.
    pub(super) fn build<G: Game>(
        setup: Setup,
        options: Options,
        prefix: Option<InputPrefix>,
        plan_version: u32,
    ) -> Result<Self, PlanError> {
        let players = vec![Player { name: String::new(), key: None }; setup.players.len()];
        if !prefix.as_ref().is_none_or(is_bounded) {
            return Err(PlanError::PrefixTooLong);
        }
        if prefix.as_ref().is_some_and(|prefix| prefix.frames() >= options.frame_limit) {
            return Err(PlanError::EndsInPrefix);
        }
        let seed = if prefix.is_some() { setup.seed } else { 0 };
        let mut setup =
            Setup { match_id: [0; 16], seed, players, referee: None, ..setup.relabelled::<G>() };
        if prefix.is_none() {
            setup = setup.with_lineup::<G>(&[])?;
        }
        check_playable::<G>(&setup, prefix.as_ref())?;
        let script = Script::record::<G>(&setup)?;
        Ok(Self { plan_version, setup, options, prefix, script })
    }

    /// Plays the script and any input prefix, and hashes the resulting chains. They cover the setup
    /// and every frame's state.
    pub(super) fn self_test<G: Game>(&self) -> Result<Hash, PlanError> {
        check_playable::<G>(&self.setup, self.prefix.as_ref())?;
        let simulation = self.script.play::<G>(&self.setup)?;
        let play = |prefix: &InputPrefix| prefix.play::<G>(&self.setup, &[], |_, _, _| ());
        let resumed = self.prefix.as_ref().map(play).transpose()?;
        let reached = (simulation.checkpoint(), resumed.as_ref().map(Simulation::checkpoint));
        Ok(Hash(digest("gemlock self-test", &reached)))
    }

    pub(super) fn is_bounded(&self) -> bool {
        self.script.is_bounded() && self.prefix.as_ref().is_none_or(is_bounded)
    }

    /// The terms for this plan and a table's players, still without a seed.
    pub(super) fn terms(&self, table: &Table) -> Terms {
        let player = |member: &Member| Player { name: member.name.clone(), key: Some(member.key) };
        let mut options = self.options;
        let mut players = Vec::new();
        for (seat, (place, bot)) in table.places.iter().zip(&mut options.bots).enumerate() {
            if let Place::Bot(level) = place {
                *bot = *level;
            }
            let name = || table.distinct_name(&format!("{} bot {seat}", bot.name()));
            let bot = || Player { name: name(), key: None };
            players.push(place.member().map_or_else(bot, player));
        }
        let referee = table.referee.as_ref().map(player);
        let lineup = if self.prefix.is_some() { &self.setup.lineup } else { &table.lineup };
        let setup = Setup { players, referee, lineup: lineup.clone(), ..self.setup.clone() };
        Terms { setup, options, prefix: self.prefix.clone(), random_value: 0 }
    }
}

/// Checks that the rules are playable in a new match. A resumed match keeps its rules, even if they
/// are too slow for a new one.
fn check_playable<G: Game>(setup: &Setup, prefix: Option<&InputPrefix>) -> Result<(), SetupError> {
    if prefix.is_some() || setup.game != G::NAME || setup.revision > G::REVISION {
        return Ok(());
    }
    Ok(setup.rules::<G>()?.check_playable()?)
}

pub(super) fn is_bounded(prefix: &InputPrefix) -> bool {
    prefix.frames() <= MAX_PREFIX_FRAMES
        && prefix.size_bytes() <= MAX_PREFIX_BYTES
        && prefix.keys().len() <= MAX_SEATS
}

impl Terms {
    /// Completes the terms with the result of the commit-reveal, and derives the match id from
    /// them. Peers that were sent different terms therefore refuse each other's packets.
    pub(super) fn with_seed(mut self, random_value: u64) -> Self {
        self.random_value = random_value;
        self.setup.match_id = [0; 16];
        if self.prefix.is_none() {
            self.setup.seed = random_value;
        }
        let hash = digest("gemlock match id", &self);
        self.setup.match_id = *hash.first_chunk().expect("a hash has 32 bytes");
        self
    }

    pub(super) fn has_valid_id(&self) -> bool {
        self.clone().with_seed(self.random_value) == *self
    }
}

/// Hashes a value. `purpose` separates domains, so the hash is of no use for any other purpose.
pub(super) fn digest(purpose: &str, value: &impl Serialize) -> [u8; 32] {
    blake3::derive_key(purpose, &postcard::to_stdvec(value).expect("postcard can write it"))
}
