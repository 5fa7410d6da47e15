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

use crate::web;

/// iroh's public relays all have names under this one.
const PUBLIC_DOMAIN: &str = "relay.n0.iroh.link";
const MAX_OWN_RELAYS: usize = 4;

/// The servers that help the peers of a match to reach each other. Parse `public`, or URLs with
/// commas between them. Of several, each peer listens at the nearest that is up.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Relay(Choice);

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Choice {
    #[default]
    None,
    Public,
    Own(Vec<RelayUrl>),
}

impl Relay {
    /// No relay: only the players are contacted.
    pub const LAN: Self = Self(Choice::None);

    /// iroh's public relays.
    pub const PUBLIC: Self = Self(Choice::Public);

    /// Tells a host who will see its address, if any relay will. It is safe to print.
    pub fn notice_for_host(&self) -> Option<String> {
        match &self.0 {
            Choice::None => None,
            Choice::Public => Some(format!(
                "iroh's public relays, at {PUBLIC_DOMAIN}, see your address. They are meant for \
                 hobby use, and may be slow or down."
            )),
            Choice::Own(_) => Some(format!("The relay {} sees your address.", self.origins())),
        }
    }

    /// The same for one who got the relay from an invite.
    pub fn notice_for_guest(&self) -> Option<String> {
        let notice = self.notice_for_host()?;
        match &self.0 {
            Choice::Own(_) => Some(notice + " The host chose it, and may run it."),
            _ => Some(notice),
        }
    }

    /// Whether a host could learn a guest's address through it, although the guest uses nothing else.
    /// The public relays are not the host's, and one on the guest's own machine sees no address.
    pub fn may_be_the_hosts(&self) -> bool {
        matches!(&self.0, Choice::Own(urls) if !urls.iter().all(|url| web::is_loopback(url)))
    }

    /// The servers, without the user names or paths that could disguise one.
    pub(crate) fn origins(&self) -> String {
        let origins: Vec<_> = self.urls().iter().map(origin).collect();
        origins.join(",")
    }

    /// Whether each of its servers is one of the other's.
    pub(crate) fn is_among(&self, other: &Self) -> bool {
        let others: Vec<_> = other.urls().iter().map(origin).collect();
        self.urls().iter().all(|url| others.contains(&origin(url)))
    }

    pub(crate) fn urls(&self) -> Vec<RelayUrl> {
        match &self.0 {
            Choice::None => Vec::new(),
            Choice::Public => RelayMode::Default.relay_map().urls(),
            Choice::Own(urls) => urls.clone(),
        }
    }

    pub(crate) fn mode(&self) -> RelayMode {
        let config = |url: &RelayUrl| match url.scheme() {
            // Without TLS there is no usual port for address discovery, so it shares the number.
            "http" => {
                RelayConfig::new(url.clone(), url.port_or_known_default().map(RelayQuicConfig::new))
            }
            _ => url.clone().into(),
        };
        match &self.0 {
            Choice::None => RelayMode::Disabled,
            Choice::Public => RelayMode::Default,
            Choice::Own(urls) => RelayMode::Custom(urls.iter().map(config).collect()),
        }
    }

    /// The relay at which to call a contact first. A peer cannot make us call any but the chosen ones.
    pub(crate) fn of(&self, contact: &Contact) -> Option<RelayUrl> {
        let mut urls = self.urls();
        if urls.len() > 1 {
            urls.retain(|url| contact.relay.as_deref() == Some(url.as_str()));
        }
        urls.pop()
    }

    /// Whose certificates to accept from the relay. Peers check each other's keys in any case.
    pub(crate) fn trust(&self) -> CaTlsConfig {
        match self.urls().first().map(|url| url.scheme()) {
            None => CaTlsConfig::embedded(),
            Some("http") => CaTlsConfig::custom_server_cert_verifier(Arc::new(|provider| {
                Ok(Arc::new(AnyCertificate(provider.signature_verification_algorithms)))
            })),
            Some(_) => CaTlsConfig::custom_roots(web::root_certificates().iter().cloned()),
        }
    }

