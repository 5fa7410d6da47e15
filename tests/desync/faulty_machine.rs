//! The `desync` commands on a machine whose own simulation disagrees with the peers.
//!
//! The program under test is deterministic, so these tests fake the other machines instead: they count
//! one gold more and never repair it. To the program, that looks the same as a fault of its own.

use gemlock_core::desync::{Build, Report, StateDump};
use gemlock_core::replay::{Certificate, ReplayWriter, Statement};
use gemlock_core::{Frame, Hash, Input, InputLog, MatchRecord, Peer, Setup, Timeline};
use gemlock_gemtd::GemTd;
use gemlock_net::simulated_identity;
use serde_json::{Value as Json, json};

use super::simulate_with_faults;
use crate::program::{Program, column};

const WARNING: &str = "This machine may be the faulty one";
const AGREED: u32 = 90;
const REPORTED: u32 = 100;
const LAST: u32 = 200;

/// The frames on which a machine counts one gold more than the program under test, each with a board.
type Deviations = &'static [(u32, u8)];

const LIKE_US: Deviations = &[];
const UNLIKE_US: Deviations = &[(REPORTED, 0)];

/// A match in which nobody does anything.
struct Match {
    setup: Setup,
    /// The records of its first frame.
    opening: Vec<MatchRecord>,
}

impl Match {
    fn of(players: usize) -> Self {
        let mut setup = Setup::new::<GemTd>("versus", players, 1).unwrap();
        for (seat, player) in (0..).zip(&mut setup.players) {
            player.key = Some(simulated_identity(Peer(seat)).key());
        }
        Self { setup, opening: Vec::new() }
    }

    /// A peer's report, with only its own state dump, and its replay, which `signers` have signed.
    fn play(&self, peer: u8, deviations: Deviations, signers: &[u8]) -> (Report, Vec<u8>) {
        let (setup, inputs) = (&self.setup, vec![Input::IDLE; self.setup.players.len()]);
        let mut timeline = Timeline::<GemTd>::new(setup).unwrap();
        for (frame, board) in deviations {
            timeline.corrupt(Frame(*frame), &format!("/boards/{board}/gold")).unwrap();
        }
        let mut writer = ReplayWriter::create(Vec::new(), setup).unwrap();
        let (mut log, mut states) = (InputLog::new(inputs.len()), Vec::new());
        for frame in 0..LAST {
            let records = if frame == 0 { &self.opening[..] } else { &[] };
            states.push((*timeline.confirmed(), timeline.world().image()));
            log.push(&inputs, records);
            timeline.advance(&inputs);
            writer.push(&inputs, records, timeline.confirm(records)).unwrap();
        }
        let (last, outcome) = (*timeline.confirmed(), timeline.world().outcome());
        let result = Statement::result(&last, Hash::of(&outcome));
        let sign = |&signer: &u8| (Peer(signer), result.sign(&simulated_identity(Peer(signer))));
        let signatures = signers.iter().map(sign).collect();
        writer.certify(&Certificate { charters: Vec::new(), signatures }).unwrap();

        let (reached, image) = states[REPORTED as usize].clone();
        let dump = StateDump {
            peer: Peer(peer),
            build: Build::this(),
            reached,
            image,
            inputs,
            records: Vec::new(),
            earlier: states[..REPORTED as usize].iter().map(|(at, _)| at.hash).collect(),
        };
        let report = Report {
            setup: setup.clone(),
            frame: reached.frame,
            log: log.bytes().to_vec(),
            is_log_whole: true,
            agreed: states[AGREED as usize].clone(),
            dumps: vec![dump.sign(setup, &simulated_identity(Peer(peer)))],
        };
        (report, writer.finish(&last, &outcome).unwrap())
    }

    /// A folder with `0.desync` and so on, one for each machine.
    fn reports(&self, machines: &[Deviations], is_log_whole: bool) -> Program {
        let gemlock = Program::new();
        for (peer, deviations) in (0..).zip(machines) {
            let report = Report { is_log_whole, ..self.play(peer, deviations, &[]).0 };
            gemlock.write(&format!("{peer}.desync"), report.to_bytes());
        }
        gemlock
    }

