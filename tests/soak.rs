//! Short matches under random mixes of every fault. `SOAK_SEEDS=0..5000` runs other seeds.

use std::ops::Range;
use std::time::Duration;

use gemlock_core::replay::{Replay, ReplayWriter, verify};
use gemlock_core::test_games::{SharedTally, SplitTally};
use gemlock_core::{BotLevel, Checkpoint, Choice, Frame, Game, Peer, Peers, Player, Rng, Setup};
use gemlock_gemtd::GemTd;
use gemlock_net::{
    Corruption, End, Fault, FaultKind, Notice, Options, Profile, Reason, Simulator, SyncMode,
    simulated_identity,
};

const FRAMES: u32 = 750;

/// A peer whose faults are over by this tick has the time to come back and finish.
const CALM_TICK: u32 = 600;

#[test]
fn peers_agree_and_a_connected_majority_goes_on() {
    let seeds = std::env::var("SOAK_SEEDS").unwrap_or("0..200".into());
    let (first, end) = seeds.split_once("..").expect("SOAK_SEEDS is a range such as 0..5000");
    let seeds: Range<u64> = first.parse().unwrap()..end.parse().unwrap();
    let trial = |seed: u64| match seed % 25 {
        0 => Trial::draw::<GemTd>(seed).run::<GemTd>(),
        number if number % 2 == 0 => Trial::draw::<SplitTally>(seed).run::<SplitTally>(),
        _ => Trial::draw::<SharedTally>(seed).run::<SharedTally>(),
    };
    let (count, with_majority) = (seeds.clone().count(), seeds.filter(|&seed| trial(seed)).count());
    println!("{count} matches, {with_majority} of them with a majority that had to finish");
    assert!(count < 100 || 3 * with_majority > 2 * count, "the faults are too harsh to prove much");
}

struct Trial {
    setup: Setup,
    options: Options,
    profile: Profile,
    faults: Vec<Fault>,
    corruption: Option<Corruption>,
}

/// What one peer has recorded and was told.
struct Tape {
    writer: ReplayWriter<Vec<u8>>,
    frames: Vec<Checkpoint>,
    notices: Vec<Notice>,
}

/// Names the trial when a check fails.
impl Drop for Trial {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let Self { setup, options, profile, faults, corruption } = self;
            let faults: Vec<_> = faults.iter().map(Fault::to_string).collect();
            let (seed, game, peers, sync) = (setup.seed, &setup.game, setup.peers(), options.sync);
            eprintln!(
                "seed {seed}: {game} {peers:?} {profile:?} {sync:?} {} {corruption:?}",
                faults.join(" ")
            );
        }
    }
}

impl Trial {
    fn draw<G: Game>(seed: u64) -> Self {
        let mut rng = Rng::new(seed, 99);
        let players = [2, 3, 4, 5, 5, 6, 7, 8, 8][rng.below(9) as usize];
        let mut setup = Setup::new::<G>(G::MODES[0].name, players, seed).unwrap();
        if G::NAME != GemTd::NAME {
            setup = setup.with_ruleset::<G>("long", &format!("frames = {FRAMES}")).unwrap();
        }
        let key = |peer| Some(simulated_identity(peer).key());
        for (seat, player) in (0..).zip(&mut setup.players) {
            player.key = key(Peer(seat)).filter(|_| seat < 2 || !rng.chance(10));
        }
        setup.referee =
            rng.chance(20).then(|| Player { name: "Referee".into(), key: key(Peer::REFEREE) });
        let sync = if rng.chance(25) { SyncMode::Lockstep } else { SyncMode::Rollback };
        Self {
            options: Options::default().with_sync(sync).with_frame_limit(Frame(FRAMES)),
            profile: Profile::ALL[rng.below(3) as usize],
            faults: draw_faults(&mut rng, setup.peers()),
            // A peer that ends up alone has nobody to differ from, so small matches are spared.
            corruption: (setup.peers().len() >= 6 && rng.chance(50)).then(|| Corruption {
                peer: Peer(rng.below(2) as u8),
                frame: Frame(1 + rng.below(FRAMES)),
                field: if G::NAME == GemTd::NAME { "/entropy" } else { "/sums/0" }.into(),
            }),
            setup,
        }
    }

