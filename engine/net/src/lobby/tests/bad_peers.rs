//! No bytes from a peer can panic or exhaust another.

use gemlock_core::Rng;

use super::*;

#[test]
fn damaged_messages_at_any_moment_cause_no_panic() {
    let mut started = 0;
    for seed in 0..400 {
        let mut rng = Rng::new(seed, 0);
        let mut network = Network::of(1, 3);
        network.tamper = Box::new(move |_, _, message| {
            let mut bytes = message.write();
            if rng.chance(4) {
                // The kind, lengths and numbers are near the start.
                let span = if rng.chance(50) { bytes.len().min(8) } else { bytes.len() };
                bytes[rng.below(span as u32) as usize] = (rng.below(256) >> rng.below(8)) as u8;
            }
            Message::read(&bytes, true).ok()
        });
        (1..3).for_each(|number| network.join(local_member(number)));
        network.ready_all();
        let _ = network.order(0, Order::Start);
        network.join(local_member(1));
        network.run_ms(21_000);
        started += usize::from(network.started(2).is_some());
    }
    assert!((40..400).contains(&started), "{started}");
}

#[test]
fn a_guest_that_floods_or_garbles_loses_its_seat_and_gets_one_answer() {
    let long_chat = Message::Chat("x".repeat(MAX_CHAT_BYTES + 1)).write();
    let plan = Message::Plan(Box::new(Network::of(1, 8).at(0).plan.take().unwrap().0)).write();
    for bytes in [Message::Sit(Seat(7)).write(), vec![], vec![1, 0, 200], long_chat, plan] {
        let mut network = Network::of(2, 2);
        (0..1000).for_each(|_| network.at(0).receive(key(1), &bytes));
        assert_eq!((network.seats(0), network.lobbies[&0].outbox.len()), (vec!["P0", "-"], 1));
    }
}

#[test]
fn a_guest_cannot_speak_as_the_host_and_a_stranger_cannot_chat() {
    let mut network = Network::of(3, 3);
    network.at(2).receive(key(1), &Message::Refused(Refusal::Kicked).write());
    network.at(2).connected(key(9));
    network.at(2).receive(key(9), &Message::Chat("hello".into()).write());
    assert_eq!((network.at(2).poll_event(), network.at(2).stage()), (None, Stage::Open));
}

#[test]
fn chat_beyond_the_rate_is_dropped() {
    let mut network = Network::of(2, 2);
    (0..500).for_each(|_| network.at(1).receive(key(0), &Message::Chat("!".into()).write()));
    assert_eq!(network.at(1).events.len(), 16);
}

#[test]
fn a_host_cannot_keep_a_guest_busy_with_self_tests() {
    let mut network = Network::of(2, 2);
    let plan = Message::Plan(Box::new(network.at(0).plan.clone().unwrap().0)).write();
    (0..500).for_each(|_| network.at(1).receive(key(0), &plan));
    network.run_ms(100);
    assert_eq!(
        (network.count(1, &Event::Planned), network.failure(1)),
        (16, Some(Failure::BadHost))
    );
}

#[test]
fn the_terms_are_sent_once_however_often_they_are_asked_for() {
    let mut network = Network::playing(2);
    network.at(1).terms = None;
    network.at(1).send_hello(key(0));
    let (_, hello) = network.at(1).poll_transmit().unwrap();
    (0..1000).for_each(|_| network.at(0).receive(key(1), &hello));
    assert_eq!(network.at(0).outbox.len(), 1);
}

#[test]
fn neither_a_host_nor_its_guest_takes_rules_that_are_unfit_for_a_new_match() {
    const ENDLESS: &str = "frames = 1000000";
    let reason = "in the ruleset, frames: that takes too long".to_owned();
    let mut network = Network::of(1, 2);
    let setup = Setup { ruleset: ENDLESS.into(), ..SharedTally::setup(2, 90) };
    let ordered = network.order(0, Order::Configure(Box::new(setup), Options::default()));
    assert_eq!(ordered, Err(OrderError::Unplayable(reason.clone())));

    network.tamper = Box::new(|_, _, mut message| {
        if let Message::Plan(plan) = &mut message {
            plan.setup.ruleset = ENDLESS.into();
        }
        Some(message)
    });
    network.join(local_member(1));
    assert_eq!(network.failure(1), Some(Failure::Unplayable(reason)));
}

#[test]
fn a_self_test_stops_at_the_budget_of_work_for_a_host_and_for_its_guest() {
    let reason = "the rules are too slow to play: the first 100 frames take more than 60000 million \
                  operations";
    let costly = || Setup { mode: "costly".into(), ..SharedTally::setup(2, 900) };
    let mut network = Network::of(1, 2);
    let long = Order::Configure(Box::new(SharedTally::setup(2, 900)), Options::default());
    network.order(0, long).unwrap();
    let ordered = network.order(0, Order::Configure(Box::new(costly()), Options::default()));
    assert_eq!(ordered, Err(OrderError::Unplayable(reason.into())));

    network.tamper = Box::new(move |_, _, mut message| {
        if let Message::Plan(plan) = &mut message {
            plan.setup = costly();
        }
        Some(message)
    });
    network.join(local_member(1));
    assert_eq!(network.failure(1), Some(Failure::Unplayable(reason.into())));
}
