//! The short form of [`Game`], for a game whose state is one part.

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::review::Coach;
use crate::ruleset::Ruleset;
use crate::{
    Bot, BotLevel, Entrant, Game, Mode, PickSlot, Seat, Setup, Standing, State, Step, World,
};

/// The rules of a game with one state, which all players share. A value of this type holds what is
/// constant for one match. Each such game is also a [`Game`], whose items say more.
///
/// [`step`](Self::step) must be a pure function of the state and the inputs. It may use integers,
/// [`Fx`](crate::Fx) and an [`Rng`](crate::Rng) kept in the state, and no float, clock, unordered map,
/// thread or static.
pub trait SimpleGame: Sized + Send + Sync + 'static {
    /// Names the game in files and on the command line.
    const NAME: &'static str;
    /// The revision of the game's logic. Raise it with every change of logic after a release.
    const REVISION: u16 = 1;
    /// Frames a second.
    const TICK_RATE: u32 = 60;
    /// The game's modes. The first is the default.
    const MODES: &'static [Mode];
    /// The built-in rulesets as names and TOML text. The first is the default.
    const RULESETS: &'static [(&'static str, &'static str)] = &[];
    /// See [`Game::PAST_RULESETS`].
    const PAST_RULESETS: &'static [(&'static str, &'static str)] = &[];
    /// What each player picks before a match, such as a character and a weapon.
    const PICKS: &'static [PickSlot] = &[];

    /// The game's tunable values, or [`NoRules`](crate::ruleset::NoRules).
    type Rules: Ruleset;
    /// All that changes during a match.
    type State: State + Send;
    /// Controls that apply for as long as they are held. They may pack to 31 bytes.
    type Held: Serialize + DeserializeOwned + Copy + Default + PartialEq + Debug;
    /// A one-off action of a player. It may pack to 255 bytes.
    type Command: Serialize + DeserializeOwned + Clone + Debug;
    /// What a step reports to the view, for sounds and effects.
    type Event: Clone + Debug + PartialEq + Send;

    /// See [`Game::teams`].
    fn teams(_mode: &str) -> &'static [&'static str] {
        &[]
    }

    /// See [`Game::check_pick`].
    fn check_pick(_rules: &Self::Rules, _own: &Entrant, _others: &[Entrant]) -> Result<(), String> {
        Ok(())
    }

    /// See [`Game::check_teams`].
    fn check_teams(_sizes: &[usize]) -> Result<(), String> {
        Ok(())
    }

    /// See [`Game::rule_notes`].
    fn rule_notes(_setup: &Setup, _rules: &Self::Rules) -> Vec<String> {
        Vec::new()
    }

    /// Builds the game for a match. The engine has checked the mode, the players, the lineup and the
    /// ruleset.
    fn new(setup: &Setup, rules: Self::Rules) -> Result<Self, String>;

    /// The state at frame 0.
    fn start(&self) -> Self::State;

    /// Advances the state by one frame.
    fn step(&self, state: &mut Self::State, step: &mut Step<'_, Self>);

    /// Whether the match has ended.
    fn is_over(&self, state: &Self::State) -> bool;

    /// Every player's result if the match ended now, best first. If the match is stopped before it
    /// is over, the engine lets nobody have won.
    fn standings(&self, state: &Self::State) -> Vec<Standing>;

    /// See [`Game::check`].
    fn check(&self, _state: &Self::State) -> Result<(), String> {
        Ok(())
    }

    /// See [`Game::refusal`].
    fn refusal(_event: &Self::Event) -> Option<(Seat, &'static str)> {
        None
    }

    /// See [`Game::is_out`].
    fn is_out(&self, _state: &Self::State, _seat: Seat) -> bool {
        false
    }

    /// See [`Game::surrender`].
    fn surrender() -> Option<Self::Command> {
        None
    }

    /// See [`Game::is_cooperative`].
    fn is_cooperative(&self) -> bool {
        false
    }

    /// A bot for a seat, or `None` if the game has none. Equal arguments give equal play.
    fn bot(&self, _seat: Seat, _level: BotLevel, _seed: u64) -> Option<Box<dyn Bot<Self>>> {
        None
    }

    /// See [`Game::coach`].
    fn coach(&self) -> Option<Box<dyn Coach<Self>>> {
        None
    }
}

