use gemlock_core::ruleset::{Every, Int, List};

use super::{Amount, ByWave, Interval, Percent, Seconds, WaveNumber, tables};
use crate::{Hex, SendKind};

tables! {
    /// The economy of attacks.
    VersusRules {
        essence_per_round: Amount,
        kept_essence: Option<Amount>,
        fast_clear_essence: Amount,
        investment_essence: Amount,
        investment_gold: List<Amount, 0, 50>,
        ring_waves: WaveNumber,
        health_percent: Option<ByWave<Int<1, 100_000>>>,
        pressure_from_wave: WaveNumber,
        pressure_percent: Int<0, 1000>,
        sends: Every<SendKind, SendRules>,
        hexes: Every<Hex, HexRules>,
        dispel: Option<DispelRules>,
    }

    /// The answer to a hex.
    DispelRules {
        essence: Amount,
        shield_s: Seconds,
        cooldown_s: Interval,
    }

    /// One send.
    SendRules {
        creep: String,
        essence: Amount,
        income: Amount,
        leak_bounty_percent: Percent,
        from_wave: WaveNumber,
        per_wave: Int<0, 20>,
    }

    /// One hex.
    HexRules {
        essence: Amount,
        strength: Int<1, 200>,
        seconds: Interval,
        cooldown_s: Seconds,
        cap_s: Seconds,
        from_wave: WaveNumber,
    }
}
