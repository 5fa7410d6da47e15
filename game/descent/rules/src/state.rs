//! The records that make up a match. The rules that change them are in `play`.
//!
//! Health is counted in tenths, and weight in thousandths.

use bytemuck::Zeroable;
use gemlock_core::{Choice, Flag, Frame, Fx, Pool, Rng, State, Tag, Vec2, records};

use crate::{Affix, Breed, Chain, Element, Kind, Rarity, Screen, Slot, Spot, Tiles};

/// The most operatives.
pub const SQUAD: usize = 5;
/// The cells of the bag.
pub const BAG: usize = 16;
/// The nodes of a chain.
pub const NODES: usize = 8;
/// The levels of a node.
pub const LEVELS: u8 = 5;
/// The deepest floor. Below it comes another of its kind.
pub const DEEPEST: u32 = 1_000_000;
/// What the stash can hold at all. Only an old or edited profile has more than the ruleset allows.
pub(crate) const STASH_ROOM: usize = 250;
pub(crate) const MOST_CREATURES: usize = 64;

/// The whole state. The first four fields are the profile, which a raid leaves alone until it ends.
#[derive(Clone, State)]
#[non_exhaustive]
pub struct Camp {
    /// What has been achieved.
    pub record: Record,
    /// Each node's level.
    pub tree: [[u8; NODES]; Chain::COUNT],
    /// The squad as it is at the base.
    pub home: Outfit,
    /// What is kept there besides.
    pub stash: Pool<Item>,
    /// The raid that is on, or was last.
    pub raid: Raid,
    /// The squad as it is below.
    pub away: Outfit,
    /// How each operative fares there.
    pub operatives: [Operative; SQUAD],
    /// The floor's tiles that are no wall.
    pub floor: Tiles,
    /// Those that have been in sight.
    pub seen: Tiles,
    /// The living ones.
    pub creatures: Pool<Creature>,
    /// What lies on the floor.
    pub finds: Pool<Find>,
    /// What the last raid brought home in the bag.
    pub kept: Pool<Item>,
    /// What the fallen wore, and what a wipe took.
    pub lost: Pool<Item>,
    /// For all chance.
    pub rng: Rng,
}

records! {
    /// The numbers of a profile.
    Record {
        /// Experience that is not yet spent.
        xp: u64,
        /// The deepest floor that was reached.
        max_depth: u32,
        /// The raids that have ended.
        runs: u32,
        /// Those that ended at the blue exit.
        extractions: u32,
        /// The floors since the last capsule.
        since_rescue: u32,
    }

    /// A piece of gear, or something that is used up.
    Item {
        /// If not, the place is empty.
        exists: Flag,
        /// What it is.
        kind: Tag<Kind>,
        /// How rare.
        rarity: Tag<Rarity>,
        /// How many of the next field's count.
        affix_count: u8,
        /// What it has on top.
        affixes: [Tag<Affix>; 3],
    }

    /// Who an operative is.
    Kit {
        /// Whether the position is taken, by the living or the fallen.
        present: Flag,
        /// The points in health, speed and sight.
        traits: [u8; 3],
        /// In the order of [`Slot`].
        worn: [Item; Slot::COUNT],
    }

    /// The squad and its bag.
    Outfit {
        /// One for each position.
        kits: [Kit; SQUAD],
        /// Its cells.
        bag: [Item; BAG],
    }

    /// What operatives and creatures have in common.
    Body {
        /// Where it is.
        at: Vec2,
        /// How far it came in the last step.
        moved: Vec2,
        /// 0 for the dead.
        health: u32,
        /// When it can strike next.
        ready_at: Frame,
        /// When each [`Element`]'s status ends.
        statuses: [Frame; Element::COUNT],
    }

    /// One of the squad, below.
    Operative {
        /// Its body.
        body: Body,
        /// The rounds in its pouch.
        ammo: u32,
        /// Those in its gun.
        loaded: u32,
        /// The floor on which it fell, or 0.
        fell_on: u32,
    }

    /// What hunts the squad.
    Creature {
        /// Its body.
        body: Body,
        /// Where it strolls to while it does not hunt.
        goal: Vec2,
        /// When it gives up the hunt.
        hunts_until: Frame,
        /// When the blow lands that it is winding up, or 0.
        strikes_at: Frame,
        /// Tells it from the others of its floor.
        number: u16,
        /// What it is.
        breed: Tag<Breed>,
        /// Whether its last step led left.
        faces_left: Flag,
    }

    /// An item on the floor.
    Find {
        /// Where.
        at: Vec2,
        /// What.
        item: Item,
        /// What the squad has made of it since it came within reach.
        notice: Tag<Notice>,
    }

    /// A raid, and the screen.
    Raid {
        /// Earned so far.
        xp: u64,
        /// The point that the player steers, and the squad keeps its formation around.
        lead: Vec2,
        /// How far that came in the last step.
        moved: Vec2,
        /// The way that it last went.
        heading: Vec2,
        /// The green exit.
        down: Vec2,
        /// The blue one.
        up: Vec2,
        /// Where a capsule stands, if one does.
        capsule: Vec2,
        /// The raid's own clock, which stands still behind another screen.
        now: Frame,
        /// When the fight is over, if nothing more happens.
        fights_until: Frame,
        /// The lantern's charge.
        light: Fx,
        /// The floor, from 1.
        depth: u32,
        /// The floors since the last capsule.
        since_rescue: u32,
        /// The creatures killed.
        kills: u32,
        /// The deepest floor before this raid.
        old_record: u32,
        /// What the player looks at.
        screen: Tag<Screen>,
        /// Whether the raid is on.
        is_below: Flag,
        /// Whether this floor has a capsule that is still closed.
        has_capsule: Flag,
        /// Whether the sitting has ended.
        retired: Flag,
    }
}

