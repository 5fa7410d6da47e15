//! Dials the other players, finds one who has moved to another relay, and keeps links direct.

use std::future::pending;
use std::sync::Arc;
use std::time::Duration;

use gemlock_core::Key;
use gemlock_net::lobby::Contact;
use iroh::endpoint::{
    ConnectError, ConnectingError, Connection, ConnectionError, TransportErrorCode,
};
use iroh::{Endpoint, EndpointId, RelayUrl, TransportAddr};
use tokio::sync::OnceCell;
use tokio::time::{sleep, timeout};

use crate::endpoint::{self, Alpns, IDLE_TIMEOUT};
use crate::{Relay, relay};

/// After this long without an answer at a peer's last known relay, the others are searched.
const SEARCH_DELAY: Duration = Duration::from_secs(1);

/// How often a connection is checked for the loss of its direct path.
const PATH_CHECK_INTERVAL: Duration = Duration::from_secs(1);
/// How long a probe stays open for holes to be punched. iroh tries at most every 5 s.
const PUNCH_TIME: Duration = Duration::from_secs(4);
/// This many attempts take a minute. After that, iroh's own attempts suffice.
const PUNCH_ATTEMPTS: u32 = 12;

/// The TLS alert `no_application_protocol`.
const UNKNOWN_ALPN: u8 = 120;

pub(super) enum DialOutcome {
    Connected(Connection),
    /// The peer refused our ALPN, so it is in a lobby with another invite.
    Rejected,
    Unreachable,
}

#[derive(Clone)]
pub(super) struct Dialer {
    endpoint: Endpoint,
    relay: Relay,
    alpns: Alpns,
    /// The endpoint that searches the relays. It is not the match's own, since packets that queue up
    /// for a relay that is down block an endpoint's traffic to all its relays.
    locator: Arc<OnceCell<Endpoint>>,
}

impl Dialer {
    pub(super) fn new(endpoint: Endpoint, relay: Relay, alpns: Alpns) -> Self {
        Self { endpoint, relay, alpns, locator: Arc::default() }
    }

    pub(super) async fn dial(&self, key: Key, contact: &Contact) -> DialOutcome {
        let Ok(peer) = EndpointId::from_bytes(&key.0) else { return DialOutcome::Unreachable };
        let known = relay::url_of(&self.relay, contact);
        let may_have_moved = relay::urls(&self.relay).len() > 1;
        let at_known_relay = async {
            match self.connect(peer, contact, known.clone()).await {
                DialOutcome::Unreachable if may_have_moved => pending().await,
                outcome => outcome,
            }
        };
        let search = async {
            sleep(SEARCH_DELAY).await;
            self.locate(peer).await.filter(|found| Some(found) != known.as_ref())
        };
        let attempt = async {
            let found = tokio::select! {
                outcome = at_known_relay => return outcome,
                Some(found) = search, if may_have_moved => found,
            };
            self.connect(peer, contact, Some(found)).await
        };
        timeout(IDLE_TIMEOUT, attempt).await.unwrap_or(DialOutcome::Unreachable)
    }

    /// Punches holes again whenever the connection has lost its direct path. By itself iroh does so
    /// only once a minute, and when another connection to the same peer opens.
    pub(super) async fn keep_direct(self, connection: Connection) {
        let mut attempts_left = 0;
        while connection.close_reason().is_none() {
            if connection.paths().iter().any(|path| path.is_ip()) {
                attempts_left = PUNCH_ATTEMPTS;
            } else if attempts_left > 0 {
                attempts_left -= 1;
                let probe = self.endpoint.connect(connection.remote_id(), &self.alpns.probe);
                let _probe = timeout(IDLE_TIMEOUT, probe).await;
                sleep(PUNCH_TIME).await;
            }
            sleep(PATH_CHECK_INTERVAL).await;
        }
    }

    pub(super) async fn close(&self) {
        if let Some(locator) = self.locator.get() {
            locator.close().await;
        }
    }

    async fn connect(
        &self,
        peer: EndpointId,
        contact: &Contact,
        url: Option<RelayUrl>,
    ) -> DialOutcome {
        let address = endpoint::address(peer, &contact.sockets, url);
        match self.endpoint.connect(address, &self.alpns.game).await {
            Ok(connection) => DialOutcome::Connected(connection),
            Err(error) if is_rejection(&error) => DialOutcome::Rejected,
            Err(_) => DialOutcome::Unreachable,
        }
    }

    /// Finds the relay at which a peer answers.
    async fn locate(&self, peer: EndpointId) -> Option<RelayUrl> {
        let locator =
            self.locator.get_or_try_init(|| endpoint::open_locator(&self.relay)).await.ok()?;
        let everywhere = endpoint::address(peer, &[], relay::urls(&self.relay));
        let probe = locator.connect(everywhere, &self.alpns.probe).await.ok()?;
        probe.paths().iter().find_map(|path| match path.remote_addr() {
            TransportAddr::Relay(url) => Some(url.clone()),
            _ => None,
        })
    }
}

fn is_rejection(error: &ConnectError) -> bool {
    let ConnectError::Connecting { source, .. } = error else { return false };
    matches!(source,
        ConnectingError::ConnectionError { source: ConnectionError::ConnectionClosed(close), .. }
            if close.error_code == TransportErrorCode::crypto(UNKNOWN_ALPN))
}
