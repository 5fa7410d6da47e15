//! Opens iroh's endpoint, with QUIC tuned for small, frequent packets that soon go stale.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use gemlock_core::{Identity, Key};
use gemlock_net::lobby::Pass;
use iroh::dns::DnsResolver;
use iroh::endpoint::{
    AckFrequencyConfig, BindOpts, Builder, Connection, QuicTransportConfig, presets,
};
use iroh::{
    Endpoint, EndpointAddr, EndpointId, NetReportConfig, RelayMap, RelayMode, RelayUrl, SecretKey,
    TransportAddr,
};

use crate::congestion::FlooredCubic;
use crate::{Error, Relay, web};

/// The ALPN protocol names that the players of one lobby use.
///
/// iroh reveals an endpoint's addresses to whoever completes a handshake, before we can refuse
/// them, and every spectator can read the players' keys in the replay. So in a match with a relay
/// these names derive from the players' pass, and a handshake without it fails at once.
#[derive(Clone)]
pub(crate) struct Alpns {
    /// Lobby and match traffic. It has no version in it, so peers can report a version mismatch.
    pub(crate) game: Vec<u8>,
    /// A connection that carries nothing. It finds a peer's relay, or sets off hole punching.
    pub(crate) probe: Vec<u8>,
}

impl Alpns {
    pub(crate) fn new(relay: &Relay, pass: Pass) -> Self {
        let secret = |purpose| blake3::derive_key(purpose, &pass.0).to_vec();
        Self {
            game: if *relay == Relay::LAN { b"gemlock".into() } else { secret("gemlock alpn") },
            probe: secret("gemlock probe alpn"),
        }
    }
}

/// A connection that is silent for this long is given up, and dialled again.
pub(crate) const IDLE_TIMEOUT: Duration = Duration::from_secs(6);

/// The sockets to listen on: what was asked for, or else any port on every interface.
pub(crate) fn sockets(bind: Option<SocketAddr>) -> Vec<SocketAddr> {
    let everywhere = || vec![(Ipv4Addr::UNSPECIFIED, 0).into(), (Ipv6Addr::UNSPECIFIED, 0).into()];
    bind.map_or_else(everywhere, |socket| vec![socket])
}

/// The same interfaces, with ports that the system picks.
pub(crate) fn on_any_port(sockets: &[SocketAddr]) -> Vec<SocketAddr> {
    sockets.iter().map(|socket| (socket.ip(), 0).into()).collect()
}

/// Listens on the sockets, or only at the relay if there are none. For a socket with port 0 it
/// first tries the port of the `former` sockets, since the other peers keep dialling those.
pub(crate) async fn open(
    identity: &Identity,
    relay: &Relay,
    alpns: &[&[u8]],
    sockets: &[SocketAddr],
    former: &[SocketAddr],
) -> Result<Endpoint, Error> {
    let as_before = |socket: &SocketAddr| {
        let old = former.iter().find(|old| socket.port() == 0 && old.is_ipv4() == socket.is_ipv4());
        old.map_or(*socket, |old| SocketAddr::new(socket.ip(), old.port()))
    };
    let preferred: Vec<_> = sockets.iter().map(as_before).collect();
    let builder = || builder(identity, relay).alpns(alpns.iter().map(|it| it.to_vec()).collect());
    match bind(builder(), &preferred).await {
        Err(_) if preferred != sockets => bind(builder(), sockets).await,
        result => result,
    }
}

/// An endpoint that only dials, through relays and under a new key.
pub(crate) async fn open_locator(relay: &Relay) -> Result<Endpoint, Error> {
    let builder = builder(&Identity::from_secret(crate::random()?), relay);
    bind(builder.relay_mode(RelayMode::Custom(RelayMap::empty())), &[]).await
}

fn builder(identity: &Identity, relay: &Relay) -> Builder {
    let mut probes = NetReportConfig::default();
    probes.captive_portal_check = false;
    // The minimal preset publishes our address nowhere, and looks nobody's up.
    let builder = Endpoint::builder(presets::Minimal)
        .secret_key(SecretKey::from_bytes(&identity.secret()))
        .relay_mode(crate::relay::mode(relay))
        .ca_tls_config(crate::relay::trust(relay))
        // iroh would also ask public resolvers, which nobody has chosen.
        .dns_resolver(DnsResolver::builder().with_system_defaults().disable_fallback().build())
        .net_report_config(probes)
        .transport_config(tuning())
        .clear_ip_transports();
    match crate::relay::urls(relay).first().and_then(|url| web::proxy_for(url)) {
        Some(proxy) => builder.proxy_url(proxy),
        None => builder,
    }
}

async fn bind(mut builder: Builder, sockets: &[SocketAddr]) -> Result<Endpoint, Error> {
    for (index, socket) in sockets.iter().enumerate() {
        // The second socket is for IPv6, which a machine may lack.
        let options = BindOpts::default().set_is_required(index == 0);
        builder = builder
            .bind_addr_with_opts(*socket, options)
            .map_err(|error| crate::bind_error(&error))?;
    }
    builder.bind().await.map_err(|error| crate::bind_error(&error))
}

pub(crate) fn own_key(endpoint: &Endpoint) -> Key {
    Key(*endpoint.id().as_bytes())
}

pub(crate) fn remote_key(connection: &Connection) -> Key {
    Key(*connection.remote_id().as_bytes())
}

/// Where to dial a peer.
pub(crate) fn address(
    peer: EndpointId,
    sockets: &[SocketAddr],
    relays: impl IntoIterator<Item = RelayUrl>,
) -> EndpointAddr {
    let sockets = sockets.iter().copied().map(TransportAddr::Ip);
    EndpointAddr::from_parts(peer, sockets.chain(relays.into_iter().map(TransportAddr::Relay)))
}

fn tuning() -> QuicTransportConfig {
    // The session resends inputs by itself, so acknowledgements are in no hurry. QUIC shortens this
    // delay to the round trip, but not below 25 ms.
    let mut acknowledgements = AckFrequencyConfig::default();
    acknowledgements
        .ack_eliciting_threshold(10_u32.into())
        .max_ack_delay(Some(Duration::from_millis(200)))
        .reordering_threshold(0_u32.into());
    QuicTransportConfig::builder()
        .ack_frequency_config(Some(acknowledgements))
        .congestion_controller_factory(Arc::new(FlooredCubic))
        .initial_rtt(Duration::from_millis(150))
        .mtu_discovery_config(None)
        .max_idle_timeout(IDLE_TIMEOUT.try_into().ok())
        .keep_alive_interval(Duration::from_secs(1))
        // A direct path that dies hands over to the relay before the connection is given up.
        .default_path_keep_alive_interval(Duration::from_secs(2))
        .default_path_max_idle_timeout(Duration::from_secs(4))
        // A full buffer drops its oldest datagram.
        .datagram_send_buffer_size(8 << 10)
        .datagram_receive_buffer_size(Some(64 << 10))
        .max_concurrent_bidi_streams(0_u32.into())
        .max_concurrent_uni_streams(8_u32.into())
        .stream_receive_window((256_u32 << 10).into())
        .send_window(1 << 20)
        .build()
}
