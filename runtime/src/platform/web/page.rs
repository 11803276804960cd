//! The page that the game runs in. `page.js` says what each function does.

use std::io;

use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/platform/web/page.js")]
extern "C" {
    #[wasm_bindgen(js_name = showProgress)]
    pub(crate) fn show_progress(share: Option<f32>);
    #[wasm_bindgen(js_name = showNotice)]
    pub(crate) fn show_notice(text: Option<&str>);
    #[wasm_bindgen(js_name = showFailure)]
    pub(super) fn show_failure(text: &str);
    #[wasm_bindgen(js_name = offerDownload)]
    pub(super) fn offer_download(name: &str) -> js_sys::Array;
    #[wasm_bindgen(js_name = queryString)]
    pub(super) fn query_string() -> String;
    #[wasm_bindgen(js_name = hasHadGesture)]
    pub(crate) fn has_had_gesture() -> bool;
    pub(super) async fn sleep(milliseconds: f64);
}

/// What JavaScript has thrown, as a cause that a message can go on from.
pub(super) fn io_error(thrown: JsValue) -> io::Error {
    let message = thrown.dyn_ref::<js_sys::Error>().map(|error| String::from(error.message()));
    io::Error::other(message.unwrap_or_else(|| format!("{thrown:?}")).trim_end_matches('.'))
}
