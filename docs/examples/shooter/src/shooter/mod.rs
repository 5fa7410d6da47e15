//! The shooter's state and inputs, and what the engine needs to know of it.

mod bot;
mod rules;

use gemlock_core::ruleset::{Decimal, Int, Ruleset};
use gemlock_core::{
    Bot, BotLevel, Flag, Frame, Game, MAX_SEATS, Mode, Pool, Rng, Seat, Setup, Standing, State,
    Step, Vec2, records, tables,
};
use serde::{Deserialize, Serialize};

const STANDARD: &str = "seconds = 300\nhealth = 12\nwalk = 0.12\npellets = 5\nreload_frames = 30";

tables! {
    /// The numbers. A fighter is 1 wide, and speeds are per frame.
    Rules {
        /// The length of a match.
        seconds: Int<1, 36_000>,
        /// The hits that kill.
        health: Int<1, 999>,
        /// The speed at the stick's edge.
        walk: Decimal<10, 500>,
        /// The pellets of one shot.
        pellets: Int<1, 9>,
        /// The time between two shots.
        reload_frames: Int<6, 600>,
    }
}

impl Ruleset for Rules {}

records! {
    /// One player's body.
    Fighter {
        /// Where it is, from the middle of the arena.
        at: Vec2,
        /// How far it moves in a frame.
        speed: Vec2,
        /// The hits that it can still take. It is dead at 0.
        health: u32,
        /// When it lives again, if it is dead.
        respawn_at: Frame,
        /// When it can fire again.
        loaded_at: Frame,
        /// When it can dash again.
        rested_at: Frame,
        /// The rivals that it has killed.
        kills: u32,
    }
    /// A projectile.
    Pellet {
        /// Where it is.
        at: Vec2,
        /// How far it moves in a frame.
        speed: Vec2,
        /// When it falls to the ground.
        spent_at: Frame,
        /// The seat that fired it.
        owner: u32,
    }
}

/// The whole state.
#[derive(State)]
pub(crate) struct Arena {
    fighters: [Fighter; MAX_SEATS],
    has_quit: [Flag; MAX_SEATS],
    pellets: Pool<Pellet>,
    rng: Rng,
    is_over: Flag,
}

/// What a player holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Gamepad {
    pub(crate) walk: [i8; 2],
    pub(crate) aim: [i8; 2],
    pub(crate) fire: bool,
}

/// What a player does once.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Command {
    Dash,
    Surrender,
}

/// What a view would show and sound. Each pellet is a hit of its own, so a frame can have equal ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Event {
    Fired { by: Seat },
    Hit { by: Seat, victim: Seat },
    Killed { by: Seat, victim: Seat },
}

/// What is constant for a match.
pub(crate) struct Shooter {
    rules: Rules,
    players: usize,
    seed: u64,
}

impl Game for Shooter {
    const NAME: &'static str = "shooter";
    const REVISION: u16 = 1;
    const TICK_RATE: u32 = 60;
    const MODES: &'static [Mode] = &[Mode { name: "deathmatch", min_players: 2, max_players: 8 }];
    const RULESETS: &'static [(&'static str, &'static str)] = &[("standard", STANDARD)];

    type Rules = Rules;
    type Part = Arena;
    type Cache = ();
    type Message = ();
    type Held = Gamepad;
    type Command = Command;
    type Event = Event;

    fn new(setup: &Setup, rules: Rules) -> Result<Self, String> {
        Ok(Self { rules, players: setup.players.len(), seed: setup.seed })
    }

    fn start(&self) -> Vec<Arena> {
        vec![Arena {
            fighters: Default::default(),
            has_quit: Default::default(),
            pellets: Pool::new(512),
            rng: Rng::new(self.seed, 0),
            is_over: false.into(),
        }]
    }

    fn cache(&self, _: &Arena) {}

    fn step(&self, arena: &mut Arena, (): &mut (), step: &mut Step<'_, Self>) {
        self.respawn(arena, step);
        step.ran("respawn", arena);
        self.walk(arena, step);
        step.ran("walk", arena);
        self.fire(arena, step);
        step.ran("fire", arena);
        self.fly(arena, step);
        step.ran("fly", arena);
        self.judge(arena, step);
        step.ran("judge", arena);
    }

    fn check(&self, arena: &Arena) -> Result<(), String> {
        let has_owner = |pellet: &Pellet| (pellet.owner as usize) < self.players;
        arena.pellets.iter().all(has_owner).then_some(()).ok_or("a pellet has no owner".into())
    }

    fn is_out(&self, arena: &Arena, seat: Seat) -> bool {
        arena.has_quit[seat.index()].get()
    }

    fn surrender() -> Option<Command> {
        Some(Command::Surrender)
    }

    fn is_over(&self, arena: &Arena) -> bool {
        arena.is_over.get()
    }

    fn standings(&self, parts: &[Arena]) -> Vec<Standing> {
        let kills = |seat: Seat| parts[0].fighters[seat.index()].kills;
        let merit = |seat| (!self.is_out(&parts[0], seat), kills(seat));
        let standing = |seat| {
            let ahead = Seat::all(self.players).filter(|&other| merit(other) > merit(seat)).count();
            let (rank, score) = (ahead as u8 + 1, kills(seat).into());
            Standing { seat, rank, won: ahead == 0, score, figures: Default::default() }
        };
        let mut standings: Vec<_> = Seat::all(self.players).map(standing).collect();
        standings.sort_by_key(|standing| standing.rank);
        standings
    }

    fn bot(&self, seat: Seat, _: BotLevel, seed: u64) -> Option<Box<dyn Bot<Self>>> {
        Some(Box::new(bot::Gunner::new(seat, seed)))
    }
}
