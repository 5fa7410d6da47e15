//! Each reason for refusing a guest gives its own failure.

use super::*;

#[track_caller]
fn assert_refused(network: &Network, number: usize, refusal: Refusal) {
    assert_eq!(network.failure(number), Some(Failure::Refused(refusal)));
    assert_eq!(network.lobbies[&0].table().member(key(number)), None);
}

#[test]
fn only_a_players_invite_gives_a_seat() {
    let mut network = Network::of(1, 3);
    network.join(LocalMember { pass: Pass([2; 16]), ..local_member(1) });
    network.join(LocalMember { pass: PASS.for_spectators(), ..local_member(2) });
    assert_refused(&network, 1, Refusal::WrongInvite);
    assert_refused(&network, 2, Refusal::Spectator);
}

#[test]
fn a_proof_serves_no_other_key() {
    let mut network = Network::of(1, 2);
    network.tamper = Box::new(|_, _, mut message| {
        if let Message::Hello(hello) = &mut message {
            hello.proof = PASS.prove(key(5), key(0));
        }
        Some(message)
    });
    network.join(local_member(1));
    assert_refused(&network, 1, Refusal::WrongInvite);
}

#[test]
fn a_late_guest_is_refused_with_the_stage_of_the_match() {
    let mut network = Network::of(2, 2);
    network.join(local_member(2));
    assert_refused(&network, 2, Refusal::Full);
    network.start();
    network.join(local_member(2));
    assert_refused(&network, 2, Refusal::Started);
    network.at(0).finish();
    network.join(local_member(2));
    network.run_ms(2000);
    assert_refused(&network, 2, Refusal::Over);
}

#[test]
fn a_kicked_key_stays_out() {
    let mut network = Network::of(2, 3);
    assert_eq!(network.order(0, Order::Kick(Seat(0))), Err(OrderError::NoGuest(Seat(0))));
    assert_eq!(network.order(0, Order::Kick(Seat(9))), Err(OrderError::NoSuchSeat(Seat(9))));
    network.order(0, Order::Kick(Seat(1))).unwrap();
    assert_refused(&network, 1, Refusal::Kicked);
    network.join(local_member(1));
    assert_refused(&network, 1, Refusal::Kicked);
}

#[test]
fn an_older_revision_and_another_self_test_hash_are_refused() {
    let mut network = Network::of(1, 3);
    network.tamper = Box::new(|from, _, mut message| {
        match (from, &mut message) {
            (1, Message::Hello(hello)) => hello.revision = 0,
            // This guest's build plays the same script to another end.
            (0, Message::Plan(plan)) => plan.setup.ruleset = "frames = 89".into(),
            _ => {}
        }
        Some(message)
    });
    (1..3).for_each(|number| network.join(local_member(number)));
    assert_refused(&network, 1, Refusal::OlderRules { needed: 1, found: 0 });
    assert_refused(&network, 2, Refusal::SelfTest);
}

#[test]
fn both_sides_report_a_protocol_version_mismatch() {
    let mut network = Network::of(1, 2);
    network.at(0).connected(key(1));
    network.at(0).receive(key(1), &[9, 0, 0xff]);
    let (_, response) = network.at(0).poll_transmit().unwrap();
    assert_eq!(response[..2], PROTOCOL_VERSION.to_le_bytes());

    let host = [(key(0), Contact::default())];
    let mut guest = Lobby::join::<SharedTally>(local_member(1), host, Duration::ZERO).unwrap();
    guest.connected(key(0));
    guest.receive(key(0), &[9, 0, 0xff]);
    assert_eq!(guest.poll_event(), Some(Event::Closed(Failure::OtherVersion { theirs: 9 })));
}

#[test]
fn a_host_that_is_gone_or_mute_is_given_up_within_ten_seconds() {
    let mut network = Network::of(2, 3);
    network.cut(0, 1);
    network.tamper = Box::new(|_, _, _| None);
    network.join(local_member(2));
    network.run_ms(7000);
    assert_eq!([network.failure(1), network.failure(2)], [None, None]);
    network.run_ms(1000);
    assert_eq!([network.failure(1), network.failure(2)], [const { Some(Failure::Unreachable) }; 2]);
}

#[test]
fn a_host_that_leaves_says_so() {
    let mut network = Network::of(2, 3);
    network.at(0).close();
    network.run_ms(100);
    assert_eq!(network.failure(1), Some(Failure::Refused(Refusal::Closed)));
}