    fn replay(&self, deviations: Deviations, signers: &[u8]) -> Vec<u8> {
        self.play(0, deviations, signers).1
    }
}

fn found(gemlock: &Program, line: &str) -> Json {
    gemlock.run(&format!("desync {line} --json")).exits(1).json()
}

/// Whether the command warns that this machine may be faulty, and whom it blames.
fn blame(gemlock: &Program, line: &str) -> Json {
    let found = found(gemlock, line);
    json!([found["warning"].is_string(), found["culprits"]])
}

#[test]
fn a_machine_that_most_peers_contradict_says_so_first_and_blames_nobody() {
    for is_log_whole in [true, false] {
        let gemlock =
            Match::of(4).reports(&[LIKE_US, UNLIKE_US, UNLIKE_US, UNLIKE_US], is_log_whole);
        for line in ["explain .", "diff 0.desync 1.desync", "explain 1.desync"] {
            assert_eq!(found(&gemlock, line)["culprits"], json!([]), "{line}");
        }
        assert_eq!(blame(&gemlock, "explain 1.desync"), json!([true, []]));
        let found = found(&gemlock, "explain .");
        assert_eq!(
            json!([
                found["frame"],
                found["fields"][0]["path"],
                found["agrees_with"],
                found["differs_from"]
            ]),
            json!([100, "/boards/0/gold", [0], [1, 2, 3]])
        );
        let text = gemlock.run("desync explain . --html a.html").exits(1).out;
        assert!(text.starts_with(WARNING) && !text.contains("Wrong"), "{text}");
        let page = String::from_utf8(gemlock.read("a.html")).unwrap();
        assert!(page.split_once("<h1>").unwrap().0.contains(WARNING));
        assert!(!page.contains("<td>wrong</td>"));
    }
}

#[test]
fn an_even_split_blames_nobody_until_a_side_has_signed_for_the_other_state() {
    for machines in [&[LIKE_US, UNLIKE_US][..], &[LIKE_US, UNLIKE_US, LIKE_US, UNLIKE_US]] {
        let game = Match::of(machines.len());
        let gemlock = game.reports(machines, true);
        let others: Vec<_> = (1..machines.len()).step_by(2).collect();
        let undecided =
            || gemlock.run("desync explain .").exits(1).prints("Nobody is proved wrong");
        undecided().prints("signed replay would show");
        gemlock.write("0.replay", game.replay(LIKE_US, &[0]));
        undecided().prints("the replay shows no repair");
        for (deviations, signers, expected) in [
            (LIKE_US, &[0][..], json!([false, []])),
            (UNLIKE_US, &[1], json!([true, []])),
            (LIKE_US, &[0, 1], json!([false, others])),
        ] {
            gemlock.write("0.replay", game.replay(deviations, signers));
            assert_eq!(blame(&gemlock, "explain ."), expected, "{signers:?}");
        }
    }
}

#[test]
fn one_peer_of_a_majority_that_has_repaired_itself_incriminates_only_itself() {
    let game = Match::of(5);
    let gemlock = game.reports(&[LIKE_US, UNLIKE_US, UNLIKE_US, UNLIKE_US, UNLIKE_US], true);
    gemlock.write("0.replay", game.replay(LIKE_US, &[0, 3]));
    assert_eq!(blame(&gemlock, "explain ."), json!([true, [3]]));
}

#[test]
fn a_majority_is_counted_among_the_members_and_not_among_those_who_reported() {
    let (mut game, machines) = (Match::of(8), [LIKE_US, LIKE_US, UNLIKE_US]);
    assert_eq!(blame(&game.reports(&machines, true), "explain ."), json!([false, []]));
    game.opening = vec![MatchRecord::Membership { epoch: 1, peers: [0, 1, 2].map(Peer).into() }];
    assert_eq!(blame(&game.reports(&machines, true), "explain ."), json!([false, [2]]));
}

