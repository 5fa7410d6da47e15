//! One match of bots, with no hashing and no network.

use gemlock_core::{Bot, Frame, Input, Seat, Setup, World};
use gemlock_gemtd::GemTd;
use gemlock_gemtd::bot::{Player, Style};

pub(crate) struct BotMatch {
    pub(crate) world: World<GemTd>,
    bots: Vec<Player>,
    inputs: Vec<Input>,
}

impl BotMatch {
    pub(crate) fn new(setup: &Setup, styles: &[Style]) -> Self {
        let world = World::<GemTd>::new(setup).expect("the ruleset has been checked");
        let bot = |(seat, &style)| Player::new(world.game(), seat, style, setup.seed);
        let bots = Seat::all(styles.len()).zip(styles).map(bot).collect();
        Self { world, bots, inputs: vec![Input::IDLE; styles.len()] }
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
