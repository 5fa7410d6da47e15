//! Seats, ready marks, links and chat.

use super::*;
use crate::SyncMode;

fn obstacle(obstacle: Obstacle) -> Result<(), OrderError> {
    Err(OrderError::Obstacle(obstacle))
}

#[test]
fn eight_players_start_on_the_same_terms() {
    let network = Network::playing(8);
    let (terms, _) = network.started(0).unwrap();
    for number in 0..8 {
        assert_eq!(network.started(number), Some((terms.clone(), false)));
        assert_eq!(terms.setup.players[number].key, Some(key(number)));
        assert_eq!(terms.setup.players[number].name, format!("P{number}"));
    }
}

#[test]
fn the_start_waits_for_every_seat_link_and_ready_mark() {
    let mut network = Network::of(3, 4);
    assert_eq!(network.order(0, Order::Start), obstacle(Obstacle::OpenSeat(Seat(3))));
    network.order(0, Order::Bot(Seat(3), Some(BotLevel::Hard))).unwrap();
    network.cut(1, 2);
    network.run_ms(200);
    assert_eq!(
        network.order(0, Order::Start),
        obstacle(Obstacle::NoLink("P1".into(), "P2".into()))
    );
    network.cuts.clear();
    network.order(1, Order::Ready(true)).unwrap();
    assert_eq!(network.order(0, Order::Start), obstacle(Obstacle::NotReady("P2".into())));
    network.start();
    let (Terms { setup, options, .. }, _) = network.started(2).unwrap();
    assert_eq!((&*setup.players[3].name, setup.players[3].key), ("hard bot 3", None));
    assert_eq!(options.bots[3], BotLevel::Hard);
}

#[test]
fn a_new_plan_reaches_the_guests_and_clears_their_ready_marks() {
    let mut network = Network::of(2, 4);
    network.order(1, Order::Sit(Seat(3))).unwrap();
    assert_eq!(network.seats(1), ["P0", "-", "-", "P1"]);
    network.ready_all();
    let options = Options { sync: SyncMode::Lockstep, ..Options::default() };
    let configure = |seats| Order::Configure(Box::new(SharedTally::setup(seats, 77)), options);
    assert_eq!(network.order(1, configure(2)), Err(OrderError::NotHost));
    assert_eq!(network.order(0, configure(1)), Err(OrderError::TooFewSeats { players: 2 }));
    network.order(0, configure(2)).unwrap();
    assert_eq!(network.order(0, Order::Start), obstacle(Obstacle::NotReady("P1".into())));
    network.start();
    let (terms, _) = network.started(1).unwrap();
    assert_eq!((&*terms.setup.ruleset, terms.options.sync), ("frames = 77\n", SyncMode::Lockstep));
}

#[test]
fn a_ready_mark_that_crosses_a_new_plan_does_not_count() {
    let mut network = Network::of(2, 2);
    network.at(1).order(Order::Ready(true)).unwrap();
    let setup = Box::new(SharedTally::setup(2, 77));
    network.order(0, Order::Configure(setup, Options::default())).unwrap();
    assert_eq!(network.order(0, Order::Start), obstacle(Obstacle::NotReady("P1".into())));
}

#[test]
fn a_referee_takes_no_seat() {
    let mut network = Network::hosted_by(local_member(0), 2, true);
    (1..3).for_each(|number| network.join(local_member(number)));
    assert_eq!(network.seats(1), ["P1", "P2"]);
    assert_eq!(network.order(0, Order::Sit(Seat(0))), Err(OrderError::Referee));
    network.start();
    assert_eq!(network.started(2).unwrap().0.setup.referee.unwrap().key, Some(key(0)));
}

#[test]
fn equal_names_are_told_apart() {
    let mut network = Network::of(1, 3);
    (1..3).for_each(|number| {
        network.join(LocalMember { name: " P0 ".into(), ..local_member(number) })
    });
    assert_eq!(network.seats(2), ["P0", "P0 (2)", "P0 (3)"]);
}

#[test]
fn everyone_sees_the_pings_and_who_leaves() {
    let mut network = Network::of(3, 3);
    let link = Link { key: key(2), round_trip_ms: 87, is_direct: false };
    network.at(1).set_link(link);
    network.run_ms(1200);
    assert!(network.at(2).table().member(key(1)).unwrap().links.contains(&link));
    network.kill(1);
    network.run_ms(200);
    assert_eq!(network.seats(2), ["P0", "-", "P2"]);
    assert_eq!(network.count(2, &Event::Left { name: "P1".into() }), 1);
}

#[test]
fn chat_is_bounded_and_needs_no_host_in_a_match() {
    let mut network = Network::playing(3);
    network.kill(0);
    assert_eq!(network.order(1, Order::Chat("x".repeat(401))), Err(OrderError::ChatLength));
    let results: Vec<_> = (0..9).map(|_| network.at(1).order(Order::Chat("gg".into()))).collect();
    assert_eq!(results[7..], [Ok(()), Err(OrderError::TooFast)]);
    network.run_ms(1000);
    network.order(1, Order::Chat("gg".into())).unwrap();
    assert_eq!(network.count(2, &Event::Chat { name: "P1".into(), text: "gg".into() }), 9);
}
