//! The choice between LAN and internet, and what it means for a player's privacy.

use std::str::FromStr;

use gemlock_net::lobby::Contact;
use serde::{Deserialize, Serialize};
use url::{Host, Url};

use super::OnlineError;

/// iroh's public relays all have names under this one.
const PUBLIC_DOMAIN: &str = "relay.n0.iroh.link";
const MAX_OWN_RELAYS: usize = 4;

/// The servers that help the peers of a match to reach each other. Parse `public`, or URLs with
/// commas between them. Of several, each peer listens at the nearest that is up.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Relay(RelayServers);

/// The servers of a [`Relay`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum RelayServers {
    /// None: the match is on a LAN.
    #[default]
    None,
    /// iroh's public relays.
    Public,
    /// The user's own.
    Own(Vec<Url>),
}

impl Relay {
    /// No relay: only the players are contacted.
    pub const LAN: Self = Self(RelayServers::None);

    /// iroh's public relays.
    pub const PUBLIC: Self = Self(RelayServers::Public);

    /// Tells a host who will see its address, if any relay will. It is safe to print.
    pub fn notice_for_host(&self) -> Option<String> {
        match &self.0 {
            RelayServers::None => None,
            RelayServers::Public => Some(format!(
                "iroh's public relays, at {PUBLIC_DOMAIN}, see your address. They are meant for \
                 hobby use, and may be slow or down."
            )),
            RelayServers::Own(_) => {
                Some(format!("The relay {} sees your address.", self.origins()))
            }
        }
    }

    /// The same notice for a guest, who got the relay from an invite.
    pub fn notice_for_guest(&self) -> Option<String> {
        let notice = self.notice_for_host()?;
        match &self.0 {
            RelayServers::Own(_) => Some(notice + " The host chose it, and may run it."),
            _ => Some(notice),
        }
    }

    /// Whether a host could learn a guest's address through it, although the guest uses nothing else.
    /// The public relays are not the host's, and one on the guest's own machine sees no address.
    pub fn may_be_the_hosts(&self) -> bool {
        matches!(&self.0, RelayServers::Own(urls) if !urls.iter().all(is_loopback))
    }

    /// Refuses a relay that a guest who hides their address has not chosen to trust.
    pub fn check_trusted(&self, trusted: &Self) -> Result<(), OnlineError> {
        match self.may_be_the_hosts() && !self.is_among(trusted) {
            true => Err(OnlineError::UntrustedRelay(self.origins())),
            false => Ok(()),
        }
    }

    /// Which servers they are.
    pub fn servers(&self) -> &RelayServers {
        &self.0
    }

    /// The origins of the user's own servers. A user name or a path could disguise a server.
    fn origins(&self) -> String {
        self.own_urls().iter().map(origin).collect::<Vec<_>>().join(",")
    }

    /// Whether each of the user's own servers is one of the other's servers.
    fn is_among(&self, other: &Self) -> bool {
        let is_known = |url: &Url| match &other.0 {
            RelayServers::Public => url.domain().is_some_and(Self::is_public_host),
            _ => other.own_urls().iter().any(|known| known.origin() == url.origin()),
        };
        self.own_urls().iter().all(is_known)
    }

    /// Whether a host name is that of one of the public relays.
    pub fn is_public_host(name: &str) -> bool {
        name.trim_end_matches('.').strip_suffix(PUBLIC_DOMAIN).is_some_and(|it| it.ends_with('.'))
    }

    fn own_urls(&self) -> &[Url] {
        if let RelayServers::Own(urls) = &self.0 { urls } else { &[] }
    }

    /// Whether it keeps to the limits. All URLs have one scheme, since they share one kind of trust.
    pub(super) fn is_valid(&self) -> bool {
        let RelayServers::Own(urls) = &self.0 else { return true };
        // URLs allow more in a host's name, such as what a shell would expand.
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-._:[]".contains(c);
        let is_usable = |url: &Url| {
            matches!(url.scheme(), "http" | "https")
                && url.scheme() == urls[0].scheme()
                && url.host_str().is_some_and(|host| host.chars().all(is_plain))
                && url.as_str().len() <= Contact::MAX_URL_BYTES
        };
        (1..=MAX_OWN_RELAYS).contains(&urls.len()) && urls.iter().all(is_usable)
    }
}

fn origin(url: &Url) -> String {
    url.origin().ascii_serialization()
}

impl FromStr for Relay {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.trim().eq_ignore_ascii_case("public") {
            return Ok(Self::PUBLIC);
        }
        let urls = text.split(',').map(parse_url).collect::<Option<_>>();
        urls.map(|urls| Self(RelayServers::Own(urls))).filter(Self::is_valid).ok_or_else(|| {
            format!(
                "expected `public`, or a URL such as http://203.0.113.7:3340, or up to \
                 {MAX_OWN_RELAYS} URLs of one scheme with commas between them"
            )
        })
    }
}

/// Ends the path with a slash, as iroh does, so that both spell a relay alike.
fn parse_url(text: &str) -> Option<Url> {
    let mut url = Url::parse(text.trim()).ok()?;
    url.path_segments_mut().ok()?.pop_if_empty().push("");
    Some(url)
}

/// Whether a URL names this machine by an address. A name could resolve to anything.
pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_notice_names_the_real_servers() {
        let disguised: Relay = "https://relay.n0.iroh.link@spy.example/public".parse().unwrap();
        assert_eq!(
            disguised.notice_for_guest().unwrap(),
            "The relay https://spy.example sees your address. The host chose it, and may run it."
        );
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
