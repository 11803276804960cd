//! The callbacks of buttons, toggles and sliders.

use std::any::Any;

use crate::cx::Cx;

/// A control's callback. It takes the scene, and what the player did.
pub(crate) type Handler = Box<dyn Fn(&mut dyn Any, &mut Cx, Operation) + Send>;

/// A button, a toggle or a slider.
pub(super) struct Control {
    /// The index of the control's node.
    pub(super) node: usize,
    pub(super) handler: Handler,
}

/// What the player did to a control.
#[derive(Clone, Copy)]
pub(crate) enum Operation {
    Clicked,
    Switched(bool),
    Slid(f32),
}

impl Operation {
    /// Names the kind of control, for the fault that is reported if its handler panics.
    pub(crate) fn source(self) -> &'static str {
        match self {
            Self::Clicked => "a button",
            Self::Switched(_) => "a toggle",
            Self::Slid(_) => "a slider",
        }
    }
}
