//! What the mouse or a finger does to controls and scroll areas.

use glam::Vec2;

use super::{
    controls::{Controls, Operated},
    focus::SCROLL_STEP,
    typing::Typing,
};
use crate::{
    cx::Cx,
    ui::{handler::Operation, layout::ScrollArea, node::Kind, state::Gesture},
};

/// A press that moves further than this many pixels is a drag.
const DRAG_DISTANCE: f32 = 8.0;

pub(super) struct Pointer<'a, 'b>(pub(super) &'a mut Controls<'b>);

impl Pointer<'_, '_> {
    /// The focus follows the pointer, but only a click takes it to or from a text field.
    pub(super) fn moved(self, is_finger: bool) {
        let controls = self.0;
        controls.state.mouse_leads = controls.layout.has_hoverables && !is_finger;
        let is_dragging = controls.pressed().is_some_and(|it| controls.slider(it).is_some())
            || controls.state.is_drag_scrolling();
        let under = controls
            .under(controls.state.pointer)
            .filter(|&it| controls.node(it).field().is_none());
        if !is_dragging && controls.focused_field().is_none() {
            controls.focus(under);
        }
    }

    pub(super) fn press(self, at: Vec2, is_finger: bool, cx: &Cx) -> Operated {
        self.0.state.gesture = self.thumb_at(at);
        let under = self.0.under(Some(at)).filter(|_| self.0.state.gesture.is_none());
        self.0.focus(under);
        // A slider is grabbed by its track, and not by its label.
        self.0.state.pressed = under.filter(|&it| {
            self.0.slider(it).is_none() || {
                let track = self.0.placed(it).part_rect(self.0.node(it));
                at.x >= track.min.x - track.size().y / 2.0
            }
        });
        let may_become_a_gesture = match self.0.pressed().map(|it| &self.0.node(it).kind) {
            Some(Kind::Slot) => true,
            Some(Kind::Slider(_)) => {
                is_finger && self.areas_at(Some(at)).any(|it| it.max_offset.y > 0.0)
            }
            Some(Kind::Field(_)) => {
                Typing(self.0).point_at(at.x, false, cx);
                is_finger && self.areas_at(Some(at)).next().is_some()
            }
            _ => self.areas_at(Some(at)).next().is_some(),
        };
        if may_become_a_gesture {
            self.0.state.gesture.get_or_insert(Gesture::Undecided { origin: at, is_finger });
        }
        self.drag(at, cx)
    }

    pub(super) fn drag(mut self, at: Vec2, cx: &Cx) -> Operated {
        if let Some(gesture) = self.0.state.gesture.take() {
            let is_on_slider = self.0.pressed().is_some_and(|it| self.0.slider(it).is_some());
            let goes_sideways = matches!(gesture, Gesture::Undecided { origin, .. }
                if (at - origin).x.abs() > (at - origin).y.abs().max(DRAG_DISTANCE));
            if !(is_on_slider && goes_sideways) {
                self.0.state.gesture = Some(self.advance(gesture, at));
                return None;
            }
        }
        let control = self.0.pressed()?;
        if self.0.node(control).field().is_some() {
            Typing(self.0).point_at(at.x, true, cx);
        }
        self.slide(control, at)
    }

    fn slide(&self, control: usize, at: Vec2) -> Operated {
        let slider = self.0.slider(control)?;
        let track = self.0.placed(control).part_rect(self.0.node(control));
        let knob = track.size().y;
        let share = (at.x - track.min.x - knob / 2.0) / (track.size().x - knob).max(1.0);
        Some((control, Operation::Slid(slider.at(share))))
    }

