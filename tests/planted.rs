//! Plants faults in random fields, frames and peers of Gem TD, and checks what the reports blame.

use gemlock_core::desync::{Report, explain_with_replays};
use gemlock_core::replay::{Replay, ReplayWriter};
use gemlock_core::{BotLevel, Frame, Game, Peer, Peers, Rng, Seat, Setup, Simulation};
use gemlock_gemtd::GemTd;
use gemlock_net::{Corruption, End, Options, Profile, Simulator, simulated_identity};
use serde_json::Value as Json;

/// The first wave starts at once, so that short matches have creeps and shots.
const RULES: &str = "extends = 'blitz'\nround = { countdown_s = 0 }";

/// What seat 0 has recorded of a match.
struct Recorded {
    /// The confirmed states at the fault's frame and the five after it.
    states: Vec<Json>,
    report: Option<Report>,
    replay: Replay,
}

fn setup(seed: u64) -> Setup {
    let setup = Setup::new::<GemTd>("versus", [2, 3, 8][seed as usize % 3], seed).unwrap();
    let mut setup = setup.with_ruleset::<GemTd>("quick", RULES).unwrap();
    for (seat, player) in (0..).zip(&mut setup.players) {
        player.key = Some(simulated_identity(Peer(seat)).key());
    }
    setup
}

/// Plays a match to 45 frames after `frame`. Every peer must finish, and a plain simulation of the
/// inputs must reach the same hash chains.
fn play(setup: &Setup, frame: Frame, fault: Option<Corruption>) -> Recorded {
    let (seed, options) = (setup.seed, Options::default().with_frame_limit(frame + 45));
    let bot = move |game: &GemTd, seat: Seat| game.bot(seat, BotLevel::Hard, seed);
    let mut simulator = Simulator::new(setup, options, Profile::Internet, bot).unwrap();
    if let Some(fault) = fault {
        simulator.corrupt(fault).unwrap();
    }
    let (mut straight, mut states) = (Simulation::<GemTd>::new(setup).unwrap(), Vec::new());
    let mut writer = ReplayWriter::create(Vec::new(), setup).unwrap();
    while simulator.step().is_some() {
        while let Some(step) = simulator.session_mut(Peer(0)).poll_final() {
            assert_eq!(*straight.step(step.inputs, step.records), step.reached, "seed {seed}");
            writer.push(step.inputs, step.records, &step.reached).unwrap();
            if (frame..frame + 6).contains(&step.reached.frame) {
                states.push(straight.world().to_json());
            }
        }
    }
    for peer in setup.peers().iter() {
        let end = simulator.session(peer).end();
        assert!(
            matches!(end, Some(End::Agreed { last, .. }) if last == straight.checkpoint()),
            "seed {seed}: {end:?}"
        );
    }
    let report = simulator.session_mut(Peer(0)).poll_report().map(|(_, report)| report.clone());
    let Some(End::Agreed { last, outcome, certificate }) = simulator.session(Peer(0)).end() else {
        panic!()
    };
    writer.certify(certificate).unwrap();
    let replay = Replay::from_bytes(writer.finish(last, outcome).unwrap()).unwrap();
    Recorded { states, report, replay }
}

/// The path of a random field. It chooses one level at a time, so that small sections of the state are
/// hit as often as large ones.
fn any_field(mut value: &Json, rng: &mut Rng) -> String {
    let mut path = String::new();
    loop {
        let mut children: Vec<(String, &Json)> = match value {
            Json::Object(fields) => {
                fields.iter().map(|(key, child)| (key.clone(), child)).collect()
            }
            Json::Array(items) => {
                items.iter().enumerate().map(|(at, child)| (at.to_string(), child)).collect()
            }
            _ => return path,
        };
        let is_on_a_board = path.is_empty() && rng.chance(85);
        children.retain(|(key, child)| {
            child.as_array().is_none_or(|list| !list.is_empty())
                && (!is_on_a_board || key == "boards")
        });
        // Creeps, shots and towers are where a real desync starts.
        let is_pool = |key: &str| ["creeps", "projectiles", "towers", "turrets"].contains(&key);
        if children.iter().any(|(key, _)| is_pool(key)) && rng.chance(50) {
            children.retain(|(key, _)| is_pool(key));
        }
        let (key, child) = children.swap_remove(rng.below(children.len() as u32) as usize);
        (path, value) = (format!("{path}/{key}"), child);
    }
}

/// Plants one fault, and checks its report. Returns whether the game would have overwritten the
/// fault within five frames.
fn check(seed: u64) -> bool {
    let (setup, mut rng) = (setup(seed), Rng::new(seed, 6));
    let (frame, peer) =
        (Frame(1 + rng.below(600)), Peer(rng.below(setup.players.len() as u32) as u8));
    let clean = play(&setup, frame, None);
    assert!(clean.report.is_none(), "seed {seed}: a false report");
    // One fault in four goes for a field that the game is about to write, if there is one.
    let is_soon_overwritten = |field: &String| {
        let [now, soon] = [0, 5].map(|later| clean.states[later].pointer(field));
        now != soon && !field.ends_with("progress")
    };
    let tries = if seed.is_multiple_of(4) { 500 } else { 0 };
    let short_lived =
        (0..tries).map(|_| any_field(&clean.states[0], &mut rng)).find(is_soon_overwritten);
    let field = short_lived.unwrap_or_else(|| any_field(&clean.states[0], &mut rng));

    let planted = play(&setup, frame, Some(Corruption { peer, frame, field: field.clone() }));
    let report = Report::from_bytes(&planted.report.expect(&field).to_bytes()).unwrap();
    // Only in a duel does the proof need the replay.
    let replays = Vec::from_iter((setup.players.len() == 2).then_some(planted.replay));
    let explanation = explain_with_replays::<GemTd>(&[report], &replays, None).unwrap();
    assert_eq!(explanation.warning, None, "seed {seed}");
    let finding = explanation.divergence.unwrap();
    let paths: Vec<_> = finding.fields.iter().map(|found| &*found.path).collect();
    assert_eq!(
        (finding.frame, paths, finding.culprits),
        (frame, vec![&*field], Peers::only(peer)),
        "seed {seed}"
    );
    assert_eq!(Some(&finding.fields[0].a), planted.states[0].pointer(&field), "seed {seed}");

    let start = gemlock_core::World::<GemTd>::new(&setup).unwrap();
    let [mut right, mut wrong] =
        finding.sides.map(|side| start.with_any_image(frame, &side.image.unwrap()).unwrap());
    (0..5).any(|_| {
        let idle = vec![gemlock_core::Input::IDLE; setup.players.len()];
        [&mut right, &mut wrong].into_iter().for_each(|world| world.step_or_crash(&idle));
        right.image() == wrong.image()
    })
}

#[test]
fn each_of_200_planted_faults_is_named_by_frame_field_and_peer() {
    let seeds = std::env::var("PLANTED_FAULTS").map_or(200, |count| count.parse().unwrap());
    let half = |first| move || (first..seeds).step_by(2).filter(|&seed| check(seed)).count();
    let healed: usize = [0, 1]
        .map(|first| std::thread::spawn(half(first)))
        .map(|thread| thread.join().unwrap())
        .iter()
        .sum();
    println!("{healed} of {seeds} faults would have been overwritten within five frames");
    assert!(healed >= 5);
}
