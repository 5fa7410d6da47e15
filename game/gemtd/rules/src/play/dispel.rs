//! The answer to a hex.

use gemlock_core::Frame;

use super::{CommandResult, StepContext, require};
use crate::ruleset::frames;
use crate::state::{Board, Phase};
use crate::{Essence, GemTd, Happening, Refusal};

impl Board {
    /// Whether the player can dispel now, and at what price.
    pub fn dispel_price(&self, game: &GemTd, now: Frame) -> Result<Essence, Refusal> {
        require(game.mode().is_versus(), Refusal::NotVersus)?;
        let rules = game.rules().versus.dispel.as_ref().ok_or(Refusal::NoDispel)?;
        require(self.phase() == Phase::Wave, Refusal::NotWavePhase)?;
        require(now >= self.versus.dispel_ready_at, Refusal::CoolingDown)?;
        self.afford(Essence(rules.essence.get()))
    }

    /// Whether a hex that arrives at that frame is lost.
    pub fn is_shielded(&self, now: Frame) -> bool {
        now < self.versus.shielded_until
    }
}

impl StepContext<'_, '_> {
    /// What is dispelled still counts towards the hex's cap.
    pub(super) fn dispel(&mut self) -> CommandResult {
        let price = self.board.dispel_price(self.game, self.now)?;
        let rules = self.rules.versus.dispel.as_ref().ok_or(Refusal::NoDispel)?;
        let Board { player, versus, report, .. } = &mut *self.board;
        player.essence.take(price);
        versus.dispel_ready_at = self.now + frames(rules.cooldown_s);
        versus.shielded_until = self.now + frames(rules.shield_s);
        for (until, toll) in versus.hexed_until.iter_mut().zip(&mut report.hexes) {
            toll.dispelled_frames = toll.dispelled_frames.saturating_add(*until - self.now);
            *until = Frame(0);
        }
        self.emit(Happening::Dispelled);
        Ok(())
    }
}
