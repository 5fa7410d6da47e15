//! How a board leaves the match, and what the other boards learn of it.

use gemlock_core::{Address, Seat};

use super::versus::bit;
use super::{CommandResult, StepContext, require};
use crate::state::{Message, MessageKind, Phase};
use crate::{Happening, Mode, Refusal};

impl StepContext<'_, '_> {
    /// Refused for the last player standing, who must finish the wave: if that board fell too, the
    /// scores would decide the match.
    pub(super) fn surrender(&mut self) -> CommandResult {
        let is_last = self.game.revision() >= 2
            && self.game.mode() == Mode::Versus
            && self.board.versus.living == bit(self.seat);
        require(!is_last, Refusal::LastStanding)?;
        self.board.player.surrendered = true.into();
        self.fall();
        Ok(())
    }

    pub(super) fn fall(&mut self) {
        if self.board.phase() == Phase::Wave {
            self.score_wave(0, 100);
        }
        self.board.player.lives = 0;
        self.board.player.phase = Phase::Fallen.into();
        self.board.projectiles.clear();
        if self.game.revision() >= 2 {
            self.board.player.fell_at = self.now + 1;
            let gave_up = self.board.player.surrendered.get();
            let kind = if gave_up { MessageKind::Surrendered } else { MessageKind::Fell };
            self.step.send(Address::Everyone, Message::of(kind));
        } else {
            self.send_to_arena(Message::of(MessageKind::Fell));
        }
        self.emit(Happening::Fell);
    }

    pub(super) fn on_rival_fell(&mut self, rival: Seat) {
        self.board.versus.living &= !bit(rival);
    }
}
