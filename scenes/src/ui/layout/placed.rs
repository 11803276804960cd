//! Where one widget is.

use std::sync::Arc;

use glam::Vec2;
use greenroom_protocol::Rect;

use super::content;
use crate::{looks::Align, text::ShapedText, ui::node::Node};

/// One widget's place on the screen, and its laid-out label.
#[derive(Clone)]
pub(in crate::ui) struct PlacedWidget {
    pub(in crate::ui) rect: Rect,
    /// Where it is while no scroll area has scrolled.
    pub(super) unscrolled: Rect,
    /// What the scroll areas around it let show.
    pub(in crate::ui) clip: Option<Rect>,
    pub(in crate::ui) label: Option<Arc<ShapedText>>,
    pub(in crate::ui) label_align: Align,
    /// The size of what is beside the label: a switch, a track or the options of a choice.
    pub(super) part: Vec2,
}

impl PlacedWidget {
    /// The part of it that shows, if any.
    pub(in crate::ui) fn visible(&self) -> Option<Rect> {
        self.clipped(self.rect)
    }

    /// The part of this rectangle that the widget's scroll areas let show, if any.
    pub(in crate::ui) fn clipped(&self, rect: Rect) -> Option<Rect> {
        match self.clip {
            Some(clip) => rect.intersection(clip).filter(|it| it.size().min_element() > 0.0),
            None => Some(rect),
        }
    }

    /// Where a toggle's switch, a slider's track or a choice's option is.
    pub(in crate::ui) fn part_rect(&self, node: &Node) -> Rect {
        let label = self.label.as_ref().map_or(0.0, |label| label.layout.extent.x);
        content::part_rect(node, self.rect, label * node.style.text_size, self.part)
    }

    /// Where a choice's left and right arrows are.
    pub(in crate::ui) fn arrow_rects(&self, node: &Node) -> [Rect; 2] {
        let (Rect { min, max }, width) =
            (self.part_rect(node), content::ARROW_WIDTH * node.style.text_size);
        [Rect { min, max: max.with_x(min.x + width) }, Rect { min: min.with_x(max.x - width), max }]
    }
}
