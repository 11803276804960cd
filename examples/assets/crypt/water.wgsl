// Ripples of light that drift over the water, in whole pixels of the art.

var<private> glint: vec3f = vec3f(0.6, 0.9, 1.0);

fn shade(pixel: Pixel) -> vec4f {
    let at = floor(pixel.world);
    let time = pixel.time;
    let across = sin(at.x * 0.31 + time * 1.1 + 1.8 * sin(at.y * 0.37 + time * 0.7));
    let down = sin(at.y * 0.62 - time * 0.9 + 1.6 * sin(at.x * 0.23 - time * 0.6));
    let ripple = across + down;
    let depth = 0.85 + 0.12 * round(ripple);
    let shine = 0.3 * step(abs(ripple), 0.16) + 0.55 * step(1.88, ripple);
    return vec4f(mix(pixel.color.rgb * depth, glint, shine), pixel.color.a);
}
