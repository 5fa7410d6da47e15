use crate::replay::{Replay, verify};
use crate::test_games::{Hero, SharedTally, Squads, recorded};
use crate::{Player, Seat, Setup, Standing, Wish, World};

fn wish(text: &str) -> Wish {
    Wish::parse::<Squads>(text).unwrap()
}

fn setup(mode: &str, players: usize, wishes: &[&str]) -> Result<Setup, String> {
    let wishes: Vec<_> = wishes.iter().map(|text| wish(text)).collect();
    let setup = Setup::new::<Squads>(mode, players, 1).unwrap();
    setup.with_lineup::<Squads>(&wishes).map_err(|error| error.to_string())
}

/// Each seat's team and hero.
fn summary(setup: &Setup) -> Vec<String> {
    let describe = |seat| {
        let hero: Hero = setup.lineup.entrant(seat).pick("hero").unwrap();
        format!("{} {hero}", setup.lineup.team_name(seat).unwrap_or("-"))
    };
    Seat::all(setup.players.len()).map(describe).collect()
}

#[test]
fn without_wishes_the_teams_are_even_and_every_pick_is_valid() {
    let expected = [
        "red knight",
        "blue archer",
        "red medic",
        "blue knight",
        "red knight",
        "blue medic",
        "red knight",
        "blue archer",
    ];
    assert_eq!(summary(&setup("teams", 8, &[]).unwrap()), expected);
    assert_eq!(summary(&setup("brawl", 6, &[]).unwrap())[5], "- knight");
}

#[test]
fn a_wish_is_granted_and_the_open_seats_make_room_for_it() {
    let setup = setup("teams", 4, &["blue", "blue", "", "red medic belt=sword"]).unwrap();
    assert_eq!(summary(&setup), ["blue knight", "blue archer", "red knight", "red medic"]);
    assert!(wish("red medic belt=sword").is_granted(&setup.lineup, Seat(3)));
    assert!(!wish("red medic belt=bow").is_granted(&setup.lineup, Seat(3)));
    assert_eq!(setup.clone().with_lineup::<Squads>(&setup.lineup.wishes()), Ok(setup));
}

#[test]
fn open_seats_swap_teams_so_that_their_picks_do_not_clash() {
    let summary = |wishes: &[&str]| summary(&setup("teams", 4, wishes).unwrap()).join(", ");
    assert_eq!(
        summary(&["knight", "medic", "knight", "medic"]),
        "blue knight, red medic, red knight, blue medic"
    );
    assert_eq!(
        summary(&["red medic", "knight", "medic", "knight"]),
        "red medic, red knight, blue medic, blue knight"
    );
    assert!(setup("teams", 4, &["medic"; 3]).unwrap_err().contains("one medic"));
}

#[test]
fn a_lineup_that_the_game_or_the_engine_refuses_says_why() {
    for (mode, wishes, expected) in [
        ("teams", &["archer hand=sword"][..], "seat 0: an archer needs a bow"),
        ("teams", &["red medic", "red medic"], "seat 0: a team has one medic"),
        ("teams", &["red", "red", "red"], "everyone is in the same team"),
        ("brawl", &["red"], "the mode \"brawl\" has no team \"red\""),
        ("brawl", &[""; 4], "there are teams or picks for 4 seats, but the match has 3"),
    ] {
        assert_eq!(setup(mode, 3, wishes).unwrap_err(), expected);
    }
}

#[test]
fn a_wish_is_read_as_people_type_it() {
    let clean = wish("team=red hero=medic belt=bow");
    for typed in ["Red, MEDIC, Belt = Bow", "  red;medic\tbelt=bow,", &clean.to_string()] {
        assert_eq!(wish(typed), clean);
    }
    let error = |text| Wish::parse::<Squads>(text).unwrap_err().to_string();
    assert_eq!(error("bow"), "bow could mean several things: write hand=bow or the like");
    assert_eq!(error("red blue"), "the team is given twice");
    assert_eq!(
        error("mage"),
        "\"mage\" is no team and no pick; the choices are team (red, blue), \
         hero (knight, archer, medic), hand (sword, bow), belt (sword, bow)"
    );
    let error = Wish::parse::<SharedTally>("red").unwrap_err();
    assert_eq!(error.to_string(), "this game has neither teams nor picks");
}

#[test]
fn a_wish_keeps_what_another_mode_or_ruleset_still_allows() {
    let plain = |mode| Setup::new::<Squads>(mode, 2, 1).unwrap();
    let no_medics = plain("teams").with_ruleset::<Squads>("x", "extends = 'no_medics'").unwrap();
    assert_eq!(wish("blue medic").fitted_to::<Squads>(&plain("brawl")), wish("medic"));
    assert_eq!(wish("blue medic").fitted_to::<Squads>(&no_medics), wish("blue"));
}

#[test]
fn a_replay_carries_the_lineup_and_ranks_by_team() {
    let wishes = ["red medic", "red knight", "blue archer", "blue medic"];
    let mut setup = setup("teams", 4, &wishes).unwrap();
    setup.referee = Some(Player { name: "Referee".into(), key: None });
    let replay = Replay::from_bytes(recorded::<Squads>(&setup, 99, &[])).unwrap();
    assert_eq!(*replay.setup(), setup);
    assert!(verify::<Squads>(&replay, |_| ()).unwrap().mismatch.is_none());

    let mut world = World::<Squads>::new(&setup).unwrap();
    let results = |world: &World<Squads>| {
        let row = |it: Standing| (it.seat.0, it.rank, it.won, it.score);
        world.outcome().standings.into_iter().map(row).collect::<Vec<_>>()
    };
    world.step(&[crate::Input::IDLE; 4]);
    assert_eq!(results(&world)[0], (3, 1, false, 3));
    (1..20).for_each(|_| world.step(&[crate::Input::IDLE; 4]));
    let expected = [(3, 1, true, 60), (2, 1, true, 40), (0, 2, false, 60), (1, 2, false, 20)];
    assert_eq!(results(&world), expected);
    let team_scores =
        world.outcome().standings.into_iter().map(|it| it.figures[Standing::TEAM_SCORE]);
    assert_eq!(team_scores.collect::<Vec<_>>(), [100, 100, 80, 80]);
}

#[test]
fn players_who_are_level_share_a_rank_and_a_draw_has_no_winner() {
    let ranks = |scores: &[u64]| {
        let standings = Standing::by_score(scores.iter().copied());
        standings.iter().map(|it| (it.seat.0, it.rank, it.won)).collect::<Vec<_>>()
    };
    assert_eq!(ranks(&[1, 5, 5]), [(1, 1, true), (2, 1, true), (0, 3, false)]);
    assert_eq!(ranks(&[2, 2]), [(0, 1, false), (1, 1, false)]);
}

#[test]
fn a_lineup_from_a_file_is_checked_before_the_game_sees_it() {
    let sound = setup("teams", 2, &["red medic", "blue medic"]).unwrap();
    let refusal = |change: fn(&mut Setup)| {
        let mut setup = sound.clone();
        change(&mut setup);
        World::<Squads>::new(&setup).err().unwrap().to_string()
    };
    assert!(
        refusal(|it| it.lineup.entrants[1].team = Some(crate::Team(2))).contains("not those of")
    );
    assert!(refusal(|it| it.lineup.entrants[1].team = Some(crate::Team(0))).contains("one medic"));
    assert!(refusal(|it| it.lineup.entrants[0].picks[0].1 = "mage".into()).contains("no \"mage\""));
    assert!(refusal(|it| it.lineup.entrants.truncate(1)).contains("for 1 seats"));
}
