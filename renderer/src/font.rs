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
    /// The advance width, in ems.
    pub(crate) advance: f32,
    pub(crate) blank: bool,
}

pub(crate) struct Fonts {
    /// The fonts, in order of preference.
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
                if let Some(character) = char::from_u32(code).filter(|_| id != 0) {
                    let advance = metrics.advance_width(id);
                    let blank = character.is_whitespace();
                    glyphs.entry(character).or_insert(Glyph { face, id, advance, blank });
                }
            });
        }
        Self { faces, glyphs }
    }

    pub(crate) fn glyph(&self, character: char) -> Glyph {
        *self.glyphs.get(&character).unwrap_or_else(|| &self.glyphs[&'□'])
    }

    /// The glyphs of `text` on one line. Any white space is a space, a combining accent is composed
    /// with its base character where Unicode has the pair, and what has no width of its own is left
    /// out.
    pub(crate) fn line(&self, text: &str) -> impl Iterator<Item = Glyph> {
        let mut characters = text.chars().peekable();
        let composed = iter::from_fn(move || {
            let mut character = characters.next()?;
            while let Some(accent) = characters.next_if(|&next| is_accent(next)) {
                character = <char as Codepoint>::compose(character, accent).unwrap_or(character);
            }
            Some(if character.is_whitespace() { ' ' } else { character })
        });
        composed
            .filter(|&character| !is_invisible(character))
            .map(|character| self.glyph(character))
    }
}

fn is_accent(character: char) -> bool {
    !character.is_ascii() && character.category() == Category::NonspacingMark
}

fn is_invisible(character: char) -> bool {
    character.is_control()
        || is_accent(character)
        || (!character.is_ascii() && character.category() == Category::Format)
}
