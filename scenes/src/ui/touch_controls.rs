//! Declaring on-screen sticks and buttons. They have no handlers and no state in the scene: the
//! runtime finds them among the hit regions, and holds their buttons down.

use greenroom_protocol::{Button, TouchBinding};

use super::{View, Widget, node::Kind};

impl<S: 'static> View<S> {
    /// An on-screen button, which holds an action or a key down while a finger is on it.
    ///
    /// Like the sticks, it is there only while the game
    /// [uses touch](crate::api::GameControl::uses_touch), and takes no focus and no mouse click.
    pub fn touch_button(
        &mut self,
        label: impl Into<String>,
        button: impl Into<Button>,
    ) -> Widget<'_> {
        self.touch_control(TouchBinding::Button(button.into()), Some(label.into()))
    }

    /// An on-screen stick with eight directions, which holds one or two of these actions or keys
    /// down. A finger that went down on it steers it from anywhere, until it lifts.
    pub fn touch_stick(
        &mut self,
        left: impl Into<Button>,
        right: impl Into<Button>,
        up: impl Into<Button>,
        down: impl Into<Button>,
    ) -> Widget<'_> {
        let (x, y) = (Some([left.into(), right.into()]), Some([up.into(), down.into()]));
        self.touch_control(TouchBinding::Stick { x, y }, None)
    }

    /// An on-screen [stick](Self::touch_stick) that only moves left and right.
    pub fn touch_stick_x(
        &mut self,
        left: impl Into<Button>,
        right: impl Into<Button>,
    ) -> Widget<'_> {
        let x = Some([left.into(), right.into()]);
        self.touch_control(TouchBinding::Stick { x, y: None }, None)
    }

    /// An on-screen [stick](Self::touch_stick) that only moves up and down.
    pub fn touch_stick_y(&mut self, up: impl Into<Button>, down: impl Into<Button>) -> Widget<'_> {
        let y = Some([up.into(), down.into()]);
        self.touch_control(TouchBinding::Stick { x: None, y }, None)
    }

    fn touch_control(&mut self, binding: TouchBinding, label: Option<String>) -> Widget<'_> {
        self.has_touch_controls = true;
        let node = self.leaf(Kind::Touch(Box::new(binding)), label);
        self.widget(node)
    }
}
