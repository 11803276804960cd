//! Maths that gives the same bits on every platform.
//!
//! `f32::sin` and its like call the system's library, and their last bits differ between systems and
//! browsers. A game that uses them has other hashes there, and its replays go another way. The four
//! operations, `sqrt`, rounding and all of [`Vec2`](glam::Vec2)'s methods are the same everywhere.
//!
//! ```
//! use greenroom::math;
//!
//! assert_eq!(math::sin(1.0).to_bits(), 0x3f57_6aa4);
//! assert_eq!(math::powf(2.0, 10.0), 1024.0);
//! assert_eq!(math::atan2(1.0, 0.0), std::f32::consts::FRAC_PI_2);
//! ```

macro_rules! functions {
    ($($(#[$doc:meta])* $name:ident($($argument:ident),*) = $libm:ident;)*) => {$(
        $(#[$doc])*
        #[inline]
        pub fn $name($($argument: f32),*) -> f32 {
            libm::$libm($($argument),*)
        }
    )*};
}

functions! {
    /// The sine of an angle.
    sin(radians) = sinf;
    /// The cosine of an angle.
    cos(radians) = cosf;
    /// The tangent of an angle.
    tan(radians) = tanf;
    /// The angle, from -π/2 to π/2, that has this sine.
    asin(sine) = asinf;
    /// The angle, from 0 to π, that has this cosine.
    acos(cosine) = acosf;
    /// The angle, from -π/2 to π/2, that has this tangent.
    atan(tangent) = atanf;
    /// The angle of the point (`x`, `y`), from -π to π.
    atan2(y, x) = atan2f;
    /// The hyperbolic tangent, which goes smoothly from -1 to 1.
    tanh(x) = tanhf;
    /// e to this power.
    exp(power) = expf;
    /// The natural logarithm.
    ln(x) = logf;
    /// The logarithm to base 2.
    log2(x) = log2f;
    /// The logarithm to base 10.
    log10(x) = log10f;
    /// `base` to this power.
    powf(base, power) = powf;
    /// The cube root.
    cbrt(x) = cbrtf;
    /// The length of the vector (`x`, `y`).
    hypot(x, y) = hypotf;
}
