//! Why a game cannot be heard.

pub(super) enum DeviceError {
    /// No device could be opened at the start, for this reason. There will be no other attempt.
    Missing(String),
    /// The device has stopped working, and is being opened again. All that was playing is gone.
    #[cfg_attr(
        target_family = "wasm",
        expect(dead_code, reason = "a browser changes devices itself")
    )]
    Lost,
}
