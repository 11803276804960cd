// Follows `figures.wgsl`, and draws its figures with a style. A game's file supplies `shade`.
// `StyleUniforms` on the Rust side says what the style's fields hold.

struct Style {
    flash: vec4f,
    glow: vec4f,
    to_world: vec4f,
    world_origin: vec2f,
    light_scale: vec2f,
    light_limit: vec2f,
    pixel_scale: f32,
    time: f32,
    progress: f32,
    given: u32,
    flags: u32,
    arguments: array<vec4f, 16>,
}

const IS_LIT = 1u;
const HAS_NEAREST_TEXTURES = 2u;
const IS_SCREEN = 4u;
// The light map holds light divided by this, so that it can brighten as well as darken.
const BRIGHTEST_LIGHT = 2.0;

@group(3) @binding(0) var<uniform> style: Style;
@group(3) @binding(1) var light_sampler: sampler;
@group(3) @binding(2) var light_map: texture_2d<f32>;
@group(3) @binding(3) var argument_0: texture_2d<f32>;
@group(3) @binding(4) var argument_1: texture_2d<f32>;
@group(3) @binding(5) var argument_2: texture_2d<f32>;
@group(3) @binding(6) var argument_3: texture_2d<f32>;

struct Pixel {
    color: vec4f,
    uv: vec2f,
    size: vec2f,
    screen: vec2f,
    world: vec2f,
    time: f32,
    progress: f32,
}

struct Texture {
    region: vec4f,
    slot: u32,
}

var<private> shaded: Fragment;

@fragment
fn styled_fragment(in: Fragment) -> @location(0) vec4f {
    shaded = in;
    set_parameters();
    let position = in.position.xy + area.origin;
    let to_local = mat2x2f(in.to_local.xy, in.to_local.zw);
    var local = to_local * (position - in.center);
    var size = in.shape.zw;
    var color = in.color;
    var covered: f32;
    if is_sprite(in) {
        covered = f32(is_in_sprite(local, to_local, in.shape));
        color *= sprite(local, to_local, in.shape, in.page, in.kind == NEAREST_SPRITE);
    } else {
        covered = coverage(in);
    }
    if in.kind == RECT || in.kind == HARD_RECT {
        size = in.shape.xy * 2.0;
    } else if in.kind == POLYGON || in.kind == HARD_POLYGON {
        let axes = edge_at(u32(in.shape.z));
        let frame = edge_at(u32(in.shape.z) + 1u);
        local = mat2x2f(axes.xy, axes.zw) * (position - frame.xy);
        size = frame.zw;
    }
    let uv = local / size + 0.5;
    let screen = (position - area.content.xy) / style.pixel_scale;
    let world = mat2x2f(style.to_world.xy, style.to_world.zw) * screen + style.world_origin;
    size /= select(1.0, style.pixel_scale, (style.flags & IS_SCREEN) != 0u);
    let result: vec4f = shade(Pixel(straight(color), uv, size, screen, world, style.time, style.progress));

    var light = vec3f(1.0);
    if (style.flags & IS_LIT) != 0u {
        let place = min((position - area.content.xy) * style.light_scale, style.light_limit);
        light = textureSampleLevel(light_map, light_sampler, place, 0.0).rgb * BRIGHTEST_LIGHT;
    }
    let lit = saturate(result.rgb * (light + style.glow.rgb));
    return vec4f(mix(lit, style.flash.rgb, style.flash.a), 1.0) * (saturate(result.a) * covered);
}

// Light that was added to a transparent image has colour and no alpha, and must not be lost.
fn straight(color: vec4f) -> vec4f {
    let alpha = max(max(color.r, color.g), max(color.b, color.a));
    return vec4f(color.rgb / max(alpha, 1e-6), alpha);
}

fn source(uv: vec2f) -> vec4f {
    if !is_sprite(shaded) {
        return straight(shaded.color);
    }
    let to_local = mat2x2f(shaded.to_local.xy, shaded.to_local.zw);
    let size = shaded.shape.zw;
    var local = (uv - 0.5) * size;
    if (style.flags & IS_SCREEN) != 0u {
        local = clamp(local, (1.0 - size) / 2.0, (size - 1.0) / 2.0);
    }
    return straight(shaded.color * sprite(local, to_local, shaded.shape, shaded.page, shaded.kind == NEAREST_SPRITE));
}

fn sample(image: Texture, uv: vec2f) -> vec4f {
    let size = image.region.zw;
    if size.x == 0.0 {
        return vec4f(1.0);
    }
    let exact = fract(uv) * size;
    let position = select(exact - 0.5, floor(exact), (style.flags & HAS_NEAREST_TEXTURES) != 0u);
    let around = vec4i(vec4f(floor(position), ceil(position)) + size.xyxy);
    let corners = vec4i(vec4u(around) % vec4u(size.xyxy)) + vec4i(image.region.xyxy);
    var color: vec4f;
    switch image.slot {
        case 0u: { color = blend(argument_0, corners, fract(position)); }
        case 1u: { color = blend(argument_1, corners, fract(position)); }
        case 2u: { color = blend(argument_2, corners, fract(position)); }
        default: { color = blend(argument_3, corners, fract(position)); }
    }
    return straight(color);
}
