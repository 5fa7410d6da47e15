//! The ruleset's schema. `rulesets/standard.toml` says what each one means.

#![allow(missing_docs, reason = "the standard ruleset explains each key")]

use std::collections::{BTreeMap, BTreeSet};

use gemlock_core::ruleset::{Every, Int, List, Ruleset, RulesetError, require};
use gemlock_core::tables;

use crate::state::{INITIAL_WORKSHOP_SIDE, TOP_LEVEL, TOP_PIECE, WORKSHOP_SIDE};
use crate::{Cell, Foe, Generator, House, Piece, Resource, SIDE};

/// The name by which `paths` refer to the starting castle.
pub const HOME: &str = "home";

const LEVELS: usize = TOP_LEVEL as usize;

type Amount = Int<0, 1_000_000>;
type Count = Int<1, 1_000_000>;

/// What an order asks for: one piece of each listed resource, at the given level.
pub type Wants = BTreeMap<Resource, Int<1, { TOP_PIECE as u32 }>>;

tables! {
    /// A whole ruleset.
    Rules {
        matching: Matching,
        combat: Combat,
        duel: LevelRules,
        workshop: Workshop,
        orders: Orders,
        houses: Every<House, HouseRules>,
        shapes: BTreeMap<String, List<String, 1, SIDE>>,
        nodes: List<Node, 1, 64>,
    }

    Matching {
        values: List<Int<0, 1000>, 3, 20>,
        extra_value: Int<0, 1000>,
        combo_percent: List<Int<100, 2000>, 1, 20>,
        bomb_points: Count,
        rainbow_points: Count,
    }

    Combat {
        health: Int<1, 20>,
        moves_per_attack: Int<1, 10>,
        attack: Int<1, 20>,
        shield_per_block: Int<1, 1000>,
    }

    /// A fight if it has a foe, and a mine if it has seconds.
    LevelRules {
        shape: String,
        resources: List<Resource, 3, { Resource::COUNT }>,
        foe: Option<Foe>,
        seconds: Option<Int<1, 3600>>,
        goal: Count,
    }

    Node {
        name: String,
        at: [Int<0, 100>; 2],
        paths: List<String, 1, 8>,
        reward: BTreeMap<Resource, Amount>,
        level: LevelRules,
    }

    Workshop {
        expansion_gold: List<Amount, 0, { 2 * (WORKSHOP_SIDE - INITIAL_WORKSHOP_SIDE) }>,
        odds: List<List<Int<0, 100>, 1, { TOP_PIECE as usize }>, LEVELS, LEVELS>,
        generators: Every<Generator, List<Resource, 1, { Resource::COUNT }>>,
    }

    Orders {
        fixed: List<Order, 1, 200>,
        repeatable: List<Order, 1, 200>,
        special: List<Special, 1, 200>,
    }

    Order {
        wants: Wants,
        gold: Amount,
    }

    Special {
        wants: Wants,
        generator: Generator,
        level: Int<1, { TOP_LEVEL as u32 }>,
    }

    HouseRules {
        materials: List<Resource, 1, { Resource::COUNT }>,
        levels: List<HouseLevel, LEVELS, LEVELS>,
    }

    /// What it costs to reach a level, and how the house works there.
    HouseLevel {
        gold: Amount,
        raw: Amount,
        seconds: Int<1, 86_400>,
        cap: Int<1, 99>,
    }
}

impl Matching {
    /// What a group is worth in a move's first clearing, which is combo 1, or in a later one.
    pub(crate) fn value(&self, count: u16, combo: u8) -> u32 {
        let at = |length: usize, wanted: usize| wanted.clamp(1, length) - 1;
        let beyond = usize::from(count).saturating_sub(self.values.len()) as u32;
        let base = self.values[at(self.values.len(), count.into())].get()
            + beyond * self.extra_value.get();
        base * self.combo_percent[at(self.combo_percent.len(), combo.into())].get() / 100
    }
}

impl Combat {
    /// The shield that blocks an attack completely.
    pub fn full_shield(&self) -> u32 {
        self.attack.get() * self.shield_per_block.get()
    }
}

impl LevelRules {
    /// The kinds of piece that fill the level's board: a padded array, and the number of entries in
    /// use.
    pub(crate) fn kinds(&self) -> ([Piece; Resource::COUNT + 2], usize) {
        let tools =
            if self.foe.is_some() { &[Piece::Sword, Piece::Shield][..] } else { &[Piece::Pickaxe] };
        let mut all =
            tools.iter().copied().chain(self.resources.iter().map(|&resource| resource.into()));
        (
            std::array::from_fn(|_| all.next().unwrap_or(Piece::Hole)),
            tools.len() + self.resources.len(),
        )
    }
}

impl Orders {
    /// The order that follows `done` delivered orders.
    pub fn after(&self, done: u32) -> &Order {
        let beyond = (done as usize).saturating_sub(self.fixed.len());
        self.fixed.get(done as usize).unwrap_or(&self.repeatable[beyond % self.repeatable.len()])
    }
}

