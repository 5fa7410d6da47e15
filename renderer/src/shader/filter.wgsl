// Passes that cover a whole target: the copy of what stands still, and the steps of bloom.

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var smoothly: sampler;
@group(1) @binding(0) var halo: texture_2d<f32>;

struct Place {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn cover(@builtin(vertex_index) index: u32) -> Place {
    let uv = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return Place(vec4f((uv * 2.0 - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0), uv);
}

// The blend constant turns this into any colour.
@fragment
fn wipe() -> @location(0) vec4f {
    return vec4f(1.0);
}

@fragment
fn copy(place: Place) -> @location(0) vec4f {
    return textureLoad(source, vec2i(place.position.xy), 0);
}

fn tap(place: Place, texels: vec2f) -> vec3f {
    let uv = place.uv + texels / vec2f(textureDimensions(source));
    return textureSampleLevel(source, smoothly, uv, 0.0).rgb;
}

// Three sizes of blur are added up, so each carries about a third of the light.
fn shine(color: vec3f) -> vec3f {
    return color * 0.3 * smoothstep(0.35, 0.9, max(color.r, max(color.g, color.b)));
}

// Into a quarter of the size. Each tap averages four texels, so none is missed.
@fragment
fn gather(place: Place) -> @location(0) vec4f {
    let top = shine(tap(place, vec2f(-1.0, -1.0))) + shine(tap(place, vec2f(1.0, -1.0)));
    let bottom = shine(tap(place, vec2f(-1.0, 1.0))) + shine(tap(place, vec2f(1.0, 1.0)));
    return vec4f((top + bottom) / 4.0, 0.0);
}

// Into half the size, or twice.
@fragment
fn blur(place: Place) -> @location(0) vec4f {
    let top = tap(place, vec2f(-0.75, -0.75)) + tap(place, vec2f(0.75, -0.75));
    let bottom = tap(place, vec2f(-0.75, 0.75)) + tap(place, vec2f(0.75, 0.75));
    return vec4f((top + bottom) / 4.0, 0.0);
}

// What is bright already gains least, so that facets and letters stay sharp.
@fragment
fn compose(place: Place) -> @location(0) vec4f {
    let base = textureLoad(source, vec2i(place.position.xy), 0);
    let light = textureSampleLevel(halo, smoothly, place.uv, 0.0).rgb;
    return vec4f(base.rgb + 0.6 * light * saturate(base.a - base.rgb), base.a);
}
