//! A relay: it reports peers' public addresses, and forwards packets where no direct path exists.

use std::net::{Ipv4Addr, SocketAddr};
use std::num::NonZeroU32;
use std::path::PathBuf;

use iroh_relay::defaults::DEFAULT_RELAY_QUIC_PORT;
use iroh_relay::server::{
    CertConfig, ClientRateLimit, DEFAULT_CERT_RELOAD_INTERVAL, QuicConfig, RelayConfig, Server,
    ServerConfig, TlsConfig, reloading_resolver,
};
use iroh_relay::tls::default_provider;
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::server::WantsServerCert;
use tokio::runtime::Runtime;

use crate::Error;

/// What one client may send. A player needs a thirtieth of it, and more only to help a rejoin.
const CLIENT_BYTES_PER_SECOND: NonZeroU32 = NonZeroU32::new(1 << 20).unwrap();

/// iroh's default is sized for a million clients.
const CACHED_KEYS: usize = 4096;

/// A running relay. It stops when it is dropped.
pub struct RelayServer {
    address: SocketAddr,
    _servers: Vec<Server>,
    _runtime: Runtime,
}

/// A certificate chain and its private key, in PEM. They are read again every day.
#[derive(Clone, Debug)]
pub struct TlsFiles {
    /// The certificate chain's file.
    pub certificate: PathBuf,
    /// The private key's file.
    pub key: PathBuf,
}

impl RelayServer {
    /// Serves HTTP on a TCP address, and address discovery on the same UDP one. With `tls` it
    /// serves HTTPS, and address discovery on UDP port 7842.
    pub fn start(bind: SocketAddr, tls: Option<TlsFiles>) -> Result<Self, Error> {
        let runtime = Runtime::new().map_err(Error::system)?;
        let servers = runtime.block_on(async {
            let Some(files) = tls else {
                // The UDP port follows the TCP one, which may be left to the system.
                let web = spawn(Some(relay(bind)), None).await?;
                let mut quic = QuicConfig::new(web.http_addr().unwrap_or(bind));
                quic.server_config = Some(self_signed()?);
                return Ok(vec![web, spawn(None, Some(quic)).await?]);
            };
            // iroh also serves a check for captive portals over HTTP, which no peer asks for.
            let mut relay = relay((Ipv4Addr::LOCALHOST, 0).into());
            let server_config = load(files).await?;
            relay.tls = Some(TlsConfig::new(bind, CertConfig::Manual { server_config }));
            let quic = QuicConfig::new((bind.ip(), DEFAULT_RELAY_QUIC_PORT));
            Ok::<_, Error>(vec![spawn(Some(relay), Some(quic)).await?])
        })?;
        let address = servers[0].https_addr().or(servers[0].http_addr()).unwrap_or(bind);
        Ok(Self { address, _servers: servers, _runtime: runtime })
    }

    /// The TCP address that it listens on.
    pub fn address(&self) -> SocketAddr {
        self.address
    }
}

fn relay(http: SocketAddr) -> RelayConfig {
    let mut relay = RelayConfig::new(http);
    relay.limits.client_rx = Some(ClientRateLimit::new(CLIENT_BYTES_PER_SECOND));
    relay.key_cache_capacity = Some(CACHED_KEYS);
    relay
}

async fn spawn(relay: Option<RelayConfig>, quic: Option<QuicConfig>) -> Result<Server, Error> {
    let mut config = ServerConfig::default();
    config.relay = relay;
    config.quic = quic;
    Server::spawn(config).await.map_err(|error| crate::bind_error(&error))
}

fn tls() -> Result<rustls::ConfigBuilder<rustls::ServerConfig, WantsServerCert>, Error> {
    let builder = rustls::ServerConfig::builder_with_provider(default_provider());
    Ok(builder.with_safe_default_protocol_versions().map_err(Error::system)?.with_no_client_auth())
}

fn self_signed() -> Result<rustls::ServerConfig, Error> {
    let made = rcgen::generate_simple_self_signed(["relay".to_owned()]).map_err(Error::system)?;
    let key = PrivatePkcs8KeyDer::from(made.signing_key.serialize_der());
    tls()?.with_single_cert(vec![made.cert.der().clone()], key.into()).map_err(Error::system)
}

async fn load(TlsFiles { certificate, key }: TlsFiles) -> Result<rustls::ServerConfig, Error> {
    for path in [&certificate, &key] {
        std::fs::File::open(path).map_err(|error| gemlock_runtime::Error::reading(path, &error))?;
    }
    let provider = default_provider();
    let resolver = reloading_resolver(&provider, certificate, key, DEFAULT_CERT_RELOAD_INTERVAL);
    let resolver = resolver.await.map_err(|error| Error::Certificate(format!("{error:#}")))?;
    Ok(tls()?.with_cert_resolver(resolver))
}
