//! The records that make up a match. The rules that change them are in `play`.
//!
//! Health is counted in tenths, and weight in thousandths.

use bytemuck::Zeroable;
use gemlock_core::{Choice, Flag, Frame, Fx, Pool, Rng, State, Tag, Vec2, records};

use crate::{Affix, Breed, Chain, Element, Kind, Rarity, Screen, Slot, Spot, Tiles};

/// The most operatives in a squad.
pub const SQUAD: usize = 5;
/// The cells of the bag.
pub const BAG: usize = 16;
/// The nodes of a chain.
pub const NODES: usize = 8;
/// The levels of a node.
pub const LEVELS: u8 = 5;
/// The deepest floor. Descending from it generates another floor of the same depth.
pub const DEEPEST: u32 = 1_000_000;
/// The capacity of the stash's pool. Only an old or edited profile has more than the ruleset
/// allows.
pub(crate) const STASH_CAPACITY: usize = 250;
pub(crate) const MAX_CREATURES: usize = 64;

/// The whole state. The first four fields are the profile, which a raid leaves alone until it ends.
#[derive(Clone, State)]
#[non_exhaustive]
pub struct Camp {
    /// The player's experience and lifetime counts.
    pub record: Record,
    /// Each node's level.
    pub tree: [[u8; NODES]; Chain::COUNT],
    /// The squad as it is at the base.
    pub home: Outfit,
    /// The items stored at the base.
    pub stash: Pool<Item>,
    /// The current or most recent raid.
    pub raid: Raid,
    /// The squad and its bag during a raid.
    pub away: Outfit,
    /// Each operative's body and ammunition during a raid.
    pub operatives: [Operative; SQUAD],
    /// The floor's walkable tiles.
    pub floor: Tiles,
    /// The tiles that the squad has seen.
    pub seen: Tiles,
    /// The floor's living creatures.
    pub creatures: Pool<Creature>,
    /// What lies on the floor.
    pub finds: Pool<Find>,
    /// What the last raid brought home in the bag.
    pub kept: Pool<Item>,
    /// What the fallen wore, and what a wipe took.
    pub lost: Pool<Item>,
    /// The match's only RNG.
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
        /// The raids that ended at the blue exit.
        extractions: u32,
        /// The floors since the last capsule.
        since_rescue: u32,
    }

    /// A piece of gear, or something that is used up.
    Item {
        /// `false` marks an empty slot.
        exists: Flag,
        /// The kind.
        kind: Tag<Kind>,
        /// The rarity.
        rarity: Tag<Rarity>,
        /// How many entries of `affixes` are in use.
        affix_count: u8,
        /// The item's affixes.
        affixes: [Tag<Affix>; 3],
    }

    /// An operative's traits and worn gear.
    Kit {
        /// Whether the position is taken, by the living or the fallen.
        present: Flag,
        /// The points in health, speed and sight.
        traits: [u8; 3],
        /// The worn gear, in the order of [`Slot`].
        worn: [Item; Slot::COUNT],
    }

    /// The squad and its bag.
    Outfit {
        /// One kit for each position in the squad.
        kits: [Kit; SQUAD],
        /// The bag's cells.
        bag: [Item; BAG],
    }

    /// What operatives and creatures have in common.
    Body {
        /// Where it is.
        at: Vec2,
        /// How far it came in the last step.
        moved: Vec2,
        /// Health in tenths; 0 when dead.
        health: u32,
        /// When it can strike next.
        ready_at: Frame,
        /// When each [`Element`]'s status ends.
        statuses: [Frame; Element::COUNT],
    }

    /// An operative's state during a raid.
    Operative {
        /// Its body.
        body: Body,
        /// The rounds in its pouch.
        ammo: u32,
        /// The rounds in its gun.
        loaded: u32,
        /// The floor on which it fell, or 0.
        fell_on: u32,
    }

    /// An enemy on the floor.
    Creature {
        /// Its body.
        body: Body,
        /// Where it wanders to while it does not hunt.
        goal: Vec2,
        /// When it gives up the hunt.
        hunts_until: Frame,
        /// When the attack that it is winding up lands, or 0.
        strikes_at: Frame,
        /// An id that is unique on its floor.
        number: u16,
        /// The kind.
        breed: Tag<Breed>,
        /// Whether its last step led left.
        faces_left: Flag,
    }

    /// An item on the floor.
    Find {
        /// The item's position.
        at: Vec2,
        /// The item.
        item: Item,
        /// Why the item has not been picked up, if it is within reach.
        notice: Tag<Notice>,
    }

    /// A raid, and the screen.
    Raid {
        /// The experience earned in this raid.
        xp: u64,
        /// The point that the player steers, and the squad keeps its formation around.
        lead: Vec2,
        /// How far the lead moved in the last step.
        moved: Vec2,
        /// The direction in which the lead last moved.
        heading: Vec2,
        /// The green exit, which leads down.
        down: Vec2,
        /// The blue exit, which leads home.
        up: Vec2,
        /// Where a capsule stands, if one does.
        capsule: Vec2,
        /// The raid's own clock, which pauses while another screen is open.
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
        /// The screen that is open.
        screen: Tag<Screen>,
        /// Whether a raid is in progress.
        is_below: Flag,
        /// Whether this floor has a capsule that is still closed.
        has_capsule: Flag,
        /// Whether the match has ended.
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

    /// An item of common rarity.
    pub(crate) fn of(kind: Kind) -> Self {
        Self { exists: true.into(), kind: kind.into(), ..Self::none() }
    }

    /// The item's kind, or `None` for an empty slot.
    pub fn kind(self) -> Option<Kind> {
        self.exists.get().then(|| self.kind.get())
    }

    /// Its affixes.
    pub fn affixes(self) -> impl Iterator<Item = Affix> {
        self.affixes.into_iter().take(self.affix_count.into()).map(Tag::get)
    }

    /// The item with one more affix, or `None` if it has three already.
    pub(crate) fn with(mut self, affix: Affix) -> Option<Self> {
        *self.affixes.get_mut(usize::from(self.affix_count))? = affix.into();
        self.affix_count += 1;
        Some(self)
    }
}

