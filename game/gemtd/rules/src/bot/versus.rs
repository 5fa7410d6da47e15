//! How a bot attacks in Versus: investments, sends and hexes.

use gemlock_core::{Choice, Seat, World};

use super::{Player, Strategy};
use crate::state::{Board, Creep};
use crate::{Command, GemTd, Gold, Hex, SendKind, boards};

/// A bot buys income during this share of the ruleset's waves, and strong attacks afterwards.
const INCOME_UNTIL_PERCENT: u32 = 30;

/// Until this share of the waves nobody is in danger, so no essence is kept for hexes.
const NO_HEXES_UNTIL_PERCENT: u32 = 16;

/// A bot with [`Strategy::Save`] spends its essence once in this many waves.
const HOARD_WAVES: u8 = 4;

/// A hex that takes no lives is cast only if the bot has this many times its price.
const SPARE_FACTOR: u32 = 7;

impl Player {
    /// Queues an investment and the sends, and returns the gold that is left for towers.
    pub(super) fn plan_attacks(&mut self, game: &GemTd, board: &Board) -> Gold {
        let mut gold = board.player.gold;
        if !game.mode().is_versus() {
            return gold;
        }
        let is_early = is_within(game, board, INCOME_UNTIL_PERCENT);
        let share = match self.style.plan {
            _ if !self.style.sends && !self.style.hexes => 0,
            Strategy::Greedy | Strategy::AllIn => 100,
            Strategy::Balanced | Strategy::Only(_) if is_early && board.totals.leaks < 10 => 60,
            _ => 0,
        };
        if let Ok(price) = board.investment_price(game)
            && price.0 <= crate::percent_of(gold.0, share)
        {
            gold.take(price);
            self.queue.push_back(Command::Invest);
        }
        if self.style.sends {
            self.plan_sends(game, board, is_early);
        }
        gold
    }

    fn plan_sends(&mut self, game: &GemTd, board: &Board, is_early: bool) {
        let sends = &game.rules().versus.sends;
        let mut kinds = SendKind::ALL.to_vec();
        self.rng.shuffle(&mut kinds);
        let mut budget = board.player.essence.0;
        let wants_income = match self.style.plan {
            Strategy::Balanced => is_early && !self.blunders(),
            Strategy::Greedy => true,
            Strategy::Save if !board.player.round.is_multiple_of(HOARD_WAVES) => return,
            Strategy::Save | Strategy::AllIn | Strategy::Only(_) => false,
        };
        kinds.sort_by_key(|&kind| (sends[kind].income.get() > 0) != wants_income);
        match self.style.plan {
            Strategy::Greedy => kinds.retain(|&kind| sends[kind].income.get() > 0),
            Strategy::Only(kind) => kinds = vec![kind],
            Strategy::Balanced
                if self.style.hexes && !is_within(game, board, NO_HEXES_UNTIL_PERCENT) =>
            {
                let prices = game.rules().versus.hexes.iter().map(|(_, hex)| hex.essence.get());
                budget = budget.saturating_sub(prices.sum::<u32>() * 2 / 3);
            }
            _ => {}
        }
        for kind in kinds {
            let Ok(price) = board.send_price(game, kind) else { continue };
            for _ in u32::from(board.versus.sent[kind.index()])..sends[kind].per_wave.get() {
                let Some(left) = budget.checked_sub(price.0) else { break };
                budget = left;
                self.queue.push_back(Command::Send(kind));
            }
        }
    }

    /// Hexes the rival who is closest to losing lives. Spare essence is spent on Slow or Famine.
    pub(super) fn choose_hex(&mut self, world: &World<GemTd>, board: &Board) -> Option<Command> {
        let (game, now) = (world.game(), world.frame());
        let is_hoarding =
            self.style.plan == Strategy::Save && board.player.round % HOARD_WAVES != 1;
        if !self.style.hexes || is_hoarding || self.blunders() {
            return None;
        }
        let hex = Hex::ALL[self.rng.below(Hex::COUNT as u32) as usize];
        let price = board.hex_price(game, hex, now).ok()?;
        let is_harassment = matches!(hex, Hex::Slow | Hex::Famine);
        if is_harassment && board.player.essence.0 < price.0.saturating_mul(SPARE_FACTOR) {
            return None;
        }
        let can_hex = |&(seat, rival): &(Seat, &Board)| {
            !game.lineup().are_allies(seat, self.seat)
                && rival.hex_room(game.rules(), hex) > 0
                && !rival.is_hexed(hex, now)
        };
        let priority = |rival: &Board| match is_harassment {
            true => rival.creeps.len() as u32 / 4,
            false => lives_at_risk(game, rival).saturating_mul(1000) / rival.player.lives.max(1),
        };
        let victims = boards(world).filter(can_hex).map(|(seat, rival)| (seat, priority(rival)));
        // Ties are broken by seat order counted from the caster, so that the bots do not all pick
        // the same seat.
        let best = victims.max_by_key(|&(seat, gain)| (gain, seat.0.wrapping_sub(self.seat.0)));
        best.filter(|&(_, gain)| gain > 0).map(|(victim, _)| Command::Hex { hex, victim })
    }
}

fn is_within(game: &GemTd, board: &Board, percent_of_waves: u32) -> bool {
    u32::from(board.player.round) * 100 <= u32::from(game.rules().last_wave()) * percent_of_waves
}

/// The leak damage of the creeps that are losing health too slowly to die before the exit.
fn lives_at_risk(game: &GemTd, board: &Board) -> u32 {
    let legs = game.layout().points().len() as u64 - 1;
    let will_leak = |creep: &&Creep| {
        let left = legs.saturating_sub(creep.legs.into());
        3 * left <= 2 * legs
            && 10 * u64::from(creep.health) * legs >= 6 * u64::from(creep.max_health) * left
    };
    board
        .creeps
        .iter()
        .filter(will_leak)
        .map(|c| game.rules().creeps[c.kind].leak_damage.get())
        .sum()
}
