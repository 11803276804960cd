//! How the thread that runs the frames reaches the event loop.

use std::sync::Arc;

use greenroom_protocol::draw::Bitmap;

use crate::window::mode::WindowMode;

/// Work that only the main thread may do.
pub(super) enum MainThreadRequest {
    NewSurface,
    SetMode(WindowMode),
    SetIcon(Arc<Bitmap>),
    End,
}
