//! Invites, as people paste and save them.

use super::*;

#[test]
fn every_command_finds_its_invite_in_a_message_or_a_file() {
    let gemlock = Program::new();
    let options = format!("--bot easy {LOOPBACK}");
    let (mut host, _) =
        Process::host(&gemlock, "a", &format!("--players 4 --frames 300 {options}"));
    let [playing, watching] = host.invites();
    let (start, end) = playing.split_at(70);
    let message = format!(
        "https://example.org/rules has the Gemlock rules.\r\n> For players: {start}\r\n> {end}\r\n\
         > For spectators: {watching}\r\nSee you at 8."
    );
    gemlock.write("mail.txt", &message);
    let quoted = |name, line: &str| {
        let mut command = gemlock.command(line);
        command.arg(&message);
        Process::spawn(&gemlock, name, command)
    };
    let spectators = [
        quoted("s1", &format!("watch --headless --json {LOOPBACK}")),
        Process::start(&gemlock, "s2", &format!("watch {message} --headless --json {LOOPBACK}")),
        Process::start(&gemlock, "s3", &format!("broadcast mail.txt --out www --json {LOOPBACK}")),
    ];
    let players = vec![
        host,
        quoted("b", &format!("join --headless --json --out b.replay {options}")),
        Process::peer(&gemlock, "c", &format!("join {message} {options}")),
        Process::peer(&gemlock, "d", &format!("join mail.txt {options}")),
    ];
    assert_agreement(players, 300);
    for spectator in spectators {
        assert_eq!(spectator.wait().exits(0).json()["frames"], 300);
    }
}

#[test]
fn two_matches_are_ambiguous_and_a_message_is_never_written_over() {
    let gemlock = Program::new();
    let [first, second] = ["a", "b"].map(|name| Process::host(&gemlock, name, LOOPBACK).1);
    let both = format!("Yesterday: {first}Today: {second}");
    gemlock.write("both.txt", &both);
    for command in ["join --headless", "watch --headless", "broadcast --out www"] {
        let refusal = |text: &str| gemlock.run(&format!("{command} {LOOPBACK} {text}")).exits(2);
        refusal(&both).prints_error("more than one match");
        refusal("both.txt").prints_error("both.txt: this holds the invites of more than one match");
        refusal(&format!("It is {}. Come!", &first[..90])).prints_error("cut short");
    }

    let note = format!("{first}Onyx is late");
    gemlock.write("note.txt", &note);
    let line = format!("host --headless --invite-file note.txt {LOOPBACK}");
    gemlock.run(&line).exits(2).prints_error("is no invite");
    assert_eq!(gemlock.read("note.txt"), note.as_bytes());
}

#[test]
fn a_lan_host_that_does_not_answer_may_be_behind_its_firewall() {
    let gemlock = Program::new();
    let invite = Process::host(&gemlock, "a", LOOPBACK).1;
    let guest = Process::peer(&gemlock, "b", &format!("join {invite} {LOOPBACK}"));
    guest.wait().exits(2).prints_error("firewall").prints_error("Local Network permission");
}
