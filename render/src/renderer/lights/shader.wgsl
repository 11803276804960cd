// Adds one light to the light map. `LightInstance` in Rust says what the fields hold.

// `styled.wgsl` has the same number.
const BRIGHTEST_LIGHT = 2.0;
// An edge that is nearer to the pixel than this, in logical pixels, is cut short.
const NEAREST_EDGE = 0.01;

// xy is the light map's pixels in a logical pixel, and zw is the size of its texture.
@group(0) @binding(0) var<uniform> map: vec4f;
@group(0) @binding(1) var edges: texture_2d<f32>;

struct Light {
    @location(0) circle: vec4f,
    @location(1) color: vec4f,
    @location(2) cone: vec4f,
    @location(3) edges: vec2u,
}

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) circle: vec4f,
    @location(1) @interpolate(flat, either) color: vec4f,
    @location(2) @interpolate(flat, either) cone: vec4f,
    @location(3) @interpolate(flat, either) edges: vec2u,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, light: Light) -> Fragment {
    let corner = light.circle.xy + (vec2f(vec2u(index & 1u, index >> 1u)) * 2.0 - 1.0) * light.circle.z;
    let unit = saturate(corner * map.xy / map.zw);
    let position = vec4f(unit.x * 2.0 - 1.0, 1.0 - unit.y * 2.0, 0.0, 1.0);
    return Fragment(position, light.circle, light.color, light.cone, light.edges);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let pixel = in.position.xy / map.xy;
    let span = max(distance(pixel, in.circle.xy), NEAREST_EDGE);
    let toward = (in.circle.xy - pixel) / span;
    let near = saturate(1.0 - (span * span) / (in.circle.z * in.circle.z));
    var amount = near * near * smoothstep(in.cone.z, in.cone.w, -dot(toward, in.cone.xy));
    if amount <= 0.0 {
        return vec4f(0.0);
    }
    // In this space the pixel is the origin, and the light lies along x.
    let to_ray = mat2x2f(toward.x, -toward.y, toward.y, toward.x);
    let row = textureDimensions(edges).x;
    var hidden = -in.color.w;
    for (var index = in.edges.x; index < in.edges.y && hidden < 1.0; index++) {
        let edge = textureLoad(edges, vec2u(index % row, index / row), 0);
        hidden += share_hidden(to_ray * (edge.xy - pixel), to_ray * (edge.zw - pixel), span, in.circle.w);
    }
    amount *= 1.0 - saturate(hidden);
    // The map has few levels, which would show as rings without this noise.
    let noise = fract(dot(in.position.xy, vec2f(0.7549, 0.5698))) - 0.5;
    return vec4f(max(in.color.rgb * (amount / BRIGHTEST_LIGHT) + noise / 256.0, vec3f(0.0)), 0.0);
}

// How much of the light's width an edge hides from the origin. Only an edge through which the light
// leaves a solid counts, so the solid itself is lit and its shadow begins behind it.
fn share_hidden(start: vec2f, end: vec2f, span: f32, radius: f32) -> f32 {
    let x = clamp(vec2f(start.x, end.x), vec2f(NEAREST_EDGE), vec2f(span));
    var y = vec2f(start.y, end.y);
    if x.x != start.x || x.y != end.x {
        if x.x == x.y {
            return 0.0;
        }
        y = start.y + (x - start.x) * ((end.y - start.y) / (end.x - start.x));
    }
    let across = clamp(y * span / x, vec2f(-radius), vec2f(radius));
    return max(across.x - across.y, 0.0) / (2.0 * radius);
}
