//! Aseprite's blend modes, with its own rounding, so that a frame has the pixels that it exports.

use aseprite_loader::binary::blend_mode::BlendMode;
use glam::{DVec3, IVec3, IVec4, U8Vec4};

use super::atlas::Pixel;

/// Puts `source` over `backdrop`.
pub(super) fn blend(mode: BlendMode, backdrop: Pixel, source: Pixel, opacity: u8) -> Pixel {
    if source[3] == 0 {
        return backdrop;
    } else if mode == BlendMode::Normal && source[3] & opacity == u8::MAX {
        return source;
    }
    let [below, above] = [backdrop, source].map(|it| U8Vec4::from(it).as_ivec4());
    let alpha = multiply(above.w, opacity.into());
    let mut result = over(below, above.truncate(), alpha);
    // A mode counts for as much as there is something under it.
    if mode != BlendMode::Normal && below.w != 0 {
        let blended = over(below, mix(mode, below.truncate(), above.truncate()), alpha);
        result = lerp(lerp(result, blended, below.w), blended, multiply(below.w, alpha));
    }
    result.as_u8vec4().into()
}

/// The product of two fractions of 255.
pub(super) fn multiply(a: i32, b: i32) -> i32 {
    let product = a * b + 0x80;
    ((product >> 8) + product) >> 8
}

fn divide(a: i32, b: i32) -> i32 {
    if a >= b { 255 } else { (a * 255 + b / 2) / b }
}

fn over(below: IVec4, color: IVec3, alpha: i32) -> IVec4 {
    if below.w == 0 {
        return color.extend(alpha);
    }
    let total = alpha + below.w - multiply(below.w, alpha);
    (below.truncate() + (color - below.truncate()) * alpha / total).extend(total)
}

fn lerp(from: IVec4, to: IVec4, amount: i32) -> IVec4 {
    from + (to - from).map(|it| multiply(it, amount))
}

fn mix(mode: BlendMode, below: IVec3, above: IVec3) -> IVec3 {
    let [base, source] = [below, above].map(|it| it.as_dvec3() / 255.0);
    let whole = match mode {
        BlendMode::Hue => {
            with_luminosity(with_saturation(source, saturation(base)), luminosity(base))
        }
        BlendMode::Saturation => {
            with_luminosity(with_saturation(base, saturation(source)), luminosity(base))
        }
        BlendMode::Color => with_luminosity(source, luminosity(base)),
        BlendMode::Luminosity => with_luminosity(base, luminosity(source)),
        BlendMode::SoftLight => {
            DVec3::from([0, 1, 2].map(|it| soft_light(base[it], source[it]))) + 0.5 / 255.0
        }
        _ => return IVec3::from([0, 1, 2].map(|it| mix_channel(mode, below[it], above[it]))),
    };
    (whole * 255.0).as_ivec3()
}

fn mix_channel(mode: BlendMode, below: i32, above: i32) -> i32 {
    let screen = |a: i32, b: i32| a + b - multiply(a, b);
    let hard_light =
        |a: i32, b: i32| if b < 128 { multiply(a, 2 * b) } else { screen(a, 2 * b - 255) };
    match mode {
        BlendMode::Multiply => multiply(below, above),
        BlendMode::Screen => screen(below, above),
        BlendMode::Overlay => hard_light(above, below),
        BlendMode::HardLight => hard_light(below, above),
        BlendMode::Darken => below.min(above),
        BlendMode::Lighten => below.max(above),
        BlendMode::ColorDodge | BlendMode::Divide if below == 0 => 0,
        BlendMode::ColorDodge => divide(below, 255 - above),
        BlendMode::Divide => divide(below, above),
        BlendMode::ColorBurn if below == 255 => 255,
        BlendMode::ColorBurn => 255 - divide(255 - below, above),
        BlendMode::Difference => (below - above).abs(),
        BlendMode::Exclusion => below + above - 2 * multiply(below, above),
        BlendMode::Addition => (below + above).min(255),
        BlendMode::Subtract => (below - above).max(0),
        _ => above,
    }
}

fn soft_light(below: f64, above: f64) -> f64 {
    let lightest =
        if below <= 0.25 { ((16.0 * below - 12.0) * below + 4.0) * below } else { below.sqrt() };
    below
        + (2.0 * above - 1.0) * if above <= 0.5 { below * (1.0 - below) } else { lightest - below }
}

fn luminosity(color: DVec3) -> f64 {
    0.3 * color.x + 0.59 * color.y + 0.11 * color.z
}

fn saturation(color: DVec3) -> f64 {
    color.max_element() - color.min_element()
}

fn with_luminosity(color: DVec3, wanted: f64) -> DVec3 {
    let mut color = color + (wanted - luminosity(color));
    let (gray, low, high) = (luminosity(color), color.min_element(), color.max_element());
    if low < 0.0 {
        color = gray + (color - gray) * gray / (gray - low);
    }
    if high > 1.0 {
        color = gray + (color - gray) * (1.0 - gray) / (high - gray);
    }
    color
}

/// Where two channels are equal, Aseprite may give one of them two ranks and the other none. Its
/// pictures show that, so this ranks them in the same way.
fn with_saturation(mut color: DVec3, wanted: f64) -> DVec3 {
    let last_of = |is_ahead: fn(&f64, &f64) -> bool| {
        [1, 0]
            .into_iter()
            .fold(2, |best, it| if is_ahead(&color[it], &color[best]) { it } else { best })
    };
    let (low, high) = (last_of(f64::lt), last_of(f64::gt));
    let middle = match (color.x > color.y, color.y > color.z) {
        (true, true) | (false, false) => 1,
        (true, false) if color.x > color.z => 2,
        (false, true) if color.z > color.x => 2,
        _ => 0,
    };
    let range = color[high] - color[low];
    color[middle] = if range > 0.0 { (color[middle] - color[low]) * wanted / range } else { 0.0 };
    color[high] = if range > 0.0 { wanted } else { 0.0 };
    color[low] = 0.0;
    color
}
