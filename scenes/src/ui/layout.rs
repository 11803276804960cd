//! Where each widget goes. taffy's tree is not `Send`, so it lives for one call.

use std::sync::Arc;

use glam::{Vec2, vec2};
use greenroom_protocol::{Rect, draw::TextLayout};
use taffy::{
    AlignItems, AlignSelf, FlexDirection, JustifyContent, Size, TaffyError, TaffyTree,
    style_helpers::{TaffyMaxContent, auto, length},
};

use super::{
    content::{Content, mechanism},
    node::{Kind, Node, Place},
};
use crate::{cx::Cx, looks::Align};

/// A widget on the screen.
pub(super) struct Placed {
    pub(super) rect: Rect,
    pub(super) label: Option<Arc<TextLayout>>,
    pub(super) label_align: Align,
}

impl Placed {
    /// Where a toggle's switch or a slider's track is.
    pub(super) fn mechanism(&self, node: &Node) -> Rect {
        let label = self.label.as_ref().map_or(0.0, |label| label.extent.x);
        mechanism(node, self.rect, label * node.style.text_size)
    }
}

pub(super) fn lay_out_nodes(
    nodes: &[Node],
    contents: &[Content],
    screen: Rect,
    cx: &Cx,
) -> Result<Vec<Placed>, TaffyError> {
    let sides = sides(nodes);
    let measure = |index: usize, room| {
        contents[index].measure(&nodes[index], label_align(&nodes[index], sides[index]), room, cx)
    };
    let unwrapped = (0..nodes.len()).map(|index| measure(index, f32::INFINITY).1.x).collect();
    let rooms = rooms(nodes, unwrapped, screen.size().x);

    let stretched = stretched(nodes);
    let mut tree = TaffyTree::<()>::with_capacity(nodes.len());
    let (mut ids, mut placed) = (Vec::with_capacity(nodes.len()), Vec::with_capacity(nodes.len()));
    for (index, node) in nodes.iter().enumerate() {
        let (label, needed) = measure(index, rooms[index]);
        let in_column = node.parent().is_some_and(|parent| nodes[parent].kind == Kind::Column);
        let mut style = style(node, needed, sides[index]);
        if in_column && node.style.width.is_none() {
            let own_side = node.style.align.filter(|_| node.kind == Kind::Text).map(align_items);
            style.align_self = if stretched[index] { Some(AlignSelf::STRETCH) } else { own_side };
        }
        let id = tree.new_leaf(style)?;
        node.parent().map(|parent| tree.add_child(ids[parent], id)).transpose()?;
        ids.push(id);
        let label_align = label_align(node, sides[index]);
        placed.push(Placed { rect: Rect::default(), label, label_align });
    }

    for (index, (node, &id)) in nodes.iter().zip(&ids).enumerate() {
        if let Place::Screen(_) = node.place {
            tree.compute_layout(id, Size::MAX_CONTENT)?;
        }
        let (layout, margin) = (tree.layout(id)?, node.style.margin);
        let size = vec2(layout.size.width, layout.size.height);
        let corner = match node.place {
            Place::Screen(anchor) => {
                (screen.min + margin + (screen.size() - 2.0 * margin - size) * anchor.share())
                    .round()
            }
            Place::Inside(parent) => {
                placed[parent].rect.min + vec2(layout.location.x, layout.location.y)
            }
        };
        let min = corner + node.style.offset;
        placed[index].rect = Rect { min, max: min + size };
    }
    Ok(placed)
}

/// Contents line up with the side of the screen that they are anchored to, unless told otherwise.
fn sides(nodes: &[Node]) -> Vec<Align> {
    let mut sides = Vec::with_capacity(nodes.len());
    for node in nodes {
        sides.push(node.style.align.unwrap_or_else(|| match node.place {
            Place::Screen(anchor) => anchor.side(),
            Place::Inside(parent) => sides[parent],
        }));
    }
    sides
}

/// The controls and bars of a menu are all as wide as the widest, also in a column inside it.
fn stretched(nodes: &[Node]) -> Vec<bool> {
    let mut stretched = vec![false; nodes.len()];
    for (index, node) in nodes.iter().enumerate().rev() {
        stretched[index] |= node.is_control() || matches!(node.kind, Kind::Progress(_));
        if let Some(column) = node.parent().filter(|&it| nodes[it].kind == Kind::Column) {
            stretched[column] |= stretched[index] && node.style.width.is_none();
        }
    }
    stretched
}

fn align_items(side: Align) -> AlignItems {
    [AlignItems::START, AlignItems::CENTER, AlignItems::END][side as usize]
}

fn label_align(node: &Node, side: Align) -> Align {
    match node.kind {
        Kind::Toggle(_) | Kind::Slider(_) => Align::Left,
        Kind::Text if node.style.width.is_none() => side,
        _ => node.style.align.unwrap_or(Align::Center),
    }
}

/// How wide each widget may be before its text wraps. `widths` are what the leaves would like.
fn rooms(nodes: &[Node], mut widths: Vec<f32>, screen: f32) -> Vec<f32> {
    let mut children = vec![Vec::new(); nodes.len()];
    let mut can_wrap = vec![false; nodes.len()];
    let gaps = |node: &Node, count: usize| node.style.gap * count.saturating_sub(1) as f32;
    let limited = |node: &Node, width: f32| {
        node.style.width.unwrap_or(width.min(node.style.wrap.unwrap_or(width)))
    };
    for (index, node) in nodes.iter().enumerate().rev() {
        let inside = children[index].iter().map(|&child: &usize| widths[child]);
        let inside = match node.kind {
            Kind::Row => inside.sum::<f32>() + gaps(node, children[index].len()),
            _ => inside.fold(0.0, f32::max),
        };
        widths[index] = limited(node, widths[index] + inside);
        can_wrap[index] = node.style.width.is_none()
            && (node.label.is_some() || children[index].iter().any(|&child| can_wrap[child]));
        node.parent().into_iter().for_each(|parent| children[parent].push(index));
    }

    let mut rooms: Vec<f32> = nodes.iter().map(|it| screen - 2.0 * it.style.margin).collect();
    for (index, (node, mut children)) in nodes.iter().zip(children).enumerate() {
        rooms[index] = limited(node, rooms[index]);
        let mut left = rooms[index] - 2.0 * node.padding().x;
        if node.kind != Kind::Row {
            children.iter().for_each(|&child| rooms[child] = left);
            continue;
        }
        // In a row, what is rigid or short gets what it needs, and the rest share what is left.
        left -= gaps(node, children.len());
        children
            .sort_by(|&a, &b| can_wrap[a].cmp(&can_wrap[b]).then(widths[a].total_cmp(&widths[b])));
        for (served, &child) in children.iter().enumerate() {
            rooms[child] = left / (children.len() - served) as f32;
            left -= if can_wrap[child] { widths[child].min(rooms[child]) } else { widths[child] };
        }
    }
    rooms
}

fn style(node: &Node, needed: Vec2, side: Align) -> taffy::Style {
    let own = &node.style;
    let (flex_direction, along, across) = match node.kind {
        Kind::Row => (FlexDirection::Row, own.align.unwrap_or(Align::Center), own.vertical),
        _ => (FlexDirection::Column, own.vertical, side),
    };
    let (x, y) = (length(node.padding().x), length(node.padding().y));
    taffy::Style {
        flex_direction,
        flex_shrink: 0.0,
        align_items: align_items(across),
        justify_content: [JustifyContent::START, JustifyContent::CENTER, JustifyContent::END]
            [along as usize],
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
