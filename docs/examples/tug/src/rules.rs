//! The rules of Tug: each pull moves the knot one step towards the player who pulled.

use gemlock_core::ruleset::{Int, Ruleset};
use gemlock_core::{
    Bot, BotLevel, Game, Mode, Rng, Seat, Setup, Standing, State, Step, World, tables,
};
use serde::{Deserialize, Serialize};

tables! {
    /// The numbers.
    Rules {
        /// The pulls that win the match.
        pulls: Int<1, 999>,
    }
}

impl Ruleset for Rules {}

/// The whole state.
#[derive(State)]
pub(crate) struct Rope {
    pub(crate) pulls: [u32; 2],
}

/// What a player does once.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Command {
    Pull,
}

/// What is constant for a match.
pub(crate) struct Tug {
    pub(crate) pulls_to_win: u32,
}

impl Game for Tug {
    const NAME: &'static str = "tug";
    const REVISION: u16 = 1;
    const TICK_RATE: u32 = 30;
    const MODES: &'static [Mode] = &[Mode { name: "duel", min_players: 2, max_players: 2 }];
    const RULESETS: &'static [(&'static str, &'static str)] = &[("standard", "pulls = 12")];

    type Rules = Rules;
    type Part = Rope;
    type Cache = ();
    type Message = ();
    type Held = ();
    type Command = Command;
    /// The seat that has pulled.
    type Event = Seat;

    fn new(_: &Setup, rules: Rules) -> Result<Self, String> {
        Ok(Self { pulls_to_win: rules.pulls.get() })
    }

    fn start(&self) -> Vec<Rope> {
        vec![Rope { pulls: [0; 2] }]
    }

    fn cache(&self, _: &Rope) {}

    fn step(&self, rope: &mut Rope, (): &mut (), step: &mut Step<'_, Self>) {
        for &seat in step.seats() {
            if let Some(Command::Pull) = step.command(seat) {
                rope.pulls[seat.index()] = rope.pulls[seat.index()].saturating_add(1);
                step.emit(seat);
            }
        }
    }

    fn is_over(&self, rope: &Rope) -> bool {
        rope.pulls.iter().any(|&pulls| pulls >= self.pulls_to_win)
    }

    fn standings(&self, parts: &[Rope]) -> Vec<Standing> {
        let pulls = parts[0].pulls;
        let standing = |seat: Seat| {
            let own = pulls[seat.index()];
            let rank = 1 + u8::from(own < pulls[1 - seat.index()]);
            let won = own >= self.pulls_to_win;
            Standing { seat, rank, won, score: own.into(), figures: Default::default() }
        };
        let mut standings: Vec<_> = Seat::all(2).map(standing).collect();
        standings.sort_by_key(|standing| standing.rank);
        standings
    }

    fn bot(&self, seat: Seat, _: BotLevel, seed: u64) -> Option<Box<dyn Bot<Self>>> {
        Some(Box::new(Puller(Rng::new(seed, seat.0.into()))))
    }
}

/// A bot that pulls in one frame of five.
struct Puller(Rng);

impl Bot<Tug> for Puller {
    fn command(&mut self, _: &World<Tug>) -> Option<Command> {
        (self.0.below(5) == 0).then_some(Command::Pull)
    }
}
