//! Coming back to a lobby, to a match, and for a rematch.

use super::*;

#[test]
fn a_guest_whose_link_drops_gets_a_seat_again() {
    let mut hall = Hall::of(3, 3);
    hall.cut(0, 1);
    hall.run_ms(3000);
    hall.cuts.clear();
    hall.run_ms(300);
    hall.start();
    assert_eq!(hall.started(1), hall.started(0));
}

#[test]
fn any_member_hands_the_terms_to_one_who_has_lost_them() {
    // Who is gone, who comes back, and whom that one knows of.
    for (gone, back, known) in [(3, 1, &[0][..]), (0, 1, &[0, 2]), (0, 1, &[0]), (3, 0, &[0])] {
        let mut hall = Hall::playing(4);
        let (terms, _) = hall.started(2).unwrap();
        hall.kill(gone);
        hall.join_knowing(entrant(back), known);
        assert_eq!(hall.started(back), Some((terms, true)));
        assert_eq!(hall.at(back).company().filter(|(_, contact)| contact.is_some()).count(), 3);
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
            if let Message::Summons { proof } = message {
                *proof = PASS.for_spectators().prove(key(1), key(0));
            }
        },
    ];
    for change in changes {
        let mut hall = Hall::playing(2);
        hall.tamper = Box::new(move |_, _, mut message| {
            change(&mut message);
            Some(message)
        });
        hall.join(entrant(0));
        hall.run_ms(8000);
        assert_eq!(hall.failure(0), Some(Failure::Deserted));
    }
}

#[test]
fn one_members_word_that_the_match_is_over_does_not_keep_a_player_out() {
    let mut hall = Hall::playing(3);
    hall.at(0).finish();
    hall.join_knowing(entrant(1), &[0, 2]);
    assert!(hall.started(1).is_some());
}

#[test]
fn a_rematch_keeps_the_seats_and_draws_a_new_seed_even_with_a_host_that_restarted() {
    let mut hall = Hall::of(3, 4);
    hall.order(1, Order::Sit(Seat(3))).unwrap();
    hall.order(0, Order::Bot(Seat(1), Some(BotLevel::Easy))).unwrap();
    hall.start();
    let (first, _) = hall.started(1).unwrap();
    hall.join(Entrant { entropy: [99; 32], ..entrant(0) });
    assert_eq!(hall.order(1, Order::Rematch), Err(OrderError::NotOver));

    hall.lobbies.values_mut().for_each(Lobby::finish);
    hall.order(1, Order::Rematch).unwrap();
    hall.run_ms(60_000);
    for other in [0, 2] {
        assert_eq!(hall.count(other, &Event::WantsRematch { name: "P1".into() }), 1);
    }
    assert_eq!([0, 1, 2].map(|number| hall.at(number).rematch_requests()), [1; 3]);
    hall.order(1, Order::Chat("again?".into())).unwrap();
    assert_eq!(hall.count(2, &Event::Chat { name: "P1".into(), text: "again?".into() }), 1);
    hall.order(0, Order::Rematch).unwrap();
    hall.run_ms(600);
    assert_eq!(hall.seats(1), ["P0", "bot", "-", "P1"]);
    assert_eq!(hall.at(2).rematch_requests(), 2);
    hall.order(2, Order::Chat("coming".into())).unwrap();
    assert_eq!(hall.count(0, &Event::Chat { name: "P2".into(), text: "coming".into() }), 1);
    hall.order(2, Order::Rematch).unwrap();
    hall.start();

    let (second, is_running) = hall.started(1).unwrap();
    assert_eq!((&second.setup.players, second.options), (&first.setup.players, first.options));
    assert!(!is_running && second.setup.seed != first.setup.seed);
    assert_ne!(second.setup.match_id, first.setup.match_id);
}

#[test]
fn a_player_is_taken_back_after_the_end_for_as_long_as_the_result_is_ready() {
    for is_ready in [true, false] {
        let mut hall = Hall::playing(2);
        hall.at(0).finish();
        hall.at(0).set_result_ready(is_ready);
        hall.join(entrant(1));
        hall.run_ms(3000);
        assert_eq!(hall.started(1).is_some(), is_ready);
        assert_eq!(hall.failure(1), (!is_ready).then_some(Failure::Refused(Refusal::Over)));
    }
}

#[test]
fn a_guest_that_wakes_from_sleep_knocks_again_before_it_gives_up() {
    let mut hall = Hall::of(2, 2);
    hall.cut(0, 1);
    hall.now += Duration::from_secs(600);
    hall.run_ms(3000);
    hall.cuts.clear();
    hall.run_ms(300);
    assert_eq!((hall.failure(1), hall.seats(1).len()), (None, 2));
}

#[test]
fn the_older_of_two_programs_with_one_identity_is_sent_away() {
    let mut hall = Hall::of(2, 2);
    let mut older = hall.lobbies.remove(&1).unwrap();
    hall.join(Entrant { entropy: [99; 32], ..entrant(1) });
    older.disconnected(key(0));
    let mut newer = hall.lobbies.insert(1, older).unwrap();
    hall.at(0).disconnected(key(1));
    hall.run_ms(300);
    assert_eq!(hall.failure(1), Some(Failure::Refused(Refusal::Superseded)));

    hall.kill(1);
    newer.disconnected(key(0));
    hall.lobbies.insert(1, newer);
    hall.run_ms(300);
    assert_eq!((hall.failure(1), hall.seats(0)), (None, vec!["P0", "P1"]));
}
