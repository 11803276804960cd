// One pass of a group's effects, on premultiplied colours. `PassUniforms` in Rust says what the
// fields hold.

const KERNEL_RADIUS = 3.0;
// Where a vignette begins, if the middle is 0 and the sides are 1.
const VIGNETTE_START = 0.45;
const LUMA = vec3f(0.2126, 0.7152, 0.0722);

struct PassUniforms {
    tint: vec4f,
    shift: vec2f,
    size: vec2f,
    direction: vec2f,
    deviation: f32,
    scale: f32,
    desaturation: f32,
    threshold: f32,
    vignette: f32,
    frame: vec4f,
}

@group(0) @binding(0) var<uniform> uniforms: PassUniforms;
@group(0) @binding(1) var source: texture_2d<f32>;
@group(0) @binding(2) var bilinear: sampler;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(index & 1u, index >> 1u)) * 2.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let center = (position.xy + uniforms.shift) * uniforms.scale;
    var sum = read(center);
    var total = 1.0;
    // One bilinear read between two texels gives the weighted sum of both.
    for (var near = 1.0; near <= ceil(uniforms.deviation * KERNEL_RADIUS); near += 2.0) {
        let apart = vec2f(near, near + 1.0) / uniforms.deviation;
        let weights = exp(-0.5 * apart * apart);
        let weight = weights.x + weights.y;
        let along = uniforms.direction * (near + weights.y / weight);
        sum += (read(center - along) + read(center + along)) * weight;
        total += 2.0 * weight;
    }
    var color = sum / total;
    if uniforms.threshold > 0.0 {
        color *= smoothstep(uniforms.threshold, 1.0, max(color.r, max(color.g, color.b)));
    }
    color = vec4f(mix(color.rgb, vec3f(dot(color.rgb, LUMA)), uniforms.desaturation), color.a);
    // The vignette lies over the picture, so it also darkens what shows through that.
    let outward = length((position.xy - uniforms.frame.xy) / uniforms.frame.zw);
    let darkness = uniforms.vignette * smoothstep(VIGNETTE_START, sqrt(2.0), outward);
    return mix(color, vec4f(0.0, 0.0, 0.0, 1.0), darkness) * uniforms.tint;
}

fn read(position: vec2f) -> vec4f {
    let inside = clamp(position, vec2f(0.5), uniforms.size - 0.5);
    return textureSampleLevel(source, bilinear, inside / vec2f(textureDimensions(source)), 0.0);
}
