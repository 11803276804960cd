//! Turns laid-out widgets into draw items. Nothing here affects input or state.

mod canvas;
mod field;
mod skin;
mod widget;

use std::ops::Range;

use glam::{Vec2, vec2};
use greenroom_protocol::{HeldTouchControl, Rect, draw::Picture};

use self::{
    canvas::Canvas,
    widget::{WidgetPainter, WidgetState},
};
use super::{
    interaction::{Highlights, Ui},
    layout::{Content, Layout},
    node::Node,
};
use crate::cx::Cx;

/// The contents of a slot are this faint while they are carried.
const LEFT_BEHIND_OPACITY: f32 = 0.3;
/// A tooltip wraps at this many ems.
const TOOLTIP_WIDTH: f32 = 20.0;
const TOOLTIP_GAP: f32 = 6.0;

/// Appends the widgets' items to the picture, so that they are above everything else in it.
/// `viewers` are the players whose own widgets show.
pub(crate) fn paint_widgets(
    ui: &Ui,
    highlights: Highlights,
    held_touch_controls: &[HeldTouchControl],
    viewers: &Range<usize>,
    picture: &mut Picture,
    cx: &Cx,
) {
    let layout = ui.layout();
    let carried =
        Vec::from_iter(highlights.carried.iter().flat_map(|&(slot, _)| layout.descendants(slot)));
    for (index, (node, placed)) in layout.nodes.iter().zip(&layout.placed).enumerate() {
        let is_for_others = node.only_for().is_some_and(|player| !viewers.contains(&player));
        if is_for_others || placed.clip.is_some() && placed.visible().is_none() {
            continue;
        }
        let is_this = |HeldTouchControl { control, .. }: &&HeldTouchControl| {
            node.touch_binding() == Some(&control.binding)
                && placed.rect.contains(control.bounds.center())
        };
        let state = WidgetState {
            focused: highlights.focused == Some(index),
            hovered: highlights.hovered == Some(index),
            pressed: highlights.pressed == Some(index),
            tilt: held_touch_controls.iter().find(is_this).map(|held| held.tilt),
        };
        let mut canvas = Canvas::new(picture, node, cx);
        canvas.clip = placed.clip;
        canvas.opacity *=
            if carried.binary_search(&index).is_ok() { LEFT_BEHIND_OPACITY } else { 1.0 };
        WidgetPainter::new(layout, index, state, &mut canvas).paint();
        if node.field().is_some() {
            field::paint(layout, index, state.focused.then_some(&ui.state.editor), &mut canvas);
        }
    }
    if let Some((slot, center)) = highlights.carried {
        let shift = (center - layout.placed[slot].rect.center()).round();
        carried.into_iter().for_each(|index| paint_moved(layout, index, shift, picture, cx));
    }
    if let Some(index) = highlights.tooltip_owner {
        paint_tooltip(layout, index, picture, cx);
    }
}

fn paint_moved(layout: &Layout, index: usize, shift: Vec2, picture: &mut Picture, cx: &Cx) {
    let mut canvas = Canvas::new(picture, &layout.nodes[index], cx);
    canvas.shift = shift;
    WidgetPainter::new(layout, index, WidgetState::default(), &mut canvas).paint();
}

/// A tooltip goes below its widget, or above it where there is no room, and stays on the screen.
fn paint_tooltip(layout: &Layout, index: usize, picture: &mut Picture, cx: &Cx) -> Option<()> {
    let (mut node, owner): (Node, Rect) =
        (layout.nodes[index].extras.as_ref()?.tooltip.clone()?, layout.placed[index].visible()?);
    node.style.wrap = Some(TOOLTIP_WIDTH * node.style.text_size);
    let (contents, screen) = (vec![Content::find(&node, cx)], layout.screen);
    let tooltip = Layout::new(vec![node], contents, screen, cx)?;
    let (rect, below) = (tooltip.placed[0].rect, owner.max.y + TOOLTIP_GAP);
    let size = rect.size();
    let top =
        if below + size.y <= screen.max.y { below } else { owner.min.y - TOOLTIP_GAP - size.y };
    let corner = vec2(owner.center().x - size.x / 2.0, top).min(screen.max - size).max(screen.min);
    paint_moved(&tooltip, 0, corner.round() - rect.min, picture, cx);
    Some(())
}
