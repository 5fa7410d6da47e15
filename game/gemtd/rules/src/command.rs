//! A player's commands, and the reasons for which one can be refused.

use gemlock_core::{Choice, Seat};
use serde::{Deserialize, Serialize};

use crate::map::Cell;
use crate::{CellSet, Gem, Hex, Priority, SendKind, Talent, Track};

/// One command. Replays store the variant's index, so new ones go at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Command {
    /// Spends one lumber on a random gem on this cell.
    Build(Cell),
    /// Ends the player's build phase.
    Ready,
    /// Combines the gem on a cell with others like it. The result stands on that cell.
    Combine {
        /// Where the result stands.
        at: Cell,
        /// How many gems take part.
        count: u8,
    },
    /// Makes a special tower from the gem on a cell and the other parts of a recipe.
    Craft {
        /// Where the result stands.
        at: Cell,
        /// The recipe's index among the ruleset's specials, in alphabetical order from 0.
        recipe: u8,
    },
    /// Keeps this gem and turns the round's others to stone, where the ruleset keeps only one.
    Keep(Cell),
    /// Buys the next level of a track.
    Upgrade {
        /// The tower.
        at: Cell,
        /// What to improve.
        track: Track,
    },
    /// Pays to clear the stone on this cell.
    RemoveStone(Cell),
    /// Changes which creeps a tower prefers.
    SetPriority {
        /// The tower.
        at: Cell,
        /// Its new priority.
        priority: Priority,
    },
    /// Pays for the active ability of the special tower on this cell.
    Activate(Cell),
    /// Spends a talent point.
    Learn(Talent),
    /// Chooses the hero's favoured gem. The choice is final.
    Favour(Gem),
    /// Moves the hero, and so its auras.
    MoveHero(Cell),
    /// Drops the hero's meteor on this cell.
    Meteor(Cell),
    /// Pays gold for more essence each round.
    Invest,
    /// Adds creeps to the next wave of the next player in the ring.
    Send(SendKind),
    /// Curses a rival's running wave.
    Hex {
        /// Which curse.
        hex: Hex,
        /// Whose wave.
        victim: Seat,
    },
    /// Gives up the match. The last one standing in Versus cannot. A team falls when all of its
    /// players have given up.
    Surrender,
    /// Gives an order on each of many cells, row by row. It is refused only if it is on all of them.
    Order {
        /// What to do.
        order: Order,
        /// Where.
        cells: CellSet,
    },
    /// Ends every hex on the player's board, and wards off new ones for a moment.
    Dispel,
    /// Changes the type of one of this round's gems, if the hero can.
    Recut {
        /// The gem.
        at: Cell,
        /// Its new type.
        gem: Gem,
    },
    /// Lays one of the hero's stones on this cell.
    LayStone(Cell),
}

/// What [`Command::Order`] does on each cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Order {
    /// As [`Command::Upgrade`].
    Upgrade(Track),
    /// As [`Command::SetPriority`].
    SetPriority(Priority),
    /// As [`Command::RemoveStone`].
    RemoveStone,
}

impl Order {
    /// The command that does this on one cell.
    pub fn for_cell(self, at: Cell) -> Command {
        match self {
            Self::Upgrade(track) => Command::Upgrade { at, track },
            Self::SetPriority(priority) => Command::SetPriority { at, priority },
            Self::RemoveStone => Command::RemoveStone(at),
        }
    }
}

/// Why a command changed nothing. Its text is written for the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Choice, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant is")]
#[non_exhaustive]
pub enum Refusal {
    #[error("Your board has fallen.")]
    Fallen,
    #[error("That can only be done before the wave starts.")]
    NotBuildPhase,
    #[error("That can only be done during a wave.")]
    NotWavePhase,
    #[error("You are already waiting for the wave.")]
    AlreadyReady,
    #[error("You have placed all of this round's gems.")]
    NoLumber,
    #[error("Place all of this round's gems first.")]
    GemsToPlace,
    #[error("Choose the gem to keep first.")]
    MustKeep,
    #[error("That cell is off the board.")]
    OffBoard,
    #[error("That cell is taken.")]
    Occupied,
    #[error("Nothing can be built on the entrance, a checkpoint or the exit.")]
    RoutePoint,
    #[error("That would block the creeps' route.")]
    BlocksPath,
    #[error("There is no tower on that cell.")]
    NoTower,
    #[error("There is no stone on that cell.")]
    NoStone,
    #[error("A stone can be removed from the next round on.")]
    StoneTooNew,
    #[error("Only this round's uncombined gems can do that.")]
    NotFresh,
    #[error("There are not enough gems like that one.")]
    TooFewAlike,
    #[error("There is no such combination.")]
    NoSuchCombination,
    #[error("The recipe's parts are missing, or do not lie in its shape.")]
    RecipeNotMet,
    #[error("All gems are kept under these rules.")]
    AllAreKept,
    #[error("Not enough gold.")]
    NotEnoughGold,
    #[error("Not enough essence.")]
    NotEnoughEssence,
    #[error("That is already at its highest level.")]
    MaxLevel,
    #[error("That would do nothing for this tower.")]
    NoEffect,
    #[error("Only special towers have an active ability.")]
    NoActive,
    #[error("That tower is worn down until the wave ends.")]
    Disabled,
    #[error("That is still cooling down.")]
    CoolingDown,
    #[error("The hero has no talent point to spend.")]
    NoTalentPoint,
    #[error("The hero must learn another talent first.")]
    TalentLocked,
    #[error("Choose a favoured gem first.")]
    NoFavourite,
    #[error("The favoured gem is already chosen.")]
    AlreadyFavoured,
    #[error("That exists only in Versus.")]
    NotVersus,
    #[error("That is not unlocked yet.")]
    NotUnlocked,
    #[error("You have sent as many of those as one wave takes.")]
    SendLimit,
    #[error("Sends close when you clear your wave, until the next round.")]
    SendsClosed,
    #[error("There is no wave after this one.")]
    NoNextWave,
    #[error("That seat is not a living rival.")]
    NotARival,
    #[error("You are the last one standing. The match ends with this wave.")]
    LastStanding,
    #[error("Gold cannot raise this tower's quality again. Combining can.")]
    QualityBought,
    #[error("Your hero cannot do that.")]
    WrongHero,
    #[error("You have laid all of this round's stones.")]
    NoStonesLeft,
    #[error("These rules have no dispel.")]
    NoDispel,
    #[error("You have given up. Your board plays on for your team.")]
    GaveUp,
}
