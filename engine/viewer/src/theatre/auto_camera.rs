//! The automatic camera, which follows the player in most danger.

use gemlock_core::{Frame, Game, Seat};

use super::ReplayPlayer;
use crate::{Commentator, Focus, Role};

/// The camera stays on a focus for at least this long.
const MIN_HOLD_S: f64 = 4.0;
/// While every seat's danger is below this, the camera shows all.
const MIN_DANGER: f32 = 0.15;
/// Another seat's danger must be this many times that of the seat in focus to take the camera.
const HYSTERESIS: f32 = 1.4;
/// How long before a loss the camera goes to the seat that will suffer it.
const LOOKAHEAD_S: u32 = 5;

pub(super) struct AutoCamera {
    focus: Focus,
    /// The time of the last change of focus, in seconds.
    cut_at: f64,
}

impl AutoCamera {
    pub(super) fn new(focus: Focus) -> Self {
        Self { focus, cut_at: f64::NEG_INFINITY }
    }

    pub(super) fn focus(&self) -> Focus {
        self.focus
    }

    /// Lets the next update change the focus at once, as it should after a seek.
    pub(super) fn allow_cut(&mut self) {
        self.cut_at = f64::NEG_INFINITY;
    }

    /// Takes each seat's danger, and returns the new focus if it changes.
    pub(super) fn update(&mut self, dangers: &[f32], time: f64) -> Option<Focus> {
        let weight = |(seat, danger): (Seat, &f32)| {
            (seat, danger * if self.focus == Focus::Seat(seat) { HYSTERESIS } else { 1.0 })
        };
        let weights = Seat::all(dangers.len()).zip(dangers).map(weight);
        let (worst, danger) = weights.max_by(|a, b| a.1.total_cmp(&b.1))?;
        let focus = if danger >= MIN_DANGER || dangers.len() == 1 {
            Focus::Seat(worst)
        } else {
            Focus::All
        };
        (focus != self.focus && time >= self.cut_at + MIN_HOLD_S).then(|| {
            self.focus = focus;
            self.cut_at = time;
            focus
        })
    }
}

/// Each seat's danger now: what the game reports, plus 1 around a loss.
pub(super) fn dangers<C: Commentator>(player: &ReplayPlayer<C>) -> Vec<f32> {
    let (world, rate) = (player.seekable().world(), C::Game::TICK_RATE);
    let near = Frame(world.frame() - Frame(rate))..=world.frame() + LOOKAHEAD_S * rate;
    let losses = player.summary().during(near).iter().filter(|it| it.kind.role == Role::Loss);
    let danger = |seat| {
        let will_lose = losses.clone().any(|loss| loss.seat == Some(seat));
        C::danger(world, seat) + f32::from(will_lose)
    };
    Seat::all(world.players()).map(danger).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_follows_the_danger_and_does_not_flicker() {
        let mut camera = AutoCamera::new(Focus::All);
        let moments = [
            (0.0, [0.1, 0.0]),
            (1.0, [0.2, 0.5]),
            (2.0, [2.0, 0.5]),
            (6.0, [0.6, 0.5]),
            (7.0, [0.8, 0.5]),
            (12.0, [0.0, 0.1]),
        ];
        let [zero, one] = [0, 1].map(|seat| Some(Focus::Seat(Seat(seat))));
        assert_eq!(
            moments.map(|(time, dangers)| camera.update(&dangers, time)),
            [None, one, None, None, zero, Some(Focus::All)]
        );
    }
}
