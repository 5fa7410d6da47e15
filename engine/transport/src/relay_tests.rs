//! Meshes and lobbies that meet at a relay on loopback.

use std::time::Duration;

use gemlock_core::test_games::SplitTally;
use gemlock_core::{Identity, Key};
use gemlock_net::lobby::{Contact, PROTOCOL_VERSION, Pass};
use iroh::endpoint::Connection;
use iroh::{Endpoint, EndpointId};

use crate::endpoint::{self, Alpns};
use crate::mesh::Mesh;
use crate::mesh::tests::next;
use crate::online::tests::{LOOPBACK, participant};
use crate::spectator::{self, ServerMessage, SpectatorServer, Subscription};
use crate::{Hosting, Invite, Online, Relay, RelayServer};
use gemlock_runtime::online::{Network, NetworkEvent};

fn relay() -> (RelayServer, Relay) {
    let server = RelayServer::start(LOOPBACK, None).unwrap();
    let relay = format!("http://{}", server.address()).parse().unwrap();
    (server, relay)
}

#[track_caller]
fn wait_for<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let seen = (0..6000).find_map(|_| {
        std::thread::sleep(Duration::from_millis(20));
        look()
    });
    seen.expect("a test has hung")
}

async fn connect(from: &Endpoint, to: Key, relay: &Relay, alpn: &[u8]) -> Option<Connection> {
    let peer = EndpointId::from_bytes(&to.0).unwrap();
    from.connect(endpoint::address(peer, &[], crate::relay::urls(relay)), alpn).await.ok()
}

/// The other servers that a spectator is told of.
async fn other_servers(
    connection: &Connection,
    subscription: &Subscription,
) -> Vec<(Key, Contact)> {
    let version = PROTOCOL_VERSION.to_le_bytes();
    let subscription = postcard::to_extend(subscription, version.to_vec()).unwrap();
    connection.open_uni().await.unwrap().write_all(&subscription).await.unwrap();
    let mut stream = connection.accept_uni().await.unwrap();
    loop {
        let mut length = [0; 4];
        stream.read_exact(&mut length).await.unwrap();
        let mut message = vec![0; u32::from_le_bytes(length) as usize];
        stream.read_exact(&mut message).await.unwrap();
        match postcard::from_bytes(&message[version.len()..]).unwrap() {
            ServerMessage::Heartbeat { other_servers, .. } if other_servers.is_empty() => {}
            ServerMessage::Heartbeat { other_servers, .. } => return other_servers,
            message => panic!("{message:?}"),
        }
    }
}

/// The spectator here has a socket, so iroh would punch a hole for it if it could.
#[test]
fn a_spectator_learns_no_address_of_players_who_have_a_direct_link() {
    let ((_server, relay), folder) = (relay(), tempfile::tempdir().unwrap());
    let player = |name| participant(folder.path(), name);
    let hosting = Hosting::new(SplitTally::setup(2, 9), relay.clone());
    let host = Online::<SplitTally>::host(player("a"), hosting).unwrap();
    let playing = wait_for(|| host.lobby().players_invite);
    let guest = Online::<SplitTally>::join(player("b"), playing.clone()).unwrap();
    wait_for(|| guest.lobby().links.iter().find(|link| link.is_direct).copied());
    let [to_host, to_guest]: [Invite; 2] =
        [&host, &guest].map(|player| wait_for(|| player.lobby().spectators_invite));
    assert_eq!([&to_host.contact, &to_guest.contact], [&Contact::default(); 2]);
    assert_eq!(playing.for_spectators(), to_host);

    crate::runtime().unwrap().block_on(async {
        let identity = Identity::from_secret([3; 32]);
        let spectator = endpoint::open(&identity, &relay, &[], &[LOOPBACK], &[]).await.unwrap();
        let feed = connect(&spectator, to_guest.host, &relay, spectator::ALPN).await.unwrap();
        let subscription = Subscription {
            proof: to_guest.pass.prove(identity.key(), to_guest.host),
            position: None,
        };
        assert_eq!(other_servers(&feed, &subscription).await, [(to_host.host, Contact::default())]);

        // The players' own keys are in every replay, and complete no handshake without their pass.
        let guessed = Alpns::new(&relay, to_host.pass);
        for alpn in [spectator::ALPN, b"gemlock", &guessed.game, &guessed.probe] {
            assert!(connect(&spectator, host.key(), &relay, alpn).await.is_none());
        }

        // With that pass the same endpoint gets a direct path, and meanwhile the feed has got none.
        let known = Alpns::new(&relay, playing.pass);
        let probe = connect(&spectator, host.key(), &relay, &known.probe).await.unwrap();
        let is_direct = |connection: &Connection| connection.paths().iter().any(|it| it.is_ip());
        wait_for(|| is_direct(&probe).then_some(()));
        assert!(!is_direct(&feed));
    });
}

#[test]
fn a_relay_that_throttles_is_noticed_by_the_sender() {
    let ((_server, relay), pass) = (relay(), Pass([1; 16]));
    crate::runtime().unwrap().block_on(async {
        let open = async |number| {
            let (identity, spectator_server) =
                (Identity::from_secret([number; 32]), SpectatorServer::new(pass));
            let mesh =
                Mesh::open(&identity, &relay, pass, &spectator_server, &[], &[]).await.unwrap();
            mesh.online().await;
            (mesh, identity.key())
        };
        let ((mut sender, from), (mut receiver, to)) = (open(1).await, open(2).await);
        receiver.set_members(&mut [(from, None)].into_iter());
        sender.set_members(&mut [(to, Some(&Contact::default()))].into_iter());
        assert_eq!(next(&mut sender).await, NetworkEvent::Connected(to));
        assert_eq!(next(&mut receiver).await, NetworkEvent::Connected(from));
        assert!(!sender.is_throttled());

        sender.send_message(to, vec![1]);
        for _ in 0..100 {
            if sender.is_throttled() {
                break;
            }
            sender.send_transfer(to, vec![7; 1 << 20]);
            while !matches!(next(&mut receiver).await, NetworkEvent::Transfer(..)) {}
        }
        assert_eq!([sender.is_throttled(), receiver.is_throttled()], [true, false]);
    });
}
