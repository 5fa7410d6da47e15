//! The coach of [`Tally`].

use super::Tally;
use crate::review::{Assessment, Chance, Coach, Sandbox, Search, Suggestion};
use crate::{Game, Seat, World};

const CHAPTER_FRAMES: u32 = 300;
const STARTING_LIVES: u32 = 10_000;

/// Chances go by the seats' sums. Every command costs a life, so the advice is to give just one.
#[derive(Default)]
pub(super) struct TallyCoach {
    /// Each seat's lives when it was last assessed.
    lives: Vec<u32>,
}

impl<const SPLIT: bool> Coach<Tally<SPLIT>> for TallyCoach {
    fn chapter_name(&self) -> &'static str {
        "spell"
    }

    fn chapter(&self, world: &World<Tally<SPLIT>>) -> u32 {
        1 + world.frame().0 / CHAPTER_FRAMES
    }

    fn lives(&self, world: &World<Tally<SPLIT>>, seat: Seat) -> u32 {
        let sheet = &world.parts()[world.game().part_of(seat).index()];
        STARTING_LIVES.saturating_sub(sheet.commands[seat.index()])
    }

    fn assess(&mut self, world: &World<Tally<SPLIT>>) -> Vec<Assessment> {
        let weight =
            |seat: Seat| 1 + world.parts()[world.game().part_of(seat).index()].sums[seat.index()];
        let total: u64 = Seat::all(world.players()).map(weight).sum();
        self.lives.resize(world.players(), STARTING_LIVES);
        let assess = |seat: Seat| {
            let lives = self.lives(world, seat);
            let lives_lost = std::mem::replace(&mut self.lives[seat.index()], lives) - lives;
            let chance = Chance((weight(seat) * u64::from(Chance::CERTAIN.0) / total) as u16);
            Assessment { chance, lives_lost, remark: format!("gave {lives_lost} commands") }
        };
        Seat::all(world.players()).map(assess).collect()
    }

    fn search(&self, _: &mut Sandbox<Tally<SPLIT>>) -> Option<Box<dyn Search<Tally<SPLIT>>>> {
        Some(Box::new(Summing(None)))
    }
}

/// Plays the recorded commands, and finds what they add up to.
struct Summing(Option<u32>);

impl<const SPLIT: bool> Search<Tally<SPLIT>> for Summing {
    fn advance(&mut self, sandbox: &mut Sandbox<Tally<SPLIT>>) -> bool {
        let mut sum = 0;
        for (_, command) in sandbox.recorded() {
            if !sandbox.step(Some(&command)) {
                return false;
            }
            let own = sandbox.world().events().iter().filter(|(seat, _)| *seat == sandbox.seat());
            sum += own.map(|(_, amount)| amount).sum::<u32>();
        }
        self.0 = Some(sum);
        false
    }

    /// The first suggestion is a bad one, which the proof must turn down.
    fn suggestions(self: Box<Self>) -> Vec<Suggestion<Tally<SPLIT>>> {
        let suggest = |commands, text| Suggestion { commands, text, places: Vec::new() };
        let bad = suggest(vec![1; 200], "Add ones.".into());
        let good = |sum| suggest(vec![sum], format!("Add {sum} at once."));
        [bad].into_iter().chain(self.0.map(good)).collect()
    }
}
