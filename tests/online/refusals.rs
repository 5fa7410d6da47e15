//! Each way in which `host` and `join` fail has its own message.

use super::*;

#[test]
fn a_refused_guest_gets_the_reason() {
    let gemlock = Program::new();
    let join =
        |name, invite: &str| Process::peer(&gemlock, name, &format!("join {invite} {LOOPBACK}"));
    let (mut host, invite) =
        Process::host(&gemlock, "a", &format!("--players 2 --wait {LOOPBACK}"));
    let [_, watching] = host.invites();
    join("b", &watching).wait().exits(2).prints_error("a spectator's invite, which gives no seat");
    join("b", &invite[..60]).wait().exits(2).prints_error("cut short or mistyped");
    let twin = gemlock
        .command("join --headless")
        .arg(&invite)
        .env("GEMLOCK_HOME", gemlock.path("a"))
        .output();
    RunOutput::from(twin.unwrap()).exits(2).prints_error("set GEMLOCK_HOME to another folder");

    let guest = join("b", &invite);
    host.wait_for_stderr("b is in the lobby");
    join("c", &invite).wait().exits(2).prints_error("the lobby is full");
    host.send_line("kick 1\nbot 1\nstart");
    guest.wait().exits(2).prints_error("the host has removed you");
    host.wait_for_stderr("The match starts");
    join("c", &invite).wait().exits(2).prints_error("the match has already started");
    host.send_line("quit");
    host.wait().exits(0);
    join("c", &invite).wait().exits(2).prints_error("the host cannot be reached");
}

#[test]
fn an_old_invite_does_not_open_the_hosts_next_lobby() {
    let gemlock = Program::new();
    let (relay, url) = Process::relay(&gemlock, "relay", LOOPBACK);
    let options = format!("--relay {url} --relay-only");
    let (_, old) = Process::host(&gemlock, "a", &options);
    let (mut host, new) = Process::host(&gemlock, "a", &options);
    let join = |invite| Process::peer(&gemlock, "b", &format!("join {invite} --relay-only"));
    join(&old).wait().exits(2).prints_error("the host does not know this invite");

    let mut guest = join(&new);
    guest.wait_for_stderr("b is in the lobby");
    host.send_line("quit");
    guest.wait().exits(2).prints_error("the host has closed the lobby");
    drop(relay);
    join(&new).wait().exits(2).prints_error("the relay cannot be reached");
}

#[test]
fn mistakes_are_named_before_anyone_waits_and_no_file_is_lost() {
    let gemlock = Program::new();
    gemlock.write("notes", "mine");
    gemlock.write("roster", format!("{} Onyx\n", "ab".repeat(32)));
    let taken = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    let bind_taken = format!("host --headless --bind {}", taken.local_addr().unwrap());
    let host = |options| format!("host --headless {LOOPBACK} {options}");
    for (line, message) in [
        ("host --json".into(), "--headless"),
        ("join --headless".into(), "no unfinished match"),
        ("join 127.0.0.1:7777 --headless".into(), "this is no invite"),
        ("host --headless --relay-only".into(), "this is a LAN match"),
        (format!("relay {LOOPBACK} --cert notes --key notes"), "certificate or its key"),
        (bind_taken, "cannot listen on the network"),
        (host("--relay 127.0.0.1"), "expected `public`, or a URL"),
        (host("--players 2 --bots easy,easy"), "2 levels for 1 free seat"),
        (host("--out notes"), "is no replay"),
        (host("--out nowhere/a.replay"), "cannot be written"),
        (host("--invite-file notes"), "is no invite"),
        (host("--roster notes"), "notes: line 1: expected a key"),
        (host("--roster roster"), "own key is not on the roster"),
    ] {
        gemlock.run(&line).exits(2).prints_error(message);
    }
    assert_eq!(gemlock.read("notes"), b"mine");
}
