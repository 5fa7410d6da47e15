//! Calls the other players, finds one who has moved to another relay, and keeps links direct.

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

use crate::Relay;
use crate::endpoint::{self, Alpns, IDLE_TIMEOUT};

/// A peer that has not answered at its last known relay for so long is looked for at the others.
const SEARCH_DELAY: Duration = Duration::from_secs(1);

/// How often a connection is checked for the loss of its direct path.
const PATH_CHECK_INTERVAL: Duration = Duration::from_secs(1);
/// How long a probe stays open for holes to be punched. iroh tries at most every 5 s.
const PUNCH_TIME: Duration = Duration::from_secs(4);
/// These last a minute, and from then on iroh's own attempts will do.
const PUNCH_ATTEMPTS: u32 = 12;

/// The TLS alert `no_application_protocol`.
const UNKNOWN_ALPN: u8 = 120;

pub(crate) enum Answer {
    Connected(Connection),
    /// The peer is there, and in a lobby with another invite.
    Rejected,
    None,
}

#[derive(Clone)]
pub(crate) struct Dialer {
    endpoint: Endpoint,
    relay: Relay,
    alpns: Alpns,
    /// The endpoint that searches the relays. It is not the match's own, since packets that queue up
    /// for a relay that is down block an endpoint's traffic to all its relays.
    scout: Arc<OnceCell<Endpoint>>,
}

impl Dialer {
    pub(crate) fn new(endpoint: Endpoint, relay: Relay, alpns: Alpns) -> Self {
        Self { endpoint, relay, alpns, scout: Arc::default() }
    }

    pub(crate) async fn dial(&self, key: Key, contact: &Contact) -> Answer {
        let Ok(peer) = EndpointId::from_bytes(&key.0) else { return Answer::None };
        let known = crate::relay::url_of(&self.relay, contact);
        let may_have_moved = crate::relay::urls(&self.relay).len() > 1;
        let at_known_relay = async {
            match self.connect(peer, contact, known.clone()).await {
                Answer::None if may_have_moved => pending().await,
                answer => answer,
            }
        };
        let search = async {
            sleep(SEARCH_DELAY).await;
            self.locate(peer).await.filter(|found| Some(found) != known.as_ref())
        };
        let call = async {
            let found = tokio::select! {
                answer = at_known_relay => return answer,
                Some(found) = search, if may_have_moved => found,
            };
            self.connect(peer, contact, Some(found)).await
        };
        timeout(IDLE_TIMEOUT, call).await.unwrap_or(Answer::None)
    }

    /// Punches holes again whenever the connection has lost its direct path. By itself iroh does so
    /// only once a minute, and when another connection to the same peer opens.
    pub(crate) async fn keep_direct(self, connection: Connection) {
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

    pub(crate) async fn close(&self) {
        if let Some(scout) = self.scout.get() {
            scout.close().await;
        }
    }

    async fn connect(
        &self,
        peer: EndpointId,
        contact: &Contact,
        relay: Option<RelayUrl>,
    ) -> Answer {
        let address = endpoint::address(peer, &contact.sockets, relay);
        match self.endpoint.connect(address, &self.alpns.game).await {
            Ok(connection) => Answer::Connected(connection),
            Err(error) if is_rejection(&error) => Answer::Rejected,
            Err(_) => Answer::None,
        }
    }

    /// The relay at which a peer answers.
    async fn locate(&self, peer: EndpointId) -> Option<RelayUrl> {
        let scout = self.scout.get_or_try_init(|| endpoint::open_scout(&self.relay)).await.ok()?;
        let everywhere = endpoint::address(peer, &[], crate::relay::urls(&self.relay));
        let probe = scout.connect(everywhere, &self.alpns.probe).await.ok()?;
        probe.paths().iter().find_map(|path| match path.remote_addr() {
            TransportAddr::Relay(url) => Some(url.clone()),
            _ => None,
        })
    }
}

fn is_rejection(error: &ConnectError) -> bool {
    let ConnectError::Connecting {
        source: ConnectingError::ConnectionError { source, .. }, ..
    } = error
    else {
        return false;
    };
    matches!(source, ConnectionError::ConnectionClosed(close)
        if close.error_code == TransportErrorCode::crypto(UNKNOWN_ALPN))
}
