//! What the viewer's panels read, and what they and the hotkeys can ask for.

use egui::RichText;
use gemlock_core::{Frame, Lineup, Seat};

use super::{ReplayPlayer, Timeline, Variation, ViewerAction};
use crate::{Commentator, Effects, Focus, Keys, theme};

#[derive(Clone, Copy)]
pub(super) struct DisplayOptions {
    pub(super) drawer: Option<Drawer>,
    pub(super) is_clean: bool,
    pub(super) hides_result: bool,
    pub(super) effects: Effects,
}

/// The panel that opens above the bar.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Drawer {
    Graphs,
    Builds,
    Coach,
    Keys,
}

/// What a hotkey or a click on the viewer's panels does.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Control {
    TogglePlay,
    ToggleReverse,
    Pause,
    Slower,
    Faster,
    /// Pauses, and moves by this many frames.
    Step(i32),
    /// Moves by this many seconds.
    Skip(i32),
    PreviousEvent,
    NextEvent,
    Seek(Frame),
    CatchUp,
    LookAt(Focus),
    /// Shows this seat to the right of the one in focus.
    LookBeside(Seat),
    ToggleAutoCamera,
    ToggleClean,
    ToggleSpoilers,
    ToggleDrawer(Drawer),
    /// Shows or hides the timeline's marks of the kind with this name.
    ToggleMarks(&'static str),
    /// Changes between the coach's variation and the recorded match.
    ToggleVariation,
    CloseVariation,
    Host(ViewerAction),
}

/// What the viewer's panels read.
pub(super) struct PanelContext<'a, C: Commentator> {
    pub(super) player: &'a ReplayPlayer<C>,
    pub(super) timeline: &'a Timeline,
    pub(super) names: &'a [String],
    pub(super) keys: &'a Keys,
    pub(super) display: DisplayOptions,
    pub(super) focus: Focus,
    pub(super) is_camera_automatic: bool,
    pub(super) has_coach: bool,
    /// The coach's variation, while `player` plays it.
    pub(super) variation: Option<&'a Variation<C>>,
}

impl<C: Commentator> PanelContext<'_, C> {
    /// The last frame about which the panels may show anything.
    pub(super) fn horizon(&self) -> Frame {
        if self.display.hides_result {
            self.player.furthest()
        } else {
            self.player.seekable().indexed()
        }
    }

    pub(super) fn lineup(&self) -> &Lineup {
        &self.player.replay().setup().lineup
    }

    /// A player's name in their colour.
    pub(super) fn name(&self, seat: Seat) -> RichText {
        RichText::new(&self.names[seat.index()]).color(theme::player(self.lineup(), seat))
    }
}
