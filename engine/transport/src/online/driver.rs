//! The event loop of the match's thread: it runs an [`OnlinePeer`] on the mesh and the real clock.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use gemlock_core::{Game, Identity};
use gemlock_net::lobby::Order;
use gemlock_runtime::online::{Network, OnlinePeer, PeerConfig, PeerState, Role};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep, timeout};

use super::sleep::watch_for_sleep;
use crate::mesh::Mesh;
use crate::spectator::SpectatorServer;
use crate::{Error, Invite, endpoint};

/// How long a host waits for its relay.
const RELAY_TIMEOUT: Duration = Duration::from_secs(8);

/// A match opens a new endpoint after this long with neither a peer nor the relay.
const ISOLATION_TIMEOUT: Duration = Duration::from_secs(5);

/// Which UDP sockets to open.
#[derive(Clone, Copy)]
pub(super) struct SocketOptions {
    pub(super) bind: Option<SocketAddr>,
    pub(super) is_relay_only: bool,
}

/// The local player's orders. When the channel closes, the player has quit.
pub(super) struct Orders {
    pub(super) queue: mpsc::Receiver<Order>,
    /// The number of sent orders whose effect is not yet visible in the `PeerState`.
    pub(super) pending: Arc<AtomicUsize>,
}

/// Opens the mesh, and opens it again when it has lost all contact.
struct MeshOpener {
    identity: Identity,
    invite: Invite,
    sockets: SocketOptions,
    spectator_server: Arc<SpectatorServer>,
    /// When we last had a peer or the relay, or opened the endpoint.
    last_contact: Instant,
}

pub(super) async fn run<G: Game>(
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
    let spectator_server = SpectatorServer::new(invite.pass);
    let mut opener =
        MeshOpener { identity, invite, sockets, spectator_server, last_contact: Instant::now() };
    let mut mesh = opener.open_first(ticket_sockets).await?;
    if is_hosting {
        timeout(RELAY_TIMEOUT, mesh.online()).await.map_err(|_| Error::RelayUnreachable)?;
    }
    peer.start(&mut mesh);
    let result = drive(&mut peer, &mut mesh, &mut opener, orders, started).await;
    peer.close(&mut mesh);
    opener.spectator_server.close().await;
    mesh.close().await;
    result
}

async fn drive<G: Game>(
    peer: &mut OnlinePeer<G>,
    mesh: &mut Mesh,
    opener: &mut MeshOpener,
    mut orders: Orders,
    started: boot_time::Instant,
) -> Result<(), Error> {
    let (mut has_quit, mut taken_orders) = (false, 0);
    let clock = move || started.elapsed();
    let mut woken = watch_for_sleep(clock);
    loop {
        let Some(next_poll) = peer.poll(clock(), mesh)? else { return Ok(()) };
        orders.pending.fetch_sub(std::mem::take(&mut taken_orders), Ordering::SeqCst);
        opener.reopen_if_isolated(mesh, peer.is_in_match()).await;
        tokio::select! {
            event = mesh.next() => peer.on_network_event(event)?,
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
            // The other ends have dropped every connection, which QUIC would take seconds to notice.
            _ = &mut woken => {
                tracing::info!("woke from a sleep: dialling every peer again");
                mesh.redial();
                woken = watch_for_sleep(clock);
            }
            () = sleep(next_poll.saturating_sub(clock())) => {}
        }
    }
}

impl MeshOpener {
    async fn open(&self, sockets: &[SocketAddr], former: &[SocketAddr]) -> Result<Mesh, Error> {
        let Invite { relay, pass, .. } = &self.invite;
        Mesh::open(&self.identity, relay, *pass, &self.spectator_server, sockets, former).await
    }

    /// Listens as the socket options ask or, when rejoining, on the interfaces in the ticket.
    async fn open_first(&mut self, ticket_sockets: Option<Vec<SocketAddr>>) -> Result<Mesh, Error> {
        let former = match &ticket_sockets {
            Some(former) => &former[..],
            None if self.invite.host == self.identity.key() => &self.invite.contact.sockets[..],
            None => &[],
        };
        let mesh = if self.sockets.is_relay_only {
            self.open(&[], former).await?
        // A ticket without sockets opens none, so a relay-only player stays hidden after a restart.
        } else if ticket_sockets.is_some()
            && self.sockets.bind.is_none()
            && let Ok(mesh) = self.open(&endpoint::on_any_port(former), former).await
        {
            mesh
        } else {
            self.open(&endpoint::sockets(self.sockets.bind), former).await?
        };
        self.last_contact = Instant::now();
        Ok(mesh)
    }

    /// In a long outage iroh retries its relay ever more rarely, and only a new endpoint resets that.
    /// The new one opens before the old one closes, so this cannot be done on a fixed port.
    async fn reopen_if_isolated(&mut self, mesh: &mut Mesh, is_in_match: bool) {
        let has_fixed_port = self.sockets.bind.is_some_and(|bind| bind.port() != 0);
        if !is_in_match || has_fixed_port || !mesh.is_isolated() {
            self.last_contact = Instant::now();
        } else if self.last_contact.elapsed() >= ISOLATION_TIMEOUT {
            tracing::info!("neither a peer nor the relay answers: opening a new endpoint");
            if let Ok(fresh) = self.open(&endpoint::on_any_port(&mesh.sockets()), &[]).await {
                tokio::spawn(std::mem::replace(mesh, fresh).close());
            }
            self.last_contact = Instant::now();
        }
    }
}
