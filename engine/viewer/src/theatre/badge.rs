//! The badge that says how far a replay has been verified.
//!
//! The viewer has no roster, and anyone can play and sign a match among keys of their own. So no
//! badge is green, and none says who played.

use egui::Color32;
use gemlock_core::broadcast::FeedStatus;
use gemlock_core::replay::{Attestation, Replay, Tail};
use gemlock_core::{Frame, Setup};
use gemlock_text::{count, escape, sentence};

use super::{ReplayPlayer, StreamState};
use crate::{Commentator, theme};

const CHECK_THE_KEYS: &str = "Anyone can make keys and give them any names, so this does not show \
    who played. Check the keys against a list that you trust:\nreplay verify FILE --roster LIST";

/// A short label, its colour, and the tooltip that explains it.
pub(super) struct Badge {
    pub(super) label: String,
    pub(super) color: Color32,
    pub(super) tooltip: String,
}

impl Badge {
    pub(super) fn of<C: Commentator>(player: &ReplayPlayer<C>, hides_result: bool) -> Self {
        let (replay, setup) = (player.replay(), player.replay().setup());
        let verdict = player.seekable().verdict();
        let mut badge =
            match (player.seekable().mismatch(), replay.tail(), player.stream(), verdict) {
                (Some(mismatch), ..) => {
                    Self::new("Does not verify", theme::DANGER, sentence(&mismatch.to_string()))
                }
                (_, Tail::Damaged { found, .. }, ..) => {
                    let tooltip = format!("It plays as far as it is sound. Then comes {found}.");
                    Self::new("Damaged", theme::DANGER, tooltip)
                }
                (_, Tail::CutShort, StreamState::Open(status), _) => Self::running(status, replay),
                (.., None) => {
                    Self::new("Verifying…", theme::MUTED, "It is being rebuilt from its inputs.")
                }
                (_, Tail::CutShort, ..) => {
                    Self::new("Verified, but cut short", theme::WARNING, "It has no result.")
                }
                (.., Some(verdict)) => Self::finished(verdict.attestation, setup, hides_result),
            };
        let resumed = |frame: Frame| format!(", resumed at {}", frame.clock(setup.tick_rate));
        badge.label.extend(replay.resumed_at().map(resumed));
        badge
    }

    pub(super) fn variation() -> Self {
        let tooltip = "This did not happen: it is how the match goes with the coach's advice.";
        Self::new("The coach's variation", theme::ACCENT, tooltip)
    }

    fn new(label: impl Into<String>, color: Color32, tooltip: impl Into<String>) -> Self {
        Self { label: label.into(), color, tooltip: tooltip.into() }
    }

    fn running(status: &FeedStatus, replay: &Replay) -> Self {
        let (state, color) = match status {
            FeedStatus::Live | FeedStatus::Paused(_) => ("Live", theme::TEXT),
            FeedStatus::Unconfirmed => ("Connecting", theme::MUTED),
            FeedStatus::Silent | FeedStatus::Stopped => ("Not live", theme::WARNING),
            _ => ("Waiting", theme::WARNING),
        };
        let reason = status.explain(Some(replay.setup()));
        let tooltip = format!(
            "{}At least {} s behind the players. Nothing shows yet who they are: signatures come \
             with the end.",
            reason.map(|reason| sentence(&escape(reason)) + ".\n").unwrap_or_default(),
            replay.spectator_delay_s()
        );
        Self::new(format!("{state}, verified so far"), color, tooltip)
    }

    /// The signers are the players who stayed to the end, so hiding the result also hides their list.
    fn finished(attestation: Attestation, setup: &Setup, hides_result: bool) -> Self {
        const VERIFIED: &str = "Its inputs give its hashes and its result.";
        if attestation.signers.is_empty() {
            let tooltip = format!("{VERIFIED} Anyone could have made it.");
            return Self::new("Verified, not signed", theme::MUTED, tooltip);
        }
        let keys = count(attestation.signers.len() as u64, "unchecked key");
        let (label, color, quorum) = match attestation.is_certified {
            true => (format!("Verified, signed by {keys}"), theme::MUTED, "Enough"),
            false => (format!("Verified, uncertified, {keys}"), theme::WARNING, "Too few"),
        };
        let mut tooltip = format!(
            "{VERIFIED} {quorum} of the keys that it lists have signed to settle that result.\n\n\
             {CHECK_THE_KEYS}"
        );
        if hides_result {
            return Self::new(label, color, tooltip);
        }
        tooltip.push('\n');
        for peer in attestation.signers.iter() {
            if let Some(key) = setup.key_of(peer) {
                let name = escape(setup.name_of(peer));
                tooltip.push_str(&format!("\n{key}, which calls itself {name}"));
            }
        }
        Self::new(label, color, tooltip)
    }
}

#[cfg(test)]
mod tests {
    use gemlock_core::test_games::SplitTally;
    use gemlock_core::{Key, Peer};

    use super::*;

    fn badge(signers: &[Peer], is_certified: bool, hides_result: bool) -> Badge {
        let mut setup = SplitTally::setup(2, 100);
        setup.players[0].key = Some(Key([1; 32]));
        setup.players[1].key = Some(Key([2; 32]));
        setup.players[1].name = "Champion\n".into();
        let mut attestation = Attestation::default();
        attestation.signers = signers.iter().copied().collect();
        attestation.is_certified = is_certified;
        Badge::finished(attestation, &setup, hides_result)
    }

    #[test]
    fn a_match_among_made_up_keys_looks_no_better_than_an_unsigned_one() {
        let (signed, unsigned) =
            (badge(&[Peer(0), Peer(1)], true, false), badge(&[], false, false));
        assert_eq!(signed.label, "Verified, signed by 2 unchecked keys");
        assert_eq!([signed.color, unsigned.color], [theme::MUTED; 2]);
        assert!(signed.tooltip.contains("replay verify FILE --roster"));
        assert!(
            signed.tooltip.ends_with(&format!("{}, which calls itself Champion\\n", Key([2; 32])))
        );
    }

    #[test]
    fn a_claim_is_marked_as_uncertified_and_a_hidden_result_names_no_claimant() {
        let claim = badge(&[Peer(1)], false, true);
        assert_eq!(claim.label, "Verified, uncertified, 1 unchecked key");
        assert_eq!(claim.color, theme::WARNING);
        assert!(!claim.tooltip.contains("Champion"));
    }
}
