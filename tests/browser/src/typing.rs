//! A text field below a button, which says what it holds.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::say;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Typing(String);

impl Scene for Typing {
    const NAME: &str = "typing";

    fn wire(wire: &mut Wire<Self>) {
        wire.on(|_, _, _: &Ready| say("ready"));
        wire.on(|_, _, change: &FocusChanged| say(&format!("focus {}", change.focused)));
        wire.on_press(Key::K, |_, _| say("pressed K"));
    }

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.button("Button", |_, _| {});
        let field = view.text_field(&self.0, |typing, _, text| {
            say(&format!("typed <{text}>"));
            typing.0 = text;
        });
        field.on_submit(|_: &mut Self, _| say("submitted"));
    }
}
