use serde::{Deserialize, Serialize};

/// An sRGB colour with straight alpha. Every channel runs from 0 to 1.
///
/// ```
#[doc = in_a_hook!()]
/// let health = 0.25;
/// let color = Color::RED.lerp(Color::hex(0x40c057), health).alpha(0.8);
/// cx.world.spawn((Transform::at(80.0, 20.0), Shape::rect(100.0 * health, 8.0).color(color)));
/// assert!(color.r > color.g);
/// # });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Color {
    /// Red.
    pub r: f32,
    /// Green.
    pub g: f32,
    /// Blue.
    pub b: f32,
    /// Opacity.
    pub a: f32,
}

macro_rules! named_colors {
    ($($name:ident $rgb:literal)*) => {
        impl Color {
            $(
                #[doc = concat!("The CSS colour of this name, `", stringify!($rgb), "`.")]
                pub const $name: Self = Self::hex($rgb);
            )*
        }
    };
}

named_colors! {
    BLACK 0x000000 WHITE 0xffffff GRAY 0x808080 SILVER 0xc0c0c0
    RED 0xff0000 GREEN 0x008000 BLUE 0x0000ff LIME 0x00ff00
    YELLOW 0xffff00 CYAN 0x00ffff MAGENTA 0xff00ff ORANGE 0xffa500
    PURPLE 0x800080 PINK 0xffc0cb BROWN 0xa52a2a TEAL 0x008080 NAVY 0x000080
    TOMATO 0xff6347 GOLD 0xffd700 SKY_BLUE 0x87ceeb CORAL 0xff7f50 VIOLET 0xee82ee
}

impl Color {
    /// Draws nothing.
    pub const TRANSPARENT: Self = Self::BLACK.alpha(0.0);

    /// An opaque colour.
    pub const fn rgb(r: f32, g: f32, b: f32) -> Self {
        Self { r, g, b, a: 1.0 }
    }

    /// An opaque colour from `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes();
        Self::rgb(r as f32 / 255.0, g as f32 / 255.0, b as f32 / 255.0)
    }

    /// The same colour with this opacity.
    pub const fn alpha(self, a: f32) -> Self {
        Self { a, ..self }
    }

    /// This colour at 0, `other` at 1, and a blend between.
    pub fn lerp(self, other: Self, amount: f32) -> Self {
        let mix = |from: f32, to: f32| from * (1.0 - amount) + to * amount;
        Self {
            r: mix(self.r, other.r),
            g: mix(self.g, other.g),
            b: mix(self.b, other.b),
            a: mix(self.a, other.a),
        }
    }
}
