//! A scene's UI between frames: its last layout, and what the player is doing to it.

use glam::Vec2;
use greenroom_protocol::{Rect, UiEvent};

use super::{
    handler::{Control, Handler, Operation},
    identity::ControlId,
    layout::{Layout, PlacedWidget},
    node::{Kind, Node},
    slider::Slider,
    state::UiState,
    view::DeclaredWidgets,
};
use crate::cx::Cx;

#[derive(Default)]
pub(crate) struct Ui {
    pub(crate) state: UiState,
    layout: Layout,
    /// The controls in the order that they were declared. Until the next `view`, a control is
    /// identified by its index here.
    controls: Vec<Control>,
}

/// The indices of the nodes that are drawn as focused, hovered and pressed.
#[derive(Clone, Copy, Default)]
pub(crate) struct Highlights {
    pub(super) focused: Option<usize>,
    pub(super) hovered: Option<usize>,
    pub(super) pressed: Option<usize>,
}

impl Ui {
    /// Lays out the widgets that a `view` declared, and carries the focus and the press over to
    /// them. Input goes to these widgets until the next call.
    pub(crate) fn update(&mut self, widgets: DeclaredWidgets, cx: &Cx) -> Highlights {
        if widgets.nodes.is_empty() && self.layout.is_empty() {
            return Highlights::default();
        }
        self.layout.update(widgets.nodes, cx);
        self.controls = widgets.controls;
        self.carry_over_focus();

        let under = self.control_at(self.state.pointer);
        let pressed = self.pressed().filter(|&it| Some(it) == under || self.slider(it).is_some());
        let hovered = under.filter(|&it| self.pressed().is_none_or(|pressed| pressed == it));
        let [focused, hovered, pressed] =
            [self.focused(), hovered, pressed].map(|it| Some(self.controls[it?].node));
        Highlights { focused, hovered, pressed }
    }

    pub(crate) fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Applies an input event. If it operates a control, returns the handler to call and its
    /// argument.
    pub(crate) fn handle(&mut self, event: UiEvent) -> Option<(&Handler, Operation)> {
        let (control, operation) = match event {
            UiEvent::Hover(pointer) => {
                self.state.pointer = pointer;
                None
            }
            UiEvent::Moved => {
                let dragging = self.pressed().is_some_and(|it| self.slider(it).is_some());
                self.focus(self.control_at(self.state.pointer).filter(|_| !dragging));
                None
            }
            UiEvent::Press(pointer) => self.press(pointer),
            UiEvent::Drag(pointer) => self.drag(pointer),
            UiEvent::Release(pointer) => {
                let pressed = self.state.pressed.take();
                self.activate(self.control_at(pointer).filter(|&under| Some(under) == pressed)?)
            }
            UiEvent::Next | UiEvent::Previous => {
                self.move_focus(event == UiEvent::Next);
                None
            }
            UiEvent::Less | UiEvent::More => self.step(event == UiEvent::More),
            UiEvent::Activate => self.activate(self.focused()?),
        }?;
        // The node takes the new value at once, because another event may arrive before the next
        // `view`, and must start from it.
        let Control { node, handler } = &self.controls[control];
        match (&mut self.layout.nodes[*node].kind, operation) {
            (Kind::Toggle(on), Operation::Switched(now)) => *on = now,
            (Kind::Slider(slider), Operation::Slid(now)) if slider.value == now => return None,
            (Kind::Slider(slider), Operation::Slid(now)) => slider.value = now,
            _ => {}
        }
        Some((handler, operation))
    }

    /// Forgets the press and the pointer, for when the scene stops getting input.
    pub(crate) fn let_go(&mut self) {
        (self.state.pressed, self.state.pointer) = (None, None);
    }

    fn carry_over_focus(&mut self) {
        let focus_is_there =
            self.state.set_controls(self.layout.nodes.iter().filter_map(ControlId::of).collect());
        // A control that the player chose gets the focus back when it is enabled again. Otherwise
        // the one that shows the focus keeps it, whatever appears before it.
        if !(focus_is_there && self.state.focus_moved) {
            self.state.focus = self.nearest_to_focus().unwrap_or(self.state.focus);
        }
    }

