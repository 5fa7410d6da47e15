//! Two peers host, join and play in simulated time, with no socket, thread or file.

use std::cell::RefCell;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bytes::Bytes;
use gemlock_core::test_games::SharedTally;
use gemlock_core::{BotLevel, Game, Identity, Key, Peer, Setup};
use gemlock_net::lobby::{Contact, Link, Order, Pass, Stage};
use gemlock_net::{End, FinalFrame};

use super::*;
use crate::lock;

#[derive(Default)]
struct Inbox {
    events: Vec<NetworkEvent>,
    datagrams: Vec<(Key, Bytes)>,
}

/// One end of a perfect link.
struct Cable<'a> {
    key: Key,
    own: &'a RefCell<Inbox>,
    other: &'a RefCell<Inbox>,
}

impl Network for Cable<'_> {
    fn set_members(&mut self, _: &mut dyn Iterator<Item = (Key, Option<&Contact>)>) {}
    fn send_message(&mut self, _: Key, message: Vec<u8>) {
        self.other.borrow_mut().events.push(NetworkEvent::Message(self.key, message));
    }
    fn send_transfer(&mut self, _: Key, transfer: Vec<u8>) {
        self.other.borrow_mut().events.push(NetworkEvent::Transfer(self.key, transfer));
    }
    fn send_datagrams(&mut self, _: Key, datagrams: &[Bytes]) {
        self.other.borrow_mut().datagrams.extend(datagrams.iter().map(|it| (self.key, it.clone())));
    }
    fn take_datagrams(&mut self) -> Vec<(Key, Bytes)> {
        std::mem::take(&mut self.own.borrow_mut().datagrams)
    }
    fn links(&self) -> Vec<Link> {
        let other = keys().into_iter().filter(|key| *key != self.key);
        other.map(|key| Link { key, round_trip_ms: 1, is_direct: true }).collect()
    }
    fn contact(&mut self) -> Contact {
        Contact::default()
    }
    fn sockets(&self) -> Vec<SocketAddr> {
        Vec::new()
    }
    fn lacks_relay(&self) -> bool {
        false
    }
    fn is_throttled(&self) -> bool {
        false
    }
    fn serve_match(&mut self, _: &Setup) -> Option<Box<dyn SpectatorFeed>> {
        None
    }
    fn keep_spectators(&mut self, _: Vec<(Key, Contact)>) {}
    fn announce_pause(&mut self, _: Option<Peer>) {}
    fn spectators(&self) -> usize {
        0
    }
}

/// Notes what a peer persists, and checks that its session is not locked meanwhile.
#[derive(Clone)]
struct Journal(Arc<Mutex<Vec<&'static str>>>, Arc<PeerState<SharedTally>>);

impl Journal {
    fn note(&self, entry: &'static str) {
        assert!(self.1.session.try_lock().is_ok(), "{entry} was written under the session's lock");
        lock(&self.0).push(entry);
    }
}

impl TicketStore for Journal {
    fn save_ticket(&self, _: &Ticket) -> Result<(), OnlineError> {
        self.note("ticket");
        Ok(())
    }
    fn discard_ticket(&self) {
        self.note("no ticket");
    }
    fn mark_finished(&self, _: &Setup) {
        self.note("finished");
    }
    fn has_finished(&self, _: &Setup) -> bool {
        false
    }
}

impl Recorder for Journal {
    fn start(&mut self, _: &Setup) -> Result<(), String> {
        Ok(())
    }
    fn push(&mut self, _: &FinalFrame<'_>) -> Result<(), String> {
        self.note("frame");
        Ok(())
    }
    fn finish(&mut self, _: &End) -> Result<Option<PathBuf>, String> {
        self.note("footer");
        Ok(None)
    }
}

fn identity(index: usize) -> Identity {
    Identity::from_secret([index as u8 + 1; 32])
}

fn keys() -> [Key; 2] {
    [0, 1].map(|index| identity(index).key())
}

fn peer(index: usize, role: Role) -> (OnlinePeer<SharedTally>, Journal) {
    let invite = Invite::new(SharedTally::NAME, keys()[0], Pass([3; 16]), Relay::LAN);
    let state = Arc::new(PeerState::new(keys()[index], &invite));
    let journal = Journal(Arc::default(), state.clone());
    let config = PeerConfig {
        identity: identity(index),
        name: ["Amber", "Beryl"][index].into(),
        invite,
        bot: Some(BotLevel::Normal),
        claims_manually: false,
        input_delay: gemlock_net::InputDelay::Auto,
        entropy: [index as u8; 32],
        tickets: Box::new(journal.clone()),
        recorder: Box::new(journal.clone()),
    };
    (OnlinePeer::new(config, role, state).unwrap(), journal)
}

#[test]
fn two_peers_reach_a_certified_result_and_persist_it_with_the_session_unlocked() {
    let hosting = Hosting::new(SharedTally::setup(2, 300), Relay::LAN);
    let mut peers = [peer(0, Role::Host(Box::new(hosting))), peer(1, Role::Guest(None))];
    let inboxes = [1, 0].map(|other| {
        RefCell::new(Inbox {
            events: vec![NetworkEvent::Connected(keys()[other])],
            datagrams: vec![],
        })
    });
    let mut results = Vec::new();
    for now in (0..30_000).step_by(5).map(Duration::from_millis) {
        for (index, (peer, Journal(_, state))) in peers.iter_mut().enumerate() {
            let mut cable =
                Cable { key: keys()[index], own: &inboxes[index], other: &inboxes[1 - index] };
            if now.is_zero() {
                peer.start(&mut cable);
            }
            for event in std::mem::take(&mut inboxes[index].borrow_mut().events) {
                peer.on_network_event(event).unwrap();
            }
            let lobby = state.lobby();
            if lobby.stage == Stage::Open && now.subsec_millis() == 0 {
                let can_start = lobby.is_host && lobby.table.obstacle().is_none();
                peer.on_order(if can_start { Order::Start } else { Order::Ready(true) });
            }
            peer.poll(now, &mut cable).unwrap();
            while let Some(report) = state.poll_report() {
                if let Report::Ended(played) = report {
                    results.push((played.is_certified(), played.last.unwrap()));
                }
            }
        }
    }
    assert!(matches!(results[..], [(true, one), (true, other)] if one == other), "{results:?}");
    for (_, Journal(entries, _)) in peers {
        let entries = lock(&entries);
        assert_eq!(entries.iter().filter(|entry| **entry == "frame").count(), 300);
        assert_eq!(entries[0], "ticket");
        assert!(entries.ends_with(&["footer", "finished", "no ticket"]));
    }
}
