//! Scroll areas: their bars, and moving their contents without laying them out again.

use glam::{Vec2, vec2};
use greenroom_protocol::Rect;

use super::placed::PlacedWidget;
use crate::ui::{
    node::{Node, descendants},
    state::{AT_END, ScrollOffsets},
};

/// The room that a scroll bar takes beside the contents, all of which grabs it.
pub(super) const BAR_ROOM: f32 = 16.0;
const SHORTEST_THUMB: f32 = 24.0;

pub(in crate::ui) struct ScrollArea {
    pub(in crate::ui) node: usize,
    pub(in crate::ui) id: String,
    /// Where its contents show.
    pub(in crate::ui) viewport: Rect,
    /// The viewport while the areas around it have not scrolled.
    unscrolled_viewport: Rect,
    pub(in crate::ui) offset: Vec2,
    pub(in crate::ui) max_offset: Vec2,
    start_offset: f32,
    /// Whether something in it can take the focus.
    pub(super) holds_focusable: bool,
}

/// One bar of a scroll area.
pub(in crate::ui) struct ScrollBar {
    /// 0 for the horizontal bar, and 1 for the vertical one.
    pub(in crate::ui) axis: usize,
    pub(in crate::ui) track: Rect,
    pub(in crate::ui) thumb: Rect,
}

impl ScrollArea {
    /// `inner` is its rectangle less its padding, and `size` is that of its contents.
    pub(super) fn new(nodes: &[Node], node: usize, inner: Rect, size: Vec2) -> Self {
        let is_too_wide = size.x > (inner.size().x - BAR_ROOM).max(1.0) + 0.5;
        let bars = vec2(BAR_ROOM, if is_too_wide { BAR_ROOM } else { 0.0 });
        let viewport = Rect { min: inner.min, max: (inner.max - bars).max(inner.min) };
        let mut inside = descendants(nodes, node).map(|it| &nodes[it]);
        Self {
            node,
            id: nodes[node].key.clone().unwrap_or_default(),
            viewport,
            unscrolled_viewport: viewport,
            offset: Vec2::ZERO,
            start_offset: nodes[node].extras.as_ref().map_or(0.0, |it| it.start_offset),
            max_offset: (size - viewport.size()).round().max(Vec2::ZERO)
                * vec2(is_too_wide.into(), 1.0),
            holds_focusable: inside
                .any(|it| it.is_control() && it.style.takes_keys && !it.style.disabled),
        }
    }

    pub(in crate::ui) fn overflows(&self) -> bool {
        self.max_offset != Vec2::ZERO
    }

    /// Whether it can scroll any way toward this change of its offset.
    pub(in crate::ui) fn can_scroll(&self, by: Vec2) -> bool {
        (self.offset + by).clamp(Vec2::ZERO, self.max_offset) != self.offset
    }

    pub(in crate::ui) fn bars(&self) -> impl Iterator<Item = ScrollBar> {
        (0..2).filter(|&axis| self.max_offset[axis] > 0.0).map(|axis| {
            let mut track = self.viewport;
            track.min[1 - axis] = track.max[1 - axis];
            track.max[1 - axis] += BAR_ROOM;
            let (length, hidden) = (track.size()[axis], self.max_offset[axis]);
            let thumb_length =
                (length * length / (length + hidden)).max(SHORTEST_THUMB).min(length);
            let mut thumb = track;
            thumb.min[axis] += (length - thumb_length) * self.offset[axis] / hidden;
            thumb.max[axis] = thumb.min[axis] + thumb_length;
            ScrollBar { axis, track, thumb }
        })
    }
}

/// Moves and clips the contents of each scroll area.
pub(super) fn apply_offsets(
    nodes: &[Node],
    placed: &mut [PlacedWidget],
    areas: &mut [ScrollArea],
    offsets: &mut ScrollOffsets,
) {
    if areas.is_empty() {
        return offsets.clear();
    }
    // For each node, how far its children have moved, and what they are cut to.
    let mut inside: Vec<(Vec2, Option<Rect>)> = Vec::with_capacity(nodes.len());
    let mut remaining = areas.iter_mut().peekable();
    for (index, (node, placed)) in nodes.iter().zip(placed).enumerate() {
        let (shift, clip) = node.parent().map_or((Vec2::ZERO, None), |parent| inside[parent]);
        let shifted = |rect: Rect| Rect { min: rect.min + shift, max: rect.max + shift };
        (placed.rect, placed.clip) = (shifted(placed.unscrolled), clip);
        inside.push(remaining.next_if(|it| it.node == index).map_or((shift, clip), |area| {
            let wanted = offsets.get(&area.id).copied().filter(|it| it.is_finite());
            area.offset =
                wanted.unwrap_or(vec2(0.0, area.start_offset)).clamp(Vec2::ZERO, area.max_offset);
            area.viewport = shifted(area.unscrolled_viewport);
            (shift - area.offset.round(), Some(placed.clipped(area.viewport).unwrap_or_default()))
        }));
    }
    let kept = |area: &ScrollArea| {
        let sticks = area.start_offset == AT_END && area.offset.y == area.max_offset.y;
        (area.id.clone(), if sticks { area.offset.with_y(AT_END) } else { area.offset })
    };
    *offsets = areas.iter().map(kept).collect();
}