#[test]
fn a_machine_that_leaves_the_recorded_chains_blames_nobody_even_with_a_majority() {
    let game = Match::of(3);
    let gemlock = game.reports(&[&[(20, 0)], &[(20, 0)], &[(20, 0), (100, 1)]], true);
    let found = found(&gemlock, "explain .");
    assert!(found["warning"].as_str().unwrap().contains("recorded at frame 90"), "{found}");
    assert_eq!(json!([found["frame"], found["culprits"]]), json!([100, []]));

    let gemlock = game.reports(&[LIKE_US, LIKE_US, UNLIKE_US], true);
    assert_eq!(blame(&gemlock, "explain ."), json!([false, [2]]));
    gemlock.write("0.replay", game.replay(UNLIKE_US, &[0, 1, 2]));
    assert_eq!(blame(&gemlock, "explain ."), json!([true, []]));
}

#[test]
fn a_machine_that_agrees_with_no_peer_shows_what_parted_the_peers() {
    let gemlock = Match::of(2).reports(&[&[(95, 0)], &[(95, 0), (100, 1)]], true);
    let found = found(&gemlock, "explain .");
    assert_eq!(
        json!([
            found["frame"],
            found["sides"],
            column(&found["fields"], "path"),
            found["culprits"]
        ]),
        json!([100, ["seat 0", "seat 1"], ["/boards/1/gold"], []])
    );
    assert!(found["warning"].is_string());
}

#[test]
fn the_replay_of_a_repaired_duel_proves_what_its_report_alone_cannot() {
    let (gemlock, _) = simulate_with_faults("--players 2 --fault corrupt:1@300:/boards/0/gold");
    for name in ["alone.desync", "peers/seat-0.1.desync"] {
        gemlock.write(name, gemlock.read("peers/seat-0.desync"));
    }
    assert_eq!(blame(&gemlock, "explain alone.desync"), json!([false, []]));
    for line in [
        "explain alone.desync --replay a.replay",
        "explain peers/seat-0.1.desync",
        "diff peers/seat-0.desync peers/seat-1.desync",
    ] {
        assert_eq!(blame(&gemlock, line), json!([false, [1]]), "{line}");
    }
    for junk in [b"junk".to_vec(), Match::of(2).replay(UNLIKE_US, &[0, 1])] {
        gemlock.write("alone.replay", junk);
        assert_eq!(blame(&gemlock, "explain alone.desync"), json!([false, []]));
    }
    gemlock
        .run("desync explain alone.desync --replay alone.replay")
        .exits(2)
        .prints_error("another match");
}

#[test]
fn synctest_fails_on_a_replay_that_this_machine_does_not_verify() {
    let gemlock = Program::new();
    gemlock.write("a.replay", Match::of(2).replay(UNLIKE_US, &[0, 1]));
    gemlock.run("replay verify a.replay").exits(1);
    for options in ["", "--from 150", "--frames 100"] {
        let found = found(&gemlock, &format!("synctest a.replay {options}"));
        assert_eq!(
            json!([found["ok"], found["frame"], found["cause"], found["culprits"]]),
            json!([false, 120, "state", []])
        );
    }
    assert!(gemlock.run("desync synctest a.replay").out.starts_with(WARNING));
    assert_eq!(gemlock.json("desync synctest a.replay --frames 60")["warning"], Json::Null);
}

#[cfg(unix)]
#[test]
fn bisect_says_first_that_this_build_leaves_the_recording() {
    let (gemlock, binary) = (Program::new(), env!("CARGO_BIN_EXE_gemlock"));
    gemlock.write("a.replay", Match::of(2).replay(UNLIKE_US, &[0, 1]));
    let bisect = |with: &str| {
        let output = gemlock.command("desync bisect a.replay --with").arg(with).output();
        crate::program::RunOutput::from(output.unwrap())
    };
    assert!(bisect(binary).exits(0).out.starts_with(WARNING));

    let text = gemlock.run("replay dump a.replay").out;
    gemlock
        .write("other", format!("what=$2; shift 3; exec '{binary}' replay $what b.replay \"$@\""));
    for (frame, verdict) in
        [(30, "other build leaves the recording first"), (110, "This build does not play")]
    {
        gemlock
            .write("b.txt", text.replace("\nruleset\n", &format!("\n{frame} 1 absent\nruleset\n")));
        gemlock.run("replay build b.txt --out b.replay").exits(0);
        assert!(bisect("sh other").exits(1).prints(verdict).out.starts_with(WARNING));
    }
}
