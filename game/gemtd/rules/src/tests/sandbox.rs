use gemlock_core::{Choice, Frame, Game, Input, Seat, Setup, World};
use toml::{Table, Value};

use crate::map::{Cell, Maze};
use crate::state::{Board, Part, Phase, Stone, Tower, Turret};
use crate::{Command, Event, Gem, GemTd, Happening, HeroClass, Quality, Refusal, board, boards};

/// Nine cells, which a creep walks in 72 frames. A ruby stands at (4, 1).
pub(super) const LANE: &str = "
    ..........
    ....r.....
    S........E
    ..........
    ..........";

/// Thirty cells, which a creep walks in 240 frames. A ruby stands at (4, 1).
pub(super) const LONG_LANE: &str = "
    ...............................
    ....r..........................
    S.............................E
    ...............................
    ...............................";

/// The gems in a drawing, in the order of [`Gem`]. `#` is a stone.
const GEM_LETTERS: &str = "aqdeorst";

pub(super) fn at(x: u8, y: u8) -> Cell {
    Cell::new(x, y)
}

/// A match under `rules.toml` in which every board starts as drawn.
pub(super) struct Sandbox {
    pub(super) world: World<GemTd>,
    /// Every event so far, with the frame that its step began on.
    log: Vec<(Frame, Event)>,
}

impl Sandbox {
    pub(super) fn solo(drawing: &str, changes: &str) -> Self {
        Self::new("solo", 1, drawing, changes)
    }

    pub(super) fn new(mode: &str, players: usize, drawing: &str, changes: &str) -> Self {
        Self::at_revision(GemTd::REVISION, mode, players, drawing, changes)
    }

    pub(super) fn at_revision(
        revision: u16,
        mode: &str,
        players: usize,
        drawing: &str,
        changes: &str,
    ) -> Self {
        let maze: Maze = drawing.replace(|c| GEM_LETTERS.contains(c), ".").parse().unwrap();
        let route: Vec<_> = maze.points.iter().map(|point| [point.x, point.y]).collect();
        let (width, height) = (maze.walls.width(), maze.walls.height());
        let size = format!("board = {{ width = {width}, height = {height}, route = {route:?} }}");
        let mut rules = Table::new();
        for text in [include_str!("rules.toml"), &size, changes] {
            merge(&mut rules, text.parse().unwrap());
        }
        let setup = Setup::new::<GemTd>(mode, players, 1).unwrap();
        let setup = setup.with_ruleset::<GemTd>("test", &rules.to_string()).unwrap();
        let mut sandbox = Self::of(&Setup { revision, ..setup }.with_lineup::<GemTd>(&[]).unwrap());
        for (cell, mark) in maze.walls.cells().zip(drawing.split_whitespace().flat_map(str::chars))
        {
            (0..players as u8).for_each(|seat| put(sandbox.edit(seat), cell, mark));
        }
        sandbox
    }

    pub(super) fn of(setup: &Setup) -> Self {
        let mut world = World::new(setup).unwrap();
        world.listen();
        Self { world, log: Vec::new() }
    }

    pub(super) fn board(&self, seat: u8) -> &Board {
        board(&self.world, Seat(seat))
    }

    pub(super) fn edit(&mut self, seat: u8) -> &mut Board {
        let Part::Board(board) = &mut self.world.parts_mut()[usize::from(seat) + 1] else {
            panic!()
        };
        board
    }

    /// Counts the drawn gems as this round's, which opens combines and upgrades.
    pub(super) fn drafted(mut self) -> Self {
        (0..self.world.players() as u8).for_each(|seat| self.edit(seat).player.lumber = 0);
        self
    }

    /// Gives seat 0 another hero.
    pub(super) fn with_hero(mut self, class: HeroClass) -> Self {
        self.edit(0).hero.class = class.into();
        self
    }

    pub(super) fn with_quality(mut self, cell: Cell, quality: Quality) -> Self {
        let index = self.board(0).tower_at(cell).unwrap();
        self.edit(0).towers[index].quality = quality.into();
        self
    }

    pub(super) fn tower(&self, cell: Cell) -> Tower {
        self.board(0).towers[self.board(0).tower_at(cell).unwrap()]
    }

    pub(super) fn step(&mut self, inputs: &[Input]) {
        let frame = self.world.frame();
        self.world.step(inputs);
        self.log.extend(self.world.events().iter().map(|&event| (frame, event)));
    }

