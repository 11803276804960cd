// Burns a sprite away from the top, one texel at a time.

// From 0, which is whole, to 1, which is gone.
var<private> amount: f32;
var<private> edge: vec3f = vec3f(1.0, 0.6, 0.2);

fn shade(pixel: Pixel) -> vec4f {
    let texel = floor(pixel.uv * pixel.size);
    let noise = fract(sin(dot(texel, vec2f(17.3, 41.9))) * 913.7);
    let left = mix(noise, pixel.uv.y, 0.5) + 0.2 - amount * 1.2;
    let color = select(pixel.color.rgb, edge, left < 0.2);
    return vec4f(color, pixel.color.a * step(0.0, left));
}
