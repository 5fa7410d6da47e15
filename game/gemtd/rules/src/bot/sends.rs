//! How a bot spends on attacks before a wave: investments and sends.

use std::cmp::Reverse;

use gemlock_core::{Choice, World};

use super::{Player, Strategy};
use crate::state::Board;
use crate::{Command, Gauge, GemTd, Gold, SendKind, percent_of};

/// A bot with [`Strategy::Save`] spends its essence once in this many waves.
pub(super) const HOARD_WAVES: u8 = 4;

/// The gauge at which a board is expected to leak half of a wave, once it has had a round to grow.
const EVEN_PERCENT: u64 = 50;

impl Player {
    /// Queues an investment and the sends, and returns the gold that is left for towers.
    pub(super) fn plan_attacks(&mut self, world: &World<GemTd>, board: &Board) -> Gold {
        let (game, mut gold) = (world.game(), board.player.gold);
        if !game.mode().is_versus() {
            return gold;
        }
        let late = game.rules().last_wave().into();
        let is_early =
            u32::from(board.player.round) <= percent_of(late, self.style.income_until_percent);
        let share = match self.style.plan {
            _ if !self.style.sends && !self.style.hexes => 0,
            Strategy::Greedy | Strategy::AllIn => 100,
            Strategy::Balanced | Strategy::Only(_) if is_early && board.totals.leaks < 10 => 60,
            _ => 0,
        };
        if let Ok(price) = board.investment_price(game)
            && price.0 <= percent_of(gold.0, share)
        {
            gold.take(price);
            self.queue.push_back(Command::Invest);
        }
        if self.style.sends {
            self.plan_sends(world, board, is_early);
        }
        gold
    }

    fn plan_sends(&mut self, world: &World<GemTd>, board: &Board, is_early: bool) {
        let (game, sends) = (world.game(), &world.game().rules().versus.sends);
        let mut kinds = SendKind::ALL.to_vec();
        self.rng.shuffle(&mut kinds);
        let wants_income = match self.style.plan {
            Strategy::Balanced => is_early && !self.blunders(),
            Strategy::Greedy => true,
            Strategy::Save if !board.player.round.is_multiple_of(HOARD_WAVES) => return,
            Strategy::Save | Strategy::AllIn | Strategy::Only(_) => false,
        };
        if self.style.plans_ahead {
            self.rank_by_threat(world, board, &mut kinds);
        }
        if wants_income || !self.style.plans_ahead {
            kinds.sort_by_key(|&kind| (sends[kind].income.get() > 0) != wants_income);
        }
        let mut budget = board.player.essence.0;
        match self.style.plan {
            Strategy::Greedy => kinds.retain(|&kind| sends[kind].income.get() > 0),
            Strategy::Only(kind) => kinds = vec![kind],
            Strategy::Balanced => budget = budget.saturating_sub(self.reserve(game, board)),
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

    /// The essence that it keeps for the hexes that are unlocked.
    fn reserve(&self, game: &GemTd, board: &Board) -> u32 {
        let hexes = game.rules().versus.hexes.iter().map(|(_, hex)| hex);
        let open = hexes.filter(|hex| hex.from_wave.get() <= u32::from(board.player.round));
        let percent = if self.style.hexes { self.style.reserve_percent } else { 0 };
        percent_of(open.map(|hex| hex.essence.get()).sum(), percent)
    }

    /// Puts first the sends that should take most lives for their essence from the target's board.
    fn rank_by_threat(&mut self, world: &World<GemTd>, board: &Board, kinds: &mut [SendKind]) {
        let (game, target) = (world.game(), crate::board(world, board.versus.target));
        // A blind draft hides a rival's new gems.
        if !game.has_open_draft() {
            return;
        }
        self.target_cache.refresh(game, target);
        let wave = board.player.round.saturating_add(1);
        let threat = |sends, flying| {
            let gauge = Gauge::of(game, target, &self.target_cache, wave, sends, flying);
            gauge.map_or(0, |it| {
                let even = EVEN_PERCENT.pow(3);
                u64::from(it.lives.min(10_000)) * 100_000 * even
                    / (even + u64::from(it.percent().min(10_000)).pow(3))
            })
        };
        let alone = [false, true].map(|flying| threat([0; SendKind::COUNT], flying));
        kinds.sort_by_cached_key(|&kind| {
            if board.send_price(game, kind).is_err() {
                return Reverse(0);
            }
            let send = &game.rules().versus.sends[kind];
            let flying = game.rules().creeps[game.rules().creep_named(&send.creep)].flying;
            let mut sends = [0; SendKind::COUNT];
            sends[kind.index()] = send.per_wave.get() as u8;
            let more = threat(sends, flying).saturating_sub(alone[usize::from(flying)]);
            Reverse(more / u64::from(send.essence.get() * send.per_wave.get()).max(1))
        });
    }
}
