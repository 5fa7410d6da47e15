//! Light that spills from what is bright.

use wgpu::{BlendFactor, LoadOp};

use crate::filter::{Canvas, Darkroom, Filter};
use crate::pipeline::begin_pass;

pub(crate) struct Bloom {
    gather: Filter,
    shrink: Filter,
    grow: Filter,
    compose: Filter,
}

/// The picture before bloom, and its light at a quarter, an eighth and a sixteenth of its size.
pub(crate) struct Plates {
    pub(crate) sharp: Canvas,
    blurs: [Canvas; 3],
}

impl Plates {
    pub(crate) fn new(darkroom: &Darkroom, size: [u32; 2]) -> Self {
        let shrunk = |by| darkroom.canvas(size.map(|side| side.div_ceil(by)));
        Self { sharp: darkroom.canvas(size), blurs: [4, 8, 16].map(shrunk) }
    }
}

impl Bloom {
    pub(crate) fn new(darkroom: &Darkroom) -> Self {
        Self {
            gather: darkroom.filter("gather", 1, None),
            shrink: darkroom.filter("blur", 1, None),
            grow: darkroom.filter("blur", 1, Some([BlendFactor::One; 2])),
            compose: darkroom.filter("compose", 2, None),
        }
    }

    /// Draws the sharp plate into `target`, with bloom. Returns the number of draw calls.
    pub(crate) fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        Plates { sharp, blurs: [large, medium, small] }: &Plates,
        target: &wgpu::TextureView,
    ) -> u32 {
        let clear = LoadOp::Clear(wgpu::Color::TRANSPARENT);
        let steps: [(&Filter, &[&Canvas], _, _); _] = [
            (&self.gather, &[sharp], &large.view, clear),
            (&self.shrink, &[large], &medium.view, clear),
            (&self.shrink, &[medium], &small.view, clear),
            (&self.grow, &[small], &medium.view, LoadOp::Load),
            (&self.grow, &[medium], &large.view, LoadOp::Load),
            (&self.compose, &[sharp, large], target, clear),
        ];
        for (filter, sources, into, load) in steps {
            filter.apply(&mut begin_pass(encoder, into, load), sources);
        }
        steps.len() as u32
    }
}
