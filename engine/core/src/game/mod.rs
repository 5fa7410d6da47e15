//! The contract between a game and the engine: the [`Game`] trait, and the types that it takes and
//! returns.

mod bot;
#[cfg(test)]
mod growth_tests;
mod macros;
mod message;
mod setup;
mod setup_bytes;
mod simple;
mod standing;
mod step;
#[cfg(test)]
mod tests;
mod work;

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::bot::{Bot, BotLevel};
pub use self::message::{Address, MAIL_DELAY};
pub(crate) use self::message::{EVERYONE, Envelope};
pub use self::setup::{Player, Setup, SetupError};
pub(crate) use self::setup_bytes::short_list;
pub use self::simple::SimpleGame;
pub use self::standing::{Ending, Outcome, Standing};
pub use self::step::Step;
pub use self::work::{Work, WorkError};
use crate::review::Coach;
use crate::ruleset::Ruleset;
use crate::{Entrant, PickSlot, Seat, State, Value};

/// The rules of a game. A value of this type holds what is constant for one match.
///
/// [`step`](Self::step) must be a pure function of its part, its inputs and the messages that
/// arrive. It may use integers, [`Fx`](crate::Fx) and an [`Rng`](crate::Rng) kept in the state, and
/// no float, clock, unordered map, thread or static.
///
/// The state is a list of parts. A part sees only itself, its own seats and messages sent
/// [`MAIL_DELAY`] frames ago, so a late input makes the engine resimulate only that part. A game with
/// one part and no cache implements [`SimpleGame`] instead.
pub trait Game: Sized + Send + Sync + 'static {
    /// Names the game in files and on the command line.
    const NAME: &'static str;
    /// The revision of the game's logic. Raise it with every change of logic, and keep the old
    /// behaviour selectable by [`Setup::revision`].
    const REVISION: u16;
    /// Frames a second.
    const TICK_RATE: u32;
    /// The game's modes. The first is the default.
    const MODES: &'static [Mode];
    /// The built-in rulesets as names and TOML text. The first is the default.
    const RULESETS: &'static [(&'static str, &'static str)] = &[];
    /// The built-in rulesets of earlier releases, whose values have changed since. Each is called
    /// `NAME-N`, where `N` is the last revision in which it was `NAME`. Matches of that revision
    /// still count as played under `NAME`, and a mod can extend `NAME-N` to keep its numbers.
    const PAST_RULESETS: &'static [(&'static str, &'static str)] = &[];
    /// What each player picks before a match, such as a character and a weapon.
    const PICKS: &'static [PickSlot] = &[];
    /// The most messages that one part sends in one step.
    const MESSAGES_PER_STEP: usize = 0;

    /// The game's tunable values, read from a ruleset.
    type Rules: Ruleset;
    /// One part of the state.
    type Part: State + Send;
    /// Data that a part derives from its state and keeps for speed. It is never hashed or restored,
    /// so it must be keyed by the content that it was built from.
    type Cache: Send;
    /// A message from one part to another.
    type Message: Value + Send;
    /// Controls that apply for as long as they are held. They are refused if they pack to more than
    /// the 31 bytes of a [`Held`](crate::Held).
    type Held: Serialize + DeserializeOwned + Copy + Default + PartialEq + Debug;
    /// A one-off action of a player. It is refused if it packs to more than the 255 bytes of a
    /// [`Command`](crate::Command).
    type Command: Serialize + DeserializeOwned + Clone + Debug;
    /// What a step reports to views and statistics.
    type Event: Clone + Debug + PartialEq + Send;

    /// The names of a mode's teams, in snake case. With none, everyone plays alone.
    fn teams(_mode: &str) -> &'static [&'static str] {
        &[]
    }

    /// Checks one player's team and pick, beside those of the other players. The error tells the
    /// player what is wrong. It is also asked while a lineup is filled, so what it accepts it must
    /// accept with fewer `others` too.
    fn check_pick(_rules: &Self::Rules, _own: &Entrant, _others: &[Entrant]) -> Result<(), String> {
        Ok(())
    }

    /// Checks the number of players in each team of a new match. The error tells the players what
    /// is wrong.
    fn check_teams(_sizes: &[usize]) -> Result<(), String> {
        Ok(())
    }

    /// Short sentences about a match's rules, which its players read before it starts.
    fn rule_notes(_setup: &Setup, _rules: &Self::Rules) -> Vec<String> {
        Vec::new()
    }

    /// Builds the game for a match. The engine has checked the mode, the players, the lineup and the
    /// ruleset.
    fn new(setup: &Setup, rules: Self::Rules) -> Result<Self, String>;

    /// The state at frame 0, as 1 to 255 parts.
    fn start(&self) -> Vec<Self::Part>;

    /// An empty cache for a part, with all the memory that it will need.
    fn cache(&self, part: &Self::Part) -> Self::Cache;

    /// The part that a seat's inputs go to.
    fn part_of(&self, _seat: Seat) -> PartId {
        PartId(0)
    }

    /// Advances one part by one frame.
    fn step(&self, part: &mut Self::Part, cache: &mut Self::Cache, step: &mut Step<'_, Self>);

    /// Checks a part that came from outside, such as a peer or a file. A part that passes must
    /// be safe to step.
    fn check(&self, _part: &Self::Part) -> Result<(), String> {
        Ok(())
    }

    /// If the event reports a refused command: the seat that gave it, and the reason in snake case.
    fn refusal(_event: &Self::Event) -> Option<(Seat, &'static str)> {
        None
    }

    /// Whether a seat's player is out of the match for good, judged by the seat's part. Peers then
    /// count the seat as absent, and no longer wait for its inputs.
    fn is_out(&self, _part: &Self::Part, _seat: Seat) -> bool {
        false
    }

    /// The command that surrenders. Peers issue it for a player who stays absent too long.
    fn surrender() -> Option<Self::Command> {
        None
    }

    /// Whether the players win or lose together. If so, nobody can claim a win over an absent
    /// player.
    fn is_cooperative(&self) -> bool {
        false
    }

    /// Whether the match has ended, judged by the first part alone.
    fn is_over(&self, first_part: &Self::Part) -> bool;

    /// Every player's result if the match ended now, best first.
    fn standings(&self, parts: &[Self::Part]) -> Vec<Standing>;

    /// The save of a mode that continues from one match to the next: the next match's
    /// [`Setup::start_data`], as text. It is written whenever it changes, so leave out values that
    /// change every frame.
    fn keepsake(&self, _parts: &[Self::Part]) -> Option<String> {
        None
    }

    /// A bot for a seat, or `None` if the game has none. Equal arguments give equal play.
    fn bot(&self, _seat: Seat, _level: BotLevel, _seed: u64) -> Option<Box<dyn Bot<Self>>> {
        None
    }

    /// A coach to review this match, or `None` if the game has none.
    fn coach(&self) -> Option<Box<dyn Coach<Self>>> {
        None
    }
}

