//! Sessions on a wire that the test controls.

use gemlock_core::{ChainCheck, Hash, Rng};

use super::*;
use crate::epoch::{Cut, ViewChange};
use crate::message::{
    Audit, Contribution, Decision, FrameOffset, MAX_CHECKS, Message, PaxosMessage, Progress,
    Requests, Shortage, SignedContribution, SignedResult, Status, Watermarks,
};
use crate::packet::{Outgoing, PacketIo};
use crate::paxos::{Ballot, Proposal};
use crate::schedule::Schedule;
use crate::turn::TurnBatch;
use crate::{Cause, MAX_PACKET_BYTES, MAX_PARCEL_BYTES, PacketError};

fn setup() -> Setup {
    tally(4, 400)
}

fn session(setup: &Setup, peer: u8) -> Session<SplitTally> {
    let sync = SYNC_MODES[usize::from(peer % 2)];
    Session::new(setup, simulated_identity(Peer(peer)), options(sync), Duration::ZERO).unwrap()
}

/// A match with every kind of message in it: peers 0 and 1 need a detour, peer 2 pauses, and peer 3
/// is restarted. `carry` takes each datagram to its receiver.
fn play(mut carry: impl FnMut(&mut Session<SplitTally>, Peer, &[u8])) -> [End; 4] {
    let mut peers = [0, 1, 2, 3].map(|peer| session(&setup(), peer));
    let mut datagram = Vec::new();
    for tick in 0..20_000 {
        let now = ms(34) * tick;
        if tick == 60 {
            let _out_of_the_match = peers[2].pause();
        } else if tick == 100 {
            peers[2].unpause();
            let identity = simulated_identity(Peer(3));
            peers[3] = Session::new(&setup(), identity, Options::default(), now)
                .and_then(|new| new.restarted(None, 5))
                .unwrap();
        }
        for from in (0..4).map(Peer) {
            if tick % 3 == 0 && tick < 300 {
                peers[from.index()].submit(&tick).unwrap();
            }
            peers[from.index()].tick(now);
            if peers[from.index()].end().is_some() {
                peers[from.index()].leave();
            }
            while let Some(to) = peers[from.index()].poll_transmit(&mut datagram) {
                if from.0 + to.0 != 1 || !(20..50).contains(&tick) {
                    carry(&mut peers[to.index()], from, &datagram);
                }
            }
            while let Some((to, parcel)) = peers[from.index()].poll_parcel() {
                peers[to.index()].receive_parcel(from, &parcel).unwrap();
            }
        }
        if peers.iter().all(|peer| peer.next_tick().is_none()) {
            return peers.map(|peer| peer.end().unwrap().clone());
        }
    }
    panic!("the match hangs");
}

fn deliver_unchanged(peer: &mut Session<SplitTally>, from: Peer, datagram: &[u8]) {
    peer.receive(from, datagram).unwrap();
}

fn mutate(rng: &mut Rng, bytes: &mut Vec<u8>) {
    let at = rng.below(bytes.len() as u32) as usize;
    match rng.below(6) {
        0 => bytes[at] ^= 1 << rng.below(8),
        1 => bytes[at] = bytes[at].wrapping_add(2),
        2 => bytes[at] = bytes[at].wrapping_sub(2),
        3 => bytes.truncate(at),
        4 => bytes.insert(at, rng.next_u32() as u8),
        _ => drop(bytes.splice(at..=at, [0xff, 0xff, 0xff, 0xff, rng.below(16) as u8])),
    }
}

#[test]
fn damaged_packets_change_nothing() {
    let mut rng = Rng::new(1, 1);
    let ends = play(|peer, from, datagram| {
        deliver_unchanged(peer, from, datagram);
        let mut damaged = datagram.to_vec();
        mutate(&mut rng, &mut damaged);
        assert_eq!(peer.receive(from, &damaged), Err(PacketError::Checksum));
    });
    assert!(ends.iter().all(|end| matches!(end, End::Agreed { .. })));
    assert_eq!(ends, play(deliver_unchanged));
}

/// A peer can put a right checksum on any bytes. Whatever it sends, the others finish alike.
#[test]
fn one_peers_forged_packets_neither_panic_nor_hang_nor_split_the_others() {
    let (mut accepted, mut refused) = (0, 0);
    for seed in 0..54 {
        let (mut rng, liar) = (Rng::new(seed, 2), Peer([0, 2][seed as usize % 2]));
        let io = PacketIo::new(&setup(), liar);
        // Rare forgeries let it stay in the match long enough to lie about votes and results.
        let percent = [100, 20, 2][seed as usize % 3];
        let ends = play(|peer, from, datagram| {
            let is_tick = datagram[..2] == [0, 0];
            if from == liar
                && rng.chance(if is_tick { percent } else { 100 })
                && (!is_tick || seed % 5 > 0)
            {
                let mut forged = datagram[..datagram.len() - 4].to_vec();
                mutate(&mut rng, &mut forged);
                forged.extend(io.checksum(from, peer.peer(), &forged));
                *if peer.receive(from, &forged).is_ok() { &mut accepted } else { &mut refused } +=
                    1;
            }
            let _perhaps_too_many = peer.receive(from, datagram);
        });
        let last = |end: &End| match end {
            End::Agreed { last, .. } => Some(*last),
            _ => None,
        };
        let honest = setup().peers().without(liar).iter().map(|peer| last(&ends[peer.index()]));
        let honest: Vec<_> = honest.collect();
        assert!(
            honest[0].is_some() && honest.iter().all(|last| *last == honest[0]),
            "seed {seed}: {ends:?}"
        );
    }
    assert!(accepted > 5000 && refused > 5000, "{accepted} accepted, {refused} refused");
}

