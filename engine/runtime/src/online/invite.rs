//! The invite: one word that leads to a lobby and admits to it.

use std::fmt;

use data_encoding::BASE32_NOPAD;
use gemlock_core::Key;
use gemlock_net::lobby::{Contact, Pass};
use serde::{Deserialize, Serialize};

use super::Relay;

/// An invite is letters and digits only, so that a double click selects all of it.
pub(super) const PREFIX: &str = "gemlock";
/// The format version, which is the first byte. It and the checksum keep their places in every version.
const FORMAT: u8 = 2;
const CHECK_BYTES: usize = 4;
/// The most base-32 digits that follow the prefix.
const MAX_DIGITS: usize = 4 << 10;

/// The host's key and addresses, and the secret that admits a guest. Parsing finds it within
/// other text, and prefers a match's invite for players to that for spectators.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Invite {
    #[doc(hidden)]
    pub game: String,
    #[doc(hidden)]
    pub host: Key,
    #[doc(hidden)]
    pub pass: Pass,
    #[doc(hidden)]
    pub is_for_spectators: bool,
    #[doc(hidden)]
    pub relay: Relay,
    #[doc(hidden)]
    pub contact: Contact,
}

/// Text that is no usable invite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant is")]
pub enum InviteError {
    #[error("this is no invite: an invite is one long word that starts with {PREFIX:?}")]
    Foreign,
    #[error("the invite is cut short or mistyped: copy all of it again")]
    Damaged,
    #[error("the invite is from another protocol version: you and the host need the same version")]
    OtherVersion,
    #[error("this holds the invites of more than one match: give only the one that you mean")]
    Ambiguous,
    #[error("this is over {} KiB, too long to search for an invite: copy less", Invite::MAX_BYTES >> 10)]
    TooLong,
}

impl Invite {
    /// The longest text that is searched for an invite.
    pub const MAX_BYTES: usize = 256 << 10;

    /// The players' invite to a new lobby, so far without the host's addresses.
    #[doc(hidden)]
    pub fn new(game: &str, host: Key, pass: Pass, relay: Relay) -> Self {
        let (game, contact) = (game.to_owned(), Contact::default());
        Self { game, host, pass, is_for_spectators: false, relay, contact }
    }

    /// The name of the game that is played.
    pub fn game(&self) -> &str {
        &self.game
    }

    /// The relay that every member of the match uses.
    pub fn relay(&self) -> &Relay {
        &self.relay
    }

    /// The invite to the same match that gives no seat. If the match has a relay, it holds no
    /// address, and leads to none.
    pub fn for_spectators(&self) -> Self {
        if self.is_for_spectators {
            return self.clone();
        }
        let (host, contact) = self.spectator_contact(self.host, &self.contact);
        let pass = self.pass.for_spectators();
        Self { host, pass, is_for_spectators: true, contact, ..self.clone() }
    }

    /// Whether both admit players to the same lobby, even if the host's addresses have changed.
    pub fn is_same_lobby(&self, other: &Self) -> bool {
        self.pass == other.pass && self.relay == other.relay
    }

    /// The key and addresses that a spectator dials to be served by a player. With a relay, that is
    /// a second key and no address.
    pub(super) fn spectator_contact(&self, player: Key, contact: &Contact) -> (Key, Contact) {
        match self.relay == Relay::LAN {
            true => (player, contact.clone()),
            false => (contact.spectator_server.unwrap_or(player), Contact::default()),
        }
    }

    /// Reads the invite at the start of the upper-case letters and digits that follow a prefix. Its
    /// end is where the checksum fits.
    pub(super) fn read_start(letters: &str) -> Result<Self, InviteError> {
        let is_digit = |c: &u8| matches!(c, b'A'..=b'Z' | b'2'..=b'7');
        let mut digits: Vec<_> = letters.bytes().take(MAX_DIGITS).take_while(is_digit).collect();
        let whole_bytes = digits.len() * 5 / 8;
        digits.resize(digits.len().next_multiple_of(8), b'A');
        let bytes = BASE32_NOPAD.decode(&digits).map_err(|_| InviteError::Damaged)?;
        let mut hasher = blake3::Hasher::new();
        let last = bytes[..whole_bytes].windows(1 + CHECK_BYTES).position(|window| {
            hasher.update(&window[..1]).finalize().as_bytes().starts_with(&window[1..])
        });
        let body = &bytes[..=last.ok_or(InviteError::Damaged)?];
        // The last digit may have spare bits, which the checksum does not cover.
        if !letters.starts_with(&encode(body.to_vec())[PREFIX.len()..].to_ascii_uppercase()) {
            return Err(InviteError::Damaged);
        }
        let [FORMAT, fields @ ..] = body else { return Err(InviteError::OtherVersion) };
        match postcard::take_from_bytes::<Self>(fields) {
            Ok((invite, [])) if invite.contact.is_bounded() && invite.relay.is_valid() => {
                Ok(invite)
            }
            _ => Err(InviteError::Damaged),
        }
    }
}

fn check(bytes: &[u8]) -> [u8; CHECK_BYTES] {
    *blake3::hash(bytes).as_bytes().first_chunk().expect("a hash has 32 bytes")
}

fn encode(mut bytes: Vec<u8>) -> String {
    bytes.extend(check(&bytes));
    PREFIX.to_owned() + &BASE32_NOPAD.encode(&bytes).to_ascii_lowercase()
}

impl fmt::Display for Invite {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bytes = postcard::to_extend(self, vec![FORMAT]).map_err(|_| fmt::Error)?;
        formatter.write_str(&encode(bytes))
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub(crate) fn invite() -> Invite {
        let sockets = ["192.168.1.20:50000", "[2001:db8::7]:50001"];
        Invite {
            game: "gemtd".into(),
            host: Key([7; 32]),
            pass: Pass([9; 16]),
            is_for_spectators: false,
            relay: "http://relay.example:3340".parse().unwrap(),
            contact: Contact {
                relay: Some("http://relay.example:3340/".into()),
                sockets: sockets.map(|socket| socket.parse().unwrap()).into(),
                spectator_server: Some(Key([8; 32])),
            },
        }
    }

    #[test]
    fn every_cut_and_every_wrong_character_is_noticed() {
        let text = invite().to_string();
        for at in PREFIX.len() + 1..text.len() {
            let other = if &text[at..=at] == "a" { 'b' } else { 'a' };
            let mistyped = format!("{}{other}{}", &text[..at], &text[at + 1..]);
            assert_eq!(mistyped.parse::<Invite>(), Err(InviteError::Damaged));
            assert_eq!(text[..at].parse::<Invite>(), Err(InviteError::Damaged));
        }
    }

    #[test]
    fn tells_other_text_from_another_version() {
        assert_eq!("10.0.0.1:7000".parse::<Invite>(), Err(InviteError::Foreign));
        assert_eq!(encode(vec![1, 1, 2, 3]).parse::<Invite>(), Err(InviteError::OtherVersion));
    }

    #[test]
    fn a_spectators_invite_lacks_the_players_pass_and_with_a_relay_their_addresses() {
        let on_lan = Invite { relay: Relay::LAN, ..invite() }.for_spectators();
        assert_eq!((on_lan.host, on_lan.contact), (Key([7; 32]), invite().contact));
        let watching = invite().for_spectators();
        assert_eq!((watching.host, &watching.contact), (Key([8; 32]), &Contact::default()));
        assert_ne!(watching.pass, invite().pass);
        assert_eq!(watching.for_spectators(), watching);
    }
}
