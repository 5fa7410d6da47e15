//! What the log file says about an online match.

use super::*;

#[test]
fn the_log_tells_of_a_match_without_its_invite_addresses_keys_or_chat() {
    let gemlock = Program::new();
    let options = format!("--bot easy {LOOPBACK}");
    let (mut host, invite) =
        Process::host(&gemlock, "a", &format!("--players 2 --frames 30 --wait {options}"));
    let mut guest = Process::peer(&gemlock, "b", &format!("join invite {options}"));
    guest.send_until("chat a private word", "a private word");
    host.wait_for_stderr("a private word");
    host.send_until("start", "The match starts");
    assert_agreement(vec![host, guest], 30);

    for name in ["a", "b"] {
        let read = |file| String::from_utf8(gemlock.read(&format!("{name}/{file}"))).unwrap();
        let (log, secret_key) = (read("gemlock.log"), read("identity"));
        for event in ["started", "connection opened", "online match", "is_certified=true"] {
            assert!(log.contains(event), "{event} is missing from {log}");
        }
        for secret in [invite.trim(), secret_key.trim(), "127.0.0.1", "a private word", "<hidden>"]
        {
            assert!(!log.contains(secret), "{secret} is in {log}");
        }
    }
}
