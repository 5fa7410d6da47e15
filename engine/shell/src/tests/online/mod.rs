//! The window as a guest of a host on loopback.

mod picks;
mod record;

use std::fs;
use std::time::Instant;

use gemlock_core::{Game, Seat, Setup};
use gemlock_net::lobby::{Event, Order, Stage};
use gemlock_runtime::online::{OnlineRequest, OnlineTarget, PeerOptions};
use gemlock_transport::{Hosting, Online, Relay, RelayServer, Report};

use super::*;

fn on_loopback(name: &str, target: OnlineTarget) -> OnlineRequest {
    let (name, bind) = (Some(name.to_owned()), "127.0.0.1:0".parse().ok());
    OnlineRequest { target, options: PeerOptions { name, bind, ..PeerOptions::default() } }
}

/// Amber's lobby for a duel.
fn host(folder: &Path, relay: Relay) -> Online<SharedTally> {
    let setup = Setup { mode: "knockout".into(), ..SharedTally::setup(2, 100_000) };
    host_setup(folder, setup, relay)
}

fn host_setup<G: Game>(folder: &Path, setup: Setup, relay: Relay) -> Online<G> {
    let target = OnlineTarget::Host(Box::new(Hosting::new(setup, relay)), Vec::new());
    Online::connect(&folder.join("Amber"), on_loopback("Amber", target), |warning| {
        panic!("{warning}")
    })
    .unwrap()
}

/// The route on which Beryl joins a host.
fn route_to<G: Game>(host: &Online<G>) -> Route {
    let mut reports = std::iter::repeat_with(|| host.poll_report());
    let invite = reports.find_map(|report| match report? {
        Report::Hosting(invite) => Some(invite),
        _ => None,
    });
    Route::GoOnline(on_loopback("Beryl", OnlineTarget::Join(invite.unwrap())))
}

/// A duel in which the window is Beryl, and her rival is worked from the test.
struct Duel {
    window: Window,
    rival: Online<SharedTally>,
    _folder: tempfile::TempDir,
}

impl Duel {
    fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let rival = host(folder.path(), Relay::LAN);
        let window = open_at(&folder.path().join("Beryl"), route_to(&rival));
        let mut duel = Self { window, rival, _folder: folder };
        duel.begins();
        duel
    }

    fn begins(&mut self) {
        self.window.sees("Copy the invite");
        self.window.presses(Key::F5);
        self.rival.order(Order::Ready(true));
        self.window.awaits("readiness", |_| self.rival.lobby().table.obstacle().is_none());
        self.rival.order(Order::Start);
        self.window.sees("Seated");
    }

    fn rival_gives_up(&mut self) {
        self.window.awaits("match", |_| self.rival.lobby().stage == Stage::Playing);
        let surrender = SharedTally::surrender().unwrap();
        self.rival.session(|session| session.submit(&surrender)).unwrap().unwrap();
        self.window.sees("Victory");
    }
}

#[test]
fn escape_and_q_ask_before_leaving_and_the_player_can_give_up_there() {
    let Duel { mut window, rival, _folder } = Duel::start();
    [Key::Escape, Key::Q, Key::Q].into_iter().for_each(|key| window.presses(key));
    window.sees("Leave the match?");
    window.presses(Key::Escape);
    assert!(window.has("Seated") && !window.has("Leave the match?"));

    [Key::Escape, Key::Q, Key::Y].into_iter().for_each(|key| window.presses(key));
    window.sees("Host a match");
    window.awaits("result", |_| rival.lobby().stage == Stage::Over);
    let standings = rival.session(|session| session.world().outcome().standings).unwrap();
    assert_eq!((standings[0].seat, standings[1].rank), (Seat(0), 2));
}

#[test]
fn f9_shows_and_hides_what_the_netcode_does() {
    let Duel { mut window, rival: _rival, _folder } = Duel::start();
    assert!(!window.has("Input delay"));
    window.presses(Key::F9);
    ["Ping", "Input delay", "Rollbacks", "Stalls"].into_iter().for_each(|row| window.sees(row));
    window.presses(Key::F9);
    assert!(!window.has("Input delay"));
}

#[test]
fn closing_the_window_asks_the_same_and_a_line_of_chat_does_not_answer() {
    let Duel { mut window, rival, _folder } = Duel::start();
    window.presses(Key::Enter);
    window.is_closed();
    window.presses(Key::Y);
    assert!(window.has("Leave the match?") && !window.has_quit());
    [Key::Escape, Key::Escape].into_iter().for_each(|key| window.presses(key));
    assert!(!window.has("Leave the match?"));

    window.presses_command_q();
    window.clicks("Give up and leave");
    assert!(window.has_quit());
    drop(window);
    let started = Instant::now();
    while rival.lobby().stage != Stage::Over {
        assert!(started.elapsed() < Duration::from_secs(20), "the surrender has not come");
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[test]
fn the_result_has_the_certificate_the_chat_the_rematch_requests_and_the_series() {
    let mut duel = Duel::start();
    duel.rival_gives_up();
    let Duel { window, rival, .. } = &mut duel;
    for text in ["Certified:", "1 win", "0 wins", "0 of 2 want a rematch"] {
        window.sees(text);
    }
    rival.order(Order::Chat("well played".into()));
    window.sees("Amber: well played");

    // The hotkeys of the buttons are typed into the line, and press nothing.
    window.0.get_by_role(egui::Role::TextInput).focus();
    window.0.run_steps(20);
    window.presses(Key::Q);
    window.0.event(egui::Event::Text("quite".into()));
    window.presses(Key::Enter);
    let is_said =
        |report| matches!(report, Report::Lobby(Event::Chat { text, .. }) if text == "quite");
    window.awaits("chat", |_| rival.poll_report().is_some_and(is_said));

    window.clicks("Rematch");
    window.sees("1 of 2 want a rematch");
    assert!(window.has("Victory"));
    rival.order(Order::Rematch);
    duel.begins();
    duel.rival_gives_up();
    duel.window.sees("2 wins");
}

#[test]
fn a_guest_is_told_of_the_relay_before_it_dials_and_can_use_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let loopback = "127.0.0.1:0".parse().unwrap();
    let server = RelayServer::start(loopback, None).unwrap();
    let url = format!("http://{}", server.address());
    let host = host(folder.path(), url.parse().unwrap());
    let mut window = open(folder.path());
    window.awaits("invite", |_| host.lobby().players_invite.is_some());
    let invite = host.lobby().players_invite.unwrap();
    let log = "<Amber> who is up for Gemlock?\n".repeat(200);
    let message = format!("{log}{invite}\nor to watch: {}", invite.for_spectators());

    for page in ["Watch live", "Join a match"] {
        window.clicks(page);
        window.0.event(egui::Event::Paste(message.clone()));
        if page == "Join a match" {
            window.clicks("Join");
        }
        window.sees(&format!("The relay {url} sees your address. The host chose it"));
        if page == "Watch live" {
            window.clicks("Back");
        }
    }
    window.clicks("Use only the relay");
    assert!(host.lobby().links.is_empty());
    window.clicks("Connect");
    window.sees("Copy the invite");
    window.sees(", relayed");
    let lobby = host.lobby();
    assert!(matches!(&lobby.links[..], [link] if !link.is_direct));
    let settings = fs::read_to_string(folder.path().join("settings.toml")).unwrap();
    assert!(settings.contains("relay_only = true"));
}
