//! How a bot attacks in Versus: investments, sends and hexes.

use gemlock_core::{Choice, Seat, World};

use super::{Plan, Player};
use crate::state::{Board, Creep};
use crate::{Command, GemTd, Gold, Hex, Mode, SendKind, boards};

/// Income pays until about this share of the ruleset's waves, and attacks after it.
const INCOME_UNTIL_PERCENT: u32 = 30;

/// Until this share of the waves nobody is in danger, so no essence is kept for hexes.
const NO_HEXES_UNTIL_PERCENT: u32 = 16;

/// A hoarder spends on every so many waves.
const HOARD_WAVES: u8 = 4;

/// A hex that takes no lives is cast only with so many times its price in hand.
const SPARE_FACTOR: u32 = 7;

impl Player {
    /// Orders an investment and the sends, and returns the gold that is left for towers.
    pub(super) fn plan_raids(&mut self, game: &GemTd, board: &Board) -> Gold {
        let mut gold = board.player.gold;
        if game.mode() != Mode::Versus {
            return gold;
        }
        let is_early = is_within(game, board, INCOME_UNTIL_PERCENT);
        let share = match self.style.plan {
            _ if !self.style.sends && !self.style.hexes => 0,
            Plan::Greedy | Plan::AllIn => 100,
            Plan::Balanced | Plan::Only(_) if is_early && board.totals.leaks < 10 => 60,
            _ => 0,
        };
        if let Ok(price) = board.investment_price(game)
            && price.0 <= crate::percent_of(gold.0, share)
        {
            gold.take(price);
            self.orders.push_back(Command::Invest);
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
            Plan::Balanced => is_early && !self.blunders(),
            Plan::Greedy => true,
            Plan::Save if !board.player.round.is_multiple_of(HOARD_WAVES) => return,
            Plan::Save | Plan::AllIn | Plan::Only(_) => false,
        };
        kinds.sort_by_key(|&kind| (sends[kind].income.get() > 0) != wants_income);
        match self.style.plan {
            Plan::Greedy => kinds.retain(|&kind| sends[kind].income.get() > 0),
            Plan::Only(kind) => kinds = vec![kind],
            Plan::Balanced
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
                self.orders.push_back(Command::Send(kind));
            }
        }
    }

    /// Hexes the rival who is closest to losing lives. Essence to spare goes on a slow or a famine.
    pub(super) fn choose_hex(&mut self, world: &World<GemTd>, board: &Board) -> Option<Command> {
        let (game, now) = (world.game(), world.frame());
        let is_hoarding = self.style.plan == Plan::Save && board.player.round % HOARD_WAVES != 1;
        if !self.style.hexes || is_hoarding || self.blunders() {
            return None;
        }
        let hex = Hex::ALL[self.rng.below(Hex::COUNT as u32) as usize];
        let price = board.hex_price(game, hex, now).ok()?;
        let is_nuisance = matches!(hex, Hex::Slow | Hex::Famine);
        if is_nuisance && board.player.essence.0 < price.0.saturating_mul(SPARE_FACTOR) {
            return None;
        }
        let is_open = |&(seat, rival): &(Seat, &Board)| {
            seat != self.seat && rival.hex_room(game.rules(), hex) > 0 && !rival.is_hexed(hex, now)
        };
        let temptation = |rival: &Board| match is_nuisance {
            true => rival.creeps.len() as u32 / 4,
            false => lives_at_risk(game, rival).saturating_mul(1000) / rival.player.lives.max(1),
        };
        let victims = boards(world).filter(is_open).map(|(seat, rival)| (seat, temptation(rival)));
        // Ties go round the table from the caster, so that no seat is everyone's first choice.
        let best = victims.max_by_key(|&(seat, gain)| (gain, seat.0.wrapping_sub(self.seat.0)));
        best.filter(|&(_, gain)| gain > 0).map(|(victim, _)| Command::Hex { hex, victim })
    }
}

fn is_within(game: &GemTd, board: &Board, percent_of_waves: u32) -> bool {
    u32::from(board.player.round) * 100 <= u32::from(game.rules().last_wave()) * percent_of_waves
}

/// What the creeps would cost that are losing health too slowly for the legs that they have left.
fn lives_at_risk(game: &GemTd, board: &Board) -> u32 {
    let legs = game.layout().points().len() as u64 - 1;
    let is_on_course = |creep: &&Creep| {
        let left = legs.saturating_sub(creep.legs.into());
        3 * left <= 2 * legs
            && 10 * u64::from(creep.health) * legs >= 6 * u64::from(creep.max_health) * left
    };
    board
        .creeps
        .iter()
        .filter(is_on_course)
        .map(|c| game.rules().creeps[c.kind].leak_damage.get())
        .sum()
}
