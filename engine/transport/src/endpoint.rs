//! Opens iroh's endpoint, with QUIC tuned for small, frequent packets that soon go stale.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use gemlock_core::{Identity, Key};
use gemlock_net::lobby::Contact;
use iroh::endpoint::{AckFrequencyConfig, BindOpts, QuicTransportConfig, presets};
use iroh::{Endpoint, EndpointAddr, EndpointId, NetReportConfig, SecretKey, TransportAddr};

use crate::congestion::FlooredCubic;
use crate::{Error, Relay, gallery};

/// It is the same in every version, so that two versions can tell each other that they differ.
pub(crate) const ALPN: &[u8] = b"gemlock";

/// A connection that is silent for so long is given up, and dialled again.
pub(crate) const IDLE_TIMEOUT: Duration = Duration::from_secs(6);

/// The sockets to listen on: what was asked for, or else any port on every interface.
pub(crate) fn sockets(bind: Option<SocketAddr>) -> Vec<SocketAddr> {
    let everywhere = || vec![(Ipv4Addr::UNSPECIFIED, 0).into(), (Ipv6Addr::UNSPECIFIED, 0).into()];
    bind.map_or_else(everywhere, |socket| vec![socket])
}

/// The same interfaces, with the ports left open.
pub(crate) fn on_any_port(sockets: &[SocketAddr]) -> Vec<SocketAddr> {
    sockets.iter().map(|socket| (socket.ip(), 0).into()).collect()
}

/// Listens on the sockets, or only at the relay if there are none. Where a port is left open, it
/// tries that of the `former` sockets first, since the other peers keep dialling those.
pub(crate) async fn open(
    identity: &Identity,
    relay: &Relay,
    sockets: &[SocketAddr],
    former: &[SocketAddr],
) -> Result<Endpoint, Error> {
    let as_before = |socket: &SocketAddr| {
        let old = former.iter().find(|old| socket.port() == 0 && old.is_ipv4() == socket.is_ipv4());
        old.map_or(*socket, |old| SocketAddr::new(socket.ip(), old.port()))
    };
    let preferred: Vec<_> = sockets.iter().map(as_before).collect();
    match bind(identity, relay, &preferred).await {
        Err(_) if preferred != sockets => bind(identity, relay, sockets).await,
        result => result,
    }
}

async fn bind(
    identity: &Identity,
    relay: &Relay,
    sockets: &[SocketAddr],
) -> Result<Endpoint, Error> {
    let mut probes = NetReportConfig::default();
    probes.captive_portal_check = false;
    // The minimal preset publishes our address nowhere, and looks nobody's up.
    let mut builder = Endpoint::builder(presets::Minimal)
        .secret_key(SecretKey::from_bytes(&identity.secret()))
        .alpns(vec![ALPN.to_vec(), gallery::ALPN.to_vec()])
        .relay_mode(relay.mode())
        .ca_tls_config(relay.trust())
        .net_report_config(probes)
        .transport_config(tuning())
        .clear_ip_transports();
    for (index, socket) in sockets.iter().enumerate() {
        // The second is for IPv6, which a machine may lack.
        let options = BindOpts::default().set_is_required(index == 0);
        builder =
            builder.bind_addr_with_opts(*socket, options).map_err(|error| Error::bind(&error))?;
    }
    builder.bind().await.map_err(|error| Error::bind(&error))
}

/// Where the endpoint can be reached now. IPv4 comes first, so a long list loses IPv6 addresses.
pub(crate) fn contact(endpoint: &Endpoint, relay: &Relay) -> Contact {
    let address = endpoint.addr();
    let public = address.relay_urls().next().filter(|_| *relay == Relay::PUBLIC);
    Contact {
        relay: public.map(ToString::to_string),
        sockets: address.ip_addrs().copied().take(Contact::MAX_SOCKETS).collect(),
    }
}

/// Where to dial a key.
pub(crate) fn address(key: Key, contact: &Contact, relay: &Relay) -> Option<EndpointAddr> {
    let sockets = contact.sockets.iter().copied().map(TransportAddr::Ip);
    let routes = sockets.chain(relay.of(contact).map(TransportAddr::Relay));
    Some(EndpointAddr::from_parts(EndpointId::from_bytes(&key.0).ok()?, routes))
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
