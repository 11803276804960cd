//! Animated transitions between scenes.

mod pixels;
mod timing;
