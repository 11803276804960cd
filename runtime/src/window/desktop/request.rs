//! How the thread that runs the frames reaches the event loop.

/// Work that only the main thread may do.
pub(super) enum MainThreadRequest {
    NewSurface,
    PointerLock(bool),
    End,
}
