//! How far a peer may run ahead of the inputs that it has.

use crate::{Game, MAIL_DELAY};

/// The prediction window as a time. It rides out a burst of loss on a link with a round trip of
/// 300 ms. A longer one would let a modified client see further ahead before it commits its inputs.
const WINDOW_MS: u32 = 800;
/// A very slow game still needs a few frames, for the ticks that sending and receiving take.
const MIN_WINDOW: u32 = 8;

/// The longest [`prediction_window`] of any game. ggrs panics from 64 frames on.
pub const MAX_PREDICTION_WINDOW: u32 = 60;

/// The most frames that a peer may simulate beyond the last confirmed one: 0.8 s of the game, from 8
/// to [`MAX_PREDICTION_WINDOW`] frames. In a game that has mail it stays below [`MAIL_DELAY`].
pub const fn prediction_window<G: Game>() -> u32 {
    window_for(G::TICK_RATE, G::MESSAGES_PER_STEP > 0)
}

const fn window_for(tick_rate: u32, has_mail: bool) -> u32 {
    let longest = if has_mail { MAIL_DELAY - 1 } else { MAX_PREDICTION_WINDOW };
    match tick_rate.saturating_mul(WINDOW_MS) / 1000 {
        ..MIN_WINDOW => MIN_WINDOW,
        frames if frames > longest => longest,
        frames => frames,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_window_is_a_time_within_the_bounds_of_ggrs_and_of_the_mail() {
        let rates = [1, 20, 30, 60, 240];
        assert_eq!(rates.map(|rate| window_for(rate, false)), [8, 16, 24, 48, 60]);
        assert_eq!(rates.map(|rate| window_for(rate, true)), [8, 16, 24, 29, 29]);
    }
}