/// A part's position in the list that [`Game::start`] returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PartId(pub u8);

impl PartId {
    /// The position as an index.
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// One way to play a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mode {
    /// Names the mode in files and on the command line.
    pub name: &'static str,
    /// The fewest players.
    pub min_players: usize,
    /// The most players.
    pub max_players: usize,
}

impl Mode {
    /// The mode of `G` with that name, in any letter case.
    pub fn named<G: Game>(name: &str) -> Result<Self, SetupError> {
        G::MODES.iter().copied().find(|mode| mode.name.eq_ignore_ascii_case(name)).ok_or_else(
            || {
                let known: Vec<_> = G::MODES.iter().map(|mode| mode.name).collect();
                SetupError::UnknownMode { found: name.to_owned(), known: known.join(", ") }
            },
        )
    }

    /// The game's first multiplayer mode, or its first mode if it has none.
    pub fn for_company<G: Game>() -> Self {
        G::MODES.iter().copied().find(|mode| mode.max_players > 1).unwrap_or(G::MODES[0])
    }

    pub(crate) fn find<G: Game>(name: &str, players: usize) -> Result<Self, SetupError> {
        let mode = Self::named::<G>(name)?;
        if !(mode.min_players..=mode.max_players).contains(&players) {
            return Err(SetupError::PlayerCount { mode, found: players });
        }
        Ok(mode)
    }

    pub(crate) fn describe_players(&self) -> String {
        match (self.min_players, self.max_players) {
            (1, 1) => "1 player".to_owned(),
            (min, max) if min == max => format!("{min} players"),
            (min, max) => format!("{min} to {max} players"),
        }
    }
}
