//! Two sessions on a wire that the test controls.

use gemlock_core::Rng;
use gemlock_core::test_games::SplitTally;

use super::*;
use crate::packet::{Packet, Route};
use crate::{Cause, Desync, MAX_PACKET_BYTES, PacketError, Session};

fn setup() -> Setup {
    SplitTally::setup(2, 120)
}

fn route_to(to: Seat) -> Route {
    Route::new(&setup().match_id, Seat(1 - to.0), to)
}

fn session(setup: &Setup, seat: u8, sync: SyncMode) -> Session<SplitTally> {
    Session::new(setup, Seat(seat), options(sync), Duration::ZERO).unwrap()
}

/// Plays a rollback peer against a lockstep peer. `carry` takes each datagram to its receiver.
fn duel(
    setups: [Setup; 2],
    mut carry: impl FnMut(&mut Session<SplitTally>, Seat, &[u8]),
) -> [End; 2] {
    let mut peers = [0, 1].map(|seat| session(&setups[seat], seat as u8, SYNC_MODES[seat]));
    let mut datagram = Vec::new();
    for tick in 0..10_000 {
        for seat in [0, 1] {
            if tick % 3 == 0 && tick < 100 {
                peers[seat].submit(&tick).unwrap();
            }
            peers[seat].tick(ms(40) * tick);
            while peers[seat].poll_final().is_some() {}
            while let Some(to) = peers[seat].poll_transmit(&mut datagram) {
                carry(&mut peers[to.index()], Seat(seat as u8), &datagram);
            }
        }
        if peers.iter().all(|peer| peer.next_tick().is_none()) {
            return peers.map(|peer| peer.end().unwrap().clone());
        }
    }
    panic!("the duel hangs");
}

fn faithfully(peer: &mut Session<SplitTally>, from: Seat, datagram: &[u8]) {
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
    let ends = duel([setup(), setup()], |peer, from, datagram| {
        for _ in 0..100 {
            let mut damaged = datagram.to_vec();
            mutate(&mut rng, &mut damaged);
            assert_eq!(peer.receive(from, &damaged), Err(PacketError::Checksum));
        }
        faithfully(peer, from, datagram);
    });
    assert!(matches!(ends[0], End::Agreed { .. }));
    assert_eq!(ends, duel([setup(), setup()], faithfully));
}

/// A peer can put a right checksum on any bytes. It may spoil the match, but the match ends.
#[test]
fn forged_packets_neither_panic_nor_hang_a_peer() {
    let routes = [route_to(Seat(1)), route_to(Seat(0))];
    let (mut accepted, mut refused) = (0, 0);
    for seed in 0..100 {
        let (mut rng, mut honest_packets) = (Rng::new(seed, 2), seed * 2);
        let ends = duel([setup(), setup()], |peer, from, datagram| {
            honest_packets = honest_packets.saturating_sub(1);
            for _ in 0..if honest_packets == 0 { 1 + seed % 4 } else { 0 } {
                let mut forged = datagram[..datagram.len() - 4].to_vec();
                mutate(&mut rng, &mut forged);
                forged.extend(routes[from.index()].checksum(&forged));
                match peer.receive(from, &forged) {
                    Ok(()) => accepted += 1,
                    Err(_) => refused += 1,
                }
            }
            let _ = peer.receive(from, datagram);
        });
        if let [End::Agreed { .. }, End::Agreed { .. }] = ends {
            assert_eq!(ends[0], ends[1], "seed {seed}");
        }
    }
    assert!(accepted > 10_000 && refused > 10_000, "{accepted} accepted, {refused} refused");
}

#[test]
fn a_packet_is_held_against_what_was_sent() {
    let mut peer = session(&setup(), 0, SyncMode::Rollback);
    let sound = Packet { checks: vec![peer.confirmed().chains.check()], ..Packet::default() };
    let mut offer = |packet: Packet| {
        let mut datagram = Vec::new();
        packet.write(route_to(Seat(0)), &mut datagram);
        peer.receive(Seat(1), &datagram).map_err(|error| error.to_string())
    };
    let ahead = Packet { frame: Frame(25), end: Frame(25), ..sound.clone() };
    for (packet, problem) in [
        (Packet { epoch: 1, ..sound.clone() }, "epoch 1"),
        (Packet { acknowledged: Frame(1), ..sound.clone() }, "never sent"),
        (Packet { start: Frame(1), ..ahead.clone() }, "gap"),
        (Packet { frame: Frame(26), ..sound.clone() }, "window"),
    ] {
        assert!(offer(packet).unwrap_err().contains(problem), "{problem}");
    }
    assert_eq!(offer(ahead), Ok(()));
    assert_eq!(peer.receive(Seat(0), &[]), Err(PacketError::Stranger(Seat(0))));
    assert_eq!(peer.receive(Seat(200), &[]), Err(PacketError::Stranger(Seat(200))));
    assert_eq!(peer.receive(Seat(1), &[0; MAX_PACKET_BYTES + 1]), Err(PacketError::TooLong));
}

fn different_inputs(frame: u32) -> [End; 2] {
    let desync =
        Desync { frame: Frame(frame), seats: vec![Seat(0), Seat(1)], cause: Cause::Inputs };
    [End::Desync(desync.clone()), End::Desync(desync)]
}

#[test]
fn different_setups_are_a_desync_of_the_inputs_at_frame_0() {
    assert_eq!(duel([setup(), Setup { seed: 8, ..setup() }], faithfully), different_inputs(0));
}

#[test]
fn an_altered_command_is_a_desync_of_the_inputs() {
    let ends = duel([setup(), setup()], |peer, from, datagram| {
        let route = route_to(Seat(1 - from.0));
        let mut packet = Packet::read(route, datagram).unwrap();
        for (frame, input) in &mut packet.changes {
            if from == Seat(1) && *frame == Frame(30) {
                *input = Input::command(&999_u32);
            }
        }
        let mut altered = Vec::new();
        packet.write(route, &mut altered);
        faithfully(peer, from, &altered);
    });
    assert_eq!(ends, different_inputs(31));
}
