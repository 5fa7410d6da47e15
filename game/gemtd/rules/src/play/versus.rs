//! Essence, sends and hexes.

use gemlock_core::{Address, Choice, Frame, Seat};

use super::{CommandResult, StepContext, require};
use crate::game::part_of;
use crate::ruleset::{Rules, frames};
use crate::state::{Board, Message, MessageKind, Phase};
use crate::{Essence, GemTd, Gold, Happening, Hex, Refusal, SendKind};

impl Board {
    /// The essence that each round begins with.
    pub fn essence_income(&self, rules: &Rules) -> Essence {
        let bought = u32::from(self.versus.investments) * rules.versus.investment_essence.get();
        Essence(rules.versus.essence_per_round.get() + bought)
    }

    /// What the next investment costs.
    pub fn investment_price(&self, game: &GemTd) -> Result<Gold, Refusal> {
        require(game.mode().is_versus(), Refusal::NotVersus)?;
        let prices = &game.rules().versus.investment_gold;
        let price = prices.get(usize::from(self.versus.investments)).ok_or(Refusal::MaxLevel)?;
        Ok(Gold(price.get()))
    }

    /// Whether a send can be bought now, and at what price.
    pub fn send_price(&self, game: &GemTd, send: SendKind) -> Result<Essence, Refusal> {
        let rules = &game.rules().versus.sends[send];
        require(game.mode().is_versus(), Refusal::NotVersus)?;
        require(u32::from(self.player.round) >= rules.from_wave.get(), Refusal::NotUnlocked)?;
        require(self.player.round < game.rules().last_wave(), Refusal::NoNextWave)?;
        // This ensures that every send reaches the arena before the `Cleared` message that lets the
        // next round begin.
        require(self.phase() != Phase::Cleared, Refusal::SendsClosed)?;
        require(
            u32::from(self.versus.sent[send.index()]) < rules.per_wave.get(),
            Refusal::SendLimit,
        )?;
        self.afford(Essence(rules.essence.get()))
    }

    /// Whether a hex can be cast now, and at what price.
    pub fn hex_price(&self, game: &GemTd, hex: Hex, now: Frame) -> Result<Essence, Refusal> {
        let rules = &game.rules().versus.hexes[hex];
        require(game.mode().is_versus(), Refusal::NotVersus)?;
        require(u32::from(self.player.round) >= rules.from_wave.get(), Refusal::NotUnlocked)?;
        require(matches!(self.phase(), Phase::Wave | Phase::Cleared), Refusal::NotWavePhase)?;
        require(now >= self.versus.hex_ready_at[hex.index()], Refusal::CoolingDown)?;
        self.afford(Essence(rules.essence.get()))
    }

    /// The frames of this hex that the board's current wave can still receive before the cap.
    pub(crate) fn hex_room(&self, rules: &Rules, hex: Hex) -> u32 {
        let cap =
            if self.phase() == Phase::Wave { frames(rules.versus.hexes[hex].cap_s) } else { 0 };
        cap.saturating_sub(self.versus.hexed_frames[hex.index()])
    }

    pub(super) fn afford(&self, price: Essence) -> Result<Essence, Refusal> {
        require(self.player.essence >= price, Refusal::NotEnoughEssence).map(|()| price)
    }
}

impl StepContext<'_, '_> {
    pub(super) fn invest(&mut self) -> CommandResult {
        self.pay(self.board.investment_price(self.game)?)?;
        self.board.versus.investments += 1;
        Ok(())
    }

    pub(super) fn buy_send(&mut self, send: SendKind) -> CommandResult {
        let price = self.board.send_price(self.game, send)?;
        self.board.player.essence.take(price);
        self.board.versus.sent[send.index()] += 1;
        self.board.versus.income.earn(Gold(self.rules.versus.sends[send].income.get()));
        self.send_to_arena(Message { send: send.into(), ..Message::of(MessageKind::Send) });
        self.emit(Happening::Sent(send));
        Ok(())
    }

    pub(super) fn cast_hex(&mut self, hex: Hex, victim: Seat) -> CommandResult {
        let price = self.board.hex_price(self.game, hex, self.now)?;
        let is_living = self.board.versus.living & bit(victim) != 0;
        require(
            is_living && !self.game.lineup().are_allies(self.seat, victim),
            Refusal::NotARival,
        )?;
        self.board.player.essence.take(price);
        let cooldown = frames(self.rules.versus.hexes[hex].cooldown_s);
        self.board.versus.hex_ready_at[hex.index()] = self.now + cooldown;
        self.send_to(victim, Message { hex: hex.into(), ..Message::of(MessageKind::Hex) });
        Ok(())
    }

    /// Applies as much of a hex as the cap allows, starting when any running one ends, and refunds
    /// the rest. `caster_mask` has a bit for each seat whose hex was received in this frame: a seat can
    /// cast only one, so a second is ignored.
    pub(super) fn receive_hex(&mut self, hex: Hex, by: Seat, caster_mask: &mut u8) {
        if bit(by) & !*caster_mask & !bit(self.seat) == 0 {
            return;
        }
        *caster_mask |= bit(by);
        let rules = &self.rules.versus.hexes[hex];
        let whole = frames(rules.seconds);
        let granted = whole.min(self.board.hex_room(self.rules, hex));
        if granted > 0 {
            let is_shielded = self.board.is_shielded(self.now);
            let versus = &mut self.board.versus;
            versus.hexed_frames[hex.index()] += granted;
            if is_shielded {
                self.emit(Happening::Deflected { hex, by });
            } else {
                let until = &mut versus.hexed_until[hex.index()];
                *until = (*until).max(self.now) + granted;
                self.emit(Happening::Hexed { hex, by, frames: granted });
            }
            self.report(|report| {
                let toll = &mut report.hexes[hex.index()];
                // A hex lasts at most ten minutes, which fits sixteen bits.
                toll.frames_by[by.index()] =
                    toll.frames_by[by.index()].saturating_add(granted as u16);
                let deflected = if is_shielded { granted } else { 0 };
                toll.dispelled_frames = toll.dispelled_frames.saturating_add(deflected);
            });
        }
        if granted < whole {
            let amount = (u64::from(rules.essence.get()) * u64::from(whole - granted))
                .div_ceil(whole.into());
            self.send_to(by, Message { amount: amount as u32, ..Message::of(MessageKind::Refund) });
        }
    }

    /// A hex's strength while it is active on the board, and otherwise 0.
    #[inline]
    pub(super) fn hex(&self, hex: Hex) -> u32 {
        if self.board.is_hexed(hex, self.now) {
            self.rules.versus.hexes[hex].strength.get()
        } else {
            0
        }
    }

    /// How fast time passes for creeps. The Slow hex reduces their speed and the damage that they
    /// take alike, so it delays a clear without giving the towers more time.
    #[inline]
    pub(super) fn time_percent(&self) -> u32 {
        100 - self.hex(Hex::Slow)
    }

    pub(super) fn send_to(&mut self, rival: Seat, message: Message) {
        self.step.send(Address::Part(part_of(rival)), message);
    }
}

/// A seat's bit in a set of seats; none for a seat that no match has.
pub(super) fn bit(seat: Seat) -> u8 {
    1_u8.checked_shl(seat.0.into()).unwrap_or(0)
}
