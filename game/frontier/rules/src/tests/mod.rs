//! Each rule with literal numbers, under the standard ruleset.

mod campaign;
mod duel;
mod levels;
mod realm;

use gemlock_core::{Choice, Game, Input, Seat, Setup, World};

use crate::state::{Lord, Part, Phase, Slot};
use crate::*;

/// The characters that stand for each [`Piece`], in order.
const SYMBOLS: &str = ".amwciSDP*RH";

const FIGHT: u8 = 0;
const MINE: u8 = 1;

/// One player's match.
struct Sandbox {
    world: World<Frontier>,
    events: Vec<Happening>,
}

fn cell(x: u8, y: u8) -> Cell {
    Cell::new(x, y)
}

fn board(drawing: &str) -> Board {
    let mut board = Board::default();
    for (y, row) in (0..).zip(drawing.split_whitespace()) {
        for (x, symbol) in (0..).zip(row.chars()) {
            cell(x, y).set(&mut board.pieces, Piece::ALL[SYMBOLS.find(symbol).unwrap()]);
        }
    }
    board
}

/// A board as text, with `x` for a marked piece.
fn drawing(board: &Board) -> String {
    let [width, height] =
        [|it: Cell| it.x, |it: Cell| it.y].map(|side| board.cells().map(side).max().unwrap() + 1);
    let symbol = |at| {
        if board.is_marked(at) { 'x' } else { SYMBOLS.as_bytes()[board.piece(at).index()].into() }
    };
    (0..height)
        .map(|y| (0..width).map(|x| symbol(cell(x, y))).collect())
        .collect::<Vec<String>>()
        .join(" ")
}

impl Sandbox {
    fn of(setup: &Setup) -> Self {
        let mut world = World::new(setup).unwrap();
        world.listen();
        Self { world, events: Vec::new() }
    }

    fn new() -> Self {
        Self::of(&Setup::new::<Frontier>("campaign", 1, 1).unwrap())
    }

    /// A match at the player's turn in a level, on this board.
    fn playing(node: u8, drawing: &str) -> Self {
        let mut sandbox = Self::new();
        sandbox.issue(Command::Enter { node, carry: [0; 3] });
        sandbox.run_until(|lord| lord.level.phase == Phase::Waiting);
        sandbox.lord().board = board(drawing);
        sandbox
    }

    fn lord(&mut self) -> &mut Lord {
        let Part::Lord(lord) = &mut self.world.parts_mut()[1] else { panic!() };
        lord
    }

    fn step(&mut self, input: Input) {
        let mut inputs = vec![Input::IDLE; self.world.players()];
        inputs[0] = input;
        self.world.step(&inputs);
        self.events.extend(self.world.events().iter().map(|event| event.what));
    }

    fn run(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.step(Input::IDLE));
    }

    fn run_until(&mut self, holds: impl Fn(&Lord) -> bool) {
        while !holds(self.lord()) {
            assert!(self.world.frame().0 < 100_000);
            self.step(Input::IDLE);
        }
    }

    fn try_command(&mut self, command: Command) -> Result<(), Refusal> {
        self.step(Input::command(&command));
        let refusal = |event: &Event| {
            if let Happening::Refused(refusal) = event.what { Some(refusal) } else { None }
        };
        self.world.events().iter().find_map(refusal).map_or(Ok(()), Err)
    }

    #[track_caller]
    fn issue(&mut self, command: Command) {
        assert_eq!(self.try_command(command), Ok(()));
    }

    /// Swaps, and waits for the first clearing. Returns the board as text, with the cleared pieces
    /// marked.
    #[track_caller]
    fn swap_cells(&mut self, from: (u8, u8), to: (u8, u8)) -> String {
        self.issue(Command::Swap { from: cell(from.0, from.1), to: cell(to.0, to.1) });
        self.run_until(|lord| lord.level.phase == Phase::Clearing);
        drawing(&self.lord().board)
    }

    /// Finishes the clearing, and replaces the board that results with this drawing.
    fn land(&mut self, drawing: &str) {
        self.run_until(|lord| lord.level.phase == Phase::Falling);
        self.lord().board = board(drawing);
        self.run_until(|lord| lord.level.phase != Phase::Falling);
    }

    fn put(&mut self, x: u8, y: u8, slot: Slot) {
        cell(x, y).set(&mut self.lord().workshop, slot);
    }

    fn save(&self) -> String {
        self.world.game().keepsake(self.world.parts()).unwrap()
    }

    /// Lets bots play every seat to the end. None of their commands may be refused.
    fn play_with_bots(&mut self, levels: &[gemlock_core::BotLevel], seed: u64) {
        let new_bot = |(seat, &level)| self.world.game().bot(seat, level, seed).unwrap();
        let mut bots: Vec<_> = Seat::all(levels.len()).zip(levels).map(new_bot).collect();
        while !self.world.is_over() {
            assert!(self.world.frame().0 < 6 * 60 * 60 * 30, "the bots do not finish");
            let inputs: Vec<_> = bots.iter_mut().map(|bot| bot.input(&self.world)).collect();
            self.world.step(&inputs);
            assert_eq!(self.world.events().iter().find_map(Frontier::refusal), None);
            self.events.extend(self.world.events().iter().map(|event| event.what));
        }
    }
}
