//! Typing and the clipboard in a browser. `text_input.js` says what each function does.

use greenroom_protocol::{InputEvent, Key, Rect};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use crate::session::Clipboard;

#[wasm_bindgen(module = "/src/window/browser/text_input.js")]
extern "C" {
    fn create(canvas: &HtmlCanvasElement, send: JsValue);
    fn show(x: f32, y: f32, height: f32);
    fn hide();
    #[wasm_bindgen(js_name = hasFocus)]
    pub(super) fn has_focus() -> bool;
    fn copy(text: &str) -> bool;
}

pub(super) fn listen(canvas: &HtmlCanvasElement, events: flume::Sender<InputEvent>) {
    let send = Closure::<dyn Fn(String, String)>::new(move |kind: String, text| {
        let translated = match &*kind {
            "typed" => vec![InputEvent::Typed(text)],
            "composing" => vec![InputEvent::Composing(text)],
            _ => [InputEvent::Down, InputEvent::Up].map(|edge| edge(Key::Backspace.into())).into(),
        };
        translated.into_iter().for_each(|event| drop(events.send(event)));
    });
    create(canvas, send.into_js_value());
}

pub(super) fn set_caret(caret: Option<Rect>) {
    caret.map_or_else(hide, |it| show(it.min.x, it.min.y, it.size().y));
}

pub(super) struct PageClipboard;

impl Clipboard for PageClipboard {
    fn set(&mut self, text: String) -> Result<(), String> {
        copy(&text).then_some(()).ok_or_else(|| "the browser did not allow it.".into())
    }

    /// A page may not read the clipboard. The browser pastes by itself, and that arrives as typing.
    fn get(&mut self) -> Result<String, String> {
        Ok(String::new())
    }
}
