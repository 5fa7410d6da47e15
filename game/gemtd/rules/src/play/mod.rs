//! The rules: what one frame does to a board and to the arena.

mod arena;
mod attack;
mod cache;
mod check;
mod combine;
mod coverage;
mod creeps;
mod damage;
mod dispel;
mod draft;
mod elimination;
mod hero;
mod pattern;
mod report;
mod round;
mod spatial_index;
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
use crate::{CellSet, Command, Event, GemTd, Gold, Happening, Order, Refusal, work};

/// What a board's rules read and write during one step.
struct StepContext<'a, 'step> {
    game: &'a GemTd,
    rules: &'a Rules,
    board: &'a mut Board,
    cache: &'a mut Cache,
    step: &'a mut Step<'step, GemTd>,
    seat: Seat,
    now: Frame,
    /// The number of `Hit` events emitted in this step.
    reported_hits: u32,
}

/// The result of applying a command. A refused command must leave the state unchanged, so each one
/// checks everything first.
type CommandResult = Result<(), Refusal>;

pub(crate) fn step_board(
    game: &GemTd,
    board: &mut Board,
    cache: &mut Cache,
    step: &mut Step<'_, GemTd>,
) {
    let (seat, now) = (seat_of(step.part()), step.frame());
    let mut context =
        StepContext { game, rules: game.rules(), board, cache, step, seat, now, reported_hits: 0 };
    context.run_rule("read_mail", StepContext::read_mail);
    context.run_rule("apply_command", StepContext::apply_command);
    context.run_rule("track_absence", StepContext::track_absence);
    context.run_rule("run_timer", StepContext::run_timer);
    context.run_rule("count_down", StepContext::count_down);
    if context.board.phase() == Phase::Wave {
        context.fight();
    }
    context.step.count_work(context.cache.take_work());
}

impl<'a> StepContext<'a, '_> {
    fn fight(&mut self) {
        self.cache.refresh(self.game, self.board);
        let damage_before = self.board.totals.damage;
        self.run_rule("spawn", Self::spawn);
        self.run_rule("summon", Self::summon);
        self.run_rule("walk", Self::walk);
        self.cache.locate(self.rules, &self.board.creeps);
        self.run_rule("besiege", Self::besiege);
        self.run_rule("tick_poison_and_mending", Self::tick_poison_and_mending);
        self.run_rule("land_projectiles", Self::land_projectiles);
        self.run_rule("fire", Self::fire);
        self.run_rule("bury", Self::bury);
        self.run_rule("count_spared_health", |context| context.count_spared_health(damage_before));
        self.run_rule("end_wave", Self::end_wave);
    }

    /// Runs a rule, and reports it under `name`, which the desync tools print.
    #[inline]
    fn run_rule(&mut self, name: &'static str, rule: impl FnOnce(&mut Self)) {
        rule(self);
        self.step.ran(name, self.board);
    }

    fn read_mail(&mut self) {
        let mut caster_mask = 0_u8;
        for (from, message) in self.step.mail() {
            match message.kind.get() {
                MessageKind::Hex => {
                    self.receive_hex(message.hex.get(), seat_of(from), &mut caster_mask)
                }
                _ if self.board.phase() == Phase::Fallen => {}
                MessageKind::StartWave => self.begin_countdown(),
                MessageKind::NewRound => self.begin_next_round(&message),
                MessageKind::Refund => {
                    self.board.player.essence.earn(crate::Essence(message.amount))
                }
                MessageKind::Plunder => self.board.earn(Gold(message.amount)),
                MessageKind::Fell | MessageKind::Surrendered => self.on_rival_fell(seat_of(from)),
                MessageKind::Leaked => self.share_leak(seat_of(from), message.amount),
                MessageKind::Conceded => self.on_conceded(seat_of(from)),
                MessageKind::Ready | MessageKind::Cleared | MessageKind::Send => {}
            }
        }
    }

    fn apply_command(&mut self) {
        if let Some(command) = self.step.command(self.seat)
            && let Err(refusal) = self.apply(command)
        {
            self.emit(Happening::Refused(refusal));
        }
    }

    fn apply(&mut self, command: Command) -> CommandResult {
        require(self.board.phase() != Phase::Fallen, Refusal::Fallen)?;
        require(!self.board.player.surrendered.get(), Refusal::GaveUp)?;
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
            Command::Order { order, cells } => self.give_order(order, &cells),
            Command::Dispel => self.dispel(),
            Command::Recut { at, gem } => self.recut(at, gem),
            Command::LayStone(cell) => self.lay_stone(cell),
        }
    }

    /// If every cell refuses, the reason is the first one's.
    fn give_order(&mut self, order: Order, cells: &CellSet) -> CommandResult {
        let search = work::LOOK * (self.board.towers.len() + self.board.stones.len() + 1);
        self.cache.work += search * cells.cells().count();
        let results = cells.cells().map(|cell| self.apply(order.for_cell(cell)));
        results.reduce(|so_far, next| so_far.or(next).or(so_far)).unwrap_or(Err(Refusal::NoTower))
    }

    fn wave(&self) -> &'a Wave {
        self.rules.wave(self.board.player.round)
    }

    fn pay(&mut self, price: Gold) -> CommandResult {
        require(self.board.player.gold >= price, Refusal::NotEnoughGold)?;
        self.board.player.gold.take(price);
        Ok(())
    }

    fn emit(&mut self, what: Happening) {
        self.step.emit(Event { seat: self.seat, what });
    }

    fn send_to_arena(&mut self, message: Message) {
        self.step.send(Address::Part(ARENA), message);
    }
}

fn require(holds: bool, otherwise: Refusal) -> CommandResult {
    if holds { Ok(()) } else { Err(otherwise) }
}

impl Board {
    /// Whether the wave has yet to start.
    fn check_before_wave(&self) -> CommandResult {
        require(matches!(self.phase(), Phase::Build | Phase::Ready), Refusal::NotBuildPhase)
    }

    /// Whether combines and upgrades are open: after the last gem, and before the wave.
    pub fn check_can_improve_towers(&self) -> Result<(), Refusal> {
        self.check_before_wave()?;
        require(self.player.lumber == 0, Refusal::GemsToPlace)
    }

    fn find_tower(&self, cell: crate::map::Cell) -> Result<usize, Refusal> {
        self.tower_at(cell).ok_or(Refusal::NoTower)
    }
}
