//! The event loop of the match's thread: it runs an [`OnlinePeer`] on the mesh and the real clock.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use bytes::Bytes;
use gemlock_core::{Game, Identity, Key, Peer, Setup};
use gemlock_net::lobby::{Contact, Link, Order};
use gemlock_runtime::online::{Network, OnlinePeer, PeerConfig, PeerState, Role, SpectatorFeed};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep, timeout};

use crate::gallery::Gallery;
use crate::mesh::Mesh;
use crate::{Error, Invite, endpoint};

/// How long a host waits for its relay.
const RELAY_TIMEOUT: Duration = Duration::from_secs(8);

/// A match opens a new endpoint after this long with neither a peer nor the relay.
const ISOLATION_TIMEOUT: Duration = Duration::from_secs(5);

/// Which UDP sockets to open.
#[derive(Clone, Copy)]
pub(crate) struct SocketOptions {
    pub(crate) bind: Option<SocketAddr>,
    pub(crate) is_relay_only: bool,
}

/// The local player's orders. When the channel closes, the player has quit.
pub(crate) struct Orders {
    pub(crate) queue: mpsc::Receiver<Order>,
    /// How many have been sent whose effect is not yet published.
    pub(crate) pending: Arc<AtomicUsize>,
}

/// The mesh and the spectators' server, with what it takes to open the mesh again.
struct IrohNetwork {
    mesh: Mesh,
    gallery: Arc<Gallery>,
    identity: Identity,
    invite: Invite,
    sockets: SocketOptions,
    /// When we last had a peer or the relay, or opened the endpoint.
    last_contact: Instant,
}

pub(crate) async fn run<G: Game>(
    config: PeerConfig,
    role: Role,
    sockets: SocketOptions,
    state: Arc<PeerState<G>>,
    orders: Orders,
) -> Result<(), Error> {
    // Unlike the standard clock on Linux, this one keeps running while the machine sleeps.
    let started = boot_time::Instant::now();
    let (identity, invite) = (config.identity.clone(), config.invite.clone());
    let (is_hosting, ticket_sockets) = match &role {
        Role::Host(_) => (true, None),
        Role::Guest(ticket) => (false, ticket.as_ref().map(|ticket| ticket.sockets().to_vec())),
    };
    let mut peer = OnlinePeer::new(config, role, state)?;
    let mut network = IrohNetwork::open(identity, invite, sockets, ticket_sockets).await?;
    if is_hosting {
        timeout(RELAY_TIMEOUT, network.mesh.online()).await.map_err(|_| Error::RelayUnreachable)?;
    }
    peer.start(&mut network);
    let result = drive(&mut peer, &mut network, orders, started).await;
    peer.close(&mut network);
    network.gallery.close().await;
    network.mesh.close().await;
    result
}

async fn drive<G: Game>(
    peer: &mut OnlinePeer<G>,
    network: &mut IrohNetwork,
    mut orders: Orders,
    started: boot_time::Instant,
) -> Result<(), Error> {
    let (mut last_run, mut has_quit, mut taken_orders) = (started.elapsed(), false, 0);
    loop {
        // After a long sleep the other ends have dropped every connection, which QUIC would take
        // seconds more to notice.
        let now = started.elapsed();
        if now - std::mem::replace(&mut last_run, now) >= endpoint::IDLE_TIMEOUT {
            tracing::info!("woke from a sleep: dialling every peer again");
            network.mesh.redial();
        }
        let Some(next_poll) = peer.poll(now, network)? else { return Ok(()) };
        orders.pending.fetch_sub(std::mem::take(&mut taken_orders), Ordering::SeqCst);
        network.reopen_if_isolated(peer.is_in_match()).await;
        tokio::select! {
            event = network.mesh.next() => peer.on_network_event(event)?,
            order = orders.queue.recv(), if !has_quit => match order {
                Some(order) => {
                    peer.on_order(order);
                    taken_orders = 1;
                }
                None => {
                    peer.quit();
                    has_quit = true;
                }
            },
            () = sleep(next_poll.saturating_sub(started.elapsed())) => {}
        }
    }
}

