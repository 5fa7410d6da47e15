//! Panels, buttons and meters.

use std::fmt::Display;

use gemlock_renderer::{Align, Color, Rect, Shape, TextStyle, Vec2, vec2};

use super::{Canvas, PAGE, Palette};

impl<A: Copy + PartialEq> Canvas<'_, A> {
    /// Adds a panel, which hides what is under it from the pointer.
    pub fn panel(&mut self, rect: Rect) {
        let Palette { panel, edge, .. } = self.palette;
        self.draw(
            Shape::rect(rect)
                .rounded(10.0)
                .fill(panel.lighten(0.03))
                .gradient(panel.darken(0.15))
                .outline(1.5, edge),
        );
        self.spot(rect, None);
    }

    /// Darkens all that is drawn, and adds a panel in the middle. A click beside it means `outside`.
    pub fn dialog(&mut self, size: Vec2, outside: Option<A>) -> Rect {
        self.draw(Shape::rect(PAGE).fill(Color::BLACK.alpha(0.78)));
        self.spot(PAGE, outside);
        let rect = Rect::around(PAGE.center(), size);
        self.panel(rect);
        rect
    }

    /// Adds a bar that is filled by `share`, from 0 to 1.
    pub fn meter(&mut self, rect: Rect, share: f32, color: Color) {
        let (round, full) = (rect.size().y / 2.0, rect.size() * vec2(share.clamp(0.0, 1.0), 1.0));
        self.draw(Shape::rect(rect).rounded(round).fill(self.palette.backdrop.darken(0.4)));
        self.draw(
            Shape::rect(Rect { max: rect.min + full, ..rect })
                .rounded(round)
                .fill(color.lighten(0.15))
                .gradient(color.darken(0.2)),
        );
    }

    /// Adds a button. One that is `refused` is dull, and its tip says why.
    pub fn button(
        &mut self,
        rect: Rect,
        label: impl Display,
        act: A,
        refused: Option<&dyn Display>,
    ) {
        let Palette { accent, panel, backdrop, muted, .. } = self.palette;
        let light = if self.spot(rect, Some(act)) { 0.2 } else { 0.0 };
        let (fill, ink) = if refused.is_some() {
            (panel.lighten(0.1), muted)
        } else {
            (accent.lighten(light), backdrop)
        };
        self.draw(Shape::rect(rect).rounded(7.0).fill(fill).gradient(fill.darken(0.2)));
        let style = TextStyle::new((0.48 * rect.size().y).min(19.0)).bold().color(ink);
        self.text(label, rect.center(), style.align(Align::Center).max_width(rect.size().x - 8.0));
        refused.inspect(|why| self.tip(rect, || why.to_string()));
    }

    /// Adds one of a row of buttons that lead to screens.
    pub fn tab(&mut self, rect: Rect, label: impl Display, act: A, is_open: bool) {
        let Palette { accent, panel, backdrop, text, .. } = self.palette;
        let closed = panel.lighten(if self.spot(rect, Some(act)) { 0.2 } else { 0.08 });
        let (fill, ink) = if is_open { (accent, backdrop) } else { (closed, text) };
        self.draw(Shape::rect(rect).rounded(7.0).fill(fill));
        self.text(
            label,
            rect.center(),
            TextStyle::new(16.0).bold().color(ink).align(Align::Center),
        );
    }

    /// Adds a message at the bottom of the page.
    pub fn toast(&mut self, text: impl Display, color: Color) {
        let (text, style) = (text.to_string(), self.plain(18.0).bold().align(Align::Center));
        let rect = Rect::around(
            vec2(PAGE.center().x, PAGE.max.y - 44.0),
            vec2(style.measure(&text) + 36.0, 40.0),
        );
        self.draw(Shape::rect(rect).rounded(20.0).fill(color.darken(0.55)).outline(1.5, color));
        self.text(text, rect.center(), style);
    }
}
