//! Whole matches of the test games, in simulated time.

mod agreement;
mod byzantine;
mod claims;
mod commands;
mod desyncs;
mod driver;
mod endings;
mod incarnations;
mod large_inputs;
mod leaving;
mod links;
mod packets;
mod pauses;
mod rejoining;
mod repairs;
mod resignations;
mod withholding;

use std::time::Duration;

use gemlock_core::desync::Report;
use gemlock_core::test_games::SplitTally;
use gemlock_core::{
    BotLevel, Checkpoint, Frame, Game, Input, MAX_PEERS, MatchRecord, Peer, Peers, Player, Seat,
    Setup, Simulation,
};

use crate::{
    End, Fault, Notice, Options, Output, Profile, Reason, Session, Simulator, SyncMode, Wait,
    simulated_identity,
};

const SYNC_MODES: [SyncMode; 2] = [SyncMode::Rollback, SyncMode::Lockstep];

/// A simulator, and all that each of its peers has handed out since its program last started.
struct Match<G: Game> {
    setup: Setup,
    simulator: Simulator<G>,
    finals: [Vec<Final>; MAX_PEERS],
    notices: [Vec<(Duration, Notice)>; MAX_PEERS],
    /// Each peer's first desync report.
    reports: [Option<Report>; MAX_PEERS],
}

#[derive(Clone, Debug, PartialEq)]
struct Final {
    inputs: Vec<Input>,
    records: Vec<MatchRecord>,
    reached: Checkpoint,
}

fn options(sync: SyncMode) -> Options {
    Options { sync, ..Options::default() }
}

fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

fn peers(numbers: &[u8]) -> Peers {
    numbers.iter().copied().map(Peer).collect()
}

/// Gives every seat a peer.
fn keyed(mut setup: Setup) -> Setup {
    for (seat, player) in (0..).zip(&mut setup.players) {
        player.key = Some(simulated_identity(Peer(seat)).key());
    }
    setup
}

fn refereed(setup: Setup) -> Setup {
    let key = Some(simulated_identity(Peer::REFEREE).key());
    Setup { referee: Some(Player { name: "Referee".into(), key }), ..setup }
}

fn tally(players: usize, frames: u32) -> Setup {
    keyed(SplitTally::setup(players, frames))
}

/// A match that ends a second after all but one have given up.
fn knockout(players: usize) -> Setup {
    Setup { mode: "knockout".into(), ..tally(players, 100_000) }
}

fn seconds(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}

/// Bots play [`SplitTally`] in rollback over `internet`, and these faults are planned.
fn online(setup: Setup, faults: &str) -> Match<SplitTally> {
    let mut game = Match::of_bots(setup, Options::default(), Profile::Internet);
    game.plan(faults);
    game
}

impl<G: Game> Match<G> {
    fn of_bots(setup: Setup, options: Options, profile: Profile) -> Self {
        let seed = setup.seed;
        let bot = move |game: &G, seat| game.bot(seat, BotLevel::Normal, seed);
        let simulator = Simulator::new(&setup, options, profile, bot).unwrap();
        Self::new(setup, simulator)
    }

    fn without_bots(setup: Setup, options: Options, profile: Profile) -> Self {
        let simulator = Simulator::new(&setup, options, profile, |_, _| None).unwrap();
        Self::new(setup, simulator)
    }

    fn new(setup: Setup, simulator: Simulator<G>) -> Self {
        let (finals, notices, reports) = Default::default();
        Self { setup, simulator, finals, notices, reports }
    }

    fn peers(&self) -> impl Iterator<Item = Peer> + use<G> {
        self.setup.peers().iter()
    }

    fn session(&mut self, peer: u8) -> &mut Session<G> {
        self.simulator.session_mut(Peer(peer))
    }

    /// A fault at tick 0 happens at once if the match has begun.
    fn plan(&mut self, faults: &str) {
        for fault in faults.split_whitespace() {
            self.simulator.plan(Fault::parse(fault, G::TICK_RATE).unwrap());
        }
    }

    fn step(&mut self) -> Option<Peer> {
        assert!(self.simulator.now() < Duration::from_secs(4000), "the match hangs");
        let peer = self.simulator.step()?;
        let (now, finals) = (self.simulator.now(), &mut self.finals[peer.index()]);
        let notices = &mut self.notices[peer.index()];
        self.simulator.hand_out(peer, |output| match output {
            Output::Frame(frame) => {
                finals.truncate(frame.reached.frame.0 as usize - 1);
                let (inputs, records) = (frame.inputs.to_vec(), frame.records.to_vec());
                finals.push(Final { inputs, records, reached: frame.reached });
            }
            Output::Notice(notice) => notices.push((now, notice)),
            Output::Report(0, report) => self.reports[peer.index()] = Some(report.clone()),
            _ => {}
        });
        Some(peer)
    }

    fn run_for(&mut self, duration: Duration) {
        let until = self.simulator.now() + duration;
        while self.simulator.now() < until && self.step().is_some() {}
    }

