//! Sound, on rendered samples, and gamepads.
