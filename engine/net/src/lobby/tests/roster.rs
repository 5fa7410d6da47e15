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

/// The names of `K0` and `KA`.
fn names(text: &str) -> [String; 2] {
    let roster = parse(text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
    [0, 0xab].map(|number| roster.name_of(key(number)).unwrap_or_default().to_owned())
}

#[test]
fn reads_any_header_title_separator_and_further_columns() {
    for text in [
        "Player,Public key\nOnyx,K0\nLapis,KA",
        "Wer,Was\nOnyx,K0\nLapis,KA",
        "Spring cup\n\nK0 Onyx\nKA Lapis",
        "Spring cup, 2027\n,,\nName,Key\nOnyx,K0\n,\nLapis,KA\n",
        "sep=;\nSpieler;E-Mail;Schlüssel\nOnyx;o@example.org;K0\nLapis;;KA",
        "Cup,,\n#,Name,Key\n#1,Onyx,K0\n2,Lapis,KA",
        ",name,key\n0,Onyx,K0\n1,Lapis,KA",
        "Key\tTeam name\tIn-game name\nK0\tRed, Inc; Ltd\tOnyx\nKA\t\tLapis",
        "Name,Nickname,Player name,Key\nA,B,Onyx,K0\nC,D,Lapis,KA",
        "Timestamp,Who are you?,Key\n1/2/27 9:00,Onyx,K0\n1/2/27 9:05,Lapis,KA",
        "Notes,Name,Key,Key again\n\"late,\n# sorry\",Onyx,K0,K0\n\"\"\"hi\"\"\",Lapis,KA,KA",
        "Name,Key,Notes\nOnyx,K0,\"two\nlines\"\nLapis,KA,\"never closed\n",
        "| Name | Key | Seed |\n|:--|---|--:|\n| Onyx | K0 | 1 |\n| Lapis | KA | 2 |",
        "\u{feff}\"Name\", \"Key\"\n\"Onyx\", \"K0\"\n Lapis\u{a0},\u{a0}KA\u{200b} ",
        "Wer,Was\nOnyx,K0\nWer,Was\nLapis,KA",
        "Name,Email,Key\nOnyx,o@example.org,K0\nKA Lapis",
        "Onyx：K0\nKA=Lapis",
        // The line of `gemlock key --name`, pasted into a form or saved by a spreadsheet.
        "Your line,Email\nK0 Onyx,o@example.org\nKA Lapis,",
        "9:00,K0 Onyx,x\n9:05,\"KA Lapis\",y",
        "\"# The final, at last\",\n\"K0 Onyx\",\nKA Lapis,",
    ] {
        assert_eq!(names(text), ["Onyx", "Lapis"], "{text}");
    }
}

#[test]
fn no_name_is_altered() {
    for name in [
        "#1 Fan",
        "# 1",
        "Smith, Jo",
        "a;b",
        "TSM | Ace",
        "|Ace|",
        "=Ace=",
        ":)",
        "Ace,",
        "\"Ace\"",
        "\"Ace\" Jo",
        "\"A\" or \"B\"",
        "5\" nail",
        "Name",
        "key",
        "007",
        "DJ me@home.fm",
        "-",
        "José",
        "👩\u{200d}🚀",
    ] {
        let quoted = format!("\"{}\"", name.replace('"', "\"\""));
        let own_line = Roster::line(key(0), name).unwrap();
        for text in [
            format!("Name,Key,Email\n{quoted},K0,a@example.org"),
            format!("K0;{quoted}"),
            format!("Key,Name\n{own_line}"),
            format!("Player,Public key\n{own_line}"),
            format!("Name,Key\nLapis,KA\n{own_line}"),
            own_line,
        ] {
            assert_eq!(names(&text)[0], name, "{text}");
        }
    }
    assert_eq!(names("\"Ace\" Jo,K0\n\"Lapis,KA"), ["\"Ace\" Jo", "\"Lapis"]);
    assert_eq!(names("Jose\u{301},K0")[0], "José");
    assert_eq!(Roster::line(key(0), "Smith, Jo").unwrap(), format!("{} Smith, Jo", key(0)));
}

#[test]
fn a_number_sign_starts_a_comment_or_a_numbered_name() {
    assert_eq!(names("Name,Key\n#1 Fan,K0\nLapis,KA"), ["#1 Fan", "Lapis"]);
    for comment in [
        "# Onyx K0",
        "# Onyx,K0",
        "#Onyx K0",
        "#K0",
        "#K0,Onyx",
        "## K0 Onyx",
        "#1 plays first, \"x",
    ] {
        assert_eq!(names(&format!("{comment}\nLapis,KA\n{comment}")), ["", "Lapis"], "{comment}");
    }
    for either in ["#Onyx,K0", "#1 Fan K0"] {
        assert_eq!(parse(either), Err(RosterError::NameOrComment { line: 1 }));
    }
}

#[test]
fn no_players_row_is_dropped() {
    let cut_key = &key(1).to_string()[1..];
    for (text, line) in [
        (&*format!("Onyx {cut_key}\nLapis KA"), 1),
        (&format!("Lapis,KA\n#1 Fan,{cut_key}"), 2),
        ("Name,Key\nOnyx,\nLapis,KA", 2),
        ("Cup\nPlayer,Key\nPlayer One,soon\nLapis,KA", 3),
        ("Wer,Was\nOnyx,1.2E+63\nLapis,KA", 2),
        ("Name,Key,Notes\nLapis,KA,\"a\nb\"\nOnyx,,", 4),
        ("Onyx  K0  o@example.org", 1),
        ("Onyx\nLapis", 2),
    ] {
        assert_eq!(parse(text), Err(RosterError::NoKey { line }), "{text}");
    }
    let swallowed = "Name,Key,Notes\nOnyx,K0,\"open\nLapis,KA,closed\"";
    assert_eq!(parse(swallowed), Err(RosterError::SeveralKeys { line: 2 }));
    assert_eq!(parse("Name,Key,Email\n,K0,o@example.org"), Err(RosterError::Name { line: 2 }));
}

#[test]
fn an_unclear_name_column_is_an_error_that_lists_the_candidates() {
    for (text, line, columns) in [
        ("K0,Onyx,o@example.org", 1, r#"2 ("Onyx"), 3 ("o@example.org")"#),
        ("Cup\nName,Nickname,Key\nA,B,K0", 2, r#"1 ("Name"), 2 ("Nickname")"#),
        ("First name,Last name,Key\nA,B,K0", 1, r#"1 ("First name"), 2 ("Last name")"#),
        ("Email,Key\no@example.org,K0", 1, r#"1 ("Email")"#),
        ("Name,Key\nLapis,KA\nSmith, Jo,K0", 3, r#"1 ("Smith"), 2 ("Jo")"#),
    ] {
        let message = parse(text).unwrap_err().to_string();
        assert!(message.starts_with(&format!("line {line}: it is unclear which")), "{message}");
        assert!(message.contains(&format!(": {columns}. Head")), "{message}");
    }
    for joined in ["K0 Onyx,o@example.org", "K0 Onyx o@example.org", "o@example.org:Onyx:K0"] {
        assert_eq!(parse(joined), Err(RosterError::EmailInName { line: 1 }));
    }
    let split = parse("Key,Name\nK0,Smith, Jo");
    assert_eq!(split, Err(RosterError::ExtraCells { line: 2, separator: ',' }));
}

#[test]
fn a_mistake_names_its_line() {
    assert_eq!(parse("K0 Onyx\r\n\r\nabc Lapis"), Err(RosterError::NoKey { line: 3 }));
    assert_eq!(parse("K0"), Err(RosterError::Name { line: 1 }));
    assert_eq!(parse("K0 A\nK0 B"), Err(RosterError::Repeated { line: 2, first: 1, what: "key" }));
    assert_eq!(parse("K0 A\nKA a"), Err(RosterError::Repeated { line: 2, first: 1, what: "name" }));
    assert_eq!(parse("K0 Onyx\nKA Оnух"), Err(RosterError::LookAlike { line: 2, first: 1 }));
    assert_eq!(parse("K0,\u{3164}"), Err(RosterError::Name { line: 1 }));
    assert_eq!(parse("Player,Key,Email\n"), Err(RosterError::Empty));
    assert_eq!(parse("# nobody\n"), Err(RosterError::Empty));
}

#[test]
fn only_listed_keys_get_in_and_under_the_listed_names() {
    let roster = parse("K0 Onyx\nKA Lapis").unwrap();
    let mut network = Network::hosted_by(
        LocalMember { roster: Some(roster.clone()), ..local_member(0) },
        2,
        false,
    );
    network.join(LocalMember { name: "Lapis".into(), ..local_member(1) });
    assert_eq!(network.failure(1), Some(Failure::Refused(Refusal::NotOnRoster)));
    network.join(local_member(0xab));
    assert_eq!(network.seats(0xab), ["Onyx", "Lapis"]);

    network.start();
    let mut setup = network.started(0).unwrap().0.setup;
    assert_eq!(roster.problem_with(&setup), None);
    setup.referee = Some(gemlock_core::Player { name: "R".into(), key: Some(key(1)) });
    assert!(roster.problem_with(&setup).unwrap().ends_with("is not on the roster"));
    setup.players[0].name = "Lapis".into();
    assert_eq!(roster.problem_with(&setup).unwrap(), "Lapis has the roster's key of Onyx");
}
