//! The mesh on loopback.

use std::time::Duration;

use gemlock_core::{Identity, Key};
use gemlock_net::lobby::{Contact, MAX_STRANGER_BYTES, Pass};

use crate::Relay;
use crate::gallery::Gallery;
use crate::mesh::Mesh;
use gemlock_runtime::online::NetworkEvent;

async fn mesh(number: u8) -> (Mesh, Key, Contact) {
    let (identity, sockets) = (Identity::from_secret([number; 32]), [([127, 0, 0, 1], 0).into()]);
    let pass = Pass([0; 16]);
    let gallery = Gallery::new(pass);
    let mut mesh = Mesh::open(&identity, &Relay::LAN, pass, &gallery, &sockets, &[]).await.unwrap();
    let contact = mesh.contact();
    (mesh, identity.key(), contact)
}

pub(crate) async fn next(mesh: &mut Mesh) -> NetworkEvent {
    tokio::time::timeout(Duration::from_secs(120), mesh.next()).await.expect("a test has hung")
}

/// Calls from a new endpoint with the second identity.
async fn call(callee: &mut Mesh, key: Key, contact: &Contact) -> Mesh {
    let (mut caller, caller_key, _) = mesh(2).await;
    caller.keep([(key, Some(contact))].into_iter());
    assert_eq!(next(&mut caller).await, NetworkEvent::Connected(key));
    assert_eq!(next(callee).await, NetworkEvent::Connected(caller_key));
    caller
}

#[tokio::test]
async fn a_stranger_may_send_only_small_messages() {
    let (mut host, key, contact) = mesh(1).await;
    let (caller, from) =
        (call(&mut host, key, &contact).await, Identity::from_secret([2; 32]).key());
    let wire = caller.wire(key).unwrap();
    wire.send_parcel(vec![1]);
    wire.send_datagrams(&[vec![1].into()]);
    wire.send_message(vec![7; MAX_STRANGER_BYTES]);
    wire.send_message(vec![7; MAX_STRANGER_BYTES + 1]);
    assert_eq!(next(&mut host).await, NetworkEvent::Message(from, vec![7; MAX_STRANGER_BYTES]));
    assert_eq!(next(&mut host).await, NetworkEvent::Disconnected(from));
    assert_eq!(host.datagrams().count(), 0);
}

#[tokio::test]
async fn a_restarted_peer_at_another_port_replaces_its_old_connection() {
    let ((mut host, key, contact), from) = (mesh(1).await, Identity::from_secret([2; 32]).key());
    host.keep([(from, None)].into_iter());
    let mut old = call(&mut host, key, &contact).await;
    let mut new = call(&mut host, key, &contact).await;
    let before = tokio::time::Instant::now();
    assert_eq!(next(&mut old).await, NetworkEvent::Disconnected(key));
    // If the old one called back at once, the two would push each other off for good.
    assert!(old.next_dial(key) >= Some(before + Duration::from_secs(3)));
    let parcel: Vec<_> = (0..1_000_000_u32).map(|index| (index % 251) as u8).collect();
    host.wire(from).unwrap().send_parcel(parcel.clone());
    assert!(next(&mut new).await == NetworkEvent::Transfer(key, parcel));
}
