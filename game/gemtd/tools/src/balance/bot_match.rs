//! One match of bots, with no hashing and no network.

use gemlock_core::{Bot, Choice, Frame, Input, Rng, Seat, Setup, Wish, World};
use gemlock_gemtd::bot::{Player, Style};
use gemlock_gemtd::{GemTd, HeroClass, TICK_RATE};

/// The RNG stream that draws the heroes.
const STREAM: u64 = 200;

pub(crate) struct BotMatch {
    pub(crate) world: World<GemTd>,
    bots: Vec<Player>,
    inputs: Vec<Input>,
}

impl BotMatch {
    /// A match in which each seat's hero is drawn from the seed.
    pub(crate) fn new(setup: &Setup, styles: &[Style]) -> Self {
        let mut rng = Rng::new(setup.seed, STREAM);
        let draw = |_| HeroClass::ALL[rng.below(HeroClass::COUNT as u32) as usize];
        Self::with_heroes(setup, styles, &setup.players.iter().map(draw).collect::<Vec<_>>())
    }

    pub(super) fn with_heroes(setup: &Setup, styles: &[Style], heroes: &[HeroClass]) -> Self {
        let wish = |hero: &HeroClass| Wish::default().with_pick("hero", hero.name());
        let wishes: Vec<_> = heroes.iter().map(wish).collect();
        let setup = &setup.clone().with_lineup::<GemTd>(&wishes).expect("any hero may be picked");
        let world = World::<GemTd>::new(setup).expect("the ruleset has been checked");
        let bot = |(seat, &style)| Player::new(world.game(), seat, style, setup.seed);
        let bots = Seat::all(styles.len()).zip(styles).map(bot).collect();
        Self { world, bots, inputs: vec![Input::IDLE; styles.len()] }
    }

    pub(super) fn minutes(&self) -> f64 {
        f64::from(self.world.frame().0) / f64::from(TICK_RATE * 60)
    }

    /// Plays one frame, unless the match is over.
    pub(crate) fn step(&mut self) -> bool {
        if self.world.is_over() || self.world.frame() >= Frame::LIMIT {
            return false;
        }
        for (input, bot) in self.inputs.iter_mut().zip(&mut self.bots) {
            *input = <dyn Bot<GemTd>>::input(bot, &self.world);
        }
        self.world.step(&self.inputs);
        true
    }

    /// Plays to the end, and returns each seat's share of the win.
    pub(super) fn finish(&mut self) -> Vec<f64> {
        while self.step() {}
        let standings = self.world.outcome().standings;
        let winners = standings.iter().filter(|standing| standing.won);
        let mut shares = vec![0.0; standings.len()];
        let share = 1.0 / winners.clone().count() as f64;
        for winner in winners {
            shares[winner.seat.index()] = share;
        }
        shares
    }
}
