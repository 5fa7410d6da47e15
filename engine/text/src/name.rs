//! Names as people see them, by Unicode's confusable detection (UTS #39).

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_security::skeleton;

/// The name without the spaces around it, and with its accents composed. Editors and keyboards
/// differ in how they store those, and a name must not.
pub fn normalize(name: &str) -> String {
    name.trim().nfc().collect()
}

/// The name without its invisible characters, and with one space for each gap.
pub fn visible(name: &str) -> String {
    let is_invisible =
        |character: char| skeleton(character.encode_utf8(&mut [0; 4])).next().is_none();
    let shown = name.replace(is_invisible, "");
    let words: Vec<_> = shown.split(is_gap).filter(|word| !word.is_empty()).collect();
    words.join(" ")
}

/// Whether the name shows as nothing, or as accents on nothing.
pub fn is_blank(name: &str) -> bool {
    visible(name).chars().all(|character| character == ' ' || is_combining_mark(character))
}

/// Whether one name could be taken for the other. Letter case makes no difference.
pub fn look_alike(one: &str, other: &str) -> bool {
    skeletons(one).into_iter().zip(skeletons(other)).any(|(one, other)| one == other)
}

/// Two names look alike if their first skeletons are equal, or their second ones. A capital `I` is both
/// like `i` and like `l`, so letter case is folded once before the shapes and once after.
pub fn skeletons(name: &str) -> [String; 2] {
    let plain = visible(&name.nfkc().collect::<String>());
    let shapes = |text: &str| skeleton(text).collect::<String>().to_lowercase();
    [shapes(&plain.to_lowercase()), shapes(&shapes(&plain))]
}

/// Besides white space, the symbols that are drawn as nothing: the empty braille cell, the annotation
/// and object marks, the hieroglyphic controls and blanks, and the null notehead.
fn is_gap(character: char) -> bool {
    character.is_whitespace()
        || matches!(
            character,
            '\u{2800}' | '\u{fff9}'..='\u{fffc}' | '\u{13430}'..='\u{13442}' | '\u{1d159}'
        )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_look_alike_through_invisibles_accents_scripts_widths_and_case() {
        for (one, other) in [
            ("Onyx", "Onyx\u{200b}"),
            ("Onyx", "O\u{ad}nyx\u{3164}\u{2800}\u{e0041}"),
            ("Onyx", "Оnух"),
            ("Onyx", "Ｏｎｙｘ"),
            ("Onyx", "𝐎𝐧𝐲𝐱"),
            ("Onyx", "0nyx"),
            ("Onyx", "ONYX"),
            ("Zoë", "Zoe\u{308}"),
            ("Opal", "OpaI"),
            ("IOLITE", "iolite"),
            ("AMBER", "АМВЕR"),
            ("Fire Opal", "Fire\u{a0} Opal"),
        ] {
            assert!(look_alike(one, other), "{one} {other}");
        }
        for (one, other) in [
            ("Zoë", "Zoe"),
            ("Eli", "Ell"),
            ("Onyx", "Onyx (2)"),
            ("玩家一", "玩家二"),
            ("🙂", "🙃"),
        ] {
            assert!(!look_alike(one, other), "{one} {other}");
        }
    }

    #[test]
    fn a_name_is_blank_unless_something_of_it_shows() {
        for name in ["", "\u{200b}", "\u{3164}\u{ffa0}", "\u{2800} \u{fe0f}", "\u{301}"] {
            assert!(is_blank(name), "{name:?}");
        }
        for name in ["_", "👩\u{200d}🚀", "ی\u{200c}"] {
            assert!(!is_blank(name), "{name:?}");
        }
    }
}