    /// Says whether a majority had to finish.
    fn run<G: Game>(&self) -> bool {
        let seed = self.setup.seed;
        let bot = move |game: &G, seat| game.bot(seat, BotLevel::Normal, seed);
        let mut simulator = Simulator::new(&self.setup, self.options, self.profile, bot).unwrap();
        self.faults.iter().for_each(|&fault| simulator.plan(fault));
        self.corruption.iter().for_each(|fault| simulator.corrupt(fault.clone()).unwrap());
        let tapes = self.record(&mut simulator);
        let has_seceded = tapes.iter().any(|tape| tape.notices.contains(&Notice::Seceded));
        let liars = self.named(|fault| matches!(fault.kind, FaultKind::Equivocate(_)));

        let longest = tapes.iter().map(|tape| tape.frames.clone()).max_by_key(Vec::len).unwrap();
        let (mut finishers, mut certified) = (Peers::NONE, Vec::new());
        for (peer, Tape { mut writer, frames, notices }) in (0..).map(Peer).zip(tapes) {
            if !self.setup.peers().contains(peer) {
                continue;
            }
            assert!(has_seceded || longest.starts_with(&frames), "{peer} has a frame of its own");
            assert_eq!(simulator.measurements(peer).refused_datagrams, 0, "{peer}");
            for notice in notices {
                match notice {
                    Notice::Dropped(blamed, Reason::Equivocated) => assert!(liars.contains(blamed)),
                    Notice::Desync(desync) => {
                        assert!(!liars.is_empty() || self.corruption.is_some(), "{desync}")
                    }
                    _ => {}
                }
            }
            let Some(End::Agreed { last, outcome, certificate }) = simulator.session(peer).end()
            else {
                continue;
            };
            writer.certify(certificate).unwrap();
            let replay = Replay::from_bytes(writer.finish(last, outcome).unwrap()).unwrap();
            let verdict = verify::<G>(&replay, |_| ()).unwrap();
            assert_eq!(verdict.mismatch, None, "{peer}");
            assert!(has_seceded || frames.len() == longest.len(), "{peer} finished early");
            finishers = finishers.with(peer);
            certified.extend(verdict.attestation.is_certified.then_some((peer, verdict.last)));
        }
        assert!(certified.iter().all(|(_, last)| *last == certified[0].1), "two certified results");

        // The majority that counts is that of the members, who may be fewer than at the start.
        let healthy = self.setup.peers() - self.unhealthy();
        let must_finish = !has_seceded
            && healthy
                .iter()
                .map(|peer| simulator.session(peer))
                .any(|session| session.is_in_match() && healthy.are_majority_of(session.members()))
            && (liars.is_empty() || (healthy.are_majority_of(self.setup.peers())));
        if must_finish {
            let ends: Vec<_> =
                (healthy - finishers).iter().map(|p| (p, simulator.session(p).end())).collect();
            assert!(ends.is_empty(), "{ends:?}");
            let signed: Peers = certified.iter().map(|&(peer, _)| peer).collect();
            assert_eq!(healthy - signed, Peers::NONE, "finished without a certificate");
        }
        must_finish
    }

    fn record<G: Game>(&self, simulator: &mut Simulator<G>) -> Vec<Tape> {
        let tape = |_| {
            let writer = ReplayWriter::create(Vec::new(), &self.setup).unwrap();
            Tape { writer, frames: Vec::new(), notices: Vec::new() }
        };
        let mut tapes: Vec<_> =
            (0..=self.setup.peers().iter().last().unwrap().0).map(tape).collect();
        while let Some(peer) = simulator.step() {
            assert!(simulator.now() < Duration::from_secs(900), "{peer} never closes");
            let (session, tape) = (simulator.session_mut(peer), &mut tapes[peer.index()]);
            tape.notices.extend(std::iter::from_fn(|| session.poll_notice()));
            while let Some(frame) = session.poll_final() {
                if let Some(earlier) = tape.frames.get(frame.reached.frame.0 as usize - 1) {
                    assert_eq!(*earlier, frame.reached, "{peer} took back a final frame");
                    continue;
                }
                tape.writer.push(frame.inputs, frame.records, &frame.reached).unwrap();
                tape.frames.push(frame.reached);
            }
        }
        tapes
    }

    /// Those of whom nothing can be asked. A cut link spares both its ends while a third peer is well.
    fn unhealthy(&self) -> Peers {
        let is_lasting =
            |fault: &Fault| fault.duration.is_none_or(|ticks| fault.at + ticks > CALM_TICK);
        let is_mended = |fault: &Fault, peer| {
            self.faults.iter().any(|later| {
                later.kind == FaultKind::Rejoin(peer)
                    && (fault.at + 1..=CALM_TICK).contains(&later.at)
            })
        };
        let ill = self.named(|fault| match fault.kind {
            FaultKind::Kill(peer) | FaultKind::Quit(peer) => !is_mended(fault, peer),
            FaultKind::Rejoin(_) => fault.at > CALM_TICK,
            FaultKind::Pause(_) | FaultKind::Cut(..) => false,
            FaultKind::Equivocate(_) => true,
            _ => is_lasting(fault),
        });
        let cut = self.named(|fault| matches!(fault.kind, FaultKind::Cut(..)) && is_lasting(fault));
        if (self.setup.peers() - ill - cut).is_empty() { ill | cut } else { ill }
    }

    fn named(&self, mut matters: impl FnMut(&Fault) -> bool) -> Peers {
        let faults = self.faults.iter().filter(|fault| matters(fault));
        faults.fold(Peers::NONE, |peers, fault| peers | fault.kind.peers())
    }
}

/// Each fault comes at frame 0, at any time, or so long after the one before that it meets the vote
/// or the pause that follows from that.
fn draw_faults(rng: &mut Rng, peers: Peers) -> Vec<Fault> {
    let (mut faults, mut has_liar) = (Vec::<Fault>::new(), false);
    for _ in 0..1 + rng.below(5) {
        let at = match (rng.below(20), faults.last()) {
            (0..2, _) => 0,
            (2..11, Some(before)) => before.at + rng.below(70),
            (11, _) => FRAMES - 40 + rng.below(70),
            _ => rng.below(400),
        };
        let mut any = || peers.iter().nth(rng.below(peers.len() as u32) as usize).unwrap();
        let (peer, other, third) = (any(), any(), any());
        let mut duration = (!rng.chance(15)).then(|| 1 + rng.below(200));
        let kind = match rng.below(13) {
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
            _ => FaultKind::Pause(peer),
        };
        if kind == FaultKind::Pause(Peer::REFEREE) {
            duration = duration.or(Some(3000));
        }
        if matches!(kind, FaultKind::Kill(_) | FaultKind::Quit(_)) {
            let rejoin =
                |ticks| Fault { kind: FaultKind::Rejoin(peer), at: at + ticks, duration: None };
            faults.extend(duration.take().filter(|_| rng.chance(80)).map(rejoin));
        }
        faults.push(Fault { kind, at, duration });
    }
    faults
}
