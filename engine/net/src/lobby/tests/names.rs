//! Everyone in a lobby can be told apart by name.

use super::*;

fn named(number: usize, name: &str) -> LocalMember {
    LocalMember { name: name.into(), ..local_member(number) }
}

#[test]
fn a_name_that_looks_like_a_taken_one_is_numbered() {
    let mut network = Network::hosted_by(named(0, "Onyx"), 8, false);
    let asked = ["Onyx\u{200b}", "Onyx\u{3164}\u{3164}", "Оnух", "Zoë", "Zoe\u{308}", "hard bot 7"];
    (1..).zip(asked).for_each(|(number, name)| network.join(named(number, name)));
    network.order(0, Order::Bot(Seat(7), Some(BotLevel::Hard))).unwrap();
    network.start();
    let players = network.started(5).unwrap().0.setup.players;
    let names: Vec<_> = players.iter().map(|player| &*player.name).collect();
    let expected = [
        "Onyx",
        "Onyx (2)",
        "Onyx (3)",
        "Оnух (4)",
        "Zoë",
        "Zoë (2)",
        "hard bot 7",
        "hard bot 7 (2)",
    ];
    assert_eq!(names, expected);
}

#[test]
fn a_name_that_shows_as_nothing_is_refused() {
    let joined = Lobby::join::<SharedTally>(named(1, "\u{200b}\u{2800}"), [], Duration::ZERO);
    assert_eq!(joined.err(), Some(OrderError::Name));
}

#[test]
fn a_guest_leaves_a_host_who_seats_look_alikes_or_blanks() {
    for forged in ["Р1", "\u{3164}"] {
        let mut network = Network::of(2, 2);
        let mut table = network.lobbies[&0].table().clone();
        table.members_mut().next().unwrap().name = forged.into();
        network.at(1).receive(key(0), &Message::Table { table, contacts: Vec::new() }.write());
        network.run_ms(200);
        assert_eq!(network.failure(1), Some(Failure::BadHost), "{forged}");
    }
}
