//! A late wave of a real eight-player match.

use gemlock_core::{Bot, BotLevel, Input, MAX_SEATS, Seat, Setup, Timeline, World};
use gemlock_gemtd::bot::{Player, Style};
use gemlock_gemtd::{GemTd, board, boards};

/// Lives enough that all eight see the late game.
const RULES: &str = "extends = 'standard'\nround.lives = 10_000";

const LEAST_TOWERS: usize = 100;
const LEAST_CREEPS: usize = 10;

/// The match up to the frame where the timing starts.
pub(crate) struct Workload {
    pub(crate) setup: Setup,
    log: Vec<Vec<Input>>,
    /// The seat with most creeps and projectiles.
    pub(crate) busiest: Seat,
    pub(crate) description: String,
}

impl Workload {
    pub(crate) fn late_wave() -> Self {
        let setup = Setup::new::<GemTd>("versus", MAX_SEATS, 1).expect("Versus takes eight");
        let setup = setup.with_ruleset::<GemTd>("bench", RULES).expect("the rules are sound");
        let mut world = World::<GemTd>::new(&setup).expect("the setup is sound");
        // A hex is mail, which is the engine's and so not in the stock recipe's snapshots.
        let mut style = Style::of(BotLevel::Normal);
        style.hexes = false;
        let bot = |seat| Box::new(Player::new(world.game(), seat, style, 1)) as Box<dyn Bot<GemTd>>;
        let mut bots: Vec<_> = Seat::all(MAX_SEATS).map(bot).collect();
        let mut log = Vec::new();
        while boards(&world)
            .any(|(_, b)| b.towers.len() < LEAST_TOWERS || b.creeps.len() < LEAST_CREEPS)
        {
            assert!(!world.is_over(), "the match ended before it was busy enough");
            let inputs: Vec<_> = bots.iter_mut().map(|bot| bot.input(&world)).collect();
            world.step(&inputs);
            log.push(inputs);
        }

        let busiest = boards(&world).max_by_key(|(_, b)| b.creeps.len() + b.projectiles.len());
        let busiest = busiest.expect("there are boards").0;
        let towers: usize = boards(&world).map(|(_, board)| board.towers.len()).sum();
        let creeps: usize = boards(&world).map(|(_, board)| board.creeps.len()).sum();
        let (wave, bytes) = (board(&world, busiest).player.round, world.image().len());
        let description = format!(
            "Wave {wave} on eight boards: {towers} towers, {creeps} creeps, an image of {bytes} bytes."
        );
        Self { setup, log, busiest, description }
    }

    pub(crate) fn world(&self) -> World<GemTd> {
        let mut world = World::new(&self.setup).expect("the setup is sound");
        self.log.iter().for_each(|inputs| world.step(inputs));
        world
    }

    pub(crate) fn timeline(&self) -> Timeline<GemTd> {
        let mut timeline = Timeline::new(&self.setup).expect("the setup is sound");
        for inputs in &self.log {
            timeline.advance(inputs);
            timeline.confirm(&[]);
        }
        timeline
    }
}
