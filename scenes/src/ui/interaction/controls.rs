//! The controls of one layout: which is focused, pressed or hovered, and what pressing one does. Here
//! a control is its index in `Layout::controls`.

use glam::Vec2;
use greenroom_protocol::Direction;

use crate::ui::{
    editor::Editor,
    handler::{Action, Handler, Operation},
    layout::{Layout, PlacedWidget},
    node::{Field, Kind, Node},
    slider::Slider,
    state::UiState,
};

/// A control, and what the player did to it.
pub(super) type Operated = Option<(usize, Operation)>;

pub(super) struct Controls<'a> {
    pub(super) state: &'a mut UiState,
    pub(super) layout: &'a mut Layout,
    pub(super) handlers: &'a [Handler],
}

/// Looking.
impl Controls<'_> {
    pub(super) fn node(&self, control: usize) -> &Node {
        &self.layout.nodes[self.layout.controls[control]]
    }

    pub(super) fn placed(&self, control: usize) -> &PlacedWidget {
        &self.layout.placed[self.layout.controls[control]]
    }

    pub(super) fn slider(&self, control: usize) -> Option<Slider> {
        if let Kind::Slider(slider) = self.node(control).kind { Some(slider) } else { None }
    }

    /// Whether it is a slot with something in it.
    pub(super) fn can_be_carried(&self, control: usize) -> bool {
        let has_contents =
            || self.layout.descendants(self.layout.controls[control]).next().is_some();
        self.node(control).kind == Kind::Slot && has_contents()
    }

    pub(super) fn pressed(&self) -> Option<usize> {
        self.enabled(self.state.pressed)
    }

    pub(super) fn carried(&self) -> Option<usize> {
        self.enabled(self.state.carried).filter(|&it| self.can_be_carried(it))
    }

    pub(super) fn focusable(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.layout.controls.len())
            .filter(|&it| self.layout.takes_focus(self.layout.controls[it]))
    }

    pub(super) fn focused(&self) -> Option<usize> {
        let starts_here = |&it: &usize| !self.state.focus_moved && self.node(it).style.focus_first;
        self.focusable().find(starts_here).or(self.nearest_to_focus())
    }

    pub(super) fn focused_field(&self) -> Option<(usize, &Field)> {
        self.focused().and_then(|control| Some((control, self.node(control).field()?)))
    }

    /// The first focusable control at or after the saved focus, or else the last focusable one.
    pub(super) fn nearest_to_focus(&self) -> Option<usize> {
        let saved = self.state.focus;
        // A scroll area hands the focus to a control that shows.
        let is_area = saved < self.layout.controls.len() && self.node(saved).is_scroll_area();
        let fits = |it: usize| it == saved || !is_area || self.placed(it).visible().is_some();
        self.focusable().find(|&it| it >= saved && fits(it)).or(self.focusable().next_back())
    }

    /// The control under the pointer, unless it is disabled or a later panel covers it.
    pub(super) fn under(&self, pointer: Option<Vec2>) -> Option<usize> {
        let node = self.layout.nodes_at(pointer).find(|&it| self.layout.nodes[it].is_control())?;
        self.enabled(self.layout.control_of(node))
    }

    /// The widget with a tooltip or a hover handler that the mouse, or else the focus, is on.
    pub(super) fn hovered(&self) -> Option<usize> {
        let layout = Some(&*self.layout).filter(|it| it.has_hoverables)?;
        let is_hoverable = |&node: &usize| layout.nodes[node].is_hoverable();
        let focused = self.focused().filter(|_| !self.state.mouse_leads);
        let by_focus = focused
            .and_then(|it| layout.self_and_ancestors(layout.controls[it]).find(is_hoverable));
        layout.control_of(
            by_focus.or_else(|| layout.nodes_at(self.state.pointer).find(is_hoverable))?,
        )
    }

    /// A saved index, unless its control has gone or been disabled since.
    fn enabled(&self, control: Option<usize>) -> Option<usize> {
        control.filter(|&it| it < self.layout.controls.len() && !self.node(it).style.disabled)
    }
}

