//! Writing a frame to a PNG file.

use std::path::Path;

use glam::UVec2;
use greenroom_protocol::draw::Frame;

use crate::Error;

/// Opens the GPU for the first screenshot, and keeps it for the next.
#[derive(Default)]
pub(crate) struct Screenshots {
    #[cfg(all(feature = "render", not(target_family = "wasm")))]
    offscreen: Option<greenroom_render::Offscreen>,
}

impl Screenshots {
    #[cfg(all(feature = "render", not(target_family = "wasm")))]
    pub(crate) fn write(&mut self, frame: &Frame, size: UVec2, path: &Path) -> Result<(), Error> {
        let offscreen = self.offscreen.take().map_or_else(greenroom_render::Offscreen::new, Ok);
        let image = offscreen.and_then(|it| self.offscreen.insert(it).render(frame, size));
        let png = image.map_err(crate::error::graphics)?.to_png();
        crate::platform::write_file(path, &png)
            .map_err(|cause| Error::io("write the screenshot", path, cause))
    }

    #[cfg(not(all(feature = "render", not(target_family = "wasm"))))]
    pub(crate) fn write(&mut self, _: &Frame, _: UVec2, _: &Path) -> Result<(), Error> {
        let message = match crate::platform::IS_BROWSER {
            true => "a game cannot take screenshots in a browser. Use the browser's own tools.",
            false => "this build cannot take screenshots. Turn on greenroom's `render` feature.",
        };
        Err(Error::new(crate::ErrorKind::Graphics, message))
    }
}
