//! The callbacks of widgets.

use std::{any::Any, sync::Arc};

use crate::cx::Cx;

/// The key of a slot.
pub(super) type SlotKey = Arc<dyn Any + Send + Sync>;

type Callback = Box<dyn Fn(&mut dyn Any, &mut Cx, &Operation) + Send>;

/// One callback of one widget. It is given each operation on that widget, and picks out its own.
pub(super) struct Handler {
    /// The index of the widget's node.
    pub(super) node: usize,
    pub(super) callback: Callback,
    /// For a slot, what the slot that it is dropped on is told.
    pub(super) slot_key: Option<SlotKey>,
}

impl Handler {
    pub(super) fn new<S: 'static>(
        node: usize,
        handler: impl Fn(&mut S, &mut Cx, &Operation) + Send + 'static,
    ) -> Self {
        let callback: Callback = Box::new(move |scene, cx, operation| {
            if let Some(scene) = scene.downcast_mut() {
                handler(scene, cx, operation);
            }
        });
        Self { node, callback, slot_key: None }
    }
}

/// What the player did to a widget.
pub(super) enum Operation {
    Clicked,
    Switched(bool),
    Slid(f32),
    Chose(usize),
    /// The contents of the slot with this key were dropped on it.
    Dropped(SlotKey),
    Edited(String),
    Submitted,
    Hovered(bool),
}

/// An operation, and the widget whose handlers are to get it.
pub(crate) struct Action {
    pub(super) node: usize,
    pub(super) operation: Operation,
}

impl Action {
    /// Names the handler, for the fault that is reported if it panics.
    pub(crate) fn source(&self) -> &'static str {
        match self.operation {
            Operation::Clicked => "a button",
            Operation::Switched(_) => "a toggle",
            Operation::Slid(_) => "a slider",
            Operation::Chose(_) => "a choice",
            Operation::Dropped(_) => "a slot",
            Operation::Edited(_) | Operation::Submitted => "a text field",
            Operation::Hovered(_) => "an `on_hover` handler",
        }
    }
}
