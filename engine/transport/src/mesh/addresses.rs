//! Chooses which of a machine's addresses go into its contact, when it has too many.

use std::net::{IpAddr, SocketAddr};

use gemlock_net::lobby::Contact;
use netdev::Interface;

/// The kind of interface that has an address, in order of how likely another player reaches it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    DefaultRoute,
    /// No interface has it: it is our NAT's address, as the relay sees it.
    Observed,
    Physical,
    Tunnel,
    /// Mostly a bridge to containers or virtual machines, though some VPNs look the same.
    Virtual,
}

/// Selects the addresses. It caches its last choice, since listing the interfaces is slow.
#[derive(Default)]
pub(super) struct AddressSelector {
    all: Vec<SocketAddr>,
    chosen: Vec<SocketAddr>,
}

impl AddressSelector {
    pub(super) fn choose(&mut self, all: Vec<SocketAddr>) -> Vec<SocketAddr> {
        if all.len() <= Contact::MAX_SOCKETS {
            return all;
        }
        if all != self.all {
            let interfaces = netdev::get_interfaces();
            self.chosen = best(all.clone(), |address| origin(address, &interfaces));
            self.all = all;
        }
        self.chosen.clone()
    }
}

fn origin(address: IpAddr, interfaces: &[Interface]) -> Origin {
    match interfaces.iter().find(|interface| interface.ip_addrs().contains(&address)) {
        None => Origin::Observed,
        Some(interface) if interface.default => Origin::DefaultRoute,
        Some(interface) if interface.is_physical() => Origin::Physical,
        Some(interface) if interface.is_tun() => Origin::Tunnel,
        Some(_) => Origin::Virtual,
    }
}

fn best(mut sockets: Vec<SocketAddr>, origin: impl Fn(IpAddr) -> Origin) -> Vec<SocketAddr> {
    sockets.sort_by_cached_key(|socket| {
        let origin = origin(socket.ip());
        // A machine is the gateway of its own bridges, and gateways end in 1.
        let is_gateway = matches!(socket.ip(), IpAddr::V4(address) if address.octets()[3] == 1);
        // One interface may have many temporary IPv6 addresses, so IPv4 comes first.
        (origin == Origin::Virtual, socket.is_ipv6(), origin, is_gateway)
    });
    sockets.truncate(Contact::MAX_SOCKETS);
    sockets
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is selected from these addresses and twenty bridges, sorted as iroh sorts them.
    fn beside_bridges(real: &[(&str, Origin)]) -> Vec<String> {
        let bridges = (1..=20).map(|number| (IpAddr::from([10, number, 0, 1]), Origin::Virtual));
        let real = real.iter().map(|(address, origin)| (address.parse().unwrap(), *origin));
        let origins: std::collections::BTreeMap<_, _> = bridges.chain(real).collect();
        let sockets = origins.keys().map(|address| SocketAddr::new(*address, 7)).collect();
        best(sockets, |address| origins[&address]).iter().map(|it| it.ip().to_string()).collect()
    }

    #[test]
    fn bridges_make_way_for_every_address_that_a_player_could_reach() {
        let chosen = beside_bridges(&[
            ("100.64.0.9", Origin::Tunnel),
            ("172.30.5.77", Origin::Virtual),
            ("192.168.1.20", Origin::DefaultRoute),
            ("192.168.7.1", Origin::Physical),
            ("203.0.113.7", Origin::Observed),
            ("2001:db8::7", Origin::DefaultRoute),
        ]);
        assert_eq!(
            chosen.join(" "),
            "192.168.1.20 203.0.113.7 192.168.7.1 100.64.0.9 2001:db8::7 172.30.5.77 10.1.0.1 10.2.0.1"
        );
    }
}
