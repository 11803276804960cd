use glam::Vec2;
use greenroom_protocol::Color;

/// A value that [`NewTween::call`](crate::api::NewTween::call) can move between two ends.
///
/// ```
#[doc = in_a_hook!()]
/// #[derive(Clone, Copy)]
/// struct Shot {
///     position: Vec2,
///     zoom: f32,
/// }
///
/// impl Lerp for Shot {
///     fn lerp_to(self, to: Self, amount: f32) -> Self {
///         let position = self.position.lerp_to(to.position, amount);
///         Self { position, zoom: self.zoom.lerp_to(to.zoom, amount) }
///     }
/// }
///
/// let wide = Shot { position: vec2(480.0, 270.0), zoom: 1.0 };
/// cx.timers.tween(2.0).call(wide, Shot { zoom: 3.0, ..wide }, |cx, shot| {
///     cx.camera.set_position(shot.position);
///     cx.camera.set_zoom(shot.zoom);
/// });
/// # });
/// ```
pub trait Lerp: Copy + Send + 'static {
    /// Exactly `self` at 0 and exactly `to` at 1. Some easings go a little past both.
    fn lerp_to(self, to: Self, amount: f32) -> Self;
}

macro_rules! lerps {
    ($($kind:ty: $factor:ty),*) => {$(
        impl Lerp for $kind {
            fn lerp_to(self, to: Self, amount: f32) -> Self {
                self * <$factor>::from(1.0 - amount) + to * <$factor>::from(amount)
            }
        }
    )*};
}

lerps!(f32: f32, f64: f64, Vec2: f32);

impl Lerp for Color {
    fn lerp_to(self, to: Self, amount: f32) -> Self {
        self.lerp(to, amount)
    }
}
