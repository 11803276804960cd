var<private> image: Texture;

fn shade(pixel: Pixel) -> vec4f {
    return sample(image, pixel.uv);
}
