//! The records that make up a match. The rules that change them are in `play`.

use gemlock_core::{Choice, Flag, Frame, MAX_SEATS, Rng, State, Tag, records};

use crate::{Board, Cell, Generator, House, Item, Place, Resource, SIDE};

/// The most cells along the workshop's side.
pub const WORKSHOP_SIDE: usize = 12;
/// The cells along the side of a new workshop.
pub(crate) const INITIAL_WORKSHOP_SIDE: usize = 8;
/// The highest level of a workshop's piece.
pub const TOP_PIECE: u8 = 10;
/// The highest level of a generator and of a house.
pub const TOP_LEVEL: u8 = 5;
/// No count of gold, resources or items goes beyond this.
pub const MAX_COUNT: u32 = 999_999_999;

/// One independent part of a match: first the referee, then a lord for each seat.
#[derive(State)]
#[allow(clippy::large_enum_variant, reason = "all parts but one are lords")]
pub enum Part {
    /// The shared part, which decides when the match ends.
    Referee(Referee),
    /// One player.
    #[state(list = "lords")]
    Lord(Lord),
}

/// Ends the match when one player has won a duel, all but one have given it up, or all are done. It
/// learns of that through messages from the lords.
#[derive(Default, State)]
#[non_exhaustive]
pub struct Referee {
    /// Which seats have no more to do.
    pub done: [Flag; MAX_SEATS],
    /// How the match stands.
    #[state(flatten)]
    pub race: Race,
}

/// The message that a lord sends to the referee on finishing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Choice)]
pub enum Finish {
    /// The lord has not reached the goal.
    Stopped,
    /// The lord has reached the goal.
    Won,
    /// The lord has given up a duel. Revision 1 sends `Stopped` for that.
    Forfeited,
}

/// One player's whole state.
#[derive(Clone, Debug, PartialEq, State)]
#[non_exhaustive]
pub struct Lord {
    /// The progress that is saved between matches, together with `workshop`.
    #[state(flatten)]
    pub realm: Realm,
    /// The workshop's cells, row by row.
    pub workshop: [[Slot; WORKSHOP_SIDE]; WORKSHOP_SIDE],
    /// The current or most recent level.
    pub level: Level,
    /// That level's pieces.
    pub board: Board,
    /// One RNG for each column's refills, so that rivals get the same pieces whatever they clear
    /// first.
    pub refills: [Rng; SIDE],
    /// The RNG for everything else.
    pub rng: Rng,
}

records! {
    /// How a match stands, as far as the referee knows.
    Race {
        /// Whether the match has ended.
        over: Flag,
        /// How many have given up the duel.
        #[since(2)]
        forfeits: u8,
    }

    /// A player's possessions and progress.
    Realm {
        /// A bit for each node that has been won.
        cleared: u64,
        /// Earned from orders, and spent on houses and workshop expansions.
        gold: u32,
        /// The raw resources earned in levels.
        raw: [u32; Resource::COUNT],
        /// The items at hand, without those that are carried.
        stock: [u32; Item::COUNT],
        /// The fixed and repeatable orders that were delivered.
        orders: u32,
        /// The special orders that were delivered.
        specials: u32,
        /// The state of each kind of house.
        houses: [Building; House::COUNT],
        /// The columns and rows that were bought.
        expansions: u16,
        /// Which screen the player is on.
        place: Tag<Place>,
        /// Whether the player has ended the campaign match, or is done with the duel.
        retired: Flag,
    }

    /// A house.
    Building {
        /// How long it has worked on its next item.
        frames: u32,
        /// The house's level; 0 until it is built.
        level: u16,
        /// The finished items that have not been collected.
        stored: u16,
    }

    /// A cell of the workshop.
    Slot {
        /// The level of the piece or generator; 0 for an empty cell.
        level: u8,
        /// Whether `generator` is valid, rather than `resource`.
        is_generator: Flag,
        /// The kind of a piece.
        resource: Tag<Resource>,
        /// The kind of a generator.
        generator: Tag<Generator>,
    }

    /// A fight, a mine or a duel.
    Level {
        /// When the phase ends, or ended.
        until: Frame,
        /// When a mine collapses.
        ends_at: Frame,
        /// The damage dealt, or the digging done.
        progress: u32,
        /// The points towards the next item.
        points: u32,
        /// All points of the level.
        score: u32,
        /// The shield gathered since the foe's last attack.
        shield: u32,
        /// The number of moves whose cascades have ended.
        moves: u32,
        /// The resources matched so far. Once the level is over: those that were kept, plus the
        /// reward.
        matched: [u32; Resource::COUNT],
        /// The items that were taken along.
        brought: [u16; Item::COUNT],
        /// The items taken along that have not been placed yet.
        carried: [u16; Item::COUNT],
        /// The most clearings that one move has had.
        best_combo: u16,
        /// The last swap.
        swap: [Cell; 2],
        /// The player's health.
        health: u8,
        /// The clearings of this move so far.
        combo: u8,
        /// The node's index in the ruleset.
        node: u8,
        /// The level's phase.
        phase: Tag<Phase>,
        /// Why it was lost, if it was.
        loss: Tag<Loss>,
        /// Whether winning it pays the reward.
        is_first: Flag,
    }
}

