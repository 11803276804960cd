//! Works out where each widget goes, with taffy's flexbox. A taffy tree is not `Send`, so a new one
//! is built for each layout.

use std::sync::Arc;

use glam::{Vec2, vec2};
use greenroom_protocol::{
    Rect, TouchControl,
    draw::{HitRegion, TextLayout},
};
use taffy::{
    AlignItems, AlignSelf, FlexDirection, JustifyContent, Size, TaffyError, TaffyTree,
    style_helpers::{TaffyMaxContent, auto, length},
};

use super::{
    content::{Content, track_rect},
    node::{Kind, Node, Place},
};
use crate::{cx::Cx, looks::Align};

/// The widgets that a `view` declared, laid out. The lists have one entry for each widget.
#[derive(Default)]
pub(crate) struct Layout {
    pub(super) nodes: Vec<Node>,
    pub(super) contents: Vec<Content>,
    pub(super) placed: Vec<PlacedWidget>,
    /// The part of the screen that the widgets are anchored to.
    screen: Rect,
}

impl Layout {
    pub(crate) fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    /// Lays the nodes out, unless nothing has changed since the last call.
    pub(super) fn update(&mut self, nodes: Vec<Node>, cx: &Cx) {
        let screen = cx.camera.viewport();
        let contents: Vec<_> = nodes.iter().map(|node| Content::find(node, cx)).collect();
        if nodes != self.nodes || contents != self.contents || screen != self.screen {
            let placed = lay_out_nodes(&nodes, &contents, screen, cx).unwrap_or_default();
            *self = Self { nodes, contents, placed, screen };
        }
    }

    /// Appends the areas that stop the pointer, back to front: every widget with a background.
    pub(crate) fn add_hit_regions(&self, regions: &mut Vec<HitRegion>) {
        let widgets = self.nodes.iter().zip(&self.placed);
        for (node, placed) in widgets.filter(|(node, _)| node.style.background.is_some()) {
            let (takes_keys, disabled) = (node.takes_focus(), node.style.disabled);
            let touch_control = node.touch_binding().map(|binding| {
                Box::new(TouchControl { binding: binding.clone(), bounds: placed.rect })
            });
            let mut label =
                node.label.clone().filter(|_| node.is_control() || touch_control.is_some());
            // A slider's label goes on the region of its track, so that a click that is aimed by
            // label lands where it moves the slider.
            let track = matches!(node.kind, Kind::Slider(_)).then(|| HitRegion {
                rect: placed.track_rect(node),
                label: label.take(),
                takes_keys,
                disabled,
                touch_control: None,
            });
            regions.push(HitRegion {
                rect: placed.rect,
                label,
                takes_keys,
                disabled,
                touch_control,
            });
            regions.extend(track);
        }
    }
}

/// One widget's place on the screen, and its laid-out label.
pub(super) struct PlacedWidget {
    pub(super) rect: Rect,
    pub(super) label: Option<Arc<TextLayout>>,
    pub(super) label_align: Align,
}

impl PlacedWidget {
    /// Where a toggle's switch or a slider's track is.
    pub(super) fn track_rect(&self, node: &Node) -> Rect {
        let label = self.label.as_ref().map_or(0.0, |label| label.extent.x);
        track_rect(node, self.rect, label * node.style.text_size)
    }
}

fn lay_out_nodes(
    nodes: &[Node],
    contents: &[Content],
    screen: Rect,
    cx: &Cx,
) -> Result<Vec<PlacedWidget>, TaffyError> {
    let alignments = alignments(nodes);
    let measure = |index: usize, max_width| {
        contents[index].measure(
            &nodes[index],
            label_align(&nodes[index], alignments[index]),
            max_width,
            cx,
        )
    };
    let unwrapped = (0..nodes.len()).map(|index| measure(index, f32::INFINITY).1.x).collect();
    let max_widths = max_widths(nodes, unwrapped, screen.size().x);

    let stretched = stretched(nodes);
    let mut tree = TaffyTree::<()>::with_capacity(nodes.len());
    let (mut ids, mut placed) = (Vec::with_capacity(nodes.len()), Vec::with_capacity(nodes.len()));
    for (index, node) in nodes.iter().enumerate() {
        let (label, needed) = measure(index, max_widths[index]);
        let in_column = node.parent().is_some_and(|parent| nodes[parent].kind == Kind::Column);
        let mut style = style(node, needed, alignments[index]);
        if in_column && node.style.width.is_none() {
            let own_side = node.style.align.filter(|_| node.kind == Kind::Text).map(align_items);
            style.align_self = if stretched[index] { Some(AlignSelf::STRETCH) } else { own_side };
        }
        let id = tree.new_leaf(style)?;
        node.parent().map(|parent| tree.add_child(ids[parent], id)).transpose()?;
        ids.push(id);
        let label_align = label_align(node, alignments[index]);
        placed.push(PlacedWidget { rect: Rect::default(), label, label_align });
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

/// Each node's horizontal alignment. Unless it has its own, a node takes its parent's, or the side
/// of the screen that it is anchored to.
fn alignments(nodes: &[Node]) -> Vec<Align> {
    let mut alignments = Vec::with_capacity(nodes.len());
    for node in nodes {
        alignments.push(node.style.align.unwrap_or_else(|| match node.place {
            Place::Screen(anchor) => anchor.side(),
            Place::Inside(parent) => alignments[parent],
        }));
    }
    alignments
}

/// Whether each node is stretched across its column. This makes the controls and progress bars of a
/// menu all as wide as the widest, even those in a nested column.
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

/// How wide each widget may be before its text wraps. `widths` are the nodes' unwrapped widths,
/// without their children.
///
/// taffy's measure callback would give other layouts. Flexbox makes a row's item as wide as the
/// share that it was given, even if its text then wraps narrower, whereas here a wrapped label and
/// the panel around it shrink to the longest line. So text is wrapped first, and taffy only places
/// boxes of known sizes.
fn max_widths(nodes: &[Node], mut widths: Vec<f32>, screen: f32) -> Vec<f32> {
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

    let mut max_widths: Vec<f32> = nodes.iter().map(|it| screen - 2.0 * it.style.margin).collect();
    for (index, (node, mut children)) in nodes.iter().zip(children).enumerate() {
        max_widths[index] = limited(node, max_widths[index]);
        let mut remaining = max_widths[index] - 2.0 * node.padding().x;
        if node.kind != Kind::Row {
            children.iter().for_each(|&child| max_widths[child] = remaining);
            continue;
        }
        // In a row, children that cannot wrap or are short get the width that they need, and the
        // others share the rest equally.
        remaining -= gaps(node, children.len());
        children
            .sort_by(|&a, &b| can_wrap[a].cmp(&can_wrap[b]).then(widths[a].total_cmp(&widths[b])));
        for (position, &child) in children.iter().enumerate() {
            max_widths[child] = remaining / (children.len() - position) as f32;
            remaining -=
                if can_wrap[child] { widths[child].min(max_widths[child]) } else { widths[child] };
        }
    }
    max_widths
}

fn style(node: &Node, needed: Vec2, side: Align) -> taffy::Style {
    let own = &node.style;
    let (flex_direction, along, across) = match node.kind {
        Kind::Row => (FlexDirection::Row, own.align.unwrap_or(Align::Center), own.vertical_align),
        _ => (FlexDirection::Column, own.vertical_align, side),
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
