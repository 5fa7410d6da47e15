//! The viewer on files that grow, and on a broadcast.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::PathBuf;

use gemlock_core::broadcast::{FeedStatus, File, Publisher};
use gemlock_core::replay::Replay;
use gemlock_core::test_games::recorded;
use gemlock_core::{Frame, Peer};
use gemlock_runtime::{Access, Storage};
use gemlock_store::Disk;

use super::*;

#[test]
fn where_nothing_can_be_dropped_a_replay_is_pasted_as_file_managers_copy_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("Zoë's #1.replay");
    fs::write(&path, replay().bytes()).unwrap();
    let (plain, url) = (path.display(), url::Url::from_file_path(&path).unwrap());
    for pasted in [format!("{plain}"), format!("\"{plain}\""), format!("{url}\r\n")] {
        let mut window = open(folder.path());
        window.0.state_mut().context.takes_dropped_files = false;
        window.clicks("Replays");
        assert!(window.has("Copy any replay") && !window.has("Drop"));
        window.0.get_by_role(egui::Role::TextInput).focus();
        window.0.step();
        window.0.event(egui::Event::Paste(pasted));
        window.presses(Key::Enter);
        window.sees("Verified, not signed");
    }
}

#[test]
fn a_replay_that_grows_is_followed_and_flaws_are_named() {
    let (folder, whole) = (tempfile::tempdir().unwrap(), replay());
    let (folder, mut window) = (folder.path(), open(folder.path()));
    let (start, rest) = whole.bytes().split_at(whole.size_through(Frame(600)) + 5);
    window.is_dropped_on(start);
    window.sees("cut short");
    let mut file = fs::File::options().append(true).open(folder.join("dropped")).unwrap();
    file.write_all(&rest[..rest.len() / 2]).unwrap();
    window.sees("Live, verified so far");
    file.write_all(&rest[rest.len() / 2..]).unwrap();
    window.sees("Verified, not signed");

    window.is_dropped_on(&[start, &[7; 400]].concat());
    window.sees("Damaged");
    window.is_dropped_on(b"a letter");
    window.sees("not a Gemlock replay");
}

/// Serves a folder on loopback, and returns its URL.
fn serve(folder: PathBuf) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let path = head.first().and_then(|line| line.split(" /").nth(1)?.split(' ').next());
            let body = fs::read(folder.join(path.unwrap_or_default())).unwrap_or_default();
            let head = format!("HTTP/1.0 200 OK\r\nContent-Length: {}\r\n\r\n", body.len());
            let _ = stream.write_all(&[head.into_bytes(), body].concat());
        }
    });
    url
}

#[test]
fn a_broadcast_is_live_once_it_beats_names_who_pauses_and_is_not_live_once_stopped() {
    let (folder, mut publisher) = (tempfile::tempdir().unwrap(), Publisher::default());
    let (www, mut setup) = (folder.path().join("www"), SharedTally::setup(3, 9000));
    let write = |file: File| Disk.replace(&www.join(file.name), &file.bytes, Access::Shared);
    setup.players[1].name = "Jade\u{202e}".into();
    let mut bytes = recorded::<SharedTally>(&setup, 60, &[]);
    bytes.pop();
    publisher.publish(&Replay::from_bytes(bytes).unwrap(), 0, write).unwrap();

    let mut window = open(folder.path());
    window.clicks("Watch live");
    window.0.event(egui::Event::Text(serve(www.clone())));
    window.clicks("Watch");
    window.sees("Checking whether the match is live");
    assert!(!window.has("Live"));

    let publisher = std::cell::RefCell::new(publisher);
    window.awaits("pause", |window| {
        publisher.borrow_mut().heartbeat(&FeedStatus::Paused(Peer(1)), write).unwrap();
        window.has(r"Paused by Jade\u{202e}")
    });
    assert!(window.has("Live, verified so far"));

    publisher.into_inner().stop(write).unwrap();
    window.sees("Not live: the broadcast has stopped");
    assert!(window.has("Not live, verified so far") && !window.has("Live"));
}