    /// Runs until seat 0 shows a frame.
    fn run_to(&mut self, frame: u32) {
        while self.session(0).world().frame() < Frame(frame) {
            self.step().expect("the match gets that far");
        }
    }

    /// Runs until every peer has closed or died.
    fn finish(&mut self) {
        while self.step().is_some() {}
        assert!(self.peers().all(|peer| self.simulator.measurements(peer).refused_datagrams == 0));
    }

    /// Checks that all peers end alike and certified, and returns the last frame.
    fn agree(&mut self) -> Frame {
        self.agree_among(self.setup.peers(), true)
    }

    /// Checks that some peers end alike, on frames that their inputs alone give.
    fn agree_among(&mut self, finishers: Peers, is_certified: bool) -> Frame {
        self.finish();
        let (seed, first) = (self.setup.seed, finishers.iter().next().unwrap());
        let mut straight = Simulation::<G>::new(&self.setup).unwrap();
        for Final { inputs, records, reached } in &self.finals[first.index()] {
            assert_eq!(straight.step(inputs, records), reached, "seed {seed}");
        }
        for peer in finishers.iter() {
            let end = self.simulator.session(peer).end();
            let Some(end @ End::Agreed { last, outcome, certificate }) = end else {
                panic!("seed {seed}, {peer}: {end:?} after {:?}", self.notices[peer.index()])
            };
            assert_eq!((last, outcome), (straight.checkpoint(), &straight.world().outcome()));
            assert!(
                certificate.examine(&self.setup, last, outcome).is_some(),
                "seed {seed}, {peer}"
            );
            assert_eq!(end.is_certified(&self.setup), is_certified, "seed {seed}, {peer}");
            assert!(self.finals[peer.index()] == self.finals[first.index()], "seed {seed}, {peer}");
        }
        straight.checkpoint().frame
    }

    /// The winners and the signers of a peer's result.
    #[track_caller]
    fn result(&self, peer: u8) -> (Peers, Peers) {
        let end = self.simulator.session(Peer(peer)).end();
        let Some(End::Agreed { outcome, certificate, .. }) = end else { panic!("{end:?}") };
        let winners = outcome.standings.iter().filter(|standing| standing.won);
        let signers = certificate.signatures.iter().map(|&(signer, _)| signer);
        (winners.map(|standing| Peer::from(standing.seat)).collect(), signers.collect())
    }

    /// Runs until a peer's match has ended, and returns when that was.
    fn run_to_end_of(&mut self, peer: u8) -> Duration {
        while self.session(peer).end().is_none() {
            self.step().expect("its match ends");
        }
        self.simulator.now()
    }

    /// The waits in a peer's notices.
    fn waits(&self, peer: u8) -> Vec<Wait> {
        let wait = |notice| if let Notice::Waiting(wait) = notice { Some(wait) } else { None };
        self.notices_of(peer).into_iter().filter_map(wait).collect()
    }

    fn notices_of(&self, peer: u8) -> Vec<Notice> {
        self.notices[usize::from(peer)].iter().map(|&(_, notice)| notice).collect()
    }

    /// When a peer first had a notice.
    #[track_caller]
    fn when(&self, peer: u8, notice: Notice) -> Duration {
        let notices = &self.notices[usize::from(peer)];
        let found = notices.iter().find(|(_, given)| *given == notice);
        found.unwrap_or_else(|| panic!("no {notice:?} in {notices:?}")).0
    }

    /// Who was dropped, as far as a peer knows.
    fn dropped(&self, peer: u8) -> Vec<(u8, Reason)> {
        let drop = |notice| match notice {
            Notice::Dropped(peer, reason) => Some((peer.0, reason)),
            _ => None,
        };
        self.notices_of(peer).into_iter().filter_map(drop).collect()
    }

    /// The records in a peer's log, with their frames.
    fn records(&self, peer: u8) -> Vec<(u32, MatchRecord)> {
        let finals = (0..).zip(&self.finals[usize::from(peer)]);
        finals
            .flat_map(|(frame, step)| step.records.iter().map(move |r| (frame, r.clone())))
            .collect()
    }

    /// One seat's inputs in a peer's log.
    fn inputs(&self, peer: u8, seat: Seat) -> Vec<Input> {
        self.finals[usize::from(peer)].iter().map(|step| step.inputs[seat.index()]).collect()
    }

    fn longest_freeze(&self, peers: Peers) -> Duration {
        peers.iter().map(|peer| self.simulator.measurements(peer).longest_freeze).max().unwrap()
    }
}

/// Prints each peer's notices when a test fails.
impl<G: Game> Drop for Match<G> {
    fn drop(&mut self) {
        for peer in self.peers().filter(|_| std::thread::panicking()) {
            eprintln!("seed {}, {peer}:", self.setup.seed);
            for (time, notice) in self.notices[peer.index()].iter().take(20) {
                eprintln!("  {time:.1?} {notice:?}");
            }
        }
    }
}
