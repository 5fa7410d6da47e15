//! For a game that draws its whole interface into the scene, so that one piece of code serves the
//! window, the viewer and still pictures. A [`Canvas`] notes what can be pointed at as it is drawn,
//! and the [`Hand`] turns the pointer into gestures on that.

mod effects;
mod hand;
mod sketch;
mod widgets;

use std::fmt::Display;

use gemlock_renderer::{Camera, Color, Rect, Scene, Shape, TextStyle, Vec2, vec2};

pub use self::effects::Heard;
pub use self::hand::{Gesture, Hand};
pub use self::sketch::{Sketch, Stroke};

/// What a screen is laid out in. It is scaled to fit, and the window's menu covers its top right.
pub const PAGE: Rect = Rect::new(0.0, 0.0, 1280.0, 720.0);

/// The colours of a game's panels.
#[derive(Clone, Copy, Debug)]
pub struct Palette {
    /// Behind everything.
    pub backdrop: Color,
    /// Of a panel.
    pub panel: Color,
    /// Of its border.
    pub edge: Color,
    /// Of most text.
    pub text: Color,
    /// Of text that matters less.
    pub muted: Color,
    /// Of headings and buttons.
    pub accent: Color,
}

/// One picture in the making. `A` is what pointing at something can mean.
pub struct Canvas<'a, A> {
    scene: &'a mut Scene,
    camera: Camera,
    hand: &'a mut Hand<A>,
    palette: Palette,
}

impl<'a, A: Copy + PartialEq> Canvas<'a, A> {
    /// Fills `area`, in pixels, with the backdrop, and fits the [`PAGE`] into it.
    pub fn new(scene: &'a mut Scene, area: Rect, palette: Palette, hand: &'a mut Hand<A>) -> Self {
        scene.layer(Camera::pixels(area)).draw(Shape::rect(area).fill(palette.backdrop));
        hand.begin();
        let page = Rect::around(area.center(), PAGE.size() * Camera::fit(PAGE, area).scale());
        Self {
            scene,
            camera: Camera::fit(PAGE, if area.size().min_element() < 1.0 { area } else { page }),
            hand,
            palette,
        }
    }

    /// A canvas that shows the rectangle `world` as large as fits into `place`, and nothing outside that.
    pub fn window(&mut self, world: Rect, place: Rect) -> Canvas<'_, A> {
        Canvas {
            camera: Camera::fit(world, self.pixels(place)),
            scene: self.scene,
            hand: self.hand,
            palette: self.palette,
        }
    }

    /// Says that all so far seldom changes, which saves a slow machine from drawing it again.
    pub fn settle(&mut self) {
        self.scene.settle();
    }

    /// Adds a shape.
    pub fn draw(&mut self, shape: Shape) {
        self.scene.layer(self.camera).draw(shape);
    }

    /// Adds a line of text, and returns its width.
    pub fn text(&mut self, text: impl Display, at: Vec2, style: TextStyle) -> f32 {
        self.scene.layer(self.camera).text(text, at, style)
    }

    /// Adds text in lines of at most `width`, and returns the height that they take.
    pub fn paragraph(&mut self, text: &str, at: Vec2, size: f32, width: f32) -> f32 {
        let (style, mut lines) = (self.muted(size), Vec::<String>::new());
        for word in text.split(' ') {
            match lines.last_mut().filter(|line| style.measure(&format!("{line} {word}")) <= width)
            {
                Some(line) => line.extend([" ", word]),
                None => lines.push(word.into()),
            }
        }
        for (row, line) in lines.iter().enumerate() {
            self.text(line, at + vec2(0.0, 1.35 * size * row as f32), style);
        }
        1.35 * size * lines.len() as f32
    }

    /// The style of most text.
    pub fn plain(&self, size: f32) -> TextStyle {
        TextStyle::new(size).color(self.palette.text)
    }

    /// The style of text that matters less.
    pub fn muted(&self, size: f32) -> TextStyle {
        TextStyle::new(size).color(self.palette.muted)
    }

    /// The style of a heading.
    pub fn heading(&self, size: f32) -> TextStyle {
        TextStyle::new(size).bold().color(self.palette.accent)
    }

    /// Notes what pointing at a rectangle means, over all earlier ones. Returns whether the pointer is on it.
    pub fn spot(&mut self, rect: Rect, act: Option<A>) -> bool {
        self.hand.note(self.pixels(rect), act)
    }

    /// Explains a rectangle while the pointer is on it. Of several lines, the first is the title.
    pub fn tip(&mut self, rect: Rect, text: impl FnOnce() -> String) {
        self.hand.explain(self.pixels(rect), text);
    }

    /// What is being dragged, and where it is.
    pub fn carried(&self) -> Option<(A, Vec2)> {
        self.hand.carried().map(|(act, at)| (act, self.camera.to_world(at)))
    }

    fn pixels(&self, rect: Rect) -> Rect {
        Rect { min: self.camera.to_pixel(rect.min), max: self.camera.to_pixel(rect.max) }
    }
}

/// Lists the fields of a desync over the picture. It serves [`View::mark`](crate::View::mark).
pub fn list_fields(scene: &mut Scene, fields: &[(&str, String)]) {
    let (style, bottom) =
        (TextStyle::new(15.0).bold().color(Color::hex(0xff3df0)), scene.bounds().max.y);
    for (row, (path, value)) in (1_u8..=6).zip(fields) {
        let (text, y) = (format!("{path} = {value}"), bottom - 22.0 * f32::from(row));
        scene.overlay().draw(
            Shape::rect(Rect::new(0.0, y, style.measure(&text) + 16.0, 22.0)).fill(Color::BLACK),
        );
        scene.overlay().text(text, vec2(8.0, y + 11.0), style);
    }
}