    pub(super) fn release(self, at: Option<Vec2>) -> Operated {
        let is_tap = matches!(self.0.state.gesture, Some(Gesture::Undecided { .. }));
        let tapped = self.0.pressed().zip(at).filter(|_| is_tap);
        let slid = tapped.and_then(|(control, at)| self.slide(control, at));
        let controls = self.0;
        let (pressed, under) = (controls.state.pressed.take(), controls.under(at));
        if let Some(Gesture::Carrying { .. }) = controls.state.gesture.take() {
            let carried = controls.carried();
            controls.state.carried = None;
            return controls.drop_on(under?, carried?);
        }
        let control = under.filter(|&under| Some(under) == pressed)?;
        let node = controls.node(control);
        if matches!(node.kind, Kind::Choice(..)) {
            let [back, _] = controls.placed(control).arrow_rects(node);
            let goes_back = (at?.x - back.center().x).abs() <= back.size().x;
            return controls.step(control, !goes_back);
        }
        slid.or_else(|| controls.activate(control))
    }

    /// The innermost area that can go that way scrolls. One that only goes sideways takes any turn.
    pub(super) fn turn_wheel(self, notches: Vec2) {
        let turn = self.areas_at(self.0.state.pointer).find_map(|area| {
            let notches =
                if area.max_offset.y == 0.0 { Vec2::X * notches.element_sum() } else { notches };
            let by = -notches * SCROLL_STEP * self.0.layout.nodes[area.node].style.text_size;
            area.can_scroll(by)
                .then(|| (area.id.clone(), by.clamp(-area.max_offset, area.max_offset)))
        });
        turn.into_iter().for_each(|(area, by)| self.0.scroll(&area, by));
    }

    fn advance(&mut self, gesture: Gesture, at: Vec2) -> Gesture {
        match gesture {
            Gesture::Undecided { origin, is_finger } if origin.distance(at) > DRAG_DISTANCE => {
                let axis = (at - origin).abs().max_position();
                let area = self
                    .areas_at(Some(origin))
                    .find(|it| it.max_offset[axis] > 0.0)
                    .map(|it| it.id.clone());
                let slot = self.0.pressed().filter(|&it| self.0.can_be_carried(it));
                // A finger has no wheel, so along a scroll area it scrolls even from a slot.
                let decided = match area.filter(|_| slot.is_none() || is_finger) {
                    Some(area) => Gesture::Scrolling { area, last: origin },
                    None if slot.is_none() => return gesture,
                    None => {
                        self.0.state.carried = slot;
                        Gesture::Carrying { at }
                    }
                };
                self.0.state.pressed = None;
                self.advance(decided, at)
            }
            Gesture::Undecided { .. } => gesture,
            Gesture::Scrolling { area, last } => {
                self.0.scroll(&area, last - at);
                Gesture::Scrolling { area, last: at }
            }
            Gesture::Thumb { ref area, is_vertical, grip } => {
                let found = self.0.layout.areas.iter().find(|it| it.id == *area);
                let by = found.and_then(|area| {
                    let bar = area.bars().find(|it| it.axis == usize::from(is_vertical))?;
                    let travel = (bar.track.size() - bar.thumb.size())[bar.axis].max(1.0);
                    let share = (at[bar.axis] - grip - bar.track.min[bar.axis]) / travel;
                    Some(
                        Vec2::AXES[bar.axis]
                            * (area.max_offset * share.clamp(0.0, 1.0) - area.offset),
                    )
                });
                self.0.scroll(area, by.unwrap_or_default());
                gesture
            }
            Gesture::Carrying { .. } => Gesture::Carrying { at },
        }
    }

    /// A press on a bar beside its thumb brings the thumb's middle there.
    fn thumb_at(&self, at: Vec2) -> Option<Gesture> {
        self.areas_at(Some(at)).find_map(|area| {
            let bar = area.bars().find(|it| it.track.contains(at))?;
            let held = if bar.thumb.contains(at) { at } else { bar.thumb.center() };
            let grip = (held - bar.thumb.min)[bar.axis];
            Some(Gesture::Thumb { area: area.id.clone(), is_vertical: bar.axis == 1, grip })
        })
    }

    /// The scroll areas at this point that have more than they show, from the innermost.
    fn areas_at(&self, point: Option<Vec2>) -> impl Iterator<Item = &ScrollArea> {
        let layout = &*self.0.layout;
        layout.nodes_at(point).filter_map(|node| layout.area(node)).filter(|area| area.overflows())
    }
}
