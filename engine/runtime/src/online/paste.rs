//! Finds an invite in whatever was pasted.

use std::str::FromStr;

use super::invite::PREFIX;
use super::{Invite, InviteError};

impl FromStr for Invite {
    type Err = InviteError;

    fn from_str(text: &str) -> Result<Self, InviteError> {
        find(text, |invite| !invite.is_for_spectators)
    }
}

impl Invite {
    /// Like parsing, but prefers a match's invite for spectators to that for players.
    pub fn find_for_watching(text: &str) -> Result<Self, InviteError> {
        find(text, |invite| invite.is_for_spectators)
    }

    /// Whether the text is one invite of any version, on one line, with no other word beside it.
    pub fn is_all_of(text: &str) -> bool {
        let word = text.trim();
        word.starts_with(PREFIX)
            && word.chars().all(|c| c.is_ascii_alphanumeric())
            && matches!(word.parse::<Self>(), Ok(_) | Err(InviteError::OtherVersion))
    }
}

/// Finds the last invite of the preferred kind, since a later one has newer addresses. All must be of
/// one match.
/// Only letters and digits count, in any case: mail and chat programs wrap and quote long words.
fn find(text: &str, is_preferred: fn(&Invite) -> bool) -> Result<Invite, InviteError> {
    if text.len() > Invite::MAX_BYTES {
        return Err(InviteError::TooLong);
    }
    let (text, prefix) = (text.to_ascii_uppercase(), PREFIX.to_ascii_uppercase());
    let is_alphanumeric = |c: char| c.is_ascii_alphanumeric();
    // The program's name as a word by itself is no sign of an invite.
    let has_start = text.split(&prefix).skip(1).any(|rest| rest.starts_with(is_alphanumeric));
    let mut error = if has_start { InviteError::Damaged } else { InviteError::Foreign };
    let mut found = Vec::new();
    // Each character is read once. One invite in a hundred million has the prefix within it too.
    for letters in text.replace(|c| !is_alphanumeric(c), "").split(&prefix).skip(1) {
        match Invite::read_start(letters) {
            Ok(invite) => found.push(invite),
            Err(InviteError::OtherVersion) => error = InviteError::OtherVersion,
            Err(_) => {}
        }
    }
    let chosen = found.iter().max_by_key(|invite| is_preferred(invite)).ok_or(error)?;
    let pass = chosen.for_spectators().pass;
    match found.iter().all(|invite| invite.for_spectators().pass == pass) {
        true => Ok(chosen.clone()),
        false => Err(InviteError::Ambiguous),
    }
}

#[cfg(test)]
mod tests {
    use gemlock_net::lobby::Pass;

    use super::*;
    use crate::online::invite::tests::invite;

    #[test]
    fn an_invite_is_found_whatever_surrounds_or_wraps_it() {
        // Each length of the name leaves another number of spare bits in the last digit.
        for game in ["a", "ab", "abc", "abcd", "abcde"] {
            let invite = Invite { game: game.into(), ..invite() };
            let text = invite.to_string();
            let (start, end) = text.split_at(60);
            for pasted in [
                text.clone(),
                format!("  {text}\r\n"),
                format!("> {start}\r\n> {end}\r\n> See you at 8"),
                format!("`{}`", text.to_uppercase()),
                format!("\u{feff}“{start}\u{200b}{end}”."),
                format!("For players: {text}"),
                format!("Get Gemlock, then run gemlock join {text} --headless and wait"),
                format!("来玩吧{text}快点"),
                format!("{start}… sorry, all of it: {text} and again {text}"),
                format!("gem\nlock{}", &text[PREFIX.len()..]),
            ] {
                assert_eq!(pasted.parse(), Ok(invite.clone()), "{pasted:?}");
            }
        }
    }

    #[test]
    fn of_one_matchs_invites_each_command_gets_its_own_kind_and_the_newest() {
        let (playing, watching) = (invite(), invite().for_spectators());
        for pasted in [
            format!("For players: {playing}\nFor spectators: {watching}"),
            format!("{watching}{playing}"),
        ] {
            assert_eq!(pasted.parse(), Ok(playing.clone()));
            assert_eq!(Invite::find_for_watching(&pasted), Ok(watching.clone()));
        }
        let mut moved = invite();
        moved.contact.sockets.pop();
        assert_eq!(format!("{playing} {moved}").parse(), Ok(moved));
    }

    #[test]
    fn two_matches_are_ambiguous() {
        let other = Invite { pass: Pass([1; 16]), ..invite() };
        for other in [other.for_spectators(), other] {
            let pasted = format!("{} or {other}", invite());
            assert_eq!(pasted.parse::<Invite>(), Err(InviteError::Ambiguous));
            assert_eq!(Invite::find_for_watching(&pasted), Err(InviteError::Ambiguous));
        }
    }

    #[test]
    fn only_the_start_of_an_invite_is_called_cut_short() {
        assert_eq!("Run gemlock join now".parse::<Invite>(), Err(InviteError::Foreign));
        let cut = format!("Here: {} see you", &invite().to_string()[..90]);
        assert_eq!(cut.parse::<Invite>(), Err(InviteError::Damaged));
    }

    #[test]
    fn a_log_is_searched_to_its_end_up_to_the_limit() {
        let text = invite().to_string();
        for line in ["gemlock", "[20:01] <Onyx> is Gemlock up yet?\n"] {
            let log = line.repeat(Invite::MAX_BYTES)[..Invite::MAX_BYTES - text.len()].to_owned();
            assert_eq!(format!("{log}{text}").parse(), Ok(invite()));
            assert_eq!(format!("{log}{text} ").parse::<Invite>(), Err(InviteError::TooLong));
        }
    }

    #[test]
    fn an_invite_with_a_note_is_more_than_an_invite() {
        assert!(Invite::is_all_of(&format!("{}\r\n", invite())));
        assert!(!Invite::is_all_of(&format!("{}\nOnyx is late", invite())));
        assert!(!Invite::is_all_of("gemlocknotes"));
    }
}
