//! Declaring the widgets that the player operates.

use std::ops::RangeInclusive;

use super::{
    View, Widget,
    handler::{Control, Handler, Operation},
    node::Kind,
    slider::Slider,
};
use crate::{cx::Cx, util::Ignored};

impl<S: 'static> View<S> {
    /// A button. The mouse clicks it; the arrows and Tab move the focus; Enter and Space press it.
    pub fn button<R: Ignored>(
        &mut self,
        label: impl Into<String>,
        on_click: impl Fn(&mut S, &mut Cx) -> R + Send + 'static,
    ) -> Widget<'_> {
        self.control(Kind::Button, label.into(), move |scene, cx, _| {
            on_click(scene, cx);
        })
    }

    /// A switch, which is pressed like a button. The handler gets the new value, and must keep it.
    pub fn toggle<R: Ignored>(
        &mut self,
        label: impl Into<String>,
        on: bool,
        on_change: impl Fn(&mut S, &mut Cx, bool) -> R + Send + 'static,
    ) -> Widget<'_> {
        self.control(Kind::Toggle(on), label.into(), move |scene, cx, operation| {
            if let Operation::Switched(on) = operation {
                on_change(scene, cx, on);
            }
        })
    }

    /// A slider. The mouse drags it, and Left and Right move it by its [step](Widget::step), or
    /// else by a tenth. The handler gets each new value, and must keep it.
    #[track_caller]
    pub fn slider<R: Ignored>(
        &mut self,
        label: impl Into<String>,
        value: f32,
        range: RangeInclusive<f32>,
        on_change: impl Fn(&mut S, &mut Cx, f32) -> R + Send + 'static,
    ) -> Widget<'_> {
        let (label, slider) = (label.into(), Slider::new(value, &range));
        if slider.is_none() {
            self.outbox.misuse(format!(
                "slider \"{label}\" has the value {value} and the range {range:?}. Give a number, \
                 and a finite range from low to high."
            ));
        }
        let kind = Kind::Slider(slider.unwrap_or(Slider::INVALID));
        self.control(kind, label, move |scene, cx, operation| {
            if let Operation::Slid(value) = operation {
                on_change(scene, cx, value);
            }
        })
    }

    fn control(
        &mut self,
        kind: Kind,
        label: String,
        handler: impl Fn(&mut S, &mut Cx, Operation) + Send + 'static,
    ) -> Widget<'_> {
        let node = self.leaf(kind, Some(label));
        let handler: Handler = Box::new(move |scene, cx, operation| {
            if let Some(scene) = scene.downcast_mut() {
                handler(scene, cx, operation);
            }
        });
        self.declared.widgets.controls.push(Control { node, handler });
        self.widget(node)
    }
}
