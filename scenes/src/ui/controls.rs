//! Declaring the widgets that the player operates.

use std::{fmt::Debug, ops::RangeInclusive, sync::Arc};

use super::{
    View, Widget,
    editor::DEFAULT_MAX_LENGTH,
    handler::{Handler, Operation},
    node::{Field, Kind},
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
        let node = self.leaf(Kind::Button, Some(label.into()));
        self.clickable(node, on_click)
    }

    /// A button with any contents, side by side. It is known by the first text among them.
    pub fn button_with<R: Ignored>(
        &mut self,
        contents: impl FnOnce(&mut Self),
        on_click: impl Fn(&mut S, &mut Cx) -> R + Send + 'static,
    ) -> Widget<'_> {
        let node = self.container(Kind::Button, contents);
        let nodes = &mut self.declared.widgets.nodes;
        nodes[node].extras_mut().name = nodes[node..].iter().find_map(|it| it.label.clone());
        self.clickable(node, on_click)
    }

    /// A switch, which is pressed like a button. The handler gets the new value, and must keep it.
    pub fn toggle<R: Ignored>(
        &mut self,
        label: impl Into<String>,
        on: bool,
        on_change: impl Fn(&mut S, &mut Cx, bool) -> R + Send + 'static,
    ) -> Widget<'_> {
        let node = self.leaf(Kind::Toggle(on), Some(label.into()));
        self.with_handler(node, move |scene, cx, operation| {
            if let Operation::Switched(on) = *operation {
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
        let node = self.leaf(Kind::Slider(slider.unwrap_or(Slider::INVALID)), Some(label));
        self.with_handler(node, move |scene, cx, operation| {
            if let Operation::Slid(value) = *operation {
                on_change(scene, cx, value);
            }
        })
    }

    /// A choice among options, of which it shows the one at index `chosen`. A click, Enter, Left and
    /// Right go round them. The handler gets the new index, and must keep it.
    #[track_caller]
    pub fn choice<R: Ignored>(
        &mut self,
        label: impl Into<String>,
        options: impl IntoIterator<Item: ToString>,
        chosen: usize,
        on_change: impl Fn(&mut S, &mut Cx, usize) -> R + Send + 'static,
    ) -> Widget<'_> {
        let (label, options) =
            (label.into(), Vec::from_iter(options.into_iter().map(|it| it.to_string())));
        if chosen >= options.len() {
            self.outbox.misuse(format!(
                "choice \"{label}\" has {} options, and shows the one at index {chosen}. Give an index \
                 from 0 that is below their number.",
                options.len()
            ));
        }
        let node = self.leaf(Kind::Choice(options, chosen), Some(label));
        self.with_handler(node, move |scene, cx, operation| {
            if let Operation::Chose(index) = *operation {
                on_change(scene, cx, index);
            }
        })
    }

    /// A place whose contents can be moved to another slot: by dragging them, or by pressing one slot
    /// and then the other. The handler of the second gets the `key` of the first, if the two keys have
    /// one type. Each slot of a view needs its own key.
    pub fn slot<K: Clone + Debug + Send + Sync + 'static, R: Ignored>(
        &mut self,
        key: K,
        contents: impl FnOnce(&mut Self),
        on_drop: impl Fn(&mut S, &mut Cx, K) -> R + Send + 'static,
    ) -> Widget<'_> {
        let node = self.container(Kind::Slot, contents);
        let handler = Handler::new(node, move |scene, cx, operation| {
            if let Operation::Dropped(from) = operation
                && let Some(from) = from.downcast_ref::<K>()
            {
                on_drop(scene, cx, from.clone());
            }
        });
        let widgets = &mut self.declared.widgets;
        widgets.nodes[node].key = Some(format!("{key:?}"));
        widgets.handlers.push(Handler { slot_key: Some(Arc::new(key)), ..handler });
        self.widget(node)
    }

    /// One line of text to edit. The handler gets the whole new text, and must keep it.
    ///
    /// While the field has the focus, only Escape and the function keys reach `cx.input`.
    pub fn text_field<R: Ignored>(
        &mut self,
        text: &str,
        on_change: impl Fn(&mut S, &mut Cx, String) -> R + Send + 'static,
    ) -> Widget<'_> {
        let field =
            Field { text: text.into(), max_length: DEFAULT_MAX_LENGTH, has_submit_handler: false };
        let node = self.leaf(Kind::Field(field), None);
        self.with_handler(node, move |scene, cx, operation| {
            if let Operation::Edited(text) = operation {
                on_change(scene, cx, text.clone());
            }
        })
    }

    fn clickable<R: Ignored>(
        &mut self,
        node: usize,
        on_click: impl Fn(&mut S, &mut Cx) -> R + Send + 'static,
    ) -> Widget<'_> {
        self.with_handler(node, move |scene, cx, operation| {
            if let Operation::Clicked = operation {
                on_click(scene, cx);
            }
        })
    }

    fn with_handler(
        &mut self,
        node: usize,
        handler: impl Fn(&mut S, &mut Cx, &Operation) + Send + 'static,
    ) -> Widget<'_> {
        self.declared.widgets.handlers.push(Handler::new(node, handler));
        self.widget(node)
    }
}
