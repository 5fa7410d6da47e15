//! The choice between LAN and internet.

use std::str::FromStr;
use std::sync::Arc;

use gemlock_net::lobby::Contact;
use iroh::{RelayConfig, RelayMode, RelayUrl};
use iroh_relay::RelayQuicConfig;
use iroh_relay::tls::CaTlsConfig;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{DigitallySignedStruct, SignatureScheme};
use serde::{Deserialize, Serialize};

/// The servers that help the peers of a match to reach each other. Parse `public` or a URL.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Relay(Choice);

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Choice {
    #[default]
    None,
    Public,
    Own(RelayUrl),
}

impl Relay {
    /// No relay: only the players are contacted.
    pub const LAN: Self = Self(Choice::None);

    /// iroh's public relays.
    pub const PUBLIC: Self = Self(Choice::Public);

    /// The URL of a relay that is not one of the public ones.
    pub fn url(&self) -> Option<&str> {
        if let Choice::Own(url) = &self.0 { Some(url.as_str()) } else { None }
    }

    pub(crate) fn mode(&self) -> RelayMode {
        match &self.0 {
            Choice::None => RelayMode::Disabled,
            Choice::Public => RelayMode::Default,
            // Without TLS there is no usual port for address discovery, so it shares the number.
            Choice::Own(url) if url.scheme() == "http" => {
                let quic = url.port_or_known_default().map(RelayQuicConfig::new);
                RelayMode::Custom(RelayConfig::new(url.clone(), quic).into())
            }
            Choice::Own(url) => RelayMode::Custom(url.clone().into()),
        }
    }

    /// The relay at which to call a contact. A peer cannot make us call any but the chosen ones.
    pub(crate) fn of(&self, contact: &Contact) -> Option<RelayUrl> {
        match &self.0 {
            Choice::None => None,
            Choice::Own(url) => Some(url.clone()),
            Choice::Public => {
                let url = contact.relay.as_ref()?.parse().ok()?;
                self.mode().relay_map().contains(&url).then_some(url)
            }
        }
    }

    /// Whose certificates to accept from the relay. Peers check each other's keys in any case.
    pub(crate) fn trust(&self) -> CaTlsConfig {
        match &self.0 {
            Choice::Own(url) if url.scheme() == "http" => {
                CaTlsConfig::custom_server_cert_verifier(Arc::new(|provider| {
                    Ok(Arc::new(AnyCertificate(provider.signature_verification_algorithms)))
                }))
            }
            _ => CaTlsConfig::embedded(),
        }
    }
}

impl FromStr for Relay {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        if text.eq_ignore_ascii_case("public") {
            return Ok(Self::PUBLIC);
        }
        let is_usable = |url: &RelayUrl| {
            matches!(url.scheme(), "http" | "https") && url.as_str().len() <= Contact::MAX_URL_BYTES
        };
        let url = text.parse().ok().filter(is_usable);
        url.map(|url| Self(Choice::Own(url)))
            .ok_or_else(|| "expected `public`, or a URL such as http://203.0.113.7:3340".into())
    }
}

/// Hole punching needs the relay to tell us our public address, which it does over QUIC and so with
/// a certificate. A relay on plain HTTP has no name to prove, so its own certificate must do.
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
        let contact = Contact { relay: Some("https://elsewhere.example/".into()), sockets: vec![] };
        let own: Relay = " HTTP://Relay.example:3340 ".parse().unwrap();
        assert_eq!(own.of(&contact).unwrap().as_str(), "http://relay.example:3340/");
        assert_eq!(Relay::PUBLIC.of(&contact), None);
        assert_eq!(Relay::LAN.of(&contact), None);
    }

    #[test]
    fn takes_only_web_addresses() {
        assert_eq!("Public".parse(), Ok(Relay::PUBLIC));
        for text in ["", "relay.example:3340", "127.0.0.1:3340", "file:///etc", "http://"] {
            assert!(text.parse::<Relay>().is_err(), "{text}");
        }
    }
}
