//! `replay verify --roster` passes a result only if no conflicting one can be certified.

use gemlock_core::replay::{Certificate, Replay, ReplayWriter, Statement};
use gemlock_core::{Game, Hash, Input, Peer, Player, Setup, Simulation};
use gemlock_gemtd::GemTd;
use gemlock_net::simulated_identity;

use crate::program::Program;

fn write_roster(gemlock: &Program, replay: &str) {
    let setup = Replay::from_bytes(gemlock.read(replay)).unwrap().setup().clone();
    let line = |player: &Player| format!("{} {}\n", player.key.unwrap(), player.name);
    gemlock
        .write("roster", setup.players.iter().chain(&setup.referee).map(line).collect::<String>());
}

/// Plays a duel with a fault, and returns the exit code of the check for each side's replay.
fn check_duel(fault: &str) -> [Option<i32>; 2] {
    let gemlock = Program::new();
    gemlock
        .run(&format!("simulate --players 2 --net lan --peer-dir duel --fault {fault}"))
        .exits(0);
    write_roster(&gemlock, "duel/seat-0.replay");
    [0, 1].map(|seat| {
        gemlock.run(&format!("replay verify duel/seat-{seat}.replay --roster roster")).code
    })
}

#[test]
fn neither_side_of_a_split_duel_passes_and_nor_does_a_replay_that_was_cut_short() {
    assert_eq!(check_duel("cut:0-1@300"), [Some(1); 2]);
    assert_eq!(check_duel("kill:1@300"), [Some(1); 2]);
}

#[test]
fn a_claim_passes_once_the_absent_player_has_signed_it() {
    assert_eq!(check_duel("hang:1@300+2:00"), [Some(0); 2]);
}

#[test]
fn a_refereed_match_needs_the_referees_signature() {
    let (gemlock, mut setup) =
        (Program::new(), Setup::new::<GemTd>(GemTd::MODES[0].name, 2, 1).unwrap());
    let key = |peer| Some(simulated_identity(peer).key());
    (setup.players[0].key, setup.players[1].key) = (key(Peer(0)), key(Peer(1)));
    setup.referee = Some(Player { name: "Referee".into(), key: key(Peer::REFEREE) });
    let mut simulation = Simulation::<GemTd>::new(&setup).unwrap();
    let last = *simulation.step(&[Input::IDLE; 2], &[]);
    let outcome = simulation.world().outcome();
    let check = |signers: [Peer; 2]| {
        let statement = Statement::result(&last, Hash::of(&outcome));
        let signatures =
            signers.map(|peer| (peer, statement.sign(&simulated_identity(peer)))).into();
        let mut writer = ReplayWriter::create(Vec::new(), &setup).unwrap();
        writer.push(&[Input::IDLE; 2], &[], &last).unwrap();
        writer.certify(&Certificate { charters: Vec::new(), signatures }).unwrap();
        gemlock.write("a.replay", writer.finish(&last, &outcome).unwrap());
        write_roster(&gemlock, "a.replay");
        gemlock.run("replay verify a.replay --roster roster")
    };
    check([Peer(0), Peer::REFEREE]).exits(0);
    check([Peer(0), Peer(1)]).exits(1).prints("the referee has not signed");
}
