//! Who signed a replay's result, for people and as JSON.

use console::style;
use gemlock_core::replay::Attestation;
use gemlock_core::{Key, Peer, Seat, Setup};
use serde_json::{Value as Json, json};

use crate::terminal::escape;

#[derive(Default)]
pub(crate) struct Signatures {
    signers: Vec<(Peer, Key, String)>,
    pub(crate) is_certified: bool,
}

impl Signatures {
    pub(crate) fn new(
        Attestation { signers, is_certified, .. }: Attestation,
        setup: &Setup,
    ) -> Self {
        let signer = |peer| Some((peer, setup.key_of(peer)?, setup.name_of(peer).to_owned()));
        Self { signers: signers.iter().filter_map(signer).collect(), is_certified }
    }

    pub(crate) fn seats(&self) -> Vec<Seat> {
        self.signers.iter().filter_map(|(peer, ..)| peer.seat()).collect()
    }

    /// The referee's `seat` is null.
    pub(crate) fn to_json(&self) -> Json {
        let entry = |(peer, key, name): &(Peer, Key, String)| json!({ "seat": peer.seat(), "name": name, "key": key.to_string() });
        self.signers.iter().map(entry).collect()
    }

    /// Indented lines, or nothing for a match that nobody signed. Anyone can sign with keys of their
    /// own, so only those that a roster has checked are shown as trusted.
    pub(crate) fn describe(&self, has_roster: bool) -> String {
        let verdict = match (self.is_certified, self.signers.is_empty()) {
            (true, _) if has_roster => style("certified, signed by").green(),
            (true, _) => {
                style("certified, signed by these keys, which only --roster can vouch for")
            }
            (false, false) => style("not certified for want of a majority, signed by").yellow(),
            (false, true) => return String::new(),
        };
        let line = |(peer, key, name): &(Peer, Key, String)| {
            format!("    {key}  {peer}, {}\n", escape(name))
        };
        format!("  {verdict}\n{}", self.signers.iter().map(line).collect::<String>())
    }
}
