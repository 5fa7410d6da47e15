//! A late round of a real eight-player match.

use gemlock_core::replay::{InputPrefix, Replay, ReplayWriter};
use gemlock_core::{
    Bot, BotLevel, Checkpoint, Frame, MAX_SEATS, Seat, Setup, Simulation, Timeline, World,
    hash_image,
};
use gemlock_gemtd::bot::{Player, Style};
use gemlock_gemtd::state::{Board, Phase};
use gemlock_gemtd::{GemTd, board, boards};

use crate::{DEPTH, IDLE};

/// Enough lives that all eight see the late game.
const RULES: &str = "extends = 'standard'\nround.lives = 10_000";
const MIN_TOWERS: usize = 100;
const MIN_CREEPS: usize = 10;

/// A match of Versus between eight peers.
pub(crate) fn eight_players(rules: &str) -> Setup {
    let mut setup = Setup::new::<GemTd>("versus", MAX_SEATS, 1).expect("Versus takes eight");
    for (seat, player) in Seat::all(MAX_SEATS).zip(&mut setup.players) {
        player.key = Some(gemlock_net::simulated_identity(seat.into()).key());
    }
    setup.with_ruleset::<GemTd>("bench", rules).expect("the rules are valid")
}

/// A match at the frame where the timing starts.
pub struct Workload {
    pub(crate) setup: Setup,
    frame: Frame,
    image: Vec<u8>,
    /// The replay that leads to this frame. Empty if the state was built by hand.
    pub(crate) replay: Vec<u8>,
    /// The seat with most creeps and projectiles.
    pub(crate) busiest: Seat,
    pub(crate) description: String,
}

impl Workload {
    pub(crate) fn late_wave() -> Self {
        Self::play_until(|board| board.creeps.len() >= MIN_CREEPS)
    }

    /// A late build phase in which no player has placed a gem yet.
    pub(crate) fn late_build_phase() -> Self {
        Self::play_until(|board| {
            board.phase() == Phase::Build && board.fresh_gems().next().is_none()
        })
    }

    fn play_until(holds: fn(&Board) -> bool) -> Self {
        let setup = eight_players(RULES);
        let mut simulation = Simulation::<GemTd>::new(&setup).expect("the setup is valid");
        let mut writer = ReplayWriter::create(Vec::new(), &setup).expect("memory can be written");
        // Hexes travel as mail between parts, which the ggrs competitors' snapshots do not hold.
        let mut style = Style::of(BotLevel::Normal);
        style.hexes = false;
        let mut bots: Vec<_> = Seat::all(MAX_SEATS)
            .map(|seat| {
                Box::new(Player::new(simulation.world().game(), seat, style, 1))
                    as Box<dyn Bot<GemTd>>
            })
            .collect();
        while !boards(simulation.world())
            .all(|(_, board)| board.towers.len() >= MIN_TOWERS && holds(board))
        {
            assert!(!simulation.world().is_over(), "the match ended before it was busy enough");
            let inputs: Vec<_> = bots.iter_mut().map(|bot| bot.input(simulation.world())).collect();
            writer
                .push(&inputs, &[], simulation.step(&inputs, &[]))
                .expect("memory can be written");
        }
        let replay = writer.finish(simulation.checkpoint(), &simulation.world().outcome());
        Self {
            replay: replay.expect("memory can be written"),
            ..Self::staged(setup, simulation.world())
        }
    }

    pub(crate) fn staged(setup: Setup, world: &World<GemTd>) -> Self {
        let busiest = boards(world).max_by_key(|(_, it)| it.creeps.len() + it.projectiles.len());
        let (busiest, image) = (busiest.expect("there are boards").0, world.image());
        let count =
            |of: fn(&Board) -> usize| boards(world).map(|(_, board)| of(board)).sum::<usize>();
        let description = format!(
            "round {} on eight boards: {} towers, {} creeps, {} projectiles, an image of {} bytes",
            board(world, busiest).player.round,
            count(|board| board.towers.len()),
            count(|board| board.creeps.len()),
            count(|board| board.projectiles.len()),
            image.len()
        );
        Self { setup, frame: world.frame(), image, replay: Vec::new(), busiest, description }
    }

    /// The seat of the peer that is timed.
    pub(crate) fn local(&self) -> Seat {
        Seat((self.busiest.0 + 1) % MAX_SEATS as u8)
    }

    /// The state at the workload's frame.
    pub fn world(&self) -> World<GemTd> {
        let start = World::new(&self.setup).expect("the setup is valid");
        start.with_image(self.frame, &self.image).expect("the image is valid")
    }

    pub(crate) fn prefix(&self) -> InputPrefix {
        let replay = Replay::from_bytes(self.replay.clone()).expect("the workload was played");
        InputPrefix::of::<GemTd>(&replay, self.frame).expect("it verifies")
    }

    /// A timeline at the frame where a [`Competitor`](crate::Competitor) starts.
    pub(crate) fn timeline(&self) -> Timeline<GemTd> {
        let mut timeline = Timeline::new(&self.setup).expect("the setup is valid");
        let checkpoint = Checkpoint {
            frame: self.frame,
            hash: hash_image(&self.image),
            ..*timeline.confirmed()
        };
        timeline.restore_unchecked(&checkpoint, &self.image);
        (0..DEPTH).for_each(|_| timeline.advance(&IDLE));
        timeline
    }
}
