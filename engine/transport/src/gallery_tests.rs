//! A gallery on loopback, fed by hand, with real spectators.

use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use gemlock_core::replay::{Certificate, Replay};
use gemlock_core::test_games::SplitTally;
use gemlock_core::{Frame, Identity, Input, Key, MatchRecord, Peer, Setup, Simulation};
use gemlock_net::lobby::{Contact, Pass};
use gemlock_net::{End, FinalFrame};
use tokio::runtime::Runtime;

use crate::gallery::{Feed, Gallery, MAX_SPECTATORS};
use crate::mesh::Mesh;
use crate::spectator::{Sighting, spectate};
use crate::{Error, Invite, Relay, SpectateError};
use gemlock_runtime::online::SpectatorFeed;

const PASS: Pass = Pass([5; 16]);
const WATCHDOG: Duration = Duration::from_secs(120);

/// A peer whose match, with a delay of 30 s, is played by the test.
struct Feeder {
    invite: Invite,
    gallery: Arc<Gallery>,
    company: Arc<Mutex<Vec<(Key, Contact)>>>,
    simulation: Simulation<SplitTally>,
    feed: Option<Feed>,
    _runtime: Runtime,
}

impl Feeder {
    fn new(number: u8) -> Self {
        let (identity, runtime) = (Identity::from_secret([number; 32]), crate::runtime().unwrap());
        let (gallery, setup) = (Gallery::new(PASS), SplitTally::setup(2, 100_000));
        let sockets = [([127, 0, 0, 1], 0).into()];
        let mesh = Mesh::open(&identity, &Relay::LAN, PASS, &gallery, &sockets, &[]);
        let mut mesh = runtime.block_on(mesh).unwrap();
        let (contact, company) = (mesh.contact(), Arc::new(Mutex::new(Vec::new())));
        let (served, known) = (gallery.clone(), company.clone());
        runtime.spawn(async move {
            let _mesh = mesh;
            loop {
                served.keep_open(known.lock().unwrap().clone());
                tokio::time::sleep(Duration::from_millis(50)).await;
            }
        });
        let (host, relay) = (identity.key(), Relay::LAN);
        let invite = Invite {
            game: "tally".into(),
            host,
            pass: PASS,
            is_for_spectators: false,
            relay,
            contact,
        };
        let (simulation, feed) = (Simulation::new(&setup).unwrap(), gallery.open(&setup));
        Self { invite, gallery, company, simulation, feed, _runtime: runtime }
    }

    fn knows(&self, other: &Self) {
        self.company.lock().unwrap().push((other.invite.host, other.invite.contact.clone()));
        self.gallery.keep_open(self.company.lock().unwrap().clone());
    }

    fn plays_to(&mut self, frame: u32) {
        for step in self.simulation.world().frame().0..frame {
            let inputs = [Input::command(&(step % 7 + 1)), Input::IDLE];
            let records = &[MatchRecord::SpectatorDelay { seconds: 30 }][..usize::from(step == 0)];
            let reached = *self.simulation.step(&inputs, records);
            assert!(self.feed.as_mut().unwrap().push(&FinalFrame {
                inputs: &inputs,
                records,
                reached
            }));
        }
    }

    fn ends(&mut self) {
        let (last, outcome) = (*self.simulation.checkpoint(), self.simulation.world().outcome());
        let end = End::Agreed { last, outcome, certificate: Certificate::default() };
        Box::new(self.feed.take().unwrap()).finish(&end);
    }
}

/// It takes in nothing while the test does not listen.
struct Watcher {
    /// Bytes, or none and who has paused for a pulse.
    sightings: Receiver<(Vec<u8>, Option<Peer>)>,
    bytes: Vec<u8>,
    paused_by: Option<Peer>,
}

impl Watcher {
    fn new(invite: &Invite) -> Self {
        let (invite, (sender, sightings)) = (invite.for_spectators(), mpsc::sync_channel(0));
        std::thread::spawn(move || {
            watch(&invite, |sighting| match sighting {
                Sighting::Bytes(bytes) => sender.send((bytes.to_vec(), None)).is_ok(),
                Sighting::Pulse => sender.send((Vec::new(), None)).is_ok(),
                Sighting::Paused(peer) => sender.send((Vec::new(), Some(peer))).is_ok(),
                Sighting::Searching => true,
            })
        });
        Self { sightings, bytes: Vec::new(), paused_by: None }
    }

