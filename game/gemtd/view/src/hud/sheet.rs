//! A rectangle to write on, with its own origin and unit.

use std::fmt::Display;

use gemlock_renderer::{Align, Camera, Color, Layer, Rect, Scene, Shape, TextStyle, Vec2, vec2};

use crate::palette;

/// The margin of a panel.
pub(super) const PAD: f32 = 14.0;

pub(super) fn plain(size: f32, color: Color) -> TextStyle {
    TextStyle::new(size).color(color)
}

pub(super) fn bold(size: f32, color: Color) -> TextStyle {
    plain(size, color).bold()
}

pub(super) struct Sheet<'a> {
    pub(super) layer: Layer<'a>,
    pub(super) size: Vec2,
}

impl<'a> Sheet<'a> {
    /// A sheet over `place`, at `unit` pixels a unit. It is clipped to `area`, not to its place, so
    /// that all sheets share a draw call.
    pub(super) fn new(scene: &'a mut Scene, area: Rect, place: Rect, unit: f32) -> Self {
        let camera = Camera::new((area.center() - place.min) / unit, unit, area);
        Self { layer: scene.layer(camera), size: place.size() / unit }
    }

    pub(super) fn whole(&self) -> Rect {
        Rect { min: Vec2::ZERO, max: self.size }
    }

    /// Where a panel's right margin begins.
    pub(super) fn right(&self) -> f32 {
        self.size.x - PAD
    }

    /// The width between a panel's margins.
    pub(super) fn width(&self) -> f32 {
        self.size.x - 2.0 * PAD
    }

    pub(super) fn card(&mut self) {
        let card = Shape::rect(self.whole()).rounded(6.0).outline(1.0, palette::EDGE);
        self.layer.draw(card.fill(palette::CARD).gradient(palette::CARD_LOW));
    }

    /// Writes from `x` on, and returns where the text ends.
    pub(super) fn text(&mut self, text: impl Display, x: f32, y: f32, style: TextStyle) -> f32 {
        x + self.layer.text(text, vec2(x, y), style)
    }

    /// Writes up to `x`, and returns where the text starts.
    pub(super) fn text_to(&mut self, text: impl Display, x: f32, y: f32, style: TextStyle) -> f32 {
        x - self.layer.text(text, vec2(x, y), style.align(Align::Right))
    }

    /// A section's title, with a rule to the margin.
    pub(super) fn heading(&mut self, text: impl Display, y: f32) {
        let end = self.text(text, PAD, y, bold(11.0, palette::MUTED).max_width(self.width())) + 8.0;
        self.layer
            .draw(Shape::rect(Rect::new(end, y, self.right() - end, 1.0)).fill(palette::EDGE));
    }

    /// A label on the left and its value on the right.
    pub(super) fn row(&mut self, label: impl Display, value: impl Display, y: f32, color: Color) {
        let style = bold(13.0, color).max_width(self.width() * 0.6);
        let start = self.text_to(value, self.right(), y, style);
        self.text(label, PAD, y, plain(13.0, palette::MUTED).max_width(start - PAD - 6.0));
    }

    pub(super) fn bar(&mut self, bar: Rect, share: f32, color: Color) {
        let Vec2 { x: width, y: height } = bar.size();
        let filled = Rect::new(bar.min.x, bar.min.y, width * share.clamp(0.0, 1.0), height);
        self.layer.draw(Shape::rect(bar).rounded(height / 2.0).fill(palette::OUTLINE));
        self.layer.draw(Shape::rect(filled).rounded(height / 2.0).fill(color));
    }

    /// The width of a [`chip`](Self::chip).
    pub(super) fn chip_width(text: &str) -> f32 {
        bold(11.0, palette::TEXT).measure(text) + 12.0
    }

    /// A word on a tinted lozenge that starts at `x`.
    pub(super) fn chip(&mut self, text: &str, x: f32, y: f32, color: Color) {
        let chip = Shape::rect(Rect::new(x, y - 8.5, Self::chip_width(text), 17.0)).rounded(5.0);
        self.layer.draw(chip.fill(palette::CARD_LOW.mix(color, 0.2)));
        self.text(text, x + 6.0, y, bold(11.0, color));
    }

    /// Fills up to `lines` lines of a panel with chips, and returns how many there were.
    pub(super) fn chips(
        &mut self,
        chips: impl Iterator<Item = (String, Color)>,
        y: f32,
        lines: u8,
    ) -> usize {
        let (mut x, mut line, mut count) = (PAD, 0, 0);
        for (text, color) in chips {
            let width = Self::chip_width(&text);
            if x + width > self.right() {
                (x, line) = (PAD, line + 1);
            }
            if line == lines {
                break;
            }
            self.chip(&text, x, y + f32::from(line) * 20.0, color);
            (x, count) = (x + width + 4.0, count + 1);
        }
        count
    }
}
