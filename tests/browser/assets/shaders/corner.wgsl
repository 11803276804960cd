fn shade(pixel: Pixel) -> vec4f {
    return select(pixel.color, vec4f(1.0, 1.0, 0.0, 1.0), pixel.screen.x > 280.0 && pixel.uv.y < 0.2);
}
