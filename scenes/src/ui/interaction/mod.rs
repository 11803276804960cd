//! A scene's UI between frames: its last layout, and what the player is doing to it.

mod controls;
mod focus;
mod pointer;
mod typing;

use std::any::Any;

use glam::Vec2;
use greenroom_protocol::{UiEvent, draw::KeyboardUse};

use self::{controls::Controls, focus::Focus, pointer::Pointer, typing::Typing};
use super::{
    editor::Editor,
    handler::{Action, Handler, Operation},
    layout::Layout,
    node::Kind,
    state::{Gesture, UiState},
    view::DeclaredWidgets,
};
use crate::cx::Cx;

#[derive(Default)]
pub(crate) struct Ui {
    pub(crate) state: UiState,
    layout: Layout,
    handlers: Vec<Handler>,
    /// Whether the arrows move the focus the way that they point, and not through the list.
    is_directional: bool,
}

/// The nodes that are drawn specially, and what the runtime needs to know to route keys.
#[derive(Clone, Copy, Default)]
pub(crate) struct Highlights {
    pub(super) focused: Option<usize>,
    pub(super) hovered: Option<usize>,
    pub(super) pressed: Option<usize>,
    /// The node whose tooltip shows.
    pub(super) tooltip_owner: Option<usize>,
    /// The slot whose contents are picked up, and where their middle is drawn.
    pub(super) carried: Option<(usize, Vec2)>,
    pub(crate) keyboard: KeyboardUse,
}

impl Ui {
    /// Lays out the widgets that a `view` declared, and carries the focus and the press over to
    /// them. Input goes to these widgets until the next call.
    pub(crate) fn update(&mut self, widgets: DeclaredWidgets, cx: &Cx) -> Highlights {
        if widgets.nodes.is_empty() && self.layout.is_empty() {
            return Highlights::default();
        }
        self.layout.update(widgets.nodes, cx);
        self.handlers = widgets.handlers;
        self.is_directional =
            widgets.focus_by_direction || self.layout.has_grid || !self.layout.areas.is_empty();
        Focus(&mut self.controls()).carry_over();
        self.controls().note_focused_rows();

        let mut highlights = self.highlights();
        let (editor, focused) = (Some(&self.state.editor), highlights.focused);
        let field = focused.and_then(|node| self.layout.field(node, editor, cx));
        match &field {
            Some(field) => self.state.editor.scroll = field.scroll,
            None => self.state.editor = Editor::default(),
        }
        highlights.keyboard = KeyboardUse {
            repeats: self.is_directional || field.is_some(),
            keeps_menu_keys: widgets.keeps_menu_keys,
            caret: field.map(|field| field.caret()),
        };
        highlights
    }

    pub(crate) fn has_lists(&self) -> bool {
        let is_list = |node: usize| matches!(self.layout.nodes[node].kind, Kind::Scroll(Some(_)));
        self.layout.areas.iter().any(|it| is_list(it.node))
    }

    pub(crate) fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Applies an input event. If it operates a control, returns what to [run](Self::run).
    pub(crate) fn handle(&mut self, event: &UiEvent, cx: &Cx) -> Option<Action> {
        let action = self.operate(event, cx);
        self.controls().note_focused_rows();
        action
    }

