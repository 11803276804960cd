//! Where each widget goes. taffy's tree is not `Send`, so it lives for one call.

use glam::{Vec2, vec2};
use greenroom_protocol::Rect;
use taffy::{
    AlignItems, AlignSelf, FlexDirection, JustifyContent, Size, TaffyError, TaffyTree,
    style_helpers::{TaffyMaxContent, auto, length},
};

use super::{
    node::{Kind, Node, Place},
    theme,
};
use crate::draw::lay_out;

/// A rectangle on the screen for each node.
pub(super) fn lay_out_nodes(nodes: &[Node], screen: Rect) -> Result<Vec<Rect>, TaffyError> {
    let mut tree = TaffyTree::<()>::with_capacity(nodes.len());
    let mut ids = Vec::with_capacity(nodes.len());
    // A column lines its contents up with the side of the screen that it is anchored to.
    let mut sides = Vec::with_capacity(nodes.len());
    for node in nodes {
        let (side, parent) = match node.place {
            Place::Screen(anchor) => (anchor.share().x, None),
            Place::Inside(parent) => (sides[parent], Some(parent)),
        };
        let in_column = parent.is_some_and(|parent| nodes[parent].kind == Kind::Column);
        let id = tree.new_leaf(style(node, side, in_column))?;
        parent.map(|parent| tree.add_child(ids[parent], id)).transpose()?;
        ids.push(id);
        sides.push(side);
    }

    let mut rects: Vec<Rect> = Vec::with_capacity(nodes.len());
    for (node, &id) in nodes.iter().zip(&ids) {
        if let Place::Screen(_) = node.place {
            tree.compute_layout(id, Size::MAX_CONTENT)?;
        }
        let layout = tree.layout(id)?;
        let size = vec2(layout.size.width, layout.size.height);
        let corner = match node.place {
            Place::Screen(anchor) => (screen.min
                + theme::MARGIN
                + (screen.size() - 2.0 * theme::MARGIN - size) * anchor.share())
            .round(),
            Place::Inside(parent) => rects[parent].min + vec2(layout.location.x, layout.location.y),
        };
        let min = corner + node.style.offset;
        rects.push(Rect { min, max: min + size });
    }
    Ok(rects)
}

fn style(node: &Node, side: f32, in_column: bool) -> taffy::Style {
    let own = &node.style;
    let padding =
        if node.is_button() { vec2(2.0, 1.0) * own.padding } else { Vec2::splat(own.padding) };
    let text = node.label().map(|label| lay_out(label, own.face()).extent * own.text_size);
    let needed = text.map_or(Vec2::ZERO, |text| text.ceil() + 2.0 * padding);
    let (x, y) = (length(padding.x), length(padding.y));
    taffy::Style {
        flex_direction: if node.kind == Kind::Row {
            FlexDirection::Row
        } else {
            FlexDirection::Column
        },
        flex_shrink: 0.0,
        align_items: match side {
            _ if node.kind == Kind::Row => AlignItems::CENTER,
            0.0 => AlignItems::START,
            1.0 => AlignItems::END,
            _ => AlignItems::CENTER,
        },
        // The buttons of a menu are all as wide as the widest.
        align_self: (node.is_button() && in_column && own.width.is_none())
            .then_some(AlignSelf::STRETCH),
        justify_content: JustifyContent::CENTER,
        gap: Size { width: length(own.gap), height: length(own.gap) },
        padding: taffy::Rect { left: x, right: x, top: y, bottom: y },
        size: Size {
            width: own.width.map_or(auto(), length),
            height: own.height.map_or(auto(), length),
        },
        min_size: Size {
            width: length(own.width.unwrap_or(needed.x)),
            height: length(own.height.unwrap_or(needed.y)),
        },
        ..taffy::Style::default()
    }
}
