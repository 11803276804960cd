//! Places the widgets' boxes, with taffy's flexbox. A taffy tree is not `Send`, so a new one is built
//! for each layout.
//!
//! To taffy, a grid or a scroll area is a box with nothing in it. Its contents are trees of their
//! own, which are measured first and placed afterwards.

use glam::{Vec2, vec2};
use greenroom_protocol::Rect;
use taffy::{
    AlignItems, AlignSelf, FlexDirection, JustifyContent, NodeId, Size, TaffyError, TaffyTree,
    style_helpers::{TaffyMaxContent, auto, length},
};

use super::{
    content::{Content, Measurement},
    grid::Tracks,
    placed::PlacedWidget,
    scrolling::{BAR_ROOM, ScrollArea},
    widths::max_widths,
};
use crate::{
    cx::Cx,
    looks::Align,
    ui::node::{Kind, Node, Place},
};

/// A scroll area with no height of its own takes at most this share of the screen's.
const SCROLL_AREA_HEIGHT: f32 = 0.6;
/// A list is at least this many ems wide, so that short rows do not change its width as they pass.
const LIST_WIDTH: f32 = 12.0;

struct Boxes<'a> {
    nodes: &'a [Node],
    children: Vec<Vec<usize>>,
    alignments: Vec<Align>,
    screen: Rect,
    tree: TaffyTree<()>,
    /// For each node, its own box, and the box that its children go in. The two differ for a scroll
    /// area, and a grid or a list has no second one.
    ids: Vec<(NodeId, Option<NodeId>)>,
}

pub(super) fn lay_out(
    nodes: &[Node],
    contents: &[Content],
    screen: Rect,
    cx: &Cx,
) -> Result<(Vec<PlacedWidget>, Vec<ScrollArea>), TaffyError> {
    let mut children = vec![Vec::new(); nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        node.parent().into_iter().for_each(|parent| children[parent].push(index));
    }
    let (tree, ids) = (TaffyTree::with_capacity(nodes.len()), Vec::with_capacity(nodes.len()));
    let mut boxes = Boxes { nodes, children, alignments: alignments(nodes), screen, tree, ids };
    let label_aligns = Vec::from_iter(
        nodes.iter().zip(&boxes.alignments).map(|(it, &side)| label_align(it, side)),
    );
    let unwrapped = Vec::from_iter(
        (0..nodes.len()).map(|it| contents[it].measure(&nodes[it], label_aligns[it], cx)),
    );
    let own_widths = unwrapped.iter().map(|it| it.size.x).collect();
    let max_widths = max_widths(nodes, &boxes.children, own_widths, screen.size().x);

    let mut placed = Vec::with_capacity(nodes.len());
    for (index, (unwrapped, is_stretched)) in
        unwrapped.into_iter().zip(stretched(nodes)).enumerate()
    {
        let (node, label_align) = (&nodes[index], label_aligns[index]);
        let Measurement { label, part, size } =
            contents[index].wrap(node, unwrapped, label_align, max_widths[index], cx);
        boxes.add(index, size, is_stretched)?;
        let rect = Rect::default();
        placed.push(PlacedWidget { rect, unscrolled: rect, clip: None, label, label_align, part });
    }
    for index in (0..nodes.len()).rev() {
        boxes.fit_to_contents(index, max_widths[index])?;
    }
    let areas = boxes.place(&mut placed)?;
    Ok((placed, areas))
}

