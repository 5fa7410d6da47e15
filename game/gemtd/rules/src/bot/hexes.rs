//! How a bot casts hexes, and answers them.

use gemlock_core::{Choice, MAIL_DELAY, Seat, World};

use super::sends::HOARD_WAVES;
use super::{Player, Strategy};
use crate::state::{Board, Creep};
use crate::{Command, GemTd, Hex, TICK_RATE, boards};

/// A hex that takes no lives is cast only if the bot has this many times its price.
const SPARE_FACTOR: u32 = 7;

/// A hex that ends sooner than this is not worth a dispel.
const DISPEL_FRAMES: u32 = 3 * TICK_RATE;

impl Player {
    /// Dispels a hex that can cost lives.
    pub(super) fn choose_dispel(&mut self, world: &World<GemTd>, board: &Board) -> Option<Command> {
        let (game, now) = (world.game(), world.frame());
        let is_harmful =
            |&hex: &Hex| !is_harassment(hex) && board.is_hexed(hex, now + DISPEL_FRAMES);
        let is_due = self.style.dispels
            && Hex::ALL.iter().any(is_harmful)
            && board.dispel_price(game, now).is_ok()
            && lives_at_risk(game, board) > 0;
        (is_due && !self.blunders()).then_some(Command::Dispel)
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
        let is_harassment = is_harassment(hex);
        if is_harassment && board.player.essence.0 < price.0.saturating_mul(SPARE_FACTOR) {
            return None;
        }
        let can_hex = |&(seat, rival): &(Seat, &Board)| {
            !game.lineup().are_allies(seat, self.seat)
                && rival.hex_room(game.rules(), hex) > 0
                && !rival.is_hexed(hex, now)
                && !rival.is_shielded(now + MAIL_DELAY)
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

fn is_harassment(hex: Hex) -> bool {
    matches!(hex, Hex::Slow | Hex::Famine)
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
