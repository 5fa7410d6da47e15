//! Computer players. They give the same commands as a human, at a human's pace, and use only what a
//! human can see: in a blind draft, neither the coming rolls nor a rival's new gems. They use no floats, so a match
//! of bots is the same on every machine.

mod abilities;
mod blueprint;
mod combining;
mod hexes;
mod open_draft;
mod placement;
mod purchases;
mod resonance;
mod sends;
mod site_picker;
mod style;
mod valuation;

use std::collections::VecDeque;

pub use blueprint::blueprint;
use gemlock_core::{Bot, Frame, Rng, Seat, World};
pub use style::{Mazing, Strategy, Style};

use self::valuation::Traffic;
use crate::map::{Cell, Route};
use crate::ruleset::frames;
use crate::state::{Board, Phase};
use crate::{Cache, Command, GemTd, Talent, board};

/// A bot in one seat.
pub struct Player {
    seat: Seat,
    style: Style,
    rng: Rng,
    cache: Cache,
    /// The cache of the board that its sends go to.
    target_cache: Cache,
    traffic: Traffic,
    /// The value beyond which a tower would be strained, as of the last count of the traffic.
    strained_value: u64,
    /// The walls of its maze, in the order of building.
    blueprint: Vec<Cell>,
    /// The talents that it wants, in order.
    talents: [Talent; 6],
    /// The cells of the towers that get all its gold, if its style has carries.
    carries: Vec<Cell>,
    /// The cells of its best towers, as of this round's purchases.
    strongest: Vec<Cell>,
    /// Commands that the bot has decided on and not yet issued.
    queue: VecDeque<Command>,
    round: u8,
    task: Task,
    next_click: Frame,
    ready_at: Frame,
}

/// The next thing to decide in a round.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Task {
    Talents,
    Gems,
    Combinations,
    Purchases,
    Waiting,
}

impl Player {
    /// A bot whose choices follow from its style and the seed. The seat is mixed into the seed, so
    /// that the bots of one match play differently.
    pub fn new(game: &GemTd, seat: Seat, style: Style, seed: u64) -> Self {
        let mut rng = Rng::new(seed, 100 + u64::from(seat.0));
        Self {
            seat,
            blueprint: blueprint(game.layout(), style.mazing, &mut rng),
            talents: purchases::choose_talents(game.hero_of(seat), &mut rng),
            style,
            rng,
            cache: Cache::new(game),
            target_cache: Cache::new(game),
            traffic: Traffic::new(game.layout().terrain(), style.air_weight),
            strained_value: u64::MAX,
            carries: Vec::new(),
            strongest: Vec::new(),
            queue: VecDeque::new(),
            round: 0,
            task: Task::Talents,
            next_click: Frame(0),
            ready_at: Frame(0),
        }
    }

    fn begin_round(&mut self, game: &GemTd, board: &Board, now: Frame) {
        self.round = board.player.round;
        self.task = Task::Talents;
        self.queue.clear();
        let timer = (board.draft.deadline - now).min(frames(game.rules().round.build_s));
        let percent = self.style.timer_percent * (90 + self.rng.below(21)) / 100;
        self.ready_at = now + timer * percent / 100;
    }

    fn prepare(&mut self, world: &World<GemTd>, board: &Board) -> Option<Command> {
        let game = world.game();
        while self.queue.is_empty() {
            match self.task {
                Task::Talents => match self.choose_talent(game, board) {
                    Some(command) => return Some(command),
                    None => self.task = Task::Gems,
                },
                Task::Gems => {
                    self.choose_sites(game, board);
                    if self.queue.is_empty() {
                        self.update_traffic(game, board, self.style.plans_ahead);
                        self.task = Task::Combinations;
                    }
                }
                Task::Combinations => {
                    self.plan_combination(game, board);
                    if self.queue.is_empty() {
                        self.task = Task::Purchases;
                    }
                }
                Task::Purchases => {
                    let gold = self.plan_attacks(world, board);
                    self.plan_purchases(game, board, gold);
                    self.task = Task::Waiting;
                }
                Task::Waiting => {
                    let is_done = board.phase() == Phase::Build && world.frame() >= self.ready_at;
                    return is_done.then_some(Command::Ready);
                }
            }
        }
        self.queue.pop_front()
    }

    /// Recomputes the board's routes, and how often they cross each cell.
    fn update_traffic(&mut self, game: &GemTd, board: &Board, looks_ahead: bool) {
        self.cache.refresh(game, board);
        let future = looks_ahead.then(|| {
            let (layout, points) = (game.layout(), game.layout().points());
            let (finder, walls) = self.cache.current_walls(layout, board);
            let mut route = Route::with_capacity(walls, points.len());
            let mut walls = walls.clone();
            let coming = self
                .blueprint
                .iter()
                .filter(|&&cell| walls.is_free(cell))
                .take(self.style.gems_ahead);
            for &cell in coming.collect::<Vec<_>>() {
                walls.set_blocked(cell, true);
            }
            route.walk(finder, &walls, points);
            route
        });
        self.traffic.count(&self.cache, future.as_ref());
        if let Some(strain) = game.rules().strain.as_ref().filter(|_| !board.towers.is_empty()) {
            let towers = board.towers.iter().zip(self.cache.stats());
            let values = towers.map(|(tower, stats)| self.traffic.tower_value(tower.cell, stats));
            self.strained_value = strain.threshold(self.round, values.fold(0, u64::saturating_add));
        }
    }

    /// Whether to make this choice carelessly.
    fn blunders(&mut self) -> bool {
        self.rng.chance(self.style.blunder_percent)
    }
}

impl Bot<GemTd> for Player {
    fn command(&mut self, world: &World<GemTd>) -> Option<Command> {
        let (board, now) = (board(world, self.seat), world.frame());
        if now < self.next_click {
            return None;
        }
        let pace = self.style.click_frames;
        self.next_click = now + pace * 3 / 4 + self.rng.below(pace / 2 + 1);
        if board.player.round != self.round {
            self.begin_round(world.game(), board, now);
        }
        match board.phase() {
            _ if board.player.surrendered.get() => None,
            Phase::Build | Phase::Ready => self.prepare(world, board),
            Phase::Wave => (self.choose_dispel(world, board))
                .or_else(|| self.defend(world, board))
                .or_else(|| self.choose_hex(world, board)),
            Phase::Cleared => self.choose_hex(world, board),
            Phase::Fallen => None,
        }
    }
}
