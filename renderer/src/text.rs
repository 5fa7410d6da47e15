//! Text styles, and the layout of one line.

use glam::{Vec2, vec2};

use crate::Color;
use crate::font::{CAP_HEIGHT, FONTS, Glyph};

/// Which part of a line is at the position given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Align {
    /// The start.
    #[default]
    Left,
    /// The middle.
    Center,
    /// The end.
    Right,
}

/// How [`Layer::text`](crate::Layer::text) draws a line. White and left-aligned by default.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct TextStyle {
    pub(crate) size: f32,
    pub(crate) color: Color,
    pub(crate) halo: Option<Color>,
    pub(crate) bold: bool,
    align: Align,
    max_width: f32,
}

/// The room that bold strokes take beyond a glyph's own advance, in ems.
const BOLD_SPACING: f32 = 0.045;

impl TextStyle {
    /// Text whose em is `size` high. Capitals are about 0.7 of that.
    pub const fn new(size: f32) -> Self {
        let (color, align) = (Color::WHITE, Align::Left);
        Self { size, color, halo: None, bold: false, align, max_width: f32::INFINITY }
    }

    /// Sets the colour.
    pub const fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Thickens the strokes.
    pub const fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    /// Outlines the glyphs with `color`, to keep them legible over a busy background.
    pub const fn halo(self, color: Color) -> Self {
        Self { halo: Some(color), ..self }
    }

    /// Sets the alignment.
    pub const fn align(self, align: Align) -> Self {
        Self { align, ..self }
    }

    /// Truncates a longer line to `width`, ending it with an ellipsis.
    pub const fn max_width(self, width: f32) -> Self {
        Self { max_width: width, ..self }
    }

    /// The width that `text` takes in this style, after any truncation.
    pub fn measure(self, text: &str) -> f32 {
        self.layout(text, &mut Vec::new())
    }

    pub(crate) fn advance(self, glyph: Glyph) -> f32 {
        (glyph.advance + if self.bold { BOLD_SPACING } else { 0.0 }) * self.size
    }

    /// Where the baseline of a line `width` wide starts, from the position that it is drawn at.
    pub(crate) fn origin(self, width: f32) -> Vec2 {
        let before = match self.align {
            Align::Left => 0.0,
            Align::Center => width / 2.0,
            Align::Right => width,
        };
        vec2(-before, self.size * CAP_HEIGHT / 2.0)
    }

    /// Fills `line` with the glyphs to draw, and returns their width.
    pub(crate) fn layout(self, text: &str, line: &mut Vec<Glyph>) -> f32 {
        line.clear();
        if !(self.size.is_normal() && self.size > 0.0) {
            return 0.0;
        }
        let ellipsis = FONTS.glyph('…');
        let mut width = 0.0;
        // Where to truncate: the most glyphs that leave room for an ellipsis, and their width with
        // it.
        let mut cut =
            (self.advance(ellipsis) <= self.max_width).then(|| (0, self.advance(ellipsis)));
        for glyph in FONTS.line(text) {
            width += self.advance(glyph);
            if width > self.max_width {
                let (kept, width) = cut.unwrap_or_default();
                line.truncate(kept);
                line.extend(cut.map(|_| ellipsis));
                return width;
            }
            line.push(glyph);
            if !glyph.blank && width + self.advance(ellipsis) <= self.max_width {
                cut = Some((line.len(), width + self.advance(ellipsis)));
            }
        }
        width
    }
}
