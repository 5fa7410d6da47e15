//! Generates a match and its faults from a seed.

use std::time::Duration;

use gemlock_core::{BotLevel, Choice, Frame, Game, MAIL_DELAY, Peer, Peers, Player, Rng, Setup};
use gemlock_gemtd::GemTd;
use gemlock_net::{
    Corruption, Fault, FaultKind, InputDelay, Options, Profile, Simulator, SyncMode,
    simulated_identity,
};

use crate::shooter::Shooter;

const FRAMES: u32 = 750;

/// Gem TD boards fall within a minute under these rules.
const FEW_LIVES: &str = "extends = 'blitz'
round = { lives = 3, first_build_s = 6, build_s = 5, time_bank_s = 0 }
versus = { pressure_from_wave = 1, pressure_percent = 150 }";

pub(super) struct Scenario {
    pub(super) setup: Setup,
    pub(super) options: Options,
    profile: Profile,
    input_delay: InputDelay,
    faults: Vec<Fault>,
    /// Whether a client that starves or forges is all that goes wrong, among three peers or more.
    pub(super) has_lone_liar: bool,
    pub(super) corruption: Option<Corruption>,
    /// `SOAK_TRACE=1` prints each peer's notices.
    pub(super) traces: bool,
}

/// Prints the scenario when a check fails.
impl Drop for Scenario {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let Self { setup, options, input_delay, profile, faults, corruption, .. } = self;
            let faults: Vec<_> = faults.iter().map(Fault::to_string).collect();
            let (Setup { seed, game, mode, .. }, peers) = (&*setup, setup.peers());
            eprintln!(
                "seed {seed}: {game} {mode} {peers:?} {profile:?} {:?} {input_delay} {} {corruption:?}",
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
        let (mode, rules, field) = match G::NAME {
            GemTd::NAME => (0, FEW_LIVES.to_owned(), "/entropy"),
            Shooter::NAME => (0, "extends = 'standard'\nseconds = 13".into(), "/fighters/0/kills"),
            _ => (rng.below(2) as usize, format!("frames = {FRAMES}"), "/sums/0"),
        };
        let mode = G::MODES[mode].name;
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
            input_delay: if rng.chance(20) {
                InputDelay::Frames(rng.below(16) as u8)
            } else {
                InputDelay::Auto
            },
            has_lone_liar: setup.peers().len() > 2 && rng.chance(20),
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
        if scenario.has_lone_liar {
            scenario.faults.push(random_lie(&mut rng, scenario.setup.peers(), end));
            return scenario;
        }
        scenario.faults.extend(random_faults(&mut rng, scenario.setup.peers(), &eliminations, end));
        scenario.corruption = rng.chance(25).then(|| Corruption {
            peer: Peer(rng.below(2) as u8),
            frame: Frame(1 + rng.below(FRAMES)),
            field: field.into(),
        });
        scenario
    }

    pub(super) fn start<G: Game>(&self) -> Simulator<G> {
        let seed = self.setup.seed;
        let bot = move |game: &G, seat| game.bot(seat, BotLevel::Normal, seed);
        let mut simulator = Simulator::new(&self.setup, self.options, self.profile, bot).unwrap();
        simulator.set_input_delay(self.input_delay);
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
            self.setup.mode != "count" && eliminations.len() + 1 == self.setup.players.len();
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

    /// The modified clients. A match has at most one.
    pub(super) fn liars(&self) -> Peers {
        let liar = |fault: &Fault| match fault.kind {
            FaultKind::Equivocate(peer) | FaultKind::Forge(peer) | FaultKind::Starve(peer, _) => {
                Some(peer)
            }
            _ => None,
        };
        self.faults.iter().filter_map(liar).collect()
    }

    pub(super) fn has_forger(&self) -> bool {
        self.faults.iter().any(|fault| matches!(fault.kind, FaultKind::Forge(_)))
    }

    /// Whether a liar may send false inputs or checks of its own. A forger sends only other peers'.
    pub(super) fn has_false_reports(&self) -> bool {
        !self.liars().is_empty() && !self.has_forger()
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
            FaultKind::Equivocate(_) | FaultKind::Forge(_) | FaultKind::Starve(..) => false,
            _ => fault.duration.is_none(),
        });
        let cut = self.peers_of_faults(|fault| {
            matches!(fault.kind, FaultKind::Cut(..)) && fault.duration.is_none()
        });
        let unharmed = self.setup.peers() - faulty - self.liars();
        if (unharmed - cut).is_empty() { Peers::NONE } else { unharmed }
    }

    pub(super) fn surrendering(&self) -> Peers {
        self.peers_of_faults(|fault| matches!(fault.kind, FaultKind::Surrender(_)))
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

/// A client that starves another or forges what it supplies, from any time or from the last second.
fn random_lie(rng: &mut Rng, peers: Peers, end: u32) -> Fault {
    let mut peers: Vec<_> = peers.iter().collect();
    rng.shuffle(&mut peers);
    let at = if rng.chance(25) { end.saturating_sub(rng.below(40)) } else { rng.below(end.max(1)) };
    if rng.chance(25) {
        return Fault { kind: FaultKind::Forge(peers[0]), at, duration: None };
    }
    let duration = rng.chance(25).then(|| 1 + rng.below(250));
    Fault { kind: FaultKind::Starve(peers[0], peers[1]), at, duration }
}

/// Each fault begins at frame 0, at a random time, at an elimination, in the last two seconds, or
/// during the vote, pause or secession that the previous fault causes.
fn random_faults(
    rng: &mut Rng,
    peers: Peers,
    eliminations: &[(Peer, u32)],
    end: u32,
) -> Vec<Fault> {
    let (mut faults, mut has_liar) = (Vec::<Fault>::new(), false);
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
        let kind = match rng.below(16) {
            0..3 => FaultKind::Kill(peer),
            3 => FaultKind::Quit(peer),
            4 => FaultKind::Hang(peer),
            5 => FaultKind::Mute(peer),
            6 => FaultKind::Deaf(peer),
            7 if peer != other => FaultKind::Cut(peer, other),
            8 => FaultKind::Split([peer, other, third].into_iter().collect()),
            9 => FaultKind::Slow(peer),
            // Two liars could outvote the honest, which `docs/security.md` rules out.
            10 if !std::mem::replace(&mut has_liar, true) => FaultKind::Equivocate(peer),
            11 => FaultKind::Lag(peer),
            12 if peer != other && !std::mem::replace(&mut has_liar, true) => {
                FaultKind::Starve(peer, other)
            }
            13 if !std::mem::replace(&mut has_liar, true) => {
                duration = None;
                FaultKind::Forge(peer)
            }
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