/// Operating.
impl Controls<'_> {
    pub(super) fn focus(&mut self, control: Option<usize>) {
        let Some(control) = control.filter(|&it| self.layout.takes_focus(self.layout.controls[it]))
        else {
            return;
        };
        if Some(control) != self.focused() {
            self.state.editor = Editor::default();
        }
        (self.state.focus, self.state.focus_moved) = (control, true);
    }

    /// Lets the lists know which of their rows they must go on declaring.
    pub(super) fn note_focused_rows(&mut self) {
        let focused = (!self.layout.areas.is_empty()).then(|| self.focused()).flatten();
        let rows =
            focused.into_iter().flat_map(|it| self.layout.rows_around(self.layout.controls[it]));
        self.state.scrolling.focused_rows = rows.collect();
    }

    /// Changes the offset of the scroll area with this id.
    pub(super) fn scroll(&mut self, area: &str, by: Vec2) {
        let found = self.layout.areas.iter().find(|it| it.id == area);
        self.state.scrolling.offsets.extend(found.map(|it| (it.id.clone(), it.offset + by)));
        self.layout.apply_offsets(&mut self.state.scrolling.offsets);
    }

    pub(super) fn activate(&mut self, control: usize) -> Operated {
        let carried = self.carried();
        self.state.carried = None;
        match self.node(control).kind {
            Kind::Button => Some((control, Operation::Clicked)),
            Kind::Toggle(on) => Some((control, Operation::Switched(!on))),
            Kind::Choice(..) => self.step(control, true),
            Kind::Slot if carried.is_some() => self.drop_on(control, carried?),
            _ => {
                self.state.carried = self.can_be_carried(control).then_some(control);
                None
            }
        }
    }

    pub(super) fn drop_on(&self, slot: usize, from: usize) -> Operated {
        let handlers = self.handlers.iter().filter(|it| it.node == self.layout.controls[from]);
        let key = handlers.filter_map(|it| it.slot_key.clone()).next()?;
        (slot != from).then_some((slot, Operation::Dropped(key)))
    }

    /// Left and Right change a focused slider or choice. None for any other control or direction.
    pub(super) fn adjust(&self, direction: Direction) -> Operated {
        let control = self.focused().filter(|_| direction.vector().x != 0.0)?;
        self.step(control, direction == Direction::Right)
    }

    pub(super) fn step(&self, control: usize, up: bool) -> Operated {
        let operation = match &self.node(control).kind {
            Kind::Slider(slider) => Operation::Slid(slider.stepped(up)),
            Kind::Choice(options, chosen) => {
                let last = options.len().checked_sub(1)?;
                Operation::Chose((last.min(*chosen) + if up { 1 } else { last }) % options.len())
            }
            _ => return None,
        };
        Some((control, operation))
    }

    /// The node takes the new value at once, because another event may arrive before the next `view`,
    /// and must start from it. Returns None if the value has not changed.
    pub(super) fn commit(&mut self, control: usize, operation: Operation) -> Option<Action> {
        let node = self.layout.controls[control];
        let has_changed = match (&mut self.layout.nodes[node].kind, &operation) {
            (Kind::Toggle(on), &Operation::Switched(now)) => std::mem::replace(on, now) != now,
            (Kind::Slider(slider), &Operation::Slid(now)) => {
                std::mem::replace(&mut slider.value, now) != now
            }
            (Kind::Choice(_, chosen), &Operation::Chose(now)) => {
                std::mem::replace(chosen, now) != now
            }
            (Kind::Field(field), Operation::Edited(now)) => {
                std::mem::replace(&mut field.text, now.clone()) != *now
            }
            _ => true,
        };
        has_changed.then_some(Action { node, operation })
    }
}