#[test]
fn unknown_senders_oversized_packets_and_floods_are_refused() {
    let mut peer = session(&setup(), 0);
    for stranger in [0, 4, 8, 200].map(Peer) {
        assert_eq!(peer.receive(stranger, &[]), Err(PacketError::Stranger(stranger)));
        assert_eq!(peer.receive_parcel(stranger, &[]), Err(PacketError::Stranger(stranger)));
    }
    assert_eq!(peer.receive(Peer(1), &[0; MAX_PACKET_BYTES + 1]), Err(PacketError::TooLong));
    assert_eq!(
        peer.receive_parcel(Peer(1), &vec![0; MAX_PARCEL_BYTES + 1]),
        Err(PacketError::TooLong)
    );
    let mut looked_at = |from| {
        (0..1000).filter(|_| peer.receive(from, &[0; 1000]) != Err(PacketError::Flood)).count()
    };
    assert_eq!([looked_at(Peer(2)), looked_at(Peer(3))], [12, 12]);
}

#[test]
fn a_packet_of_another_match_is_refused() {
    let (mut other, mut datagram) =
        (session(&Setup { match_id: [1; 16], ..setup() }, 1), Vec::new());
    other.tick(Duration::ZERO);
    assert_eq!(other.poll_transmit(&mut datagram), Some(Peer(0)));
    assert_eq!(session(&setup(), 0).receive(Peer(1), &datagram), Err(PacketError::Checksum));
}

#[test]
fn different_setups_are_a_desync_of_the_inputs_at_frame_0() {
    let mut game = online(tally(2, 100), "");
    *game.session(1) = session(&Setup { seed: 8, ..tally(2, 100) }, 1);
    game.finish();
    let desync = crate::Desync { frame: Frame(0), outvoted: peers(&[0, 1]), cause: Cause::Inputs };
    assert!((0..2).all(|peer| game.session(peer).end() == Some(&End::Desync(desync))));
}

#[test]
fn the_fullest_messages_fit_with_a_detour_and_read_back() {
    let (identity, far) = (simulated_identity(Peer(0)), Frame::LIMIT);
    let (signature, ballot) = (identity.sign("test", &[]), Ballot(u64::MAX));
    let signatures = vec![(Peer(8), signature); MAX_PEERS];
    let batch = TurnBatch::fullest(far);
    let near = FrameOffset::new(Frame(1 << 31), &batch);
    let contribution = Contribution {
        batch,
        unproven: near,
        first_checked: near,
        checks: vec![ChainCheck { log: [1; 4], state: [2; 4] }; MAX_CHECKS],
        audit: Some(Audit { repairs: u32::MAX, repaired: far, through: far }),
    };
    let shortages = [Some(Shortage { author: Peer(8), from: far }); 2];
    let progress = Progress {
        contribution: contribution.clone(),
        signature: Some(signature),
        made: near,
        advantage: i16::MIN,
        acknowledged: near,
        confirmed: near,
        requests: Some(Requests { checks_from: Some(near), sign_from: Some(near), shortages }),
    };
    let supplied = SignedContribution {
        author: Peer(8),
        admitted_in: 4096,
        epoch: 4096,
        contribution,
        signature,
    };
    let all = Peers::from(u16::MAX);
    let status = Status {
        incarnation: u32::MAX,
        tick: u32::MAX,
        epoch: 4096,
        receives_from: all,
        suspects: all,
        exit: Some(crate::message::Exit::Ended(all)),
        ..Status::default()
    };
    let mut schedule = Schedule::default();
    schedule.request_pause(Peer(8), far);
    Seat::all(8).for_each(|seat| schedule.eliminate(seat, far));
    let last = Checkpoint { frame: far, ..*session(&setup(), 0).confirmed() };
    let change = ViewChange {
        cut: Cut { checkpoint: last, schedule },
        leaving: [Some(Reason::Slow); MAX_PEERS],
        joining: [Some(u32::MAX); MAX_PEERS],
        active_from: far,
        is_dispute: true,
        resigned: all,
        claim: Some(crate::Claim { by: Peer(8), against: all }),
        is_pause: true,
    };
    let signed =
        Proposal { change, author: signatures[0], endorser: Some((ballot, Peer(8), signature)) };
    let watermarks = Watermarks { proven: far, confirmed: far, resigned: all };
    for message in [
        Message::Tick(status, Some(progress)),
        Message::Supply(Box::new(supplied)),
        Message::Paxos(
            4096,
            Box::new(PaxosMessage::Promise(ballot, Some(watermarks), Some((ballot, signed)))),
        ),
        Message::Paxos(
            4096,
            Box::new(PaxosMessage::Decided(Decision {
                change,
                ballot,
                signatures: signatures.clone(),
            })),
        ),
        Message::SignedResult(Box::new(SignedResult {
            last,
            outcome: Hash([3; 32]),
            signatures: signatures.clone(),
        })),
    ] {
        let ([mut first, mut middle, mut last], mut datagram) =
            ([0, 1, 2].map(|p| PacketIo::new(&setup(), Peer(p))), Vec::new());
        first.send(Outgoing { to: Peer(2), via: Some(Peer(1)), message: message.clone() });
        while first.poll(&identity, &mut datagram) != Some(Peer(1)) {}
        assert_eq!(middle.open(Peer(0), &datagram), Ok(None));
        assert_eq!(middle.poll(&identity, &mut datagram), Some(Peer(2)));
        assert_eq!(last.open(Peer(1), &datagram), Ok(Some((Peer(0), message))));
    }
}
