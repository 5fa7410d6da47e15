//! Sumo: two discs shove each other out of a ring. `docs/your-own-game.md` walks through it.

use std::process::ExitCode;

use clap::Parser;
use gemlock_cli::{Games, Run};
use gemlock_core::ruleset::{Decimal, Int, Ruleset};
use gemlock_core::{
    Bot, BotLevel, Frame, Fx, Game, Mode, Rng, Seat, Setup, Standing, State, Step, Vec2, World,
    records, tables,
};
use serde::{Deserialize, Serialize};

const STANDARD: &str = "ring = 6\npush = 0.012\ndash = 0.25\nwins = 3";

tables! {
    /// The numbers. A disc is 1 wide, and speeds are per frame.
    Rules {
        /// The ring's radius.
        ring: Decimal<2000, 100_000>,
        /// The speed that steering adds.
        push: Decimal<1, 100>,
        /// The speed that a dash adds.
        dash: Decimal<0, 500>,
        /// The bouts that win the match.
        wins: Int<1, 99>,
    }
}

impl Ruleset for Rules {}

records! {
    /// One player's disc.
    Wrestler {
        /// Where it is, from the middle of the ring.
        at: Vec2,
        /// How far it moves in a frame.
        speed: Vec2,
        /// When it can dash again.
        rested_at: Frame,
        /// The bouts that it has won.
        wins: u32,
    }
}

/// The whole state.
#[derive(State)]
struct Ring {
    wrestlers: [Wrestler; 2],
    rng: Rng,
}

/// What a player holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Stick {
    x: i8,
    y: i8,
}

/// What a player does once.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Command {
    Dash,
}

/// What is constant for a match.
struct Sumo {
    rules: Rules,
    seed: u64,
}

impl Ring {
    fn line_up(&mut self) {
        for (wrestler, side) in self.wrestlers.iter_mut().zip([-1, 1]) {
            let along = Fx::ratio(i64::from(self.rng.below(101)) - 50, 100);
            (wrestler.at, wrestler.speed) = (Vec2::new(Fx::from_int(side), along), Vec2::default());
        }
    }

    /// Two discs that touch exchange their speeds along the line between them.
    fn collide(&mut self) {
        let [a, b] = &mut self.wrestlers;
        let (line, meeting) = ((b.at - a.at).normalised(), a.speed - b.speed);
        let closing = meeting.x * line.x + meeting.y * line.y;
        if a.at.is_within(Fx::ONE, b.at) && closing > Fx::ZERO {
            (a.speed, b.speed) = (a.speed - line * closing, b.speed + line * closing);
        }
    }
}

impl Sumo {
    fn steer(&self, wrestler: &mut Wrestler, seat: Seat, step: &Step<'_, Self>) {
        let Stick { x, y } = step.held(seat);
        let way = Vec2::new(Fx::from_int(x.into()), Fx::from_int(y.into())).normalised();
        let mut push = self.rules.push.fx();
        if step.command(seat).is_some() && step.frame() >= wrestler.rested_at {
            (push, wrestler.rested_at) = (self.rules.dash.fx(), step.frame() + 2 * Self::TICK_RATE);
        }
        wrestler.speed = wrestler.speed * Fx::ratio(97, 100) + way * push;
        wrestler.at = wrestler.at + wrestler.speed;
    }

    fn judge(&self, ring: &mut Ring) {
        let [a, b] = ring.wrestlers.map(|wrestler| wrestler.at.length());
        if a.max(b) > self.rules.ring.fx() {
            ring.wrestlers[0].wins += u32::from(a < b);
            ring.wrestlers[1].wins += u32::from(b < a);
            ring.line_up();
        }
    }
}

impl Game for Sumo {
    const NAME: &'static str = "sumo";
    const REVISION: u16 = 1;
    const TICK_RATE: u32 = 60;
    const MODES: &'static [Mode] = &[Mode { name: "duel", min_players: 2, max_players: 2 }];
    const RULESETS: &'static [(&'static str, &'static str)] = &[("standard", STANDARD)];

    type Rules = Rules;
    type Part = Ring;
    type Cache = ();
    type Message = ();
    type Held = Stick;
    type Command = Command;
    type Event = ();

    fn new(setup: &Setup, rules: Rules) -> Result<Self, String> {
        Ok(Self { rules, seed: setup.seed })
    }

    fn start(&self) -> Vec<Ring> {
        let mut ring = Ring { wrestlers: Default::default(), rng: Rng::new(self.seed, 0) };
        ring.line_up();
        vec![ring]
    }

    fn cache(&self, _: &Ring) {}

    fn step(&self, ring: &mut Ring, (): &mut (), step: &mut Step<'_, Self>) {
        for &seat in step.seats() {
            self.steer(&mut ring.wrestlers[seat.index()], seat, step);
        }
        step.ran("steer", ring);
        ring.collide();
        step.ran("collide", ring);
        self.judge(ring);
        step.ran("judge", ring);
    }

    fn is_over(&self, ring: &Ring) -> bool {
        ring.wrestlers.iter().any(|wrestler| wrestler.wins >= self.rules.wins.get())
    }

    fn standings(&self, parts: &[Ring]) -> Vec<Standing> {
        let wins = parts[0].wrestlers.map(|wrestler| wrestler.wins);
        let standing = |seat: Seat| {
            let own = wins[seat.index()];
            let (rank, won) =
                (1 + u8::from(own < wins[1 - seat.index()]), own >= self.rules.wins.get());
            Standing { seat, rank, won, score: own.into(), figures: Default::default() }
        };
        let mut standings: Vec<_> = Seat::all(2).map(standing).collect();
        standings.sort_by_key(|standing| standing.rank);
        standings
    }

    fn bot(&self, seat: Seat, _: BotLevel, seed: u64) -> Option<Box<dyn Bot<Self>>> {
        Some(Box::new(Charger { seat, rng: Rng::new(seed, 1 + u64::from(seat.0)) }))
    }
}

/// A bot that heads for its rival, and dashes now and then.
struct Charger {
    seat: Seat,
    rng: Rng,
}

impl Bot<Sumo> for Charger {
    fn command(&mut self, _: &World<Sumo>) -> Option<Command> {
        self.rng.chance(2).then_some(Command::Dash)
    }

    fn held(&mut self, world: &World<Sumo>) -> Stick {
        let (wrestlers, own) = (world.parts()[0].wrestlers, self.seat.index());
        let way = (wrestlers[1 - own].at - wrestlers[own].at).normalised() * Fx::from_int(2);
        Stick { x: way.x.round() as i8, y: way.y.round() as i8 }
    }
}

/// Sumo, with every command of the engine
#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    command: gemlock_cli::Command,
}

fn main() -> ExitCode {
    gemlock_cli::exit(Arguments::parse().command.run(&Games::of::<Sumo>()))
}
