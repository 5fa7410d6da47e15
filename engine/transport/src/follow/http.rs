//! Fetches the files of a broadcast.

use std::time::Duration;

use gemlock_core::broadcast::Request;
use gemlock_runtime::Error;
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Proxy};
use url::Url;

use crate::web::{proxy_for, root_certificates};

const RESPONSE_TIMEOUT: Duration = Duration::from_secs(10);
const BODY_TIMEOUT: Duration = Duration::from_secs(120);

/// An HTTP client with the same root certificates and proxy as online play.
pub(super) struct HttpClient(Agent);

impl HttpClient {
    pub(super) fn new(url: &str) -> Result<Self, Error> {
        url.parse::<ureq::http::Uri>().map_err(invalid_url)?;
        let url = Url::parse(url).map_err(invalid_url)?;
        // It fails only if the program has chosen a provider already.
        #[allow(deprecated, reason = "iroh brings ring; the other provider is a second C library")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let roots = root_certificates().iter().map(|root| Certificate::from_der(root));
        let proxy = proxy_for(&url).map(|proxy| Proxy::new(proxy.as_str())).transpose();
        let config = Agent::config_builder()
            .user_agent(concat!("gemlock/", env!("CARGO_PKG_VERSION")))
            .tls_config(TlsConfig::builder().root_certs(RootCerts::from(roots)).build())
            .proxy(proxy.map_err(Error::new)?)
            .timeout_connect(Some(RESPONSE_TIMEOUT))
            .timeout_recv_response(Some(RESPONSE_TIMEOUT))
            .timeout_recv_body(Some(BODY_TIMEOUT));
        Ok(Self(config.build().into()))
    }

    /// The response's body, or the error as text.
    pub(super) fn get(&self, request: &Request) -> Result<Vec<u8>, String> {
        let mut get = self.0.get(&request.url);
        if request.must_be_fresh {
            get = get.header("Cache-Control", "no-cache");
        }
        let body = get.call().and_then(|response| {
            response
                .into_body()
                .into_with_config()
                .limit(request.max_bytes as u64 + 1)
                .read_to_vec()
        });
        body.map_err(|error| error.to_string())
    }
}

fn invalid_url(error: impl std::fmt::Display) -> Error {
    Error::new(format_args!("that is no URL: {error}"))
}
