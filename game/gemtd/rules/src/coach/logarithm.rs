//! Logarithms and powers to the base 2, in integers.

/// The result of [`power`] for an exponent of 0.
pub(super) const ONE: u64 = 1 << 30;

/// ln 2, in units of 1/[`ONE`].
const LN_2: u64 = 744_261_118;

/// The logarithm of a ratio, in thousandths. A term of 0 counts as 1.
pub(super) fn log_ratio(numerator: u64, denominator: u64) -> i32 {
    log(numerator.max(1)) - log(denominator.max(1))
}

fn log(number: u64) -> i32 {
    let mut mantissa = ((u128::from(number) * u128::from(ONE)) >> number.ilog2()) as u64;
    let mut fraction = 0;
    // Squaring doubles the logarithm, which shifts its next bit in front of the point.
    for _ in 0..16 {
        mantissa = mantissa * mantissa / ONE;
        let bit = mantissa / (2 * ONE);
        mantissa >>= bit;
        fraction = fraction << 1 | bit as u32;
    }
    (number.ilog2() * 1000 + ((fraction * 1000 + (1 << 15)) >> 16)) as i32
}

/// 2 to the power of minus `thousandths`, in units of 1/[`ONE`].
pub(super) fn power(thousandths: u64) -> u64 {
    let exponent = thousandths % 1000 * LN_2 / 1000;
    let series = (1..=8).rev().fold(ONE, |rest, term| ONE - exponent * rest / ONE / term);
    series >> (thousandths / 1000).min(63)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn logarithms_and_powers_are_right_to_a_thousandth() {
        let ratios = [(8, 1), (1, 8), (10, 1), (3, 2), (0, 0), (u64::MAX, 1)];
        assert_eq!(ratios.map(|(a, b)| log_ratio(a, b)), [3000, -3000, 3322, 585, 0, 64_000]);
        let powers = [0, 500, 999, 3322, u64::MAX].map(|it| power(it) * 10_000 / ONE);
        assert_eq!(powers, [10_000, 7071, 5003, 999, 0]);
    }
}