impl IrohNetwork {
    /// Listens as `sockets` says or, when rejoining, on the interfaces of the ticket's sockets.
    async fn open(
        identity: Identity,
        invite: Invite,
        sockets: SocketOptions,
        ticket_sockets: Option<Vec<SocketAddr>>,
    ) -> Result<Self, Error> {
        let former = match &ticket_sockets {
            Some(former) => &former[..],
            None if invite.host == identity.key() => &invite.contact.sockets[..],
            None => &[],
        };
        let gallery = Gallery::new(invite.pass);
        let open = async |addresses: &[_]| {
            Mesh::open(&identity, &invite.relay, invite.pass, &gallery, addresses, former).await
        };
        let mesh = if sockets.is_relay_only {
            open(&[]).await?
        // A ticket without sockets opens none, so a relay-only player stays hidden after a restart.
        } else if ticket_sockets.is_some()
            && sockets.bind.is_none()
            && let Ok(mesh) = open(&endpoint::on_any_port(former)).await
        {
            mesh
        } else {
            open(&endpoint::sockets(sockets.bind)).await?
        };
        Ok(Self { mesh, gallery, identity, invite, sockets, last_contact: Instant::now() })
    }

    /// In a long outage iroh retries its relay ever more rarely, and only a new endpoint resets that.
    /// The new one opens before the old one closes, so this cannot be done on a fixed port.
    async fn reopen_if_isolated(&mut self, is_in_match: bool) {
        let has_fixed_port = self.sockets.bind.is_some_and(|bind| bind.port() != 0);
        if !is_in_match || has_fixed_port || !self.mesh.is_isolated() {
            self.last_contact = Instant::now();
        } else if self.last_contact.elapsed() >= ISOLATION_TIMEOUT {
            tracing::info!("neither a peer nor the relay answers: opening a new endpoint");
            let sockets = endpoint::on_any_port(&self.sockets());
            let Invite { relay, pass, .. } = &self.invite;
            if let Ok(fresh) =
                Mesh::open(&self.identity, relay, *pass, &self.gallery, &sockets, &[]).await
            {
                tokio::spawn(std::mem::replace(&mut self.mesh, fresh).close());
            }
            self.last_contact = Instant::now();
        }
    }
}

impl Network for IrohNetwork {
    fn set_members(&mut self, members: &mut dyn Iterator<Item = (Key, Option<&Contact>)>) {
        self.mesh.keep(members);
    }

    fn send_message(&mut self, to: Key, message: Vec<u8>) {
        if let Some(wire) = self.mesh.wire(to) {
            wire.send_message(message);
        }
    }

    fn send_transfer(&mut self, to: Key, transfer: Vec<u8>) {
        if let Some(wire) = self.mesh.wire(to) {
            wire.send_parcel(transfer);
        }
    }

    fn send_datagrams(&mut self, to: Key, datagrams: &[Bytes]) {
        if let Some(wire) = self.mesh.wire(to) {
            wire.send_datagrams(datagrams);
        }
    }

    fn take_datagrams(&mut self) -> Vec<(Key, Bytes)> {
        self.mesh.datagrams().collect()
    }

    fn links(&self) -> Vec<Link> {
        self.mesh.links().collect()
    }

    fn contact(&mut self) -> Contact {
        self.mesh.contact()
    }

    fn sockets(&self) -> Vec<SocketAddr> {
        self.mesh.endpoint.bound_sockets()
    }

    fn lacks_relay(&self) -> bool {
        self.mesh.lacks_relay()
    }

    fn is_throttled(&self) -> bool {
        self.mesh.is_throttled()
    }

    fn serve_match(&mut self, setup: &Setup) -> Option<Box<dyn SpectatorFeed>> {
        Some(Box::new(self.gallery.open(setup)?))
    }

    fn keep_spectators(&mut self, other_servers: Vec<(Key, Contact)>) {
        self.gallery.keep_open(other_servers);
    }

    fn announce_pause(&mut self, paused_by: Option<Peer>) {
        self.gallery.set_pause(paused_by);
    }

    fn spectators(&self) -> usize {
        self.gallery.spectators()
    }
}