impl Boxes<'_> {
    fn add(&mut self, index: usize, needed: Vec2, is_stretched: bool) -> Result<(), TaffyError> {
        let node = &self.nodes[index];
        let mut style = style(node, needed, self.alignments[index]);
        if node.parent().is_some_and(|it| !self.nodes[it].is_row()) && node.style.width.is_none() {
            let own_side = node.style.align.filter(|_| node.kind == Kind::Text).map(align_items);
            style.align_self = if is_stretched { Some(AlignSelf::STRETCH) } else { own_side };
        }
        let column = (node.kind == Kind::Scroll(None)).then(|| {
            let taffy::Style { flex_direction, align_items, gap, .. } = style;
            taffy::Style { flex_direction, align_items, gap, ..taffy::Style::default() }
        });
        let id = self.tree.new_leaf(style)?;
        let inner = match column {
            Some(column) => Some(self.tree.new_leaf(column)?),
            None => (!matches!(node.kind, Kind::Grid(_) | Kind::Scroll(_))).then_some(id),
        };
        node.parent()
            .and_then(|it| self.ids[it].1)
            .map(|it| self.tree.add_child(it, id))
            .transpose()?;
        self.ids.push((id, inner));
        Ok(())
    }

    /// Gives a grid or a scroll area the size that its contents need.
    fn fit_to_contents(&mut self, index: usize, max_width: f32) -> Result<(), TaffyError> {
        let node = &self.nodes[index];
        let padding = 2.0 * node.padding();
        let needed = match node.kind {
            Kind::Grid(columns) => self.tracks(index, columns)?.size() + padding,
            Kind::Scroll(_) => {
                let mut size = self.scrolled_size(index, 0.0)? + padding + vec2(BAR_ROOM, 0.0);
                size.y += if size.x > max_width { BAR_ROOM } else { 0.0 };
                let grows_down = node.style.grow > 0.0
                    && node.parent().is_some_and(|it| !self.nodes[it].is_row());
                let tallest =
                    if grows_down { 0.0 } else { self.screen.size().y * SCROLL_AREA_HEIGHT };
                size.min(vec2(max_width, tallest.round())).max(padding)
            }
            _ => return Ok(()),
        };
        let size =
            vec2(node.style.width.unwrap_or(needed.x), node.style.height.unwrap_or(needed.y));
        self.set_min_size(self.ids[index].0, size)
    }

    fn tracks(&mut self, index: usize, columns: usize) -> Result<Tracks, TaffyError> {
        Ok(Tracks::fit(&self.child_sizes(index)?, columns, self.nodes[index].style.gap))
    }

    /// The size of all that a scroll area holds, when that is at least `width` wide.
    fn scrolled_size(&mut self, index: usize, width: f32) -> Result<Vec2, TaffyError> {
        let node = &self.nodes[index];
        if let Kind::Scroll(Some(rows)) = node.kind {
            let least = if node.style.width.is_some() || width > 0.0 {
                width
            } else {
                LIST_WIDTH * node.style.text_size
            };
            let widest = self.child_sizes(index)?.iter().map(|it| it.x).fold(least, f32::max);
            return Ok(vec2(widest, rows.count as f32 * rows.height));
        }
        let Some(column) = self.ids[index].1 else { return Ok(Vec2::ZERO) };
        self.set_min_size(column, vec2(width, 0.0))?;
        self.compute(column)
    }

    fn child_sizes(&mut self, index: usize) -> Result<Vec<Vec2>, TaffyError> {
        (0..self.children[index].len())
            .map(|nth| self.compute(self.ids[self.children[index][nth]].0))
            .collect()
    }

    fn place(&mut self, placed: &mut [PlacedWidget]) -> Result<Vec<ScrollArea>, TaffyError> {
        let mut areas = Vec::new();
        // Each container leaves a corner for its children to be placed from, or a cell for each.
        let (mut corners, mut cells) = (vec![Vec2::ZERO; placed.len()], vec![None; placed.len()]);
        for (index, node) in self.nodes.iter().enumerate() {
            let id = self.ids[index].0;
            let (corner, size) = match (node.place, cells[index]) {
                (Place::Screen(anchor), _) => {
                    let (size, margin) = (self.compute(id)?, node.style.margin);
                    let area = node.hud().map_or(self.screen, |hud| hud.viewport);
                    let spare = area.size() - 2.0 * margin - size;
                    ((area.min + margin + spare * anchor.share()).round(), size)
                }
                (Place::Inside(_), Some(cell)) => self.place_in_cell(index, cell)?,
                (Place::Inside(parent), None) => {
                    let taffy::Layout { location, size, .. } = self.tree.layout(id)?;
                    (corners[parent] + vec2(location.x, location.y), vec2(size.width, size.height))
                }
            };
            let min = corner + node.style.offset;
            let rect = Rect { min, max: min + size };
            (placed[index].rect, placed[index].unscrolled, corners[index]) = (rect, rect, min);

            let inner = node.inner(rect);
            let own_cells = match node.kind {
                Kind::Grid(columns) => self.tracks(index, columns)?.cells(inner),
                Kind::Scroll(rows) => {
                    let size = self.scrolled_size(index, (inner.size().x - BAR_ROOM).max(1.0))?;
                    areas.push(ScrollArea::new(self.nodes, index, inner, size));
                    corners[index] = inner.min;
                    let Some(rows) = rows else { continue };
                    let top = |row| inner.min.y + row as f32 * rows.height;
                    let cell = |row| Rect::new(inner.min.x, top(row), size.x, rows.height);
                    rows.declared().map(cell).collect()
                }
                _ => continue,
            };
            self.children[index]
                .iter()
                .zip(own_cells)
                .for_each(|(&child, cell)| cells[child] = Some(cell));
        }
        Ok(areas)
    }

    /// A widget fills its cell, unless it is a picture or a slot, or has a size of its own. Returns
    /// its corner and its size.
    fn place_in_cell(&mut self, index: usize, cell: Rect) -> Result<(Vec2, Vec2), TaffyError> {
        let (node, id) = (&self.nodes[index], self.ids[index].0);
        if !matches!(node.kind, Kind::Image(_) | Kind::Sprite(_) | Kind::Slot | Kind::Touch(_)) {
            let (own, whole) = (&node.style, cell.size());
            self.set_min_size(
                id,
                vec2(own.width.unwrap_or(whole.x), own.height.unwrap_or(whole.y)),
            )?;
        }
        let size = self.compute(id)?;
        Ok((cell.min + ((cell.size() - size).max(Vec2::ZERO) / 2.0).round(), size))
    }

    fn set_min_size(&mut self, id: NodeId, size: Vec2) -> Result<(), TaffyError> {
        let min_size = Size { width: length(size.x), height: length(size.y) };
        self.tree.set_style(id, taffy::Style { min_size, ..self.tree.style(id)?.clone() })
    }

    /// Lays out a tree, and returns its size.
    fn compute(&mut self, root: NodeId) -> Result<Vec2, TaffyError> {
        self.tree.compute_layout(root, Size::MAX_CONTENT)?;
        self.tree.layout(root).map(|it| vec2(it.size.width, it.size.height))
    }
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
/// menu all as wide as the widest, even those in a nested column. A row is stretched if something in
/// it grows.
fn stretched(nodes: &[Node]) -> Vec<bool> {
    let mut stretched = vec![false; nodes.len()];
    for (index, node) in nodes.iter().enumerate().rev() {
        stretched[index] |= node.is_control() && node.kind != Kind::Slot
            || matches!(node.kind, Kind::Progress(_) | Kind::Scroll(_));
        let Some(parent) = node.parent() else { continue };
        stretched[parent] |= match nodes[parent].kind {
            Kind::Column | Kind::Grid(_) => stretched[index] && node.style.width.is_none(),
            Kind::Row => node.style.grow > 0.0,
            _ => false,
        };
    }
    stretched
}

fn align_items(side: Align) -> AlignItems {
    [AlignItems::START, AlignItems::CENTER, AlignItems::END][side as usize]
}

fn label_align(node: &Node, side: Align) -> Align {
    match node.kind {
        Kind::Toggle(_) | Kind::Slider(_) | Kind::Choice(..) => Align::Left,
        Kind::Text if node.style.width.is_none() => side,
        _ => node.style.align.unwrap_or(Align::Center),
    }
}

fn style(node: &Node, needed: Vec2, side: Align) -> taffy::Style {
    let own = &node.style;
    let (flex_direction, along, across) = match node.is_row() {
        true => (FlexDirection::Row, own.align.unwrap_or(Align::Center), own.vertical_align),
        false => (FlexDirection::Column, own.vertical_align, side),
    };
    let (x, y) = (length(node.padding().x), length(node.padding().y));
    taffy::Style {
        flex_direction,
        flex_grow: own.grow,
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
