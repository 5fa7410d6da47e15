//! How this machine reaches web servers, relays among them: whom it trusts, and through which proxy.

use std::sync::LazyLock;

use data_encoding::BASE64;
use gemlock_runtime::online::is_loopback;
use hyper_util::client::proxy::matcher::Matcher;
use rustls::pki_types::CertificateDer;
use url::Url;

/// Mozilla's root certificates and the system's. `SSL_CERT_FILE` and `SSL_CERT_DIR` take the place
/// of the system's, on every platform.
pub(crate) fn root_certificates() -> &'static [CertificateDer<'static>] {
    static ROOTS: LazyLock<Vec<CertificateDer<'static>>> = LazyLock::new(|| {
        let system = rustls_native_certs::load_native_certs().certs;
        [webpki_root_certs::TLS_SERVER_ROOT_CERTS, &system].concat()
    });
    &ROOTS
}

/// The HTTP proxy that the environment or the system's settings name for a URL, with its
/// credentials.
pub(crate) fn proxy_for(url: &Url) -> Option<Url> {
    choose_proxy(&Matcher::from_system(), url)
}

fn choose_proxy(settings: &Matcher, url: &Url) -> Option<Url> {
    let chosen = settings.intercept(&url.as_str().parse().ok()?).filter(|_| !is_loopback(url))?;
    let mut proxy = Url::parse(&chosen.uri().to_string()).ok()?;
    if let Some(header) = chosen.basic_auth() {
        let credentials = BASE64.decode(header.as_bytes().strip_prefix(b"Basic ")?).ok()?;
        // `Url` escapes all else, and takes a percent sign for the start of an escape.
        let credentials = String::from_utf8(credentials).ok()?.replace('%', "%25");
        let (user, password) = credentials.split_once(':')?;
        proxy.set_username(user).and(proxy.set_password(Some(password))).ok()?;
    }
    // Neither iroh nor our build of ureq speaks SOCKS.
    matches!(proxy.scheme(), "http" | "https").then_some(proxy)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_proxy_follows_the_scheme_and_the_exceptions_and_keeps_its_password() {
        let settings = Matcher::builder()
            .https("me:p%40ss%2541@office.example:3128")
            .http("socks5://office.example:1080")
            .no(".inside.example")
            .build();
        let proxy = |url: &str| choose_proxy(&settings, &url.parse().unwrap()).map(String::from);
        assert_eq!(
            proxy("https://relay.example").unwrap(),
            "http://me:p%40ss%2541@office.example:3128/"
        );
        for url in ["http://relay.example", "https://relay.inside.example", "https://127.0.0.1"] {
            assert_eq!(proxy(url), None, "{url}");
        }
    }
}
