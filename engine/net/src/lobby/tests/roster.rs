//! Rosters as people write them, and what they bind.

use super::*;

fn parse(text: &str) -> Result<Roster, RosterError> {
    let hex = |number| key(number).to_string();
    Roster::parse(&text.replace("K0", &hex(0)).replace("KA", &hex(0xab).to_uppercase()))
}

#[test]
fn reads_the_forms_that_people_and_spreadsheets_write() {
    let clean = parse("K0 Onyx\nKA Lapis, \"the blue\" one\n").unwrap();
    assert_eq!(clean.name_of(key(0xab)), Some("Lapis, \"the blue\" one"));
    for text in [
        "# Final\r\n\r\n  Onyx = K0 \r\nLapis, \"the blue\" one: KA",
        "Name,Key\rOnyx,K0\r\"Lapis, \"\"the blue\"\" one\",KA\r,\r",
        "\"key\";\"name\"\n\"K0\";\"Onyx\";\nKA\tLapis, \"the blue\" one\t\n",
    ] {
        assert_eq!(parse(text).as_ref(), Ok(&clean), "{text}");
    }
}

#[test]
fn a_mistake_names_its_line() {
    assert_eq!(parse("K0 Onyx\r\n\r\nabc Lapis"), Err(RosterError::NoKey { line: 3 }));
    assert_eq!(parse("K0"), Err(RosterError::Name { line: 1 }));
    assert_eq!(parse("K0 A\nK0 B"), Err(RosterError::Repeated { line: 2, first: 1, what: "key" }));
    assert_eq!(parse("K0 A\nKA a"), Err(RosterError::Repeated { line: 2, first: 1, what: "name" }));
    assert_eq!(parse("# nobody\n"), Err(RosterError::Empty));
}

#[test]
fn only_listed_keys_get_in_and_under_the_listed_names() {
    let roster = parse("K0 Onyx\nKA Lapis").unwrap();
    let mut hall =
        Hall::hosted_by(Entrant { roster: Some(roster.clone()), ..entrant(0) }, 2, false);
    hall.join(Entrant { name: "Lapis".into(), ..entrant(1) });
    assert_eq!(hall.failure(1), Some(Failure::Refused(Refusal::NotOnRoster)));
    hall.join(entrant(0xab));
    assert_eq!(hall.seats(0xab), ["Onyx", "Lapis"]);

    hall.start();
    let mut setup = hall.started(0).unwrap().0.setup;
    assert_eq!(roster.object_to(&setup), None);
    setup.referee = Some(gemlock_core::Player { name: "R".into(), key: Some(key(1)) });
    assert!(roster.object_to(&setup).unwrap().ends_with("is not on the roster"));
    setup.players[0].name = "Lapis".into();
    assert_eq!(roster.object_to(&setup).unwrap(), "Lapis has the roster's key of Onyx");
}
