//! Generates a match and its faults from a seed.

use std::time::Duration;

use gemlock_core::{BotLevel, Choice, Frame, Game, MAIL_DELAY, Peer, Peers, Player, Rng, Setup};
use gemlock_gemtd::GemTd;
use gemlock_net::{
    Corruption, Fault, FaultKind, Options, Profile, Simulator, SyncMode, simulated_identity,
};

const FRAMES: u32 = 750;

/// Gem TD boards fall within a minute under these rules.
const FEW_LIVES: &str = "extends = 'blitz'
round = { lives = 3, first_build_s = 6, build_s = 5, time_bank_s = 0 }
versus = { pressure_from_wave = 1, pressure_percent = 150 }";

pub(super) struct Scenario {
    pub(super) setup: Setup,
    pub(super) options: Options,
    profile: Profile,
    faults: Vec<Fault>,
    pub(super) corruption: Option<Corruption>,
    /// `SOAK_TRACE=1` prints each peer's notices.
    pub(super) traces: bool,
}

/// Prints the scenario when a check fails.
impl Drop for Scenario {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let Self { setup, options, profile, faults, corruption, .. } = self;
            let faults: Vec<_> = faults.iter().map(Fault::to_string).collect();
            let (Setup { seed, game, mode, .. }, peers) = (&*setup, setup.peers());
            eprintln!(
                "seed {seed}: {game} {mode} {peers:?} {profile:?} {:?} {} {corruption:?}",
                options.sync,
                faults.join(" ")
            );
        }
    }
}

impl Scenario {
    /// Half of the seeds have two or three seats.
    pub(super) fn generate<G: Game>(seed: u64) -> Self {
        let mut rng = Rng::new(seed, 99);
        let players = match seed / 2 % 2 {
            0 => 2 + rng.below(2) as usize,
            _ => [4, 4, 5, 5, 6, 7, 8, 8][rng.below(8) as usize],
        };
        let is_gem_td = G::NAME == GemTd::NAME;
        let mode = G::MODES[if is_gem_td { 0 } else { rng.below(2) as usize }].name;
        let rules = if is_gem_td { FEW_LIVES.to_owned() } else { format!("frames = {FRAMES}") };
        let setup = Setup::new::<G>(mode, players, seed).unwrap();
        let mut setup = setup.with_ruleset::<G>("soak", &rules).unwrap();
        let key = |peer| Some(simulated_identity(peer).key());
        for (seat, player) in (0..).zip(&mut setup.players) {
            player.key = key(Peer(seat)).filter(|_| seat < 2 || !rng.chance(10));
        }
        setup.referee =
            rng.chance(20).then(|| Player { name: "Referee".into(), key: key(Peer::REFEREE) });
        let sync = if rng.chance(25) { SyncMode::Lockstep } else { SyncMode::Rollback };
        let limit = Frame(if is_gem_td { 4 * FRAMES } else { FRAMES });
        let mut scenario = Self {
            options: Options::default().with_sync(sync).with_frame_limit(limit),
            profile: Profile::ALL[rng.below(3) as usize],
            faults: random_surrenders(&mut rng, setup.peers().without(Peer::REFEREE)),
            corruption: None,
            traces: std::env::var_os("SOAK_TRACE").is_some(),
            setup,
        };
        let (eliminations, end) = if is_gem_td {
            scenario.simulated_eliminations::<G>()
        } else {
            scenario.planned_eliminations()
        };
        scenario.faults.extend(random_faults(&mut rng, scenario.setup.peers(), &eliminations, end));
        scenario.corruption = rng.chance(25).then(|| Corruption {
            peer: Peer(rng.below(2) as u8),
            frame: Frame(1 + rng.below(FRAMES)),
            field: if is_gem_td { "/entropy" } else { "/sums/0" }.into(),
        });
        scenario
    }

    pub(super) fn start<G: Game>(&self) -> Simulator<G> {
        let seed = self.setup.seed;
        let bot = move |game: &G, seat| game.bot(seat, BotLevel::Normal, seed);
        let mut simulator = Simulator::new(&self.setup, self.options, self.profile, bot).unwrap();
        self.faults.iter().for_each(|&fault| simulator.plan(fault));
        if let Some(corruption) = &self.corruption {
            simulator.corrupt(corruption.clone()).unwrap();
        }
        simulator
    }

    /// The ticks at which each player of a test game gives up, and about when it ends.
    fn planned_eliminations(&self) -> (Vec<(Peer, u32)>, u32) {
        let loser = |fault: &Fault| Some((fault.kind.peers().iter().next()?, fault.at));
        let eliminations: Vec<_> = self.faults.iter().filter_map(loser).collect();
        let is_knockout =
            self.setup.mode == "knockout" && eliminations.len() + 1 == self.setup.players.len();
        let last = eliminations.iter().map(|&(_, tick)| tick + MAIL_DELAY).max();
        (eliminations, last.filter(|_| is_knockout).unwrap_or(FRAMES + 10))
    }

    /// The ticks at which Gem TD eliminates each player and ends, found by playing it without faults.
    fn simulated_eliminations<G: Game>(&self) -> (Vec<(Peer, u32)>, u32) {
        let (mut simulator, mut eliminations) = (self.start::<G>(), Vec::<(Peer, u32)>::new());
        loop {
            let peer = simulator.step().expect("a match without faults ends");
            let tick = (simulator.now() * G::TICK_RATE).as_secs() as u32;
            let world = simulator.session(peer).world();
            let is_new = eliminations.iter().all(|(out, _)| *out != peer);
            if is_new && peer.seat().is_some_and(|seat| world.is_out(seat)) {
                eliminations.push((peer, tick));
            }
            if world.is_over() || world.frame() >= self.options.frame_limit {
                return (eliminations, tick);
            }
        }
    }

