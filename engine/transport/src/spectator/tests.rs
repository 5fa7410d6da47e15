//! A spectator server on loopback, with frames from the test and real spectators.

use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use gemlock_core::replay::{Certificate, Replay};
use gemlock_core::test_games::SplitTally;
use gemlock_core::{Frame, Input, Key, MatchRecord, Peer, Setup, Simulation};
use gemlock_net::lobby::{Contact, Pass};
use gemlock_net::{End, FinalFrame};
use gemlock_runtime::online::SpectatorFeed;
use tokio::runtime::Runtime;

use super::server::MAX_SPECTATORS;
use super::{SpectatorEvent, SpectatorServer, spectate};
use crate::mesh::tests::{PASS, mesh};
use crate::online::tests::LOOPBACK;
use crate::{Error, Invite, Relay, SpectateError};

const WATCHDOG: Duration = Duration::from_secs(120);

/// A peer whose match, with a delay of 30 s, is played by the test.
struct TestPeer {
    invite: Invite,
    server: Arc<SpectatorServer>,
    other_servers: Arc<Mutex<Vec<(Key, Contact)>>>,
    simulation: Simulation<SplitTally>,
    feed: Option<Box<dyn SpectatorFeed>>,
    _runtime: Runtime,
}

impl TestPeer {
    fn new(number: u8) -> Self {
        let runtime = crate::runtime().unwrap();
        let (server, setup) = (SpectatorServer::new(PASS), SplitTally::setup(2, 100_000));
        let (mesh, host, contact) = runtime.block_on(mesh(number, &server));
        let other_servers = Arc::new(Mutex::new(Vec::new()));
        let (served, known) = (server.clone(), other_servers.clone());
        runtime.spawn(async move {
            let _mesh = mesh;
            loop {
                served.keep_alive(known.lock().unwrap().clone());
                tokio::time::sleep(Duration::from_millis(50)).await;
            }
        });
        let invite = Invite { contact, ..Invite::new("tally", host, PASS, Relay::LAN) };
        let (simulation, feed) = (Simulation::new(&setup).unwrap(), server.open(&setup));
        Self { invite, server, other_servers, simulation, feed, _runtime: runtime }
    }

    fn announce(&self, other: &Self) {
        self.other_servers.lock().unwrap().push((other.invite.host, other.invite.contact.clone()));
        self.server.keep_alive(self.other_servers.lock().unwrap().clone());
    }

    fn play_to(&mut self, frame: u32) {
        for step in self.simulation.world().frame().0..frame {
            let inputs = [Input::command(&(step % 7 + 1)), Input::IDLE];
            let records = &[MatchRecord::SpectatorDelay { seconds: 30 }][..usize::from(step == 0)];
            let reached = *self.simulation.step(&inputs, records);
            let frame = FinalFrame { inputs: &inputs, records, reached };
            assert!(self.feed.as_mut().unwrap().push(&frame));
        }
    }

    fn end_match(&mut self) {
        let (last, outcome) = (*self.simulation.checkpoint(), self.simulation.world().outcome());
        let end = End::Agreed { last, outcome, certificate: Certificate::default() };
        self.feed.take().unwrap().finish(&end);
    }
}

/// A spectator that reads only while the test receives from it.
struct TestSpectator {
    /// New bytes, or for a heartbeat no bytes and the peer that has paused.
    events: Receiver<(Vec<u8>, Option<Peer>)>,
    bytes: Vec<u8>,
    paused_by: Option<Peer>,
}

impl TestSpectator {
    fn new(invite: &Invite) -> Self {
        let (invite, (sender, events)) = (invite.for_spectators(), mpsc::sync_channel(0));
        std::thread::spawn(move || {
            spectate(&invite, Some(LOOPBACK), |event| match event {
                SpectatorEvent::Bytes(bytes) => sender.send((bytes.to_vec(), None)).is_ok(),
                SpectatorEvent::Heartbeat => sender.send((Vec::new(), None)).is_ok(),
                SpectatorEvent::Paused(by) => sender.send((Vec::new(), Some(by))).is_ok(),
                SpectatorEvent::Searching => true,
            })
        });
        Self { events, bytes: Vec::new(), paused_by: None }
    }

