//! A game with classic determinism bugs, one in each mode. Each first shows in the step to frame
//! 51.

#![allow(clippy::disallowed_types, reason = "it is here to be caught")]

use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::ruleset::NoRules;
use crate::{Bot, BotLevel, Frame, Game, Mode, Seat, Setup, Standing, State, Step, World};

/// Players buy things, and from frame 50 on an auction runs, with the bug of the match's mode.
pub struct Faulty {
    bug: String,
    /// Differs between instances of the game in one process, to imitate different builds.
    copy: u32,
}

/// The state of [`Faulty`].
#[derive(State)]
pub struct Purse {
    bought: u32,
    price: u32,
    winner: u32,
    ticket: u32,
}

const fn mode(name: &'static str) -> Mode {
    Mode { name, min_players: 1, max_players: 8 }
}

fn next_number() -> u32 {
    static NUMBER: AtomicU32 = AtomicU32::new(1);
    NUMBER.fetch_add(1, Ordering::Relaxed)
}

impl Faulty {
    fn buy(purse: &mut Purse, step: &Step<'_, Self>) {
        for amount in step.seats().iter().filter_map(|&seat| step.command(seat)) {
            purse.bought += u32::from(amount);
        }
    }

    /// Sets the price to the amount bought. The stale cache assumes that this amount never falls.
    fn quote(&self, purse: &mut Purse, most: &mut u32) {
        *most = purse.bought.max(if self.bug == "stale-cache" { *most } else { 0 });
        purse.price = *most;
    }

    fn award(purse: &mut Purse) {
        let bids: HashMap<u32, ()> = (1..=10_000).map(|bidder| (bidder, ())).collect();
        purse.winner = bids.into_keys().next().unwrap_or_default();
    }

    fn issue(&self, purse: &mut Purse, issued: &mut u32, step: &Step<'_, Self>) {
        *issued += 1;
        purse.ticket = match &*self.bug {
            "static" => next_number(),
            "hidden-counter" => *issued,
            "other-build" => self.copy,
            "panic" if purse.bought > 0 => panic!("no tickets are left"),
            _ => step.frame().0,
        };
    }
}

impl Game for Faulty {
    const NAME: &'static str = "faulty";
    const REVISION: u16 = 1;
    const TICK_RATE: u32 = 60;
    const MODES: &'static [Mode] = &[
        mode("sound"),
        mode("hash-map"),
        mode("stale-cache"),
        mode("hidden-counter"),
        mode("static"),
        mode("other-build"),
        mode("panic"),
    ];

    type Rules = NoRules;
    type Part = Purse;
    type Cache = (u32, u32);
    type Message = u8;
    type Held = ();
    type Command = u8;
    type Event = ();

    fn new(setup: &Setup, _: NoRules) -> Result<Self, String> {
        Ok(Self { bug: setup.mode.clone(), copy: next_number() })
    }

    fn start(&self) -> Vec<Purse> {
        vec![Purse { bought: 0, price: 0, winner: 0, ticket: 0 }]
    }

    fn cache(&self, _: &Purse) -> (u32, u32) {
        (0, 0)
    }

    fn step(&self, purse: &mut Purse, (most, issued): &mut (u32, u32), step: &mut Step<'_, Self>) {
        Self::buy(purse, step);
        step.ran("buy", purse);
        if step.frame() < Frame(50) {
            return;
        }
        self.quote(purse, most);
        step.ran("quote", purse);
        if self.bug == "hash-map" && step.frame() == Frame(50) {
            Self::award(purse);
            step.ran("award", purse);
        }
        self.issue(purse, issued, step);
        step.ran("issue", purse);
    }

    fn is_over(&self, _: &Purse) -> bool {
        false
    }

    fn standings(&self, _: &[Purse]) -> Vec<Standing> {
        Vec::new()
    }

    fn bot(&self, _: Seat, level: BotLevel, _: u64) -> Option<Box<dyn Bot<Self>>> {
        (level == BotLevel::Normal).then(|| Box::new(Buyer) as _)
    }
}

/// Buys on every fourth frame.
struct Buyer;

impl Bot<Faulty> for Buyer {
    fn command(&mut self, world: &World<Faulty>) -> Option<u8> {
        world.frame().0.is_multiple_of(4).then_some(1)
    }
}
