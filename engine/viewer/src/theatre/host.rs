//! What passes between a [`Theatre`](super::Theatre) and the window or web page that hosts it.

use gemlock_core::Seat;
use gemlock_core::broadcast::FeedStatus;

use crate::{Effects, Keys, Sounds};

/// Whether more of the replay is to come.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StreamState {
    /// Nothing more will come.
    Ended,
    /// More may come. The status says whether any is arriving now.
    Open(FeedStatus),
    /// The stream broke off before the end of the match, for this reason.
    Lost(String),
}

/// What the host gives the viewer for one rendered frame.
#[non_exhaustive]
pub struct ViewerContext<'a> {
    /// The game's own hotkeys.
    pub keys: &'a Keys,
    /// The queue for sounds to play.
    pub sounds: &'a mut Sounds,
    /// The level of visual effects.
    pub effects: Effects,
    /// Whether the result and the length are hidden. The spectator may change it.
    pub hides_result: &'a mut bool,
    /// Whether a dialog of the host has the keyboard.
    pub is_covered: bool,
    /// Whether taking over and [`ViewerAction::Leave`] are offered.
    pub has_menu: bool,
    /// Whether [`ViewerAction::Share`] is offered.
    pub has_link: bool,
}

impl<'a> ViewerContext<'a> {
    /// A context with no menu, no link and no dialog.
    pub fn new(
        keys: &'a Keys,
        sounds: &'a mut Sounds,
        effects: Effects,
        hides_result: &'a mut bool,
    ) -> Self {
        Self {
            keys,
            sounds,
            effects,
            hides_result,
            is_covered: false,
            has_menu: false,
            has_link: false,
        }
    }
}

/// What the spectator asks the host to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ViewerAction {
    /// Stop watching.
    Leave,
    /// Play on in a seat, from the frame that is shown, of the
    /// [replay that is shown](super::Theatre::shown_replay).
    TakeOver(Seat),
    /// Play on where the [chosen advice](super::Theatre::chosen_advice) begins, in the recorded match.
    TakeOverAsAdvised,
    /// Copy a link to the frame that is shown.
    Share,
}
