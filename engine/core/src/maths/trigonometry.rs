//! Sine and arctangent in integers. Angles are in steps of 1/65,536 degree.
//!
//! They are implemented here because stored replays depend on every bit of their results. Each folds
//! its argument into the first eighth of a turn, so it is exactly symmetric, and sums a Taylor series
//! there.

pub(super) const EIGHTH_TURN: i64 = 45 << 16;
pub(super) const QUARTER_TURN: i64 = 2 * EIGHTH_TURN;
pub(super) const HALF_TURN: i64 = 4 * EIGHTH_TURN;
pub(super) const TURN: i64 = 8 * EIGHTH_TURN;

/// The series are summed with this many binary places.
const PLACES: u32 = 30;
const ONE: i64 = 1 << PLACES;
/// π/4, with [`PLACES`] binary places.
const EIGHTH_TURN_RADIANS: i64 = 843_314_857;
/// The tangent of a sixteenth of a turn, with [`PLACES`] binary places.
const TAN_SIXTEENTH_TURN: i64 = 444_758_426;

/// The sine, in steps of 1/65,536 and rounded to the nearest.
pub(super) fn sin(angle: i64) -> i32 {
    let within_turn = angle.rem_euclid(TURN);
    let within_half = within_turn % HALF_TURN;
    let within_quarter = within_half.min(HALF_TURN - within_half);
    let radians = |angle| angle * EIGHTH_TURN_RADIANS / EIGHTH_TURN;
    let size = if within_quarter <= EIGHTH_TURN {
        let x = radians(within_quarter);
        (x * series(x, [2 * 3, 4 * 5, 6 * 7, 8 * 9])) >> PLACES
    } else {
        series(radians(QUARTER_TURN - within_quarter), [2, 3 * 4, 5 * 6, 7 * 8])
    };
    let size = ((size + (ONE >> 17)) >> (PLACES - 16)) as i32;
    if within_turn < HALF_TURN { size } else { -size }
}

/// 1 - x²/a × (1 - x²/b × (…)), for the divisors a, b and so on.
fn series(x: i64, divisors: [i64; 4]) -> i64 {
    let square = (x * x) >> PLACES;
    divisors.iter().rev().fold(ONE, |rest, divisor| ONE - ((square * rest) >> PLACES) / divisor)
}

/// The direction of the point (`x`, `y`), rounded to the nearest step.
pub(super) fn atan2(y: i32, x: i32) -> i64 {
    let (across, down) = (i64::from(x).abs(), i64::from(y).abs());
    let within_quarter = match down <= across {
        true => atan(down, across.max(1)),
        false => QUARTER_TURN - atan(across, down),
    };
    let within_half = if x < 0 { HALF_TURN - within_quarter } else { within_quarter };
    if y < 0 { -within_half } else { within_half }
}

/// The arctangent of `rise / run`, which is from 0 to 1. The series converges slowly near 1, so
/// steep angles are measured back from the diagonal.
fn atan(rise: i64, run: i64) -> i64 {
    match rise << PLACES <= run * TAN_SIXTEENTH_TURN {
        true => atan_series((rise << PLACES) / run),
        false => EIGHTH_TURN - atan_series(((run - rise) << PLACES) / (run + rise)),
    }
}

fn atan_series(x: i64) -> i64 {
    let square = (x * x) >> PLACES;
    let sum = (0..9).rev().fold(0, |rest, term| ONE / (2 * term + 1) - ((square * rest) >> PLACES));
    (((x * sum) >> PLACES) * EIGHTH_TURN + EIGHTH_TURN_RADIANS / 2) / EIGHTH_TURN_RADIANS
}
