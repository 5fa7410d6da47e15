//! What the player asks for. Panels, hotkeys and the pointer produce intents, and
//! [`UiState::apply`](super::UiState::apply) carries them out.

use std::fmt::{self, Display};

use gemlock_core::Seat;
use gemlock_gemtd::{Command, Gem, Hex, Offer, Priority, Refusal, Track};
use gemlock_viewer::Focus;

use super::{LibraryAction, Selection, TemplateEdit};

pub(crate) enum Intent {
    /// It is ignored unless the subject is the local player.
    PlayerAction(PlayerAction),
    LookAt(Focus),
    /// Makes the panels describe the other of two boards that are side by side.
    SetSubject(Seat),
    Select(Selection),
    /// Selects, and opens the Towers tab.
    Inspect(Selection),
    /// Gives an offer's command, and selects its result.
    Combine(Offer),
    /// Has the board guide the player to the shape of this recipe.
    LayRecipe(u8),
    ShowTab(Tab),
    ToggleWaveCard,
    /// Picks a tool, or returns to the default one if it is already picked.
    ToggleTool(Tool),
    EditTemplate(TemplateEdit),
    Library(LibraryAction),
    /// Shows a confirmation over the board.
    Notify(&'static str),
}

/// A request that becomes game commands. Those about towers or stones apply to the selected ones.
#[derive(Clone, Copy)]
#[expect(clippy::large_enum_variant, reason = "a few are made for each click, and none is kept")]
pub(crate) enum PlayerAction {
    Command(Command),
    Ready,
    BuildOnTemplate,
    CombineBest,
    Keep,
    Favour,
    Recut(Gem),
    Upgrade(Track),
    SetPriority(Priority),
    CyclePriority,
    Activate,
    ToggleAutocast,
    ToggleAutoMeteor,
    RemoveStones,
    Hex(Hex),
}

impl From<PlayerAction> for Intent {
    fn from(order: PlayerAction) -> Self {
        Self::PlayerAction(order)
    }
}

impl From<Command> for Intent {
    fn from(command: Command) -> Self {
        Self::PlayerAction(PlayerAction::Command(command))
    }
}

impl From<TemplateEdit> for Intent {
    fn from(edit: TemplateEdit) -> Self {
        Self::EditTemplate(edit)
    }
}

/// What a click on the board does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tool {
    /// Builds on a free cell, and selects on any other.
    Default,
    MoveHero,
    Meteor,
    /// Lays the hero's stones.
    Stone,
    /// Selects the gem to recut.
    Recut,
    Template,
}

/// A page of the right-hand panel.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tab {
    Towers,
    Recipes,
    Hero,
    Damage,
    Maze,
}

/// Why an intent was not carried out. Its text is shown to the player.
pub(super) enum Rejection {
    Rules(Refusal),
    Other(&'static str),
}

impl From<Refusal> for Rejection {
    fn from(refusal: Refusal) -> Self {
        Self::Rules(refusal)
    }
}

impl Display for Rejection {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rules(refusal) => refusal.fmt(out),
            Self::Other(reason) => out.write_str(reason),
        }
    }
}