    /// When the last fault begins or ends.
    pub(super) fn last_fault_at<G: Game>(&self) -> Duration {
        let ends = self.faults.iter().map(|fault| fault.at + fault.duration.unwrap_or(0));
        Duration::from_secs(ends.max().unwrap_or(0).into()) / G::TICK_RATE
    }

    /// Whether a peer's program dies or is closed after a moment.
    pub(super) fn stops_after<G: Game>(&self, peer: Peer, time: Duration) -> bool {
        let stops =
            |fault: &&Fault| [FaultKind::Kill(peer), FaultKind::Quit(peer)].contains(&fault.kind);
        let is_later = |fault: &Fault| Duration::from_secs(fault.at.into()) / G::TICK_RATE >= time;
        self.faults.iter().filter(stops).any(is_later)
    }

    pub(super) fn equivocators(&self) -> Peers {
        self.peers_of_faults(|fault| matches!(fault.kind, FaultKind::Equivocate(_)))
    }

    /// The peers that have no permanent fault. Both ends of a cut link count as healthy, as long as a
    /// third healthy peer connects them.
    pub(super) fn healthy(&self) -> Peers {
        let rejoins_later = |fault: &Fault, peer| {
            let is_later_rejoin =
                |later: &Fault| later.kind == FaultKind::Rejoin(peer) && later.at > fault.at;
            self.faults.iter().any(is_later_rejoin)
        };
        let faulty = self.peers_of_faults(|fault| match fault.kind {
            FaultKind::Kill(peer) | FaultKind::Quit(peer) => !rejoins_later(fault, peer),
            FaultKind::Rejoin(_) | FaultKind::Surrender(_) => false,
            FaultKind::Pause(_) | FaultKind::Cut(..) => false,
            FaultKind::Equivocate(_) => true,
            _ => fault.duration.is_none(),
        });
        let cut = self.peers_of_faults(|fault| {
            matches!(fault.kind, FaultKind::Cut(..)) && fault.duration.is_none()
        });
        let unharmed = self.setup.peers() - faulty;
        if (unharmed - cut).is_empty() { Peers::NONE } else { unharmed }
    }

    fn peers_of_faults(&self, mut is_selected: impl FnMut(&Fault) -> bool) -> Peers {
        let faults = self.faults.iter().filter(|fault| is_selected(fault));
        faults.fold(Peers::NONE, |peers, fault| peers | fault.kind.peers())
    }
}

/// In two matches of three some players give up, and often all but one.
fn random_surrenders(rng: &mut Rng, players: Peers) -> Vec<Fault> {
    let mut players: Vec<_> = players.iter().collect();
    rng.shuffle(&mut players);
    let count =
        [0, rng.below(players.len() as u32) as usize, players.len() - 1][rng.below(3) as usize];
    let surrender =
        |&peer| Fault { kind: FaultKind::Surrender(peer), at: 20 + rng.below(500), duration: None };
    players[..count].iter().map(surrender).collect()
}

/// Each fault begins at frame 0, at a random time, at an elimination, in the last two seconds, or
/// during the vote, pause or secession that the previous fault causes.
fn random_faults(
    rng: &mut Rng,
    peers: Peers,
    eliminations: &[(Peer, u32)],
    end: u32,
) -> Vec<Fault> {
    let (mut faults, mut has_equivocator) = (Vec::<Fault>::new(), false);
    for _ in 0..1 + rng.below(peers.len().min(5) as u32) {
        let mut any = || peers.iter().nth(rng.below(peers.len() as u32) as usize).unwrap();
        let (mut peer, other, third) = (any(), any(), any());
        let elimination = eliminations.get(rng.below(eliminations.len().max(1) as u32) as usize);
        let at = match (rng.below(20), faults.last(), elimination) {
            (0, ..) => 0,
            (1..7, Some(before), _) => before.at + rng.below(70),
            (7..9, Some(before), _) => {
                before.at + [180, 1800, 2700][rng.below(3) as usize] + rng.below(200)
            }
            (9..13, _, Some(&(loser, tick))) => {
                peer = if rng.chance(70) { loser } else { peer };
                (tick + rng.below(60)).saturating_sub(15)
            }
            (13..17, ..) => (end + rng.below(70)).saturating_sub(60),
            _ => rng.below(end.max(1)),
        };
        let longest = if rng.chance(15) { 3600 } else { 250 };
        let mut duration = (!rng.chance(20)).then(|| 1 + rng.below(longest));
        let kind = match rng.below(14) {
            0..3 => FaultKind::Kill(peer),
            3 => FaultKind::Quit(peer),
            4 => FaultKind::Hang(peer),
            5 => FaultKind::Mute(peer),
            6 => FaultKind::Deaf(peer),
            7 if peer != other => FaultKind::Cut(peer, other),
            8 => FaultKind::Split([peer, other, third].into_iter().collect()),
            9 => FaultKind::Slow(peer),
            // Two equivocators could outvote the honest, which `docs/security.md` rules out.
            10 if !std::mem::replace(&mut has_equivocator, true) => FaultKind::Equivocate(peer),
            11 => FaultKind::Lag(peer),
            _ => FaultKind::Pause(peer),
        };
        if kind == FaultKind::Pause(Peer::REFEREE) {
            duration = duration.or(Some(3000));
        }
        if matches!(kind, FaultKind::Kill(_) | FaultKind::Quit(_)) {
            let rejoin =
                |ticks| Fault { kind: FaultKind::Rejoin(peer), at: at + ticks, duration: None };
            faults.extend(duration.take().filter(|_| rng.chance(60)).map(rejoin));
        }
        faults.push(Fault { kind, at, duration });
    }
    faults
}
