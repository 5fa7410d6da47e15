//! Sets up situations and measures them in real play, for `gemlock descent check` and for the
//! tests.

use gemlock_core::{Fx, Game, Held, Input, Setup, SetupError, Vec2, World};

use crate::bot::Navigator;
use crate::ruleset::Rules;
use crate::state::{Camp, Creature, Item};
use crate::{
    Breed, Command, Descent, Event, Kind, Refusal, Stat, Steer, TICK_RATE, Tile, Tiles, camp,
};

/// A walk is abandoned after this long. Crossing a floor never takes longer.
const WALK_TIMEOUT_FRAMES: u32 = 600 * TICK_RATE;

/// A match whose state may be changed at will.
pub struct Sandbox {
    /// The match.
    pub world: World<Descent>,
    /// Every event so far.
    pub events: Vec<Event>,
    navigator: Navigator,
}

impl Sandbox {
    /// Starts at the base, with the setup's rules, seed and profile.
    pub fn new(setup: &Setup) -> Result<Self, SetupError> {
        let mut world = World::new(setup)?;
        world.listen();
        Ok(Self { world, events: Vec::new(), navigator: Navigator::default() })
    }

    /// The match's ruleset.
    pub fn rules(&self) -> &Rules {
        self.world.game().rules()
    }

    /// The state.
    pub fn camp(&self) -> &Camp {
        camp(&self.world)
    }

    /// The state, for setting up a situation.
    pub fn camp_mut(&mut self) -> &mut Camp {
        &mut self.world.parts_mut()[0]
    }

    /// The profile as it would be stored.
    pub fn profile(&self) -> String {
        self.world.game().keepsake(self.world.parts()).unwrap_or_default()
    }

    /// Plays one frame with a command.
    pub fn try_command(&mut self, command: Command) -> Result<(), Refusal> {
        self.play(Input::command(&command));
        self.world.events().iter().try_for_each(|event| {
            if let Event::Refused(refusal) = event { Err(*refusal) } else { Ok(()) }
        })
    }

    /// Plays `frames` frames with one direction held.
    pub fn hold(&mut self, steer: Steer, frames: u32) {
        (0..frames).for_each(|_| {
            self.play(Input {
                held: Held::of::<Descent>(steer).expect("the controls fit"),
                ..Input::IDLE
            })
        });
    }

    /// Starts a raid on any floor, by going down to it from the one above.
    pub fn enter_floor(&mut self, depth: u32) {
        let _ = self.try_command(Command::Raid { depth: 1 });
        if depth > 1 {
            self.camp_mut().raid.depth = depth - 1;
            self.skip_floor();
        }
    }

    /// Puts the squad on the green exit, and takes that.
    pub(crate) fn skip_floor(&mut self) {
        self.camp_mut().raid.lead = self.camp().raid.down;
        let _ = self.try_command(Command::Descend);
    }

    /// Makes the floor one empty hall, with the squad in its middle.
    pub fn make_empty_hall(&mut self) {
        let (camp, middle) = (self.camp_mut(), Tile { x: 32, y: 32 }.middle());
        camp.floor = Tiles::NONE;
        camp.floor.dig(Tile { x: 1, y: 1 }, Tile { x: 62, y: 62 });
        camp.creatures.clear();
        camp.finds.clear();
        camp.raid.lead = middle;
        camp.raid.has_capsule = false.into();
        camp.operatives.iter_mut().for_each(|operative| operative.body.at = middle);
    }

    /// Adds a creature `tiles` tiles to the right of the lead.
    pub(crate) fn spawn_creature(&mut self, breed: Breed, tiles: i32) {
        let at = self.camp().raid.lead + Vec2::new(Fx::from_int(tiles), Fx::ZERO);
        let health = self.rules().health(breed, self.camp().raid.depth);
        let number = self.camp().creatures.len() as u16;
        let _ = self.camp_mut().creatures.try_push(Creature::new(number, breed, at, health));
    }

    /// Stands still until no creature or no operative is left, or a minute has passed.
    pub(crate) fn fight_to_end(&mut self) {
        for _ in 0..60 * TICK_RATE {
            if !self.camp().creatures.is_empty() && self.camp().raid.is_below.get() {
                self.hold(Steer::default(), 1);
            }
        }
    }

    /// Walks to a place by the shortest path, fighting on the way. Returns the distance walked in
    /// tiles, or `None` if the squad never arrived.
    pub fn walk_to(&mut self, goal: Vec2) -> Option<Fx> {
        let mut way = Fx::ZERO;
        for _ in 0..WALK_TIMEOUT_FRAMES {
            if self.camp().is_at(goal) || !self.camp().raid.is_below.get() {
                break;
            }
            let steer = self.navigator.steer(self.world.game().rules(), camp(&self.world), goal);
            self.hold(steer, 1);
            way += self.camp().raid.moved.length();
        }
        self.camp().is_at(goal).then_some(way)
    }

    /// The health that a new player's operative loses to two crawlers, one after the other, in tenths.
    /// `None` if it falls.
    pub fn cost_of_two_creatures(mut self) -> Option<u32> {
        self.enter_floor(1);
        let before = self.camp().operatives[0].body.health;
        for _ in 0..2 {
            self.make_empty_hall();
            self.spawn_creature(Breed::Crawler, 4);
            self.fight_to_end();
        }
        self.camp().raid.is_below.get().then(|| before - self.camp().operatives[0].body.health)
    }

    /// Wipes a squad whose bag is full of a floor's finds.
    pub fn wipe_with_full_bag(&mut self, depth: u32) {
        self.enter_floor(depth);
        let mut rng = self.camp().rng;
        self.camp_mut().away.bag = std::array::from_fn(|_| self.rules().roll_item(depth, &mut rng));
        self.camp_mut().rng = rng;
        self.camp_mut().operatives.iter_mut().for_each(|operative| operative.body.health = 0);
        self.hold(Steer::default(), 1);
        self.camp_mut().stash.clear();
        self.set_bag(&[]);
    }

    /// Puts common items into the first cells of the bag, and empties the rest.
    pub fn set_bag(&mut self, kinds: &[Kind]) {
        self.camp_mut().outfit_mut().bag = std::array::from_fn(|cell| {
            kinds.get(cell).map_or(Item::none(), |&kind| Item::of(kind))
        });
    }

    /// One of the first operative's stats.
    pub fn stat(&self, stat: Stat) -> u32 {
        crate::Sheet::of(self.rules(), self.camp(), &self.camp().outfit().kits[0])[stat]
    }

    /// Buys the whole tree, always the cheapest level next, and returns what that costs.
    pub fn buy_whole_tree(&mut self) -> u64 {
        self.camp_mut().record.xp = u64::MAX;
        while let Some((_, chain, node)) = self.camp().cheapest(self.rules())
            && self.try_command(Command::Learn { chain, node: node as u8 }).is_ok()
        {}
        u64::MAX - std::mem::take(&mut self.camp_mut().record.xp)
    }

    fn play(&mut self, input: Input) {
        self.world.step(&[input]);
        self.events.extend_from_slice(self.world.events());
    }
}
