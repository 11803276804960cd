// Draws every figure. `Instance` and `Kind` on the Rust side say what the fields hold.

const SOLID = 0u;
const RECT = 1u;
const POLYGON = 2u;
const GLYPH = 3u;
const LINEAR_SPRITE = 4u;
const NEAREST_SPRITE = 5u;
const HARD_RECT = 6u;
const HARD_POLYGON = 7u;

// A sprite's edge is hard, since two soft ones that meet let the background through. It reaches
// this many pixels too far, so that rounding cannot open a gap between tiles.
const EDGE_OVERLAP = 1.0 / 256.0;
// Edges are tested this far from a pixel's centre, where no edge at a round position falls. So the
// overlap seldom draws a pixel twice, and the texels of pixel art keep one width.
const SAMPLE_OFFSET = vec2f(0.0137, 0.0119);
// A shape with hard edges fills a pixel if it covers some of a tiny square at the nudged centre.
// That lets it reach about as far as `EDGE_OVERLAP` lets a sprite.
const HARD_SQUARE = 1.0 / 64.0;
const HARD_MIN_COVERAGE = 0.1;
// A sprite with more texels per pixel counts as shrunk. It is above 1 to allow for rounding.
const SHRUNK = 1.001;

struct Area {
    // The part of the physical picture that the render target holds.
    origin: vec2f,
    size: vec2f,
    // The corners of the part between the black bars.
    content: vec4f,
}

@group(0) @binding(0) var<uniform> area: Area;
@group(0) @binding(1) var atlas: texture_2d<f32>;
@group(1) @binding(0) var edges: texture_2d<f32>;
@group(2) @binding(0) var page_0: texture_2d<f32>;
@group(2) @binding(1) var page_1: texture_2d<f32>;
@group(2) @binding(2) var page_2: texture_2d<f32>;
@group(2) @binding(3) var page_3: texture_2d<f32>;
@group(2) @binding(4) var page_4: texture_2d<f32>;
@group(2) @binding(5) var page_5: texture_2d<f32>;
@group(2) @binding(6) var page_6: texture_2d<f32>;
@group(2) @binding(7) var page_7: texture_2d<f32>;

struct Instance {
    @location(0) axes: vec4f,
    @location(1) shape: vec4f,
    @location(2) origin: vec2f,
    @location(3) color: vec4f,
    @location(4) kind_and_page: vec2u,
}

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) center: vec2f,
    @location(1) @interpolate(flat, either) to_local: vec4f,
    @location(2) @interpolate(flat, either) shape: vec4f,
    @location(3) @interpolate(flat, either) color: vec4f,
    @location(4) @interpolate(flat, either) kind: u32,
    @location(5) @interpolate(flat, either) page: u32,
}

// A parallelogram of pixels to shade. The fragment shader works from each pixel's position and
// interpolates nothing, so this only has to be large enough.
struct Quad {
    corner: vec2f,
    sides: mat2x2f,
}

// A quad that covers a figure which extends `half` from its centre, and its anti-aliased edge.
fn quad_around(center: vec2f, axes: vec4f, to_local: vec4f, half: vec2f) -> Quad {
    let padded = half + sqrt(to_local.xy * to_local.xy + to_local.zw * to_local.zw) / 2.0;
    let half_sides = axes * padded.xxyy;
    let reach = abs(half_sides.xy) + abs(half_sides.zw);
    let low = clamp(floor(center - reach), area.content.xy, area.content.zw);
    let size = clamp(ceil(center + reach), area.content.xy, area.content.zw) - low;
    // A slanted line fills little of its bounds. Anything else keeps to them, which spares the
    // rasteriser corners that are far off screen.
    let sides = half_sides * 2.0;
    if abs(sides.x * sides.w - sides.y * sides.z) < size.x * size.y / 2.0 {
        return Quad(center - (half_sides.xy + half_sides.zw), mat2x2f(sides.xy, sides.zw));
    }
    return Quad(low, mat2x2f(size.x, 0.0, 0.0, size.y));
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, instance: Instance) -> Fragment {
    let axes = instance.axes;
    let kind = instance.kind_and_page.x;
    var quad = Quad(instance.origin, mat2x2f(axes.xy, axes.zw));
    var to_local = vec4f(0.0);
    if kind != SOLID && kind != POLYGON && kind != HARD_POLYGON {
        to_local = vec4f(axes.w, -axes.y, -axes.z, axes.x) * (1.0 / (axes.x * axes.w - axes.y * axes.z));
        // Filtering spreads a glyph by half a texel.
        let region = instance.shape.zw / 2.0 + select(0.0, 0.5, kind == GLYPH);
        let half = select(region, instance.shape.xy, kind == RECT || kind == HARD_RECT);
        quad = quad_around(instance.origin, axes, to_local, half);
    }
    let along = quad.sides * vec2f(f32(index & 1u), f32(index >> 1u));
    let unit = (quad.corner + along - area.origin) / area.size;
    return Fragment(
        vec4f(unit.x * 2.0 - 1.0, 1.0 - unit.y * 2.0, 0.0, 1.0),
        instance.origin,
        to_local,
        instance.shape,
        vec4f(instance.color.rgb * instance.color.a, instance.color.a),
        kind,
        instance.kind_and_page.y,
    );
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    if is_sprite(in) {
        let to_local = mat2x2f(in.to_local.xy, in.to_local.zw);
        let local = to_local * (in.position.xy + area.origin - in.center);
        return in.color * sprite(local, to_local, in.shape, in.page, in.kind == NEAREST_SPRITE);
    }
    return in.color * coverage(in);
}

