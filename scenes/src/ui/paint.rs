//! From laid-out widgets to draw items.

use glam::Affine2;
use greenroom_protocol::{
    Color, Rect,
    draw::{Figure, Item, Picture, Region},
};

use super::{node::Node, theme};
use crate::draw::lay_out;

/// What the player is doing to a button.
#[derive(Clone, Copy)]
pub(super) struct Attention {
    pub(super) focused: bool,
    pub(super) hovered: bool,
    pub(super) pressed: bool,
}

pub(super) fn paint_node(node: &Node, rect: Rect, attention: Attention, picture: &mut Picture) {
    let style = &node.style;
    if let Some(background) = style.background {
        let mut frame = |color, stroke| {
            let figure = Figure::Rect { size: rect.size(), radius: style.radius, stroke };
            picture.items.push(Item {
                transform: Affine2::from_translation(rect.center()),
                color,
                figure,
            });
        };
        let fill = match attention {
            Attention { pressed: true, .. } => background.lerp(Color::BLACK, 0.25),
            Attention { hovered: true, .. } => background.lerp(theme::FOCUS, 0.25),
            Attention { focused: true, .. } => background.lerp(theme::FOCUS, 0.15),
            _ => background,
        };
        frame(fill, None);
        if attention.focused {
            frame(theme::FOCUS, Some(2.0));
        } else if background == theme::PANEL {
            frame(theme::PANEL_EDGE, Some(1.0));
        }
        let label = node.label().filter(|_| node.is_button()).map(Into::into);
        picture.regions.push(Region { rect, label, takes_keys: style.takes_keys });
    }
    if let Some(label) = node.label() {
        let (layout, size) = (lay_out(label, style.face()), style.text_size);
        let corner = (rect.center() - layout.extent * size / 2.0).round();
        let (transform, figure) =
            (Affine2::from_translation(corner), Figure::Text { layout, size });
        picture.items.push(Item { transform, color: style.color, figure });
    }
}