impl Rules {
    /// The cells of a level's board.
    pub fn shape(&self, level: &LevelRules) -> impl Iterator<Item = Cell> + Clone {
        let rows = &self.shapes[&level.shape];
        Cell::all(SIDE, SIDE).filter(|&cell| has_cell(rows, cell))
    }

    /// A node's index, or `None` for an unknown name and for [`HOME`].
    pub fn node_named(&self, name: &str) -> Option<u8> {
        self.nodes.iter().position(|node| node.name == name).map(|index| index as u8)
    }

    fn check_level(&self, key: &str, level: &LevelRules) -> Result<(), RulesetError> {
        let problem = "expected one of the shapes";
        require(self.shapes.contains_key(&level.shape), format!("{key}.shape"), problem)?;
        let problem = "expected each resource once";
        require(are_distinct(&level.resources), format!("{key}.resources"), problem)?;
        let problem = "expected either a foe or seconds";
        require(level.foe.is_some() != level.seconds.is_some(), key, problem)
    }

    fn check_map(&self) -> Result<(), RulesetError> {
        for (index, Node { name, paths, level, .. }) in self.nodes.iter().enumerate() {
            let key = format!("nodes[{index}]");
            let is_plain = |character: char| character.is_ascii_alphanumeric() || character == '_';
            let is_named =
                (1..=40).contains(&name.len()) && name.chars().all(is_plain) && name != HOME;
            let is_own = self.node_named(name) == Some(index as u8);
            let problem = "expected a name of its own, of up to 40 of a-z, 0-9 and _";
            require(is_named && is_own, format!("{key}.name"), problem)?;
            let is_earlier = |path: &String| {
                path == HOME
                    || self.node_named(path).is_some_and(|other| usize::from(other) < index)
            };
            let problem = "expected home, or nodes that stand before this one";
            require(paths.iter().all(is_earlier), format!("{key}.paths"), problem)?;
            self.check_level(&format!("{key}.level"), level)?;
        }
        Ok(())
    }

    fn check_trade(&self) -> Result<(), RulesetError> {
        for (index, odds) in self.workshop.odds.iter().enumerate() {
            let sum: u32 = odds.iter().map(|percent| percent.get()).sum();
            let problem = "expected odds that add up to 100";
            require(sum == 100, format!("workshop.odds[{index}]"), problem)?;
        }
        let Orders { fixed, repeatable, special } = &self.orders;
        let generators = &self.workshop.generators;
        let wants = fixed.iter().chain(repeatable.iter()).map(|order| &order.wants);
        let wants = wants.chain(special.iter().map(|order| &order.wants));
        let problem = "expected each order to want one to three pieces";
        require(wants.clone().all(|wants| (1..=3).contains(&wants.len())), "orders", problem)?;
        let is_made =
            |resource| generators.iter().take(3).any(|(_, makes)| makes.contains(resource));
        let problem = "expected the first three to make all that is ordered";
        require(wants.flat_map(Wants::keys).all(is_made), "workshop.generators", problem)?;
        self.houses.iter().try_for_each(|(house, rules)| {
            let problem = "expected each resource once";
            require(are_distinct(&rules.materials), format!("houses.{house}.materials"), problem)
        })
    }
}

impl Ruleset for Rules {
    fn check(&self) -> Result<(), RulesetError> {
        for (name, rows) in &self.shapes {
            let is_drawn = rows
                .iter()
                .all(|row| row.len() <= SIDE && row.bytes().all(|mark| b"#.".contains(&mark)));
            let problem = "expected rows of up to 16 marks: # for a cell, and . for a hole";
            require(is_drawn, format!("shapes.{name}"), problem)?;
            let is_roomy = |corner: Cell| {
                Cell::all(3, 3)
                    .all(|cell| has_cell(rows, corner.shifted(cell.x as i8, cell.y as i8)))
            };
            let problem = "expected three by three cells somewhere";
            require(Cell::all(SIDE, SIDE).any(is_roomy), format!("shapes.{name}"), problem)?;
        }
        let is_ordered = self.matching.bomb_points < self.matching.rainbow_points;
        require(is_ordered, "matching.rainbow_points", "expected more than bomb_points")?;
        self.check_level("duel", &self.duel)?;
        let problem = "expected seconds, since a duel is a race in a mine";
        require(self.duel.seconds.is_some(), "duel", problem)?;
        self.check_map()?;
        self.check_trade()
    }
}

fn has_cell(rows: &[String], Cell { x, y }: Cell) -> bool {
    rows.get(usize::from(y)).and_then(|row| row.as_bytes().get(usize::from(x))) == Some(&b'#')
}

fn are_distinct(resources: &[Resource]) -> bool {
    resources.iter().collect::<BTreeSet<_>>().len() == resources.len()
}