fn is_sprite(in: Fragment) -> bool {
    return in.kind == LINEAR_SPRITE || in.kind == NEAREST_SPRITE;
}

// How much of the pixel is covered, for any figure but a sprite.
fn coverage(in: Fragment) -> f32 {
    let hard = in.kind == HARD_RECT || in.kind == HARD_POLYGON;
    let pixel = in.position.xy + area.origin + select(vec2f(0.0), SAMPLE_OFFSET, hard);
    let side = select(1.0, HARD_SQUARE, hard);
    let to_local = mat2x2f(in.to_local.xy, in.to_local.zw);
    let local = to_local * (pixel - in.center);
    var share = 1.0;
    if in.kind == RECT || in.kind == HARD_RECT {
        let square = to_local * side;
        share = rect(local, square, in.shape.xy, in.shape.z);
        let stroke = in.shape.w;
        if stroke > 0.0 {
            share -= rect(local, square, in.shape.xy - stroke, max(in.shape.z - stroke, 0.0));
        }
    } else if in.kind == POLYGON || in.kind == HARD_POLYGON {
        share = polygon(pixel, side, u32(in.shape.x), u32(in.shape.y));
    } else if in.kind == GLYPH {
        share = glyph(local + in.shape.zw / 2.0, vec4i(in.shape));
    }
    return select(saturate(share), step(HARD_MIN_COVERAGE, share), hard);
}

fn rect(local: vec2f, to_local: mat2x2f, extent: vec2f, radius: f32) -> f32 {
    // A thin line keeps its weight at any angle, because the overlap is measured to both sides at
    // once, and over exactly the step from one pixel to the next.
    let pixel = max(abs(to_local[0]), abs(to_local[1]));
    let overlap = saturate(0.5 + (extent - local) / pixel)
        - saturate(0.5 - (extent + local) / pixel);
    let square = overlap.x * overlap.y;

    let from_corner = abs(local) - (extent - radius);
    if radius <= 0.0 || from_corner.x <= 0.0 || from_corner.y <= 0.0 {
        return square;
    }
    // The distance is in the figure's units, and its gradient says how many of them a pixel spans.
    let gradient = abs((normalize(from_corner) * sign(local)) * to_local);
    let outside = (length(from_corner) - radius) / max(gradient.x, gradient.y);
    return min(square, saturate(0.5 - outside));
}

// The polygon's coverage of a square around `center`, whose side is in pixels.
fn polygon(center: vec2f, side: f32, first: u32, count: u32) -> f32 {
    let top_left = center - side / 2.0;
    var winding = 0.0;
    for (var index = first; index < first + count; index++) {
        let edge = edge_at(index);
        winding += area_right_of((edge.xy - top_left) / side, (edge.zw - top_left) / side);
    }
    return abs(winding);
}

fn edge_at(index: u32) -> vec4f {
    let row = textureDimensions(edges).x;
    return textureLoad(edges, vec2u(index % row, index / row), 0);
}

// How much of the unit square is level with the edge and to its right. Negative if it runs upwards.
fn area_right_of(start: vec2f, end: vec2f) -> f32 {
    let y = saturate(vec2f(start.y, end.y));
    if y.x == y.y {
        return 0.0;
    }
    let x = start.x + (y - start.y) / (end.y - start.y) * (end.x - start.x);
    let span = vec2f(min(x.x, x.y), max(x.x, x.y));
    let within = saturate(span);
    var share = 1.0 - (within.x + within.y) / 2.0;
    if span.y - span.x > 1e-4 {
        let before = min(span.y, 0.0) - min(span.x, 0.0);
        share = (before + (within.y - within.x) * share) / (span.y - span.x);
    }
    return share * (y.y - y.x);
}

// A glyph's coverage. It is filtered here and not by a sampler, so that neither the glyph's place
// in the atlas nor its neighbours there can change a pixel.
fn glyph(position: vec2f, slot: vec4i) -> f32 {
    let first = vec2i(floor(position - 0.5));
    let weight = fract(position - 0.5);
    let top = mix(texel(first, slot), texel(first + vec2i(1, 0), slot), weight.x);
    let bottom = mix(texel(first + vec2i(0, 1), slot), texel(first + vec2i(1, 1), slot), weight.x);
    return mix(top, bottom, weight.y);
}

