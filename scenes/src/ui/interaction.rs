//! A scene's UI between frames: what was drawn last, and what the player is doing to it.

use glam::Vec2;
use greenroom_protocol::{Rect, UiEvent, draw::Picture};
use serde::{Deserialize, Serialize};

use super::{
    Declared,
    layout::lay_out_nodes,
    node::Node,
    paint::{Attention, paint_node},
};
use crate::wiring::Action;

#[derive(Default)]
pub(crate) struct Ui {
    pub(crate) state: UiState,
    nodes: Vec<Node>,
    screen: Rect,
    rects: Vec<Rect>,
    /// Each button's node and handler. A button is known by its place in this list.
    buttons: Vec<(usize, Action)>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct UiState {
    focus: usize,
    pressed: Option<usize>,
    pointer: Option<Vec2>,
}

impl Ui {
    /// Takes what a `view` declared, and draws it.
    pub(crate) fn show(&mut self, declared: Declared, screen: Rect, picture: &mut Picture) {
        if declared.nodes != self.nodes || screen != self.screen {
            self.screen = screen;
            self.rects = lay_out_nodes(&declared.nodes, screen).unwrap_or_default();
            self.nodes = declared.nodes;
        }
        self.buttons = declared.handlers;
        let node_of = |button: Option<usize>| Some(self.buttons.get(button?)?.0);
        let (focused, hovered) =
            (node_of(self.focused()), node_of(self.button_at(self.state.pointer)));
        let pressed = node_of(self.state.pressed).filter(|&pressed| Some(pressed) == hovered);
        for (index, (node, &rect)) in self.nodes.iter().zip(&self.rects).enumerate() {
            let [focused, hovered, pressed] =
                [focused, hovered, pressed].map(|it| it == Some(index));
            paint_node(node, rect, Attention { focused, hovered, pressed }, picture);
        }
    }

    /// The handler of the button that this event clicks, if it clicks one.
    pub(crate) fn handle(&mut self, event: UiEvent) -> Option<&Action> {
        let clicked = match event {
            UiEvent::Hover(pointer) => {
                self.state.pointer = pointer;
                None
            }
            UiEvent::Moved => {
                self.state.focus =
                    self.focusable_at(self.state.pointer).unwrap_or(self.state.focus);
                None
            }
            UiEvent::Press(pointer) => {
                self.state.pressed = self.button_at(Some(pointer));
                None
            }
            UiEvent::Release(pointer) => {
                self.state.pressed.take().filter(|&button| Some(button) == self.button_at(pointer))
            }
            UiEvent::Next | UiEvent::Previous | UiEvent::Less | UiEvent::More => {
                self.move_focus(matches!(event, UiEvent::Next | UiEvent::More));
                None
            }
            UiEvent::Activate => self.focused(),
        };
        Some(&self.buttons.get(clicked?)?.1)
    }

    /// The scene has stopped getting input.
    pub(crate) fn let_go(&mut self) {
        self.state = UiState { focus: self.state.focus, ..UiState::default() };
    }

    fn focusable(&self) -> impl DoubleEndedIterator<Item = usize> + Clone {
        (0..self.buttons.len())
            .filter(|&button| self.nodes[self.buttons[button].0].style.takes_keys)
    }

    /// If the list has shrunk, the focus falls on its last button.
    fn focused(&self) -> Option<usize> {
        self.focusable().find(|&button| button >= self.state.focus).or(self.focusable().next_back())
    }

    fn move_focus(&mut self, forward: bool) {
        let Some(now) = self.focused() else { return };
        let mut all = self.focusable();
        let next = if forward {
            all.clone().find(|&button| button > now).or(all.next())
        } else {
            all.clone().rfind(|&button| button < now).or(all.next_back())
        };
        drop(all);
        self.state.focus = next.unwrap_or(now);
    }

    fn focusable_at(&self, pointer: Option<Vec2>) -> Option<usize> {
        self.button_at(pointer).filter(|&under| self.focusable().any(|button| button == under))
    }

    /// None also where a later panel covers the button.
    fn button_at(&self, pointer: Option<Vec2>) -> Option<usize> {
        let pointer = pointer?;
        let solid = |(node, rect): (&Node, &Rect)| {
            node.style.background.is_some() && rect.contains(pointer)
        };
        let top = self.nodes.iter().zip(&self.rects).rposition(solid)?;
        self.buttons.iter().position(|(node, _)| *node == top)
    }
}