    fn receive(&mut self) -> Option<Replay> {
        let (bytes, paused_by) = self.events.recv_timeout(WATCHDOG).expect("a test has hung");
        self.bytes.extend(bytes);
        self.paused_by = paused_by;
        Replay::from_bytes(self.bytes.clone()).ok()
    }

    fn receive_until(&mut self, frame: u32) -> Replay {
        let mut replays = std::iter::repeat_with(|| self.receive()).flatten();
        replays.find(|replay| replay.frames().0 >= frame).unwrap()
    }
}

#[test]
fn a_spectator_with_a_delay_of_30_s_never_receives_a_newer_frame() {
    let mut peer = TestPeer::new(1);
    let mut spectator = TestSpectator::new(&peer.invite);
    for (played, public) in [(899, 0), (930, 30), (2015, 1110)] {
        peer.play_to(played);
        spectator.receive_until(public);
        // The delay holds however long the match stands still.
        (0..2).for_each(|_| assert_eq!(spectator.receive().unwrap().frames(), Frame(public)));
    }
    assert_eq!(TestSpectator::new(&peer.invite).receive_until(0).frames(), Frame(1110));
    peer.end_match();
    assert!(spectator.receive_until(2015).is_complete());
}

#[test]
fn a_delayed_spectator_is_told_of_a_pause_and_gets_no_frame_with_it() {
    let mut peer = TestPeer::new(1);
    peer.play_to(1500);
    let mut spectator = TestSpectator::new(&peer.invite);
    spectator.receive_until(600);
    for paused_by in [Some(Peer(1)), None] {
        peer.server.set_pause(paused_by);
        while spectator.paused_by != paused_by {
            assert_eq!(spectator.receive().unwrap().frames(), Frame(600));
        }
    }
    peer.server.set_pause(Some(Peer::REFEREE));
    let mut latecomer = TestSpectator::new(&peer.invite);
    assert!(latecomer.receive().is_none());
    assert_eq!(latecomer.paused_by, Some(Peer::REFEREE));
}

#[test]
fn a_spectator_who_missed_the_end_gets_it_from_a_peer_that_is_in_a_rematch() {
    let [mut first, mut second] = [1, 2].map(TestPeer::new);
    first.announce(&second);
    first.play_to(1500);
    let mut spectator = TestSpectator::new(&first.invite);
    spectator.receive_until(600);
    second.play_to(1800);
    second.end_match();
    let rematch = Setup { match_id: [9; 16], ..SplitTally::setup(2, 100_000) };
    second.feed = second.server.open(&rematch);
    drop(first);
    assert!(spectator.receive_until(1800).is_complete());
    assert_eq!(TestSpectator::new(&second.invite).receive_until(0).setup().match_id, [9; 16]);
}

#[test]
fn another_peer_takes_over_from_a_server_that_has_vanished() {
    let [mut first, mut second] = [1, 2].map(TestPeer::new);
    first.announce(&second);
    first.play_to(1500);
    second.play_to(1200);
    let mut spectator = TestSpectator::new(&first.invite);
    spectator.receive_until(600);
    drop(first);
    second.play_to(1800);
    assert_eq!(spectator.receive_until(601).frames(), Frame(900));
    second.end_match();
    let verdict =
        gemlock_core::replay::verify::<SplitTally>(&spectator.receive_until(1800), |_| ()).unwrap();
    assert_eq!((verdict.mismatch, &verdict.last), (None, second.simulation.checkpoint()));
}

#[test]
fn a_full_peer_sends_a_spectator_on_and_frozen_ones_stop_nothing() {
    let [mut first, mut second] = [1, 2].map(TestPeer::new);
    let mut frozen: Vec<_> =
        (0..MAX_SPECTATORS).map(|_| TestSpectator::new(&first.invite)).collect();
    frozen.iter_mut().for_each(|spectator| drop(spectator.receive_until(0)));
    first.announce(&second);
    first.play_to(90_000);
    second.play_to(930);
    assert_eq!(TestSpectator::new(&first.invite).receive_until(1).frames(), Frame(30));
}

#[test]
fn another_pass_is_refused() {
    let peer = TestPeer::new(1);
    let wrong = Invite { pass: Pass([6; 16]), ..peer.invite.clone() };
    let refused = spectate(&wrong, Some(LOOPBACK), |event| panic!("{event:?}"));
    assert!(matches!(refused, Err(Error::Spectate(SpectateError::WrongInvite))));
}
