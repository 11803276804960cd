//! The game's canvas element. `canvas.js` says what each function does.

use glam::DVec2;
use greenroom_protocol::{Key, Window, draw::Bitmap};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use crate::{session::CursorImage, window::key_table};

#[wasm_bindgen(module = "/src/window/browser/canvas.js")]
extern "C" {
    pub(super) fn create(title: &str) -> HtmlCanvasElement;
    #[wasm_bindgen(js_name = pixelRatio)]
    fn pixel_ratio() -> f32;
    #[wasm_bindgen(js_name = isHidden)]
    pub(super) fn is_hidden() -> bool;
    #[wasm_bindgen(js_name = nextFrame)]
    async fn next_frame_in_milliseconds(was_hidden: bool) -> JsValue;
    #[wasm_bindgen(js_name = nextHiddenFrame)]
    async fn next_hidden_frame_in_milliseconds() -> JsValue;
    #[wasm_bindgen(js_name = isContextLost)]
    pub(super) fn is_context_lost(canvas: &HtmlCanvasElement) -> bool;
    #[wasm_bindgen(js_name = takeContextLoss)]
    pub(super) fn take_context_loss() -> bool;
    #[wasm_bindgen(js_name = setFullscreen)]
    pub(super) fn set_fullscreen(is_wanted: bool);
    #[wasm_bindgen(js_name = takeFullscreenExit)]
    pub(super) fn take_fullscreen_exit() -> bool;
    #[wasm_bindgen(js_name = imageUrl)]
    fn image_url(rgba: &[u8], width: u32, height: u32) -> String;
    #[wasm_bindgen(js_name = setIcon)]
    fn set_icon_url(url: &str);
    #[wasm_bindgen(js_name = setCursor)]
    fn set_css_cursor(canvas: &HtmlCanvasElement, css: &str);
    #[wasm_bindgen(js_name = typedCharacters)]
    async fn characters_of_codes(codes: Vec<String>) -> JsValue;
}

pub(super) fn set_icon(icon: &Bitmap) {
    set_icon_url(&url_of(icon));
}

pub(super) fn set_cursor(canvas: &HtmlCanvasElement, cursor: &CursorImage) {
    let css = match cursor {
        CursorImage::System => "auto".into(),
        CursorImage::Hidden => "none".into(),
        CursorImage::Picture(bitmap, [x, y]) => format!("url({}) {x} {y}, auto", url_of(bitmap)),
    };
    set_css_cursor(canvas, &css);
}

/// What each key types on the player's layout. Only Chromium tells, and not in another site's iframe.
pub(super) async fn typed_characters() -> Vec<(Key, char)> {
    // winit's key codes have the browser's names.
    let codes = key_table::printable().map(|(code, _)| format!("{code:?}")).collect();
    let typed = js_sys::Array::from(&characters_of_codes(codes).await);
    let both = key_table::printable().zip(typed);
    both.filter_map(|((_, key), typed)| Some((key, typed.as_string()?.chars().next()?))).collect()
}

fn url_of(bitmap: &Bitmap) -> String {
    image_url(&bitmap.rgba, bitmap.size.x, bitmap.size.y)
}

/// Waits for the display's next frame, or until the tab is hidden or shown. Returns the time in
/// seconds.
pub(super) async fn next_frame(was_hidden: bool) -> f64 {
    next_frame_in_milliseconds(was_hidden).await.as_f64().unwrap_or_default() / 1e3
}

/// As [`next_frame`], for a hidden tab that must go on playing.
pub(super) async fn next_hidden_frame() -> f64 {
    next_hidden_frame_in_milliseconds().await.as_f64().unwrap_or_default() / 1e3
}

/// winit also reports a size. But when a browser's tools imitate a phone, that size leaves out the
/// pixel ratio while the pointer's position has it, and every click would miss.
pub(super) fn measure(canvas: &HtmlCanvasElement) -> Window {
    let (size, dpi_scale) =
        (DVec2::new(canvas.client_width().into(), canvas.client_height().into()), pixel_ratio());
    Window { size: (size * f64::from(dpi_scale)).round().as_uvec2(), dpi_scale }
}
