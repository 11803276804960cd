//! A text field that prints what it holds.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Typing(String);

impl Scene for Typing {
    const NAME: &str = "typing";

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.text_field(&self.0, |typing, _, text| {
            println!("typed {text}");
            typing.0 = text;
        });
    }
}
