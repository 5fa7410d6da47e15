//! The window's own hotkeys, which are the same in every game.

use gemlock_viewer::{Action, Keys};

pub(crate) const HELP: Action = Action::new("help", "Help", "F1");
pub(crate) const PAUSE: Action = Action::new("pause", "Pause", "P");
pub(crate) const SLOWER: Action = Action::new("slower", "Slower", "Minus");
pub(crate) const FASTER: Action = Action::new("faster", "Faster", "Equals");
pub(crate) const CHAT: Action = Action::new("chat", "Chat", "Enter");
pub(crate) const NETWORK: Action = Action::new("network", "Network overlay", "F9");
pub(crate) const FULLSCREEN: Action = Action::new("fullscreen", "Full screen", "F11");

pub(crate) const ALL: &[Action] = &[HELP, PAUSE, SLOWER, FASTER, CHAT, NETWORK, FULLSCREEN];

/// The default keys of a game's actions and of the window's. A key that both want goes to the game.
pub(crate) fn defaults(game: &[Action]) -> Keys {
    let mut keys = Keys::new(game.iter().chain(ALL));
    for own in ALL {
        let takes_key = |action: &Action| action.default_chord() == own.default_chord();
        if game.iter().filter(|action| action.id != own.id).any(takes_key) {
            keys.bind(own, None);
        }
    }
    keys
}

/// The first mistake in a game's list of actions.
pub(crate) fn mistake(game: &[Action]) -> Option<String> {
    game.iter().enumerate().find_map(|(index, action)| {
        let Action { id, default, .. } = action;
        if action.default_chord().is_none() {
            return Some(format!(
                "the game's action {id:?} has the default {default:?}, which is no key such as Q, \
                 Space, Shift or Ctrl+F2"
            ));
        }
        let mut others = game[..index].iter().chain(ALL).filter(|other| *other != action);
        let namesake = others.find(|other| other.id.eq_ignore_ascii_case(id))?;
        Some(format!(
            "the actions {:?} and {:?} both have the id {id:?}",
            namesake.label, action.label
        ))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const PASS: Action = Action::new("pass", "Pass", "p");

    #[test]
    fn a_key_that_the_game_takes_no_longer_pauses() {
        let keys = defaults(&[PASS]);
        assert_eq!([&PASS, &PAUSE, &HELP].map(|action| keys.label(action)), ["P", "", "F1"]);
    }

    #[test]
    fn a_mistake_names_its_action() {
        let (typo, talk) = (Action::new("run", "Run", "Shfit"), Action::new("chat", "Talk", "T"));
        assert_eq!(mistake(&[PASS]), None);
        assert!(mistake(&[PASS, typo]).unwrap().contains(r#""run" has the default "Shfit""#));
        assert_eq!(defaults(&[typo]).chord(&typo), None);
        assert_eq!(
            mistake(&[talk]).unwrap(),
            r#"the actions "Chat" and "Talk" both have the id "chat""#
        );
    }
}
