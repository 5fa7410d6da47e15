//! The mesh on loopback.

use gemlock_net::lobby::MAX_STRANGER_BYTES;

use super::*;
use crate::online::tests::LOOPBACK;

pub(crate) const PASS: Pass = Pass([5; 16]);

/// A LAN mesh on loopback, with its key and contact. The number chooses the identity.
pub(crate) async fn mesh(number: u8, server: &Arc<SpectatorServer>) -> (Mesh, Key, Contact) {
    let identity = Identity::from_secret([number; 32]);
    let mut mesh =
        Mesh::open(&identity, &Relay::LAN, PASS, server, &[LOOPBACK], &[]).await.unwrap();
    let contact = mesh.contact();
    (mesh, identity.key(), contact)
}

pub(crate) async fn next(mesh: &mut Mesh) -> NetworkEvent {
    tokio::time::timeout(Duration::from_secs(120), mesh.next()).await.expect("a test has hung")
}

/// Connects to the listener from a new endpoint with identity 2.
async fn connect(listener: &mut Mesh, key: Key, contact: &Contact) -> Mesh {
    let (mut client, client_key, _) = mesh(2, &SpectatorServer::new(PASS)).await;
    client.set_members(&mut [(key, Some(contact))].into_iter());
    assert_eq!(next(&mut client).await, NetworkEvent::Connected(key));
    assert_eq!(next(listener).await, NetworkEvent::Connected(client_key));
    client
}

#[tokio::test]
async fn a_stranger_may_send_only_small_messages() {
    let (mut host, key, contact) = mesh(1, &SpectatorServer::new(PASS)).await;
    let mut client = connect(&mut host, key, &contact).await;
    let from = own_key(&client.endpoint);
    client.send_transfer(key, vec![1]);
    client.send_datagrams(key, &[vec![1].into()]);
    client.send_message(key, vec![7; MAX_STRANGER_BYTES]);
    client.send_message(key, vec![7; MAX_STRANGER_BYTES + 1]);
    assert_eq!(next(&mut host).await, NetworkEvent::Message(from, vec![7; MAX_STRANGER_BYTES]));
    assert_eq!(next(&mut host).await, NetworkEvent::Disconnected(from));
    assert_eq!(host.take_datagrams().len(), 0);
}

#[tokio::test]
async fn a_restarted_peer_at_another_port_replaces_its_old_connection() {
    let ((mut host, key, contact), from) =
        (mesh(1, &SpectatorServer::new(PASS)).await, Identity::from_secret([2; 32]).key());
    host.set_members(&mut [(from, None)].into_iter());
    let mut old = connect(&mut host, key, &contact).await;
    let mut new = connect(&mut host, key, &contact).await;
    let before = tokio::time::Instant::now();
    assert_eq!(next(&mut old).await, NetworkEvent::Disconnected(key));
    // If the old program redialled at once, the two would displace each other forever.
    assert!(old.members[&key].next_dial >= Some(before + Duration::from_secs(3)));
    let transfer: Vec<_> = (0..1_000_000_u32).map(|index| (index % 251) as u8).collect();
    host.send_transfer(from, transfer.clone());
    assert!(next(&mut new).await == NetworkEvent::Transfer(key, transfer));
}
