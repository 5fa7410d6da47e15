//! Matches with relays: which notices they show, and what happens when a peer moves to another.

use std::net::TcpListener;

use super::*;

/// No peer has a UDP socket, so only the right relay leads to the host.
#[test]
fn invites_and_tickets_outlive_the_hosts_move_to_another_relay() {
    let gemlock = Program::new();
    let (first, first_url) = Process::relay(&gemlock, "first", LOOPBACK);
    // The second is down until the host has chosen the first. Its UDP port is tried too.
    let (_, second_url) = Process::relay(&gemlock, "second", LOOPBACK);
    let second_bind = format!("--bind {}", second_url.strip_prefix("http://").unwrap());
    let options = format!("--relay {first_url},{second_url} --players 3 --frames 450");
    let each = "--relay-only --bot easy";
    let (mut host, copied) = Process::host(&gemlock, "a", &format!("{options} {each}"));
    let [playing, watching] = host.invites();
    assert_eq!(playing, copied.trim());

    let _second = Process::relay(&gemlock, "second", &second_bind);
    drop(first);
    // An invite names the second relay once in its list, and again when the host listens there.
    let mentions = |invite: &str| {
        let digits = invite.trim()["gemlock".len()..].to_uppercase();
        let bytes = data_encoding::BASE32_NOPAD.decode(digits.as_bytes()).unwrap();
        String::from_utf8_lossy(&bytes).matches(&format!("{second_url}/")).count()
    };
    assert_eq!(mentions(&copied), 1);
    host.wait_until("move", |host| {
        std::thread::sleep(Duration::from_millis(500));
        mentions(&host.invites()[0]) == 2
    });

    let join = |name, invite| Process::peer(&gemlock, name, &format!("join {invite} {each}"));
    let (mut b, c) = (join("b", &*copied), join("c", &*copied));
    b.wait_for_frames();
    let spectator = Process::start(&gemlock, "s", &format!("watch {watching} --headless --json"));
    drop(b);
    let hash = &assert_agreement(vec![host, join("b", ""), c], 450)[0]["final_hash"];
    assert_eq!(&spectator.wait().exits(0).json()["final_hash"], hash);
}

#[test]
fn a_guest_who_hides_its_address_calls_no_relay_of_the_hosts_choice_unasked() {
    let gemlock = Program::new();
    let (relay, url) = Process::relay(&gemlock, "relay", LOOPBACK);
    // A host name could resolve to anything, so the guest must treat this relay as the host's own.
    let named = url.replace("127.0.0.1", "localhost");
    let (mut host, invite) = Process::host(&gemlock, "a", &format!("--relay {named} --relay-only"));
    let notice = format!("The relay {named} sees your address.");
    host.wait_for_stderr(&notice);
    let join = |options: &str| {
        Process::peer(&gemlock, "b", &format!("join {invite} --relay-only {options}"))
    };
    let mut guest = join(&format!("--trust-relay {named}"));
    guest.wait_for_stderr(&format!("{notice} The host chose it, and may run it."));
    guest.wait_for_stderr("b is in the lobby");

    drop((guest, host, relay));
    let spy = TcpListener::bind(url.strip_prefix("http://").unwrap()).unwrap();
    for options in ["", "--trust-relay public", "--trust-relay http://localhost:1"] {
        join(options).wait().exits(2).prints_error(&format!("add --trust-relay {named}"));
    }
    spy.set_nonblocking(true).unwrap();
    assert_eq!(spy.accept().unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
}
