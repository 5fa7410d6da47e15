//! What a caller of [`Online`] can see while its thread works.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;
use std::time::{Duration, Instant};

use gemlock_core::Setup;
use gemlock_core::test_games::SplitTally;
use gemlock_net::lobby::{Order, Stage};
use gemlock_net::{End, FinalFrame};

use crate::{Home, Hosting, LobbyView, Online, Participant, Recorder, Relay, Report};

pub(crate) const LOOPBACK: SocketAddr =
    SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST), 0);

struct Unrecorded;

impl Recorder for Unrecorded {
    fn start(&mut self, _: &Setup) -> Result<(), String> {
        Ok(())
    }

    fn push(&mut self, _: &FinalFrame<'_>) -> Result<(), String> {
        Ok(())
    }

    fn finish(&mut self, _: &End) -> Result<Option<std::path::PathBuf>, String> {
        Ok(None)
    }
}

pub(crate) fn participant(folder: &Path, name: &str) -> Participant {
    let home = Home::open(&folder.join(name)).unwrap();
    let me = Participant::new(home, name.into(), Box::new(Unrecorded));
    Participant { bind: Some(LOOPBACK), ..me }
}

/// Polls without sleeping, to catch a state that lasts only microseconds.
#[track_caller]
fn spin_until(mut is_done: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_done() {
        assert!(started.elapsed() < Duration::from_secs(120), "a test has hung");
    }
}

/// The seats at the table, and those in the plan.
fn seats(lobby: &LobbyView) -> (usize, usize) {
    (lobby.table.places.len(), lobby.plan.as_ref().map_or(0, |plan| plan.0.players.len()))
}

fn host(folder: &Path, setup: Setup) -> Online<SplitTally> {
    Online::host(participant(folder, "a"), Hosting::new(setup, Relay::LAN)).unwrap()
}

#[test]
fn a_hosts_lobby_is_open_before_its_invite_is_reported_and_is_never_seen_in_part() {
    let folder = tempfile::tempdir().unwrap();
    for _ in 0..10 {
        let host = host(folder.path(), SplitTally::setup(2, 9));
        spin_until(|| {
            let is_hosting = matches!(host.poll_report(), Some(Report::Hosting(_)));
            let lobby = host.lobby();
            let seen = (lobby.stage, seats(&lobby), lobby.players_invite.is_some());
            let is_blank = !is_hosting && seen == (Stage::Knocking, (0, 0), false);
            assert!(is_blank || seen == (Stage::Open, (2, 2), true), "{seen:?}");
            is_hosting
        });

        let options = host.lobby().plan.unwrap().1;
        host.order(Order::Configure(Box::new(SplitTally::setup(3, 9)), options));
        spin_until(|| {
            let (at_table, in_plan) = seats(&host.lobby());
            assert_eq!(at_table, in_plan);
            at_table == 3
        });
    }
}

#[test]
fn a_match_has_its_session_as_soon_as_the_lobby_shows_it() {
    let folder = tempfile::tempdir().unwrap();
    for _ in 0..10 {
        let host = host(folder.path(), SplitTally::setup(1, 900));
        host.order(Order::Ready(true));
        host.order(Order::Start);
        spin_until(|| host.lobby().stage == Stage::Playing);
        assert!(host.session(|_| ()).is_some());
    }
}