    fn press(&mut self, pointer: Vec2) -> Option<(usize, Operation)> {
        let under = self.control_at(Some(pointer));
        self.focus(under);
        // A slider is grabbed by its track, and not by its label.
        self.state.pressed = under.filter(|&it| {
            self.slider(it).is_none() || {
                let track = self.track(it);
                pointer.x >= track.min.x - track.size().y / 2.0
            }
        });
        self.drag(pointer)
    }

    fn drag(&self, pointer: Vec2) -> Option<(usize, Operation)> {
        let control = self.pressed()?;
        let (slider, track) = (self.slider(control)?, self.track(control));
        let knob = track.size().y;
        let share = (pointer.x - track.min.x - knob / 2.0) / (track.size().x - knob).max(1.0);
        Some((control, Operation::Slid(slider.at(share))))
    }

    fn step(&mut self, up: bool) -> Option<(usize, Operation)> {
        let control = self.focused()?;
        let Some(slider) = self.slider(control) else {
            self.move_focus(up);
            return None;
        };
        Some((control, Operation::Slid(slider.stepped(up))))
    }

    fn activate(&self, control: usize) -> Option<(usize, Operation)> {
        match self.node(control).kind {
            Kind::Button => Some((control, Operation::Clicked)),
            Kind::Toggle(on) => Some((control, Operation::Switched(!on))),
            _ => None,
        }
    }

    fn node(&self, control: usize) -> &Node {
        &self.layout.nodes[self.controls[control].node]
    }

    fn slider(&self, control: usize) -> Option<Slider> {
        if let Kind::Slider(slider) = self.node(control).kind { Some(slider) } else { None }
    }

    fn track(&self, control: usize) -> Rect {
        let placed = self.layout.placed.get(self.controls[control].node);
        placed.map_or(Rect::default(), |placed| placed.track_rect(self.node(control)))
    }

    /// The control that is held down, unless it has gone or been disabled since the press.
    fn pressed(&self) -> Option<usize> {
        self.state.pressed.filter(|&it| it < self.controls.len() && !self.node(it).style.disabled)
    }

    fn focusable(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.controls.len()).filter(|&control| self.node(control).takes_focus())
    }

    fn focused(&self) -> Option<usize> {
        let starts_here = |&it: &usize| !self.state.focus_moved && self.node(it).style.focus_first;
        self.focusable().find(starts_here).or(self.nearest_to_focus())
    }

    /// The first focusable control at or after the saved focus, or else the last focusable one.
    fn nearest_to_focus(&self) -> Option<usize> {
        self.focusable().find(|&it| it >= self.state.focus).or(self.focusable().next_back())
    }

    fn focus(&mut self, control: Option<usize>) {
        if let Some(control) = control.filter(|&it| self.node(it).takes_focus()) {
            (self.state.focus, self.state.focus_moved) = (control, true);
        }
    }

    fn move_focus(&mut self, forward: bool) {
        let Some(now) = self.focused() else { return };
        let next = if forward {
            self.focusable().find(|&it| it > now).or(self.focusable().next())
        } else {
            self.focusable().rfind(|&it| it < now).or(self.focusable().next_back())
        };
        self.focus(next);
    }

    /// The control under the pointer, unless it is disabled or a later panel covers it.
    fn control_at(&self, pointer: Option<Vec2>) -> Option<usize> {
        let pointer = pointer?;
        let solid = |(node, placed): (&Node, &PlacedWidget)| {
            node.style.background.is_some()
                && node.touch_binding().is_none()
                && placed.rect.contains(pointer)
        };
        let top = self.layout.nodes.iter().zip(&self.layout.placed).rposition(solid)?;
        self.controls.iter().position(|it| it.node == top && !self.layout.nodes[top].style.disabled)
    }
}
