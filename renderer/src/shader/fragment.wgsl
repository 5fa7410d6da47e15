// The fragment shader: colours each pixel of a quad.

// How much of a pixel has a chequer's second colour: the pattern averaged over the pixel.
fn chequer_coverage(from_corner: vec2f, cell: f32) -> f32 {
    let before = abs(fract((from_corner - 0.5) / (2.0 * cell)) - 0.5);
    let after = abs(fract((from_corner + 0.5) / (2.0 * cell)) - 0.5);
    let wave = 2.0 * cell * (before - after);
    return saturate(0.5 - 0.5 * wave.x * wave.y);
}

// How much of a pixel a grid's lines cover: their total width up to each side of it, subtracted.
fn grid_coverage(from_corner: vec2f, cell: f32, line_width: f32) -> f32 {
    let width = clamp(line_width, 0.0, cell);
    let sides = (vec4f(from_corner - 0.5, from_corner + 0.5) + width / 2.0) / cell;
    let total = floor(sides) * width + min(fract(sides) * cell, vec4f(width));
    let clear = 1.0 - saturate(total.zw - total.xy);
    return 1.0 - clear.x * clear.y;
}

fn over(top: vec4f, bottom: vec4f) -> vec4f {
    return top + bottom * (1.0 - top.a);
}

fn coverage(distance: f32, blur: f32) -> f32 {
    let ramp = inside_fraction(distance / (1.0 + blur));
    return mix(ramp, smoothstep(0.0, 1.0, ramp), saturate(blur));
}

// Blending in linear light makes pale text look bolder and dark text thinner. This adjusts the
// coverage to compensate.
fn correct_text_coverage(glyph_alpha: f32, color: vec4f) -> f32 {
    let lightness = sqrt(dot(color.rgb, vec3f(0.2126, 0.7152, 0.0722)) / max(color.a, 1e-4));
    return glyph_alpha + glyph_alpha * (1.0 - glyph_alpha) * mix(0.9, -0.7, lightness);
}

// A sprite's colour, `across` its width and height from 0 to 1.
fn sprite_color(quad: Quad, across: vec2f) -> vec4f {
    let corner = quad.params.xy;
    let size = quad.params.zw;
    var texel = corner + across * size;
    if quad.kind_additive.x == PIXEL_SPRITE {
        // Two texels blend only within one pixel of their border.
        let border = round(texel);
        let zoom = max(2.0 * quad.half_size / abs(size), vec2f(1.0));
        texel = border + clamp((texel - border) * zoom, vec2f(-0.5), vec2f(0.5));
    }
    // Filtering must not reach the next cell of a sheet, or a neighbour in the atlas.
    let middle = corner + size / 2.0;
    let reach = max(abs(size) / 2.0 - 0.5, vec2f(0.0));
    let uv = clamp(texel, middle - reach, middle + reach) / vec2f(textureDimensions(sprites));
    return textureSampleLevel(sprites, atlas_sampler, uv, 0.0);
}

// Returns the pixel's colour, linear and premultiplied.
fn shade(quad: Quad, blends_linearly: bool) -> vec4f {
    let kind = quad.kind_additive.x;
    let from_corner = quad.point + quad.half_size;
    let across = from_corner / (2.0 * quad.half_size);
    var color = mix(quad.fill, quad.accent, saturate(across.y));
    var distance = -1e6;
    if kind <= GRID {
        distance = box_distance(quad.point, quad.half_size, quad.params.x);
        if kind == CHEQUER {
            color = mix(quad.fill, quad.accent, chequer_coverage(from_corner, quad.params.y));
        } else if kind == GRID {
            let lines = grid_coverage(from_corner, quad.params.y, quad.params.z);
            color = over(quad.accent * lines, quad.fill);
        }
    } else if kind == ELLIPSE {
        distance = ellipse_distance(quad.point, quad.half_size);
    } else if kind == GLOW {
        let falloff = 1.0 - smoothstep(0.0, 1.0, length(quad.point / quad.half_size));
        color *= falloff * falloff;
    } else if kind == ARC {
        distance = arc_distance(quad.point, quad.half_size.x, quad.params.x, quad.params.y);
    } else if kind == GLYPH {
        let texel = quad.params.xy + across * quad.params.zw;
        let uv = texel / vec2f(textureDimensions(atlas));
        let glyph_alpha = textureSampleLevel(atlas, atlas_sampler, uv, 0.0).r;
        color *= select(glyph_alpha, correct_text_coverage(glyph_alpha, color), blends_linearly);
    } else if kind >= SPRITE {
        distance = box_distance(quad.point, quad.half_size, 0.0);
        color *= sprite_color(quad, across);
    } else {
        let corner = nearest_corner(quad);
        distance = max(corner.near.distance, corner.far.distance);
        if kind >= BRILLIANT {
            color = faceted_color(quad, corner, color, distance);
        }
    }
    let whole = coverage(distance, quad.outline_blur.y);
    let within_outline = coverage(distance + quad.outline_blur.x, quad.outline_blur.y);
    return color * within_outline + over(quad.outline, color) * (whole - within_outline);
}

// Under premultiplied blending, a colour with no alpha is added to what is behind it.
fn blended(quad: Quad, color: vec4f) -> vec4f {
    return vec4f(color.rgb, select(color.a, 0.0, quad.kind_additive.y != 0u));
}

@fragment
fn fs_linear(quad: Quad) -> @location(0) vec4f {
    return blended(quad, shade(quad, true));
}

@fragment
fn fs_srgb(quad: Quad) -> @location(0) vec4f {
    let color = shade(quad, false);
    let light = max(color.rgb / max(color.a, 1e-6), vec3f(0.0));
    let curve = 1.055 * pow(light, vec3f(1.0 / 2.4)) - 0.055;
    let srgb = select(curve, light * 12.92, light <= vec3f(0.0031308));
    return blended(quad, vec4f(srgb, 1.0) * color.a);
}
