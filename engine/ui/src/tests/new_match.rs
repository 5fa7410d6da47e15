//! The tutorial, and the page of a new match.

use gemlock_core::{Seat, Team};

use super::*;

#[test]
fn the_tutorial_leads_a_newcomers_menu_repeats_its_seed_and_counts_for_nothing() {
    let home = Home::default();
    let mut window = home.open_race();
    window.sees("New here?");
    let top = |window: &Window, label| window.0.get_by_label(label).rect().top();
    assert!(top(&window, "Tutorial") < top(&window, "Sprint"));
    window.clicks("Tutorial");
    window.clicks("Rematch");
    window.sees("Victory");
    window.clicks("Main menu");
    assert!(!window.has("New here?") && top(&window, "Tutorial") > top(&window, "Sprint"));

    let setups = window.setups();
    assert_eq!(setups.len(), 2);
    for Setup { seed, mode, ruleset_name, players, .. } in setups {
        assert_eq!((seed, &*mode, &*ruleset_name), (77, "sprint", "lesson"));
        assert_eq!(Vec::from_iter(players.iter().map(|it| &it.name)), ["You", "Easy bot 1"]);
    }
    assert!(!home.0.exists(Path::new("home/scores.toml")));
    assert!(!home.open().has("Tutorial"));
}

#[test]
fn the_tutorials_rules_are_not_offered_and_the_notes_follow_the_mode_and_the_values() {
    let home = Home::default();
    home.write("race/rulesets/drought.toml", "extends = 'dry'\nrain = true");
    let mut window = home.open_race();
    window.clicks("Sprint");
    assert!(!window.has("It rains."));
    ["Back", "Relay"].into_iter().for_each(|label| window.clicks(label));
    assert!(window.has("It rains."));
    for (rules, rains) in [("Dry", false), ("Drought", true)] {
        window.0.get_by_role_and_label(egui::Role::ComboBox, "Rules").click();
        window.sees(rules);
        assert!(!window.has("Lesson"));
        window.clicks(rules);
        assert_eq!(window.has("It rains."), rains);
    }
}

#[test]
fn teams_are_even_each_has_every_runner_and_the_players_pick_is_remembered() {
    let home = Home::default();
    let mut window = home.open_race();
    window.clicks("Relay");
    let is_offered = |count| window.0.query_by_label(count).is_some();
    assert_eq!(["4", "5", "6", "7", "8"].map(is_offered), [true, false, true, false, true]);
    window.clicks("Deer\nJumps fences.");

    let mut window = home.open_race();
    ["Relay", "8", "Blue", "Start"].into_iter().for_each(|label| window.clicks(label));
    let lineup = window.leaves_for_setups().remove(0).lineup;
    let runner = |seat| lineup.entrant(seat).option("runner").unwrap();
    assert_eq!((lineup.team_name(Seat(0)), runner(Seat(0))), (Some("blue"), "deer"));
    for team in [Team(0), Team(1)] {
        let mut runners: Vec<_> = lineup.members(team).map(runner).collect();
        runners.sort_unstable();
        assert_eq!(runners, ["deer", "fox", "hare", "wolf"]);
    }
}

#[test]
fn a_lone_bot_picks_by_the_seed_and_a_remembered_pick_that_is_gone_is_passed_over() {
    let home = Home::default();
    home.write("settings.toml", "[picks.race]\nrunner = 'unicorn'");
    let mut window = home.open_race();
    let mut rivals = std::collections::BTreeSet::new();
    for _ in 0..8 {
        ["Sprint", "2", "Start"].into_iter().for_each(|label| window.clicks(label));
        for Setup { lineup, .. } in window.leaves_for_setups() {
            assert_eq!(lineup.entrant(Seat(0)).option("runner"), Some("hare"));
            rivals.insert(lineup.entrant(Seat(1)).option("runner").unwrap().to_owned());
        }
    }
    assert_eq!(Vec::from_iter(rivals), ["deer", "fox", "wolf"]);
}
