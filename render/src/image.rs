//! Pixels that have been read back.

use std::fmt;

use glam::UVec2;

/// Red, green, blue and alpha.
pub(crate) type Pixel = [u8; 4];

/// An opaque sRGB picture of at least one pixel.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    size: UVec2,
    pixels: Vec<Pixel>,
}

impl Image {
    pub(crate) fn blank(size: UVec2) -> Self {
        Self { size, pixels: vec![Pixel::default(); size.x as usize * size.y as usize] }
    }

    /// The image's width and height in pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// The red, green, blue and alpha of one pixel. Coordinates count from the top left.
    ///
    /// # Panics
    ///
    /// If the pixel is outside the image.
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        assert!(x < self.size.x && y < self.size.y, "pixel ({x}, {y}) is outside {self:?}");
        self.pixels[self.index(x, y)]
    }

    /// Every pixel, row by row from the top.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    /// Encodes the image as the contents of a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.size.x, self.size.y);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
        encoder
            .write_header()
            .and_then(|mut writer| {
                writer.write_image_data(self.pixels.as_flattened())?;
                writer.finish()
            })
            .expect("an image is never empty, and writing to memory cannot fail");
        file
    }

    /// Overwrites part of a row, from `x` to the right.
    pub(crate) fn write(&mut self, x: u32, y: u32, pixels: &[Pixel]) {
        let start = self.index(x, y);
        self.pixels[start..][..pixels.len()].copy_from_slice(pixels);
    }

    fn index(&self, x: u32, y: u32) -> usize {
        y as usize * self.size.x as usize + x as usize
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Image").field("size", &self.size).finish_non_exhaustive()
    }
}