    /// Whether it keeps to the limits. All URLs have one scheme, since they share one kind of trust.
    pub(crate) fn is_valid(&self) -> bool {
        let Choice::Own(urls) = &self.0 else { return true };
        // URLs allow more in a host's name, such as what a shell would expand.
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-._:[]".contains(letter);
        let is_usable = |url: &RelayUrl| {
            matches!(url.scheme(), "http" | "https")
                && url.scheme() == urls[0].scheme()
                && url.host_str().is_some_and(|host| host.chars().all(is_plain))
                && url.as_str().len() <= Contact::MAX_URL_BYTES
        };
        (1..=MAX_OWN_RELAYS).contains(&urls.len()) && urls.iter().all(is_usable)
    }
}

fn origin(url: &RelayUrl) -> String {
    url.origin().ascii_serialization()
}

impl FromStr for Relay {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.trim().eq_ignore_ascii_case("public") {
            return Ok(Self::PUBLIC);
        }
        let urls = text.split(',').map(|url| url.trim().parse().ok()).collect::<Option<_>>();
        urls.map(|urls| Self(Choice::Own(urls))).filter(Self::is_valid).ok_or_else(|| {
            format!(
                "expected `public`, or a URL such as http://203.0.113.7:3340, or up to \
                 {MAX_OWN_RELAYS} URLs of one scheme with commas between them"
            )
        })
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
        let relay = Some("https://elsewhere.example/".into());
        let contact = Contact { relay, ..Contact::default() };
        let own: Relay = " HTTP://Relay.example:3340 ".parse().unwrap();
        assert_eq!(own.of(&contact).unwrap().as_str(), "http://relay.example:3340/");
        assert_eq!(Relay::PUBLIC.of(&contact), None);
        assert_eq!(Relay::LAN.of(&contact), None);
        for url in Relay::PUBLIC.urls() {
            let contact = Contact { relay: Some(url.to_string()), ..Contact::default() };
            assert_eq!(Relay::PUBLIC.of(&contact), Some(url));
        }
    }

    #[test]
    fn a_notice_names_the_real_servers() {
        let disguised: Relay = "https://relay.n0.iroh.link@spy.example/public".parse().unwrap();
        assert_eq!(
            disguised.notice_for_guest().unwrap(),
            "The relay https://spy.example sees your address. The host chose it, and may run it."
        );
        let domain = format!(".{PUBLIC_DOMAIN}.");
        let public = Relay::PUBLIC.urls();
        assert_eq!(public.len(), 4);
        assert!(public.iter().all(|url| url.host_str().unwrap().ends_with(&domain)));
        assert!(Relay::PUBLIC.notice_for_guest().unwrap().contains("hobby use"));
        assert_eq!(Relay::LAN.notice_for_guest(), None);
    }

    #[test]
    fn one_unknown_server_spoils_the_trust_in_the_rest() {
        let relay = |text: &str| text.parse::<Relay>().unwrap();
        let both = relay("http://127.0.0.1:3340, http://spy.example");
        assert!(both.may_be_the_hosts() && !both.is_among(&relay("http://127.0.0.1:3340")));
        assert!(relay("http://spy.example:80/").is_among(&both));
        assert!(!Relay::PUBLIC.may_be_the_hosts());
    }

    #[test]
    fn takes_only_web_addresses() {
        assert_eq!("Public".parse(), Ok(Relay::PUBLIC));
        for text in [
            "",
            "relay.example:3340",
            "127.0.0.1:3340",
            "file:///etc",
            "http://",
            "http://$(id).example",
            "http://a,",
            "http://a,https://b",
            "http://a,http://b,http://c,http://d,http://e",
        ] {
            assert!(text.parse::<Relay>().is_err(), "{text}");
        }
    }
}
