//! The record of wins and losses, the best scores, and the winners in the list of replays.

use gemlock_core::test_games::{SharedTally, Squads, recorded};
use gemlock_core::{BotLevel, Seat};
use gemlock_runtime::local::{LocalRunner, LocalStart, MatchSave};

use super::*;
use crate::scores::Era;

impl Window {
    fn gives_up(&mut self) {
        self.sees("Seated");
        [Key::Escape, Key::G, Key::Y].into_iter().for_each(|key| self.presses(key));
    }
}

#[test]
fn a_match_counts_once_when_it_ends_and_a_rematch_counts_again() {
    let home = Home::default();
    let mut window = home.open_race();
    ["Sprint", "Start"].into_iter().for_each(|label| window.clicks(label));
    window.leaves_for_setups();
    assert!(!window.has("YOUR RECORD"));

    let mut window = home.open_race();
    window.clicks("Continue");
    window.sees("Paused");
    window.presses(Key::P);
    window.clicks("Main menu");
    assert!(window.has("Sprint against bots") && window.shows_record(1, 0));

    ["Sprint", "Start", "Rematch", "Main menu"].into_iter().for_each(|label| window.clicks(label));
    assert!(home.open_race().shows_record(3, 0));
    assert!(!home.open().has("YOUR RECORD"));
}

#[test]
fn giving_up_is_a_loss_if_the_player_leaves_at_once_or_stays_to_see_the_team_win() {
    let home = Home::default();
    let mut window = home.open_race();
    ["Relay", "Start"].into_iter().for_each(|label| window.clicks(label));
    window.gives_up();
    window.clicks("Leave");
    assert!(window.has("Relay against bots") && window.shows_record(0, 1));

    ["Relay", "Start"].into_iter().for_each(|label| window.clicks(label));
    window.gives_up();
    window.clicks("Watch the others");
    window.sees("Victory");
    window.clicks("Main menu");
    assert!(window.shows_record(0, 2));
}

#[test]
fn a_damaged_file_is_named_and_kept() {
    let home = Home::default();
    let damaged = "format = 2\n[[record]]\ngame = 'race'\nmode = 'relay'\ncompany = 'cats'\n";
    home.write("scores.toml", damaged);
    let mut window = home.open_race();
    ["Relay", "Start"].into_iter().for_each(|label| window.clicks(label));
    window.sees("scores.toml: line 5");
    assert_eq!(home.read("scores.toml"), damaged);
}

/// Ten scores of format 1 under the standard rules, from 991 to 1,000, and one under a mod.
fn old_scores() -> String {
    let row = |(rules, score)| {
        format!(
            "[[scores]]\ngame = 'race'\nmode = 'sprint'\nrules = '{rules}'\nplayers = 1\n\
             name = 'Onyx'\nscore = {score}\nwon = true\nplayed_at_s = 0\n"
        )
    };
    let rows = (991..=1000).rev().map(|score| ("standard", score)).chain([("mine", 70)]).map(row);
    format!("format = 1\n{}", rows.collect::<String>())
}

/// The first revision of each era, with its scores.
fn eras(window: &mut Window) -> Vec<(u16, Vec<i64>)> {
    let scores = window.0.state_mut().context.scores();
    let points = |era: &Era| (era.first_revision, era.scores.iter().map(|it| it.score).collect());
    scores.value.eras.iter().map(points).collect()
}

#[test]
fn old_scores_stay_apart_from_new_ones_under_built_in_rules_and_mods() {
    let home = Home::default();
    home.write("scores.toml", &old_scores());
    home.write("race/rulesets/mine.toml", "extends = 'standard'\nrain = false");
    let mut window = home.open_race();
    window.clicks("Best scores");
    assert!(window.has("Finish a match") && window.has("Old scores") && window.has("1,000"));
    assert_eq!(home.read("scores.toml"), old_scores());

    ["Back", "Sprint", "Start"].into_iter().for_each(|label| window.clicks(label));
    window.sees("A new best score");
    ["Main menu", "Sprint"].into_iter().for_each(|label| window.clicks(label));
    window.0.get_by_role_and_label(egui::Role::ComboBox, "Rules").click();
    ["Mine", "Start"].into_iter().for_each(|label| window.clicks(label));
    window.sees("A new best score");
    let old = (991..=1000).rev().chain([70]).collect();
    assert_eq!(eras(&mut window), [(2, vec![50, 50]), (1, old)]);
    assert!(home.read("scores.toml").starts_with("format = 2\n"));

    ["Main menu", "Best scores"].into_iter().for_each(|label| window.clicks(label));
    let top = |label| window.0.get_all_by_label_contains(label).next().unwrap().rect().top();
    assert!(top("50") < top("Old scores") && top("Old scores") < top("1,000"));
}