/// A level's phase. Pieces take time to move, since a mine's clock runs meanwhile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Choice)]
pub enum Phase {
    /// The player is not in a level.
    None,
    /// The first pieces fall in.
    Dealing,
    /// It is the player's turn.
    Waiting,
    /// Two pieces change places.
    Swapping,
    /// The marked pieces disappear.
    Clearing,
    /// The remaining pieces fall.
    Falling,
    /// The level is won, and the player has not left it yet.
    Won,
    /// The level is lost, and the player has not left it yet.
    Lost,
}

/// Why a level was lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Choice)]
pub enum Loss {
    /// The player left.
    Retreat,
    /// No health was left.
    Beaten,
    /// The mine's time ran out.
    Collapse,
    /// No move was left.
    Stuck,
}

impl Slot {
    /// A piece of a resource.
    pub(crate) fn piece(resource: Resource, level: u8) -> Self {
        Self { level, resource: resource.into(), ..Self::default() }
    }

    /// A generator.
    pub(crate) fn of(generator: Generator, level: u8) -> Self {
        Self { level, is_generator: true.into(), generator: generator.into(), ..Self::default() }
    }

    /// Whether nothing is there.
    pub fn is_empty(self) -> bool {
        self.level == 0
    }

    /// The generator that is there.
    pub fn as_generator(self) -> Option<Generator> {
        (self.is_generator.get() && !self.is_empty()).then(|| self.generator.get())
    }

    /// Whether the two slots merge into one of the next level.
    pub fn merges_with(self, other: Self) -> bool {
        self == other && (1..self.top_level()).contains(&self.level)
    }

    pub(crate) fn top_level(self) -> u8 {
        if self.is_generator.get() { TOP_LEVEL } else { TOP_PIECE }
    }
}

impl Realm {
    /// Whether a node has been won.
    pub fn has_cleared(&self, node: u8) -> bool {
        self.cleared.unbounded_shr(node.into()) & 1 == 1
    }

    /// The workshop's columns and rows.
    pub(crate) fn workshop_size(&self) -> [usize; 2] {
        let bought = usize::from(self.expansions);
        [bought.div_ceil(2), bought / 2]
            .map(|more| (INITIAL_WORKSHOP_SIDE + more).min(WORKSHOP_SIDE))
    }
}

impl Level {
    /// Whether it has begun, and is neither won nor lost.
    pub fn is_running(&self) -> bool {
        !matches!(self.phase.get(), Phase::None | Phase::Won | Phase::Lost)
    }
}

impl Lord {
    /// What is on a cell of the workshop.
    pub fn slot(&self, cell: Cell) -> Slot {
        cell.of(&self.workshop)
    }

    /// Every cell of the workshop, with what is on it.
    pub fn slots(&self) -> impl Iterator<Item = (Cell, Slot)> + Clone {
        let [width, height] = self.realm.workshop_size();
        Cell::all(width, height).map(|cell| (cell, self.slot(cell)))
    }

    /// The first workshop cell whose slot equals `wanted`.
    pub fn find(&self, wanted: Slot) -> Option<Cell> {
        self.slots().find(|&(_, slot)| slot == wanted).map(|(cell, _)| cell)
    }
}