    fn hears(&mut self) -> Option<Replay> {
        let (bytes, paused_by) = self.sightings.recv_timeout(WATCHDOG).expect("a test has hung");
        self.bytes.extend(bytes);
        self.paused_by = paused_by;
        Replay::from_bytes(self.bytes.clone()).ok()
    }

    fn reaches(&mut self, frame: u32) -> Replay {
        std::iter::repeat_with(|| self.hears())
            .flatten()
            .find(|replay| replay.frames().0 >= frame)
            .unwrap()
    }
}

fn watch(invite: &Invite, hear: impl FnMut(Sighting<'_>) -> bool) -> Result<(), Error> {
    spectate(invite, Some(([127, 0, 0, 1], 0).into()), hear)
}

#[test]
fn a_spectator_with_a_delay_of_30_s_never_receives_a_newer_frame() {
    let mut feeder = Feeder::new(1);
    let mut watcher = Watcher::new(&feeder.invite);
    for (played, public) in [(899, 0), (930, 30), (2015, 1110)] {
        feeder.plays_to(played);
        watcher.reaches(public);
        // However long the match stands still.
        (0..2).for_each(|_| assert_eq!(watcher.hears().unwrap().frames(), Frame(public)));
    }
    assert_eq!(Watcher::new(&feeder.invite).reaches(0).frames(), Frame(1110));
    feeder.ends();
    assert!(watcher.reaches(2015).is_complete());
}

#[test]
fn a_delayed_spectator_is_told_of_a_pause_and_gets_no_frame_with_it() {
    let mut feeder = Feeder::new(1);
    feeder.plays_to(1500);
    let mut watcher = Watcher::new(&feeder.invite);
    watcher.reaches(600);
    for paused_by in [Some(Peer(1)), None] {
        feeder.gallery.set_pause(paused_by);
        while watcher.paused_by != paused_by {
            assert_eq!(watcher.hears().unwrap().frames(), Frame(600));
        }
    }
    feeder.gallery.set_pause(Some(Peer::REFEREE));
    let mut latecomer = Watcher::new(&feeder.invite);
    assert!(latecomer.hears().is_none());
    assert_eq!(latecomer.paused_by, Some(Peer::REFEREE));
}

#[test]
fn a_spectator_who_missed_the_end_gets_it_from_a_peer_that_is_in_a_rematch() {
    let [mut first, mut second] = [1, 2].map(Feeder::new);
    first.knows(&second);
    first.plays_to(1500);
    let mut watcher = Watcher::new(&first.invite);
    watcher.reaches(600);
    second.plays_to(1800);
    second.ends();
    let rematch = Setup { match_id: [9; 16], ..SplitTally::setup(2, 100_000) };
    second.feed = second.gallery.open(&rematch);
    drop(first);
    assert!(watcher.reaches(1800).is_complete());
    assert_eq!(Watcher::new(&second.invite).reaches(0).setup().match_id, [9; 16]);
}

#[test]
fn another_peer_goes_on_where_the_feeder_has_vanished() {
    let [mut first, mut second] = [1, 2].map(Feeder::new);
    first.knows(&second);
    first.plays_to(1500);
    second.plays_to(1200);
    let mut watcher = Watcher::new(&first.invite);
    watcher.reaches(600);
    drop(first);
    second.plays_to(1800);
    assert_eq!(watcher.reaches(601).frames(), Frame(900));
    second.ends();
    let verdict =
        gemlock_core::replay::verify::<SplitTally>(&watcher.reaches(1800), |_| ()).unwrap();
    assert_eq!((verdict.mismatch, &verdict.last), (None, second.simulation.checkpoint()));
}

#[test]
fn a_full_peer_sends_a_spectator_on_and_frozen_ones_stop_nothing() {
    let [mut first, mut second] = [1, 2].map(Feeder::new);
    let mut frozen: Vec<_> = (0..MAX_SPECTATORS).map(|_| Watcher::new(&first.invite)).collect();
    frozen.iter_mut().for_each(|watcher| drop(watcher.reaches(0)));
    first.knows(&second);
    first.plays_to(90_000);
    second.plays_to(930);
    assert_eq!(Watcher::new(&first.invite).reaches(1).frames(), Frame(30));
}

#[test]
fn another_pass_is_refused() {
    let feeder = Feeder::new(1);
    let wrong = Invite { pass: Pass([6; 16]), ..feeder.invite.clone() };
    let refused = watch(&wrong, |sighting| panic!("{sighting:?}"));
    assert!(matches!(refused, Err(Error::Spectate(SpectateError::WrongInvite))));
}
