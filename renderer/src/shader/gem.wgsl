// A stone from above. Each facet has one tone, from -1 (deep shade) through 0 (the body colour) to
// 1 (a bright reflection).

struct Facets {
    tone: f32,
    // The distance to the nearest ridge between facets.
    ridge: f32,
}

// Light strikes the facets that face it, and leaves the stone again through those opposite.
fn facet_tone(outward: vec2f, light: vec2f) -> f32 {
    let facing = dot(outward, light);
    return 0.8 * facing - 0.12 + 0.75 * smoothstep(0.6, 1.0, -facing);
}

// The distance to the line from the centre through `towards`.
fn spoke_distance(point: vec2f, towards: vec2f) -> f32 {
    return abs(dot(point, normalize(vec2f(-towards.y, towards.x))));
}

// The distance to a side, once the outline is shrunk to `scale`.
fn shrunk(side: Edge, tip: vec2f, scale: f32) -> f32 {
    return side.distance + (1.0 - scale) * dot(tip, side.outward);
}

// The flat top: a sheen across it, over the facets of the underside.
fn table_tone(quad: Quad, corner: Corner, spoke: f32) -> f32 {
    let along = dot(quad.point / quad.half_size, quad.light);
    let across = mix(corner.near.outward, corner.far.outward, inside(spoke));
    return 0.14 + 0.55 * along - 0.26 * dot(across, turn(quad.light, vec2f(0.8, 0.6)));
}

// From each side of the table a triangle points out, and from each outer side one points in to
// meet it. Kites fill the gaps.
fn brilliant_facets(quad: Quad, corner: Corner, table_top: f32) -> Facets {
    let corners = quad.params.x;
    let table_scale = select(0.54, 0.44, corners < 4.5);
    let meeting = (corner.tip + corner.next) * 0.5 * mix(table_scale, 1.0, 0.56);
    let table = shrunk(corner.near, corner.tip, table_scale);
    let inner = edge(quad.point, corner.tip * table_scale, meeting).distance;
    let outer = edge(quad.point, corner.tip, meeting).distance;

    let side = facet_tone(corner.near.outward, quad.light);
    let kite = facet_tone(normalize(corner.near.outward + corner.far.outward), quad.light);
    var tone = mix(side * 0.9 - 0.3, kite * 0.9, inside(outer));
    tone = mix(tone, side * 0.75 + 0.36, inside(inner));
    tone = mix(tone, table_top, inside(table));
    return Facets(tone, min(abs(table), max(-table, min(abs(inner), abs(max(outer, -inner))))));
}

fn step_facets(quad: Quad, corner: Corner, table_top: f32, spoke: f32) -> Facets {
    let table = shrunk(corner.near, corner.tip, 0.52);
    let band = shrunk(corner.near, corner.tip, 0.77);
    let near = facet_tone(corner.near.outward, quad.light);
    let side = mix(near, facet_tone(corner.far.outward, quad.light), inside(spoke));
    let tone = mix(mix(side - 0.2, side * 0.8 + 0.2, inside(band)), table_top, inside(table));
    return Facets(tone, min(min(abs(table), abs(band)), max(-table, spoke)));
}

// A rock lets no light through, so its far side is simply dark.
fn rough_facets(quad: Quad, corner: Corner, spoke: f32) -> Facets {
    let slope = dot(mix(corner.near.outward, corner.far.outward, inside(spoke)), quad.light);
    let top = 0.04 + 0.2 * dot(quad.point / quad.half_size, quad.light);
    let tone = mix(0.42 * slope - 0.2, top, inside(shrunk(corner.near, corner.tip, 0.58)));
    return Facets(tone, 1e6);
}

// A four-pointed sparkle where the table meets the facets that face the light.
fn sparkle(quad: Quad, corner: Corner, radius: f32) -> f32 {
    let strength = quad.params.w;
    let source = quad.light * quad.half_size * select(0.46, 0.3, quad.params.x < 4.5);
    // The rays keep to the picture's axes, however the stone is turned.
    let to_picture = turn(frame.light, vec2f(quad.light.x, -quad.light.y));
    let offset = abs(turn(quad.point - source, to_picture));
    let reach = radius * (0.2 + 0.4 * strength);
    let fade = saturate(1.0 - max(offset.x, offset.y) / reach);
    let ray = fade * inside(min(offset.x, offset.y) - reach * 0.11 * fade * fade);
    let core = saturate(1.0 - length(offset) / (reach * 0.55 + 0.6));
    return saturate(ray + core * core * core) * saturate(strength * 2.0);
}

fn gem_color(quad: Quad, corner: Corner, body: vec4f, distance: f32) -> vec4f {
    let kind = quad.kind_additive.x;
    let radius = sqrt(quad.half_size.x * quad.half_size.y);
    let spoke = spoke_distance(quad.point, corner.tip);
    let table_top = table_tone(quad, corner, spoke);
    var facets: Facets;
    if kind == BRILLIANT {
        facets = brilliant_facets(quad, corner, table_top);
    } else if kind == STEP {
        facets = step_facets(quad, corner, table_top, spoke);
    } else {
        facets = rough_facets(quad, corner, spoke);
    }

    // Detail fades as the stone shrinks, until it is a bright spot of its body colour.
    let detail = smoothstep(2.0, 12.0, radius);
    let ridge = inside(facets.ridge - 0.008 * radius);
    var tone = facets.tone * mix(0.6, 1.0, detail) + 0.3 * ridge * detail;
    let rim = inside(-distance - max(0.035 * radius, 0.7));
    tone = clamp(mix(tone, -0.8, rim * mix(0.3, 0.9, detail)), -1.0, 1.0);

    // Square roots are close to sRGB, where tones mix evenly to the eye.
    let hue = sqrt(body.rgb / max(body.a, 1e-4));
    let deep = hue * mix(hue, vec3f(1.0), 0.4) * vec3f(0.26, 0.28, 0.36);
    let bright = mix(min(hue * 1.45, vec3f(1.0)), vec3f(1.0), 0.8 * tone * tone);
    var color = mix(hue, select(deep, bright, tone > 0.0), abs(tone));
    color = mix(color, vec3f(1.0), sparkle(quad, corner, radius) * mix(0.5, 1.0, detail));
    return vec4f(color * color, 1.0) * body.a;
}
