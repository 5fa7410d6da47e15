//! Bloom: bright pixels are blurred and added back to the image.

use wgpu::{BlendFactor, LoadOp};

use crate::pipeline::begin_pass;
use crate::post_process::{FullscreenPass, PostProcess, RenderTexture};

pub(crate) struct Bloom {
    prefilter: FullscreenPass,
    downsample: FullscreenPass,
    upsample: FullscreenPass,
    composite: FullscreenPass,
}

/// The scene before bloom, and its bright pixels blurred at a quarter, an eighth and a sixteenth of
/// its size.
pub(crate) struct BloomTargets {
    pub(crate) scene: RenderTexture,
    mips: [RenderTexture; 3],
}

impl BloomTargets {
    pub(crate) fn new(post_process: &PostProcess, size: [u32; 2]) -> Self {
        let mip = |by| post_process.texture(size.map(|side| side.div_ceil(by)));
        Self { scene: post_process.texture(size), mips: [4, 8, 16].map(mip) }
    }
}

impl Bloom {
    pub(crate) fn new(post_process: &PostProcess) -> Self {
        Self {
            prefilter: post_process.pass("fs_prefilter", 1, None),
            downsample: post_process.pass("fs_blur", 1, None),
            upsample: post_process.pass("fs_blur", 1, Some([BlendFactor::One; 2])),
            composite: post_process.pass("fs_composite", 2, None),
        }
    }

    /// Draws the scene's texture into `target`, with bloom. Returns the number of draw calls.
    pub(crate) fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        BloomTargets { scene, mips: [large, medium, small] }: &BloomTargets,
        target: &wgpu::TextureView,
    ) -> u32 {
        let clear = LoadOp::Clear(wgpu::Color::TRANSPARENT);
        let steps: [(&FullscreenPass, &[&RenderTexture], _, _); _] = [
            (&self.prefilter, &[scene], &large.view, clear),
            (&self.downsample, &[large], &medium.view, clear),
            (&self.downsample, &[medium], &small.view, clear),
            (&self.upsample, &[small], &medium.view, LoadOp::Load),
            (&self.upsample, &[medium], &large.view, LoadOp::Load),
            (&self.composite, &[scene, large], target, clear),
        ];
        for (pass, sources, view, load) in steps {
            pass.draw(&mut begin_pass(encoder, view, load), sources);
        }
        steps.len() as u32
    }
}