    pub(super) fn run(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.step(&vec![Input::IDLE; self.world.players()]));
    }

    pub(super) fn run_until(&mut self, is_reached: impl Fn(&Self) -> bool) {
        for _ in 0..5000 {
            if is_reached(self) {
                return;
            }
            self.run(1);
        }
        panic!("still waiting after 5,000 frames");
    }

    pub(super) fn issue(&mut self, command: Command) -> Result<(), Refusal> {
        self.issue_as(0, command)
    }

    /// Runs one frame with a command. If it is refused, the state must be as without it.
    pub(super) fn issue_as(&mut self, seat: u8, command: Command) -> Result<(), Refusal> {
        let mut inputs = vec![Input::IDLE; self.world.players()];
        let mut idle = self.world.with_image(self.world.frame(), &self.world.image()).unwrap();
        idle.step(&inputs);
        inputs[usize::from(seat)] = Input::command(&command);
        self.step(&inputs);
        for event in self.world.events() {
            if let Happening::Refused(refusal) = event.what {
                assert_eq!(self.world.to_json(), idle.to_json(), "{refusal:?} changed the state");
                return Err(refusal);
            }
        }
        Ok(())
    }

    /// Skips the building, and returns after frame 0 of the wave, in which the first creep spawns.
    pub(super) fn start_wave(&mut self) {
        let seats = 0..self.world.players() as u8;
        for seat in
            seats.filter(|&seat| self.board(seat).phase() == Phase::Build).collect::<Vec<_>>()
        {
            self.edit(seat).player.lumber = 0;
            self.issue_as(seat, Command::Ready).unwrap();
        }
        self.run_until(|this| boards(&this.world).all(|(_, board)| board.phase() != Phase::Ready));
    }

    pub(super) fn finish_wave(&mut self) {
        self.run_until(|this| boards(&this.world).all(|(_, board)| board.phase() != Phase::Wave));
    }

    pub(super) fn played(mut self) -> Self {
        self.start_wave();
        self.finish_wave();
        self
    }

    /// Plays this round's wave if it is still to come, and waits for the next build phase.
    pub(super) fn next_round(&mut self) {
        if boards(&self.world).any(|(_, board)| board.phase() == Phase::Build) {
            self.start_wave();
        }
        self.run_until(|this| boards(&this.world).any(|(_, board)| board.phase() == Phase::Build));
    }

    /// Plays to the end. Each seat with its rank and whether it won, best first.
    pub(super) fn results(&mut self) -> Vec<(u8, u8, bool)> {
        self.run_until(|this| this.world.is_over());
        self.world.outcome().standings.iter().map(|s| (s.seat.0, s.rank, s.won)).collect()
    }

    /// What `pick` finds among the events of seat 0's present wave, each with its frame in the wave.
    pub(super) fn timeline<T>(&self, pick: impl Fn(Happening) -> Option<T>) -> Vec<(u32, T)> {
        let start = self.board(0).wave.starts_at;
        let events =
            self.log.iter().filter(|(frame, event)| *frame >= start && event.seat == Seat(0));
        events.filter_map(|(frame, event)| Some((*frame - start, pick(event.what)?))).collect()
    }

    pub(super) fn hits(&self) -> Vec<(u32, u32)> {
        self.timeline(
            |what| if let Happening::Hit { damage, .. } = what { Some(damage) } else { None },
        )
    }

    pub(super) fn damages(&self) -> Vec<u32> {
        self.hits().into_iter().map(|(_, damage)| damage).collect()
    }

    pub(super) fn hit_frames(&self) -> Vec<u32> {
        self.hits().into_iter().map(|(frame, _)| frame).collect()
    }

    /// The frame of each leak, and the lives that it took.
    pub(super) fn leaks(&self) -> Vec<(u32, u32)> {
        self.timeline(
            |what| if let Happening::Leaked { lives } = what { Some(lives) } else { None },
        )
    }

    pub(super) fn healths(&self) -> Vec<u32> {
        self.board(0).creeps.iter().map(|creep| creep.health).collect()
    }

    /// How far the first creep walks in the next frame, in thousandths of a cell.
    pub(super) fn pace(&mut self) -> i32 {
        let before = self.board(0).creeps[0].progress;
        self.run(1);
        ((self.board(0).creeps[0].progress - before) * gemlock_core::Fx::from_int(1000)).round()
    }
}

fn put(board: &mut Board, cell: Cell, mark: char) {
    if let Some(gem) = GEM_LETTERS.find(mark) {
        board.towers.try_push(Tower::gem(cell, Gem::ALL[gem], Quality::Chipped, 1)).unwrap();
        board.turrets.try_push(Turret::default()).unwrap();
    } else if mark == '#' {
        board.stones.try_push(Stone { cell, round: 0 }).unwrap();
    }
}

fn merge(base: &mut Table, changes: Table) {
    for (key, change) in changes {
        match (base.get_mut(&key), change) {
            (Some(Value::Table(base)), Value::Table(change)) => merge(base, change),
            (_, change) => drop(base.insert(key, change)),
        }
    }
}
