// Fullscreen passes: clearing and copying the static cache, and the steps of bloom.

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var linear_sampler: sampler;
@group(1) @binding(0) var bloom: texture_2d<f32>;

struct VertexOutput {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vs_fullscreen(@builtin(vertex_index) index: u32) -> VertexOutput {
    let uv = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return VertexOutput(vec4f((uv * 2.0 - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0), uv);
}

// Clears the scissor rectangle. The blend constant multiplies this white into the clear colour.
@fragment
fn fs_clear() -> @location(0) vec4f {
    return vec4f(1.0);
}

@fragment
fn fs_copy(input: VertexOutput) -> @location(0) vec4f {
    return textureLoad(source, vec2i(input.position.xy), 0);
}

fn tap(input: VertexOutput, texels: vec2f) -> vec3f {
    let uv = input.uv + texels / vec2f(textureDimensions(source));
    return textureSampleLevel(source, linear_sampler, uv, 0.0).rgb;
}

// Keeps only bright colours. Three sizes of blur are added up, so each carries about a third of the
// light.
fn threshold(color: vec3f) -> vec3f {
    return color * 0.3 * smoothstep(0.35, 0.9, max(color.r, max(color.g, color.b)));
}

// Downsamples the bright pixels to a quarter of the size. Each tap averages four texels, so none is
// missed.
@fragment
fn fs_prefilter(input: VertexOutput) -> @location(0) vec4f {
    let top = threshold(tap(input, vec2f(-1.0, -1.0))) + threshold(tap(input, vec2f(1.0, -1.0)));
    let bottom = threshold(tap(input, vec2f(-1.0, 1.0))) + threshold(tap(input, vec2f(1.0, 1.0)));
    return vec4f((top + bottom) / 4.0, 0.0);
}

// Blurs while downsampling or upsampling by a factor of two.
@fragment
fn fs_blur(input: VertexOutput) -> @location(0) vec4f {
    let top = tap(input, vec2f(-0.75, -0.75)) + tap(input, vec2f(0.75, -0.75));
    let bottom = tap(input, vec2f(-0.75, 0.75)) + tap(input, vec2f(0.75, 0.75));
    return vec4f((top + bottom) / 4.0, 0.0);
}

// Adds the bloom to the scene. Bright pixels gain least, so that facets and glyphs stay sharp.
@fragment
fn fs_composite(input: VertexOutput) -> @location(0) vec4f {
    let base = textureLoad(source, vec2i(input.position.xy), 0);
    let light = textureSampleLevel(bloom, linear_sampler, input.uv, 0.0).rgb;
    return vec4f(base.rgb + 0.6 * light * saturate(base.a - base.rgb), base.a);
}
