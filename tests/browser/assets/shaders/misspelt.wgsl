fn shade(pixel: Pixel) -> vec4f {
    return pixle.color;
}
