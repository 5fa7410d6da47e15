//! Whole matches of the test games, in simulated time.

mod agreement;
mod commands;
mod desyncs;
mod packets;

use std::time::Duration;

use gemlock_core::{BotLevel, Checkpoint, Frame, Game, Input, Seat, Setup, Simulation};

use crate::{End, Options, Profile, Simulator, SyncMode};

const SYNC_MODES: [SyncMode; 2] = [SyncMode::Rollback, SyncMode::Lockstep];

/// A simulator, and the final frames that each of its peers has handed out.
struct Match<G: Game> {
    setup: Setup,
    simulator: Simulator<G>,
    finals: Vec<Vec<(Vec<Input>, Checkpoint)>>,
}

fn options(sync: SyncMode) -> Options {
    Options { sync, ..Options::default() }
}

fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

impl<G: Game> Match<G> {
    fn of_bots(setup: Setup, options: Options, profile: Profile) -> Self {
        let bot = |game: &G, seat| game.bot(seat, BotLevel::Normal, setup.seed);
        let simulator = Simulator::new(&setup, options, profile, bot).unwrap();
        Self::new(setup, simulator)
    }

    fn new(setup: Setup, simulator: Simulator<G>) -> Self {
        Self { finals: vec![Vec::new(); setup.players.len()], setup, simulator }
    }

    fn seats(&self) -> impl Iterator<Item = Seat> + use<G> {
        Seat::all(self.setup.players.len())
    }

    fn step(&mut self) -> Option<Seat> {
        assert!(self.simulator.now() < Duration::from_secs(3600), "the match hangs");
        let seat = self.simulator.step()?;
        while let Some(frame) = self.simulator.session_mut(seat).poll_final() {
            self.finals[seat.index()].push((frame.inputs.to_vec(), frame.reached));
        }
        Some(seat)
    }

    fn run_for(&mut self, duration: Duration) {
        let until = self.simulator.now() + duration;
        while self.simulator.now() < until && self.step().is_some() {}
    }

    /// Runs until seat 0 shows a frame.
    fn run_to(&mut self, frame: u32) {
        while self.simulator.session(Seat(0)).world().frame() < Frame(frame) {
            self.step().expect("the match gets that far");
        }
    }

    /// Loses all that a peer sends for a while.
    fn mute(&mut self, seat: Seat, duration: Duration) {
        self.seats().for_each(|to| self.simulator.cut(seat, to, duration));
    }

    /// Runs until every peer has closed, and returns how each ended.
    fn finish(&mut self) -> Vec<End> {
        while self.step().is_some() {}
        assert!(self.seats().all(|seat| self.simulator.measurements(seat).refused_datagrams == 0));
        self.seats().map(|seat| self.simulator.session(seat).end().unwrap().clone()).collect()
    }

    /// Checks that all peers end alike, on frames that their inputs alone give, and returns the last.
    fn agree(&mut self) -> Frame {
        let (ends, seed) = (self.finish(), self.setup.seed);
        let mut straight = Simulation::<G>::new(&self.setup).unwrap();
        for (inputs, reached) in &self.finals[0] {
            assert_eq!(straight.step(inputs, &[]), reached, "seed {seed}");
        }
        let (last, outcome) = (*straight.checkpoint(), straight.world().outcome());
        assert_eq!(ends, vec![End::Agreed { last, outcome }; ends.len()], "seed {seed}");
        assert!(self.finals.iter().all(|finals| *finals == self.finals[0]), "seed {seed}");
        last.frame
    }
}