/// Why an item within the squad's reach still lies there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Choice)]
pub enum Notice {
    /// It is not within reach.
    None,
    /// It did not fit, and is taken as soon as it does.
    Refused,
    /// The squad must step away before it takes it again.
    Dropped,
}

impl Item {
    /// No item.
    pub(crate) fn none() -> Self {
        Self::default()
    }

    /// A common one.
    pub(crate) fn of(kind: Kind) -> Self {
        Self { exists: true.into(), kind: kind.into(), ..Self::none() }
    }

    /// What it is, if it exists.
    pub fn kind(self) -> Option<Kind> {
        self.exists.get().then(|| self.kind.get())
    }

    /// Its affixes.
    pub fn affixes(self) -> impl Iterator<Item = Affix> {
        self.affixes.into_iter().take(self.affix_count.into()).map(Tag::get)
    }

    /// The same with one more, if it has room for that.
    pub(crate) fn with(mut self, affix: Affix) -> Option<Self> {
        *self.affixes.get_mut(usize::from(self.affix_count))? = affix.into();
        self.affix_count += 1;
        Some(self)
    }
}

impl Kit {
    /// The one who starts, and who starts again after a wipe.
    pub(crate) fn explorer() -> Self {
        Self {
            present: true.into(),
            traits: [0; 3],
            worn: [Kind::Knife, Kind::Jacket, Kind::WeakLantern].map(Item::of),
        }
    }
}

impl Body {
    /// Whether a status is on it.
    pub fn has(&self, element: Element, now: Frame) -> bool {
        now < self.statuses[element.index()]
    }
}

impl Camp {
    /// That of a new player.
    pub(crate) fn new(seed: u64) -> Self {
        let mut home = Outfit::default();
        home.kits[0] = Kit::explorer();
        Self {
            record: Record::default(),
            tree: Zeroable::zeroed(),
            home,
            stash: Pool::new(STASH_ROOM),
            raid: Raid::default(),
            away: Outfit::default(),
            operatives: Zeroable::zeroed(),
            floor: Tiles::NONE,
            seen: Tiles::NONE,
            creatures: Pool::new(MOST_CREATURES),
            finds: Pool::new(96),
            kept: Pool::new(BAG),
            lost: Pool::new(96),
            rng: Rng::new(seed, 1),
        }
    }

    /// The squad where it is now.
    pub fn outfit(&self) -> &Outfit {
        if self.raid.is_below.get() { &self.away } else { &self.home }
    }

    pub(crate) fn outfit_mut(&mut self) -> &mut Outfit {
        if self.raid.is_below.get() { &mut self.away } else { &mut self.home }
    }

    /// The positions of the living operatives.
    pub fn living(&self) -> impl Iterator<Item = usize> + Clone + use<> {
        let is_alive: [_; SQUAD] = std::array::from_fn(|index| {
            self.outfit().kits[index].present.get()
                && (!self.raid.is_below.get() || self.operatives[index].body.health > 0)
        });
        (0..SQUAD).filter(move |&index| is_alive[index])
    }

    /// What is at a spot, if there is such a spot now.
    pub fn item_at(&self, spot: Spot) -> Option<Item> {
        match spot {
            Spot::Worn(who, slot) => self
                .living()
                .find(|&index| index == usize::from(who))
                .map(|index| self.outfit().kits[index].worn[slot.index()]),
            Spot::Bag(cell) => self.outfit().bag.get(usize::from(cell)).copied(),
            Spot::Stash(_) if self.raid.is_below.get() => None,
            Spot::Stash(index) => {
                Some(self.stash.get(usize::from(index)).copied().unwrap_or_default())
            }
        }
    }

    /// Whether creatures are upon the squad.
    pub(crate) fn is_fighting(&self) -> bool {
        self.raid.now < self.raid.fights_until
    }

    /// Whether the light has run out.
    pub fn is_dark(&self) -> bool {
        self.raid.is_below.get() && self.raid.light <= Fx::ZERO
    }

    /// Whether the squad is near enough to an exit to take it.
    pub fn is_at(&self, exit: Vec2) -> bool {
        self.raid.is_below.get() && self.raid.lead.is_within(Fx::ratio(3, 2), exit)
    }
}
