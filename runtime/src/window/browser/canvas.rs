//! The game's canvas element. `canvas.js` says what each function does.

use glam::DVec2;
use greenroom_protocol::Window;
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

#[wasm_bindgen(module = "/src/window/browser/canvas.js")]
extern "C" {
    pub(super) fn create(title: &str) -> HtmlCanvasElement;
    #[wasm_bindgen(js_name = pixelRatio)]
    fn pixel_ratio() -> f32;
    #[wasm_bindgen(js_name = isHidden)]
    pub(super) fn is_hidden() -> bool;
    #[wasm_bindgen(js_name = nextFrame)]
    async fn next_frame_in_milliseconds(was_hidden: bool) -> JsValue;
    #[wasm_bindgen(js_name = isContextLost)]
    pub(super) fn is_context_lost(canvas: &HtmlCanvasElement) -> bool;
    #[wasm_bindgen(js_name = takeContextLoss)]
    pub(super) fn take_context_loss() -> bool;
}

/// Waits for the display's next frame, or until the tab is hidden or shown. Returns the time in
/// seconds.
pub(super) async fn next_frame(was_hidden: bool) -> f64 {
    next_frame_in_milliseconds(was_hidden).await.as_f64().unwrap_or_default() / 1e3
}

/// winit also reports a size. But when a browser's tools imitate a phone, that size leaves out the
/// pixel ratio while the pointer's position has it, and every click would miss.
pub(super) fn measure(canvas: &HtmlCanvasElement) -> Window {
    let (size, dpi_scale) =
        (DVec2::new(canvas.client_width().into(), canvas.client_height().into()), pixel_ratio());
    Window { size: (size * f64::from(dpi_scale)).round().as_uvec2(), dpi_scale }
}