fn texel(position: vec2i, slot: vec4i) -> f32 {
    let inside = clamp(position, vec2i(0), slot.zw - 1);
    return select(0.0, textureLoad(atlas, slot.xy + inside, 0).r, all(inside == position));
}

// A sprite's colour. It is filtered here and not by a sampler, so that no texel outside its region
// is ever read.
fn sprite(local: vec2f, to_local: mat2x2f, region: vec4f, page: u32, nearest: bool) -> vec4f {
    let nudged = local + to_local * SAMPLE_OFFSET;
    let half = region.zw / 2.0;
    if !is_in_sprite(local, to_local, region) {
        return vec4f(0.0);
    }
    let center = fract(region.xy) + half;
    let span = sqrt(to_local[0] * to_local[0] + to_local[1] * to_local[1]);
    if any(span > vec2f(SHRUNK)) {
        return shrunk_sprite(center + local, center + nudged, span, region, page, nearest);
    }
    let position = select(center + local - 0.5, floor(center + nudged), nearest);
    let last = ceil(center + half) - 1.0;
    let inside = clamp(position, vec2f(0.0), last);
    let corners = vec4i(vec4f(floor(inside), ceil(inside))) + vec4i(region.xyxy);
    let weight = fract(inside);
    switch page {
        case 0u: { return blend(page_0, corners, weight); }
        case 1u: { return blend(page_1, corners, weight); }
        case 2u: { return blend(page_2, corners, weight); }
        case 3u: { return blend(page_3, corners, weight); }
        case 4u: { return blend(page_4, corners, weight); }
        case 5u: { return blend(page_5, corners, weight); }
        case 6u: { return blend(page_6, corners, weight); }
        default: { return blend(page_7, corners, weight); }
    }
}

fn is_in_sprite(local: vec2f, to_local: mat2x2f, region: vec4f) -> bool {
    let overlap = (abs(to_local[0]) + abs(to_local[1])) * EDGE_OVERLAP;
    return all(abs(local + to_local * SAMPLE_OFFSET) <= region.zw / 2.0 + overlap);
}

fn blend(page: texture_2d<f32>, corners: vec4i, weight: vec2f) -> vec4f {
    let top = mix(textureLoad(page, corners.xy, 0), textureLoad(page, corners.zy, 0), weight.x);
    let bottom = mix(textureLoad(page, corners.xw, 0), textureLoad(page, corners.zw, 0), weight.x);
    return mix(top, bottom, weight.y);
}

// The average of the texels under a pixel that is `span` of them wide and high. The mip level was
// chosen to keep that within two. Positions are from the corner of the region's first texel.
fn shrunk_sprite(position: vec2f, nudged: vec2f, span: vec2f, region: vec4f, page: u32, nearest: bool) -> vec4f {
    // Along a side that is not shrunk, this comes to the same as the sprite's own filter.
    let shrunk = span > vec2f(SHRUNK);
    let width = select(vec2f(1.0), min(span, vec2f(2.0)), shrunk);
    let middle = select(select(position, floor(nudged) + 0.5, nearest), position, shrunk);
    let start = select(vec2f(0.0), fract(region.xy), shrunk);
    let end = select(ceil(fract(region.xy) + region.zw), fract(region.xy) + region.zw, shrunk);

    // The outermost pixels also take what lies between them and the region's edge, or a line along
    // the edge of a tile would come and go as it moves.
    let reach = select(vec2f(0.5), width, shrunk);
    let wanted_low = select(middle - width / 2.0, start, nudged - reach < start);
    let wanted_high = select(middle + width / 2.0, end, nudged + reach > end);
    let low = max(min(wanted_low, end - width), start);
    let high = min(max(wanted_high, start + width), end);

    let first = vec2i(floor(low));
    // The bound keeps the loop short whatever the numbers are.
    let count = clamp(vec2i(ceil(high)) - first, vec2i(1), vec2i(5));
    var sum = vec4f(0.0);
    for (var index = 0; index < count.x * count.y; index++) {
        let at = first + vec2i(index % count.x, index / count.x);
        let share = (min(high, vec2f(at + 1)) - max(low, vec2f(at))) / (high - low);
        sum += page_texel(page, at + vec2i(region.xy)) * (share.x * share.y);
    }
    return sum;
}

fn page_texel(page: u32, position: vec2i) -> vec4f {
    switch page {
        case 0u: { return textureLoad(page_0, position, 0); }
        case 1u: { return textureLoad(page_1, position, 0); }
        case 2u: { return textureLoad(page_2, position, 0); }
        case 3u: { return textureLoad(page_3, position, 0); }
        case 4u: { return textureLoad(page_4, position, 0); }
        case 5u: { return textureLoad(page_5, position, 0); }
        case 6u: { return textureLoad(page_6, position, 0); }
        default: { return textureLoad(page_7, position, 0); }
    }
}
