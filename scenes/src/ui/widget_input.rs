//! The methods of `Widget` that say how it answers the player.

use std::{any::TypeId, fmt::Display};

use greenroom_protocol::{LONGEST_TYPED_TEXT, value::without_modules};

use super::{
    handler::{Handler, Operation},
    node::{Anchor, Kind, Node, Place},
    state::AT_END,
    style::Style,
    widget::Widget,
};
use crate::{cx::Cx, util::Ignored, util::lock};

impl Widget<'_> {
    /// The keyboard and the gamepad cannot focus it. Use this in a scene that is played with those
    /// keys.
    #[track_caller]
    pub fn mouse_only(self) -> Self {
        if self.node.field().is_some() {
            self.outbox.misuse(
                "a text field cannot be `mouse_only`. Show it only while the player types.",
            );
        } else {
            self.node.style.takes_keys = false;
        }
        self
    }

    /// Names a control, so that the focus, a press and a drag stay with it
    /// whatever becomes of its label and its place. Each control of a view needs its own key.
    ///
    /// One without an id is known by its label, or by its place when that changes.
    #[track_caller]
    pub fn id(self, key: impl Display) -> Self {
        if self.node.is_control() {
            self.node.key = Some(key.to_string());
        } else {
            self.only_for("id", "a control, such as a button, a toggle or a slider");
        }
        self
    }

    /// Gives it the focus until the player moves the focus. If several widgets ask, the first gets
    /// it. A text field also takes the focus whenever it appears, as a chat box should.
    pub fn focus_first(self) -> Self {
        self.node.style.focus_first = true;
        self
    }

    /// Opens a scroll area or a list this many pixels down.
    #[track_caller]
    pub fn start_at(self, offset: f32) -> Self {
        match self.node.is_scroll_area() {
            true if offset >= 0.0 => self.node.extras_mut().start_offset = offset.min(AT_END),
            true => self.outbox.misuse(format!("`start_at` is given {offset}. Give 0 or more.")),
            false => self.only_for("start_at", "a scroll area or a list"),
        }
        self
    }

    /// Opens a scroll area or a list at its end, and keeps it there as it grows, as a log does,
    /// except while the player has scrolled away.
    #[track_caller]
    pub fn stick_to_end(self) -> Self {
        self.start_at(AT_END)
    }

    /// If true, it and everything in it is faded, and cannot be focused or operated.
    pub fn disabled(self, disabled: bool) -> Self {
        self.node.style.disabled = disabled;
        self
    }

    /// Makes a slider stop only at its two ends and at multiples of `step` from its start.
    #[track_caller]
    pub fn step(self, step: f32) -> Self {
        match &mut self.node.kind {
            Kind::Slider(slider) if step.is_finite() && step > 0.0 => slider.step = Some(step),
            Kind::Slider(_) => {
                self.outbox.misuse(format!("a slider's step is {step}. Give a number above 0."));
            }
            _ => self.only_for("step", "a slider"),
        }
        self
    }

    /// Shows this text beside it, while the pointer is on it or the keys have put the focus there.
    pub fn tooltip(self, text: impl Into<String>) -> Self {
        let label =
            Node::new(Kind::Text, Some(text.into()), Place::Screen(Anchor::TopLeft), self.theme);
        self.node.extras_mut().tooltip = Some(Node { style: Style::tooltip(self.theme), ..label });
        self
    }

    /// Calls the handler with true when the pointer or the focus comes to it, and with false when
    /// that leaves. Name the scene's type: `.on_hover(|shop: &mut Self, _, is_on| ..)`.
    #[track_caller]
    pub fn on_hover<S: 'static, R: Ignored>(
        self,
        handler: impl Fn(&mut S, &mut Cx, bool) -> R + Send + 'static,
    ) -> Self {
        self.node.extras_mut().has_hover_handler = true;
        self.add_handler("on_hover", move |scene, cx, operation| {
            if let Operation::Hovered(is_on) = *operation {
                handler(scene, cx, is_on);
            }
        })
    }

    /// What a text field shows while it is empty. It is also the label that the field is known by.
    #[track_caller]
    pub fn placeholder(self, text: impl Into<String>) -> Self {
        match self.node.kind {
            Kind::Field(_) => self.node.extras_mut().name = Some(text.into()),
            _ => self.only_for("placeholder", "a text field"),
        }
        self
    }

    /// The most characters that a text field takes, as people see them. The default is 256, and no
    /// field takes more than 16 KiB.
    #[track_caller]
    pub fn max_length(self, characters: usize) -> Self {
        match &mut self.node.kind {
            Kind::Field(field) => field.max_length = characters.min(LONGEST_TYPED_TEXT),
            _ => self.only_for("max_length", "a text field"),
        }
        self
    }

    /// Calls the handler when Enter is pressed in a text field, which otherwise moves the focus on.
    /// Name the scene's type: `.on_submit(|chat: &mut Self, cx| ..)`.
    #[track_caller]
    pub fn on_submit<S: 'static, R: Ignored>(
        self,
        handler: impl Fn(&mut S, &mut Cx) -> R + Send + 'static,
    ) -> Self {
        match &mut self.node.kind {
            Kind::Field(field) => field.has_submit_handler = true,
            _ => self.only_for("on_submit", "a text field"),
        }
        self.add_handler("on_submit", move |scene, cx, operation| {
            if let Operation::Submitted = operation {
                handler(scene, cx);
            }
        })
    }

    #[track_caller]
    fn add_handler<S: 'static>(
        self,
        method: &str,
        handler: impl Fn(&mut S, &mut Cx, &Operation) + Send + 'static,
    ) -> Self {
        if TypeId::of::<S>() != self.scene_type {
            let name = without_modules(std::any::type_name::<S>());
            self.outbox.misuse(format!(
                "the handler of `{method}` takes a `{name}`, which is not this scene. Make it take `&mut Self`."
            ));
        }
        lock(&self.handlers).push(Handler::new(self.index, handler));
        self
    }
}
