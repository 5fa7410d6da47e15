//! The embedded fonts: which glyph a character gets, and how wide it is.

use std::collections::HashMap;
use std::iter;
use std::sync::LazyLock;

use swash::FontRef;
use swash::text::{Category, Codepoint};

/// The height of a capital letter, in ems.
pub(crate) const CAP_HEIGHT: f32 = 0.693;

pub(crate) static FONTS: LazyLock<Fonts> = LazyLock::new(Fonts::load);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Glyph {
    pub(crate) face: u8,
    pub(crate) id: u16,
    /// In ems.
    pub(crate) advance: f32,
    pub(crate) blank: bool,
}

pub(crate) struct Fonts {
    /// In order of preference.
    pub(crate) faces: [FontRef<'static>; 2],
    glyphs: HashMap<char, Glyph>,
}

impl Fonts {
    fn load() -> Self {
        let faces = [epaint_default_fonts::UBUNTU_LIGHT, epaint_default_fonts::HACK_REGULAR]
            .map(|data| FontRef::from_index(data, 0).expect("the embedded fonts are valid"));
        let mut glyphs = HashMap::new();
        for (face, font) in (0..).zip(faces) {
            let metrics = font.glyph_metrics(&[]).scale(1.0);
            font.charmap().enumerate(|code, id| {
                if let Some(letter) = char::from_u32(code).filter(|_| id != 0) {
                    let (advance, blank) = (metrics.advance_width(id), letter.is_whitespace());
                    glyphs.entry(letter).or_insert(Glyph { face, id, advance, blank });
                }
            });
        }
        Self { faces, glyphs }
    }

    pub(crate) fn glyph(&self, letter: char) -> Glyph {
        *self.glyphs.get(&letter).unwrap_or_else(|| &self.glyphs[&'□'])
    }

    /// The glyphs of `text` on one line. Any white space is a space, an accent joins its letter
    /// where Unicode has the pair, and what has no width of its own is left out.
    pub(crate) fn line(&self, text: &str) -> impl Iterator<Item = Glyph> {
        let mut letters = text.chars().peekable();
        let composed = iter::from_fn(move || {
            let mut letter = letters.next()?;
            while let Some(accent) = letters.next_if(|&next| is_accent(next)) {
                letter = <char as Codepoint>::compose(letter, accent).unwrap_or(letter);
            }
            Some(if letter.is_whitespace() { ' ' } else { letter })
        });
        composed.filter(|&letter| !is_invisible(letter)).map(|letter| self.glyph(letter))
    }
}

fn is_accent(letter: char) -> bool {
    !letter.is_ascii() && letter.category() == Category::NonspacingMark
}

fn is_invisible(letter: char) -> bool {
    letter.is_control()
        || is_accent(letter)
        || (!letter.is_ascii() && letter.category() == Category::Format)
}
