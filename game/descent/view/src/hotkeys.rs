//! The hotkeys, which the interface reads and the screens name.

use gemlock_viewer::Action;

pub(crate) const UP: Action = Action::new("descent_up", "Steer up", "W");
pub(crate) const LEFT: Action = Action::new("descent_left", "Steer left", "A");
pub(crate) const DOWN: Action = Action::new("descent_down", "Steer down", "S");
pub(crate) const RIGHT: Action = Action::new("descent_right", "Steer right", "D");
pub(crate) const DESCEND: Action = Action::new("descent_descend", "Take the green exit", "F");
pub(crate) const EXTRACT: Action =
    Action::new("descent_extract", "Take the blue exit; next page", "E");
pub(crate) const BACK: Action = Action::new("descent_back", "Previous page", "Q");
pub(crate) const SQUAD: Action = Action::new("descent_squad", "Squad and bag", "I");

pub(crate) const STEER: [Action; 4] = [UP, LEFT, DOWN, RIGHT];
