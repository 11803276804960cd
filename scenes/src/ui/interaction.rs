//! A scene's UI between frames: what was drawn last, and what the player is doing to it.

use glam::Vec2;
use greenroom_protocol::{Rect, UiEvent, draw::Picture};

use super::{
    Declared,
    content::Content,
    controls::{Control, Handler, Operation},
    identity::ControlId,
    layout::{Placed, lay_out_nodes},
    node::{Kind, Node},
    paint::{Attention, Brush},
    slider::Slider,
    state::UiState,
};
use crate::cx::Cx;

#[derive(Default)]
pub(crate) struct Ui {
    pub(crate) state: UiState,
    nodes: Vec<Node>,
    contents: Vec<Content>,
    screen: Rect,
    placed: Vec<Placed>,
    /// In the order of declaration. Until the next `view`, a control is its index here.
    controls: Vec<Control>,
}

impl Ui {
    /// Takes what a `view` declared, and draws it.
    pub(crate) fn show(&mut self, declared: Declared, cx: &Cx, picture: &mut Picture) {
        if declared.nodes.is_empty() && self.nodes.is_empty() {
            return;
        }
        let (nodes, screen) = (declared.nodes, cx.camera.viewport());
        let contents: Vec<_> = nodes.iter().map(|node| Content::find(node, cx)).collect();
        if nodes != self.nodes || contents != self.contents || screen != self.screen {
            self.placed = lay_out_nodes(&nodes, &contents, screen, cx).unwrap_or_default();
            (self.nodes, self.contents, self.screen) = (nodes, contents, screen);
        }
        self.controls = declared.controls;
        self.follow_controls();

        let under = self.control_at(self.state.pointer);
        let pressed = self.pressed().filter(|&it| Some(it) == under || self.slider(it).is_some());
        let hovered = under.filter(|&it| self.pressed().is_none_or(|pressed| pressed == it));
        let marked = [self.focused(), hovered, pressed].map(|it| Some(self.controls[it?].node));
        for (index, (node, placed)) in self.nodes.iter().zip(&self.placed).enumerate() {
            let [focused, hovered, pressed] = marked.map(|it| it == Some(index));
            let attention = Attention { focused, hovered, pressed };
            Brush { node, placed, attention, picture, outbox: &cx.outbox }
                .paint(&self.contents[index]);
        }
    }

    /// The handler of the control that this event operates, if it operates one.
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
            UiEvent::Less | UiEvent::More => self.nudge(event == UiEvent::More),
            UiEvent::Activate => self.activate(self.focused()?),
        }?;
        // A second event in this frame comes before the next `view`, and starts from this value.
        let Control { node, handler } = &self.controls[control];
        match (&mut self.nodes[*node].kind, operation) {
            (Kind::Toggle(on), Operation::Switched(now)) => *on = now,
            (Kind::Slider(slider), Operation::Slid(now)) if slider.value == now => return None,
            (Kind::Slider(slider), Operation::Slid(now)) => slider.value = now,
            _ => {}
        }
        Some((handler, operation))
    }

    /// The scene has stopped getting input.
    pub(crate) fn let_go(&mut self) {
        (self.state.pressed, self.state.pointer) = (None, None);
    }

    fn follow_controls(&mut self) {
        let focus_is_there =
            self.state.follow(self.nodes.iter().filter_map(ControlId::of).collect());
        // A control that the player chose gets the focus back when it is enabled again. Otherwise
        // the one that shows the focus keeps it, whatever appears before it.
        if !(focus_is_there && self.state.focus_moved) {
            self.state.focus = self.nearest_to_focus().unwrap_or(self.state.focus);
        }
    }

    fn press(&mut self, pointer: Vec2) -> Option<(usize, Operation)> {
        let under = self.control_at(Some(pointer));
        self.focus(under);
        // A slider is taken hold of by its track, and not by its label.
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

    fn nudge(&mut self, up: bool) -> Option<(usize, Operation)> {
        let control = self.focused()?;
        let Some(slider) = self.slider(control) else {
            self.move_focus(up);
            return None;
        };
        Some((control, Operation::Slid(slider.nudged(up))))
    }

    fn activate(&self, control: usize) -> Option<(usize, Operation)> {
        match self.node(control).kind {
            Kind::Button => Some((control, Operation::Clicked)),
            Kind::Toggle(on) => Some((control, Operation::Switched(!on))),
            _ => None,
        }
    }

    fn node(&self, control: usize) -> &Node {
        &self.nodes[self.controls[control].node]
    }

    fn slider(&self, control: usize) -> Option<Slider> {
        if let Kind::Slider(slider) = self.node(control).kind { Some(slider) } else { None }
    }

    fn track(&self, control: usize) -> Rect {
        let placed = self.placed.get(self.controls[control].node);
        placed.map_or(Rect::default(), |placed| placed.mechanism(self.node(control)))
    }

    /// None also if it has gone or been disabled since.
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

    /// The first control from the focus on that can take it, or else the last that can.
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

    /// None also where it is disabled, or a later panel covers it.
    fn control_at(&self, pointer: Option<Vec2>) -> Option<usize> {
        let pointer = pointer?;
        let solid = |(node, placed): (&Node, &Placed)| {
            node.style.background.is_some() && placed.rect.contains(pointer)
        };
        let top = self.nodes.iter().zip(&self.placed).rposition(solid)?;
        self.controls.iter().position(|it| it.node == top && !self.nodes[top].style.disabled)
    }
}
