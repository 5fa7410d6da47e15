// Signed distances to outlines, in pixels: negative inside.

// How much of a pixel is inside, at `distance` from an edge.
fn inside_fraction(distance: f32) -> f32 {
    return saturate(0.5 - distance);
}

fn box_distance(point: vec2f, half_size: vec2f, radius: f32) -> f32 {
    let beyond = abs(point) - half_size + radius;
    return length(max(beyond, vec2f(0.0))) + min(max(beyond.x, beyond.y), 0.0) - radius;
}

// Exact for a circle, and right near the edge of any ellipse.
fn ellipse_distance(point: vec2f, radii: vec2f) -> f32 {
    // The nudge keeps the very centre from dividing zero by zero.
    let unit = (abs(point) + 1e-3) / radii;
    let unit_length = length(unit);
    return (unit_length - 1.0) * unit_length / length(unit / radii);
}

// The arc is symmetric about the x axis.
fn arc_distance(point: vec2f, outer: f32, half_width: f32, half_sweep: f32) -> f32 {
    let radius = outer - half_width;
    let folded = vec2f(point.x, abs(point.y));
    let end = vec2f(cos(half_sweep), sin(half_sweep));
    let past_end = half_sweep < PI - 1e-3 && folded.y * end.x > folded.x * end.y;
    return select(abs(length(point) - radius), distance(folded, end * radius), past_end) - half_width;
}

// A line's signed distance from a pixel, and its outward normal.
struct Edge {
    distance: f32,
    outward: vec2f,
}

// The line through `a` and `b`, with the shape's centre on its inner side.
fn edge(point: vec2f, a: vec2f, b: vec2f) -> Edge {
    let normal = normalize(vec2f(b.y - a.y, a.x - b.x));
    let outward = select(normal, -normal, dot(normal, a) < 0.0);
    return Edge(dot(point - a, outward), outward);
}

// The corner of a polygon or star that is nearest to a pixel. Symmetry makes that all that a pixel
// needs to know, so any number of sides costs the same.
struct Corner {
    tip: vec2f,
    // The next corner on the pixel's side of the tip.
    next: vec2f,
    // The sides from the tip to `next`, and to the corner the other way.
    near: Edge,
    far: Edge,
}

// How far out a corner of the rough cut is, as a fraction of the radius.
fn rough_radius(index: f32, corners: f32, seed: f32) -> f32 {
    let wrapped = index - corners * floor((index + 0.5) / corners);
    var bits = (u32(wrapped) + u32(seed) * 256u + 1u) * 0x9e3779b1u;
    bits = (bits ^ (bits >> 15u)) * 0x85ebca6bu;
    return 1.0 - min(0.3, 1.7 / corners) * f32(bits >> 24u) / 255.0;
}

fn nearest_corner(quad: Quad) -> Corner {
    let kind = quad.kind_additive.x;
    let corners = quad.params.x;
    let step = 2.0 * PI / corners;
    let unit = quad.point / quad.half_size;
    let sector = (atan2(unit.x + 1e-7, 1e-7 - unit.y) - quad.params.z) / step;
    let index = round(sector);
    let side = select(-1.0, 1.0, sector > index);

    let angle = index * step + quad.params.z;
    let direction = vec2f(sin(angle), -cos(angle));
    let spacing = side * select(step, step / 2.0, kind == STAR);
    let onward = vec2f(cos(spacing), sin(spacing));
    var radii = vec3f(1.0);
    if kind == STAR {
        radii = vec3f(1.0, quad.params.yy);
    } else if kind == ROUGH {
        radii = vec3f(
            rough_radius(index, corners, quad.params.y),
            rough_radius(index + side, corners, quad.params.y),
            rough_radius(index - side, corners, quad.params.y),
        );
    }
    let tip = direction * radii.x * quad.half_size;
    let next = rotate(direction, onward) * radii.y * quad.half_size;
    let previous = rotate(direction, vec2f(onward.x, -onward.y)) * radii.z * quad.half_size;
    return Corner(tip, next, edge(quad.point, tip, next), edge(quad.point, tip, previous));
}
