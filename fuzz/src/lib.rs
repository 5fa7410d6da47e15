//! Feeds every parser with damaged input. None may panic, hang or take much memory.
//!
//! The fuzzer's bytes are edits to a valid input, which is then compressed, signed and given its
//! checksums again. So the damage gets past those, and no corpus has to be kept.

mod files;
mod texts;
mod wire;

/// Takes the fuzzer's bytes, and returns whether the parser accepted the edited input.
pub type Target = fn(&[u8]) -> bool;

/// Every target, with the name that `fuzz/run` knows it by.
pub const TARGETS: [(&str, Target); 10] = [
    ("replay", files::replay),
    ("report", files::report),
    ("manifest", files::manifest),
    ("packets", wire::packets),
    ("lobby", wire::lobby),
    ("invite", wire::invite),
    ("replay-text", texts::replay_text),
    ("maze", texts::maze),
    ("roster", texts::roster),
    ("profile", texts::profile),
];

/// Applies edits. Each is a two-byte offset, a byte with the counts to remove and insert, and the
/// bytes to insert.
fn edited(valid: &[u8], mut edits: &[u8]) -> Vec<u8> {
    let mut bytes = valid.to_vec();
    while let Some((&[low, high, sizes], rest)) = edits.split_first_chunk() {
        let at = usize::from(u16::from_le_bytes([low, high])) % (bytes.len() + 1);
        // Half of all edits overwrite, which keeps the length fields around them correct.
        let (inserted, overwrites) = (usize::from(sizes & 15).min(rest.len()), sizes < 128);
        let removed = if overwrites { inserted } else { usize::from(sizes >> 4 & 7) };
        bytes.splice(at..(at + removed).min(bytes.len()), rest[..inserted].iter().copied());
        edits = &rest[inserted..];
    }
    bytes
}

/// The first byte chooses which part is edited by the rest.
fn split_selector(input: &[u8]) -> (usize, &[u8]) {
    input.split_first().map_or((0, input), |(&first, rest)| (first.into(), rest))
}

#[cfg(test)]
mod tests {
    use gemlock_core::Rng;

    use super::*;

    #[test]
    fn each_target_accepts_its_valid_input_and_refuses_some_damage() {
        for (name, target) in TARGETS {
            let mut rng = Rng::new(1, 1);
            assert!((0..4).all(|part| target(&[part])), "{name}");
            let refused = (0..40).filter(|_| !target(&[(); 12].map(|()| rng.below(256) as u8)));
            assert!(refused.count() > 0, "{name}");
        }
    }
}