#[diagnostic::do_not_recommend]
impl<G: SimpleGame> Game for G {
    const NAME: &'static str = <G as SimpleGame>::NAME;
    const REVISION: u16 = <G as SimpleGame>::REVISION;
    const TICK_RATE: u32 = <G as SimpleGame>::TICK_RATE;
    const MODES: &'static [Mode] = <G as SimpleGame>::MODES;
    const RULESETS: &'static [(&'static str, &'static str)] = <G as SimpleGame>::RULESETS;
    const PAST_RULESETS: &'static [(&'static str, &'static str)] = <G as SimpleGame>::PAST_RULESETS;
    const PICKS: &'static [PickSlot] = <G as SimpleGame>::PICKS;

    type Rules = <G as SimpleGame>::Rules;
    type Part = G::State;
    type Cache = ();
    type Message = ();
    type Held = <G as SimpleGame>::Held;
    type Command = <G as SimpleGame>::Command;
    type Event = <G as SimpleGame>::Event;

    fn teams(mode: &str) -> &'static [&'static str] {
        <G as SimpleGame>::teams(mode)
    }

    fn check_pick(rules: &Self::Rules, own: &Entrant, others: &[Entrant]) -> Result<(), String> {
        <G as SimpleGame>::check_pick(rules, own, others)
    }

    fn check_teams(sizes: &[usize]) -> Result<(), String> {
        <G as SimpleGame>::check_teams(sizes)
    }

    fn rule_notes(setup: &Setup, rules: &Self::Rules) -> Vec<String> {
        <G as SimpleGame>::rule_notes(setup, rules)
    }

    fn new(setup: &Setup, rules: Self::Rules) -> Result<Self, String> {
        SimpleGame::new(setup, rules)
    }

    fn start(&self) -> Vec<G::State> {
        vec![SimpleGame::start(self)]
    }

    fn cache(&self, _: &G::State) {}

    #[inline]
    fn step(&self, state: &mut G::State, (): &mut (), step: &mut Step<'_, Self>) {
        SimpleGame::step(self, state, step);
    }

    fn check(&self, state: &G::State) -> Result<(), String> {
        SimpleGame::check(self, state)
    }

    fn refusal(event: &Self::Event) -> Option<(Seat, &'static str)> {
        <G as SimpleGame>::refusal(event)
    }

    fn is_out(&self, state: &G::State, seat: Seat) -> bool {
        SimpleGame::is_out(self, state, seat)
    }

    fn surrender() -> Option<Self::Command> {
        <G as SimpleGame>::surrender()
    }

    fn is_cooperative(&self) -> bool {
        SimpleGame::is_cooperative(self)
    }

    fn is_over(&self, state: &G::State) -> bool {
        SimpleGame::is_over(self, state)
    }

    fn standings(&self, parts: &[G::State]) -> Vec<Standing> {
        let is_over = SimpleGame::is_over(self, &parts[0]);
        let mut standings = SimpleGame::standings(self, &parts[0]);
        standings.iter_mut().for_each(|standing| standing.won &= is_over);
        standings
    }

    fn bot(&self, seat: Seat, level: BotLevel, seed: u64) -> Option<Box<dyn Bot<Self>>> {
        SimpleGame::bot(self, seat, level, seed)
    }

    fn coach(&self) -> Option<Box<dyn Coach<Self>>> {
        SimpleGame::coach(self)
    }
}

impl<G: SimpleGame> World<G> {
    /// The state.
    pub fn state(&self) -> &G::State {
        &self.parts()[0]
    }

    /// Mutable state, for tests and tools that set up a situation. A match that is changed this way
    /// no longer follows from its inputs.
    pub fn state_mut(&mut self) -> &mut G::State {
        &mut self.parts_mut()[0]
    }
}