/// Continues a save of revision 1 under its standard rules, which are called `name`.
fn continues_old_save(home: &Home, name: &str) -> Window {
    let ruleset = gemlock_core::ruleset::resolve_at::<Race>("extends = 'standard-1'", 1).unwrap();
    let (setup, ruleset_name) = (Setup::new::<Race>("sprint", 1, 5).unwrap(), name.to_owned());
    let setup = Setup { revision: 1, ruleset, ruleset_name, ..setup };
    let platform = MemoryPlatform::new(home.0.clone(), 1);
    let start = LocalStart::new_match(&platform, setup, MatchSave::new(BotLevel::Easy, Seat(0)));
    drop(LocalRunner::<Race>::spawn(&platform, start.unwrap()).unwrap());
    let mut window = home.open_race();
    window.clicks("Continue");
    window
}

#[test]
fn a_save_from_before_the_retuning_scores_among_the_old_and_its_rematch_among_the_new() {
    let home = Home::default();
    home.write("scores.toml", &old_scores());
    let mut window = continues_old_save(&home, "standard");
    window.sees("Number 7 of your best scores");
    window.clicks("Rematch");
    window.sees("A new best score");
    let old = vec![1000, 999, 998, 997, 996, 995, 995, 994, 993, 992, 70];
    assert_eq!(eras(&mut window), [(2, vec![50]), (1, old)]);
}

#[test]
fn the_rematch_of_an_old_mod_gets_a_table_of_its_own() {
    let home = Home::default();
    let mut window = continues_old_save(&home, "mine");
    window.clicks("Rematch");
    ["Main menu", "Best scores"].into_iter().for_each(|label| window.clicks(label));
    assert!(window.has("MINE-1 RULES") && window.has("MINE RULES"));
}

#[test]
fn a_game_that_was_never_retuned_keeps_its_tables() {
    let home = Home::default();
    let old = old_scores().replace("race", "shared-tally").replace("sprint", "count");
    home.write("scores.toml", &old.replace("score = 991", "score = 3"));
    let mut window = home.open();
    window.starts_a_match();
    window.presses(Key::A);
    window.sees("Number 10 of your best scores");
    ["Main menu", "Best scores"].into_iter().for_each(|label| window.clicks(label));
    assert!(window.has("1,000") && !window.has("Old scores"));
}

#[test]
fn the_list_of_replays_names_the_winners_unless_results_are_hidden() {
    let home = Home::default();
    let store = |name: &str, bytes: Vec<u8>| {
        home.0.write(&Path::new("home/replays").join(name), &bytes, Access::Shared).unwrap();
    };
    let squads = |mode, players| {
        let mut setup = Setup::new::<Squads>(mode, players, 0).unwrap();
        setup.players[2].name = "Jade\u{1b}".into();
        recorded::<Squads>(&setup, 99, &[])
    };
    store("a.replay", squads("brawl", 3));
    store("b.replay", squads("teams", 3));
    store("c.replay", recorded::<SharedTally>(&SharedTally::setup(2, 600), 30, &[]));
    let mut window = home.open();
    window.clicks("Replays");
    for text in [r"· Jade\u{1b} won", r"· Red won: Seat 0, Jade\u{1b}", "0:01 · unfinished"] {
        assert!(window.has(text), "{text}");
    }

    home.write("settings.toml", "hide_results = true");
    let mut window = home.open();
    window.clicks("Replays");
    assert!(window.has("Teams · 3 players") && !window.has("won"));
}
