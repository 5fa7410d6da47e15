//! The viewer.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use gemlock_core::Peer;
use gemlock_core::broadcast::{FeedStatus, File, Publisher};
use gemlock_core::replay::{Playback, Replay};
use gemlock_core::test_games::recorded;

use super::*;

/// Five minutes of three bots.
fn replay() -> Replay {
    Replay::from_bytes(recorded::<SharedTally>(&SharedTally::setup(3, 9000), 9000, &[])).unwrap()
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        fs::read(&self.0).map_err(|error| error.to_string())
    }
}

impl Window {
    fn is_dropped_on(&mut self, folder: &Path, bytes: &[u8]) {
        fs::write(folder.join("dropped"), bytes).unwrap();
        self.0.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(folder.join("dropped"))));
        self.0.run_steps(2);
    }

    /// It stands at frame 0 of [`replay`].
    fn watching(folder: &Path) -> Self {
        let mut window = Self::open(folder);
        window.is_dropped_on(folder, replay().bytes());
        window.sees("Verified, not signed");
        [Key::Space, Key::Home].into_iter().for_each(|key| window.presses(key));
        window
    }

    fn frames_after<const N: usize>(&mut self, keys: [Key; N]) -> [u32; N] {
        keys.map(|key| {
            self.presses(key);
            FRAME.get()
        })
    }
}

#[test]
fn a_dropped_replay_is_stepped_skipped_reversed_and_shows_each_frames_hash() {
    let (folder, replay) = (tempfile::tempdir().unwrap(), replay());
    let mut window = Window::watching(folder.path());
    let keys = [Key::Comma, Key::Period, Key::L, Key::Comma, Key::End, Key::Period, Key::J];
    assert_eq!(window.frames_after(keys), [0, 1, 301, 300, 9000, 9000, 8700]);
    window.clicks("Timeline");
    assert_eq!(FRAME.get(), 4500);
    let mut straight = Playback::<SharedTally>::new(&replay).unwrap();
    straight.advance_to(Frame(4500));
    assert!(window.has(&straight.checkpoint().hash.to_string()[..16]));

    (0..9).for_each(|_| window.presses(Key::Equals));
    assert!(window.has("64×"));
    window.presses(Key::R);
    assert!((1..4500).contains(&FRAME.get()));
    window.awaits("start", |_| FRAME.get() == 0);
}

#[test]
fn where_nothing_can_be_dropped_a_replay_is_pasted_as_file_managers_copy_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("Zoë's #1.replay");
    fs::write(&path, replay().bytes()).unwrap();
    let (plain, url) = (path.display(), url::Url::from_file_path(&path).unwrap());
    for pasted in [format!("{plain}"), format!("\"{plain}\""), format!("{url}\r\n")] {
        let mut window = Window::open(folder.path());
        window.0.state_mut().desk.takes_dropped_files = false;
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
fn events_are_jumped_to_and_listed_and_a_hidden_result_stays_hidden() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::watching(folder.path());
    let [first, second, back] =
        window.frames_after([Key::CloseBracket, Key::CloseBracket, Key::OpenBracket]);
    assert!(0 < first && first < second && back == first);
    window.clicks("Build orders");
    assert!(window.has("A hundred") && window.has("/ 5:00"));
    window.clicks("Hundreds");
    assert_eq!(window.frames_after([Key::CloseBracket, Key::Escape]), [first; 2]);

    window.clicks("No spoilers");
    let mut window = Window::open(folder.path());
    window.is_dropped_on(folder.path(), replay().bytes());
    [Key::Space, Key::B].into_iter().for_each(|key| window.presses(key));
    window.sees("Verified");
    assert!(!window.has("A hundred") && !window.has("5:00"));
    window.presses(Key::End);
    window.sees("A hundred");
}

#[test]
fn taking_over_a_seat_makes_a_new_replay_that_verifies() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, mut window) = (folder.path(), Window::watching(folder.path()));
    assert_eq!(window.frames_after([Key::End, Key::J, Key::Period]), [9000, 8700, 8701]);
    ["Take over", "Take seat 2"].into_iter().for_each(|label| window.clicks(label));
    window.sees("Paused");
    window.presses(Key::P);
    window.sees("Seated");
    [Key::A, Key::Equals, Key::Equals, Key::Equals].into_iter().for_each(|key| window.presses(key));
    window.sees("Rematch");

    let (old, new) = (replay(), ReplayFile::open(&files(folder, "replay")[0]).unwrap());
    score(new.path());
    let sums = |replay: &Replay, frame| {
        let mut playback = Playback::<SharedTally>::new(replay).unwrap();
        playback.advance_to(Frame(frame));
        playback.world().parts()[0].sums
    };
    let (then, now) = (sums(&old, 8701), sums(new.replay(), 9000));
    assert!(sums(new.replay(), 8701) == then && now[2] == then[2] + 7 && now[0] > then[0]);
    assert_eq!(new.replay().resumed_at(), Some(Frame(8701)));
    assert!(!folder.join("scores.toml").exists());
}

#[test]
fn a_replay_that_grows_is_followed_and_flaws_are_named() {
    let (folder, whole) = (tempfile::tempdir().unwrap(), replay());
    let (folder, mut window) = (folder.path(), Window::open(folder.path()));
    let (start, rest) = whole.bytes().split_at(whole.size_through(Frame(600)) + 5);
    window.is_dropped_on(folder, start);
    window.sees("cut short");
    let mut file = fs::File::options().append(true).open(folder.join("dropped")).unwrap();
    file.write_all(&rest[..rest.len() / 2]).unwrap();
    window.sees("Live, verified so far");
    file.write_all(&rest[rest.len() / 2..]).unwrap();
    window.sees("Verified, not signed");

    window.is_dropped_on(folder, &[start, &[7; 400]].concat());
    window.sees("Damaged");
    window.is_dropped_on(folder, b"a letter");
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
    let write = |file: File| gemlock_text::replace(&www.join(file.name), &file.bytes);
    setup.players[1].name = "Jade\u{202e}".into();
    let mut bytes = recorded::<SharedTally>(&setup, 60, &[]);
    bytes.pop();
    publisher.publish(&Replay::from_bytes(bytes).unwrap(), 0, write).unwrap();

    let mut window = Window::open(folder.path());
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