    fn operate(&mut self, event: &UiEvent, cx: &Cx) -> Option<Action> {
        let is_directional = self.is_directional;
        let controls = &mut self.controls();
        let (control, operation) = match *event {
            UiEvent::Hover(pointer) => {
                controls.state.pointer = pointer;
                None
            }
            UiEvent::Moved { is_finger } => {
                Pointer(controls).moved(is_finger);
                None
            }
            UiEvent::Press { at, is_finger } => Pointer(controls).press(at, is_finger, cx),
            UiEvent::Drag(at) => Pointer(controls).drag(at, cx),
            UiEvent::Release(at) => Pointer(controls).release(at),
            UiEvent::Wheel(notches) => {
                Pointer(controls).turn_wheel(notches);
                None
            }
            UiEvent::Next | UiEvent::Previous => {
                Focus(controls).move_in_order(*event == UiEvent::Next);
                None
            }
            UiEvent::Arrow(direction) if controls.state.editor.is_spelling => {
                Typing(controls).spell(direction)
            }
            UiEvent::Arrow(direction) => controls.adjust(direction).or_else(|| {
                Focus(controls).move_toward(direction, is_directional);
                None
            }),
            // The player cannot know what a control that is out of sight would do.
            UiEvent::Activate if Focus(controls).reveal_if_hidden() => None,
            UiEvent::Activate if controls.focused_field().is_some() => {
                Typing(controls).toggle_spelling()
            }
            UiEvent::Activate => controls.activate(controls.focused()?),
            UiEvent::Text(ref edit) => {
                Focus(controls).reveal_if_hidden();
                Typing(controls).apply(edit, cx)
            }
        }?;
        controls.commit(control, operation)
    }

    /// Tells the widgets that the pointer or the focus has left and come to, since the last call.
    pub(crate) fn hover_changes(&mut self) -> Vec<Action> {
        let now = self.controls().hovered();
        let before = std::mem::replace(&mut self.state.hovered, now);
        let changes = [(before, false), (now, true)].into_iter().filter(|_| before != now);
        let action = |(control, is_on): (Option<usize>, bool)| {
            Some(Action {
                node: *self.layout.controls.get(control?)?,
                operation: Operation::Hovered(is_on),
            })
        };
        changes.filter_map(action).collect()
    }

    /// Calls the widget's handlers.
    pub(crate) fn run(&self, action: &Action, scene: &mut dyn Any, cx: &mut Cx) {
        for handler in self.handlers.iter().filter(|it| it.node == action.node) {
            (handler.callback)(scene, cx, &action.operation);
        }
    }

    /// Forgets the widgets and their handlers until the next [`Self::update`], as after a load.
    pub(crate) fn forget_widgets(&mut self) {
        *self = Self { state: std::mem::take(&mut self.state), ..Self::default() };
    }

    /// Forgets the press and the pointer, for when the scene stops getting input.
    pub(crate) fn let_go(&mut self) {
        let state = &mut self.state;
        (state.pressed, state.pointer, state.gesture, state.carried) = (None, None, None, None);
        state.editor.composing.clear();
    }

    fn controls(&mut self) -> Controls<'_> {
        Controls { state: &mut self.state, layout: &mut self.layout, handlers: &self.handlers }
    }

    fn highlights(&mut self) -> Highlights {
        let controls = self.controls();
        let (under, pressed) = (controls.under(controls.state.pointer), controls.pressed());
        let is_scrolling = controls.state.is_drag_scrolling();
        let hovered =
            under.filter(|&it| pressed.is_none_or(|pressed| pressed == it) && !is_scrolling);
        let pressed = pressed.filter(|&it| Some(it) == under || controls.slider(it).is_some());
        let tooltip_owner =
            controls.hovered().filter(|_| controls.carried().is_none() && !is_scrolling);
        let [focused, hovered, pressed, tooltip_owner, carried] =
            [controls.focused(), hovered, pressed, tooltip_owner, controls.carried()]
                .map(|it| Some(controls.layout.controls[it?]));
        // What the keys or a tap have picked up is held a little above the focused control.
        let carried = carried.map(|slot| match self.state.gesture {
            Some(Gesture::Carrying { at }) => (slot, at),
            _ => {
                let rect = self.layout.placed[focused.unwrap_or(slot)].rect;
                (slot, rect.center() + Vec2::new(0.25, -0.25) * rect.size().y)
            }
        });
        Highlights {
            focused,
            hovered,
            pressed,
            tooltip_owner,
            carried,
            keyboard: KeyboardUse::default(),
        }
    }
}
