//! The lobby of a game with teams and picks.

use gemlock_core::test_games::Squads;
use gemlock_core::{Seat, Setup, Wish};
use gemlock_net::lobby::Order;
use gemlock_renderer::{Layer, Rect};
use gemlock_transport::Relay;
use gemlock_viewer::{Action, Controls, Presented, Showing, SimpleView};

use super::*;

struct Blank;

impl SimpleView for Blank {
    type Game = Squads;

    const TITLE: &'static str = "Squads";
    const ACTIONS: &'static [Action] = &[];

    fn new(_: &Setup, _: Option<Seat>) -> Self {
        Self
    }

    fn visible(&self, _: &Showing<'_, Squads>) -> Rect {
        Rect::new(0.0, 0.0, 1.0, 1.0)
    }

    fn draw(&mut self, _: &Showing<'_, Squads>, _: &mut Layer<'_>) {}

    fn control(&mut self, _: &Showing<'_, Squads>, _: &mut Controls<'_, Squads>) {}
}

#[test]
fn a_guest_who_is_ready_keeps_the_team_that_was_shown_and_waits_for_the_host() {
    let folder = tempfile::tempdir().unwrap();
    let setup = Setup::new::<Squads>("teams", 2, 1).unwrap();
    let host = host_setup::<Squads>(folder.path(), setup, Relay::LAN);
    let platform = desktop(folder.path().join("Beryl"));
    let mut window =
        Window::open_with::<Presented<Blank>, DesktopConnector>(platform, route_to(&host), idle);
    window.sees("Blue · Archer");
    window.presses(Key::F5);
    window.sees("Waiting for the host to start");

    host.order(Order::Pick(Wish::default().with_team("blue")));
    window.sees("Everyone is in the same team");
    assert!(window.has("Blue · Archer"));
}

#[test]
fn a_host_gets_even_teams_the_notes_of_the_mode_and_the_last_pick() {
    let folder = tempfile::tempdir().unwrap();
    let settings = folder.path().join("settings.toml");
    fs::write(&settings, "[picks.race]\nrunner = 'Wolf'").unwrap();
    let hosting = Hosting::new(Setup::new::<Race>("sprint", 5, 0).unwrap(), Relay::LAN);
    let target = OnlineTarget::Host(Box::new(hosting), Vec::new());
    let (platform, route) =
        (desktop(folder.path().to_owned()), Route::GoOnline(on_loopback("Amber", target)));
    let mut window = Window::open_with::<RaceInterface, DesktopConnector>(platform, route, idle);
    window.sees("Never tires.");
    assert!(!window.has("It rains."));

    window.clicks("Relay");
    ["It rains.", "Red · Wolf"].into_iter().for_each(|text| window.sees(text));
    assert_eq!(window.0.get_all_by_label_contains("Open seat").count(), 5);
    assert!(window.0.query_by_label("5").is_none());
    window.clicks("Fox\nCuts corners.");
    window.sees("Red · Fox");
    assert!(fs::read_to_string(settings).unwrap().contains("runner = \"fox\""));
}
