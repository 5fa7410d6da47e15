//! The rules: what one frame does to a lord and to the referee.

mod houses;
mod level;
mod orders;
mod workshop;

use gemlock_core::{Address, Frame, PartId, Seat, Step};
pub use level::{CLEAR_FRAMES, FALL_FRAMES, SWAP_FRAMES};

pub(crate) use self::workshop::RAW_PER_PIECE;
use crate::ruleset::Rules;
use crate::state::{Finish, Lord, Loss, MAX_COUNT, Phase, Referee};
use crate::{Command, Event, Frontier, Happening, Place, Refusal};

/// What a lord's rules read and write during one step.
struct StepContext<'a, 'step> {
    game: &'a Frontier,
    rules: &'a Rules,
    lord: &'a mut Lord,
    step: &'a mut Step<'step, Frontier>,
    now: Frame,
}

/// The result of applying a command. A refused command must leave the state unchanged, so each one
/// checks everything first.
type CommandResult = Result<(), Refusal>;

pub(crate) fn step_lord(game: &Frontier, lord: &mut Lord, step: &mut Step<'_, Frontier>) {
    let mut context = StepContext { game, rules: game.rules(), lord, now: step.frame(), step };
    context.run_rule("apply_command", StepContext::apply_command);
    context.run_rule("move_pieces", StepContext::move_pieces);
    context.run_rule("run_countdown", StepContext::run_countdown);
    context.run_rule("produce", StepContext::produce);
}

pub(crate) fn step_referee(game: &Frontier, referee: &mut Referee, step: &mut Step<'_, Frontier>) {
    for (PartId(from), finish) in step.mail() {
        if let Some(done) = referee.done.get_mut(usize::from(from).wrapping_sub(1)) {
            *done = true.into();
        }
        let are_all_done = referee.done[..game.players()].iter().all(|done| done.get());
        let race = &mut referee.race;
        if game.revision() >= 2 && finish == Finish::Forfeited {
            race.forfeits = race.forfeits.saturating_add(1);
        }
        let is_walkover = game.is_duel() && usize::from(race.forfeits) + 1 >= game.players();
        if finish == Finish::Won || is_walkover || are_all_done {
            race.over = true.into();
        }
    }
}

impl StepContext<'_, '_> {
    /// Runs a rule, and reports it under `name`, which the desync tools print.
    fn run_rule(&mut self, name: &'static str, rule: impl FnOnce(&mut Self)) {
        rule(self);
        self.step.ran(name, self.lord);
    }

    fn seat(&self) -> Seat {
        self.step.seats()[0]
    }

    fn apply_command(&mut self) {
        if let Some(command) = self.step.command(self.seat())
            && let Err(refusal) = self.apply(command)
        {
            self.emit(Happening::Refused(refusal));
        }
    }

    fn apply(&mut self, command: Command) -> CommandResult {
        require(!self.lord.realm.retired.get(), Refusal::Retired)?;
        let (result, place) = match command {
            Command::Swap { from, to } => return self.swap([from, to]),
            Command::Place(item) => return self.place_item(item),
            Command::Leave => return self.leave(),
            Command::Retire => return self.retire(),
            _ if self.lord.level.phase != Phase::None => return Err(Refusal::InLevel),
            Command::Go(place) => (Ok(()), place),
            Command::Enter { node, carry } => (self.enter(node, carry), Place::Map),
            Command::Generate(cell) => (self.generate(cell), Place::Workshop),
            Command::Move { from, to } => (self.drag(from, to), Place::Workshop),
            Command::Bin(cell) => (self.bin(cell), Place::Workshop),
            Command::Expand => (self.expand(), Place::Workshop),
            Command::Deliver(offer) => (self.deliver(offer), Place::Workshop),
            Command::Build(house) => (self.build(house), Place::Houses),
            Command::Collect(house) => (self.collect(house), Place::Houses),
        };
        result?;
        self.lord.realm.place = place.into();
        Ok(())
    }

    fn retire(&mut self) -> CommandResult {
        if self.lord.level.is_running() {
            self.lose(Loss::Retreat);
        }
        self.retire_once();
        Ok(())
    }

    fn retire_once(&mut self) {
        if !std::mem::replace(&mut self.lord.realm.retired, true.into()).get() {
            self.step.send(Address::Part(PartId(0)), self.finish().into());
        }
    }

    fn finish(&self) -> Finish {
        if self.lord.level.phase == Phase::Won {
            Finish::Won
        } else if self.game.revision() >= 2 && self.game.is_duel() && self.lord.has_forfeited() {
            Finish::Forfeited
        } else {
            Finish::Stopped
        }
    }

    fn emit(&mut self, what: Happening) {
        self.step.emit(Event { seat: self.seat(), what });
    }
}

fn require(holds: bool, otherwise: Refusal) -> CommandResult {
    if holds { Ok(()) } else { Err(otherwise) }
}

fn gain(count: &mut u32, more: u32) {
    *count = count.saturating_add(more).min(MAX_COUNT);
}
