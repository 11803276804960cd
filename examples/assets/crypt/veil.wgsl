// The last room crumbles into squares, from the middle outwards.

fn shade(pixel: Pixel) -> vec4f {
    let square = floor(pixel.screen / 12.0);
    let noise = fract(sin(dot(square, vec2f(17.3, 41.9))) * 913.7);
    let outward = length(square * 12.0 / pixel.size - 0.5) * 1.4;
    let left = mix(outward, noise, 0.25) + 0.25 - pixel.progress * 1.25;
    return vec4f(pixel.color.rgb * smoothstep(0.1, 0.25, left), step(0.0, left));
}
