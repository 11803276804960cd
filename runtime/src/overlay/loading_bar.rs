//! The progress bar that a window shows until the first scene can start.

use std::sync::Arc;

use glam::{UVec2, vec2};
use greenroom_protocol::{
    Color, Rect, Scaling,
    draw::{Frame, Item, Layer, Picture},
};

pub(crate) fn loading_frame(size: UVec2, background: Color, progress: f32) -> Frame {
    let screen = size.as_vec2();
    let track = Rect::around(screen / 2.0, vec2(screen.x * 0.4, screen.y * 0.02));
    let done = Rect { max: track.min + track.size() * vec2(progress, 1.0), ..track };
    let is_light = background.r + background.g + background.b > 1.5;
    let bar_color = if is_light { Color::BLACK } else { Color::WHITE };
    let items = [(track, bar_color.alpha(0.2)), (done, bar_color)]
        .map(|(rect, color)| Item::filling(rect, color));
    let picture = Picture { items: items.into(), ..Picture::default() };
    Frame {
        size,
        scaling: Scaling::Letterbox,
        background,
        layers: vec![Layer::Picture(Arc::new(picture))],
    }
}
