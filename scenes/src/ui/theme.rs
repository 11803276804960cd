//! The default look.

use greenroom_protocol::Color;

pub(super) const TEXT: Color = Color::hex(0xf2f4ff);
pub(super) const TEXT_SIZE: f32 = 20.0;
pub(super) const PANEL: Color = Color::hex(0x151930).alpha(0.96);
pub(super) const PANEL_EDGE: Color = Color::WHITE.alpha(0.12);
pub(super) const PANEL_PADDING: f32 = 28.0;
pub(super) const PANEL_RADIUS: f32 = 16.0;
pub(super) const BUTTON: Color = Color::hex(0x2a3158);
pub(super) const BUTTON_PADDING: f32 = 10.0;
pub(super) const BUTTON_RADIUS: f32 = 9.0;
pub(super) const FOCUS: Color = Color::hex(0x6ee7f2);
pub(super) const GAP: f32 = 10.0;
/// Between the screen's edge and what is anchored to it.
pub(super) const MARGIN: f32 = 16.0;
