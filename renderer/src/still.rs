//! The part of a scene that stands still, kept as a picture between frames.

use bytemuck::bytes_of;
use glam::Vec2;

use crate::atlas::GlyphKey;
use crate::filter::Canvas;
use crate::instance::Instance;
use crate::{Color, Rect, Scene};

/// A picture, and all that it was drawn from.
pub(crate) struct Still {
    pub(crate) canvas: Canvas,
    setting: Option<Setting>,
    instances: Vec<Instance>,
}

/// What changes the whole picture if it changes.
#[derive(PartialEq)]
struct Setting {
    background: Color,
    light: Vec2,
    /// Each clip, and the first instance under it.
    clips: Vec<(Rect, u32)>,
    /// An instance tells only a letter's place in the atlas, which another may have taken.
    glyphs: Vec<GlyphKey>,
}

impl Still {
    pub(crate) fn new(canvas: Canvas) -> Self {
        Self { canvas, setting: None, instances: Vec::new() }
    }

    /// Takes on a scene's still instances, with their letters placed. Returns the whole pixels
    /// within `bounds` that must be drawn again, if there are any.
    pub(crate) fn update(&mut self, scene: &Scene, new: &[Instance], bounds: Rect) -> Option<Rect> {
        let clips = scene.batches.iter().map(|batch| (batch.clip, batch.instances.start));
        let glyphs = scene.glyphs.iter().take_while(|(index, _)| *index < scene.still);
        let setting = Some(Setting {
            background: scene.background,
            light: scene.light(),
            clips: clips.take_while(|(_, start)| *start < scene.still).collect(),
            glyphs: glyphs.map(|&(_, key)| key).collect(),
        });
        let stale = if self.setting == setting { change(&self.instances, new)? } else { bounds };
        self.setting = setting;
        new.clone_into(&mut self.instances);
        let (min, max) = (stale.min.floor().max(bounds.min), stale.max.ceil().min(bounds.max));
        min.cmplt(max).all().then_some(Rect { min, max })
    }
}

/// The box around all that lies between the first difference and the last.
fn change(old: &[Instance], new: &[Instance]) -> Option<Rect> {
    let is_same = |(a, b): &(&Instance, &Instance)| bytes_of(*a) == bytes_of(*b);
    let head = old.iter().zip(new).take_while(is_same).count();
    let (old, new) = (&old[head..], &new[head..]);
    let tail = old.iter().rev().zip(new.iter().rev()).take_while(is_same).count();
    let changed = old[..old.len() - tail].iter().chain(&new[..new.len() - tail]);
    changed
        .map(|instance| Rect::around(instance.center.into(), instance.reach() * 2.0))
        .reduce(|a, b| Rect { min: a.min.min(b.min), max: a.max.max(b.max) })
}
