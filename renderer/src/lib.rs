//! Draws anti-aliased shapes, sprites and text with wgpu, into a window or a PNG. It knows no game.
//!
//! 1. Make a [`Scene`], or [`reset`](Scene::reset) the last frame's. This needs no GPU.
//! 2. Open a [`Layer`] for each [`Camera`], and add [`Shape`]s, [`Sprite`]s and text, back to front.
//! 3. Hand the scene to [`Renderer::draw`] for a texture of your own, or to
//!    [`Offscreen::capture`] for an [`Image`].
//!
//! ```
//! use gemlock_renderer::{Align, Camera, Color, Cut, Offscreen, Rect, Scene, Shape, TextStyle, vec2};
//!
//! let mut scene = Scene::new(320, 240, Color::hex(0x10141c));
//!
//! let cells = Rect::new(0.0, 0.0, 8.0, 8.0);
//! let mut board = scene.layer(Camera::fit(cells, Rect::new(0.0, 30.0, 320.0, 210.0)));
//! board.draw(Shape::chequer(cells, 1.0, Color::hex(0x1c2430)).fill(Color::hex(0x222c3a)));
//! board.draw(Shape::gem(vec2(3.5, 4.5), 0.9, 8, Cut::Brilliant).fill(Color::hex(0xe0284a)));
//!
//! let title = TextStyle::new(16.0).bold().align(Align::Center);
//! scene.overlay().text(format_args!("Score {}", 12), vec2(160.0, 15.0), title);
//!
//! let png = Offscreen::new()?.capture(&scene)?.to_png()?;
//! assert!(png.starts_with(b"\x89PNG"));
//! # Ok::<(), gemlock_renderer::Error>(())
//! ```
//!
//! # Conventions
//!
//! `x` runs right and `y` down; the first pixel covers 0 to 1. Angles are radians, clockwise.
//! Every length given to a layer is in its camera's units, and [`Layer::pixel`] is one pixel in
//! those. Colours are sRGB and are blended in linear light, premultiplied.
//!
//! # Cost and limits
//!
//! Each shape, sprite or glyph is one instance of one pipeline, and a layer is at most one draw call.
//! Everything stays within WebGL2's limits. A scene holds up to [`MAX_INSTANCES`], a capture is up
//! to [`MAX_CAPTURE_SIDE`] pixels a side, and glyphs are cached in a fixed 4 MiB atlas.
//!
//! Text is one line, left to right, without kerning. It is set in Ubuntu (Ubuntu Font Licence 1.0),
//! with symbols from Hack (MIT and Bitstream Vera licences), both embedded from the
//! `epaint_default_fonts` crate. They cover Latin, Greek and Cyrillic; other characters show as `□`.

mod atlas;
mod bloom;
mod camera;
mod color;
mod error;
mod font;
mod gpu;
mod image;
mod instance;
mod offscreen;
mod pipeline;
mod post_process;
mod rect;
mod renderer;
mod scene;
mod shape;
mod sprite;
mod sprite_atlas;
mod static_cache;
mod text;

pub use camera::Camera;
pub use color::Color;
pub use error::{Error, catch_device_errors};
pub use glam::{Vec2, vec2};
pub use gpu::{Gpu, open_gpu};
pub use image::Image;
pub use offscreen::{MAX_CAPTURE_SIDE, Offscreen};
pub use rect::Rect;
pub use renderer::{DrawStats, Renderer};
pub use scene::{Layer, MAX_INSTANCES, Scene};
pub use shape::{Cut, Shape};
pub use sprite::{MAX_SPRITE_SIDE, Sprite};
pub use text::{Align, TextStyle};
/// The version of wgpu whose types [`Renderer`] takes.
pub use wgpu;
