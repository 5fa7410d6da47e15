//! Coming back to a lobby, to a match, and for a rematch.

use super::*;

#[test]
fn a_guest_whose_link_drops_gets_a_seat_again() {
    let mut network = Network::of(3, 3);
    network.cut(0, 1);
    network.run_ms(3000);
    network.cuts.clear();
    network.run_ms(300);
    network.start();
    assert_eq!(network.started(1), network.started(0));
}

#[test]
fn any_member_hands_the_terms_to_one_who_has_lost_them() {
    // The member that is killed, the member that rejoins, and the members whose addresses it knows.
    for (gone, back, known) in [(3, 1, &[0][..]), (0, 1, &[0, 2]), (0, 1, &[0]), (3, 0, &[0])] {
        let mut network = Network::playing(4);
        let (terms, _) = network.started(2).unwrap();
        network.kill(gone);
        network.join_knowing(local_member(back), known);
        assert_eq!(network.started(back), Some((terms, true)));
        assert_eq!(
            network.at(back).peers_to_connect().filter(|(_, contact)| contact.is_some()).count(),
            3
        );
    }
}

#[test]
fn terms_that_were_altered_or_come_without_the_pass_are_not_taken() {
    let changes: [fn(&mut Message); 2] = [
        |message| {
            if let Message::Resume { terms, .. } = message {
                terms.setup.seed += 1;
            }
        },
        |message| {
            if let Message::RejoinOffer { proof } = message {
                *proof = PASS.for_spectators().prove(key(1), key(0));
            }
        },
    ];
    for change in changes {
        let mut network = Network::playing(2);
        network.tamper = Box::new(move |_, _, mut message| {
            change(&mut message);
            Some(message)
        });
        network.join(local_member(0));
        network.run_ms(8000);
        assert_eq!(network.failure(0), Some(Failure::Deserted));
    }
}

#[test]
fn a_player_rejoins_although_one_member_reports_the_match_over() {
    let mut network = Network::playing(3);
    network.at(0).finish();
    network.join_knowing(local_member(1), &[0, 2]);
    assert!(network.started(1).is_some());
}

#[test]
fn a_rematch_keeps_the_seats_and_draws_a_new_seed_even_with_a_host_that_restarted() {
    let mut network = Network::of(3, 4);
    network.order(1, Order::Sit(Seat(3))).unwrap();
    network.order(0, Order::Bot(Seat(1), Some(BotLevel::Easy))).unwrap();
    network.start();
    let (first, _) = network.started(1).unwrap();
    network.join(LocalMember { entropy: [99; 32], ..local_member(0) });
    assert_eq!(network.order(1, Order::Rematch), Err(OrderError::NotOver));

    network.lobbies.values_mut().for_each(Lobby::finish);
    network.order(1, Order::Rematch).unwrap();
    network.run_ms(60_000);
    for other in [0, 2] {
        assert_eq!(network.count(other, &Event::WantsRematch { name: "P1".into() }), 1);
    }
    assert_eq!([0, 1, 2].map(|number| network.at(number).rematch_requests()), [1; 3]);
    network.order(1, Order::Chat("again?".into())).unwrap();
    assert_eq!(network.count(2, &Event::Chat { name: "P1".into(), text: "again?".into() }), 1);
    network.order(0, Order::Rematch).unwrap();
    network.run_ms(600);
    assert_eq!(network.seats(1), ["P0", "bot", "-", "P1"]);
    assert_eq!(network.at(2).rematch_requests(), 2);
    network.order(2, Order::Chat("coming".into())).unwrap();
    assert_eq!(network.count(0, &Event::Chat { name: "P2".into(), text: "coming".into() }), 1);
    network.order(2, Order::Rematch).unwrap();
    network.start();

    let (second, is_running) = network.started(1).unwrap();
    assert_eq!((&second.setup.players, second.options), (&first.setup.players, first.options));
    assert!(!is_running && second.setup.seed != first.setup.seed);
    assert_ne!(second.setup.match_id, first.setup.match_id);
}

#[test]
fn a_player_is_taken_back_after_the_end_for_as_long_as_the_result_is_ready() {
    for is_ready in [true, false] {
        let mut network = Network::playing(2);
        network.at(0).finish();
        network.at(0).set_result_ready(is_ready);
        network.join(local_member(1));
        network.run_ms(3000);
        assert_eq!(network.started(1).is_some(), is_ready);
        assert_eq!(network.failure(1), (!is_ready).then_some(Failure::Refused(Refusal::Over)));
    }
}

#[test]
fn a_guest_that_wakes_from_sleep_retries_before_it_gives_up() {
    let mut network = Network::of(2, 2);
    network.cut(0, 1);
    network.now += Duration::from_secs(600);
    network.run_ms(3000);
    network.cuts.clear();
    network.run_ms(300);
    assert_eq!((network.failure(1), network.seats(1).len()), (None, 2));
}

#[test]
fn the_older_of_two_programs_with_one_identity_is_sent_away() {
    let mut network = Network::of(2, 2);
    let mut older = network.lobbies.remove(&1).unwrap();
    network.join(LocalMember { entropy: [99; 32], ..local_member(1) });
    older.disconnected(key(0));
    let mut newer = network.lobbies.insert(1, older).unwrap();
    network.at(0).disconnected(key(1));
    network.run_ms(300);
    assert_eq!(network.failure(1), Some(Failure::Refused(Refusal::Superseded)));

    network.kill(1);
    newer.disconnected(key(0));
    network.lobbies.insert(1, newer);
    network.run_ms(300);
    assert_eq!((network.failure(1), network.seats(0)), (None, vec!["P0", "P1"]));
}
