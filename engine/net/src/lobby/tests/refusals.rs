//! Each way of being kept out has its own failure.

use super::*;

#[track_caller]
fn assert_refused(hall: &Hall, number: usize, refusal: Refusal) {
    assert_eq!(hall.failure(number), Some(Failure::Refused(refusal)));
    assert_eq!(hall.lobbies[&0].table().member(key(number)), None);
}

#[test]
fn only_a_players_invite_gives_a_seat() {
    let mut hall = Hall::of(1, 3);
    hall.join(Entrant { pass: Pass([2; 16]), ..entrant(1) });
    hall.join(Entrant { pass: PASS.for_spectators(), ..entrant(2) });
    assert_refused(&hall, 1, Refusal::WrongInvite);
    assert_refused(&hall, 2, Refusal::Spectator);
}

#[test]
fn a_proof_serves_no_other_key() {
    let mut hall = Hall::of(1, 2);
    hall.tamper = Box::new(|_, _, mut message| {
        if let Message::Hello(hello) = &mut message {
            hello.proof = PASS.prove(key(5), key(0));
        }
        Some(message)
    });
    hall.join(entrant(1));
    assert_refused(&hall, 1, Refusal::WrongInvite);
}

#[test]
fn a_latecomer_hears_how_late_it_is() {
    let mut hall = Hall::of(2, 2);
    hall.join(entrant(2));
    assert_refused(&hall, 2, Refusal::Full);
    hall.start();
    hall.join(entrant(2));
    assert_refused(&hall, 2, Refusal::Started);
    hall.at(0).finish();
    hall.join(entrant(2));
    hall.run_ms(2000);
    assert_refused(&hall, 2, Refusal::Over);
}

#[test]
fn a_kicked_key_stays_out() {
    let mut hall = Hall::of(2, 3);
    assert_eq!(hall.order(0, Order::Kick(Seat(0))), Err(OrderError::NoGuest(Seat(0))));
    assert_eq!(hall.order(0, Order::Kick(Seat(9))), Err(OrderError::NoSuchSeat(Seat(9))));
    hall.order(0, Order::Kick(Seat(1))).unwrap();
    assert_refused(&hall, 1, Refusal::Kicked);
    hall.join(entrant(1));
    assert_refused(&hall, 1, Refusal::Kicked);
}

#[test]
fn an_older_revision_and_another_self_test_hash_are_refused() {
    let mut hall = Hall::of(1, 3);
    hall.tamper = Box::new(|from, _, mut message| {
        match (from, &mut message) {
            (1, Message::Hello(hello)) => hello.revision = 0,
            // This guest's build plays the same script to another end.
            (0, Message::Plan(plan)) => plan.setup.ruleset = "frames = 89".into(),
            _ => {}
        }
        Some(message)
    });
    (1..3).for_each(|number| hall.join(entrant(number)));
    assert_refused(&hall, 1, Refusal::OlderRules { needed: 1, found: 0 });
    assert_refused(&hall, 2, Refusal::SelfTest);
}

#[test]
fn two_protocol_versions_tell_each_other() {
    let mut hall = Hall::of(1, 2);
    hall.at(0).connected(key(1));
    hall.at(0).receive(key(1), &[9, 0, 0xff]);
    let (_, answer) = hall.at(0).poll_transmit().unwrap();
    assert_eq!(answer[..2], PROTOCOL_VERSION.to_le_bytes());

    let host = [(key(0), Contact::default())];
    let mut guest = Lobby::join::<SharedTally>(entrant(1), host, Duration::ZERO).unwrap();
    guest.connected(key(0));
    guest.receive(key(0), &[9, 0, 0xff]);
    assert_eq!(guest.poll_event(), Some(Event::Closed(Failure::OtherVersion { theirs: 9 })));
}

#[test]
fn a_host_that_is_gone_or_mute_is_given_up_within_ten_seconds() {
    let mut hall = Hall::of(2, 3);
    hall.cut(0, 1);
    hall.tamper = Box::new(|_, _, _| None);
    hall.join(entrant(2));
    hall.run_ms(7000);
    assert_eq!([hall.failure(1), hall.failure(2)], [None, None]);
    hall.run_ms(1000);
    assert_eq!([hall.failure(1), hall.failure(2)], [const { Some(Failure::Unreachable) }; 2]);
}

#[test]
fn a_host_that_leaves_says_so() {
    let mut hall = Hall::of(2, 3);
    hall.at(0).close();
    hall.run_ms(100);
    assert_eq!(hall.failure(1), Some(Failure::Refused(Refusal::Closed)));
}
