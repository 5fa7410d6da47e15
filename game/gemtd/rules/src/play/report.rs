//! Keeps the report of a wave.

use gemlock_core::Choice;

use super::StepContext;
use super::attack::SLOWEST_ATTACK_PERCENT;
use crate::Hex;
use crate::state::{Versus, WaveReport};

impl StepContext<'_, '_> {
    /// Changes the report, unless the match's revision has none.
    #[inline]
    pub(super) fn report(&mut self, change: impl FnOnce(&mut WaveReport)) {
        if self.game.revision() >= 2 {
            change(&mut self.board.report);
        }
    }

    pub(super) fn begin_report(&mut self) {
        let (Versus { attacker, incoming, .. }, wave) =
            (self.board.versus, self.board.player.round);
        self.report(|report| {
            *report = WaveReport { wave, attacker, sends: incoming, ..WaveReport::default() };
        });
    }

    /// Estimates how much more the towers would have dealt in this frame without the hexes that
    /// weaken them or shorten their time.
    pub(super) fn count_spared_health(&mut self, damage_before: u64) {
        let dealt = self.board.totals.damage - damage_before;
        if dealt == 0 || self.board.versus.hexed_frames == [0; Hex::COUNT] {
            return;
        }
        let per_point = self.rules.combat.armour_point_percent.get();
        let jam = self.hex(Hex::Jam).min(100 - SLOWEST_ATTACK_PERCENT);
        // Each hex with the ratio of what it prevents to what is still dealt.
        let ratios = [
            (Hex::Haste, self.hex(Hex::Haste), 100),
            (Hex::Jam, jam, 100 - jam),
            (
                Hex::Harden,
                self.hex(Hex::Harden) * per_point,
                100 + self.wave().armour.get() * per_point,
            ),
        ];
        for (hex, prevented, remaining) in ratios {
            let spared = dealt.saturating_mul(prevented.into()) / u64::from(remaining);
            self.report(|report| report.spare(hex, spared.try_into().unwrap_or(u32::MAX)));
        }
    }

    pub(super) fn count_withheld_gold(&mut self, hundredths: u64) {
        self.report(|report| {
            let withheld = &mut report.hexes[Hex::Famine.index()].withheld_hundredths;
            *withheld = withheld.saturating_add(hundredths.try_into().unwrap_or(u32::MAX));
        });
    }
}
