//! What can stop the renderer, and what the player can do about it.

use glam::UVec2;

/// Why nothing could be drawn.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum RenderError {
    /// No graphics driver is installed, or none works.
    #[error(
        "cannot draw: found no usable graphics adapter ({0}).\n\
         Install or update the graphics driver, and unset WGPU_BACKEND if it is set. On Debian or \
         Ubuntu: `apt install libvulkan1 mesa-vulkan-drivers`, which also works without a GPU."
    )]
    NoAdapter(String),
    /// No adapter was found under Wayland, where a GPU that has only OpenGL cannot be used.
    #[error(
        "cannot draw: found no usable graphics adapter ({0}).\n\
         Under Wayland, Mesa's OpenGL may not start. Unset WAYLAND_DISPLAY to run through \
         XWayland, where it does. Or unset WGPU_BACKEND and install a Vulkan driver. On Debian or \
         Ubuntu: `apt install libvulkan1 mesa-vulkan-drivers`."
    )]
    NoAdapterOnWayland(String),
    /// The browser gave neither a WebGPU nor a WebGL2 context that works.
    #[error(
        "cannot draw: this browser has no WebGL2, or it does not work ({0}).\n\
         Turn on hardware acceleration in the browser's settings, or use another browser."
    )]
    NoWebGl(String),
    /// The window cannot be drawn to.
    #[error(
        "cannot draw to the window: {0}.\n\
         Check that the display is still there, or try OpenGL with WGPU_BACKEND=gl (and \
         WAYLAND_DISPLAY unset)."
    )]
    Surface(String),
    /// The GPU was reset or removed, ran out of memory, or refused a command.
    #[error(
        "cannot draw: the graphics device failed ({0}).\n\
         Close other programs that use the GPU, update its driver, or try OpenGL with \
         WGPU_BACKEND=gl (and WAYLAND_DISPLAY unset)."
    )]
    Device(String),
    /// An image would have no pixels, or too many.
    #[error(
        "cannot draw an image of {} by {} pixels.\n\
         Ask for at least 1 by 1, and at most 16384 by 16384 or as many pixels in another shape.",
        .0.x, .0.y
    )]
    ImageSize(UVec2),
    /// The system refused another thread.
    #[error("cannot start the render thread: {0}.\nClose other programs, or raise `ulimit -u`.")]
    Spawn(String),
    /// The render thread panicked.
    #[error(
        "the render thread panicked: {0}.\n\
         This is a bug in greenroom or the graphics driver: please report it. Meanwhile, try \
         OpenGL with WGPU_BACKEND=gl (and WAYLAND_DISPLAY unset)."
    )]
    Panicked(String),
}
