//! A lobby that is steered by lines on standard input.

use std::collections::BTreeSet;

use super::*;

#[test]
fn the_host_arranges_the_match_and_the_guest_gets_its_rules() {
    let gemlock = Program::new();
    gemlock.write("mine.toml", "extends = \"blitz\"\n");
    let (mut host, invite) =
        Process::host(&gemlock, "a", &format!("--wait --frames 60 {LOOPBACK}"));
    let (start, end) = invite.split_at(50);
    let pasted = format!("join {} {end} --wait {LOOPBACK}", start.to_uppercase());
    let mut guest = Process::peer(&gemlock, "b", &pasted);
    guest.send_line("kick 0\nchat hello \x1b[2J");
    guest.wait_for_stderr("only the host can do that");
    host.wait_for_stderr(r"<b> hello \u{1b}[2J");

    host.send_line("mode party 3\nrules mine.toml\nsync lockstep\nstart");
    host.wait_for_stderr("seat 2 is open");
    guest.wait_for_stderr("gemtd party · 3 seats · mine rules · lockstep");
    guest.send_line("sit 2\nready");
    host.send_until("start", "seat 1 is open");
    host.send_line("bot 1 hard\nstatus");
    host.wait_for_stderr("(hard bot)");
    host.send_until("start", "The match starts");

    let result = assert_agreement(vec![host, guest], 60).remove(1);
    assert_eq!((&result["seat"], &result["seats"][1]["name"]), (&2.into(), &"hard bot 1".into()));
    gemlock.run("replay verify b.replay --rules blitz").exits(0);
}

#[test]
fn lines_that_are_sent_before_the_lobby_opens_take_effect_in_order() {
    let gemlock = Program::new();
    let mut host = Process::peer(&gemlock, "a", &format!("host --frames 30 {LOOPBACK}"));
    host.send_line("players 3\nrules blitz\nbot 1 easy\nbot 2 hard");
    let ran = host.wait().exits(0);
    assert!(!ran.err.contains("error"), "{}", ran.err);
    let names = crate::program::column(&ran.json()["seats"], "name");
    assert_eq!(names, serde_json::json!(["a", "easy bot 1", "hard bot 2"]));
    assert_eq!(ran.json()["rules"], "blitz");
}

#[test]
fn a_guest_is_told_how_the_rules_differ_and_gets_a_name_of_its_own() {
    let gemlock = Program::new();
    gemlock.write("standard.toml", "extends = 'standard'\nround.lives = 3\nspecials.jade = false");
    let options = format!("--players 2 --rules standard.toml --frames 30 {LOOPBACK}");
    let (host, invite) = Process::host(&gemlock, "a", &options);
    let mut guest = Process::peer(&gemlock, "а", &format!("join {invite} {LOOPBACK}"));
    guest.wait_for_stderr(
        "· modified standard rules · rollback · spectators 30 s behind\n\
         These rules differ from standard in 2 keys:\n  round.lives: 3 instead of 50\n  specials.jade: removed\n",
    );
    let result = assert_agreement(vec![host, guest], 30).remove(1);
    assert_eq!(result["rules"], "modified standard");
    assert_eq!(result["seats"][1]["name"], "а (2)");
}

#[test]
fn the_lobby_says_when_the_draft_is_open_and_makes_teams_even_and_varied() {
    let gemlock = Program::new();
    gemlock.write("blind.toml", "extends = 'standard'");
    let options =
        format!("--wait --frames 30 --mode party --players 3 --rules blind.toml {LOOPBACK}");
    let (mut host, invite) = Process::host(&gemlock, "a", &options);
    let mut guest = Process::peer(&gemlock, "b", &format!("join {invite} --wait {LOOPBACK}"));
    guest.send_line("status");
    guest.wait_for_stderr("(open)");
    assert!(!guest.output("err").contains("Open draft"));

    host.send_line("mode versus 7\nmode teams");
    guest.wait_for_stderr(
        "teams · 8 seats · blind rules · rollback · spectators 30 s behind\nOpen draft",
    );
    (2..8).for_each(|seat| host.send_line(&format!("bot {seat} easy")));
    host.send_line("status");
    host.wait_for_stderr("(easy bot)\nOpen draft");
    guest.send_line("ready");
    host.send_until("start", "The match starts");
    let result = assert_agreement(vec![host, guest], 30).remove(1);
    let entrant = |seat: &serde_json::Value| format!("{} {}", seat["team"], seat["pick"]["hero"]);
    let entrants: BTreeSet<_> = result["seats"].as_array().unwrap().iter().map(entrant).collect();
    assert_eq!(entrants.len(), 8, "each team has every hero: {entrants:?}");
}
