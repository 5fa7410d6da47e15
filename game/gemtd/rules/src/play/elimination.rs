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
            && self.game.mode().is_versus()
            && self.board.versus.living == self.side();
        require(!is_last, Refusal::LastStanding)?;
        self.board.player.surrendered = true.into();
        if self.game.mode() == Mode::Teams {
            self.step.send(Address::Everyone, Message::of(MessageKind::Conceded));
            self.on_conceded(self.seat);
        } else {
            self.fall();
        }
        Ok(())
    }

    /// A team falls once all of its players have given up. Until then their boards play on, so that
    /// nobody helps their team by leaving.
    pub(super) fn on_conceded(&mut self, seat: Seat) {
        self.board.versus.conceded |= u32::from(bit(seat) & self.side());
        if self.has_team_conceded() {
            self.fall();
        }
    }

    fn has_team_conceded(&self) -> bool {
        self.board.versus.conceded == u32::from(self.side())
    }

    pub(super) fn tell_allies_of_leaks(&mut self, lives: u32) {
        if lives > 0 && self.game.mode() == Mode::Teams {
            let message = Message { amount: lives, ..Message::of(MessageKind::Leaked) };
            self.step.send(Address::Everyone, message);
        }
    }

    /// Takes the lives that a board has lost, if it is an ally's.
    pub(super) fn share_leak(&mut self, from: Seat, lives: u32) {
        if bit(from) & self.side() != 0 {
            self.board.player.lives = self.board.player.lives.saturating_sub(lives);
            self.emit(Happening::AllyLeaked { ally: from, lives });
            if self.board.player.lives == 0 {
                self.fall();
            }
        }
    }

    /// A bit for this seat and for each of its teammates.
    fn side(&self) -> u8 {
        self.game.side_of(self.seat).map(bit).sum()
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
            let gave_up = match self.game.mode() {
                Mode::Teams => self.has_team_conceded(),
                _ => self.board.player.surrendered.get(),
            };
            let kind = if gave_up { MessageKind::Surrendered } else { MessageKind::Fell };
            self.step.send(Address::Everyone, Message::of(kind));
        } else {
            self.send_to_arena(Message::of(MessageKind::Fell));
        }
        self.emit(Happening::Fell);
    }

    /// A team falls as one.
    pub(super) fn on_rival_fell(&mut self, rival: Seat) {
        self.board.versus.living &= !self.game.side_of(rival).map(bit).sum::<u8>();
    }
}
