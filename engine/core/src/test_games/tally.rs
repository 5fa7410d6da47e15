//! Two deterministic games, in which every input changes the state permanently.

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use super::tally_coach::TallyCoach;
use crate::review::Coach;
use crate::ruleset::{Int, Ruleset, RulesetError, require};
use crate::{
    Address, Bot, BotLevel, Flag, Frame, Game, MAX_SEATS, Mode, PartId, Rng, Seat, Setup, Standing,
    State, Step, Value, Work, World,
};

/// A game in which each seat adds up numbers. With `SPLIT`, each seat has its own part, which sends
/// the others a message for every command. Without it, all seats share the first part.
///
/// In the mode `knockout` it also ends when the first part knows that only one player is left, and
/// those who have given up rank last; only that mode has a coach. In the mode `costly` a step counts a
/// hundredth of the budget of work.
pub struct Tally<const SPLIT: bool> {
    players: usize,
    end: Frame,
    is_knockout: bool,
    is_costly: bool,
}

/// [`Tally`] with one part a seat.
pub type SplitTally = Tally<true>;

/// [`Tally`] in one shared world.
pub type SharedTally = Tally<false>;

/// The ruleset of [`Tally`].
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TallyRules {
    /// The match ends at this frame.
    frames: Int<1, 1_000_000>,
}

impl Ruleset for TallyRules {
    fn check_playable(&self) -> Result<(), RulesetError> {
        require(self.frames.get() <= 900_000, "frames", "that takes too long")
    }
}

/// One part of [`Tally`].
#[derive(State)]
pub struct Sheet {
    /// How many commands each seat has given.
    pub commands: [u32; MAX_SEATS],
    /// The sum of each seat's commands.
    pub sums: [u64; MAX_SEATS],
    /// Depends on every input and message so far, and on its frame.
    pub digest: Rng,
    /// Which seats have given up.
    pub out: [Flag; MAX_SEATS],
    /// Whether the match has ended.
    pub over: Flag,
}

/// The message that a part of [`SplitTally`] sends to the others.
#[derive(Clone, Copy, Pod, Zeroable, Value)]
#[repr(C)]
pub struct Added {
    amount: u32,
}

impl<const SPLIT: bool> Tally<SPLIT> {
    /// A match that ends at `frames`.
    pub fn setup(players: usize, frames: u32) -> Setup {
        let setup = Setup::new::<Self>("count", players, 7).expect("1 to 8 players");
        setup.with_ruleset::<Self>("test", &format!("frames = {frames}")).expect("a valid length")
    }
}