impl Kit {
    /// The kit of a new player's operative, and of the one who starts again after a wipe.
    pub(crate) fn explorer() -> Self {
        Self {
            present: true.into(),
            traits: [0; 3],
            worn: [Kind::Knife, Kind::Jacket, Kind::WeakLantern].map(Item::of),
        }
    }
}

impl Creature {
    pub(crate) fn new(number: u16, breed: Breed, at: Vec2, health: u32) -> Self {
        let body = Body { at, health, ..Body::default() };
        Self { body, goal: at, number, breed: breed.into(), ..Self::default() }
    }
}

impl Body {
    /// Whether the element's status is active on the body.
    pub fn has(&self, element: Element, now: Frame) -> bool {
        now < self.statuses[element.index()]
    }
}

impl Camp {
    /// The state of a new player.
    pub(crate) fn new(seed: u64) -> Self {
        let mut home = Outfit::default();
        home.kits[0] = Kit::explorer();
        Self {
            record: Record::default(),
            tree: Zeroable::zeroed(),
            home,
            stash: Pool::new(STASH_CAPACITY),
            raid: Raid::default(),
            away: Outfit::default(),
            operatives: Zeroable::zeroed(),
            floor: Tiles::NONE,
            seen: Tiles::NONE,
            creatures: Pool::new(MAX_CREATURES),
            finds: Pool::new(96),
            kept: Pool::new(BAG),
            lost: Pool::new(96),
            rng: Rng::new(seed, 1),
        }
    }

    /// The squad and its bag: `away` during a raid, and otherwise `home`.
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

    /// Whether the squad is in a fight.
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
