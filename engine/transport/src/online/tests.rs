//! What a caller of [`Online`] can see while its thread works.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use gemlock_core::test_games::{SplitTally, TallyRules};
use gemlock_core::{Bot, BotLevel, Game, Mode, Seat, Setup, Standing, State, Step};
use gemlock_net::lobby::{Order, Place, Stage};
use gemlock_net::{End, FinalFrame};

use crate::endpoint::IDLE_TIMEOUT;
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

/// A game in which nothing happens, and which takes longer than the idle timeout to set up once
/// [`IS_SLOW`] is set.
struct Slow;

static IS_SLOW: AtomicBool = AtomicBool::new(false);

#[derive(State)]
struct Nothing {
    zero: u32,
}

impl Game for Slow {
    const NAME: &'static str = "slow";
    const REVISION: u16 = 1;
    const TICK_RATE: u32 = 30;
    const MODES: &'static [Mode] = &[Mode { name: "any", min_players: 2, max_players: 2 }];
    const RULESETS: &'static [(&'static str, &'static str)] = &[("standard", "frames = 1")];

    type Rules = TallyRules;
    type Part = Nothing;
    type Cache = ();
    type Message = ();
    type Held = ();
    type Command = ();
    type Event = ();

    fn new(_: &Setup, _: TallyRules) -> Result<Self, String> {
        if IS_SLOW.load(Ordering::SeqCst) {
            std::thread::sleep(IDLE_TIMEOUT + Duration::from_secs(1));
        }
        Ok(Self)
    }

    fn start(&self) -> Vec<Nothing> {
        vec![Nothing { zero: 0 }]
    }

    fn cache(&self, _: &Nothing) {}

    fn step(&self, _: &mut Nothing, (): &mut (), _: &mut Step<'_, Self>) {}

    fn is_over(&self, _: &Nothing) -> bool {
        false
    }

    fn standings(&self, _: &[Nothing]) -> Vec<Standing> {
        Vec::new()
    }

    fn bot(&self, _: Seat, _: BotLevel, _: u64) -> Option<Box<dyn Bot<Self>>> {
        None
    }
}

#[test]
fn a_guest_passes_a_self_test_that_outlasts_the_idle_timeout() {
    let folder = tempfile::tempdir().unwrap();
    let hosting = Hosting::new(Setup::new::<Slow>("any", 2, 7).unwrap(), Relay::LAN);
    let host = Online::<Slow>::host(participant(folder.path(), "a"), hosting).unwrap();
    spin_until(|| matches!(host.poll_report(), Some(Report::Hosting(_))));

    IS_SLOW.store(true, Ordering::SeqCst);
    let invite = host.lobby().players_invite.unwrap();
    let joined = Instant::now();
    let _guest = Online::<Slow>::join(participant(folder.path(), "b"), invite).unwrap();
    spin_until(|| {
        std::thread::sleep(Duration::from_millis(10));
        matches!(&host.lobby().table.places[1], Place::Taken(guest) if guest.is_tested)
    });
    assert!(joined.elapsed() > IDLE_TIMEOUT, "the self-test was not slow");
}
