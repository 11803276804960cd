//! Works out where each widget goes, and answers questions about the result.

mod boxes;
mod content;
mod field;
mod grid;
mod placed;
mod scrolling;
mod widths;

use glam::Vec2;
use greenroom_protocol::{Rect, TouchControl, draw::HitRegion};

pub(super) use self::{
    content::Content, field::FieldLayout, placed::PlacedWidget, scrolling::ScrollArea,
};
use super::{
    editor::Editor,
    identity::ControlId,
    node::{Kind, Node, descendants},
    state::ScrollOffsets,
};
use crate::cx::Cx;

/// The widgets that a `view` declared, laid out. The first three lists have one entry for each.
#[derive(Default)]
pub(crate) struct Layout {
    pub(super) nodes: Vec<Node>,
    pub(super) contents: Vec<Content>,
    pub(super) placed: Vec<PlacedWidget>,
    /// The nodes of the interactive widgets. The saved state knows a widget by its index here.
    pub(super) controls: Vec<usize>,
    /// One for each of `controls`.
    pub(super) ids: Vec<ControlId>,
    /// In the order of their nodes.
    pub(super) areas: Vec<ScrollArea>,
    pub(super) has_grid: bool,
    pub(super) has_hoverables: bool,
    /// The part of the screen that the widgets are anchored to.
    pub(super) screen: Rect,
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
            *self = Self::new(nodes, contents, screen, cx).unwrap_or_default();
        }
    }

    pub(super) fn new(
        nodes: Vec<Node>,
        contents: Vec<Content>,
        screen: Rect,
        cx: &Cx,
    ) -> Option<Self> {
        let (placed, areas) = boxes::lay_out(&nodes, &contents, screen, cx).ok()?;
        let controls = Vec::from_iter((0..nodes.len()).filter(|&it| nodes[it].is_interactive()));
        let ids = controls.iter().map(|&it| ControlId::of(&nodes[it])).collect();
        let has_grid = nodes.iter().any(|it| matches!(it.kind, Kind::Grid(_)));
        let has_hoverables = nodes.iter().any(Node::is_hoverable);
        Some(Self {
            nodes,
            contents,
            placed,
            controls,
            ids,
            areas,
            has_grid,
            has_hoverables,
            screen,
        })
    }

    pub(super) fn self_and_ancestors(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&it| self.nodes[it].parent())
    }

    pub(super) fn descendants(&self, node: usize) -> impl Iterator<Item = usize> {
        descendants(&self.nodes, node)
    }

    /// The id of each list around this node, with the index of the row that holds it.
    pub(super) fn rows_around(&self, node: usize) -> impl Iterator<Item = (String, usize)> {
        self.self_and_ancestors(node).filter_map(|row| {
            let list = self.nodes[row].parent()?;
            let Kind::Scroll(Some(rows)) = self.nodes[list].kind else { return None };
            let nth = self.nodes[list..row].iter().filter(|it| it.parent() == Some(list)).count();
            self.nodes[list].key.clone().zip(rows.declared().nth(nth))
        })
    }

    /// The index in `controls` of an interactive node.
    pub(super) fn control_of(&self, node: usize) -> Option<usize> {
        self.controls.binary_search(&node).ok()
    }

    /// The topmost solid widget at this point, and then the containers around it.
    pub(super) fn nodes_at(&self, point: Option<Vec2>) -> impl Iterator<Item = usize> {
        let is_hit = |(node, placed): (&Node, &PlacedWidget)| {
            point.is_some_and(|point| placed.visible().is_some_and(|it| it.contains(point)))
                && node.is_solid()
                && node.touch_binding().is_none()
        };
        let top = point.and_then(|_| self.nodes.iter().zip(&self.placed).rposition(is_hit));
        top.into_iter().flat_map(|top| self.self_and_ancestors(top))
    }

    /// The scroll area that this node is, if it is one.
    pub(super) fn area(&self, node: usize) -> Option<&ScrollArea> {
        self.areas.binary_search_by_key(&node, |it| it.node).ok().map(|index| &self.areas[index])
    }

    /// Scrolls each area to its offset, and keeps `offsets` in range and to the areas that there are.
    pub(super) fn apply_offsets(&mut self, offsets: &mut ScrollOffsets) {
        scrolling::apply_offsets(&self.nodes, &mut self.placed, &mut self.areas, offsets);
    }

    /// None if the node is not a text field. One that does not have the focus has no editor, and shows
    /// the start of its text.
    pub(super) fn field(
        &self,
        node: usize,
        editor: Option<&Editor>,
        cx: &Cx,
    ) -> Option<FieldLayout> {
        FieldLayout::new(
            &self.nodes[node],
            &self.contents[node],
            self.placed[node].rect,
            editor,
            cx,
        )
    }

    /// A scroll area takes the focus only while it shows no control that could.
    pub(super) fn takes_focus(&self, node: usize) -> bool {
        let style = &self.nodes[node].style;
        let is_offered = |it: usize| {
            self.nodes[it].is_control()
                && self.takes_focus(it)
                && self.placed[it].visible().is_some()
        };
        let scrolls_by_keys =
            |area: &ScrollArea| area.overflows() && !self.descendants(node).any(is_offered);
        style.takes_keys && !style.disabled && self.area(node).is_none_or(scrolls_by_keys)
    }

    /// Appends the areas that stop the pointer, back to front.
    pub(crate) fn add_hit_regions(&self, regions: &mut Vec<HitRegion>) {
        for (index, (node, placed)) in self.nodes.iter().zip(&self.placed).enumerate() {
            let Some(rect) = placed.visible().filter(|_| node.is_solid()) else { continue };
            // A scroll area takes keys on behalf of the controls that it has scrolled out of sight.
            let takes_keys =
                self.takes_focus(index) || self.area(index).is_some_and(|it| it.holds_focusable);
            let (scrolls, disabled) =
                (self.area(index).is_some_and(ScrollArea::overflows), node.style.disabled);
            let touch_control = node.touch_binding().map(|binding| {
                Box::new(TouchControl { binding: binding.clone(), bounds: placed.rect })
            });
            let name = node.name().or(node.key.as_ref().filter(|_| node.is_control()));
            let mut label = name.filter(|_| node.is_control() || touch_control.is_some()).cloned();
            // The label goes on the region of a slider's track or of a choice's right arrow, so that
            // a click that is aimed by label lands where it changes the value.
            let part = match node.kind {
                Kind::Slider(_) => Some(placed.part_rect(node)),
                Kind::Choice(..) => Some(placed.arrow_rects(node)[1]),
                _ => None,
            };
            let part = part.and_then(|it| placed.clipped(it)).map(|rect| HitRegion {
                rect,
                label: label.take(),
                takes_keys,
                disabled,
                scrolls,
                touch_control: None,
            });
            regions.push(HitRegion { rect, label, takes_keys, disabled, scrolls, touch_control });
            regions.extend(part);
        }
    }
}
