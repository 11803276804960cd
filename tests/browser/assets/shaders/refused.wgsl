// Valid WGSL, but no pipeline can be made without a value for the constant.
override gain: f32;

fn shade(pixel: Pixel) -> vec4f {
    return vec4f(gain);
}
