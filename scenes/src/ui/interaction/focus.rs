//! Moving the focus with keys, and keeping it in sight.

use glam::Vec2;
use greenroom_protocol::{Direction, Rect};

use super::controls::Controls;
use crate::ui::{editor::Editor, layout::ScrollArea, node::Kind};

/// A key press or a notch of the wheel scrolls by this many ems.
pub(super) const SCROLL_STEP: f32 = 3.0;

pub(super) struct Focus<'a, 'b>(pub(super) &'a mut Controls<'b>);

impl Focus<'_, '_> {
    /// Finds the focused control and the scroll offsets again in a new layout.
    pub(super) fn carry_over(self) {
        let Controls { state, layout, .. } = self.0;
        let is_new = |area: &ScrollArea| !state.scrolling.offsets.contains_key(&area.id);
        let new_areas =
            Vec::from_iter(layout.areas.iter().filter(|it| is_new(it)).map(|it| it.node));
        layout.apply_offsets(&mut state.scrolling.offsets);
        let opened_field = layout.controls.iter().zip(&layout.ids).position(|(&node, id)| {
            let widget = &layout.nodes[node];
            widget.style.focus_first && widget.field().is_some() && !state.was_shown(id)
        });
        let focus_is_there = state.set_controls(&layout.ids);
        if !focus_is_there {
            state.editor = Editor::default();
        }
        // A control that the player chose gets the focus back when it is enabled again. Otherwise
        // the one that shows the focus keeps it, whatever appears before it.
        if !(focus_is_there && state.focus_moved) {
            self.0.state.focus = self.0.nearest_to_focus().unwrap_or(self.0.state.focus);
        }
        self.0.focus(opened_field);
        let is_chosen = |it| self.0.state.focus_moved || self.0.node(it).style.focus_first;
        if !new_areas.is_empty() && self.0.focused().is_some_and(is_chosen) {
            self.reveal(|area| new_areas.contains(&area));
        }
    }

    pub(super) fn move_in_order(self, forward: bool) {
        let Some(now) = self.0.focused() else { return };
        let all = || self.0.focusable();
        let next = match forward {
            true => all().find(|&it| it > now).or(all().next()),
            false => all().rfind(|&it| it < now).or(all().next_back()),
        };
        self.move_to(next);
    }

    pub(super) fn move_toward(self, direction: Direction, is_directional: bool) {
        if !is_directional {
            return self.move_in_order(direction.vector().element_sum() > 0.0);
        }
        let Some(now) = self.0.focused() else { return };
        let layout = &*self.0.layout;
        let next = self.past_slider(now, direction).or_else(|| self.nearest(now, direction));
        // The focus leaves a scroll area only when that has shown all there is in this direction.
        let holds_next = |area: usize| next.is_some_and(|it| self.is_inside(it, area));
        let own = layout.controls[now];
        let left_areas = layout.self_and_ancestors(own).filter(|&it| it == own || !holds_next(it));
        let unseen = left_areas
            .filter_map(|it| layout.area(it))
            .find(|it| it.can_scroll(direction.vector()));
        match unseen.map(|area| (area.id.clone(), layout.nodes[area.node].style.text_size)) {
            Some((area, em)) => self.0.scroll(&area, direction.vector() * SCROLL_STEP * em),
            None => self.move_to(next.or(Some(now))),
        }
    }

    fn move_to(self, control: Option<usize>) {
        self.0.focus(control);
        self.0.state.mouse_leads = false;
        self.reveal(|_| true);
    }

    /// A slider, a choice or a field keeps Left and Right, so Down and Up lead past it in its row.
    fn past_slider(&self, from: usize, direction: Direction) -> Option<usize> {
        let beside = match direction {
            Direction::Down => self.0.focusable().find(|&it| it > from)?,
            Direction::Up => self.0.focusable().rfind(|&it| it < from)?,
            _ => return None,
        };
        let keeps_arrows = |it| {
            matches!(self.0.node(it).kind, Kind::Slider(_) | Kind::Choice(..) | Kind::Field(_))
        };
        let [own, other] = [from, beside].map(|it| self.0.placed(it).rect);
        let is_in_row = (own.min.y..own.max.y).contains(&other.center().y);
        (is_in_row && keeps_arrows(from)).then_some(beside)
    }

    /// Scrolls to the focused control if none of it shows. Returns whether that was so.
    pub(super) fn reveal_if_hidden(self) -> bool {
        let is_hidden = self.0.focused().is_some_and(|it| self.0.placed(it).visible().is_none());
        if is_hidden {
            self.reveal(|_| true);
        }
        is_hidden
    }

    /// The control to go to from `from`. One in the same scroll area comes before any other.
    fn nearest(&self, from: usize, direction: Direction) -> Option<usize> {
        let (own, along) = (self.0.placed(from).rect, usize::from(direction.vector().x == 0.0));
        let (sign, across) = (direction.vector()[along], 1 - along);
        let area_of = |control: usize| {
            let layout = &*self.0.layout;
            layout
                .self_and_ancestors(layout.controls[control])
                .skip(1)
                .find(|&it| layout.area(it).is_some())
        };
        let gap = |other: Rect, axis: usize| {
            (other.min[axis] - own.max[axis]).max(own.min[axis] - other.max[axis])
        };
        let scored = self.0.focusable().filter_map(|control| {
            let (placed, area) = (self.0.placed(control), area_of(control));
            // What another area has scrolled out of sight cannot be reached.
            let rect = if area.is_some_and(|it| self.is_inside(from, it)) {
                placed.rect
            } else {
                placed.visible()?
            };
            let shift = rect.center() - own.center();
            let aside = gap(rect, across);
            // Left and Right keep to their row if they can, while Up and Down go to the nearest row.
            let class = (area != area_of(from), along == 0 && aside >= 0.0);
            let distances = [gap(rect, along) + 2.0 * aside.max(0.0), shift[across].abs()];
            (shift[along] * sign > 0.0 && gap(rect, along) > -1.0)
                .then_some((class, distances, control))
        });
        scored.min_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal)).map(|it| it.2)
    }

    fn is_inside(&self, control: usize, node: usize) -> bool {
        self.0.layout.self_and_ancestors(self.0.layout.controls[control]).any(|it| it == node)
    }

    /// Scrolls the `wanted` areas around the focused control by as little as brings it into sight.
    fn reveal(self, wanted: impl Fn(usize) -> bool) {
        let Some(node) = self.0.focused().map(|it| self.0.layout.controls[it]) else { return };
        for ancestor in Vec::from_iter(self.0.layout.self_and_ancestors(node).skip(1)) {
            let Some(area) = self.0.layout.area(ancestor).filter(|_| wanted(ancestor)) else {
                continue;
            };
            let (rect, id) = (self.0.layout.placed[node].rect, area.id.clone());
            let by =
                (rect.max - area.viewport.max).max(Vec2::ZERO).min(rect.min - area.viewport.min);
            self.0.scroll(&id, by);
        }
    }
}
