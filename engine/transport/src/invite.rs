//! The one word that lets someone into a lobby.

use std::fmt;
use std::str::FromStr;

use data_encoding::BASE32_NOPAD;
use gemlock_core::Key;
use gemlock_net::lobby::{Contact, Pass};
use serde::{Deserialize, Serialize};

use crate::Relay;

/// An invite is letters and digits only, so that a double click selects all of it.
const PREFIX: &str = "gemlock";
/// The first byte. It and the checksum keep their places in every version.
const FORMAT: u8 = 1;
const CHECK_BYTES: usize = 4;

/// Says whom to call, how to reach them, and the secret that lets one in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Invite {
    pub(crate) game: String,
    pub(crate) host: Key,
    pub(crate) pass: Pass,
    pub(crate) is_for_spectators: bool,
    pub(crate) relay: Relay,
    pub(crate) contact: Contact,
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
}

impl Invite {
    /// The longest text that is read as an invite.
    pub const MAX_BYTES: usize = 4 << 10;

    /// The name of the game that is played.
    pub fn game(&self) -> &str {
        &self.game
    }

    /// The relay that every member of the match uses.
    pub fn relay(&self) -> &Relay {
        &self.relay
    }

    /// The invite to the same match that gives no seat.
    pub fn for_spectators(&self) -> Self {
        let pass = if self.is_for_spectators { self.pass } else { self.pass.for_spectators() };
        Self { pass, is_for_spectators: true, ..self.clone() }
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

/// Only letters and digits count, in any case: mail and chat programs wrap and quote long words.
impl FromStr for Invite {
    type Err = InviteError;

    fn from_str(text: &str) -> Result<Self, InviteError> {
        if text.len() > Self::MAX_BYTES {
            return Err(InviteError::Foreign);
        }
        let word = text.replace(|letter: char| !letter.is_alphanumeric(), "").to_ascii_lowercase();
        let digits = word.strip_prefix(PREFIX).ok_or(InviteError::Foreign)?.to_ascii_uppercase();
        let bytes = BASE32_NOPAD.decode(digits.as_bytes()).map_err(|_| InviteError::Damaged)?;
        let checked = bytes.split_last_chunk().filter(|(body, sum)| check(body) == **sum);
        let [FORMAT, body @ ..] = checked.ok_or(InviteError::Damaged)?.0 else {
            return Err(InviteError::OtherVersion);
        };
        match postcard::take_from_bytes::<Self>(body) {
            Ok((invite, [])) if invite.contact.is_bounded() => Ok(invite),
            _ => Err(InviteError::Damaged),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn invite() -> Invite {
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
            },
        }
    }

    #[test]
    fn survives_being_pasted() {
        let text = invite().to_string();
        assert!(text.chars().all(|letter| letter.is_ascii_alphanumeric()));
        let (start, end) = text.split_at(60);
        for pasted in [
            text.clone(),
            format!("  {text}\r\n"),
            format!("> {start}\r\n> {end}"),
            format!("`{}`", text.to_uppercase()),
            format!("\u{feff}“{start}\u{200b}{end}”."),
        ] {
            assert_eq!(pasted.parse(), Ok(invite()), "{pasted:?}");
        }
    }

    #[test]
    fn every_cut_and_every_wrong_letter_is_noticed() {
        let text = invite().to_string();
        for at in PREFIX.len()..text.len() {
            let other = if &text[at..=at] == "a" { 'b' } else { 'a' };
            let mistyped = format!("{}{other}{}", &text[..at], &text[at + 1..]);
            assert_eq!(mistyped.parse::<Invite>(), Err(InviteError::Damaged));
            assert_eq!(text[..at].parse::<Invite>(), Err(InviteError::Damaged));
        }
    }

    #[test]
    fn tells_other_text_from_another_version() {
        assert_eq!("10.0.0.1:7000".parse::<Invite>(), Err(InviteError::Foreign));
        assert_eq!(encode(vec![2, 1, 2, 3]).parse::<Invite>(), Err(InviteError::OtherVersion));
    }

    #[test]
    fn a_spectators_invite_lacks_the_players_pass() {
        let watching = invite().for_spectators();
        assert_ne!(watching.pass, invite().pass);
        assert_eq!(watching.for_spectators(), watching);
    }
}
