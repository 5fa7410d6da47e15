//! A match's [`Relay`] as iroh's configuration.

use std::sync::Arc;

use gemlock_net::lobby::Contact;
use gemlock_runtime::online::{Relay, RelayServers};
use iroh::{RelayConfig, RelayMode, RelayUrl};
use iroh_relay::RelayQuicConfig;
use iroh_relay::tls::CaTlsConfig;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{DigitallySignedStruct, SignatureScheme};

use crate::web;

pub(crate) fn urls(relay: &Relay) -> Vec<RelayUrl> {
    match relay.servers() {
        RelayServers::None => Vec::new(),
        RelayServers::Public => RelayMode::Default.relay_map().urls(),
        RelayServers::Own(urls) => urls.iter().cloned().map(RelayUrl::from).collect(),
    }
}

pub(crate) fn mode(relay: &Relay) -> RelayMode {
    let config = |url: &RelayUrl| match url.scheme() {
        // Without TLS, address discovery has no standard port, so it uses the HTTP port's number.
        "http" => {
            RelayConfig::new(url.clone(), url.port_or_known_default().map(RelayQuicConfig::new))
        }
        _ => url.clone().into(),
    };
    match relay.servers() {
        RelayServers::None => RelayMode::Disabled,
        RelayServers::Public => RelayMode::Default,
        RelayServers::Own(_) => RelayMode::Custom(urls(relay).iter().map(config).collect()),
    }
}

/// The relay at which to dial a contact first. A peer cannot make us use any but the chosen ones.
pub(crate) fn url_of(relay: &Relay, contact: &Contact) -> Option<RelayUrl> {
    let mut urls = urls(relay);
    if urls.len() > 1 {
        urls.retain(|url| contact.relay.as_deref() == Some(url.as_str()));
    }
    urls.pop()
}

/// Whose certificates to accept from the relay. Peers check each other's keys in any case.
pub(crate) fn trust(relay: &Relay) -> CaTlsConfig {
    match urls(relay).first().map(|url| url.scheme()) {
        None => CaTlsConfig::embedded(),
        Some("http") => CaTlsConfig::custom_server_cert_verifier(Arc::new(|provider| {
            Ok(Arc::new(AnyCertificate(provider.signature_verification_algorithms)))
        })),
        Some(_) => CaTlsConfig::custom_roots(web::root_certificates().iter().cloned()),
    }
}

/// Accepts any certificate. Hole punching needs the relay to report our public address, which it
/// does over QUIC and so with TLS. A relay on plain HTTP has only a self-signed certificate.
#[derive(Debug)]
struct AnyCertificate(WebPkiSupportedAlgorithms);

impl ServerCertVerifier for AnyCertificate {
    fn verify_server_cert(
        &self,
        _: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls12_signature(message, certificate, signed, &self.0)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls13_signature(message, certificate, signed, &self.0)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.supported_schemes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_peer_cannot_name_a_relay_of_its_own() {
        let relay = Some("https://elsewhere.example/".into());
        let contact = Contact { relay, ..Contact::default() };
        let own: Relay = " HTTP://Relay.example:3340 ".parse().unwrap();
        assert_eq!(url_of(&own, &contact).unwrap().as_str(), "http://relay.example:3340/");
        assert_eq!(url_of(&Relay::PUBLIC, &contact), None);
        assert_eq!(url_of(&Relay::LAN, &contact), None);
        for url in urls(&Relay::PUBLIC) {
            let contact = Contact { relay: Some(url.to_string()), ..Contact::default() };
            assert_eq!(url_of(&Relay::PUBLIC, &contact), Some(url));
        }
    }

    #[test]
    fn the_public_relays_are_where_the_notice_says() {
        let public = urls(&Relay::PUBLIC);
        assert_eq!(public.len(), 4);
        assert!(public.iter().all(|url| Relay::is_public_host(url.host_str().unwrap())));
        assert!(!Relay::is_public_host("spyrelay.n0.iroh.link"));
    }
}
