// Shading of a faceted polygon: a flat top face with sloping facets around it, seen from above.
// Each facet has one tone, from -1 (deep shade) through 0 (the base colour) to 1 (a bright
// reflection).

struct Facets {
    tone: f32,
    // The distance to the nearest ridge between facets.
    ridge: f32,
}

// The tone of a translucent facet. Facets that face the light are bright, and so are the opposite
// ones, through which the light leaves.
fn facet_tone(outward: vec2f, light: vec2f) -> f32 {
    let facing = dot(outward, light);
    return 0.8 * facing - 0.12 + 0.75 * smoothstep(0.6, 1.0, -facing);
}

// The distance to the line from the centre through `towards`.
fn spoke_distance(point: vec2f, towards: vec2f) -> f32 {
    return abs(dot(point, normalize(vec2f(-towards.y, towards.x))));
}

// The distance to a side, once the outline is shrunk to `scale`.
fn inset_distance(side: Edge, tip: vec2f, scale: f32) -> f32 {
    return side.distance + (1.0 - scale) * dot(tip, side.outward);
}

// The tone of the top face: a gradient towards the light, over the facets of the underside.
fn top_face_tone(quad: Quad, corner: Corner, spoke: f32) -> f32 {
    let along = dot(quad.point / quad.half_size, quad.light);
    let across = mix(corner.near.outward, corner.far.outward, inside_fraction(spoke));
    return 0.14 + 0.55 * along - 0.26 * dot(across, rotate(quad.light, vec2f(0.8, 0.6)));
}

// From each side of the top face a triangle points out, and from each outer side one points in to
// meet it. Kites fill the gaps.
fn brilliant_facets(quad: Quad, corner: Corner, top_tone: f32) -> Facets {
    let corners = quad.params.x;
    let top_scale = select(0.54, 0.44, corners < 4.5);
    let meeting = (corner.tip + corner.next) * 0.5 * mix(top_scale, 1.0, 0.56);
    let top_face = inset_distance(corner.near, corner.tip, top_scale);
    let inner = edge(quad.point, corner.tip * top_scale, meeting).distance;
    let outer = edge(quad.point, corner.tip, meeting).distance;

    let side = facet_tone(corner.near.outward, quad.light);
    let kite = facet_tone(normalize(corner.near.outward + corner.far.outward), quad.light);
    var tone = mix(side * 0.9 - 0.3, kite * 0.9, inside_fraction(outer));
    tone = mix(tone, side * 0.75 + 0.36, inside_fraction(inner));
    tone = mix(tone, top_tone, inside_fraction(top_face));
    return Facets(tone, min(abs(top_face), max(-top_face, min(abs(inner), abs(max(outer, -inner))))));
}

fn step_facets(quad: Quad, corner: Corner, top_tone: f32, spoke: f32) -> Facets {
    let top_face = inset_distance(corner.near, corner.tip, 0.52);
    let band = inset_distance(corner.near, corner.tip, 0.77);
    let near = facet_tone(corner.near.outward, quad.light);
    let side = mix(near, facet_tone(corner.far.outward, quad.light), inside_fraction(spoke));
    let tone = mix(mix(side - 0.2, side * 0.8 + 0.2, inside_fraction(band)), top_tone, inside_fraction(top_face));
    return Facets(tone, min(min(abs(top_face), abs(band)), max(-top_face, spoke)));
}

// The rough cut is opaque, so its far side is dark.
fn rough_facets(quad: Quad, corner: Corner, spoke: f32) -> Facets {
    let slope = dot(mix(corner.near.outward, corner.far.outward, inside_fraction(spoke)), quad.light);
    let top = 0.04 + 0.2 * dot(quad.point / quad.half_size, quad.light);
    let tone = mix(0.42 * slope - 0.2, top, inside_fraction(inset_distance(corner.near, corner.tip, 0.58)));
    return Facets(tone, 1e6);
}

// A four-pointed highlight where the top face meets the facets that face the light.
fn glint(quad: Quad, corner: Corner, radius: f32) -> f32 {
    let strength = quad.params.w;
    let source = quad.light * quad.half_size * select(0.46, 0.3, quad.params.x < 4.5);
    // The rays stay aligned with the screen's axes, whatever the shape's rotation.
    let to_screen = rotate(uniforms.light, vec2f(quad.light.x, -quad.light.y));
    let offset = abs(rotate(quad.point - source, to_screen));
    let reach = radius * (0.2 + 0.4 * strength);
    let fade = saturate(1.0 - max(offset.x, offset.y) / reach);
    let ray = fade * inside_fraction(min(offset.x, offset.y) - reach * 0.11 * fade * fade);
    let core = saturate(1.0 - length(offset) / (reach * 0.55 + 0.6));
    return saturate(ray + core * core * core) * saturate(strength * 2.0);
}

fn faceted_color(quad: Quad, corner: Corner, base: vec4f, distance: f32) -> vec4f {
    let kind = quad.kind_additive.x;
    let radius = sqrt(quad.half_size.x * quad.half_size.y);
    let spoke = spoke_distance(quad.point, corner.tip);
    let top_tone = top_face_tone(quad, corner, spoke);
    var facets: Facets;
    if kind == BRILLIANT {
        facets = brilliant_facets(quad, corner, top_tone);
    } else if kind == STEP {
        facets = step_facets(quad, corner, top_tone, spoke);
    } else {
        facets = rough_facets(quad, corner, spoke);
    }

    // Detail fades as the shape shrinks, until it is a bright spot of its base colour.
    let detail = smoothstep(2.0, 12.0, radius);
    let ridge = inside_fraction(facets.ridge - 0.008 * radius);
    var tone = facets.tone * mix(0.6, 1.0, detail) + 0.3 * ridge * detail;
    let rim = inside_fraction(-distance - max(0.035 * radius, 0.7));
    tone = clamp(mix(tone, -0.8, rim * mix(0.3, 0.9, detail)), -1.0, 1.0);

    // Square roots are close to sRGB, where tones mix evenly to the eye.
    let hue = sqrt(base.rgb / max(base.a, 1e-4));
    let deep = hue * mix(hue, vec3f(1.0), 0.4) * vec3f(0.26, 0.28, 0.36);
    let bright = mix(min(hue * 1.45, vec3f(1.0)), vec3f(1.0), 0.8 * tone * tone);
    var color = mix(hue, select(deep, bright, tone > 0.0), abs(tone));
    color = mix(color, vec3f(1.0), glint(quad, corner, radius) * mix(0.5, 1.0, detail));
    return vec4f(color * color, 1.0) * base.a;
}
