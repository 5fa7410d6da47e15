//! The program that cargo-fuzz drives. `PARSER` names the target; `fuzz/run` sets it.

#![no_main]

use std::sync::LazyLock;

static TARGET: LazyLock<gemlock_fuzz::Target> = LazyLock::new(|| {
    let name = std::env::var("PARSER").expect("PARSER names a target");
    gemlock_fuzz::TARGETS.iter().find(|(known, _)| *known == name).expect("it is a target").1
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    TARGET(input);
});
