//! What signatures in a replay prove, and what they do not.

use crate::replay::*;
use crate::test_games::SplitTally;
use crate::*;

fn identity(peer: Peer) -> Identity {
    Identity::from_secret([peer.0; 32])
}

/// Four players and a referee, and seat 4 is a bot's.
fn setup() -> Setup {
    let mut setup = SplitTally::setup(5, 40);
    for seat in Seat::all(4) {
        setup.players[seat.index()].key = Some(identity(seat.into()).key());
    }
    let key = Some(identity(Peer::REFEREE).key());
    Setup { referee: Some(Player { name: "Referee".into(), key }), ..setup }
}

fn signatures(statement: Statement, signers: &[u8]) -> Vec<(Peer, Signature)> {
    signers.iter().map(|&peer| (Peer(peer), statement.sign(&identity(Peer(peer))))).collect()
}

/// A signed replay. Each epoch is given as its members and the peers that voted for it.
fn file(epochs: &[(&[u8], &[u8])], signers: &[u8], alter: fn(&mut Certificate)) -> Vec<u8> {
    let setup = setup();
    let mut simulation = Simulation::<SplitTally>::new(&setup).unwrap();
    let mut writer = ReplayWriter::create(Vec::new(), &setup).unwrap();
    while !simulation.world().is_over() {
        writer.push(&[Input::IDLE; 5], &[], simulation.step(&[Input::IDLE; 5], &[])).unwrap();
    }
    let (last, outcome) = (simulation.checkpoint(), simulation.world().outcome());
    let mut epoch_id = EpochId::of(&setup);
    let charter = |&(members, voters): &(&[u8], &[u8])| {
        let (members, terms) = (members.iter().copied().map(Peer).collect(), Hash([7; 32]));
        epoch_id = epoch_id.next(members, terms);
        let signatures = signatures(Statement::vote(epoch_id, 300), voters);
        Charter { members, terms, ballot: 300, signatures }
    };
    let mut certificate = Certificate {
        charters: epochs.iter().map(charter).collect(),
        signatures: signatures(Statement::result(last, Hash::of(&outcome)), signers),
    };
    alter(&mut certificate);
    writer.certify(&certificate).unwrap();
    let file = writer.finish(last, &outcome).unwrap();
    assert_eq!(Replay::from_bytes(file.clone()).unwrap().certificate(), &certificate);
    file
}

fn verdict(file: Vec<u8>) -> Verdict {
    verify::<SplitTally>(&Replay::from_bytes(file).unwrap(), |_| ()).unwrap()
}

fn is_certified(epochs: &[(&[u8], &[u8])], signers: &[u8]) -> bool {
    let Verdict { mismatch, attestation, .. } = verdict(file(epochs, signers, |_| ()));
    assert_eq!(mismatch, None);
    assert!(attestation.signers.iter().eq(signers.iter().copied().map(Peer)));
    attestation.is_certified
}

#[test]
fn a_majority_of_the_peers_certifies_whoever_withholds() {
    assert!(is_certified(&[], &[0, 2, 8]));
    assert!(!is_certified(&[], &[0, 2]));
    assert!(!is_certified(&[], &[]));
}

#[test]
fn each_epoch_needs_a_majority_of_the_one_before() {
    assert!(is_certified(&[(&[0, 1, 2], &[0, 1, 8]), (&[1], &[1, 2])], &[1]));
    assert!(!is_certified(&[(&[0, 1, 2], &[0, 1]), (&[1], &[1, 2])], &[1]));
    assert!(!is_certified(&[(&[0, 1, 2], &[0, 1, 8]), (&[1], &[1, 3, 8])], &[1]));
    assert!(!is_certified(&[(&[0, 1, 2], &[0, 1, 8])], &[0, 3, 8]));
}

#[test]
fn a_false_signature_fails_the_replay() {
    let forgeries: [fn(&mut Certificate); 7] = [
        |certificate| certificate.signatures[0].0 = Peer(3),
        |certificate| certificate.signatures[0].0 = Peer(4),
        |certificate| certificate.signatures.push(certificate.signatures[0]),
        |certificate| certificate.signatures[0].1 = certificate.charters[0].signatures[0].1,
        |certificate| certificate.charters[1].members = Peers::only(Peer(0)),
        |certificate| certificate.charters[1].ballot += 1,
        |certificate| drop(certificate.charters.remove(0)),
    ];
    for (index, forgery) in forgeries.into_iter().enumerate() {
        let verdict = verdict(file(&[(&[0, 1, 2], &[0, 1, 2]), (&[0, 1], &[0, 1])], &[0], forgery));
        assert_eq!(verdict.mismatch, Some(Mismatch::Signature), "{index}");
        assert_eq!(verdict.attestation, Attestation::default(), "{index}");
    }
}

#[test]
fn a_file_cut_among_its_signatures_has_all_frames_and_proves_nothing() {
    let whole = file(&[(&[0, 1, 2], &[0, 1, 2])], &[0, 1], |_| ());
    let unsigned = file(&[], &[], |_| ()).len();
    for cut in 1..=whole.len() - unsigned {
        let replay = Replay::from_bytes(whole[..whole.len() - cut].to_vec()).unwrap();
        assert_eq!((replay.frames(), replay.tail()), (Frame(40), &Tail::CutShort));
        let verdict = verify::<SplitTally>(&replay, |_| ()).unwrap();
        assert_eq!((verdict.mismatch, verdict.attestation), (None, Attestation::default()));
    }
}
