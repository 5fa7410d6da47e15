//! The record that the shader reads for each shape or glyph. `shader/vertex.wgsl` mirrors it.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use crate::Color;

/// Which branch of the fragment shader draws an instance. Each variant lists what its `params`
/// hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Corner radius.
    Box,
    /// Corner radius, cell size.
    Chequer,
    /// Corner radius, cell size, line width.
    Grid,
    Ellipse,
    Glow,
    /// Half the width, half the sweep.
    Arc,
    /// The texel at the top left, and the size in texels.
    Glyph,
    /// Corner count, unused, angle of the first corner.
    Polygon,
    /// Point count, inner radius as a fraction, angle of the first point.
    Star,
    /// Corner count, unused, angle of the first corner, glint.
    Brilliant,
    /// As `Brilliant`.
    Step,
    /// Corner count, seed, angle of the first corner, glint.
    Rough,
    /// The texel at the top left, and the size in texels, whose width is negative for a mirror image.
    Sprite,
    /// As `Sprite`.
    PixelSprite,
}

/// The vertex attributes of one quad. All lengths are in pixels.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Instance {
    pub(crate) center: [f32; 2],
    pub(crate) half_size: [f32; 2],
    /// The cosine and sine of the rotation.
    pub(crate) axis: [f32; 2],
    pub(crate) outline_width: f32,
    pub(crate) blur: f32,
    pub(crate) params: [f32; 4],
    pub(crate) fill: Color,
    /// The far end of a gradient, or the second colour of a pattern.
    pub(crate) accent: Color,
    pub(crate) outline: Color,
    pub(crate) kind: u16,
    pub(crate) additive: u16,
}

impl Instance {
    pub(crate) const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x4, 1 => Float32x4, 2 => Float32x4,
            3 => Unorm8x4, 4 => Unorm8x4, 5 => Unorm8x4, 6 => Uint16x2,
        ],
    };

    /// How far from its centre the instance can touch a pixel, along each screen axis.
    pub(crate) fn half_extent(&self) -> Vec2 {
        let half = Vec2::from(self.half_size) + 0.5 * self.blur + 1.0;
        let axis = Vec2::from(self.axis).abs();
        Vec2::new(half.dot(axis), half.x * axis.y + half.y * axis.x)
    }

    pub(crate) fn is_finite(&self) -> bool {
        let placement = [self.center, self.half_size, self.axis, [self.outline_width, self.blur]];
        placement.as_flattened().iter().chain(&self.params).all(|value| value.is_finite())
    }
}
