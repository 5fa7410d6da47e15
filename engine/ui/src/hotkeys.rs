//! The window's own hotkeys, which are the same in every game.

use gemlock_viewer::Action;

pub(crate) const HELP: Action = Action::new("help", "Help", "F1");
pub(crate) const PAUSE: Action = Action::new("pause", "Pause", "P");
pub(crate) const SLOWER: Action = Action::new("slower", "Slower", "Minus");
pub(crate) const FASTER: Action = Action::new("faster", "Faster", "Equals");
pub(crate) const CHAT: Action = Action::new("chat", "Chat", "Enter");
pub(crate) const NETWORK: Action = Action::new("network", "Network overlay", "F9");
pub(crate) const FULLSCREEN: Action = Action::new("fullscreen", "Full screen", "F11");

pub(crate) const ALL: &[Action] = &[HELP, PAUSE, SLOWER, FASTER, CHAT, NETWORK, FULLSCREEN];
