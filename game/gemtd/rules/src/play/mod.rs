//! The rules: what one frame does to a board and to the arena.

mod arena;
mod attack;
mod cache;
mod check;
mod combine;
mod creeps;
mod crowd;
mod damage;
mod draft;
mod elimination;
mod hero;
mod pattern;
mod round;
mod upgrade;
mod versus;

pub(crate) use arena::step_arena;
pub use cache::Cache;
pub(crate) use check::check;
pub use combine::{Combination, Offer, Parts};
use gemlock_core::{Address, Frame, Seat, Step};
pub(crate) use round::start;

use crate::game::{ARENA, seat_of};
use crate::ruleset::{Rules, Wave};
use crate::state::{Board, Message, MessageKind, Phase};
use crate::{Command, Event, GemTd, Gold, Happening, Refusal, work};

/// One board during one step.
struct Turn<'a, 'step> {
    game: &'a GemTd,
    rules: &'a Rules,
    board: &'a mut Board,
    cache: &'a mut Cache,
    step: &'a mut Step<'step, GemTd>,
    seat: Seat,
    now: Frame,
    /// The hits that have been reported in this step.
    reported_hits: u32,
}

/// A command's rule checks everything before it changes anything.
type Obeyed = Result<(), Refusal>;

pub(crate) fn step_board(
    game: &GemTd,
    board: &mut Board,
    cache: &mut Cache,
    step: &mut Step<'_, GemTd>,
) {
    let (seat, now) = (seat_of(step.part()), step.frame());
    let mut turn =
        Turn { game, rules: game.rules(), board, cache, step, seat, now, reported_hits: 0 };
    turn.apply("read_mail", Turn::read_mail);
    turn.apply("obey_command", Turn::obey_command);
    turn.apply("track_absence", Turn::track_absence);
    turn.apply("run_timer", Turn::run_timer);
    turn.apply("count_down", Turn::count_down);
    if turn.board.phase() == Phase::Wave {
        turn.fight();
    }
    turn.step.count_work(turn.cache.take_work());
}

impl<'a> Turn<'a, '_> {
    fn fight(&mut self) {
        self.cache.refresh(self.game, self.board);
        self.apply("spawn", Self::spawn);
        self.apply("summon", Self::summon);
        self.apply("walk", Self::walk);
        self.cache.locate(self.rules, &self.board.creeps);
        self.apply("besiege", Self::besiege);
        self.apply("tick_poison_and_mending", Self::tick_poison_and_mending);
        self.apply("land_projectiles", Self::land_projectiles);
        self.apply("fire", Self::fire);
        self.apply("bury", Self::bury);
        self.apply("end_wave", Self::end_wave);
    }

    /// Runs a rule under the name that the desync tools give it.
    #[inline]
    fn apply(&mut self, name: &'static str, rule: impl FnOnce(&mut Self)) {
        rule(self);
        self.step.ran(name, self.board);
    }

    fn read_mail(&mut self) {
        let mut casters = 0_u8;
        for (from, message) in self.step.mail() {
            match message.kind.get() {
                MessageKind::Hex => self.suffer_hex(message.hex.get(), seat_of(from), &mut casters),
                _ if self.board.phase() == Phase::Fallen => {}
                MessageKind::StartWave => self.begin_countdown(),
                MessageKind::NewRound => self.begin_next_round(&message),
                MessageKind::Refund => {
                    self.board.player.essence.earn(crate::Essence(message.amount))
                }
                MessageKind::Plunder => self.board.earn(Gold(message.amount)),
                MessageKind::Fell | MessageKind::Surrendered => self.note_fall(seat_of(from)),
                MessageKind::Ready | MessageKind::Cleared | MessageKind::Send => {}
            }
        }
    }

    fn obey_command(&mut self) {
        if let Some(command) = self.step.command(self.seat)
            && let Err(refusal) = self.obey(command)
        {
            self.report(Happening::Refused(refusal));
        }
    }

    fn obey(&mut self, command: Command) -> Obeyed {
        require(self.board.phase() != Phase::Fallen, Refusal::Fallen)?;
        match command {
            Command::Build(cell) => self.build(cell),
            Command::Ready => self.declare_ready(),
            Command::Combine { at, count } => self.combine(at, Combination::Alike(count)),
            Command::Craft { at, recipe } => {
                self.cache.work += work::CRAFT;
                self.combine(at, Combination::Recipe(recipe))
            }
            Command::Keep(cell) => self.keep(cell),
            Command::Upgrade { at, track } => self.upgrade(at, track),
            Command::RemoveStone(cell) => self.remove_stone(cell),
            Command::SetPriority { at, priority } => self.set_priority(at, priority),
            Command::Activate(cell) => self.activate(cell),
            Command::Learn(talent) => self.learn(talent),
            Command::Favour(gem) => self.favour(gem),
            Command::MoveHero(cell) => self.move_hero(cell),
            Command::Meteor(cell) => self.drop_meteor(cell),
            Command::Invest => self.invest(),
            Command::Send(send) => self.buy_send(send),
            Command::Hex { hex, victim } => self.cast_hex(hex, victim),
            Command::Surrender => self.surrender(),
        }
    }

    fn wave(&self) -> &'a Wave {
        self.rules.wave(self.board.player.round)
    }

    fn pay(&mut self, price: Gold) -> Obeyed {
        require(self.board.player.gold >= price, Refusal::NotEnoughGold)?;
        self.board.player.gold.take(price);
        Ok(())
    }

    fn report(&mut self, what: Happening) {
        self.step.emit(Event { seat: self.seat, what });
    }

    fn tell_arena(&mut self, message: Message) {
        self.step.send(Address::Part(ARENA), message);
    }
}

fn require(holds: bool, otherwise: Refusal) -> Obeyed {
    if holds { Ok(()) } else { Err(otherwise) }
}

impl Board {
    /// Whether the wave has yet to start.
    fn check_before_wave(&self) -> Obeyed {
        require(matches!(self.phase(), Phase::Build | Phase::Ready), Refusal::NotBuildPhase)
    }

    /// Whether combines and upgrades are open: after the last gem, and before the wave.
    pub fn check_workshop_open(&self) -> Result<(), Refusal> {
        self.check_before_wave()?;
        require(self.player.lumber == 0, Refusal::GemsToPlace)
    }

    fn find_tower(&self, cell: crate::map::Cell) -> Result<usize, Refusal> {
        self.tower_at(cell).ok_or(Refusal::NoTower)
    }
}
