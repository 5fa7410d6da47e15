// The vertex shader: one quad for each instance. All lengths are in pixels.

// These follow `Kind` in instance.rs, which also says what `params` holds for each.
const BOX = 0u;
const CHEQUER = 1u;
const GRID = 2u;
const ELLIPSE = 3u;
const GLOW = 4u;
const ARC = 5u;
const GLYPH = 6u;
const POLYGON = 7u;
const STAR = 8u;
const BRILLIANT = 9u;
const STEP = 10u;
const ROUGH = 11u;
const SPRITE = 12u;
const PIXEL_SPRITE = 13u;

const PI = 3.14159265;

struct Uniforms {
    size: vec2f,
    light: vec2f,
}

@group(0) @binding(0) var<uniform> uniforms: Uniforms;
@group(0) @binding(1) var atlas: texture_2d<f32>;
@group(0) @binding(2) var atlas_sampler: sampler;
@group(0) @binding(3) var sprites: texture_2d<f32>;

struct Instance {
    @location(0) center_half_size: vec4f,
    @location(1) axis_outline_blur: vec4f,
    @location(2) params: vec4f,
    @location(3) fill: vec4f,
    @location(4) accent: vec4f,
    @location(5) outline: vec4f,
    @location(6) kind_additive: vec2u,
}

struct Quad {
    @builtin(position) position: vec4f,
    // The pixel's offset from the shape's centre, along the shape's own axes.
    @location(0) point: vec2f,
    @location(1) @interpolate(flat, either) half_size: vec2f,
    // Towards the light, along the shape's own axes.
    @location(2) @interpolate(flat, either) light: vec2f,
    @location(3) @interpolate(flat, either) outline_blur: vec2f,
    @location(4) @interpolate(flat, either) params: vec4f,
    // Colours are linear and premultiplied from here on.
    @location(5) @interpolate(flat, either) fill: vec4f,
    @location(6) @interpolate(flat, either) accent: vec4f,
    @location(7) @interpolate(flat, either) outline: vec4f,
    @location(8) @interpolate(flat, either) kind_additive: vec2u,
}

// Rotates `point` by the angle whose cosine and sine are `axis`.
fn rotate(point: vec2f, axis: vec2f) -> vec2f {
    return vec2f(point.x * axis.x - point.y * axis.y, point.x * axis.y + point.y * axis.x);
}

fn premultiplied_linear(srgb: vec4f) -> vec4f {
    let curve = pow((srgb.rgb + 0.055) / 1.055, vec3f(2.4));
    return vec4f(select(curve, srgb.rgb / 12.92, srgb.rgb <= vec3f(0.04045)), 1.0) * srgb.a;
}

@vertex
fn vs_main(@builtin(vertex_index) index: u32, instance: Instance) -> Quad {
    let half_size = instance.center_half_size.zw;
    let axis = instance.axis_outline_blur.xy;
    // A glyph's bitmap includes its own margin.
    let is_glyph = instance.kind_additive.x == GLYPH;
    let margin = select(0.75 + 0.5 * instance.axis_outline_blur.w, 0.0, is_glyph);
    let corner = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
    let point = corner * (half_size + margin);
    let pixel = instance.center_half_size.xy + rotate(point, axis);
    return Quad(
        vec4f((pixel / uniforms.size * 2.0 - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0),
        point,
        half_size,
        rotate(uniforms.light, vec2f(axis.x, -axis.y)),
        instance.axis_outline_blur.zw,
        instance.params,
        premultiplied_linear(instance.fill),
        premultiplied_linear(instance.accent),
        premultiplied_linear(instance.outline),
        instance.kind_additive,
    );
}