impl<const SPLIT: bool> Game for Tally<SPLIT> {
    const NAME: &'static str = if SPLIT { "split-tally" } else { "shared-tally" };
    const REVISION: u16 = 1;
    const TICK_RATE: u32 = 30;
    const MODES: &'static [Mode] = &[
        Mode { name: "count", min_players: 1, max_players: 8 },
        Mode { name: "knockout", min_players: 2, max_players: 8 },
        Mode { name: "costly", min_players: 1, max_players: 8 },
    ];
    const RULESETS: &'static [(&'static str, &'static str)] = &[("standard", "frames = 600")];
    const MESSAGES_PER_STEP: usize = SPLIT as usize;

    type Rules = TallyRules;
    type Part = Sheet;
    type Cache = ();
    type Message = Added;
    type Held = u8;
    type Command = u32;
    type Event = (Seat, u32);

    fn new(setup: &Setup, rules: TallyRules) -> Result<Self, String> {
        let (end, is_knockout) = (Frame(rules.frames.get()), setup.mode == "knockout");
        Ok(Self {
            players: setup.players.len(),
            end,
            is_knockout,
            is_costly: setup.mode == "costly",
        })
    }

    fn start(&self) -> Vec<Sheet> {
        let sheet = |_| Sheet {
            commands: [0; MAX_SEATS],
            sums: [0; MAX_SEATS],
            digest: Rng::new(1, 1),
            out: Default::default(),
            over: false.into(),
        };
        (0..if SPLIT { self.players } else { 1 }).map(sheet).collect()
    }

    fn cache(&self, _: &Sheet) {}

    fn part_of(&self, seat: Seat) -> PartId {
        PartId(if SPLIT { seat.0 } else { 0 })
    }

    fn step(&self, sheet: &mut Sheet, (): &mut (), step: &mut Step<'_, Self>) {
        if self.is_costly {
            step.count_work(Work(Work::BUDGET.0 / 100));
        }
        let now = u64::from(step.frame().0) << 40;
        for (from, added) in step.mail() {
            sheet.digest.stir(now | u64::from(from.0) << 32 | u64::from(added.amount));
            if Some(added.amount) == Self::surrender() {
                sheet.out[from.index()] = true.into();
            }
        }
        for &seat in step.seats() {
            let controls = u64::from(step.held(seat)) << 1 | u64::from(!step.is_present(seat));
            if controls != 0 {
                sheet.digest.stir(now | u64::from(seat.0) << 32 | controls);
            }
            let Some(amount) = step.command(seat) else { continue };
            if Some(amount) == Self::surrender() {
                sheet.out[seat.index()] = true.into();
                if SPLIT && self.is_knockout {
                    step.send(Address::Everyone, Added { amount });
                }
                continue;
            }
            sheet.commands[seat.index()] += 1;
            sheet.sums[seat.index()] += u64::from(amount);
            sheet.digest.stir(now | u64::from(amount));
            step.emit((seat, amount));
            if SPLIT {
                step.send(Address::Everyone, Added { amount });
            }
        }
        let left = sheet.out[..self.players].iter().filter(|out| !out.get()).count();
        sheet.over = (step.frame() + 1 >= self.end || self.is_knockout && left <= 1).into();
    }

    fn is_out(&self, sheet: &Sheet, seat: Seat) -> bool {
        sheet.out[seat.index()].get()
    }

    fn surrender() -> Option<u32> {
        Some(u32::MAX)
    }

    fn is_over(&self, first_part: &Sheet) -> bool {
        first_part.over.get()
    }

    fn standings(&self, parts: &[Sheet]) -> Vec<Standing> {
        let sheet = |seat| &parts[self.part_of(seat).index()];
        let sum = |seat: Seat| sheet(seat).sums[seat.index()];
        let merit = |seat| (self.is_knockout && !self.is_out(sheet(seat), seat), sum(seat));
        let standing = |seat: Seat| {
            let ahead = Seat::all(self.players).filter(|&other| merit(other) > merit(seat)).count();
            let figures = [("commands".into(), sheet(seat).commands[seat.index()].into())].into();
            Standing { seat, rank: ahead as u8 + 1, won: ahead == 0, score: sum(seat), figures }
        };
        let mut standings: Vec<_> = Seat::all(self.players).map(standing).collect();
        standings.sort_by_key(|standing| standing.rank);
        standings
    }

    fn keepsake(&self, parts: &[Sheet]) -> Option<String> {
        Some(parts[0].sums[0].to_string())
    }

    fn bot(&self, seat: Seat, _: BotLevel, seed: u64) -> Option<Box<dyn Bot<Self>>> {
        Some(Box::new(RandomBot { rng: Rng::new(seed, seat.0.into()), held: 0 }))
    }

    fn coach(&self) -> Option<Box<dyn Coach<Self>>> {
        self.is_knockout.then(|| Box::new(TallyCoach::default()) as _)
    }
}

/// Gives about three commands a second, and changes what it holds about once a second.
struct RandomBot {
    rng: Rng,
    held: u8,
}

impl<const SPLIT: bool> Bot<Tally<SPLIT>> for RandomBot {
    fn command(&mut self, _: &World<Tally<SPLIT>>) -> Option<u32> {
        self.rng.chance(10).then(|| self.rng.below(1000))
    }

    fn held(&mut self, _: &World<Tally<SPLIT>>) -> u8 {
        if self.rng.chance(3) {
            self.held = self.rng.below(4) as u8;
        }
        self.held
    }
}
