//! A moment of a real eight-player match.

use std::marker::PhantomData;

use gemlock_core::replay::{InputPrefix, Replay, ReplayWriter};
use gemlock_core::{
    Bot, BotLevel, Checkpoint, Frame, Game, MAX_SEATS, Seat, Setup, Simulation, Timeline, World,
};
use gemlock_gemtd::bot::{Player, Style};
use gemlock_gemtd::state::{Board, Phase};
use gemlock_gemtd::{GemTd, board, boards};

use crate::{Inputs, Script};

/// Enough lives that all eight see the late game.
const RULES: &str = "extends = 'standard-1'\nround.lives = 10_000";
const MIN_TOWERS: usize = 100;
const MIN_CREEPS: usize = 10;

/// A match between eight peers.
pub(crate) fn keyed<G: Game>(mode: &str) -> Setup {
    let mut setup = Setup::new::<G>(mode, MAX_SEATS, 1).expect("the mode takes eight");
    for (seat, player) in Seat::all(MAX_SEATS).zip(&mut setup.players) {
        player.key = Some(gemlock_net::simulated_identity(seat.into()).key());
    }
    setup
}

/// A match of Versus between eight peers.
pub(crate) fn eight_players(rules: &str) -> Setup {
    keyed::<GemTd>("versus").with_ruleset::<GemTd>("bench", rules).expect("the rules are valid")
}

/// Eight bots play a match, which is recorded.
pub(crate) struct Recorder<G: Game> {
    setup: Setup,
    simulation: Simulation<G>,
    bots: [Box<dyn Bot<G>>; MAX_SEATS],
    writer: ReplayWriter<Vec<u8>>,
}

impl<G: Game> Recorder<G> {
    pub(crate) fn new(setup: Setup, bot: impl Fn(&G, Seat) -> Box<dyn Bot<G>>) -> Self {
        let simulation = Simulation::<G>::new(&setup).expect("the setup is valid");
        Self {
            bots: std::array::from_fn(|seat| bot(simulation.world().game(), Seat(seat as u8))),
            writer: ReplayWriter::create(Vec::new(), &setup).expect("memory can be written"),
            setup,
            simulation,
        }
    }

    pub(crate) fn world(&self) -> &World<G> {
        self.simulation.world()
    }

    pub(crate) fn step(&mut self) -> Inputs {
        assert!(!self.world().is_over(), "the match has ended early");
        let inputs = self.bots.each_mut().map(|bot| bot.input(self.simulation.world()));
        let reached = self.simulation.step(&inputs, &[]);
        self.writer.push(&inputs, &[], reached).expect("memory can be written");
        inputs
    }

    /// The match at its present frame.
    pub(crate) fn workload(&mut self, describe: impl Fn(&World<G>) -> String) -> Workload<G> {
        self.writer.flush().expect("memory can be written");
        let staged = Workload::staged(self.setup.clone(), self.world(), describe);
        Workload { replay: self.writer.get_mut().clone(), ..staged }
    }

    /// The complete replay.
    pub(crate) fn finish(self) -> Vec<u8> {
        let (last, outcome) = (self.simulation.checkpoint(), self.simulation.world().outcome());
        self.writer.finish(last, &outcome).expect("memory can be written")
    }
}

/// A match at the frame where the timing starts.
pub(crate) struct Workload<G> {
    pub(crate) setup: Setup,
    frame: Frame,
    image: Vec<u8>,
    /// The replay that leads to this frame. Empty if the state was built by hand.
    pub(crate) replay: Vec<u8>,
    pub(crate) description: String,
    game: PhantomData<G>,
}

impl<G: Game> Workload<G> {
    pub(crate) fn staged(
        setup: Setup,
        world: &World<G>,
        describe: impl Fn(&World<G>) -> String,
    ) -> Self {
        let (frame, image, description) = (world.frame(), world.image(), describe(world));
        Self { setup, frame, image, replay: Vec::new(), description, game: PhantomData }
    }

    /// The state at the workload's frame.
    pub(crate) fn world(&self) -> World<G> {
        let start = World::new(&self.setup).expect("the setup is valid");
        start.with_image(self.frame, &self.image).expect("the image is valid")
    }

    pub(crate) fn prefix(&self) -> InputPrefix {
        let replay = Replay::from_bytes(self.replay.clone()).expect("the workload was played");
        InputPrefix::of::<G>(&replay, self.frame).expect("it verifies")
    }

    /// A timeline at the frame where a [`Competitor`](crate::Competitor) starts.
    pub(crate) fn timeline(&self, script: &Script) -> Timeline<G> {
        let mut timeline = Timeline::new(&self.setup).expect("the setup is valid");
        let checkpoint =
            Checkpoint { frame: self.frame, hash: self.world().hash(), ..*timeline.confirmed() };
        timeline.restore_unchecked(&checkpoint, &self.image);
        script.opening().for_each(|inputs| timeline.advance(&inputs));
        timeline
    }
}

impl Workload<GemTd> {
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
        // Hexes travel as mail between parts, which the ggrs competitors' snapshots do not hold.
        let mut style = Style::of(BotLevel::Normal);
        style.hexes = false;
        let mut recorder = Recorder::new(eight_players(RULES), |game, seat| {
            Box::new(Player::new(game, seat, style, 1))
        });
        while !boards(recorder.world()).all(|(_, it)| it.towers.len() >= MIN_TOWERS && holds(it)) {
            recorder.step();
        }
        recorder.workload(describe_boards)
    }

    /// The seat with most creeps and projectiles.
    pub(crate) fn busiest(&self) -> Seat {
        let world = self.world();
        let busiest = boards(&world).max_by_key(|(_, it)| it.creeps.len() + it.projectiles.len());
        busiest.expect("there are boards").0
    }

    /// The seat of the peer that is timed.
    pub(crate) fn local(&self) -> Seat {
        Seat((self.busiest().0 + 1) % MAX_SEATS as u8)
    }
}

pub(crate) fn describe_boards(world: &World<GemTd>) -> String {
    let count = |of: fn(&Board) -> usize| boards(world).map(|(_, board)| of(board)).sum::<usize>();
    format!(
        "round {} on eight boards: {} towers, {} creeps, {} projectiles, an image of {} bytes",
        board(world, Seat(0)).player.round,
        count(|board| board.towers.len()),
        count(|board| board.creeps.len()),
        count(|board| board.projectiles.len()),
        world.image().len()
    )
}
